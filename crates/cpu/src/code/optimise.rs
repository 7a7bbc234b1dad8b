//! What a block can save by knowing each instruction's neighbours.

use iced_x86::RflagsBits;

use super::{block::Member, lower::idioms, path::PathStep};
use crate::Model;

pub(super) fn optimise(model: Model, members: &mut [Member]) {
    for_each_pair(members, |first, second| idioms::merge_shifts(model, first, second));
    drop_dead_flags(members);
    for_each_pair(members, idioms::merge_widening);
    fuse(model, members);
}

/// Neighbours, unless the program keeps rewriting either.
fn for_each_pair(members: &mut [Member], visit: impl Fn(&mut PathStep, &mut PathStep)) {
    for index in 0..members.len() {
        if let [first, second, ..] = &mut members[index..]
            && first.patched.is_empty()
            && second.patched.is_empty()
        {
            visit(&mut first.step, &mut second.step);
        }
    }
}

/// Lets each instruction take on the work of those after it, where there is a handler for that.
fn fuse(model: Model, members: &mut [Member]) {
    for index in 0..members.len() {
        let (this, rest) = members[index..].split_first_mut().expect("the index is in range");
        let following = rest.iter().take_while(|member| member.patched.is_empty());
        let following = following.map(|Member { step, .. }| (&step.decoded.instruction, &step.lowered.op));
        this.step.lowered.fuse(model, &this.step.decoded, following);
    }
}

/// Gives an instruction its quiet handler if all the flags that it sets are set again before anything can see them.
fn drop_dead_flags(members: &mut [Member]) {
    const EVERY_FLAG: u32 = !RflagsBits::NONE;
    let mut live = EVERY_FLAG;
    for Member { step, patched } in members.iter_mut().rev() {
        let lowered = &mut step.lowered;
        if lowered.may_leave {
            live = EVERY_FLAG;
            continue;
        }
        if let Some(effect) = lowered.flags.take_if(|effect| live & effect.may_set == 0) {
            lowered.op.handler = effect.quiet;
        }
        // A shift whose count is patched to zero sets nothing.
        if patched.is_empty() || !lowered.is_shift {
            live &= !lowered.always_sets_flags;
        }
        live |= lowered.reads_flags;
    }
}
