//! SDL's keys and buttons as the guest's. Keys go by their place on the keyboard, not by what is printed on them.

use sdl2::keyboard::Scancode;
use sdl2::mouse;
use vgarun_machine::{Key, MouseButton};

macro_rules! keymap {
    ($scancode:expr, same: $($same:ident)*, renamed: $($sdl:ident => $ours:ident)*) => {
        match $scancode {
            $(Scancode::$same => Some(Key::$same),)*
            $(Scancode::$sdl => Some(Key::$ours),)*
            _ => None,
        }
    };
}

pub(super) fn key(scancode: Scancode) -> Option<Key> {
    keymap! {
        scancode,
        same:
            A B C D E F G H I J K L M N O P Q R S T U V W X Y Z F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12
            Escape Minus Equals Backspace Tab LeftBracket RightBracket Semicolon Backslash Comma Period Slash Space
            CapsLock ScrollLock PrintScreen Home End PageUp PageDown Insert Delete Up Down Left Right,
        renamed:
            Num0 => Digit0  Num1 => Digit1  Num2 => Digit2  Num3 => Digit3  Num4 => Digit4
            Num5 => Digit5  Num6 => Digit6  Num7 => Digit7  Num8 => Digit8  Num9 => Digit9
            Kp0 => Keypad0  Kp1 => Keypad1  Kp2 => Keypad2  Kp3 => Keypad3  Kp4 => Keypad4
            Kp5 => Keypad5  Kp6 => Keypad6  Kp7 => Keypad7  Kp8 => Keypad8  Kp9 => Keypad9
            KpPlus => KeypadPlus  KpMinus => KeypadMinus  KpMultiply => KeypadMultiply  KpDivide => KeypadDivide
            KpPeriod => KeypadPeriod  KpEnter => KeypadEnter  NumLockClear => NumLock
            LShift => LeftShift  LCtrl => LeftCtrl  LAlt => LeftAlt
            RShift => RightShift  RCtrl => RightCtrl  RAlt => RightAlt
            Return => Enter  Apostrophe => Quote  Grave => Backquote  NonUsHash => Backslash  NonUsBackslash => Backslash
    }
}

pub(super) fn button(button: mouse::MouseButton) -> Option<MouseButton> {
    match button {
        mouse::MouseButton::Left => Some(MouseButton::Left),
        mouse::MouseButton::Right => Some(MouseButton::Right),
        mouse::MouseButton::Middle => Some(MouseButton::Middle),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_of_the_guest_can_be_pressed() {
        // SDL numbers keys as USB keyboards do, in these two ranges.
        let reached: Vec<_> = (4..=101).chain(224..=231).filter_map(Scancode::from_i32).filter_map(key).collect();
        // Break is what Pause sends while Ctrl is held.
        assert_eq!(Key::ALL.iter().find(|&key| !reached.contains(key) && *key != Key::Break), None);
    }
}
