//! Where the lines of a trace go: all of them, the first few, or the last few.

use std::{
    collections::VecDeque,
    io::{self, BufWriter, Write},
};

const BUFFER_SIZE: usize = 1 << 16;

pub(super) struct Output {
    sink: BufWriter<Box<dyn Write>>,
    lines_left: u64,
    /// How many lines to keep for the end, and those kept so far.
    tail: Option<(usize, VecDeque<Vec<u8>>)>,
    failure: Option<io::Error>,
}

impl Output {
    pub(super) fn new(sink: Box<dyn Write>, limit: Option<u64>, last: Option<usize>) -> Output {
        let (sink, tail) = (BufWriter::with_capacity(BUFFER_SIZE, sink), last.map(|count| (count, VecDeque::new())));
        Output { sink, lines_left: limit.unwrap_or(u64::MAX), tail, failure: None }
    }

    pub(super) fn is_closed(&self) -> bool {
        self.lines_left == 0
    }

    pub(super) fn write(&mut self, line: &[u8]) {
        let Some(lines_left) = self.lines_left.checked_sub(1) else { return };
        self.lines_left = lines_left;
        match &mut self.tail {
            Some((0, _)) => {}
            Some((count, lines)) => {
                let mut kept = if lines.len() == *count { lines.pop_front().unwrap_or_default() } else { Vec::new() };
                line.clone_into(&mut kept);
                lines.push_back(kept);
            }
            None => {
                if let Err(error) = self.sink.write_all(line) {
                    (self.failure, self.lines_left) = (Some(error), 0);
                }
            }
        }
    }

    pub(super) fn flush(&mut self) -> io::Result<()> {
        self.failure.take().map_or_else(|| self.sink.flush(), Err)
    }

    pub(super) fn finish(&mut self) -> io::Result<()> {
        self.tail.take().into_iter().flat_map(|(_, lines)| lines).try_for_each(|line| self.sink.write_all(&line))?;
        self.flush()
    }
}
