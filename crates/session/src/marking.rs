//! Marks one program on a set of cases. It sees only its own folder, and changes nothing there.

use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Error, Result, ensure};
use vgarun_machine::{Config, Picture};

use crate::build::{Program, Project, Refusal};
use crate::cases::Case;
use crate::files::folder_of;
use crate::outcome::Outcome;
use crate::run::{Launch, Options, Session, Tools};

/// How programs are marked.
#[derive(Clone, Default)]
pub struct Marker {
    /// What each must pass.
    pub cases: Vec<Arc<Case>>,
    /// The machine that they run on.
    pub config: Config,
    /// Whether each [`Marks`] is to have a screen.
    pub wants_screen: bool,
    /// Lets the user end the marking early.
    pub is_cancelled: Option<fn() -> bool>,
}

/// How one program has done.
#[derive(Default)]
pub struct Marks {
    /// For each case, what was not as expected. It has passed if nothing was.
    pub failures: Vec<Vec<String>>,
    /// The likely mistakes that the checks find in the first case that fails and is no `call`.
    pub mistakes: Vec<String>,
    /// The last picture of that case, or else of the last.
    pub screen: Option<Picture>,
}

impl Marker {
    /// Builds the program, and runs each case on it.
    pub fn mark(&self, project: Project) -> Marks {
        let program = match build(project) {
            Ok(program) => Rc::new(program),
            Err(error) => return self.fail_all(&describe(&error)),
        };
        let failures_of = |case| match self.run(&program, case, false) {
            Ok(outcome) => outcome.findings.into_iter().map(|failure| failure.summary).collect(),
            Err(error) => vec![describe(&error)],
        };
        let mut marks = Marks { failures: self.cases.iter().map(failures_of).collect(), ..Marks::default() };
        // Checking and drawing cost time, so just one case runs again with them.
        let whole_runs = || self.cases.iter().zip(&marks.failures).filter(|(case, _)| !case.is_call());
        let failed = whole_runs().find(|(_, failures)| !failures.is_empty());
        let shown = failed.or(whole_runs().next_back().filter(|_| self.wants_screen));
        if let Some(Ok(outcome)) = shown.map(|(case, _)| self.run(&program, case, true)) {
            let mistakes = outcome.warnings.into_iter().filter(|_| failed.is_some());
            (marks.mistakes, marks.screen) = (mistakes.map(|mistake| mistake.message).collect(), outcome.picture);
        }
        marks
    }

    /// The marks of a program that cannot run at all.
    pub fn fail_all(&self, cause: &str) -> Marks {
        Marks { failures: vec![vec![cause.into()]; self.cases.len()], ..Marks::default() }
    }

    fn run(&self, program: &Rc<Program>, case: &Arc<Case>, looks_closely: bool) -> Result<Outcome> {
        let options = Options {
            config: self.config.clone(),
            is_speed_chosen: true,
            case: Some(Arc::clone(case)),
            skips_last_picture: !(looks_closely && self.wants_screen),
            ..Options::default()
        };
        let launch = Launch::prepare(Rc::clone(program), options)?;
        let mut session = Session::with_tools(launch, Tools { advise: looks_closely, ..Tools::default() })?;
        let ending = loop {
            match session.advance(&mut (), u64::MAX) {
                Err(ending) => break ending,
                Ok(_) => ensure!(!self.is_cancelled.is_some_and(|is_cancelled| is_cancelled()), "interrupted"),
            }
        };
        Ok(session.finish(ending))
    }
}

fn build(project: Project) -> Result<Program> {
    let real = |path| project.files.canonicalize(path);
    let paths = real(&project.main).ok().zip(real(folder_of(&project.main)).ok());
    let is_inside = paths.is_none_or(|(main, folder)| main.starts_with(folder));
    ensure!(is_inside, "{} is a link that leads out of its folder", project.main.display());
    project.confined().build().program
}

/// One line, which for a source that has errors is the first of them.
fn describe(error: &Error) -> String {
    match error.downcast_ref::<Refusal>().and_then(Refusal::first_error) {
        Some(first) => format!("it does not build: {first}"),
        None => format!("{error:#}"),
    }
}
