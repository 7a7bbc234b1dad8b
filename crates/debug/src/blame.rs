//! "Why is this pixel here?", answered by searching the past.

use std::fmt::Write as _;

use vgarun_machine::{Access, Machine};
use vgarun_vga::View;

use crate::{
    Symbols,
    pixel::{PixelBits, Write},
    step::{Step, VIDEO_MEMORY, is_in_rom},
    timeline::Timeline,
    unwind,
    words::{self, state},
};

/// A picture is seldom copied more than twice on its way to the screen, but a scroller copies it every frame.
const MOST_COPIES: usize = 4;
const DAC_INDEX: u16 = 0x3C8;
const DAC_DATA: u16 = 0x3C9;

/// Where the pixel's value is kept at some point on its way to the screen.
#[derive(Clone)]
enum Holder {
    Video(PixelBits),
    Memory(u32),
}

/// An instruction that wrote the value.
struct Writer {
    /// Just before it, or before that iteration of its REP.
    tick: u64,
    /// Where it copied the value from.
    source: Option<Holder>,
}

pub(crate) fn explain(
    timeline: &mut Timeline,
    symbols: &Symbols,
    view: View,
    x: u32,
    y: u32,
) -> Result<String, String> {
    let machine = timeline.machine();
    if machine.vga().is_text() && !machine.final_picture().is_text() {
        let now = timeline.now();
        let last_graphics = timeline.latest(now, |_, machine| (!machine.vga().is_text()).then(|| machine.now()));
        timeline.seek(last_graphics.unwrap_or(now));
    }
    let (now, vga) = (timeline.now(), timeline.machine().vga());
    let (width, height) = vga.size();
    let outside = || format!("pixel {x},{y} lies outside the picture, which is {width}x{height}");
    let (source, bits) = vga.pixel_source(view, x, y).zip(PixelBits::at(vga, view, x, y)).ok_or_else(outside)?;
    let (value, entry) = (source.value, source.dac_entry);
    let [red, green, blue] = vga.dac_entries()[usize::from(entry)];

    let mut text = format!(
        "Pixel {x},{y} has colour {value}: palette entry {entry}, which is red {red}, green {green}, blue {blue}.\n"
    );
    explain_writers(timeline, symbols, Holder::Video(bits), now, &mut text);
    match timeline.latest(now, |step, machine| palette_write(step, machine, entry)) {
        Some(tick) => text += &culprit(timeline, symbols, tick, &format!("Palette entry {entry} was set")),
        None => text += &unknown(timeline, &format!("Palette entry {entry} is as the BIOS left it at power-on")),
    }
    Ok(text)
}

fn explain_writers(timeline: &mut Timeline, symbols: &Symbols, mut holder: Holder, mut until: u64, text: &mut String) {
    for copies in 0..=MOST_COPIES {
        let mut last_load = None;
        let Some(Writer { tick, source }) =
            timeline.latest(until, |step, machine| holder.writer(step, machine, &mut last_load))
        else {
            let untouched = if copies == 0 {
                "Nothing has written it"
            } else {
                "Nothing had written that since the program was loaded"
            };
            return *text += &unknown(timeline, untouched);
        };
        let Some(source) = source else { return *text += &culprit(timeline, symbols, tick, "It was drawn") };
        let from = match &source {
            Holder::Video(_) => "elsewhere in video memory".into(),
            Holder::Memory(address) => {
                format!(
                    "address {address:05X}{}",
                    symbols.label(*address).map(|label| format!(" ({label})")).unwrap_or_default()
                )
            }
        };
        *text += &culprit(timeline, symbols, tick, &format!("It was copied from {from}"));
        (holder, until) = (source, tick);
    }
    *text += "Earlier copies are not followed.\n";
}

impl Holder {
    /// `last_load` is what the step before read, if it was a LODS.
    fn writer(&mut self, step: &Step, machine: &Machine, last_load: &mut Option<u32>) -> Option<Writer> {
        let read_before = |access: usize| match step.accesses[..access].last() {
            Some(&Access::Read { address, .. }) => Some(address),
            _ => None,
        };
        let mnemonic = step.code.as_ref()?.mnemonic();
        let loaded =
            std::mem::replace(last_load, read_before(step.accesses.len()).filter(|_| mnemonic.starts_with("lods")));
        let write = match self {
            Holder::Video(bits) => bits.write_in(step, machine)?,
            Holder::Memory(wanted) => {
                let (access, address, _) = step.written_bytes().rfind(|write| write.1 == *wanted)?;
                Write { access, address }
            }
        };
        let Access::Write { address: first_byte, .. } = step.accesses[write.access] else { return None };
        let is_move = matches!(mnemonic, "movsb" | "movsw" | "movsd");
        let is_store = mnemonic.starts_with("stos");
        let iteration = if is_move {
            write.access / 2
        } else if is_store {
            write.access
        } else {
            0
        };
        let source =
            if is_move { read_before(write.access) } else { loaded.filter(|_| is_store && step.accesses.len() == 1) };
        let source = source.and_then(|source| self.copied_from(source + (write.address - first_byte), machine));
        Some(Writer { tick: step.tick + iteration as u64, source })
    }

    fn copied_from(&self, address: u32, machine: &Machine) -> Option<Holder> {
        let vga = machine.vga();
        match self {
            Holder::Video(bits) if vga.copies_latches() => {
                Some(Holder::Video(bits.moved_to(vga.read_source(address)?.offset)))
            }
            _ if VIDEO_MEMORY.contains(&address) => Some(Holder::Video(PixelBits::whole(vga.read_source(address)?))),
            _ => Some(Holder::Memory(address)),
        }
    }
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
    found.map(|number| step.tick + if machine.instructions() - step.count > number { number } else { 0 })
}

/// Describes the instruction that runs at `tick`. If that is the ROM's, it describes the program's call instead.
fn culprit(timeline: &mut Timeline, symbols: &Symbols, tick: u64, deed: &str) -> String {
    timeline.seek(tick);
    let mut service = None;
    if is_in_rom(timeline.machine().registers().location()) {
        let call = timeline.latest(tick, |step, _| {
            let (vector, _) = step.interrupt().filter(|_| !is_in_rom(step.at()))?;
            step.code.as_ref().map(|_| (step.tick, words::service(vector, &step.before)))
        });
        timeline.seek(call.as_ref().map_or(tick, |call| call.0));
        service = call.and_then(|call| call.1);
    }
    let machine = timeline.machine();
    let at = machine.registers().location();
    let mut text =
        format!("{deed} in frame {}, by instruction {}:\n", machine.frames() + 1, machine.instructions() + 1);
    let service = service.map(|service| format!("  ; {service}")).unwrap_or_default();
    let _ =
        writeln!(text, "  {}\n    {}{service}", symbols.describe(at), state::instruction_text(at, machine, symbols));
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
