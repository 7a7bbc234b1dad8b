//! The front end for MASM, TASM and emu8086.
//!
//! The source is read from top to bottom in *passes*. A name that is used before its definition has the value that the
//! last pass left, and passes repeat until one changes nothing. Only that last pass's bytes and errors count.
//!
//! A line goes down through these folders, each of which uses only those after it:
//!
//! | Folder | Job |
//! |---|---|
//! | `preprocessor` | Conditionals, macros, text equates and includes: what rewrites a line before it is assembled |
//! | `directives` | Tells a statement's kind. Segments, data, types, procedures and `.IF` |
//! | `code` | Instructions, which it hands to the builder |
//! | `expression` | Arithmetic, on numbers and on addresses |
//! | `state` | What those read and change: names, types, segments and settings |
//! | `reading` | Cuts a file into lines of tokens |

mod code;
mod directives;
mod expression;
mod module;
mod preprocessor;
mod reading;
mod state;

use vgarun_object::Module;
use vgarun_object::source::{Diagnostic, File};

use crate::files::Finder;
use crate::inputs::Dialect;
use crate::{limits, presets};
use directives::model;
use preprocessor::Preprocessor;
use state::{Context, Settings};

pub(crate) use reading::lexer::Lexer;
pub(crate) use reading::lines::lines_of;

/// Assembles one module. With errors, the module still tells which names it would define.
pub(crate) fn assemble(
    file: &File,
    dialect: Dialect,
    needs_masm6: bool,
    defines: &[(String, String)],
    finder: &Finder,
) -> (Module, Vec<Diagnostic>) {
    let mut settings = Settings::new(dialect, needs_masm6);
    loop {
        let mut preprocessor = Preprocessor::new(Context::new(&file.name, settings.clone()), finder);
        run_passes(&mut preprocessor, file, defines);
        if preprocessor.cx.settings.minds_case == settings.minds_case {
            return module::finish(preprocessor, &file.name);
        }
        // `OPTION CASEMAP:NONE` has turned up, so names have been told apart by the wrong rule.
        settings.minds_case = true;
    }
}

fn run_passes(preprocessor: &mut Preprocessor, file: &File, defines: &[(String, String)]) {
    let Ok(lines) = preprocessor.load(file).map_err(|fault| preprocessor.cx.reports.error(fault)) else { return };
    let cx = &mut preprocessor.cx;
    if cx.is_emu8086() {
        cx.segments.flat_origin = presets::origin(&cx.sources[0]).or_else(|| model::flat_origin(&lines));
    }
    loop {
        preprocessor.run_pass(&lines, defines);
        let cx = &preprocessor.cx;
        let may_go_on = limits::allows_another_pass(cx.pass, lines.len() + cx.expansion.work());
        if cx.reports.is_aborted || cx.is_settled || cx.settings.minds_case != cx.lexer.words.minds_case || !may_go_on {
            return;
        }
    }
}
