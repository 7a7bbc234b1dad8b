//! The window, on a virtual X display with real key presses and mouse clicks.

mod debugging;

use std::process::Command;
use std::time::Instant;

use crate::support::{COUNTER, ECHO, Running, Sandbox, repository, run, wait_until};

const RED: [u8; 3] = [0xAA, 0, 0];
const BLUE: [u8; 3] = [0, 0, 0xAA];

/// An X server of the test's own, 800 by 600, which keeps its picture in a file.
struct Display {
    name: String,
    folder: Sandbox,
    server: Option<Running>,
}

impl Display {
    fn start() -> Display {
        let folder = Sandbox::new();
        let mut xvfb = Command::new("Xvfb");
        xvfb.args("-displayfd 1 -screen 0 800x600x24 -nolisten tcp -noreset -fbdir".split(' ')).arg(folder.path("."));
        let server = Running::start(&mut xvfb);
        server.wait_for_stdout("\n");
        Display { name: format!(":{}", server.stdout().trim()), folder, server: Some(server) }
    }

    /// Starts vgarun, and gives its window the keyboard.
    fn open(&self, command: &mut Command) -> Running {
        let running = Running::start(command.env("DISPLAY", &self.name));
        // SDL may replace its first window while it chooses a renderer.
        let focus = "search --onlyvisible --name vgarun windowfocus getwindowfocus getwindowname";
        wait_until("the window has the focus", || self.xdotool(focus).contains("vgarun"));
        // The pointer is drawn into the server's picture, so it goes where no test looks.
        self.xdotool("mousemove 300 200");
        running
    }

    fn xdotool(&self, arguments: &str) -> String {
        run(Command::new("xdotool").args(arguments.split(' ')).env("DISPLAY", &self.name)).stdout
    }

    fn wait_for_title(&self, title: &str) {
        wait_until(title, || self.xdotool("search --name vgarun getwindowname").trim() == title);
    }

    fn pixel(&self, x: usize, y: usize) -> [u8; 3] {
        let file = self.folder.read("Xvfb_screen0");
        let offset = file.len() - 800 * 600 * 4 + (y * 800 + x) * 4;
        [file[offset + 2], file[offset + 1], file[offset]]
    }

    #[track_caller]
    fn wait_for_pixel(&self, x: usize, y: usize, colour: [u8; 3]) {
        wait_until(&format!("{x},{y} is {colour:?}"), || self.pixel(x, y) == colour);
    }
}

impl Drop for Display {
    /// Lets the server remove its socket.
    fn drop(&mut self) {
        if let Some(server) = self.server.take() {
            server.signal("TERM");
            server.finish();
        }
    }
}

#[test]
fn the_effects_run_no_faster_than_a_monitor_until_a_key_ends_them() {
    let display = Display::start();
    for (program, argument) in [("guest/dots.com", "cube.asc"), ("guest/stars.com", "-4")] {
        let sandbox = Sandbox::new();
        let start = Instant::now();
        let running =
            display.open(sandbox.command("--record f/%d.png --report r.json").arg(repository(program)).arg(argument));
        wait_until("70 frames have been shown", || sandbox.path("f/70.png").exists());
        display.xdotool("key space");
        running.finish().has_status(0).says_nothing();
        let report = sandbox.json("r.json");
        assert_eq!(report["stop"], "exit");
        assert!(report["frames"].as_f64().unwrap() <= 70.086 * start.elapsed().as_secs_f64() + 1.0);
        assert!(sandbox.png("f/70.png").pixels.iter().any(|&pixel| pixel != [0; 3]));
    }
}

#[test]
fn the_picture_is_sharp_and_stays_four_by_three_when_the_window_is_resized() {
    let (display, sandbox) = (Display::start(), Sandbox::with_guest("mode 13h\n fill 4\n mov byte [es:0], 15\n jmp $"));
    let _running = display.open(&mut sandbox.command("--speed 1 test.asm"));
    display.wait_for_pixel(80, 60, [255; 3]);
    display.wait_for_pixel(719, 539, RED);
    let top_left = [79, 80, 81, 82].map(|x| display.pixel(x, 60));
    assert_eq!(top_left, [[0; 3], [255; 3], [255; 3], RED]);

    display.xdotool("search --name vgarun windowmove 0 0 windowsize 800 300");
    display.wait_for_pixel(200, 0, [255; 3]);
    display.wait_for_pixel(599, 299, RED);
    assert_eq!([199, 600].map(|x| display.pixel(x, 150)), [[0; 3]; 2]);
}

#[test]
fn the_guest_gets_every_key_but_none_of_the_windows_commands() {
    let (display, sandbox) = (Display::start(), Sandbox::with_guest(&format!("retrace 2\n print '>'\n {ECHO}")));
    // The pipe stays open and silent.
    let running = display.open(sandbox.command("test.asm").stdin(std::process::Stdio::piped()));
    running.wait_for_stdout(">");
    display.xdotool("type Hello,42!");
    display.xdotool("key super+F9");
    running.wait_for_stderr("saved test-0001.png");
    display.xdotool("key F9 Return");
    // F9 is a zero, which shows as a space, and scancode 43h.
    running.finish().has_status(0).prints(">Hello,42! C");
    assert_eq!(sandbox.png("test-0001.png").size(), (720, 400));
}

#[test]
fn alt_enter_fills_the_screen_and_closing_the_window_keeps_the_captures() {
    let (display, sandbox) = (Display::start(), Sandbox::with_guest("mode 13h\n fill 4\n dos 08h\n exit 1"));
    // Both take a window manager.
    let mut openbox = Command::new("openbox");
    openbox.args(["--sm-disable", "--startup", "echo ready"]).env("DISPLAY", &display.name);
    let manager =
        Running::start(openbox.env("XDG_CONFIG_HOME", sandbox.path(".")).env("XDG_CACHE_HOME", sandbox.path(".")));
    manager.wait_for_stdout("ready");

    let running = display.open(&mut sandbox.command("--record r.gif --report r.json test.asm"));
    display.wait_for_pixel(400, 300, RED);
    for corner in [RED, [0; 3]] {
        display.xdotool("key alt+Return");
        display.wait_for_pixel(799, 599, corner);
    }
    display.xdotool("key alt+F4");
    running.finish().has_status(0);
    assert_eq!(sandbox.json("r.json")["stop"], "window-closed");
    assert_eq!(crate::recording::play(&sandbox, "r.gif").last().unwrap().0.pixel(0, 0), RED);
}

#[test]
fn pause_step_and_fast_forward_change_only_the_pace() {
    let (display, sandbox) = (Display::start(), Sandbox::with_guest(COUNTER));
    let running = display.open(&mut sandbox.command("--record f/%d.png test.asm"));
    let frames = || sandbox.list("f").len();
    wait_until("the guest runs", || frames() > 2);
    display.xdotool("key Pause");
    display.wait_for_title("test.asm (paused) - vgarun - 20 MIPS");
    let paused_at = frames();

    display.xdotool("key super+F7 super+F7");
    wait_until("two frames have passed", || sandbox.path(&format!("f/{}.png", paused_at + 2)).exists());
    display.xdotool("key Menu+F9");
    running.wait_for_stderr("saved");
    assert_eq!(frames(), paused_at + 2);
    assert!(sandbox.png("test-0001.png") == sandbox.png(&format!("f/{}.png", paused_at + 2)));

    display.xdotool("key super+F6");
    wait_until("the guest runs again", || frames() > paused_at + 3);
    drop(running);

    // Ten emulated minutes would outlast the test's patience.
    let running = display.open(&mut sandbox.command("--speed 0.05 --frames 42000 test.asm"));
    wait_until("the guest runs", || display.pixel(80, 60) != [0; 3]);
    display.xdotool("key super+F8");
    running.finish().has_status(0);
}

#[test]
fn a_click_reaches_the_guest_at_the_pixel_under_the_pointer() {
    let sandbox = Sandbox::with_guest(
        "      mode 13h
               xor ax, ax
               int 33h
               fill 4
         poll: mov ax, 3
               int 33h
               test bl, 2
               jz poll
               shr cx, 1
               sub cx, dx
               exit cl",
    );
    let display = Display::start();
    let running = display.open(&mut sandbox.command("test.asm"));
    display.wait_for_pixel(719, 539, RED);
    // The window is at 80,60, so this is the guest's pixel 150,50.
    display.xdotool("mousemove 380 181 click 3");
    running.finish().has_status(100);
}

#[test]
fn the_speaker_plays_where_there_is_a_device_and_is_silent_where_there_is_none() {
    let display = Display::start();
    let sandbox = Sandbox::with_guest(
        "mov al, 0B6h\n out 43h, al\n mov ax, 1193182 / 440\n out 42h, al\n mov al, ah\n out 42h, al
         mov al, 3\n out 61h, al\n retrace 70\n exit 0",
    );
    let play = |driver| {
        let mut command = sandbox.command("--quiet test.asm");
        command.env("DISPLAY", &display.name).env("SDL_AUDIODRIVER", driver).env("SDL_DISKAUDIOFILE", "sound.raw");
        run(&mut command).has_status(0)
    };
    play("none-such").says_nothing();
    play("disk");
    let sound = sandbox.read("sound.raw");
    let left: Vec<_> = sound.as_chunks().0.iter().step_by(2).map(|&bytes| i16::from_ne_bytes(bytes)).collect();
    assert!(left.windows(2).filter(|pair| pair[0] <= 0 && pair[1] > 0).count() > 100);
}

#[test]
fn under_watch_an_assembly_error_leaves_the_window_open() {
    let (display, sandbox) = (Display::start(), Sandbox::with_guest("mode 13h\n fill 4\n exit 0"));
    let running = display.open(&mut sandbox.command("--watch test.asm"));
    display.wait_for_pixel(400, 300, RED);
    sandbox.write_guest("test.asm", "mov");
    running.wait_for_stderr("did not assemble");
    display.wait_for_pixel(400, 500, BLUE);
    sandbox.write_guest("test.asm", "mode 13h\n fill 15\n jmp $");
    display.wait_for_pixel(400, 300, [255; 3]);
    running.signal("INT");
    running.finish().has_status(130);
}

#[test]
fn a_display_that_cannot_be_opened_is_an_error_and_not_an_invisible_window() {
    // A name that is no display at all, so that SDL falls back on its offscreen driver.
    let sandbox = Sandbox::with_guest("exit 0");
    run(sandbox.command("test.asm").env("DISPLAY", ":none")).has_status(125).says("--headless");
}

#[test]
fn the_hosts_caps_lock_and_num_lock_are_obeyed() {
    let (display, sandbox) = (Display::start(), Sandbox::with_guest(&format!("retrace 2\n print '>'\n {ECHO}")));
    display.xdotool("key Caps_Lock Num_Lock");
    let running = display.open(&mut sandbox.command("--save-input run.jsonl test.asm"));
    running.wait_for_stdout(">");
    // The keys with these codes are A and the keypad's 5.
    display.xdotool("key 38 84");
    running.wait_for_stdout(">A5");
    display.xdotool("key Caps_Lock 38 Return");
    running.finish().has_status(0).prints(">A5a");
    sandbox.headless("--replay run.jsonl").has_status(0).prints(">A5a");
}

#[test]
fn the_speed_keys_change_the_instructions_in_a_second_but_not_the_time_and_are_replayed() {
    let (display, sandbox) = (
        Display::start(),
        Sandbox::with_guest("next: inc ax\n mov [cs:0], ax\n in al, 60h\n dec al\n jnz next\n exit 7"),
    );
    let running = display.open(&mut sandbox.command("--speed 1 --save-input i.jsonl --report r.json test.asm"));
    display.wait_for_title("test.asm - vgarun - 1 MIPS");
    for (key, speed) in [("ctrl+F12", "2"), ("super+F11", "1"), ("ctrl+F11", "0.5")] {
        display.xdotool(&format!("key {key}"));
        display.wait_for_title(&format!("test.asm - vgarun - {speed} MIPS"));
    }
    display.xdotool("key Escape");
    running.finish().has_status(7);
    let report = sandbox.json("r.json");
    let (seconds, frames) = (report["seconds"].as_f64().unwrap(), report["frames"].as_f64().unwrap());
    assert!((0.0..1.0).contains(&(seconds * 70.087 - frames)), "{report}");
    sandbox.headless("--replay i.jsonl --report again.json").has_status(7);
    assert_eq!(sandbox.json("again.json"), report);
}

#[test]
fn the_title_says_when_the_host_cannot_keep_up() {
    let (display, sandbox) = (Display::start(), Sandbox::with_guest("next: inc word [cs:0]\n jmp next"));
    let running = display.open(&mut sandbox.command("--speed 20000 test.asm"));
    running.wait_for_stderr("cannot keep up");
    wait_until("the title says so", || display.xdotool("search --name vgarun getwindowname").contains("too fast"));
}

#[test]
fn under_watch_an_assembly_error_is_shown_in_the_window() {
    let (display, sandbox) = (Display::start(), Sandbox::with_guest("mov ax, nowhere"));
    let _running = display.open(&mut sandbox.command("--watch test.asm"));
    display.wait_for_pixel(400, 500, BLUE);
    assert!((100..700).any(|x| display.pixel(x, 67) == [0xFF; 3]), "there is no text");
    sandbox.write_guest("test.asm", "mode 13h\n fill 4\n jmp $");
    display.wait_for_pixel(400, 500, RED);
}
