//! Shows pictures at 4:3 in a window of any size, with any of emu8086's devices beside them.

use std::time::{Duration, Instant};

use anyhow::{Error, Result};
use sdl2::VideoSubsystem;
use sdl2::pixels::{Color, PixelFormatEnum};
use sdl2::rect::Rect;
use sdl2::render::WindowCanvas;
use sdl2::video::FullscreenType;
use vgarun_machine::Picture;

/// The window opens at the first of these that fits on the desktop.
const SIZES: [(u32, u32); 4] = [(1280, 960), (960, 720), (800, 600), (640, 480)];
/// Room for the title bar and the desktop's panels.
const MARGIN: u32 = 160;

pub(super) struct Screen {
    canvas: WindowCanvas,
    pub(super) picture: Option<Picture>,
    devices: Option<Picture>,
    shown_at: Instant,
}

impl Screen {
    pub(super) fn open(video: &VideoSubsystem, title: &str) -> Result<Screen> {
        let desktop = video.display_bounds(0).map_err(Error::msg)?;
        let fits = |&(width, height): &(u32, u32)| width <= desktop.width() && height + MARGIN <= desktop.height();
        let (width, height) = SIZES.into_iter().find(fits).unwrap_or(SIZES[3]);
        let window = video.window(title, width, height).position_centered().resizable().allow_highdpi().build()?;
        let mut screen =
            Screen { canvas: window.into_canvas().build()?, picture: None, devices: None, shown_at: Instant::now() };
        screen.paint()?;
        Ok(screen)
    }

    /// The time since a picture was last offered.
    pub(super) fn age(&self) -> Duration {
        self.shown_at.elapsed()
    }

    /// A picture that has not changed costs only the comparison.
    pub(super) fn show(&mut self, picture: &Picture, devices: Option<Picture>) -> Result<()> {
        if self.picture.as_ref() != Some(picture) || self.devices != devices {
            (self.picture, self.devices) = (Some(picture.clone()), devices);
            self.paint()?;
        }
        self.shown_at = Instant::now();
        Ok(())
    }

    pub(super) fn paint(&mut self) -> Result<()> {
        self.canvas.set_draw_color(Color::BLACK);
        self.canvas.clear();
        let areas = self.areas(self.canvas.output_size().map_err(Error::msg)?);
        for (picture, area) in self.picture.iter().chain(&self.devices).zip(areas) {
            let textures = self.canvas.texture_creator();
            let (width, height) = (picture.width(), picture.height());
            // Pixels stay sharp, unless that would lose whole rows of them.
            sdl2::hint::set("SDL_RENDER_SCALE_QUALITY", if height > area.height() { "linear" } else { "nearest" });
            let mut texture = textures.create_texture_static(PixelFormatEnum::RGB24, width, height)?;
            texture.update(None, picture.rgb(), width as usize * 3)?;
            self.canvas.copy(&texture, None, area).map_err(Error::msg)?;
        }
        self.canvas.present();
        Ok(())
    }

    /// Where the screen and the devices go in a window of this size.
    fn areas(&self, (width, height): (u32, u32)) -> [Rect; 2] {
        let left = if self.devices.is_some() { width * 5 / 8 } else { width };
        let shape = self.devices.as_ref().map_or((1, 1), |devices| (devices.width(), devices.height()));
        [fit((4, 3), Rect::new(0, 0, left, height)), fit(shape, Rect::new(left as i32, 0, width - left, height))]
    }

    /// The pixel of the picture that is nearest to a point in the window.
    pub(super) fn pixel_at(&self, x: i32, y: i32) -> Option<(u16, u16)> {
        let picture = self.picture.as_ref()?;
        let [area, _] = self.areas(self.canvas.window().size());
        let scale =
            |offset: i32, side: u32, pixels: u32| (offset.clamp(0, side as i32 - 1) as u32 * pixels / side) as u16;
        Some((scale(x - area.x(), area.width(), picture.width()), scale(y - area.y(), area.height(), picture.height())))
    }

    pub(super) fn toggle_full_screen(&mut self) -> Result<()> {
        let window = self.canvas.window_mut();
        let is_windowed = window.fullscreen_state() == FullscreenType::Off;
        let wanted = if is_windowed { FullscreenType::Desktop } else { FullscreenType::Off };
        window.set_fullscreen(wanted).map_err(Error::msg)
    }

    pub(super) fn set_title(&mut self, title: &str) {
        self.canvas.window_mut().set_title(title).expect("a file's name has no NUL in it");
    }
}

/// The largest rectangle of a shape in the middle of some room.
fn fit((across, down): (u32, u32), room: Rect) -> Rect {
    let width = room.width().min(room.height() * across / down);
    let height = room.height().min(room.width() * down / across);
    Rect::from_center(room.center(), width, height)
}
