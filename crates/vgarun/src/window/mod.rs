//! The SDL2 window: the guest's monitor, keyboard, mouse, joysticks and speaker.

mod controls;
mod joysticks;
mod keymap;
mod screen;
mod speaker;
mod speed;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use sdl2::event::{Event, WindowEvent};
use sdl2::keyboard::{KeyboardUtil, Scancode};
use sdl2::{EventPump, Sdl, VideoSubsystem};
use vgarun_machine::{Input, Machine, Picture};
use vgarun_session::Image;
use vgarun_sound::Sample;

use crate::capture;
use crate::options::HEADLESS_HINT;
use crate::system::destination::Destination;
use crate::system::messages;
use crate::system::pacer::Pacer;
use controls::{Command, Controls};
use joysticks::Joysticks;
use screen::Screen;
use speaker::Speaker;
use speed::Speed;

/// While fast-forwarding, pictures are drawn no more often than a monitor shows them.
const FAST_FORWARD_INTERVAL: Duration = Duration::from_millis(16);

#[derive(Clone, Copy, PartialEq)]
enum Pace {
    Normal,
    Fast,
    Paused { steps: u32 },
}

pub(crate) struct Window {
    screen: Screen,
    events: EventPump,
    keyboard: KeyboardUtil,
    controls: Controls,
    joysticks: Joysticks,
    speaker: Speaker,
    pacer: Pacer,
    pace: Pace,
    speed: Speed,
    title: String,
    /// A debugger has the guest standing still.
    is_held: bool,
    clicked_pixel: Option<(u16, u16)>,
    key_was_pressed: bool,
    program: PathBuf,
    aspect: bool,
}

impl Window {
    /// `program` names the window and its screenshots, which are scaled to 4:3 if `aspect`.
    pub(crate) fn open(program: &Path, aspect: bool) -> Result<Window> {
        let (sdl, video) = start_sdl().map_err(|error| anyhow!("cannot open a window: {error}. {HEADLESS_HINT}"))?;
        let program = PathBuf::from(program.file_name().unwrap_or_default());
        Ok(Window {
            screen: Screen::open(&video, &format!("{} - vgarun", program.display())).context("cannot open a window")?,
            events: sdl.event_pump().map_err(anyhow::Error::msg)?,
            keyboard: sdl.keyboard(),
            controls: Controls::default(),
            joysticks: Joysticks::new(&sdl),
            speaker: Speaker::Unopened(sdl),
            pacer: Pacer::new(),
            pace: Pace::Normal,
            speed: Speed::new(),
            title: String::new(),
            is_held: false,
            clicked_pixel: None,
            key_was_pressed: false,
            program,
            aspect,
        })
    }

    pub(crate) fn wants_picture(&self) -> bool {
        self.pace != Pace::Fast || self.screen.age() >= FAST_FORWARD_INTERVAL
    }

    pub(crate) fn show(&mut self, picture: &Picture, devices: Option<Picture>) -> Result<()> {
        self.screen.show(picture, devices)
    }

    /// Plays a frame's sound, and waits until the frame has had its `duration`.
    pub(crate) fn play(&mut self, sound: &[Sample], duration: Duration) {
        if self.pace == Pace::Normal {
            self.speaker.play(sound);
            self.pacer.wait(duration);
            self.speed.count_frame(duration);
        }
    }

    pub(crate) fn show_speed(&mut self, machine: &Machine) {
        self.speed.note(machine);
        self.update_title();
    }

    /// Breaks when the user closes the window.
    pub(crate) fn handle_events(&mut self) -> Result<ControlFlow<()>> {
        let mut needs_repainting = false;
        while let Some(event) = self.events.poll_event() {
            let is_paused = matches!(self.pace, Pace::Paused { .. });
            match event {
                Event::Quit { .. } => return Ok(ControlFlow::Break(())),
                Event::Window { win_event: WindowEvent::Exposed | WindowEvent::SizeChanged(..), .. } => {
                    needs_repainting = true;
                }
                Event::MouseButtonDown { x, y, .. } if is_paused || self.is_held => {
                    self.clicked_pixel = self.screen.pixel_at(x, y);
                }
                event => match self.controls.handle(&event, &self.screen, is_paused) {
                    Some(command) => self.carry_out(command),
                    None => self.key_was_pressed |= is_key_press(&event),
                },
            }
        }
        if needs_repainting {
            self.screen.paint()?;
        }
        Ok(ControlFlow::Continue(()))
    }

    /// False while the user has the guest paused, except once for each step that they ask for.
    pub(crate) fn lets_a_frame_pass(&mut self) -> bool {
        match &mut self.pace {
            Pace::Paused { steps: 0 } => return false,
            Pace::Paused { steps } => *steps -= 1,
            Pace::Normal | Pace::Fast => {}
        }
        true
    }

    /// The keys, mouse and joystick events for the guest's next frame.
    pub(crate) fn take_input(&mut self) -> Vec<Input> {
        let speed = self.speed.take_change().map(|per_second| Input::Speed { per_second });
        let controls = self.controls.take_input(self.keyboard.mod_state());
        speed.into_iter().chain(controls).chain(self.joysticks.take_input()).collect()
    }

    /// Gets ready for a new guest, which a debugger may have standing still.
    pub(crate) fn begin_run(&mut self, is_held: bool, machine: &Machine) {
        self.show_speed(machine);
        self.is_held = is_held;
        self.controls.guest.forget_locks();
        self.joysticks.forget();
        self.speed.begin_run();
    }

    /// Says whether a debugger has the guest standing still.
    pub(crate) fn hold(&mut self, is_held: bool) {
        self.is_held = is_held;
        self.speed.begin_period();
    }

    /// Whether a key has been pressed since this was last asked.
    pub(crate) fn take_key_press(&mut self) -> bool {
        std::mem::take(&mut self.key_was_pressed)
    }

    /// The pixel that the user has clicked on while the guest stood still.
    pub(crate) fn take_clicked_pixel(&mut self) -> Option<(u16, u16)> {
        self.clicked_pixel.take()
    }

    /// None of these is worth ending the run for if it fails.
    fn carry_out(&mut self, command: Command) {
        let mut done = Ok(());
        match (command, self.pace) {
            (Command::FullScreen, _) => done = self.screen.toggle_full_screen(),
            (Command::Screenshot, _) => done = self.save_screenshot(),
            (Command::Slower, _) => self.speed.step(false),
            (Command::Faster, _) => self.speed.step(true),
            (Command::Pause, Pace::Paused { .. }) | (Command::FastForward, Pace::Fast) => self.set_pace(Pace::Normal),
            (Command::Step, Pace::Paused { steps }) => self.set_pace(Pace::Paused { steps: steps + 1 }),
            (Command::Pause | Command::Step, _) => self.set_pace(Pace::Paused { steps: 0 }),
            (Command::FastForward, _) => self.set_pace(Pace::Fast),
        }
        if let Err(error) = done {
            messages::note(format_args!("{error:#}"));
        }
    }

    fn set_pace(&mut self, pace: Pace) {
        (self.pace, self.pacer) = (pace, Pacer::new());
        self.speed.begin_period();
        self.update_title();
    }

    fn update_title(&mut self) {
        let state = match self.pace {
            Pace::Normal => "",
            Pace::Fast => " (fast-forward)",
            Pace::Paused { .. } => " (paused)",
        };
        let title = format!("{}{state} - vgarun - {}", self.program.display(), self.speed.describe());
        if title != self.title {
            self.screen.set_title(&title);
            self.title = title;
        }
    }

    fn save_screenshot(&self) -> Result<()> {
        let picture = self.screen.picture.as_ref().context("there is no picture to save yet")?;
        let path = capture::unused_name(&self.program);
        Destination::new(&path).write_bytes(&Image::of(picture, self.aspect).png())?;
        messages::note(format_args!("saved {}", path.display()));
        Ok(())
    }
}

/// A modifier alone may be the start of Alt+Tab, or of one of the window's own keys.
fn is_key_press(event: &Event) -> bool {
    use Scancode::{Application, LAlt, LCtrl, LGui, LShift, RAlt, RCtrl, RGui, RShift};
    let modifiers = [LAlt, RAlt, LCtrl, RCtrl, LGui, RGui, LShift, RShift, Application];
    matches!(event, Event::KeyDown { scancode: Some(key), repeat: false, .. } if !modifiers.contains(key))
}

fn start_sdl() -> Result<(Sdl, VideoSubsystem)> {
    let is_set = |variable| std::env::var_os(variable).is_some_and(|value| !value.is_empty());
    let user_chose_driver = is_set("SDL_VIDEODRIVER");
    // SDL would try each driver in turn, and some of them complain on stderr.
    let needs_display_server = cfg!(all(unix, not(target_os = "macos"))) && !user_chose_driver;
    ensure!(!needs_display_server || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY"), "there is no display");

    sdl2::hint::set("SDL_NO_SIGNAL_HANDLERS", "1");
    sdl2::hint::set("SDL_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR", "0");
    let sdl = sdl2::init().map_err(anyhow::Error::msg)?;
    let video = sdl.video().map_err(anyhow::Error::msg)?;
    let shows_nothing = ["offscreen", "dummy", "evdev"].contains(&video.current_video_driver());
    ensure!(user_chose_driver || !shows_nothing, "the display does not answer");
    // Otherwise an input method may keep keys from the guest.
    video.text_input().stop();
    Ok((sdl, video))
}
