//! Runs a job: shows the compiler its snapshot and its documents, and asks for the errors.

use super::checker::{Lanes, Notice};
use super::codes::{self, code_of};
use super::config::Config;
use super::lanes;
use super::notice::{Difference, Imports};
use super::project::Project;
use super::solution::Solution;
use super::view::{Passes, View};
use crate::base::error::{Error, Result};
use crate::base::lines::Utf16Offset;
use crate::language::{Finding, Found, GlobalPass, Job, Stage};
use crate::protocol::Category;
use crate::vfs::{Overlay, Snapshot};

const CIRCULAR_REFERENCES: u32 = 6202;

pub fn run(solution: &Solution, job: &Job, snapshot: &Snapshot) -> Result<Vec<Found>> {
    let footprint = solution.program(&job.project).and_then(|program| program.snapshot.footprint());
    let snapshot = snapshot.with_generated(job.generated.clone()).with_footprint(footprint);
    let (view, declarations) = view_for(solution, job, &snapshot)?;
    let passes = Passes { declarations, globals: job.global_pass != GlobalPass::Skip };
    let view = with_parts(view, job, &snapshot);
    let mut found = match solution.program(&job.project) {
        Some(program) => lanes::check(&view, program, job, passes)?,
        None => view.check(job.checks.iter().map(|check| check.file.clone()).collect(), passes, Lanes::ONE)?,
    };
    refuse_bad_overrides(solution, &found)?;
    if solution.order.cycle.as_ref().and_then(|cycle| cycle.first()) == Some(&job.project) {
        found.extend(circular_references(solution));
    }
    Ok(found)
}

/// The mistake is the caller's. As an old error of the tsconfig, it would only be a gap beside each verdict.
fn refuse_bad_overrides(solution: &Solution, found: &[Found]) -> Result<()> {
    let overrides = solution.compiler.rewriter.overrides.borrow();
    let is_about_one = |finding: &&Finding| {
        let quoted = finding.message.split('\'').nth(1).unwrap_or_default().trim_start_matches("--");
        codes::BAD_OPTION.contains(&codes::number(finding)) && overrides.contains_key(quoted)
    };
    match found.iter().map(|found| &found.finding).find(is_about_one) {
        Some(error) => Err(Error::InvalidRequest(format!("--compiler-options: {}", error.message))),
        None => Ok(()),
    }
}

/// The view of the job's project, and whether that project has declaration errors to report.
fn view_for(solution: &Solution, job: &Job, snapshot: &Snapshot) -> Result<(View, bool)> {
    if let Some(program) = solution.program(&job.project) {
        let difference = Difference::between(program, snapshot);
        if !difference.reloads {
            return Ok((difference.view(program, snapshot, Imports::MayDiffer), program.project.checks_declarations()));
        }
    }
    // Another process planned this job, for a config that this one has not seen.
    solution.compiler.read_build_order(snapshot, &solution.root);
    let view = View::new(&solution.compiler, &job.project, snapshot);
    let config = Config::plain(&job.project);
    let project = Project { config, listing: view.listing()?, release: solution.compiler.release.clone() };
    Ok((view, project.checks_declarations()))
}

fn with_parts(view: View, job: &Job, snapshot: &Snapshot) -> View {
    let parts = job.checks.iter().filter_map(|check| Some((check.file.clone(), check.part.as_ref()?)));
    let blanked: Overlay = parts.map(|(file, part)| (file, Some(part.document.shown_text().clone()))).collect();
    if blanked.is_empty() {
        return view;
    }
    let notice =
        Notice { edited: blanked.keys().flat_map(|file| snapshot.aliases(file)).collect(), ..Notice::default() };
    view.derive(&snapshot.with_overlay(blanked), notice)
}

/// Only `tsc -b` reports this, and no program does.
fn circular_references(solution: &Solution) -> Option<Found> {
    let cycle = solution.order.cycle.as_ref()?.iter().map(|config| &**config).collect::<Vec<_>>().join("\n");
    let finding = Finding {
        stage: Stage::Project,
        code: code_of(CIRCULAR_REFERENCES),
        category: Category::Error,
        file: None,
        start: Utf16Offset(0),
        length: 0,
        position: None,
        message: format!("Project references may not form a circular graph. Cycle detected: {cycle}"),
        related: Vec::new(),
    };
    Some(Found { file: None, finding })
}
