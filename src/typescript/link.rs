//! Builds a project's program for a snapshot, from scratch or from the program of another. It checks nothing.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::checker::ImportsOf;
use super::compiler::Compiler;
use super::config::Config;
use super::files::{in_node_modules, is_declaration, is_typescript, is_vue, may_import};
use super::graph::{Graph, Module};
use super::notice::{Difference, Imports};
use super::program::{Linking, Program};
use super::project::Project;
use super::syntax::Facts;
use super::view::View;
use crate::base::error::Result;
use crate::base::path::FilePath;
use crate::base::source::Source;
use crate::vfs::Snapshot;

/// Where a program is to stand.
pub struct Setting<'a> {
    pub config: &'a Config,
    pub snapshot: &'a Snapshot,
    /// The programs that are built before it, in the same snapshot.
    pub upstream: &'a [&'a Program],
}

pub fn open(compiler: &Rc<Compiler>, setting: &Setting) -> Result<Program> {
    let view = View::new(compiler, &setting.config.path, setting.snapshot);
    Linker::new(view, setting, Graph::default())?.link(None)
}

/// The graph of the result is the old one with a patch on it.
pub fn follow(old: &Program, setting: &Setting, difference: &Difference) -> Result<Program> {
    let edited: Vec<&Module> = difference.changes.edited.iter().flat_map(|file| old.modules_at(file)).collect();
    let texts: Vec<_> =
        edited.iter().map(|module| (module.path.clone(), text_of(setting.snapshot, &module.real))).collect();
    let facts = old.view.facts_of(&texts, old.project.circles())?;
    let keeps_imports = edited.iter().zip(&facts).all(|(module, facts)| has_same_imports(&module.facts, facts));
    if difference.is_structural() || !keeps_imports {
        let view = difference.view(old, setting.snapshot, Imports::MayDiffer);
        let program = Linker::new(view, setting, old.graph.clone())?.link(Some(difference))?;
        return Ok(Program { output: old.output.clone(), ..program });
    }
    let view = difference.view(old, setting.snapshot, Imports::Same);
    let mut program = Program { view, snapshot: setting.snapshot.clone(), linking: Linking::Patched, ..old.clone() };
    for (module, facts) in edited.into_iter().zip(facts) {
        program.graph.put(Module { facts, ..module.clone() });
    }
    Ok(program)
}

fn text_of(snapshot: &Snapshot, file: &str) -> Source {
    snapshot.read(file).unwrap_or_else(|| Source::new(""))
}

fn has_same_imports(old: &Facts, new: &Facts) -> bool {
    old.parsed && new.parsed && old.links == new.links && old.header == new.header && old.is_in_language_of(new)
}

/// A file of the new program.
struct Member {
    path: FilePath,
    real: FilePath,
    facts: Arc<Facts>,
}

struct Linker<'a> {
    setting: &'a Setting<'a>,
    view: View,
    project: Project,
    members: FxHashSet<FilePath>,
    /// The old graph, until the last step.
    graph: Graph,
}

impl<'a> Linker<'a> {
    fn new(view: View, setting: &'a Setting<'a>, graph: Graph) -> Result<Self> {
        let listing = view.listing()?;
        let members = listing.files.iter().cloned().collect();
        let project = Project { config: setting.config.clone(), listing, release: view.compiler().release.clone() };
        Ok(Self { setting, view, project, members, graph })
    }

    /// Without a `difference`, every file is new.
    fn link(mut self, difference: Option<&Difference>) -> Result<Program> {
        let left: Vec<FilePath> =
            self.graph.order.iter().filter(|file| !self.members.contains(*file)).cloned().collect();
        let resolves_all_again = difference.is_none_or(|it| it.reloads || it.fills_failed_look_up);
        let affected = self.importers_of_files_that_came_or_went(&left, difference);
        let (mut changed, mut unresolved) = (Vec::new(), Vec::new());
        for member in self.read_members(difference)? {
            let reusable = self.graph.get(&member.path).filter(|old| {
                !resolves_all_again
                    && !affected.contains(&member.path)
                    && old.real == member.real
                    && (Arc::ptr_eq(&old.facts, &member.facts) || has_same_imports(&old.facts, &member.facts))
            });
            match reusable {
                Some(old) if old.facts.source.hash == member.facts.source.hash => {}
                Some(old) => changed.push(Module { facts: member.facts, ..old.clone() }),
                None => unresolved.push(member),
            }
        }
        changed.extend(self.resolve(unresolved)?);
        for file in &left {
            self.graph.remove(file);
        }
        for module in changed {
            self.graph.put(module);
        }
        Ok(self.finish())
    }

    /// A missing file can change only the imports that had found it.
    fn importers_of_files_that_came_or_went(
        &self,
        left: &[FilePath],
        difference: Option<&Difference>,
    ) -> FxHashSet<FilePath> {
        let Some(difference) = difference else { return FxHashSet::default() };
        let deleted: Vec<String> =
            difference.changes.deleted.iter().flat_map(|it| self.setting.snapshot.aliases(it)).collect();
        let entered = self.members.iter().filter(|file| self.graph.get(file).is_none());
        let files = deleted.iter().map(String::as_str).chain(left.iter().chain(entered).map(|file| &**file));
        files.flat_map(|file| self.graph.importers(file)).map(|(importer, _)| importer.path.clone()).collect()
    }

    /// Parses the files whose text the old graph does not have.
    fn read_members(&self, difference: Option<&Difference>) -> Result<Vec<Member>> {
        let (snapshot, circles) = (self.setting.snapshot, self.project.circles());
        let is_untouched = |old: &Module| {
            // What is generated from a component depends on the configs too.
            difference.filter(|it| !it.reloads || !is_vue(&old.path)).map(|it| &it.changes).is_some_and(|changes| {
                !changes.layout_changed && !changes.edited.contains(&old.real) && !changes.created.contains(&old.real)
            })
        };
        let (mut members, mut unknown, mut reals) = (Vec::new(), Vec::new(), Vec::new());
        for file in &self.project.listing.files {
            let old = self.graph.get(file).filter(|old| old.facts.hold_for(circles));
            if let Some(old) = old.filter(|old| is_untouched(old)) {
                members.push(Member { path: file.clone(), real: old.real.clone(), facts: old.facts.clone() });
                continue;
            }
            let real = snapshot.locate(file).0;
            let real = if real == **file { file.clone() } else { real.into() };
            let text = text_of(snapshot, &real);
            match old.filter(|old| old.facts.source.hash == text.hash) {
                Some(old) => members.push(Member { path: file.clone(), real, facts: old.facts.clone() }),
                None => {
                    unknown.push((file.clone(), text));
                    reals.push(real);
                }
            }
        }
        let parsed = self.view.facts_of(&unknown, circles)?;
        members.extend(unknown.into_iter().zip(reals).zip(parsed).map(|(((path, _), real), facts)| Member {
            path,
            real,
            facts,
        }));
        Ok(members)
    }

    /// Asks where the imports of `members` lead, and returns those modules that differ from the old graph's.
    fn resolve(&self, members: Vec<Member>) -> Result<Vec<Module>> {
        let imports_of = |Member { path, facts, .. }: &Member| {
            let written = facts.specifiers.iter().map(|text| text.to_string());
            let specifiers = written.chain(self.project.implied_imports(facts)).collect();
            ImportsOf { file: path.clone(), specifiers, mixed_modes: facts.mixed_modes }
        };
        let answers = self.view.resolve(members.iter().map(imports_of).collect())?;
        let modules = members.into_iter().zip(answers).map(|(member, resolved)| self.module(member, resolved));
        let is_known = |new: &Module| {
            self.graph.get(&new.path).is_some_and(|old| {
                old.facts.source.hash == new.facts.source.hash
                    && old.facts.only_for == new.facts.only_for
                    && (&old.targets, &old.real, old.has_lost_import) == (&new.targets, &new.real, new.has_lost_import)
            })
        };
        Ok(modules.filter(|module| !is_known(module)).collect())
    }

    fn module(&self, Member { path, real, facts }: Member, resolved: Vec<Vec<FilePath>>) -> Module {
        let mut has_lost_import = false;
        let mut target = |found: FilePath| {
            self.member_for(&found).unwrap_or_else(|| {
                has_lost_import |= (is_typescript(&found) || is_vue(&found))
                    && !in_node_modules(&self.setting.snapshot.peek(&found).0);
                found
            })
        };
        let targets = resolved.into_iter().map(|files| files.into_iter().map(&mut target).collect()).collect();
        Module { path, real, facts, targets, has_lost_import }
    }

    /// A resolution can lead through a link, or name a referenced source where the program holds its output.
    fn member_for(&self, resolved: &FilePath) -> Option<FilePath> {
        if let Some(member) = self.members.get(resolved) {
            return Some(member.clone());
        }
        let real = self.setting.snapshot.peek(resolved).0;
        let outputs = self.setting.upstream.iter().filter_map(|program| program.output.as_ref());
        let mut printed = outputs.filter_map(|output| output.by_source.get(&*real).or(output.by_source.get(resolved)));
        self.members.get(&*real).or_else(|| printed.find_map(|output| self.members.get(output))).cloned()
    }

    fn stand_ins(&self) -> FxHashSet<FilePath> {
        if self.project.release.has_full_api() || !self.project.uses_references() {
            return FxHashSet::default();
        }
        // The projects come in build order, so one pass from the end finds all that are referenced.
        let mut referenced: Vec<&FilePath> = self.project.config.references.iter().collect();
        let mut sources = FxHashSet::default();
        for program in self.setting.upstream.iter().rev() {
            if referenced.contains(&program.config()) {
                referenced.extend(&program.project.config.references);
                sources.extend(
                    program.project.listing.roots.iter().filter(|it| may_import(it) && !is_declaration(it)).cloned(),
                );
            }
        }
        // A file that both list is the compiler's to assign.
        &sources - &self.project.listing.roots.iter().cloned().collect()
    }

    fn finish(mut self) -> Program {
        self.graph.settings = self.project.settings();
        if *self.graph.order != *self.project.listing.files {
            self.graph.order = self.project.listing.files.as_slice().into();
        }
        let text_bytes = self.graph.modules().map(|module| module.facts.source.text.len()).sum();
        self.view.compiler().residents.weigh(&self.project.config.path, text_bytes);
        Program {
            stand_ins: Rc::new(self.stand_ins()),
            project: Rc::new(self.project),
            snapshot: self.setting.snapshot.clone(),
            view: self.view,
            graph: self.graph,
            linking: Linking::Listed,
            output: None,
        }
    }
}
