//! The command line in the session's terms.

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use vgarun_debug::{Depth, TraceFormat};
use vgarun_machine::Config;
use vgarun_session::{BuildOptions, Case, DriveOptions, Project, Sink, Tools, Tracing};

use super::{Assembling, Options, Running};
use crate::disk::Disk;
use crate::system::destination::Destination;
use crate::system::signals;

impl Options {
    pub(crate) fn for_build(&self) -> BuildOptions {
        let Assembling { dialect, link, defines, include_folders, confined_to } = self.assembling.clone();
        BuildOptions { dialect, defines, link, include_folders, confined_to, fasm: Some(crate::fasm::build) }
    }

    pub(crate) fn project(&self, main: &Path, disk: &Disk) -> Project {
        let project = Project { files: Rc::new(disk.clone()), main: main.into(), options: self.for_build() };
        if self.testing.test.is_some() { project.confined() } else { project }
    }

    pub(crate) fn for_session(&self, case: Option<Arc<Case>>) -> vgarun_session::Options {
        let running = &self.running;
        let (root, start, mounts) = (running.drive.clone(), running.cd.clone(), running.mount.clone());
        let mut config = running.config();
        if !running.headless && running.clock.is_none() && case.is_none() {
            config.clock = chrono::Local::now().naive_local();
        }
        vgarun_session::Options {
            config,
            arguments: self.guest_arguments().into(),
            variables: running.env.clone(),
            drive: DriveOptions { root, start, mounts, read_only: running.read_only },
            is_speed_chosen: running.names_speed || case.is_some(),
            case,
            frames: running.frames,
            timeout: running.timeout,
            until: running.until.clone(),
            max_output: Some(running.max_output),
            is_live: !running.headless,
            skips_last_picture: running.headless && !self.capturing.wants_last_picture(),
            ..Default::default()
        }
    }

    pub(crate) fn tools(&self, disk: &Disk) -> Tools {
        let debugging = &self.debugging;
        let sink = |path: &Path| -> Sink {
            let (disk, path) = (disk.clone(), path.to_owned());
            Box::new(move || disk.make_way_for_output(&path).and_then(|()| Destination::new(&path).stream()))
        };
        // In a window, any pixel may be clicked on.
        let may_blame = !debugging.blame.is_empty() || !self.running.headless;
        Tools {
            trace: debugging.trace.as_deref().map(|path| Tracing {
                sink: sink(path),
                format: if debugging.trace_format == "text" { TraceFormat::Text } else { TraceFormat::JsonLines },
                from: debugging.trace_from.clone(),
                inside: debugging.trace_in.clone(),
                limit: debugging.trace_limit,
                last: debugging.trace_last.map(|lines| lines as usize),
            }),
            recording: self.running.save_input.as_deref().map(sink),
            check: debugging.check,
            advise: !debugging.quiet && !debugging.is_interactive(),
            state: debugging.state || self.capturing.report.is_some(),
            profile: debugging.profile,
            beam_picture: debugging.profile_picture.is_some(),
            stopwatches: debugging.stopwatch.clone(),
            history: if debugging.is_interactive() { Some(Depth::Full) } else { may_blame.then_some(Depth::Light) },
            is_cancelled: Some(signals::ends_search),
        }
    }
}

impl Running {
    pub(crate) fn config(&self) -> Config {
        let mut config = Config::default();
        config.computer = self.machine;
        (config.model, config.speed) =
            config.computer.map_or((self.cpu, self.speed), |computer| (computer.model(), computer.hertz()));
        config.devices.retain(|&device| !self.leaves_out(device));
        config.clock = self.clock.unwrap_or(config.clock);
        config
    }

    /// Whether no option contradicts the machine that a recording was made on.
    pub(crate) fn agrees_with(&self, recorded: &Config) -> bool {
        let default = Config::default();
        [default.model, recorded.model].contains(&self.cpu)
            && [default.speed, recorded.speed].contains(&self.speed)
            && self.machine.is_none_or(|computer| recorded.computer == Some(computer))
            && !recorded.devices.iter().any(|&device| self.leaves_out(device))
            && self.clock.is_none_or(|clock| clock == recorded.clock)
    }
}
