//! The OBJ loader: files as tools write them, and broken ones.

use super::{Effect, assert_steps};

const VERTICES: &str = "v -50 -50 0\nv 50 -50 0\nv 50 50 0\nv -50 50 20\n";

#[test]
fn reads_every_form_of_a_face_and_a_vertex() {
    let square = Effect::with_mesh("lines", format!("{VERTICES}f 1 2 3 4\n")).steps(3);
    let extras = "vt 0 0\nvt 1\nvt 1 1 0\nvn 0 0 1\ng square\nusemtl v 1\ns off\n";
    let faces = [
        "f 1/1 2/2 3/3 4/1",
        "f 1/1/1 2/2/1 3/3/1 4/1/1",
        "f 1//1 2//1 3//1 4//1",
        "f 1/ 2// 3/1/ 4",
        "f -4/-3/-1 -3/-2/-1 -2/-1/-1 -1/-1/-1",
        "F\t1  2 3 4 # a square",
        "f 1 2 \\\r\n 3\\\n4",
    ];
    let vertices = [
        VERTICES.replace('\n', " 1.0\r\n"),
        VERTICES.replace('\n', " 0.5 0.5 0.5\n"),
        VERTICES.replace("50", "5,0e1"),
        format!("\u{feff}# Vertex 1: a remark\nmtllib a.mtl\no Face 1\n{VERTICES}"),
    ];
    let files = faces.map(|face| format!("{VERTICES}{extras}{face}")).into_iter();
    for file in files.chain(vertices.map(|vertices| vertices + "f 1 2 3 4")) {
        assert_steps(&file, &Effect::with_mesh("lines", &file).steps(3), square.clone());
    }
}

#[test]
fn names_the_cause_and_the_line() {
    for (line, cause) in [
        ("v 1 2", "the vertex has fewer than three coordinates"),
        ("v 1 2 3x", "malformed number"),
        ("vt", "malformed number"),
        ("f 1 2", "the face has fewer than three corners"),
        ("f 1 2 three", "malformed number"),
        ("f 1 2 3.5", "malformed number"),
        ("f 1 2 5", "the face uses a missing vertex"),
        ("f 0 1 2", "the face uses a missing vertex"),
        ("f 1 2 -5", "the face uses a missing vertex"),
        ("f 1 2 65539", "the face uses a missing vertex"),
        ("f 1/1 2/1 3/1", "the face uses a missing texture coordinate"),
    ] {
        Effect::with_mesh("dots", format!("{VERTICES}{line}\n")).fails_with(&format!("mesh, line 5: {cause}"));
    }
}

#[test]
fn states_its_limits() {
    for (line, count, cause) in [
        ("v 0 0 0\n", 7997, "too many vertices: the limit is 8,000"),
        ("f 1 2 3 4\n", 4001, "too many faces: the limit is 8,000 triangles"),
        ("vt 0 0\n", 24_001, "too many texture coordinates: the limit is 24,000"),
    ] {
        let file = VERTICES.to_owned() + &line.repeat(count);
        Effect::with_mesh("dots", file).fails_with(&format!("mesh, line {}: {cause}", count + 4));
    }
}
