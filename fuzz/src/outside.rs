//! A host that keeps a guest going.

use vgarun_machine::{DosError, FileEntry, FileId, FileReply, FileRequest, Host, Input, KeyScript, Stdin};

/// Every file exists on its drive, holds the same small program, and forgets what is written to it.
#[derive(Default)]
pub(crate) struct Outside {
    keys: KeyScript,
    stdin: std::slice::Iter<'static, u8>,
}

/// mov ax, 4C00h; int 21h
const FILE: &[u8] = &[0xB8, 0x00, 0x4C, 0xCD, 0x21];

impl Outside {
    pub(crate) fn new(keys: KeyScript) -> Outside {
        Outside { keys, stdin: b"".iter() }
    }

    /// With keys, a mouse and piped lines.
    pub(crate) fn busy() -> Outside {
        let keys = "0:click(9,9),1:'aB',2:move(700,500)".parse().expect("the script is valid");
        Outside { keys, stdin: b"one\r\ntw\x08o\n\x1A\x03\n".iter() }
    }
}

impl Host for Outside {
    fn input(&mut self, frame: u64) -> Vec<Input> {
        self.keys.events(frame)
    }

    fn read_stdin(&mut self, _wait: bool) -> Stdin {
        self.stdin.next().map_or(Stdin::Never, |&byte| Stdin::Byte(byte))
    }

    fn file(&mut self, request: FileRequest) -> Result<FileReply, DosError> {
        Ok(match request {
            FileRequest::Open { .. } | FileRequest::Create { .. } => FileReply::Opened(FileId(0)),
            FileRequest::Read { offset, length, .. } => {
                FileReply::Data(FILE.iter().skip(offset as usize).take(length.into()).copied().collect())
            }
            FileRequest::Write { offset: 0x1_0000.., .. } => return Err(DosError::DiskFull),
            FileRequest::Describe { .. } => FileReply::Entry(entry("a.com")),
            FileRequest::Find { path } => FileReply::Entry(entry(path.names().last().map_or("", String::as_str))),
            FileRequest::List { .. } => FileReply::Entries(["a.com", "dir", "a long näme.text"].map(entry).into()),
            _ => FileReply::Done,
        })
    }
}

fn entry(name: &str) -> FileEntry {
    let mut entry = FileEntry::default();
    (entry.name, entry.size, entry.is_folder) = (name.into(), FILE.len() as u32, !name.contains('.'));
    entry
}
