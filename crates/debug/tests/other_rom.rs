//! A recording outlives the ROM that it was made with.

use std::fs::File;
use std::io::BufReader;

use vgarun_debug::{Player, Recorder, Setting};
use vgarun_machine::{Config, Host, Input, Key, Machine, Program, Stop};

/// Counts in SI until a key has come, and then exits.
const COUNT_UNTIL_KEY: &[u8] = &[0x46, 0xB4, 0x01, 0xCD, 0x16, 0x74, 0xF9, 0xC3];
/// The model byte, counted from the ROM's end.
const MODEL: usize = 1;

struct Typist;

impl Host for Typist {
    fn input(&mut self, frame: u64) -> Vec<Input> {
        [Input::Key { key: Key::Space, down: true }].into_iter().filter(|_| frame == 3).collect()
    }
}

fn run_to_exit(config: &Config, host: &mut dyn Host) -> Machine {
    let mut machine = Machine::new(config, &Program::dos(COUNT_UNTIL_KEY)).unwrap();
    while !matches!(machine.run(host, u64::MAX), Stop::Exit(_)) {
        assert!(machine.frames() < 10, "the key never came");
    }
    machine
}

#[test]
fn a_run_with_another_rom_replays_unchanged() {
    let mut config = Config::default();
    *config.rom.to_mut().iter_mut().nth_back(MODEL).unwrap() ^= 0xFF;
    let setting = Setting { config, program: "count.com".into(), ..Setting::default() };
    let path = concat!(env!("CARGO_TARGET_TMPDIR"), "/other_rom.jsonl");
    let mut recorder = Recorder::new(Box::new(File::create(path).unwrap()), &setting, COUNT_UNTIL_KEY);
    let recorded = run_to_exit(&setting.config, &mut recorder.around(&mut Typist));
    recorder.finish(recorded.now(), "exit").unwrap();

    let mut player = Player::read(BufReader::new(File::open(path).unwrap())).unwrap();
    let config = player.setting().config.clone();
    assert!(run_to_exit(&config, &mut player.around(&mut ())) == recorded);
    assert!(run_to_exit(&Config::default(), &mut Typist) != recorded);
}
