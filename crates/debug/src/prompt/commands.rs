//! The commands' names and help, and the parts of a command line.

use crate::words;

macro_rules! commands {
    ($($command:ident: $names:expr, $arguments:literal, $purpose:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Command {
            $($command,)*
        }

        const TABLE: &[(Command, &[&str], &str, &str)] = &[$((Command::$command, &$names, $arguments, $purpose),)*];
    };
}

// Each command's names, of which the first is shown, then its arguments and what it does.
commands! {
    Break: ["break", "b"], "[LOCATION] [if CONDITION]", "Stop before that instruction, by default this one";
    TemporaryBreak: ["tbreak"], "[LOCATION] [if CONDITION]", "The same, only once";
    Watch: ["watch"], "ADDRESS [BYTES] | register NAME | port PORT | pixel X Y, then [if CONDITION]",
        "Stop when memory or a register changes, a port is used, or a pixel is written";
    ReadWatch: ["rwatch"], "ADDRESS [BYTES]", "Stop when memory is read";
    AccessWatch: ["awatch"], "ADDRESS [BYTES]", "Stop when memory is read or written";
    Condition: ["condition"], "NUMBER [CONDITION]", "Change or remove a breakpoint's condition";
    Delete: ["delete", "d"], "[NUMBER...]", "Remove those breakpoints and watchpoints, or all";
    Info: ["info", "i"], "breakpoints | registers | address LOCATION",
        "List the breakpoints and watchpoints, show the registers, or find a place";
    Step: ["step", "s"], "[COUNT]", "Run one instruction, with any BIOS or DOS code that it calls";
    StepInstruction: ["stepi", "si"], "[COUNT]", "Run one instruction, even into the BIOS";
    Next: ["next", "n", "nexti", "ni"], "[COUNT]", "Run one instruction, with the whole of any call";
    Finish: ["finish"], "", "Run until this routine returns";
    Until: ["until", "advance"], "[LOCATION]", "Run to there, or past this instruction and any loop that it ends";
    Continue: ["continue", "c", "run", "r"], "", "Run on; Ctrl-C breaks in";
    Frame: ["frame", "f"], "[COUNT]", "Run until the next frame has been displayed";
    ReverseStep: ["reverse-step", "rs"], "[COUNT]", "Undo a step";
    ReverseStepInstruction: ["reverse-stepi", "rsi"], "[COUNT]", "Undo a stepi";
    ReverseNext: ["reverse-next", "rn"], "", "Undo a next";
    ReverseFinish: ["reverse-finish"], "", "Run backwards to the call of this routine";
    ReverseContinue: ["reverse-continue", "rc"], "", "Run backwards to a breakpoint or watchpoint, or the start";
    Restart: ["restart"], "", "Load the program afresh, keeping the breakpoints";
    Variables: ["variables", "vars"], "", "Show the variables, by name and in their declared size";
    Stack: ["stack"], "[COUNT]", "Show the words on top of the stack";
    Registers: ["regs", "registers"], "", "Show the registers, with the x87's";
    Examine: ["x"], "[/COUNT[x|d|u|t|c|s|i][b|w|g]] ADDRESS",
        "Show memory, as bytes, words (w or h) or double words (g)";
    Print: ["print", "p"], "[/d|u|t|c] VALUE", "Work out an expression; /d is signed, /t binary, /c a character";
    Display: ["display"], "[/x|d|u|t|c] [VALUE]", "Show that at every stop";
    Undisplay: ["undisplay"], "[NUMBER]", "Stop showing it, or any";
    Set: ["set"], "REGISTER = VALUE | [byte|word|dword] [ADDRESS] = VALUE", "Change a register, a flag or memory";
    List: ["list", "l"], "[LOCATION | LINE]", "Show the source around there";
    Disassemble: ["disassemble", "disas"], "[LOCATION [COUNT]]", "Show the instructions from there";
    Backtrace: ["backtrace", "bt", "where"], "", "Show the calls that led here";
    Palette: ["palette"], "[ENTRY [COUNT]]", "Show the DAC's colours";
    Pixel: ["pixel"], "X Y", "Tell what drew that pixel and set its colour";
    Stopwatch: ["stopwatch"], "[FROM [TO] | off]",
        "Time each trip between two locations, or round to the same one, and tell that at every stop";
    Screenshot: ["screenshot"], "[FILE.png]", "Save video memory as it would be shown now";
    Radix: ["radix"], "10 | 16",
        "Read numbers in addresses as the source does, which is the default, or all as hexadecimal";
    Help: ["help", "h", "?"], "[COMMAND]", "Explain the commands";
    Quit: ["quit", "q", "exit"], "", "End the run";
}

const NOTATION: &str = "\
A LOCATION is a label, file.asm:LINE, or a hexadecimal OFFSET or SEGMENT:OFFSET. An ADDRESS may also use
registers, as in es:di+2 or table[bx]. A VALUE or CONDITION is like (ax+1)*2, word [[bx]] or cx < 0 && count == 5.
Ports are hexadecimal. Other numbers are decimal, as in the source, unless written as 0x1F, 1Fh, 101b or 'A'.
An empty line repeats a command that steps.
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

    /// The line up to any `if`, and the condition after that.
    pub(super) fn split_condition(&self) -> (Line<'a>, Option<String>) {
        let parts = self.rest.strip_prefix("if ").map(|condition| ("", condition)).or(self.rest.split_once(" if "));
        let (rest, condition) = parts.map(|(rest, condition)| (rest.trim(), condition.trim().into())).unzip();
        (Line { command: self.command, rest: rest.unwrap_or(self.rest) }, condition)
    }

    pub(super) fn words(&self) -> Vec<&'a str> {
        self.rest.split([' ', '\t', ',']).filter(|word| !word.is_empty()).collect()
    }

    pub(super) fn number(&self, index: usize, default: u32) -> Result<u32, String> {
        self.words().get(index).map_or(Ok(default), |word| whole_number(word))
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
        let is_whole = is_name(word);
        let fits = |name: &&str| if is_whole { *name == word } else { name.starts_with(word) };
        let rows = TABLE.iter().filter(|row| row.1.iter().any(fits));
        let (commands, names): (Vec<_>, Vec<_>) = rows.map(|row| (row.0, row.1[0])).unzip();
        match commands[..] {
            [] => Err(format!("Unknown command `{word}`. Try `help`.")),
            [command] => Ok(command),
            _ => Err(format!("`{word}` could be {}.", names.join(" or "))),
        }
    }

    pub(super) fn is_step(self) -> bool {
        use Command::*;
        matches!(self, Step | StepInstruction | Next | ReverseStep | ReverseStepInstruction | ReverseNext)
    }

    pub(super) fn is_repeatable(self) -> bool {
        self.is_step() || matches!(self, Command::Frame | Command::Continue | Command::ReverseContinue)
    }

    pub(super) fn help(self) -> String {
        let describe = |&(_, names, arguments, purpose): &(_, &[&str], &str, &str)| {
            let others = if names.len() > 1 { format!(" Also: {}.", names[1..].join(", ")) } else { String::new() };
            format!("{}\n    {purpose}.{others}\n", format!("{} {arguments}", names[0]).trim_end())
        };
        TABLE.iter().filter(|row| row.0 == self).map(describe).collect()
    }
}

pub(super) fn whole_number(word: &str) -> Result<u32, String> {
    words::number(word, 10).ok_or_else(|| format!("`{word}` is not a number. Write hexadecimal as 0x1F or 1Fh."))
}

pub(super) fn is_name(word: &str) -> bool {
    TABLE.iter().any(|row| row.1.contains(&word))
}

pub(super) fn overview() -> String {
    let rows = TABLE
        .iter()
        .map(|(_, names, _, purpose)| format!("{:<21} {purpose}\n", names[..names.len().min(2)].join(", ")));
    format!("{}\n`help COMMAND` gives the arguments.\n{NOTATION}", rows.collect::<String>())
}
