//! Numbers as text, without `write!`, which would take most of a trace's time.

const COUNT_WIDTH: usize = 9;

const HEX_PAIRS: [[u8; 2]; 256] = {
    let (digits, mut pairs, mut byte) = (b"0123456789ABCDEF", [[0; 2]; 256], 0);
    while byte < 256 {
        pairs[byte] = [digits[byte / 16], digits[byte % 16]];
        byte += 1;
    }
    pairs
};

pub(super) fn push_number(line: &mut Vec<u8>, number: u64) {
    line.extend(itoa::Buffer::new().format(number).as_bytes());
}

/// Writes instructions' numbers, set to the right of their column. Mostly only the last digit is new.
#[derive(Default)]
pub(super) struct Counter {
    tens: Option<u64>,
    tens_text: [u8; 20],
    length: usize,
}

impl Counter {
    #[inline(always)]
    pub(super) fn push(&mut self, line: &mut Vec<u8>, count: u64) {
        if self.tens != Some(count / 10) {
            self.start_decade(count);
        }
        push_start_of(line, &self.tens_text, self.length);
        line.push(b'0' + (count % 10) as u8);
    }

    fn start_decade(&mut self, count: u64) {
        let mut digits = itoa::Buffer::new();
        let digits = digits.format(count).as_bytes();
        let width = digits.len().max(COUNT_WIDTH);
        *self = Counter { tens: Some(count / 10), tens_text: [b' '; 20], length: width - 1 };
        self.tens_text[width - digits.len()..width].copy_from_slice(digits);
    }
}

/// The last `digits` digits of `value`, from one to eight.
#[inline(always)]
pub(super) fn push_hex(line: &mut Vec<u8>, value: u32, digits: u8) {
    let pairs = (value << (32 - 4 * digits)).to_be_bytes().map(|byte| HEX_PAIRS[usize::from(byte)]);
    push_start_of(line, pairs.as_flattened(), digits.into());
}

/// Copying a length that is known when compiling takes no call, so all of `bytes` is added and the rest cut off.
#[inline(always)]
fn push_start_of(line: &mut Vec<u8>, bytes: &[u8], length: usize) {
    let end = line.len() + length;
    line.extend(bytes);
    line.truncate(end);
}
