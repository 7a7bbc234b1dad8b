//! What a machine refuses to load.

use vgarun_machine::{Config, LoadError, Machine, Program};

use crate::harness::assemble;

fn refusal(program: Program) -> Option<LoadError> {
    Machine::new(&Config::default(), &program).err()
}

#[test]
fn limits_are_exact() {
    let with_arguments = |text: &str| Program::dos(&[0xC3]).with_arguments(text);
    for (program, expected) in [
        (Program::dos(&[]), Some(LoadError::Empty)),
        (Program::dos(&[0; 65_278]), None),
        (Program::dos(&[0; 65_279]), Some(LoadError::LargeCom(65_279))),
        (Program::disk(&vec![0; Program::MAX_SIZE]), None),
        (Program::disk(&vec![0; Program::MAX_SIZE + 1]), Some(LoadError::LargeDisk(Program::MAX_SIZE + 1))),
        (with_arguments(&"é".repeat(125)), None),
        (with_arguments(&"é".repeat(126)), Some(LoadError::LongCommandLine(127))),
        (with_arguments("日"), Some(LoadError::Character('日'))),
    ] {
        assert_eq!(refusal(program), expected);
    }
}

#[test]
fn a_damaged_exe_is_refused_with_the_cause() {
    let exe = assemble("exe_start.asm");
    let with_field = |offset: usize, value: u16| [&exe[..offset], &value.to_le_bytes(), &exe[offset + 2..]].concat();
    for (bytes, cause) in [
        (exe[..20].to_vec(), "header is cut short"),
        (with_field(0x04, 50), "shorter than its header says"),
        (with_field(0x06, 5000), "relocation table is cut short"),
        (with_field(0x08, 5000), "nothing after its header"),
        (with_field(0x0A, 0xFFFF), "bytes of memory, and DOS has 649"),
    ] {
        let message = refusal(Program::dos(&bytes)).unwrap().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn an_impossible_configuration_is_refused() {
    let refusal = |change: fn(&mut Config)| {
        let mut config = Config::default();
        change(&mut config);
        Machine::new(&config, &Program::dos(&[0xC3])).err()
    };
    assert_eq!(refusal(|config| config.speed = 0), Some(LoadError::Speed));
    assert_eq!(refusal(|config| config.clock = "1979-12-31T23:59:59".parse().unwrap()), Some(LoadError::Year));
    assert_eq!(refusal(|config| config.rom.to_mut()[6] += 1), Some(LoadError::Rom));
    assert_eq!(refusal(|config| config.rom.to_mut().truncate(20)), Some(LoadError::Rom));
}
