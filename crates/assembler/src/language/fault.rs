//! Why a line is refused, and which of those reasons are worth telling.

use rustc_hash::FxHashSet;
use vgarun_symbols::SourceLine;

use super::{Assembler, Flow};
use crate::diagnostic::{Diagnostic, Severity};
use crate::limits;
use crate::text::{Line, Name, Span, Token, span_of};

pub(super) type Result<T = ()> = std::result::Result<T, Fault>;

/// Boxed, because nearly every function can return one.
pub(super) struct Fault(Box<Details>);

#[derive(Default)]
struct Details {
    message: String,
    help: Option<String>,
    span: Span,
    /// The name that nothing defines, if that is the fault.
    unknown: Option<Token>,
    /// Whether that name stands where an instruction should.
    is_statement: bool,
    is_fatal: bool,
}

impl Fault {
    pub(super) fn new(message: impl Into<String>) -> Fault {
        Fault(Box::new(Details { message: message.into(), ..Details::default() }))
    }

    pub(super) fn undefined(name: &Token) -> Fault {
        let mut fault = Fault::new(format!("`{name}` is not defined")).on(name);
        fault.0.unknown = Some(name.clone());
        fault
    }

    pub(super) fn unknown_statement(name: &Token) -> Fault {
        let mut fault = Fault::new(format!("`{name}` is not an instruction, a directive or a macro")).on(name);
        (fault.0.unknown, fault.0.is_statement) = (Some(name.clone()), true);
        fault
    }

    pub(super) fn help(mut self, help: impl Into<String>) -> Fault {
        self.0.help = Some(help.into());
        self
    }

    /// Points at a place, unless it already points at a more exact one.
    pub(super) fn at(mut self, span: Span) -> Fault {
        if self.0.span.line == 0 {
            self.0.span = span;
        }
        self
    }

    pub(super) fn on(self, token: &Token) -> Fault {
        self.at(token.span)
    }

    pub(super) fn over(self, tokens: &[Token]) -> Fault {
        self.at(span_of(tokens))
    }

    /// Ends the assembly, because whatever came next would only follow from this.
    pub(super) fn fatal(mut self) -> Fault {
        self.0.is_fatal = true;
        self
    }

    pub(super) fn is_fatal(&self) -> bool {
        self.0.is_fatal
    }
}

struct Report {
    fault: Fault,
    line: Option<SourceLine>,
    call_site: Option<SourceLine>,
}

#[derive(Default)]
pub(super) struct Reports {
    errors: Vec<Report>,
    warnings: Vec<Report>,
    /// Names that a refused line may have been meant to define. That they are undefined is then no news.
    excused: FxHashSet<Name>,
    seen: FxHashSet<(Severity, Subject)>,
    /// The names that the lines after `END` would define.
    past_the_end: FxHashSet<Name>,
}

impl Reports {
    /// Whether an error about this unknown statement is likely to be shown, and so is worth a search for advice.
    pub(super) fn wants_advice(&self, statement: &Token) -> bool {
        let subject = Subject::UnknownName { name: statement.name, is_statement: true };
        self.errors.len() < 2 * limits::DIAGNOSTICS && !self.seen.contains(&(Severity::Error, subject))
    }

    pub(super) fn is_excused(&self, name: &Token) -> bool {
        self.excused.contains(&name.name)
    }

    pub(super) fn note_past_the_end(&mut self, lines: &[Line]) {
        let named = lines.iter().filter_map(|line| line.tokens.get(usize::from(line.key(0) == "proc")));
        self.past_the_end.extend(named.map(|token| token.name));
    }

    pub(super) fn is_past_the_end(&self, name: &Token) -> bool {
        self.past_the_end.contains(&name.name)
    }
}

/// What is reported only once, however often a macro repeats the line or the source repeats the name.
#[derive(PartialEq, Eq, Hash)]
enum Subject {
    Line(Option<SourceLine>),
    UnknownName { name: Name, is_statement: bool },
}

impl Assembler<'_> {
    /// Does something, and reports its fault.
    pub(super) fn attempt(&mut self, action: impl FnOnce(&mut Self) -> Result) {
        if let Err(fault) = action(self) {
            self.report(Severity::Error, fault);
        }
    }

    pub(super) fn warn(&mut self, fault: Fault) {
        self.report(Severity::Warning, fault);
    }

    pub(super) fn excuse(&mut self, name: &Token) {
        self.pass.reports.excused.insert(name.name);
    }

    /// For when the rest of the source, which may have defined any name, was not read.
    pub(super) fn excuse_every_name(&mut self) {
        self.pass.reports.errors.retain(|report| report.fault.0.unknown.is_none());
    }

    pub(super) fn report(&mut self, severity: Severity, fault: Fault) {
        let pass = &mut self.pass;
        if pass.flow == Flow::Abort {
            return;
        }
        let subject = match &fault.0.unknown {
            Some(token) => Subject::UnknownName { name: token.name, is_statement: fault.0.is_statement },
            None => Subject::Line(pass.line),
        };
        let is_new = pass.reports.seen.insert((severity, subject));
        if fault.is_fatal() {
            pass.flow = Flow::Abort;
            // The names that the rest of the source defines are not known yet, so a first pass's other faults may be false.
            if pass.number == 1 {
                pass.reports = Reports::default();
            }
        }
        if is_new || fault.is_fatal() {
            let list = if severity == Severity::Error { &mut pass.reports.errors } else { &mut pass.reports.warnings };
            list.push(Report { fault, line: pass.line, call_site: pass.call_site });
        }
    }

    /// The last pass's errors and warnings.
    pub(super) fn diagnostics(&self) -> Vec<Diagnostic> {
        let Reports { errors, warnings, excused, .. } = &self.pass.reports;
        let is_news = |report: &&Report| {
            report.fault.0.is_statement
                || report.fault.0.unknown.as_ref().is_none_or(|name| !excused.contains(&name.name))
        };
        let mut shown: Vec<_> = errors.iter().filter(is_news).collect();
        if shown.is_empty() {
            shown.extend(errors);
        }
        let errors = shown.into_iter().take(limits::DIAGNOSTICS).map(|report| (Severity::Error, report));
        let warnings = warnings.iter().take(limits::DIAGNOSTICS).map(|report| (Severity::Warning, report));
        errors.chain(warnings).map(|(severity, report)| self.diagnostic(severity, report)).collect()
    }

    fn diagnostic(&self, severity: Severity, report: &Report) -> Diagnostic {
        let Details { message, help, span, unknown, is_statement, .. } = &*report.fault.0;
        let whole = |line: SourceLine| self.sources[line.file].place(line.number, None);
        let exact = report.line.and_then(|line| match span.line {
            0 => whole(line),
            number => self.sources[line.file].place(number, Some(span.start as usize..span.end as usize)),
        });
        let (place, in_macro) = match report.call_site {
            Some(call_site) => (whole(call_site), exact),
            None => (exact, None),
        };
        let advice = || unknown.as_ref().filter(|_| !is_statement).map(|name| self.advice_for_name(name));
        Diagnostic { severity, message: message.clone(), help: help.clone().or_else(advice), place, in_macro }
    }
}
