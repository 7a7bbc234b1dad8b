//! Putting the machine's doings into words.

mod ports;
mod services;
pub(crate) mod state;

pub(crate) use ports::{port_read, port_written};
pub(crate) use services::{handler, interrupt, service};
