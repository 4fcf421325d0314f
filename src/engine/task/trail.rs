//! What a task keeps beside its baseline. This is its stored form, which a later release must still read.

use serde::{Deserialize, Serialize};

use crate::engine::watch::Digests;
use crate::vfs::commit::{Move, Tip};
use crate::vfs::{Overlay, overlay_hash};

const FORMAT: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Trail {
    format: u32,
    /// The id of the baseline that the rest speaks of.
    pub baseline: String,
    /// Where the checkout stood when the task began. A lost baseline is rebuilt from there.
    pub began: Option<Tip>,
    /// Where it stood when the baseline last followed it.
    pub followed: Option<Tip>,
    pub reflog: ReflogPlace,
    /// The oldest first.
    pub own_commits: Vec<OwnCommit>,
    /// How the disk differed from the baseline at the last hook.
    pub work: Option<Work>,
    /// The keys of what the last check held against the agent.
    pub blamed: Vec<String>,
    /// The keys of what the person caused within the agent's own code, where no baseline can hold it.
    pub excused: Vec<String>,
    /// The keys of the agent's errors that stood when a turn ended, or when `HEAD` moved after it had committed.
    #[serde(default)]
    pub debts: Vec<String>,
    /// The keys of the agent's errors that the baseline has too: debts that came back, and those of an install.
    pub owed: Vec<String>,
    /// The manifests as the agent had installed them when the baseline was rebuilt, which hides that install.
    #[serde(default)]
    pub installed: Digests,
}

/// How far `HEAD`'s reflog has been read.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ReflogPlace {
    pub count: usize,
    pub last: Option<Move>,
    /// In seconds since 1970.
    pub at: u64,
}

/// A commit that holds work of the agent.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct OwnCommit {
    pub id: String,
    pub identity: String,
    /// What the agent started from, if that is not the commit's parents: it amended, or resolved a conflict.
    pub from: Option<Tip>,
}

/// The disk's side of each difference from the baseline.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Work {
    pub texts: Overlay,
    pub digests: Digests,
    pub installation: u64,
}

impl Work {
    pub fn is_empty(&self) -> bool {
        self.texts.is_empty() && self.digests.is_empty()
    }

    pub fn equals(&self, other: &Self) -> bool {
        overlay_hash(&self.texts) == overlay_hash(&other.texts)
            && self.digests == other.digests
            && self.installation == other.installation
    }
}

impl Trail {
    pub fn new(tip: Option<Tip>, reflog: ReflogPlace) -> Self {
        Self { format: FORMAT, began: tip.clone(), followed: tip, reflog, ..Self::default() }
    }

    /// `None` for a text that is damaged, or a later release's.
    pub fn read(text: &str) -> Option<Self> {
        serde_json::from_str(text).ok().filter(|trail: &Self| trail.format == FORMAT)
    }

    pub fn write(&self) -> String {
        serde_json::to_string(self).expect("a trail is plain data")
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_trail_of_format_1_is_read_whole() {
        let stored = include_str!("../../../__tests__/fixtures/task-trail-1.json").trim_end();
        assert_eq!(super::Trail::read(stored).unwrap().write(), stored);
    }
}
