//! The code as the baseline had it, and as it is after a change.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::base::error::Result;
use crate::base::lines::LineIndex;
use crate::base::path::{self, FilePath};
use crate::base::source::Source;
use crate::base::text::utf16_len;
use crate::language::{SinceBaseline, Texts};
use crate::protocol::SymbolSpan;
use crate::typescript::files::is_followed;
use crate::typescript::graph::{Graph, Module};
use crate::typescript::notice::{Difference, Imports};
use crate::typescript::solution::Solution;
use crate::typescript::syntax::{Facts, read_facts};
use crate::typescript::view::View;

pub struct Sides<'a> {
    disk: &'a Solution,
    pub new: &'a Solution,
    pub texts: &'a Texts,
    /// The disk's graph with the baseline's texts. An import that the disk has since dropped is left unresolved.
    pub old_graph: Graph,
}

impl<'a> Sides<'a> {
    pub fn new(disk: &'a Solution, new: &'a Solution, change: &SinceBaseline<'a>) -> Result<Self> {
        let mut old_graph = disk.source_graph().clone();
        for (file, (before, _)) in change.texts.iter().filter(|(file, _)| is_followed(file)) {
            let on_disk = old_graph.get(file);
            let was_listed = change.baseline.values().any(|project| project.roots.contains(file));
            match (before, on_disk) {
                (Some(text), Some(module)) if text.hash == module.facts.original().hash => {}
                (Some(text), _) if on_disk.is_some() || was_listed => {
                    old_graph.put(with_facts(file, on_disk, facts_in(disk, file, text)?))
                }
                (_, Some(_)) => old_graph.remove(file),
                (_, None) => {}
            }
        }
        Ok(Self { disk, new, texts: change.texts, old_graph })
    }

    pub fn new_graph(&self) -> &Graph {
        self.new.source_graph()
    }

    /// The facts of the file's declaration output in the baseline, where the compiler can print it.
    pub fn printed_before(&self, file: &FilePath) -> Result<Option<Facts>> {
        let owner = self.disk.module_at(file).map(|(program, _)| program);
        let Some(program) = owner.or_else(|| self.disk.program(self.new.module_at(file)?.0.config())) else {
            return Ok(None);
        };
        let earlier = self.texts.iter().map(|(file, (before, _))| (file.clone(), before.clone())).collect();
        let snapshot = program.snapshot.with_overlay(earlier);
        printed(&Difference::between(program, &snapshot).view(program, &snapshot, Imports::MayDiffer), file)
    }

    pub fn printed_after(&self, file: &FilePath) -> Result<Option<Facts>> {
        self.new.module_at(file).map_or(Ok(None), |(program, _)| printed(&program.view, file))
    }
}

fn printed(view: &View, file: &FilePath) -> Result<Option<Facts>> {
    Ok(view.declarations(vec![file.clone()])?.pop().map(|it| read_facts("/printed.d.ts", &Source::new(&it.text))))
}

fn facts_in(solution: &Solution, file: &FilePath, text: &Source) -> Result<Arc<Facts>> {
    match solution.programs.iter().find(|program| program.project.takes_component(file)) {
        Some(program) => {
            Ok(program.view.facts_of(&[(file.clone(), text.clone())], program.project.circles())?.remove(0))
        }
        None => Ok(Arc::new(read_facts(file, text))),
    }
}

fn with_facts(file: &FilePath, on_disk: Option<&Module>, facts: Arc<Facts>) -> Module {
    let known = |specifier: &str| {
        let module = on_disk?;
        Some(module.targets_of(module.facts.index_of_specifier(specifier)?).to_vec())
    };
    let targets = facts.specifiers.iter().map(|specifier| known(specifier).unwrap_or_default()).collect();
    Module { path: file.clone(), real: file.clone(), facts, targets, has_lost_import: false }
}

/// Turns bytes into positions, with one index for each text.
#[derive(Default)]
pub struct Spans(FxHashMap<u64, LineIndex>);

impl Spans {
    pub fn of(&mut self, module: &Module, name: &str, range: &Range<u32>) -> SymbolSpan {
        let (facts, file) = (&module.facts, module.real.to_string());
        let span = [range.start, range.end].map(|byte| self.lines(&facts.source).utf16(byte as usize));
        let start = facts.component.get().map_or(Some(span[0]), |component| component.to_original(span[0]..span[1]));
        match start.map(|start| self.lines(facts.original()).position(start)) {
            // Code that Vue has made up stands for the component as a whole.
            None => SymbolSpan { file, position: None, name: path::basename(&module.real).to_owned(), length: 0 },
            position => SymbolSpan { file, position, name: name.to_owned(), length: utf16_len(facts.text(range)) },
        }
    }

    fn lines(&mut self, source: &Source) -> &LineIndex {
        self.0.entry(source.hash).or_insert_with(|| LineIndex::new(&source.text))
    }
}
