//! Plays the PC speaker, where there is a device for it.

use std::path::Path;

use sdl2::Sdl;
use sdl2::audio::{AudioQueue, AudioSpecDesired};
use vgarun_machine::Machine;

/// Silence that goes ahead of a sound, so that a late frame leaves no gap: 40 ms.
const LEAD_SAMPLES: usize = Machine::SAMPLE_RATE as usize / 25;
/// Sound that would be heard later than this is dropped: 200 ms.
const MOST_QUEUED_SAMPLES: usize = Machine::SAMPLE_RATE as usize / 5;

pub(super) enum Speaker {
    /// Most guests make no sound, so the device is opened only for the first one.
    Unopened(Sdl),
    Open(AudioQueue<i16>),
    Absent,
}

impl Speaker {
    pub(super) fn new(sdl: Sdl) -> Speaker {
        Speaker::Unopened(sdl)
    }

    pub(super) fn play(&mut self, samples: &[i16]) {
        if let Speaker::Unopened(sdl) = self
            && samples.iter().any(|&sample| sample != 0)
        {
            *self =
                open(sdl).inspect_err(|error| log::info!("no sound: {error}")).map_or(Speaker::Absent, Speaker::Open);
        }
        let Speaker::Open(queue) = self else { return };
        let queued = match queue.size() as usize / size_of::<i16>() {
            0 => queue.queue_audio(&[0; LEAD_SAMPLES]).and_then(|()| queue.queue_audio(samples)),
            1..MOST_QUEUED_SAMPLES => queue.queue_audio(samples),
            _ => Ok(()),
        };
        if let Err(error) = queued {
            log::info!("no more sound: {error}");
            *self = Speaker::Absent;
        }
    }
}

fn open(sdl: &Sdl) -> Result<AudioQueue<i16>, String> {
    // With no sound card ALSA complains on stderr, so only sound servers are tried. The user's own choice still wins.
    if cfg!(target_os = "linux") && !Path::new("/dev/snd/by-path").exists() {
        sdl2::hint::set("SDL_AUDIODRIVER", "pulseaudio");
    }
    let wanted = AudioSpecDesired { freq: Some(Machine::SAMPLE_RATE as i32), channels: Some(1), samples: Some(512) };
    let queue = sdl.audio()?.open_queue(None, &wanted)?;
    queue.resume();
    Ok(queue)
}
