//! A path with wildcards, as a tsconfig, a list of packages and our settings write it.

use std::cell::OnceCell;

use globset::{GlobBuilder, GlobMatcher};

use crate::base::path;

pub struct Pattern {
    /// The part before the first name with a wildcard.
    pub base: String,
    rest: String,
    matcher: OnceCell<Option<GlobMatcher>>,
}

impl Pattern {
    /// Only `*` and `?` are special, so that `app/[id]` is a plain folder.
    pub fn of_tsconfig(absolute: &str) -> Self {
        let mut pattern = Self::split(absolute, &['*', '?']);
        for letter in ["[", "]", "{", "}"] {
            pattern.rest = pattern.rest.replace(letter, &format!("\\{letter}"));
        }
        pattern
    }

    /// `written` starts at `dir`, whose own name may hold any letter.
    pub fn of_glob(dir: &str, written: &str) -> Self {
        let Self { base, rest, matcher } = Self::split(written, &['*', '?', '[', '{']);
        Self { base: path::resolve(dir, &base), rest, matcher }
    }

    fn split(text: &str, wildcards: &[char]) -> Self {
        let start = text.find(wildcards).map_or(text.len(), |at| text[..at].rfind('/').map_or(0, |slash| slash + 1));
        let (base, rest) = text.split_at(start);
        Self {
            base: base.trim_end_matches('/').into(),
            rest: rest.trim_end_matches('/').into(),
            matcher: OnceCell::new(),
        }
    }

    pub fn is_literal(&self) -> bool {
        self.rest.is_empty()
    }

    pub fn is_valid(&self) -> bool {
        self.matcher().is_some()
    }

    fn matcher(&self) -> Option<&GlobMatcher> {
        let compile = || GlobBuilder::new(&self.rest).literal_separator(true).backslash_escape(true).build().ok();
        self.matcher.get_or_init(|| compile().map(|glob| glob.compile_matcher())).as_ref()
    }

    pub fn matches(&self, path: &str) -> bool {
        let Some(inside) = path::below(&self.base, path) else { return self.is_literal() && path == self.base };
        match &*self.rest {
            "" => false,
            "**" | "**/*" => true,
            _ => self.matcher().is_some_and(|matcher| matcher.is_match(inside)),
        }
    }

    /// Whether it matches the path, or a folder above it.
    pub fn covers(&self, path: &str) -> bool {
        path::ancestors(path).take_while(|at| at.len() >= self.base.len()).any(|at| self.matches(at))
    }

    /// Whether it could match something in this folder. A `**` does not go into hidden folders.
    pub fn could_enter(&self, dir: &str) -> bool {
        let is_hidden = path::basename(dir).starts_with('.');
        let goes_deep = self.is_literal() || self.rest.contains('/') || self.rest == "**";
        let names_hidden = self.rest.contains(&format!("{}/", path::basename(dir)));
        self.base == dir
            || path::below(dir, &self.base).is_some()
            || (path::below(&self.base, dir).is_some() && goes_deep && (!is_hidden || names_hidden))
    }
}

/// What the `*` of `key` stands for in `name`, as in `paths` and `exports`. It is empty for an equal key.
pub fn star_of<'n>(key: &str, name: &'n str) -> Option<&'n str> {
    match key.split_once('*') {
        Some((start, end)) => name.strip_prefix(start)?.strip_suffix(end),
        None => (key == name).then_some(""),
    }
}
