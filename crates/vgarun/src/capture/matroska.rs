//! Just enough of Matroska to hand ffmpeg pictures and sound through one pipe, each with its time.
//!
//! A file is a tree of elements, each an ID, a size and the contents. The pictures are PNGs, so their size may change.

use std::time::Duration;

use vgarun_sound::{RATE, Sample};

const EBML: u32 = 0x1A45_DFA3;
const DOC_TYPE: u32 = 0x4282;
const SEGMENT: u32 = 0x1853_8067;
const INFO: u32 = 0x1549_A966;
const TIMESTAMP_SCALE: u32 = 0x2A_D7B1;
const TRACKS: u32 = 0x1654_AE6B;
const TRACK_ENTRY: u32 = 0xAE;
const TRACK_NUMBER: u32 = 0xD7;
const TRACK_TYPE: u32 = 0x83;
const DEFAULT_DURATION: u32 = 0x23_E383;
const CODEC_ID: u32 = 0x86;
const CODEC_PRIVATE: u32 = 0x63A2;
const VIDEO: u32 = 0xE0;
const PIXEL_WIDTH: u32 = 0xB0;
const PIXEL_HEIGHT: u32 = 0xBA;
const AUDIO: u32 = 0xE1;
const SAMPLING_FREQUENCY: u32 = 0xB5;
const CHANNELS: u32 = 0x9F;
const BIT_DEPTH: u32 = 0x6264;
const CLUSTER: u32 = 0x1F43_B675;
const TIMESTAMP: u32 = 0xE7;
const SIMPLE_BLOCK: u32 = 0xA3;

/// The size of an element that lasts to the end of the file.
const UNKNOWN_SIZE: u8 = 0xFF;
/// Each is both a track's number and its type.
const PICTURES: u8 = 1;
const SOUND: u8 = 2;
/// A frame of most VGA modes. It only sets the rate that the video is said to have.
const USUAL_FRAME: Duration = Duration::from_nanos(14_268_123);

/// What comes before the first picture, which has this size.
pub(super) fn header(width: u32, height: u32) -> Vec<u8> {
    // Matroska has no name for PNG, but takes the header of a Windows bitmap, which does.
    let bitmap = [40, width, height, 24 << 16 | 1, u32::from_le_bytes(*b"MPNG"), 0, 0, 0, 0, 0].map(u32::to_le_bytes);
    let pictures = [
        element(CODEC_ID, b"V_MS/VFW/FOURCC"),
        element(CODEC_PRIVATE, bitmap.as_flattened()),
        number(DEFAULT_DURATION, USUAL_FRAME.as_nanos() as u64),
        parent(VIDEO, &[number(PIXEL_WIDTH, width.into()), number(PIXEL_HEIGHT, height.into())]),
    ];
    let rate = element(SAMPLING_FREQUENCY, &f64::from(RATE).to_be_bytes());
    let sound =
        [element(CODEC_ID, b"A_PCM/INT/LIT"), parent(AUDIO, &[rate, number(CHANNELS, 2), number(BIT_DEPTH, 16)])];
    let track = |kind: u8, details: &[Vec<u8>]| {
        parent(TRACK_ENTRY, &[number(TRACK_NUMBER, kind.into()), number(TRACK_TYPE, kind.into()), details.concat()])
    };
    [
        parent(EBML, &[element(DOC_TYPE, b"matroska")]),
        [&SEGMENT.to_be_bytes()[..], &[UNKNOWN_SIZE]].concat(),
        parent(INFO, &[number(TIMESTAMP_SCALE, Duration::from_micros(1).as_nanos() as u64)]),
        parent(TRACKS, &[track(PICTURES, &pictures), track(SOUND, &sound)]),
    ]
    .concat()
}

pub(super) fn picture(png: &[u8], time: Duration) -> Vec<u8> {
    cluster(PICTURES, png, time)
}

/// `earlier` is how many samples came before these.
pub(super) fn sound(samples: &[Sample], earlier: u64) -> Vec<u8> {
    let bytes: Vec<u8> = samples.as_flattened().iter().flat_map(|level| level.to_le_bytes()).collect();
    if bytes.is_empty() { bytes } else { cluster(SOUND, &bytes, Duration::from_secs(earlier) / RATE) }
}

fn cluster(track: u8, data: &[u8], time: Duration) -> Vec<u8> {
    // The track, no delay after the cluster's time, and the flag of a key frame.
    let block = [&[0x80 | track, 0, 0, 0x80], data].concat();
    parent(CLUSTER, &[number(TIMESTAMP, time.as_micros() as u64), element(SIMPLE_BLOCK, &block)])
}

fn parent(id: u32, children: &[Vec<u8>]) -> Vec<u8> {
    element(id, &children.concat())
}

fn number(id: u32, value: u64) -> Vec<u8> {
    element(id, &value.to_be_bytes())
}

/// The leading zeros of a size tell how many bytes it takes. Here that is always eight.
fn element(id: u32, contents: &[u8]) -> Vec<u8> {
    let size = 1 << 56 | contents.len() as u64;
    [&id.to_be_bytes()[id.leading_zeros() as usize / 8..], &size.to_be_bytes(), contents].concat()
}
