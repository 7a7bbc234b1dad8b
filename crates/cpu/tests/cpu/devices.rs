//! A bus that keeps a record of all that is done to it, and when.

use vgarun_cpu::{Bus, Pixels, Registers};

pub(crate) const DEVICE_VECTOR: u8 = 8;
const VIDEO: u32 = 0xA_0000;
/// Less than the whole window, so that accesses fall on both sides of the end of a loan.
const PIXELS: usize = 0x8000;
const SCAN_PERIOD: u64 = 100;
const SCANNED_CELLS: usize = 0x100;

/// An interrupt line, ports, and video memory whose start is looked at now and then, as a beam would.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Devices {
    pub(crate) interrupt: bool,
    cells: Box<[[u8; 4]]>,
    latches: [u8; 4],
    scans: Vec<Vec<[u8; 4]>>,
    other_video_writes: Vec<(u32, u8)>,
    port_accesses: Vec<(u16, u8, u64, [u8; 4])>,
}

impl Devices {
    pub(crate) fn new() -> Self {
        let (scans, other_video_writes, port_accesses) = Default::default();
        let cells = vec![[0; 4]; PIXELS].into();
        Self { interrupt: false, cells, latches: [0; 4], scans, other_video_writes, port_accesses }
    }

    /// Makes the scans that are due by `now`.
    pub(crate) fn scan(&mut self, now: u64) {
        self.scans.resize_with((now / SCAN_PERIOD) as usize, || self.cells[..SCANNED_CELLS].to_vec());
    }
}

fn pixel(address: u32) -> Option<usize> {
    address.checked_sub(VIDEO).map(|pixel| pixel as usize).filter(|&pixel| pixel < PIXELS)
}

impl Bus for Devices {
    fn read(&mut self, address: u32, _: u64) -> Option<u8> {
        self.latches = self.cells[pixel(address)? & !3];
        self.peek(address)
    }

    fn peek(&self, address: u32) -> Option<u8> {
        pixel(address).map(|pixel| self.cells[pixel & !3][pixel & 3])
    }

    fn write(&mut self, address: u32, bytes: &[u8], now: u64) -> bool {
        if !(VIDEO..0xC_0000).contains(&address) {
            return false;
        }
        self.scan(now);
        for (address, &byte) in (address..).zip(bytes) {
            match pixel(address) {
                Some(pixel) => self.cells[pixel & !3][pixel & 3] = byte,
                None => self.other_video_writes.push((address, byte)),
            }
        }
        true
    }

    fn write_horizon(&self, now: u64) -> u64 {
        (now + 1).next_multiple_of(SCAN_PERIOD)
    }

    fn lend(&mut self, now: u64) -> Option<Pixels> {
        self.scan(now);
        let (latches, write_horizon) = (self.latches, self.write_horizon(now));
        Some(Pixels { cells: std::mem::take(&mut self.cells), latches, write_horizon, ..Pixels::default() })
    }

    fn take_back(&mut self, pixels: Pixels) {
        (self.cells, self.latches) = (pixels.cells, pixels.latches);
    }

    fn input(&mut self, _: u16, now: u64) -> u8 {
        now as u8 ^ self.cells[0][0]
    }

    fn output(&mut self, port: u16, value: u8, now: u64) {
        self.port_accesses.push((port, value, now, self.latches));
    }

    fn stand_in(&mut self, registers: &Registers, ram: &[u8], now: u64) -> bool {
        let accepts = registers.al().is_multiple_of(2);
        if accepts {
            self.output(ram[registers.location().linear() as usize + 1].into(), registers.al(), now);
        }
        accepts
    }

    fn interrupt_requested(&self) -> bool {
        self.interrupt
    }

    fn acknowledge_interrupt(&mut self) -> u8 {
        self.interrupt = false;
        DEVICE_VECTOR
    }
}
