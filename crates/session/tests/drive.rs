//! Drive C: as a guest sees it: its names, what may change, and its limits.

use std::rc::Rc;

use vgarun_session::machine::DosError::{AccessDenied, FileNotFound, PathNotFound};
use vgarun_session::machine::{DosError, DosPath};
use vgarun_session::{DriveOptions, Files, FrontEnd, MemoryFiles, Options, Outcome, Project, Session};

const PRELUDE: &str = include_str!("../../../tests/cli/prelude.inc");
const WRITE_FOUR_BYTES: &str = "exit_on_error\n mov bx, ax\n string dx, 'abcd'\n mov cx, 4\n dos 40h";
const LIMIT_REACHED: u8 = 124;

/// The folder `c` is the drive, and the program lies outside it, in `bin`.
struct Host(Rc<MemoryFiles>);

#[derive(Default)]
struct Run {
    outcome: Outcome,
    printed: String,
    notes: String,
}

impl FrontEnd for Run {
    fn print(&mut self, text: &str) {
        self.printed += text;
    }

    fn note(&mut self, message: &str) {
        self.notes += message;
    }
}

impl Run {
    #[track_caller]
    fn prints(&self, text: &str) {
        assert_eq!((self.outcome.status(), self.printed.as_str()), (0, text));
    }

    #[track_caller]
    fn fails_with(&self, error: DosError) {
        assert_eq!((self.outcome.status(), self.printed.as_str()), (error as u8, ""));
    }
}

impl Host {
    /// Each file holds its own path.
    fn with(paths: &[&str]) -> Host {
        let files = MemoryFiles::default();
        files.create_folder("c".as_ref()).unwrap();
        paths.iter().for_each(|path| files.insert(path, *path));
        Host(Rc::new(files))
    }

    /// The guest exits with DOS's error, if `code` ends with one.
    fn run_with(&self, code: &str, choose: impl FnOnce(&mut Options)) -> Run {
        self.0.insert("bin/test.asm", format!("{PRELUDE}{code}\n exit_on_error\n exit 0"));
        let program = Project::new(self.0.clone(), "bin/test.asm").build().program.unwrap();
        let drive = DriveOptions { root: "c".into(), ..DriveOptions::default() };
        let mut options = Options { drive, ..Options::default() };
        choose(&mut options);
        let (mut session, mut run) = (Session::start(program, options).unwrap(), Run::default());
        let ending = session.run_to_end(&mut run);
        Run { outcome: session.finish(ending), ..run }
    }

    fn run(&self, code: &str) -> Run {
        self.run_with(code, |_| ())
    }

    fn type_file(&self, path: &str) -> Run {
        self.run(&format!("dos_path 3D00h, '{path}'\n exit_on_error\n mov bx, ax\n type_file"))
    }

    fn text(&self, path: &str) -> String {
        String::from_utf8(self.0.read(path.as_ref(), usize::MAX).unwrap()).unwrap()
    }
}

#[test]
fn names_match_in_any_case_and_by_their_short_alias() {
    let host = Host::with(&["c/My Meshes/Teapot.asc"]);
    for path in [r"my meshes\TEAPOT.ASC", r"C:\MYMESH~1\teapot.asc", "MyMesh~1/./teapot.ASC"] {
        host.type_file(path).prints("c/My Meshes/Teapot.asc");
    }
    host.type_file(r"mymesh~1\cup.asc").fails_with(FileNotFound);
    host.type_file(r"other\teapot.asc").fails_with(PathNotFound);
}

#[test]
fn a_long_name_and_the_one_that_dos_cuts_it_to_are_one_file() {
    let host =
        Host::with(&["c/BACKGROU.PCX", "c/highscores.data", "c/level 0001a", "c/level 0001b", "c/savedgames/one"]);
    host.type_file("background.pcxx").prints("c/BACKGROU.PCX");
    host.type_file("HIGHSCOR.DAT").prints("c/highscores.data");
    host.type_file(r"SAVEDGAM\ONE").prints("c/savedgames/one");
    host.type_file("level 00").fails_with(FileNotFound);
    host.run("dos_path 3C00h, 'HIGHSCOR.DAT'").prints("");
    assert_eq!(host.text("c/highscores.data"), "c/highscores.data");
}

#[test]
fn a_search_lists_short_names() {
    let search = "
            dos_path 4E00h, '*.txt'
      name: mov si, 80h + 1Eh
      char: lodsb
            putc al
            cmp byte [si - 1], 0
            jne char
            dos 4Fh
            jnc name
            clc";
    Host::with(&["c/a.txt", "c/a long name.txt", "c/other.dat"]).run(search).prints("A.TXT ALONGN~1.TXT ");
}

#[test]
fn a_file_that_is_not_on_the_drive_is_read_from_beside_the_program() {
    let host = Host::with(&["bin/data.txt"]);
    host.type_file("DATA.TXT").prints("bin/data.txt");
    host.run(&format!("dos_path 3D02h, 'data.txt'\n {WRITE_FOUR_BYTES}")).fails_with(AccessDenied);
    host.run("dos_path 4100h, 'data.txt'").fails_with(FileNotFound);
    host.run(&format!("dos_path 3C00h, 'data.txt'\n {WRITE_FOUR_BYTES}")).prints("");
    host.type_file("DATA.TXT").prints("abcd");
    assert_eq!(host.text("bin/data.txt"), "bin/data.txt");
}

#[test]
fn on_a_read_only_drive_the_guest_changes_nothing() {
    let host = Host::with(&["c/a.txt"]);
    host.0.create_folder("c/sub".as_ref()).unwrap();
    for code in [
        &format!("dos_path 3D02h, 'a.txt'\n {WRITE_FOUR_BYTES}"),
        "dos_path 3D01h, 'a.txt'\n mov bx, ax\n dos 40h",
        "dos_path 3C00h, 'a.txt'",
        "dos_path 3C00h, 'new.txt'",
        "dos_path 4100h, 'a.txt'",
        "string di, 'b.txt', 0\n dos_path 5600h, 'a.txt'",
        "dos_path 3900h, 'new'",
        "dos_path 3A00h, 'sub'",
    ] {
        host.run_with(code, |options| options.drive.read_only = true).fails_with(AccessDenied);
    }
    assert_eq!(host.0.list("c".as_ref()).unwrap(), ["a.txt", "sub"]);
    assert_eq!(host.text("c/a.txt"), "c/a.txt");
}

#[test]
fn a_mount_appears_at_its_path_with_the_folders_above_it() {
    let host = Host::with(&["project/menu.bmp"]);
    let at = DosPath::root().join(r"TASM\Proj").unwrap();
    let mounted = |code: &str| host.run_with(code, |options| options.drive.mounts.push((at.clone(), "project".into())));
    let type_menu = "exit_on_error\n dos_path 3D00h, 'proj\\MENU.BMP'\n exit_on_error\n mov bx, ax\n type_file";
    mounted(&format!("dos_path 3B00h, 'c:\\tasm'\n {type_menu}")).prints("project/menu.bmp");
    mounted("string dx, '\\tasm\\p*', 0\n mov cx, 10h\n dos 4Eh\n exit_on_error\n putc [80h + 1Fh]\n clc").prints("R");
    mounted(&format!("dos_path 3C00h, '\\tasm\\proj\\new'\n {WRITE_FOUR_BYTES}")).prints("");
    assert_eq!(host.text("project/new"), "abcd");
    mounted("dos_path 3A00h, '\\tasm\\proj'").fails_with(AccessDenied);
    mounted("dos_path 3D00h, '\\tasm\\proj\\..\\bin\\test.asm'").fails_with(PathNotFound);
}

#[test]
fn the_limit_on_output_counts_the_gap_that_a_seek_leaves() {
    let host = Host::with(&[]);
    for length in [0, 1] {
        let seek = "dos_path 3C00h, 'a'\n mov bx, ax\n mov cx, 7000h\n mov al, 0\n dos 42h";
        assert_eq!(host.run(&format!("{seek}\n mov cx, {length}\n dos 40h")).outcome.status(), LIMIT_REACHED);
        assert_eq!(host.text("c/a"), "");
    }
}

#[test]
fn a_guest_may_create_only_so_many_files() {
    let code = "
     again: mov dx, name
            xor cx, cx
            dos 3Ch
            exit_on_error
            mov bx, ax
            dos 3Eh
            mov si, name - 1
     carry: inc si
            inc byte [si]
            cmp byte [si], 'z'
            jbe again
            mov byte [si], 'a'
            jmp carry
      name: db 'aaaaa', 0";
    let host = Host::with(&[]);
    let run = host.run(code);
    run.fails_with(AccessDenied);
    assert!(run.notes.contains("only 10000 files"), "{}", run.notes);
    assert_eq!(host.0.list("c".as_ref()).unwrap().len(), 10_000);
}
