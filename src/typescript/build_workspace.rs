//! Goes through the loaded projects of a workspace as a clean build would, each with its own compiler.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::build::{Built, Earlier, follow, outputs_of};
use super::compiler::Compiler;
use super::link::{self, Setting};
use super::program::{Output, Program};
use super::solution::{Loaded, Shared, Solution};
use super::workspace::{Layout, Role, Step, Survey};
use super::{bundle, narrow, output};
use crate::base::error::Result;
use crate::base::path::FilePath;
use crate::language::{Errors, Job, Loading, Plan};
use crate::vfs::Snapshot;

/// What to hold of the workspace in `snapshot`: what `old` holds, these configs too, and each project that is new.
pub fn loaded_after(old: &Solution, snapshot: &Snapshot, more: &BTreeSet<FilePath>) -> Rc<Loaded> {
    let was = old.loaded();
    let choice = was.shared.choice.borrow().clone();
    let holds = was.survey.choice == choice && was.survey.holds_for(&old.snapshot, snapshot);
    if holds && more.is_empty() {
        return was.clone();
    }
    let survey = if holds { was.survey.clone() } else { Rc::new(Survey::of(snapshot, choice, Some(&was.survey))) };
    let added = survey.projects().filter(|config| !was.survey.is_project(config));
    let wanted = was.wanted.iter().chain(more).chain(added).cloned().collect();
    loaded(&was.shared, survey, wanted)
}

pub fn loaded(shared: &Rc<Shared>, survey: Rc<Survey>, wanted: BTreeSet<FilePath>) -> Rc<Loaded> {
    Rc::new(Loaded { shared: shared.clone(), steps: survey.schedule(&wanted), survey, wanted })
}

/// `main` is the compiler that a response names.
pub fn build(
    main: &Rc<Compiler>,
    loaded: &Rc<Loaded>,
    snapshot: &Snapshot,
    earlier: Option<&Earlier>,
) -> Result<Built> {
    let same =
        earlier.map(|it| it.solution).filter(|old| old.workspace.as_ref().is_some_and(|it| Rc::ptr_eq(it, loaded)));
    let order = same.map_or_else(|| Rc::new(loaded.survey.build_order().clone()), |old| old.order.clone());
    let mut solution = Solution::empty(main, &loaded.survey.choice.top.as_str().into(), snapshot, order);
    solution.workspace = Some(loaded.clone());
    let mut builder = Builder { loaded, snapshot, earlier, keeps_compilers: same.is_some(), carried: Errors::new() };
    let (mut all, mut plan) = (Vec::<Program>::new(), Plan::default());
    for step in &loaded.steps {
        let upstream: Vec<&Program> = all.iter().filter(|program| step.upstream.contains(program.config())).collect();
        let (mut program, job) = builder.plan(step, &upstream)?;
        program.output = output_of(step, &program, job.as_ref(), &solution)?;
        if step.role == Role::Checked {
            let has_errors = builder.carried.contains_key(&step.config.path);
            plan.jobs.extend(if has_errors { job } else { Some(narrow::whole_job(&program, "it is new".to_owned())) });
        }
        all.push(program);
    }
    for (program, step) in all.into_iter().zip(&loaded.steps) {
        match step.role {
            Role::Checked => solution.programs.push(program),
            Role::Printer => solution.printers.push(program),
        }
    }
    Ok(Built { solution, carried: builder.carried, plan })
}

struct Builder<'a> {
    loaded: &'a Loaded,
    snapshot: &'a Snapshot,
    earlier: Option<&'a Earlier<'a>>,
    /// Nothing was installed since the earlier solution.
    keeps_compilers: bool,
    carried: Errors,
}

impl Builder<'_> {
    fn plan(&mut self, step: &Step, upstream: &[&Program]) -> Result<(Program, Option<Job>)> {
        let (config, compilers) = (&step.config, &self.loaded.shared.compilers);
        let old = self.earlier.and_then(|it| Some((it, it.solution.program_or_printer(&config.path)?)));
        let compiler = match old {
            Some((_, old)) if self.keeps_compilers => old.view.compiler().clone(),
            _ => compilers.for_config(self.snapshot, &config.path)?,
        };
        compiler.note_config(config);
        let old = old.filter(|(_, old)| Rc::ptr_eq(old.view.compiler(), &compiler));
        let footprint = old.and_then(|(_, old)| old.snapshot.footprint()).unwrap_or_default();
        let snapshot = self.snapshot.with_generated(outputs_of(upstream)).with_footprint(Some(footprint));
        let setting = Setting { config, snapshot: &snapshot, upstream };
        let Some((earlier, old)) = old else {
            compilers.toolbox.announce(Loading::GoesOn);
            return Ok((link::open(&compiler, &setting)?, None));
        };
        let (program, job, carried) = follow(old, &setting, earlier)?;
        if step.role == Role::Checked && earlier.solution.program(&config.path).is_some() {
            self.carried.insert(config.path.clone(), carried);
        }
        Ok((program, job))
    }
}

fn output_of(step: &Step, program: &Program, job: Option<&Job>, solution: &Solution) -> Result<Option<Output>> {
    let build = step.build.as_ref().filter(|_| program.project.release.has_full_api());
    match build.map(|build| (build, &build.layout)) {
        Some((build, Layout::Bundled(entries))) => bundle::print(program, job, build, entries).map(Some),
        None if !step.is_referenced => Ok(None),
        _ => output::print(program, job, &solution.order).map(Some),
    }
}
