//! A picture of one frame, coloured by the routine that ran at each position of the beam.
//!
//! Programmers used to get it by changing the border's colour as each routine began.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use vgarun_machine::{Machine, cp437};
use vgarun_vga::Raster;

use super::{Profile, Routine};
use crate::Symbols;

type Colour = [u8; 3];

/// For the busiest routines. They stay distinct for most people who are colour-blind.
const COLOURS: [Colour; 8] = [
    [230, 159, 0],
    [86, 180, 233],
    [0, 158, 115],
    [240, 228, 66],
    [0, 114, 178],
    [213, 94, 0],
    [204, 121, 167],
    [255, 255, 255],
];
const OTHER_ROUTINES: Colour = [150, 150, 150];
const WAITING: Colour = [64, 64, 72];
const TEXT: Colour = [230, 230, 230];

/// In pixels.
const GLYPH: (usize, usize) = (8, 16);
const LEGEND_ROW: usize = 22;
const MARGIN: usize = 16;
const LONGEST_NAME: usize = 40;
/// No frame has as many dots, so any more changes of routine could not be shown.
const MOST_CHANGES: usize = 1 << 22;

/// Follows the frame in progress, and keeps the one to show.
pub(super) struct Beam {
    present: Frame,
    /// The last that finished, or the last in graphics if there was one.
    kept: Option<Frame>,
}

struct Frame {
    number: u64,
    raster: Raster,
    /// The tick at which each routine took over. The first is from before the frame.
    routines: Vec<(u64, Routine)>,
    waits: Vec<Range<u64>>,
}

/// What a dot is coloured by.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Activity {
    Routine(Routine),
    Waiting,
}

/// A picture with its legend.
pub struct BeamPicture {
    /// In pixels.
    pub width: usize,
    /// Red, green and blue for each pixel, row by row.
    pub pixels: Vec<[u8; 3]>,
}

impl Beam {
    pub(super) fn new(machine: &Machine) -> Beam {
        Beam { present: Frame::begin(machine, Routine::At(machine.registers().location())), kept: None }
    }

    #[inline]
    pub(super) fn note_routine(&mut self, tick: u64, routine: Routine) {
        let routines = &mut self.present.routines;
        if routines.last().is_some_and(|last| last.1 != routine) {
            routines.truncate(MOST_CHANGES);
            routines.push((tick, routine));
        }
    }

    pub(super) fn note_wait(&mut self, ticks: Range<u64>) {
        match self.present.waits.last_mut() {
            Some(last) if last.end == ticks.start => last.end = ticks.end,
            _ => self.present.waits.push(ticks),
        }
    }

    pub(super) fn end_frame(&mut self, machine: &Machine) {
        let (_, routine) = self.present.routines[self.present.routines.len() - 1];
        let finished = std::mem::replace(&mut self.present, Frame::begin(machine, routine));
        if !finished.raster.is_text || self.kept.as_ref().is_none_or(|kept| kept.raster.is_text) {
            self.kept = Some(finished);
        }
    }
}

impl Frame {
    fn begin(machine: &Machine, routine: Routine) -> Frame {
        let (number, raster) = (machine.frames() + 1, machine.vga().raster());
        Frame { number, raster, routines: vec![(0, routine)], waits: Vec::new() }
    }

    /// What went on as the beam passed each dot.
    fn activities(&self) -> Vec<Activity> {
        let (dots, ticks) = (u64::from(self.raster.size.0 * self.raster.size.1), &self.raster.ticks);
        let activity = |tick: u64| {
            let wait = self.waits.get(self.waits.partition_point(|wait| wait.end <= tick));
            let (_, routine) = self.routines[self.routines.partition_point(|change| change.0 <= tick) - 1];
            if wait.is_some_and(|wait| wait.contains(&tick)) { Activity::Waiting } else { Activity::Routine(routine) }
        };
        (0..dots).map(|dot| activity(ticks.start + dot * (ticks.end - ticks.start) / dots)).collect()
    }
}

impl Profile {
    /// The last whole frame, or the last in a graphics mode if there was one. It has a pixel for each dot of the beam's
    /// way, from the start of vertical retrace on, and is darker outside the picture. `None` before the first has ended.
    pub fn picture(&self, symbols: &Symbols) -> Option<BeamPicture> {
        let frame = self.beam.as_ref()?.kept.as_ref()?;
        let activities = frame.activities();
        let mut dots = BTreeMap::<Activity, usize>::new();
        activities.iter().for_each(|&activity| *dots.entry(activity).or_default() += 1);
        let waiting = dots.remove(&Activity::Waiting);
        let mut ranked = Vec::from_iter(dots);
        ranked.sort_by_key(|&(_, dots)| Reverse(dots));
        let others =
            ranked.split_off(ranked.len().min(COLOURS.len())).into_iter().map(|other| other.1).reduce(|a, b| a + b);

        let (mut colours, mut legend) = (BTreeMap::from([(Activity::Waiting, WAITING)]), Vec::new());
        for ((activity, dots), colour) in ranked.into_iter().zip(COLOURS) {
            colours.insert(activity, colour);
            if let Activity::Routine(routine) = activity {
                legend.push((colour, dots, routine.name(symbols).chars().take(LONGEST_NAME).collect()));
            }
        }
        legend.extend(others.map(|dots| (OTHER_ROUTINES, dots, "other routines".to_owned())));
        legend.extend(waiting.map(|dots| (WAITING, dots, "waiting for retrace".to_owned())));
        let share = |dots: usize| 100.0 * dots as f64 / activities.len() as f64;
        let legend: Vec<_> =
            legend.into_iter().map(|(colour, dots, name)| (colour, format!("{:5.1}% {name}", share(dots)))).collect();

        let on_machine = self.computer.map(|computer| format!(" on the {computer}")).unwrap_or_default();
        let mut picture =
            BeamPicture::with_legend(&frame.raster, &format!("Frame {}{on_machine}", frame.number), &legend);
        let colour = |activity| *colours.get(activity).unwrap_or(&OTHER_ROUTINES);
        picture.paint(&frame.raster, activities.iter().map(colour));
        Some(picture)
    }
}

impl BeamPicture {
    /// Room for a raster, and a legend to the right of that.
    fn with_legend(raster: &Raster, title: &str, legend: &[(Colour, String)]) -> BeamPicture {
        const SWATCH: &str = "██";
        let left = raster.size.0 as usize + MARGIN;
        let columns = legend.iter().map(|(_, text)| 3 + text.chars().count()).fold(title.len(), usize::max);
        let width = left + columns * GLYPH.0 + MARGIN;
        let height = (raster.size.1 as usize).max(2 * MARGIN + (legend.len() + 2) * LEGEND_ROW);
        let mut picture = BeamPicture { width, pixels: vec![[0; 3]; width * height] };
        picture.write(left, MARGIN, title, TEXT);
        for ((colour, text), row) in legend.iter().zip(2..) {
            picture.write(left, MARGIN + row * LEGEND_ROW, SWATCH, *colour);
            picture.write(left + 3 * GLYPH.0, MARGIN + row * LEGEND_ROW, text, TEXT);
        }
        picture
    }

    fn paint(&mut self, raster: &Raster, colours: impl Iterator<Item = Colour>) {
        for (colour, dot) in colours.zip(0..) {
            let (x, y) = (dot % raster.size.0, dot / raster.size.0);
            let is_shown = x < raster.visible_dots && raster.visible_lines.contains(&y);
            let shade = |level: u8| if is_shown { level } else { level - level / 3 };
            self.pixels[y as usize * self.width + x as usize] = colour.map(shade);
        }
    }

    /// In the VGA's own font.
    fn write(&mut self, left: usize, top: usize, text: &str, colour: Colour) {
        for (column, character) in text.chars().enumerate() {
            let code = cp437::code(character).unwrap_or(b'?');
            let glyph = &Machine::FONT[usize::from(code) * GLYPH.1..][..GLYPH.1];
            for (y, bits) in glyph.iter().enumerate() {
                for x in (0..GLYPH.0).filter(|x| bits << x & 0x80 != 0) {
                    self.pixels[(top + y) * self.width + left + column * GLYPH.0 + x] = colour;
                }
            }
        }
    }
}
