//! One candidate, from its text to its result.

use std::collections::{BTreeMap, BTreeSet};

use super::advance::{Unchecked, answer};
use super::analysis::Analysis;
use super::fail_fast::{FailFast, Steps};
use super::fixes;
use super::parents::{Parents, snapshot_after};
use super::sharing::{Answers, Shipment};
use super::verdict::Comparison;
use super::workspace::Workspace;
use crate::base::error::{Error, Result};
use crate::base::path::FilePath;
use crate::base::source::Source;
use crate::language::{Answer, Language, Planned, Reasons, Share, SinceBaseline};
use crate::patch::{self, Applied};
use crate::protocol::{Candidate, CandidateResult, DEFAULT_MAX_FILE_BYTES, JudgeOptions};
use crate::vfs::{Overlay, overlay_hash};

/// Below this cost, a check is over before other processes could help.
const WORTH_SHARING: usize = 600_000;

/// Up to this cost, little is lost if a check turns out to be of an outdated disk.
const SMALL: usize = 100_000;

/// A candidate that is applied and planned.
pub struct Trial {
    applied: Applied,
    unchecked: Unchecked,
    /// It is checked in steps, and not shared.
    stops_early: bool,
}

/// A candidate that is applied, and the analysis to plan it from.
pub struct Proposed<'a> {
    pub applied: Applied,
    start: &'a Analysis,
}

impl<'a> Proposed<'a> {
    pub fn new(
        workspace: &'a Workspace,
        parents: &'a mut Parents,
        candidate: &Candidate,
        options: &JudgeOptions,
    ) -> Result<Self> {
        let limit = options.max_file_bytes.unwrap_or(DEFAULT_MAX_FILE_BYTES);
        let Some(parent) = parents.of(candidate, workspace, limit)? else {
            return Ok(Self { applied: apply(workspace, candidate, options)?, start: &workspace.disk });
        };
        let applied =
            patch::apply_after(&parent.applied, candidate, &workspace.disk.snapshot, &workspace.roots, limit)?;
        Ok(Self { applied, start: &parent.analysis })
    }
}

pub fn apply(workspace: &Workspace, candidate: &Candidate, options: &JudgeOptions) -> Result<Applied> {
    let limit = options.max_file_bytes.unwrap_or(DEFAULT_MAX_FILE_BYTES);
    patch::apply(candidate, &workspace.disk.snapshot, &workspace.roots, limit)
}

/// Names the disk with an overlay, alike in every process.
fn snapshot_name(workspace: &Workspace, overlay: &Overlay) -> String {
    format!("{:x}+{:x}", workspace.fingerprint(), overlay_hash(overlay))
}

impl Trial {
    pub fn plan(
        language: &dyn Language,
        Proposed { applied, start }: Proposed,
        options: &JudgeOptions,
    ) -> Result<Self> {
        let snapshot = snapshot_after(start, &applied.overlay);
        let unchecked = if options.full {
            let loaded =
                start.model.on_demand().map_or_else(|| language.open(&snapshot), |it| it.load_afresh(&snapshot))?;
            Unchecked::whole(loaded, snapshot, "--full was given")
        } else {
            Unchecked::after(start, snapshot, if options.explain { Reasons::Wanted } else { Reasons::Unwanted })?
        };
        // Fixes and impact need the errors of every file.
        let stops_early = options.fail_fast && !(options.with_fixes || options.repair || options.with_impact);
        match unchecked.planned.model.require_inputs() {
            Err(Error::NoInputs(config)) => Err(Error::NoInputs(format!("after this change, {config}"))),
            other => other.map(|()| Self { applied, unchecked, stops_early }),
        }
    }

    /// The projects that it reaches and that are not loaded. It has to be planned again once they are.
    pub fn projects_to_load(&self, workspace: &Workspace, options: &JudgeOptions) -> BTreeSet<FilePath> {
        let Some(projects) = workspace.disk.model.on_demand() else { return BTreeSet::new() };
        let mut reached = projects.reached_by(&*self.unchecked.planned.model);
        if options.with_impact {
            let changed = workspace.changed_texts.iter().chain(self.applied.overlay.keys()).cloned().collect();
            reached.extend(projects.packages_reached(&changed).into_values().flatten());
        }
        projects.unloaded(reached)
    }

    pub fn name(&self, workspace: &Workspace) -> String {
        snapshot_name(workspace, &self.applied.overlay)
    }

    /// Whether it was planned for this overlay, and all that planning read still holds.
    pub fn serves(&self, overlay: &Overlay) -> bool {
        overlay_hash(overlay) == overlay_hash(&self.applied.overlay) && self.unchecked.snapshot.overlay_reads_hold()
    }

    pub fn is_small(&self) -> bool {
        self.unchecked.planned.plan.cost() <= SMALL
    }

    pub fn is_worth_sharing(&self) -> bool {
        // Other workers of a workspace have loaded other projects.
        let Planned { model, plan, .. } = &self.unchecked.planned;
        !self.stops_early && model.on_demand().is_none() && plan.cost() > WORTH_SHARING
    }

    pub fn shipments(&self, workspace: &Workspace, count: usize) -> Vec<Shipment> {
        let shipment = |index| Shipment {
            disk: format!("{:x}", workspace.fingerprint()),
            overlay: self.applied.overlay.clone(),
            jobs: self.unchecked.planned.plan.share(Share { index, count }),
        };
        (0..count).map(shipment).collect()
    }

    pub fn share_cores(&mut self) {
        for job in &mut self.unchecked.planned.plan.jobs {
            job.shares_cores = true;
        }
    }

    /// Runs the checks that `answers` leave open, and holds the outcome against the baseline.
    pub fn finish(
        self,
        workspace: &Workspace,
        parents: &mut Parents,
        candidate: &Candidate,
        options: &JudgeOptions,
        mut answers: Vec<Answer>,
    ) -> Result<CandidateResult> {
        let Self { applied, mut unchecked, stops_early } = self;
        let id = &candidate.id;
        let files = options.with_files.then(|| texts_of(&applied.overlay));
        if stops_early {
            match (FailFast { workspace, applied: &applied, id, options }).check(unchecked)? {
                Steps::Stopped(result) => return Ok(CandidateResult { files, ..*result }),
                Steps::Passed(rest, found) => (unchecked, answers) = (*rest, found),
            }
        }
        let analysis = unchecked.check(answers)?;
        let comparison = Comparison::new(workspace, &analysis, &applied);
        let mut result = CandidateResult { files, ..comparison.result(id, options) };
        if options.with_impact {
            let change = SinceBaseline {
                baseline: &workspace.baseline.projects,
                disk: &*workspace.disk.model,
                texts: &comparison.texts,
                workspace: &workspace.roots.workspace,
            };
            result.impact = Some(analysis.model.impact(&change)?);
        }
        if options.with_fixes || options.repair {
            fixes::add_to(&mut result, workspace, analysis, &applied, options)?;
        } else if let Some(lineage) = &candidate.lineage {
            parents.keep(&lineage.key, applied, analysis);
        }
        Ok(result)
    }
}

fn texts_of(overlay: &Overlay) -> BTreeMap<String, Option<String>> {
    overlay.iter().map(|(file, text)| (file.to_string(), text.as_ref().map(Source::saved))).collect()
}

/// Runs a share of a plan. `offered` is the trial that this process planned itself, if any.
pub fn run_shipment(workspace: &Workspace, offered: Option<&Trial>, shipment: Shipment) -> Result<Answers> {
    if shipment.disk != format!("{:x}", workspace.fingerprint()) {
        // This process has seen another disk. The one that planned will check these files itself.
        return Ok(Answers::default());
    }
    let about = snapshot_name(workspace, &shipment.overlay);
    let projects = match offered.filter(|trial| trial.serves(&shipment.overlay)) {
        Some(Trial { unchecked, .. }) => answer(&*unchecked.planned.model, &unchecked.snapshot, &shipment.jobs)?,
        None => {
            answer(&*workspace.disk.model, &workspace.disk.snapshot.with_overlay(shipment.overlay), &shipment.jobs)?
        }
    };
    Ok(Answers { about, projects, ..Answers::default() })
}
