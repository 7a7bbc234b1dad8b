//! The two 8259A interrupt controllers, at ports 20h and A0h. The slave speaks through the master's IRQ 2.
//!
//! Not emulated: level triggering, rotating priorities, the special mask mode and the poll command.

pub(crate) const TIMER_IRQ: u8 = 0;
pub(crate) const KEYBOARD_IRQ: u8 = 1;
const CASCADE_IRQ: u8 = 2;
pub(crate) const SERIAL_IRQ: u8 = 4;
pub(crate) const BLASTER_IRQ: u8 = 7;
pub(crate) const RTC_IRQ: u8 = 8;
pub(crate) const MOUSE_IRQ: u8 = 12;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pic {
    master: Chip,
    slave: Chip,
}

impl Pic {
    /// As the BIOS leaves them: open to the timer, the keyboard and the slave.
    pub(crate) fn new() -> Pic {
        Pic {
            master: Chip { first_vector: 0x08, mask: 0xF8, ..Chip::default() },
            slave: Chip { first_vector: 0x70, mask: 0xFF, ..Chip::default() },
        }
    }

    pub(crate) fn raise(&mut self, irq: u8) {
        self.chip(irq >= 8).requested |= 1 << (irq % 8);
    }

    /// Withdraws a request that the processor has not yet taken.
    pub(crate) fn lower(&mut self, irq: u8) {
        self.chip(irq >= 8).requested &= !(1 << (irq % 8));
    }

    /// Follows a card's request line. Only its rise asks for an interrupt.
    pub(crate) fn follow(&mut self, irq: u8, was_high: bool, is_high: bool) {
        match (was_high, is_high) {
            (false, true) => self.raise(irq),
            (true, false) => self.lower(irq),
            _ => {}
        }
    }

    pub(crate) fn unmask(&mut self, irq: u8) {
        self.chip(irq >= 8).mask &= !(1 << (irq % 8));
        if irq >= 8 {
            self.unmask(CASCADE_IRQ);
        }
    }

    /// Whether a line of the master has a request that is not masked.
    pub(crate) fn is_pending(&self, irq: u8) -> bool {
        self.master.requested & !self.master.mask & 1 << irq != 0
    }

    /// Whether the handler for a line of the master is running.
    pub(crate) fn is_in_service(&self, irq: u8) -> bool {
        self.master.in_service & 1 << irq != 0
    }

    pub(crate) fn is_requesting(&self) -> bool {
        // This is asked before every run of the processor, and mostly nothing at all is pending.
        self.master.requested | self.slave.requested != 0 && self.master.next(self.cascade()).is_some()
    }

    /// Puts the most urgent request in service, and returns its vector.
    pub(crate) fn acknowledge(&mut self) -> u8 {
        match self.master.acknowledge(self.cascade()) {
            CASCADE_IRQ => self.slave.acknowledge(0) | self.slave.first_vector,
            line => line | self.master.first_vector,
        }
    }

    pub(crate) fn read(&mut self, port: u16) -> u8 {
        let cascade = if port < 0xA0 { self.cascade() } else { 0 };
        let chip = self.chip(port >= 0xA0);
        match port & 1 {
            0 if chip.shows_in_service => chip.in_service,
            0 => chip.requested | cascade,
            _ => chip.mask,
        }
    }

    pub(crate) fn write(&mut self, port: u16, value: u8) {
        let chip = self.chip(port >= 0xA0);
        if port & 1 == 0 { chip.command(value) } else { chip.write_data(value) }
    }

    fn chip(&mut self, slave: bool) -> &mut Chip {
        if slave { &mut self.slave } else { &mut self.master }
    }

    /// The slave's output, as a request line of the master.
    fn cascade(&self) -> u8 {
        u8::from(self.slave.next(0).is_some()) << CASCADE_IRQ
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Chip {
    requested: u8,
    in_service: u8,
    mask: u8,
    first_vector: u8,
    ends_by_itself: bool,
    shows_in_service: bool,
    /// Bit n is set while initialisation word n is still to come.
    awaited_words: u8,
}

impl Chip {
    /// The line that may interrupt now. Line 0 is the most urgent.
    fn next(&self, cascade: u8) -> Option<u8> {
        let line = ((self.requested | cascade) & !self.mask).trailing_zeros();
        (line < self.in_service.trailing_zeros()).then_some(line as u8)
    }

    fn acknowledge(&mut self, cascade: u8) -> u8 {
        let Some(line) = self.next(cascade) else { return 7 };
        self.requested &= !(1 << line);
        if !self.ends_by_itself {
            self.in_service |= 1 << line;
        }
        line
    }

    fn command(&mut self, value: u8) {
        if value & 0x10 != 0 {
            let (cascaded, has_word_4) = (value & 2 == 0, value & 1 != 0);
            let awaited_words = 1 << 2 | u8::from(cascaded) << 3 | u8::from(has_word_4) << 4;
            *self = Chip { awaited_words, first_vector: self.first_vector, ..Chip::default() };
        } else if value & 0x08 != 0 {
            if value & 2 != 0 {
                self.shows_in_service = value & 1 != 0;
            }
        } else if value & 0x60 == 0x60 {
            self.in_service &= !(1 << (value & 7));
        } else if value & 0x20 != 0 {
            self.in_service &= self.in_service.wrapping_sub(1);
        }
    }

    fn write_data(&mut self, value: u8) {
        match self.awaited_words.trailing_zeros() {
            2 => self.first_vector = value & 0xF8,
            3 => {} // Says where the slave is, which the board's wiring settles.
            4 => self.ends_by_itself = value & 2 != 0,
            _ => self.mask = value,
        }
        self.awaited_words &= self.awaited_words.wrapping_sub(1);
    }
}
