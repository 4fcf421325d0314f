//! An external checker as the engine sees it: one project, which is checked whole whenever its tree differs.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use serde_json::{Map, Value};

use super::checker::Checker;
use super::program::{Located, Program};
use super::runner::Installed;
use super::scan::Site;
use super::tool::{Report, Settings, Severity, Tool};
use super::tree::{Item, Kind, Tree};
use super::{node_modules, reports, settings, tools};
use crate::base::error::{Error, Result};
use crate::base::hash::mix;
use crate::base::path::{self, FilePath};
use crate::base::place::Place;
use crate::base::source::Source;
use crate::language::*;
use crate::protocol::{GapReason, Impact, Warning};
use crate::typescript::files::{is_component, is_typescript};
use crate::vfs::{Footprint, Overlay, Snapshot};

pub struct External {
    checker: Rc<Checker>,
}

impl External {
    /// `home` is the session's folder.
    pub fn new(Located { name, root, program, version }: Located, snapshot: &Snapshot, home: &str) -> Result<Self> {
        let site = Site::new(tools::named(&name)?, snapshot, &root, home);
        let prepare = site.tool.prepare.and_then(|(package, arguments)| {
            let dir = node_modules::package(snapshot, &root, package)?;
            Some((Program::of_package(snapshot, &dir, program.node.as_ref()?)?.0, arguments))
        });
        Ok(Self { checker: Rc::new(Checker::new(Installed { site, program, version, prepare })) })
    }
}

impl Language for External {
    fn open(&self, snapshot: &Snapshot) -> Result<Planned> {
        if !snapshot.is_disk() {
            self.checker.forget(); // Nothing that the tool remembers is to be leaned on.
        }
        let snapshot = snapshot.with_footprint(Some(Rc::new(Footprint::default())));
        let tree = self.checker.installed.site.scan(&snapshot);
        let checked = Rc::new(self.checker.checked_files(&tree)?);
        Ok(Project::new(&self.checker, snapshot, tree, checked).into_planned())
    }

    fn forget_checker(&self) {
        self.checker.forget();
    }
}

#[derive(Clone)]
struct Project {
    checker: Rc<Checker>,
    /// What stands for its config. A tool may have none, or share one with another, so this is no real file.
    key: FilePath,
    snapshot: Snapshot,
    tree: Rc<Tree>,
    settings: Settings,
    /// The sources whose errors the tool reports.
    checked: Rc<BTreeSet<FilePath>>,
    /// Its check met an error after which the tool checked no further.
    has_stopped: Cell<bool>,
    /// The warnings of its check, if this process ran that.
    lesser_reports: RefCell<Vec<Report>>,
}

impl Project {
    fn new(checker: &Rc<Checker>, snapshot: Snapshot, tree: Tree, checked: Rc<BTreeSet<FilePath>>) -> Self {
        let Site { tool, root, .. } = &checker.installed.site;
        Self {
            checker: checker.clone(),
            key: path::join(root, &format!("({})", tool.name)).into(),
            snapshot,
            settings: settings::read(tool, root, &tree),
            tree: Rc::new(tree),
            checked,
            has_stopped: Cell::new(false),
            lesser_reports: RefCell::default(),
        }
    }

    fn site(&self) -> &Site {
        &self.checker.installed.site
    }

    fn tool(&self) -> &'static Tool {
        self.site().tool
    }

    fn into_planned(self) -> Planned {
        // With no cost, all files fall to one worker. The tool could not check a share of them anyway.
        let check = |file: &FilePath| {
            let own = self.holds(file).then(|| file.clone());
            Check { file: file.clone(), own, cost: 0, reason: None, part: None }
        };
        let job = Job {
            project: self.key.clone(),
            scope: Scope::Everything { why: format!("{} decides for itself what to check again", self.tool().name) },
            checks: self.tree.sources().map(check).collect(),
            global_pass: GlobalPass::UnlessShared,
            skips_declarations: false,
            shares_cores: false,
            generated: Vec::new(),
        };
        Planned { model: Box::new(self), carried: Errors::new(), plan: Plan { jobs: vec![job] } }
    }

    fn holds(&self, file: &str) -> bool {
        self.checked.contains(file) && self.tree.kind(file) == Some(Kind::Source)
    }

    /// `snapshot` as this project reads it, and its tree.
    fn follow(&self, snapshot: &Snapshot) -> (Snapshot, Tree) {
        let snapshot = snapshot.with_footprint(self.snapshot.footprint());
        let changes = snapshot.changes_since(&self.snapshot.with_footprint(None));
        let tree = self.site().follow(&self.tree, &changes, &snapshot);
        (snapshot, tree)
    }

    /// Equal in every checkout.
    fn portable_hash(&self, place: &Place, is_counted: impl Fn(&Item) -> bool) -> u64 {
        let items = self.tree.items.iter().filter(|(_, item)| is_counted(item));
        let portable = |(at, item): (&FilePath, &Item)| match item {
            Item::File(Kind::Installed, text) => mix((place.portable(at), place.portable(&text.text))),
            Item::File(..) => mix((place.portable(at), item.hash())),
            _ => mix(place.portable(at)),
        };
        mix(items.map(portable).collect::<Vec<_>>())
    }
}

impl Model for Project {
    fn plan(&self, errors: &Errors, to: &Snapshot, _reasons: Reasons) -> Result<Planned> {
        let (snapshot, tree) = self.follow(to);
        if tree.hash_of(|_| true) == self.tree.hash_of(|_| true) {
            let model = Box::new(Self { snapshot, ..self.clone() });
            let own = errors.get(&self.key).map(|errors| (self.key.clone(), errors.clone()));
            return Ok(Planned { model, carried: own.into_iter().collect(), plan: Plan::default() });
        }
        let has_new_source = tree.sources().any(|file| self.tree.kind(file).is_none());
        let checked = if has_new_source || tree.setup() != self.tree.setup() {
            Rc::new(self.checker.checked_files(&tree)?)
        } else {
            self.checked.clone()
        };
        Ok(Self::new(&self.checker, snapshot, tree, checked).into_planned())
    }

    fn run(&self, job: &Job, snapshot: &Snapshot) -> Result<Vec<Found>> {
        if job.checks.is_empty() {
            return Ok(Vec::new());
        }
        let tree = Rc::new(self.follow(snapshot).1);
        let counts_warnings = (self.tool().fails_on_warnings)(&self.settings);
        let is_error = |report: &Report| counts_warnings || report.severity != Severity::Warning;
        let (errors, lesser) = self.checker.check(&tree)?.into_iter().partition(is_error);
        self.lesser_reports.replace(lesser);
        Ok(reports::place(self.tool(), errors, &tree, snapshot))
    }

    fn review(&self, _job: &Job, found: Vec<Found>, _earlier: &ProjectErrors) -> Review {
        let is_fatal = |it: &Finding| it.stage == Stage::Syntax && !(self.tool().is_syntax_error)(&it.code);
        self.has_stopped.set(found.iter().any(|it| is_fatal(&it.finding)));
        Review::Accept(found)
    }

    fn settle(&mut self) {}

    fn free_checkers(&self) -> Result<()> {
        Ok(())
    }

    fn warm_up(&self) -> Result<()> {
        if self.tool().server.is_some() {
            self.checker.check(&self.tree)?;
        }
        Ok(())
    }

    fn release_views(&self) {}

    fn fingerprint(&self) -> u64 {
        mix((&self.key, &self.checker.installed.version, self.tree.hash_of(|_| true)))
    }

    fn portable_fingerprint(&self, place: &Place) -> u64 {
        mix((self.name(), &self.checker.installed.version, self.portable_hash(place, |_| true)))
    }

    fn projects(&self) -> BTreeMap<FilePath, ProjectInfo> {
        let roots = self.checked.iter().filter(|file| self.holds(file)).cloned().collect();
        BTreeMap::from([(self.key.clone(), ProjectInfo { options: self.settings.clone(), roots })])
    }

    fn checked_files(&self, _project: &str) -> Vec<FilePath> {
        self.tree.sources().cloned().collect()
    }

    fn require_inputs(&self) -> Result<()> {
        if self.file_count() > 0 {
            return Ok(());
        }
        Err(Error::NothingToCheck { checker: self.tool().name, folder: self.site().root.clone() })
    }

    fn file_count(&self) -> u32 {
        self.checked.iter().filter(|file| self.holds(file)).count() as u32
    }

    fn texts(&self) -> BTreeMap<FilePath, Source> {
        let own = self.tree.files().filter(|(_, kind, _)| *kind != Kind::Installed);
        own.map(|(file, _, text)| (file.clone(), text.clone())).collect()
    }

    fn workspace(&self) -> String {
        self.site().top.clone()
    }

    fn holders(&self, file: &str) -> Vec<FilePath> {
        self.holds(file).then(|| self.key.clone()).into_iter().collect()
    }

    fn reads(&self, file: &str) -> bool {
        self.holds(file) || matches!(self.tree.kind(file), Some(Kind::Config | Kind::Data))
    }

    fn could_read(&self, file: &str) -> bool {
        self.tool().kind_of(file).is_some()
            || matches!(path::extension(file), "json" | "toml")
            || self.snapshot.was_read(file)
    }

    fn coverage(&self, file: &str) -> Coverage {
        let family = self.tool().family;
        if family.lists_dependencies(file) {
            let message = "it changes the dependencies, and was checked against the installed ones: install them, and check again";
            Coverage::Gap(GapReason::DependenciesChanged, message)
        } else if self.has_stopped.get() && self.reads(file) {
            let message =
                "the checker stops at an error, and checks nothing beyond it: mend that error, and check again";
            Coverage::Gap(GapReason::ConfigBroken, message)
        } else if self.reads(file) {
            Coverage::Checked
        } else if self.tool().kind_of(file) == Some(Kind::Source) && family.expects_check(file) {
            let message = "the checker's settings leave this file out: check its path, or include it there";
            Coverage::Gap(GapReason::NoProject, message)
        } else if is_typescript(file) {
            Coverage::Gap(GapReason::NoProject, "no checker of this session reads TypeScript: run its own checker")
        } else if is_component(file) {
            let message = "no checker of this session reads such a component: run its own checker";
            Coverage::Gap(GapReason::UnsupportedLanguage, message)
        } else {
            Coverage::Irrelevant
        }
    }

    fn digest(&self, file: &str, text: &Source) -> Option<u64> {
        self.tool().family.digest(file, text)
    }

    fn is_own_folder(&self, dir: &str) -> bool {
        self.site().is_own_folder(&self.snapshot, dir)
    }

    fn manifests(&self, top: &str) -> Vec<FilePath> {
        let folders = path::ancestors(&self.site().root).take_while(|dir| dir.len() >= top.len());
        let names = self.tool().family.manifest_names();
        folders.flat_map(|dir| names.iter().map(move |name| path::join(dir, name).into())).collect()
    }

    fn installation(&self) -> u64 {
        self.tree.hash_of(Item::is_installed)
    }

    fn installed_contents(&self, place: &Place) -> u64 {
        self.portable_hash(place, Item::is_installed)
    }

    fn name(&self) -> String {
        let Site { root, top, .. } = self.site();
        format!("{} in {}", self.tool().name, path::below(top, root).unwrap_or("."))
    }

    fn misses_removed_package(&self, _file: &str, _findings: &Findings, _later: &Snapshot) -> bool {
        false
    }

    fn configs_with_own_options(&self, other: &Snapshot, projects: &BTreeMap<FilePath, Map<String, Value>>) -> Overlay {
        let Some(theirs) = projects.get(&self.key) else { return Overlay::new() };
        let differing =
            theirs.keys().chain(self.settings.keys()).filter(|it| theirs.get(*it) != self.settings.get(*it));
        let files = differing.map(|name| other.peek(&path::resolve(&self.site().root, name)).0);
        files.map(|file| (file.as_str().into(), self.tree.text(&file).cloned())).collect()
    }

    /// Nothing here knows which of a tool's settings are the stricter, so any change is reported.
    fn is_looser_than(&self, project: &str, options: &Map<String, Value>) -> bool {
        project == &*self.key && *options != self.settings
    }

    fn checks_less(&self, was: &str, now: &str) -> bool {
        let was_source = self.tool().kind_of(was) == Some(Kind::Source);
        let loses_code = path::extension(was) == "py" && path::extension(now) == "pyi";
        was_source && (self.has_stopped.get() || !self.holds(now) || loses_code)
    }

    fn abandoned_output(&self, _project: &str, _options: &Map<String, Value>) -> Option<FilePath> {
        None
    }

    fn syntax(&self) -> Box<dyn Syntax + '_> {
        self.tool().family.syntax()
    }

    fn warnings(&self, changed: &[&FilePath], _findings: &Findings) -> Vec<Warning> {
        let lesser = self.lesser_reports.borrow();
        let warning = |file: &&FilePath| {
            let in_file = lesser.iter().filter(|report| report.file.as_deref() == Some(file));
            let codes: BTreeSet<&str> = in_file.map(|report| &*report.code).collect();
            let (name, codes) = (self.tool().name, codes.into_iter().collect::<Vec<_>>().join(", "));
            let message = format!("{name} has warnings about {file} ({codes}), which can fail its own command");
            (!codes.is_empty()).then(|| Warning::new("checker_warnings", message))
        };
        changed.iter().filter_map(warning).collect()
    }

    fn impact(&self, change: &SinceBaseline) -> Result<Impact> {
        let touched_files = change.texts.keys().map(|file| file.to_string()).collect();
        Ok(Impact { touched_files, ..Impact::default() })
    }

    fn propose(&self, _error: &Finding, _source: FixSource, _workspace: &str) -> Result<Proposals> {
        Ok(Proposals::default())
    }

    fn reach(&self, _request: ReachRequest) -> Result<Option<Reach>> {
        Ok(None)
    }
}
