//! Runs a folder of single-instruction cases: `vectors 8086|286|386 FOLDER`.

mod case;
mod suite;

use std::env;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use vgarun_cpu::{Memory, Model};

const FAILURES_SHOWN_PER_FILE: usize = 3;

fn main() -> Result<ExitCode> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let [model, folder] = &arguments[..] else { bail!("usage: make vectors CPU=8086|286|386 DIR=folder") };
    let model: Model = model.parse()?;

    let (mut passed, mut failed) = (0, 0);
    let mut memory = Memory::new();
    for file in suite::files(Path::new(folder))? {
        let cases = suite::read(&file)?;
        let mut failures = Vec::new();
        for (index, case) in cases.iter().enumerate() {
            if let Err(difference) = case.check(model, &mut memory) {
                failures.push(format!("case {index}, `{}` {:02X?}: {difference}", case.name, case.bytes));
            }
        }
        passed += cases.len() - failures.len();
        // Each case clears the bytes that it knows of, so whatever is left was written unobserved.
        if failures.is_empty() && memory != Memory::new() {
            failures.push("some case wrote to a byte that it should not have".into());
            passed -= 1;
        }
        if !failures.is_empty() {
            memory = Memory::new();
        }
        failed += failures.len();
        for failure in failures.iter().take(FAILURES_SHOWN_PER_FILE) {
            println!("{} ({} failed), {failure}", file.display(), failures.len());
        }
    }
    ensure!(passed + failed > 0, "{folder} holds no cases");
    println!("{passed} passed, {failed} failed");
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
