//! What it means for today's result to equal a released one. JSON may gain fields, and prose may be reworded.

use std::fs::File;

use serde_json::Value;

pub(crate) fn text(what: &str, released: &str, today: &str) {
    for (number, (released, today)) in (1..).zip(released.lines().zip(today.lines())) {
        assert_eq!(today, released, "line {number} of {what}, today and as released");
    }
    assert_eq!(today.len(), released.len(), "the length of {what}, today and as released");
}

pub(crate) fn text_trace(released: &str, today: &str) {
    let [released, today] = [released, today].map(|trace| String::from_iter(trace.lines().map(without_prose)));
    text("the trace without its prose", &released, &today);
}

/// A line's remark, and the meaning after a value that went to a port, become `…`.
fn without_prose(line: &str) -> String {
    let ends_with_output = |start: &str| matches!(start.rsplit(' ').take(2).collect::<Vec<_>>()[..], [_, "out"]);
    let meaning = line.match_indices(" (").find(|&(at, _)| ends_with_output(&line[..at])).map(|(at, _)| at);
    match meaning.or(line.find(" ; ")) {
        Some(at) => format!("{} …\n", &line[..at]),
        None => format!("{line}\n"),
    }
}

pub(crate) fn report(released: &Value, today: &Value) {
    assert!(keeps_fields(released, today), "the report differs\nreleased: {released}\n   today: {today}");
}

pub(crate) fn json_trace(released: &str, today: &str) {
    let parse = |line| serde_json::from_str(line).unwrap();
    for (released, today) in released.lines().zip(today.lines()) {
        let is_same = keeps_fields(&parse(released), &parse(today));
        assert!(is_same, "the trace differs\nreleased: {released}\n   today: {today}");
    }
    assert_eq!(today.lines().count(), released.lines().count(), "the trace's lines, today and as released");
}

/// Compares the colours, however the files hold them.
pub(crate) fn picture(released: File, today: File) {
    let ((released_size, released), (size, today)) = (pixels(released), pixels(today));
    assert_eq!(size, released_size, "the picture's size, today and as released");
    if let Some(index) = (0..today.len()).find(|&index| today[index] != released[index]) {
        let (x, y) = (index % size.0, index / size.0);
        panic!("pixel {x},{y} is {:?}, and was {:?} as released", today[index], released[index]);
    }
}

fn pixels(file: File) -> ((usize, usize), Vec<[u8; 3]>) {
    let mut decoder = png::Decoder::new(file);
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let mut rgb = vec![0; reader.output_buffer_size()];
    let frame = reader.next_frame(&mut rgb).unwrap();
    ((frame.width as usize, frame.height as usize), rgb.as_chunks().0.to_vec())
}

/// Whether `today` has every field of the object `released`, with the same value.
fn keeps_fields(released: &Value, today: &Value) -> bool {
    released.as_object().unwrap().iter().all(|(field, released)| match (field.as_str(), today.get(field)) {
        (_, None) => false,
        ("message" | "remark", Some(today)) => today.is_string() == released.is_string(),
        ("notices", Some(today)) => places(today) == places(released),
        ("writes" | "ports", Some(Value::Array(today))) => {
            let released = released.as_array().unwrap();
            released.len() == today.len() && released.iter().zip(today).all(|(old, new)| keeps_fields(old, new))
        }
        (_, Some(today)) => today == released,
    })
}

/// The "at SEGMENT:OFFSET" that each notice starts with.
fn places(notices: &Value) -> Vec<String> {
    let notices = notices.as_array().unwrap().iter().map(|notice| notice.as_str().unwrap());
    notices.map(|notice| notice.chars().take("at 0000:0000".len()).collect()).collect()
}

#[test]
fn a_field_may_be_added_but_not_changed_or_dropped() {
    use serde_json::json;
    let released = json!({"count": 1, "registers": {"ax": 19}, "remark": "set the mode"});
    assert!(keeps_fields(&released, &json!({"count": 1, "registers": {"ax": 19}, "remark": "mode", "cycles": 4})));
    assert!(!keeps_fields(&released, &json!({"count": 2, "registers": {"ax": 19}, "remark": "set the mode"})));
    assert!(!keeps_fields(&released, &json!({"count": 1, "registers": {"ax": 19, "bx": 1}, "remark": "set the mode"})));
    assert!(!keeps_fields(&released, &json!({"count": 1, "registers": {"ax": 19}})));
}

#[test]
fn only_the_prose_of_a_text_trace_may_change() {
    for (line, kept) in [
        (
            "F000:0100 (BIOS)  EF  out dx, ax  out 3D4=0109 (scan line)",
            "F000:0100 (BIOS)  EF  out dx, ax  out 3D4=0109 …",
        ),
        ("0192:0100 CD21  int 0x21  IF=0 ; DOS: exit", "0192:0100 CD21  int 0x21  IF=0 …"),
        ("0192:0100 AA  stosb  [A0000]=0F (pixel 0,0)", "0192:0100 AA  stosb  [A0000]=0F (pixel 0,0)"),
    ] {
        assert_eq!(without_prose(line).trim_end(), kept);
    }
}
