//! `--report`: how a run went, as JSON.

use serde::Serialize;

use super::Outcome;

/// Rises only if a field changes its meaning. New fields may appear in any release.
const VERSION: u32 = 1;

#[derive(Serialize)]
struct Report<'a> {
    version: u32,
    stop: &'static str,
    message: Option<&'a String>,
    status: u8,
    #[serde(flatten)]
    progress: &'a Progress,
    findings: &'a [Finding],
    errors: &'a [String],
}

/// How far the guest got. The default is that of one that never started.
#[derive(Default, Serialize)]
pub(crate) struct Progress {
    pub(crate) guest_status: Option<u8>,
    pub(crate) frames: u64,
    pub(crate) instructions: u64,
    pub(crate) seconds: f64,
    pub(crate) steps_per_second: Option<f64>,
    pub(crate) retraces_missed: u64,
    pub(crate) location: Option<String>,
    pub(crate) notices: Vec<String>,
    pub(crate) video_modes: Vec<u16>,
    pub(crate) files: Vec<File>,
}

/// A file that the guest has asked DOS to open or create.
#[derive(Serialize)]
pub(crate) struct File {
    pub(crate) name: String,
    pub(crate) opened: bool,
}

/// Something wrong with the guest, which makes the status 122.
#[derive(Serialize)]
pub(crate) struct Finding {
    pub(crate) kind: &'static str,
    pub(crate) message: String,
    #[serde(skip)]
    pub(crate) summary: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    location: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) line: Option<u32>,
}

impl Finding {
    pub(crate) fn mismatch(message: String) -> Finding {
        Finding { kind: "expect", summary: message.clone(), message, location: None, file: None, line: None }
    }
}

impl From<vgarun_debug::Finding> for Finding {
    fn from(finding: vgarun_debug::Finding) -> Finding {
        let (file, line) = finding.source.unzip();
        let vgarun_debug::Finding { kind, message, summary, at, .. } = finding;
        Finding { kind, message, summary, location: Some(at.to_string()), file, line }
    }
}

pub(super) fn json(outcome: &Outcome) -> String {
    let Outcome { ending, message, progress, findings, failures, .. } = outcome;
    let errors = &failures.0;
    let message = message.as_ref().or(errors.first().filter(|_| matches!(ending, super::Ending::OutputFailed)));
    let report =
        Report { version: VERSION, stop: ending.name(), message, status: outcome.status(), progress, findings, errors };
    serde_json::to_string_pretty(&report).expect("a report is plain data") + "\n"
}
