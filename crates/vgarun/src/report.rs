//! `--report`: how a run went, as JSON.

use std::io::Write;

use anyhow::Result;
use serde::Serialize;
use vgarun_machine::Machine;

use crate::ending::Ending;
use crate::session::emulated_time;

/// Rises only if a field changes its meaning. New fields may appear in any release.
const VERSION: u32 = 1;

#[derive(Serialize)]
pub(crate) struct Report {
    version: u32,
    stop: &'static str,
    pub(crate) message: Option<String>,
    pub(crate) status: u8,
    guest_status: Option<u8>,
    frames: u64,
    instructions: u64,
    seconds: f64,
    location: String,
    pub(crate) findings: Vec<Finding>,
    notices: Vec<String>,
}

/// Something wrong with the guest, which makes the status 122.
#[derive(Serialize)]
pub(crate) struct Finding {
    pub(crate) kind: &'static str,
    pub(crate) message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    location: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
}

impl Finding {
    pub(crate) fn mismatch(message: String) -> Finding {
        Finding { kind: "expect", message, location: None, file: None, line: None }
    }
}

impl From<vgarun_debug::Finding> for Finding {
    fn from(finding: vgarun_debug::Finding) -> Finding {
        let (file, line) = finding.source.unzip();
        Finding { kind: finding.kind, message: finding.message, location: Some(finding.at.to_string()), file, line }
    }
}

impl Report {
    pub(crate) fn new(
        machine: &Machine,
        ending: &Ending,
        message: Option<String>,
        findings: Vec<Finding>,
        notices: Vec<String>,
    ) -> Report {
        Report {
            version: VERSION,
            stop: ending.name(),
            message,
            status: ending.status(!findings.is_empty()),
            guest_status: if let Ending::Exit(status) = ending { Some(*status) } else { None },
            frames: machine.frames(),
            instructions: machine.instructions(),
            seconds: emulated_time(machine).as_secs_f64(),
            location: machine.caller().to_string(),
            findings,
            notices,
        }
    }

    pub(crate) fn write(&self, sink: &mut dyn Write) -> Result<()> {
        Ok(writeln!(sink, "{}", serde_json::to_string_pretty(self)?)?)
    }
}
