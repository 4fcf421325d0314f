//! What candidates are judged against: the errors of one state, and the texts needed to follow them through edits.
//!
//! It is plain data, so that a pool can hand it to a new worker and a hook can keep it on disk.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value};

use super::state::State;
use crate::base::path::FilePath;
use crate::base::source::Source;
use crate::language::Findings;
use crate::protocol::Diagnostic;
use crate::typescript::files::{is_code, is_dependency};
use crate::vfs::Vfs;

#[derive(Default)]
pub struct Baseline {
    pub id: String,
    pub findings: Findings,
    /// The user's own sources and configs, by real path.
    pub texts: BTreeMap<FilePath, Source>,
    /// By tsconfig.
    pub projects: BTreeMap<FilePath, BaselineProject>,
}

pub struct BaselineProject {
    pub options: Map<String, Value>,
    /// The real paths of the files that it lists.
    pub roots: BTreeSet<FilePath>,
}

/// The user's own sources and configs in `state`, which `vfs` must show.
pub fn texts_of(state: &State, vfs: &Vfs, home: &str) -> BTreeMap<FilePath, Source> {
    let data = vfs
        .data_files()
        .into_iter()
        .map(|(file, _)| file)
        .chain(state.programs.iter().map(|program| program.config().clone()));
    let data =
        data.filter(|file| !is_dependency(home, file)).filter_map(|file| Some((file.clone(), vfs.peek_text(&file)?)));
    data.chain(state.own_modules().map(|module| (module.real.clone(), module.facts.source.clone()))).collect()
}

impl Baseline {
    /// `vfs` must show `state`.
    pub fn of(state: &State, vfs: &Vfs, home: &str, id: String) -> Self {
        let projects = state.programs.iter().map(|program| {
            let listing = &program.project.listing;
            let roots = listing.roots.iter().filter_map(|root| Some(program.graph.get(root)?.real.clone())).collect();
            (listing.config.clone(), BaselineProject { options: listing.options.clone(), roots })
        });
        Self { id, findings: state.findings(), texts: texts_of(state, vfs, home), projects: projects.collect() }
    }

    pub fn error_count(&self) -> u32 {
        crate::language::count(&self.findings)
    }

    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.findings.values().flat_map(|list| list.iter()).map(|finding| finding.diagnostic()).collect()
    }

    /// The files whose text in `now` is not the baseline's.
    pub fn drift(&self, now: &BTreeMap<FilePath, Source>, vfs: &Vfs) -> BTreeSet<FilePath> {
        let text_now = |file: &FilePath| now.get(file).cloned().or_else(|| vfs.peek_text(file));
        let changed = self
            .texts
            .iter()
            .filter(|(file, was)| text_now(file).is_none_or(|is| is.hash != was.hash))
            .map(|(file, _)| file);
        // A manifest that the compiler happened to read later has not changed.
        changed.chain(now.keys().filter(|file| is_code(file) && !self.texts.contains_key(*file))).cloned().collect()
    }
}
