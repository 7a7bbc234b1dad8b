//! Meshes for the tests to write as OBJ, and where exact arithmetic puts them on the screen.

use std::f64::consts::TAU;

use super::model::Vertex;

#[derive(Clone, Default)]
pub(super) struct Shape {
    /// Polygons, each with the one place on the texture that all its corners use.
    pub(super) faces: Vec<(Vec<Vertex>, Option<[f64; 2]>)>,
}

impl Shape {
    pub(super) fn polygon(corners: &[Vertex]) -> Shape {
        Shape { faces: vec![(corners.to_vec(), None)] }
    }

    /// A surface of `columns` by `rows` squares, from a function of two angles.
    fn grid(columns: usize, rows: usize, point: impl Fn(f64, f64) -> Vertex) -> Shape {
        let at = |i: usize, j: usize| {
            point(TAU * (i % columns) as f64 / columns as f64, TAU * (j % rows) as f64 / rows as f64)
        };
        let square = |(i, j)| (vec![at(i, j), at(i + 1, j), at(i + 1, j + 1), at(i, j + 1)], None);
        Shape { faces: (0..columns).flat_map(|i| (0..rows).map(move |j| (i, j))).map(square).collect() }
    }

    pub(super) fn torus(columns: usize, rows: usize) -> Shape {
        Shape::grid(columns, rows, |ring, tube| {
            let reach = 85.0 + 40.0 * tube.cos();
            [reach * ring.cos(), reach * ring.sin(), 40.0 * tube.sin()]
        })
    }

    pub(super) fn cube(half_side: f64) -> Shape {
        let side = |(axis, sign): (usize, f64)| {
            let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|(a, b)| {
                let mut corner = [sign, a * sign, b].map(|value| value * half_side);
                corner.rotate_right(axis);
                corner
            });
            (corners.to_vec(), None)
        };
        Shape { faces: (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]).map(side).collect() }
    }

    pub(super) fn painted(mut self, uv: [f64; 2]) -> Shape {
        self.faces.iter_mut().for_each(|face| face.1 = Some(uv));
        self
    }

    /// Winds every `nth` face the other way.
    pub(super) fn flipped(mut self, nth: usize) -> Shape {
        self.faces.iter_mut().step_by(nth).for_each(|face| face.0[1..].reverse());
        self
    }

    pub(super) fn and(mut self, other: Shape) -> Shape {
        self.faces.extend(other.faces);
        self
    }

    pub(super) fn obj(&self) -> String {
        let mut numbers = std::collections::HashMap::new();
        let mut text = String::new();
        for (corners, uv) in &self.faces {
            let mut face = String::from("f");
            for [x, y, z] in corners {
                let next = numbers.len() + 1;
                let number = numbers.entry(format!("v {x:.4} {y:.4} {z:.4}\n")).or_insert_with_key(|line| {
                    text += line;
                    next
                });
                face += &format!(" {number}{}", if uv.is_some() { "/-1" } else { "" });
            }
            text += &uv.map_or(String::new(), |[u, v]| format!("vt {u} {v}\n"));
            text += &(face + "\n");
        }
        text
    }

    /// Each face as the corners that `step` shows. All must be convex.
    pub(super) fn on_screen(&self, step: usize) -> Vec<Vec<Projected>> {
        self.faces.iter().map(|face| face.0.iter().map(|&corner| Projected::new(corner, step)).collect()).collect()
    }
}

#[derive(Clone, Copy)]
pub(super) struct Projected {
    x: f64,
    y: f64,
    distance: f64,
}

impl Projected {
    pub(super) fn new([x, y, z]: Vertex, step: usize) -> Projected {
        let (sin, cos) = (90.0 - step as f64).to_radians().sin_cos();
        let pair = |a: f64, b: f64| (a * cos - b * sin, a * sin + b * cos);
        let (y, z) = pair(y, z);
        let (x, z) = pair(x, z);
        let (x, y) = pair(x, y);
        let distance = 400.0 - z;
        Projected { x: 160.0 - 256.0 * x / distance, y: 100.0 - 256.0 * y / distance, distance }
    }

    pub(super) fn pixel(self) -> (i32, i32) {
        (self.x.round() as i32, self.y.round() as i32)
    }
}

/// How far from the eye a face is at a place on the screen, if it covers the place.
pub(super) fn distance_at(face: &[Projected], x: f64, y: f64) -> Option<f64> {
    face[1..].windows(2).find_map(|pair| {
        let [a, b, c] = [face[0], pair[0], pair[1]];
        let area = |p: Projected, q: Projected| (p.x - x) * (q.y - y) - (p.y - y) * (q.x - x);
        let weights = [area(b, c), area(c, a), area(a, b)];
        let whole: f64 = weights.iter().sum();
        let inside = whole.abs() > 1e-6 && weights.iter().all(|weight| weight / whole >= 0.0);
        inside.then(|| whole / (weights[0] / a.distance + weights[1] / b.distance + weights[2] / c.distance))
    })
}
