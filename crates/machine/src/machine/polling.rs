//! Recognising a loop that only polls, so that it can be skipped.
//!
//! If one round of a loop leaves the processor and memory exactly as it found them, so will every later round, until
//! something that the loop reads changes. Devices are computed from the clock, so that moment is known in advance.
//! Finding this out takes single steps, which a running machine makes only in short, occasional probes.

use vgarun_cpu::{Access, Cpu, InterruptSource, Memory};

use crate::FarAddress;
use crate::hardware::board::{Board, Countdown, TRAP_PORTS};

/// The longest round that is recognised, in instructions.
const LONGEST_ROUND: u64 = 64;
/// A probe must meet the loop's head and then see a whole round.
const PROBE_STEPS: u64 = 2 * LONGEST_ROUND;
/// The ticks between probes double from the first to the second of these, so that busy code is seldom slowed.
const PATIENCE: [u64; 2] = [1 << 12, 1 << 19];
/// A skip of fewer instructions saves less than its probe costs.
const WORTHWHILE_SKIP: u64 = 400;

const IN_AL_DX: u8 = 0xEC;
const TEST_AL: u8 = 0xA8;
const AND_AL: u8 = 0x24;

/// Rounds of a polling loop that were counted without being run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Skip {
    /// The instructions in one round, which are the ones that ran last.
    pub round_length: u64,
    /// How long one round takes.
    pub round_ticks: u64,
    /// How many rounds were skipped.
    pub rounds: u64,
}

/// Watches single steps for a round that changes nothing. It only saves time, so it is no part of a machine's state.
#[derive(Clone, Default, derive_more::PartialEq)]
#[partial_eq(skip)]
pub(crate) struct Polling {
    /// The processor as it last was at the head of each loop met since `steps` began.
    heads: Vec<(Cpu, usize)>,
    /// The latest steps, none of which did anything but read, or write to plain memory.
    steps: Vec<QuietStep>,
    /// Each byte that those steps wrote: the step's number, the address, and what it held before.
    writes: Vec<(usize, u32, u8)>,
    /// The first step of a round that the latest step has completed.
    proven_from: Option<usize>,
    ends_at: u64,
    /// Set by a BIOS or DOS call that may have changed something out of sight.
    pub(crate) is_spoiled: bool,
    /// How long all the skipped rounds have lasted.
    pub(crate) skipped_ticks: u64,
    probe_from: u64,
    probed_steps: u64,
    patience: u64,
}

#[derive(Clone, Copy)]
struct QuietStep {
    at: FarAddress,
    tick: u64,
    next_event: u64,
    reads_video_status: bool,
}

/// The machine just before a step.
pub(crate) struct Before {
    step: QuietStep,
    instructions: u64,
    stack_pointer: u16,
    statuses: (u8, Option<u8>),
}

impl Before {
    pub(crate) fn new(cpu: &Cpu, board: &Board) -> Before {
        let (at, next_event) = (cpu.registers.location(), board.next_event());
        let step = QuietStep { at, tick: cpu.now(), next_event, reads_video_status: false };
        Before { step, instructions: cpu.instructions(), stack_pointer: cpu.registers.sp(), statuses: statuses(board) }
    }
}

/// Those of the keyboard and the serial port, which a read may change.
fn statuses(board: &Board) -> (u8, Option<u8>) {
    (board.keyboard.read_status(), board.serial_status())
}

impl Polling {
    /// Takes note of a step that has just been made.
    #[inline(always)]
    pub(crate) fn watch(&mut self, before: Before, accesses: &[Access], cpu: &Cpu, memory: &Memory, board: &Board) {
        let mut step = before.step;
        if step.tick != self.ends_at || self.steps.len() as u64 > 4 * LONGEST_ROUND {
            self.forget();
        }
        (self.proven_from, self.ends_at) = (None, cpu.now());
        let is_quiet = !std::mem::take(&mut self.is_spoiled)
            && cpu.instructions() == before.instructions + 1
            && cpu.now() < step.next_event
            && statuses(board) == before.statuses
            && accesses.iter().all(|access| self.note(access, &mut step, board));
        if !is_quiet {
            return self.forget();
        }
        self.steps.push(step);

        let here = cpu.registers.location();
        let closes_loop = here.segment == step.at.segment && here.offset <= step.at.offset;
        if closes_loop && cpu.registers.sp() == before.stack_pointer {
            self.meet_loop_head(cpu, memory);
        }
    }

    /// Whether an access leaves the devices as they are.
    #[inline(always)]
    fn note(&mut self, access: &Access, step: &mut QuietStep, board: &Board) -> bool {
        match *access {
            Access::Read { .. } | Access::Interrupt { source: InterruptSource::Instruction, .. } => true,
            Access::Write { address, size, old, .. } if address + u32::from(size) <= 0xA_0000 => {
                let bytes = (address..).zip(old.to_le_bytes()).take(size.into());
                self.writes.extend(bytes.map(|(address, old)| (self.steps.len(), address, old)));
                true
            }
            Access::Input { port: 0x3BA | 0x3DA, size: 1, .. } => {
                step.reads_video_status = true;
                true
            }
            Access::Input { port: 0x60 | 0x64, size: 1, .. } => true,
            Access::Input { port: 0x3FD, size: 1, .. } => board.has_serial_port(),
            Access::Output { port, .. } => TRAP_PORTS.contains(&port),
            _ => false,
        }
    }

    #[inline(never)]
    fn meet_loop_head(&mut self, cpu: &Cpu, memory: &Memory) {
        let here = cpu.registers.location();
        let Some(head) = self.heads.iter_mut().find(|(head, _)| head.registers.location() == here) else {
            return self.heads.push((cpu.clone(), self.steps.len()));
        };
        let (earlier, first_step) = std::mem::replace(head, (cpu.clone(), self.steps.len()));
        let writes = &self.writes[self.writes.partition_point(|&(step, ..)| step < first_step)..];
        let at_first = |address| writes.iter().find(|write| write.1 == address).map(|write| write.2);
        if cpu.is_back_at(&earlier) && writes.iter().all(|&(_, at, _)| at_first(at) == Some(memory.read(at))) {
            self.proven_from = Some(first_step);
        }
    }

    /// Drops what it has seen, which says nothing once the machine has been changed from outside.
    pub(crate) fn forget(&mut self) {
        self.heads.clear();
        self.steps.clear();
        self.writes.clear();
        self.proven_from = None;
    }

    /// If the latest step completed a round that changed nothing, skips as many more as fit before `deadline`.
    #[inline(always)]
    pub(crate) fn skip(&mut self, cpu: &mut Cpu, memory: &Memory, board: &Board, deadline: u64) -> Option<Skip> {
        let round = &self.steps[self.proven_from.take().filter(|_| cpu.now() == self.ends_at)?..];
        let steady_until = |step: &QuietStep| match step.reads_video_status {
            true => board.vga.status_steady_until(tested_bits(step.at, round, memory), step.tick),
            false => step.next_event,
        };
        let horizon = round.iter().map(steady_until).fold(deadline.min(board.next_event()), u64::min);
        let (round_length, round_ticks) = (round.len() as u64, cpu.now() - round[0].tick);
        // The last round runs for real, and so leaves the bits that the loop ignores as they should be.
        let rounds = (horizon.checked_sub(cpu.now())? / round_ticks).checked_sub(1).filter(|&rounds| rounds > 0)?;
        cpu.count(rounds * round_length, rounds * round_ticks);
        self.skipped_ticks += rounds * round_ticks;
        if rounds * round_length >= WORTHWHILE_SKIP {
            (self.probe_from, self.patience) = (cpu.now() + PATIENCE[0], PATIENCE[0]);
        }
        Some(Skip { round_length, round_ticks, rounds })
    }

    /// The tick until which the machine should run freely, or `None` if it should take a step of a probe.
    pub(crate) fn free_until(&mut self, now: u64, board: &mut Board) -> Option<u64> {
        if board.status_reads.is_due() {
            self.probe_from = self.probe_from.min(now);
        }
        let has_failed = now > self.probe_from && (self.steps.is_empty() || self.probed_steps >= PROBE_STEPS);
        if has_failed {
            self.patience = (2 * self.patience).clamp(PATIENCE[0], PATIENCE[1]);
            self.probe_from = now + self.patience;
        }
        if now >= self.probe_from {
            board.status_reads = Countdown::default();
            self.probed_steps += 1;
            return None;
        }
        self.probed_steps = 0;
        // Reading the video status is a good hint of polling, so a few such reads bring the next probe forward.
        board.status_reads.start((self.patience / 512) as u32);
        Some(self.probe_from)
    }
}

/// The bits of the status, read by the instruction at `at`, that can affect the round.
fn tested_bits(at: FarAddress, round: &[QuietStep], memory: &Memory) -> u8 {
    let byte = |at: FarAddress, index| memory.read(at.advanced(index).linear());
    // TEST leaves the other bits in AL, so nothing else in the round may look there: just jumps, NOP and MOV DX.
    let ignores_al = |step: &QuietStep| matches!(byte(step.at, 0), 0x70..=0x7F | 0xE9 | 0xEB | 0x90 | 0xBA);
    let is_this_test = |step: &QuietStep| step.at == at || step.at == at.advanced(1);
    match [0, 1, 2].map(|index| byte(at, index)) {
        [IN_AL_DX, AND_AL, mask] => mask,
        [IN_AL_DX, TEST_AL, mask] if round.iter().all(|step| is_this_test(step) || ignores_al(step)) => mask,
        _ => 0xFF,
    }
}
