//! A record of the disk that takes milliseconds: a commit, and the files that differ from it. A baseline can be made of it
//! later, so nobody has to wait while the project loads.

use serde::{Deserialize, Serialize};

use super::authors::place_after;
use super::states::State;
use super::trail::{ReflogPlace, Trail};
use crate::base::error::Result;
use crate::engine::session::Session;
use crate::language::Coverage;
use crate::vfs::Overlay;
use crate::vfs::commit::{self, History, Tip};

const FORMAT: u32 = 1;
const MOST_BYTES: u64 = 16 << 20;

#[derive(Serialize, Deserialize)]
pub struct Mark {
    format: u32,
    top: String,
    tip: Tip,
    reflog: ReflogPlace,
    files: Overlay,
}

/// The stored form of a mark of the checkout at `top`, where git can give one.
pub fn mark_disk(top: &str) -> Option<String> {
    let history = History::of(top);
    let tip = history.tip()?;
    let files = history.uncommitted(&tip.head, MOST_BYTES)?;
    let mark = Mark { format: FORMAT, top: top.to_owned(), tip, reflog: place_after(&history.moves()), files };
    serde_json::to_string(&mark).ok()
}

impl Mark {
    pub fn read(text: &str) -> Option<Self> {
        serde_json::from_str(text).ok().filter(|mark: &Self| mark.format == FORMAT)
    }

    pub fn become_baseline(self, session: &mut Session) -> Result<Trail> {
        let workspace = &*session.workspace();
        let model = &*workspace.disk.model;
        let is_watched = |file: &str| matches!(model.coverage(file), Coverage::Gap(..));
        let is_wanted = |file: &str| model.could_read(file) || is_watched(file);
        let mut commit = commit::read_commit(&self.top, &self.tip.head, is_wanted)?;
        // The agent is at work meanwhile.
        commit.add_rewritten(&self.top, workspace.own_files(), self.reflog.at)?;
        commit.files.extend(self.files.into_iter().filter(|(file, _)| is_wanted(file)));
        commit.gaps.retain(|gap| workspace.matters(&gap.file));
        let watched = commit.files.iter().filter(|(file, _)| is_watched(file));
        let digests =
            watched.map(|(file, text)| (file.clone(), text.as_ref().and_then(|it| model.digest(file, it)))).collect();
        State { texts: commit.files, links: commit.links, digests, gaps: commit.gaps }.become_baseline(session)?;
        Ok(Trail::new(Some(self.tip), self.reflog))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_mark_of_format_1_is_read_whole() {
        let stored = include_str!("../../../__tests__/fixtures/task-mark-1.json").trim_end();
        assert_eq!(serde_json::to_string(&super::Mark::read(stored).unwrap()).unwrap(), stored);
    }
}
