//! A robot on a field of squares with walls and lamps. It takes a command at a time, and faces the square that it acts on.

use super::canvas::{BLACK, BLUE, Canvas, GREY, Point, WHITE, YELLOW, lit};
use super::{Apparatus, Deed};

pub(super) const COMMAND: u16 = 9;
/// What the last square that it examined held.
pub(super) const DATA: u16 = 10;
pub(super) const STATUS: u16 = 11;

// Bits of the status.
const NEW_DATA: u8 = 0x01;
const ERROR: u8 = 0x04;

// What a square holds, as the data port gives it.
const NOTHING: u8 = 0;
const LIT_LAMP: u8 = 7;
const DARK_LAMP: u8 = 8;
const WALL: u8 = 255;

const FIELD: [[u8; 9]; 6] = {
    let (o, x, l, d) = (NOTHING, WALL, LIT_LAMP, DARK_LAMP);
    [
        [o, o, o, o, d, o, o, o, l],
        [o, x, x, o, o, o, x, o, o],
        [o, o, d, o, o, o, x, o, o],
        [o, o, o, o, x, o, o, o, d],
        [o, x, o, o, x, l, o, o, o],
        [l, o, o, o, o, o, o, x, o],
    ]
};
/// Clockwise.
const DIRECTIONS: [(&str, Point); 4] = [("east", (1, 0)), ("south", (0, 1)), ("west", (-1, 0)), ("north", (0, -1))];

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Robot {
    field: [[u8; 9]; 6],
    at: Point,
    direction: usize,
    command: u8,
    data: u8,
    status: u8,
}

impl Default for Robot {
    fn default() -> Robot {
        Robot { field: FIELD, at: (0, 0), direction: 0, command: 0, data: 0, status: 0 }
    }
}

impl Apparatus for Robot {
    fn read(&mut self, port: u16, _: u64) -> u8 {
        match port {
            DATA => {
                self.status &= !NEW_DATA;
                self.data
            }
            STATUS => self.status,
            _ => self.command,
        }
    }

    fn write(&mut self, port: u16, value: u8) {
        *match port {
            DATA => &mut self.data,
            STATUS => &mut self.status,
            _ => &mut self.command,
        } = value;
    }

    fn act(&mut self, _: u64) -> Option<Deed> {
        let command = Some(std::mem::take(&mut self.command)).filter(|&command| command != 0)?;
        let ((x, y), (_, (dx, dy))) = (self.at, DIRECTIONS[self.direction]);
        let mut edge = WALL;
        let row = self.field.get_mut((y + dy) as usize);
        let ahead = row.and_then(|row| row.get_mut((x + dx) as usize)).unwrap_or(&mut edge);
        let done = match (command, *ahead) {
            (1, NOTHING) => {
                self.at = (x + dx, y + dy);
                Ok("moves forward")
            }
            (1, _) => Err("cannot move forward"),
            (2 | 3, _) => {
                self.direction = (self.direction + if command == 2 { 3 } else { 1 }) % 4;
                Ok(if command == 2 { "turns left" } else { "turns right" })
            }
            (4, seen) => {
                (self.data, self.status) = (seen, self.status | NEW_DATA);
                Ok(match seen {
                    NOTHING => "sees nothing",
                    LIT_LAMP => "sees a lamp that is on",
                    DARK_LAMP => "sees a lamp that is off",
                    _ => "sees a wall",
                })
            }
            (5 | 6, LIT_LAMP | DARK_LAMP) => {
                *ahead = if command == 5 { LIT_LAMP } else { DARK_LAMP };
                Ok(if command == 5 { "switches a lamp on" } else { "switches a lamp off" })
            }
            (5 | 6, _) => Err("has no lamp to switch"),
            _ => Err("does not know that command"),
        };
        self.status = self.status & NEW_DATA | if done.is_err() { ERROR } else { 0 };
        let ((x, y), Ok(deed) | Err(deed)) = (self.at, done);
        Some(Deed::line(format!("robot: {deed}, at {x},{y} facing {}", DIRECTIONS[self.direction].0), 200))
    }

    fn draw(&self, canvas: &mut Canvas, _: u64) {
        canvas.title(&format!("Robot: port 10 = {}, port 11 = {:03b}b", self.data, self.status));
        let middle = |(x, y): Point| (24 + 34 * x, 43 + 34 * y);
        for (row, y) in self.field.iter().zip(0..) {
            for (&square, x) in row.iter().zip(0..) {
                let (x, y) = middle((x, y));
                canvas.rectangle((x - 16, y - 16), (33, 33), if square == WALL { GREY } else { BLACK });
                if matches!(square, LIT_LAMP | DARK_LAMP) {
                    canvas.disc((x, y), 10, lit(YELLOW, square == LIT_LAMP));
                }
            }
        }
        let ((x, y), (_, (dx, dy))) = (middle(self.at), DIRECTIONS[self.direction]);
        canvas.disc((x, y), 13, BLUE);
        for side in [-5, 5] {
            canvas.disc((x + 7 * dx + side * dy, y + 7 * dy + side * dx), 3, WHITE);
        }
    }
}
