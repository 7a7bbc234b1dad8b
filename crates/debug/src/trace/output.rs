//! Where the lines of a trace go: all of them, the first few, or the last few.

use std::collections::VecDeque;
use std::io::{self, Write};

const BUFFER_SIZE: usize = 1 << 18;

pub(super) struct Output {
    sink: Box<dyn Write>,
    /// Lines are built in place at its end.
    buffer: Vec<u8>,
    pub(super) lines_left: u64,
    /// How many lines to keep for the end, and those kept so far.
    tail: Option<(usize, VecDeque<Vec<u8>>)>,
    failure: Option<io::Error>,
}

impl Output {
    pub(super) fn new(sink: Box<dyn Write>, limit: Option<u64>, last: Option<usize>) -> Output {
        let tail = last.map(|count| (count, VecDeque::new()));
        Output { sink, buffer: Vec::new(), lines_left: limit.unwrap_or(u64::MAX), tail, failure: None }
    }

    /// How many lines are kept for the end, if no limit comes first.
    pub(super) fn tail_length(&self) -> Option<u64> {
        self.tail.as_ref().filter(|_| self.lines_left == u64::MAX).map(|&(count, _)| count as u64)
    }

    pub(super) fn restart(&mut self) {
        self.tail.iter_mut().for_each(|(_, lines)| lines.clear());
        self.lines_left = u64::MAX;
    }

    pub(super) fn is_closed(&self) -> bool {
        self.lines_left == 0
    }

    /// Writes the line that `append` adds to the bytes that it is given.
    #[inline(always)]
    pub(super) fn write(&mut self, append: impl FnOnce(&mut Vec<u8>)) {
        let Some(lines_left) = self.lines_left.checked_sub(1) else { return };
        self.lines_left = lines_left;
        append(&mut self.buffer);
        if self.tail.is_some() {
            self.move_to_tail();
        } else if self.buffer.len() >= BUFFER_SIZE {
            self.pass_on();
        }
    }

    /// It does not wait for a sink that works in the background.
    pub(super) fn flush(&mut self) -> io::Result<()> {
        self.pass_on();
        self.failure.take().map_or(Ok(()), Err)
    }

    pub(super) fn finish(&mut self) -> io::Result<()> {
        for line in self.tail.take().into_iter().flat_map(|(_, lines)| lines) {
            self.buffer.extend(line);
            if self.buffer.len() >= BUFFER_SIZE {
                self.pass_on();
            }
        }
        self.flush().and_then(|()| self.sink.flush())
    }

    fn move_to_tail(&mut self) {
        let Some((count, lines)) = &mut self.tail else { return };
        lines.push_back(std::mem::take(&mut self.buffer));
        if lines.len() > *count {
            self.buffer = lines.pop_front().unwrap_or_default();
            self.buffer.clear();
        }
    }

    #[cold]
    fn pass_on(&mut self) {
        if let Err(error) = self.sink.write_all(&self.buffer) {
            (self.failure, self.lines_left) = (Some(error), 0);
        }
        self.buffer.clear();
    }
}
