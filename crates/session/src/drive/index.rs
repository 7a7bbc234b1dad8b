//! The names in one host folder, as DOS sees them.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ffi::{OsStr, OsString};

use vgarun_machine::dos_name;

/// A name keeps its 8.3 alias for as long as it exists, whatever else comes and goes.
#[derive(Default)]
pub(super) struct Index {
    /// Each host name's 8.3 name.
    pub(super) short_names: BTreeMap<OsString, String>,
    by_short_name: HashMap<String, OsString>,
    /// A host that tells letter cases apart may have several for one.
    by_upper_case: HashMap<String, BTreeSet<OsString>>,
    /// The host names that DOS would cut to each 8.3 name.
    by_cut_name: HashMap<String, BTreeSet<OsString>>,
    /// The highest number given so far among the aliases that look like the key, which is their first.
    last_numbers: HashMap<String, usize>,
}

fn upper_case(name: &OsStr) -> String {
    name.to_string_lossy().to_uppercase()
}

impl Index {
    /// Makes these its names. The result does not depend on the order in which the host listed them.
    pub(super) fn update(&mut self, names: BTreeSet<OsString>) {
        let gone: Vec<_> = self.short_names.keys().filter(|name| !names.contains(*name)).cloned().collect();
        gone.iter().for_each(|name| self.remove(name));
        // Names that need no alias come first, so that no alias takes their place.
        for name in &names {
            if let Some(short) = self.own_short_name(name) {
                self.insert(name, short);
            }
        }
        names.iter().for_each(|name| self.add(name));
    }

    pub(super) fn add(&mut self, name: &OsStr) {
        if !self.short_names.contains_key(name) {
            let short = self.own_short_name(name).unwrap_or_else(|| self.new_alias(name));
            self.insert(name, short);
        }
    }

    pub(super) fn remove(&mut self, name: &OsStr) {
        self.short_names.remove(name).and_then(|short| self.by_short_name.remove(&short));
        let whole = upper_case(name);
        for (groups, key) in [(&mut self.by_cut_name, dos_name::cut(&whole)), (&mut self.by_upper_case, whole)] {
            if groups.get_mut(&key).is_some_and(|group| group.remove(name) && group.is_empty()) {
                groups.remove(&key);
            }
        }
    }

    /// The host name that DOS means by a long name or an 8.3 one, in any letter case. A long name that the host
    /// lacks is cut to 8.3, as DOS cuts every name.
    pub(super) fn host_name(&self, name: &str) -> Option<&OsString> {
        let name = name.to_uppercase();
        let whole = self.by_short_name.get(&name).or_else(|| self.by_upper_case.get(&name)?.first());
        whole.or_else(|| self.by_short_name.get(&dos_name::cut(&name)))
    }

    pub(super) fn only_name_cut_to(&self, name: &str) -> Option<&OsString> {
        self.by_cut_name.get(&name.to_uppercase()).filter(|group| group.len() == 1)?.first()
    }

    fn own_short_name(&self, name: &OsStr) -> Option<String> {
        let short = name.to_str().filter(|name| dos_name::is_short(name))?.to_ascii_uppercase();
        (!self.by_short_name.contains_key(&short) && !self.short_names.contains_key(name)).then_some(short)
    }

    fn new_alias(&mut self, name: &OsStr) -> String {
        let number = self.last_numbers.entry(dos_name::alias(&name.to_string_lossy(), 1)).or_default();
        loop {
            *number += 1;
            let alias = dos_name::alias(&name.to_string_lossy(), *number);
            if !self.by_short_name.contains_key(&alias) {
                return alias;
            }
        }
    }

    fn insert(&mut self, name: &OsStr, short: String) {
        self.by_upper_case.entry(upper_case(name)).or_default().insert(name.into());
        self.by_cut_name.entry(dos_name::cut(&upper_case(name))).or_default().insert(name.into());
        self.by_short_name.insert(short.clone(), name.into());
        self.short_names.insert(name.into(), short);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_gets_a_distinct_short_one() {
        let expected = [
            ("A.TXT", "A.TXT"),
            ("a.txt", "A~1.TXT"),
            ("aux.obj", "AUX~1.OBJ"),
            ("café.html", "CAF_~1.HTM"),
            ("long name.txt", "LONGNA~2.TXT"),
            ("long.names.txt", "LONGNA~3.TXT"),
            ("longna~1.txt", "LONGNA~1.TXT"),
        ];
        let mut index = Index::default();
        index.update(expected.iter().map(|(name, _)| name.into()).collect());
        assert_eq!(index.short_names, expected.map(|(name, short)| (name.into(), short.to_owned())).into());
    }

    #[test]
    fn an_alias_stays_with_its_name() {
        let mut index = Index::default();
        index.add("long name b".as_ref());
        index.update(["long name a".into(), "long name b".into()].into());
        assert_eq!(index.host_name("longna~1").unwrap(), "long name b");
        index.remove("long name b".as_ref());
        assert_eq!((index.host_name("LONGNA~1"), index.host_name("Long Name A")), (None, Some(&"long name a".into())));
    }
}
