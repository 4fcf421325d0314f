//! States of the files other than the disk's, and what the disk has that they have not.

use std::collections::BTreeMap;

use super::trail::Work;
use crate::base::error::{Error, Result};
use crate::base::path::FilePath;
use crate::delta::merge::same;
use crate::engine::advance::advance;
use crate::engine::baseline::Baseline;
use crate::engine::session::Session;
use crate::engine::sharing::{Outcome, Sharing};
use crate::engine::watch::Digests;
use crate::engine::workspace::Workspace;
use crate::protocol::{Candidate, CandidateResult, Gap, JudgeOptions};
use crate::vfs::Overlay;

/// A state, as its difference from the disk.
#[derive(Default)]
pub struct State {
    pub texts: Overlay,
    pub links: BTreeMap<FilePath, String>,
    pub digests: Digests,
    pub gaps: Vec<Gap>,
}

impl State {
    /// The present baseline's files.
    pub fn of_baseline(workspace: &Workspace) -> Self {
        let Workspace { baseline, changed_texts, changed_digests, .. } = workspace;
        Self {
            texts: changed_texts.iter().map(|file| (file.clone(), baseline.texts.get(file).cloned())).collect(),
            links: BTreeMap::new(),
            digests: changed_digests.clone(),
            gaps: baseline.surroundings.iter().flat_map(|it| it.gaps.clone()).collect(),
        }
    }

    /// Checks it against the packages that are installed now, and takes it as the baseline.
    pub fn become_baseline(mut self, session: &mut Session) -> Result<()> {
        let on_disk = session.workspace().disk.snapshot.clone();
        self.texts.retain(|file, text| text.is_none() || !same(text, &on_disk.peek_text(file)));
        let is_disk = self.texts.is_empty() && self.links.is_empty();
        let snapshot = (!is_disk).then(|| on_disk.with_links(self.texts, self.links));
        if let Some(snapshot) = &snapshot {
            session.load(|loader| loader.load_reached(snapshot).map(|()| true))?;
        }
        let workspace = session.workspace();
        let disk = &workspace.disk;
        let mut digests = workspace.watched().clone();
        digests.extend(self.digests);
        let baseline = match snapshot {
            None => Baseline::of(disk, workspace.fingerprint(), digests, self.gaps),
            Some(snapshot) => {
                let analysis = advance(disk, snapshot)?;
                Baseline::of(&analysis, analysis.model.fingerprint(), digests, self.gaps)
            }
        };
        workspace.use_baseline(baseline);
        session.load(|loader| loader.catch_up())
    }
}

pub fn work_on_disk(workspace: &Workspace) -> Work {
    let snapshot = &workspace.disk.snapshot;
    Work {
        texts: workspace.changed_texts.iter().map(|file| (file.clone(), snapshot.peek_text(file))).collect(),
        digests: workspace
            .changed_digests
            .keys()
            .map(|file| (file.clone(), workspace.digest_in(snapshot, file)))
            .collect(),
        installation: workspace.disk.model.installation(),
    }
}

pub fn judge_disk(session: &mut Session) -> Result<CandidateResult> {
    let disk = Candidate { id: "disk".into(), files: Some(Default::default()), ..Candidate::default() };
    match session.judge(&disk, &JudgeOptions { frames: true, ..JudgeOptions::default() }, Sharing::Alone) {
        Outcome::Result(result) => match result.error {
            None => Ok(*result),
            Some(failure) => Err(Error::Checker(failure.message)),
        },
        _ => unreachable!("nothing was offered for sharing"),
    }
}
