//! Drive C: on the host's own disk, and the options for it. The session's tests have the rules.

use crate::support::{Outcome, Sandbox};

const PATH_NOT_FOUND: i32 = 3;
const ACCESS_DENIED: i32 = 5;

/// Runs `code` from the folder `bin`, with the folder `c` as the drive.
fn run_guest(sandbox: &Sandbox, options: &str, code: &str) -> Outcome {
    std::fs::create_dir_all(sandbox.path("c")).unwrap();
    sandbox.write_guest("bin/test.asm", &format!("{code}\n exit_on_error\n exit 0"));
    sandbox.headless(&format!("--drive c {options} bin/test.asm"))
}

fn type_file(sandbox: &Sandbox, path: &str) -> Outcome {
    run_guest(sandbox, "", &format!("dos_path 3D00h, '{path}'\n exit_on_error\n mov bx, ax\n type_file"))
}

const WRITE_FOUR_BYTES: &str = "exit_on_error\n mov bx, ax\n string dx, 'abcd'\n mov cx, 4\n dos 40h";

#[test]
fn the_guest_creates_renames_and_deletes() {
    let sandbox = Sandbox::new();
    sandbox.write("c/old.txt", "");
    let code = format!(
        r"dos_path 3900h, 'sub'
          dos_path 3C00h, 'SUB\a.txt'
          {WRITE_FOUR_BYTES}
          dos 3Eh
          string di, 'b.txt', 0
          dos_path 5600h, 'sub\A.TXT'
          dos_path 3A00h, 'Sub'
          dos_path 4100h, 'OLD.TXT'"
    );
    run_guest(&sandbox, "", &code).has_status(0);
    assert_eq!(sandbox.list("c"), ["b.txt"]);
    assert_eq!(sandbox.text("c/b.txt"), "abcd");
}

#[test]
fn read_only_protects_the_drive() {
    let sandbox = Sandbox::new();
    sandbox.write("c/a.txt", "old");
    run_guest(&sandbox, "--read-only", "dos_path 3C00h, 'a.txt'").has_status(ACCESS_DENIED);
    assert_eq!(sandbox.text("c/a.txt"), "old");
}

#[test]
fn dots_do_not_lead_off_the_drive() {
    let sandbox = Sandbox::new();
    sandbox.write("outside.txt", "private");
    for path in
        [r"..\outside.txt", "../outside.txt", r"C:\..\outside.txt", sandbox.path("outside.txt").to_str().unwrap()]
    {
        type_file(&sandbox, path).has_status(PATH_NOT_FOUND).prints("");
    }
}

#[cfg(unix)]
#[test]
fn links_are_followed_only_within_the_drive() {
    let sandbox = Sandbox::new();
    sandbox.write("outside.txt", "private");
    sandbox.write("c/inside.txt", "public");
    sandbox.write("bin/keep", "");
    for (target, link) in [
        ("inside.txt", "c/in"),
        ("../outside.txt", "c/out"),
        ("../outside.txt", "bin/beside"),
        ("../new.txt", "c/dangling"),
        ("..", "c/up"),
    ] {
        std::os::unix::fs::symlink(target, sandbox.path(link)).unwrap();
    }
    type_file(&sandbox, "in").prints("public");
    for path in ["out", r"up\outside.txt", "beside"] {
        assert_ne!(type_file(&sandbox, path).prints("").status, Some(0));
    }
    for path in ["out", "dangling", r"up\new.txt"] {
        assert_ne!(run_guest(&sandbox, "", &format!("dos_path 3C00h, '{path}'")).status, Some(0));
    }
    assert_eq!(sandbox.list("."), ["bin", "c", "outside.txt"]);
    assert_eq!(sandbox.text("outside.txt"), "private");
}

#[test]
fn max_output_counts_files_and_console_together() {
    let sandbox = Sandbox::new();
    let code = format!("print 'hello'\n dos_path 3C00h, 'a'\n {WRITE_FOUR_BYTES}\n again: dos 40h\n jmp again");
    run_guest(&sandbox, "--max-output 1KB", &code).has_status(124).prints("hello").says("--max-output");
    assert_eq!(sandbox.read("c/a").len(), 1024 - 5);
}

#[test]
fn the_guest_starts_in_the_chosen_folder_and_its_arguments_open_from_there() {
    let sandbox = Sandbox::new();
    sandbox.write("c/my game/bin/near.txt", "near");
    sandbox.write("c/my game/images/menu.bmp", "menu");
    sandbox.write("elsewhere/far.txt", "far");
    sandbox.write_guest("type.asm", "open_argument 0\n type_file\n exit 0");
    let type_from_bin = |name: &str| {
        let mut command = sandbox.command("--headless --drive c --save-input run.jsonl --cd");
        crate::support::run(command.args(["c/my game/bin", "type.asm", name]))
    };
    for (name, text) in [
        (r"..\images\menu.bmp", "menu"),
        ("c/my game/images/menu.bmp", "menu"),
        ("elsewhere/far.txt", "far"),
        ("near.txt", "near"),
    ] {
        type_from_bin(name).has_status(0).prints(text);
        sandbox.headless("--replay run.jsonl").has_status(0).prints(text);
    }
    sandbox.headless("--drive c --cd elsewhere type.asm").has_status(125).says("not on the drive");
}

#[test]
fn mount_names_a_dos_path_and_a_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("project/new", "old");
    let create = format!("dos_path 3C00h, '\\tasm\\proj\\new'\n {WRITE_FOUR_BYTES}");
    run_guest(&sandbox, r"--mount C:\TASM\Proj=project", &create).has_status(0);
    assert_eq!(sandbox.text("project/new"), "abcd");
    run_guest(&sandbox, r"--mount D:\X=project", "").has_status(125).says("the only drive");
    run_guest(&sandbox, r"--mount C:\X=missing", "").has_status(125).says("cannot mount missing");
}

#[test]
fn variables_are_set_as_by_dos_and_recorded() {
    let sandbox = Sandbox::new();
    let print_variables = "
            mov ds, [2Ch]
            xor si, si
      next: lodsb
            putc al
            cmp word [si], 0
            jne next
            clc";
    let options = "--without all --save-input run.jsonl --env lib=a=b --env PATH=C:\\BIN --env comspec=";
    run_guest(&sandbox, options, print_variables).has_status(0).prints("LIB=a=b PATH=C:\\BIN");
    sandbox.headless("--replay run.jsonl").has_status(0).prints("LIB=a=b PATH=C:\\BIN");
    run_guest(&sandbox, "--env A=→", "").has_status(125).says("code page 437");
    run_guest(&sandbox, &format!("--env A={}", "x".repeat(30_000)), "clc").has_status(0);
}
