//! Finding the outputs that would overwrite an input, or each other.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use same_file::Handle;
use vgarun_session::{Kind, Sources};

use crate::capture::Pattern;
use crate::options::Options;
use crate::system::input;
use crate::system::paths::{folder_of, has_extension, is_device, resolved};

/// Each output that must not be written, with the reason.
pub(crate) struct Clashes<'a>(Vec<(&'a Path, String)>);

impl<'a> Clashes<'a> {
    pub(crate) fn find(options: &'a Options, sources: &Sources) -> Clashes<'a> {
        let is_stream = |path: &Path| path == "-" || path.is_dir() || is_device(path);
        let outputs: Vec<_> = options.outputs().filter(|path| !is_stream(path)).collect();
        let series = options.capturing.record.as_deref().and_then(|path| Some((path, Pattern::parse(path)?)));
        // Only a file that exists can be lost, and mostly none does.
        let inputs = LazyCell::new(|| inputs(options, sources));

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
                let input = input.or(Some(output).filter(|output| is_stdin(output)));
                let reason = input.map(|input| format!("{} is an input, and would be overwritten", input.display()));
                let is_emitted = options.running.emit.as_deref() == Some(output);
                clashes.extend(reason.or_else(|| mistaken_name(output, is_emitted)).map(|reason| (output, reason)));
            }
        }
        Clashes(clashes)
    }

    pub(crate) fn check(&self, output: &Path) -> Result<()> {
        self.0.iter().find(|clash| clash.0 == output).map_or(Ok(()), |(_, reason)| bail!("{reason}"))
    }

    pub(crate) fn check_all(&self) -> Result<()> {
        self.0.first().map_or(Ok(()), |clash| self.check(clash.0))
    }
}

/// The same check for a file that is named while the guest runs.
pub(crate) fn check_late(options: &Options, sources: &Sources, output: &Path) -> Result<()> {
    check_inputs(output, &inputs(options, sources))?;
    mistaken_name(output, false).map_or(Ok(()), |reason| bail!(reason))
}

pub(crate) fn check_inputs(output: &Path, inputs: &[PathBuf]) -> Result<()> {
    let is_input = output.is_file() && inputs.iter().any(|input| is_same(input, output));
    ensure!(!is_input, "{} is an input, and would be overwritten", output.display());
    Ok(())
}

/// The files that the run is known to read before it starts.
fn inputs(options: &Options, sources: &Sources) -> Vec<PathBuf> {
    let mut inputs: Vec<_> = options.inputs().map(PathBuf::from).collect();
    if let Some(program) = options.named_program() {
        // The guest looks for its arguments on the drive, and beside the program.
        for folder in [options.running.cd.as_ref().unwrap_or(&options.running.drive), folder_of(program)] {
            inputs.extend(options.guest_arguments().iter().map(|argument| folder.join(argument)));
        }
    }
    inputs.extend(sources.iter().cloned());
    inputs.retain(|input| input.is_file());
    inputs
}

pub(crate) fn is_same(a: &Path, b: &Path) -> bool {
    same_file::is_same_file(a, b).unwrap_or_else(|_| resolved(a) == resolved(b))
}

/// A program or a source that is named as an output was meant to run, but an option has taken it for its own file.
fn mistaken_name(output: &Path, is_emitted: bool) -> Option<String> {
    let start = output.is_file().then(|| input::read(output, 512).unwrap_or_default())?;
    let kind = if Kind::of(output).is_some_and(|kind| !kind.is_binary()) {
        "a source"
    } else if !is_emitted && (Kind::of(output).is_some() || is_runnable(&start) && !is_picture_or_sound(output)) {
        "a program"
    } else {
        return None;
    };
    Some(format!("{} is {kind}, and would be overwritten; is an option's own file missing?", output.display()))
}

/// These run under any name.
fn is_runnable(start: &[u8]) -> bool {
    start.starts_with(b"MZ") || Kind::has_boot_signature(start)
}

/// Their bytes can look like a boot sector's by chance.
fn is_picture_or_sound(path: &Path) -> bool {
    ["png", "gif", "wav", "mid", "mp4", "webm"].iter().any(|extension| has_extension(path, extension))
}

fn is_stdin(path: &Path) -> bool {
    Handle::from_path(path).is_ok_and(|file| Handle::stdin().is_ok_and(|stdin| stdin == file))
}
