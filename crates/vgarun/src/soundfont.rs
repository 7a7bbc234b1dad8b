//! Finding the instruments that MIDI is played with.

use std::cell::OnceCell;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::{env, fs};

use anyhow::{Context, Result};
use vgarun_sound::{Mixer, Soundfont};

use crate::system::paths::has_extension;
use crate::system::{input, messages};

/// Where packages put soundfonts, within each of the system's data folders.
const FOLDERS: [&str; 2] = ["sounds/sf2", "soundfonts"];
const USUAL_DATA_FOLDERS: [&str; 3] = ["/usr/local/share", "/usr/share", "/opt/homebrew/share"];
const ADVICE: &str = "MIDI is silent without a soundfont. Install one, such as the package fluid-soundfont-gm, \
                      or give --soundfont FILE.sf2";

/// A soundfont can be large, so the system's is read only once a guest needs it.
#[derive(Clone, Default)]
pub(crate) struct Instruments(Rc<OnceCell<Option<Soundfont>>>);

impl Instruments {
    /// One that the user has `chosen` is read now, so that a wrong name is refused before the run.
    pub(crate) fn prepare(chosen: Option<&Path>) -> Result<Instruments> {
        let Some(path) = chosen else { return Ok(Instruments::default()) };
        Ok(Instruments(Rc::new(Some(read(path)?).into())))
    }

    pub(crate) fn mixer(&self) -> Mixer {
        let soundfont = Rc::clone(&self.0);
        Mixer::new(move || soundfont.get_or_init(of_the_system).clone())
    }
}

fn of_the_system() -> Option<Soundfont> {
    let read_or_tell = |path: PathBuf| read(&path).inspect_err(|error| messages::note(format_args!("{error:#}"))).ok();
    let found = installed().into_iter().find_map(read_or_tell);
    if found.is_none() {
        messages::note(ADVICE);
    }
    found
}

/// In order of preference: by folder, then one that is named as the default, then by name.
fn installed() -> Vec<PathBuf> {
    let listed = env::var_os("XDG_DATA_DIRS").filter(|list| !list.is_empty());
    let shared = listed.map_or(USUAL_DATA_FOLDERS.map(PathBuf::from).into(), |list| env::split_paths(&list).collect());
    let own = env::home_dir().map(|home| home.join(".local/share"));
    let folders = own.into_iter().chain::<Vec<_>>(shared).flat_map(|data| FOLDERS.map(|folder| data.join(folder)));
    let in_folder = |folder| {
        let files = fs::read_dir(folder).into_iter().flatten().flatten();
        let mut files: Vec<_> = files.filter(|file| has_extension(&file.path(), "sf2")).collect();
        files.sort_by_key(|file| (!file.file_name().to_string_lossy().starts_with("default"), file.file_name()));
        files.into_iter().map(|file| file.path())
    };
    folders.flat_map(in_folder).collect()
}

fn read(path: &Path) -> Result<Soundfont> {
    let soundfont = input::with_file(path, |file| Ok(Soundfont::read(BufReader::new(file))?));
    soundfont.with_context(|| format!("cannot read the soundfont {}", path.display()))
}
