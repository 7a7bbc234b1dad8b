//! The resident drivers that a PC of the time had loaded.

pub(crate) mod mouse;
