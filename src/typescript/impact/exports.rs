//! The exports of a file that came, went or have another type, each with its text before and after.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::sides::Sides;
use crate::base::error::Result;
use crate::base::path::FilePath;
use crate::protocol::{ChangedExport, ExportChange};
use crate::typescript::graph::{Graph, Module, Origin, export_names, exports_reached, origins};
use crate::typescript::syntax::{Facts, Level, Name, Root, Target, signature};

/// The text of an export's declarations, then that of each private one that they name.
struct Description {
    parts: Vec<String>,
    /// The source does not spell out all of its type, and the compiler can print the rest.
    is_incomplete: bool,
}

/// One version of the file.
struct Side<'g> {
    graph: &'g Graph,
    module: Option<&'g Module>,
    names: BTreeMap<Name, &'g str>,
}

impl<'g> Side<'g> {
    fn of(graph: &'g Graph, file: &str) -> Self {
        let module = graph.get(file);
        Self { graph, module, names: module.map(|module| export_names(graph, module).names).unwrap_or_default() }
    }
}

/// Describes declarations, with one index for each file.
#[derive(Default)]
struct Describer {
    /// By a text's hash: for each unit, the names in its outward code.
    outward_names: FxHashMap<u64, Vec<Vec<Name>>>,
}

pub fn changed_exports(sides: &Sides, file: &FilePath) -> Result<Vec<(Name, ChangedExport)>> {
    let (old, new) = (Side::of(&sides.old_graph, file), Side::of(sides.new_graph(), file));
    let reached: FxHashSet<Name> = match (old.module, new.module) {
        (Some(before), Some(after)) => exports_reached(new.graph, &before.facts, after),
        _ => FxHashSet::default(),
    };
    let mut describer = Describer::default();
    let mut printed: Option<[Option<Facts>; 2]> = None;
    let mut changed = Vec::new();
    for (&name, label) in old.names.iter().chain(new.names.iter().filter(|(name, _)| !old.names.contains_key(name))) {
        let kind = match (old.names.contains_key(&name), new.names.contains_key(&name)) {
            (true, true) if !reached.contains(&name) => continue,
            (true, true) => ExportChange::TypeChanged,
            (true, false) => ExportChange::Removed,
            _ => ExportChange::Added,
        };
        let mut both = [&old, &new].map(|side| describer.export(side, name));
        if both.iter().flatten().any(|description| description.is_incomplete) {
            if printed.is_none() {
                let before = if old.module.is_some() { sides.printed_before(file)? } else { None };
                printed = Some([before, sides.printed_after(file)?]);
            }
            let files = printed.as_ref().expect("just printed");
            let complete = files.each_ref().map(|facts| describer.printed_export(facts.as_ref()?, name));
            // Unless both sides are printed, the two would differ in form alone.
            if complete.iter().zip(&both).all(|(printed, written)| printed.is_some() == written.is_some()) {
                both = complete;
            }
        }
        let [before, after] = &both;
        let (before, after) = (shown(before, after), shown(after, before));
        if before != after {
            let (file, references) = (file.to_string(), Vec::new());
            changed.push((name, ChangedExport { file, name: (*label).to_owned(), kind, before, after, references }));
        }
    }
    changed.sort_by(|one, other| one.1.name.cmp(&other.1.name));
    Ok(changed)
}

/// Of the private declarations behind an export, only those that the other side does not have are shown.
fn shown(side: &Option<Description>, other: &Option<Description>) -> Option<String> {
    let (own, private) = side.as_ref()?.parts.split_first()?;
    let differing = private.iter().filter(|part| other.as_ref().is_some_and(|other| !other.parts.contains(part)));
    Some([own].into_iter().chain(differing).map(String::as_str).collect::<Vec<_>>().join("\n"))
}

impl Describer {
    /// An export, wherever it is declared. Only this file's types can be asked of the compiler.
    fn export(&mut self, side: &Side, name: Name) -> Option<Description> {
        let module = side.module.filter(|_| side.names.contains_key(&name))?;
        let line = match origins(side.graph, module, name).first() {
            Some(Origin::Declaration(home, local)) => {
                let description = self.local(&home.facts, *local);
                return Some(Description {
                    is_incomplete: description.is_incomplete && home.path == module.path,
                    ..description
                });
            }
            Some(Origin::Namespace(home)) => format!("typeof import({:?})", home.real),
            _ => {
                let alias = module.facts.aliases_to(Target::Export(name)).next();
                let line =
                    alias.and_then(|alias| module.facts.source.text[..alias.range.end as usize].lines().next_back());
                line.unwrap_or_default().trim().to_owned()
            }
        };
        Some(Description { parts: vec![line], is_incomplete: false })
    }

    fn printed_export(&mut self, facts: &Facts, name: Name) -> Option<Description> {
        let mut roots = facts.aliases_to(Target::Export(name)).map(|alias| alias.root);
        let local = roots.find_map(|root| if let Root::Local(local) = root { Some(local) } else { None })?;
        Some(self.local(facts, local))
    }

    fn local(&mut self, facts: &Facts, name: Name) -> Description {
        let outward_names = self.outward_names.entry(facts.source.hash).or_insert_with(|| outward_names_by_unit(facts));
        let is_exported =
            |name: Name| facts.aliases_of(Root::Local(name)).iter().any(|it| matches!(it.to, Target::Export(_)));
        let mut description = Description { parts: Vec::new(), is_incomplete: false };
        let (mut names, mut seen) = (vec![name], FxHashSet::from_iter([name]));
        while let Some(&name) = names.get(description.parts.len()) {
            description.is_incomplete |= facts.declarations_of(name).any(|unit| unit.infers);
            description.parts.push(declaration_text(facts, name));
            let named = facts.declarers_of(name).flat_map(|unit| &outward_names[unit as usize]);
            names.extend(named.filter(|other| !is_exported(**other) && seen.insert(**other)));
        }
        description
    }
}

fn outward_names_by_unit(facts: &Facts) -> Vec<Vec<Name>> {
    let mut uses: Vec<_> = facts.uses.iter().filter(|used| used.level == Level::Outward).collect();
    uses.sort_by_key(|used| used.start);
    let mut names = vec![Vec::new(); facts.units.len()];
    for used in uses {
        if let Root::Local(name) = used.root {
            names[used.unit as usize].push(name);
        }
    }
    names
}

fn declaration_text(facts: &Facts, name: Name) -> String {
    let imports = facts.aliases_to(Target::Local(name)).filter_map(|alias| match alias.root {
        Root::Module(index) => Some(format!("import {} from {:?}", alias.label, facts.specifiers[index as usize])),
        Root::Local(_) => None,
    });
    facts.declarations_of(name).map(|unit| signature(facts, unit)).chain(imports).collect::<Vec<_>>().join("\n")
}
