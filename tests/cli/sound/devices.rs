//! The pitch and timing of each device.

use super::{FM_NOTE, listen, read_wav, sandbox};
use crate::support::repository;

/// One cycle in eight unsigned bytes.
const SINE: &str = "128, 196, 224, 196, 128, 60, 32, 60";

#[test]
fn the_speaker() {
    let [left, right] = listen(
        "port 43h, 0B6h\n port 42h, low_high(1193)\n sleep 100\n port 61h, 3\n sleep 500\n port 61h, 0\n sleep 50",
    );
    left.between(0.0, 0.099).0.iter().for_each(|&sample| assert_eq!(sample, 0.0));
    left.between(0.2, 0.65).is_tone(1000.15, 0.0, 0.4);
    assert!(left == right);
}

#[test]
fn the_adlib() {
    // An OPL2 ignores the bit that would send the note to the left alone.
    let [left, right] = listen(&format!("fm 0C0h, 10h\n sleep 100\n {FM_NOTE} sleep 500\n fm 0B0h, 12h\n sleep 100"));
    left.is_tone(440.0, 0.1, 0.6);
    assert!(left == right);
}

#[test]
fn a_held_key_is_not_struck_again_when_its_pitch_changes() {
    let [left, _] =
        listen("fm 23h, 1, 63h, 0F6h, 83h, 0F6h, 0A0h, 44h, 0B0h, 32h\n sleep 100\n fm 0B0h, 36h\n sleep 100");
    let (before, after) = (left.between(0.08, 0.1), left.between(0.101, 0.121));
    assert!(after.peak() < before.peak() && (after.hertz() / 880.0 - 1.0).abs() < 0.01);
}

#[test]
fn the_bass_drum_is_twice_as_loud_as_a_note_and_stops_with_the_drums() {
    let note = listen(&format!("{FM_NOTE} sleep 200"))[0].between(0.1, 0.2).peak();
    let [drum, _] = listen("fm_sine 13h\n fm 0A6h, 44h, 0B6h, 12h, 0BDh, 30h\n sleep 500\n fm 0BDh, 0\n sleep 100");
    drum.is_tone(440.0, 0.0, 0.5);
    assert!((drum.between(0.1, 0.2).peak() / note - 2.0).abs() < 0.02);
}

#[test]
fn the_opl3_has_a_second_bank_and_two_sides() {
    let [left, right] = listen(&format!(
        "fm 105h, 1, 0C0h, 10h, 1C0h, 20h\n {FM_NOTE} fm_sine 103h\n fm 1A0h, 44h, 1B0h, 36h\n sleep 500"
    ));
    left.is_tone(440.0, 0.0, 0.5);
    right.is_tone(880.0, 0.0, 0.5);
}

#[test]
fn the_first_channel_of_a_pair_plays_all_four_operators() {
    let [left, _] = listen(
        "fm 105h, 1, 104h, 1, 0C0h, 30h, 0C3h, 30h\n fm_sine 0Bh\n fm 0A0h, 44h, 0B0h, 32h, 0B3h, 0\n sleep 500",
    );
    left.is_tone(440.0, 0.0, 0.5);
}

#[test]
fn the_covox() {
    let [left, _] = listen("square 250, port 378h, bl\n sleep 50");
    left.is_tone(500.08, 0.0, 0.5);
}

#[test]
fn direct_output() {
    let [left, _] = listen("square 250, dsp 10h, bl\n sleep 50");
    left.is_tone(500.08, 0.0, 0.5);
}

#[test]
fn a_single_transfer_of_bytes() {
    let play = "dma_bytes ONCE, 4000\n dsp 40h, 256 - 125, 14h, low_high(3999)";
    let [left, right] = listen(&format!("wave 1000, {SINE}\n sleep 100\n {play}\n sleep 700"));
    left.is_tone(1000.0, 0.1, 0.6);
    assert!(left == right && (left.peak() / (96.0 * 256.0) - 1.0).abs() < 0.05, "{}", left.peak());
}

#[test]
fn an_auto_initialised_transfer_ends_with_its_block() {
    let play = "dma_bytes REPEAT, 800\n dsp 41h, high_low(16000), 48h, low_high(1599), 1Ch";
    let [left, _] = listen(&format!("wave 100, {SINE}\n {play}\n sleep 450\n dsp 0DAh\n sleep 250"));
    left.is_tone(2000.0, 0.0, 0.5);
}

#[test]
fn transfers_of_signed_stereo_words() {
    // The left side makes two cycles while the right makes one.
    let wave = "wave 4000, 0,40h, 0,40h,  0,0C0h, 0,40h,  0,40h, 0,0C0h,  0,0C0h, 0,0C0h";
    let [_, right] = listen(&format!(
        "{wave}\n dma_words ONCE, 22050\n dsp 41h, high_low(22050), 0B0h, 30h, low_high(22049)\n sleep 600"
    ));
    right.is_tone(22_050.0 / 4.0, 0.0, 0.5);

    let wave = "wave 100, 0,40h, 0,0,  0,0, 0,0,  0,0C0h, 0,0,  0,0, 0,0";
    let play = "dma_words REPEAT, 80\n dsp 41h, high_low(8000), 0B6h, 30h, low_high(1599)";
    let [left, right] = listen(&format!("{wave}\n {play}\n sleep 450\n dsp 0D9h\n sleep 250"));
    left.is_tone(2000.0, 0.0, 0.5);
    assert_eq!(right.peak(), 0.0);
}

#[test]
fn stereo_bytes_as_on_the_pro() {
    let play = "mixer 0Eh, 2\n dma_bytes REPEAT, 8\n dsp 40h, 256 - 50, 48h, low_high(799), 90h";
    let [left, right] = listen(&format!("wave 1, 128,200, 128,128, 128,56, 128,128\n {play}\n sleep 500"));
    right.is_tone(2500.0, 0.0, 0.5);
    assert_eq!(left.peak(), 0.0);
}

#[test]
fn the_sides_stay_in_place_after_a_block_of_odd_length() {
    let lone_byte = "dma_bytes ONCE, 1\n dsp 14h, 0, 0\n sleep 2";
    let block = "dsp 14h, low_high(2000)\n sleep 102\n";
    let wave = "wave 1, 128,200, 128,128, 128,56, 128,128";
    let setting = "mixer 0Eh, 2\n dsp 40h, 256 - 50";
    let [left, right] = listen(&format!("{wave}\n {setting}\n {lone_byte}\n dma_bytes REPEAT, 8\n {block}{block}"));
    assert!(left.peak() == 0.0 && right.between(0.15, 0.2).peak() > 10_000.0);
}

#[test]
fn the_mixer_turns_each_source_and_side_down() {
    let voice = format!("wave 1, {SINE}\n dma_bytes REPEAT, 8\n dsp 40h, 131, 1Ch\n");
    for (play, register) in [(voice.as_str(), "32h"), (FM_NOTE, "34h")] {
        // The left of the source goes down by 6 dB, and the right of everything by 20.
        let [left, right] = listen(&format!("{play} sleep 200\n mixer {register}, 0E0h\n mixer 31h, 0A8h\n sleep 200"));
        for (side, share) in [(left, 0.501), (right, 0.1)] {
            let found = side.between(0.3, 0.4).peak() / side.between(0.1, 0.2).peak();
            assert!((found / share - 1.0).abs() < 0.02, "{register}: {found}");
        }
    }
}

#[test]
fn a_device_that_is_left_out_is_silent() {
    let code = format!("{FM_NOTE} square 10, port 378h, bl\n square 10, dsp 10h, bl");
    for (without, is_silent) in [("adlib,covox,blaster", true), ("all", true), ("adlib,covox", false)] {
        let sandbox = sandbox(&code);
        let outcome = sandbox.headless(&format!("--without {without} --record-sound heard.wav test.asm")).has_status(0);
        assert_eq!(outcome.stderr.contains("nothing was heard"), is_silent);
        assert_eq!(read_wav(&sandbox.read("heard.wav"))[0].peak() == 0.0, is_silent);
    }
}

#[test]
fn the_trace_words_the_ports() {
    let sandbox = sandbox("fm 63h, 0F0h\n dsp 40h, 131\n port 330h, 93h\n port 0Ah, 1\n mixer 22h, 0");
    let trace = sandbox.headless("--trace - test.asm").has_status(0).stdout;
    for words in [
        "(select FM channel 0 carrier attack and decay)",
        "(FM channel 0 carrier attack and decay)",
        "(Sound Blaster: time constant)",
        "(Sound Blaster parameter: time constant)",
        "(MIDI note on, channel 4)",
        "(unmask DMA channel 1)",
        "(mixer master volume)",
    ] {
        assert!(trace.contains(words), "no {words} in:\n{trace}");
    }
}

#[test]
fn the_example_tune_comes_round_after_64_rows_and_ends_on_its_key_note() {
    const ROW: f64 = 3.0 * 65_536.0 / 1_193_182.0;
    let sandbox = sandbox("");
    sandbox.write("tune.com", std::fs::read(repository("guest/tune.com")).unwrap());
    sandbox.headless("--frames 800 --record-sound tune.wav tune.com").has_status(0).says_nothing();
    let [tune, _] = read_wav(&sandbox.read("tune.wav"));
    let row = |number: f64| tune.between((number + 1.15) * ROW, (number + 1.95) * ROW);
    let strength = |number, hertz: f64| {
        let angle = |index| std::f64::consts::TAU * hertz * index as f64 / super::RATE;
        let sum =
            |wave: fn(f64) -> f64| row(number).0.iter().enumerate().map(|(n, level)| level * wave(angle(n))).sum();
        f64::hypot(sum(f64::sin), sum(f64::cos))
    };
    // The second note is C5, and the last is A4.
    for (number, hertz) in [(2.0, 523.25), (56.0, 440.0), (66.0, 523.25)] {
        assert!(strength(number, hertz) > 5.0 * strength(number, hertz * 1.06), "row {number}");
    }
    assert!(row(64.0).peak() > 2.0 * row(63.0).peak());
}
