//! Sorts the window's key and mouse events into input for the guest and commands for vgarun.

use std::collections::VecDeque;

use sdl2::event::Event;
use sdl2::keyboard::{Mod, Scancode};
use vgarun_machine::{Input, Key, MouseButton};

use super::keymap;
use super::screen::Screen;

#[derive(Clone, Copy)]
pub(super) enum Command {
    FullScreen,
    Pause,
    Step,
    FastForward,
    Screenshot,
    Slower,
    Faster,
}

#[derive(Clone, Copy, PartialEq)]
enum Switch {
    Key(Key),
    Button(MouseButton),
}

/// A pixel of the picture, once the pointer has been over one.
type Pointer = Option<(u16, u16)>;

#[derive(Default)]
pub(super) struct Controls {
    /// Presses and releases that the guest has yet to get, each with the pointer's pixel at that moment.
    queue: VecDeque<(Switch, bool, Pointer)>,
    /// What the guest believes is held, once it has had the queue.
    held: Vec<Switch>,
    pointer: Pointer,
    reported_pointer: Pointer,
    menu_key_is_held: bool,
    /// What the guest was last told of the host's Caps Lock and Num Lock. It starts with both off.
    locks: (bool, bool),
}

impl Controls {
    /// While the guest `is_paused`, it is spared all key presses.
    pub(super) fn handle(&mut self, event: &Event, screen: &Screen, is_paused: bool) -> Option<Command> {
        match *event {
            Event::KeyDown { scancode: Some(Scancode::Application), .. } => self.menu_key_is_held = true,
            Event::KeyUp { scancode: Some(Scancode::Application), .. } => self.menu_key_is_held = false,
            Event::KeyDown { scancode: Some(Scancode::Pause), keymod, .. }
                if keymod.intersects(Mod::LCTRLMOD | Mod::RCTRLMOD) =>
            {
                [true, false].into_iter().for_each(|down| self.set(Switch::Key(Key::Break), down));
            }
            Event::KeyDown { scancode: Some(scancode), keymod, repeat, .. } => {
                let with_host_key = self.menu_key_is_held || keymod.intersects(Mod::LGUIMOD | Mod::RGUIMOD);
                match command(scancode, with_host_key, keymod) {
                    Some(command) => return (!repeat || matches!(command, Command::Step)).then_some(command),
                    None if with_host_key || is_paused => {}
                    None => self.set(Switch::Key(keymap::key(scancode)?), true),
                }
            }
            Event::KeyUp { scancode: Some(scancode), .. } => self.set(Switch::Key(keymap::key(scancode)?), false),
            Event::MouseMotion { x, y, .. } => self.pointer = screen.pixel_at(x, y),
            Event::MouseButtonDown { mouse_btn, .. } => {
                self.set(Switch::Button(keymap::button(mouse_btn)?), true);
            }
            Event::MouseButtonUp { mouse_btn, .. } => self.set(Switch::Button(keymap::button(mouse_btn)?), false),
            _ => {}
        }
        None
    }

    /// Passes on changes only: not the host's key repeat, nor the release of a press that the guest never got.
    fn set(&mut self, switch: Switch, down: bool) {
        if self.held.contains(&switch) != down {
            self.held.retain(|&held| held != switch);
            self.held.extend(down.then_some(switch));
            self.queue.push_back((switch, down, self.pointer));
        }
    }

    /// One frame's input. A release waits for the frame after its press, or a guest that polls would miss both.
    pub(super) fn take_input(&mut self, modifiers: Mod) -> Vec<Input> {
        let (mut input, mut changed) = (Vec::from_iter(self.change_of_locks(modifiers)), Vec::new());
        while let Some((switch, down, pointer)) = self.queue.pop_front_if(|(switch, ..)| !changed.contains(switch)) {
            changed.push(switch);
            input.extend(self.move_to(pointer));
            input.push(match switch {
                Switch::Key(key) => Input::Key { key, down },
                Switch::Button(button) => Input::MouseButton { button, down },
            });
        }
        if self.queue.is_empty() {
            input.extend(self.move_to(self.pointer));
        }
        input
    }

    pub(super) fn forget_locks(&mut self) {
        self.locks = (false, false);
    }

    /// The locks may have been on from the start, or been changed in another window. While the guest has yet to see the
    /// whole of a lock key's tap, it is left to follow that by itself.
    fn change_of_locks(&mut self, modifiers: Mod) -> Option<Input> {
        let (caps, num) = (modifiers.contains(Mod::CAPSMOD), modifiers.contains(Mod::NUMMOD));
        let mut switches = self.held.iter().chain(self.queue.iter().map(|(switch, ..)| switch));
        let is_tapping = switches.any(|switch| matches!(switch, Switch::Key(Key::CapsLock | Key::NumLock)));
        let has_changed = !is_tapping && std::mem::replace(&mut self.locks, (caps, num)) != (caps, num);
        has_changed.then_some(Input::Locks { caps, num })
    }

    fn move_to(&mut self, pointer: Pointer) -> Option<Input> {
        let has_moved = std::mem::replace(&mut self.reported_pointer, pointer) != pointer;
        pointer.filter(|_| has_moved).map(|(x, y)| Input::MouseMove { x, y })
    }
}

fn command(scancode: Scancode, with_host_key: bool, modifiers: Mod) -> Option<Command> {
    let with_alt = modifiers.intersects(Mod::LALTMOD | Mod::RALTMOD);
    // DOSBox has taught people Ctrl for the speed.
    let may_set_speed = with_host_key || modifiers.intersects(Mod::LCTRLMOD | Mod::RCTRLMOD);
    Some(match scancode {
        Scancode::Return | Scancode::KpEnter if with_alt => Command::FullScreen,
        Scancode::Pause => Command::Pause,
        Scancode::F6 if with_host_key => Command::Pause,
        Scancode::F7 if with_host_key => Command::Step,
        Scancode::F8 if with_host_key => Command::FastForward,
        Scancode::F9 if with_host_key => Command::Screenshot,
        Scancode::F11 if may_set_speed => Command::Slower,
        Scancode::F12 if may_set_speed => Command::Faster,
        _ => return None,
    })
}
