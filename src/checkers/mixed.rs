//! Several languages as one. Each keeps its own projects, and a question about a file goes to those that read its kind.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::rc::Rc;

use serde_json::{Map, Value};

use crate::base::error::Result;
use crate::base::hash::mix;
use crate::base::path::FilePath;
use crate::base::place::Place;
use crate::base::source::Source;
use crate::language::*;
use crate::protocol::{Gap, GapReason, Impact, Reason, SuppressionKind, Warning};
use crate::vfs::{Overlay, Snapshot};

/// Only the first can load projects on demand, offer fixes, or tell what a change reaches.
#[derive(Clone)]
pub struct Mixed(Rc<[Box<dyn Language>]>);

impl Mixed {
    pub fn of(mut languages: Vec<Box<dyn Language>>) -> Box<dyn Language> {
        if languages.len() == 1 { languages.remove(0) } else { Box::new(Self(languages.into())) }
    }

    fn join(&self, each: impl Iterator<Item = Result<Planned>>) -> Result<Planned> {
        let (mut parts, mut carried, mut plan) = (Vec::new(), Errors::new(), Plan::default());
        for planned in each {
            let planned = planned?;
            parts.push(planned.model.into());
            carried.extend(planned.carried);
            plan.jobs.extend(planned.plan.jobs);
        }
        Ok(Planned { model: Box::new(Models { languages: self.clone(), parts }), carried, plan })
    }
}

impl Language for Mixed {
    fn open(&self, snapshot: &Snapshot) -> Result<Planned> {
        self.join(self.0.iter().map(|language| language.open(snapshot)))
    }

    fn forget_checker(&self) {
        self.0.iter().for_each(|language| language.forget_checker());
    }
}

struct Models {
    languages: Mixed,
    parts: Vec<Rc<dyn Model>>,
}

impl Models {
    fn all(&self) -> impl Iterator<Item = &dyn Model> {
        self.parts.iter().map(|part| &**part)
    }

    fn first(&self) -> &dyn Model {
        &*self.parts[0]
    }

    fn first_of(model: &dyn Model) -> &dyn Model {
        (model as &dyn Any).downcast_ref::<Self>().expect("a model descends from one of its own language").first()
    }

    fn lazy(&self) -> &dyn OnDemand {
        self.first().on_demand().expect("only then is this model asked")
    }

    /// The first can be asked about a project that it has not loaded, and so gets all that are not another's.
    fn owner(&self, project: &str) -> &dyn Model {
        self.all().skip(1).find(|part| part.projects().contains_key(project)).unwrap_or(self.first())
    }

    /// Those that hold the file; else those whose language it is in; else all.
    fn concerned_with(&self, file: &str) -> Vec<&dyn Model> {
        let holders: Vec<_> = self.all().filter(|part| !part.holders(file).is_empty()).collect();
        let speakers = || self.all().filter(|part| part.syntax().is_source(file)).collect::<Vec<_>>();
        let found = if holders.is_empty() { speakers() } else { holders };
        if found.is_empty() { self.all().collect() } else { found }
    }

    fn hash(&self, of_part: impl Fn(&dyn Model) -> u64) -> u64 {
        mix(self.all().map(of_part).collect::<Vec<_>>())
    }
}

impl Model for Models {
    fn plan(&self, errors: &Errors, to: &Snapshot, reasons: Reasons) -> Result<Planned> {
        self.languages.join(self.all().map(|part| part.plan(errors, to, reasons)))
    }

    fn on_demand(&self) -> Option<&dyn OnDemand> {
        self.first().on_demand().map(|_| self as &dyn OnDemand)
    }

    fn run(&self, job: &Job, snapshot: &Snapshot) -> Result<Vec<Found>> {
        self.owner(&job.project).run(job, snapshot)
    }

    fn review(&self, job: &Job, found: Vec<Found>, earlier: &ProjectErrors) -> Review {
        self.owner(&job.project).review(job, found, earlier)
    }

    fn review_step(&self, step: &Job, found: Vec<Found>, earlier: &ProjectErrors) -> Option<Vec<Found>> {
        self.owner(&step.project).review_step(step, found, earlier)
    }

    fn forget_origin(&self) {
        self.all().for_each(Model::forget_origin);
    }

    fn settle(&mut self) {
        // One that is shared has come from a model that was settled.
        self.parts.iter_mut().filter_map(Rc::get_mut).for_each(Model::settle);
    }

    fn free_checkers(&self) -> Result<()> {
        self.all().try_for_each(Model::free_checkers)
    }

    fn warm_up(&self) -> Result<()> {
        self.all().try_for_each(Model::warm_up)
    }

    fn release_views(&self) {
        self.all().for_each(Model::release_views);
    }

    fn fingerprint(&self) -> u64 {
        self.hash(Model::fingerprint)
    }

    fn portable_fingerprint(&self, place: &Place) -> u64 {
        self.hash(|part| part.portable_fingerprint(place))
    }

    fn projects(&self) -> BTreeMap<FilePath, ProjectInfo> {
        self.all().flat_map(Model::projects).collect()
    }

    fn checked_files(&self, project: &str) -> Vec<FilePath> {
        self.owner(project).checked_files(project)
    }

    fn require_inputs(&self) -> Result<()> {
        self.all().try_for_each(Model::require_inputs)
    }

    fn file_count(&self) -> u32 {
        self.all().map(Model::file_count).sum()
    }

    fn texts(&self) -> BTreeMap<FilePath, Source> {
        self.all().flat_map(Model::texts).collect()
    }

    fn workspace(&self) -> String {
        self.first().workspace()
    }

    fn holders(&self, file: &str) -> Vec<FilePath> {
        self.all().flat_map(|part| part.holders(file)).collect()
    }

    fn reads(&self, file: &str) -> bool {
        self.concerned_with(file).iter().any(|part| part.reads(file))
    }

    fn could_read(&self, file: &str) -> bool {
        self.all().any(|part| part.could_read(file))
    }

    fn coverage(&self, file: &str) -> Coverage {
        let weight = |coverage: &Coverage| match coverage {
            Coverage::Irrelevant => 0,
            Coverage::Checked => 1,
            // Another one may know the language, and then has the truer reason.
            Coverage::Gap(GapReason::UnsupportedLanguage, _) => 2,
            Coverage::Gap(..) => 3,
        };
        let each = self.concerned_with(file).into_iter().map(|part| part.coverage(file));
        each.max_by_key(weight).unwrap_or(Coverage::Irrelevant)
    }

    fn digest(&self, file: &str, text: &Source) -> Option<u64> {
        // To a language that does not know a manifest, all of its text matters.
        let mut each = self.all().map(|part| part.digest(file, text));
        each.find(|digest| *digest != Some(text.hash)).unwrap_or(Some(text.hash))
    }

    fn is_own_folder(&self, dir: &str) -> bool {
        self.all().all(|part| part.is_own_folder(dir))
    }

    fn manifests(&self, top: &str) -> Vec<FilePath> {
        self.all().flat_map(|part| part.manifests(top)).collect()
    }

    fn installation(&self) -> u64 {
        self.hash(Model::installation)
    }

    fn installed_contents(&self, place: &Place) -> u64 {
        self.hash(|part| part.installed_contents(place))
    }

    fn name(&self) -> String {
        self.all().map(Model::name).collect::<Vec<_>>().join(", ")
    }

    fn misses_removed_package(&self, file: &str, findings: &Findings, later: &Snapshot) -> bool {
        self.all().any(|part| part.misses_removed_package(file, findings, later))
    }

    fn configs_with_own_options(&self, other: &Snapshot, projects: &BTreeMap<FilePath, Map<String, Value>>) -> Overlay {
        self.all().flat_map(|part| part.configs_with_own_options(other, projects)).collect()
    }

    fn is_looser_than(&self, project: &str, options: &Map<String, Value>) -> bool {
        self.all().any(|part| part.is_looser_than(project, options))
    }

    fn checks_less(&self, was: &str, now: &str) -> bool {
        let is_held = !self.holders(now).is_empty();
        self.concerned_with(if is_held { now } else { was }).iter().any(|part| part.checks_less(was, now))
    }

    fn abandoned_output(&self, project: &str, options: &Map<String, Value>) -> Option<FilePath> {
        self.owner(project).abandoned_output(project, options)
    }

    fn syntax(&self) -> Box<dyn Syntax + '_> {
        Box::new(Syntaxes(self.all().map(Model::syntax).collect()))
    }

    fn warnings(&self, changed: &[&FilePath], findings: &Findings) -> Vec<Warning> {
        self.all().flat_map(|part| part.warnings(changed, findings)).collect()
    }

    fn impact(&self, change: &SinceBaseline) -> Result<Impact> {
        self.first().impact(&SinceBaseline { disk: Self::first_of(change.disk), ..*change })
    }

    fn propose(&self, error: &Finding, source: FixSource, workspace: &str) -> Result<Proposals> {
        self.first().propose(error, source, workspace)
    }

    fn reach(&self, request: ReachRequest) -> Result<Option<Reach>> {
        let is_anothers = |file: &FilePath| self.all().skip(1).any(|part| part.reads(file));
        if request.changed.iter().any(is_anothers) { Ok(None) } else { self.first().reach(request) }
    }
}

/// The others are loaded from the start.
impl OnDemand for Models {
    fn configs(&self) -> BTreeSet<FilePath> {
        self.lazy().configs()
    }

    fn unloaded(&self, configs: BTreeSet<FilePath>) -> BTreeSet<FilePath> {
        self.lazy().unloaded(configs)
    }

    fn reached_by(&self, later: &dyn Model) -> BTreeSet<FilePath> {
        self.lazy().reached_by(Self::first_of(later))
    }

    fn readers_of(&self, files: &BTreeSet<&str>) -> BTreeSet<FilePath> {
        self.lazy().readers_of(files)
    }

    fn packages_reached(&self, changed: &BTreeSet<FilePath>) -> BTreeMap<String, Vec<FilePath>> {
        self.lazy().packages_reached(changed)
    }

    fn load(&self, configs: &BTreeSet<FilePath>, errors: &Errors) -> Result<Planned> {
        let Planned { model, mut carried, plan } = self.lazy().load(configs, errors)?;
        let others = self.all().skip(1).flat_map(|part| part.projects().into_keys());
        carried.extend(others.filter_map(|project| Some((project.clone(), errors.get(&project)?.clone()))));
        let parts = [model.into()].into_iter().chain(self.parts[1..].iter().cloned()).collect();
        Ok(Planned { model: Box::new(Self { languages: self.languages.clone(), parts }), carried, plan })
    }

    fn load_afresh(&self, snapshot: &Snapshot) -> Result<Planned> {
        let others = self.languages.0[1..].iter().map(|language| language.open(snapshot));
        self.languages.join([self.lazy().load_afresh(snapshot)].into_iter().chain(others))
    }

    fn alone(&self, project: &str) -> Option<(Snapshot, Box<dyn Model>)> {
        self.lazy().alone(project)
    }

    fn follows(&self, file: &str) -> bool {
        self.lazy().follows(file) || self.all().skip(1).any(|part| part.reads(file))
    }

    fn obey_settings(&self, texts: &BTreeMap<FilePath, Source>) -> Result<bool> {
        self.lazy().obey_settings(texts)
    }

    fn stale_outputs(&self, changed: &Texts) -> Vec<Gap> {
        self.lazy().stale_outputs(changed)
    }

    fn explain(&self) -> Vec<Reason> {
        self.lazy().explain()
    }

    fn announce(&self, loading: Loading) {
        self.lazy().announce(loading);
    }
}

struct Syntaxes<'a>(Vec<Box<dyn Syntax + 'a>>);

impl Syntaxes<'_> {
    fn of(&self, file: &str) -> &dyn Syntax {
        &**self.0.iter().find(|syntax| syntax.is_source(file)).unwrap_or(&self.0[0])
    }
}

impl Syntax for Syntaxes<'_> {
    fn is_source(&self, file: &str) -> bool {
        self.of(file).is_source(file)
    }

    fn can_opt_in(&self, file: &str) -> bool {
        self.of(file).can_opt_in(file)
    }

    fn outline(&self, file: &str, text: &str) -> Outline {
        self.of(file).outline(file, text)
    }

    fn has_listed_marker(&self, file: &str, text: &str, is_wanted: &dyn Fn(&Range<usize>) -> bool) -> bool {
        self.of(file).has_listed_marker(file, text, is_wanted)
    }

    fn complaint(&self, finding: &Finding) -> Complaint {
        self.of(finding.place()).complaint(finding)
    }

    fn may_add_suppression(&self, edit: &Edit) -> Suspicion {
        self.of(edit.file).may_add_suppression(edit)
    }

    fn can_silence(&self, kind: SuppressionKind, finding: &Finding) -> bool {
        self.of(finding.place()).can_silence(kind, finding)
    }
}
