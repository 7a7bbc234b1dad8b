//! Every answer that the outside world has given, so that a replay needs nothing from it and does nothing to it.

use std::collections::VecDeque;

use vgarun_machine::{DosError, FileReply, FileRequest, Host, Input, Notice, Stdin};

#[derive(Clone)]
enum Answer {
    /// To something that the machine only told.
    Nothing,
    Input(Vec<Input>),
    Stdin(Stdin),
    Serial(Vec<u8>),
    File(Box<Result<FileReply, DosError>>),
}

impl Answer {
    /// Roughly the memory that it takes.
    fn size(&self) -> usize {
        const PER_FOLDER_ENTRY: usize = 128;
        let contents = match self {
            Answer::File(reply) => match &**reply {
                Ok(FileReply::Data(bytes)) => size_of_val(&**reply) + bytes.len(),
                Ok(FileReply::Entries(entries)) => size_of_val(&**reply) + entries.len() * PER_FOLDER_ENTRY,
                reply => size_of_val(reply),
            },
            Answer::Serial(bytes) => bytes.len(),
            _ => 0,
        };
        size_of::<Answer>() + contents
    }
}

/// Answers are numbered from power-on.
#[derive(Default)]
pub(super) struct Journal {
    answers: VecDeque<Answer>,
    first: usize,
    pub(super) size: usize,
}

impl Journal {
    pub(super) fn forget_before(&mut self, number: usize) {
        self.size -= self.answers.drain(..number - self.first).map(|answer| answer.size()).sum::<usize>();
        self.first = number;
    }

    pub(super) fn forget_from(&mut self, number: usize) {
        self.size -= self.answers.drain(number - self.first..).map(|answer| answer.size()).sum::<usize>();
    }
}

/// Repeats the journal's answers from number `next` on, and asks `outside` only when they run out.
pub(super) struct JournalledHost<'a> {
    pub(super) journal: &'a mut Journal,
    pub(super) next: &'a mut usize,
    pub(super) outside: &'a mut dyn Host,
}

impl JournalledHost<'_> {
    fn answer(&mut self, ask: impl FnOnce(&mut dyn Host) -> Answer) -> Answer {
        let index = *self.next - self.journal.first;
        *self.next += 1;
        if index == self.journal.answers.len() {
            let answer = ask(self.outside);
            self.journal.size += answer.size();
            self.journal.answers.push_back(answer);
        }
        self.journal.answers[index].clone()
    }

    fn tell(&mut self, tell: impl FnOnce(&mut dyn Host)) {
        self.answer(|outside| {
            tell(outside);
            Answer::Nothing
        });
    }
}

const DIVERGED: &str = "a deterministic machine asks the same questions again";

impl Host for JournalledHost<'_> {
    fn input(&mut self, frame: u64) -> Vec<Input> {
        let Answer::Input(input) = self.answer(|outside| Answer::Input(outside.input(frame))) else {
            unreachable!("{DIVERGED}")
        };
        input
    }

    fn print(&mut self, text: &[u8]) {
        self.tell(|outside| outside.print(text));
    }

    fn read_stdin(&mut self, wait: bool) -> Stdin {
        let Answer::Stdin(byte) = self.answer(|outside| Answer::Stdin(outside.read_stdin(wait))) else {
            unreachable!("{DIVERGED}")
        };
        byte
    }

    fn file(&mut self, request: FileRequest) -> Result<FileReply, DosError> {
        let Answer::File(reply) = self.answer(|outside| Answer::File(Box::new(outside.file(request)))) else {
            unreachable!("{DIVERGED}")
        };
        *reply
    }

    fn serial(&mut self, millisecond: u64, sent: &[u8]) -> Vec<u8> {
        let Answer::Serial(bytes) = self.answer(|outside| Answer::Serial(outside.serial(millisecond, sent))) else {
            unreachable!("{DIVERGED}")
        };
        bytes
    }

    fn notice(&mut self, notice: &Notice) {
        self.tell(|outside| outside.notice(notice));
    }
}
