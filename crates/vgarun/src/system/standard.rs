//! stdout and stderr, which the guest, the outputs and vgarun's own words all share.

use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard};

use same_file::Handle;

use super::stream::Stream;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Standard {
    Out,
    Error,
}

struct State {
    /// Started by the first write.
    stream: Option<Stream>,
    is_mid_line: bool,
    /// What has been written since a front that owns the real stream last asked.
    diverted: Option<Vec<u8>>,
}

static STATES: [Mutex<State>; 2] =
    [const { Mutex::new(State { stream: None, is_mid_line: false, diverted: None }) }; 2];

impl Standard {
    fn state(self) -> MutexGuard<'static, State> {
        STATES[self as usize].lock().expect("nothing panics with the lock")
    }

    pub(crate) fn is_terminal(self) -> bool {
        match self {
            Standard::Out => io::stdout().is_terminal(),
            Standard::Error => io::stderr().is_terminal(),
        }
    }

    /// Keeps what is written to either stream for [`Standard::take_diverted`], or stops doing so.
    pub(crate) fn divert(on: bool) {
        for mut stream in [Standard::Out, Standard::Error] {
            let _ = stream.flush();
            let rest = std::mem::replace(&mut stream.state().diverted, on.then(Vec::new));
            let _ = stream.write_all(&rest.unwrap_or_default());
        }
    }

    pub(crate) fn take_diverted(self) -> String {
        String::from_utf8_lossy(&self.state().diverted.as_mut().map(std::mem::take).unwrap_or_default()).into()
    }

    pub(crate) fn undiverted_stdout() -> Box<dyn Write> {
        Box::new(Stream::new(|| Ok(io::stdout())))
    }

    /// Ends any line that what comes next on this stream would run into. A failure will show when that is written.
    pub(crate) fn begin_line(mut self) {
        let mut is_mid_line = self.state().is_mid_line;
        if self == Standard::Error {
            let _ = Standard::Out.flush();
            let mut out = Standard::Out.state();
            if out.is_mid_line && (self.is_terminal() || Handle::stdout().ok() == Handle::stderr().ok()) {
                (is_mid_line, out.is_mid_line) = (true, false);
            }
        }
        if is_mid_line {
            let _ = self.write_all(b"\n");
        }
    }
}

/// Writing nothing asks whether an earlier write has failed.
impl Write for Standard {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut state = self.state();
        if let Some(diverted) = &mut state.diverted {
            return diverted.write(bytes);
        } else if let Some(&last) = bytes.last() {
            state.is_mid_line = last != b'\n';
            state.stream.get_or_insert_with(|| match self {
                Standard::Out => Stream::new(|| Ok(io::stdout())),
                Standard::Error => Stream::new(|| Ok(io::stderr())),
            });
        }
        state.stream.as_mut().map_or(Ok(0), |stream| stream.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.state().stream.as_mut().map_or(Ok(()), Stream::flush)
    }
}
