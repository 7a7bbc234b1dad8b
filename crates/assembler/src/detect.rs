//! Works out which assembler a source was written for, from the marks that each one's syntax leaves.

use rustc_hash::FxHashSet;

use crate::inputs::{Dialect, File};
use crate::text::{Kind, Lexer, Line, Source, Token, lines_of, split_list};

/// A family of assemblers whose sources cannot be read as each other's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// The Netwide Assembler.
    Nasm,
    /// The flat assembler.
    Fasm,
    /// MASM, TASM and emu8086, which [`build`](crate::build) takes.
    Masm,
}

/// Whose source a file may be.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Guess {
    /// What to try, in order. NASM is first unless the source has a line that NASM cannot take.
    pub candidates: Vec<Syntax>,
    /// Whose errors to show if none of them builds it, where the source gives a sign.
    pub likeliest: Option<Syntax>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Mark {
    /// NASM's preprocessor, with which a source can make NASM take any syntax.
    NasmMacros,
    Nasm,
    /// What NASM and FASM share, and the others lack.
    NasmOrFasm,
    Fasm,
    /// What the MASM family has, and NASM refuses.
    MasmFamily,
    /// What emu8086 lacks.
    MasmOrTasm,
    Masm6,
    Tasm,
    Emu8086,
    /// What works as meant only in emu8086, though the others may take it.
    Emu8086Habit,
    Model,
    TinyModel,
    Segment,
    DataSegment,
    Assume,
    End,
    ComOrigin,
    /// The program gives DS a value.
    LoadsDs,
}

struct Marks(FxHashSet<Mark>);

/// Tells NASM's and FASM's sources from those that this crate takes.
pub fn guess(file: &File) -> Guess {
    use Syntax::*;
    let marks = Marks::of(file);
    let is_ours = marks.has(Mark::MasmFamily) || marks.has(Mark::Emu8086);
    let (candidates, likeliest) = match () {
        _ if marks.has(Mark::NasmMacros) && !is_ours => (vec![Nasm], Some(Nasm)),
        _ if marks.has(Mark::NasmMacros) => (vec![Nasm, Masm], Some(Nasm)),
        _ if marks.has(Mark::Fasm) && !marks.has(Mark::Model) => (vec![Nasm, Fasm, Masm], Some(Fasm)),
        _ if is_ours => (vec![Masm, Nasm], Some(Masm)),
        _ if marks.has(Mark::Nasm) => (vec![Nasm], Some(Nasm)),
        _ if marks.has(Mark::NasmOrFasm) => (vec![Nasm, Fasm], Some(Nasm)),
        _ => (vec![Nasm, Masm, Fasm], None),
    };
    Guess { candidates, likeliest }
}

/// The dialects to try, the likeliest first. `of_main` is that of the main source, if this is another module.
pub(crate) fn dialects(file: &File, of_main: Option<Dialect>) -> Vec<Dialect> {
    let marks = Marks::of(file);
    let has = |mark| marks.has(mark);
    let lacks_frame = !(has(Mark::End) && (has(Mark::Model) || has(Mark::Segment) && has(Mark::Assume)));
    // Only emu8086 makes a .COM of this, and as an .EXE it would never reach its data.
    let is_loose_com = has(Mark::ComOrigin) && has(Mark::DataSegment) && !has(Mark::TinyModel) && !has(Mark::LoadsDs);
    match () {
        _ if has(Mark::Emu8086) => vec![Dialect::Emu8086],
        _ if has(Mark::Tasm) => vec![Dialect::Tasm],
        _ if has(Mark::Masm6) => vec![Dialect::Masm],
        _ if let Some(dialect) = of_main => vec![dialect],
        _ if has(Mark::MasmOrTasm) => vec![Dialect::Masm, Dialect::Emu8086],
        _ if lacks_frame || is_loose_com || has(Mark::Emu8086Habit) => vec![Dialect::Emu8086, Dialect::Masm],
        _ => vec![Dialect::Masm, Dialect::Emu8086],
    }
}

impl Marks {
    fn of(file: &File) -> Marks {
        let source = Source::new(file);
        let mut marks = Marks(FxHashSet::default());
        for line in lines_of(&source, 0, &mut Lexer::default()) {
            marks.note_directive(&line);
            marks.note_operands(&line.tokens);
        }
        // emu8086 keeps a copy of each source that it builds, and signs it in a comment.
        if file.name.ends_with(".~asm") || source.lines().any(|(_, line)| line.starts_with(b"; [SOURCE]: ")) {
            marks.0.insert(Mark::Emu8086Habit);
        }
        marks
    }

    fn has(&self, mark: Mark) -> bool {
        self.0.contains(&mark)
    }

    fn note_directive(&mut self, line: &Line) {
        use Mark::*;
        let second = line.tokens.get(1);
        let is_in_segment = self.has(Segment);
        let is_alone = second.is_none();
        let marks: &[Mark] = match (line.key(0), line.key(1)) {
            ("%", "title" | "out" | "pagesize" | "nolist" | "list" | "newpage" | "noincl" | "macs") => &[MasmOrTasm],
            ("%", _) if second.is_some_and(|word| !word.follows_blank) => &[NasmMacros],
            (_, ":" | "equ" | "=" | "db" | "dw" | "dd") => &[],
            ("[", _) | ("section" | "bits" | "cpu", _) | (_, "resb" | "resw" | "resd") => &[Nasm],
            ("times", _) | (_, "times") | ("use16" | "use32", "") => &[NasmOrFasm],
            ("format", "mz" | "binary") | ("virtual", _) | ("end", "repeat" | "while" | "virtual") => &[Fasm],
            (_, "rb" | "rw" | "rd") if line.tokens[0].opcode.is_none() && line.tokens.len() > 2 => &[Fasm],
            ("{", "") | ("}", "") if !self.has(MasmFamily) => &[Fasm],
            ("macro" | "struc" | "rept", _) if line.tokens.iter().any(|token| token.is("{")) => &[Fasm],
            ("#", _) if line.key(1).starts_with("make_") || line.key(2) == "=" => &[Emu8086],
            ("name", _) if second.is_some_and(|name| name.kind == Kind::String) => &[Emu8086],
            ("include", _) if line.tokens.iter().any(mentions_emu8086) => &[Emu8086],
            (".model" | "model", "tiny") => &[MasmFamily, Model, TinyModel],
            (".model" | "model", _) if !is_alone => &[MasmFamily, Model],
            ("ideal" | "jumps" | "locals" | "p186" | "p286" | "p386" | "p486" | "smart" | "codeseg", _) => &[Tasm],
            ("arg", _) if !is_alone => &[Tasm],
            ("option" | "invoke" | ".if" | ".while" | ".repeat", _) | (_, "proto" | "textequ") => &[Masm6],
            ("extrn" | "extern" | "public" | "dosseg" | "rept" | "irp" | "ifdef" | "ifndef", _)
            | (".186" | ".286" | ".386" | ".486" | ".586" | ".286p" | ".386p" | ".486p", _)
            | (_, "struc" | "struct" | "group" | "record") => &[MasmOrTasm],
            (".data", _) => &[Segment, DataSegment],
            (".code", _) => &[Segment],
            (".startup", _) => &[LoadsDs],
            ("assume", _) if !is_alone => &[MasmFamily, Assume],
            ("end", _) => &[End],
            ("org", _) if second.is_some_and(|origin| origin.number == Some(0x100)) => {
                if is_in_segment {
                    &[ComOrigin]
                } else {
                    &[ComOrigin, Emu8086Habit]
                }
            }
            ("mov" | "pop", "ds") => &[LoadsDs],
            _ if line.tokens[0].opcode.is_some() || matches!(line.key(0), "global" | "db" | "dw" | "dd") => &[],
            (_, "segment") => &[MasmFamily, Segment],
            (_, "proc" | "endp" | "macro") => &[MasmFamily],
            _ => &[],
        };
        self.0.extend(marks);
    }

    fn note_operands(&mut self, tokens: &[Token]) {
        let tokens = match tokens {
            [_, colon, rest @ ..] if colon.is(":") => rest,
            _ => tokens,
        };
        let [mnemonic, operands @ ..] = tokens else { return };
        if mnemonic.opcode.is_none() {
            return;
        }
        for (index, operand) in split_list(operands).enumerate() {
            let mark = match operand {
                [offset, name, ..] if offset.is("offset") && name.is_name() => Mark::MasmFamily,
                [name] if name.is("@data") => Mark::MasmFamily,
                [open, number, _] if open.is("[") && number.kind == Kind::Number => Mark::Emu8086Habit,
                [number] if number.text.starts_with(b"0x") => Mark::Emu8086Habit,
                // The others would compare a word with the character.
                [character] if index == 1 && character.kind == Kind::String && mnemonic.is("cmp") => match operands {
                    [open, register, close, ..] if open.is("[") && register.register.is_some() && close.is("]") => {
                        Mark::Emu8086Habit
                    }
                    _ => continue,
                },
                _ => continue,
            };
            self.0.insert(mark);
        }
    }
}

fn mentions_emu8086(token: &Token) -> bool {
    token.text.to_ascii_lowercase().windows(7).any(|window| window == b"emu8086")
}
