//! Goes through a solution's projects as `tsc -b` does: each is linked, planned and printed before those that read it.

use std::rc::Rc;

use super::compiler::Compiler;
use super::config::{BuildOrder, Config};
use super::link::{self, Setting};
use super::narrow::{self, Transition};
use super::notice::Difference;
use super::output;
use super::program::Program;
use super::solution::Solution;
use crate::base::error::Result;
use crate::base::path::FilePath;
use crate::language::{Errors, Job, Plan, ProjectErrors, Reasons};
use crate::vfs::{Layer, Snapshot};

/// A solution, and the checks that it still needs.
pub struct Built {
    pub solution: Solution,
    pub carried: Errors,
    pub plan: Plan,
}

/// What a build starts from.
pub struct Earlier<'a> {
    pub solution: &'a Solution,
    pub errors: &'a Errors,
    pub reasons: Reasons,
}

pub fn build(
    compiler: &Rc<Compiler>,
    root: &FilePath,
    snapshot: &Snapshot,
    earlier: Option<&Earlier>,
) -> Result<Built> {
    let order = build_order(compiler, root, snapshot, earlier.map(|it| it.solution));
    let solution = Solution::empty(compiler, root, snapshot, order.clone());
    let mut built = Built { solution, carried: Errors::new(), plan: Plan::default() };
    for config in &order.configs {
        let (mut program, job) = built.plan_project(config, earlier)?;
        program.output = if order.is_depended_on(&config.path) || may_be_read_without_reference(&program, &order) {
            Some(output::print(&program, job.as_ref(), &order)?)
        } else {
            None
        };
        built.solution.programs.push(program);
        built.plan.jobs.extend(job);
    }
    Ok(built)
}

/// `tsc -b` builds the projects in turn, so a later one finds this one's fresh output even if it does not reference it.
fn may_be_read_without_reference(program: &Program, order: &BuildOrder) -> bool {
    let project = &program.project;
    let prints = (project.flag("declaration") || project.flag("composite")) && !project.flag("noEmit");
    let mut later = order.configs.iter().skip_while(|config| config.path != *program.config()).skip(1);
    prints && project.release.has_full_api() && later.any(|config| !config.is_solution)
}

fn build_order(compiler: &Compiler, root: &FilePath, snapshot: &Snapshot, old: Option<&Solution>) -> Rc<BuildOrder> {
    if let Some(old) = old {
        let changes = snapshot.changes_since(&old.snapshot);
        if !changes.changes_names() && changes.edited.iter().all(|file| super::files::may_import(file)) {
            return old.order.clone();
        }
    }
    Rc::new(compiler.read_build_order(snapshot, root))
}

impl Built {
    fn plan_project(&mut self, config: &Config, earlier: Option<&Earlier>) -> Result<(Program, Option<Job>)> {
        let Solution { compiler, snapshot, programs, .. } = &self.solution;
        let upstream: Vec<&Program> = programs.iter().collect();
        let snapshot = snapshot.with_generated(outputs_of(&upstream));
        let setting = Setting { config, snapshot: &snapshot, upstream: &upstream };
        let Some((earlier, old)) = earlier.and_then(|it| Some((it, it.solution.program(&config.path)?))) else {
            let program = link::open(compiler, &setting)?;
            let job = narrow::whole_job(&program, "it is new".to_owned());
            return Ok((program, Some(job)));
        };
        let (program, job, carried) = follow(old, &setting, earlier)?;
        self.carried.insert(config.path.clone(), carried);
        Ok((program, job))
    }
}

pub fn outputs_of(upstream: &[&Program]) -> Vec<Rc<Layer>> {
    upstream.iter().filter_map(|program| Some(program.output.as_ref()?.layer.clone())).collect()
}

/// The program that `old` becomes, the checks that it needs, and the errors that it keeps.
pub fn follow(old: &Program, setting: &Setting, earlier: &Earlier) -> Result<(Program, Option<Job>, ProjectErrors)> {
    let difference = Difference::between(old, setting.snapshot);
    let program = link::follow(old, setting, &difference)?;
    let is_reconfigured = |now: &&Program| {
        let was = earlier.solution.program_or_printer(now.config());
        was.is_none_or(|was| was.project.listing.options != now.project.listing.options)
    };
    let upstream_reconfigured = program.project.uses_references() && setting.upstream.iter().any(is_reconfigured);
    let errors = earlier.errors.get(old.config()).cloned().unwrap_or_default();
    let transition = Transition { old, new: &program, difference: &difference, upstream_reconfigured, errors: &errors };
    let (job, carried) = narrow::plan(&transition, earlier.reasons)?;
    Ok((program, job, carried))
}
