//! The compilers of a workspace: each project is judged by the one that its own package has.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::{Map, Value};

use super::checker::{FoundCompiler, Toolbox};
use super::compiler::Compiler;
use super::release::Release;
use super::residents::Residents;
use crate::base::error::Result;
use crate::base::hash::mix;
use crate::base::path::{self, FilePath};
use crate::protocol::Warning;
use crate::vfs::Snapshot;

pub struct Compilers {
    pub toolbox: Box<dyn Toolbox>,
    residents: Rc<Residents>,
    /// They count in place of each project's own options.
    overrides: Map<String, Value>,
    /// By id and version.
    started: RefCell<BTreeMap<(String, String), Rc<Compiler>>>,
    /// By config: what was found, and `installed_above` at that time.
    found: RefCell<BTreeMap<FilePath, (FoundCompiler, u64)>>,
}

impl Compilers {
    pub fn new(toolbox: Box<dyn Toolbox>, most_bytes: usize, overrides: Map<String, Value>) -> Self {
        let (started, found) = Default::default();
        Self { toolbox, residents: Rc::new(Residents::within(most_bytes)), overrides, started, found }
    }

    /// The host is asked again only once another compiler is installed for the config.
    pub fn for_config(&self, snapshot: &Snapshot, config: &FilePath) -> Result<Rc<Compiler>> {
        let installed = installed_above(snapshot, config);
        let known = self.found.borrow().get(config).filter(|(_, then)| *then == installed).map(|(it, _)| it.clone());
        let found = known.map_or_else(|| self.toolbox.locate(config), Ok)?;
        self.found.borrow_mut().insert(config.clone(), (found.clone(), installed));
        let start = || {
            let compiler =
                Compiler::new(self.toolbox.checker(&found), Release::of(&found.version), self.residents.clone());
            compiler.rewriter.overrides.replace(self.overrides.clone());
            compiler
        };
        let key = (found.id.clone(), found.version.clone());
        Ok(self.started.borrow_mut().entry(key).or_insert_with(|| Rc::new(start())).clone())
    }

    pub fn notes_on(&self, config: &str) -> Vec<Warning> {
        self.found.borrow().get(config).map(|(found, _)| found.notes.clone()).unwrap_or_default()
    }

    pub fn forget_views(&self) {
        self.started.borrow().values().for_each(|compiler| compiler.forget_views());
    }
}

fn installed_above(snapshot: &Snapshot, config: &str) -> u64 {
    let manifest = |dir| {
        let real = snapshot.locate(&path::join(dir, "node_modules/typescript/package.json")).0;
        Some((snapshot.read(&real)?.hash, real))
    };
    mix(path::ancestors(path::dirname(config)).find_map(manifest))
}
