//! `--dap`: the Debug Adapter Protocol, through which editors drive the debugger.

mod breakpoints;
mod connection;
mod editor;
mod inspection;
mod launch;
mod memory;
mod problems;
mod stops;

use std::time::Duration;

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::json;
use vgarun_debug::{Driver, Motion, Prompt, Reply, View};
use vgarun_machine::{Picture, Stop};
use vgarun_session::{Image, Outcome};

use super::debuggee::{Debuggee, DebuggerFrontEnd};
use crate::options::Options;
use crate::system::{IDLE_STEP, signals};
use breakpoints::Breakpoints;
use connection::{Answer, Connection, Incoming, Request};
use editor::Editor;
use inspection::Container;
use launch::Wishes;
use problems::Problem;

/// The protocol speaks of threads, and the guest is the only one.
const THREAD: u32 = 1;

pub(crate) struct Adapter {
    connection: Connection,
    prompt: Prompt,
    wishes: Wishes,
    editor: Editor,
    breakpoints: Breakpoints,
    /// What the editor has been offered since the last stop.
    containers: Vec<Container>,
    /// The `launch` that waits for the guest to be loaded, or the request that has ended the run.
    unanswered: Option<Request>,
    is_configured: bool,
    last_stop: Stop,
    last_picture: Option<Picture>,
    problems: Vec<Problem>,
}

/// What follows the response to a request.
enum Sequel {
    Nothing,
    Stopped(Stop),
    /// What the editor shows of the guest is out of date.
    Changed,
    EndOfRun,
}

impl Adapter {
    /// Answers the editor until it launches a program. `None` if it leaves first.
    pub(crate) fn wait_for_launch() -> Result<Option<(Adapter, Options)>> {
        let (mut connection, mut editor) = (Connection::open(), Editor::default());
        while let Some(request) = next_request(&connection)? {
            let answer = match request.command.as_str() {
                "initialize" => {
                    editor = Editor::deserialize(&request.arguments).unwrap_or_default();
                    Ok(launch::capabilities())
                }
                "launch" => match launch::read(&request) {
                    Ok((options, wishes)) => {
                        return Ok(Some((Adapter::new(connection, wishes, editor, request), options)));
                    }
                    Err(problem) => Err(problem),
                },
                "disconnect" | "terminate" => {
                    connection.respond(&request, Ok(json!({})));
                    break;
                }
                command => Err(format!("`{command}` needs a program; send `launch` first")),
            };
            connection.respond(&request, answer);
        }
        Ok(None)
    }

    fn new(connection: Connection, wishes: Wishes, editor: Editor, launch: Request) -> Adapter {
        let (prompt, breakpoints, containers, is_configured, last_picture, problems) = Default::default();
        let (unanswered, last_stop) = (Some(launch), Stop::Reached);
        Adapter {
            connection,
            prompt,
            wishes,
            editor,
            breakpoints,
            containers,
            unanswered,
            is_configured,
            last_stop,
            last_picture,
            problems,
        }
    }

    /// Tells the editor how the run has ended, and waits for it to leave.
    pub(crate) fn finish(mut self, outcome: &Outcome) -> Result<()> {
        self.connection.pass_on_output();
        self.report_problems(problems::of(outcome));
        self.connection.event("exited", json!({ "exitCode": outcome.status() }));
        self.connection.event("terminated", json!({}));
        loop {
            let request =
                if self.unanswered.is_some() { self.unanswered.take() } else { next_request(&self.connection)? };
            let Some(request) = request else { return Ok(()) };
            let answer = match request.command.as_str() {
                "launch" => {
                    self.connection.refuse_quietly(&request, outcome.message.clone().unwrap_or("interrupted".into()));
                    continue;
                }
                "disconnect" | "terminate" => Ok(json!({})),
                "threads" => Ok(json!({ "threads": [] })),
                _ => Err("the run is over".into()),
            };
            self.connection.respond(&request, answer);
            if request.command == "disconnect" {
                return Ok(());
            }
        }
    }

    /// Sends all that are known so far, if any is new.
    fn report_problems(&mut self, found: impl IntoIterator<Item = Problem>) {
        let known = self.problems.len();
        for problem in found {
            if !self.problems.contains(&problem) {
                self.problems.push(problem);
            }
        }
        if self.problems.len() > known {
            self.connection.event("vgarun/problems", json!({ "problems": self.problems }));
        }
    }

    fn send_news(&mut self, debuggee: &mut Debuggee) {
        self.connection.pass_on_output();
        self.connection.output("console", &self.prompt.debugger.take_log(debuggee.runner()));
        self.report_problems(debuggee.run.session.findings().iter().filter_map(Problem::of_finding));
        let picture = self.wishes.pictures.then(|| debuggee.runner().machine().final_picture());
        if let Some(picture) = picture.filter(|picture| self.last_picture.as_ref() != Some(picture)) {
            let png = BASE64_STANDARD.encode(Image::of(&picture, false).png());
            self.connection
                .event("vgarun/picture", json!({ "png": png, "width": picture.width(), "height": picture.height() }));
            self.last_picture = Some(picture);
        }
    }

    fn begin(&mut self, motion: Motion, debuggee: &mut Debuggee) -> Answer {
        self.prompt.debugger.begin(debuggee.runner(), motion)?;
        Ok(json!({ "allThreadsContinued": true }))
    }

    fn handle(&mut self, request: &Request, debuggee: &mut Debuggee, sequel: &mut Sequel) -> Answer {
        let by_instruction = request.arguments["granularity"] == "instruction";
        let has_exited = matches!(self.last_stop, Stop::Exit(_) | Stop::End(_));
        let motion = match request.command.as_str() {
            "configurationDone" => {
                self.is_configured = true;
                let at_entry = self.wishes.stops_on_entry.then_some(Stop::StartOfHistory);
                if let Some(stop) = at_entry.or_else(|| self.prompt.debugger.stop_at_start(debuggee.runner())) {
                    self.send_news(debuggee);
                    *sequel = Sequel::Stopped(stop);
                    return Ok(json!({}));
                }
                Motion::Continue
            }
            "continue" | "next" | "stepIn" | "stepOut" if has_exited => {
                *sequel = Sequel::EndOfRun;
                return Ok(json!({}));
            }
            "continue" => Motion::Continue,
            "next" if by_instruction => Motion::InstructionsOver(1),
            "next" => Motion::NextLine,
            "stepIn" if by_instruction => Motion::Instructions(1),
            "stepIn" => Motion::Steps(1),
            "stepOut" => Motion::Finish,
            "stepBack" if by_instruction => Motion::InstructionsBack(1),
            "stepBack" => Motion::StepsBack(1),
            "reverseContinue" => Motion::ContinueBack,
            "pause" => {
                *sequel = Sequel::Stopped(self.prompt.debugger.interrupt(debuggee.runner()));
                return Ok(json!({}));
            }
            "evaluate" => return self.evaluate_or_execute(request, debuggee, sequel),
            "vgarun/input" => {
                return debuggee.run.session.type_in(&request.argument::<String>("action")?).map(|()| json!({}));
            }
            "vgarun/blame" => return self.blame(request, debuggee),
            "setVariable" | "writeMemory" => {
                return self.look_or_change(request, debuggee.runner()).inspect(|_| *sequel = Sequel::Changed);
            }
            _ => return self.look_or_change(request, debuggee.runner()),
        };
        self.begin(motion, debuggee)
    }

    /// The debug console takes the prompt's commands as well as expressions.
    fn evaluate_or_execute(&mut self, request: &Request, debuggee: &mut Debuggee, sequel: &mut Sequel) -> Answer {
        let text: String = request.argument("expression")?;
        let value = self.evaluate(&text, request, debuggee.runner());
        if value.is_ok() || request.arguments["context"] != "repl" || !Prompt::is_command(&text) {
            return value;
        }
        let reply = self.prompt.execute(&text, debuggee.runner());
        if Prompt::is_assignment(&text) && matches!(reply, Reply::Text(_)) {
            *sequel = Sequel::Changed;
        }
        let text = match reply {
            Reply::Move(motion) => {
                self.begin(motion, debuggee)?;
                self.connection.event("continued", json!({ "threadId": THREAD }));
                None
            }
            reply => debuggee.carry_out(reply).transpose()?.or_else(|| {
                *sequel = Sequel::EndOfRun;
                None
            }),
        };
        Ok(json!({ "result": text.unwrap_or_default().trim_end(), "variablesReference": 0 }))
    }

    fn blame(&mut self, request: &Request, debuggee: &mut Debuggee) -> Answer {
        let (x, y) = (request.argument("x")?, request.argument("y")?);
        let blame = debuggee.runner().blame(View::Present, x, y)?;
        let scope = self.prompt.debugger.scope(debuggee.runner());
        let mut body =
            self.editor.source_of(blame.earliest().and_then(|culprit| scope.place(culprit.at()).line), scope.symbols);
        body["text"] = blame.describe(scope.symbols).into();
        Ok(body)
    }
}

impl DebuggerFrontEnd for Adapter {
    fn steer(&mut self, debuggee: &mut Debuggee) -> Result<bool> {
        self.prompt.attach(debuggee.runner());
        // A case brings all of its input.
        if self.wishes.pictures && !debuggee.is_case() {
            debuggee.run.session.expect_typing();
        }
        self.send_news(debuggee);
        let mut sequel = if self.is_configured { Sequel::Stopped(Stop::StartOfHistory) } else { Sequel::Nothing };
        if let Some(launch) = self.unanswered.take() {
            self.connection.respond(&launch, Ok(json!({})));
            self.connection.event("initialized", json!({}));
        }
        loop {
            match std::mem::replace(&mut sequel, Sequel::Nothing) {
                Sequel::Stopped(stop) => {
                    sequel = self.tell(stop, debuggee);
                    continue;
                }
                Sequel::EndOfRun => return Ok(false),
                Sequel::Changed if self.editor.supports_invalidated_event => {
                    self.connection.event("invalidated", json!({ "areas": ["all"] }));
                }
                Sequel::Changed | Sequel::Nothing => {}
            }
            let is_moving = self.prompt.debugger.is_moving();
            match self.connection.next(if is_moving { Duration::ZERO } else { IDLE_STEP })? {
                Incoming::End => return Ok(false),
                Incoming::Request(request) if matches!(request.command.as_str(), "disconnect" | "terminate") => {
                    self.unanswered = Some(request);
                    return Ok(false);
                }
                Incoming::Request(request) => {
                    let answer = self.handle(&request, debuggee, &mut sequel);
                    self.connection.respond(&request, answer);
                }
                Incoming::Nothing if is_moving => {
                    let stop = debuggee.run_for_a_moment(&mut self.prompt.debugger, self.wishes.pictures);
                    self.send_news(debuggee);
                    sequel = stop.map_or(Sequel::Nothing, Sequel::Stopped);
                }
                Incoming::Nothing if debuggee.idle() => self.connection.pass_on_output(),
                Incoming::Nothing => return Ok(false),
            }
        }
    }
}

/// Waits for it. `None` if the editor hangs up or a signal comes.
fn next_request(connection: &Connection) -> Result<Option<Request>> {
    while signals::received().is_none() {
        match connection.next(IDLE_STEP)? {
            Incoming::Request(request) => return Ok(Some(request)),
            Incoming::Nothing => {}
            Incoming::End => break,
        }
    }
    Ok(None)
}
