//! Keys, mouse and joystick events, timed by frame.

use std::collections::BTreeSet;
use std::str::FromStr;

use crate::{Input, Key, MouseButton};

/// How long a tap holds its key, unless the next entry comes sooner.
const TAP_FRAMES: u64 = 4;

/// A script of input, parsed from entries such as `70:Enter,140:+Left,175:-Left`.
///
/// Commas or new lines separate the entries, and `#` starts a comment. Each entry is a number of frames since
/// power-on, a colon, and one of these:
///
/// | Action | Meaning |
/// |---|---|
/// | `Enter` | Taps a [`Key`]: down for four frames, or until the next entry |
/// | `Ctrl+C` | Taps several keys together |
/// | `+Left`, `-Left` | Holds a key, and releases it |
/// | `"text"` or `'text'` | Types a character every two frames. Escapes: `\n` `\t` `\b` `\e` `\\` `\"` `\'` |
/// | `move(160,100)` | Puts the mouse on that pixel of the picture |
/// | `click(160,100)` | Moves there and taps the left button |
/// | `MouseLeft`, `MouseRight`, `MouseMiddle` | The buttons, tapped and held like keys |
/// | `stick(-100,0)`, `stick2(0,50)` | Leans a joystick so far right and down, in percent |
/// | `Joy1` to `Joy4` | The joysticks' buttons, tapped and held like keys |
///
/// Entries happen in the order of their frames. One that falls while text is still being typed waits for it.
/// A joystick that the script uses is plugged in from the start.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KeyScript {
    /// None begins before the one before it has ended.
    entries: Vec<Entry>,
}

impl KeyScript {
    /// What [`Host::input`](crate::Host::input) should answer for `frame`.
    pub fn events(&self, frame: u64) -> Vec<Input> {
        let unfinished = &self.entries[self.entries.partition_point(|entry| entry.last < frame)..];
        unfinished.iter().take_while(|entry| entry.first <= frame).flat_map(|entry| entry.events(frame)).collect()
    }

    /// Whether no event comes at `frame` or later.
    pub fn is_finished(&self, frame: u64) -> bool {
        self.entries.last().is_none_or(|entry| entry.last < frame)
    }
}

/// An action, and the frames of its first and last events.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Entry {
    first: u64,
    last: u64,
    action: Action,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Action {
    Once(Box<[Input]>),
    /// What goes down, to come up again soon.
    Tap(Box<[Input]>),
    /// Each key, and whether it takes Shift.
    Text(Box<[(Key, bool)]>),
}

impl Action {
    /// The joysticks that it needs. A pad with four buttons is only the first.
    fn sticks(&self) -> Vec<u8> {
        let (Action::Once(inputs) | Action::Tap(inputs)) = self else { return Vec::new() };
        let stick = |input: &Input| match *input {
            Input::JoystickMove { stick, .. } => Some(stick),
            Input::JoystickButton { .. } => Some(1),
            _ => None,
        };
        inputs.iter().filter_map(stick).collect()
    }
}

impl Entry {
    /// Times the action, and returns the frame from which the next one may start.
    fn schedule(&mut self, free_from: u64, next_entry: u64) -> u64 {
        self.first = self.first.max(free_from);
        self.last = match &self.action {
            Action::Once(_) => self.first,
            Action::Tap(_) => next_entry.clamp(self.first + 1, self.first + TAP_FRAMES),
            Action::Text(keys) => self.first + 2 * keys.len() as u64 - 1,
        };
        self.last + u64::from(matches!(self.action, Action::Text(_)))
    }

    fn events(&self, frame: u64) -> Vec<Input> {
        let (presses, is_down) = match &self.action {
            Action::Once(inputs) => (inputs.to_vec(), true),
            Action::Tap(presses) if frame == self.first || frame == self.last => {
                (presses.to_vec(), frame == self.first)
            }
            Action::Tap(_) => return Vec::new(),
            Action::Text(keys) => {
                let elapsed = frame - self.first;
                let (key, shift) = keys[elapsed as usize / 2];
                (
                    shift.then_some(Key::LeftShift).into_iter().chain([key]).map(pressed).collect(),
                    elapsed.is_multiple_of(2),
                )
            }
        };
        if is_down { presses } else { presses.iter().rev().filter_map(released).collect() }
    }
}

/// What is wrong with a [`KeyScript`], and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, at `{}`: {problem}", entry.escape_debug().to_string().replace("\\\"", "\""))]
pub struct KeyScriptError {
    line: usize,
    entry: String,
    problem: String,
}

impl FromStr for KeyScript {
    type Err = KeyScriptError;

    fn from_str(script: &str) -> Result<KeyScript, KeyScriptError> {
        let mut entries = Vec::new();
        for (line, text) in (1..).zip(script.trim_start_matches('\u{FEFF}').lines()) {
            for entry in split_entries(text).into_iter().map(str::trim).filter(|entry| !entry.is_empty()) {
                let error = |problem| KeyScriptError { line, entry: entry.chars().take(60).collect(), problem };
                let (first, action) = parse_entry(entry).map_err(error)?;
                entries.push(Entry { first, last: first, action });
            }
        }
        entries.retain(|entry| !matches!(&entry.action, Action::Text(keys) if keys.is_empty()));
        let sticks: BTreeSet<u8> = entries.iter().flat_map(|entry| entry.action.sticks()).collect();
        let plugs = sticks.into_iter().map(|stick| Action::Once([Input::JoystickMove { stick, x: 0, y: 0 }].into()));
        entries.splice(..0, plugs.map(|action| Entry { first: 0, last: 0, action }));
        entries.sort_by_key(|entry| entry.first);
        let mut free_from = 0;
        for index in 0..entries.len() {
            let next_entry = entries.get(index + 1).map_or(u64::MAX, |next| next.first);
            free_from = entries[index].schedule(free_from, next_entry);
        }
        Ok(KeyScript { entries })
    }
}

/// Cuts a line at the commas that are outside quotes and brackets, and drops its comment.
fn split_entries(line: &str) -> Vec<&str> {
    let (mut entries, mut start, mut closer) = (Vec::new(), 0, None);
    let mut characters = line.char_indices();
    let end = loop {
        let Some((index, character)) = characters.next() else { break line.len() };
        match (closer, character) {
            (Some(_), '\\') => _ = characters.next(),
            (Some(_), _) => closer = closer.filter(|&closer| closer != character),
            (None, '"' | '\'') => closer = Some(character),
            (None, '(') => closer = Some(')'),
            (None, '#') => break index,
            (None, ',') => {
                entries.push(&line[start..index]);
                start = index + 1;
            }
            (None, _) => {}
        }
    };
    entries.push(&line[start..end]);
    entries
}

fn parse_entry(entry: &str) -> Result<(u64, Action), String> {
    let (frame, action) = entry.split_once(':').ok_or("an entry is a frame, a colon and a key, such as 70:Enter")?;
    let frame: u32 = frame.trim().parse().map_err(|_| format!("the frame must be a number from 0 to {}", u32::MAX))?;
    let action = action.trim();
    let action = match action.chars().next() {
        Some(quote @ ('"' | '\'')) => Action::Text(parse_text(&action[1..], quote)?),
        Some('+') => Action::Once(parse_presses(&action[1..])?),
        Some('-') if action != "-" => Action::Once(parse_presses(&action[1..])?.iter().filter_map(released).collect()),
        _ if action.to_ascii_lowercase().starts_with("stick") => {
            parse_stick(action).ok_or("a joystick takes stick(X,Y) or stick2(X,Y), each from -100 to 100")?
        }
        _ if action.contains('(') => {
            parse_mouse(action).ok_or("the mouse takes move(X,Y) or click(X,Y), with a pixel of the picture")?
        }
        _ => Action::Tap(parse_presses(action)?),
    };
    Ok((frame.into(), action))
}

fn parse_presses(names: &str) -> Result<Box<[Input]>, String> {
    let press = |name: &str| {
        let button = match name.to_ascii_lowercase().as_str() {
            "mouseleft" => MouseButton::Left,
            "mouseright" => MouseButton::Right,
            "mousemiddle" => MouseButton::Middle,
            other if let [b'j', b'o', b'y', digit @ b'1'..=b'4'] = other.as_bytes() => {
                return Ok(Input::JoystickButton { button: digit - b'0', down: true });
            }
            _ => return name.parse().map(pressed).map_err(|error| format!("{error}; text goes in quotes")),
        };
        Ok(Input::MouseButton { button, down: true })
    };
    names.split('+').map(str::trim).map(press).collect()
}

fn parse_mouse(action: &str) -> Option<Action> {
    let (verb, x, y) = parse_call(action)?;
    let movement = Input::MouseMove { x, y };
    match verb.as_str() {
        "move" => Some(Action::Once([movement].into())),
        "click" => Some(Action::Tap([movement, Input::MouseButton { button: MouseButton::Left, down: true }].into())),
        _ => None,
    }
}

fn parse_stick(action: &str) -> Option<Action> {
    let (verb, x, y) = parse_call::<i8>(action)?;
    let stick = match verb.as_str() {
        "stick" | "stick1" => 1,
        "stick2" => 2,
        _ => return None,
    };
    (x.unsigned_abs().max(y.unsigned_abs()) <= 100).then(|| Action::Once([Input::JoystickMove { stick, x, y }].into()))
}

/// Parses `verb(x,y)`, and gives the verb in lower case.
fn parse_call<Number: FromStr>(action: &str) -> Option<(String, Number, Number)> {
    let (verb, numbers) = action.strip_suffix(')')?.split_once('(')?;
    let (x, y) = numbers.split_once(',')?;
    Some((verb.trim().to_ascii_lowercase(), x.trim().parse().ok()?, y.trim().parse().ok()?))
}

/// Parses what follows an opening `quote`.
fn parse_text(text: &str, quote: char) -> Result<Box<[(Key, bool)]>, String> {
    let (mut characters, mut taps) = (text.chars(), Vec::new());
    loop {
        let character = match characters.next().ok_or("the text has no closing quote")? {
            '\\' => match characters.next() {
                Some('n' | 'r') => '\n',
                Some('t') => '\t',
                Some('b') => '\x08',
                Some('e') => '\x1B',
                Some(plain @ ('\\' | '"' | '\'')) => plain,
                _ => return Err(r#"the escapes are \n, \t, \b, \e, \\, \" and \'"#.into()),
            },
            character if character != quote => character,
            _ if characters.as_str().is_empty() => return Ok(taps.into()),
            _ => return Err("a comma must follow the closing quote".into()),
        };
        taps.push(Key::typing(character).ok_or_else(|| format!("the US keyboard cannot type {character:?}"))?);
    }
}

fn pressed(key: Key) -> Input {
    Input::Key { key, down: true }
}

fn released(press: &Input) -> Option<Input> {
    match *press {
        Input::Key { key, .. } => Some(Input::Key { key, down: false }),
        Input::MouseButton { button, .. } => Some(Input::MouseButton { button, down: false }),
        Input::JoystickButton { button, .. } => Some(Input::JoystickButton { button, down: false }),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn timeline(script: &str) -> String {
        let sign = |down| if down { '+' } else { '-' };
        let show = |input: &Input| match *input {
            Input::Key { key, down } => format!("{}{key}", sign(down)),
            Input::MouseButton { button, down } => format!("{}Mouse{button:?}", sign(down)),
            Input::MouseMove { x, y } => format!("({x},{y})"),
            Input::JoystickMove { stick, x, y } => format!("#{stick}({x},{y})"),
            Input::JoystickButton { button, down } => format!("{}Joy{button}", sign(down)),
            Input::Locks { .. } | Input::Speed { .. } | Input::SerialCable { .. } => unreachable!("no script says so"),
        };
        let script = script.parse::<KeyScript>().unwrap();
        let events = (0..).take_while(|&frame| !script.is_finished(frame)).map(|frame| (frame, script.events(frame)));
        let frames = (events.filter(|(_, inputs)| !inputs.is_empty()))
            .map(|(frame, inputs)| format!("{frame}{}", inputs.iter().map(show).collect::<String>()));
        frames.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn entries_become_timed_events() {
        for (script, expected) in [
            ("70:Enter,140:+Left,175:-Left", "70+Enter 74-Enter 140+Left 175-Left"),
            ("9:b, 7:A, 9:7", "7+A 9-A+B 10-B+Digit7 14-Digit7"),
            ("0:ctrl+c", "0+LeftCtrl+C 4-C-LeftCtrl"),
            ("1:\"A,\\n\",2:-", "1+LeftShift+A 2-A-LeftShift 3+Comma 4-Comma 5+Enter 6-Enter 7+Minus 11-Minus"),
            ("1:'#'", "1+LeftShift+Digit3 2-Digit3-LeftShift"),
            ("1:move(1, 2),5:click(3,4),20:+MouseRight", "1(1,2) 5(3,4)+MouseLeft 9-MouseLeft 20+MouseRight"),
            ("5:Stick2(-100, 7),9:joy3", "0#1(0,0)#2(0,0) 5#2(-100,7) 9+Joy3 13-Joy3"),
            ("\u{FEFF}# it's a file\r\n\r\n 3 : Esc, # leave\r\n", "3+Escape 7-Escape"),
        ] {
            assert_eq!(timeline(script), expected, "{script}");
        }
    }

    #[test]
    fn errors_name_the_entry_and_the_cause() {
        for (script, expected) in [
            ("Enter", "line 1, at `Enter`: an entry is a frame"),
            ("1:A\n-1:A", "line 2, at `-1:A`: the frame must be a number"),
            ("1:Entre", "no key is named \"Entre\""),
            ("1:\"abc", "at `1:\"abc`: the text has no closing quote"),
            ("1:'a'b", "a comma must follow"),
            ("1:'é'", "cannot type 'é'"),
            ("1:'\\x'", "the escapes are"),
            ("1:stick(101,0)", "from -100 to 100"),
            ("1:move(1)", "move(X,Y)"),
        ] {
            let error = script.parse::<KeyScript>().unwrap_err().to_string();
            assert!(error.contains(expected), "{error}");
        }
    }
}
