//! Finds which of a crate's files name which others. It reads tokens, so it sees into macros but not into comments.

use std::collections::BTreeMap;
use std::fs;
use std::iter::Peekable;
use std::path::Path;

use proc_macro2::token_stream::IntoIter;
use proc_macro2::{TokenStream, TokenTree};

/// The names that lead from the crate's root to a module.
pub(crate) type ModulePath = Vec<String>;

type Tokens = Peekable<IntoIter>;

#[derive(Default)]
pub(crate) struct Crate {
    files: BTreeMap<ModulePath, File>,
}

#[derive(Default)]
struct File {
    /// Every path that it mentions, as written.
    paths: Vec<Vec<String>>,
    /// The names that `use` brings in, with their paths.
    names: BTreeMap<String, Vec<String>>,
}

impl Crate {
    pub(crate) fn read(folder: &Path) -> Crate {
        let mut source = Crate::default();
        source.read_folder(folder, &[]);
        source
    }

    fn read_folder(&mut self, folder: &Path, parent: &[String]) {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let name = path.file_stem().unwrap().to_str().unwrap();
            let mut module = parent.to_vec();
            module.extend((!["lib", "main", "mod"].contains(&name)).then(|| name.to_owned()));
            if name == "tests" {
                continue;
            } else if path.is_dir() {
                self.read_folder(&path, &module);
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                self.files.entry(module).or_default().scan(fs::read_to_string(&path).unwrap().parse().unwrap(), 0);
            }
        }
    }

    pub(crate) fn is_folder(&self, module: &ModulePath) -> bool {
        self.files.keys().any(|file| file.len() > module.len() && file.starts_with(module))
    }

    /// Each file, paired with each file that defines something that it names.
    pub(crate) fn imports(&self) -> impl Iterator<Item = (ModulePath, ModulePath)> {
        let paths = self.files.iter().flat_map(|(module, file)| file.paths.iter().map(move |path| (module, path)));
        paths.filter_map(|(module, path)| Some((module.clone(), self.resolve(module, path)?)))
    }

    /// The file that `path` leads to from `module`, through any re-exports, unless it leads to another crate.
    fn resolve(&self, module: &[String], path: &[String]) -> Option<ModulePath> {
        let Some((first, rest)) = path.split_first() else { return Some(module.to_vec()) };
        let child = [module, &path[..1]].concat();
        match first.as_str() {
            "crate" => self.resolve(&[], rest),
            "super" => self.resolve(module.split_last()?.1, rest),
            "self" => self.resolve(module, rest),
            _ if self.files.contains_key(&child) => self.resolve(&child, rest),
            _ => match self.files.get(module)?.names.get(first) {
                Some(import) if self.is_local(module, &import[0]) => self.resolve(module, &[import, rest].concat()),
                // A `use` of a single name exports a macro that the file defines.
                Some(import) if import.len() > 1 => None,
                _ => Some(module.to_vec()),
            },
        }
    }

    /// Whether a path that starts with `name` stays in this crate.
    fn is_local(&self, module: &[String], name: &str) -> bool {
        ["crate", "super", "self"].contains(&name) || self.files.contains_key(&[module, &[name.to_owned()]].concat())
    }
}

impl File {
    /// `depth` counts the inline modules around `tokens`. Those named `tests` are left out.
    fn scan(&mut self, tokens: TokenStream, depth: usize) {
        let mut tokens = tokens.into_iter().peekable();
        while let Some(token) = tokens.next() {
            match token {
                TokenTree::Group(group) => self.scan(group.stream(), depth),
                TokenTree::Ident(word) if word == "use" => self.scan_use(&mut tokens, Vec::new(), depth),
                TokenTree::Ident(word) if word == "mod" => {
                    if let (Some(name), Some(TokenTree::Group(body))) = (tokens.next(), tokens.next())
                        && name.to_string() != "tests"
                    {
                        self.scan(body.stream(), depth + 1);
                    }
                }
                TokenTree::Ident(word) => {
                    let mut path = vec![word.to_string()];
                    while take_colons(&mut tokens) == 2 {
                        path.extend(take_name(&mut tokens));
                    }
                    if path.len() > 1 {
                        self.paths.push(seen_from_file(path, depth));
                    }
                }
                _ => {}
            }
        }
    }

    /// Reads one branch of a `use`, which continues `path`.
    fn scan_use(&mut self, tokens: &mut Tokens, mut path: Vec<String>, depth: usize) {
        while let Some(name) = take_name(tokens) {
            path.extend((name != "self" || path.is_empty()).then_some(name));
            if take_colons(tokens) == 0 {
                let name = take_name(tokens).and_then(|_as| take_name(tokens)).or(path.last().cloned());
                self.names.extend(name.map(|name| (name, seen_from_file(path.clone(), depth))));
            }
        }
        match tokens.next() {
            Some(TokenTree::Group(branches)) => {
                let mut branches = branches.stream().into_iter().peekable();
                while branches.peek().is_some() {
                    self.scan_use(&mut branches, path.clone(), depth);
                    branches.next_if(|token| token.to_string() == ",");
                }
            }
            _ => self.paths.push(seen_from_file(path, depth)),
        }
    }
}

fn take_name(tokens: &mut Tokens) -> Option<String> {
    tokens.next_if(|token| matches!(token, TokenTree::Ident(_))).map(|name| name.to_string())
}

fn take_colons(tokens: &mut Tokens) -> usize {
    std::iter::from_fn(|| tokens.next_if(|token| matches!(token, TokenTree::Punct(mark) if mark.as_char() == ':')))
        .count()
}

/// Each `super` that only leaves an inline module stays within the file.
fn seen_from_file(mut path: Vec<String>, depth: usize) -> Vec<String> {
    path.iter_mut().take(depth).filter(|name| *name == "super").for_each(|name| *name = "self".to_owned());
    path
}
