//! The colours that a mode set loads into the DAC, each made by its rule.

type Colour = [u8; 3];

/// The DAC imitates the monitor that a mode was made for.
#[derive(Clone, Copy)]
pub(super) enum Palette {
    Monochrome,
    Cga,
    Ega,
    Vga,
}

const THIRD: u8 = 21;

const GREYS: [u8; 16] = [0, 5, 8, 11, 14, 17, 20, 24, 28, 32, 36, 40, 45, 50, 56, 63];

/// The five levels that a component takes in each of mode 13h's colour wheels: three brightnesses, each with three
/// saturations.
#[rustfmt::skip]
const WHEELS: [[u8; 5]; 9] = [
    [0, 16, 31, 47, 63], [31, 39, 47, 55, 63], [45, 49, 54, 58, 63],
    [0,  7, 14, 21, 28], [14, 17, 21, 24, 28], [20, 22, 24, 26, 28],
    [0,  4,  8, 12, 16], [ 8, 10, 12, 14, 16], [11, 12, 13, 15, 16],
];

/// Red's level around a wheel, from blue through red and green back to blue. Green and blue follow a third of a turn
/// apart.
const RED_LEVELS: [usize; 24] = [0, 1, 2, 3, 4, 4, 4, 4, 4, 4, 4, 4, 4, 3, 2, 1, 0, 0, 0, 0, 0, 0, 0, 0];

impl Palette {
    /// From entry 0 up. All but mode 13h's leave the entries from 64 up alone.
    pub(super) fn colours(self) -> Vec<Colour> {
        match self {
            Palette::Monochrome => (0..64).map(|signals| [[0, 42, 42, 63][signals >> 3 & 3]; 3]).collect(),
            Palette::Cga => (0..64).map(|signals| cga_colour(signals & 7 | signals >> 1 & 8)).collect(),
            Palette::Ega => (0..64).map(ega_colour).collect(),
            Palette::Vga => {
                let mut colours: Vec<_> = (0..16).map(cga_colour).chain(GREYS.map(|level| [level; 3])).collect();
                colours.extend(WHEELS.into_iter().flat_map(wheel));
                colours.resize(256, [0; 3]);
                colours
            }
        }
    }
}

/// Bits 2 to 0 give red, green and blue two thirds; bits 5 to 3 add the last third.
fn ega_colour(signals: u8) -> Colour {
    [2, 1, 0].map(|bit| (signals >> bit & 1) * 2 * THIRD + (signals >> (bit + 3) & 1) * THIRD)
}

fn cga_colour(colour: u8) -> Colour {
    const DARK_YELLOW: u8 = 6;
    const BROWN: u8 = 0x14;
    ega_colour(match colour {
        DARK_YELLOW => BROWN,
        ..8 => colour,
        _ => colour | 0x38,
    })
}

fn wheel(levels: [u8; 5]) -> [Colour; 24] {
    std::array::from_fn(|hue| [0, 16, 8].map(|lead| levels[RED_LEVELS[(hue + lead) % 24]]))
}

/// The grey that looks as bright.
pub(super) fn grey(colour: Colour) -> Colour {
    let [red, green, blue] = colour.map(|component| u16::from(component & 0x3F));
    [((30 * red + 59 * green + 11 * blue + 50) / 100) as u8; 3]
}
