//! Random port accesses and service calls. No guest may panic the host, and none may tell a step from a run.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use vgarun_machine::{Device, Program, Stop};

use crate::harness::Guest;

const PORTS: &[u8] = &[0x20, 0x21, 0x40, 0x41, 0x42, 0x43, 0x43, 0x60, 0x61, 0x64, 0x70, 0x71, 0xA0, 0xA1, 0xE0];

fn byte() -> impl Strategy<Value = u8> {
    prop_oneof![0..6_u8, 0..0x40_u8, Just(0xFF), any::<u8>()]
}

/// The machine code of one access or call.
fn action() -> impl Strategy<Value = Vec<u8>> {
    let output = (select(PORTS), byte()).prop_map(|(port, value)| vec![0xB0, value, 0xE6, port]);
    let input = select(PORTS).prop_map(|port| vec![0xE4, port]);
    let dos_function = (0x01..0x6D_u8).prop_filter("it must not exit", |ah| ![0x31, 0x4C].contains(ah));
    let function = prop_oneof![
        6 => (Just(0x21), dos_function),
        2 => (Just(0x33), Just(0)),
        1 => (select(&[0x13, 0x16, 0x1A][..]), 1..9_u8),
        1 => (select(&[0x13, 0x15][..]), select(&[0x42, 0x43, 0x83][..])),
    ];
    let word = || prop_oneof![[byte(), byte()], byte().prop_map(|low| [low, 0]), Just([0x82, 0])];
    let call = (function, byte(), [word(), word(), word(), word()]).prop_map(|((vector, ah), al, [bx, cx, dx, si])| {
        // mov ax, bx, cx, dx and si; int
        [&[0xB8, al, ah, 0xBB][..], &bx, &[0xB9], &cx, &[0xBA], &dx, &[0xBE], &si, &[0xCD, vector]].concat()
    });
    prop_oneof![3 => output, 1 => input, 4 => call]
}

/// A call of the VESA BIOS, of the rest of the video BIOS or of a memory driver, with a request at DS:SI.
fn driver_call() -> impl Strategy<Value = Vec<u8>> {
    const XMS: &[u8] = &[0xFF, 0x1E, 0x5C, 0x00]; // call far [5Ch]
    let (video, ems): (&[u8], &[u8]) = (&[0xCD, 0x10], &[0xCD, 0x67]);
    let function = prop_oneof![
        (Just(video), Just(0x4F), 0..10_u8),
        (Just(video), 0x02..0x0F_u8, byte()),
        (Just(ems), prop_oneof![Just(0x43), Just(0x44), Just(0x57), 0x40..0x55_u8], 0..3_u8),
        (Just(XMS), prop_oneof![Just(0x09), Just(0x0B), 0..0x13_u8, 0x88..0x90_u8], Just(0)),
    ];
    let word = || prop_oneof![4 => (0..3_u8).prop_map(|low| [low, 0]), 1 => [byte(), byte()]];
    let request = prop::collection::vec(prop_oneof![8 => Just(0), 3 => Just(1), 1 => byte()], 18);
    (function, [word(), word(), word()], request).prop_map(|((entry, ah, al), [bx, cx, dx], request)| {
        // call past the request; pop si; mov di, 8000h; mov ax, bx, cx and dx
        let registers = [&[0x5E, 0xBF, 0, 0x80, 0xB8, al, ah, 0xBB][..], &bx, &[0xB9], &cx, &[0xBA], &dx].concat();
        [&[0xE8, 18, 0][..], &request, &registers, entry].concat()
    })
}

#[track_caller]
fn runs_as_it_steps(guest: Guest) {
    let mut whole = guest.start();
    whole.machine.set_drawing(false);
    let mut cut = whole.clone();
    while whole.machine.frames() < 6 && !matches!(whole.stop, Stop::Exit(_) | Stop::Crash(_)) {
        whole.stop = whole.machine.run(&mut whole.outside, u64::MAX);
        cut.catch_up(whole.machine.now());
        assert!(cut == whole, "{:?} is not {:?}", cut.machine, whole.machine);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_calls_run_as_they_step(actions in prop::collection::vec(action(), 1..60), boots: bool) {
        let code = [actions.concat(), vec![0xEB, 0xFE]].concat();
        let program = if boots { Program::disk(&code) } else { Program::dos(&code).with_arguments("a\0") };
        let guest = Guest::new(program).file("a", "some text").stdin(&"typed\n".repeat(9)).keys("1:click(9,9),2:'ab'");
        runs_as_it_steps(guest);
    }

    #[test]
    fn any_driver_calls_run_as_they_step(
        calls in prop::collection::vec(driver_call(), 1..60),
        mode in select(&[0x02_u8, 0x0D, 0x50, 0xA0][..]),
    ) {
        // mov ax, 4310h; int 2Fh; mov [5Ch], bx; mov [5Eh], es; push ds; pop es; mov ax, 4F02h; mov bx, mode; int 10h
        let start = b"\xB8\x10\x43\xCD\x2F\x89\x1E\x5C\0\x8C\x06\x5E\0\x1E\x07\xB8\x02\x4F\xBB";
        let code = [&start[..], &[mode, 0x01, 0xCD, 0x10], &calls.concat(), &[0xCD, 0x20]].concat();
        runs_as_it_steps(Guest::new(Program::dos(&code)).with_devices(Device::ALL));
    }
}
