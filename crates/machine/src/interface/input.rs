//! Keys, the mouse, joysticks and the serial cable.

use std::str::FromStr;

use strum::{Display, EnumString, IntoStaticStr};

/// Something that the user did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum Input {
    /// A key went down or came up. The machine repeats a held key by itself.
    Key { key: Key, down: bool },
    /// The pointer is now over this pixel of the picture.
    MouseMove { x: u16, y: u16 },
    /// A mouse button went down or came up.
    MouseButton { button: MouseButton, down: bool },
    /// Caps Lock and Num Lock are now on or off, without their keys having been pressed. They begin off.
    Locks { caps: bool, num: bool },
    /// Joystick 1 or 2 leans so far right and down, each from -100 to 100. Its first such event plugs it in.
    JoystickMove { stick: u8, x: i8, y: i8 },
    /// A button went down or came up: 1 or 2 on the first joystick, 3 or 4 on the second.
    JoystickButton { button: u8, down: bool },
    /// A cable is now in the serial port, or no longer. [`Host::serial`](crate::Host::serial) is its other end.
    SerialCable { connected: bool },
    /// The machine is to run so many instructions a second from now on, within [`Config::SPEEDS`](crate::Config::SPEEDS).
    /// A period PC keeps its own speed.
    Speed { per_second: u64 },
}

/// A button of the mouse. Recordings store the variant's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it all")]
pub enum MouseButton {
    Left,
    Right,
    Middle,
}

macro_rules! keys {
    ($($name:ident = $scancode:literal,)*) => {
        /// A key of the US 101-key keyboard. Its value is its scancode in set 1, with any E0h prefix above it.
        ///
        /// It parses from its name in any letter case, from the character on its cap, and from a few short
        /// forms such as `Esc`, `Shift` and `PgUp`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, IntoStaticStr)]
        #[non_exhaustive]
        #[allow(missing_docs, reason = "the names say it all")]
        pub enum Key {
            $($name = $scancode,)*
        }

        impl Key {
            /// Every key.
            pub const ALL: &[Key] = &[$(Key::$name,)*];
        }
    };
}

keys! {
    Escape = 0x01, Digit1 = 0x02, Digit2 = 0x03, Digit3 = 0x04, Digit4 = 0x05, Digit5 = 0x06, Digit6 = 0x07,
    Digit7 = 0x08, Digit8 = 0x09, Digit9 = 0x0A, Digit0 = 0x0B, Minus = 0x0C, Equals = 0x0D, Backspace = 0x0E,
    Tab = 0x0F, Q = 0x10, W = 0x11, E = 0x12, R = 0x13, T = 0x14, Y = 0x15, U = 0x16, I = 0x17, O = 0x18, P = 0x19,
    LeftBracket = 0x1A, RightBracket = 0x1B, Enter = 0x1C, LeftCtrl = 0x1D, A = 0x1E, S = 0x1F, D = 0x20, F = 0x21,
    G = 0x22, H = 0x23, J = 0x24, K = 0x25, L = 0x26, Semicolon = 0x27, Quote = 0x28, Backquote = 0x29,
    LeftShift = 0x2A, Backslash = 0x2B, Z = 0x2C, X = 0x2D, C = 0x2E, V = 0x2F, B = 0x30, N = 0x31, M = 0x32,
    Comma = 0x33, Period = 0x34, Slash = 0x35, RightShift = 0x36, KeypadMultiply = 0x37, LeftAlt = 0x38,
    Space = 0x39, CapsLock = 0x3A, F1 = 0x3B, F2 = 0x3C, F3 = 0x3D, F4 = 0x3E, F5 = 0x3F, F6 = 0x40, F7 = 0x41,
    F8 = 0x42, F9 = 0x43, F10 = 0x44, NumLock = 0x45, ScrollLock = 0x46, Keypad7 = 0x47, Keypad8 = 0x48,
    Keypad9 = 0x49, KeypadMinus = 0x4A, Keypad4 = 0x4B, Keypad5 = 0x4C, Keypad6 = 0x4D, KeypadPlus = 0x4E,
    Keypad1 = 0x4F, Keypad2 = 0x50, Keypad3 = 0x51, Keypad0 = 0x52, KeypadPeriod = 0x53, F11 = 0x57, F12 = 0x58,
    KeypadEnter = 0xE01C, RightCtrl = 0xE01D, KeypadDivide = 0xE035, PrintScreen = 0xE037, RightAlt = 0xE038,
    Home = 0xE047, Up = 0xE048, PageUp = 0xE049, Left = 0xE04B, Right = 0xE04D, End = 0xE04F, Down = 0xE050,
    PageDown = 0xE051, Insert = 0xE052, Delete = 0xE053, Break = 0xE046,
}

/// The rows of character keys: the first one's scancode, what they type, and what they type with Shift.
const ROWS: [(u16, &str, &str); 5] = [
    (0x02, "1234567890-=", "!@#$%^&*()_+"),
    (0x10, "qwertyuiop[]", "QWERTYUIOP{}"),
    (0x1E, "asdfghjkl;'`", "ASDFGHJKL:\"~"),
    (0x2B, "\\zxcvbnm,./", "|ZXCVBNM<>?"),
    (0x39, " ", ""),
];

const SHORT_NAMES: [(&str, Key); 9] = [
    ("Esc", Key::Escape),
    ("Return", Key::Enter),
    ("Shift", Key::LeftShift),
    ("Ctrl", Key::LeftCtrl),
    ("Alt", Key::LeftAlt),
    ("PgUp", Key::PageUp),
    ("PgDn", Key::PageDown),
    ("Ins", Key::Insert),
    ("Del", Key::Delete),
];

impl Key {
    /// Whether it only changes what other keys type.
    pub(crate) fn is_modifier(self) -> bool {
        use Key::*;
        matches!(
            self,
            LeftShift | RightShift | LeftCtrl | RightCtrl | LeftAlt | RightAlt | CapsLock | NumLock | ScrollLock
        )
    }

    /// The key that types `character`, and whether it takes Shift.
    pub(crate) fn typing(character: char) -> Option<(Key, bool)> {
        let (scancode, shift) = match character {
            '\r' | '\n' => return Some((Key::Enter, false)),
            '\t' => return Some((Key::Tab, false)),
            '\x08' => return Some((Key::Backspace, false)),
            '\x1B' => return Some((Key::Escape, false)),
            _ => ROWS.iter().find_map(|&(first, plain, shifted)| {
                let column = plain.find(character).or(shifted.find(character))?;
                Some((first + column as u16, shifted.contains(character)))
            })?,
        };
        Key::ALL.iter().find(|&&key| key as u16 == scancode).map(|&key| (key, shift))
    }
}

/// The error of parsing a name that no [`Key`] has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("no key is named {0:?}; names look like A, 7, Enter, Esc, Space, Left, F1, Shift and Keypad5")]
pub struct UnknownKey(String);

impl FromStr for Key {
    type Err = UnknownKey;

    fn from_str(name: &str) -> Result<Key, UnknownKey> {
        let named = Key::ALL.iter().copied().find(|&key| name.eq_ignore_ascii_case(key.into()));
        let short = || SHORT_NAMES.iter().find(|(short, _)| short.eq_ignore_ascii_case(name)).map(|&(_, key)| key);
        let cap = || name.parse().ok().and_then(Key::typing).filter(|(_, shift)| !shift).map(|(key, _)| key);
        named.or_else(short).or_else(cap).ok_or_else(|| UnknownKey(name.to_owned()))
    }
}
