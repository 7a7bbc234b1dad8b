//! Says why a line is refused, and guesses what was meant.

use std::sync::LazyLock;

use iced_x86::{Code, Mnemonic, Register};
use rustc_hash::FxHashMap;
use vgarun_object::source::{Help, stray_character};

use super::data::Declaration;
use super::forms::Request;
use super::operand::{Distance, Operand, register};
use super::symbols::Symbols;
use crate::report::{Fault, counted, nearest};
use crate::text::{Kind, Token, render};
use crate::x86::Opcode;

pub(crate) const WAY_ROUND: &str = "assemble it with NASM, and give vgarun the program that NASM makes";
const FOR_MASM: &str = "if the source is for MASM, TASM or emu8086, say --dialect masm";
const KEYWORDS: &str = "db dw dd dq resb resw resd equ times org bits cpu section segment align incbin global extern";

/// Every instruction of the x86 family, and whether it can stand without operands.
static ALL_INSTRUCTIONS: LazyLock<FxHashMap<String, bool>> = LazyLock::new(|| {
    let mut stands_alone = vec![false; Mnemonic::values().len()];
    for code in Code::values().filter(|code| code.op_code().is_instruction() && code.op_code().op_count() == 0) {
        stands_alone[code.mnemonic() as usize] = true;
    }
    // The tables of the newest encodings are left out of this build.
    for mnemonic in [Mnemonic::Vzeroall, Mnemonic::Vzeroupper, Mnemonic::Femms] {
        stands_alone[mnemonic as usize] = true;
    }
    Mnemonic::values().map(|mnemonic| format!("{mnemonic:?}").to_lowercase()).zip(stands_alone).collect()
});

pub(crate) fn is_later_instruction(word: &Token, has_operands: bool) -> bool {
    ALL_INSTRUCTIONS.get(word.key()).is_some_and(|&stands_alone| stands_alone || has_operands)
}

pub(crate) fn is_later_prefix(word: &Token) -> bool {
    matches!(word.key(), "xacquire" | "xrelease" | "bnd" | "nobnd" | "a64" | "o64")
}

pub(crate) fn beyond_our_processors(word: &Token) -> Fault {
    Fault::new(format!("`{word}` is beyond vgarun's processors")).on(word).help(WAY_ROUND)
}

pub(crate) fn only_for_elf(word: &Token) -> Fault {
    let fault = Fault::new(format!("`{word}` belongs to the ELF format, which is for Linux")).on(word);
    fault.help("vgarun builds and runs only DOS programs and boot sectors").fatal()
}

pub(crate) fn undefined(name: &Token) -> Fault {
    static REGISTERS: LazyLock<Vec<String>> =
        LazyLock::new(|| Register::values().skip(1).map(|register| format!("{register:?}").to_lowercase()).collect());
    match name.key() {
        key @ ("ptr" | "offset") => Fault::new(format!("NASM has no `{key}`"))
            .on(name)
            .help(format!("a bare name is its address, and `byte [name]` its contents; {FOR_MASM}")),
        "..plt" | "..got" | "..gotpc" | "..gotoff" | "..sym" => only_for_elf(name),
        key if REGISTERS.iter().any(|it| it == key) && !key.ends_with("ip") => beyond_our_processors(name),
        _ => Fault::undefined(name),
    }
}

/// What to do about a name that nothing defines.
pub(crate) fn for_name(name: &Token, symbols: &Symbols) -> Help {
    let defined = || symbols.all.iter().filter(|symbol| symbol.value.is_some());
    let digits = name.key().strip_suffix('h').filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()));
    if let Some(advice) = stray_character(&name.text) {
        advice.into()
    } else if digits.is_some() {
        Help::replace(format!("a number begins with a digit: write `0{name}`"), format!("0{name}"))
    } else if let Some(other) = defined().find(|symbol| symbol.own_name() == &*name.text) {
        format!("a label that begins with a dot belongs to the one before it; from elsewhere, write `{}`", other.name)
            .into()
    } else if let Some(other) = defined().find(|symbol| symbol.own_name().eq_ignore_ascii_case(&name.text)) {
        Help::replace(format!("letter case counts in NASM: did you mean `{}`?", other.own_name()), other.own_name())
    } else if let Some(meant) = nearest(&name.text, defined().map(|symbol| symbol.own_name())) {
        Help::did_you_mean(meant)
    } else {
        "define it with a colon, `db` or `equ`, or declare it `extern` if another module has it".into()
    }
}

pub(crate) fn not_a_label(word: &Token, has_colon: bool) -> Fault {
    let (message, help) = match word.kind {
        Kind::Name if has_colon && word.register.is_some_and(Register::is_segment_register) => {
            ("a prefix has no colon".into(), format!("write `{word} lodsb`, or `[{word}:si]`"))
        }
        Kind::Name if has_colon => {
            (format!("`{word}` is a keyword"), format!("choose another name, or write `${word}`"))
        }
        _ => (
            format!("a line cannot begin with `{word}`"),
            "a comment begins with `;`, and data with `db` or `dw`".into(),
        ),
    };
    Fault::new(message).on(word).help(help)
}

pub(crate) fn unknown_statement<'a>(tokens: &[Token], macros: impl Iterator<Item = &'a str>) -> Fault {
    let (first, second) = (&tokens[0], tokens.get(1));
    if let Some(later) = tokens.iter().take(2).find(|word| is_later_instruction(word, true)) {
        return beyond_our_processors(later);
    }
    let fault = Fault::unknown_statement(first);
    let built_in: Vec<&str> = Opcode::names().chain(KEYWORDS.split(' ')).collect();
    let is_bare = |word: &Token| word.is_name() && register(word).is_none();
    match (first.key(), second.map_or("", Token::key)) {
        _ if let Some(advice) = stray_character(&render(tokens)) => fault.help(advice),
        _ if !first.is_name() => not_a_label(first, false),
        ("equ", _) => Fault::new("a name belongs before `equ`").on(first),
        ("org", _) => Fault::new("a module has no `org`, since the linker places it")
            .on(first)
            .help("for a .COM, begin the code with `resb 100h`"),
        ("import" | "export", _) => Fault::new("a DOS program has no DLLs").on(first),
        ("include", _) => fault.help("write `%include \"file\"`"),
        (_, "=") => fault.help(format!("write `{first} equ`, or `%assign {first}` for a number that changes")),
        (_, ":") => fault.help("a line has one label at most"),
        (".model" | ".stack" | "assume" | "end" | "extrn" | "public", _)
        | (_, "proc" | "endp" | "ends" | "segment" | "macro") => fault.help(FOR_MASM),
        (key, _) if KEYWORDS.split(' ').any(|keyword| keyword == key) => {
            Fault::new(format!("something is missing after `{first}`")).on(first)
        }
        (key, _) if let Some(meant) = nearest(key, macros.chain(built_in)) => fault.help(Help::did_you_mean(meant)),
        (_, key)
            if second.is_some_and(is_bare)
                && let Some(meant) = nearest(key, KEYWORDS.split(' ')) =>
        {
            fault.help(format!("did you mean `{first} {meant}`?"))
        }
        _ if tokens.get(2).is_some_and(|third| Declaration::named(third.key()).is_some()) => {
            fault.help("a name has no blank in it")
        }
        _ => fault.help("check its spelling; a macro must be defined above its first use"),
    }
}

/// For what follows an operand and is no comma.
pub(crate) fn after_operand(operand: &[Token], next: &Token) -> Fault {
    let fault = Fault::new(format!("a comma or the end of the line belongs here, not `{next}`")).on(next);
    match (operand.last().map(Token::key), next.key()) {
        (Some("]"), "[" | "+" | "-") => fault.help("put the whole address in one pair of brackets, as in `[bx+si+2]`"),
        _ => fault.help("put a comma between operands, and `;` before a comment"),
    }
}

/// Why no form takes these operands.
pub(crate) fn mismatch(request: Request, operands: &[Operand]) -> Fault {
    let name = format!("{:?}", request.opcode.mnemonic).to_lowercase();
    let memory: Vec<_> = operands.iter().filter(|operand| operand.address().is_some()).collect();
    let size = |operand: &Operand| operand.register().map(|it| it.size() as u32).or(operand.marks.size);
    let sizes: Vec<_> = operands.iter().filter_map(size).collect();
    let is_segment = |operand: &Operand| operand.register().is_some_and(Register::is_segment_register);
    let counts = request.opcode.operand_counts();
    let (message, help) = match operands {
        [_] if name == "nop" => ("`nop` with an operand is beyond vgarun's processors".into(), WAY_ROUND.into()),
        _ if !counts.contains(&operands.len()) => {
            let counts: Vec<_> = counts.iter().map(usize::to_string).collect();
            let given = counted(operands.len(), "operand");
            (format!("`{name}` does not take {given}"), format!("it takes {}", counts.join(" or ")))
        }
        _ if request.fitting(operands).next().is_some() => {
            let sizes = if name.starts_with('f') { "`dword` or `qword`" } else { "`byte` or `word`" };
            let fault = Fault::new("nothing says how much memory is meant").over(memory[0].tokens);
            return fault.help(format!("write {sizes} before the brackets"));
        }
        _ if memory.len() > 1 => {
            ("only one operand can be in memory".into(), "move the value through a register".into())
        }
        [first, second] if is_segment(first) && (second.is_constant() || is_segment(second)) => (
            "a segment register takes neither a constant nor another of its kind".into(),
            "move the value to AX first, or `push` and `pop` it".into(),
        ),
        [first, _] if first.is_constant() && name != "out" => (
            "the first operand cannot be a constant".into(),
            "a bare name is its address: for the variable, write `[name]`".into(),
        ),
        [target]
            if target.marks.distance == Some(Distance::Short)
                || target.marks.size.is_some() && request.opcode.is_branch() =>
        {
            (format!("`{name}` has no form of this size"), "leave the size out, and the shortest is chosen".into())
        }
        _ if matches!(&*name, "in" | "out") => (
            format!("`{name}` cannot take these"),
            "the port is DX or a number up to 255, and the data AL, AX or EAX".into(),
        ),
        _ if matches!(&*name, "shl" | "shr" | "sar" | "rol" | "ror" | "rcl" | "rcr") => {
            (format!("`{name}` cannot take these"), "the count is a number or CL".into())
        }
        _ if sizes.windows(2).any(|pair| pair[0] != pair[1]) => (
            "the operands differ in size".into(),
            "both must have one size; to widen a byte, move it to AL and clear AH".into(),
        ),
        [only] if only.is_constant() => {
            (format!("`{name}` cannot take a constant"), "use a register, or for a variable write `word [name]`".into())
        }
        _ => return Fault::new(format!("`{name}` has no form with these operands")),
    };
    Fault::new(message).help(help)
}

pub(crate) fn out_of_reach(request: Request, distance: i64) -> Fault {
    let fault = Fault::new(format!("this jump reaches from -128 to 127 bytes, but its label is {distance} away"));
    fault.help(match request.opcode.mnemonic == Mnemonic::Jmp || request.opcode.opposite().is_some() {
        true => "leave out `short`",
        false => "go to a nearby `jmp`, or use `dec cx` and `jnz`",
    })
}
