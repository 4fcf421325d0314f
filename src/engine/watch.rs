//! The files around a project that no checker reads, though a change to one is a gap: components, sources outside every
//! project, manifests and lock files. They have a read set of their own, so that a change to one re-checks nothing.

use std::collections::{BTreeMap, BTreeSet};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::base::path::{self, FilePath};
use crate::language::{Coverage, Model};
use crate::vfs::Snapshot;

/// For each file, `Model::digest` of its text; `None` where it does not exist, or nothing in it matters.
pub type Digests = BTreeMap<FilePath, Option<u64>>;

pub struct Watch {
    pub snapshot: Snapshot,
    pub digests: Digests,
}

impl Watch {
    /// Looks below each project's folder, as far as git does not ignore it, and at the manifests from `top` down.
    #[tracing::instrument(name = "watch", skip_all)]
    pub fn scan(snapshot: Snapshot, model: &dyn Model, top: &str) -> Self {
        let mut scan = Scan { snapshot: &snapshot, model, ignores: Vec::new(), digests: Digests::new() };
        let configs = model.projects().into_keys().collect::<Vec<_>>();
        let folders: BTreeSet<&str> = configs.iter().map(|config| path::dirname(config)).collect();
        for folder in folders.iter().filter(|dir| !path::ancestors(dir).skip(1).any(|above| folders.contains(above))) {
            let mut above: Vec<&str> =
                path::ancestors(folder).skip(1).take_while(|dir| dir.len() >= top.len()).collect();
            above.reverse();
            scan.ignores = above.into_iter().map(|dir| scan.ignore_rules(dir)).collect();
            scan.folder(folder);
        }
        for manifest in model.manifests(top) {
            scan.file(&manifest);
        }
        Self { digests: scan.digests, snapshot }
    }
}

struct Scan<'a> {
    snapshot: &'a Snapshot,
    model: &'a dyn Model,
    /// The rules of the folders that are being walked, outermost first.
    ignores: Vec<Gitignore>,
    digests: Digests,
}

impl Scan<'_> {
    fn ignore_rules(&self, dir: &str) -> Gitignore {
        let Some(source) = self.snapshot.read(&path::join(dir, ".gitignore")) else { return Gitignore::empty() };
        let mut rules = GitignoreBuilder::new(dir);
        for line in source.text.lines() {
            // A pattern that does not parse ignores nothing, so that more is watched.
            let _ = rules.add_line(None, line);
        }
        rules.build().unwrap_or_else(|_| Gitignore::empty())
    }

    fn is_ignored(&self, matched: impl Fn(&Gitignore) -> ignore::Match<&ignore::gitignore::Glob>) -> bool {
        self.ignores.iter().rev().map(matched).find(|rule| !rule.is_none()).is_some_and(|rule| rule.is_ignore())
    }

    fn folder(&mut self, dir: &str) {
        let children = self.snapshot.children(dir);
        self.ignores.push(self.ignore_rules(dir));
        for file in children.files.iter().map(|name| path::join(dir, name)) {
            if self.is_gap(&file) && !self.is_ignored(|rules| rules.matched(&file, false)) {
                self.file(&file);
            }
        }
        for folder in children.folders.iter().filter(|name| *name != ".git").map(|name| path::join(dir, name)) {
            let is_link = self.snapshot.peek(&folder).0 != folder;
            if !is_link && self.model.is_own_folder(&folder) && !self.is_ignored(|rules| rules.matched(&folder, true)) {
                self.folder(&folder);
            }
        }
        self.ignores.pop();
    }

    fn is_gap(&self, file: &str) -> bool {
        matches!(self.model.coverage(file), Coverage::Gap(..))
    }

    fn file(&mut self, file: &str) {
        let real = self.snapshot.locate(file).0;
        if self.is_gap(&real)
            && let Some(text) = self.snapshot.read(&real)
        {
            self.digests.insert(real.as_str().into(), self.model.digest(&real, &text));
        }
    }
}
