//! Operands, the short ways of writing instructions, and jumps that grow.

use vgarun_assembler::Dialect;

use crate::support::{bytes_as, check, check_as, check_same, hex};

#[test]
fn the_shortest_encoding_is_chosen() {
    check(&[
        ("mov ax, bx", "8BC3"),
        ("add bx, 1 | add bx, 0FFFFh | add bx, 128", "83C301 83C3FF 81C38000"),
        ("add al, 1 | add ax, 1000", "0401 05E803"),
        ("xchg ax, bx | xchg bx, ax | test ax, [si]", "93 93 8504"),
        ("mov ax, [bp] | mov ax, [bx+127] | mov ax, [bx-129]", "8B4600 8B477F 8B877FFF"),
        ("int 3 | aam | sal ax, 1", "CC D40A D1E0"),
        ("v dw 0 | mov ax, v | mov bx, offset v | add bx, offset v - 100h", "0000 A10001 BB0001 81C30000"),
    ]);
}

#[test]
fn an_address_can_be_written_in_many_ways() {
    let plain = "t dw 0 | mov ax, [t+bx+si+2]";
    let ways = ["t[bx][si][2]", "t[si+bx]+2", "t+bx+si+2", "word ptr [bx][si+t+2]", "ds:t[bx+si+1*2]"];
    for way in ways {
        check_same(Dialect::Tasm, &[(&format!("t dw 0 | mov ax, {way}"), plain)]);
    }
    check(&[
        ("mov ax, es:[di] | mov ax, [es:di] | mov ax, es:9*4 | es: mov ax, [di]", "268B05 268B05 26A12400 268B05"),
        ("mov ax, ss:[bp] | mov ax, ds:[bp]", "8B4600 3E8B4600"),
        ("mov eax, [ebx*4+ecx] | mov al, [eax+esp]", "66678B0499 678A0404"),
        ("rep movs byte ptr es:[di], cs:[si] | lods word ptr [si] | xlat", "F32EA4 AD D7"),
    ]);
}

#[test]
fn the_coprocessors_operands_may_be_left_out() {
    check(&[(
        ".287 | fadd | fsub | fsubr | faddp | fmul st(2) | fxch | fcom st(3) | fld st",
        "DEC1 DEE9 DEE1 DEC1 D8CA D9C9 D8D3 D9C0",
    )]);
    check(&[("esc 0Eh, [bx]", "D937")]);
}

#[test]
fn what_the_8086_lacks_is_simulated_until_a_directive_allows_it() {
    check(&[
        ("shr ax, 3", "D1E8 D1E8 D1E8"),
        ("push dword ptr [si] | pop dword ptr [si]", "FF7402 FF34 8F04 8F4402"),
        ("push 5", "50 55 8BEC C746020500 5D"),
        (".186 | shr ax, 3 | push 5 | imul ax, 3", "C1E803 6A05 6BC003"),
        ("push ax bx [si] | pop word ptr [si] bx", "50 53 FF34 8F04 5B"),
    ]);
}

#[test]
fn a_jump_grows_just_when_it_must() {
    let head = |lines: &str, gap: u32| {
        let bytes = bytes_as(Dialect::Masm, &format!("{lines} there | db {gap} dup (0) | there:"));
        hex(&bytes[..bytes.len() - gap as usize])
    };
    assert_eq!([head("jmp short", 127), head("jmp short", 128)], ["EB7F", "E98000"]);
    assert_eq!([head("jmp", 126), head("jmp", 127)], ["EB7F90", "E97F00"]);
    assert_eq!([head("je", 127), head("je", 128), head(".386 | je", 128)], ["747F", "7503E98000", "0F848000"]);
    assert_eq!(head("loop", 128), "E202EB03E98000");
    let back = |gap: usize| hex(&bytes_as(Dialect::Masm, &format!("db {gap} dup (0) | jmp start"))[gap..]);
    assert_eq!([back(126), back(127)], ["EB80", "E97EFF"]);
}

#[test]
fn a_jump_that_turns_out_to_be_indirect_makes_no_other_grow() {
    let bytes = bytes_as(Dialect::Masm, "jmp vector | db 200 dup (0) | jmp start | jmp $ | jmp start | vector dw 0");
    assert_eq!(hex(&bytes[204..212]), "E931FFEBFEE92CFF");
}

#[test]
fn a_name_from_further_down_gets_the_room_that_a_one_pass_assembler_leaves() {
    check_as(
        Dialect::Tasm,
        &[
            ("jmp a | a: jmp short b | b: je c | c: jmp a", "EB0190 EB00 7400 EBFA"),
            ("jumps | je a | a: loop b | b: nojumps | je c | c:", "7403909090 E2059090909090 7400"),
            (".386 | je a | a:", "74029090"),
            ("add di, n | mov [bx+n], ax | n equ 4 | add di, n", "83C70490 89470490 83C704"),
            ("mov [bx].f, ax | s struc | f dw ? | s ends | mov [bx].f, ax", "89079090 8907"),
            ("mov v, 1 | mov byte ptr v, 1 | mov al, v | v db 0", "C6060E010190 C6060E0101 A00E01 00"),
        ],
    );
    check(&[("jmp a | a:", "EB0190"), ("option dotname | jmp a | a:", "EB00")]);
    check_as(Dialect::Emu8086, &[("jmp a | a:", "EB00")]);
}

#[test]
fn tasm_loads_a_constant_address_with_mov() {
    check_as(Dialect::Tasm, &[("lea dx, start | lea dx, start[bx]", "BA0001 8D970001")]);
    check(&[("lea dx, start", "8D160001")]);
}

#[test]
fn a_long_chain_of_jumps_that_push_each_other_out_of_reach_settles() {
    let links: String = (0..200).map(|n| format!("jmp l{} | l{n}: db 125 dup (90h) | ", n + 2)).collect();
    let bytes = bytes_as(Dialect::Masm, &format!("{links} db 5 dup (90h) | l200: | l201:"));
    assert_eq!(bytes.iter().filter(|&&byte| byte == 0xE9).count(), 200);
}

#[test]
fn anonymous_and_local_labels_find_their_own() {
    check(&[
        ("@@: jmp @f | @@: jmp @b", "EB0190 EBFE"),
        ("a proc | x: jmp x | a endp | b proc | jmp x | x: | b endp", "EBFE EB0190"),
        ("a proc | inner: | a endp | jmp inner", "EBFE"),
        ("locals | a: | @@x: jmp @@x | b: jmp @@x | @@x:", "EBFE EB0190"),
        ("for: jmp for | else: jmp else | c: jmp c | .name: jmp .name", "EBFE EBFE EBFE EBFE"),
    ]);
}

#[test]
fn an_index_is_added_to_all_of_the_constant_before_it() {
    check(&[("mov ax, -2[bp] | mov ax, 2*3[bx][si] | mov es:80*2[di], ax", "8B46FE 8B4006 268985A000")]);
}

#[test]
fn habits_from_tasm() {
    check_same(
        Dialect::Tasm,
        &[
            (
                "v dw 0 | mov al, byte ptr offset v | mov ax, word ptr [offset v]",
                "v dw 0 | mov al, byte ptr v | mov ax, v",
            ),
            (".386 | push large 5", ".386 | pushd 5"),
            (
                "setflag bx, 1 | maskflag bx, 2 | testflag bx, 3 | flipflag bx, 4",
                "or bx, 1 | and bx, 2 | test bx, 3 | xor bx, 4",
            ),
            ("mov di, 320*215+50", "mov di, 3314"),
            ("mov al, ?", "mov al, 0"),
            ("exitcode 3", "mov ax, 4C03h | int 21h"),
        ],
    );
}

#[test]
fn only_the_8087_is_waited_for() {
    check(&[("fld1 | fninit | finit", "9BD9E8 DBE3 9BDBE3"), (".287 | fld1", "D9E8"), (".286 | fld1", "D9E8")]);
}

#[test]
fn a_label_may_have_any_name_that_stands_before_a_colon() {
    for name in ["game-over", "done!", "&", "&&", "%a", "1st", "a.b", "fs"] {
        check_same(Dialect::Emu8086, &[(&format!("jz {name} | {name}: jmp {name}"), "jz l | l: jmp l")]);
    }
}
