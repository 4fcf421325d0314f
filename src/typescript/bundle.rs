//! What a bundler's declaration files say, put together from those that the compiler prints for its sources.
//!
//! The sources stay apart, and each import between them is rewritten to one that every resolution mode follows.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::files::{format_letter, is_code, is_declaration, without_extension};
use super::graph::Module;
use super::output::layer_of;
use super::program::{Bundle, Output, Program};
use super::workspace::{Build, specifier_places};
use crate::base::error::Result;
use crate::base::path::{self, FilePath};
use crate::base::source::Source;
use crate::language::{Job, Scope};
use crate::vfs::{Contents, Overlay};

/// Each declaration file that the package exports, with its source.
type Entries = BTreeMap<FilePath, FilePath>;
type Printed = BTreeMap<FilePath, Option<Source>>;

/// A file that `job` does not check cannot print otherwise than before.
pub fn print(program: &Program, job: Option<&Job>, build: &Rc<Build>, entries: &Entries) -> Result<Output> {
    let old = program.output.as_ref().filter(|it| it.bundle.as_ref().is_some_and(|bundle| bundle.build == *build));
    if let (Some(old), None) = (old, job) {
        return Ok(old.clone());
    }
    let narrow = job.filter(|job| job.scope == Scope::Files);
    let mut known =
        narrow.and(old).and_then(|old| old.bundle.as_ref()).map(|it| it.printed.clone()).unwrap_or_default();
    for check in narrow.iter().flat_map(|job| &job.checks) {
        known.remove(&check.file);
    }
    let printed = print_from(program, entries, known)?;
    let bundler = Bundler { program, build, entries };
    let mut files = Overlay::new();
    let mut by_source = BTreeMap::new();
    let formats: BTreeMap<&str, &FilePath> = entries.keys().map(|entry| (format_letter(entry), entry)).collect();
    let inner =
        formats.into_values().flat_map(|entry| printed.keys().map(|source| (bundler.place_of(source, entry), source)));
    for (output, source) in inner.chain(entries.iter().map(|(entry, source)| (entry.clone(), source))) {
        if let (Some(Some(text)), Some(module)) = (printed.get(source), program.graph.get(source)) {
            files.insert(output.clone(), Some(bundler.with_imports_moved(module, text, &output)));
            by_source.insert(source.clone(), output);
        }
    }
    let emptied = build.folders.iter().map(|dir| dir.as_str().into()).collect();
    let layer = layer_of(program, Contents { files, links: BTreeMap::new(), emptied });
    Ok(Output { layer, by_source: Rc::new(by_source), bundle: Some(Rc::new(Bundle { build: build.clone(), printed })) })
}

/// Prints the entries, then what their declarations import, and so on.
fn print_from(program: &Program, entries: &Entries, mut known: Printed) -> Result<Printed> {
    let mut printed = Printed::new();
    let mut next: Vec<FilePath> = entries.values().cloned().collect();
    while !next.is_empty() {
        let unknown = next.iter().filter(|file| !known.contains_key(*file) && program.graph.get(file).is_some());
        for fresh in program.view.declarations(unknown.cloned().collect())? {
            known.insert(fresh.source, Some(Source::new(&fresh.text)));
        }
        let mut imported = Vec::new();
        for file in next {
            let text = known.get(&file).cloned().flatten().filter(|_| program.graph.get(&file).is_some());
            if let (Some(text), Some(module)) = (&text, program.graph.get(&file)) {
                let specifiers = specifier_places(&text.text).map(|place| &text.text[place.bytes]);
                let targets = specifiers.filter_map(|specifier| own_target(program, module, specifier));
                imported.extend(targets.filter(|it| is_printable(it)).cloned());
            }
            printed.insert(file, text);
        }
        imported.sort();
        imported.dedup();
        next = imported.into_iter().filter(|file| !printed.contains_key(file)).collect();
    }
    Ok(printed)
}

fn is_printable(file: &str) -> bool {
    is_code(file) && !is_declaration(file)
}

/// The file that a bundler takes in for this specifier. A package that is found by its name stays an import.
fn own_target<'p>(program: &'p Program, module: &'p Module, specifier: &str) -> Option<&'p FilePath> {
    let written = module.facts.index_of_specifier(specifier).and_then(|index| module.targets_of(index).first());
    if !specifier.starts_with('.') {
        let is_inside = |file: &&FilePath| path::below(program.project.home(), file).is_some();
        return written.filter(is_inside).filter(|file| program.graph.get(file).is_some_and(|it| program.owns(it)));
    }
    // The compiler makes up imports for the types that it infers.
    let named = path::resolve(path::dirname(&module.path), specifier);
    let ends = [".ts", ".tsx", ".mts", ".cts", ".d.ts", ".js", ".jsx", "/index.ts", "/index.tsx", "/index.d.ts"];
    let made_up = || ends.iter().find_map(|end| program.graph.get(&format!("{}{end}", without_extension(&named))));
    written.or_else(|| Some(&made_up()?.path))
}

struct Bundler<'a> {
    program: &'a Program,
    build: &'a Build,
    entries: &'a Entries,
}

impl Bundler<'_> {
    /// Where the declarations of `source` lie, for a file in the format of `like`.
    fn place_of(&self, source: &FilePath, like: &str) -> FilePath {
        let format = format_letter(like);
        let entry = self.entries.iter().find(|(entry, own)| *own == source && format_letter(entry) == format);
        entry.map(|(entry, _)| entry.clone()).unwrap_or_else(|| {
            let folder = self.build.folders.first().expect("a bundle has a folder");
            let inside = path::relative(&self.build.package, without_extension(source)).replace("../", "_/");
            format!("{folder}/_bundled/{inside}.d.{format}ts").into()
        })
    }

    fn with_imports_moved(&self, module: &Module, printed: &Source, output: &str) -> Source {
        let mut text = printed.text.to_string();
        for place in specifier_places(&printed.text).collect::<Vec<_>>().into_iter().rev() {
            let Some(target) = own_target(self.program, module, &printed.text[place.bytes.clone()]) else { continue };
            let file = if is_printable(target) { self.place_of(target, output) } else { target.clone() };
            let relative = path::relative(path::dirname(output), &file);
            let specifier = match is_code(&file) && !place.is_path {
                true => format!("./{}.{}js", without_extension(&relative), format_letter(&file)),
                false => format!("./{relative}"),
            };
            text.replace_range(place.bytes, &specifier);
        }
        Source::from(text)
    }
}
