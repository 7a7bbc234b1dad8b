//! The files of `--save-input` and `--replay`.

use std::fs::File;
use std::io::{BufReader, BufWriter};
use std::path::Path;

use anyhow::{Context, Result};
use vgarun_debug::{Event, Player, Recorder, Runner, Setting};
use vgarun_machine::Host;

use crate::destination::Destination;

pub(crate) fn read(path: &Path) -> Result<Player> {
    let read = || Player::read(BufReader::new(File::open(path)?));
    read().with_context(|| format!("cannot replay {}", path.display()))
}

/// What stands between the machine and the outside.
#[derive(Default)]
pub(crate) struct Tape {
    pub(crate) player: Option<Player>,
    recorder: Option<(Recorder, Destination)>,
}

impl Tape {
    pub(crate) fn new(
        player: Option<Player>,
        save_to: Option<&Path>,
        setting: &Setting,
        program: &[u8],
    ) -> Result<Tape> {
        let record = |path| -> Result<_> {
            let file = Destination::new(path);
            Ok((Recorder::new(Box::new(BufWriter::new(file.stream()?)), setting, program), file))
        };
        Ok(Tape { player, recorder: save_to.map(record).transpose()? })
    }

    pub(crate) fn run(&mut self, runner: &mut Runner, outside: &mut dyn Host, deadline: u64) -> Event {
        match (&mut self.player, &mut self.recorder) {
            (Some(player), _) => runner.run(&mut player.around(outside), deadline),
            (_, Some((recorder, _))) => runner.run(&mut recorder.around(outside), deadline),
            _ => runner.run(outside, deadline),
        }
    }

    pub(crate) fn finish(self, tick: u64) -> Result<()> {
        self.recorder.map_or(Ok(()), |(recorder, file)| file.explain(recorder.finish(tick).map_err(Into::into)))
    }
}
