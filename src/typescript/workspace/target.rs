//! What a session is opened on: one tsconfig, or a workspace.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::discovery::{declared_packages, discover};
use super::package::{Package, config_at};
use super::settings::{self, Settings};
use super::survey::Choice;
use super::tree::Tree;
use crate::base::error::{Error, Result};
use crate::base::path::{self, FilePath};
use crate::typescript::config::{BuildOrder, find_config};
use crate::typescript::manifest::MANIFEST;
use crate::vfs::{Entry, Snapshot};

#[derive(Deserialize, TS)]
pub struct Opening {
    /// The absolute paths that the caller gave, each of a config or a folder.
    pub projects: Vec<String>,
    /// Where to look if there is none.
    pub cwd: String,
    pub workspace: Wish,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Wish {
    Always,
    /// Unless the nearest tsconfig and its references are all that the workspace has.
    IfLarger,
    /// Only where no tsconfig is named or near.
    IfNoConfig,
}

#[derive(Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Target {
    /// The tsconfig, or the top folder of a workspace.
    pub project: String,
    pub is_workspace: bool,
    /// The projects of a workspace, where the caller has named them.
    pub configs: Vec<FilePath>,
    /// The config whose compiler a response names.
    pub main_config: FilePath,
    /// The folder of the nearest tsconfig, where the workspace around that was opened unasked.
    pub package: Option<String>,
    /// The folders whose tsconfigs another checker reads, and which so are no projects.
    pub replaced: Vec<String>,
}

impl Target {
    pub fn find(snapshot: &Snapshot, Opening { projects, cwd, workspace: wish }: &Opening) -> Result<Self> {
        let named: Vec<String> = projects.iter().map(|it| path::resolve("", it)).collect();
        let is_folder = |path: &str| snapshot.peek(path).1 == Entry::Dir;
        let is_bare_folder = |path: &str| is_folder(path) && config_at(snapshot, path).is_none();
        let Some(first) = named.first() else {
            return Self::around(snapshot, &snapshot.peek(&path::resolve("", cwd)).0, *wish);
        };
        if let Some(folder) = named.iter().find(|it| is_bare_folder(it) || (*wish == Wish::Always && is_folder(it))) {
            let folder = snapshot.peek(folder).0;
            let missing = Error::MissingConfig(path::join(&folder, "tsconfig.json"));
            return Self::of_workspace(snapshot, top_around(snapshot, &folder), Vec::new())?.ok_or(missing);
        }
        let mut configs = named.iter().map(|it| find_config(snapshot, it)).collect::<Result<Vec<_>>>()?;
        configs.dedup();
        let top = top_around(snapshot, path::dirname(&configs[0]));
        let top = configs.iter().fold(top, |top, config| path::common(top, path::dirname(config)));
        let found = match &configs[..] {
            _ if *wish == Wish::Always => Self::of_workspace(snapshot, top, Vec::new())?,
            [config] => Some(Self::of_config(config)),
            _ => Self::of_workspace(snapshot, top, configs.clone())?,
        };
        found.ok_or_else(|| Error::NoProjects(first.clone()))
    }

    fn of_config(config: &FilePath) -> Self {
        Self {
            project: config.to_string(),
            is_workspace: false,
            configs: Vec::new(),
            main_config: config.clone(),
            package: None,
            replaced: Vec::new(),
        }
    }

    /// A folder in which only other checkers run.
    pub fn of_folder(dir: &str) -> Self {
        let config = path::join(dir, "tsconfig.json").into();
        Self { project: dir.to_owned(), is_workspace: true, ..Self::of_config(&config) }
    }

    /// A folder without a tsconfig names none.
    pub fn configs_named(snapshot: &Snapshot, named: &[String]) -> Result<Vec<FilePath>> {
        let is_bare_folder = |it: &String| snapshot.peek(it).1 == Entry::Dir && config_at(snapshot, it).is_none();
        let named = named.iter().map(|it| path::resolve("", it));
        named.filter(|it| !is_bare_folder(it)).map(|it| find_config(snapshot, &it)).collect()
    }

    /// `None` where the `replaced` folders leave it no project.
    pub fn of_workspace_without(
        snapshot: &Snapshot,
        top: &str,
        configs: Vec<FilePath>,
        replaced: Vec<String>,
    ) -> Result<Option<Self>> {
        let mut projects = projects_in(snapshot, top, configs.clone())?;
        projects.retain(|config| !replaced.iter().any(|dir| dir == path::dirname(config)));
        Ok(Self::of_projects(snapshot, top, configs, &projects).map(|found| Self { replaced, ..found }))
    }

    fn around(snapshot: &Snapshot, cwd: &str, wish: Wish) -> Result<Self> {
        let nearest = path::ancestors(cwd).find_map(|dir| config_at(snapshot, dir));
        if let (Some(config), Wish::IfNoConfig) = (&nearest, wish) {
            return Ok(Self::of_config(config));
        }
        let top = top_around(snapshot, cwd);
        let projects = projects_in(snapshot, top, Vec::new())?;
        let nearest = nearest.filter(|_| wish == Wish::IfLarger);
        if let Some(config) = &nearest {
            let held = BuildOrder::read(snapshot, config);
            let is_chosen_in_settings = Self::choice_for(snapshot, top, Vec::new())?.settings != Settings::default();
            if projects.iter().all(|project| held.config(project).is_some()) && !is_chosen_in_settings {
                return Ok(Self::of_config(config));
            }
        }
        let package =
            nearest.map(|config| path::dirname(&config).to_owned()).filter(|dir| path::below(top, dir).is_some());
        let found = Self::of_projects(snapshot, top, Vec::new(), &projects);
        Ok(Self { package, ..found.ok_or_else(|| Error::NoProjects(cwd.to_owned()))? })
    }

    /// `None` where it has no project.
    fn of_workspace(snapshot: &Snapshot, top: &str, configs: Vec<FilePath>) -> Result<Option<Self>> {
        let projects = projects_in(snapshot, top, configs.clone())?;
        Ok(Self::of_projects(snapshot, top, configs, &projects))
    }

    fn of_projects(snapshot: &Snapshot, top: &str, configs: Vec<FilePath>, projects: &[FilePath]) -> Option<Self> {
        let first = projects.first()?.clone();
        let has_compiler = snapshot.peek(&path::join(top, "node_modules/typescript")).1 == Entry::Dir;
        let main_config = if has_compiler { path::join(top, "tsconfig.json").into() } else { first };
        Some(Self {
            project: top.to_owned(),
            is_workspace: true,
            configs,
            main_config,
            package: None,
            replaced: Vec::new(),
        })
    }

    /// The folder that relative paths start from.
    pub fn home(&self) -> &str {
        if self.is_workspace { &self.project } else { path::dirname(&self.project) }
    }

    pub fn choice(&self, snapshot: &Snapshot) -> Result<Choice> {
        Ok(Choice {
            replaced: self.replaced.clone(),
            ..Self::choice_for(snapshot, &self.project, self.configs.clone())?
        })
    }

    fn choice_for(snapshot: &Snapshot, top: &str, configs: Vec<FilePath>) -> Result<Choice> {
        let settings = Settings::read(top, snapshot.read(&path::join(top, MANIFEST)).as_ref())?;
        Ok(Choice { top: top.to_owned(), configs, settings, replaced: Vec::new() })
    }
}

fn projects_in(snapshot: &Snapshot, top: &str, configs: Vec<FilePath>) -> Result<Vec<FilePath>> {
    let Choice { settings, configs, .. } = Target::choice_for(snapshot, top, configs)?;
    let projects = discover(snapshot, top, &Tree::of(snapshot, top), &settings, &configs, &[]).projects;
    for written in settings.projects.iter().flatten().filter(|_| configs.is_empty()) {
        let pattern = super::pattern::Pattern::of_glob(top, written);
        let is_ignored = !settings.ignore.is_empty() && snapshot.peek(&pattern.base).1 != Entry::Missing;
        if !is_ignored && !projects.keys().any(|config| pattern.covers(config)) {
            let manifest = path::join(top, MANIFEST);
            let message = format!(
                "\"{}\" in {manifest} has {written:?} in \"projects\", which names no tsconfig",
                settings::FIELD
            );
            return Err(Error::InvalidSettings(message));
        }
    }
    Ok(projects.into_keys().collect())
}

/// The nearest folder that lists packages or has settings; else the repository; else the nearest package or project.
pub fn top_around<'d>(snapshot: &Snapshot, dir: &'d str) -> &'d str {
    let has = |dir: &str, name: &str| snapshot.peek(&path::join(dir, name)).1 != Entry::Missing;
    let repository = path::ancestors(dir).find(|above| has(above, ".git"));
    let mut within = path::ancestors(dir).take_while(|above| repository.is_none_or(|top| above.len() >= top.len()));
    let is_top = |above: &&str| {
        declared_packages(snapshot, above).is_some()
            || Package::read(snapshot, above).manifest.get(settings::FIELD).is_some()
    };
    let nearest_home = || path::ancestors(dir).find(|above| has(above, MANIFEST) || has(above, "tsconfig.json"));
    within.find(is_top).or(repository).or_else(nearest_home).unwrap_or(dir)
}
