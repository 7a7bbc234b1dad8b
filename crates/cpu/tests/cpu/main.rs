//! What the single-instruction vectors cannot show.

mod blocks;
mod devices;
mod host_x87;
mod interrupts;
mod models;
mod rig;
mod timing;
mod x87;
