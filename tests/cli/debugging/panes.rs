//! `--tui`, in a terminal that tmux provides.

use std::process::Command;

use crate::support::{Sandbox, run, wait_until};

const GUEST: &str = "
       mov ax, 1234h
       inc word [count]
       print 'hello'
again: call bump
       mov ah, 0
       int 16h
       mov [key], al
       jmp again
bump:  inc word [count]
       ret
count: dw 40
key:   db 0";

struct Panes(Sandbox);

impl Panes {
    fn open(code: &str) -> Panes {
        let panes = Panes(Sandbox::with_guest(code));
        let vgarun = r#"sh -c 'echo $$ > pid; exec "$VGARUN" --headless --tui test.asm'"#;
        let line = format!("stty -g > before; {vgarun}; echo status $?; stty -g > after; sleep 600");
        panes.tmux(&["new-session", "-d", "-x", "100", "-y", "36", &line]);
        panes.shows("after 0 instructions");
        panes
    }

    fn tmux(&self, arguments: &[&str]) -> String {
        let mut tmux = Command::new("tmux");
        tmux.args(["-u", "-f", "/dev/null", "-S", "socket"]).args(arguments).current_dir(self.0.path("."));
        run(tmux.envs([("VGARUN", env!("CARGO_BIN_EXE_vgarun")), ("SHELL", "/bin/sh")])).stdout
    }

    fn press(&self, keys: &[&str]) {
        self.tmux(&[&["send-keys"], keys].concat());
    }

    #[track_caller]
    fn shows(&self, text: &str) {
        wait_until(text, || self.tmux(&["capture-pane", "-p"]).contains(text));
    }

    #[track_caller]
    fn ends_as_it_began(&self, status: &str) {
        self.shows(status);
        wait_until("the settings are saved", || self.0.path("after").exists() && !self.0.text("after").is_empty());
        assert_eq!(self.0.text("before"), self.0.text("after"));
        assert_eq!(self.tmux(&["display-message", "-p", "#{alternate_on} #{cursor_flag}"]).trim(), "0 1");
    }
}

impl Drop for Panes {
    fn drop(&mut self) {
        self.tmux(&["kill-server"]);
    }
}

#[test]
fn single_keys_step_go_back_and_set_breakpoints() {
    let panes = Panes::open(GUEST);
    panes.press(&["F7", "F7"]);
    ["AX 1234", "count 0x0029 (41)", "[count]=0029 (was 0028)"].into_iter().for_each(|text| panes.shows(text));
    let marks = panes.tmux(&["capture-pane", "-p", "-e"]);
    assert!(marks.lines().any(|line| line.contains("0x0029 (41)") && line.contains("5;3m")), "{marks}");
    panes.press(&["F6"]);
    panes.shows("count 0x0028 (40)");

    panes.press(&["Down", "Down", "F2", "F9"]);
    ["Breakpoint 1", "●", "hello"].into_iter().for_each(|text| panes.shows(text));
    panes.press(&["F9"]);
    panes.shows("Running");
    panes.press(&["Z"]);
    panes.shows("key 0x5A (90, 'Z')");
    panes.press(&["print/t al", "Enter"]);
    panes.shows("01011010b");
    panes.press(&["F10"]);
    panes.ends_as_it_began("status 0");
}

#[test]
fn the_picture_has_a_pane_and_any_size_of_terminal_will_do() {
    let panes = Panes::open("mode 13h\n fill 4\n jmp $");
    panes.press(&["frame 2", "Enter"]);
    ["Picture", "▀▀▀▀"].into_iter().for_each(|text| panes.shows(text));
    for (columns, rows) in [("1", "1"), ("2", "9"), ("34", "3"), ("300", "2"), ("131", "7"), ("250", "90")] {
        panes.tmux(&["resize-window", "-x", columns, "-y", rows]);
        panes.press(&["F5", "F1", "F7", "F5"]);
        std::thread::sleep(std::time::Duration::from_millis(100));
    }
    panes.press(&["print 99", "Enter"]);
    panes.shows("0x0063 (99)");
    run(Command::new("sh").args(["-c", &format!("kill {}", panes.0.text("pid"))])).has_status(0);
    panes.ends_as_it_began("status 143");
}

#[test]
fn without_a_terminal_it_is_refused() {
    Sandbox::with_guest("ret").headless("--tui test.asm").has_status(125).says("needs a terminal");
}
