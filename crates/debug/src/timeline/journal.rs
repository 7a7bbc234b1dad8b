//! Every answer that the outside world has given, so that a replay needs nothing from it and does nothing to it.

use std::any::Any;
use std::collections::VecDeque;

use vgarun_machine::{DosError, FileReply, FileRequest, Host, Input, Notice, Stdin};

/// Roughly the memory that a folder's entry takes.
const PER_FOLDER_ENTRY: usize = 128;

/// What one of the host's methods has returned, and roughly the memory that it takes.
type Answer = (Box<dyn Any>, usize);

/// Answers are numbered from power-on.
#[derive(Default)]
pub(super) struct Journal {
    answers: VecDeque<Answer>,
    first: usize,
    pub(super) size: usize,
}

impl Journal {
    pub(super) fn forget_before(&mut self, number: usize) {
        self.size -= self.answers.drain(..number - self.first).map(|(_, size)| size).sum::<usize>();
        self.first = number;
    }

    pub(super) fn forget_from(&mut self, number: usize) {
        self.size -= self.answers.drain(number - self.first..).map(|(_, size)| size).sum::<usize>();
    }
}

/// Repeats the journal's answers from number `next` on, and asks `outside` only when they run out.
pub(super) struct JournalledHost<'a> {
    pub(super) journal: &'a mut Journal,
    pub(super) next: &'a mut usize,
    pub(super) outside: &'a mut dyn Host,
}

impl JournalledHost<'_> {
    /// `contents` tells how much memory the answer points to.
    fn answer<T: Any + Clone>(&mut self, ask: impl FnOnce(&mut dyn Host) -> T, contents: fn(&T) -> usize) -> T {
        let index = *self.next - self.journal.first;
        *self.next += 1;
        if index == self.journal.answers.len() {
            let answer = ask(self.outside);
            let size = size_of::<Answer>() + size_of::<T>() + contents(&answer);
            self.journal.size += size;
            self.journal.answers.push_back((Box::new(answer), size));
        }
        let answer = self.journal.answers[index].0.downcast_ref::<T>();
        answer.expect("a deterministic machine asks the same questions again").clone()
    }
}

impl Host for JournalledHost<'_> {
    fn input(&mut self, frame: u64) -> Vec<Input> {
        self.answer(|outside| outside.input(frame), |_| 0)
    }

    fn print(&mut self, text: &[u8]) {
        self.answer(|outside| outside.print(text), |()| 0);
    }

    fn read_stdin(&mut self, wait: bool) -> Stdin {
        self.answer(|outside| outside.read_stdin(wait), |_| 0)
    }

    fn file(&mut self, request: FileRequest) -> Result<FileReply, DosError> {
        let contents = |reply: &_| match reply {
            Ok(FileReply::Data(bytes)) => bytes.len(),
            Ok(FileReply::Entries(entries)) => entries.len() * PER_FOLDER_ENTRY,
            _ => 0,
        };
        self.answer(|outside| outside.file(request), contents)
    }

    fn serial(&mut self, millisecond: u64, sent: &[u8]) -> Vec<u8> {
        self.answer(|outside| outside.serial(millisecond, sent), Vec::len)
    }

    fn notice(&mut self, notice: &Notice) {
        self.answer(|outside| outside.notice(notice), |()| 0);
    }
}
