//! What a change does to exports, and which declarations and tests it reaches.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Session;
use super::compiler::Compiler;
use super::state::Program;
use super::verdict::Trial;
use crate::base::error::Result;
use crate::base::lines::LineIndex;
use crate::base::path::{self, FilePath};
use crate::base::source::Source;
use crate::base::text::utf16_len;
use crate::delta::Texts;
use crate::protocol::{ChangedExport, ExportChange, Impact, ReachedDeclaration, SymbolSpan};
use crate::typescript::files::is_compilable;
use crate::typescript::graph::{Graph, Module, Origin, export_names, exports_reached, origins, reached_by, references};
use crate::typescript::syntax::{Facts, Name, Root, Target, read_facts, signature};
use crate::typescript::test_files::is_test;
use crate::vfs::Overlay;

#[derive(Default)]
struct Spans(FxHashMap<u64, LineIndex>);

impl Spans {
    fn of(&mut self, module: &Module, name: &str, range: &Range<u32>) -> SymbolSpan {
        let source = &module.facts.source;
        let lines = self.0.entry(source.hash).or_insert_with(|| LineIndex::new(&source.text));
        let position = Some(lines.position_of_byte(range.start as usize));
        SymbolSpan {
            file: module.real.to_string(),
            position,
            name: name.to_owned(),
            length: utf16_len(module.facts.text(range)),
        }
    }
}

/// One project before and after.
struct Sides<'g> {
    old: Graph,
    new: &'g Program,
}

impl Session {
    pub(super) fn impact(&self, compiler: &Compiler, trial: &Trial) -> Result<Impact> {
        let texts = self.texts(trial);
        let sides: Vec<Sides> =
            trial.state.programs.iter().map(|new| Sides { old: self.baseline_graph(new, &texts), new }).collect();
        let (mut impact, mut spans) = (Impact::default(), Spans::default());
        impact.touched_files = texts.keys().map(|file| file.to_string()).collect();
        for file in texts.keys() {
            let holds = |sides: &&Sides| sides.new.graph.get(file).or(sides.old.get(file)).is_some();
            let Some(owner) = sides.iter().filter(holds).min_by_key(|it| it.new.project.borrowed.contains(file)) else {
                continue;
            };
            for (id, mut export) in self.changed_exports(compiler, trial, &texts, owner, file)? {
                let graphs =
                    sides.iter().map(|it| if export.kind == ExportChange::Removed { &it.old } else { &it.new.graph });
                let places = graphs.filter_map(|graph| Some(references(graph, graph.get(file)?, id))).flatten();
                let found: BTreeSet<_> = places
                    .map(|(module, range)| {
                        spans.of(module, module.facts.text(&range).lines().next().unwrap_or_default(), &range)
                    })
                    .collect();
                export.references = found.into_iter().collect();
                impact.changed_exports.push(export);
            }
        }
        let (mut reached, mut files) = (
            BTreeMap::new(),
            texts.iter().filter(|(_, both)| both.1.is_some()).map(|(file, _)| file).collect::<BTreeSet<_>>(),
        );
        for sides in &sides {
            let (edited, removed) = seeds(sides, &texts);
            for found in
                reached_by(&sides.new.graph, &edited, &removed).into_iter().filter(|found| sides.new.owns(found.module))
            {
                files.insert(&found.module.real);
                if let Some((name, range)) = found.unit.and_then(|unit| unit.label.as_ref()) {
                    let nearest = reached.entry(spans.of(found.module, name, range)).or_insert(found.distance);
                    *nearest = found.distance.min(*nearest);
                }
            }
        }
        impact.reached_declarations =
            reached.into_iter().map(|(span, distance)| ReachedDeclaration { span, distance }).collect();
        impact.reached_declarations.sort_by_key(|reached| reached.distance);
        let is_test = |file: &&FilePath| is_test(&path::relative(&self.roots.workspace, file));
        impact.affected_tests = files.into_iter().filter(is_test).map(|file| file.to_string()).collect();
        Ok(impact)
    }

    /// The disk's graph with the baseline's texts. An import that the disk has since dropped is left unresolved.
    fn baseline_graph(&self, program: &Program, texts: &Texts) -> Graph {
        let mut graph = self.disk.program(program.config()).map(|it| it.graph.clone()).unwrap_or_default();
        let listed =
            |file: &FilePath| self.baseline.projects.get(program.config()).is_some_and(|it| it.roots.contains(file));
        for (file, (before, _)) in texts.iter().filter(|(file, _)| self.drift.contains(*file) && is_compilable(file)) {
            let now = graph.get(file);
            let Some(source) = before.as_ref().filter(|_| now.is_some() || listed(file)) else {
                graph.remove(file);
                continue;
            };
            let facts = Arc::new(read_facts(file, source));
            let known = |text: &str| {
                now.and_then(|it| {
                    Some(it.targets_of(it.facts.specifiers.iter().position(|known| &**known == text)? as u32).to_vec())
                })
            };
            let targets = facts.specifiers.iter().map(|text| known(text).unwrap_or_default()).collect();
            graph.put(Module { path: file.clone(), real: file.clone(), facts, targets, blind: false });
        }
        graph
    }

    fn changed_exports(
        &self,
        compiler: &Compiler,
        trial: &Trial,
        texts: &Texts,
        sides: &Sides,
        file: &FilePath,
    ) -> Result<Vec<(Name, ChangedExport)>> {
        let graphs = [&sides.old, &sides.new.graph];
        let modules = graphs.map(|graph| graph.get(file));
        let names =
            [0, 1].map(|side| modules[side].map(|module| export_names(graphs[side], module).0).unwrap_or_default());
        let reached = modules[0]
            .zip(modules[1])
            .map(|(old, new)| exports_reached(graphs[1], &old.facts, new))
            .unwrap_or_default();
        let overlays = [
            texts.iter().map(|(file, both)| (file.clone(), both.0.clone())).collect::<Overlay>(),
            trial.overlay.clone(),
        ];
        let mut printed: [Option<Option<Facts>>; 2] = [None, None];
        let mut changed = Vec::new();
        for (id, label) in names[0].iter().chain(names[1].iter().filter(|(id, _)| !names[0].contains_key(id))) {
            let kind = match (names[0].contains_key(id), names[1].contains_key(id)) {
                (true, true) if !reached.contains(id) => continue,
                (true, true) => ExportChange::TypeChanged,
                (true, false) => ExportChange::Removed,
                _ => ExportChange::Added,
            };
            let mut parts = [0, 1].map(|side| {
                modules[side].filter(|_| names[side].contains_key(id)).map(|module| describe(graphs[side], module, *id))
            });
            if parts.iter().flatten().any(|(_, infers)| *infers) {
                for side in [1, 0].into_iter().filter(|side| names[*side].contains_key(id)) {
                    if printed[side].is_none() {
                        compiler.show(&overlays[side])?;
                        let text = compiler.checker.declarations(sides.new.config(), file)?;
                        printed[side] = Some(text.map(|text| read_facts("/printed.d.ts", &Source::new(&text))));
                    }
                }
                let from_compiler = |side: usize| {
                    Some(local_parts(
                        printed[side].as_ref()?.as_ref()?,
                        exported_local(printed[side].as_ref()?.as_ref()?, *id)?,
                    ))
                };
                let better = [0, 1].map(from_compiler);
                if (0..2).all(|side| better[side].is_some() == parts[side].is_some()) {
                    parts = better;
                }
            }
            // Of the private declarations behind an export, only those that differ are shown.
            let shown = |side: usize| {
                let other = parts[1 - side].as_ref().map(|(parts, _)| parts);
                let differing = parts[side]
                    .as_ref()?
                    .0
                    .iter()
                    .enumerate()
                    .filter(|(at, part)| *at == 0 || other.is_some_and(|other| !other.contains(part)));
                Some(differing.map(|(_, part)| &**part).collect::<Vec<_>>().join("\n"))
            };
            let (before, after) = (shown(0), shown(1));
            if before != after {
                changed.push((
                    *id,
                    ChangedExport {
                        file: file.to_string(),
                        name: (*label).to_owned(),
                        kind,
                        before,
                        after,
                        references: Vec::new(),
                    },
                ));
            }
        }
        changed.sort_by(|one, other| one.1.name.cmp(&other.1.name));
        Ok(changed)
    }
}

fn exported_local(facts: &Facts, export: Name) -> Option<Name> {
    facts
        .aliases_to(Target::Export(export))
        .find_map(|alias| if let Root::Local(name) = alias.root { Some(name) } else { None })
}

/// The text of a name's declarations, then that of each private one that they name; and whether any type is inferred.
fn local_parts(facts: &Facts, name: Name) -> (Vec<String>, bool) {
    let exported =
        |name: Name| facts.aliases_of(Root::Local(name)).iter().any(|alias| matches!(alias.to, Target::Export(_)));
    let (mut names, mut parts, mut infers) = (vec![name], Vec::new(), false);
    while let Some(&name) = names.get(parts.len()) {
        let units: Vec<_> = facts
            .units
            .iter()
            .enumerate()
            .filter(|(_, unit)| unit.declared().any(|declared| declared == name))
            .collect();
        infers |= units.iter().any(|(_, unit)| unit.infers);
        let named = facts.uses.iter().filter(|used| {
            used.level == crate::typescript::syntax::Level::Outward
                && units.iter().any(|(at, _)| *at == used.unit as usize)
        });
        for used in named {
            if let Root::Local(other) = used.root
                && !names.contains(&other)
                && !exported(other)
            {
                names.push(other);
            }
        }
        let imported = facts.aliases_to(Target::Local(name)).filter_map(|alias| match alias.root {
            Root::Module(index) => Some(format!("import {} from {:?}", alias.label, facts.specifiers[index as usize])),
            Root::Local(_) => None,
        });
        parts.push(units.iter().map(|(_, unit)| signature(facts, unit)).chain(imported).collect::<Vec<_>>().join("\n"));
    }
    (parts, infers)
}

/// The same for an export, wherever it is declared. Only this file's types can be asked of the compiler.
fn describe(graph: &Graph, module: &Module, export: Name) -> (Vec<String>, bool) {
    match origins(graph, module, export).first() {
        Some(Origin::Declaration(home, name)) => {
            let (parts, infers) = local_parts(&home.facts, *name);
            (parts, infers && home.path == module.path)
        }
        Some(Origin::Namespace(home)) => (vec![format!("typeof import({:?})", home.real)], false),
        _ => {
            let alias = module.facts.aliases_to(Target::Export(export)).next();
            let line = alias.and_then(|alias| module.facts.source.text[..alias.range.end as usize].lines().next_back());
            (vec![line.unwrap_or_default().trim().to_owned()], false)
        }
    }
}

type Seeds<'g> = (Vec<(&'g Module, u32)>, Vec<(&'g FilePath, Name)>);

/// The units whose code differs, and the exports that are gone or stand for something else.
fn seeds<'g>(sides: &'g Sides, texts: &'g Texts) -> Seeds<'g> {
    let (mut edited, mut removed) = (Vec::new(), Vec::new());
    for file in texts.keys() {
        let (old, new) = (sides.old.get(file), sides.new.graph.get(file));
        let Some(new) = new else {
            // Its importers no longer resolve to it, so they are found in the old graph.
            for (importer, index) in sides.old.importers(file).filter_map(|(it, index)| {
                Some((sides.new.graph.get(&it.path)?, it.facts.specifiers.get(index as usize)?))
            }) {
                let root =
                    importer.facts.specifiers.iter().position(|known| known == index).map(|at| Root::Module(at as u32));
                root.into_iter().for_each(|root| {
                    rebound(
                        importer,
                        importer.facts.aliases_of(root).iter().map(|alias| alias.to),
                        &mut edited,
                        &mut removed,
                    )
                });
            }
            continue;
        };
        let hashes = |module: &Module| {
            module
                .facts
                .units
                .iter()
                .map(|unit| (unit.label.clone().map(|label| label.0), unit.full))
                .collect::<Vec<_>>()
        };
        let (before, after): (FxHashSet<_>, _) =
            (old.map(hashes).unwrap_or_default().into_iter().collect(), hashes(new));
        edited.extend(
            after.iter().enumerate().filter(|(_, unit)| !before.contains(unit)).map(|(at, _)| (new, at as u32)),
        );
        // A statement that declares nothing runs for whoever imports the file.
        let statements = |units: &mut dyn Iterator<Item = &(Option<Box<str>>, u64)>| {
            units.filter(|unit| unit.0.is_none()).map(|unit| unit.1).collect::<BTreeSet<_>>()
        };
        if old.is_some() && statements(&mut before.iter()) != statements(&mut after.iter()) {
            removed.push((file, Name::default()));
        }
        let aliases = |module: Option<&Module>| {
            module
                .iter()
                .flat_map(|it| &it.facts.aliases)
                .map(|alias| (alias.to, alias.signature))
                .collect::<FxHashSet<_>>()
        };
        let (was, is) = (aliases(old), aliases(Some(new)));
        rebound(new, was.difference(&is).map(|alias| alias.0), &mut edited, &mut removed);
    }
    (edited, removed)
}

fn rebound<'g>(
    module: &'g Module,
    names: impl Iterator<Item = Target>,
    edited: &mut Vec<(&'g Module, u32)>,
    removed: &mut Vec<(&'g FilePath, Name)>,
) {
    for name in names {
        match name {
            Target::Local(name) => {
                edited.extend(module.facts.uses_of(Root::Local(name)).iter().map(|used| (module, used.unit)))
            }
            Target::Export(name) => removed.push((&module.path, name)),
            Target::Star => removed.push((&module.path, Name::default())),
        }
    }
}
