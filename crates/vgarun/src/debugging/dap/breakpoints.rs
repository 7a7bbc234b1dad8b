//! The editor's breakpoints. Each request replaces all those of one kind, or of one file.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::{Value, json};
use vgarun_debug::{Runner, Scope, Trap, Trigger, UserPoint};

use super::connection::{Answer, Request};
use super::{Adapter, memory};

/// The fields of a breakpoint of any kind.
#[derive(Default, Deserialize)]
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

#[derive(Default)]
pub(super) struct Breakpoints {
    /// For each number, the request that set it and the path that this named, if any.
    origins: HashMap<u32, (String, Value)>,
    log_messages: HashMap<u32, String>,
}

impl Breakpoints {
    /// The reason to give for a stop there.
    pub(super) fn kind_of(&self, number: u32) -> &'static str {
        match self.origins.get(&number).map(|(command, _)| command.as_str()) {
            Some("setFunctionBreakpoints") => "function breakpoint",
            Some("setInstructionBreakpoints") => "instruction breakpoint",
            _ => "breakpoint",
        }
    }

    /// A logpoint's message, with each `{expression}` worked out.
    pub(super) fn log_line(&self, number: u32, scope: Scope) -> Option<String> {
        let piece = |piece: &str| match piece.strip_suffix('}').and_then(|piece| piece.split_once('{')) {
            Some((text, expression)) => format!("{text}{}", scope.show(expression).unwrap_or_else(|problem| problem)),
            None => piece.to_owned(),
        };
        Some(self.log_messages.get(&number)?.split_inclusive('}').map(piece).collect::<String>() + "\n")
    }
}

impl Adapter {
    pub(super) fn set_breakpoints(&mut self, request: &Request, runner: &mut Runner) -> Answer {
        let wanted: Option<Vec<Wanted>> = request.argument("breakpoints")?;
        let origin = (request.command.clone(), request.arguments["source"]["path"].clone());
        for (number, _) in self.breakpoints.origins.extract_if(|_, known| *known == origin) {
            self.prompt.debugger.remove(runner, number);
            self.breakpoints.log_messages.remove(&number);
        }
        let set = |wanted: Wanted| match self.set_breakpoint(&origin, wanted, runner) {
            Ok(number) => {
                let scope = self.prompt.debugger.scope(runner);
                let line = match &self.prompt.debugger.points()[&number].trap {
                    Trap::Break(location) => scope.line_at(location),
                    _ => None,
                };
                let mut body = self.source_of(line, scope);
                (body["id"], body["verified"]) = (number.into(), true.into());
                body
            }
            Err(problem) => json!({ "verified": false, "message": problem }),
        };
        Ok(json!({ "breakpoints": Vec::from_iter(wanted.unwrap_or_default().into_iter().map(set)) }))
    }

    fn set_breakpoint(&mut self, origin: &(String, Value), wanted: Wanted, runner: &mut Runner) -> Result<u32, String> {
        let trap = match origin.0.as_str() {
            "setBreakpoints" => Trap::Break(format!(
                "{}:{}",
                origin.1.as_str().unwrap_or_default(),
                wanted.line.saturating_add(1 - self.first_line)
            )),
            "setFunctionBreakpoints" => Trap::Break(wanted.name),
            "setInstructionBreakpoints" => Trap::Break(
                runner.symbols().far(memory::address(&wanted.instruction_reference, wanted.offset)?).to_string(),
            ),
            _ => match (wanted.data_id.split_once(' '), wanted.access_type.as_deref()) {
                (None, _) => Trap::Register(wanted.data_id),
                (Some((address, size)), access) => {
                    let triggers = [(Some("read"), Trigger::Read), (Some("readWrite"), Trigger::ReadOrWrite)];
                    let trigger =
                        triggers.into_iter().find(|known| known.0 == access).map_or(Trigger::Change, |known| known.1);
                    Trap::Memory(address.into(), size.parse().ok(), trigger)
                }
            },
        };
        let mut point = UserPoint::from(trap);
        point.condition = wanted.condition.filter(|text| !text.trim().is_empty());
        if let Some(count) = wanted.hit_condition.filter(|text| !text.trim().is_empty()) {
            let count = count.trim_start_matches(['>', '=', ' ']).trim().parse::<u32>();
            point.passes = count.map_err(|_| "A hit count is a number, such as 5.")?.saturating_sub(1);
        }
        let number = self.prompt.debugger.add(runner, point)?;
        self.breakpoints.origins.insert(number, origin.clone());
        self.breakpoints.log_messages.extend(wanted.log_message.map(|message| (number, message)));
        Ok(number)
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
