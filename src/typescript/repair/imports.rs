//! Finds where a missing name can be imported from, and how this project would spell that module.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::fix::Fix;
use super::import_statement::{Form, NewImport};
use crate::base::path::{self, FilePath};
use crate::typescript::files::{in_node_modules, is_declaration, is_javascript, is_json, is_typescript};
use crate::typescript::graph::{Graph, Module, Origin, origins};
use crate::typescript::syntax::{Alias, Def, Meaning, Name, Root, Site, Target};

/// Two that work already make the choice the user's.
const MOST_CHOICES: usize = 3;

pub struct Importer<'g> {
    pub graph: &'g Graph,
    /// The file that lacks the name.
    pub module: &'g Module,
    /// Relative imports need an extension.
    pub follows_node: bool,
}

/// One way to import the name.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Choice<'g> {
    specifier: String,
    form: Form,
    /// `None` for a module that is no file, such as `node:fs`.
    target: Option<&'g FilePath>,
}

/// The least is the likeliest. Earlier fields weigh more.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_new_to_this_file: bool,
    folders_away: usize,
    importers: Reverse<usize>,
    is_reexport: bool,
}

/// What a choice leads to, behind any re-exports.
struct Imported {
    /// A file's path, or the name of a module that is no file.
    module: String,
    is_only_a_type: bool,
}

impl<'g> Importer<'g> {
    /// One fix for each distinct declaration of that name, the likeliest first.
    pub(super) fn imports_of(&self, text: &str, site: &Site) -> Vec<Fix> {
        let name = Name::of(text);
        let mut choices: Vec<(Choice, usize)> = self.choices(name).into_iter().collect();
        choices.sort_by_key(|(choice, importers)| self.rank(choice, *importers, name, site));

        // A file must not import its own declaration through another.
        let mut seen_modules = vec![self.module.path.to_string()];
        let mut fixes = Vec::new();
        for (choice, _) in choices {
            let imported = self.follow(&choice, name);
            if seen_modules.contains(&imported.module) {
                continue;
            }
            seen_modules.push(imported.module);
            let type_only = imported.is_only_a_type && !is_javascript(&self.module.path);
            let import = NewImport { name: text, specifier: &choice.specifier, form: choice.form, type_only };
            fixes.push(import.write(&self.module.facts.source.text, site));
            if fixes.len() == MOST_CHOICES {
                break;
            }
        }
        fixes
    }

    /// The project's own exports of that name, and the ways in which its other files import it, with how many do.
    fn choices(&self, name: Name) -> BTreeMap<Choice<'g>, usize> {
        let mut importers = BTreeMap::new();
        for other in self.own_modules().filter(|other| other.path != self.module.path) {
            for alias in &other.facts.aliases {
                if let Some(choice) = self.choice_from_export(other, alias, name) {
                    importers.entry(choice).or_insert(0);
                } else if let Some(choice) = self.choice_from_import(other, alias, name) {
                    *importers.entry(choice).or_insert(0) += 1;
                }
            }
        }
        importers
    }

    /// `other` has `export { name }` or `export default name`.
    fn choice_from_export(&self, other: &'g Module, alias: &Alias, name: Name) -> Option<Choice<'g>> {
        let form = match (alias.to, alias.root) {
            (Target::Export(exported), _) if exported == name => Form::Named,
            (Target::Export(exported), Root::Local(local)) if local == name && exported == Name::of("default") => {
                Form::Default
            }
            _ => return None,
        };
        Some(Choice { specifier: self.specifier_for(&other.path), form, target: Some(&other.path) })
    }

    /// `other` imports something under this name.
    fn choice_from_import(&self, other: &'g Module, alias: &Alias, name: Name) -> Option<Choice<'g>> {
        let index = match (alias.to, alias.root) {
            (Target::Local(local), Root::Module(index)) if local == name => index,
            _ => return None,
        };
        let form = match alias.members.names() {
            [] => Form::Namespace,
            [member] if *member == Name::of("default") => Form::Default,
            [member] if *member == name => Form::Named,
            _ => return None,
        };
        let written = &other.facts.specifiers[index as usize];
        let target = other.targets_of(index).first();
        let specifier = if is_relative(written) { self.specifier_for(target?) } else { written.to_string() };
        Some(Choice { specifier, form, target })
    }

    fn rank(&self, choice: &Choice, importers: usize, name: Name, site: &Site) -> Rank {
        let folder = path::dirname(&self.module.path);
        Rank {
            is_new_to_this_file: site.imports.iter().all(|import| import.specifier != choice.specifier),
            folders_away: choice.target.map_or(0, |target| path::relative(folder, target).matches('/').count()),
            importers: Reverse(importers),
            is_reexport: self
                .module_of(choice)
                .is_none_or(|module| module.facts.declarations_of(name).next().is_none()),
        }
    }

    fn follow(&self, choice: &Choice, name: Name) -> Imported {
        let value_from = |module: &str| Imported { module: module.to_owned(), is_only_a_type: false };
        match (self.origin_of(choice, name), choice.target) {
            (Some(Origin::Declaration(module, declared)), _) => {
                Imported { module: module.path.to_string(), is_only_a_type: !declares_value(module, declared) }
            }
            (Some(Origin::Namespace(module)), _) => value_from(&module.path),
            (_, Some(target)) => value_from(target),
            (_, None) => value_from(choice.specifier.trim_start_matches("node:")),
        }
    }

    fn origin_of(&self, choice: &Choice, name: Name) -> Option<Origin<'g>> {
        let exported = match choice.form {
            Form::Named => name,
            Form::Default => Name::of("default"),
            Form::Namespace => return None,
        };
        origins(self.graph, self.module_of(choice)?, exported).first().copied()
    }

    fn module_of(&self, choice: &Choice) -> Option<&'g Module> {
        self.graph.get(choice.target?)
    }

    fn own_modules(&self) -> impl Iterator<Item = &'g Module> {
        self.graph.modules().filter(|module| !in_node_modules(&module.real))
    }

    /// The way in which this file already imports `target`, or others do by an alias or a package; else a relative path.
    fn specifier_for(&self, target: &FilePath) -> String {
        let mut own = Vec::new();
        let mut valid_anywhere = Vec::new();
        for (importer, index) in self.graph.importers(target) {
            let Some(specifier) = importer.facts.specifiers.get(index as usize) else { continue };
            if importer.path == self.module.path {
                own.push(specifier);
            } else if !is_relative(specifier) {
                valid_anywhere.push(specifier);
            }
        }
        match own.into_iter().min().or(valid_anywhere.into_iter().min()) {
            Some(specifier) => specifier.to_string(),
            None => self.relative_specifier(target),
        }
    }

    /// It ends as the project's relative imports do: `./a.ts`, `./a.js` or `./a`.
    fn relative_specifier(&self, target: &FilePath) -> String {
        let relative = path::relative(path::dirname(&self.module.path), target);
        let relative = if relative.starts_with("../") { relative } else { format!("./{relative}") };
        let example = self.example_of_relative_import();
        if example.is_some_and(is_typescript) && !is_declaration(target) {
            return relative;
        }
        let stem = without_extension(&relative);
        let needs_extension = example.map_or(self.follows_node, is_javascript);
        match path::extension(target) {
            "mts" | "mjs" => format!("{stem}.mjs"),
            "cts" | "cjs" => format!("{stem}.cjs"),
            _ if needs_extension => format!("{stem}.js"),
            _ => without_index(stem).to_owned(),
        }
    }

    /// From this file if it has one, or else from any of the project.
    fn example_of_relative_import(&self) -> Option<&'g str> {
        let modules = std::iter::once(self.module).chain(self.own_modules());
        let mut specifiers = modules.flat_map(|module| &module.facts.specifiers).map(|specifier| &**specifier);
        specifiers.find(|specifier| is_relative(specifier) && !is_json(specifier))
    }
}

fn declares_value(module: &Module, name: Name) -> bool {
    let mut defs = module.facts.declarations_of(name).flat_map(|unit| &unit.defs);
    defs.any(|def| matches!(def, Def::Local(_, meaning) if meaning.contains(Meaning::VALUE)))
}

fn is_relative(specifier: &str) -> bool {
    specifier.starts_with('.')
}

/// `./a` for `./a.ts` and for `./a.d.ts`.
fn without_extension(file: &str) -> &str {
    let Some((stem, _)) = file.rsplit_once('.') else { return file };
    stem.strip_suffix(".d").unwrap_or(stem)
}

/// `./cart` for `./cart/index`, while `./index` and `../index` stay.
fn without_index(stem: &str) -> &str {
    match stem.strip_suffix("/index") {
        Some(folder) if !folder.ends_with('.') => folder,
        _ => stem,
    }
}
