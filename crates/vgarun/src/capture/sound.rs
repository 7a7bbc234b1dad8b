//! `--record-sound`: what was heard as a WAV, or what was sent to the MIDI port.

use std::fs::File;
use std::io::{self, BufWriter, Seek};
use std::path::Path;

use anyhow::{Result, ensure};
use hound::{SampleFormat, WavSpec, WavWriter};
use vgarun_session::Sound;
use vgarun_sound::{MidiFile, RATE, Sample};

use crate::disk::Disk;
use crate::system::destination::Destination;
use crate::system::messages;
use crate::system::paths::has_extension;

const WAV: WavSpec = WavSpec { channels: 2, sample_rate: RATE, bits_per_sample: 16, sample_format: SampleFormat::Int };
/// The format counts its bytes in 32 bits.
const LONGEST_WAV_IN_HOURS: u32 = 6;

pub(super) struct SoundCapture {
    destination: Destination,
    /// What the format writes to.
    spool: File,
    format: Format,
    first_frame: u64,
}

enum Format {
    Wav { writer: WavWriter<BufWriter<File>>, is_silent: bool },
    Midi(MidiFile<BufWriter<File>>),
}

impl SoundCapture {
    pub(super) fn prepare(path: &Path, first_frame: u64) -> Result<SoundCapture> {
        let is_midi = has_extension(path, "mid") || has_extension(path, "midi");
        let is_wav = has_extension(path, "wav") || path.extension().is_none();
        ensure!(is_midi || is_wav, "--record-sound takes FILE.wav or FILE.mid");
        let destination = Destination::checked(path)?;
        let begin = || -> Result<_> {
            let spool = destination.spool()?;
            let file = BufWriter::new(spool.try_clone()?);
            let format = match is_midi {
                true => Format::Midi(MidiFile::new(file)?),
                false => Format::Wav { writer: WavWriter::new(file, WAV)?, is_silent: true },
            };
            Ok((spool, format))
        };
        let (spool, format) = destination.explain(begin())?;
        Ok(SoundCapture { destination, spool, format, first_frame })
    }

    pub(super) fn wants_samples(&self) -> bool {
        matches!(self.format, Format::Wav { .. })
    }

    /// Adds the sound of the frame with this number.
    pub(super) fn add(&mut self, frame: u64, sound: &Sound) -> Result<()> {
        let is_recorded = frame >= self.first_frame;
        self.destination.explain(match &mut self.format {
            Format::Midi(file) => file.add(&sound.track, is_recorded).map_err(Into::into),
            Format::Wav { .. } if !is_recorded => Ok(()),
            Format::Wav { writer, is_silent } => {
                *is_silent = *is_silent && sound.samples.iter().all(|&sample| sample == [0; 2]);
                append(writer, &sound.samples)
            }
        })
    }

    pub(super) fn finish(mut self, disk: &Disk) -> Result<()> {
        let complete = || -> Result<()> {
            match self.format {
                Format::Wav { writer, is_silent } => {
                    if is_silent {
                        let seconds = f64::from(writer.duration()) / f64::from(RATE);
                        messages::note(format_args!("nothing was heard in the {seconds:.2} seconds recorded"));
                    }
                    writer.finalize()?;
                }
                Format::Midi(file) => {
                    if file.is_empty() {
                        messages::note("the guest sent no MIDI; its other sounds can be recorded as a WAV");
                    }
                    file.finish()?.into_inner()?;
                }
            }
            Ok(self.spool.rewind()?)
        };
        self.destination.explain(complete())?;
        disk.spare(self.destination)?.write(|sink| io::copy(&mut self.spool, sink).map(drop))
    }
}

fn append(writer: &mut WavWriter<BufWriter<File>>, samples: &[Sample]) -> Result<()> {
    let has_room = writer.duration() < LONGEST_WAV_IN_HOURS * 3600 * RATE;
    ensure!(has_room, "a WAV holds at most {LONGEST_WAV_IN_HOURS} hours; end the run sooner with --frames");
    let mut batch = writer.get_i16_writer(2 * samples.len() as u32);
    samples.as_flattened().iter().for_each(|&level| batch.write_sample(level));
    Ok(batch.flush()?)
}
