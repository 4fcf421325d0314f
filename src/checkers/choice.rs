//! What a session is opened on, and by which checkers: the one that is named, or those of the repository's settings.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::base::error::{Error, Result};
use crate::base::path;
use crate::base::source::Source;
use crate::external::{self, External, Located};
use crate::typescript::manifest::MANIFEST;
use crate::typescript::workspace::{self, Assignment, Settings, Wish, top_around};
use crate::vfs::{Entry, Snapshot, commit};

/// Those that run in this process, on the projects of tsconfigs.
const COMPILERS: [&str; 2] = ["typescript", "vue-tsc"];

#[derive(Deserialize, TS)]
pub struct Opening {
    #[serde(flatten)]
    pub place: workspace::Opening,
    /// It takes the place of the settings.
    #[ts(optional)]
    pub checker: Option<String>,
    /// The commit that is the baseline, and so has the settings.
    #[ts(optional)]
    pub base: Option<String>,
    /// The program that runs a checker which is a script.
    pub node: String,
}

#[derive(Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Target {
    #[serde(flatten)]
    pub projects: workspace::Target,
    /// Without any, `project` is a folder, and `mainConfig` means nothing.
    pub has_tsconfigs: bool,
    /// Where `typescript` or `vue-tsc` was chosen. The innermost folder around a tsconfig counts.
    pub compilers: Vec<Assignment>,
    pub external: Vec<Assignment>,
    /// The name that the caller gave, if any.
    pub checker: Option<String>,
    pub node: String,
}

impl Target {
    pub fn find(disk: &Snapshot, Opening { place, checker, base, node }: Opening) -> Result<Self> {
        let start = start_of(disk, &place);
        let top = top_around(disk, &start);
        let (compilers, mut external): (Vec<_>, Vec<_>) = match &checker {
            Some(name) => vec![named(disk, name, &place, &start)?],
            None => from_settings(disk, top, base.as_deref())?,
        }
        .into_iter()
        .partition(|it| COMPILERS.contains(&&*it.checker));

        let (projects, has_tsconfigs) = match &external[..] {
            [] => (workspace::Target::find(disk, &place)?, true),
            [only] if checker.is_some() => (workspace::Target::of_folder(&only.folder), false),
            _ => beside_external(disk, &place, (top, &start), &mut external)?,
        };
        Ok(Self { projects, has_tsconfigs, compilers, external, checker, node })
    }

    pub fn locate(&self, disk: &Snapshot, Assignment { checker, folder }: &Assignment) -> Result<Located> {
        external::locate(disk, checker, folder, self.projects.home(), &self.node)
    }

    pub fn external_languages(&self, disk: &Snapshot) -> Result<Vec<External>> {
        self.external.iter().map(|it| External::new(self.locate(disk, it)?, disk, self.projects.home())).collect()
    }
}

/// The real folder that the caller points at.
fn start_of(disk: &Snapshot, place: &workspace::Opening) -> String {
    let named = path::resolve("", place.projects.first().unwrap_or(&place.cwd));
    disk.peek(if disk.peek(&named).1 == Entry::Dir { &named } else { path::dirname(&named) }).0
}

fn unknown(name: &str) -> Option<String> {
    let known: Vec<&str> = COMPILERS.into_iter().chain(external::names()).collect();
    (!known.contains(&name)).then(|| format!("there is no checker named {name:?}: use {}", known.join(", ")))
}

fn named(disk: &Snapshot, name: &str, place: &workspace::Opening, start: &str) -> Result<Assignment> {
    if let Some(message) = unknown(name) {
        return Err(Error::InvalidRequest(message));
    }
    let folder = match &place.projects[..] {
        _ if COMPILERS.contains(&name) => "",
        [] => external::nearest_root(disk, name, start)?,
        [only] if disk.peek(&path::resolve("", only)).1 == Entry::Missing => {
            return Err(Error::InvalidRequest(format!("{only} does not exist: pass --project the folder to check")));
        }
        [_] => start,
        _ => return Err(Error::InvalidRequest(format!("{name} takes one --project: list several under \"checkers\""))),
    };
    Ok(Assignment { checker: name.to_owned(), folder: folder.to_owned() })
}

fn from_settings(disk: &Snapshot, top: &str, base: Option<&str>) -> Result<Vec<Assignment>> {
    let manifest = path::join(top, MANIFEST);
    let text = match base {
        Some(reference) => commit::text_at(top, reference, MANIFEST).map(|text| Source::new(&text)),
        None => disk.peek_text(&manifest),
    };
    let invalid = |cause| Error::InvalidSettings(format!("\"checkers\" in {manifest} is wrong: {cause}"));
    let mut chosen = Settings::read(top, text.as_ref())?.checkers;
    for Assignment { checker, folder } in &mut chosen {
        let (real, entry) = disk.peek(folder);
        let is_no_folder = || (entry != Entry::Dir).then(|| format!("{folder} is no folder"));
        if let Some(cause) = unknown(checker).or_else(is_no_folder) {
            return Err(invalid(cause));
        }
        *folder = real;
    }
    Ok(chosen)
}

/// The projects to open where the settings have `external` checkers, and whether any is a tsconfig's.
/// A project that is named below the `top` keeps only the checkers of its own folder.
fn beside_external(
    disk: &Snapshot,
    place: &workspace::Opening,
    (top, start): (&str, &str),
    external: &mut Vec<Assignment>,
) -> Result<(workspace::Target, bool)> {
    let replaced: Vec<String> =
        external.iter().filter(|it| external::reads_tsconfig(&it.checker)).map(|it| it.folder.clone()).collect();
    let is_narrowed = !place.projects.is_empty() && place.workspace != Wish::Always;
    if is_narrowed && place.projects.len() == 1 && start != top {
        external.retain(|it| it.folder == start);
        if external.is_empty() {
            return Ok((workspace::Target::find(disk, place)?, true));
        }
        if replaced.iter().any(|folder| folder == start)
            || disk.peek(&path::join(start, "tsconfig.json")).1 != Entry::File
        {
            return Ok((workspace::Target::of_folder(start), false));
        }
    }
    let mut configs = Vec::new();
    if is_narrowed {
        configs = workspace::Target::configs_named(disk, &place.projects)?;
    }
    Ok(match workspace::Target::of_workspace_without(disk, top, configs, replaced)? {
        Some(projects) => (projects, true),
        None => (workspace::Target::of_folder(top), false),
    })
}
