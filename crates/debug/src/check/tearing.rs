//! Drawing that the beam crosses, so that a frame shows part of one picture and part of the next.
//!
//! To judge that takes a look at every write to video memory, which is slow. So once a program has kept ahead of the
//! beam for a while, it is trusted, and only a write behind the beam is looked for. That ends the trust.

use vgarun_cpu::Watchlist;
use vgarun_machine::Machine;
use vgarun_machine::tools::Access;
use vgarun_vga::{PLANE_SIZE, SUPER_SIZE, Vga, View};

use super::{Kind, Log};
use crate::pixel::{has_packed_pixels, is_video_memory};
use crate::step::{Step, VIDEO_MEMORY};

/// Clearing the screen and drawing a first picture may take a frame or two, and nobody minds.
const TORN_FRAMES_TO_REPORT: u32 = 3;
/// Wider than this, rows are interleaved as on a CGA.
const LONGEST_ROW: u32 = 1024;
/// The frames with no write behind the beam that first earn trust. The number doubles whenever that is lost.
const PROBATION: u64 = 70;
/// The watch on a trusted program follows the beam by so many rows at a time.
const BAND: u32 = 32;

const HINT: &str =
    "wait for vertical retrace (bit 3 of port 3DAh) before drawing, or draw to a buffer or a hidden page";

#[derive(Default)]
pub(super) struct TearingCheck {
    /// The frame that the next two fields describe.
    frame: Option<u64>,
    page: Option<Page>,
    /// Some change has been made in time for this frame to show it.
    has_early_change: bool,
    torn_frames: u32,
    is_trusted: bool,
    /// The frames since one that could have torn.
    calm_frames: u64,
    times_let_down: u32,
    /// How often each byte has changed, up to a few. A picture that is drawn just once does not tear, however slowly.
    changes: Vec<[u8; 4]>,
}

/// Where in video memory the picture on show lies.
#[derive(Clone, Copy)]
struct Page {
    top: u32,
    pitch: u32,
    /// Offsets wrap round at this.
    span: u32,
    rows: u32,
}

impl Page {
    fn on_show(vga: &Vga) -> Option<Page> {
        let offset = |y| Some(vga.pixel_source(View::Present, 0, y)?.bits.first()?.cell.offset);
        let (span, longest_row) =
            vga.extension().map_or((PLANE_SIZE as u32, LONGEST_ROW), |_| (SUPER_SIZE / 4, u32::MAX));
        let (top, pitch) = (offset(0)?, offset(1)?.wrapping_sub(offset(0)?) % span);
        (!vga.is_text() && (1..=longest_row).contains(&pitch)).then_some(Page { top, pitch, span, rows: vga.size().1 })
    }

    fn row(self, offset: u32) -> Option<u32> {
        Some(offset.wrapping_sub(self.top) % self.span / self.pitch).filter(|&row| row < self.rows)
    }

    /// Where a row begins, if the page [is in order](Self::is_in_order).
    fn address_of(self, row: u32) -> u32 {
        VIDEO_MEMORY.start + self.top + row.min(self.rows) * self.pitch
    }

    /// Whether its rows lie one after another in segment A000h.
    fn is_in_order(self, vga: &Vga) -> bool {
        let last_offset = self.top + self.rows * self.pitch - 1;
        let is_reached = vga.read_source(self.address_of(0)).is_some_and(|cell| cell.offset == self.top);
        vga.extension().is_none() && last_offset < self.span && is_reached
    }
}

impl TearingCheck {
    pub(super) fn watch(&self, machine: &Machine, list: &mut Watchlist) {
        let Some(page) = self.page.filter(|_| self.torn_frames < TORN_FRAMES_TO_REPORT) else { return };
        if !self.is_trusted {
            list.video_writes = true;
            return;
        }
        let scanned = machine.vga().rows_scanned(machine.now());
        let bands = (0..scanned).step_by(BAND as usize);
        list.writes.extend(bands.map(|row| page.address_of(row)..page.address_of(row + BAND)));
        let next_band = scanned.next_multiple_of(BAND);
        list.expires_at = (next_band < page.rows).then(|| machine.vga().tick_of_row(next_band));
    }

    pub(super) fn step(&mut self, step: &Step, machine: &Machine, log: &mut Log) {
        let frame = machine.frames();
        if self.frame == Some(frame) {
            return self.judge(step, machine, 0, log);
        }
        // The beam's place is told for the new frame, which is timed like the one that this step has ended.
        self.judge(step, machine, machine.vga().frame_end().saturating_sub(machine.now()), log);
        (self.frame, self.page, self.has_early_change) = (Some(frame), Page::on_show(machine.vga()), false);
        let is_in_order = self.page.is_some_and(|page| page.is_in_order(machine.vga()));
        self.calm_frames = if is_in_order { self.calm_frames + 1 } else { 0 };
        self.is_trusted = self.calm_frames >> self.times_let_down > PROBATION;
    }

    /// The beam was where it is `delay` ticks after each write.
    fn judge(&mut self, step: &Step, machine: &Machine, delay: u64, log: &mut Log) {
        let Some(page) = self.page.filter(|_| !step.accesses.is_empty()) else { return };
        let video_writes = step.accesses.iter().filter_map(|access| match *access {
            Access::Write { address, value, old, .. } if is_video_memory(address) => Some((address, value, old)),
            _ => None,
        });
        let (vga, has_packed_pixels) = (machine.vga(), has_packed_pixels(machine));
        for ((address, value, old), round) in video_writes.zip(0..) {
            // Only with packed pixels does the old value say whether anything changed.
            if value == old && has_packed_pixels {
                continue;
            }
            let rows_scanned = || vga.rows_scanned(step.tick_of(round, machine) + delay);
            if self.is_trusted {
                let scanned = rows_scanned();
                if scanned >= page.rows || !(page.address_of(0)..page.address_of(scanned)).contains(&address) {
                    continue;
                }
                (self.is_trusted, self.calm_frames) = (false, 0);
                self.times_let_down += 1;
            }
            let Some(cell) = vga.write_targets(address, value as u8).next().map(|bits| bits.cell) else { continue };
            self.changes.resize(self.changes.len().max(cell.offset as usize + 1), [0; 4]);
            let changes = &mut self.changes[cell.offset as usize][usize::from(cell.plane)];
            *changes = changes.saturating_add(1);
            // In 16-colour modes each of a byte's eight pixels may be drawn by itself.
            let first_drawings = if has_packed_pixels { 1 } else { 9 };
            let Some(row) = page.row(cell.offset).filter(|_| *changes > first_drawings) else { continue };

            let scanned = rows_scanned();
            if row >= scanned {
                self.has_early_change = true;
            } else if scanned < page.rows {
                self.calm_frames = 0;
                if !self.has_early_change {
                    continue;
                }
                self.page = None;
                self.torn_frames += 1;
                if self.torn_frames == TORN_FRAMES_TO_REPORT {
                    log.report(Kind::Tearing, HINT, || {
                        format!(
                            "drawing tears: in frame {} row {row} is redrawn when the beam has reached row {scanned}",
                            self.frame.unwrap_or(0) + 1
                        )
                    });
                }
                return;
            }
        }
    }
}
