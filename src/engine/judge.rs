//! One candidate, from its text to its result.

use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::Session;
use super::compiler::{Compiler, key};
use super::link::Step;
use super::recheck::{Answer, Answers, Plan};
use super::verdict::Trial;
use crate::base::error::{Error, Result};
use crate::patch;
use crate::protocol::{Candidate, CandidateResult, DEFAULT_MAX_FILE_BYTES, JudgeOptions};
use crate::typescript::checker::Checker;
use crate::vfs::Overlay;

/// Below this many bytes of source, a check is over before other processes could help.
const WORTH_SHARING: usize = 600_000;

/// How a pool spreads one wide check over its workers.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Sharing {
    #[default]
    Alone,
    /// Stop before a wide check, and say so.
    Offer,
    /// Check only this part of so many.
    Part(usize, usize),
    /// Take over what the parts found.
    Join(Vec<Answers>),
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Outcome {
    Result(Box<CandidateResult>),
    Wide(()),
    Part(Answers),
}

impl Session {
    /// Judges against the disk as of the last `sync`. A candidate that cannot be judged is a result too.
    pub fn judge(
        &self,
        checker: &dyn Checker,
        candidate: &Candidate,
        options: &JudgeOptions,
        sharing: Sharing,
    ) -> Outcome {
        let started = Instant::now();
        let mut outcome =
            self.try_judge(&self.compiler(checker), candidate, options, sharing).unwrap_or_else(|error| {
                if matches!(error, Error::Checker(_)) {
                    self.shown.set(None);
                }
                Outcome::Result(Box::new(self.failure(&candidate.id, error)))
            });
        if let Outcome::Result(result) = &mut outcome {
            result.summary.checked_ms = (started.elapsed().as_secs_f64() * 1e4).round() / 10.0;
        }
        outcome
    }

    pub fn failure(&self, id: &str, error: Error) -> CandidateResult {
        CandidateResult::failed(id, self.baseline.error_count(), error.into())
    }

    /// Whether the checker has failed, so that the next candidate needs a `sync` first.
    pub fn is_broken(&self) -> bool {
        self.shown.get().is_none()
    }

    fn try_judge(
        &self,
        compiler: &Compiler,
        candidate: &Candidate,
        options: &JudgeOptions,
        sharing: Sharing,
    ) -> Result<Outcome> {
        let applied =
            patch::apply(candidate, &*self.vfs, &self.roots, options.max_file_bytes.unwrap_or(DEFAULT_MAX_FILE_BYTES))?;
        let written = self.vfs.changes_of(&applied.overlay);
        self.mask_outputs(written.deleted.keys());
        self.vfs.forget_overlay_reads();
        let shared = if matches!(sharing, Sharing::Part(..) | Sharing::Join(_)) {
            format!("{}+{:x}", self.disk_id(), key(&applied.overlay))
        } else {
            String::new()
        };
        let (changes, disk) = (compiler.relevant(written.clone()), Overlay::new());
        let step = Step { changes: &changes, before: Some(&disk), after: &applied.overlay, on_disk: false };
        let plan = Plan::new(compiler, &self.disk, &step, options.full)?;
        if !plan.state.has_inputs() {
            return Err(Error::NoInputs(format!("after this change, {}", self.config)));
        }
        let answers: Vec<Answer> = match sharing {
            Sharing::Offer if plan.weight() > WORTH_SHARING => return Ok(Outcome::Wide(())),
            Sharing::Part(index, count) => {
                return Ok(Outcome::Part(Answers {
                    fingerprint: shared,
                    projects: plan.run_share(compiler, step.after, (index, count))?,
                }));
            }
            Sharing::Join(parts) => {
                parts.into_iter().filter(|part| part.fingerprint == shared).flat_map(|part| part.projects).collect()
            }
            _ => Vec::new(),
        };
        let checked = plan.run(compiler, &self.disk, step.after, &answers)?;
        let explanation = options.explain.then(|| checked.explain());
        let (file_count, trial) = (checked.file_count, Trial::new(checked.state, applied.overlay.clone()));
        let mut result = self.verdict(&candidate.id, &trial, &applied, options);
        (result.summary.checked_files, result.explanation) = (file_count, explanation);
        if options.with_impact {
            result.impact = Some(self.impact(compiler, &trial)?);
        }
        if options.with_fixes || options.repair {
            self.mend(compiler, trial, &applied, options, &mut result)?;
        }
        Ok(Outcome::Result(Box::new(result)))
    }
}
