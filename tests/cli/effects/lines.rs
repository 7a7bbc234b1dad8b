//! `lines.com`: the flagged edges, and no others.

use super::model::{self, CUBE_POINTS, Point};
use super::shapes::Shape;
use super::{CUBE, Effect, Picture};

type Segment = [(f64, f64); 2];

fn distance_to([(ax, ay), (bx, by)]: Segment, (x, y): (f64, f64)) -> f64 {
    let (dx, dy) = (bx - ax, by - ay);
    let along = (((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy).max(1.0)).clamp(0.0, 1.0);
    (x - ax - along * dx).hypot(y - ay - along * dy)
}

/// Asserts that each edge is drawn from end to end, and that every pixel is on one.
#[track_caller]
fn assert_edges(steps: &[Picture], edges: &[[Point; 2]]) {
    for (step, picture) in (1..).zip(steps) {
        let on_screen = |point| model::project(model::rotate(point, step));
        let segments: Vec<Segment> =
            edges.iter().map(|edge| edge.map(on_screen).map(|(x, y)| (x.into(), y.into()))).collect();
        for &(x, y) in picture.keys() {
            let on_an_edge = segments.iter().any(|&edge| distance_to(edge, (x.into(), y.into())) < 1.0);
            assert!(on_an_edge, "step {step}: {x},{y} is on no edge");
        }
        for [(ax, ay), (bx, by)] in segments {
            let length = (bx - ax).abs().max((by - ay).abs()).max(1.0);
            for along in (0..=length as i32).map(|pixel| f64::from(pixel) / length) {
                let pixel = ((ax + along * (bx - ax)).round() as i32, (ay + along * (by - ay)).round() as i32);
                assert!(picture.contains_key(&pixel), "step {step}: a gap at {pixel:?}");
            }
        }
    }
}

/// The pairs of corners that differ on one axis only.
fn cube_edges(corners: [Point; 8]) -> Vec<[Point; 2]> {
    let pairs = corners.into_iter().flat_map(|a| corners.map(|b| [a, b]));
    let edges: Vec<_> = pairs.filter(|[a, b]| a < b && (0..3).filter(|&i| a[i] != b[i]).count() == 1).collect();
    assert_eq!(edges.len(), 12);
    edges
}

#[test]
fn the_cube_has_its_twelve_edges_and_no_diagonal() {
    assert_edges(&Effect::with_mesh("lines", CUBE).steps(360), &cube_edges(CUBE_POINTS));
}

#[test]
fn polygons_show_their_outlines_only() {
    let corners = CUBE_POINTS.map(|corner| corner.map(|value| 60 * value.signum()));
    assert_edges(&Effect::with_mesh("lines", Shape::cube(60.0).obj()).steps(40), &cube_edges(corners));
}

#[test]
fn each_flag_names_its_own_edge_and_a_missing_one_means_visible() {
    let [a, b, c] = [[90, 0, 0], [0, 90, 0], [0, 0, 90]];
    let decoy = "Vertex 0: X:1 Y:2 Z:3\n";
    let vertices = "Vertex 0: X:90 Y:0 Z:0\nVertex 1: X:0 Y:90 Z:0\nVertex 2: X:0 Y:0 Z:90\n";
    for (flags, edges) in [
        ("AB:1 BC:0 CA:0", &[[a, b]][..]),
        ("AB:0 BC:1 CA:0", &[[b, c]]),
        ("AB:0 BC:0", &[[c, a]]),
        ("AB:", &[[a, b], [b, c], [c, a]]),
    ] {
        let file = format!("{decoy}{vertices}Face 0: A:0 B:1 C:2 {flags}\n");
        assert_edges(&Effect::with_mesh("lines", file).steps(20), edges);
    }
}

#[test]
fn a_path_shows_an_edge_between_each_two_of_its_vertices() {
    let [a, b, c, d] = [[90, 0, 0], [0, 90, 0], [0, 0, 90], [-60, -60, 0]];
    let vertices = "v 90 0 0\nv 0 90 0\nv 0 0 90\nv -60 -60 0\nvt 0 0\n";
    for (lines, edges) in [
        ("l 1 2", &[[a, b]][..]),
        ("l 1 2 3 4\nl 3\nl", &[[a, b], [b, c], [c, d]]),
        ("L -1/1 \\\n -4/1 # a remark", &[[d, a]]),
        ("f 1 2 3\nl 3 4", &[[a, b], [b, c], [c, a], [c, d]]),
    ] {
        assert_edges(&Effect::with_mesh("lines", format!("{vertices}{lines}")).steps(10), edges);
    }
}

#[test]
fn says_when_there_is_nothing_to_draw() {
    Effect::with_mesh("lines", "v 1 2 3\n").fails_with("mesh: the mesh has no faces or lines; try dots.com");
    let unflagged = CUBE.replace("AB:1", "AB:0").replace("BC:1", "BC:0").replace("CA:1", "CA:0");
    Effect::with_mesh("lines", unflagged).fails_with("mesh: the mesh has no visible edges");
}
