//! "Why is this pixel here?", answered by searching the past.

mod writer;

use std::fmt::Write as _;

use vgarun_machine::{Machine, cp437};
use vgarun_vga::{CellBits, PixelSource, Vga, View};
use writer::{Holder, Writer};

use crate::{
    Symbols,
    describe::{self, state},
    pixel::PixelBits,
    step::{Code, LONGEST_STEP, Step, is_in_rom},
    timeline::Timeline,
    unwind,
};

/// A picture is seldom copied more than twice on its way to the screen, but a scroller copies it every frame.
const MOST_COPIES: usize = 4;
const DAC_INDEX: u16 = 0x3C8;
const DAC_DATA: u16 = 0x3C9;

pub(crate) fn explain(
    timeline: &mut Timeline,
    symbols: &Symbols,
    view: View,
    x: u32,
    y: u32,
) -> Result<String, String> {
    let source = go_to_pixel(timeline, view, x, y)?;
    let (now, vga, entry) = (timeline.now(), timeline.machine().vga(), source.dac_entry);
    let mut text = format!("Pixel {x},{y} {}\n", appearance(vga, &source));
    let (bits, entry_written_at) = (PixelBits::of(vga, source), vga.dac_written_at(entry));
    text += &explain_writers(timeline, symbols, Holder::Video(bits), now);

    let until = now.min(entry_written_at + LONGEST_STEP);
    text += &match timeline.latest(until, |step, machine| palette_write(step, machine, entry)) {
        Some(tick) => culprit(timeline, symbols, tick, &format!("Palette entry {entry} was set")),
        None => unknown(timeline, &format!("Palette entry {entry} is as the BIOS left it at power-on")),
    };
    Ok(text)
}

/// Goes back to when the pixel was as the user sees it, and tells what fed it then.
fn go_to_pixel(timeline: &mut Timeline, view: View, x: u32, y: u32) -> Result<PixelSource, String> {
    let (now, machine) = (timeline.now(), timeline.machine());
    if machine.vga().is_text() && !machine.final_picture().is_text() {
        let last_graphics = timeline.latest(now, |_, machine| (!machine.vga().is_text()).then(|| machine.now()));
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
    let is_early = |machine: &Machine, tick| machine.vga().beam_position(tick).rows_scanned <= row;
    let mut early = timeline.latest(timeline.now(), |_, machine| {
        let now = machine.now();
        (machine.frames() < frame || machine.frames() == frame && is_early(machine, now)).then_some(now)
    })?;
    timeline.seek(early);
    // The beam may reach the row in the middle of a REP.
    let mut late = timeline.machine().vga().frame_end();
    while early + 1 < late {
        let middle = early.midpoint(late);
        *if is_early(timeline.machine(), middle) { &mut early } else { &mut late } = middle;
    }
    timeline.seek(early);
    Some(())
}

fn appearance(vga: &Vga, source: &PixelSource) -> String {
    let (value, entry) = (source.value, source.dac_entry);
    let [red, green, blue] = vga.dac_entries()[usize::from(entry)];
    let colour = format!("has colour {value}: palette entry {entry}, which is red {red}, green {green}, blue {blue}.");
    let byte = |bits: &CellBits| vga.memory()[usize::from(bits.cell.offset)][usize::from(bits.cell.plane)];
    match &source.bits[..] {
        [character, attribute, ..] if vga.is_text() => {
            let (code, attribute) = (byte(character), byte(attribute));
            let glyph = cp437::glyph(code);
            format!("{colour}\nIt is part of the character '{glyph}' ({code:02X}h), with attribute {attribute:02X}h.")
        }
        _ => colour,
    }
}

fn explain_writers(timeline: &mut Timeline, symbols: &Symbols, mut holder: Holder, mut until: u64) -> String {
    let mut text = String::new();
    for _ in 0..=MOST_COPIES {
        let Some(Writer { tick, source }) = writer::find(timeline, &mut holder, until) else {
            let subject = if text.is_empty() { "has written it" } else { "had written that" };
            return text + &unknown(timeline, &format!("Nothing {subject} since the program was loaded"));
        };
        let Some(source) = source else { return text + &culprit(timeline, symbols, tick, "It was drawn") };
        let from = match &source {
            Holder::Video(_) => "elsewhere in video memory".into(),
            Holder::Memory(address) => format!("address {}", symbols.describe_data(*address)),
        };
        text += &culprit(timeline, symbols, tick, &format!("It was copied from {from}"));
        (holder, until) = (source, tick);
    }
    text + "Earlier copies are not followed.\n"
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

/// Describes the instruction that runs at `tick`. If that is the ROM's, it describes the program's call instead.
fn culprit(timeline: &mut Timeline, symbols: &Symbols, tick: u64, deed: &str) -> String {
    timeline.seek(tick);
    let mut service = None;
    if is_in_rom(timeline.machine().registers().location()) {
        let call = timeline.latest(tick, |step, _| {
            let (vector, _) = step.interrupt().filter(|_| !is_in_rom(step.at()))?;
            step.code.as_ref().map(|_| (step.tick, describe::service(vector, &step.before)))
        });
        timeline.seek(call.as_ref().map_or(tick, |call| call.0));
        service = call.and_then(|call| call.1);
    }
    let machine = timeline.machine();
    let at = machine.registers().location();
    let mut text =
        format!("{deed} in frame {}, by instruction {}:\n", machine.frames() + 1, machine.instructions() + 1);
    let service = service.map(|service| format!("  ; {service}")).unwrap_or_default();
    let _ = writeln!(text, "  {}\n    {}{service}", symbols.describe(at), Code::at(at, machine).text(symbols));
    for frame in unwind::frames(machine) {
        let _ = writeln!(text, "  called from {}", symbols.describe(frame.call));
    }
    text.extend(state::registers(machine).lines().map(|line| format!("  {line}\n")));
    text
}

fn unknown(timeline: &Timeline, conclusion: &str) -> String {
    if (timeline.is_cancelled)() {
        "The search was interrupted.\n".into()
    } else if timeline.start() > 0 {
        "It was last written before the history that is kept.\n".into()
    } else {
        format!("{conclusion}.\n")
    }
}
