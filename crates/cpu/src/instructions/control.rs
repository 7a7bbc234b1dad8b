//! Jumps, loops, calls and returns. None of them changes a flag.

use iced_x86::ConditionCode;

use super::transfer::far_pointer;
use super::{Core, DESTINATION, Outcome};
use crate::decode::Kind;
use crate::width::Width;
use crate::{FarAddress, Gpr};

/// JMP rel | r/m
///
/// Goes on elsewhere in the same segment.
#[inline]
pub(crate) fn jmp<W: Width>(cpu: &mut impl Core) -> Outcome {
    if cpu.kind(DESTINATION) == Kind::Relative {
        cpu.branch(true);
    } else {
        let target = cpu.read::<W>(DESTINATION)?;
        cpu.jump(target as u16);
    }
    Ok(())
}

/// JMP imm:imm | FAR m
///
/// Goes on in any segment.
#[inline]
pub(crate) fn jmp_far<W: Width>(cpu: &mut impl Core) -> Outcome {
    let target = far_target::<W>(cpu)?;
    cpu.jump_far(target);
    Ok(())
}

/// JE, JB, JL and the other conditional jumps, each with rel
///
/// Jumps if the flags satisfy the condition. [`Flags::satisfy`](crate::flags::Flags::satisfy) lists all sixteen.
#[inline]
pub(crate) fn jcc(cpu: &mut impl Core, condition: ConditionCode) -> Outcome {
    let holds = cpu.flags().satisfy(condition);
    cpu.branch(holds);
    Ok(())
}

/// JCXZ rel
///
/// Jumps if CX is zero.
#[inline]
pub(crate) fn jcxz(cpu: &mut impl Core) -> Outcome {
    cpu.branch(cpu.counter(Gpr::Cx) == 0);
    Ok(())
}

/// LOOP rel, LOOPE rel, LOOPNE rel
///
/// Subtracts one from CX, and jumps unless that leaves zero. LOOPE also needs Z to be set, and LOOPNE needs it clear.
#[inline]
pub(crate) fn loop_while(cpu: &mut impl Core, condition: ConditionCode) -> Outcome {
    let goes_round = cpu.counter(Gpr::Cx) != 1 && cpu.flags().satisfy(condition);
    cpu.add_to_counter(Gpr::Cx, -1);
    cpu.branch(goes_round);
    Ok(())
}

/// CALL rel | r/m
///
/// Pushes the offset of the following instruction, and jumps.
#[inline]
pub(crate) fn call<W: Width>(cpu: &mut impl Core) -> Outcome {
    let return_ip = cpu.following_ip().into();
    if cpu.kind(DESTINATION) == Kind::Relative {
        cpu.push::<W, 1>([return_ip])?;
        cpu.branch(true);
    } else {
        let target = cpu.read::<W>(DESTINATION)?;
        cpu.push::<W, 1>([return_ip])?;
        cpu.jump(target as u16);
    }
    Ok(())
}

/// CALL imm:imm | FAR m
///
/// Pushes CS and the offset of the following instruction, and jumps to any segment.
#[inline]
pub(crate) fn call_far<W: Width>(cpu: &mut impl Core) -> Outcome {
    let target = far_target::<W>(cpu)?;
    cpu.push::<W, 2>([cpu.location().segment.into(), cpu.following_ip().into()])?;
    cpu.jump_far(target);
    Ok(())
}

/// RET | RET imm
///
/// Pops IP, and then drops `imm` bytes of arguments from the stack.
#[inline]
pub(crate) fn ret<W: Width>(cpu: &mut impl Core) -> Outcome {
    let [offset] = cpu.pop::<W, 1>()?;
    drop_arguments(cpu);
    cpu.jump(offset as u16);
    Ok(())
}

/// RETF | RETF imm
///
/// Pops IP and CS, and then drops `imm` bytes of arguments from the stack.
#[inline]
pub(crate) fn retf<W: Width>(cpu: &mut impl Core) -> Outcome {
    let [offset, segment] = cpu.pop::<W, 2>()?;
    drop_arguments(cpu);
    cpu.jump_far(FarAddress::new(segment as u16, offset as u16));
    Ok(())
}

#[inline]
fn drop_arguments(cpu: &mut impl Core) {
    cpu.set::<u16>(Gpr::Sp, cpu.get::<u16>(Gpr::Sp) + cpu.immediate::<u16>());
}

/// The target of a far jump or call, from memory or from the instruction.
#[inline]
fn far_target<W: Width>(cpu: &mut impl Core) -> Outcome<FarAddress> {
    if cpu.kind(DESTINATION) != Kind::Memory {
        return Ok(FarAddress::from_bits(cpu.immediate::<u32>()));
    }
    let (offset, segment) = far_pointer::<W>(cpu)?;
    Ok(FarAddress::new(segment, offset as u16))
}
