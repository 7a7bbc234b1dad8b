//! The line that commands are typed on.

use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

#[derive(Default)]
pub(super) struct CommandLine {
    pub(super) before_cursor: String,
    pub(super) after_cursor: String,
    history: Vec<String>,
    /// How many commands back the one on the line is.
    depth: usize,
}

impl CommandLine {
    /// Returns the line when the key enters it.
    pub(super) fn edit(&mut self, key: KeyEvent) -> Option<String> {
        let CommandLine { before_cursor: before, after_cursor: after, .. } = self;
        // Windows reports AltGr as Ctrl and Alt together.
        match (key.code, key.modifiers == KeyModifiers::CONTROL) {
            (KeyCode::Enter, _) | (KeyCode::Char('j'), true) => {
                let line = format!("{before}{after}").trim().to_owned();
                self.history.extend(Some(line.clone()).filter(|line| !line.is_empty()));
                self.recall(0);
                return Some(line);
            }
            (KeyCode::Char('d'), true) if before.is_empty() && after.is_empty() => return Some("quit".into()),
            (KeyCode::Char('p'), true) => self.recall(self.history.len().min(self.depth + 1)),
            (KeyCode::Char('n'), true) => self.recall(self.depth.saturating_sub(1)),
            (KeyCode::Esc, _) | (KeyCode::Char('c' | 'u'), true) => self.recall(0),
            (KeyCode::Backspace, _) | (KeyCode::Char('h'), true) => _ = before.pop(),
            (KeyCode::Delete, _) if !after.is_empty() => _ = after.remove(0),
            (KeyCode::Left, _) => after.insert(0, before.pop()?),
            (KeyCode::Right, _) if !after.is_empty() => before.push(after.remove(0)),
            (KeyCode::Home, _) | (KeyCode::Char('a'), true) => after.insert_str(0, &std::mem::take(before)),
            (KeyCode::End, _) | (KeyCode::Char('e'), true) => before.push_str(&std::mem::take(after)),
            (KeyCode::Char(character), false) if !character.is_control() => before.push(character),
            _ => {}
        }
        None
    }

    fn recall(&mut self, depth: usize) {
        let line = self.history.get(self.history.len() - depth).cloned().unwrap_or_default();
        (self.before_cursor, self.after_cursor, self.depth) = (line, String::new(), depth);
    }
}
