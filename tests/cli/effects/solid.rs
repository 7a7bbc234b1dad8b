//! `solid.com` against exact geometry.

use super::shapes::{Projected, Shape, distance_at};
use super::{Effect, Picture};

/// Places on the texture: the middle of a gold disc, and plain blue beside it.
const GOLD: [f64; 2] = [0.375, 0.125];
const BLUE: [f64; 2] = [0.29, 0.04];

/// Pixels this close to an outline may fall either way.
const MARGIN: f64 = 0.1;

fn is_gold([red, _, blue]: [u8; 3]) -> bool {
    red > blue
}

fn steps(shape: &Shape, count: usize) -> impl Iterator<Item = (usize, Picture)> {
    (1..).zip(Effect::with_mesh("solid", shape.obj()).steps(count))
}

fn pixels() -> impl Iterator<Item = (i32, i32)> {
    (70..250).flat_map(|x| (10..190).map(move |y| (x, y)))
}

/// How far away the nearest face is, at the pixel and just beside it on every side.
fn around(faces: &[Vec<Projected>], (x, y): (i32, i32)) -> [f64; 5] {
    [(0.0, 0.0), (-MARGIN, -MARGIN), (MARGIN, -MARGIN), (-MARGIN, MARGIN), (MARGIN, MARGIN)].map(|(dx, dy)| {
        let distances = faces.iter().filter_map(|face| distance_at(face, f64::from(x) + dx, f64::from(y) + dy));
        distances.fold(f64::INFINITY, f64::min)
    })
}

/// Asserts that `drawn` covers the same pixels as `exact`, with no crack.
#[track_caller]
fn assert_covers(drawn: &Shape, exact: &Shape, count: usize) {
    for (step, picture) in steps(drawn, count).step_by(7) {
        let faces = exact.on_screen(step);
        let mut wrong = pixels().filter(|&pixel| {
            let lit = picture.contains_key(&pixel);
            around(&faces, pixel).iter().all(|distance| distance.is_finite() != lit)
        });
        assert_eq!(wrong.next(), None, "step {step}");
    }
}

/// Asserts that wherever one of the two is clearly in front, it shows.
#[track_caller]
fn assert_nearest_shows(gold: Shape, blue: Shape) {
    let mut checked = 0;
    for (step, picture) in steps(&gold.clone().painted(GOLD).and(blue.clone().painted(BLUE)), 180).step_by(7) {
        let (gold, blue) = (gold.on_screen(step), blue.on_screen(step));
        for (&pixel, &colour) in &picture {
            let (shown, other) = if is_gold(colour) { (&gold, &blue) } else { (&blue, &gold) };
            let nearest_shown = around(shown, pixel).into_iter().fold(f64::INFINITY, f64::min);
            let farthest_other = around(other, pixel).into_iter().fold(0.0, f64::max);
            assert!(nearest_shown <= farthest_other + 1.0, "step {step}: a hidden face shows at {pixel:?}");
            checked += 1;
        }
    }
    assert!(checked > 50_000);
}

#[test]
fn there_are_no_cracks() {
    let torus = Shape::torus(12, 6);
    assert_covers(&torus, &torus, 100);
}

#[test]
fn a_cube_inside_another_stays_hidden_however_they_are_wound() {
    let inner = Shape::cube(55.0);
    let outer = Shape::cube(60.0);
    for outer in [outer.clone(), outer.clone().flipped(1), outer.flipped(2)] {
        let shape = outer.painted(BLUE).and(inner.clone().flipped(3).painted(GOLD));
        for (step, picture) in steps(&shape, 120) {
            assert!(picture.len() > 5000 && !picture.into_values().any(is_gold), "step {step}");
        }
    }
}

#[test]
fn faces_that_cut_through_each_other_show_the_nearer() {
    let sheet = Shape::polygon(&[[-80.0, -80.0, -40.0], [80.0, -80.0, 40.0], [80.0, 80.0, 40.0], [-80.0, 80.0, -40.0]]);
    let blade = Shape::polygon(&[[0.0, -110.0, -50.0], [30.0, 100.0, -60.0], [-20.0, 0.0, 120.0]]);
    assert_nearest_shows(sheet.clone(), blade);
    assert_nearest_shows(sheet, Shape::cube(50.0).flipped(1));
}

#[test]
fn an_open_box_shows_its_inside() {
    let mut open = Shape::cube(60.0);
    open.faces.remove(4);
    assert_nearest_shows(Shape::cube(30.0), open);
}

#[test]
fn winding_and_collapsed_faces_change_neither_shape_nor_light() {
    let torus = Shape::torus(16, 10).painted(BLUE);
    let [a, b] = [0, 1].map(|corner| torus.faces[0].0[corner]);
    let untidy = torus.clone().flipped(3).and(Shape::polygon(&[a, a, b])).and(Shape::polygon(&[b, b, b]));
    for ((step, tidy), (_, untidy)) in steps(&torus, 30).zip(steps(&untidy, 30)) {
        assert!(tidy.keys().eq(untidy.keys()), "step {step}");
        let alike = |(a, b): (&[u8; 3], &[u8; 3])| (0..3).all(|part| a[part].abs_diff(b[part]) <= 25);
        assert!(tidy.values().zip(untidy.values()).all(alike), "step {step}");
    }
}

#[test]
fn the_lamp_is_at_the_upper_left_on_both_sides_of_a_face() {
    let sheet = Shape::polygon(&[[-60.0, -60.0, 0.0], [60.0, -60.0, 0.0], [60.0, 60.0, 0.0], [-60.0, 60.0, 0.0]]);
    let brightness = |picture: &Picture, pixel| picture[&pixel].map(i32::from).iter().sum::<i32>();
    let face_on = |shape: Shape| steps(&shape.painted(BLUE), 90).last().unwrap().1;
    let (front, back) = (face_on(sheet.clone()), face_on(sheet.flipped(1)));
    assert!((brightness(&front, (160, 100)) - brightness(&back, (160, 100))).abs() < 20);
    let ring = face_on(Shape::torus(16, 10));
    assert!(brightness(&ring, (112, 52)) > brightness(&ring, (208, 148)) + 150);
}

#[test]
fn a_hollow_polygon_keeps_its_hollow() {
    let flat =
        |corners: &[(f64, f64)]| Shape::polygon(&corners.iter().map(|&(x, y)| [x, y, x / 4.0]).collect::<Vec<_>>());
    let block = |left, right, top| flat(&[(left, -70.0), (right, -70.0), (right, top), (left, top)]);
    let blocks = block(-70.0, -30.0, 70.0).and(block(-30.0, 30.0, -30.0)).and(block(30.0, 70.0, 70.0));
    let right_half = [(70.0, -70.0), (70.0, 70.0), (30.0, 70.0), (30.0, -30.0)];
    let left_half = right_half.iter().rev().map(|&(x, y)| (-x, y));
    let u_shape = flat(&right_half.into_iter().chain(left_half).collect::<Vec<_>>());
    assert_covers(&u_shape, &blocks, 100);
    assert_covers(&u_shape.flipped(1), &blocks, 100);
}

/// Without perspective, the discs of so large a face would be several pixels off.
#[test]
fn the_texture_follows_the_files_u_and_v_in_perspective() {
    let obj = "v -85 -85 0\nv 85 -85 0\nv 85 85 0\nv -85 85 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n";
    let asc = "Vertex 0: X:-85 Y:-85 Z:0 U:0 V:0\nVertex 1: X:85 Y:-85 Z:0 U:1 V:0\n\
               Vertex 2: X:85 Y:85 Z:0 U:1 V:1\nVertex 3: X:-85 Y:85 Z:0 U:0 V:1\n\
               Face 0: A:0 B:1 C:2\nFace 1: A:0 B:2 C:3\n";
    for file in [obj, asc] {
        let picture = Effect::with_mesh("solid", file).steps(55).pop().unwrap();
        for (column, row) in (0..4).flat_map(|column| (0..4).map(move |row| (column, row))) {
            let gold_at = |offset: f64| {
                let [x, y] = [column, row].map(|tile| (f64::from(tile) + 0.5 + offset) * 170.0 / 4.0 - 85.0);
                let [red, _, blue] = picture[&Projected::new([x, y, 0.0], 55).pixel()];
                red > blue.saturating_add(20)
            };
            assert_eq!(gold_at(0.0), (column + row) % 2 == 1, "tile {column},{row}");
            assert_eq!([-0.2, 0.2].map(gold_at), [false; 2], "tile {column},{row}");
        }
    }
}

#[test]
fn a_mesh_without_u_and_v_gets_a_mapping() {
    for (step, picture) in steps(&Shape::cube(60.0), 20) {
        let gold = picture.values().filter(|&&colour| is_gold(colour)).count();
        assert!((picture.len() / 50..picture.len() / 5).contains(&gold), "step {step}");
    }
}

#[test]
fn says_when_there_is_nothing_to_draw() {
    Effect::with_mesh("solid", "v 1 2 3\n").fails_with("mesh: the mesh has no faces; try lines.com or dots.com");
}
