//! The importers of one file, by the names that they take from it.
//!
//! A wide change sends thousands of names through a barrel that hundreds of files import as a namespace. Each of those
//! mentions only a few.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::modules::{Graph, Module};
use crate::typescript::syntax::{Members, Name, Root, Target};

/// With the index of its specifier.
pub type Importer<'g> = (&'g Module, u32);

/// So many names of one file go to all its importers, before it pays to find out what each takes.
const NAMES_FOR_ALL: usize = 8;

#[derive(Clone, Default)]
pub struct Audiences<'g> {
    times_asked: FxHashMap<&'g str, usize>,
    by_file: FxHashMap<&'g str, Rc<Audience<'g>>>,
}

impl<'g> Audiences<'g> {
    /// At least those importers of `file` whose code can depend on this export.
    pub fn of_name(&mut self, graph: &'g Graph, file: &'g str, name: Name) -> Vec<Importer<'g>> {
        let times_asked = self.times_asked.entry(file).or_default();
        *times_asked += 1;
        if *times_asked <= NAMES_FOR_ALL {
            return graph.importers(file).collect();
        }
        let audience = self.by_file.entry(file).or_insert_with(|| Rc::new(Audience::of(graph, file)));
        audience.by_name.get(&name).into_iter().flatten().chain(&audience.of_every_name).copied().collect()
    }
}

#[derive(Default)]
struct Audience<'g> {
    by_name: FxHashMap<Name, Vec<Importer<'g>>>,
    of_every_name: Vec<Importer<'g>>,
}

impl<'g> Audience<'g> {
    fn of(graph: &'g Graph, file: &str) -> Self {
        let mut audience = Self::default();
        for importer in graph.importers(file) {
            match names_taken(graph, importer) {
                Some(names) => {
                    names.into_iter().for_each(|name| audience.by_name.entry(name).or_default().push(importer))
                }
                None => audience.of_every_name.push(importer),
            }
        }
        audience
    }
}

/// `None` where it uses the module whole, or hands it on.
fn names_taken(graph: &Graph, (module, specifier): Importer) -> Option<FxHashSet<Name>> {
    let (facts, root) = (&module.facts, Root::Module(specifier));
    let is_implied = specifier as usize >= facts.specifiers.len();
    if is_implied {
        return None;
    }
    let mut taken: Vec<Members> = facts.uses_of(root).iter().map(|used| used.members).collect();
    for alias in facts.aliases_of(root) {
        match alias.to {
            Target::Local(namespace) if alias.members == Members::NONE => {
                taken.extend(members_of_namespace(graph, module, namespace)?)
            }
            _ => taken.push(alias.members),
        }
    }
    taken.iter().map(|members| members.names().first().copied()).collect()
}

/// What the code does with the `name` of `import * as name`. `None` where it reaches all of it in some other way.
fn members_of_namespace(graph: &Graph, module: &Module, name: Name) -> Option<impl Iterator<Item = Members>> {
    let uses = module.facts.uses_of(Root::Local(name));
    let is_only_used = module.facts.aliases_of(Root::Local(name)).is_empty()
        && !graph.settings.jsx_factories.contains(&name)
        && !uses.iter().any(|used| used.passes_this(graph.takers_of_this()));
    is_only_used.then(|| uses.iter().map(|used| used.members))
}
