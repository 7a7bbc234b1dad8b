//! MASM 6's `.IF`, `.WHILE` and `.REPEAT`, which become comparisons and jumps.

use vgarun_object::SourceLine;

use crate::masm::code::instructions;
use crate::masm::state::{Context, TypeKind, ValueKind};
use crate::report::{Fault, Result, check_depth};
use crate::text::{Token, split_at_top, unwrapped};

/// The blocks that are open, the innermost last.
#[derive(Default)]
pub(super) struct Blocks(Vec<Block>);

struct Block {
    kind: BlockKind,
    line: Option<SourceLine>,
    /// The label of an `.IF`'s next branch, or the one that `.CONTINUE` goes to.
    next: Option<Token>,
    end: Token,
}

enum BlockKind {
    If,
    /// The condition is tested at the bottom, and goes back to `top`.
    While {
        top: Token,
        condition: Vec<Token>,
    },
    Repeat {
        top: Token,
    },
}

impl Blocks {
    /// The line that began the innermost.
    pub(super) fn open_line(&self) -> Option<Option<SourceLine>> {
        self.0.last().map(|block| block.line)
    }

    /// Tells whether `key` was one of these directives.
    pub(super) fn control_directive(&mut self, cx: &mut Context, key: &str, operands: &[Token]) -> Result<bool> {
        match key {
            ".if" | ".while" | ".repeat" => self.begin_block(cx, key, operands)?,
            ".elseif" | ".else" => self.next_branch(cx, key, operands)?,
            ".endif" | ".endw" | ".until" | ".untilcxz" => self.end_block(cx, key, operands)?,
            ".break" | ".continue" => self.leave_loop(cx, key, operands)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn begin_block(&mut self, cx: &mut Context, key: &str, condition: &[Token]) -> Result {
        let [top, next, end] = std::array::from_fn(|_| cx.make_up_name());
        let kind = match key {
            ".if" => BlockKind::If,
            ".while" => BlockKind::While { top: top.clone(), condition: condition.into() },
            _ => BlockKind::Repeat { top: top.clone() },
        };
        self.0.push(Block { kind, line: cx.reports.line, next: Some(next.clone()), end });
        match key {
            ".if" => return jump_if(cx, condition, false, &next),
            ".while" => jump(cx, "jmp", &next)?,
            _ => {}
        }
        cx.define_label(&top, true)
    }

    fn next_branch(&mut self, cx: &mut Context, key: &str, condition: &[Token]) -> Result {
        let next = (key == ".elseif").then(|| cx.make_up_name());
        let Some(Block { kind: BlockKind::If, next: this @ Some(_), end, .. }) = self.0.last_mut() else {
            return Err(stray(key, ".IF"));
        };
        let (this, end) = (std::mem::replace(this, next.clone()).expect("it was matched"), end.clone());
        jump(cx, "jmp", &end)?;
        cx.define_label(&this, true)?;
        next.map_or(Ok(()), |next| jump_if(cx, condition, false, &next))
    }

    fn end_block(&mut self, cx: &mut Context, key: &str, operands: &[Token]) -> Result {
        let opener = |block: &Block| match block.kind {
            BlockKind::If => ".IF",
            BlockKind::While { .. } => ".WHILE",
            BlockKind::Repeat { .. } => ".REPEAT",
        };
        let wanted = match key {
            ".endif" => ".IF",
            ".endw" => ".WHILE",
            _ => ".REPEAT",
        };
        let block = self.0.pop_if(|block| opener(block) == wanted).ok_or_else(|| stray(key, wanted))?;
        block.next.map_or(Ok(()), |next| cx.define_label(&next, true))?;
        let outcome = match block.kind {
            BlockKind::If => Ok(()),
            BlockKind::While { top, condition } => {
                // The test belongs to the line that it was written on.
                cx.reports.line = block.line;
                jump_if(cx, &condition, true, &top)
            }
            BlockKind::Repeat { top } if key == ".until" => jump_if(cx, operands, false, &top),
            BlockKind::Repeat { top } if operands.is_empty() => jump(cx, "loop", &top),
            BlockKind::Repeat { top } => loop_until(cx, operands, &top),
        };
        cx.define_label(&block.end, true).and(outcome)
    }

    fn leave_loop(&mut self, cx: &mut Context, key: &str, operands: &[Token]) -> Result {
        let mut loops = self.0.iter().filter(|block| !matches!(block.kind, BlockKind::If));
        let block = loops.next_back().ok_or_else(|| stray(key, ".WHILE or .REPEAT"))?;
        let label = block.next.as_ref().filter(|_| key == ".continue").unwrap_or(&block.end).clone();
        match operands {
            [] => jump(cx, "jmp", &label),
            [word, condition @ ..] if word.is(".if") => jump_if(cx, condition, true, &label),
            _ => Err(Fault::new("a condition here begins with `.IF`").over(operands)),
        }
    }
}

/// `.UNTILCXZ` with a condition, which counts CX down even in the round that meets it.
fn loop_until(cx: &mut Context, condition: &[Token], top: &Token) -> Result {
    let condition = unwrapped(condition, "(", ")");
    let (left, relation, right) = split_at_top(condition, |token| matches!(token.key(), "==" | "!="))
        .ok_or_else(|| Fault::new(".UNTILCXZ can test only `==` or `!=`").over(condition))?;
    let operands = [left, &cx.lexer.tokens(","), right].concat();
    instructions::generate_with(cx, "cmp", &operands)?;
    jump(cx, if relation.is("==") { "loopne" } else { "loope" }, top)
}

fn jump(cx: &mut Context, name: &str, label: &Token) -> Result {
    instructions::generate_with(cx, name, std::slice::from_ref(label))
}

/// Jumps to `label` if the condition comes out as `wanted`, testing no more of it than is needed.
fn jump_if(cx: &mut Context, condition: &[Token], wanted: bool, label: &Token) -> Result {
    jump_within(cx, condition, wanted, label, 0)
}

/// The same, within so many brackets.
fn jump_within(cx: &mut Context, mut condition: &[Token], mut wanted: bool, label: &Token, depth: usize) -> Result {
    check_depth(depth, "brackets")?;
    for (operator, decisive) in [("||", true), ("&&", false)] {
        let split = |terms| split_at_top(terms, |token| token.is(operator));
        if split(condition).is_none() {
            continue;
        }
        // A term that decides the whole the other way goes past the rest.
        let (past, mut outcome) = ((wanted != decisive).then(|| cx.make_up_name()), Ok(()));
        while let Some((term, _, rest)) = split(condition) {
            outcome = outcome.and_then(|()| jump_within(cx, term, decisive, past.as_ref().unwrap_or(label), depth));
            condition = rest;
        }
        let outcome = outcome.and_then(|()| jump_within(cx, condition, wanted, label, depth));
        return past.map_or(Ok(()), |past| cx.define_label(&past, true)).and(outcome);
    }
    while let [not, rest @ ..] = condition
        && not.is("!")
    {
        (condition, wanted) = (rest, !wanted);
    }
    let is_relation = |token: &Token| matches!(token.key(), "==" | "!=" | "<" | "<=" | ">" | ">=" | "&");
    match (split_at_top(condition, is_relation), condition) {
        (Some((left, relation, right)), _) => compare(cx, left, relation.key(), right, wanted, label),
        (None, [open, inner @ .., close]) if open.is("(") && close.is(")") => {
            jump_within(cx, inner, wanted, label, depth + 1)
        }
        // A flag's first letter is its condition code.
        (None, [flag]) if matches!(flag.key(), "zero?" | "carry?" | "sign?" | "overflow?" | "parity?") => {
            jump_on(cx, &flag.key()[..1], wanted, label)
        }
        (None, _) => {
            let zero = cx.lexer.tokens("0");
            compare(cx, condition, "!=", &zero, wanted, label)
        }
    }
}

fn compare(cx: &mut Context, left: &[Token], relation: &str, right: &[Token], wanted: bool, label: &Token) -> Result {
    let (first, second) = (cx.evaluate(left)?, cx.evaluate(right)?);
    if first.is_constant() && second.is_constant() && !first.is_bracketed {
        let (a, b) = (first.number, second.number);
        let holds = match relation {
            "==" => a == b,
            "!=" => a != b,
            "<" => a < b,
            "<=" => a <= b,
            ">" => a > b,
            ">=" => a >= b,
            _ => a & b != 0,
        };
        return if holds == wanted { jump(cx, "jmp", label) } else { Ok(()) };
    }
    let is_signed = [first, second].iter().any(|value| value.ty.is_some_and(|ty| ty.kind == TypeKind::Signed));
    let code = match (relation, is_signed) {
        ("==", _) => "e",
        ("<", false) => "b",
        ("<=", false) => "be",
        (">", false) => "a",
        (">=", false) => "ae",
        ("<", true) => "l",
        ("<=", true) => "le",
        (">", true) => "g",
        (">=", true) => "ge",
        _ => "ne",
    };
    let is_against_zero = matches!(relation, "==" | "!=") && second.is_constant() && second.number == 0;
    let (name, right) = match first.kind {
        _ if relation == "&" => ("test", right),
        ValueKind::Register(_) if is_against_zero => ("or", left),
        _ => ("cmp", right),
    };
    let operands = [left, &cx.lexer.tokens(","), right].concat();
    instructions::generate_with(cx, name, &operands)?;
    jump_on(cx, code, wanted, label)
}

fn jump_on(cx: &mut Context, code: &str, wanted: bool, label: &Token) -> Result {
    match code.strip_prefix('n') {
        _ if wanted => jump(cx, &format!("j{code}"), label),
        Some(opposite) => jump(cx, &format!("j{opposite}"), label),
        None => jump(cx, &format!("jn{code}"), label),
    }
}

fn stray(key: &str, opener: &str) -> Fault {
    Fault::new(format!("this {} has no {opener} open", key.to_uppercase()))
}
