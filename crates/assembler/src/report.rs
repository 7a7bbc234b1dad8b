//! Why a line is refused, and which of those reasons are worth telling.

use std::io;

use rustc_hash::FxHashSet;
use vgarun_object::source::{
    Diagnostic, Help, MOST_DIAGNOSTICS, Severity, SourceFile, SourceLine, encode, stray_character,
};

use crate::builder;
use crate::limits::EXPRESSION_DEPTH;
use crate::text::{Name, Span, Token, span_of};

pub(crate) type Result<T = ()> = std::result::Result<T, Fault>;

/// Boxed, because nearly every function can return one.
pub(crate) struct Fault(Box<Details>);

#[derive(Default)]
struct Details {
    message: String,
    help: Option<Help>,
    span: Span,
    /// The name that nothing defines, if that is the fault.
    unknown: Option<Token>,
    /// Whether that name stands where an instruction should.
    is_statement: bool,
    is_fatal: bool,
}

impl Fault {
    pub(crate) fn new(message: impl Into<String>) -> Fault {
        Fault(Box::new(Details { message: message.into(), ..Details::default() }))
    }

    pub(crate) fn undefined(name: &Token) -> Fault {
        let mut fault = Fault::new(format!("`{name}` is not defined")).on(name);
        fault.0.unknown = Some(name.clone());
        fault
    }

    pub(crate) fn unknown_statement(name: &Token) -> Fault {
        let mut fault = Fault::new(format!("`{name}` is not an instruction, a directive or a macro")).on(name);
        (fault.0.unknown, fault.0.is_statement) = (Some(name.clone()), true);
        fault
    }

    /// For an include that could not be had.
    pub(crate) fn unreadable(name: &str, error: &io::Error) -> Fault {
        match error.kind() {
            io::ErrorKind::NotFound => Fault::new(format!("cannot find `{name}`"))
                .help(stray_character(name).unwrap_or("put it beside this source, or name its folder with -I".into())),
            _ => Fault::new(format!("cannot read `{name}`: {error}")),
        }
    }

    pub(crate) fn span(&self) -> Span {
        self.0.span
    }

    pub(crate) fn help(mut self, help: impl Into<Help>) -> Fault {
        self.0.help = Some(help.into());
        self
    }

    /// Points at a place, unless it already points at a more exact one.
    pub(crate) fn at(mut self, span: Span) -> Fault {
        if self.0.span.line == 0 {
            self.0.span = span;
        }
        self
    }

    pub(crate) fn on(self, token: &Token) -> Fault {
        self.at(token.span)
    }

    pub(crate) fn over(self, tokens: &[Token]) -> Fault {
        self.at(span_of(tokens))
    }

    /// Ends the assembly, because whatever came next would only follow from this.
    pub(crate) fn fatal(mut self) -> Fault {
        self.0.is_fatal = true;
        self
    }
}

impl From<builder::Error> for Fault {
    fn from(error: builder::Error) -> Fault {
        match error {
            builder::Error::Mismatch(_) => Fault::new("this has no encoding"),
            builder::Error::NarrowSegment => Fault::new("a segment is a word, and does not fit in a byte"),
            builder::Error::Full(name) => Fault::new(format!("the segment {name} grows past 64 KB here"))
                .help("make it smaller, or move some of it to another segment, such as `.FARDATA`")
                .fatal(),
        }
    }
}

/// Refuses to go deeper than the limit in `what`, such as brackets.
pub(crate) fn check_depth(depth: usize, what: &str) -> Result {
    let fault = || Fault::new(format!("{what} may be nested only {EXPRESSION_DEPTH} deep"));
    if depth > EXPRESSION_DEPTH { Err(fault()) } else { Ok(()) }
}

/// What a string puts in memory.
pub(crate) fn string_bytes(string: &Token) -> Result<Vec<u8>> {
    let help = "write a character that it has, or for another code page the byte's number, as in `db 'a', 0C6h`";
    encode(&string.contents()).map_err(|why| Fault::new(why).on(string).help(help))
}

/// The known word that `key` is most likely a slip for. Of equals, it is one that only adds or drops an end.
pub(crate) fn nearest<W: AsRef<str> + Ord>(key: &str, known: impl Iterator<Item = W>) -> Option<W> {
    let most_slips = (key.len() / 3).min(2);
    let likeness = |word: W| {
        let lower = word.as_ref().to_ascii_lowercase();
        let is_near = lower.len().abs_diff(key.len()) <= most_slips && key.len() < 100;
        let slips =
            is_near.then(|| strsim::osa_distance(key, &lower)).filter(|slips| (1..=most_slips).contains(slips))?;
        Some((slips, !lower.ends_with(key), !key.starts_with(&lower), word))
    };
    known.filter_map(likeness).min().map(|(.., word)| word)
}

struct Report {
    fault: Fault,
    line: Option<SourceLine>,
    call_site: Option<SourceLine>,
}

/// What is reported only once, however often a macro repeats the line or the source repeats the name.
#[derive(PartialEq, Eq, Hash)]
enum Subject {
    Line(Option<SourceLine>),
    UnknownName { name: Name, is_statement: bool },
}

/// Where one pass has got to, and what it has found wrong.
#[derive(Default)]
pub(crate) struct Reports {
    /// The line being read, which may be in a macro's body.
    pub(crate) line: Option<SourceLine>,
    /// The line that called the outermost macro.
    pub(crate) call_site: Option<SourceLine>,
    /// Whether a fatal error has ended the pass.
    pub(crate) is_aborted: bool,
    is_first_pass: bool,
    errors: Vec<Report>,
    warnings: Vec<Report>,
    /// Names that a refused line may have been meant to define. That they are undefined is then no news.
    excused: FxHashSet<Name>,
    seen: FxHashSet<(Severity, Subject)>,
}

impl Reports {
    /// For the pass with this number, counted from 1.
    pub(crate) fn for_pass(number: u32) -> Reports {
        Reports { is_first_pass: number == 1, ..Reports::default() }
    }

    /// The line being read, outside any macro.
    pub(crate) fn outer_line(&self) -> Option<SourceLine> {
        self.call_site.or(self.line)
    }

    pub(crate) fn error(&mut self, fault: Fault) {
        self.add(Severity::Error, fault);
    }

    pub(crate) fn warn(&mut self, fault: Fault) {
        self.add(Severity::Warning, fault);
    }

    fn add(&mut self, severity: Severity, fault: Fault) {
        if self.is_aborted {
            return;
        }
        let subject = match &fault.0.unknown {
            Some(token) => Subject::UnknownName { name: token.name, is_statement: fault.0.is_statement },
            None => Subject::Line(self.line),
        };
        self.is_aborted = fault.0.is_fatal;
        // The names that the rest of the source defines are not known yet, so a first pass's other faults may be false.
        if self.is_aborted && self.is_first_pass {
            self.errors.clear();
            self.warnings.clear();
        }
        if self.seen.insert((severity, subject)) || self.is_aborted {
            let list = if severity == Severity::Error { &mut self.errors } else { &mut self.warnings };
            list.push(Report { fault, line: self.line, call_site: self.call_site });
        }
    }

    /// Whether an error about this unknown statement is likely to be shown, and so is worth a search for advice.
    pub(crate) fn wants_advice(&self, statement: &Token) -> bool {
        let subject = Subject::UnknownName { name: statement.name, is_statement: true };
        self.errors.len() < 2 * MOST_DIAGNOSTICS && !self.seen.contains(&(Severity::Error, subject))
    }

    pub(crate) fn excuse(&mut self, name: &Token) {
        self.excused.insert(name.name);
    }

    pub(crate) fn is_excused(&self, name: &Token) -> bool {
        self.excused.contains(&name.name)
    }

    /// For when the rest of the source, which may have defined any name, was not read.
    pub(crate) fn excuse_every_name(&mut self) {
        self.errors.retain(|report| report.fault.0.unknown.is_none());
    }

    /// The errors and then the warnings. `advice` says what to do about an operand that is not defined.
    pub(crate) fn diagnostics(&self, sources: &[SourceFile], advice: impl Fn(&Token) -> Help) -> Vec<Diagnostic> {
        let is_news = |report: &&Report| {
            report.fault.0.is_statement || report.fault.0.unknown.as_ref().is_none_or(|name| !self.is_excused(name))
        };
        let mut shown: Vec<_> = self.errors.iter().filter(is_news).collect();
        if shown.is_empty() {
            shown.extend(&self.errors);
        }
        let errors = shown.into_iter().take(MOST_DIAGNOSTICS).map(|report| (Severity::Error, report));
        let warnings = self.warnings.iter().take(MOST_DIAGNOSTICS).map(|report| (Severity::Warning, report));
        errors.chain(warnings).map(|(severity, report)| report.diagnostic(severity, sources, &advice)).collect()
    }
}

impl Report {
    fn diagnostic(&self, severity: Severity, sources: &[SourceFile], advice: impl Fn(&Token) -> Help) -> Diagnostic {
        let Details { message, help, span, unknown, is_statement, .. } = &*self.fault.0;
        let whole = |line: SourceLine| sources[line.file].place(line.number, None);
        let exact = self.line.and_then(|line| match span.line {
            0 => whole(line),
            number => sources[span.file as usize].place(number, Some(span.start as usize..span.end as usize)),
        });
        let (place, in_macro) = match self.call_site {
            // The fault lies in an argument.
            Some(call_site) if (span.file as usize, span.line) == (call_site.file, call_site.number) => {
                (exact, self.line.and_then(whole))
            }
            Some(call_site) => (whole(call_site), exact),
            None => (exact, None),
        };
        let help = help.clone().or_else(|| unknown.as_ref().filter(|_| !is_statement).map(advice));
        let diagnostic = Diagnostic { severity, place, in_macro, ..Diagnostic::error(message) };
        help.into_iter().fold(diagnostic, Diagnostic::with_help)
    }
}

/// Such as `1 operand` or `2 operands`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
