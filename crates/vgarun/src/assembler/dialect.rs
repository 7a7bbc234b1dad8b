//! Recognises sources that were written for another assembler.

const HOW_TO_CONVERT: &str =
    "  drop .model, .stack, .data, .code, SEGMENT, ENDS, ASSUME, ENDP and END, and begin with `org 100h` and the code
  drop `mov ax, @data` and `mov ds, ax`: a .com starts with DS set
  name PROC          ->  name:
  mov dx, OFFSET x   ->  mov dx, x
  mov ax, x          ->  mov ax, [x]
  BYTE PTR es:[di]   ->  byte [es:di]
  x DB 10 DUP(?)     ->  x times 10 db 0";

/// What to tell the author of a source that NASM refused, if it is in MASM, TASM or emu8086 syntax.
pub(super) fn advice(source: &[u8]) -> Option<String> {
    let source = String::from_utf8_lossy(source).to_ascii_lowercase();
    let code = || source.lines().map(|line| line.split(';').next().unwrap_or_default().trim());
    let (line, dialect) = if let Some(line) = code().position(is_emu8086) {
        (line, "emu8086")
    } else {
        (code().position(is_masm)?, "MASM or TASM")
    };
    Some(format!(
        "line {} is {dialect} syntax, and vgarun assembles with NASM. Either build the program with its own assembler \
         and run the .com or .exe, or convert it:\n{HOW_TO_CONVERT}",
        line + 1
    ))
}

fn is_emu8086(code: &str) -> bool {
    code.starts_with("#make_")
        || code.starts_with("#start=")
        || code.contains("emu8086.inc")
        || code.starts_with("name \"")
}

fn is_masm(code: &str) -> bool {
    let unquoted = code.split(['"', '\'']).next().unwrap_or_default();
    let words: Vec<_> = unquoted.split([' ', '\t', ',', '[', '(']).filter(|word| !word.is_empty()).collect();
    let is_directive = matches!(
        words[..],
        [".model" | ".stack" | ".data" | ".code" | ".8086" | ".186" | ".286" | ".386" | "assume" | "ideal", ..]
            | ["codeseg" | "dataseg" | "proc" | "endp" | "endm", ..]
            | [_, "proc" | "endp" | "segment" | "ends" | "macro", ..]
    );
    let has_operator = |pair: &[&str]| match pair {
        ["byte" | "word" | "dword", "ptr"] | [_, "@data"] => true,
        ["offset", next] => next.starts_with(char::is_alphabetic) && !["equ", "db", "dw", "dd"].contains(next),
        _ => false,
    };
    is_directive || words.windows(2).any(has_operator)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_other_assemblers_from_nasm() {
        for masm in [".MODEL small", "main PROC FAR", "mov dx,OFFSET msg", "inc byte ptr[si]", "data segment"] {
            assert!(advice(masm.as_bytes()).unwrap().contains("MASM or TASM"), "{masm}");
        }
        assert!(advice(b"org 100h\ninclude 'emu8086.inc'").unwrap().starts_with("line 2 is emu8086"));
        for nasm in ["segment .data", "offset dw 0", "mov ax,[offset]", "db 'byte ptr' ; main proc", "%macro a 1"] {
            assert_eq!(advice(nasm.as_bytes()), None, "{nasm}");
        }
    }
}
