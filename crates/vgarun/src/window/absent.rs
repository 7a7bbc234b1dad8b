//! Stands in for the window in a build without SDL2. There is no value of this type.

use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail};
use vgarun_machine::{Input, Machine, Picture};
use vgarun_sound::Sample;

pub(crate) enum Window {}

macro_rules! never_called {
    ($(fn $name:ident($this:ty $(, $argument:ty)*) $(-> $result:ty)?;)*) => {$(
        pub(crate) fn $name(self: $this $(, _: $argument)*) $(-> $result)? {
            match *self {}
        }
    )*};
}

impl Window {
    pub(crate) fn open(_program: &Path, _aspect: bool) -> Result<Window> {
        bail!("this vgarun was built without a window. {}", crate::options::HEADLESS_HINT)
    }

    never_called! {
        fn wants_picture(&Self) -> bool;
        fn show(&mut Self, &Picture, Option<Picture>) -> Result<()>;
        fn play(&mut Self, &[Sample], Duration);
        fn show_speed(&mut Self, &Machine);
        fn handle_events(&mut Self) -> Result<ControlFlow<()>>;
        fn lets_a_frame_pass(&mut Self) -> bool;
        fn begin_run(&mut Self, bool, &Machine);
        fn hold(&mut Self, bool);
        fn take_key_press(&mut Self) -> bool;
        fn take_clicked_pixel(&mut Self) -> Option<(u16, u16)>;
        fn take_input(&mut Self) -> Vec<Input>;
    }
}
