//! A deterministic DOS PC with a VGA.
//!
//! A [`Machine`] runs one [`Program`]. It never reads the host's clock, prints or opens a file: all of that goes
//! through a [`Host`], so the same answers give the same frames.
//!
//! ```
//! use vgarun_machine::{Config, Machine, Program, Stop};
//!
//! // mov ax, 4C07h; int 21h
//! let program = Program::dos(&[0xB8, 0x07, 0x4C, 0xCD, 0x21]);
//! let mut machine = Machine::new(&Config::default(), &program)?;
//! assert_eq!(machine.run(&mut (), u64::MAX), Stop::Exit(7));
//! # Ok::<(), vgarun_machine::LoadError>(())
//! ```

// Each layer uses only those before it: `interface`, `hardware`, `software`, `machine`.
mod hardware;
mod interface;
mod machine;
mod software;

/// A date and time on the guest's clock, which knows no time zones.
pub use chrono::NaiveDateTime as DateTime;
pub use interface::{
    Config, Device, DosError, DosPath, FileEntry, FileId, FileReply, FileRequest, Host, Input, Key, KeyScript,
    KeyScriptError, Lab, LoadError, MouseButton, Notice, Preset, PresetError, Program, Revision, Signal, Soundtrack,
    Stdin, UnknownKey, cp437, dos_name,
};
pub use machine::{Crash, Finish, Machine, Stop};
#[doc(inline)]
pub use vgarun_cpu::{Computer, FarAddress, Gpr, Model, Registers, Seg, UnknownComputer};
#[doc(inline)]
pub use vgarun_vga::Picture;

/// What the methods of [`Machine`] that are meant for debuggers take and give.
pub mod tools {
    pub use vgarun_cpu::{Access, InterruptSource, Logged, Watchlist};

    pub use crate::interface::{Placement, SoundLatches};
    pub use crate::machine::Skip;
    pub use crate::software::Usage;
}
