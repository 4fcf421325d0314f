//! The loaded projects of one snapshot: a root tsconfig and all that it references, or some of a workspace.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::compiler::Compiler;
use super::compilers::Compilers;
use super::config::BuildOrder;
use super::files::{is_code, is_dependency};
use super::graph::{Graph, Module};
use super::program::Program;
use super::workspace::{Choice, Step, Survey};
use crate::base::hash::mix;
use crate::base::path::{self, FilePath};
use crate::base::source::Source;
use crate::vfs::Snapshot;

pub struct Solution {
    pub compiler: Rc<Compiler>,
    /// The root tsconfig, or the top folder of a workspace.
    pub root: FilePath,
    /// No other solution of this compiler has it.
    pub id: u32,
    pub snapshot: Snapshot,
    pub order: Rc<BuildOrder>,
    /// In build order.
    pub programs: Vec<Program>,
    /// Those that are loaded only for their output.
    pub printers: Vec<Program>,
    pub workspace: Option<Rc<Loaded>>,
    source_graph: OnceCell<Graph>,
}

/// What all solutions of one workspace share.
pub struct Shared {
    pub compilers: Compilers,
    /// Its settings are those of the baseline.
    pub choice: RefCell<Choice>,
}

/// A workspace, and how much of it a solution holds.
pub struct Loaded {
    pub shared: Rc<Shared>,
    pub survey: Rc<Survey>,
    /// The configs that a change has reached.
    pub wanted: BTreeSet<FilePath>,
    pub steps: Vec<Step>,
}

impl Solution {
    /// A solution with no program yet.
    pub fn empty(compiler: &Rc<Compiler>, root: &FilePath, snapshot: &Snapshot, order: Rc<BuildOrder>) -> Self {
        Self {
            compiler: compiler.clone(),
            root: root.clone(),
            id: compiler.next_id(),
            snapshot: snapshot.clone(),
            order,
            programs: Vec::new(),
            printers: Vec::new(),
            workspace: None,
            source_graph: OnceCell::new(),
        }
    }

    pub fn home(&self) -> &str {
        if self.workspace.is_some() { &self.root } else { path::dirname(&self.root) }
    }

    pub fn survey(&self) -> Option<&Survey> {
        self.workspace.as_ref().map(|loaded| &*loaded.survey)
    }

    pub fn loaded(&self) -> &Rc<Loaded> {
        self.workspace.as_ref().expect("only a workspace's solution is asked this")
    }

    pub fn all_programs(&self) -> impl Iterator<Item = &Program> {
        self.programs.iter().chain(&self.printers)
    }

    pub fn program_or_printer(&self, config: &str) -> Option<&Program> {
        self.all_programs().find(|program| &**program.config() == config)
    }

    pub fn program(&self, config: &str) -> Option<&Program> {
        self.programs.iter().find(|program| &**program.config() == config)
    }

    /// The file in the project that checks it, else in any that holds it.
    pub fn module_at(&self, real: &str) -> Option<(&Program, &Module)> {
        let holders = self.programs.iter().filter_map(|program| Some((program, program.module_at(real)?)));
        holders.min_by_key(|(program, module)| program.stand_ins.contains(&module.path))
    }

    /// The user's files, without libraries and installed packages. One in several projects comes once for each.
    pub fn own_modules(&self) -> impl Iterator<Item = &Module> {
        self.programs.iter().flat_map(|program| program.graph.modules().filter(|module| program.owns(module)))
    }

    /// The user's own sources and configs.
    pub fn texts(&self) -> BTreeMap<FilePath, Source> {
        let data = self.snapshot.files_read().into_iter().filter(|file| !is_code(file));
        let data = data.chain(self.survey().into_iter().flat_map(Survey::files).cloned());
        let data = data.chain(self.programs.iter().map(|program| program.config().clone()));
        let own_data = data.filter(|file| !is_dependency(self.home(), file));
        let mut texts: BTreeMap<_, _> =
            own_data.filter_map(|file| Some((file.clone(), self.snapshot.peek_text(&file)?))).collect();
        texts.extend(self.own_modules().map(|module| (module.real.clone(), module.facts.original().clone())));
        texts
    }

    /// One graph over all projects, in which an import of a printed file leads to its source, as it does at run time.
    pub fn source_graph(&self) -> &Graph {
        let mut with_files = self.all_programs().filter(|program| !program.graph.order.is_empty());
        match (with_files.next(), with_files.next()) {
            (Some(only), None) => &only.graph,
            _ => self.source_graph.get_or_init(|| self.merge_graphs()),
        }
    }

    fn merge_graphs(&self) -> Graph {
        let outputs = self.all_programs().filter_map(|program| program.output.as_ref());
        let sources: FxHashMap<&FilePath, &FilePath> =
            outputs.flat_map(|output| output.by_source.iter()).map(|(source, printed)| (printed, source)).collect();
        let source_of = |file: &FilePath| sources.get(file).copied().unwrap_or(file).clone();
        let (mut graph, mut order) = (Graph::default(), Vec::new());
        for program in self.all_programs() {
            graph.settings.merge(&program.graph.settings);
            for module in program.graph.modules().filter(|module| !sources.contains_key(&module.path)) {
                if graph.get(&module.path).is_none() {
                    let targets = module.targets.iter().map(|files| files.iter().map(source_of).collect()).collect();
                    graph.put(Module { targets, ..module.clone() });
                    order.push(module.path.clone());
                }
            }
        }
        graph.order = order.into();
        graph.settle();
        graph
    }

    /// Equal for solutions whose errors are equal.
    pub fn fingerprint(&self) -> u64 {
        let text_hash = |file: &str| self.snapshot.read(file).map(|text| text.hash);
        let mut parts = vec![mix(&self.compiler.release.version)];
        let mut folders = FxHashSet::default();
        for program in &self.programs {
            let listing = &program.project.listing;
            let options: BTreeMap<_, _> =
                listing.options.iter().map(|(name, value)| (name, value.to_string())).collect();
            parts.push(mix((program.config(), text_hash(program.config()), options, &listing.roots)));
            for module in program.graph.modules() {
                // The same sources can print a union in another order, depending on what else was printed.
                let is_printed = program.snapshot.generated().iter().any(|layer| layer.text(&module.real).is_some());
                if is_printed {
                    continue;
                }
                parts.push(mix((&module.path, module.facts.source.hash, &module.targets)));
                for folder in path::ancestors(&module.path).skip(1).take_while(|folder| folders.insert(*folder)) {
                    parts.extend(text_hash(&path::join(folder, "package.json")));
                }
            }
        }
        mix(parts)
    }
}
