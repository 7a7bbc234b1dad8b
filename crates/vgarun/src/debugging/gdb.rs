//! `--gdb`: waits for a connection.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener};

use anyhow::{Context, Result, anyhow};
use vgarun_debug::{Driver, serve_gdb};

use super::{debuggee::Debuggee, front::Front};
use crate::system::{IDLE_STEP, messages};

pub(super) struct Server {
    pub(super) port: u16,
}

impl Front for Server {
    /// Serves one gdb, which leaves the guest to run on if it detaches.
    fn steer(&mut self, debuggee: &mut Debuggee) -> Result<bool> {
        let port = self.port;
        let listener =
            TcpListener::bind((Ipv4Addr::LOCALHOST, port)).with_context(|| format!("cannot listen on port {port}"))?;
        listener.set_nonblocking(true)?;
        // gdb has no source lines here, and `step-mode` makes `step` and `reverse-step` go by instructions instead.
        // One that was built without XML cannot be told the architecture in any other way.
        let set_up = "-ex 'set architecture i8086' -ex 'set step-mode on' -ex 'set disassembly-flavor intel'";
        messages::note(format_args!("waiting for: gdb {set_up} -ex 'target remote {}'", listener.local_addr()?));
        loop {
            match listener.accept() {
                Ok((connection, _)) => {
                    return serve_gdb(connection, debuggee)
                        .map_err(|error| anyhow!("the connection to gdb failed: {error}"));
                }
                Err(error) if error.kind() != ErrorKind::WouldBlock => return Err(error).context("cannot accept gdb"),
                Err(_) if !debuggee.idle() => return Ok(false),
                Err(_) => std::thread::sleep(IDLE_STEP),
            }
        }
    }
}
