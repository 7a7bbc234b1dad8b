//! `balls.com`: round balls, larger and in front when nearer.

use super::model::{self, Point};
use super::{Effect, Picture};

/// The first of these is gold and the second mint, the two ends of the palette.
const PAIR: [Point; 2] = [[-100, 0, 0], [100, 0, 0]];

fn pair() -> Vec<Picture> {
    Effect::with_mesh("balls", "v -100 0 0\nv 100 0 0\n").steps(360)
}

/// Which of the pair a colour belongs to. Deep shadow and the glint's white belong to neither.
fn owner([red, green, _]: [u8; 3]) -> Option<usize> {
    (red != green).then_some(usize::from(green > red))
}

fn distance((ax, ay): (i32, i32), (bx, by): (i32, i32)) -> f64 {
    f64::from(ax - bx).hypot(f64::from(ay - by))
}

#[test]
fn balls_are_round_and_grow_smoothly_as_they_come_nearer() {
    let mut radii = Vec::new();
    for (step, picture) in (1..).zip(pair()) {
        let turned = PAIR.map(|point| model::rotate(point, step));
        let middles = turned.map(model::project);
        if distance(middles[0], middles[1]) < 45.0 {
            continue;
        }
        for (middle, [_, _, nearness]) in middles.into_iter().zip(turned) {
            let reaches: Vec<_> =
                picture.keys().map(|&pixel| distance(pixel, middle)).filter(|&to| to < 22.0).collect();
            let radius = (reaches.len() as f64 / std::f64::consts::PI).sqrt();
            assert!(reaches.iter().all(|&reach| reach < radius + 0.5), "step {step}: not a disc");
            assert!((radius - 21.0 * 256.0 / (400 - nearness) as f64).abs() < 0.6, "step {step}: radius {radius}");
            radii.push((nearness, radius));
        }
    }
    radii.sort_by_key(|&(nearness, _)| nearness);
    assert!(radii.windows(2).all(|pair| (0.0..0.5).contains(&(pair[1].1 - pair[0].1))));
    assert!(radii.last().unwrap().1 > radii[0].1 * 1.4);
}

#[test]
fn the_nearer_ball_covers_the_farther() {
    let mut overlaps = [0, 0];
    for (step, picture) in (1..).zip(pair()) {
        let turned = PAIR.map(|point| model::rotate(point, step));
        let nearer = usize::from(turned[1][2] > turned[0][2]);
        let middles = turned.map(model::project);
        if distance(middles[0], middles[1]) < 15.0 {
            overlaps[nearer] += 1;
            let inside = picture.iter().filter(|&(&pixel, _)| distance(pixel, middles[nearer]) < 16.0);
            let owners: Vec<_> = inside.filter_map(|(_, &colour)| owner(colour)).collect();
            assert!(owners.len() > 500 && owners.iter().all(|&owner| owner == nearer), "step {step}");
        }
    }
    assert!(overlaps.iter().all(|&count| count > 0), "{overlaps:?}");
}
