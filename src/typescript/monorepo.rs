//! A workspace as the engine sees it: a language whose projects load when a change first reaches them.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::build::Earlier;
use super::build_workspace::{build, loaded, loaded_after};
use super::compiler::Compiler;
use super::compilers::Compilers;
use super::manifest::MANIFEST;
use super::model::planned;
use super::reached;
use super::solution::{Shared, Solution};
use super::workspace::{Settings, Survey, Target};
use crate::base::error::Result;
use crate::base::path::{self, FilePath};
use crate::base::source::Source;
use crate::language::*;
use crate::protocol::{Gap, Reason};
use crate::vfs::Snapshot;

pub struct Monorepo {
    shared: Rc<Shared>,
    main: Rc<Compiler>,
}

impl Monorepo {
    pub fn new(compilers: Compilers, target: &Target, disk: &Snapshot) -> Result<Self> {
        let main = compilers.for_config(disk, &target.main_config)?;
        Ok(Self { shared: Rc::new(Shared { compilers, choice: target.choice(disk)?.into() }), main })
    }
}

impl Language for Monorepo {
    fn open(&self, snapshot: &Snapshot) -> Result<Planned> {
        let survey = Survey::of(snapshot, self.shared.choice.borrow().clone(), None);
        build(&self.main, &loaded(&self.shared, Rc::new(survey), BTreeSet::new()), snapshot, None).map(planned)
    }

    fn forget_checker(&self) {
        self.shared.compilers.forget_views();
    }
}

impl OnDemand for Solution {
    fn configs(&self) -> BTreeSet<FilePath> {
        self.loaded().survey.projects().cloned().collect()
    }

    fn unloaded(&self, mut configs: BTreeSet<FilePath>) -> BTreeSet<FilePath> {
        let loaded = self.loaded();
        configs.retain(|config| !loaded.wanted.contains(config) && loaded.survey.knows(config));
        configs
    }

    fn reached_by(&self, later: &dyn Model) -> BTreeSet<FilePath> {
        let later: &Self = (later as &dyn Any).downcast_ref().expect("a model descends from one of its own language");
        reached::by_types([self, later], [&self.loaded().survey, &later.loaded().survey])
    }

    fn readers_of(&self, files: &BTreeSet<&str>) -> BTreeSet<FilePath> {
        self.loaded().survey.readers_of(files)
    }

    fn packages_reached(&self, changed: &BTreeSet<FilePath>) -> BTreeMap<String, Vec<FilePath>> {
        let survey = &self.loaded().survey;
        let projects_of = |dir: &str| survey.projects().filter(|it| survey.package_of(it) == dir).cloned().collect();
        survey.packages_reached(changed.iter()).into_iter().map(|dir| (dir.to_owned(), projects_of(dir))).collect()
    }

    fn load(&self, configs: &BTreeSet<FilePath>, errors: &Errors) -> Result<Planned> {
        let earlier = Earlier { solution: self, errors, reasons: Reasons::Unwanted };
        build(&self.compiler, &loaded_after(self, &self.snapshot, configs), &self.snapshot, Some(&earlier)).map(planned)
    }

    fn load_afresh(&self, snapshot: &Snapshot) -> Result<Planned> {
        build(&self.compiler, &loaded_after(self, snapshot, &BTreeSet::new()), snapshot, None).map(planned)
    }

    fn alone(&self, project: &str) -> Option<(Snapshot, Box<dyn Model>)> {
        let program = self.program(project)?;
        let mut alone = Self::empty(program.view.compiler(), program.config(), &program.snapshot, self.order.clone());
        alone.programs.push(program.clone());
        Some((program.snapshot.clone(), Box::new(alone)))
    }

    fn follows(&self, file: &str) -> bool {
        self.loaded().survey.follows(file)
    }

    fn obey_settings(&self, texts: &BTreeMap<FilePath, Source>) -> Result<bool> {
        let loaded = self.loaded();
        let settings = Settings::read(&self.root, texts.get(&*path::join(&self.root, MANIFEST)))?;
        let differ = settings != loaded.survey.choice.settings;
        loaded.shared.choice.borrow_mut().settings = settings;
        Ok(differ)
    }

    fn stale_outputs(&self, changed: &Texts) -> Vec<Gap> {
        reached::stale_outputs(self, self.loaded(), changed)
    }

    fn explain(&self) -> Vec<Reason> {
        let survey = &self.loaded().survey;
        let state = |config: &FilePath| match self.program(config) {
            Some(program) => format!("a project, judged by TypeScript {}", program.project.release.version),
            None => "a project that no change has reached".to_owned(),
        };
        let projects = survey.projects().map(|config| (config, state(config)));
        let others = survey.left_out().iter().map(|(config, why)| (config, format!("no project: {why}")));
        projects.chain(others).map(|(config, reason)| Reason { file: config.to_string(), reason }).collect()
    }

    fn announce(&self, loading: Loading) {
        self.loaded().shared.compilers.toolbox.announce(loading);
    }
}
