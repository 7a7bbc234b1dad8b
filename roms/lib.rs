//! The BIOS ROM.
