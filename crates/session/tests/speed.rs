//! The speed of games: advice for one that waits on no clock, and a DOSBox configuration.

use std::rc::Rc;

use vgarun_session::{FrontEnd, MemoryFiles, Options, Project, Session};

struct Notes(Vec<String>);

impl FrontEnd for Notes {
    fn note(&mut self, message: &str) {
        self.0.push(message.into());
    }
}

/// Each step draws, looks at the keyboard, and then does `wait`.
fn game(look: &str, wait: &str) -> String {
    let start = ".model tiny\n.code\norg 100h\nstart: mov ax, 13h\n int 10h\n mov ax, 0A000h\n mov es, ax";
    format!("{start}\nstep: inc byte ptr es:[0]\n {look}\n {wait}\n jmp step\nend start")
}

fn advice(source: String, is_speed_chosen: bool) -> Vec<String> {
    let options = Options { frames: Some(150), is_speed_chosen, ..Options::default() };
    let mut session = Session::start(Project::of_file("game.asm", source).build().program.unwrap(), options).unwrap();
    let mut notes = Notes(Vec::new());
    session.run_to_end(&mut notes);
    notes.0
}

const LOOKS: [&str; 3] = ["mov ah, 1\n int 16h", "mov ah, 0Bh\n int 21h", "in al, 60h"];

#[test]
fn a_game_with_only_a_delay_loop_is_told_its_rate_and_a_speed_once() {
    for look in LOOKS {
        let source = game(look, "mov cx, 50000\n loop $");
        let [note] = &advice(source.clone(), false)[..] else { panic!("{look}") };
        let rate: f64 = note.split(": ").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap();
        assert!((390.0..=400.0).contains(&rate) && note.contains("--speed 1,"), "{note}");
        assert_eq!(advice(source, true), [""; 0]);
    }
}

#[test]
fn one_that_waits_on_any_clock_is_left_alone() {
    for wait in [
        "mov dx, 3DAh\n a: in al, dx\n test al, 8\n jnz a\n b: in al, dx\n test al, 8\n jz b",
        "mov ah, 86h\n xor cx, cx\n mov dx, 5000\n int 15h",
        "hlt",
        "mov ah, 2Ch\n int 21h\n mov bl, dl\n a: inc si\n int 21h\n cmp bl, dl\n je a",
    ] {
        assert_eq!(advice(game(LOOKS[0], wait), false), [""; 0], "{wait}");
    }
}

#[test]
fn a_dosbox_configuration_sets_the_speed_unless_the_user_has() {
    let files = Rc::new(MemoryFiles::default());
    files.insert("game/game.com", [0xC3]);
    files.insert("game/dosbox.conf", "[cpu]\r\ncycles=fixed 500\r\n");
    for (is_speed_chosen, expected) in [(false, 500_000), (true, 20_000_000)] {
        let program = Project::new(files.clone(), "game/game.com").build().program.unwrap();
        let session = Session::start(program, Options { is_speed_chosen, ..Options::default() }).unwrap();
        assert_eq!(session.machine().ticks_per_second(), expected);
    }
}
