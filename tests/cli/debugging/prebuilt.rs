//! Labels and lines for a program that was built elsewhere.

use std::process::Command;

use vgarun_object::{Prebuilt, Shape, StackVariable, Unusable};

use super::{assert_in_order, debug};
use crate::support::{Sandbox, repository};

const MAP: &str = r"
 Start  Stop   Length Name               Class

 00000H 0000FH 00010H Main               CODE
 00010H 0001FH 00010H Gfx                CODE
 00020H 0002FH 00010H System             CODE
 00030H 00035H 00006H DATA               DATA

  Address         Publics by Value

 0000:0000       @
 0000:0007  Abs  Seven
 0001:0000       Plot
 0003:0000 idle  table

Line numbers for Main(MAIN.PAS) segment Main

     3 0000:0000     4 0000:0005

Line numbers for Gfx(C:\TP\UNITS\GRAPHI~1.PAS) segment Gfx

     2 0001:0000     3 0001:0004

Program entry point at 0000:0000
";

/// A sandbox with linked.asm as main.exe.
fn linked(definitions: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    let mut nasm = Command::new("nasm");
    nasm.args(definitions).arg(repository("tests/cli/debugging/linked.asm")).arg("-o").arg(sandbox.path("main.exe"));
    assert!(nasm.status().unwrap().success());
    sandbox
}

fn with_map(map: &str) -> Sandbox {
    let sandbox = linked(&["-DVERSION=2", "-DSTRIPPED"]);
    sandbox.write("MAIN.MAP", map.replace('\n', "\r\n"));
    sandbox
}

#[test]
fn a_pixel_is_blamed_on_its_own_source_line() {
    for sandbox in [linked(&["-DVERSION=2"]), linked(&["-DVERSION=4"]), with_map(MAP)] {
        let blame = |source: &str| {
            let outcome = sandbox.headless("--until system --blame 0,0 main.exe").has_status(0);
            assert_in_order(&(outcome.stdout + &outcome.stderr), ["Plot+4", source, "MAIN.PAS:4"]);
        };
        blame("GRAPHI~1.PAS:3");
        sandbox.write("units/graphics unit.pas", "unit Gfx;\r\nbegin\r\n  Mem[$A000:0] := 15\r\nend.");
        blame("graphics unit.pas:3");
        let session = debug(&sandbox, "main.exe", "break plot; continue; list").has_status(0);
        assert_in_order(&session.stdout, ["01A3:0000", "Mem[$A000:0] := 15"]);
    }
}

#[test]
fn a_compiled_program_is_profiled_by_line() {
    let sandbox = with_map(MAP);
    sandbox.write("units/graphics unit.pas", "unit Gfx;\r\nbegin\r\n  Mem[$A000:0] := 15\r\nend.");
    let profile = sandbox.headless("--until system --profile main.exe").has_status(0).stderr;
    let line = profile.lines().find(|line| line.ends_with("graphics unit.pas:3  Mem[$A000:0] := 15"));
    let figures: Vec<_> = line.expect(&profile).split_whitespace().collect();
    assert!(figures[0] == figures[3].trim_end_matches(".0") && figures[2] == "1", "{profile}");
}

#[test]
fn a_library_without_lines_has_none() {
    for sandbox in [linked(&["-DVERSION=4"]), with_map(MAP)] {
        let trace = sandbox.headless("--trace - --trace-format jsonl --trace-from system main.exe").stdout;
        assert!(trace.contains("System") && !trace.contains(".PAS"), "{trace}");
    }
}

#[test]
fn variables_know_their_size() {
    for version in ["-DVERSION=2", "-DVERSION=4"] {
        let info = Prebuilt(&linked(&[version]).read("main.exe")).borland_info().unwrap().unwrap();
        let table = info.labels.iter().find(|label| label.name == "table").unwrap();
        assert_eq!((table.position, table.shape), (0x30, Some(Shape::of(2, 3))));
        let colour = StackVariable { name: "colour".into(), offset: 6, shape: Shape::of(2, 1) };
        assert_eq!((&*info.procedures[0].name, &info.procedures[0].variables[..]), ("Plot", &[colour][..]));
        assert_eq!(info.constants, [("Seven".into(), 7)]);
    }
}

#[test]
fn a_map_of_another_build_is_refused() {
    let longer = MAP.replace("00035H 00006H", "01035H 01006H");
    for map in
        [MAP.replace("point at 0000:0000", "point at 0000:0002"), MAP.replace("4 0000:0005", "4 0000:0004"), longer]
    {
        with_map(&map).headless("--until plot main.exe").has_status(125).says("another build");
    }
    let sandbox = with_map(MAP);
    let map = std::fs::File::options().write(true).open(sandbox.path("MAIN.MAP")).unwrap();
    map.set_modified(std::time::SystemTime::UNIX_EPOCH).unwrap();
    sandbox.headless("--until plot main.exe").has_status(125).says("another build");
}

#[test]
fn a_source_that_has_changed_is_not_shown() {
    let sandbox = with_map(MAP);
    sandbox.write("main.pas", "program Other;\n\n\nbegin end.");
    // A host that ignores letter case finds it under the map's spelling.
    let name = if sandbox.path("MAIN.PAS").exists() { "MAIN.PAS" } else { "main.pas" };
    let outcome = debug(&sandbox, "main.exe", "list").says(&format!("{name} has changed since main.exe was built"));
    assert!(!outcome.stdout.contains("Other"));
}

#[test]
fn damage_anywhere_is_survived() {
    let start = vgarun_machine::FarAddress::new(0x1000, 0);
    let consult = |info: Result<Option<_>, Unusable>| {
        let Ok(Some(info)) = info else { return 1 };
        let info: vgarun_object::DebugInfo = info;
        let end = info.segments.iter().map(|segment| segment.positions.end).max();
        assert!(info.statements.iter().all(|statement| statement.position <= end.unwrap_or(0)));
        let symbols = vgarun_debug::Symbols::new(info, start.linear(), start);
        (0..64).for_each(|distance| drop(symbols.describe(start.advanced(distance))));
        0
    };
    for version in ["-DVERSION=2", "-DVERSION=4"] {
        let (sound, mut refused) = (linked(&[version]).read("main.exe"), 0);
        for (place, byte) in (0..sound.len()).flat_map(|place| [0, 1, 0x7F, 0xFF].map(|byte| (place, byte))) {
            let mut damaged = sound.clone();
            damaged[place] = byte;
            refused += consult(Prebuilt(&damaged).borland_info()) + consult(Prebuilt(&sound[..place]).borland_info());
        }
        assert!(refused > sound.len());
        for (place, text) in (0..MAP.len()).flat_map(|place| ["FFFFF", " ", ":"].map(|text| (place, text))) {
            consult(Prebuilt(&sound).map_info(&[&MAP[..place], text, &MAP[place + 1..]].concat()));
        }
    }
}
