//! Finding the outputs that would overwrite an input, or each other.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use same_file::Handle;

use crate::assembler;
use crate::capture::Pattern;
use crate::options::Options;
use crate::system::paths::{folder_of, has_extension, is_device, resolved};

/// Each output that must not be written, with the reason.
pub(crate) struct Clashes<'a>(Vec<(&'a Path, String)>);

impl<'a> Clashes<'a> {
    pub(crate) fn find(options: &'a Options) -> Clashes<'a> {
        let is_stream = |path: &Path| path == "-" || path.is_dir() || is_device(path);
        let outputs: Vec<_> = options.outputs().filter(|path| !is_stream(path)).collect();
        let series = options.capturing.record.as_deref().and_then(|path| Some((path, Pattern::parse(path)?)));
        // Only a file that exists can be lost, and mostly none does.
        let inputs = LazyCell::new(|| inputs(options));

        let mut clashes = Vec::new();
        for (index, &output) in outputs.iter().enumerate() {
            let pattern = series.as_ref().filter(|series| series.0 == output).map(|series| &series.1);
            let overwrites = |file: &Path| pattern.map_or_else(|| is_same(output, file), |pattern| pattern.names(file));
            let others = outputs.iter().enumerate().filter(|other| other.0 != index).map(|other| *other.1);
            for other in others.filter(|other| overwrites(other)) {
                let reason = format!("{} is named twice, and would be overwritten", other.display());
                clashes.extend([(output, reason.clone()), (other, reason)]);
            }
            if output.exists() || pattern.is_some() {
                let input = inputs.iter().map(PathBuf::as_path).find(|input| overwrites(input));
                let input = input.or(Some(output).filter(|output| is_source(output) || is_stdin(output)));
                let reason = |input: &Path| format!("{} is an input, and would be overwritten", input.display());
                clashes.extend(input.map(|input| (output, reason(input))));
            }
        }
        Clashes(clashes)
    }

    pub(crate) fn check(&self, output: &Path) -> Result<()> {
        match self.0.iter().find(|clash| clash.0 == output) {
            Some((_, reason)) => bail!("{reason}"),
            None => Ok(()),
        }
    }

    pub(crate) fn check_all(&self) -> Result<()> {
        self.0.first().map_or(Ok(()), |clash| self.check(clash.0))
    }
}

/// The same check for a file that is named while the guest runs.
pub(crate) fn check_late(options: &Options, output: &Path) -> Result<()> {
    let is_input =
        output.is_file() && (is_source(output) || inputs(options).iter().any(|input| is_same(input, output)));
    ensure!(!is_input, "{} is an input, and would be overwritten", output.display());
    Ok(())
}

/// The files that the run is known to read before it starts.
fn inputs(options: &Options) -> Vec<PathBuf> {
    let mut inputs: Vec<_> = options.inputs().map(PathBuf::from).collect();
    if let Some(program) = options.named_program() {
        // The guest looks for its arguments on the drive, and beside the program.
        for folder in [options.running.cd.as_ref().unwrap_or(&options.running.drive), folder_of(program)] {
            inputs.extend(options.guest_arguments().iter().map(|argument| folder.join(argument)));
        }
        inputs.extend(assembler::sources(
            &assembler::source_beside(program).unwrap_or(program.into()),
            &options.assembling,
        ));
    }
    inputs.retain(|input| input.is_file());
    inputs
}

fn is_same(a: &Path, b: &Path) -> bool {
    same_file::is_same_file(a, b).unwrap_or_else(|_| resolved(a) == resolved(b))
}

/// No output is source text, so such a name is a program that an option has taken for its file.
fn is_source(path: &Path) -> bool {
    ["asm", "inc"].iter().any(|extension| has_extension(path, extension))
}

fn is_stdin(path: &Path) -> bool {
    Handle::from_path(path).is_ok_and(|file| Handle::stdin().is_ok_and(|stdin| stdin == file))
}
