//! All that a statement works on, and the few things that take several of its parts: defining a name, finding its
//! value, and reaching the open segment.

use std::path::Path;
use std::rc::Rc;

use vgarun_object::{Content, Fixup, Label, SEGMENT_SIZE, SourceFile, SourceLine, Target};

use super::expansion::Expansion;
use super::linkage::Linkage;
use super::names::{MADE_UP, Names, is_8086_register};
use super::references::MacroText;
use super::segments::Segments;
use super::settings::Settings;
use super::symbols::{Meaning, Role, Scope, Symbol, Text};
use super::types::Types;
use super::value::{Lengths, Type, Value, ValueKind};
use crate::builder::Builder;
use crate::inputs::Dialect;
use crate::masm::reading::lexer::Lexer;
use crate::report::{Fault, Reports, Result};
use crate::text::Token;

#[derive(Default)]
pub(crate) struct Context {
    pub(crate) settings: Settings,
    pub(crate) names: Names,
    pub(crate) types: Types,
    pub(crate) segments: Segments,
    pub(crate) linkage: Linkage,
    pub(crate) expansion: Expansion,
    pub(crate) trail: Trail,
    pub(crate) reports: Reports,
    pub(crate) lexer: Lexer,
    pub(crate) sources: Vec<SourceFile>,
    /// The lines that this pass has read, each with its scope.
    pub(crate) lines_read: Vec<(Scope, Rc<[Token]>)>,
    pub(crate) macros_read: Vec<MacroText>,
    /// Counted from 1.
    pub(crate) pass: u32,
    /// Whether the last pass changed nothing that an earlier line may have relied on.
    pub(crate) is_settled: bool,
    /// Whether this pass has read `END`.
    pub(crate) has_ended: bool,
    /// How far into the current line of data `$` lies.
    pub(crate) within_line: u32,
    first_settings: Settings,
}

/// What the instructions of a pass have been so far.
#[derive(Clone, Copy, Default)]
pub(crate) struct Trail {
    pub(crate) instructions: u32,
    pub(crate) returns: u32,
    /// The line of the last one, if the processor would go on after it.
    pub(crate) open_end: Option<SourceLine>,
    /// How many the last pass had in all.
    total: u32,
}

impl Context {
    /// For the source at this path.
    pub(crate) fn new(path: &str, settings: Settings) -> Context {
        let (stem, is_emu8086) =
            (Path::new(path).file_stem().unwrap_or_default().to_string_lossy(), settings.dialect == Dialect::Emu8086);
        let mut lexer = Lexer { has_plain_names: is_emu8086, ..Lexer::default() };
        lexer.words.minds_case = settings.minds_case;
        Context {
            names: Names::new(&stem, &mut lexer),
            types: Types::new(),
            segments: Segments::new(&stem, is_emu8086),
            lexer,
            first_settings: settings.clone(),
            settings,
            ..Context::default()
        }
    }

    pub(crate) fn begin_pass(&mut self) {
        self.pass += 1;
        (self.settings, self.reports) = (self.first_settings.clone(), Reports::for_pass(self.pass));
        self.trail = Trail { total: self.trail.instructions, ..Trail::default() };
        (self.expansion, self.has_ended, self.types.open, self.types.has_changed) = Default::default();
        self.lines_read.clear();
        self.macros_read.clear();
        self.names.begin_pass(self.pass);
        self.segments.begin_pass();
        self.linkage.begin_pass();
    }

    pub(crate) fn end_pass(&mut self) {
        let (has_new_meanings, is_in_place) = (self.names.symbols.settle(self.pass), self.segments.end_pass());
        self.is_settled = self.pass > 1 && !has_new_meanings && !self.types.has_changed && is_in_place;
    }

    /// The line of the last instruction, if the processor would run on from it and nothing has been said of that yet.
    pub(crate) fn take_open_end(&mut self) -> Option<SourceLine> {
        // Under emu8086, a program stops after the last one of all.
        self.trail.open_end.take().filter(|_| !self.is_emu8086() || self.trail.instructions < self.trail.total)
    }

    pub(crate) fn is_emu8086(&self) -> bool {
        self.settings.dialect == Dialect::Emu8086
    }

    pub(crate) fn define(&mut self, name: &Token, scope: Scope, role: Role, meaning: Meaning) -> Result {
        if !name.is_name() || matches!(name.key(), "$" | "?") {
            return Err(Fault::new(format!("`{name}` cannot be a name")).on(name).help("a name begins with a letter"));
        }
        if name.register.is_some_and(is_8086_register) {
            return Err(Fault::new(format!("`{name}` is a register, so it cannot be a name")).on(name));
        }
        if let Some(earlier) = self.names.symbols.get(scope, name.name).filter(|earlier| earlier.pass == self.pass) {
            let may_change = earlier.role == Role::Changeable && role == Role::Changeable;
            let is_repeated = matches!(role, Role::Constant | Role::Changeable) && earlier.meaning == meaning;
            if !may_change && !is_repeated {
                return Err(self.already_defined(name, earlier));
            }
        }
        self.names.symbols.set(name, scope, role, meaning, (self.names.stamp(), self.reports.line));
        Ok(())
    }

    fn already_defined(&self, name: &Token, earlier: &Symbol) -> Fault {
        let whereabouts = match earlier.line {
            Some(line) if Some(line.file) == self.reports.line.map(|here| here.file) => {
                format!("on line {}", line.number)
            }
            Some(line) => format!("at {}:{}", self.sources[line.file].name, line.number),
            None => "on the command line".into(),
        };
        let help = match earlier.role {
            _ if self.reports.call_site.is_some() && earlier.line == self.reports.line => {
                format!("begin the macro with `LOCAL {name}`, so that each use of it has its own")
            }
            Role::Constant => "give it another name, or define it with `=`, which may be repeated".into(),
            _ if self.settings.minds_case => "give one of them another name".into(),
            _ => "give one of them another name. Letter case does not tell names apart".into(),
        };
        Fault::new(format!("`{name}` is already defined, {whereabouts}")).on(name).help(help)
    }

    /// `name:`, or `name::` for one that no procedure keeps to itself.
    pub(crate) fn define_label(&mut self, name: &Token, is_global: bool) -> Result {
        if name.is("@@") {
            self.names.anonymous += 1;
            let name = self.anonymous_name(self.names.anonymous);
            return self.define_label(&name, true);
        }
        let value = self.here(Type::NEAR)?;
        let is_made_up = name.key().starts_with(MADE_UP);
        let is_local = !self.names.procedures.is_empty() || self.names.has_local_prefix(name);
        let scope = if is_local && !is_global && !is_made_up { self.names.scope() } else { Scope::Global };
        self.define(name, scope, Role::Fixed, Meaning::Value(value))?;
        if !is_made_up {
            self.list_label(name, scope, value);
            if scope == Scope::Global && self.names.procedures.is_empty() {
                self.names.region = Some(name.clone());
            }
        }
        Ok(())
    }

    /// Names a variable or a procedure.
    pub(crate) fn define_place(&mut self, name: &Token, role: Role, value: Value) -> Result {
        let scope = self.names.scope_for(name);
        self.define(name, scope, role, Meaning::Value(value))?;
        if !name.key().starts_with(MADE_UP) {
            self.list_label(name, scope, value);
        }
        Ok(())
    }

    /// Tells the debugger of a name.
    fn list_label(&mut self, name: &Token, scope: Scope, value: Value) {
        let Some(Target::Section(section)) = value.target else { return };
        let owner = self.names.owner().filter(|_| scope != Scope::Global);
        let label = Label {
            name: owner.map_or_else(|| name.to_string(), |owner| format!("{owner}.{name}")),
            position: value.number as u32,
            is_local: owner.is_some(),
            shape: value.ty.filter(|ty| !ty.is_code()).map(|ty| self.types.shape(ty, value.lengths.all)),
        };
        self.segments.builder.module.sections[section].info.labels.push(label);
    }

    pub(crate) fn define_type(&mut self, name: &Token, ty: Type) -> Result {
        self.define(name, Scope::Global, Role::Constant, Meaning::Value(Value::of_type(ty)))
    }

    pub(crate) fn define_text(&mut self, name: &Token, text: &str) -> Result {
        self.expansion.count_bytes(text.len())?;
        let text = Text { text: text.into(), tokens: self.lexer.tokens(text) };
        self.define(name, self.names.scope_for(name), Role::Changeable, Meaning::Text(Rc::new(text)))
    }

    /// A name that nothing else has, and that is the same in every pass.
    pub(crate) fn make_up_name(&mut self) -> Token {
        self.names.made_up += 1;
        self.lexer.name(&format!("{MADE_UP}{:04X}", self.names.made_up - 1))
    }

    fn anonymous_name(&mut self, number: u32) -> Token {
        self.lexer.name(&format!("{MADE_UP}@{number}"))
    }

    /// What a name that the source defines, or declares, stands for.
    pub(crate) fn defined_value(&self, name: &Token) -> Option<Value> {
        match self.names.symbol(name) {
            Some(symbol) => symbol.value().map(|value| Value { is_forward: symbol.pass < self.pass, ..value }),
            None => self.linkage.value(name).or_else(|| self.types.only_field(name, self.pass)),
        }
    }

    /// What a name stands for that the source does not define.
    pub(crate) fn predefined_value(&mut self, name: &Token) -> Result<Value> {
        if let Some(number) = self.predefined_number(name.key()) {
            return Ok(Value::number(number));
        }
        match name.key() {
            "$" => self.here(Type::NEAR),
            "?" => Err(Fault::new("`?` can stand only for a whole item of data").on(name)),
            "@b" | "@f" => {
                let label = self.anonymous_name(self.names.anonymous + u32::from(name.is("@f")));
                let side = if name.is("@f") { "after" } else { "before" };
                let missing = || Fault::new(format!("there is no `@@:` {side} this line")).on(name);
                self.defined_value(&label).or((self.pass == 1).then(Value::unknown)).ok_or_else(missing)
            }
            key => match self.segments.predefined_segment(key) {
                Some(target) => Ok(Value::paragraph(target)),
                None if self.pass == 1 => Ok(Value::unknown()),
                None => Err(self.undefined(name)),
            },
        }
    }

    fn undefined(&self, name: &Token) -> Fault {
        if !self.names.symbols.is_scoped(name.name) {
            return Fault::undefined(name);
        }
        let fault = Fault::new(format!("`{name}` is local to another procedure or label, and cannot be seen here"));
        fault.on(name).help("define it here too, or give the one that you mean an ordinary name of its own")
    }

    pub(crate) fn predefined_number(&self, key: &str) -> Option<i64> {
        let settings = &self.settings;
        match key {
            "@wordsize" => Some((self.segments.bitness() / 8).into()),
            "@cpu" => Some(0x101 | if settings.has_386 { 0xE } else { i64::from(settings.has_186) * 6 }),
            "@line" => Some(self.reports.outer_line()?.number.into()),
            "@version" if self.settings.dialect != Dialect::Tasm => Some(611),
            "??version" if self.settings.dialect == Dialect::Tasm => Some(0x40A),
            "@codesize" => Some(self.segments.model?.has_far_code.into()),
            "@datasize" => Some(self.segments.model?.has_far_data.into()),
            "@model" => Some(self.segments.model?.number.into()),
            _ => None,
        }
    }

    /// The type that a token names, if it is a keyword for one or was defined as one.
    pub(crate) fn type_named(&self, token: &Token) -> Option<Type> {
        let model = self.segments.model.unwrap_or_default();
        let defined = self.names.symbol(token).and_then(Symbol::value).filter(|value| value.kind == ValueKind::Type);
        defined.and_then(|value| value.ty).or_else(|| match token.key() {
            "proc" => Some(Type::code(model.has_far_code)),
            "codeptr" => Some(Type::unsigned(if model.has_far_code { 4 } else { 2 })),
            "dataptr" => Some(Type::unsigned(if model.has_far_data { 4 } else { 2 })),
            key => Type::named(key),
        })
    }

    /// The type of the data that a word declares, as `dw`, `word` and a structure's name do.
    pub(crate) fn data_type(&self, token: &Token) -> Option<Type> {
        Type::declared_by(token.key()).or_else(|| self.type_named(token).filter(|ty| !ty.is_code()))
    }

    pub(crate) fn section(&mut self) -> Result<usize> {
        if self.segments.open.is_empty() {
            // The code segment opens either way, so that only the first such line is refused.
            self.segments.open_code(None);
            if !self.is_emu8086() {
                let fault = Fault::new("this lies outside any segment");
                return Err(fault.help("write `.CODE` before instructions, and `.DATA` before variables"));
            }
        }
        Ok(*self.segments.open.last().expect("one is open"))
    }

    /// The builder, set to the open segment and the current line.
    pub(crate) fn output(&mut self) -> Result<&mut Builder> {
        let (section, reports) = (self.section()?, &self.reports);
        self.segments.builder.switch_to(section);
        self.segments.builder.at_line(reports.outer_line(), reports.call_site.and(reports.line));
        self.segments.builder.has_386 = self.settings.has_386;
        Ok(&mut self.segments.builder)
    }

    /// `$`, as a place of some type. Within a structure it is a plain offset.
    pub(crate) fn here(&mut self, ty: Type) -> Result<Value> {
        let within_line = self.within_line;
        if let Some(structure) = self.types.open.last() {
            let ty = Some(ty).filter(|ty| !ty.is_code());
            let offset = Value::number((structure.offset + within_line).into());
            return Ok(Value { ty, lengths: Lengths::array(1), ..offset });
        }
        let section = self.section()?;
        Ok(Value::place(Target::Section(section), (self.segments.builder.offset_in(section) + within_line).into(), ty))
    }

    pub(crate) fn move_to(&mut self, offset: u32) -> Result {
        if let Some(structure) = self.types.open.last_mut() {
            structure.offset = offset.min(SEGMENT_SIZE);
            return Ok(());
        }
        Ok(self.output()?.move_to(offset)?)
    }

    pub(crate) fn reserve(&mut self, size: u32) -> Result {
        Ok(self.output()?.reserve(size)?)
    }

    pub(crate) fn write(&mut self, bytes: &[u8], fixups: &[Fixup]) -> Result {
        Ok(self.output()?.write(bytes, fixups)?)
    }

    pub(crate) fn begin_statement(&mut self, content: Content) -> Result {
        self.output().map(|output| output.begin_statement(content))
    }
}
