//! The host's game controllers, as the guest's joysticks.
//!
//! One controller is both of them: its left stick or direction pad, its right stick, and four buttons. Of two
//! controllers, each is one joystick with two buttons.

use sdl2::controller::{Axis, Button, GameController};
use sdl2::{GameControllerSubsystem, Sdl};
use vgarun_machine::Input;

const FULL_LEAN: i8 = 100;
/// A stick at rest is never quite in the middle.
const DEAD_ZONE: u8 = 10;

pub(super) struct Joysticks {
    system: Option<GameControllerSubsystem>,
    /// How many devices SDL had when the controllers were opened.
    devices: u32,
    controllers: Vec<GameController>,
    /// What the guest was last told.
    reported: Vec<Input>,
}

impl Joysticks {
    pub(super) fn new(sdl: &Sdl) -> Joysticks {
        let system = sdl.game_controller().inspect_err(|error| log::info!("no game controllers: {error}")).ok();
        Joysticks { system, devices: 0, controllers: Vec::new(), reported: Vec::new() }
    }

    /// Gets ready for a guest that has been told nothing.
    pub(super) fn forget(&mut self) {
        self.reported.clear();
    }

    /// What has changed since the last frame.
    pub(super) fn take_input(&mut self) -> Vec<Input> {
        self.follow_plugs();
        let state = match &self.controllers[..] {
            [] if self.reported.is_empty() => return Vec::new(),
            // The guest cannot tell that a controller has gone, so that is as if it had been let go.
            [] => state_of([(0, 0); 2], [false; 4]),
            [only] => state_of(
                [first_stick(only), (lean(only, Axis::RightX), lean(only, Axis::RightY))],
                [Button::A, Button::B, Button::X, Button::Y].map(|button| only.button(button)),
            ),
            [one, two, ..] => state_of(
                [first_stick(one), first_stick(two)],
                [one.button(Button::A), one.button(Button::B), two.button(Button::A), two.button(Button::B)],
            ),
        };
        let earlier = std::mem::replace(&mut self.reported, state);
        self.reported.iter().filter(|input| !earlier.contains(input)).copied().collect()
    }

    fn follow_plugs(&mut self) {
        let Some(system) = &self.system else { return };
        let devices = system.num_joysticks().unwrap_or(0);
        if devices != self.devices || !self.controllers.iter().all(GameController::attached) {
            self.devices = devices;
            self.controllers = (0..devices).filter_map(|device| system.open(device).ok()).collect();
        }
    }
}

fn state_of(sticks: [(i8, i8); 2], buttons: [bool; 4]) -> Vec<Input> {
    let sticks = (1..).zip(sticks).map(|(stick, (x, y))| Input::JoystickMove { stick, x, y });
    sticks.chain((1..).zip(buttons).map(|(button, down)| Input::JoystickButton { button, down })).collect()
}

fn first_stick(controller: &GameController) -> (i8, i8) {
    let along = |axis, back, forth| match i8::from(controller.button(forth)) - i8::from(controller.button(back)) {
        0 => lean(controller, axis),
        direction => direction * FULL_LEAN,
    };
    (along(Axis::LeftX, Button::DPadLeft, Button::DPadRight), along(Axis::LeftY, Button::DPadUp, Button::DPadDown))
}

fn lean(controller: &GameController, axis: Axis) -> i8 {
    let lean = (i32::from(controller.axis(axis)) * i32::from(FULL_LEAN) / i32::from(i16::MAX)) as i8;
    if lean.unsigned_abs() < DEAD_ZONE { 0 } else { lean }
}
