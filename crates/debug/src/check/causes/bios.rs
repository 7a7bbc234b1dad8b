//! Calls to the BIOS that cannot do what was meant.

use iced_x86::Register;

use super::{Kind, Mistake, Moment, Source, dos};
use crate::pixel::bios_mode;

/// The BIOS's variables.
const KEY_BUFFER_HEAD: u32 = 0x41A;
const KEY_BUFFER_TAIL: u32 = 0x41C;
const COLUMNS: u32 = 0x44A;
const ACTIVE_PAGE: u32 = 0x462;
const LAST_ROW: u32 = 0x484;
/// No program needs to see the same key this often.
const MOST_PEEKS: u32 = 100;

#[derive(Default)]
pub(super) struct Bios {
    /// Moving the cursor off the screen is a way to hide it, so this counts only if printing follows.
    lost_cursor: Option<Mistake>,
    /// The key at the head of the buffer, and how often it has been looked at and left there.
    peeks: (u8, u32),
    /// The letter that the previous call wrote without moving the cursor, and how many others went before it there.
    letter: Option<(u8, u32)>,
}

impl Bios {
    pub(super) fn check(&mut self, moment: &Moment, vector: u8) -> Option<Mistake> {
        let function = moment.step.before.ah();
        let overwritten = self.overwritten_letter(moment, vector);
        let found = match (vector, function) {
            (0x10, 0x00) => {
                self.lost_cursor = None;
                mode(moment)
            }
            (0x10, 0x02) => {
                self.lost_cursor = cursor(moment);
                None
            }
            (0x10, 0x06 | 0x07) => window(moment),
            (0x10, 0x0C) => pixel(moment),
            (0x10, 0x09 | 0x0A | 0x0E) => self.lost_cursor.take().or_else(|| character(moment, function)),
            (0x21, 0x02 | 0x09) => self.lost_cursor.take(),
            (0x13, 0x02 | 0x03) => sectors(moment),
            (0x16, 0x01 | 0x11) => self.peek(moment),
            _ => None,
        };
        found.or(overwritten).filter(|_| moment.is_plain)
    }

    fn overwritten_letter(&mut self, moment: &Moment, vector: u8) -> Option<Mistake> {
        let (function, letter) = (moment.step.before.ah(), moment.step.before.al());
        let previous = self.letter.take().filter(|&(previous, _)| previous != letter);
        (vector == 0x10 && matches!(function, 0x09 | 0x0A) && letter.is_ascii_alphabetic()).then_some(())?;
        let (_, lost) = *self.letter.insert((letter, previous.map_or(0, |(_, lost)| lost + 1)));
        (lost == 2 && moment.origins.is_some()).then_some(())?;
        let what = format!("function {function:02X}h does not move the cursor, so each letter replaces the one before");
        moment.mistake(Kind::BadArgument, what, "move the cursor on with function 02h, or print with function 0Eh")
    }

    fn peek(&mut self, moment: &Moment) -> Option<Mistake> {
        let head = moment.machine.peek(KEY_BUFFER_HEAD);
        let is_same_key = head != moment.machine.peek(KEY_BUFFER_TAIL) && head == self.peeks.0;
        self.peeks = (head, if is_same_key { self.peeks.1 + 1 } else { 0 });
        (self.peeks.1 == MOST_PEEKS).then_some(())?;
        let what = "function 01h of INT 16h leaves the key in the buffer, so the program sees the same key for ever";
        moment.mistake(Kind::BadArgument, what, "once it finds a key, take it with function 00h")
    }
}

fn mode(moment: &Moment) -> Option<Mistake> {
    let (mode, origin) = (moment.step.before.al() & 0x7F, moment.origin(Register::AL));
    let is_left_over =
        origin.is_key() || origin.source == Source::Start && moment.origin(Register::AH).source == Source::Constant;
    (is_left_over || matches!(mode, 0x08..=0x0C)).then_some(())?;
    let what = format!(
        "AH is 0, so this sets a video mode, and AL holds {mode:02X}h, which {}",
        if is_left_over { "was not set for it" } else { "is not one" }
    );
    moment.mistake(Kind::BadArgument, what, "put the function in AH; for a mode, write `mov ax, 13h` or `mov ax, 3`")
}

fn cursor(moment: &Moment) -> Option<Mistake> {
    let (registers, peek) = (&moment.step.before, |address| moment.machine.peek(address));
    let (page, origin) = (registers.bh(), moment.origin(Register::BH));
    let is_page_meant =
        page < 8 && (origin.source == Source::Constant && !origin.is_spent || origin.source == Source::Unknown);
    if page != peek(ACTIVE_PAGE) && !is_page_meant {
        let what = format!("BH is {page}, so this moves the cursor of another page than the one that is shown");
        return moment.mistake(Kind::BadArgument, what, "clear BH before the call");
    }
    let (row, column, last_row, columns) = (registers.dh(), registers.dl(), peek(LAST_ROW), peek(COLUMNS));
    (row > last_row || column >= columns).then_some(())?;
    let what = format!(
        "row {row}, column {column} is off the screen, which has {} rows of {columns} characters",
        u32::from(last_row) + 1
    );
    moment.mistake(Kind::OffScreen, what, "DH is the row and DL the column, counted from 0 and in characters")
}

fn sectors(moment: &Moment) -> Option<Mistake> {
    let (what, hint) = match (moment.step.before.cl() & 0x3F, moment.step.before.al()) {
        (0, _) => ("CL asks for sector 0, and sectors are counted from 1", "the boot sector is 1, and the next is 2"),
        (_, 0) => ("AL asks for no sectors", "put their number in AL"),
        _ => return None,
    };
    moment.mistake(Kind::BadArgument, what, hint)
}

fn window(moment: &Moment) -> Option<Mistake> {
    let registers = &moment.step.before;
    (registers.ch() > registers.dh() || registers.cl() > registers.dl()).then_some(())?;
    let what = format!(
        "the window's top left corner, {:04X}h in CX, lies beyond its bottom right, {:04X}h in DX",
        registers.cx(),
        registers.dx()
    );
    moment.mistake(Kind::BadArgument, what, "for the whole screen, CX is 0 and DX is 184Fh")
}

fn pixel(moment: &Moment) -> Option<Mistake> {
    let (vga, x, y) = (moment.machine.vga(), moment.value(Register::CX), moment.value(Register::DX));
    if vga.is_text() {
        let what = format!("this draws a pixel, and mode {:02X}h is a text mode", bios_mode(moment.machine));
        return moment.mistake(Kind::BadArgument, what, "set a graphics mode first, with `mov ax, 13h` and `int 10h`");
    }
    let (width, height) = vga.size();
    (x >= width || y >= height).then_some(())?;
    let what = format!("pixel {x},{y} is off the screen, which is {width}x{height}");
    if width == 320 && matches!(moment.origin(Register::CH).source, Source::Service(0x33, _)) {
        return moment.mistake(Kind::OffScreen, what + ": the mouse's x runs to 639", "halve it, with `shr cx, 1`");
    }
    moment.mistake(Kind::OffScreen, what, "CX is x and DX is y, counted from 0; clip them before the call")
}

fn character(moment: &Moment, function: u8) -> Option<Mistake> {
    let (registers, is_text) = (&moment.step.before, moment.machine.vga().is_text());
    let (what, hint) = match function {
        0x09 | 0x0A if registers.cx() == 0 => ("CX is 0, so the character is written no times".into(), "set CX to 1"),
        0x09 | 0x0A if is_text && registers.bh() > 7 => {
            (format!("BH is the page, and there is no page {}", registers.bh()), "clear BH; the colour goes in BL")
        }
        _ if !is_text && registers.bl() == 0 && moment.origin(Register::BL).source == Source::Start => (
            "in a graphics mode BL is the character's colour, and it is 0, which is black".into(),
            "set BL, such as to 15 for white",
        ),
        _ => return dos::printed_character(moment, Register::AL),
    };
    moment.mistake(Kind::BadArgument, what, hint)
}
