//! The machine and its run loop.

mod crash;
mod inspect;
mod lab;
mod polling;
mod stop;
mod tools;

use std::mem;

use vgarun_cpu::{Access, Cpu, Memory, Unemulated, Watch};

use crate::hardware::board::{Attention, Board};
use crate::interface::Placement;
use crate::interface::notice::Subject;
use crate::software::Services;
use crate::software::bios::keys;
use crate::software::bios::rom::Trap;
use crate::software::call::{AccessLog, Call, INTERRUPT_FLAG, Outcome, Pipe, duration};
use crate::{Config, Host, Input, LoadError, Program, Revision};
pub use crash::Crash;
use crash::Failure;
use lab::Finishes;
pub use polling::Skip;
use polling::{Before, Polling};
pub use stop::{Finish, Stop};

#[derive(Clone, Copy, Debug, PartialEq)]
enum End {
    Exit(u8),
    Finish(Finish),
    Crash(Failure),
}

/// How the processor is run.
enum Pace<'a> {
    Run(Option<Watch<'a>>),
    Step(&'a mut Vec<Access>),
}

/// A PC with a VGA, running one program.
///
/// It is a plain value: its state at a tick follows from its program and its [`Host`]'s answers, however the run was
/// cut into deadlines and steps. A tick is one instruction, or one round of a repeated string instruction. With a
/// [`Config::computer`] it is one cycle, and the instruction in which a deadline falls is finished.
#[derive(Clone, PartialEq, derive_more::Debug)]
#[debug("Machine {{ now: {}, registers: {:?}, .. }}", self.now(), self.registers())]
pub struct Machine {
    cpu: Cpu,
    memory: Memory,
    board: Board,
    services: Services,
    pipe: Pipe,
    placement: Placement,
    finishes: Finishes,
    polling: Polling,
    frames: u64,
    frame_has_begun: bool,
    key_wait_is_reported: bool,
    end: Option<End>,
}

impl Machine {
    /// A machine in 80×25 text mode, about to run the first instruction of `program`.
    pub fn new(config: &Config, program: &Program) -> Result<Machine, LoadError> {
        Machine::of_revision(Revision::Current, config, program)
    }

    /// The same as an earlier release made it, with the faults that it had, to replay a recording on.
    pub fn of_revision(revision: Revision, config: &Config, program: &Program) -> Result<Machine, LoadError> {
        let config = &config.resolved()?;
        let services = Services::new(config, program)?;
        let mut machine = Machine {
            cpu: config.computer.map_or_else(|| Cpu::new(config.model), Cpu::of),
            memory: Memory::new(),
            board: Board::new(revision, config, config.computer.is_none().then(|| services.rom.stand_in())),
            services,
            pipe: Pipe::default(),
            placement: Placement::default(),
            finishes: Finishes::default(),
            polling: Polling::default(),
            frames: 0,
            frame_has_begun: false,
            key_wait_is_reported: false,
            end: None,
        };
        machine.cpu.set_doubles(revision.doubles());
        machine.placement = machine.call(&mut (), None, |services, call| services.power_on(call, config, program))?;
        if let Some(lab) = &program.lab {
            let mut placement = machine.placement.clone();
            machine.finishes = machine.call(&mut (), None, |_, call| Finishes::set_up(lab, &mut placement, call));
            machine.placement = placement;
        }
        machine.board.busy_until = 0;
        Ok(machine)
    }

    /// Runs until something happens that the caller should know of, and never past the tick `deadline`.
    pub fn run(&mut self, host: &mut dyn Host, deadline: u64) -> Stop {
        let mut accesses = Vec::new();
        loop {
            let stop = match self.polling.free_until(self.cpu.now(), &mut self.board) {
                Some(next_probe) => self.advance(host, deadline, next_probe, Pace::Run(None)),
                None => {
                    accesses.clear();
                    let stop = self.observed_step(host, deadline, self.now() + 1, &mut accesses);
                    self.skip_polling(deadline);
                    stop
                }
            };
            if let Some(stop) = stop {
                return stop;
            }
        }
    }

    fn observed_step(
        &mut self,
        host: &mut dyn Host,
        deadline: u64,
        limit: u64,
        accesses: &mut Vec<Access>,
    ) -> Option<Stop> {
        let (before, first_access) = (Before::new(&self.cpu, &self.board), accesses.len());
        let stop = self.advance(host, deadline, limit, Pace::Step(accesses));
        self.polling.watch(before, &accesses[first_access..], &self.cpu, &self.memory, &self.board);
        stop
    }

    /// Runs the processor to the next event or the tick `limit`, or for one step.
    #[inline(always)]
    fn advance(&mut self, host: &mut dyn Host, deadline: u64, limit: u64, pace: Pace) -> Option<Stop> {
        if self.end.is_some() || self.now() >= deadline {
            return self.ending().or(Some(Stop::Deadline));
        }
        let mut stop = None;
        let mut until = deadline.min(limit);
        if !mem::replace(&mut self.frame_has_begun, true) {
            self.begin_frame(host);
            if self.cpu.is_halted() && self.cpu.registers.flags() & INTERRUPT_FLAG == 0 {
                (stop, until) = (Some(Stop::Halted), self.now() + 1);
            }
        }
        if self.board.is_serial_exchange_due(self.now()) {
            self.board.exchange_serial(host, self.cpu.now());
        }
        let next_event = self.board.next_event();
        until = until.min(next_event);

        if self.board.busy_until > self.now() {
            self.cpu.idle(until.min(self.board.busy_until) - self.now());
        } else {
            self.cpu.set_a20(self.board.keyboard.a20);
            let Machine { cpu, memory, board, .. } = self;
            let (unemulated, accesses) = match pace {
                Pace::Run(watch) => (cpu.run(memory, board, until, watch), None),
                Pace::Step(accesses) => (cpu.step(memory, board, until, accesses), Some(accesses)),
            };
            let may_have_finished = cpu.is_halted() || memory.has_breakpoint(cpu.registers.location().linear());
            if unemulated.is_none() && board.attention.is_none() && !may_have_finished && cpu.now() < next_event {
                return stop;
            }
            stop = self.attend(host, unemulated, accesses).or(stop);
            self.board.tend_workbench(host, self.cpu.now());
            self.end = self.end.or_else(|| self.finishes.after_instruction(&self.cpu, &self.memory).map(End::Finish));
        }

        self.board.feed_blaster(&mut self.memory, self.cpu.now());
        if self.board.advance(self.cpu.now()) {
            self.frames += 1;
            self.frame_has_begun = false;
            return Some(Stop::Frame);
        }
        self.ending().or(stop)
    }

    #[cold]
    fn begin_frame(&mut self, host: &mut dyn Host) {
        self.key_wait_is_reported = false;
        self.pipe.begin_frame();
        if let Some(what) = self.board.vga.ignored_setting() {
            self.report(host, Subject::CardSetting(what));
        }
        let now = self.now();
        for input in host.input(self.frames) {
            match input {
                Input::Key { key, down: true } => {
                    self.board.keyboard.press(key, now);
                    self.pipe.gave_last_key = false;
                }
                Input::Key { key, down: false } => self.board.keyboard.release(key),
                Input::MouseMove { x, y } => self.services.mouse.move_to(x, y, &mut self.board, now),
                Input::MouseButton { button, down } => self.services.mouse.set_button(button, down, &mut self.board),
                Input::JoystickMove { stick, x, y } => {
                    self.board.game_port.iter_mut().for_each(|port| port.lean(stick, x, y));
                }
                Input::JoystickButton { button, down } => {
                    self.board.game_port.iter_mut().for_each(|port| port.set_button(button, down));
                }
                Input::SerialCable { connected } => self.board.plug_serial_cable(connected, now),
                Input::Speed { .. } if self.cpu.computer().is_some() => {}
                Input::Speed { per_second } => {
                    self.polling.forget();
                    self.board.set_speed(per_second.clamp(*Config::SPEEDS.start(), *Config::SPEEDS.end()), now);
                }
                Input::Locks { caps, num } => {
                    self.polling.forget();
                    keys::set_locks(&mut self.memory, caps, num);
                }
            }
        }
        self.board.advance(now);
    }

    /// Deals with whatever made the processor pause.
    fn attend(
        &mut self,
        host: &mut dyn Host,
        unemulated: Option<Unemulated>,
        accesses: Option<&mut Vec<Access>>,
    ) -> Option<Stop> {
        match unemulated {
            Some(Unemulated::LaterInstruction { at, needs }) => {
                self.report(host, Subject::LaterInstruction { at, needs })
            }
            Some(Unemulated::Feature { at, feature }) => {
                self.end = Some(End::Crash(Failure::unsupported(feature, at, &self.cpu)));
            }
            None => {}
        }
        self.services.rom.catch_null_vector(&mut self.cpu.registers, &self.memory);
        match self.board.attention.take()? {
            Attention::Schedule => {}
            Attention::Print(byte) => host.print(&[byte]),
            Attention::Unsupported(subject) => self.report(host, subject),
            Attention::Trap(port) => match self.services.rom.trap(port, self.cpu.registers.location()) {
                Some(trap) => return self.serve(host, trap, accesses),
                None => self.report(host, Subject::Port(port)),
            },
        }
        None
    }

    fn serve(&mut self, host: &mut dyn Host, trap: Trap, accesses: Option<&mut Vec<Access>>) -> Option<Stop> {
        if let Trap::Interrupt(vector) = trap
            && let Some(failure) = Failure::at_stub(vector, &self.cpu, &self.memory)
        {
            self.end = Some(End::Crash(failure));
            return None;
        }
        if trap == Trap::Interrupt(3)
            && let Some(registers) = self.finishes.at_int3(self.services.rom.stub(3), &self.cpu, &self.memory)
        {
            (self.cpu.registers, self.end) = (registers, Some(End::Finish(Finish::Int3)));
            return None;
        }
        let (only_asks, computer) = (trap.only_asks(&self.cpu.registers, self.pipe.is_dry()), self.cpu.computer());
        self.polling.is_spoiled |= !only_asks;
        let serve = |services: &mut Services, call: &mut Call| {
            let outcome = services.serve(trap, call);
            call.duration =
                computer.map_or(call.duration, |computer| duration::in_cycles(computer, call.duration, only_asks));
            outcome
        };
        match self.call(host, accesses, serve) {
            Outcome::Exit(status) => self.end = Some(End::Exit(status)),
            Outcome::NeedsKey if !mem::replace(&mut self.key_wait_is_reported, true) => {
                return Some(Stop::KeyWait { hopeless: self.pipe.has_ended && !self.board.has_keys_coming() });
            }
            _ => {}
        }
        None
    }

    fn call<T>(
        &mut self,
        host: &mut dyn Host,
        mut record: Option<&mut Vec<Access>>,
        service: impl FnOnce(&mut Services, &mut Call) -> T,
    ) -> T {
        let now = self.now();
        let mut log = record.as_deref_mut().map(|accesses| AccessLog::after(mem::take(accesses)));
        let Machine { cpu, memory, board, pipe, .. } = self;
        let accesses = log.as_mut();
        let mut call = Call { registers: &mut cpu.registers, memory, board, pipe, host, now, accesses, duration: 0 };
        let result = service(&mut self.services, &mut call);
        if call.duration > 0 {
            self.board.busy_until = now + call.duration;
        }
        record.zip(log).into_iter().for_each(|(accesses, log)| *accesses = log.finish());
        result
    }

    /// Tells the host of something that the last instruction asked for.
    fn report(&mut self, host: &mut dyn Host, subject: Subject) {
        if self.board.reported.is_news(subject) {
            let at = match subject {
                Subject::LaterInstruction { at, .. } => at,
                _ => self.memory.history().next().map_or(self.cpu.registers.location(), |last| last.at),
            };
            host.notice(&self.board.reported.add(subject, at));
        }
    }

    fn ending(&self) -> Option<Stop> {
        Some(match self.end? {
            End::Exit(status) => Stop::Exit(status),
            End::Finish(finish) => Stop::End(finish),
            End::Crash(failure) => Stop::Crash(Box::new(failure.report(&self.cpu, &self.memory))),
        })
    }
}
