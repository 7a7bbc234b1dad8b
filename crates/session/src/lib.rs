//! One run of a program, from a project's files to the outcome. The command and the web page are front ends on it.
//!
//! A [`Project`] is built into a [`Program`]. A [`Launch`] gives that a drive and a machine, and a [`Session`] runs it
//! frame by frame to an [`Ending`], and sums it up as an [`Outcome`].
//!
//! Nothing here opens a file, a socket or a window, or reads a clock. The front end supplies the [`Files`], and as a
//! [`FrontEnd`] takes the guest's text and gives it keys.

mod build;
mod cases;
mod drive;
mod files;
mod marking;
mod outcome;
mod picture;
mod run;

pub use build::{Build, BuildOptions, Language, OutsideAssembler, Program, Project, Refusal, Translation, render};
pub use cases::Case;
pub use drive::{Drive, DriveOptions, Sources};
pub use files::{Access, File, Files, Kind, MemoryFiles, Metadata, Overlay, decode_text, folder_of};
pub use marking::{Marker, Marks};
pub use outcome::{Ending, Finding, Outcome, Progress};
pub use picture::{Gif, Image, placard};
pub use run::{Controls, Frame, FrontEnd, Launch, Options, Session, Sink, Sound, Switch, Tools, Tracing, Until};
pub use vgarun_assembler::Dialect;
/// The PC, for its `Config`, `Machine`, `Picture` and the rest.
pub use vgarun_machine as machine;

/// Makes the manual's examples tests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/guides/library.md")]
struct Manual;
