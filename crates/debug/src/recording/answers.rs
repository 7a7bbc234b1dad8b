//! From the machine's types to the format's, and back. Each function gives `None` for what the other side lacks.

use vgarun_machine::{FileEntry, FileRequest, Input, Key, Lab, PresetError, Stdin};

use super::format::{self, Entry, Event, StdinAnswer};

pub(super) fn write_lab(lab: &Lab) -> format::Lab {
    let (code_ends, presets) = (lab.code_ends.clone(), lab.presets.iter().map(ToString::to_string).collect());
    format::Lab { code_ends, ends_at_int3: lab.ends_at_int3, emu8086: lab.is_emu8086, presets }
}

pub(super) fn read_lab(stored: format::Lab) -> Result<Lab, PresetError> {
    let mut lab = Lab::default();
    (lab.code_ends, lab.ends_at_int3, lab.is_emu8086) = (stored.code_ends, stored.ends_at_int3, stored.emu8086);
    lab.presets = stored.presets.iter().map(|text| text.parse()).collect::<Result<_, _>>()?;
    Ok(lab)
}

pub(super) fn write_input(input: &Input) -> Option<Event> {
    Some(match *input {
        Input::Key { key, down } => Event::Key { key: key.to_string(), down },
        Input::MouseMove { x, y } => Event::MouseMove { x, y },
        Input::MouseButton { button, down } => Event::MouseButton { button: button.to_string(), down },
        Input::Speed { per_second } => Event::Speed { per_second },
        Input::Locks { caps, num } => Event::Locks { caps, num },
        Input::JoystickMove { stick, x, y } => Event::JoystickMove { stick, x, y },
        Input::JoystickButton { button, down } => Event::JoystickButton { button, down },
        Input::SerialCable { connected } => Event::SerialCable { connected },
        _ => return None,
    })
}

pub(super) fn read_input(event: &Event) -> Option<Input> {
    Some(match *event {
        Event::Key { ref key, down } => {
            Input::Key { key: key.parse::<Key>().ok().filter(|it| it.to_string() == *key)?, down }
        }
        Event::MouseMove { x, y } => Input::MouseMove { x, y },
        Event::MouseButton { ref button, down } => Input::MouseButton { button: button.parse().ok()?, down },
        Event::Speed { per_second } => Input::Speed { per_second },
        Event::Locks { caps, num } => Input::Locks { caps, num },
        Event::JoystickMove { stick, x, y } => Input::JoystickMove { stick, x, y },
        Event::JoystickButton { button, down } => Input::JoystickButton { button, down },
        Event::SerialCable { connected } => Input::SerialCable { connected },
    })
}

pub(super) fn write_stdin(answer: Stdin) -> Option<StdinAnswer> {
    match answer {
        Stdin::Byte(byte) => Some(StdinAnswer::Byte(byte)),
        Stdin::Nothing => Some(StdinAnswer::Nothing),
        Stdin::Never => Some(StdinAnswer::Never),
        _ => None,
    }
}

pub(super) fn read_stdin(answer: &StdinAnswer) -> Stdin {
    match *answer {
        StdinAnswer::Byte(byte) => Stdin::Byte(byte),
        StdinAnswer::Nothing => Stdin::Nothing,
        StdinAnswer::Never => Stdin::Never,
    }
}

pub(super) fn write_entry(entry: &FileEntry) -> Entry {
    let &FileEntry { size, is_folder, read_only, modified, .. } = entry;
    Entry { name: entry.name.clone(), size, is_folder, read_only, modified }
}

pub(super) fn read_entry(Entry { name, size, is_folder, read_only, modified }: Entry) -> FileEntry {
    let mut entry = FileEntry::default();
    (entry.name, entry.size, entry.modified) = (name, size, modified);
    (entry.is_folder, entry.read_only) = (is_folder, read_only);
    entry
}

/// A replay compares these words with the recorded ones, so they are part of the format.
pub(super) fn write_request(request: &FileRequest) -> Option<String> {
    Some(match request {
        FileRequest::Open { path, write: false } => format!("open {path}"),
        FileRequest::Open { path, write: true } => format!("open {path} for writing"),
        FileRequest::Create { path } => format!("create {path}"),
        FileRequest::Close { file } => format!("close file {}", file.0),
        FileRequest::Read { file, offset, length } => format!("read {length} bytes at {offset} of file {}", file.0),
        FileRequest::Write { file, offset, bytes } => {
            let (length, crc32) = (bytes.len(), crc32fast::hash(bytes));
            format!("write {length} bytes with CRC-32 {crc32:08X} at {offset} of file {}", file.0)
        }
        FileRequest::Resize { file, size } => format!("resize file {} to {size} bytes", file.0),
        FileRequest::Describe { file } => format!("describe file {}", file.0),
        FileRequest::Find { path } => format!("find {path}"),
        FileRequest::List { path } => format!("list {path}"),
        FileRequest::Delete { path } => format!("delete {path}"),
        FileRequest::Rename { from, to } => format!("rename {from} to {to}"),
        FileRequest::MakeFolder { path } => format!("make the folder {path}"),
        FileRequest::RemoveFolder { path } => format!("remove the folder {path}"),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_is_recorded_under_the_name_that_key_scripts_use() {
        for &key in Key::ALL {
            let input = Input::Key { key, down: true };
            let event = write_input(&input).unwrap();
            assert!(matches!(&event, Event::Key { key: name, .. } if name.parse() == Ok(key)), "{key}");
            assert_eq!(read_input(&event), Some(input));
        }
    }

    #[test]
    fn the_names_of_errors_and_buttons_that_recordings_hold_still_parse() {
        let errors = "InvalidFunction FileNotFound PathNotFound TooManyOpenFiles AccessDenied InvalidHandle \
                      ArenaDestroyed OutOfMemory InvalidBlock InvalidFormat InvalidAccessMode InvalidDrive \
                      CurrentFolder NoMoreFiles DiskFull FileExists";
        let codes = errors.split(' ').map(|name| name.parse::<vgarun_machine::DosError>().unwrap() as u8);
        assert_eq!(Vec::from_iter(codes), [1, 2, 3, 4, 5, 6, 7, 8, 9, 0x0B, 0x0C, 0x0F, 0x10, 0x12, 0x27, 0x50]);
        for name in ["Left", "Right", "Middle"] {
            let event = Event::MouseButton { button: name.into(), down: true };
            let again = write_input(&read_input(&event).unwrap()).unwrap();
            assert!(matches!(again, Event::MouseButton { button, .. } if button == name));
        }
    }
}
