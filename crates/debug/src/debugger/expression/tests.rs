use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use vgarun_machine::{Config, FarAddress, Machine, Program};
use vgarun_object::{DebugInfo, Label, Segment, Shape, Type, TypeId, TypeKind};

use crate::{Radix, Scope, Symbols};

/// With `count dw -3`, `numbers dw 4, 9, 2` `pointer dw numbers` and `delta sword -2`; AX is 8, BX points at `pointer`, and CX is -3.
fn with_scope<T>(look: impl FnOnce(Scope) -> T) -> T {
    let words = [0xFFFDu16, 4, 9, 2, 0x102, 0xFFFE, 0, 0, 77].map(u16::to_le_bytes);
    let mut machine = Machine::new(&Config::default(), &Program::dos(words.as_flattened())).unwrap();
    let registers = machine.registers_mut();
    registers.set_ax(8);
    registers.set_bx(0x108);
    registers.set_cx(0xFFFD);
    registers.set_bp(0xFA);
    let label = |(name, position, count): (&str, u32, u32)| Label {
        name: name.into(),
        position,
        is_local: false,
        shape: Some(Shape { item_type: (name == "delta").then_some(TypeId(0)), ..Shape::of(2, count) }),
    };
    let info = DebugInfo {
        segments: vec![Segment { name: "text".into(), positions: 0..18, origin: -0x100 }],
        labels: [("count", 0, 1), ("numbers", 2, 3), ("pointer", 8, 1), ("delta", 10, 1)].map(label).into(),
        types: vec![Type { name: "SWORD".into(), size: 2, kind: TypeKind::Signed }],
        constants: vec![("SIZE".into(), 320)],
        ..DebugInfo::default()
    };
    let start = machine.registers().location();
    look(Scope::new(&machine, &Symbols::new(info, start.linear(), start), Radix::Decimal))
}

#[track_caller]
fn come_to(cases: &[(&str, i64)]) {
    for &(text, number) in cases {
        assert_eq!(with_scope(|scope| scope.evaluate(text)).map(|value| value.number), Ok(number), "{text}");
    }
}

#[test]
fn operators_have_their_precedence() {
    come_to(&[("ax*2", 16), ("(ax+1)*2", 18), ("ax+1*2", 10), ("ax-2-1", 5), ("1 << 2 + 1", 8), ("-ax/3", -2)]);
    come_to(&[("ax == 8", 1), ("ax & 8 == 8", 1), ("ax < 9 && al > 8 || !zf", 1), ("ax = 8 and al <> 8", 0)]);
    come_to(&[
        ("~al", 0xF7),
        ("SIZE mod 7", 5),
        ("cx*2", 0x1_FFFA),
        ("0 && 1/ah", 0),
        ("']' + 1Fh + 101b + 0x10", 145),
    ]);
}

#[test]
fn brackets_read_memory_however_deep() {
    come_to(&[
        ("word [bx]", 0x102),
        ("word [[bx]]", 4),
        ("word [[bx]+2]", 9),
        ("[bx]", 2),
        ("word ptr ds:[bx]+1", 0x103),
    ]);
    come_to(&[
        ("count", 0xFFFD),
        ("[count]", 0xFFFD),
        ("byte count+1", 0xFF),
        ("offset count", 0x100),
        ("numbers+2", 0x104),
    ]);
    come_to(&[
        ("numbers[0]", 4),
        ("numbers[2*2]", 2),
        ("numbers[ax-6]", 9),
        ("numbers[numbers[4]]", 9),
        ("seg count == ds", 1),
    ]);
}

#[test]
fn numbers_mean_what_they_do_in_the_source_but_for_debug_style_addresses() {
    come_to(&[("[bp+10]", 9), ("[bp+0Ah]", 9), ("[272]", 77), ("[ds:272]", 77), ("[110h]", 77), ("[0192:0110]", 77)]);
    for (text, offset) in [("110", 0x110), ("ds:11B", 0x11B), ("ds:ax+10", 18), ("count+10", 0x10A), ("[bx+cx]", 0x105)]
    {
        assert_eq!(with_scope(|scope| scope.address(text)), Ok(FarAddress::new(0x192, offset)), "{text}");
    }
    assert_eq!(with_scope(|scope| scope.address("A0010")), Ok(FarAddress::new(0xA000, 0x10)));
    let in_hexadecimal = |scope: Scope| Scope { radix: Radix::Hexadecimal, ..scope }.evaluate("[bp+16] + 10");
    assert_eq!(with_scope(in_hexadecimal).unwrap().number, 87);
}

#[test]
fn signs_are_as_the_type_or_the_user_says_or_as_the_comparison_needs() {
    come_to(&[("delta", -2), ("delta < ax", 1), ("[delta] * 2", -4), ("word [delta]", 0xFFFE)]);
    come_to(&[
        ("cx < 0", 1),
        ("0 > cx", 1),
        ("cx >= 0", 0),
        ("cx == -3", 1),
        ("count < -2", 1),
        ("cx > 0", 1),
        ("cx > ax", 1),
    ]);
    come_to(&[
        ("signed cx > ax", 0),
        ("sword [count]", -3),
        ("signed(cl) == 0FDh", 1),
        ("unsigned(ax-9)", 0xFFFF),
        ("ax-9", -1),
    ]);
}

#[test]
fn what_is_not_understood_is_refused() {
    let cases = [
        ("ax bx", "found `bx`"),
        ("[bx", "`]` is missing"),
        ("ax +", "ends too soon"),
        ("1 < ax < 9", "chained"),
        ("ax / ah", "by zero"),
        ("FF", "not a register"),
        ("[0110]", "0110h, or 110t"),
        ("[11B]", "11Bh, or 3t"),
        ("byte A000:320*10", "320h, or 320t"),
        ("numbers[1]", "numbers[1*2]"),
        ("numbers == 4", "numbers[0]"),
        ("al and 15 == 8", "parentheses"),
        ("word(ax)", "before memory"),
        (&"(".repeat(100_000), "at most 500"),
        (&"[".repeat(500), "ends too soon"),
    ];
    for (text, reason) in cases {
        let refusal = with_scope(|scope| scope.evaluate(text)).unwrap_err();
        assert!(refusal.contains(reason), "{text}: {refusal}");
    }
    for text in ["al == 300", "ax == 1 && [bx] > 255", "unsigned cx < 0", "al < -128"] {
        assert!(with_scope(|scope| scope.condition(text).is_err_and(|reason| reason.contains("never"))), "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_text_panics(text in r"(ax|zf|count|numbers|word|signed|seg|0|63|4294967295|'é'|[-+*/%~!&<=:()\[\] ]|<<){0,12}") {
        with_scope(|scope| (scope.show(&text).ok(), scope.address(&text).ok(), scope.condition(&text).is_ok()));
    }
}
