//! `--gdb`: the remote protocol, through gdbstub.
//!
//! gdb knows nothing of segments. It is given the registers of an i386 with `eip` as a linear address, and all
//! addresses are linear. Naming the architecture `i8086` makes it disassemble 16-bit code.

/// Answers one of gdbstub's questions about what the target can do with yes.
macro_rules! supported {
    ($question:ident, $operations:ty) => {
        fn $question(&mut self) -> Option<$operations> {
            Some(self)
        }
    };
}

mod frames;

use std::collections::HashMap;
use std::convert::Infallible;
use std::io;
use std::iter::zip;

use gdbstub::arch::{Arch, Registers};
use gdbstub::common::Signal;
use gdbstub::conn::ConnectionExt;
use gdbstub::stub::state_machine::GdbStubStateMachine as State;
use gdbstub::stub::{DisconnectReason, GdbStub, SingleThreadStopReason as StopReason};
use gdbstub::target::ext::base::BaseOps;
use gdbstub::target::ext::base::reverse_exec::{
    ReplayLogPosition, ReverseCont, ReverseContOps, ReverseStep, ReverseStepOps,
};
use gdbstub::target::ext::base::singlethread::{
    SingleThreadBase, SingleThreadResume, SingleThreadResumeOps, SingleThreadSingleStep, SingleThreadSingleStepOps,
};
use gdbstub::target::ext::breakpoints::{
    Breakpoints, BreakpointsOps, HwBreakpoint, HwBreakpointOps, HwWatchpoint, HwWatchpointOps, SwBreakpoint,
    SwBreakpointOps, WatchKind,
};
use gdbstub::target::ext::exec_file::ExecFileOps;
use gdbstub::target::ext::host_io::HostIoOps;
use gdbstub::target::ext::monitor_cmd::{ConsoleOutput, MonitorCmd, MonitorCmdOps};
use gdbstub::target::{Target, TargetError, TargetResult};
use vgarun_machine::{Gpr, Machine, Seg, Stop};

use crate::{Driver, Motion, Prompt, Scope, Trap, Trigger};

/// In gdb's order, after the general registers, `eip` and `eflags`.
const SEGMENTS: [Seg; 6] = [Seg::Cs, Seg::Ss, Seg::Ds, Seg::Es, Seg::Fs, Seg::Gs];
const ADDRESS_SPACE: u32 = Scope::ADDRESS_SPACE;

/// Serves gdb until it leaves. True if it detached, so that the guest should run on.
///
/// While the guest stands still, `next_byte` waits for what gdb sends, and gives `None` once nothing more will come.
pub fn serve_gdb<C: ConnectionExt<Error = io::Error>>(
    connection: C,
    driver: &mut dyn Driver,
    mut next_byte: impl FnMut(&mut C, &mut dyn Driver) -> io::Result<Option<u8>>,
) -> Result<bool, Box<dyn std::error::Error + Send + Sync>> {
    let mut prompt = Prompt::default();
    prompt.debugger.attach(driver.runner());
    let target = &mut Guest { driver, prompt, points: HashMap::new(), motion: Motion::Continue };
    let mut state = GdbStub::new(connection).run_state_machine(target)?;
    loop {
        state = match state {
            State::Idle(mut stub) => {
                let Some(byte) = next_byte(stub.borrow_conn(), target.driver)? else { return Ok(false) };
                stub.incoming_data(target, byte)?
            }
            State::Running(mut stub) => match target.make_motion(stub.borrow_conn()) {
                Some(reason) => stub.report_stop(target, reason)?,
                None => return Ok(false),
            },
            State::CtrlCInterrupt(stub) => stub.interrupt_handled(target, None::<StopReason<u32>>)?,
            State::Disconnected(mut stub) => {
                if stub.get_reason() == DisconnectReason::Kill {
                    // gdb waits for this answer, which gdbstub leaves out.
                    let _ = stub.borrow_conn().write_all(b"$OK#9a");
                }
                target.prompt.debugger.remove_all(target.driver.runner());
                return Ok(stub.get_reason() == DisconnectReason::Disconnect);
            }
        };
    }
}

enum RealMode {}

#[derive(Clone, Debug, Default, PartialEq)]
struct RegisterFile([u32; 16]);

impl Arch for RealMode {
    type Usize = u32;
    type Registers = RegisterFile;
    type BreakpointKind = usize;
    type RegId = ();

    fn target_description_xml() -> Option<&'static str> {
        Some(r#"<target version="1.0"><architecture>i8086</architecture><osabi>none</osabi></target>"#)
    }
}

impl Registers for RegisterFile {
    type ProgramCounter = u32;

    fn pc(&self) -> u32 {
        self.0[8]
    }

    fn gdb_serialize(&self, write_byte: impl FnMut(Option<u8>)) {
        self.0.iter().flat_map(|value| value.to_le_bytes()).map(Some).for_each(write_byte);
    }

    fn gdb_deserialize(&mut self, bytes: &[u8]) -> Result<(), ()> {
        self.0 = bytes.as_chunks().0.first_chunk().ok_or(())?.map(u32::from_le_bytes);
        Ok(())
    }
}

/// A point's address, and its kind if it is a watchpoint.
type Key = (u32, Option<WatchKind>);

struct Guest<'a> {
    driver: &'a mut dyn Driver,
    /// It holds the debugger, and answers `monitor`.
    prompt: Prompt,
    /// gdb's points, by the debugger's number.
    points: HashMap<u32, Key>,
    /// What gdb has last asked the guest to do.
    motion: Motion,
}

impl Guest<'_> {
    fn make_motion(&mut self, connection: &mut impl ConnectionExt) -> Option<StopReason<u32>> {
        // While the guest runs, gdb sends nothing but its request to break in.
        let wants_break = &mut || !matches!(connection.peek(), Ok(None));
        Some(match self.prompt.debugger.go(self.driver, self.motion.clone(), wants_break).ok()? {
            Stop::Reached => StopReason::DoneStep,
            Stop::StartOfHistory => StopReason::ReplayLog { tid: None, pos: ReplayLogPosition::Begin },
            Stop::Breakpoint(_) => StopReason::SwBreak(()),
            Stop::Watchpoint { number, .. } => {
                let &(addr, kind) = self.points.get(&number)?;
                StopReason::Watch { tid: (), kind: kind?, addr }
            }
            Stop::Int3 => StopReason::Signal(Signal::SIGTRAP),
            Stop::Crash(crash) if crash.is_divide_error() => StopReason::Signal(Signal::SIGFPE),
            Stop::Crash(_) => StopReason::Signal(Signal::SIGILL),
            Stop::Exit(status) => StopReason::Exited(status),
            Stop::End(_) => StopReason::Exited(0),
            Stop::Quit => return None,
            _ => StopReason::Signal(Signal::SIGINT),
        })
    }

    /// `trap` is given the address in the debugger's words.
    fn add_point(&mut self, key: Key, trap: impl FnOnce(String) -> Trap) -> TargetResult<bool, Self> {
        self.remove_point(key)?;
        let runner = self.driver.runner();
        let number = self.prompt.debugger.add(runner, trap(runner.symbols().far(key.0).to_string()).into());
        Ok(number.map(|number| self.points.insert(number, key)).is_ok())
    }

    fn remove_point(&mut self, key: Key) -> TargetResult<bool, Self> {
        let removed = self.points.extract_if(|_, known| *known == key).next();
        Ok(removed.is_some_and(|(number, _)| self.prompt.debugger.remove(self.driver.runner(), number)))
    }

    fn edit(&mut self, change: impl FnOnce(&mut Machine)) -> TargetResult<(), Self> {
        self.driver.runner().edit(0..0, change).map_err(|_| TargetError::NonFatal)
    }

    fn set_motion(&mut self, motion: Motion) -> Result<(), Infallible> {
        self.motion = motion;
        Ok(())
    }
}

impl Target for Guest<'_> {
    type Arch = RealMode;
    type Error = Infallible;

    fn base_ops(&mut self) -> BaseOps<'_, RealMode, Infallible> {
        BaseOps::SingleThread(self)
    }

    supported!(support_breakpoints, BreakpointsOps<'_, Self>);
    supported!(support_exec_file, ExecFileOps<'_, Self>);
    supported!(support_host_io, HostIoOps<'_, Self>);
    supported!(support_monitor_cmd, MonitorCmdOps<'_, Self>);
}

impl MonitorCmd for Guest<'_> {
    fn handle_monitor_cmd(&mut self, command: &[u8], mut output: ConsoleOutput<'_>) -> Result<(), Infallible> {
        let answer = self.prompt.inspect(&String::from_utf8_lossy(command), self.driver.runner());
        output.write_raw(answer.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "?").as_bytes());
        Ok(())
    }
}

impl SingleThreadBase for Guest<'_> {
    fn read_registers(&mut self, file: &mut RegisterFile) -> TargetResult<(), Self> {
        let registers = self.driver.runner().machine().registers();
        file.0[..8].copy_from_slice(&Gpr::ALL.map(|register| registers.get(register)));
        file.0[8..10].copy_from_slice(&[registers.location().linear(), registers.flags().into()]);
        file.0[10..].copy_from_slice(&SEGMENTS.map(|register| registers.segment(register).into()));
        Ok(())
    }

    fn write_registers(&mut self, &RegisterFile(values): &RegisterFile) -> TargetResult<(), Self> {
        self.edit(|machine| {
            let registers = machine.registers_mut();
            zip(Gpr::ALL, values).for_each(|(register, value)| registers.set(register, value));
            zip(SEGMENTS, &values[10..]).for_each(|(register, &value)| registers.set_segment(register, value as u16));
            registers.set_ip(values[8].wrapping_sub(u32::from(registers.cs()) * 16) as u16);
            registers.set_flags(values[9] as u16);
        })
    }

    fn read_addrs(&mut self, start: u32, bytes: &mut [u8]) -> TargetResult<usize, Self> {
        let runner = &*self.driver.runner();
        let machine = runner.machine();
        let memory = (start..ADDRESS_SPACE).map(|address| machine.peek(address));
        let found = memory.chain(frames::read_table(machine, runner.symbols(), start).into_iter().flatten());
        let count = bytes.iter_mut().zip(found).map(|(place, byte)| *place = byte).count();
        if count == 0 { Err(TargetError::NonFatal) } else { Ok(count) }
    }

    fn write_addrs(&mut self, start: u32, bytes: &[u8]) -> TargetResult<(), Self> {
        self.prompt.debugger.write_memory(self.driver.runner(), start, bytes).map_err(|_| TargetError::NonFatal)
    }

    supported!(support_resume, SingleThreadResumeOps<'_, Self>);
}

impl SingleThreadResume for Guest<'_> {
    fn resume(&mut self, _: Option<Signal>) -> Result<(), Infallible> {
        self.set_motion(Motion::Continue)
    }

    supported!(support_single_step, SingleThreadSingleStepOps<'_, Self>);
    supported!(support_reverse_step, ReverseStepOps<'_, (), Self>);
    supported!(support_reverse_cont, ReverseContOps<'_, (), Self>);
}

impl SingleThreadSingleStep for Guest<'_> {
    fn step(&mut self, _: Option<Signal>) -> Result<(), Infallible> {
        self.set_motion(Motion::Instructions(1))
    }
}

impl ReverseStep<()> for Guest<'_> {
    fn reverse_step(&mut self, (): ()) -> Result<(), Infallible> {
        self.set_motion(Motion::InstructionsBack(1))
    }
}

impl ReverseCont<()> for Guest<'_> {
    fn reverse_cont(&mut self) -> Result<(), Infallible> {
        self.set_motion(Motion::ContinueBack)
    }
}

impl Breakpoints for Guest<'_> {
    supported!(support_sw_breakpoint, SwBreakpointOps<'_, Self>);
    supported!(support_hw_breakpoint, HwBreakpointOps<'_, Self>);
    supported!(support_hw_watchpoint, HwWatchpointOps<'_, Self>);
}

impl SwBreakpoint for Guest<'_> {
    fn add_sw_breakpoint(&mut self, address: u32, _: usize) -> TargetResult<bool, Self> {
        self.add_point((address, None), Trap::Break)
    }

    fn remove_sw_breakpoint(&mut self, address: u32, _: usize) -> TargetResult<bool, Self> {
        self.remove_point((address, None))
    }
}

impl HwBreakpoint for Guest<'_> {
    fn add_hw_breakpoint(&mut self, address: u32, kind: usize) -> TargetResult<bool, Self> {
        self.add_sw_breakpoint(address, kind)
    }

    fn remove_hw_breakpoint(&mut self, address: u32, kind: usize) -> TargetResult<bool, Self> {
        self.remove_sw_breakpoint(address, kind)
    }
}

impl HwWatchpoint for Guest<'_> {
    fn add_hw_watchpoint(&mut self, address: u32, length: u32, kind: WatchKind) -> TargetResult<bool, Self> {
        let trigger = match kind {
            WatchKind::Write => Trigger::Change,
            WatchKind::Read => Trigger::Read,
            WatchKind::ReadWrite => Trigger::ReadOrWrite,
        };
        self.add_point((address, Some(kind)), |at| Trap::Memory(at, Some(length), trigger))
    }

    fn remove_hw_watchpoint(&mut self, address: u32, _: u32, kind: WatchKind) -> TargetResult<bool, Self> {
        self.remove_point((address, Some(kind)))
    }
}
