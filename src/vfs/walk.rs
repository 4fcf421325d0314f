//! Walks the folders of a snapshot, and tells what git ignores.

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::snapshot::Snapshot;
use crate::base::path;

/// A file or a folder that a walk meets.
pub struct Met<'p> {
    pub path: &'p str,
    /// By the rules for its own name. What lies in an ignored folder is not marked again.
    pub is_ignored: bool,
}

pub trait Visitor {
    fn file(&mut self, file: Met);

    /// Says whether to go in. It may be a link.
    fn folder(&mut self, folder: Met) -> bool;
}

/// Shows `visitor` all that is below `start`, under the ignore rules of the folders from `top` down.
pub fn walk(snapshot: &Snapshot, top: &str, start: &str, visitor: &mut dyn Visitor) {
    let above = path::ancestors(start).skip(1).take_while(|dir| dir.len() >= top.len());
    let mut rules: Vec<Gitignore> = above.map(|dir| rules_of(snapshot, dir)).collect();
    rules.reverse();
    Walk { snapshot, rules }.folder(start, visitor);
}

fn rules_of(snapshot: &Snapshot, dir: &str) -> Gitignore {
    let Some(source) = snapshot.read(&path::join(dir, ".gitignore")) else { return Gitignore::empty() };
    let mut rules = GitignoreBuilder::new(dir);
    for line in source.text.lines() {
        // A pattern that does not parse ignores nothing, so that more is seen.
        let _ = rules.add_line(None, line);
    }
    rules.build().unwrap_or_else(|_| Gitignore::empty())
}

struct Walk<'a> {
    snapshot: &'a Snapshot,
    /// Those of the folders that are being walked, outermost first.
    rules: Vec<Gitignore>,
}

impl Walk<'_> {
    fn is_ignored(&self, matched: impl Fn(&Gitignore) -> ignore::Match<&ignore::gitignore::Glob>) -> bool {
        self.rules.iter().rev().map(matched).find(|rule| !rule.is_none()).is_some_and(|rule| rule.is_ignore())
    }

    fn folder(&mut self, dir: &str, visitor: &mut dyn Visitor) {
        let children = self.snapshot.children(dir);
        self.rules.push(rules_of(self.snapshot, dir));
        for file in children.files.iter().map(|name| path::join(dir, name)) {
            visitor.file(Met { path: &file, is_ignored: self.is_ignored(|rules| rules.matched(&file, false)) });
        }
        for folder in children.folders.iter().filter(|name| *name != ".git").map(|name| path::join(dir, name)) {
            let is_ignored = self.is_ignored(|rules| rules.matched(&folder, true));
            if visitor.folder(Met { path: &folder, is_ignored }) {
                self.folder(&folder, visitor);
            }
        }
        self.rules.pop();
    }
}
