//! What a session checks on the disk as it is, and what it does not, whether or not anything has changed.

use std::collections::{BTreeMap, BTreeSet};

use super::coverage::{broken_configs, unreadable};
use super::requests::{Inventory, ProjectSummary};
use super::session::Session;
use crate::base::error::Result;
use crate::base::path::FilePath;
use crate::language::{Coverage, Texts};
use crate::protocol::{Gap, GapReason};

/// Loads every project.
pub fn inventory(session: &mut Session) -> Result<Inventory> {
    session.load(|loader| Ok(loader.catch_up()? | loader.load_all()?))?;
    let workspace = &*session.workspace();
    let (disk, model) = (&workspace.disk, &*workspace.disk.model);
    let (projects, texts) = (model.projects(), model.texts());

    let mut gaps: BTreeSet<Gap> = broken_configs(disk, &BTreeMap::new()).into_iter().chain(unreadable(disk)).collect();
    for file in texts.keys().chain(workspace.watched().keys()) {
        match model.coverage(file) {
            // Every manifest is that, until its packages are installed.
            Coverage::Gap(GapReason::DependenciesChanged, _) | Coverage::Checked | Coverage::Irrelevant => {}
            Coverage::Gap(reason, message) => _ = gaps.insert(Gap::new(file, reason, message)),
        }
    }
    let sources: Vec<&FilePath> = texts.keys().filter(|file| !model.holders(file).is_empty()).collect();
    let as_if_rewritten = |file: &&FilePath| ((*file).clone(), (texts.get(*file).cloned(), texts.get(*file).cloned()));
    let rewritten: Texts = sources.iter().map(as_if_rewritten).collect();
    gaps.extend(model.on_demand().into_iter().flat_map(|it| it.stale_outputs(&rewritten)));

    let mut left_out = model.on_demand().map(|it| it.explain()).unwrap_or_default();
    left_out.retain(|config| !projects.contains_key(&*config.file));
    let summary = |config: &FilePath| {
        let errors = disk.errors.get(config);
        let count = errors.map(|it| it.overall.len() + it.by_file.values().map(|list| list.len()).sum::<usize>());
        let files = sources.iter().filter(|file| model.holders(file).contains(config)).count();
        ProjectSummary { config: config.to_string(), files: files as u32, errors: count.unwrap_or(0) as u32 }
    };
    Ok(Inventory {
        projects: projects.keys().map(summary).collect(),
        left_out,
        gaps: gaps.into_iter().collect(),
        warnings: model.warnings(&sources, &disk.findings),
    })
}
