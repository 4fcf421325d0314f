//! Derives the programs and graphs of a new state from those of an old one. It checks nothing.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::compiler::Compiler;
use super::project::Project;
use super::state::{Program, State};
use crate::base::error::{Error, Result};
use crate::base::path::FilePath;
use crate::base::source::Source;
use crate::typescript::checker::ImportsOf;
use crate::typescript::files::{in_node_modules, is_typescript};
use crate::typescript::graph::{Graph, Module};
use crate::typescript::syntax::{Facts, read_facts_while};
use crate::vfs::{Changes, Overlay};

/// The step from one state to another.
pub struct Step<'a> {
    pub changes: &'a Changes,
    /// What shows the old state, where that is still possible.
    pub before: Option<&'a Overlay>,
    pub after: &'a Overlay,
    /// The disk itself has changed.
    pub on_disk: bool,
}

/// Facts by file name, for the text that it has in the new state.
pub type Parsed = FxHashMap<FilePath, (FilePath, Arc<Facts>)>;

pub struct Linked {
    /// Each still has the errors of the old state.
    pub state: State,
    /// The compiler was asked for its projects and files again.
    pub relisted: bool,
}

/// Reads and parses `files` while this thread runs `meanwhile`.
pub fn parse_while<'f, U>(
    compiler: &Compiler,
    files: impl Iterator<Item = &'f FilePath>,
    meanwhile: impl FnOnce() -> U,
) -> (Parsed, U) {
    let read = |file: &'f FilePath| {
        let real = compiler.vfs.locate(file).0;
        let source = compiler.vfs.read(&real).unwrap_or_else(|| Source::new(""));
        (file, if real == **file { file.clone() } else { real.into() }, source)
    };
    let sources: Vec<_> = files.collect::<FxHashSet<_>>().into_iter().map(read).collect();
    let (facts, other) =
        read_facts_while(&sources.iter().map(|(file, _, source)| (&***file, source)).collect::<Vec<_>>(), meanwhile);
    (
        sources
            .into_iter()
            .zip(facts)
            .map(|((file, real, _), facts)| (file.clone(), (real, Arc::new(facts))))
            .collect(),
        other,
    )
}

pub fn derive(compiler: &Compiler, old: &State, step: &Step) -> Result<Linked> {
    compiler.vfs.set_overlay(step.after.clone());
    let holders = |real: &FilePath| {
        let named =
            old.programs.iter().flat_map(|program| program.graph.get(real).into_iter().chain(program.graph.linked()));
        named.filter(|module| module.real == *real).collect::<Vec<_>>()
    };
    let edited: Vec<&Module> = step.changes.edited.keys().flat_map(holders).collect();
    let (mut parsed, ()) = parse_while(compiler, edited.iter().map(|module| &module.path), || ());
    let same_links = |module: &&Module| {
        let (old, new) = (&module.facts, &parsed[&module.path].1);
        old.parsed && new.parsed && old.links == new.links && old.header == new.header
    };
    let reloads = compiler.reloads(step.changes);
    compiler.same_imports.set(!reloads && !step.changes.is_structural() && edited.iter().all(same_links));
    if step.on_disk {
        compiler.rebase(step.changes)?;
    }
    if compiler.same_imports.get() {
        let mut state = old.clone();
        for graph in state.programs.iter_mut().map(|program| &mut program.graph) {
            for (file, (_, facts)) in &parsed {
                if let Some(module) = graph.get(file) {
                    graph.put(Module { facts: facts.clone(), ..module.clone() });
                }
            }
        }
        return Ok(Linked { state, relisted: false });
    }

    compiler.show(step.after)?;
    let projects = Project::all(compiler.checker.projects()?);
    let mut unknown = Vec::new();
    for project in &projects {
        let graph = old.program(&project.listing.config).map(|program| &program.graph);
        let is_current = |file: &FilePath, module: &Module| {
            let unchanged = || {
                compiler.vfs.locate(file).0 == *module.real
                    && compiler.vfs.read(file).is_some_and(|now| now.hash == module.facts.source.hash)
            };
            !(step.changes.reshaped || step.changes.created.contains(&module.real)) || unchanged()
        };
        let known = |file: &FilePath| {
            parsed.contains_key(file)
                || graph.and_then(|graph| graph.get(file)).is_some_and(|module| is_current(file, module))
        };
        unknown.extend(project.listing.files.iter().filter(|file| !known(file)));
    }
    parsed.extend(parse_while(compiler, unknown.into_iter(), || ()).0);
    let deleted: Vec<String> = step.changes.deleted.keys().flat_map(|file| compiler.vfs.aliases(file)).collect();
    let stale = Stale { everything: reloads || step.changes.sought, deleted: &deleted };
    Ok(Linked { state: link(compiler, old, projects, &parsed, &stale)?, relisted: true })
}

/// Which old resolutions cannot be kept, besides those of files whose imports changed.
#[derive(Default)]
pub struct Stale<'a> {
    everything: bool,
    /// A missing file can change only the imports that had found it.
    deleted: &'a [String],
}

pub fn link(compiler: &Compiler, old: &State, projects: Vec<Project>, parsed: &Parsed, stale: &Stale) -> Result<State> {
    let mut sources: FxHashMap<String, FilePath> = FxHashMap::default();
    for project in projects.iter().filter(|_| projects.iter().any(Project::uses_references)) {
        sources.extend(
            project
                .listing
                .roots
                .iter()
                .flat_map(|root| project.outputs_of(root).into_iter().map(|output| (output, root.clone()))),
        );
    }
    let link_one = |project: Project| {
        let before = old.program(&project.listing.config);
        let mut graph = before.map(|program| program.graph.clone()).unwrap_or_default();
        relink(compiler, &project, &mut graph, parsed, stale, &sources)?;
        let (by_file, overall) =
            before.map(|program| (program.by_file.clone(), program.overall.clone())).unwrap_or_default();
        Ok(Program { project: Arc::new(project), graph, by_file, overall })
    };
    Ok(State { programs: projects.into_iter().map(link_one).collect::<Result<_>>()? })
}

fn relink(
    compiler: &Compiler,
    project: &Project,
    graph: &mut Graph,
    parsed: &Parsed,
    stale: &Stale,
    sources: &FxHashMap<String, FilePath>,
) -> Result<()> {
    let files = &project.listing.files;
    let members: FxHashSet<&FilePath> = files.iter().collect();
    let mut orphaned: FxHashSet<FilePath> = FxHashSet::default();
    let left: Vec<FilePath> = graph.order.iter().filter(|file| !members.contains(file)).cloned().collect();
    let entered = files.iter().filter(|file| graph.get(file).is_none());
    for file in stale.deleted.iter().map(String::as_str).chain(left.iter().chain(entered).map(|file| &**file)) {
        orphaned.extend(graph.importers(file).map(|(importer, _)| importer.path.clone()));
    }
    let (mut unresolved, mut kept) = (Vec::new(), Vec::new());
    for file in files {
        let before = graph.get(file);
        let fresh = parsed.get(file).cloned();
        let Some((real, facts)) = fresh.or_else(|| before.map(|module| (module.real.clone(), module.facts.clone())))
        else {
            continue;
        };
        let same = |module: &&Module| {
            module.facts.parsed
                && module.facts.links == facts.links
                && module.facts.header == facts.header
                && module.real == real
        };
        match before.filter(same).filter(|_| !stale.everything && !orphaned.contains(file)) {
            Some(module) if module.facts.source.hash == facts.source.hash => {}
            Some(module) => kept.push(Module { facts, ..module.clone() }),
            None => unresolved.push((file, real, project.implied_imports(&facts), facts)),
        }
    }
    let imports: Vec<ImportsOf> = unresolved
        .iter()
        .map(|(file, _, implied, facts)| {
            let specifiers =
                facts.specifiers.iter().map(|text| &**text).chain(implied.iter().map(String::as_str)).collect();
            ImportsOf { file, specifiers, mixed_modes: facts.mixed_modes }
        })
        .collect();
    let answers =
        if imports.is_empty() { Vec::new() } else { compiler.checker.resolve(&project.listing.config, &imports)? };
    if answers.len() != imports.len() {
        return Err(Error::Checker("it did not resolve the imports of every file".into()));
    }
    // A resolution can name a build's output, or lead through a link, where the program holds the source itself.
    let member = |name: &str| members.get(&FilePath::from(name)).map(|known| (*known).clone());
    let in_program = |found: &FilePath| {
        members.get(found).map(|known| (*known).clone()).or_else(|| {
            let real = compiler.vfs.peek(found).0;
            member(&real).or_else(|| member(sources.get(&real)?))
        })
    };
    for ((file, real, _, facts), answer) in unresolved.iter().zip(answers) {
        let mut blind = false;
        let mut target = |found: FilePath| {
            in_program(&found).unwrap_or_else(|| {
                blind |= is_typescript(&found) && !in_node_modules(&compiler.vfs.peek(&found).0);
                found
            })
        };
        let targets: Arc<[_]> =
            answer.into_iter().map(|found| found.into_iter().map(&mut target).collect::<Vec<_>>()).collect();
        let unchanged = |old: &Module| {
            old.facts.source.hash == facts.source.hash
                && old.targets == targets
                && old.real == *real
                && old.blind == blind
        };
        if !graph.get(file).is_some_and(unchanged) {
            kept.push(Module { path: (*file).clone(), real: real.clone(), facts: facts.clone(), targets, blind });
        }
    }
    left.iter().for_each(|file| graph.remove(file));
    kept.into_iter().for_each(|module| graph.put(module));
    graph.settings = project.settings();
    if *graph.order != **files {
        graph.order = files.as_slice().into();
    }
    Ok(())
}
