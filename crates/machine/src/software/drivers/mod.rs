//! The resident drivers that a PC of the time had loaded.

pub(crate) mod ems;
pub(crate) mod mouse;
mod pages;
pub(crate) mod xms;
