//! The editor's breakpoints. Each request replaces all those of one kind, or of one file.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::{Value, json};
use vgarun_debug::{Runner, Trap, Trigger, UserPoint};

use super::connection::{Answer, Request};
use super::{Adapter, memory};

/// The fields of a breakpoint of any kind.
#[derive(Default, Deserialize, PartialEq)]
#[serde(default, rename_all = "camelCase")]
struct Wanted {
    line: u32,
    name: String,
    instruction_reference: String,
    offset: i64,
    data_id: String,
    access_type: Option<String>,
    condition: Option<String>,
    hit_condition: Option<String>,
    log_message: Option<String>,
}

/// The request that has set a breakpoint, and the path that this named, if any.
type Origin = (String, String);

/// By the debugger's number.
#[derive(Default)]
pub(super) struct Breakpoints(HashMap<u32, (Origin, Wanted)>);

impl Breakpoints {
    /// The reason to give for a stop there.
    pub(super) fn kind_of(&self, number: u32) -> &'static str {
        match self.0.get(&number).map(|((command, _), _)| command.as_str()) {
            Some("setFunctionBreakpoints") => "function breakpoint",
            Some("setInstructionBreakpoints") => "instruction breakpoint",
            _ => "breakpoint",
        }
    }
}

impl Adapter {
    pub(super) fn set_breakpoints(&mut self, request: &Request, runner: &mut Runner) -> Answer {
        let wanted: Option<Vec<Wanted>> = request.argument("breakpoints")?;
        let origin = (request.command.clone(), request.arguments["source"]["path"].as_str().unwrap_or("").into());
        let mut old: Vec<_> = self.breakpoints.0.extract_if(|_, (known, _)| *known == origin).collect();
        let mut bodies = Vec::new();
        for wanted in wanted.unwrap_or_default() {
            // One that has not changed stays, and so keeps its count of hits.
            let kept = old.iter().position(|(_, (_, known))| *known == wanted).map(|index| old.swap_remove(index).0);
            bodies.push(match kept.map_or_else(|| self.set_breakpoint(&origin, &wanted, runner), Ok) {
                Ok(number) => {
                    self.breakpoints.0.insert(number, (origin.clone(), wanted));
                    self.describe_breakpoint(number, runner)
                }
                Err(problem) => json!({ "verified": false, "message": problem }),
            });
        }
        old.into_iter().for_each(|(number, _)| _ = self.prompt.debugger.remove(runner, number));
        Ok(json!({ "breakpoints": bodies }))
    }

    fn describe_breakpoint(&self, number: u32, runner: &Runner) -> Value {
        let (scope, point) = (self.prompt.debugger.scope(runner), self.prompt.debugger.points().get(&number));
        let line =
            point.and_then(|point| if let Trap::Break(place) = &point.trap { scope.line_at(place) } else { None });
        let mut body = self.editor.source_of(line, scope.symbols);
        (body["id"], body["verified"]) = (number.into(), point.is_some().into());
        body
    }

    fn set_breakpoint(&mut self, origin: &Origin, wanted: &Wanted, runner: &mut Runner) -> Result<u32, String> {
        if self.wishes.no_debug {
            return Err("This run is without debugging.".into());
        }
        let trap = match origin.0.as_str() {
            "setBreakpoints" => Trap::Break(self.editor.location(&origin.1, wanted.line, runner.symbols())?),
            "setFunctionBreakpoints" => Trap::Break(wanted.name.clone()),
            "setInstructionBreakpoints" => {
                let address = memory::address(&wanted.instruction_reference, wanted.offset)?;
                Trap::Break(runner.symbols().far(address).to_string())
            }
            _ => match (wanted.data_id.split_once(' '), wanted.access_type.as_deref()) {
                (None, _) => Trap::Register(wanted.data_id.clone()),
                (Some((address, size)), access) => {
                    let triggers = [(Some("read"), Trigger::Read), (Some("readWrite"), Trigger::ReadOrWrite)];
                    let trigger =
                        triggers.into_iter().find(|known| known.0 == access).map_or(Trigger::Change, |known| known.1);
                    Trap::Memory(address.into(), size.parse().ok(), trigger)
                }
            },
        };
        let given = |text: &Option<String>| text.clone().filter(|text| !text.trim().is_empty());
        let mut point = UserPoint::from(trap);
        (point.condition, point.log_message) = (given(&wanted.condition), given(&wanted.log_message));
        point.hit_condition = given(&wanted.hit_condition).map(|text| text.parse()).transpose()?;
        self.prompt.debugger.add(runner, point)
    }

    /// A register goes by its name, and memory by its address and size.
    pub(super) fn data_breakpoint_info(&self, request: &Request, runner: &Runner) -> Answer {
        let Ok(variable) = self.named_variable(request, runner) else {
            return Ok(json!({ "dataId": null, "description": "It is not a register or in memory." }));
        };
        let (id, accesses) = match variable.address() {
            Some(at) => {
                let id = format!("0x{:X}:0x{:X} {}", at.segment, at.offset, variable.count * variable.bits() / 8);
                (id, json!(["write", "read", "readWrite"]))
            }
            None => (variable.name.clone(), json!(["write"])),
        };
        Ok(json!({ "dataId": id, "description": variable.name, "accessTypes": accesses }))
    }
}
