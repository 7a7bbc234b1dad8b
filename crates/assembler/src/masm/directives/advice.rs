//! Guesses what was meant by a word that nothing defines.

use vgarun_object::source::{Help, stray_character};

use crate::masm::expression::open_string;
use crate::masm::state::{Context, Role, Type};
use crate::report::{Fault, nearest};
use crate::text::{Kind, Token};
use crate::x86::{Opcode, register_named};

/// The directives that a beginner writes first on a line, and those that follow a name.
const DIRECTIVES: &str =
    ".model .stack .data .code .startup .exit assume end org include public extrn endm dataseg codeseg";
const NAMING_DIRECTIVES: &str = "proc endp segment ends macro equ db dw dd";
const OPERATORS: &str = "offset byte word ptr dup @data";

pub(super) fn unknown_statement(cx: &Context, first: &Token, operands: &[Token]) -> Fault {
    let fault = Fault::unknown_statement(first);
    if !cx.reports.wants_advice(first) {
        return fault;
    }
    let declares = |token: &Token| Type::declared_by(token.key()).is_some();
    match (first.key(), operands) {
        _ if first.kind == Kind::OpenString => open_string(first),
        _ if let Some(advice) = stray_character(&first.text) => fault.help(advice),
        (".", _) => fault.help("a directive has no blank after its dot"),
        _ if !first.is_name() => Fault::new(format!("a statement cannot begin with `{first}`"))
            .on(first)
            .help("a comment begins with `;`, and each line of data with `db` or `dw`"),
        ("print" | "printn" | "putc" | "gotoxy" | "cursoron" | "cursoroff", _) => {
            fault.help("for emu8086's macros, begin the source with `include emu8086.inc`")
        }
        ("section" | "times" | "bits", _) => fault.help("if the source is for NASM, say --dialect nasm"),
        (_, []) if cx.names.symbol(first).is_some_and(|symbol| symbol.role == Role::Procedure) => {
            fault.help(Help::replace(format!("to run a procedure, write `call {first}`"), format!("call {first}")))
        }
        (key, _) if let Some((mnemonic, operand)) = split_mnemonic(key) => {
            let text = format!("put a blank between `{mnemonic}` and `{operand}`");
            fault.help(Help::replace(text, format!("{mnemonic} {operand}")))
        }
        (_, [second, directive, ..]) if second.is_name() && declares(directive) => {
            fault.help(format!("a name has no blank in it: write `{first}_{second}`"))
        }
        (_, [open, count, _, directive, ..]) if open.is("[") && declares(directive) => {
            fault.help(format!("an array is declared like `{first} {directive} {count} dup (0)`"))
        }
        (_, [second, ..])
            if cx.names.symbol(second).is_none()
                && second.register.is_none()
                && second.opcode.is_none()
                && let Some(meant) = nearest(second.key(), words(NAMING_DIRECTIVES)) =>
        {
            let fault = Fault::new(format!("`{second}` is not a directive")).on(second);
            let fault = fault.help(Help::replace(format!("did you mean `{first} {meant}`?"), &meant));
            // The lines of a segment or macro that did not open would all be refused.
            if matches!(&*meant, "segment" | "macro") { fault.fatal() } else { fault }
        }
        (key, _) if let Some(meant) = nearest(key, statement_names(cx)) => fault.help(Help::did_you_mean(meant)),
        _ if operands.first().is_none_or(|next| next.opcode.is_some()) => {
            fault.help(Help::append(format!("a label ends in a colon: `{first}:`"), ":"))
        }
        (_, [next, ..]) if matches!(next.kind, Kind::String | Kind::Number) => {
            fault.help(format!("a variable needs a size: `{first} db {next}`"))
        }
        _ => fault,
    }
}

fn statement_names(cx: &Context) -> impl Iterator<Item = String> {
    let macros = cx.names.macros.values().map(Token::to_string);
    words(DIRECTIVES).chain(Opcode::names().map(String::from)).chain(macros)
}

/// What to do about an operand that is not defined.
pub(crate) fn advice_for_name(cx: &Context, name: &Token) -> Help {
    let key = name.key();
    let is_hexadecimal =
        |key: &str| key.strip_suffix('h').is_some_and(|digits| digits.bytes().all(|byte| byte.is_ascii_hexdigit()));
    let known = cx.names.symbols.all().map(|symbol| symbol.name.to_string()).chain(words(OPERATORS));
    match key {
        _ if cx.names.past_the_end.contains(&name.name) => {
            "it stands below END, which ends the whole source; a procedure ends with ENDP".into()
        }
        _ if is_hexadecimal(key) => {
            Help::replace(format!("a hexadecimal number begins with a digit: write `0{name}`"), format!("0{name}"))
        }
        _ if key.contains(|it: char| it.is_ascii_digit()) && is_hexadecimal(&key.replace('o', "0")) => {
            Help::replace("this has the letter O where a zero belongs", name.text.replace(['o', 'O'], "0"))
        }
        _ if let Some(advice) = stray_character(&name.text) => advice.into(),
        "ip" | "flags" => "no instruction can name that register".into(),
        "dup" => "the count comes first, as in `10 dup (0)`".into(),
        "print_num" | "print_num_uns" | "scan_num" | "pthis" | "print_string" | "get_string" | "clear_screen" => {
            format!("include emu8086.inc, and write `DEFINE_{}` before END", key.to_ascii_uppercase()).into()
        }
        "@data" | "@code" => "it needs `.MODEL small` and `.DATA`; otherwise write the segment's own name".into(),
        _ if let Some(meant) = nearest(key, known) => Help::did_you_mean(meant),
        _ if key.ends_with('$') => Help::replace(format!("text goes in quotes: '{name}'"), format!("'{name}'")),
        _ => "define it, or declare it with EXTRN if another module does".into(),
    }
}

fn words(list: &'static str) -> impl Iterator<Item = String> {
    list.split(' ').map(String::from)
}

/// The two halves of a word such as `int21h` or `movah`.
fn split_mnemonic(key: &str) -> Option<(&str, &str)> {
    let is_operand = |rest: &str| {
        register_named(rest).is_some() || rest.starts_with(|it: char| it.is_ascii_digit()) && rest.ends_with('h')
    };
    (2..6)
        .filter_map(|at| key.split_at_checked(at))
        .find(|(first, rest)| Opcode::named(first).is_some() && is_operand(rest))
}
