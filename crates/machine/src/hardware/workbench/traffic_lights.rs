//! Four traffic lights at a crossroads. Each has three bits of a word: red, yellow and green, from the lowest.

use super::canvas::{BLACK, Canvas, Colour, GREEN, GREY, RED, WHITE, YELLOW, lit};
use super::{Apparatus, Deed};

pub(super) const PORT: u16 = 4;
pub(super) const HIGH_PORT: u16 = 5;
const LAMPS: [(&str, Colour); 3] = [("red", RED), ("yellow", YELLOW), ("green", GREEN)];

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct TrafficLights {
    ports: [u8; 2],
    shown: Option<u16>,
}

impl TrafficLights {
    fn is_on(&self, light: usize, lamp: usize) -> bool {
        u16::from_le_bytes(self.ports) >> (3 * light + lamp) & 1 != 0
    }
}

impl Apparatus for TrafficLights {
    fn read(&mut self, port: u16, _: u64) -> u8 {
        self.ports[usize::from(port - PORT)]
    }

    fn write(&mut self, port: u16, value: u8) {
        self.ports[usize::from(port - PORT)] = value;
    }

    fn act(&mut self, _: u64) -> Option<Deed> {
        let word = Some(u16::from_le_bytes(self.ports));
        let has_changed = std::mem::replace(&mut self.shown, word) != word;
        let describe = |light| {
            let lamps: Vec<_> = (0..3).filter(|&lamp| self.is_on(light, lamp)).map(|lamp| LAMPS[lamp].0).collect();
            if lamps.is_empty() { "off".into() } else { lamps.join("+") }
        };
        has_changed.then(|| Deed::line(format!("traffic lights: {}", [0, 1, 2, 3].map(describe).join(", ")), 100))
    }

    fn draw(&self, canvas: &mut Canvas, _: u64) {
        canvas.title(&format!("Traffic lights: port 4 = {:04X}h", u16::from_le_bytes(self.ports)));
        canvas.rectangle((130, 16), (60, 224), GREY);
        canvas.rectangle((0, 98), (320, 60), GREY);
        for along in (0..320).step_by(24) {
            if !(112..190).contains(&along) {
                canvas.rectangle((along, 127), (12, 2), WHITE);
            }
            if !(64..142).contains(&along) {
                canvas.rectangle((159, 16 + along), (2, 12), WHITE);
            }
        }
        for (light, (x, y)) in [(198, 164), (198, 22), (96, 22), (96, 164)].into_iter().enumerate() {
            canvas.rectangle((x, y), (26, 70), BLACK);
            for (lamp, (_, colour)) in LAMPS.into_iter().enumerate() {
                let middle = y + 13 + 22 * lamp as i32;
                canvas.disc((x + 13, middle), 9, lit(colour, self.is_on(light, lamp)));
                canvas.text(
                    (if x > 160 { x + 32 } else { x - 14 }, middle - 3),
                    format!("{:X}", 3 * light + lamp),
                    WHITE,
                );
            }
        }
    }
}
