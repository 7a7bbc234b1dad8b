//! Ctrl-C, SIGTERM and SIGHUP, turned into requests that vgarun obeys once its captures are safe.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};

static RECEIVED: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
static GRACE_ENDS: Mutex<Option<Instant>> = Mutex::new(None);

pub(crate) fn catch() -> io::Result<()> {
    let catch = |signal| signal_hook::flag::register_usize(signal, Arc::clone(&RECEIVED), signal as usize).map(drop);
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGHUP, SIGXFSZ};
        // Caught, it no longer kills us, and the write that passes `ulimit -f` fails like any other.
        signal_hook::flag::register(SIGXFSZ, Arc::default())?;
        if !is_under_nohup() {
            catch(SIGHUP)?;
        }
    }
    catch(SIGINT).and_then(|()| catch(SIGTERM))
}

/// Only Linux tells which signals are ignored. Elsewhere the sign is that `nohup` has taken stderr from the terminal.
#[cfg(unix)]
fn is_under_nohup() -> bool {
    use io::IsTerminal;
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    ignored.map_or_else(|| !io::stderr().is_terminal(), |ignored| ignored & 1 << (signal_hook::consts::SIGHUP - 1) != 0)
}

/// The number of the signal that asks vgarun to stop, if one has come.
pub(crate) fn received() -> Option<u8> {
    Some(RECEIVED.load(Ordering::Relaxed) as u8).filter(|&signal| signal != 0)
}

/// Stands in for the Ctrl-C that a terminal in raw mode passes on as a key.
pub(crate) fn interrupt() {
    let _ = RECEIVED.compare_exchange(0, SIGINT as usize, Ordering::Relaxed, Ordering::Relaxed);
}

/// Takes back a Ctrl-C, which at a debugger's prompt only stops the guest. Says whether there was one.
pub(crate) fn forget_interrupt() -> bool {
    RECEIVED.compare_exchange(SIGINT as usize, 0, Ordering::Relaxed, Ordering::Relaxed).is_ok()
}

/// Lets searches of the past go on for so long, in spite of the signal that has ended the run.
pub(crate) fn give_grace(time: Duration) {
    *GRACE_ENDS.lock().expect("nothing panics with the lock") = Some(Instant::now() + time);
}

/// Whether a search of the past should be given up.
pub(crate) fn ends_search() -> bool {
    let grace_ends = || *GRACE_ENDS.lock().expect("nothing panics with the lock");
    received().is_some() && grace_ends().is_none_or(|end| Instant::now() >= end)
}

/// Fails if a signal has come.
pub(crate) fn check() -> io::Result<()> {
    received().map_or(Ok(()), |_| Err(io::Error::other("interrupted")))
}

/// Dies of the signal, which is how a shell's loop or `make` knows to stop too. Returns where there is no such death.
pub(crate) fn die_of(signal: u8) {
    if cfg!(unix) {
        let _ = signal_hook::low_level::emulate_default_handler(signal.into());
    }
}
