//! IN and OUT.

use super::{Context, Outcome, operand::Imm};
use crate::{Access, Gpr, Pause, code::Kind, width::Width};

impl Context<'_, '_> {
    #[inline(always)]
    pub(super) fn input<W: Width>(&mut self, port: u16) -> u32 {
        let (now, bus) = (self.now(), self.world.bus());
        let mut value = 0;
        for byte in 0..W::BYTES {
            value |= u32::from(bus.input(port.wrapping_add(byte as u16), now)) << (8 * byte);
        }
        self.finish_port_access(Access::Input { port, size: W::BYTES as u8, value });
        value
    }

    #[inline(always)]
    pub(super) fn output<W: Width>(&mut self, port: u16, value: u32) {
        let (now, bus) = (self.now(), self.world.bus());
        for byte in 0..W::BYTES {
            bus.output(port.wrapping_add(byte as u16), (value >> (8 * byte)) as u8, now);
        }
        self.finish_port_access(Access::Output { port, size: W::BYTES as u8, value });
    }

    #[inline(always)]
    fn finish_port_access(&mut self, access: Access) {
        self.world.observe(access);
        if self.world.lender.needs_attention() {
            self.pause(Pause::Attention);
        }
    }
}

/// DX, or an immediate byte.
#[inline(always)]
fn port(c: &mut Context, index: usize) -> Outcome<u16> {
    let is_immediate = c.op.operands[index].kind == Kind::Immediate;
    Ok(if is_immediate { c.read::<u8, Imm>(index)? } else { c.get::<u16>(Gpr::Dx) } as u16)
}

#[inline(always)]
pub(crate) fn input<W: Width>(c: &mut Context) -> Outcome {
    let port = port(c, 1)?;
    let value = c.input::<W>(port);
    c.set::<W>(Gpr::Ax, value);
    Ok(())
}

#[inline(always)]
pub(crate) fn output<W: Width>(c: &mut Context) -> Outcome {
    let port = port(c, 0)?;
    c.output::<W>(port, c.get::<W>(Gpr::Ax));
    Ok(())
}
