//! The resident drivers that a PC of the time had loaded.

pub(crate) mod ems;
pub(crate) mod mouse;
pub(crate) mod xms;

const PAGE_SIZE: usize = 0x4000;

/// The memory beyond the first megabyte. It has twice the 16 MB that a driver gives out, so that no address wraps.
type Pages = vgarun_vga::Pages<PAGE_SIZE, 2048>;
