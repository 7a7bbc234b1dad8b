//! Arrows point one way: within a crate, no folders import each other, and nor do any top-level modules.
//!
//! Only the files of one folder may use each other freely, as they are parts of one thing. So may those of a crate that
//! has no folders, such as the VGA, whose files each add methods to the one card.

mod source;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use source::{Crate, ModulePath};

#[test]
fn no_crate_has_a_circle_of_imports() {
    let crates = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("crates")).unwrap();
    let mut failures = String::new();
    for folder in crates.map(|entry| entry.unwrap().path()) {
        let name = folder.file_name().unwrap().to_str().unwrap();
        let arrows = arrows_in_circles(&Crate::read(&folder.join("src")));
        failures.extend(arrows.iter().map(|arrow| format!("crates/{name}: {arrow}\n")));
    }
    assert!(failures.is_empty(), "these imports form circles:\n{failures}");
}

/// For each module, the siblings that it imports, each with a file that does so. A folder stands for all that is in
/// it, and its own `mod.rs` is one more sibling among its files.
type Arrows = BTreeMap<ModulePath, BTreeMap<ModulePath, ModulePath>>;

fn arrows(source: &Crate) -> Arrows {
    let mut arrows = Arrows::new();
    for (from, to) in source.imports().filter(|(from, to)| from != to) {
        let shared = from.iter().zip(&to).take_while(|(from, to)| from == to).count();
        let sibling = |module: &ModulePath| {
            let mut sibling = module[..shared].to_vec();
            sibling.push(module.get(shared).map_or("self", String::as_str).to_owned());
            sibling
        };
        arrows.entry(sibling(&from)).or_default().insert(sibling(&to), from);
    }
    arrows
}

fn reachable<'a>(arrows: &'a Arrows, start: &'a ModulePath) -> BTreeSet<&'a ModulePath> {
    let (mut reached, mut pending) = (BTreeSet::new(), vec![start]);
    while let Some(module) = pending.pop() {
        pending.extend(arrows.get(module).into_iter().flat_map(BTreeMap::keys).filter(|&next| reached.insert(next)));
    }
    reached
}

fn arrows_in_circles(source: &Crate) -> Vec<String> {
    let arrows = arrows(source);
    let has_folders = arrows.keys().any(|module| source.is_folder(module));
    let mut found = Vec::new();
    for (from, targets) in &arrows {
        let leads_back = |module: &&ModulePath| reachable(&arrows, module).contains(from);
        let circle: Vec<_> = reachable(&arrows, from).into_iter().filter(leads_back).collect();
        if from.len() == 1 && has_folders || circle.iter().any(|module| source.is_folder(module)) {
            for (to, file) in targets.iter().filter(|(to, _)| circle.contains(to)) {
                found.push(format!("{} -> {} (in crate::{})", from.join("/"), to.join("/"), file.join("::")));
            }
        }
    }
    found
}

#[test]
fn a_circle_is_found_however_its_paths_are_written() {
    let circles = |last_file: &str| {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("low")).unwrap();
        for (name, text) in [
            ("lib.rs", "mod high; mod low; pub use high::Top as Peak;"),
            ("high.rs", "use crate::{low::{self, chip::Chip}}; pub struct Top;"),
            ("low/mod.rs", "pub mod chip; use chip::Chip; fn shared() {}"),
            ("low/chip.rs", last_file),
        ] {
            fs::write(folder.path().join(name), text).unwrap();
        }
        arrows_in_circles(&Crate::read(folder.path()))
    };
    for harmless in ["use super::shared;", "/// [`crate::high`]\nstruct Chip;", "mod tests { use crate::Peak; }"] {
        assert_eq!(circles(harmless), [""; 0], "{harmless}");
    }
    for upward in [
        "use crate::high::Top;",
        "use crate::{Peak};",
        "use super::super::high::*;",
        "fn f() { m!(crate::high::Top) }",
        "mod inner { use super::super::super::Peak; }",
    ] {
        assert_eq!(circles(upward), ["high -> low (in crate::high)", "low -> high (in crate::low::chip)"], "{upward}");
    }
}
