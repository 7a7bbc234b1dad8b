//! Expanded and extended memory.

use vgarun_machine::Device::*;
use vgarun_machine::Model::I8086;
use vgarun_machine::Program;

use crate::harness::{Guest, assemble, guest};

programs! {
    ems_pages: guest("ems.asm").with_devices(&[Ems]).passes();
    ems_moves_and_calls: guest("ems_moves.asm").with_devices(&[Ems]).passes();
    ems_slots_share_a_page: guest("ems_mirrors.asm").with_devices(&[Ems]).passes();
    dos_has_no_high_memory_to_share: guest(
        "mov bx, 16 | bios 2Fh, 4A02h | expect di, -1 | bios 2Fh, 4A01h | expect bx, 0 | mov ax, es | expect ax, -1 | pass"
    ).passes();
    xms_blocks: guest("xms.asm").with_devices(&[Xms]).passes();
    an_8086_has_no_extended_memory: guest("bios 2Fh, 4300h | expect al, 0 | pass").with_devices(&[Xms]).on(I8086).passes();
    a_boot_sector_has_extended_memory_but_no_driver:
        Guest::new(Program::disk(&assemble("extended_boot.asm"))).with_devices(&[Xms, Ems]).passes();
}

#[test]
fn memory_that_is_only_allocated_adds_nothing_to_a_snapshot() {
    let source = "mov bx, 1024 | bios 67h, 4300h | mov bx, 7 | bios 67h, 4400h | set_segment es, 0E000h \
        | inc byte [es:0] | inc bx | bios 67h, 4400h | inc bx | bios 67h, 4400h | pass";
    assert_eq!(guest(source).with_devices(&[Ems]).passes().machine.extra_footprint(), 0x4000);
}
