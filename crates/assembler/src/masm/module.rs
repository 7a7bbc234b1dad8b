//! Makes a module of what the last pass has left.

use vgarun_object::source::Diagnostic;
use vgarun_object::{Address, Module, Order, Public, Target};

use super::directives::advice;
use super::preprocessor::Preprocessor;
use super::state::{Context, MADE_UP, Meaning, Role, Scope, Value, ValueKind, definitions};
use crate::text::Token;

pub(super) fn finish(mut preprocessor: Preprocessor, name: &str) -> (Module, Vec<Diagnostic>) {
    let diagnostics = diagnostics(&preprocessor.cx, name);
    let (constants, publics) = (constants(&mut preprocessor), publics(&mut preprocessor));
    let cx = preprocessor.cx;
    let (definitions, is_tiny, is_flat) = (definitions(&cx), cx.segments.is_com(), cx.segments.is_flat());
    let mut module = Module {
        name: name.into(),
        is_tiny,
        minds_case: cx.settings.minds_case,
        order: if cx.is_emu8086() { Order::Source } else { cx.linkage.order },
        externals: cx.linkage.externals().map(Token::to_string).collect(),
        sources: cx.sources,
        types: cx.types.described,
        publics,
        constants,
        definitions,
        ..cx.segments.builder.module
    };
    if is_flat {
        let first_byte = module.first_instruction.and_then(|_| module.sections[0].first_written);
        module.entry =
            first_byte.map(|offset| Address { target: Target::Section(0), offset: offset.into(), frame: None });
    }
    for (name, size, is_far) in cx.linkage.communals {
        module.add_communal(&name, size, is_far);
    }
    (module, diagnostics)
}

fn diagnostics(cx: &Context, module: &str) -> Vec<Diagnostic> {
    let mut diagnostics = cx.reports.diagnostics(&cx.sources, |name| advice::advice_for_name(cx, name));
    if !cx.is_settled && !diagnostics.iter().any(Diagnostic::is_error) {
        let symbol = cx.names.symbols.unsettled();
        let what = symbol.map_or(format!("an address in {module}"), |symbol| format!("`{}`", symbol.name));
        let place = symbol.and_then(|symbol| cx.sources[symbol.line?.file].place(symbol.line?.number, None));
        let help =
            "a size or an IF depends on a label that it moves itself, or too many EQUs each wait for a later one";
        let error = Diagnostic::error(format!("{what} still changes after {} passes", cx.pass));
        diagnostics.push(error.with_help(help).at(place));
    }
    diagnostics
}

fn publics(preprocessor: &mut Preprocessor) -> Vec<Public> {
    let declared = preprocessor.cx.linkage.publics.iter().map(|(name, _)| (name.clone(), false));
    let procedures = preprocessor.cx.names.symbols.all().filter(|symbol| symbol.role == Role::Procedure);
    let names: Vec<_> = declared.chain(procedures.map(|symbol| (symbol.name.clone(), true))).collect();
    let public = |(name, is_implicit): (Token, bool)| {
        let value = preprocessor.expanded_value(std::slice::from_ref(&name)).ok()?;
        let target = value.target.or(value.is_constant().then_some(Target::Absolute(0)))?;
        let address = Address { target, offset: value.number, frame: None };
        (!matches!(target, Target::External(_))).then(|| Public { name: name.to_string(), address, is_implicit })
    };
    names.into_iter().filter_map(public).collect()
}

/// The named numbers, for the debugger.
fn constants(preprocessor: &mut Preprocessor) -> Vec<(String, u32)> {
    let names = &preprocessor.cx.names;
    let may_be_number = |meaning: &Meaning| match meaning {
        Meaning::Value(value) => value.is_constant() && value.kind == ValueKind::Number,
        Meaning::Text(text) => text.tokens.iter().all(|token| !names.macros.contains_key(&token.name)),
    };
    let symbols = names.symbols.all().filter(|symbol| symbol.scope == Scope::Global && may_be_number(&symbol.meaning));
    let names: Vec<_> =
        symbols.map(|symbol| symbol.name.clone()).filter(|name| !name.key().starts_with(MADE_UP)).collect();
    let constant = |name: Token| {
        let value = preprocessor.expanded_value(std::slice::from_ref(&name)).ok().filter(Value::is_constant)?;
        Some((name.to_string(), value.number as u32))
    };
    names.into_iter().filter_map(constant).collect()
}
