//! From a program and the options to a machine that is ready to run.

use std::ffi::OsString;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use vgarun_debug::{Player, Setting};
use vgarun_machine::{Config, KeyScript, LoadError, Machine, Revision};

use crate::build::Program;
use crate::cases::{Case, Trial};
use crate::drive::{Allowance, Drive, DriveOptions};
use crate::files::{Files, Overlay, folder_of};

/// A test case's guest that has written this much is not going to stop.
const MOST_OUTPUT_IN_CASE: u64 = 1 << 20;
const USUAL_MOST_OUTPUT: u64 = 256 << 20;

/// How a program is to be run. The default is the command's with `--headless`.
#[derive(Default)]
pub struct Options {
    /// The machine.
    pub config: Config,
    /// Whether the default speed is meant as it is. Otherwise a DOSBox configuration beside the program may choose
    /// another, and a game that is too fast is told of.
    pub is_speed_chosen: bool,
    /// The guest's command line. A word that names one of the project's files becomes a DOS name that opens it.
    pub arguments: Vec<OsString>,
    /// The names and values to set in its environment.
    pub variables: Vec<(String, String)>,
    /// Drive C:.
    pub drive: DriveOptions,
    /// Input by frame.
    pub keys: KeyScript,
    /// A test case, which brings its own input and limits. Its drive is the program's folder, where nothing changes.
    pub case: Option<Arc<Case>>,
    /// A recording to repeat, which replaces all of the above.
    pub replay: Option<Player>,
    /// End after so many frames.
    pub frames: Option<u64>,
    /// End after so much emulated time.
    pub timeout: Option<Duration>,
    /// End there.
    pub until: Option<Until>,
    /// End when the guest has written so many bytes, to files and the console together. Default: 256 MB.
    pub max_output: Option<u64>,
    /// Whether someone sits at the guest's screen and keyboard, so that a key may always come.
    pub is_live: bool,
    /// Whether the outcome can do without a picture, which spares drawing one.
    pub skips_last_picture: bool,
}

/// Where a run is to end.
#[derive(Clone, PartialEq)]
pub enum Until {
    /// When the guest first blocks for a key.
    KeyWait,
    /// At a label, a line or an address.
    Location(String),
}

impl From<&str> for Until {
    fn from(text: &str) -> Until {
        if text == "key-wait" { Until::KeyWait } else { Until::Location(text.into()) }
    }
}

/// A program that is loaded, and has not yet run.
pub struct Launch {
    pub(crate) program: Rc<Program>,
    pub(crate) options: Options,
    pub(crate) machine: Machine,
    pub(crate) drive: Drive,
    pub(crate) setting: Setting,
    pub(crate) trial: Option<Trial>,
}

impl Launch {
    /// Fails if the drive cannot be had, or the machine cannot take the program.
    pub fn prepare(program: impl Into<Rc<Program>>, mut options: Options) -> Result<Launch> {
        let program: Rc<Program> = program.into();
        let (mut files, mut usual_budget) = (Rc::clone(&program.project.files), None);
        if let Some(case) = &options.case {
            files = Rc::new(Overlay::over(files)) as Rc<dyn Files>;
            options.drive = DriveOptions { root: folder_of(&program.project.main).into(), ..DriveOptions::default() };
            (options.max_output, options.is_live) = (Some(MOST_OUTPUT_IN_CASE), false);
            usual_budget = case.limit(&mut options.keys, &mut options.frames, &mut options.timeout);
        }
        options.is_speed_chosen |= options.replay.is_some();
        let is_open = !options.is_speed_chosen && options.config.speed == Config::default().speed;
        if is_open && let Some((speed, file)) = super::dosbox::speed(&program.project) {
            program.note(format!("running at --speed {}, as {} says", speed as f64 / 1e6, file.display()));
            options.config.speed = speed;
        }
        let (path, replay) = (&*program.project.main, options.replay.as_ref());
        let drive = if replay.is_some() { &DriveOptions::default() } else { &options.drive };
        let mut drive = Drive::open(files, drive, path, Rc::clone(&program.sources))?;
        drive.allowance = Allowance::new(options.max_output.unwrap_or(USUAL_MOST_OUTPUT));
        let takes_arguments = options.arguments.is_empty() || !program.boots;
        ensure!(takes_arguments, "{} boots without DOS, so it takes no arguments", path.display());
        let mut setting = match replay {
            Some(player) => player.setting().clone(),
            None => Setting {
                revision: Revision::Current,
                config: options.config.clone(),
                program: path.to_string_lossy().into(),
                dos_path: drive.program_path(path)?,
                arguments: command_line(&options.arguments, &mut drive, false)?,
                folder: drive.start.clone(),
                variables: options.variables.clone(),
                lab: program.lab.clone(),
            },
        };
        let mut machine = setting.machine(&program.bytes, program.boots);
        if matches!(machine, Err(LoadError::LongCommandLine(_))) && replay.is_none() {
            setting.arguments = command_line(&options.arguments, &mut drive, true)?;
            machine = setting.machine(&program.bytes, program.boots);
        }
        let mut machine = machine.with_context(|| format!("cannot run {}", path.display()))?;
        let entry = machine.placement().entry;
        let begin = |case| Trial::begin(case, usual_budget, &mut machine, &program.symbols(entry));
        let trial = options.case.take().map(begin).transpose()?;
        Ok(Launch { program, options, machine, drive, setting, trial })
    }

    /// Under a debugger, an INT 3 is a breakpoint, from which the program goes on.
    pub(super) fn pass_int3(&mut self) {
        if let Some(lab) = self.setting.lab.as_mut().filter(|_| self.options.replay.is_none()) {
            lab.ends_at_int3 = false;
            self.machine.pass_int3();
        }
    }
}

/// The arguments as the guest gets them. A host file that DOS could not open as typed goes by its 8.3 path; with
/// `shorten`, any whose path is longer than one name goes by an alias.
fn command_line(arguments: &[OsString], drive: &mut Drive, shorten: bool) -> Result<String> {
    const LONGEST_NAME: usize = "FILENA~1.EXT".len();
    let word = |argument: &OsString| {
        let (typed, file) = (argument.to_string_lossy().into_owned(), Path::new(argument));
        if !drive.can_offer(file) {
            return Ok(typed);
        }
        let name = drive.name_for(file, &typed);
        name.filter(|name| !shorten || name.len() <= LONGEST_NAME).map_or_else(|| drive.alias(file), Ok)
    };
    Ok(arguments.iter().map(word).collect::<Result<Vec<_>>>()?.join(" "))
}
