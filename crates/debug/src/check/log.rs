//! What the checks have found.

use std::collections::HashSet;

use serde::Serialize;
use strum::IntoStaticStr;
use vgarun_machine::FarAddress;

use crate::Symbols;

/// A program that has gone astray can find fault with every instruction.
const MOST_OF_A_KIND: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub(super) enum Kind {
    OffScreen,
    DacRange,
    Uninitialised,
    RanIntoData,
    RanOffEnd,
    UnbalancedStack,
    Tearing,
    ModeNotRestored,
    VectorNotRestored,
    LaterInstruction,
    // Those above are symptoms, and the rest are causes.
    WrongSegment,
    WrongOrigin,
    WrongRadix,
    WrongSize,
    AddressOrValue,
    Overrun,
    StaleRegister,
    UnsetRegister,
    Division,
    EndlessLoop,
    StackOverflow,
    WrongReturn,
    BadArgument,
    FailedCall,
    Handler,
    NotDos,
}

impl Kind {
    pub(super) fn at(self, at: FarAddress, what: impl Into<String>, hint: impl Into<String>) -> Mistake {
        Mistake { kind: self, at, what: what.into(), hint: hint.into(), is_fatal: false }
    }
}

/// What is wrong with an instruction, and what to do about it.
#[derive(Clone)]
pub(super) struct Mistake {
    pub(super) kind: Kind,
    pub(super) at: FarAddress,
    pub(super) what: String,
    pub(super) hint: String,
    /// The program cannot make sense after it.
    pub(super) is_fatal: bool,
}

impl Mistake {
    /// Says that the program cannot make sense after it.
    pub(super) fn fatal(self) -> Mistake {
        Mistake { is_fatal: true, ..self }
    }

    /// Whether a `later` one is only its consequence, or more of the same.
    fn explains(&self, later: &Mistake) -> bool {
        match self.kind {
            _ if self.is_fatal => true,
            Kind::RanOffEnd | Kind::WrongOrigin | Kind::StackOverflow | Kind::NotDos => true,
            Kind::WrongRadix => later.kind != Kind::WrongRadix,
            Kind::WrongSegment if later.hint == self.hint => true,
            kind => kind > Kind::LaterInstruction && later.at == self.at,
        }
    }

    pub(super) fn finding(&self, symbols: &Symbols) -> Finding {
        let (Mistake { at, what, hint, .. }, kind) = (self, self.kind.into());
        let line = symbols.line(at.linear());
        let label = symbols.label(at.linear()).map(|label| format!(" (in {label}, at {at})")).unwrap_or_default();
        Finding {
            kind,
            message: format!("{}: {kind}: {what}{label}\n  hint: {hint}", place(*at, symbols)),
            summary: format!("{kind}: {what}\nhint: {hint}"),
            location: Some(at.to_string()),
            file: line.map(|line| symbols.file_name(line).into()),
            line: line.map(|line| line.number),
        }
    }
}

/// An instruction's source line, or else its address.
pub(super) fn place(at: FarAddress, symbols: &Symbols) -> String {
    symbols.source(at.linear()).unwrap_or_else(|| at.to_string())
}

/// Something wrong with the guest. It serialises as the report has it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Finding {
    /// A short name for its kind, such as `off-screen`.
    pub kind: &'static str,
    /// Where it is, what is wrong, and a hint.
    pub message: String,
    /// The same without the place, for an editor that shows it on its line.
    #[serde(skip)]
    pub summary: String,
    /// The instruction's address.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<String>,
    /// Its source file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// Its line there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
}

impl Finding {
    /// The run's result is not the one that was expected.
    pub fn mismatch(message: String) -> Finding {
        Finding { kind: "expect", summary: message.clone(), message, location: None, file: None, line: None }
    }
}

#[derive(Default)]
pub(super) struct Log {
    pub(super) entries: Vec<Mistake>,
    seen: HashSet<(Kind, FarAddress)>,
    /// The program's latest instruction, which answers for what the BIOS and DOS do on its behalf.
    pub(super) culprit: FarAddress,
}

impl Log {
    /// Blames the culprit. The words are worked out only the first time.
    pub(super) fn report(&mut self, kind: Kind, hint: &str, what: impl FnOnce() -> String) {
        self.report_at(kind, self.culprit, hint, what);
    }

    pub(super) fn report_at(&mut self, kind: Kind, at: FarAddress, hint: &str, what: impl FnOnce() -> String) {
        if !self.seen.contains(&(kind, at)) {
            self.add(kind.at(at, what(), hint));
        }
    }

    pub(super) fn add(&mut self, mistake: Mistake) {
        if self.seen.insert((mistake.kind, mistake.at))
            && !self.entries.iter().any(|earlier| earlier.explains(&mistake))
            && self.entries.iter().filter(|earlier| earlier.kind == mistake.kind).count() < MOST_OF_A_KIND
        {
            self.entries.push(mistake);
        }
    }

    /// For when later events show that the program meant it.
    pub(super) fn retract(&mut self, is_meant: impl Fn(&Mistake) -> bool) {
        self.entries.retain(|entry| !is_meant(entry));
    }
}

impl Extend<Mistake> for Log {
    fn extend<Mistakes: IntoIterator<Item = Mistake>>(&mut self, mistakes: Mistakes) {
        mistakes.into_iter().for_each(|mistake| self.add(mistake));
    }
}
