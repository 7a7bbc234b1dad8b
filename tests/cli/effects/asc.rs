//! The .ASC loader: files as people save them, and broken ones.

use super::model::{self, CUBE_POINTS};
use super::{CUBE, Effect, assert_steps, point_cloud};

#[track_caller]
fn shows_the_cube(what: &str, file: impl AsRef<[u8]>) {
    assert_ne!(file.as_ref(), CUBE.as_bytes(), "{what} changes nothing");
    assert_steps(what, &Effect::with_mesh("dots", file).steps(1), model::dots(&CUBE_POINTS));
}

#[track_caller]
fn fails(file: impl AsRef<[u8]>, message: &str) {
    Effect::with_mesh("dots", file).fails_with(&format!("mesh{message}"));
}

fn cube_with(old: &str, new: &str) -> String {
    CUBE.replacen(old, new, 1)
}

fn cube_without(start: &str) -> String {
    CUBE.split_inclusive('\n').filter(|line| !line.starts_with(start)).collect()
}

#[test]
fn reads_any_line_end_and_encoding() {
    shows_the_cube("CR LF", CUBE.replace('\n', "\r\n"));
    shows_the_cube("CR", CUBE.replace('\n', "\r"));
    shows_the_cube("mixed", CUBE.replace("\nV", "\r\nV").replace("\nS", "\r\r\nS"));
    shows_the_cube("no final newline", CUBE.strip_suffix("\nSmoothing:  6\n").unwrap());
    shows_the_cube("Ctrl-Z", format!("{CUBE}\x1aVertex 0: X: 1 Y: 2 Z: 3\n"));
    let marked = format!("\u{feff}{}", &CUBE[CUBE.find("Vertex 0").unwrap()..]);
    shows_the_cube("byte-order mark", &marked);
    shows_the_cube("UTF-16 LE", marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    shows_the_cube("UTF-16 BE", marked.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>());
}

#[test]
fn reads_any_case_and_spacing() {
    shows_the_cube("upper case", CUBE.to_uppercase());
    shows_the_cube("lower case", CUBE.to_lowercase());
    shows_the_cube("tabs", CUBE.replace(' ', "\t"));
    shows_the_cube("no-break spaces", CUBE.replace(' ', "\u{a0}"));
    shows_the_cube("no spaces", CUBE.replace(' ', ""));
    shows_the_cube("padded", CUBE.replace(':', " :   ").replace('\n', "  \n  "));
    shows_the_cube("commas between fields", CUBE.replace("     ", ", "));
    shows_the_cube("lists without colons", CUBE.replace("list:", "list"));
}

#[test]
fn reads_any_spelling_of_a_number() {
    shows_the_cube("decimal commas", CUBE.replace('.', ","));
    let spellings = ["+51", "51.", "0051.0", "5.1e1", "5,1E+001", ".51e2", "5100e-2", "0.000051e6", "50.5"];
    for spelling in spellings.into_iter().chain(["51.4999999999999999999999999"]) {
        shows_the_cube(spelling, CUBE.replace(" 50.749714", spelling));
    }
    let zeros = "Vertex 0: X: -0 Y: 0e99 Z: 40\nVertex 1: X: 1e-45 Y: -40 Z: -0.000000\n";
    assert_steps("zeros", &Effect::with_mesh("dots", zeros).steps(3), model::dots(&[[0, 0, 40], [0, -40, 0]]));
}

#[test]
fn passes_over_what_is_not_the_mesh() {
    let page = "\n\n          Page 1\n\x0c\n\n";
    shows_the_cube("pages", CUBE.replace("\nVertex 3", &format!("{page}Vertex 3")).replace("\nFace 5", "\n\x0cFace 5"));
    let light = "Named object: \"Vertex 9\"\nDirect light\nPosition:  X:900 Y:1 Z:2\nFalloff size: 45 degrees\n";
    shows_the_cube("lights", format!("{light}{CUBE}{light}"));
    shows_the_cube("materials", CUBE.replace("Smoothing:", "Material:\"Face 1\"\nMapped\nSmoothing: 1,"));
    shows_the_cube("U and V", CUBE.replace("\nVertex 1", " U:0.5 V:-1\nVertex 1"));
    shows_the_cube("no edge flags", CUBE.replace(" AB:1 BC:1 CA:0", "").replace("0 BC:1 CA:1", ""));
    shows_the_cube("a long remark", format!("{}\n{CUBE}", "remark ".repeat(20_000)));
    shows_the_cube("no header", cube_without("Tri-mesh"));
}

#[test]
fn shows_every_mesh_in_a_file() {
    let file = format!("{CUBE}{}{CUBE}", point_cloud(&[[0.0, 100.0, 0.0]]));
    let points = [&CUBE_POINTS[..], &[[0, 100, 0]]].concat();
    assert_steps("three meshes", &Effect::with_mesh("dots", file).steps(3), model::dots(&points));
}

#[test]
fn names_a_malformed_number() {
    for number in ["abc", "-", "1.2.3", "1,234.5", "12x", "1 000", "1e", "--1", "\u{2212}1", "1.#QNAN", "nan"] {
        fails(cube_with("-50.749714", number), ", line 5: malformed number");
        fails(cube_with("-50.16436", number), ", line 5: malformed number");
    }
    fails(cube_with("B:1", "B:1.5"), ", line 14: malformed number");
    fails(cube_with("Vertices: 8", "Vertices: eight"), ", line 3: malformed number");
    fails(cube_with("-50.749714", "1e9"), ", line 5: number too large: the limit is 999,999,999");
}

#[test]
fn counts_lines_however_they_end() {
    for end in ["\n", "\r\n", "\r"] {
        let file = format!("{}{}", "\n".repeat(70_000), cube_with("-50.749714", "?"));
        fails(file.replace('\n', end), ", line 70005: malformed number");
    }
}

#[test]
fn names_a_short_list() {
    let vertices = "the vertex list is shorter than its header (line 3) says";
    let faces = "the face list is shorter than its header (line 3) says";
    fails(cube_without("Vertex 3"), &format!(", line 8: {vertices}"));
    fails(cube_without("Vertex 7"), &format!(", line 13: {vertices}"));
    fails(&CUBE[..CUBE.find("Vertex 4").unwrap()], &format!(", line 8: {vertices}"));
    fails(cube_without("Face 3"), &format!(", line 36: {faces}"));
    fails(cube_without("Face 3") + CUBE, &format!(", line 39: {faces}"));
}

#[test]
fn names_an_incomplete_or_misplaced_line() {
    fails(cube_with("Y: -50.672333", ""), ", line 5: the vertex lacks its X:, Y: or Z:");
    fails(cube_with("-50.16436", ""), ", line 5: the vertex lacks its X:, Y: or Z:");
    fails(cube_with("C:2", ""), ", line 14: the face lacks its A:, B: or C:");
    fails(cube_with("Vertex 3", "Vertex 2"), ", line 8: the vertex is numbered out of order");
    fails(cube_with("X:", &" ".repeat(8000)), ", line 5: the line is longer than 8,000 characters");
}

#[test]
fn names_a_face_with_a_missing_vertex() {
    for corner in ["C:8", "C:-1", "C:65538"] {
        fails(cube_with("C:2", corner), ", line 14: the face uses a missing vertex");
    }
    fails(CUBE.to_owned() + &cube_with("C:2", "C:8"), ", line 51: the face uses a missing vertex");
}

#[test]
fn holds_8000_of_each_and_no_more() {
    let vertices = ": too many vertices: the limit is 8,000";
    let faces = ": too many faces: the limit is 8,000 triangles";
    fails(cube_with("Vertices: 8", "Vertices: 8001"), &format!(", line 3{vertices}"));
    fails(cube_with("Faces: 12", "Faces: 100000"), ", line 3: too many faces: the limit is 32,000 triangles");
    fails(CUBE.to_owned() + &cube_with("Vertices: 8", "Vertices: 7993"), &format!(", line 40{vertices}"));

    let full = CUBE.repeat(666) + &"Vertex 0: X:51 Y:51 Z:51\n".repeat(2672) + &"Face 0: A:0 B:0 C:0\n".repeat(8);
    shows_the_cube("a full file", &full);
    let next_line = full.lines().count() + 1;
    fails(full.clone() + "Vertex 1: X:0 Y:0 Z:0", &format!(", line {next_line}{vertices}"));
    let overfull = full + "Face 8: A:0 B:0 C:0";
    Effect::with_mesh("solid", &overfull).fails_with(&format!("mesh, line {next_line}{faces}"));
    shows_the_cube("more faces than a solid may have", overfull);
}

#[test]
fn names_a_file_with_no_mesh() {
    for file in [
        &b""[..],
        b"Ambient light color: Red=0 Green=0 Blue=0\n",
        b"MM\x02\x00\x80\xff\n\x01",
        b"solid a\n facet normal 0 0 1\n  outer loop\n   vertex 0 0 0\n   vertex 1.5e1 0 0\n   vertex -1 1 0\n",
        b"ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nelement face 0\nend_header\n0 0 0\n",
        b"OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n",
        b"  0\nSECTION\n  0\nVERTEX\n 10\n0.0\n",
        b"MD5Version 10\nvert 0 ( 0 0 ) 0 1\nVertex 1 0 0 0\nFace 1 1 2 3\n",
    ] {
        fails(file, ": no mesh: the file is not .ASC or OBJ, or has no vertices");
    }
    Effect::new("dots", "absent.asc").fails_with("absent.asc: file not found");
}
