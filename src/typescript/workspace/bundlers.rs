//! From which source a bundler makes each of a package's declaration files, where that can be told.

use std::collections::BTreeSet;

use super::package::Package;
use super::tree::Tree;
use crate::base::path::{self, FilePath};
use crate::base::text::is_word;
use crate::typescript::files::{is_declaration, is_typescript, without_extension};
use crate::typescript::scripts::ScriptCommand;
use crate::vfs::Snapshot;

/// Programs whose declaration files say what those of their sources say.
const BUNDLERS: &[&str] = &[
    "tsc",
    "tsgo",
    "tsup",
    "tsup-node",
    "tsdown",
    "tshy",
    "zshy",
    "unbuild",
    "obuild",
    "bunchee",
    "bunup",
    "pkgroll",
    "rollup",
    "rolldown",
    "rslib",
    "vite",
    "microbundle",
    "tsdx",
    "dts",
    "parcel",
];
/// Folders of the output that stand for a format, and for no folder of the sources.
const FORMATS: &[&str] = &["esm", "es", "mjs", "cjs", "commonjs", "types", "dts", "src", "modern", "legacy"];

/// `name` is a path from the package's folder, and `commands` are those that build it.
pub fn is_bundler_config(name: &str, commands: &[ScriptCommand]) -> bool {
    let mut known = commands.iter().filter(|command| BUNDLERS.contains(&&*command.program));
    let tool = name.split_once(".config.").map(|(tool, _)| tool);
    tool.is_some_and(|tool| tool == "build" || known.any(|it| it.program.starts_with(tool)))
}

pub struct Bundler<'a> {
    package: &'a Package,
    tree: &'a Tree,
    /// Its arguments, and the text of its configs.
    settings: String,
}

impl<'a> Bundler<'a> {
    pub fn of(snapshot: &Snapshot, package: &'a Package, tree: &'a Tree, commands: &[ScriptCommand]) -> Option<Self> {
        let known: Vec<_> = commands.iter().filter(|command| BUNDLERS.contains(&&*command.program)).collect();
        let mut settings: String = known.iter().flat_map(|it| &it.arguments).map(|word| format!("{word}\n")).collect();
        for name in snapshot.children(&package.dir).files.iter().filter(|name| is_bundler_config(name, commands)) {
            settings.extend(snapshot.read(&path::join(&package.dir, name)).map(|source| source.text.to_string()));
        }
        for field in ["source", "tsup", "tsdown"].into_iter().filter_map(|field| package.manifest.get(field)) {
            settings.push_str(&format!("\n{field}"));
        }
        (!known.is_empty()).then_some(Self { package, tree, settings })
    }

    pub fn is_told_to_declare(&self) -> bool {
        self.settings.contains("dts") || self.settings.contains("declaration")
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        self.settings.split(|letter| !is_word(letter) && !"./-@".contains(letter)).filter(|word| !word.is_empty())
    }

    /// The tsconfigs that its settings name. It prints under their options.
    pub fn named_configs(&self) -> Vec<FilePath> {
        let names = self.words().filter(|word| path::basename(word).starts_with("tsconfig") && word.ends_with(".json"));
        names.filter_map(|name| self.tree.files.get(&*path::resolve(&self.package.dir, name))).cloned().collect()
    }

    /// The sources that its settings name, each with the word before it, which may be the name of its output.
    fn named_sources(&self) -> Vec<(&str, FilePath)> {
        let words: Vec<&str> = self.words().collect();
        let source = |at: usize| {
            let file = self.tree.files.get(&*path::resolve(&self.package.dir, words[at]))?;
            let key = at.checked_sub(1).map_or("", |before| words[before].trim_start_matches("--entry."));
            (is_typescript(file) && !is_declaration(file)).then(|| (key, file.clone()))
        };
        (0..words.len()).filter_map(source).collect()
    }

    /// `inside` is an output's path in its folder, and can have a `*`. Gives each source with what that stands for.
    pub fn sources_of(&self, inside: &str) -> Vec<(String, FilePath)> {
        let mut name = without_extension(inside);
        loop {
            let found = if name.contains('*') { self.matching(name) } else { self.source_named(name) };
            match name.split_once('/') {
                Some((folder, rest)) if found.is_empty() && FORMATS.contains(&folder) => name = rest,
                _ => return found,
            }
        }
    }

    fn source_named(&self, name: &str) -> Vec<(String, FilePath)> {
        let named = self.named_sources();
        let by_key = named.iter().filter(|(key, _)| *key == name);
        let by_name = named.iter().filter(|(_, file)| without_extension(file).ends_with(&format!("/{name}")));
        let by_name: BTreeSet<&FilePath> = by_name.map(|(_, file)| file).collect();
        let in_src = ["ts", "tsx", "mts", "cts"].iter().flat_map(|end| [format!(".{end}"), format!("/index.{end}")]);
        let mut in_src =
            in_src.filter_map(|end| self.tree.files.get(&*path::join(&self.package.dir, &format!("src/{name}{end}"))));
        let only_by_name = by_name.first().copied().filter(|_| by_name.len() == 1);
        let source = by_key.map(|(_, file)| file).next().or(only_by_name).or_else(|| in_src.next());
        source.map(|file| (String::new(), file.clone())).into_iter().collect()
    }

    fn matching(&self, name: &str) -> Vec<(String, FilePath)> {
        let src = path::join(&self.package.dir, "src");
        let sources = self.tree.below(&src).filter(|file| is_typescript(file) && !is_declaration(file));
        let star =
            |file: &str| super::pattern::star_of(name, path::below(&src, without_extension(file))?).map(str::to_owned);
        sources.filter_map(|file| Some((star(file)?, file.clone()))).collect()
    }
}
