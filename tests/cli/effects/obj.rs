//! The OBJ loader: files as tools write them, and broken ones.

use super::shapes::Shape;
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
fn a_face_may_come_before_its_vertices_and_texture_coordinates() {
    let (uvs, face) = ("vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n", "f 1/1 2/2 3/3 4/4\n");
    for program in ["dots", "lines", "solid"] {
        let in_order = Effect::with_mesh(program, format!("{VERTICES}{uvs}{face}")).steps(2);
        for file in [format!("{face}{VERTICES}{uvs}\x1a"), format!("{VERTICES}{face}{uvs}").replace('\n', "\r\n")] {
            assert_steps(&format!("{program}: {file}"), &Effect::with_mesh(program, &file).steps(2), in_order.clone());
        }
    }
    let path = Effect::with_mesh("lines", format!("{VERTICES}l 1 2 4\n")).steps(2);
    assert_steps("a path", &Effect::with_mesh("lines", format!("l 1 2 4\n{VERTICES}")).steps(2), path);
    Effect::with_mesh("lines", format!("f 1 2 3\nf 1 2 40000\n{VERTICES}"))
        .fails_with("mesh, line 2: the face uses a missing vertex");
}

/// 4,900 four-sided faces are 9,800 triangles, which only a solid needs to hold.
#[test]
fn an_effect_is_limited_only_by_what_it_draws() {
    let torus = Shape::torus(70, 70).obj();
    let only =
        |starts: &[char]| torus.split_inclusive('\n').filter(|line| line.starts_with(starts)).collect::<String>();
    let outline = |face: &str| format!("l{} {}\n", face[1..].trim_end(), face.split_whitespace().nth(1).unwrap());
    let paths = only(&['v']) + &only(&['f']).lines().map(outline).collect::<String>();
    // At this speed a step takes less than a frame.
    let first_step = |program, file: &str| Effect::with_mesh(program, file).frames("--speed 5000", 1);
    for program in ["dots", "balls"] {
        assert_steps(program, &first_step(program, &torus), first_step(program, &only(&['v'])));
    }
    // Where lines cross, the one drawn later gives the colour, and the order differs.
    assert!(first_step("lines", &torus)[0].keys().eq(first_step("lines", &paths)[0].keys()));
}

#[test]
fn states_its_limits() {
    for (program, line, count, cause) in [
        ("dots", "v 0 0 0\n", 7997, "too many vertices: the limit is 8,000"),
        ("dots", "f 1 2 3 4\n", 16_001, "too many faces: the limit is 32,000 triangles"),
        ("dots", "vt 0\n", 64_001, "too many texture coordinates: the limit is 64,000"),
        ("solid", "f 1 2 3 4\n", 4001, "too many faces: the limit is 8,000 triangles"),
        ("solid", "vt 0 0\n", 24_001, "too many texture coordinates: the limit is 24,000"),
    ] {
        let file = VERTICES.to_owned() + &line.repeat(count);
        Effect::with_mesh(program, file).fails_with(&format!("mesh, line {}: {cause}", count + 4));
    }
    let pairs = (1..=300).flat_map(|from| (1..from).map(move |to| format!("l {from} {to}\n")));
    let file = "v 0 0 0\n".repeat(300) + &pairs.take(32_001).collect::<String>();
    Effect::with_mesh("lines", file).fails_with("mesh, line 32301: too many edges: the limit is 32,000");
}
