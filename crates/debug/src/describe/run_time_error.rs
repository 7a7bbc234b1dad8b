//! The run-time error that has ended a Pascal program.

use vgarun_machine::Machine;

use crate::Symbols;

/// Its number, its meaning and its line, if the program has ended with one.
pub fn run_time_error(machine: &Machine, symbols: &Symbols) -> Option<String> {
    let error_address = machine.memory().pointer(symbols.address_of("System.ErrorAddr")?);
    // The address is that of the next instruction, and counts from the start of the program.
    let line = symbols.line(symbols.base() + error_address.linear().checked_sub(1)?)?;
    let (code, file) = (machine.memory().word(symbols.address_of("System.ExitCode")?), symbols.file_name(line));
    let text = symbols.line_text(line)?.trim().replace(char::is_control, " ");
    Some(format!("run-time error {code} at {file}:{0}: {1}\n{0:>5}  {text}", line.number, meaning(code)))
}

fn meaning(code: u16) -> &'static str {
    match code {
        2 => "the file does not exist",
        3 => "the folder does not exist",
        4 => "too many files are open",
        5 => "the file may not be used in that way",
        6 => "the file's handle is not open",
        15 => "there is no such drive",
        16 => "the current folder cannot be removed",
        100 => "this reads past the end of the file",
        101 => "the file could not be written",
        102 => "the file has no name; call Assign first",
        103 => "the file is not open; call Reset or Rewrite first",
        104 => "the file is not open for reading; call Reset first",
        105 => "the file is not open for writing; call Rewrite or Append first",
        106 => "what was read is not a number",
        200 => "this divides by zero",
        201 => "a value or an index lies outside its range",
        202 => "the stack is full; end the recursion, or ask for more with {$M 65520,0,655360}",
        203 => "the heap is full",
        204 => "this frees a pointer that is nil, or is not to a block in use",
        205 => "the result is too large for a Real",
        207 => "Sqrt or Ln has a negative argument, or Round or Trunc one too large for a Longint",
        215 => "the result is too large for its type",
        _ => "the program has raised it with RunError",
    }
}
