//! `--test`: marks many programs side by side, and writes each one's results as they come, so that memory stays flat.

mod page;
mod results;
mod table;

use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressFinish};
use rayon::prelude::*;
use vgarun_session::{Case, Ending, Finding, Marker, Outcome, folder_of};

use crate::clashes;
use crate::desk::Desk;
use crate::disk::Disk;
use crate::kept::Store;
use crate::options::Options;
use crate::system::failures::Failures;
use crate::system::{input, messages, signals};
use results::{Results, Submission, Totals};

const LARGEST_FILE_IN_MB: usize = 16;
/// So many programs are marked before their results are written.
const BATCH: usize = 128;
/// As much as the main thread has, which the limits on nesting in sources count on.
const STACK_SIZE: usize = 8 << 20;

/// The cases of `--test`, or only that of `--case`, and the files that they were read from.
pub(crate) fn read_cases(path: &Path, only: Option<&str>) -> Result<(Vec<Arc<Case>>, Vec<PathBuf>)> {
    let inputs = std::cell::RefCell::new(vec![path.to_owned()]);
    let read_picture =
        |name: &str| input::read(inputs.borrow_mut().push_mut(folder_of(path).join(name)), LARGEST_FILE_IN_MB << 20);
    let cases = Case::read_all(&input::read_text(path, LARGEST_FILE_IN_MB)?, &read_picture);
    let mut cases = cases.with_context(|| format!("cannot use the cases of {}", path.display()))?;
    if let Some(name) = only {
        let names: Vec<_> = cases.iter().map(|case| format!("{:?}", case.name)).collect();
        cases.retain(|case| case.name == name);
        ensure!(!cases.is_empty(), "{} has no case {name:?}; it has {}", path.display(), names.join(", "));
    }
    Ok((cases, inputs.take()))
}

/// Marks every program on every case, and with `--watch` again after each save.
pub(crate) fn run(options: &Options, path: &Path) -> Result<Outcome> {
    let mut desk = Desk::default();
    loop {
        let mut inputs: Vec<PathBuf> = options.programs().chain([path]).map(Into::into).collect();
        let outcome = mark_all(options, path, &mut inputs);
        if !options.running.watch || signals::received().is_some() {
            return outcome;
        }
        Failures::default().note(outcome.map(drop));
        desk.watch(inputs);
        messages::note("waiting for a change");
        match desk.wait()? {
            Ending::Restart => {}
            ending => return Ok(Outcome::of(ending)),
        }
    }
}

fn mark_all(options: &Options, path: &Path, inputs: &mut Vec<PathBuf>) -> Result<Outcome> {
    let (cases, read) = read_cases(path, options.testing.case.as_deref())?;
    inputs.extend(read);
    let (programs, wanted) = (options.programs().collect::<Vec<_>>(), &options.testing.results);
    wanted.iter().try_for_each(|file| clashes::check_inputs(file, inputs))?;
    let mut files = wanted.iter().map(|path| Results::begin(path)).collect::<Result<Vec<_>>>()?;
    let wants_screen = files.iter().any(Results::shows_screens);
    let marker = Marker {
        cases,
        config: options.running.config(),
        wants_screen,
        is_cancelled: Some(|| signals::received().is_some()),
    };

    let workers = rayon::ThreadPoolBuilder::new().stack_size(STACK_SIZE).build()?;
    let progress = ProgressBar::new(programs.len() as u64).with_finish(ProgressFinish::AndClear);
    let (mut totals, mut failures, mut table) = (Totals::default(), Failures::default(), table::Table::new(&programs));
    for batch in programs.chunks(BATCH) {
        let mark = |path: &&Path| (mark(&marker, path, options), progress.inc(1)).0;
        let marked: Vec<_> = workers.install(|| batch.par_iter().with_max_len(1).map(mark).collect());
        signals::check()?;
        for (submission, read) in marked {
            totals.add(&submission);
            failures.note(progress.suspend(|| table.add(&submission)));
            files.retain_mut(|file| file.add(&submission).map_err(|error| failures.note(Err(error))).is_ok());
            inputs.extend(
                read.into_iter()
                    .filter(|path| options.running.watch || wanted.iter().any(|file| clashes::is_same(file, path))),
            );
        }
    }
    drop(progress);
    failures.note(table.finish(&totals));
    for file in files {
        failures.note(clashes::check_inputs(&file.path, inputs).and_then(|()| file.finish(&totals)));
    }
    let verdict =
        (totals.failed > 0).then(|| Finding::mismatch(format!("{} of {} runs failed", totals.failed, totals.runs)));
    Ok(Outcome { errors: failures.0, findings: verdict.into_iter().collect(), ..Outcome::default() })
}

/// Also gives the files that were read. Even a fault of vgarun's own fails just this program.
fn mark(marker: &Marker, path: &Path, options: &Options) -> (Submission, Vec<PathBuf>) {
    let disk = Disk::new(Store::of_user(), path);
    let marks = panic::catch_unwind(AssertUnwindSafe(|| marker.mark(options.project(path, &disk))));
    let marks = marks.unwrap_or_else(|_| marker.fail_all("vgarun itself failed on this program; please report it"));
    (Submission::new(path, &marker.cases, marks), disk.opened())
}
