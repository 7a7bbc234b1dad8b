//! The x87 against the host's own, on random states.
//!
//! NASM builds a native program that runs every case and prints the results. The same instruction bytes serve both
//! sides, since what means `[bx]` in 16-bit code means `[rdi]` in 64-bit code. Its results must be ours exactly.
//! For the doubles of earlier releases, it is set to 53 or 24 bits of precision.

#[test]
#[cfg(not(all(target_arch = "x86_64", target_os = "linux")))]
#[ignore = "needs the x87 of an x86-64 Linux host"]
fn every_instruction_agrees_with_the_host() {}

#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod native {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;
    use std::process::Command;

    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::strategy::ValueTree;
    use vgarun_cpu::{Doubles, Model};

    use crate::rig::{Rig, START, assemble, seeded};

    const CASES: usize = 30_000;
    // A record is an FNSAVE image, then a memory operand, then the flags.
    const REGISTERS: usize = 28;
    const OPERAND: usize = 108;
    const FLAGS: usize = 120;
    const RECORD: usize = 128;
    const TRANSCENDENTAL: [&str; 8] = ["fsin", "fcos", "fsincos", "fptan", "fpatan", "f2xm1", "fyl2x", "fyl2xp1"];

    #[derive(Debug)]
    struct Case {
        code: [u8; 2],
        text: String,
        record: [u8; RECORD],
    }

    /// Every encoding with a register or `[bx]` operand, but those that are undocumented or do not fit a record.
    fn instructions() -> Vec<([u8; 2], String)> {
        let modrms = (0..8).map(|reg| reg << 3 | 7).chain(0xC0..=0xFF);
        let mut rig = Rig::with_code(Model::I386, &[]);
        let mut describe = |code: [u8; 2]| {
            rig.memory.load(START.linear(), &code);
            (code, rig.first_instruction())
        };
        let left_out = ["db", "fstpnce", "fldenv", "fnstenv", "frstor", "fnsave", "fldcw", "fnstsw ax"];
        let all = (0xD8..=0xDF).flat_map(|escape| modrms.clone().map(move |modrm| [escape, modrm])).map(&mut describe);
        all.filter(|(_, text)| !left_out.iter().any(|name| text.starts_with(name))).collect()
    }

    fn numbers() -> impl Strategy<Value = f64> + Clone {
        let special = vec![0.0, -0.0, 1.0, 0.5, -2.5, 32767.5, -32768.0, 1e30, f64::INFINITY, -f64::INFINITY, f64::NAN];
        prop_oneof![-1.0..1.0, -1e5..1e5, (-9..9).prop_map(f64::from), select(special)]
    }

    fn extended(number: f64) -> [u8; 10] {
        let (bits, sign) = (number.to_bits(), u128::from(number.is_sign_negative()) << 79);
        let exponent = if number.is_finite() { (bits >> 52 & 0x7FF) + 0x3C00 } else { 0x7FFF };
        let magnitude = if number == 0.0 { 0 } else { u128::from(exponent) << 64 | u128::from(1 << 63 | bits << 11) };
        (sign | magnitude).to_le_bytes()[..10].try_into().unwrap()
    }

    /// Numbers with all 64 bits in use, some beyond a double's range, among the doubles.
    fn wide_numbers() -> impl Strategy<Value = [u8; 10]> + Clone {
        let significands = prop_oneof![4 => any::<u64>(), 1 => 0..4u64, 1 => u64::MAX - 3..];
        let exponents = prop_oneof![8 => 0x3FFA..0x4004u16, 3 => 0x3FB0..0x4050u16, 1 => 1..0x7FFFu16];
        let wide = (any::<bool>(), exponents, significands).prop_map(|(sign, exponent, significand)| {
            let bits = u128::from(sign) << 79 | u128::from(exponent) << 64 | u128::from(1 << 63 | significand);
            bits.to_le_bytes()[..10].try_into().unwrap()
        });
        prop_oneof![3 => wide, 1 => numbers().prop_map(extended)]
    }

    /// How many 80-bit numbers lie between two, if they are normal.
    fn distance(a: &[u8], b: &[u8]) -> u128 {
        let rank = |bytes: &[u8]| {
            u128::from(word(bytes, 8)) << 63 | u128::from(u64::from_le_bytes(bytes[..8].try_into().unwrap()) << 1 >> 1)
        };
        rank(a).abs_diff(rank(b))
    }

    fn word(bytes: &[u8], at: usize) -> u16 {
        u16::from_le_bytes([bytes[at], bytes[at + 1]])
    }

    fn cases(is_wide: bool) -> impl Strategy<Value = Case> {
        let instructions = instructions();
        let mut mnemonics: Vec<String> = instructions.iter().map(|(_, text)| mnemonic(text).to_owned()).collect();
        mnemonics.sort();
        mnemonics.dedup();
        let forms = |name: &String| instructions.iter().filter(|(_, text)| mnemonic(text) == name).cloned().collect();
        let instruction = select(mnemonics.iter().map(forms).collect::<Vec<Vec<_>>>()).prop_flat_map(select);
        let stack = proptest::array::uniform8(if is_wide {
            wide_numbers().boxed()
        } else {
            numbers().prop_map(extended).boxed()
        });
        let depths = select(vec![0, 1, 2, 5, 7, 7, 7, 8]);
        (instruction, stack, depths, numbers(), any::<[u8; 12]>(), any::<[u16; 3]>()).prop_map(
            move |((code, text), mut stack, depth, number, noise, [control, status, flags])| {
                keep_within_domain(&text, &mut stack);
                let precision = if is_wide && control & 0x0003 != 0 { 0x0300 } else { control & 0x0200 };
                let (top, mut record) = (status >> 11 & 7, [0; RECORD]);
                let tags: u16 = (depth..8).map(|index| 3 << (2 * ((top + index) % 8))).sum();
                for (at, value) in [
                    (0, 0x007F | control & 0x0C00 | precision),
                    (4, status & 0x3820),
                    (8, tags),
                    (FLAGS, flags & 0x8D5),
                ] {
                    record[at..][..2].copy_from_slice(&value.to_le_bytes());
                }
                record[REGISTERS..OPERAND].copy_from_slice(stack.as_flattened());
                let operand = match &text {
                    text if text.starts_with("fb") => noise.map(|byte| (byte / 16 % 10) << 4 | (byte % 10)).to_vec(),
                    text if text.starts_with("fi") || mnemonic(text) == "fld" && noise[11] < 128 => noise.to_vec(),
                    text if text.contains("dword") => (number as f32).to_le_bytes().to_vec(),
                    text if text.contains("qword") => number.to_le_bytes().to_vec(),
                    _ => extended(number).to_vec(),
                };
                record[OPERAND..][..operand.len()].copy_from_slice(&operand);
                Case { code, text, record }
            },
        )
    }

    /// Outside these ranges the chip promises nothing, answers in parts, or goes beyond a double's range.
    fn keep_within_domain(text: &str, stack: &mut [[u8; 10]; 8]) {
        let (index, largest_power) = match text {
            "f2xm1" => (0, -1),
            "fyl2xp1" => (0, -3),
            "fscale" => (1, 8),
            "fprem" | "fprem1" if word(&stack[1], 8) & 0x7FFF == 0 => return,
            "fprem" | "fprem1" => (0, i32::from(word(&stack[1], 8) & 0x7FFF) - 0x3FFF + 60),
            _ => return,
        };
        let (sign, exponent) = (word(&stack[index], 8) & 0x8000, word(&stack[index], 8) & 0x7FFF);
        if exponent != 0x7FFF || largest_power < 0 && stack[index][7] == 0x80 {
            let exponent = i32::from(exponent).min(0x3FFF + largest_power) as u16;
            stack[index][8..].copy_from_slice(&(sign | exponent).to_le_bytes());
        }
    }

    fn mnemonic(text: &str) -> &str {
        text.split(' ').next().unwrap()
    }

    fn on_host(cases: &[Case]) -> Vec<u8> {
        let folder = tempfile::tempdir().unwrap();
        let (records, program) = (folder.path().join("records"), folder.path().join("oracle"));
        fs::write(&records, cases.iter().flat_map(|case| case.record).collect::<Vec<_>>()).unwrap();
        let run =
            |Case { code: [escape, modrm], .. }: &Case| format!("call before\ndb {escape}, {modrm}\ncall after\n");
        let source = format!(
            "bits 64\norg 400000h
            db 7Fh, 'ELF', 2, 1, 1\ntimes 9 db 0\ndw 2, 62\ndd 1\ndq start, 64, 0\ndd 0\ndw 64, 56, 1, 0, 0, 0
            dd 1, 7\ndq 0, $$, $$, end - $$, end - $$, 1000h
            before: frstor [rsi]\nlea rdi, [rsi + {OPERAND}]\npush qword [rsi + {FLAGS}]\npopf\nret
            after: pushf\npop qword [rsi + {FLAGS}]\nfnsave [rsi]\nadd rsi, {RECORD}\nret
            start: mov esi, records\n{}
            mov eax, 1\nmov edi, 1\nmov esi, records\nmov edx, end - records\nsyscall
            mov eax, 60\nxor edi, edi\nsyscall
            align 4096\nrecords: incbin '{}'\nend:",
            cases.iter().map(run).collect::<String>(),
            records.display()
        );
        fs::write(&program, assemble(&source)).unwrap();
        fs::set_permissions(&program, fs::Permissions::from_mode(0o700)).unwrap();
        // Through a shell, in case another test's fork still holds the file open for writing.
        let output = Command::new("sh").args(["-c", "cp oracle copy && ./copy"]).current_dir(&folder).output().unwrap();
        assert_eq!(output.stdout.len(), cases.len() * RECORD, "{:?}", output.status);
        output.stdout
    }

    fn assert_agree(case: &Case, ours: &[u8], hosts: &[u8], is_wide: bool) {
        const INEXACT: u16 = 0x20;
        const C1: u16 = 0x200;
        let name = mnemonic(&case.text);
        let context = format!("{}\nfrom {:02X?}\nours {ours:02X?}\nhost {hosts:02X?}", case.text, case.record);
        let is_approximate = TRANSCENDENTAL.contains(&name) || name.starts_with("fldl") || name == "fldpi";
        let status = word(hosts, 4);
        // C1 tells of rounding unless there was a stack fault, or the instruction gives it another meaning.
        let reports_rounding =
            status & INEXACT != 0 && status & 0x40 == 0 && !matches!(name, "fxam" | "fprem" | "fprem1");
        let mask = !((C1 * u16::from(reports_rounding)) | (INEXACT * u16::from(is_approximate)));
        assert_eq!(word(ours, 4) & mask, status & mask, "status after {context}");
        assert_eq!(
            [word(ours, 0), word(ours, 8)],
            [word(hosts, 0), word(hosts, 8)],
            "control and tags after {context}"
        );
        assert_eq!(word(ours, FLAGS) & 0x8D5, word(hosts, FLAGS) & 0x8D5, "flags after {context}");
        assert_eq!(ours[OPERAND..FLAGS], hosts[OPERAND..FLAGS], "memory after {context}");
        for index in (0..8).filter(|index| word(hosts, 8) >> (2 * ((status >> 11) + index) % 16) & 3 != 3) {
            let [ours, hosts] = [ours, hosts].map(|record| &record[REGISTERS + 10 * usize::from(index)..][..10]);
            // The host's own functions may be wrong in their last bit.
            let is_close = is_approximate && distance(ours, hosts) <= if is_wide { 2 } else { 1 << 27 };
            assert!(ours == hosts || is_close, "ST({index}) after {context}");
        }
    }

    #[test]
    fn every_instruction_agrees_with_the_host_in_doubles() {
        compare(false);
    }

    #[test]
    fn every_instruction_agrees_with_the_host() {
        compare(true);
    }

    fn compare(is_wide: bool) {
        let (strategy, mut runner) = (cases(is_wide), seeded(1));
        let cases: Vec<Case> = (0..CASES).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect();
        let lines = format!(
            "jmp on | code: nop | nop | pushf | pop word [si+{FLAGS}] | o32 fnsave [si] | hlt
            on: mov si, 100h | lea bx, [si+{OPERAND}] | o32 frstor [si] | push word [si+{FLAGS}] | popf | jmp code"
        );
        let mut rig = Rig::new(Model::I386, &lines);
        rig.cpu.set_doubles(if is_wide { Doubles::Never } else { Doubles::Always });
        let fresh = rig.cpu.clone();
        for (case, hosts) in cases.iter().zip(on_host(&cases).chunks(RECORD)) {
            rig.cpu = fresh.clone();
            rig.memory.load(START.advanced(2).linear(), &case.code);
            rig.memory.load(START.advanced(0x100).linear(), &case.record);
            rig.finish();
            assert_agree(case, rig.bytes(0x100, RECORD), hosts, is_wide);
        }
    }
}
