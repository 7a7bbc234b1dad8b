//! Drawing that never reaches the screen.

use iced_x86::Register;
use vgarun_cpu::Access;
use vgarun_machine::{FarAddress, Machine};

use super::{End, Kind, Mistake, Moment, Operand, Source};
use crate::pixel::{bios_mode, has_packed_pixels};
use crate::step::{Step, VIDEO_MEMORY, is_in_rom};

const TEXT_MEMORY: u32 = 0xB_8000;
/// A program may work out its tables for this many instructions before it draws.
const LONGEST_PREPARATION: u64 = 40_000_000;

#[derive(Default)]
pub(super) struct Video {
    /// The graphics mode that was set, and how many instructions had run by then.
    mode: Option<(u8, u64)>,
    is_setting_mode: bool,
    has_drawn: bool,
    /// The program has done something that it would not do before it has drawn.
    has_moved_on: bool,
    /// The store that was likeliest meant for the screen, and whether it went through ES.
    stray: Option<(Mistake, bool)>,
    /// The latest letter that was stored in text memory: by which instruction, and at which linear address.
    letter: Option<(FarAddress, u32)>,
    /// The same for a word in mode 13h.
    word: Option<(FarAddress, u32)>,
}

impl Video {
    pub(super) fn awaits_drawing(&self) -> bool {
        self.mode.is_some() && !self.has_drawn
    }

    /// Must see each write to video memory while it [awaits drawing](Video::awaits_drawing).
    pub(super) fn note_drawing(&mut self, step: &Step) {
        if self.awaits_drawing() && !(self.is_setting_mode && is_in_rom(step.at())) {
            self.has_drawn = step.written_bytes().any(|(_, address, _)| VIDEO_MEMORY.contains(&address));
        }
    }

    pub(super) fn note_call(&mut self, moment: &Moment, vector: u8) {
        let (function, mode) = (moment.step.before.ah(), moment.step.before.al() & 0x7F);
        self.is_setting_mode = (vector, function) == (0x10, 0x00);
        let waits = matches!((vector, function), (0x16, 0x00 | 0x10) | (0x21, 0x01 | 0x07 | 0x08));
        self.has_moved_on |= self.stray.is_some() && (waits || self.is_setting_mode);
        // What is printed after leaving the mode says nothing about it.
        if self.is_setting_mode || (vector, moment.step.before.ax()) == (0x10, 0x4F02) {
            self.mode = (self.is_setting_mode && matches!(mode, 0x04..=0x06 | 0x0D..=0x13))
                .then_some((mode, moment.step.count));
        }
    }

    pub(super) fn check(&mut self, moment: &Moment) -> Option<Mistake> {
        let operand = moment
            .operands()
            .find(|operand| operand.is_written && operand.segment != Register::SS && moment.aim(operand).is_none())?;
        let address = operand.at.linear();
        if VIDEO_MEMORY.contains(&address) {
            return self
                .check_text(moment, &operand)
                .or_else(|| self.check_pixel(moment, &operand))
                .filter(|_| moment.is_plain);
        }
        let hits_code =
            moment.is_plain && moment.step.written_bytes().any(|(_, address, _)| moment.symbols.is_code(address));
        let is_through_es = operand.segment == Register::ES;
        if let Some((mode, _)) = self.mode.filter(|_| !self.has_drawn) {
            let mistake = missed_screen(moment, &operand, mode);
            if hits_code {
                return mistake.map(Mistake::fatal);
            }
            if self.stray.as_ref().is_none_or(|(_, was_through_es)| is_through_es && !was_through_es) {
                self.stray = mistake.zip(Some(is_through_es));
            }
            return None;
        }
        let value = moment.machine.peek(address);
        let is_unset = moment.origin(operand.segment).source == Source::Start || operand.at.segment == 0x0B80;
        if moment.is_plain
            && is_through_es
            && is_unset
            && moment.machine.vga().is_text()
            && operand.at.offset < 4000
            && value.is_ascii_graphic()
            && !(0x80..0x100).contains(&operand.at.offset)
        {
            let what = format!(
                "this stores a character through ES, which is {:04X}h, and the text screen is at B800h",
                operand.at.segment
            );
            let hint = "point ES there first, with `mov ax, 0B800h` and `mov es, ax`";
            return moment.mistake(Kind::WrongSegment, what, hint);
        }
        hits_code.then_some(())?;
        let what = format!(
            "this store, to {:?}:{:04X}, overwrites the program's own code",
            operand.segment, operand.at.offset
        );
        moment
            .mistake(Kind::Overrun, what, "check the pointer, and the segment register that it goes with")
            .map(Mistake::fatal)
    }

    /// A colour that is stored as a word, which makes the next pixel black.
    fn check_pixel(&mut self, moment: &Moment, operand: &Operand) -> Option<Mistake> {
        let (at, address) = (moment.step.at(), operand.at.linear());
        let is_one_colour = matches!(moment.step.accesses[..], [Access::Write { size: 2, value: 1..=0xFF, .. }]);
        (is_one_colour && has_packed_pixels(moment.machine) && bios_mode(moment.machine) == 0x13).then_some(())?;
        self.word.replace((at, address)).filter(|&(by, previous)| by == at && previous.abs_diff(address) == 1)?;
        let what = "this stores words a byte apart, and a pixel is one byte, so each also blackens the next pixel";
        moment.mistake(Kind::WrongSize, what, "store a byte, such as AL")
    }

    /// Letters that are stored in consecutive bytes, where every other byte is a colour.
    fn check_text(&mut self, moment: &Moment, operand: &Operand) -> Option<Mistake> {
        let (at, address) = (moment.step.at(), operand.at.linear());
        let is_letter = |address| moment.machine.peek(address).is_ascii_alphabetic();
        (moment.machine.vga().is_text() && address >= TEXT_MEMORY && is_letter(address)).then_some(())?;
        if operand.size == 2 {
            // A colour can look like a letter too, but then the character is the other byte.
            (address % 2 == 1 && !moment.machine.peek(address + 1).is_ascii_graphic()).then_some(())?;
            let what = "this stores a character at an odd offset of the text screen, where the colours are";
            let hint = "each cell is two bytes, so the offset is (row * 80 + column) * 2";
            return moment.mistake(Kind::WrongSize, what, hint);
        }
        let follows = self.letter.replace((at, address)) == Some((at, address - 1));
        (follows || moment.reading.is_repeated() && (1..4).all(|index| is_letter(address + index))).then_some(())?;
        let what = "this stores letters in consecutive bytes of the text screen, where every second byte is a colour";
        moment.mistake(Kind::WrongSize, what, "store a word for each, with the colour in its high byte, or step by 2")
    }

    pub(super) fn finish(&mut self, machine: &Machine, end: End) -> Option<Mistake> {
        const JUMP_TO_ITSELF: [u8; 2] = [0xEB, 0xFE];
        let stands =
            machine.code(machine.registers().location()).starts_with(&JUMP_TO_ITSELF) || machine.cpu().is_halted();
        let is_late = self.mode.is_some_and(|(_, count)| machine.instructions() - count > LONGEST_PREPARATION);
        let has_had_its_chance = self.has_moved_on || stands || is_late || matches!(end, End::Exited);
        self.stray.take().map(|(mistake, _)| mistake).filter(|_| !self.has_drawn && has_had_its_chance)
    }
}

fn missed_screen(moment: &Moment, operand: &Operand, mode: u8) -> Option<Mistake> {
    let (segment, screen) = (operand.segment, if mode < 0x0D { 0xB800 } else { 0xA000 });
    let hint = match moment.step.before.es() == screen {
        true => "write `es:` in the address, since DS is the default".into(),
        false => format!(
            "point ES there with `mov ax, 0{screen:X}h` and `mov es, ax`, and store through ES; a buffer must be copied to the screen"
        ),
    };
    let what = format!(
        "mode {mode:02X}h was set and video memory never written; this store went through {segment:?}, which is {:04X}h and not {screen:X}h",
        operand.at.segment
    );
    moment.mistake(Kind::WrongSegment, what, hint)
}
