//! Git's ignore rules as a commit has them. A file that only later rules ignore is as new as any other.
// Git works on the real disk, whatever the rest of the engine is shown.
#![allow(clippy::disallowed_methods)]

use std::collections::BTreeMap;
use std::fs;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::git::Repository;
use crate::base::error::Result;
use crate::base::path;

pub const IGNORE_FILE: &str = ".gitignore";

/// The untracked names that the commit's rules do not ignore. `changed` has each ignore file that differs on disk, with
/// its object in the commit.
pub fn untracked_under_old_rules(
    repository: &Repository,
    changed: &BTreeMap<&str, Option<&str>>,
) -> Result<Vec<String>> {
    // The user's own rules hold for both sides. Naming a file that no folder has leaves out all others.
    let own_rules = ["--exclude-standard", "--exclude-per-directory=.veredicto-no-rules", "--exclude=node_modules"];
    let listing = repository.text(&[&["ls-files", "-z", "--others"][..], &own_rules].concat())?;
    let ignores_case = repository.is_set("core.ignoreCase", "true");
    let mut rules = Rules { repository, changed, ignores_case, by_folder: BTreeMap::new() };
    let mut names = Vec::new();
    for name in listing.split_terminator('\0') {
        if !rules.ignore(name)? {
            names.push(name.to_owned());
        }
    }
    Ok(names)
}

struct Rules<'r> {
    repository: &'r Repository,
    changed: &'r BTreeMap<&'r str, Option<&'r str>>,
    ignores_case: bool,
    /// By the folder's name with its last slash, which is empty at the top.
    by_folder: BTreeMap<String, Gitignore>,
}

impl Rules<'_> {
    /// As in git, the innermost rule decides, and nothing comes back from below an ignored folder.
    fn ignore(&mut self, name: &str) -> Result<bool> {
        let mut folders: Vec<&str> = Vec::new();
        let mut end = 0;
        for part in name.split_inclusive('/') {
            self.read(&name[..end])?;
            folders.push(&name[..end]);
            end += part.len();
            let step = name[..end].trim_end_matches('/');
            let matched = |folder: &&str| self.by_folder[*folder].matched(&step[folder.len()..], part.ends_with('/'));
            if folders.iter().rev().map(matched).find(|rule| !rule.is_none()).is_some_and(|rule| rule.is_ignore()) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn read(&mut self, folder: &str) -> Result<()> {
        if self.by_folder.contains_key(folder) {
            return Ok(());
        }
        let name = format!("{folder}{IGNORE_FILE}");
        let text = match self.changed.get(name.as_str()) {
            Some(Some(id)) => self.repository.text(&["cat-file", "blob", id])?,
            Some(None) => String::new(),
            // Git too passes over rules that it cannot read, and a pattern that does not parse.
            None => String::from_utf8_lossy(&fs::read(path::join(&self.repository.folder, &name)).unwrap_or_default())
                .into_owned(),
        };
        let mut rules = GitignoreBuilder::new(".");
        let _ = rules.case_insensitive(self.ignores_case);
        for line in text.trim_start_matches('\u{feff}').lines() {
            let _ = rules.add_line(None, line);
        }
        self.by_folder.insert(folder.to_owned(), rules.build().unwrap_or_else(|_| Gitignore::empty()));
        Ok(())
    }
}
