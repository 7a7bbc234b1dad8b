//! The searches of the past that make up a [`Blame`].

use std::rc::Rc;

use vgarun_cpu::Watchlist;
use vgarun_machine::Machine;
use vgarun_vga::{PixelSource, Vga, View};

use super::writer::{self, Holder, Writer};
use super::{Blame, Culprit, Origin, Unknown};
use crate::pixel::PixelBits;
use crate::step::{Code, LONGEST_STEP, Step, is_in_rom};
use crate::timeline::Timeline;
use crate::{Symbols, describe, unwind};

/// A picture is seldom copied more than twice on its way to the screen, but a scroller copies it every frame.
const MOST_COPIES: usize = 4;
const DAC_INDEX: u16 = 0x3C8;
const DAC_DATA: u16 = 0x3C9;

/// The attribute controller, which tells text from graphics.
const ATTRIBUTES: u16 = 0x3C0;

/// The machine is left somewhere in the past.
pub(crate) fn blame(timeline: &mut Timeline, symbols: &Symbols, view: View, x: u32, y: u32) -> Result<Blame, String> {
    let source = go_to_pixel(timeline, view, x, y)?;
    let (now, vga, entry, direct) = (timeline.now(), timeline.machine().vga(), source.dac_entry, source.direct);
    let through_palette = (source.value.into(), vga.dac_entries()[usize::from(entry)]);
    let (colour, rgb) = direct.map_or(through_palette, |direct| (direct.value, direct.rgb));
    let character = character(vga, &source);
    let (bits, entry_written_at) = (PixelBits::of(vga, source), vga.dac_written_at(entry));
    let mut copies = Vec::new();
    let drawn_by = follow_copies(timeline, symbols, Holder::Video(bits), now, &mut copies);

    let until = now.min(entry_written_at + LONGEST_STEP);
    let palette = direct.is_none().then(|| (entry, palette_writer(timeline, symbols, entry, until)));
    Ok(Blame { x, y, colour, palette, rgb, character, copies, drawn_by })
}

fn palette_writer(timeline: &mut Timeline, symbols: &Symbols, entry: u8, until: u64) -> Result<Culprit, Unknown> {
    let written =
        timeline.latest(until, Some(&writes_to(DAC_DATA)), |step, machine| palette_write(step, machine, entry));
    written.ok_or_else(|| unknown(timeline)).map(|tick| culprit(timeline, symbols, tick))
}

/// Writes to a port, by the program or by a service.
fn writes_to(port: u16) -> Watchlist {
    let mut list = Watchlist::default();
    list.add_outputs(port..=port);
    list.add_outputs(Machine::SERVICE_PORTS);
    list
}

/// Goes back to when the pixel was as the user sees it, and tells what fed it then.
fn go_to_pixel(timeline: &mut Timeline, view: View, x: u32, y: u32) -> Result<PixelSource, String> {
    let (now, machine) = (timeline.now(), timeline.machine());
    if machine.vga().is_text() && !machine.final_picture().is_text() {
        let in_graphics = |_: &Step, machine: &Machine| (!machine.vga().is_text()).then(|| machine.now());
        let last_graphics = timeline.latest(now, Some(&writes_to(ATTRIBUTES)), in_graphics);
        timeline.seek(last_graphics.unwrap_or(now));
    }
    let (now, vga) = (timeline.now(), timeline.machine().vga());
    let (width, height) = vga.size();
    let outside = || format!("pixel {x},{y} lies outside the picture, which is {width}x{height}");
    let source = vga.pixel_source(view, x, y).ok_or_else(outside)?;

    // Video memory and the palette may have changed since the beam passed.
    if matches!(view, View::LastFrame) && go_to_scan_of_row(timeline, y).is_some() {
        let scanned = timeline.machine().vga().pixel_source(View::Present, x, y);
        if let Some(scanned) = scanned.filter(|scanned| scanned.bits == source.bits) {
            return Ok(scanned);
        }
    }
    timeline.seek(now);
    Ok(source)
}

/// Goes to the last tick of the last whole frame at which the beam had not yet reached a row.
fn go_to_scan_of_row(timeline: &mut Timeline, row: u32) -> Option<()> {
    let frame = timeline.machine().frames().checked_sub(1)?;
    let is_early = |machine: &Machine, tick| machine.vga().rows_scanned(tick) <= row;
    let mut early = timeline.latest(timeline.now(), Some(&Watchlist::default()), |_, machine| {
        let now = machine.now();
        (machine.frames() < frame || machine.frames() == frame && is_early(machine, now)).then_some(now)
    })?;
    timeline.seek(early);
    // That is some tick of the right frame, and the beam is computed from the clock.
    let mut late = timeline.machine().vga().frame_end();
    while early + 1 < late {
        let middle = early.midpoint(late);
        *if is_early(timeline.machine(), middle) { &mut early } else { &mut late } = middle;
    }
    timeline.seek(early);
    Some(())
}

fn character(vga: &Vga, source: &PixelSource) -> Option<(u8, u8)> {
    match &source.bits[..] {
        [code, attribute, ..] if vga.is_text() => Some((vga.byte(code.cell), vga.byte(attribute.cell))),
        _ => None,
    }
}

/// Follows a value back through its `copies`, to the instruction that drew it.
fn follow_copies(
    timeline: &mut Timeline,
    symbols: &Symbols,
    mut holder: Holder,
    mut until: u64,
    copies: &mut Vec<(Origin, Culprit)>,
) -> Result<Culprit, Unknown> {
    while copies.len() <= MOST_COPIES {
        let writer = writer::find(timeline, &mut holder, until);
        if holder.is_edited(timeline, writer.as_ref().map_or(0, |writer| writer.tick + 1)..=until) {
            return Err(Unknown::Edited);
        }
        let Writer { tick, source } = writer.ok_or_else(|| unknown(timeline))?;
        let Some(source) = source else { return Ok(culprit(timeline, symbols, tick)) };
        let origin = match source {
            Holder::Video(_) => Origin::Video,
            Holder::Memory(address) => Origin::Memory(address),
        };
        copies.push((origin, culprit(timeline, symbols, tick)));
        (holder, until) = (source, tick);
    }
    Err(Unknown::NotFollowed)
}

/// The tick just before the step's last write to a DAC entry, if it made one.
fn palette_write(step: &Step, machine: &Machine, entry: u8) -> Option<u64> {
    const COMPONENTS: usize = 3 * 256;
    let sent = step.output_bytes().filter(|&(port, _)| port == DAC_DATA).count();
    // A step that never sets the index wrote the components just before where the DAC now stands.
    let (index, component) = machine.vga().dac_write_position();
    let mut position = (3 * usize::from(index) + usize::from(component) + COMPONENTS - sent % COMPONENTS) % COMPONENTS;
    let mut found = None;
    for (number, (port, value)) in step.output_bytes().enumerate() {
        if port == DAC_INDEX {
            position = 3 * usize::from(value);
        } else if port == DAC_DATA {
            if position == 3 * usize::from(entry) + 2 {
                found = Some(number as u64);
            }
            position = (position + 1) % COMPONENTS;
        }
    }
    found.map(|number| {
        step.tick_of(if machine.instructions() - step.count > number { number as usize } else { 0 }, machine)
    })
}

/// The instruction that runs at `tick`. If that is the ROM's, it is the program's call instead.
fn culprit(timeline: &mut Timeline, symbols: &Symbols, tick: u64) -> Culprit {
    timeline.seek(tick);
    let mut service = None;
    if is_in_rom(timeline.machine().registers().location()) {
        let call = timeline.latest(tick, None, |step, machine| {
            let code = step.code.as_ref().filter(|_| !is_in_rom(step.at()))?;
            // The XMS driver is reached by a far call.
            let calls_rom = code.mnemonic() == "call" && is_in_rom(machine.registers().location());
            let service = step.interrupt().map(|(vector, _)| describe::service(vector, &step.before));
            (calls_rom || service.is_some()).then(|| (step.tick, service.flatten()))
        });
        timeline.seek(call.as_ref().map_or(tick, |call| call.0));
        service = call.and_then(|call| call.1);
    }
    let machine = timeline.machine();
    let here = machine.registers().location();
    Culprit {
        call: Some(unwind::outside_library(machine, symbols, here)).filter(|&call| call != here),
        frame: machine.frames() + 1,
        number: machine.instructions() + 1,
        tick: machine.now(),
        registers: *machine.registers(),
        callers: unwind::frames(machine, symbols).into_iter().map(|frame| frame.call).collect(),
        service,
        code: Rc::new(Code::at(here, machine)),
        model: machine.cpu().model(),
    }
}

/// Why a search has found nothing.
fn unknown(timeline: &Timeline) -> Unknown {
    if (timeline.is_cancelled)() {
        Unknown::Interrupted
    } else if timeline.start() > 0 {
        Unknown::BeforeHistory
    } else {
        Unknown::NeverWritten
    }
}
