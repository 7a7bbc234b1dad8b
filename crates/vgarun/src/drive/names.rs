//! DOS's 8.3 names for the host's long, case-sensitive ones.

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};

/// Whether DOS allows `character` in a name and passes it through a command line.
pub(super) fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || "!#$%&'()-@^_`{}~".contains(character)
}

pub(super) fn is_short(name: &str) -> bool {
    let (stem, extension) = name.split_once('.').unwrap_or((name, ""));
    (1..=8).contains(&stem.len())
        && extension.len() <= 3
        && !name.ends_with('.')
        && stem.chars().chain(extension.chars()).all(is_name_character)
}

/// The alias in the style of `LONGNA~1.TXT` with the given number.
pub(super) fn alias(name: &OsStr, number: usize) -> String {
    let name = name.to_string_lossy().to_ascii_uppercase();
    let name = name.trim_start_matches('.');
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let shorten = |part: &str, length| -> String {
        let kept = part.chars().filter(|character| !" .".contains(*character));
        kept.map(|character| if is_name_character(character) { character } else { '_' }).take(length).collect()
    };
    let mark = format!("~{number}");
    let dot = if extension.is_empty() { "" } else { "." };
    format!("{}{mark}{dot}{}", shorten(stem, 8 - mark.len().min(8)), shorten(extension, 3))
}

/// Pairs each of a folder's names with a distinct 8.3 name, whatever order the host listed them in.
pub(super) fn shorten_all(mut names: Vec<OsString>) -> Vec<(String, OsString)> {
    names.sort();
    let mut taken = HashSet::new();
    let mut pairs = Vec::new();
    let mut long = Vec::new();
    for name in names {
        match name.to_str().filter(|name| is_short(name)).map(str::to_ascii_uppercase) {
            Some(short) if taken.insert(short.clone()) => pairs.push((short, name)),
            _ => long.push(name),
        }
    }
    let mut last_numbers = HashMap::new();
    for name in long {
        let number = last_numbers.entry(alias(&name, 1)).or_insert(0);
        let short = loop {
            *number += 1;
            let candidate = alias(&name, *number);
            if taken.insert(candidate.clone()) {
                break candidate;
            }
        };
        pairs.push((short, name));
    }
    pairs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_gets_a_distinct_short_one() {
        let expected = [
            ("A.TXT", "A.TXT"),
            ("LONGNA~1.TXT", "longna~1.txt"),
            ("PROFIL~1", ".profile"),
            ("A~1.TXT", "a.txt"),
            ("CAF_~1.HTM", "café.html"),
            ("LONGNA~2.TXT", "long name.txt"),
            ("LONGNA~3.TXT", "long.names.txt"),
        ];
        let names = expected.iter().rev().map(|(_, name)| name.into()).collect();
        assert_eq!(shorten_all(names), expected.map(|(short, name)| (short.to_owned(), name.into())));
    }
}
