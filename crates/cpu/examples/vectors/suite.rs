//! Reading cases: one JSON array per instruction form, gzipped or not.
//!
//! A case may carry its own `flags_mask` and `pushed_flags`. SingleStepTests' 8086 suite, as published, gives the masks
//! in a `metadata.json` beside the cases instead.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use flate2::read::GzDecoder;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::case::Case;

const METADATA: &str = "metadata.json";

pub(crate) fn files(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let mut files = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    files.retain(|file| form(file).is_some() && !file.ends_with(METADATA));
    files.sort();
    Ok(files)
}

pub(crate) fn read(file: &Path) -> Result<Vec<Case>> {
    let mut cases: Vec<Case> = read_json(file)?;
    let metadata = file.with_file_name(METADATA);
    if let Some(form) = form(file).filter(|_| metadata.exists()) {
        let opcodes = &read_json::<Value>(&metadata)?["opcodes"];
        let entry = form.split_once('.').map_or(&opcodes[form], |(opcode, reg)| &opcodes[opcode]["reg"][reg]);
        if let Some(mask) = entry["flags-mask"].as_u64() {
            cases.iter_mut().for_each(|case| case.ignore_undefined_flags(mask as u16));
        }
    }
    Ok(cases)
}

/// The opcode, and perhaps a dot and its ModRM reg field, that the file is named for.
fn form(file: &Path) -> Option<&str> {
    file.file_name()?.to_str()?.trim_end_matches(".gz").strip_suffix(".json")
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let read = || -> Result<T> {
        let file = File::open(path)?;
        let is_gzipped = path.extension().is_some_and(|extension| extension == "gz");
        let text = if is_gzipped { io::read_to_string(GzDecoder::new(file)) } else { io::read_to_string(file) };
        Ok(serde_json::from_str(&text?)?)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}
