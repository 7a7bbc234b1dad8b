//! Works out what kind of statement a line is, and hands it to the file that knows that kind.

use super::control::Blocks;
use super::procedures::Procedures;
use super::{advice, data, invoke, linkage, model, options, segments, types};
use crate::masm::code::instructions;
use crate::masm::reading::cursor::Cursor;
use crate::masm::state::{Context, Role, Type};
use crate::report::{Fault, Result};
use crate::text::{Kind, Token};

/// The statements of one pass, with what they have left open.
#[derive(Default)]
pub(crate) struct Statements {
    procedures: Procedures,
    blocks: Blocks,
}

impl Statements {
    /// `name:`, or `name::`.
    pub(crate) fn label(&mut self, cx: &mut Context, name: &Token, is_global: bool) {
        if let Err(fault) =
            self.procedures.enter_procedure_body(cx, None).and_then(|()| cx.define_label(name, is_global))
        {
            cx.reports.excuse(name);
            cx.reports.error(fault);
        }
    }

    pub(crate) fn statement(&mut self, cx: &mut Context, tokens: &[Token]) -> Result {
        let (first, operands) = (&tokens[0], &tokens[1..]);
        if names_something(cx, tokens) {
            return self.named_statement(cx, first, &operands[0], &operands[1..]);
        }
        let typed = operands.first().and_then(|ty| cx.data_type(ty));
        let is_item = |item: &Token| matches!(item.kind, Kind::String | Kind::Literal) || item.is("?");
        let is_declaration = typed.is_some() && operands.get(1).is_some_and(is_item);
        if !is_declaration || matches!(first.key(), "push" | "db" | "dw" | "dd") {
            if self.instruction(cx, tokens)? || self.directive(cx, first, operands)? {
                return Ok(());
            }
            if let Some(ty) = cx.data_type(first) {
                return data::declare(cx, None, ty, operands);
            }
        }
        match typed {
            Some(ty) => data::declare(cx, Some(first), ty, &operands[1..]),
            // emu8086 takes `name 10, 10 dup(0)` for bytes.
            None if cx.is_emu8086()
                && operands.first().is_some_and(|count| count.kind == Kind::Number)
                && operands.iter().any(|word| word.is("dup")) =>
            {
                data::declare(cx, Some(first), Type::BYTE, operands)
            }
            // To MASM and TASM, a rule of box-drawing characters is an empty line.
            None if tokens.iter().all(|token| token.text.chars().all(|character| !character.is_ascii())) => Ok(()),
            None => Err(advice::unknown_statement(cx, first, operands)),
        }
    }

    /// `name DIRECTIVE operands`, or IDEAL mode's `DIRECTIVE name operands`.
    fn named_statement(&mut self, cx: &mut Context, name: &Token, directive: &Token, operands: &[Token]) -> Result {
        match directive.key() {
            "proc" => self.procedures.begin_procedure(cx, name, operands),
            "endp" => self.procedures.end_procedure(cx, Some(name)),
            "proto" | "procdesc" => types::prototype(cx, name, operands),
            "segment" => segments::begin_segment(cx, name, operands),
            "ends" => segments::end_segment_or_structure(cx, Some(name)),
            "group" => segments::group(cx, name, operands),
            "struc" | "struct" | "union" => {
                cx.types.begin_structure(Some(name), directive.is("union"), operands, cx.reports.line)
            }
            "record" => types::record(cx, name, operands),
            "enum" => types::enumeration(cx, name, operands),
            "typedef" => types::type_definition(cx, name, operands),
            "label" => {
                let ty = if operands.is_empty() {
                    Type::NEAR
                } else {
                    types::declared_type(cx, &mut Cursor::new(operands))?
                };
                let value = cx.here(ty)?;
                if cx.types.open.is_empty() {
                    cx.define_place(name, Role::Fixed, value)
                } else {
                    cx.types.add_field(name, value)
                }
            }
            key => data::declare(cx, Some(name), Type::declared_by(key).expect("only data is left"), operands),
        }
    }

    /// A statement that begins with a directive. Tells whether it was one.
    fn directive(&mut self, cx: &mut Context, directive: &Token, operands: &[Token]) -> Result<bool> {
        match directive.key() {
            "struc" | "struct" | "union" if operands.is_empty() => {
                cx.types.begin_structure(None, directive.is("union"), &[], cx.reports.line)?
            }
            "proc" | "procdesc" | "segment" | "group" | "struc" | "struct" | "union" | "record" | "enum"
            | "typedef" | "label" => {
                let mut cursor = Cursor::new(operands);
                let name = cursor.name().map_err(|fault| fault.on(directive))?;
                self.named_statement(cx, name, directive, cursor.rest())?;
            }
            "endp" => self.procedures.end_procedure(cx, operands.first())?,
            "ends" => segments::end_segment_or_structure(cx, operands.first())?,
            "endm" => return Err(Fault::new("this ENDM ends no macro")),
            "end" => linkage::end(cx, operands)?,
            "assume" => segments::assume(cx, operands)?,
            "org" => segments::origin(cx, operands)?,
            "even" | "evendata" => segments::align(cx, 2)?,
            "align" => cx.constant(operands).and_then(|boundary| segments::align(cx, boundary))?,
            "public" | "publicdll" => linkage::publics(cx, operands)?,
            "extrn" | "extern" | "externdef" | "global" | "comm" => linkage::externals(cx, directive, operands)?,
            "arg" => self.procedures.arguments(cx, operands)?,
            "local" => self.procedures.locals(cx, operands)?,
            "uses" => self.procedures.uses(&mut Cursor::new(operands))?,
            "invoke" => self.procedures.enter_procedure_body(cx, None).and_then(|()| invoke::invoke(cx, operands))?,
            key => {
                if matches!(key, ".if" | ".while" | ".repeat") {
                    self.procedures.enter_procedure_body(cx, None)?;
                }
                return Ok(options::setting(cx, key, operands)?
                    || model::simplified_directive(cx, key, operands)?
                    || self.blocks.control_directive(cx, key, operands)?);
            }
        }
        Ok(true)
    }

    /// Assembles a line if it is an instruction, and tells whether it was.
    fn instruction(&mut self, cx: &mut Context, tokens: &[Token]) -> Result<bool> {
        if !instructions::is_instruction(tokens) {
            return Ok(false);
        }
        if !cx.types.open.is_empty() {
            return Err(Fault::new("a structure can hold only data").help("end it with ENDS before this line").fatal());
        }
        self.procedures.enter_procedure_body(cx, Some(tokens))?;
        let Some((name, operands)) = instructions::write_prefixes(cx, tokens)? else { return Ok(true) };
        match name.key() {
            "ret" if !cx.names.procedures.is_empty() => self.procedures.return_from_procedure(cx, operands)?,
            "iret" if operands.is_empty() => {
                self.procedures.leave_frame(cx).and_then(|()| instructions::generate(cx, "iret"))?
            }
            "call" if invoke::call_with_arguments(cx, operands)? => {}
            _ => instructions::instruction(cx, name, operands)?,
        }
        Ok(true)
    }

    /// Reports what the source leaves open or undefined.
    pub(crate) fn finish(&mut self, cx: &mut Context) {
        let unclosed = [
            (cx.types.open.last().map(|open| open.line), "this structure has no ENDS"),
            (self.blocks.open_line(), "this block has no .ENDIF, .ENDW or .UNTIL"),
        ];
        for (line, message) in unclosed {
            if let Some(line) = line {
                cx.reports.line = line;
                cx.reports.error(Fault::new(message));
            }
        }
        self.procedures.close_all(cx);
        linkage::check_publics(cx);
    }
}

/// Whether a line gives a name to what its second word declares, even though its first word is a keyword.
pub(crate) fn names_something(cx: &Context, tokens: &[Token]) -> bool {
    let [first, second, rest @ ..] = tokens else { return false };
    let is_jump = first.opcode.is_some_and(|opcode| opcode.is_branch()) && !first.is("loop");
    match second.key() {
        "db" | "dw" | "dd" | "dq" | "dt" | "df" | "dp" => !rest.is_empty() || cx.names.symbol(second).is_none(),
        "proc" | "endp" | "segment" | "ends" | "struc" | "struct" | "union" | "proto" | "typedef" => {
            !is_jump
                && !matches!(first.key(), "title" | "option")
                && (first.opcode.is_none() || cx.defined_value(second).is_none())
        }
        "label" if rest.is_empty() => {
            first.opcode.is_none()
                && first.is_name()
                && cx.names.symbol(second).is_none()
                && !matches!(first.key(), "end" | "public" | "dw" | "dd")
        }
        "label" => cx.type_named(&rest[0]).is_some() || rest[0].is("ptr"),
        "group" | "record" | "enum" => rest.first().is_some_and(Token::is_name) && cx.names.symbol(second).is_none(),
        _ => false,
    }
}
