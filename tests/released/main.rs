//! Holds today's build to the results that the first release gave. README.md beside this file describes the data.

mod case;
mod compare;

use case::Case;

/// Each case is a module of two tests, named after its folder in `cases`.
macro_rules! cases {
    ($($name:ident),*) => {$(
        mod $name {
            #[test]
            fn replays_as_released() {
                super::Case::named(stringify!($name)).replay();
            }

            #[test]
            fn runs_as_released() {
                super::Case::named(stringify!($name)).run_afresh();
            }
        }
    )*};
}

cases!(boot, console, crash, files, i286, i386, i8086, i8086_on_286, i8086_on_386, mouse, timers, video);

/// A new run may find devices that came later, but a recording of version 1 was made on a machine without them.
#[test]
fn a_replay_finds_no_device_that_the_first_release_lacked() {
    Case::named("probe").without_text_trace().replay();
}

#[test]
fn without_all_is_the_machine_of_the_first_release() {
    Case::named("probe").without_text_trace().without_devices().run_afresh();
}
