//! What the single-instruction vectors cannot show.

mod blocks;
mod host_x87;
mod interrupts;
mod models;
mod rig;
mod x87;
