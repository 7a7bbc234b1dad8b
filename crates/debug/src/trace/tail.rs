//! `--trace-last` without tracing the whole run: the end of the run is replayed, step by step, once it is known.
//!
//! Where a polling loop is folded depends on the steps before it, so the first lines of a replay may differ from those
//! of a whole trace. A replay is good only if the lines that are wanted come after it has surely fallen into step.

use vgarun_machine::Machine;
use vgarun_machine::tools::{Access, InterruptSource};

use super::Trace;
use crate::step::{Step, VIDEO_MEMORY};
use crate::timeline::Timeline;

/// A loop that neither reads a port nor is skipped within this many lines was not being folded.
const SETTLING_LINES: u64 = 1024;
/// Each replay that falls short is followed by one that is this many times as long.
const GROWTH: u64 = 8;

/// Gives a `trace` that has seen nothing the last `lines` lines before the present.
pub(crate) fn replay(trace: &mut Trace, lines: u64, timeline: &mut Timeline) {
    let end = timeline.now();
    timeline.excursion(|timeline| {
        let mut ticks = lines + lines / 4 + 4 * SETTLING_LINES;
        loop {
            timeline.seek(end.saturating_sub(ticks));
            let is_whole = timeline.now() == timeline.start();
            trace.restart();
            let good_lines = trace_until(trace, timeline, end);
            if is_whole || good_lines >= lines {
                return;
            }
            ticks = ticks.saturating_mul(GROWTH);
        }
    });
}

/// Returns how many lines at the end are surely those of a whole trace.
fn trace_until(trace: &mut Trace, timeline: &mut Timeline, end: u64) -> u64 {
    let (mut step, mut has_polled, mut is_afresh) = (Step::default(), false, false);
    // The first line after something that ends any fold, and any search for one.
    let mut in_step_from = None;
    timeline.forget_polling();
    while timeline.now() < end {
        timeline.step(&mut (), end, &mut step);
        trace.step(&step, timeline.machine());
        let skip = timeline.skip_polling(end).inspect(|&skip| trace.skip(skip));
        if in_step_from.is_none() {
            in_step_from = (is_afresh && step.code.is_some()).then(|| trace.lines_written());
            has_polled |= skip.is_some() || matches!(step.accesses[..], [Access::Input { .. }]);
            is_afresh |= step.accesses.iter().any(starts_afresh);
        }
    }
    let settled = (!has_polled).then_some(SETTLING_LINES);
    in_step_from.into_iter().chain(settled).min().map_or(0, |first| trace.lines_written().saturating_sub(first))
}

/// Whether no loop that is skipped can make this access.
fn starts_afresh(access: &Access) -> bool {
    match *access {
        Access::Write { address, .. } => address >= VIDEO_MEMORY.start,
        Access::Output { port, .. } => !Machine::SERVICE_PORTS.contains(&port),
        Access::Interrupt { source, .. } => source == InterruptSource::Hardware,
        _ => false,
    }
}
