//! One tsconfig, and what follows from its options.

use rustc_hash::FxHashSet;
use serde_json::Value;

use crate::base::path::{self, FilePath};
use crate::base::text::words;
use crate::typescript::checker::ProjectListing;
use crate::typescript::files::{is_code, is_declaration};
use crate::typescript::graph::Settings;
use crate::typescript::syntax::{Facts, Name, Needs};

pub struct Project {
    pub listing: ProjectListing,
    /// The sources of the projects that it references. Each is checked in its own project.
    pub borrowed: FxHashSet<FilePath>,
}

impl Project {
    pub fn all(listings: Vec<ProjectListing>) -> Vec<Self> {
        let borrowed = |listing: &ProjectListing| {
            let (mut pending, mut seen, mut files) = (vec![listing], vec![&listing.config], FxHashSet::default());
            while let Some(at) = pending.pop() {
                for referenced in listings.iter().filter(|other| at.references.contains(&other.config)) {
                    if !seen.contains(&&referenced.config) {
                        seen.push(&referenced.config);
                        pending.push(referenced);
                        files.extend(
                            referenced.roots.iter().filter(|file| is_code(file) && !is_declaration(file)).cloned(),
                        );
                    }
                }
            }
            // A file that both list is the compiler's to assign.
            &files - &listing.roots.iter().cloned().collect()
        };
        let borrowed: Vec<_> = listings
            .iter()
            .map(|listing| if listing.files.is_empty() { FxHashSet::default() } else { borrowed(listing) })
            .collect();
        listings.into_iter().zip(borrowed).map(|(listing, borrowed)| Self { listing, borrowed }).collect()
    }

    pub fn flag(&self, name: &str) -> bool {
        self.listing.options.get(name) == Some(&Value::Bool(true))
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.listing.options.get(name)?.as_str()
    }

    pub fn uses_references(&self) -> bool {
        !self.listing.references.is_empty() && !self.listing.files.is_empty()
    }

    /// `module` is `node16` or later, whose values run from 100 to 199.
    pub fn follows_node(&self) -> bool {
        let number = |name: &str| self.listing.options.get(name).and_then(Value::as_u64);
        matches!(number("module"), Some(100..=199)) || matches!(number("moduleResolution"), Some(3 | 99))
    }

    pub fn settings(&self) -> Settings {
        let named = ["jsxFactory", "jsxFragmentFactory", "reactNamespace"]
            .into_iter()
            .filter_map(|option| words(self.text(option)?).next());
        Settings {
            jsx_factories: named.chain(["React"]).map(Name::of).collect(),
            emits_declarations: self.listing.emits_declarations,
            node_modules_format: self.follows_node(),
        }
    }

    /// What a file imports without saying so.
    pub fn implied_imports(&self, facts: &Facts) -> Vec<String> {
        let source = self.text("jsxImportSource").unwrap_or("react");
        let runtimes = ["jsx-runtime", "jsx-dev-runtime"]
            .into_iter()
            .filter(|_| facts.jsx)
            .map(|entry| format!("{source}/{entry}"));
        self.flag("importHelpers").then(|| "tslib".to_owned()).into_iter().chain(runtimes).collect()
    }

    /// The syntax for which the project's `lib` has no types.
    pub fn lacks(&self) -> Needs {
        let lacks = |name: &str| !self.listing.libs.iter().any(|lib| path::basename(lib) == format!("lib.{name}.d.ts"));
        let mut needs = Needs::empty();
        needs.set(
            Needs::ES2015,
            ["es5", "es2015.iterable", "es2015.promise", "es2015.generator"].into_iter().any(lacks),
        );
        needs.set(Needs::ASYNC_ITERATION, lacks("es2018.asyncgenerator"));
        needs.set(
            Needs::DISPOSAL,
            lacks("esnext.disposable") && !self.listing.libs.iter().any(|lib| lib.ends_with(".disposable.d.ts")),
        );
        needs
    }

    /// Where a build puts the declarations and the code of `source`.
    pub fn outputs_of(&self, source: &str) -> Vec<String> {
        let (declarations, code) = match path::extension(source) {
            _ if is_declaration(source) => return Vec::new(),
            "mts" | "mjs" => ("d.mts", "mjs"),
            "cts" | "cjs" => ("d.cts", "cjs"),
            "json" => ("json", "json"),
            _ => ("d.ts", "js"),
        };
        let home = path::dirname(&self.listing.config);
        let root = path::resolve(home, self.text("rootDir").unwrap_or_default());
        let Some((stem, _)) = path::below(&root, source).and_then(|inside| inside.rsplit_once('.')) else {
            return Vec::new();
        };
        let placed = |dir: Option<&str>, extension| {
            path::join(&dir.map_or(root.clone(), |dir| path::resolve(home, dir)), &format!("{stem}.{extension}"))
        };
        let out = self.text("outDir");
        [placed(self.text("declarationDir").or(out), declarations), placed(out, code)]
            .into_iter()
            .filter(|output| output != source)
            .collect()
    }
}
