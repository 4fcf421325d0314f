//! Finds where a missing name can be imported from, and writes the import in the file's own style.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::derive::Splices;
use crate::base::path::{self, FilePath};
use crate::typescript::files::{in_node_modules, is_declaration, is_javascript, is_json, is_typescript};
use crate::typescript::graph::{Graph, Module, Origin, origins};
use crate::typescript::syntax::{Def, Meaning, Name, Root, Site, Target};

/// Two that work already make the choice the user's.
const MOST_CHOICES: usize = 3;

pub struct Importer<'g> {
    pub graph: &'g Graph,
    pub module: &'g Module,
    /// Relative imports need an extension.
    pub follows_node: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    Named,
    Default,
    Namespace,
}

/// One way to import the name.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Way<'g> {
    specifier: String,
    form: Form,
    target: Option<&'g FilePath>,
}

impl<'g> Importer<'g> {
    /// One fix for each distinct declaration of that name, the likeliest first.
    pub fn imports_of(&self, name: &str, site: &Site) -> Vec<(String, Splices)> {
        let id = Name::of(name);
        let mut ways: Vec<(Way, usize)> = self.ways(id).into_iter().collect();
        let folder = path::dirname(&self.module.path);
        ways.sort_by_key(|(way, users)| {
            let imported = site.imports.iter().any(|import| import.specifier == way.specifier);
            let distance = way.target.map_or(0, |target| path::relative(folder, target).matches('/').count());
            let direct = way
                .target
                .and_then(|target| self.graph.get(target))
                .is_some_and(|it| it.facts.declarations_of(id).next().is_some());
            (!imported, distance, Reverse(*users), !direct)
        });
        let (mut seen, mut fixes) = (Vec::new(), Vec::new());
        for (way, _) in ways {
            let target = way.target.and_then(|target| self.graph.get(target));
            let found = target.filter(|_| way.form != Form::Namespace).and_then(|target| {
                origins(self.graph, target, if way.form == Form::Default { Name::of("default") } else { id })
                    .first()
                    .copied()
            });
            let (identity, type_only) = match found {
                Some(Origin::Declaration(module, name)) => {
                    let mut defs = module.facts.declarations_of(name).flat_map(|unit| &unit.defs);
                    (
                        &*module.path,
                        !defs.any(|def| matches!(def, Def::Local(_, meaning) if meaning.contains(Meaning::VALUE))),
                    )
                }
                Some(Origin::Namespace(module)) => (&*module.path, false),
                _ => (way.target.map_or(way.specifier.trim_start_matches("node:"), |target| target), false),
            };
            if identity != &*self.module.path
                && !seen.iter().any(|known| known == identity)
                && fixes.len() < MOST_CHOICES
            {
                seen.push(identity.to_owned());
                fixes.push(self.write(name, &way, type_only && !is_javascript(&self.module.path), site));
            }
        }
        fixes
    }

    /// The project's own exports of that name, and the ways in which its other files import it, with how many do.
    fn ways(&self, name: Name) -> BTreeMap<Way<'g>, usize> {
        let mut ways = BTreeMap::new();
        let default = Name::of("default");
        for other in
            self.graph.modules().filter(|other| other.path != self.module.path && !in_node_modules(&other.real))
        {
            for alias in &other.facts.aliases {
                let (specifier, form, target) = match (alias.to, alias.root, alias.members.names()) {
                    (Target::Export(exported), ..) if exported == name => (None, Form::Named, Some(&other.path)),
                    (Target::Export(exported), Root::Local(local), _) if exported == default && local == name => {
                        (None, Form::Default, Some(&other.path))
                    }
                    (Target::Local(local), Root::Module(index), members) if local == name => {
                        let form = match members {
                            [] => Form::Namespace,
                            [member] if *member == default => Form::Default,
                            [member] if *member == name => Form::Named,
                            _ => continue,
                        };
                        (Some(&*other.facts.specifiers[index as usize]), form, other.targets_of(index).first())
                    }
                    _ => continue,
                };
                let used = usize::from(specifier.is_some());
                let specifier = specifier
                    .filter(|text| !text.starts_with('.'))
                    .map(str::to_owned)
                    .or_else(|| Some(self.specifier_for(target?)));
                specifier
                    .into_iter()
                    .for_each(|specifier| *ways.entry(Way { specifier, form, target }).or_default() += used);
            }
        }
        ways
    }

    /// The way in which this file already imports `target`, or others do by an alias or a package; else a relative path.
    fn specifier_for(&self, target: &FilePath) -> String {
        let known = self.graph.importers(target).filter_map(|(importer, index)| {
            Some((importer.path != self.module.path, importer.facts.specifiers.get(index as usize)?))
        });
        if let Some((_, specifier)) = known.filter(|(other, specifier)| !other || !specifier.starts_with('.')).min() {
            return specifier.to_string();
        }
        let relative = path::relative(path::dirname(&self.module.path), target);
        let relative = if relative.starts_with("../") { relative } else { format!("./{relative}") };
        let written =
            [self.module].into_iter().chain(self.graph.modules().filter(|other| !in_node_modules(&other.real)));
        let sample =
            written.flat_map(|module| &module.facts.specifiers).find(|text| text.starts_with('.') && !is_json(text));
        let stem = relative.rsplit_once('.').map_or(&*relative, |(stem, _)| stem.strip_suffix(".d").unwrap_or(stem));
        match (path::extension(target), sample) {
            (_, Some(sample)) if is_typescript(sample) && !is_declaration(target) => relative,
            ("mts" | "mjs", _) => format!("{stem}.mjs"),
            ("cts" | "cjs", _) => format!("{stem}.cjs"),
            _ if sample.map_or(self.follows_node, |sample| is_javascript(sample)) => format!("{stem}.js"),
            _ => stem.strip_suffix("/index").filter(|folder| !folder.ends_with('.')).unwrap_or(stem).to_owned(),
        }
    }

    fn write(&self, name: &str, way: &Way, type_only: bool, site: &Site) -> (String, Splices) {
        let specifier = &way.specifier;
        let joinable = site
            .imports
            .iter()
            .filter(|it| way.form == Form::Named && it.specifier == *specifier && (type_only || !it.type_only));
        if let Some((end, import)) = joinable.filter_map(|import| Some((import.names_end?, import))).next() {
            let modifier = if type_only && !import.type_only { "type " } else { "" };
            return (format!("Update import from {specifier:?}"), vec![(end..end, format!(", {modifier}{name}"))]);
        }
        let (quote, semicolon) = site.imports.last().map_or(('"', true), |import| (import.quote, import.semicolon));
        let clause = match way.form {
            Form::Named => format!("{{ {name} }}"),
            Form::Default => name.to_owned(),
            Form::Namespace => format!("* as {name}"),
        };
        let (modifier, end) = (if type_only { "type " } else { "" }, if semicolon { ";" } else { "" });
        let line = format!(
            "import {modifier}{clause} from {quote}{}{quote}{end}",
            specifier.replace(quote, &format!("\\{quote}"))
        );
        let text = &self.module.facts.source.text;
        let splice = match site.imports.last() {
            Some(last) => {
                let rest = text[last.end..].lines().next().unwrap_or_default();
                let at = if rest.trim_start().starts_with("//") { last.end + rest.len() } else { last.end };
                (at..at, format!("\n{line}"))
            }
            None => (site.top..site.top, format!("{line}\n")),
        };
        (format!("Add import from {specifier:?}"), vec![splice])
    }
}
