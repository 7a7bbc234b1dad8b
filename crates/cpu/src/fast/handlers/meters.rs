//! Meters: ops that let the [`Delay`] of the next instruction pass, on a processor with timing.

use crate::decode::Instruction;
use crate::fast::Context;
use crate::fast::op::{Handler, Left};
use crate::fast::sequence::Cursor;
use crate::ram::VIDEO_WINDOW;
use crate::timing::{Accesses, Delay, Hardware, Hazard, IS_TIMED, Place};
use crate::{Cpu, Registers};

const PLACES: [Place; 4] = [Place::Operand, Place::Source, Place::Destination, Place::Stack];

/// A meter that looks for no more than the `hazard`.
pub(in crate::fast) fn meter(hazard: Hazard) -> Handler {
    fn by_width<const PLACE: usize>(accesses: Accesses) -> Handler {
        match accesses.width {
            1 => by_direction::<PLACE, 1>(accesses),
            2 => by_direction::<PLACE, 2>(accesses),
            _ => by_direction::<PLACE, 4>(accesses),
        }
    }
    fn by_direction<const PLACE: usize, const WIDTH: u8>(accesses: Accesses) -> Handler {
        match (accesses.reads, accesses.writes) {
            (1, 0) => address::<PLACE, WIDTH, 1, 0>,
            (2, 0) => address::<PLACE, WIDTH, 2, 0>,
            (0, 1) => address::<PLACE, WIDTH, 0, 1>,
            (1, 1) => address::<PLACE, WIDTH, 1, 1>,
            _ => anything,
        }
    }
    match hazard {
        Hazard::Address(accesses) => match accesses.place {
            Place::Operand => by_width::<0>(accesses),
            Place::Source => by_width::<1>(accesses),
            Place::Destination => by_width::<2>(accesses),
            Place::Stack => by_width::<3>(accesses),
        },
        Hazard::Arithmetic => |cpu, context, cursor| wait(cpu, context, cursor, Delay::of_arithmetic),
        Hazard::Both => multiplier_in_memory,
        Hazard::Several => anything,
    }
}

#[inline(always)]
fn wait<'o>(
    cpu: &mut Cpu,
    context: &mut Context,
    cursor: Cursor<'o>,
    delay: impl Fn(&Hardware, &Instruction, &Registers, &[u8]) -> Delay,
) -> Left<'o> {
    let timing = cpu.timing.as_deref_mut().expect(IS_TIMED);
    let delay =
        delay(timing.computer.hardware(), &cursor.op().instruction, &cpu.registers, context.environment.ram.bytes());
    cpu.clock += u64::from(delay.cycles);
    timing.video_wait += u64::from(delay.for_video);
    context.last_delay = delay;
    cursor.next().run(cpu, context)
}

fn anything<'o>(cpu: &mut Cpu, context: &mut Context, cursor: Cursor<'o>) -> Left<'o> {
    wait(cpu, context, cursor, Delay::of)
}

fn multiplier_in_memory<'o>(cpu: &mut Cpu, context: &mut Context, cursor: Cursor<'o>) -> Left<'o> {
    wait(cpu, context, cursor, |hardware, instruction, registers, ram| {
        let read = Accesses { place: Place::Operand, width: instruction.width, reads: 1, writes: 0 };
        Delay::of_arithmetic(hardware, instruction, registers, ram)
            + Delay::of_accesses(hardware, read, read.place.address(instruction, registers))
    })
}

/// Most operands are aligned and in RAM, which this sees at a glance.
fn address<'o, const PLACE: usize, const WIDTH: u8, const READS: u8, const WRITES: u8>(
    cpu: &mut Cpu,
    context: &mut Context,
    cursor: Cursor<'o>,
) -> Left<'o> {
    let accesses = const { Accesses { place: PLACES[PLACE], width: WIDTH, reads: READS, writes: WRITES } };
    let address = accesses.place.address(&cursor.op().instruction, &cpu.registers);
    if address >= VIDEO_WINDOW.start || !address.is_multiple_of(WIDTH.into()) {
        return wait(cpu, context, cursor, |hardware, _, _, _| Delay::of_accesses(hardware, accesses, address));
    }
    context.last_delay = Delay::default();
    cursor.next().run(cpu, context)
}
