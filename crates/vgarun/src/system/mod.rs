//! Dealings with the host's operating system. Whatever is read here has a limit, and whatever is waited for gives way
//! to a signal.

pub(crate) mod destination;
pub(crate) mod input;
pub(crate) mod messages;
pub(crate) mod pacer;
pub(crate) mod paths;
pub(crate) mod saves;
pub(crate) mod signals;
pub(crate) mod standard;
mod stream;
pub(crate) mod tool;

use std::io;
use std::time::Duration;

/// How often a wait looks up, to answer the user.
pub(crate) const IDLE_STEP: Duration = Duration::from_millis(20);

/// Whether it only means that the reader of an output, such as `head`, has all that it wants.
pub(crate) fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
