//! A project's declaration output, printed in memory. With references, that is all that its dependents see of it.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::{Map, Value};

use super::config::BuildOrder;
use super::files::{is_declaration, is_json, may_import};
use super::program::{Output, Program};
use crate::base::error::Result;
use crate::base::path::{self, FilePath};
use crate::base::source::Source;
use crate::language::{Job, Scope};
use crate::vfs::{Contents, Layer, Overlay};

const OUTPUT_OPTIONS: [&str; 2] = ["outDir", "declarationDir"];

/// The output of `program`. A file that `job` does not check cannot print otherwise than before.
pub fn print(program: &Program, job: Option<&Job>, order: &BuildOrder) -> Result<Output> {
    let earlier = program.output.as_ref().filter(|output| output.bundle.is_none());
    let (stale, old): (Vec<&FilePath>, Output) = match (job, earlier) {
        (None, Some(old)) => return Ok(old.clone()),
        (Some(job), Some(old)) if job.scope == Scope::Files => {
            (job.checks.iter().map(|check| &check.file).collect(), old.clone())
        }
        _ => (program.graph.order.iter().collect(), Output::default()),
    };
    let mut by_source = (*old.by_source).clone();
    let mut files = old.layer.contents().files.clone();
    let left = old.by_source.keys().filter(|source| program.graph.get(source).is_none());
    for source in stale.iter().copied().chain(left) {
        if let Some(output) = by_source.remove(source) {
            files.remove(&output);
        }
    }
    if !program.project.flag("noEmit") {
        add_outputs(program, &stale, &mut by_source, &mut files)?;
    }
    let contents = Contents { files, links: BTreeMap::new(), emptied: output_folders(program, order) };
    Ok(Output { layer: layer_of(program, contents), by_source: Rc::new(by_source), bundle: None })
}

/// An output that stays the same stays the same value, which tells its readers at once that nothing changed.
pub fn layer_of(program: &Program, contents: Contents) -> Rc<Layer> {
    let same = program.output.as_ref().filter(|old| is_same(&contents, old.layer.contents()));
    same.map_or_else(|| Rc::new(contents.into()), |old| old.layer.clone())
}

fn add_outputs(
    program: &Program,
    sources: &[&FilePath],
    by_source: &mut BTreeMap<FilePath, FilePath>,
    files: &mut Overlay,
) -> Result<()> {
    let own = || sources.iter().filter_map(|file| program.graph.get(file)).filter(|module| program.owns(module));
    let mut printable: Vec<FilePath> =
        own().map(|module| module.path.clone()).filter(|file| may_import(file) && !is_declaration(file)).collect();
    if program.project.text("outFile").is_some() {
        // Any of them prints the one file that holds all.
        printable.truncate(1);
    }
    for printed in program.view.declarations(printable)? {
        let real: FilePath = program.snapshot.peek(&printed.output).0.into();
        files.insert(real.clone(), Some(Source::new(&printed.text)));
        by_source.insert(printed.source, real);
    }
    for module in own().filter(|module| is_json(&module.path)) {
        if let Some(copy) = copy_of_json(program, &module.path) {
            files.insert(copy.clone(), Some(module.facts.source.clone()));
            by_source.insert(module.path.clone(), copy);
        }
    }
    Ok(())
}

/// A build copies each JSON module into `outDir`.
fn copy_of_json(program: &Program, file: &str) -> Option<FilePath> {
    let project = &program.project;
    let root = project.folder("rootDir").unwrap_or_else(|| project.home().to_owned());
    let copy = path::join(&project.folder("outDir")?, path::below(&root, file)?);
    (copy != file).then(|| program.snapshot.peek(&copy).0.into())
}

/// What a build before this one left there would hide the loss of a source. A folder that also holds sources stays.
fn output_folders(program: &Program, order: &BuildOrder) -> Vec<FilePath> {
    let inputs = || order.configs.iter().map(|config| &config.path).chain(&program.project.listing.roots);
    let named = OUTPUT_OPTIONS.into_iter().filter_map(|option| program.project.folder(option));
    let apart = named.filter(|dir| inputs().all(|file| path::below(dir, file).is_none()));
    apart.map(|dir| program.snapshot.peek(&dir).0.into()).collect()
}

/// A file that one of `programs` reads from an output folder of `options`, which no project writes to any more.
pub fn abandoned(programs: &[Program], config: &str, options: &Map<String, Value>) -> Option<FilePath> {
    let is_in_use = |dir: &str| {
        let mut present =
            programs.iter().flat_map(|it| OUTPUT_OPTIONS.into_iter().filter_map(|option| it.project.folder(option)));
        present.any(|folder| folder == dir)
    };
    let named = OUTPUT_OPTIONS.into_iter().filter_map(|option| options.get(option)?.as_str());
    let mut left = named.map(|dir| path::resolve(path::dirname(config), dir)).filter(|dir| !is_in_use(dir));
    left.find_map(|dir| {
        let mut read = programs.iter().flat_map(|program| program.graph.modules().filter(|it| program.owns(it)));
        read.find(|it| is_declaration(&it.real) && path::below(&dir, &it.real).is_some()).map(|it| it.real.clone())
    })
}

fn is_same(one: &Contents, other: &Contents) -> bool {
    let hashes = |files: &Overlay| crate::vfs::overlay_hash(files);
    one.emptied == other.emptied && hashes(&one.files) == hashes(&other.files)
}
