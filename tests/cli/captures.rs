//! Screenshots, `--expect`, and the safety of files that are already there.

use crate::support::{COUNTER, Sandbox, repository, run};

const RED: [u8; 3] = [0xAA, 0, 0];

#[test]
fn a_screenshot_has_the_guests_pixels_and_six_bit_colours_widened() {
    let sandbox = Sandbox::with_guest(
        "mode 13h
         mov dx, 3C8h
         mov al, 1
         out dx, al
         inc dx
         string si, 63, 32, 1
         mov cx, 3
         rep outsb
         mov byte [es:199 * 320 + 319], 1
         jmp $",
    );
    sandbox.headless("--frames 3 --screenshot s.png test.asm").has_status(0);
    let png = sandbox.png("s.png");
    assert_eq!((png.size(), png.pixel(319, 199), png.pixel(318, 199)), ((320, 200), [255, 130, 4], [0; 3]));
}

#[test]
fn a_guest_that_exits_or_stalls_at_once_still_gives_its_picture() {
    for end in ["exit 0", "mode 3\n exit 0", "dos 08h", "cli\n hlt"] {
        let sandbox = Sandbox::with_guest(&format!("mode 13h\n fill 4\n {end}"));
        sandbox.headless("--screenshot s.png test.asm").has_status(0);
        assert!(sandbox.png("s.png").pixels == [RED; 64_000], "{end}");
    }
}

#[test]
fn a_run_that_is_cut_short_gives_its_last_whole_frame() {
    let sandbox = Sandbox::with_guest(COUNTER);
    for (limit, status) in [("--frames 7", 0), ("--timeout 0.105", 124)] {
        sandbox.headless(&format!("{limit} --record f/%d.png test.asm")).has_status(status);
        sandbox.headless(&format!("{limit} --screenshot s.png test.asm")).has_status(status);
        assert!(sandbox.png("s.png") == sandbox.png("f/7.png") && sandbox.png("s.png") != sandbox.png("f/6.png"));
    }
}

#[test]
fn aspect_scales_to_four_by_three() {
    for (mode, size) in [("13h", (640, 480)), ("12h", (640, 480)), ("3", (720, 540))] {
        let sandbox = Sandbox::with_guest(&format!("mode {mode}\n jmp $"));
        sandbox.headless("--frames 3 --aspect --screenshot s.png --record %d.png test.asm").has_status(0);
        assert_eq!((sandbox.png("s.png").size(), sandbox.png("3.png").size()), (size, size));
    }
}

#[test]
fn expect_says_how_many_pixels_differ_and_where() {
    let sandbox = Sandbox::with_guest("mode 13h\n exit 7");
    sandbox.headless("--screenshot good.png test.asm");
    sandbox.headless("--expect good.png test.asm").has_status(7).says_nothing();
    sandbox.headless("--aspect --expect good.png test.asm").has_status(122).says("640x480, but good.png is 320x200");

    sandbox
        .write_guest("test.asm", "mode 13h\n mov byte [es:5 * 320 + 30], 4\n mov word [es:9 * 320 + 10], 101h\n ret");
    let outcome = sandbox.headless("--expect good.png --report r.json test.asm").has_status(122);
    outcome.says("3 pixels differ from good.png, between 10,5 and 30,9").says("at 30,5, is #AA0000");
    assert_eq!(sandbox.json("r.json")["findings"][0]["kind"], "expect");
}

#[test]
fn expect_compares_colours_however_the_file_stores_them() {
    let sandbox = Sandbox::with_guest("mode 13h\n fill 4\n exit 0");
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 320, 200);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_depth(png::BitDepth::One);
    encoder.set_palette(&RED[..]);
    encoder.write_header().unwrap().write_image_data(&[0; 8000]).unwrap();
    sandbox.write("indexed.png", &file);
    sandbox.headless("--expect indexed.png test.asm").has_status(0);
    sandbox.write("cut.png", &file[..50]);
    sandbox.headless("--expect cut.png test.asm").has_status(125).says("cut.png");
}

#[test]
fn an_unwritable_path_is_refused_before_the_run() {
    let sandbox = Sandbox::with_guest("print 'ran'\n exit 0");
    for (option, cause) in [
        ("--screenshot missing/s.png", "cannot write missing/s.png"),
        ("--screenshot .", "it is a folder"),
        ("--record missing/r.gif", "cannot write missing/r.gif"),
        ("--record test.asm/%04d.png", "cannot write"),
        ("--record movie.avi", "%04d.png"),
        ("--record r.gif --record-from 9 --frames 8", "after the end"),
        ("--screen-text missing/t.txt", "cannot write"),
        ("--report missing/r.json", "cannot write"),
        ("--emit missing/t.com", "cannot write"),
        ("--emit ./test.asm", "would be overwritten"),
        ("--report a --screen-text a", "would be overwritten"),
    ] {
        sandbox.headless(&format!("{option} test.asm")).has_status(125).says(cause).prints("");
    }
    assert_eq!(sandbox.list("."), ["test.asm"]);
}

#[test]
fn a_run_that_fails_leaves_earlier_captures_alone() {
    let sandbox = Sandbox::with_guest("this is no instruction");
    sandbox.write("s.png", "earlier");
    sandbox.write("r.gif", "earlier");
    sandbox.headless("--screenshot s.png --record r.gif test.asm").has_status(125);
    assert_eq!([sandbox.text("s.png"), sandbox.text("r.gif")], ["earlier"; 2]);
}

#[cfg(unix)]
#[test]
fn running_out_of_space_is_an_error_that_leaves_earlier_captures_alone() {
    let sandbox = Sandbox::with_guest("mode 13h\n noise: add ax, di\n rol ax, 3\n stosb\n jmp noise");
    sandbox.headless("--frames 0 --emit test.com test.asm").has_status(0);
    for (option, name) in [("--screenshot", "s.png"), ("--record", "r.gif")] {
        sandbox.write(name, "earlier");
        // A limit on the size of files stands in for a full disk.
        let script = format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" --headless --frames 9 {option} {name} test.com");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_vgarun")]).current_dir(sandbox.path("."));
        run(&mut shell).has_status(125).says(&format!("cannot write {name}"));
        assert_eq!(sandbox.text(name), "earlier");
    }
    assert_eq!(sandbox.list("."), ["r.gif", "s.png", "test.asm", "test.com"]);
}

#[test]
fn a_dash_is_stdout() {
    let sandbox = Sandbox::with_guest("exit 3");
    let report: serde_json::Value = serde_json::from_str(&sandbox.headless("--report - test.asm").stdout).unwrap();
    assert_eq!(report["status"], 3);
}

#[test]
fn captures_are_byte_identical_across_runs() {
    let captures = || {
        let sandbox = Sandbox::new();
        let options = "--headless --frames 60 --keys 50:Esc --screenshot s.png --record r.gif --report r.json";
        // Given no seed, the stars take one from the clock.
        run(sandbox.command(options).arg(repository("guest/stars.com"))).has_status(0);
        assert!(crate::recording::play(&sandbox, "r.gif").len() > 10);
        ["s.png", "r.gif", "r.json"].map(|name| sandbox.read(name))
    };
    assert!(captures() == captures());
}
