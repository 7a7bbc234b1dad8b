//! How the United States write dates, numbers and money, and the letters of code page 437: functions 38h, 65h and 66h.

use super::{CASE_MAP, DATA_SEGMENT, Result, refuse_subfunction};
use crate::software::call::{Call, linear};
use crate::{DosError, FarAddress, cp437};

const COUNTRY: u16 = 1;
const CODE_PAGE: u16 = 437;
/// Where in DOS's segment there is room for the tables, beyond the shell's PSP. Each is written when it is asked for.
const TABLES: u16 = 0x0300;
const TABLE_ROOM: u16 = 0x0110;
const FORMATS_SIZE: u16 = 0x22;

/// Function 38h, which with DX = FFFFh chooses the country.
pub(super) fn formats(call: &mut Call) -> Result {
    let r = *call.registers;
    let country = if r.al() == 0xFF { r.bx() } else { r.al().into() };
    if country != COUNTRY && r.al() != 0 {
        return Err(DosError::FileNotFound);
    }
    if r.dx() == 0xFFFF {
        return Ok(());
    }
    write_formats(call, call.ds_dx());
    call.registers.set_ax(COUNTRY);
    call.registers.set_bx(COUNTRY);
    Ok(())
}

fn write_formats(call: &mut Call, at: u32) {
    call.set_bytes(at, b"\0\0$\0\0\0\0,\0.\0-\0:\0\0\x02\0");
    call.set_pointer(at + 0x12, FarAddress::new(DATA_SEGMENT, CASE_MAP));
    call.set_bytes(at + 0x16, b",\0");
}

/// Function 65h.
pub(super) fn extended(call: &mut Call) -> Result {
    let r = *call.registers;
    match r.al() {
        1..=7 if r.cx() < 5 => return Err(DosError::InvalidFunction),
        1 => {
            let scratch = linear(DATA_SEGMENT, TABLES);
            call.set_bytes(scratch, &[0; FORMATS_SIZE as usize]);
            write_formats(call, scratch);
            let head = [FORMATS_SIZE + 4, COUNTRY, CODE_PAGE].map(u16::to_le_bytes);
            let mut answer = [&[1], head.as_flattened(), &call.bytes(scratch, FORMATS_SIZE.into())].concat();
            answer.truncate(r.cx().into());
            call.set_bytes(call.es_di(), &answer);
            call.registers.set_cx(answer.len() as u16);
        }
        2 | 4 => point_at_table(call, &(0x80..=0xFF).map(upper_case).collect::<Vec<_>>()),
        5 => point_at_table(call, b"\x01\x00\xFF\x00\x00\x20\x02\x0E.\"/\\[]:|<>+=;,"), // what ends a file's name
        6 => point_at_table(call, &(0..=0xFF).map(upper_case).collect::<Vec<_>>()),     // the order for sorting
        7 => point_at_table(call, &[]), // the first bytes of double-byte characters
        0x20 | 0xA0 => call.registers.set_dl(upper_case(r.dl())),
        0x21 | 0x22 | 0xA1 | 0xA2 => {
            let text = if r.al() & 1 != 0 {
                call.bytes(call.ds_dx(), r.cx().into())
            } else {
                call.string(call.ds_dx(), 0, 0xFFFF)
            };
            call.set_bytes(call.ds_dx(), &text.into_iter().map(upper_case).collect::<Vec<_>>());
        }
        0x23 => {
            call.registers.set_ax(b"NY".iter().position(|&answer| answer == upper_case(r.dl())).unwrap_or(2) as u16)
        }
        _ => return refuse_subfunction(call),
    }
    Ok(())
}

fn point_at_table(call: &mut Call, table: &[u8]) {
    let at = FarAddress::new(DATA_SEGMENT, TABLES + TABLE_ROOM * u16::from(call.registers.al() - 1));
    call.set_bytes(at.linear(), &[&(table.len() as u16).to_le_bytes(), table, &[0, 0]].concat());
    call.set_byte(call.es_di(), call.registers.al());
    call.set_pointer(call.es_di() + 1, at);
    call.registers.set_cx(5);
}

/// A letter whose capital the code page lacks stays as it is.
fn upper_case(byte: u8) -> u8 {
    let capital = cp437::encode(&cp437::decode(&[byte]).to_uppercase());
    if let Ok([capital]) = capital.as_deref() { *capital } else { byte }
}

/// Function 66h.
pub(super) fn code_page(call: &mut Call) -> Result {
    match call.registers.al() {
        1 => {
            call.registers.set_bx(CODE_PAGE);
            call.registers.set_dx(CODE_PAGE);
            Ok(())
        }
        2 if call.registers.bx() == CODE_PAGE => Ok(()),
        _ => refuse_subfunction(call),
    }
}
