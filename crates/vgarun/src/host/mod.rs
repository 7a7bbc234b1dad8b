//! The world outside the machine: its keys, console and files.

mod console;
mod progress;
mod stdin;

use vgarun_machine::{DosError, FileReply, FileRequest, Host, Input, KeyScript, Notice, Stdin};

use crate::drive::Drive;
use crate::messages;
use crate::options::Options;
use console::Console;
use progress::Progress;
use stdin::Pipe;

/// What `--max-output` still lets the guest write.
pub(crate) struct Allowance {
    left: u64,
    used_up: bool,
}

impl Allowance {
    /// Takes as many of the `wanted` bytes as are left, and returns how many that is.
    pub(crate) fn spend(&mut self, wanted: usize) -> usize {
        let granted = self.left.min(wanted as u64);
        self.left -= granted;
        self.used_up |= wanted > 0 && self.left == 0;
        granted as usize
    }

    pub(crate) fn is_used_up(&self) -> bool {
        self.used_up
    }
}

pub(crate) struct Outside {
    pub(crate) drive: Drive,
    pub(crate) console: Console,
    pub(crate) stdin: Pipe,
    pub(crate) allowance: Allowance,
    /// What the user has done in the window, for the next frame. `None` when there is no window.
    pub(crate) window_input: Option<Vec<Input>>,
    /// The unsupported things that the guest has asked for.
    pub(crate) notices: Vec<String>,
    script: KeyScript,
    script_has_more: bool,
}

impl Outside {
    pub(crate) fn new(drive: Drive, Options { running: options, debugging, .. }: &Options) -> Outside {
        let script = options.keys.clone().unwrap_or_default();
        let mut stdin = Pipe::default();
        if options.watch || debugging.debug {
            // A pipe cannot be read again for each restart, nor shared with the prompt.
            stdin.close();
        }
        Outside {
            drive,
            console: Console::new(
                (options.headless && !debugging.is_interactive()).then(|| Progress::new(options.frames)).flatten(),
                debugging.traces_to_stdout(),
            ),
            stdin,
            allowance: Allowance { left: options.max_output, used_up: false },
            window_input: (!options.headless).then(Vec::new),
            notices: Vec::new(),
            script_has_more: !script.is_finished(0),
            script,
        }
    }

    /// Whether a key may yet come from somewhere other than stdin.
    fn expects_keys(&self) -> bool {
        self.window_input.is_some() || self.script_has_more
    }
}

impl Host for Outside {
    fn input(&mut self, frame: u64) -> Vec<Input> {
        self.script_has_more = !self.script.is_finished(frame);
        let mut input = self.script.events(frame);
        input.extend(self.window_input.iter_mut().flat_map(std::mem::take));
        input
    }

    fn print(&mut self, text: &[u8]) {
        let allowed = self.allowance.spend(text.len());
        self.console.print(&text[..allowed]);
    }

    fn read_stdin(&mut self, wait: bool) -> Stdin {
        // Whoever feeds the pipe may be waiting for the guest's prompt.
        self.console.flush();
        // The script's keys come, and the window's picture is drawn, only while emulated time passes.
        let answer = if wait && !self.expects_keys() { self.stdin.wait() } else { self.stdin.poll() };
        if answer == Stdin::Never && self.expects_keys() { Stdin::Nothing } else { answer }
    }

    fn file(&mut self, request: FileRequest) -> Result<FileReply, DosError> {
        if !matches!(request, FileRequest::Read { .. } | FileRequest::Write { .. }) {
            log::debug!("drive C: {request:?}");
        }
        self.drive.serve(request, &mut self.allowance)
    }

    fn notice(&mut self, notice: &Notice) {
        self.console.end_line();
        messages::note(notice);
        self.notices.push(notice.to_string());
    }
}
