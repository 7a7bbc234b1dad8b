//! `dots.com` against the model: motion, timing and placement.

use super::model::{self, CUBE_POINTS, Vertex};
use super::{CUBE, Effect, assert_steps, point_cloud};

/// Points that fill a sphere's surface evenly.
fn sphere(count: usize, radius: f64, centre: f64) -> Vec<Vertex> {
    let point = |number: usize| {
        let z = 1.0 - (2 * number + 1) as f64 / count as f64;
        let (ring, turn) = ((1.0 - z * z).sqrt(), number as f64 * 2.399_963);
        [ring * turn.cos(), ring * turn.sin(), z].map(|value| centre + radius * value)
    };
    (0..count).map(point).collect()
}

#[track_caller]
fn is_placed_like_the_model(what: &str, vertices: &[Vertex]) {
    let shown = Effect::with_mesh("dots", point_cloud(vertices)).steps(20);
    assert_steps(what, &shown, model::dots(&model::place(vertices)));
}

#[test]
fn the_cube_turns_one_degree_a_frame_at_the_default_speed() {
    assert_steps("cube", &Effect::with_mesh("dots", CUBE).frames("--speed 20", 362), model::dots(&CUBE_POINTS));
}

#[test]
fn the_cube_turns_no_faster_on_a_fast_machine() {
    assert_steps("cube", &Effect::with_mesh("dots", CUBE).frames("--speed 400", 362), model::dots(&CUBE_POINTS));
}

#[test]
fn a_mesh_stays_as_written_from_radius_32_to_127() {
    for radius in [31.49, 31.5, 127.49, 127.5] {
        is_placed_like_the_model(&format!("radius {radius}"), &[[0.0, -radius, 0.0], [10.5, -0.5, -20.5]]);
    }
    is_placed_like_the_model("just past 127", &[[127.0, 1.0, 0.0], [3.0, 4.0, 5.0]]);
}

#[test]
fn any_other_is_centred_and_scaled() {
    for (radius, centre) in [(0.001, 0.0), (1.0, 0.3), (9.0, 4000.0), (250_000.0, -100_000.0), (9e8, 0.0)] {
        is_placed_like_the_model(&format!("radius {radius} at {centre}"), &sphere(20, radius, centre));
    }
    is_placed_like_the_model("exact halves", &[[16.0, 0.0, 0.0], [-16.0, 0.0, 0.0], [1.0, 0.0, 0.0], [-3.0, 0.0, 0.0]]);
    is_placed_like_the_model("one point", &[[500.0, 500.0, 500.0]]);
    is_placed_like_the_model("the origin", &[[0.0; 3]; 2]);
}

/// A step takes several frames, and drawing it takes longer than the beam is away.
#[test]
fn eight_thousand_dots_never_tear() {
    let vertices: Vec<_> = sphere(8000, 125.0, 0.0).iter().map(|vertex| vertex.map(f64::round)).collect();
    let mut shown = Effect::with_mesh("dots", point_cloud(&vertices)).frames("", 40);
    shown.dedup();
    assert!(shown.len() > 2);
    assert_steps("sphere", &shown, model::dots(&model::place(&vertices)));
}

#[test]
fn prints_its_usage() {
    Effect::new("dots", "").fails_with("usage: dots MESH.asc|MESH.obj");
}
