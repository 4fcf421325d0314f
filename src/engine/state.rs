//! Everything known about one state of the files: its programs, their graphs and their errors.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::project::Project;
use crate::base::hash::mix;
use crate::base::path::{self, FilePath};
use crate::language::{Finding, Findings};
use crate::typescript::files::is_dependency;
use crate::typescript::graph::{Graph, Module};
use crate::vfs::Vfs;

#[derive(Clone)]
pub struct Program {
    pub project: Arc<Project>,
    pub graph: Graph,
    /// By the compiler's name for the file. Files without errors have no entry.
    pub by_file: BTreeMap<FilePath, Arc<Vec<Finding>>>,
    /// About the config, the options and the global types.
    pub overall: Vec<Finding>,
}

impl Program {
    pub fn config(&self) -> &FilePath {
        &self.project.listing.config
    }

    pub fn module_at(&self, real: &str) -> Option<&Module> {
        self.graph.get(real).or_else(|| self.graph.linked().find(|module| &*module.real == real))
    }

    pub fn owns(&self, module: &Module) -> bool {
        !is_dependency(path::dirname(self.config()), &module.real)
    }
}

#[derive(Clone, Default)]
pub struct State {
    pub programs: Vec<Program>,
}

impl State {
    pub fn program(&self, config: &str) -> Option<&Program> {
        self.programs.iter().find(|program| &**program.config() == config)
    }

    /// The file in the project that checks it, else in any that holds it.
    pub fn module_at(&self, real: &str) -> Option<(&Program, &Module)> {
        let holders = self.programs.iter().filter_map(|program| Some((program, program.module_at(real)?)));
        holders.min_by_key(|(program, module)| program.project.borrowed.contains(&module.path))
    }

    pub fn has_inputs(&self) -> bool {
        self.programs
            .iter()
            .any(|program| program.project.listing.roots.iter().any(|root| program.graph.get(root).is_some()))
    }

    /// The user's files, without libraries and installed packages. One in several projects comes once for each.
    pub fn own_modules(&self) -> impl Iterator<Item = &Module> {
        self.programs.iter().flat_map(|program| program.graph.modules().filter(|module| program.owns(module)))
    }

    pub fn file_count(&self) -> u32 {
        self.own_modules().map(|module| &module.real).collect::<FxHashSet<_>>().len() as u32
    }

    pub fn settle(&mut self) {
        self.programs.iter_mut().for_each(|program| program.graph.settle());
    }

    /// The errors of all projects, with those that several report given once.
    pub fn findings(&self) -> Findings {
        let mut all = Findings::new();
        for program in &self.programs {
            let overall = program.overall.iter().map(|finding| Arc::new(vec![finding.clone()]));
            for list in program.by_file.values().cloned().chain(overall) {
                let place = list[0].file.clone().unwrap_or_else(|| list[0].place().into());
                match all.get_mut(&place) {
                    None => drop(all.insert(place, list)),
                    Some(known) => {
                        Arc::make_mut(known).extend(list.iter().cloned());
                        tidy(Arc::make_mut(known));
                    }
                }
            }
        }
        all
    }

    /// Equal for states whose errors are equal. `vfs` must show this state.
    pub fn fingerprint(&self, vfs: &Vfs, compiler: &str) -> u64 {
        let mut parts = vec![mix(compiler)];
        let mut folders = FxHashSet::default();
        for program in &self.programs {
            let listing = &program.project.listing;
            let options: BTreeMap<_, _> =
                listing.options.iter().map(|(name, value)| (name, value.to_string())).collect();
            parts.push(mix((
                &listing.config,
                vfs.read(&listing.config).map(|text| text.hash),
                options,
                &listing.roots,
            )));
            for module in program.graph.modules() {
                parts.push(mix((&module.path, module.facts.source.hash, &module.targets)));
                for folder in path::ancestors(&module.path).skip(1).take_while(|folder| folders.insert(*folder)) {
                    parts.extend(vfs.read(&path::join(folder, "package.json")).map(|text| text.hash));
                }
            }
        }
        mix(parts)
    }
}

/// Sorts, and drops repeats as `tsc` does.
pub fn tidy(findings: &mut Vec<Finding>) {
    findings.sort_by(|one, other| (one.order(), one.stage).cmp(&(other.order(), other.stage)));
    findings.dedup_by(|one, other| {
        (one.place(), one.start, one.length, &one.code) == (other.place(), other.start, other.length, &other.code)
            && one.wording() == other.wording()
    });
}
