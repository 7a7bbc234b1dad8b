//! The prompt on a real terminal, which `script` provides.

use std::io::Write;
use std::process::{Command, Stdio};

use super::assert_in_order;
use crate::support::{Running, Sandbox, run, wait_until};

struct Terminal {
    script: Running,
    sandbox: Sandbox,
}

impl Terminal {
    fn open() -> Terminal {
        let sandbox = Sandbox::with_guest("nop\n nop\n print 'go'\n putc 10\n spin: jmp spin");
        let vgarun = r#"sh -c 'echo $$ > pid; exec "$VGARUN" --headless --debug test.asm'"#;
        let line = format!("trap : INT; stty cols 80; stty -g > before; {vgarun}; echo status $?; stty -g > after");
        let mut command = Command::new("script");
        command.args(["-qc", &line, "/dev/null"]);
        command.current_dir(sandbox.path(".")).stdin(Stdio::piped());
        command.envs([("VGARUN", env!("CARGO_BIN_EXE_vgarun")), ("TERM", "xterm"), ("SHELL", "/bin/sh")]);
        let terminal = Terminal { script: Running::start(&mut command), sandbox };
        terminal.wait_for_prompt_after("after 0 instructions");
        terminal
    }

    fn press(&mut self, keys: &str) {
        self.script.child.stdin.as_mut().unwrap().write_all(keys.as_bytes()).unwrap();
    }

    #[track_caller]
    fn wait_for_prompt_after(&self, text: &str) {
        wait_until(text, || self.script.stdout().split_once(text).is_some_and(|(_, rest)| rest.contains("(vgarun)")));
    }

    #[track_caller]
    fn ends_as_it_began(self, status: &str) {
        assert_in_order(&self.script.finish().stdout, [status]);
        assert_eq!(self.sandbox.text("before"), self.sandbox.text("after"));
    }
}

#[test]
fn the_prompt_has_history_and_ctrl_c_breaks_in() {
    let mut terminal = Terminal::open();
    for (keys, answer) in [("step\r", "after 1 instructions"), ("\x1B[A\r", "after 2 instructions")] {
        terminal.press(keys);
        terminal.wait_for_prompt_after(answer);
    }
    terminal.press("continue\r");
    terminal.script.wait_for_stdout("go\r\n");
    terminal.press("\x03");
    terminal.wait_for_prompt_after("Interrupted.");
    terminal.press("\x04");
    terminal.ends_as_it_began("status 0");
}

#[test]
fn the_terminal_is_put_back_when_the_run_ends_in_the_middle_of_a_line() {
    let terminal = Terminal::open();
    run(Command::new("sh").args(["-c", &format!("kill {}", terminal.sandbox.text("pid"))])).has_status(0);
    terminal.ends_as_it_began("status 143");
}
