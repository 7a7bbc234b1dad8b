//! How the editor names files, lines and columns, which it says in `initialize`.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::Deserialize;
use serde_json::{Value, json};
use vgarun_debug::{SourceLine, Symbols};

const ESCAPED_IN_URI: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');
/// What comes before a path in a URI. On Windows the path begins with its drive, and not with a slash.
const SCHEME: &str = if cfg!(windows) { "file:///" } else { "file://" };

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Editor {
    lines_start_at1: Option<bool>,
    columns_start_at1: Option<bool>,
    path_format: Option<String>,
    pub(super) supports_invalidated_event: bool,
    /// What it has called each source file, which may be reached by many paths.
    #[serde(skip)]
    names: HashMap<String, String>,
}

impl Editor {
    fn first_line(&self) -> u32 {
        self.lines_start_at1.unwrap_or(true).into()
    }

    pub(super) fn first_column(&self) -> u32 {
        self.columns_start_at1.unwrap_or(true).into()
    }

    /// The fields that place something in the source, of which there are none without a line.
    pub(super) fn source_of(&self, line: Option<SourceLine>, symbols: &Symbols) -> Value {
        let Some(line) = line else { return json!({}) };
        let file = symbols.file_name(line);
        let name = Path::new(file).file_name().unwrap_or_default().to_string_lossy();
        let path = self.names.get(file).cloned().unwrap_or_else(|| match whole_path(file) {
            path if self.path_format.as_deref() == Some("uri") => {
                let path = path.replace(std::path::MAIN_SEPARATOR, "/");
                format!("{SCHEME}{}", utf8_percent_encode(&path, ESCAPED_IN_URI))
            }
            path => path,
        });
        json!({ "source": { "name": name, "path": path }, "line": (line.number + self.first_line()).saturating_sub(1) })
    }

    /// A line of the editor's, as the debugger takes it.
    pub(super) fn location(&mut self, name: &str, line: u32, symbols: &Symbols) -> Result<String, String> {
        let path = host_path(name);
        let is_same = |file: &&str| same_file::is_same_file(file, &path).unwrap_or(false);
        // A file that has moved since the build is known only by its name.
        let has_moved = |file: &&str| !Path::new(file).exists() && own_name(file) == own_name(&path.to_string_lossy());
        let file = symbols.file_names().find(is_same).or_else(|| symbols.file_names().find(has_moved));
        let file = file.ok_or("The program has no code from this file.")?;
        self.names.insert(file.into(), name.into());
        Ok(format!("{file}:{}", line.saturating_add(1 - self.first_line())))
    }
}

/// A path or a URI of the editor's.
pub(super) fn host_path(name: &str) -> PathBuf {
    name.strip_prefix(SCHEME).map_or(name.into(), |path| percent_decode_str(path).decode_utf8_lossy()).as_ref().into()
}

/// Editors compare paths as text, so this has no `..` in it.
pub(super) fn whole_path(file: &str) -> String {
    let climbs = Path::new(file).components().any(|part| part == Component::ParentDir);
    let path = if climbs { std::fs::canonicalize(file) } else { std::path::absolute(file) };
    path.map_or(file.into(), |path| path.to_string_lossy().into())
}

fn own_name(path: &str) -> String {
    path.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase()
}
