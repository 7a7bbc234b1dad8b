//! Words for why an instruction cannot take its operands, and for what would work.

use iced_x86::{Mnemonic, Register};

use crate::masm::state::size_name;
use crate::report::Fault;
use crate::x86::{Mismatch, Opcode, Operand};

pub(super) fn explain(opcode: &Opcode, operands: &[Operand], mismatch: &Mismatch) -> Fault {
    let name = format!("{:?}", opcode.mnemonic).to_lowercase();
    let counts = opcode.operand_counts();
    match mismatch {
        Mismatch::Address => Fault::new("this address does not fit in 16 bits"),
        Mismatch::Unsized => {
            Fault::new("nothing gives this a size").help("write `word ptr`, `dword ptr` or `qword ptr` before it")
        }
        Mismatch::Operands if !counts.contains(&operands.len()) => {
            wrong_count(opcode.mnemonic, &name, &counts, operands)
        }
        Mismatch::Operands => wrong_kinds(opcode.mnemonic, &name, operands),
    }
}

fn wrong_count(mnemonic: Mnemonic, name: &str, counts: &[usize], operands: &[Operand]) -> Fault {
    let wanted: Vec<_> = counts.iter().map(|&count| ["no", "one", "two", "three"][count]).collect();
    let noun = if counts == [1] { "operand" } else { "operands" };
    let fault = Fault::new(format!("`{name}` takes {} {noun}, not {}", wanted.join(" or "), operands.len()));
    match mnemonic {
        Mnemonic::Mul | Mnemonic::Div | Mnemonic::Idiv => {
            fault.help(format!("the other is always AL or AX: write `{name} bx`"))
        }
        _ if counts == [2] => fault.help("write the destination, a comma, and the source"),
        _ => fault,
    }
}

fn wrong_kinds(mnemonic: Mnemonic, name: &str, operands: &[Operand]) -> Fault {
    use Mnemonic::*;
    use Operand::{Immediate, Memory};
    let is_segment =
        |operand: &Operand| matches!(operand, Operand::Register(register) if register.is_segment_register());
    let (cause, help): (String, String) = match (mnemonic, operands) {
        (_, [Memory(_), Memory(_)]) => (
            format!("`{name}` cannot have both its operands in memory"),
            "load one of them into a register first".into(),
        ),
        (In | Out, _) => (
            format!("`{name}` cannot take these operands"),
            "the data is in AL or AX, and the port is in DX or is a number below 256".into(),
        ),
        (Mov, [first, second]) if is_segment(first) && (is_segment(second) || matches!(second, Immediate(_))) => (
            "a segment register can be loaded only from a general register or from memory".into(),
            format!("go through AX: `mov ax, ...` and then `mov {}, ax`", describe(first).to_lowercase()),
        ),
        (_, _) if !matches!(mnemonic, Mov | Push | Pop) && operands.iter().any(is_segment) => {
            (format!("`{name}` cannot work on a segment register"), "copy it to AX with `mov`, and back".into())
        }
        (Mul | Imul | Div | Idiv, [Immediate(_)]) => {
            (format!("`{name}` cannot take a constant"), format!("put it in a register: `mov bx, 10` and `{name} bx`"))
        }
        (Push | Pop, [operand]) if operand.size() == Some(1) => (
            "the stack holds words, and this is a byte".into(),
            format!("{name} the whole register, or use `word ptr`"),
        ),
        (Rol | Ror | Rcl | Rcr | Shl | Shr | Sar, [Operand::Register(_) | Memory(_), _]) => {
            ("a shift counts by a constant, or by CL".into(), "put the count in CL".into())
        }
        (Lea, _) => ("`lea` takes a 16-bit register and an address".into(), "write it like `lea dx, message`".into()),
        (_, [Immediate(_), _]) => (
            format!("the first operand of `{name}` cannot be a constant"),
            "the destination comes first; a name from EQU or `=` is a constant, not a variable".into(),
        ),
        (_, [first, Immediate(constant)]) if first.size().is_some_and(|size| !constant.fits(size)) => (
            format!("{} does not fit in {}", constant.value, sized(first)),
            "use a larger register or variable, or a smaller number".into(),
        ),
        (_, [first, second]) if first.size().zip(second.size()).is_some_and(|(first, second)| first != second) => {
            let help = match (first, second) {
                (Operand::Register(Register::DX | Register::SI | Register::DI | Register::BX), Memory(_))
                    if mnemonic == Mov && second.size() == Some(1) =>
                {
                    "for the variable's address write `offset` before it, and for its value use a byte register".into()
                }
                (Operand::Register(register), Memory(_)) | (Memory(_), Operand::Register(register)) => format!(
                    "use a register of the variable's size, or write `{} ptr` before the variable",
                    size_name(register.size() as u32)
                ),
                _ => "use two of one size; to widen a byte, move it to AL and clear AH".into(),
            };
            (format!("the sizes differ: {} and {}", sized(first), sized(second)), help)
        }
        _ => {
            let operands: Vec<_> = operands.iter().map(describe).collect();
            return Fault::new(format!("`{name}` cannot take {}", operands.join(" and ")));
        }
    };
    Fault::new(cause).help(help)
}

fn describe(operand: &Operand) -> String {
    match operand {
        Operand::Register(register) if (Register::ST0..=Register::ST7).contains(register) => {
            format!("st({})", register.number())
        }
        Operand::Register(register) => format!("{register:?}"),
        Operand::Memory(memory) => {
            memory.size.map_or("memory".into(), |size| format!("a {} in memory", size_name(size)))
        }
        Operand::Immediate(constant) if constant.is_relocated => "an address".into(),
        Operand::Immediate(constant) => format!("the constant {}", constant.value),
        _ => "this label".into(),
    }
}

/// The same, with a register's size as well.
fn sized(operand: &Operand) -> String {
    match operand {
        Operand::Register(register) => format!("the {} {register:?}", size_name(register.size() as u32)),
        _ => describe(operand),
    }
}
