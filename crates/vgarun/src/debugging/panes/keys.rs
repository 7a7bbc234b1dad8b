//! What single keys do. Those that Turbo Debugger has mean the same here.

use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

pub(super) const HELP: &str = "\
F2 sets or removes a breakpoint at the cursor, and F4 runs to there. The arrows and the page keys move the cursor.
F7 steps, F8 steps over a call, F3 leaves the routine, F6 goes back a step, and F9 runs. F5 shows the guest's screen.
While the guest runs, it gets what you type, and Ctrl-C breaks in. Ctrl-P and Ctrl-N bring back earlier commands.
`x ADDRESS` also moves the memory pane there.
";

#[derive(Clone)]
pub(super) enum Action {
    Command(&'static str),
    ToggleBreakpoint,
    RunToCursor,
    ShowScreen,
    BreakIn,
    /// An action of a key script, for the guest.
    Type(String),
}

/// From F1 on.
pub(super) const FUNCTION_KEYS: [(&str, Action); 10] = [
    ("Help", Action::Command("help")),
    ("Break", Action::ToggleBreakpoint),
    ("Out", Action::Command("finish")),
    ("Here", Action::RunToCursor),
    ("View", Action::ShowScreen),
    ("Back", Action::Command("reverse-step")),
    ("Step", Action::Command("step")),
    ("Next", Action::Command("next")),
    ("Run", Action::Command("continue")),
    ("Quit", Action::Command("quit")),
];

pub(super) fn is_ctrl_c(key: KeyEvent) -> bool {
    key.code == KeyCode::Char('c') && key.modifiers == KeyModifiers::CONTROL && key.kind != KeyEventKind::Release
}

pub(super) fn while_stopped(key: KeyEvent) -> Option<Action> {
    let KeyCode::F(number) = key.code else { return None };
    Some(FUNCTION_KEYS.get(usize::from(number).checked_sub(1)?)?.1.clone())
}

pub(super) fn while_running(key: KeyEvent) -> Option<Action> {
    let name = match key.code {
        _ if is_ctrl_c(key) => return Some(Action::BreakIn),
        KeyCode::F(5) => return Some(Action::ShowScreen),
        KeyCode::Char(letter) if key.modifiers.contains(KeyModifiers::CONTROL) => format!("Ctrl+{letter}"),
        KeyCode::Char(letter) if key.modifiers.contains(KeyModifiers::ALT) => format!("Alt+{letter}"),
        KeyCode::Char(character) => format!("\"{}\"", character.escape_default()),
        KeyCode::F(number) => format!("F{number}"),
        // Key scripts know the others by the same names.
        other => format!("{other:?}"),
    };
    Some(Action::Type(name))
}

/// How many lines down a key moves.
pub(super) fn scrolling(key: KeyEvent, page: i32) -> Option<i32> {
    match key.code {
        KeyCode::Up => Some(-1),
        KeyCode::Down => Some(1),
        KeyCode::PageUp => Some(-page),
        KeyCode::PageDown => Some(page),
        _ => None,
    }
}
