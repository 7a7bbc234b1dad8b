//! The page's choices for a run, in the session's terms.

use anyhow::{Error, Result};
use serde::Deserialize;
use vgarun_debug::Player;
use vgarun_machine::Config;
use vgarun_session::{Options, Program};

/// All that a guest writes stays in the browser's memory.
const MAX_OUTPUT: u64 = 64 << 20;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Settings {
    arguments: String,
    /// As `--machine` names it.
    machine: Option<String>,
    /// Instructions a second, if there is no `machine`.
    speed: u64,
    clock: Option<String>,
    /// The text of a recording to repeat.
    replay: Option<String>,
    pub(crate) is_recorded: bool,
    pub(crate) is_profiled: bool,
}

impl Settings {
    pub(crate) fn config(&self) -> Result<Config> {
        let mut config = Config::default();
        config.computer = self.machine.as_deref().map(str::parse).transpose()?;
        (config.model, config.speed) =
            config.computer.map_or((config.model, self.speed), |it| (it.model(), it.hertz()));
        config.clock = self.clock.as_deref().map_or(Ok(config.clock), str::parse).map_err(Error::msg)?;
        Ok(config)
    }

    pub(crate) fn options(&self, program: &Program) -> Result<Options> {
        let replay = self.replay.as_ref().map(|text| Player::read(text.as_bytes())).transpose()?;
        replay.iter().try_for_each(|player| player.check_program(&program.bytes))?;
        Ok(Options {
            config: self.config()?,
            arguments: self.arguments.split_whitespace().map(Into::into).collect(),
            replay,
            max_output: Some(MAX_OUTPUT),
            is_live: true,
            skips_last_picture: true,
            ..Options::default()
        })
    }
}
