//! The options for a program that is given as source.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueHint};
use vgarun_session::Dialect;

#[derive(Args, Clone)]
pub(crate) struct Assembling {
    /// The assembler that the source was written for [default: worked out from the source]
    #[arg(long, value_name = "NAME", ignore_case = true,
        value_parser = PossibleValuesParser::new(["nasm", "fasm", "masm", "tasm", "emu8086"]).try_map(|name| name.parse::<Dialect>()))]
    pub(crate) dialect: Option<Dialect>,

    /// Link another module, as source, .obj or .lib [default: those beside the program that define its EXTRNs]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(crate) link: Vec<PathBuf>,

    /// Define a symbol before the first line
    #[arg(short = 'D', value_name = "NAME[=VALUE]", value_parser = define)]
    pub(crate) defines: Vec<(String, String)>,

    /// Also look for includes in this folder
    #[arg(short = 'I', value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub(crate) include_folders: Vec<PathBuf>,

    /// The folder of `--drive`, if that was given. A source then reads only there, in its own folder and in those of -I.
    #[arg(skip)]
    pub(crate) confined_to: Option<PathBuf>,
}

/// The value is 1 if none is given, so that both `IF` and `IFDEF` take it.
fn define(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').unwrap_or((text, "1"));
    let is_name = name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|character| character.is_alphanumeric() || "_@$?.".contains(character));
    if is_name { Ok((name.into(), value.into())) } else { Err("write NAME or NAME=VALUE") }
}
