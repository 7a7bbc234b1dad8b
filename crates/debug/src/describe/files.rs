//! Advice on a file that the guest cannot find.

/// The option that would supply a file, given the name that the guest asked for.
pub fn how_to_supply(name: &str) -> String {
    let name = name.replace('/', "\\");
    let has_drive = name.as_bytes().get(1) == Some(&b':');
    match name.rsplit_once('\\').map(|(folder, _)| folder) {
        _ if has_drive && !name.starts_with(['c', 'C']) => "only drive C: exists, so the name must change".into(),
        Some(folder) if folder.starts_with("..") => {
            "choose a folder above with --drive, and start below it with --cd".into()
        }
        Some(folder) if (has_drive || name.starts_with('\\')) && folder.len() > 2 => {
            format!("supply its folder with --mount '{}{folder}=DIR'", if has_drive { "" } else { "C:" })
        }
        _ => "put it in the current folder or beside the program, or name its folder with --drive".into(),
    }
}
