//! Joins the modules' debug information.

use vgarun_symbols::{DebugInfo, Label, Procedure, Segment, SourceLine, Statement};

use super::layout::Layout;
use crate::object::{Combine, Module};
use crate::text::Source;

/// `origin` is the address in the layout of the first byte that is loaded.
pub(super) fn gather(modules: &[Module], layout: &Layout, origin: u32) -> DebugInfo {
    let mut info = DebugInfo { ignores_case: true, ..DebugInfo::default() };
    for segment in &layout.segments {
        let positions = segment.addresses.start.saturating_sub(origin)..segment.addresses.end.saturating_sub(origin);
        if !positions.is_empty() && !matches!(segment.combine, Combine::At(_)) {
            let origin = layout.usual_base(segment) as i32 - origin as i32;
            info.segments.push(Segment { name: segment.name.clone(), positions, origin });
        }
    }
    for (module, places) in modules.iter().zip(&layout.sections) {
        let first_file = info.files.len();
        let line = |line: SourceLine| SourceLine { file: first_file + line.file, ..line };
        info.files.extend(module.sources.iter().map(Source::for_debugger));
        info.constants.extend_from_slice(&module.constants);
        for (section, &(_, start)) in module.sections.iter().zip(places) {
            if matches!(section.combine, Combine::At(_)) {
                continue;
            }
            let position = |offset: u32| start.checked_add(offset)?.checked_sub(origin);
            let labels = section.info.labels.iter();
            info.labels.extend(
                labels.filter_map(|label| Some(Label { position: position(label.position)?, ..label.clone() })),
            );
            info.statements.extend(section.info.statements.iter().filter_map(|statement| {
                Some(Statement {
                    position: position(statement.position)?,
                    content: statement.content,
                    line: line(statement.line),
                    in_macro: statement.in_macro.map(line),
                })
            }));
            info.procedures.extend(section.info.procedures.iter().filter_map(|procedure| {
                let positions = position(procedure.positions.start)?..position(procedure.positions.end)?;
                Some(Procedure { positions, ..procedure.clone() })
            }));
        }
    }
    // Without a name of its own, the stack would seem to be part of the variable before it.
    for stack in layout.segments.iter().filter(|segment| segment.combine == Combine::Stack) {
        let position = stack.addresses.start.saturating_sub(origin);
        if !stack.addresses.is_empty() && info.labels.iter().all(|label| label.position != position) {
            info.labels.push(Label { name: stack.name.clone(), position, is_local: false, shape: None });
        }
    }
    info
}
