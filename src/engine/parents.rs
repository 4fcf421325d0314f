//! The analyses that a search builds on. A child is planned from its parent's, so it costs only its own change.
//!
//! All of it is disposable: a parent that is not kept is applied again, and advanced to from its nearest kept ancestor.

use std::collections::VecDeque;

use super::advance::advance;
use super::analysis::Analysis;
use super::workspace::Workspace;
use crate::base::error::Result;
use crate::patch::{self, Applied};
use crate::protocol::Candidate;
use crate::vfs::{Overlay, Snapshot};

/// Each holds a program in the checker.
const MOST_WITH_CHILDREN: usize = 24;
/// Most candidates never get a child, so these must not push out the ones that have.
const MOST_WITHOUT_CHILDREN: usize = 4;

pub struct Kept {
    key: String,
    pub applied: Applied,
    pub analysis: Analysis,
}

/// Each list has the most recently used first.
#[derive(Default)]
pub struct Parents {
    /// The fingerprint of the disk that they lie on.
    disk: u64,
    with_children: VecDeque<Kept>,
    without_children: VecDeque<Kept>,
}

impl Parents {
    /// The parent of `candidate`, if it names one.
    pub fn of(&mut self, candidate: &Candidate, workspace: &Workspace, max_bytes: usize) -> Result<Option<&Kept>> {
        if candidate.parent.is_none() {
            return Ok(None);
        }
        if self.disk != workspace.fingerprint() {
            *self = Self { disk: workspace.fingerprint(), ..Self::default() };
        }
        let known = candidate.lineage.as_ref().and_then(|lineage| self.take(&lineage.parent_key));
        let parent = match known {
            Some(parent) => parent,
            None => self.analyse_parent(candidate, workspace, max_bytes)?,
        };
        self.keep_as_parent(parent);
        Ok(self.with_children.front())
    }

    /// Keeps a child that was just judged, in case it gets children of its own.
    pub fn keep(&mut self, key: &str, applied: Applied, analysis: Analysis) {
        self.without_children.push_front(Kept { key: key.to_owned(), applied, analysis });
        self.without_children.truncate(MOST_WITHOUT_CHILDREN);
    }

    fn keep_as_parent(&mut self, mut parent: Kept) {
        parent.analysis.model.settle();
        parent.analysis.model.forget_origin();
        self.with_children.push_front(parent);
        self.with_children.truncate(MOST_WITH_CHILDREN);
    }

    /// The sweep of the disk does not cover what was read only for a candidate, so that is looked at here.
    fn take(&mut self, key: &str) -> Option<Kept> {
        let remove = |list: &mut VecDeque<Kept>| list.remove(list.iter().position(|kept| kept.key == key)?);
        let kept = remove(&mut self.with_children).or_else(|| remove(&mut self.without_children))?;
        kept.analysis.snapshot.overlay_reads_hold().then_some(kept)
    }

    #[tracing::instrument(name = "parent", skip_all)]
    fn analyse_parent(&mut self, child: &Candidate, workspace: &Workspace, max_bytes: usize) -> Result<Kept> {
        let ancestors = patch::ancestors_of(child)?;
        let nearest = ancestors.iter().enumerate().rev().find_map(|(at, it)| Some((at, self.take(&it.key)?)));
        let (mut applied, mut start, mut unapplied) = (Applied::default(), &workspace.disk, ancestors);
        if let Some((at, kept)) = nearest {
            self.keep_as_parent(kept);
            let kept = &self.with_children[0];
            (applied, start, unapplied) = (kept.applied.clone(), &kept.analysis, &ancestors[at + 1..]);
        }
        applied = patch::apply_ancestors(applied, unapplied, &workspace.disk.snapshot, &workspace.roots, max_bytes)?;
        let analysis = advance(start, snapshot_after(start, &applied.overlay))?;
        let key = ancestors.last().expect("a child has an ancestor").key.clone();
        Ok(Kept { key, applied, analysis })
    }
}

/// The disk with `overlay`, which includes that of `start`. What a sibling makes its checker read is not seen in it.
pub fn snapshot_after(start: &Analysis, overlay: &Overlay) -> Snapshot {
    start.snapshot.forked().with_overlay(overlay.clone())
}
