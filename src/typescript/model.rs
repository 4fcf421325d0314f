//! TypeScript as the engine sees it. Each answer comes from the module that has that job.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::FxHashSet;
use serde_json::{Map, Value};

use super::build::{Built, Earlier, build};
use super::checker::Checker;
use super::compiler::Compiler;
use super::files::{is_followed, may_import};
use super::outline::TypeScriptSyntax;
use super::program::Program;
use super::release::Release;
use super::solution::Solution;
use super::{
    build_workspace, coverage, heap, impact, narrow, options, output, packages, portable, repair, run, same_options,
};
use crate::base::error::{Error, Result};
use crate::base::hash::mix;
use crate::base::path::FilePath;
use crate::base::place::Place;
use crate::base::source::Source;
use crate::language::*;
use crate::protocol::{Impact, Warning};
use crate::vfs::{Overlay, Snapshot};

#[derive(Clone)]
pub struct TypeScript {
    compiler: Rc<Compiler>,
    config: FilePath,
}

impl TypeScript {
    pub fn new(checker: Box<dyn Checker>, version: &str, config: FilePath) -> Self {
        Self { compiler: Rc::new(Compiler::new(checker, Release::of(version), Rc::default())), config }
    }

    /// Lays these over the `compilerOptions` of every project.
    pub fn overriding(self, options: Map<String, Value>) -> Self {
        self.compiler.rewriter.overrides.replace(options);
        self
    }
}

impl Language for TypeScript {
    fn open(&self, snapshot: &Snapshot) -> Result<Planned> {
        self.compiler.guess_heap(|| heap::guess(snapshot, &self.config));
        let built = build(&self.compiler, &self.config, snapshot, None)?;
        if heap::is_far_from_small(&built.solution) {
            self.compiler.tighten_heap();
        }
        Ok(planned(built))
    }

    fn forget_checker(&self) {
        self.compiler.forget_views();
    }
}

pub(super) fn planned(Built { solution, carried, plan }: Built) -> Planned {
    Planned { model: Box::new(solution), carried, plan }
}

impl Model for Solution {
    fn plan(&self, errors: &Errors, to: &Snapshot, reasons: Reasons) -> Result<Planned> {
        let earlier = Earlier { solution: self, errors, reasons };
        if self.workspace.is_none() {
            return build(&self.compiler, &self.root, to, Some(&earlier)).map(planned);
        }
        let loaded = build_workspace::loaded_after(self, to, &BTreeSet::new());
        build_workspace::build(&self.compiler, &loaded, to, Some(&earlier)).map(planned)
    }

    fn on_demand(&self) -> Option<&dyn OnDemand> {
        self.workspace.as_ref().map(|_| self as &dyn OnDemand)
    }

    fn run(&self, job: &Job, snapshot: &Snapshot) -> Result<Vec<Found>> {
        run::run(self, job, snapshot)
    }

    fn review(&self, job: &Job, found: Vec<Found>, earlier: &ProjectErrors) -> Review {
        narrow::review(self.program(&job.project).expect("its own job"), job, found, earlier)
    }

    fn review_step(&self, step: &Job, found: Vec<Found>, earlier: &ProjectErrors) -> Option<Vec<Found>> {
        narrow::review_step(self.program(&step.project)?, step, found, earlier)
    }

    fn forget_origin(&self) {
        for program in self.all_programs() {
            program.view.forget_origin();
        }
    }

    fn settle(&mut self) {
        for program in self.programs.iter_mut().chain(&mut self.printers) {
            program.graph.settle();
        }
    }

    fn free_checkers(&self) -> Result<()> {
        self.all_programs().try_for_each(|program| program.view.free_checker())
    }

    fn warm_up(&self) -> Result<()> {
        // Most projects of a workspace are never edited.
        if !self.compiler.release.has_full_api() || self.workspace.is_some() {
            return Ok(());
        }
        self.programs.iter().try_for_each(|program| program.view.warm_up())
    }

    fn release_views(&self) {
        for program in self.all_programs() {
            program.view.release();
        }
    }

    fn fingerprint(&self) -> u64 {
        let Some(survey) = self.survey() else { return Solution::fingerprint(self) };
        let texts: Vec<_> =
            survey.files().map(|file| (file, self.snapshot.peek_text(file).map(|it| it.hash))).collect();
        mix((texts, survey.projects().collect::<Vec<_>>(), packages::installation(self)))
    }

    fn portable_fingerprint(&self, place: &Place) -> u64 {
        portable::fingerprint(self, place)
    }

    fn projects(&self) -> BTreeMap<FilePath, ProjectInfo> {
        let info = |Program { project, graph, .. }: &Program| ProjectInfo {
            options: project.listing.options.clone(),
            roots: project.listing.roots.iter().filter_map(|root| Some(graph.get(root)?.real.clone())).collect(),
        };
        self.programs.iter().map(|program| (program.config().clone(), info(program))).collect()
    }

    fn checked_files(&self, project: &str) -> Vec<FilePath> {
        self.program(project).map(|program| program.checked_files().cloned().collect()).unwrap_or_default()
    }

    fn require_inputs(&self) -> Result<()> {
        if let Some(survey) = self.survey() {
            return survey.projects().next().map(drop).ok_or_else(|| Error::NoProjects(self.root.to_string()));
        }
        let has_inputs =
            |program: &Program| program.project.listing.roots.iter().any(|root| program.graph.get(root).is_some());
        // In a cycle of references each project takes its own sources for another's. The cycle is the error to report.
        if self.order.cycle.is_some() || self.programs.iter().any(has_inputs) {
            return Ok(());
        }
        Err(match self.snapshot.unreadable().pop_first() {
            Some((file, cause)) => Error::io("read", &*file, cause),
            None => Error::NoInputs(self.root.to_string()),
        })
    }

    fn file_count(&self) -> u32 {
        if let Some(survey) = self.survey() {
            return survey.files().filter(|file| may_import(file)).count() as u32;
        }
        self.own_modules().map(|module| &module.real).collect::<FxHashSet<_>>().len() as u32
    }

    fn texts(&self) -> BTreeMap<FilePath, Source> {
        Solution::texts(self)
    }

    fn workspace(&self) -> String {
        packages::workspace(self)
    }

    fn holders(&self, file: &str) -> Vec<FilePath> {
        self.programs.iter().filter(|program| program.module_at(file).is_some()).map(|it| it.config().clone()).collect()
    }

    fn reads(&self, file: &str) -> bool {
        coverage::reads(self, file)
    }

    fn could_read(&self, file: &str) -> bool {
        is_followed(file) || self.snapshot.was_read(file)
    }

    fn coverage(&self, file: &str) -> Coverage {
        coverage::coverage(self, file)
    }

    fn digest(&self, file: &str, text: &Source) -> Option<u64> {
        coverage::digest(file, text)
    }

    fn is_own_folder(&self, dir: &str) -> bool {
        coverage::is_own_folder(self, dir)
    }

    fn manifests(&self, top: &str) -> Vec<FilePath> {
        packages::manifests(self, top)
    }

    fn installation(&self) -> u64 {
        packages::installation(self)
    }

    fn installed_contents(&self, place: &Place) -> u64 {
        packages::installed_contents(self, place)
    }

    fn name(&self) -> String {
        packages::name(self)
    }

    fn misses_removed_package(&self, file: &str, findings: &Findings, later: &Snapshot) -> bool {
        packages::misses_removed(self, file, findings, later)
    }

    fn configs_with_own_options(&self, other: &Snapshot, projects: &BTreeMap<FilePath, Map<String, Value>>) -> Overlay {
        same_options::configs_for(self, other, projects)
    }

    fn is_looser_than(&self, project: &str, before: &Map<String, Value>) -> bool {
        let Some(Program { project, .. }) = self.program(project) else { return false };
        project.listing.options != *before && options::loosens(before, &project.listing.options, project.release.major)
    }

    fn checks_less(&self, was: &str, now: &str) -> bool {
        coverage::checks_less(self, was, now)
    }

    fn abandoned_output(&self, project: &str, options: &Map<String, Value>) -> Option<FilePath> {
        output::abandoned(&self.programs, project, options)
    }

    fn syntax(&self) -> Box<dyn Syntax + '_> {
        Box::new(TypeScriptSyntax::new(self).remembering(self.compiler.known_aliases.clone()))
    }

    fn warnings(&self, changed: &[&FilePath], findings: &Findings) -> Vec<Warning> {
        let mut warnings: Vec<_> =
            changed.iter().flat_map(|file| packages::not_installed(self, file, findings)).collect();
        for program in self.programs.iter().filter(|_| self.workspace.is_some()) {
            let notes = self.loaded().shared.compilers.notes_on(program.config());
            warnings.extend(notes.into_iter().filter(|note| !warnings.contains(note)).collect::<Vec<_>>());
        }
        if let Some(program) = self.programs.iter().find(|program| !program.stand_ins.is_empty()) {
            let message = format!(
                "TypeScript {} cannot print declarations, so the sources of referenced projects stand in for their output, \
                 and `tsc -b` can differ: use 7.1 or later",
                program.project.release.version
            );
            warnings.push(Warning::new("sources_stand_in", message));
        }
        warnings
    }

    fn impact(&self, change: &SinceBaseline) -> Result<Impact> {
        let disk: &dyn Any = change.disk;
        impact::impact(disk.downcast_ref().expect("a model descends from one of its own language"), self, change)
    }

    fn propose(&self, error: &Finding, source: FixSource, workspace: &str) -> Result<Proposals> {
        repair::propose(self, error, source, workspace)
    }

    fn reach(&self, request: ReachRequest) -> Result<Option<Reach>> {
        impact::reach(self, request)
    }
}
