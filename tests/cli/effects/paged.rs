//! What the three page-flipping effects share: pace, whole pictures and clipping.

use std::fs;

use super::shapes::Shape;
use super::{CUBE, Effect, Picture, assert_steps};
use crate::support::repository;

const PROGRAMS: [&str; 3] = ["balls", "lines", "solid"];

#[test]
fn the_cube_takes_one_step_a_frame_at_the_default_speed() {
    for program in PROGRAMS {
        let effect = Effect::with_mesh(program, CUBE);
        let frames = effect.frames("", 361);
        assert!(frames.windows(2).all(|pair| pair[0] != pair[1]), "{program} repeats a frame");
        assert!(frames[360] == frames[0], "{program} is not round after 360 frames");
    }
}

#[test]
fn a_slow_machine_shows_the_same_whole_pictures_for_longer() {
    for program in PROGRAMS {
        let effect = Effect::with_mesh(program, CUBE);
        let mut slow = effect.frames("--speed 2", 40);
        slow.dedup();
        assert!((3..=20).contains(&slow.len()), "{program}: {} steps", slow.len());
        assert_steps(program, &slow, effect.steps(20));
    }
}

#[test]
fn a_thousand_faces_take_ten_steps_a_second() {
    for program in PROGRAMS {
        let mut second = Effect::with_mesh(program, Shape::torus(25, 20).obj()).frames("", 70);
        second.dedup();
        assert!(second.len() > 10, "{program}: {} steps", second.len());
    }
}

#[test]
fn the_largest_mesh_fits_in_memory() {
    let obj = Shape::torus(80, 50).obj() + &"v 0 0 0\n".repeat(4000);
    for program in PROGRAMS {
        assert!(Effect::with_mesh(program, &obj).steps(1)[0].len() > 5000, "{program}");
    }
}

#[test]
fn the_meshes_that_we_ship_load() {
    for mesh in ["football.obj", "knot.obj", "torus.obj"] {
        let effect = Effect::with_mesh("solid", fs::read(repository("guest").join(mesh)).unwrap());
        assert!(effect.steps(1)[0].len() > 5000, "{mesh}");
    }
}

#[test]
fn each_prints_its_usage() {
    for program in PROGRAMS {
        Effect::new(program, "").fails_with(&format!("usage: {program} MESH.asc|MESH.obj"));
    }
}

/// Meshes hardly reach the screen's edge, so a program of our own draws there.
#[test]
fn a_drawing_over_the_edge_is_the_same_drawing_cut_off() {
    let draw_at = |x: i32, y: i32| {
        Effect::from_source(&format!("X equ {x}\nY equ {y}\n{}", include_str!("clipping.asm"))).steps(1)
    };
    let whole = draw_at(160, 100).remove(0);
    for (x, y) in [(0, 0), (319, 199), (-5, 195), (325, 4)] {
        let moved = whole.iter().map(|(&(column, row), &colour)| ((column - 160 + x, row - 100 + y), colour));
        let cut: Picture = moved.filter(|((x, y), _)| (0..320).contains(x) && (0..200).contains(y)).collect();
        assert!(draw_at(x, y)[0].keys().eq(cut.keys()), "at {x},{y}");
    }
}
