//! What some files would hold at a tip, had the agent committed nothing.

use std::collections::{BTreeMap, BTreeSet};

use super::trail::OwnCommit;
use crate::base::error::Result;
use crate::base::path::FilePath;
use crate::delta::merge::merge;
use crate::vfs::Overlay;
use crate::vfs::commit::{History, LoggedCommit, Pending, Tip};

pub struct OthersWork<'a> {
    history: &'a mut History,
    files: &'a BTreeSet<FilePath>,
    own: &'a [OwnCommit],
    /// By id.
    graph: BTreeMap<String, LoggedCommit>,
    /// By commit, and by how many of `own` were taken out.
    known: BTreeMap<(String, usize), Overlay>,
}

impl<'a> OthersWork<'a> {
    /// `tips` are those that will be asked for.
    pub fn new(
        history: &'a mut History,
        files: &'a BTreeSet<FilePath>,
        own: &'a [OwnCommit],
        tips: &[&Tip],
    ) -> Result<Self> {
        let tips = tips.iter().copied().chain(own.iter().flat_map(|commit| &commit.from));
        let mut starts: Vec<&str> = tips.flat_map(commits_of).collect();
        starts.extend(own.iter().map(|commit| &*commit.id));
        let graph = history.log(&starts)?.into_iter().map(|commit| (commit.id.clone(), commit)).collect();
        Ok(Self { history, files, own, graph, known: BTreeMap::new() })
    }

    pub fn at(&mut self, tip: &Tip) -> Result<Overlay> {
        self.at_tip(tip, self.own.len())
    }

    /// Takes out the first `count` of the agent's commits.
    fn at_tip(&mut self, tip: &Tip, count: usize) -> Result<Overlay> {
        let head = self.at_commit(Some(&tip.head), count)?;
        let Some(pending) = &tip.pending else { return Ok(head) };
        let base = match pending {
            Pending::Merge(id) => self.history.merge_base(&tip.head, id),
            Pending::Pick(id) => self.graph.get(id).and_then(|commit| commit.parents.first().cloned()),
        };
        let (base, incoming) =
            (self.at_commit(base.as_deref(), count)?, self.at_commit(Some(pending.commit()), count)?);
        Ok(merge_all(&base, &incoming, &head))
    }

    /// `None` is the state before the first commit.
    fn at_commit(&mut self, id: Option<&str>, count: usize) -> Result<Overlay> {
        let Some(id) = id else { return Ok(self.files.iter().map(|file| (file.clone(), None)).collect()) };
        if let Some(texts) = self.known.get(&(id.to_owned(), count)) {
            return Ok(texts.clone());
        }
        let mut texts = self.history.texts(id, self.files)?;
        for (index, commit) in self.nearest_own(id, count) {
            let (with, without) = match &self.own[index] {
                // An amended commit has the identity of the one before it, so only earlier work may count from here on.
                OwnCommit { id, from: Some(from), .. } => (id, self.at_tip(from, index)?),
                OwnCommit { from: None, .. } => (&commit.id, self.before(&commit, count)?),
            };
            // Where others have built on the agent's lines, those lines stay the agent's.
            texts = merge_all(&self.history.texts(with, self.files)?, &without, &texts);
        }
        self.known.insert((id.to_owned(), count), texts.clone());
        Ok(texts)
    }

    fn before(&mut self, commit: &LoggedCommit, count: usize) -> Result<Overlay> {
        let Some(head) = commit.parents.first().cloned() else { return self.at_commit(None, count) };
        self.at_tip(&Tip { head, pending: commit.parents.get(1).cloned().map(Pending::Merge) }, count)
    }

    /// The first of the agent's commits on each way down from `id`, with its index in `own`; the oldest first.
    fn nearest_own(&self, id: &str, count: usize) -> Vec<(usize, LoggedCommit)> {
        let (mut found, mut seen, mut open) = (Vec::new(), BTreeSet::new(), vec![id]);
        while let Some(id) = open.pop() {
            let Some(commit) = self.graph.get(id).filter(|_| seen.insert(id)) else { continue };
            let index = self.own[..count].iter().rposition(|own| is_copy_of(commit, own));
            found.extend(index.map(|index| (index, commit.clone())));
            // The record of an amendment tells nothing about what a rebased copy of it stands on.
            if index.is_none_or(|index| self.own[index].from.is_some() && self.own[index].id != id) {
                open.extend(commit.parents.iter().map(String::as_str));
            }
        }
        found.sort_by_key(|(index, _)| *index);
        found
    }
}

fn commits_of(tip: &Tip) -> impl Iterator<Item = &str> {
    std::iter::once(&*tip.head).chain(tip.pending.iter().map(Pending::commit))
}

/// Whether it is that commit, or was made from it by a rebase or a cherry-pick.
fn is_copy_of(commit: &LoggedCommit, own: &OwnCommit) -> bool {
    commit.identity == own.identity && own.from.iter().flat_map(commits_of).all(|earlier| earlier != commit.id)
}

fn merge_all(base: &Overlay, winner: &Overlay, other: &Overlay) -> Overlay {
    base.iter().map(|(file, text)| (file.clone(), merge(text, &winner[file], &other[file]))).collect()
}
