//! The front end for NASM 2.16, as its manual describes it, with the bytes of its default optimisation.
//!
//! Each *pass* preprocesses and assembles the whole source. A name that is used above its definition has the value that
//! the last pass left, and passes repeat until one changes nothing. Only that last pass's bytes and errors count.
//!
//! | Part | Job |
//! |---|---|
//! | `lexer`, `literals` | Cuts text into tokens, and reads numbers and strings |
//! | `preprocessor` | Expands macros, repeats and includes, and hands on each finished line |
//! | `macros` | The macros that come with NASM, in its own language |
//! | `assembler` | Turns those lines into labels, data and instructions |

mod assembler;
mod lexer;
mod literals;
mod preprocessor;

use std::rc::Rc;

use vgarun_object::Module;
use vgarun_object::source::{Diagnostic, File};

use crate::files::Finder;
use crate::limits;
use crate::text::Line;
use assembler::{Assembler, Format, Sources};
use preprocessor::Preprocessor;

pub(crate) use lexer::lines_of;
pub(crate) use literals::integer;

const STANDARD_MACROS: &str = include_str!("macros/standard.mac");

/// Assembles one module. It is a flat binary unless it `is_linked` with others, or itself shows that it is for the
/// linker. With errors, the module still tells which names it would define.
pub(crate) fn assemble(
    file: &File,
    is_linked: bool,
    defines: &[(String, String)],
    finder: &Finder,
) -> (Module, Vec<Diagnostic>) {
    let mut assembler = Assembler::new(if is_linked { Format::Obj } else { Format::Bin }, Sources::new(finder));
    let main = match assembler.sources.load(file) {
        Ok(lines) => lines,
        Err(fault) => {
            assembler.error(fault);
            return assembler.finish(&file.name);
        }
    };
    run_passes(&mut assembler, &main, defines);
    if assembler.is_for_the_linker() {
        assembler = Assembler::new(Format::Obj, assembler.sources);
        run_passes(&mut assembler, &main, defines);
    }
    assembler.finish(&file.name)
}

fn run_passes(assembler: &mut Assembler, main: &Rc<[Line]>, defines: &[(String, String)]) {
    let format = if assembler.output.format == Format::Bin { "bin" } else { "obj" };
    let mut prelude = format!("%define __?OUTPUT_FORMAT?__ {format}\n{STANDARD_MACROS}");
    prelude.extend(defines.iter().map(|(name, text)| format!("%define {name} {text}\n")));
    let prelude = assembler.sources.built_in(&prelude);
    let mut quick_passes = 0..;
    for pass in 1.. {
        assembler.begin_pass();
        Preprocessor::run_pass(assembler, [&prelude, main]);
        let is_settled = assembler.end_pass();
        if assembler.reports.is_aborted || assembler.is_final_pass || is_settled && !assembler.asks_for_pass {
            return;
        }
        assembler.is_final_pass = is_settled;
        if !is_settled && !limits::allows_another_pass(pass, assembler.lines_read) {
            return assembler.give_up();
        }
        if pass > 1 && !is_settled {
            assembler.settle_quickly(|lines| {
                quick_passes.next().is_some_and(|done| limits::allows_another_pass(done, lines))
            });
        }
    }
}
