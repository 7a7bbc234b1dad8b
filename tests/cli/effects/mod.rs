//! The programs in `guest/`, judged by the frames that they show.

mod asc;
mod balls;
mod dots;
mod keyboard;
mod lines;
mod model;
mod obj;
mod paged;
mod shapes;
mod solid;
mod sources;
mod stars;
mod stars640;

use std::collections::BTreeMap;
use std::fs;

use crate::support::{Outcome, Sandbox, repository};

/// The pixels of a frame that are not black.
type Picture = BTreeMap<(i32, i32), [u8; 3]>;

const CUBE: &str = include_str!("../../../guest/cube.asc");

/// One of the programs, in a folder of its own.
struct Effect {
    sandbox: Sandbox,
    command: String,
}

impl Effect {
    fn new(program: &str, arguments: &str) -> Effect {
        let sandbox = Sandbox::new();
        let name = format!("{program}.com");
        sandbox.write(&name, fs::read(repository("guest").join(&name)).unwrap());
        Effect { sandbox, command: format!("{name} {arguments}") }
    }

    fn with_mesh(program: &str, mesh: impl AsRef<[u8]>) -> Effect {
        let effect = Effect::new(program, "mesh");
        effect.sandbox.write("mesh", mesh);
        effect
    }

    /// A program of the test's own, with the library beside it.
    fn from_source(source: &str) -> Effect {
        let sandbox = Sandbox::new();
        for entry in fs::read_dir(repository("guest/lib")).unwrap().map(Result::unwrap) {
            sandbox.write(&format!("lib/{}", entry.file_name().display()), fs::read(entry.path()).unwrap());
        }
        sandbox.write("test.asm", source);
        Effect { sandbox, command: "test.asm".into() }
    }

    fn run(&self, options: &str) -> Outcome {
        self.sandbox.headless(&format!("--cpu 8086 {options} {}", self.command))
    }

    /// The first `count` frames from the one that first shows something.
    #[track_caller]
    fn frames(&self, options: &str, count: usize) -> Vec<Picture> {
        let mut start_up = 2;
        loop {
            let folder = tempfile::tempdir_in(self.sandbox.path("")).unwrap();
            let name = folder.path().file_name().unwrap().to_str().unwrap();
            let limit = start_up + count;
            self.run(&format!("{options} --frames {limit} --record {name}/%04d.png")).has_status(0).says_nothing();
            let frames = (1..=limit).map(|frame| picture(&self.sandbox, &format!("{name}/{frame:04}.png")));
            let frames: Vec<_> = frames.skip_while(Picture::is_empty).take(count).collect();
            if frames.len() == count {
                return frames;
            }
            assert!(start_up < 1000, "{} shows nothing", self.command);
            start_up *= 4;
        }
    }

    /// The first steps, on a machine fast enough to show a small mesh's in every frame.
    #[track_caller]
    fn steps(&self, count: usize) -> Vec<Picture> {
        self.frames("--speed 100", count)
    }

    #[track_caller]
    fn fails_with(&self, message: &str) {
        let outcome = self.run("--speed 400 --frames 100").has_status(1);
        assert_eq!(outcome.stdout.trim_end(), message);
    }
}

/// The names of the committed programs, without `.com`.
fn programs() -> Vec<String> {
    let names = fs::read_dir(repository("guest")).unwrap().map(|entry| entry.unwrap().file_name());
    let programs: Vec<_> = names.filter_map(|name| Some(name.to_str()?.strip_suffix(".com")?.to_owned())).collect();
    assert!(!programs.is_empty());
    programs
}

/// A captured frame. One in text mode counts as empty.
fn picture(sandbox: &Sandbox, name: &str) -> Picture {
    let png = sandbox.png(name);
    let width = match png.size() {
        (320, 200) => 320,
        (640, 480) => 640,
        _ => return Picture::new(),
    };
    let lit = (0..).zip(png.pixels).filter(|(_, colour)| *colour != [0; 3]);
    lit.map(|(index, colour)| ((index % width, index / width), colour)).collect()
}

/// Names the first step that differs, rather than printing every pixel of all of them.
#[track_caller]
fn assert_steps(what: &str, shown: &[Picture], expected: impl IntoIterator<Item = Picture>) {
    let mut expected = expected.into_iter();
    for (step, shown) in (1..).zip(shown) {
        let expected = expected.next().unwrap();
        let differs = |place: &&(i32, i32)| shown.get(place) != expected.get(place);
        let wrong: Vec<_> = shown.keys().chain(expected.keys()).filter(differs).take(10).collect();
        assert!(wrong.is_empty(), "{what}: step {step} differs at {wrong:?}");
    }
}

/// An .ASC file of vertices alone.
fn point_cloud(vertices: &[model::Vertex]) -> String {
    let lines = vertices.iter().enumerate().map(|(number, [x, y, z])| format!("Vertex {number}: X:{x} Y:{y} Z:{z}\n"));
    format!("Tri-mesh, Vertices: {} Faces: 0\nVertex list:\n{}", vertices.len(), lines.collect::<String>())
}
