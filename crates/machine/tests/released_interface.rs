//! A program written against the first release's library, which must compile and pass for ever. Only add to it.
//!
//! `scripts/check-library` finds items that have gone. This holds what that cannot see: the types in signatures, and
//! the items that come from other crates.

use std::borrow::Cow;
use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::RangeInclusive;
use std::panic::UnwindSafe;
use std::str::FromStr;

use serde::{Serialize, de::DeserializeOwned};
use vgarun_machine::*;

/// `implements!(TRAITS => TYPES)`. Each type must also be a plain value that threads can share.
macro_rules! implements {
    ([$($bounds:tt)*] => $($type:ty),*) => {{
        fn check<T: $($bounds)* + Clone + Debug + PartialEq + Send + Sync + Unpin + UnwindSafe>() {}
        $(check::<$type>();)*
    }};
}

/// The build fails unless each item has the type beside it.
macro_rules! typed {
    ($($item:expr => $type:ty;)*) => { $(let _: $type = $item;)* };
}

const _TRAITS: fn() = || {
    fn movable<T: Clone + Debug + PartialEq + Send + Unpin>() {}
    movable::<Machine>();
    implements!([Sized] => Stop, Crash);
    implements!([Eq] => Config, Program, Notice, Picture, KeyScript);
    implements!([Eq + Copy] => Registers, Gpr, Seg, Input, MouseButton, Stdin, DosError);
    implements!([Eq + Copy + Hash] => Key, FileId);
    implements!([Ord + Copy + Hash] => FarAddress, Model, DateTime);
    implements!([Hash + Into<String> + TryFrom<String, Error = DosError>] => DosPath);
    implements!([Default] => Config, KeyScript, Registers, FarAddress, Model, DosPath, FileEntry, DateTime);
    implements!([Display] => Crash, Notice, FarAddress, Model, Key, DosPath);
    implements!([Eq + Error] => LoadError, DosError, UnknownKey, KeyScriptError, <Model as FromStr>::Err);
    implements!([Eq + Serialize + DeserializeOwned] => Input, Key, MouseButton, Stdin, DateTime);
    implements!([Eq + Serialize + DeserializeOwned] => DosPath, DosError, FileId, FileRequest, FileReply, FileEntry);
};

const _FUNCTIONS: fn() = || {
    typed! {
        Machine::SAMPLE_RATE => u32;
        Machine::new => fn(&Config, &Program) -> Result<Machine, LoadError>;
        Machine::run => fn(&mut Machine, &mut dyn Host, u64) -> Stop;
        [Machine::now, Machine::ticks_per_second, Machine::frames, Machine::instructions] => [fn(&Machine) -> u64; 4];
        Machine::registers => fn(&Machine) -> &Registers;
        Machine::registers_mut => fn(&mut Machine) -> &mut Registers;
        Machine::caller => fn(&Machine) -> FarAddress;
        Machine::peek => fn(&Machine, u32) -> u8;
        Machine::poke => fn(&mut Machine, u32, u8);
        Machine::set_drawing => fn(&mut Machine, bool);
        Machine::picture => fn(&Machine) -> &Picture;
        Machine::final_picture => fn(&Machine) -> Picture;
        Machine::screen_text => fn(&Machine) -> String;
        Machine::sound => fn(&Machine) -> &[i16];

        Config::SPEEDS => RangeInclusive<u64>;
        Config::YEARS => RangeInclusive<i32>;
        Program::MAX_SIZE => usize;
        [Program::dos, Program::disk] => [fn(&[u8]) -> Program; 2];
        Program::with_path => fn(Program, DosPath) -> Program;
        Program::with_arguments => fn(Program, &str) -> Program;
        Crash::cause => fn(&Crash) -> String;
        Crash::registers => fn(&Crash) -> &Registers;
        Crash::history => fn(&Crash) -> &[FarAddress];
        Notice::location => fn(&Notice) -> FarAddress;
        Notice::needed_model => fn(&Notice) -> Option<Model>;
        DosPath::root => fn() -> DosPath;
        DosPath::join => fn(&DosPath, &str) -> Result<DosPath, DosError>;
        DosPath::names => fn(&DosPath) -> &[String];
        FileId => fn(u32) -> FileId;
        Key::ALL => &[Key];
        Key::from_str => fn(&str) -> Result<Key, UnknownKey>;
        KeyScript::from_str => fn(&str) -> Result<KeyScript, KeyScriptError>;
        KeyScript::events => fn(&KeyScript, u64) -> Vec<Input>;
        KeyScript::is_finished => fn(&KeyScript, u64) -> bool;
        cp437::decode => fn(&[u8]) -> String;
        cp437::encode => fn(&str) -> Result<Vec<u8>, char>;
        cp437::glyph => fn(u8) -> char;

        [Picture::width, Picture::height] => [fn(&Picture) -> u32; 2];
        Picture::rgb => fn(&Picture) -> &[u8];
        Picture::pixel => fn(&Picture, u32, u32) -> [u8; 3];
        Picture::is_text => fn(&Picture) -> bool;
        const { FarAddress::new(0u16, 0u16).advanced(0u16).linear() } => u32;
        Registers::get => fn(&Registers, Gpr) -> u32;
        Registers::set => fn(&mut Registers, Gpr, u32);
        Registers::segment => fn(&Registers, Seg) -> u16;
        Registers::set_segment => fn(&mut Registers, Seg, u16);
        Registers::location => fn(&Registers) -> FarAddress;
        Registers::set_location => fn(&mut Registers, FarAddress);
    }
};

/// The fields of structures and variants.
const _FIELDS: fn(Config, FileEntry, DosPath, FileId) = |config, entry, path, file| {
    use {FileRequest::*, LoadError::*};
    typed! {
        (config.model, config.speed, config.clock, config.rom) => (Model, u64, chrono::NaiveDateTime, Cow<'static, [u8]>);
        FileReply::Entry(entry.clone()) => FileReply;
        (entry.name, entry.size, entry.is_folder, entry.read_only) => (String, u32, bool, bool);
        entry.modified => Option<DateTime>;
        FarAddress { segment: 0u16, offset: 0u16 } => FarAddress;
        [Stop::Frame, Stop::Deadline, Stop::KeyWait { hopeless: true }, Stop::Halted, Stop::Exit(0u8)] => [Stop; 5];
        Stop::Crash => fn(Box<Crash>) -> Stop;
        [Stdin::Byte(0u8), Stdin::Nothing, Stdin::Never] => [Stdin; 3];
        [Input::Key { key: Key::A, down: true }, Input::MouseMove { x: 0u16, y: 0u16 }] => [Input; 2];
        Input::MouseButton { button: MouseButton::Left, down: true } => Input;
        [LargeCom(0usize), LargeDisk(0usize), LongCommandLine(0usize), DamagedExe(""), Character(' ')] => [LoadError; 5];
        OutOfMemory { needed: 0u32, free: 0u32 } => LoadError;
        [Close { file }, Describe { file }, Resize { file, size: 0u32 }] => [FileRequest; 3];
        [Read { file, offset: 0u32, length: 0u16 }, Write { file, offset: 0u32, bytes: vec![0u8] }] => [FileRequest; 2];
        [Open { path: path.clone(), write: true }, Rename { from: path.clone(), to: path.clone() }] => [FileRequest; 2];
        [|path| Create { path }, |path| Find { path }, |path| List { path }] => [fn(DosPath) -> FileRequest; 3];
        [|path| Delete { path }, |path| MakeFolder { path }] => [fn(DosPath) -> FileRequest; 2];
        RemoveFolder { path } => FileRequest;
        [FileReply::Opened(file), FileReply::Data(vec![0u8])] => [FileReply; 2];
        FileReply::Entries => fn(Vec<FileEntry>) -> FileReply;
    }
};

#[test]
fn registers_keep_their_names_and_their_order() {
    // These two may be matched without a wildcard, so they can gain no variant.
    let general =
        Gpr::ALL.map(|register @ (Gpr::Ax | Gpr::Cx | Gpr::Dx | Gpr::Bx | Gpr::Sp | Gpr::Bp | Gpr::Si | Gpr::Di)| {
            register as u8
        });
    let segments =
        Seg::ALL.map(|register @ (Seg::Es | Seg::Cs | Seg::Ss | Seg::Ds | Seg::Fs | Seg::Gs)| register as u8);
    assert_eq!((general, segments), ([0, 1, 2, 3, 4, 5, 6, 7], [0, 1, 2, 3, 4, 5]));

    let mut r = Registers::default();
    macro_rules! write_and_read {
        ($type:ty: $($get:ident $set:ident $value:literal),*) => {
            $(r.$set($value as $type);)*
            $(assert_eq!(r.$get(), $value as $type);)*
        };
    }
    write_and_read!(u8: al set_al 1, cl set_cl 2, dl set_dl 3, bl set_bl 4, ah set_ah 5, ch set_ch 6, dh set_dh 7, bh set_bh 8);
    assert_eq!([r.ax(), r.cx(), r.dx(), r.bx()], [0x501, 0x602, 0x703, 0x804]);
    write_and_read!(u16: ax set_ax 1, cx set_cx 2, dx set_dx 3, bx set_bx 4, sp set_sp 5, bp set_bp 6, si set_si 7, di set_di 8);
    write_and_read!(u16: es set_es 9, cs set_cs 10, ss set_ss 11, ds set_ds 12, ip set_ip 13, flags set_flags 0x243);
    assert_eq!(Gpr::ALL.map(|register| r.get(register)), [1, 2, 3, 4, 5, 6, 7, 8]);
    assert_eq!(Seg::ALL.map(|register| r.segment(register)), [9, 10, 11, 12, 0, 0]);
    assert_eq!(r.location().to_string(), "000A:000D");
}

#[test]
fn models_keep_their_names_and_their_order() {
    let models = ["8086", "286", "386"].map(|name| name.parse::<Model>().unwrap());
    assert_eq!(models, [Model::I8086, Model::I286, Model::I386]);
    assert_eq!(models.map(|model| model.to_string()), ["8086", "286", "386"]);
    assert!(models.is_sorted() && Model::default() == Model::I386);
}

/// Overrides every method that the release has.
#[derive(Default)]
struct Console(Vec<u8>);

impl Host for Console {
    fn input(&mut self, frame: u64) -> Vec<Input> {
        KeyScript::from_str("3:K").unwrap().events(frame)
    }

    fn print(&mut self, text: &[u8]) {
        self.0.extend(text);
    }

    fn read_stdin(&mut self, _wait: bool) -> Stdin {
        Stdin::Nothing
    }

    fn file(&mut self, _request: FileRequest) -> Result<FileReply, DosError> {
        Err(DosError::AccessDenied)
    }

    fn notice(&mut self, notice: &Notice) {
        panic!("{notice}");
    }
}

#[test]
fn a_run_gives_its_text_and_its_mono_sound() {
    #[rustfmt::skip]
    const BEEP_UNTIL_KEY: &[u8] = &[
        0xB0, 0x03, 0xE6, 0x61,         // mov al, 3; out 61h, al
        0xB4, 0x01, 0xCD, 0x21,         // mov ah, 1; int 21h
        0xB4, 0x4C, 0xCD, 0x21,         // mov ah, 4Ch; int 21h
    ];
    let mut machine = Machine::new(&Config::default(), &Program::dos(BEEP_UNTIL_KEY)).unwrap();
    let (mut host, mut sound) = (Console::default(), Vec::new());
    let status = loop {
        match machine.run(&mut host, u64::MAX) {
            Stop::Frame => sound.extend_from_slice(machine.sound()),
            Stop::KeyWait { hopeless: false } => {}
            stop => break stop,
        }
    };
    assert_eq!((status, &host.0[..], machine.screen_text().as_str()), (Stop::Exit(b'k'), &b"k"[..], "k\n"));
    let cycles = sound.windows(2).filter(|pair| pair[0] <= 0 && pair[1] > 0).count();
    let loudest = sound.iter().copied().max();
    assert_eq!((Machine::SAMPLE_RATE, sound.len(), cycles, loudest), (44_191, 1891, 38, Some(8100)));
}
