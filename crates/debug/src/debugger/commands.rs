//! The commands' names and help, and the parts of a command line.

use super::value::number;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Command {
    Break,
    Watch,
    ReadWatch,
    AccessWatch,
    Delete,
    Info,
    Step,
    StepInstruction,
    Next,
    Finish,
    Continue,
    Frame,
    ReverseStep,
    ReverseStepInstruction,
    ReverseContinue,
    Registers,
    Examine,
    Print,
    Set,
    List,
    Disassemble,
    Backtrace,
    Palette,
    Pixel,
    Screenshot,
    Help,
    Quit,
}

/// Each command's names, of which the first is shown, then its arguments and what it does.
const TABLE: &[(Command, &[&str], &str, &str)] = &[
    (Command::Break, &["break", "b"], "[LOCATION]", "Stop before that instruction, by default this one"),
    (
        Command::Watch,
        &["watch"],
        "ADDRESS [BYTES] | port PORT | pixel X Y",
        "Stop when memory changes, a port is used, or a pixel is written",
    ),
    (Command::ReadWatch, &["rwatch"], "ADDRESS [BYTES]", "Stop when memory is read"),
    (Command::AccessWatch, &["awatch"], "ADDRESS [BYTES]", "Stop when memory is read or written"),
    (Command::Delete, &["delete", "d"], "[NUMBER...]", "Remove those breakpoints and watchpoints, or all"),
    (
        Command::Info,
        &["info", "i"],
        "breakpoints | registers | address LOCATION",
        "List the breakpoints and watchpoints, show the registers, or find a place",
    ),
    (Command::Step, &["step", "s"], "[COUNT]", "Run one instruction, with any BIOS or DOS code that it calls"),
    (Command::StepInstruction, &["stepi", "si"], "[COUNT]", "Run one instruction, even into the BIOS"),
    (Command::Next, &["next", "n", "nexti", "ni"], "[COUNT]", "Run one instruction, with the whole of any call"),
    (Command::Finish, &["finish"], "", "Run until this routine returns"),
    (Command::Continue, &["continue", "c", "run", "r"], "", "Run on; Ctrl-C breaks in"),
    (Command::Frame, &["frame", "f"], "[COUNT]", "Run until the next frame has been displayed"),
    (Command::ReverseStep, &["reverse-step", "rs"], "[COUNT]", "Undo a step"),
    (Command::ReverseStepInstruction, &["reverse-stepi", "rsi"], "[COUNT]", "Undo a stepi"),
    (
        Command::ReverseContinue,
        &["reverse-continue", "rc"],
        "",
        "Run backwards to a breakpoint or watchpoint, or the start",
    ),
    (Command::Registers, &["regs", "registers"], "", "Show the registers, with the x87's"),
    (
        Command::Examine,
        &["x"],
        "[/COUNT[x|d|u|c|s|i][b|w|g]] ADDRESS",
        "Show memory, as bytes, words (w or h) or double words (g)",
    ),
    (Command::Print, &["print", "p"], "VALUE", "Show a register, a flag, a label or [ADDRESS]"),
    (
        Command::Set,
        &["set"],
        "REGISTER = VALUE | [byte|word|dword] [ADDRESS] = VALUE",
        "Change a register, a flag or memory",
    ),
    (Command::List, &["list", "l"], "[LOCATION | LINE]", "Show the source around there"),
    (Command::Disassemble, &["disassemble", "disas"], "[LOCATION [COUNT]]", "Show the instructions from there"),
    (Command::Backtrace, &["backtrace", "bt", "where"], "", "Show the calls that led here"),
    (Command::Palette, &["palette"], "[ENTRY [COUNT]]", "Show the DAC's colours"),
    (Command::Pixel, &["pixel"], "X Y", "Tell what drew that pixel and set its colour"),
    (Command::Screenshot, &["screenshot"], "[FILE.png]", "Save video memory as it would be shown now"),
    (Command::Help, &["help", "h", "?"], "[COMMAND]", "Explain the commands"),
    (Command::Quit, &["quit", "q", "exit"], "", "End the run"),
];

const NOTATION: &str = "\
A LOCATION is a label, file.asm:LINE, or a hexadecimal OFFSET or SEGMENT:OFFSET. An ADDRESS may also use
registers and sums, as in es:di or table+bx. Ports are hexadecimal. Other numbers are decimal, unless written
as 0x1F or 1Fh. An empty line repeats a command that steps.
";

/// A command, and what follows it.
pub(super) struct Line<'a> {
    pub(super) command: Command,
    rest: &'a str,
}

impl<'a> Line<'a> {
    pub(super) fn parse(text: &'a str) -> Result<Line<'a>, String> {
        let (word, rest) = text.split_at(text.find([' ', '\t', '/']).unwrap_or(text.len()));
        Ok(Line { command: Command::named(word)?, rest: rest.trim() })
    }

    /// All that follows the command.
    pub(super) fn argument(&self) -> Option<&'a str> {
        Some(self.rest).filter(|rest| !rest.is_empty())
    }

    pub(super) fn words(&self) -> Vec<&'a str> {
        self.rest.split([' ', '\t', ',']).filter(|word| !word.is_empty()).collect()
    }

    pub(super) fn number(&self, index: usize, default: u32) -> Result<u32, String> {
        self.words().get(index).map_or(Ok(default), |word| number(word))
    }

    /// How many times to do it.
    pub(super) fn count(&self) -> Result<u32, String> {
        match self.number(0, 1)? {
            0 => Err("The count must be at least 1.".into()),
            count => Ok(count),
        }
    }

    pub(super) fn usage(&self) -> String {
        format!("Usage: {}", self.command.help())
    }
}

impl Command {
    /// By any of its names, or by the start of just one command's name.
    pub(super) fn named(word: &str) -> Result<Command, String> {
        let matching = |is_match: &dyn Fn(&&str) -> bool| {
            TABLE.iter().filter(|row| row.1.iter().any(is_match)).collect::<Vec<_>>()
        };
        let exact = matching(&|name| *name == word);
        match &if exact.is_empty() { matching(&|name| name.starts_with(word)) } else { exact }[..] {
            [] => Err(format!("Unknown command `{word}`. Try `help`.")),
            [row] => Ok(row.0),
            rows => {
                Err(format!("`{word}` could be {}.", rows.iter().map(|row| row.1[0]).collect::<Vec<_>>().join(" or ")))
            }
        }
    }

    pub(super) fn is_repeatable(self) -> bool {
        use Command::*;
        matches!(
            self,
            Step | StepInstruction | Next | Frame | Continue | ReverseStep | ReverseStepInstruction | ReverseContinue
        )
    }

    pub(super) fn help(self) -> String {
        let describe = |&(_, names, arguments, purpose): &(_, &[&str], &str, &str)| {
            let others = if names.len() > 1 { format!(" Also: {}.", names[1..].join(", ")) } else { String::new() };
            format!("{}\n    {purpose}.{others}\n", format!("{} {arguments}", names[0]).trim_end())
        };
        TABLE.iter().filter(|row| row.0 == self).map(describe).collect()
    }
}

pub(super) fn overview() -> String {
    let rows = TABLE
        .iter()
        .map(|(_, names, _, purpose)| format!("{:<21} {purpose}\n", names[..names.len().min(2)].join(", ")));
    format!("{}\n`help COMMAND` gives the arguments.\n{NOTATION}", rows.collect::<String>())
}
