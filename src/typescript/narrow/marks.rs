//! The files that have been chosen for a check, each with the cause and with how much of it is concerned.

use rustc_hash::FxHashMap;

use crate::base::path::FilePath;
use crate::typescript::graph::{Graph, Module, export_names};
use crate::typescript::syntax::{Name, Target, piece_at};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Cause {
    Edited,
    Entered,
    Retargeted,
    /// It uses this export of that file; with the default name, any export.
    Uses(FilePath, Name),
    /// It uses or declares a global of that file.
    Global(FilePath),
    Augmented(FilePath),
    /// Code elsewhere names one of its declarations by a route that changed.
    Reexported(FilePath),
    /// It has errors whose wording or place can depend on the change.
    HasErrors,
    /// It shares a declaration with a checked file that has errors.
    Merges,
    MayBeCircular,
    CallsPredicate,
    References,
    LostImport,
}

/// Where in a file a change has arrived.
#[derive(Clone, Copy)]
pub enum Spot {
    /// Only what is checked whenever the file is: its imports and exports, its edited code, and code that has an error.
    Basics,
    /// The piece that holds this byte.
    Code(u32),
    WholeFile,
}

#[derive(Debug, Clone)]
pub struct Marked {
    pub cause: Cause,
    pub is_whole: bool,
    /// The indexes of the pieces that a change has reached, each with the bytes at which it did.
    pub pieces: FxHashMap<usize, Vec<u32>>,
}

#[derive(Debug, Clone)]
pub struct Marks {
    pub files: FxHashMap<FilePath, Marked>,
    /// About as many as the bytes of code that have been marked.
    pub cost: usize,
    cost_of_patching: usize,
}

/// What it costs to check even an empty file, in bytes of code.
const LEAST_COST_OF_A_FILE: usize = 200;

/// Showing the compiler another text of a file costs about as much as checking this many bytes.
pub fn cost_of_patching(graph: &Graph) -> usize {
    4000 + 8 * graph.order.len()
}

impl Marks {
    pub fn new(graph: &Graph) -> Self {
        Self { files: FxHashMap::default(), cost: 0, cost_of_patching: cost_of_patching(graph) }
    }

    pub fn add(&mut self, module: &Module, spot: Spot, cause: impl FnOnce() -> Cause) {
        if !self.files.contains_key(&module.path) {
            self.files
                .insert(module.path.clone(), Marked { cause: cause(), is_whole: false, pieces: FxHashMap::default() });
            // However little of it is concerned, it is checked whole or shown in part.
            self.cost += module.facts.source.text.len().clamp(LEAST_COST_OF_A_FILE, self.cost_of_patching);
        }
        let marked = self.files.get_mut(&module.path).expect("just inserted");
        let pieces = &module.facts.pieces;
        match spot {
            _ if marked.is_whole => {}
            Spot::Basics => {}
            Spot::Code(byte) if !pieces.is_empty() => {
                let Some(index) = piece_at(pieces, byte) else { return };
                let bytes = marked.pieces.entry(index).or_default();
                if bytes.is_empty() {
                    self.cost += pieces[index].range.len();
                }
                bytes.push(byte);
            }
            Spot::Code(_) | Spot::WholeFile => {
                marked.is_whole = true;
                self.cost += module.facts.source.text.len();
            }
        }
    }
}

pub enum Choice {
    Files(Marks),
    /// With the reason.
    Everything(String),
}

impl Cause {
    pub fn describe(&self, graph: &Graph) -> String {
        match self {
            Self::Edited => "was edited".to_owned(),
            Self::Entered => "entered the program".to_owned(),
            Self::Retargeted => "has an import that now resolves elsewhere".to_owned(),
            Self::Uses(file, name) => {
                let label = graph.get(file).and_then(|module| {
                    let direct = module.facts.aliases_to(Target::Export(*name)).next().map(|alias| &*alias.label);
                    direct.or_else(|| export_names(graph, module).names.get(name).copied())
                });
                label.map_or_else(
                    || format!("uses a changed or removed export of {file}"),
                    |label| format!("uses `{label}` of {file}"),
                )
            }
            Self::Global(file) => format!("uses or declares a changed global of {file}"),
            Self::Augmented(by) => format!("is augmented by {by}"),
            Self::Reexported(by) => format!("declares a name that {by} exported"),
            Self::HasErrors => "has errors whose wording or place can depend on the change".to_owned(),
            Self::MayBeCircular => "has a type parameter whose default can have become circular".to_owned(),
            Self::CallsPredicate => "calls a changed function that can lead back to the caller".to_owned(),
            Self::References => "has a `/// <reference>`, and files came or went".to_owned(),
            Self::Merges => "shares a declaration with a re-checked file that has errors".to_owned(),
            Self::LostImport => "has an import that cannot be followed".to_owned(),
        }
    }
}
