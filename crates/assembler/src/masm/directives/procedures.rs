//! Procedures: their arguments and local variables, and the code that sets up and takes down their stack frames.

use std::rc::Rc;

use iced_x86::Register;
use vgarun_object::{Procedure, SourceLine, StackVariable, Target};

use super::types;
use super::types::Declaration;
use crate::inputs::Dialect;
use crate::masm::code::instructions;
use crate::masm::reading::cursor::Cursor;
use crate::masm::state::{Context, Language, Lengths, Meaning, Role, Signature, Trail, Type, Value, ValueKind};
use crate::report::{Fault, Result};
use crate::text::{Token, split_at_top};

/// The procedures that are open, the innermost last.
#[derive(Default)]
pub(super) struct Procedures(Vec<OpenProcedure>);

struct OpenProcedure {
    name: Token,
    line: Option<SourceLine>,
    start: Value,
    signature: Signature,
    saved: Vec<Token>,
    locals_size: u32,
    variables: Vec<StackVariable>,
    frame: Frame,
    /// The instructions that came before it.
    before: Trail,
}

#[derive(Clone, Copy, PartialEq)]
enum Frame {
    /// The declarations may not have ended yet.
    Pending,
    /// The assembler has written the prologue, and writes an epilogue at each `ret`.
    Built,
    /// The source does all that itself.
    Manual,
}

impl Procedures {
    pub(super) fn close_all(&mut self, cx: &mut Context) {
        while !self.0.is_empty() {
            self.close_procedure(cx);
        }
    }

    pub(super) fn begin_procedure(&mut self, cx: &mut Context, name: &Token, operands: &[Token]) -> Result {
        let mut cursor = Cursor::new(operands);
        let signature = types::signature(cx, name, &mut cursor);
        // In emu8086 a procedure need not be closed, and none lies within another.
        if cx.is_emu8086() {
            self.close_all(cx);
        }
        let start = cx.here(Type::code(signature.is_far))?;
        cx.define_place(name, Role::Procedure, start).unwrap_or_else(|fault| cx.reports.error(fault));
        cx.names.procedures.push(name.clone());
        self.0.push(OpenProcedure {
            name: name.clone(),
            line: cx.reports.line,
            start,
            signature,
            saved: Vec::new(),
            locals_size: 0,
            variables: Vec::new(),
            frame: Frame::Pending,
            before: cx.trail,
        });
        if cursor.eat("uses") {
            self.uses(&mut cursor)?;
        }
        cursor.eat(",");
        if cursor.rest().first().is_some_and(|name| cursor.rest().len() == 1 && cx.is_emu8086() || name.is(":")) {
            return Ok(());
        }
        self.arguments(cx, cursor.rest())
    }

    /// The procedure whose declarations are being read.
    fn declaring(&mut self) -> Result<&mut OpenProcedure> {
        match self.0.last_mut() {
            Some(procedure) if procedure.frame != Frame::Built => Ok(procedure),
            _ => Err(Fault::new("this must come directly after PROC, before any instruction")),
        }
    }

    pub(super) fn uses(&mut self, cursor: &mut Cursor) -> Result {
        while let Some(register) = cursor.peek().filter(|token| token.register.is_some()) {
            self.declaring()?.saved.push(register.clone());
            cursor.next();
            if cursor.rest().get(1).is_some_and(|next| next.register.is_some()) {
                cursor.eat(",");
            }
        }
        Ok(())
    }

    /// TASM's `ARG`, and the parameters on a `PROC` line.
    pub(super) fn arguments(&mut self, cx: &mut Context, operands: &[Token]) -> Result {
        let (operands, returned) =
            split_at_top(operands, |token| token.is("returns")).map_or((operands, &[][..]), |it| (it.0, it.2));
        let (operands, size_name) = split_off_size(operands);
        let mut signature = self.declaring()?.signature.clone();
        let mut declarations = types::declarations(cx, operands, &mut signature.is_open_ended)?;
        let mut offset = if signature.is_far { 6 } else { 4 } + signature.parameters.iter().sum::<u32>();
        let sizes = declarations.iter().filter(|declaration| declaration.count > 0).map(Declaration::stack_size);
        signature.parameters.extend(sizes);
        signature.names.extend(declarations.iter().filter_map(|declaration| declaration.name.map(Token::to_string)));
        if signature.language == Some(Language::Pascal) {
            declarations.reverse();
        }
        declarations.extend(types::declarations(cx, returned, &mut false)?);
        for declaration in &declarations {
            self.define_stack_variable(cx, declaration, offset.into())?;
            offset += declaration.stack_size();
        }
        define_size(cx, size_name, signature.parameters.iter().sum())?;
        let procedure = self.declaring()?;
        procedure.signature = signature.clone();
        let name = &procedure.name;
        cx.types.signatures.insert(name.name, Rc::new(signature));
        Ok(())
    }

    pub(crate) fn locals(&mut self, cx: &mut Context, operands: &[Token]) -> Result {
        let (operands, size_name) = split_off_size(operands);
        let declarations = types::declarations(cx, operands, &mut false)?;
        if self.0.is_empty() {
            return Err(Fault::new("LOCAL belongs directly after MACRO or PROC"));
        }
        let mut size = self.declaring()?.locals_size;
        for declaration in &declarations {
            size += declaration.stack_size();
            self.define_stack_variable(cx, declaration, -i64::from(size))?;
        }
        self.declaring()?.locals_size = size;
        define_size(cx, size_name, size)
    }

    fn define_stack_variable(&mut self, cx: &mut Context, declaration: &Declaration, offset: i64) -> Result {
        let &Declaration { name, ty, count } = declaration;
        let offset = i16::try_from(offset).map_err(|_| Fault::new("a stack frame can have at most 32 KB"))?;
        let Some(name) = name else { return Ok(()) };
        let shape = cx.types.shape(ty, count.max(1));
        self.declaring()?.variables.push(StackVariable { name: name.to_string(), offset, shape });
        let slot = Value { kind: ValueKind::Place, base: Register::BP, ty: Some(ty), ..Value::number(offset.into()) };
        cx.define(name, cx.names.scope(), Role::Stack, Meaning::Value(Value { lengths: Lengths::array(count), ..slot }))
    }

    /// Writes the prologue, if it is due. `instruction` is the line that ends the declarations, unless a label does.
    pub(super) fn enter_procedure_body(&mut self, cx: &mut Context, instruction: Option<&[Token]>) -> Result {
        let Some(procedure) = self.0.last_mut().filter(|it| it.frame == Frame::Pending) else {
            return Ok(());
        };
        // Without a language TASM only works out the offsets, while MASM also builds the frame.
        let builds_its_own = match instruction {
            Some([push, register]) => push.is("push") && register.is("bp") && procedure.saved.is_empty(),
            Some([first, ..]) => first.is("enter"),
            _ => false,
        };
        let is_manual =
            procedure.signature.language.is_none() && (cx.settings.dialect == Dialect::Tasm || builds_its_own);
        procedure.frame = if is_manual || cx.settings.omits_prologue { Frame::Manual } else { Frame::Built };
        if procedure.frame == Frame::Manual {
            if is_manual && !procedure.saved.is_empty() {
                let fault = Fault::new("as in TASM, USES saves nothing in a procedure that has no language");
                cx.reports.warn(fault.help("name one, as in `MODEL small, pascal`"));
            }
            return Ok(());
        }
        let mut code = String::new();
        if procedure.has_frame() {
            code += "push bp\nmov bp, sp\n";
        }
        if procedure.locals_size > 0 {
            code += &format!("sub sp, 0{:X}h\n", procedure.locals_size);
        }
        code.extend(procedure.saved.iter().map(|register| format!("push {register}\n")));
        let line = if cx.reports.call_site.is_none() { procedure.line } else { cx.reports.line };
        let line = std::mem::replace(&mut cx.reports.line, line);
        let outcome = instructions::generate(cx, &code);
        cx.reports.line = line;
        outcome
    }

    /// The open procedure, if the assembler has to take its frame down.
    fn needing_epilogue(&self, cx: &Context) -> Option<&OpenProcedure> {
        self.0.last().filter(|it| it.frame == Frame::Built && !cx.settings.omits_epilogue)
    }

    /// Writes the epilogue, if there is one.
    pub(super) fn leave_frame(&mut self, cx: &mut Context) -> Result {
        let Some(procedure) = self.needing_epilogue(cx) else { return Ok(()) };
        let mut code: String = procedure.saved.iter().rev().map(|register| format!("pop {register}\n")).collect();
        if procedure.locals_size > 0 {
            code += "mov sp, bp\n";
        }
        if procedure.has_frame() {
            code += "pop bp\n";
        }
        instructions::generate(cx, &code)
    }

    /// `ret` within a procedure.
    pub(super) fn return_from_procedure(&mut self, cx: &mut Context, operands: &[Token]) -> Result {
        let procedure = self.0.last().expect("the caller has seen one open");
        let name = if procedure.signature.is_far { "retf" } else { "retn" };
        let signature = self.needing_epilogue(cx).map(|procedure| &procedure.signature);
        let removed: u32 = signature.filter(|it| it.callee_removes()).map_or(0, |it| it.parameters.iter().sum());
        self.leave_frame(cx)?;
        match operands {
            [] if removed > 0 => instructions::generate(cx, &format!("{name} 0{removed:X}h")),
            _ => instructions::generate_with(cx, name, operands),
        }
    }

    pub(super) fn end_procedure(&mut self, cx: &mut Context, name: Option<&Token>) -> Result {
        self.doubt_procedure(cx);
        let open = &self.0;
        let named = name.and_then(|name| open.iter().rposition(|procedure| procedure.name.name == name.name));
        let fault = match (open.last(), name) {
            (_, Some(name)) if cx.reports.is_excused(name) => None,
            (None, _) => Some(Fault::new("this ENDP ends no procedure")),
            (Some(last), Some(name)) if named.is_none() => {
                Some(Fault::new(format!("the open procedure is `{}`, not `{name}`", last.name)).on(name))
            }
            _ => None,
        };
        let remaining = named.unwrap_or(open.len().saturating_sub(1));
        while self.0.len() > remaining {
            self.close_procedure(cx);
        }
        if let Some(fault) = fault.filter(|_| !cx.is_emu8086()) {
            cx.reports.warn(fault);
        }
        Ok(())
    }

    /// Looks at a procedure as it ends.
    fn doubt_procedure(&mut self, cx: &mut Context) {
        let Trail { instructions, returns, .. } = cx.trail;
        let never_returns = |it: &&OpenProcedure| it.before.instructions < instructions && it.before.returns == returns;
        let Some(procedure) = self.0.last().filter(never_returns) else { return };
        if cx.take_open_end().is_some() {
            let fault = Fault::new(format!("`{}` has no `ret`, so it runs on into whatever follows", procedure.name));
            cx.reports
                .warn(fault.help("end a procedure with `ret`, and the program with `mov ax, 4C00h` and `int 21h`"));
        }
    }

    fn close_procedure(&mut self, cx: &mut Context) {
        cx.names.procedures.pop();
        let OpenProcedure { name, start, variables, .. } = self.0.pop().expect("one is open");
        if let Some(Target::Section(section)) = start.target {
            let positions = start.number as u32..cx.segments.builder.offset_in(section).max(start.number as u32);
            let procedure = Procedure { frame: None, name: name.to_string(), positions, variables };
            cx.segments.builder.module.sections[section].info.procedures.push(procedure);
        }
    }
}

impl OpenProcedure {
    fn has_frame(&self) -> bool {
        self.locals_size > 0 || !self.signature.parameters.is_empty() || self.signature.is_open_ended
    }
}

fn define_size(cx: &mut Context, name: Option<&Token>, size: u32) -> Result {
    let Some(name) = name else { return Ok(()) };
    cx.define(name, cx.names.scope(), Role::Stack, Meaning::Value(Value::number(size.into())))
}

/// TASM's lists may end in `= name`, which is to hold their size.
fn split_off_size(tokens: &[Token]) -> (&[Token], Option<&Token>) {
    match tokens {
        [list @ .., equals, name] if equals.is("=") => (list, Some(name)),
        _ => (tokens, None),
    }
}
