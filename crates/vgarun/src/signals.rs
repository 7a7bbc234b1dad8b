//! Ctrl-C and SIGTERM, turned into requests that the run loop answers once its captures are safe.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};

static RECEIVED: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

pub(crate) fn catch() -> io::Result<()> {
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_usize(signal, Arc::clone(&RECEIVED), signal as usize)?;
    }
    Ok(())
}

/// The number of the signal that asks vgarun to stop, if one has come.
pub(crate) fn received() -> Option<u8> {
    Some(RECEIVED.load(Ordering::Relaxed) as u8).filter(|&signal| signal != 0)
}

/// Takes back a Ctrl-C, which at a debugger's prompt only stops the guest. Says whether there was one.
pub(crate) fn forget_interrupt() -> bool {
    RECEIVED.compare_exchange(SIGINT as usize, 0, Ordering::Relaxed, Ordering::Relaxed).is_ok()
}
