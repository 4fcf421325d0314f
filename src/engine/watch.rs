//! The files around a project that no checker reads, though a change to one is a gap: components, sources outside every
//! project, manifests and lock files. They have a read set of their own, so that a change to one re-checks nothing.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::path::{self, FilePath};
use crate::language::{Coverage, Model};
use crate::protocol::GapReason;
use crate::vfs::{Met, Snapshot, Visitor, walk};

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
        let mut scan = Scan { snapshot: &snapshot, model, digests: Digests::new() };
        let configs = model.projects().into_keys().collect::<Vec<_>>();
        let whole = model.on_demand().map(|_| model.workspace());
        let folders: BTreeSet<&str> =
            configs.iter().map(|config| path::dirname(config)).chain(whole.as_deref()).collect();
        for folder in folders.iter().filter(|dir| !path::ancestors(dir).skip(1).any(|above| folders.contains(above))) {
            walk(&snapshot, top, folder, &mut scan);
        }
        for manifest in model.manifests(top) {
            scan.take(&manifest);
        }
        Self { digests: scan.digests, snapshot }
    }
}

struct Scan<'a> {
    snapshot: &'a Snapshot,
    model: &'a dyn Model,
    digests: Digests,
}

impl Visitor for Scan<'_> {
    fn file(&mut self, file: Met) {
        if !file.is_ignored && self.is_gap(file.path) {
            self.take(file.path);
        }
    }

    fn folder(&mut self, folder: Met) -> bool {
        let is_link = self.snapshot.peek(folder.path).0 != folder.path;
        !is_link && !folder.is_ignored && self.model.is_own_folder(folder.path)
    }
}

impl Scan<'_> {
    fn is_gap(&self, file: &str) -> bool {
        match self.model.coverage(file) {
            // Its project may only be unloaded. Whatever becomes of it shows in the baseline's texts.
            Coverage::Gap(GapReason::NoProject, _) => self.model.on_demand().is_none_or(|it| !it.follows(file)),
            coverage => matches!(coverage, Coverage::Gap(..)),
        }
    }

    fn take(&mut self, file: &str) {
        let real = self.snapshot.locate(file).0;
        if self.is_gap(&real)
            && let Some(text) = self.snapshot.read(&real)
        {
            self.digests.insert(real.as_str().into(), self.model.digest(&real, &text));
        }
    }
}
