//! One tsconfig, and what follows from its options.

use serde_json::Value;

use super::checker::ProjectListing;
use super::config::Config;
use super::files::is_vue;
use super::graph::Settings;
use super::implied_imports::{HELPER_LIBRARY, jsx_runtimes};
use super::options::VUE_OPTIONS;
use super::release::Release;
use super::syntax::{Circles, Facts, Name, Needs};
use crate::base::path;
use crate::base::text::words;

pub struct Project {
    pub config: Config,
    pub listing: ProjectListing,
    pub release: Release,
}

impl Project {
    pub fn home(&self) -> &str {
        path::dirname(&self.config.path)
    }

    pub fn flag(&self, name: &str) -> bool {
        self.listing.options.get(name) == Some(&Value::Bool(true))
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.listing.options.get(name)?.as_str()
    }

    /// An option that names a folder, as an absolute path.
    pub fn folder(&self, name: &str) -> Option<String> {
        self.text(name).map(|written| path::resolve(self.home(), written))
    }

    /// Whether it is checked as vue-tsc does, and this is a file that Vue turns into code.
    pub fn takes_component(&self, file: &str) -> bool {
        is_vue(file) && self.vue_option("target").is_some()
    }

    /// One of the `vueCompilerOptions`, or of what `src/host/checkers/vue.ts` adds to them.
    pub fn vue_option(&self, name: &str) -> Option<&Value> {
        self.listing.options.get(VUE_OPTIONS)?.get(name)
    }

    pub fn uses_references(&self) -> bool {
        !self.config.references.is_empty() && !self.listing.files.is_empty()
    }

    /// Whether `tsc` would report declaration diagnostics.
    pub fn checks_declarations(&self) -> bool {
        (self.flag("declaration") || self.flag("composite"))
            && (!self.flag("noEmit") || self.release.checks_declarations_without_emit())
    }

    pub fn reports_implicit_any(&self) -> bool {
        let written = |name: &str| self.listing.options.get(name).and_then(Value::as_bool);
        written("noImplicitAny").or(written("strict")).unwrap_or(self.release.major >= 6)
    }

    pub fn circles(&self) -> Circles {
        if self.reports_implicit_any() { Circles::Reported } else { Circles::Silent }
    }

    pub fn reports_unused(&self) -> bool {
        self.flag("noUnusedLocals") || self.flag("noUnusedParameters")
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
            emits_declarations: self.checks_declarations(),
            node_modules_format: self.follows_node(),
        }
    }

    pub fn imports_helpers(&self) -> bool {
        self.flag("importHelpers")
    }

    /// What a file imports without saying so.
    pub fn implied_imports(&self, facts: &Facts) -> Vec<String> {
        let mut implied = Vec::new();
        if self.imports_helpers() {
            implied.push(HELPER_LIBRARY.to_owned());
        }
        if facts.jsx {
            let source = self.text("jsxImportSource").unwrap_or("react");
            implied.extend(jsx_runtimes(source));
        }
        implied
    }

    /// The syntax for which the project's `lib` has no types.
    pub fn lacks(&self) -> Needs {
        let libs = &self.listing.libs;
        let lacks = |name: &str| !libs.iter().any(|lib| path::basename(lib) == format!("lib.{name}.d.ts"));
        let mut needs = Needs::empty();
        needs.set(
            Needs::ES2015,
            ["es5", "es2015.iterable", "es2015.promise", "es2015.generator"].into_iter().any(lacks),
        );
        needs.set(Needs::ASYNC_ITERATION, lacks("es2018.asyncgenerator"));
        needs.set(Needs::DISPOSAL, !libs.iter().any(|lib| lib.ends_with(".disposable.d.ts")));
        needs
    }
}
