//! Finds the program of a checker: the project's own, before any other.

use std::process::Command;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::python::environment;
use super::scan::Site;
use super::tool::Family;
use super::{node_modules, process, tools};
use crate::base::error::{Error, Result};
use crate::base::path;
use crate::vfs::{Entry, Snapshot};

/// A checker that was found for a folder.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct Located {
    pub name: String,
    /// The folder in which it runs.
    pub root: String,
    pub program: Program,
    pub version: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct Program {
    pub path: String,
    /// The Node that runs it, if it is a script.
    pub node: Option<String>,
}

impl Program {
    pub(super) fn command(&self) -> Command {
        let mut command = Command::new(self.node.as_ref().unwrap_or(&self.path));
        command.args(self.node.is_some().then_some(&self.path));
        command
    }

    /// The command of the npm package in `dir`, with the package's version.
    pub(super) fn of_package(snapshot: &Snapshot, dir: &str, node: &str) -> Option<(Self, String)> {
        let manifest: Value = serde_json::from_str(&snapshot.peek_text(&path::join(dir, "package.json"))?.text).ok()?;
        let script = match &manifest["bin"] {
            Value::Object(commands) => commands.get(manifest["name"].as_str()?).or(commands.values().next())?,
            only => only,
        };
        let program =
            Self { path: snapshot.peek(&path::resolve(dir, script.as_str()?)).0, node: Some(node.to_owned()) };
        Some((program, manifest["version"].as_str()?.to_owned()))
    }
}

/// The nearest folder of the repository around `dir` that has a file for the checker's settings; else `dir`.
pub fn nearest_root<'d>(snapshot: &Snapshot, name: &str, dir: &'d str) -> Result<&'d str> {
    let has = |dir: &str, name: &str| snapshot.peek(&path::join(dir, name)).1 != Entry::Missing;
    let top = path::ancestors(dir).find(|above| has(above, ".git")).unwrap_or_default();
    let files = tools::named(name)?.settings;
    let mut within = path::ancestors(dir).take_while(|above| above.len() >= top.len());
    Ok(within.find(|above| files.iter().any(|file| has(above, file.name))).unwrap_or(dir))
}

/// `home` is the session's folder, and `node` the program that runs scripts.
pub fn locate(snapshot: &Snapshot, name: &str, root: &str, home: &str, node: &str) -> Result<Located> {
    let site = Site::new(tools::named(name)?, snapshot, root, home);
    let packaged = packages(snapshot, &site).iter().find_map(|dir| Program::of_package(snapshot, dir, node));
    let (program, version) = match packaged {
        Some(found) => found,
        None => executable(snapshot, &site)?,
    };
    Ok(Located { name: name.to_owned(), root: root.to_owned(), program, version })
}

/// Where it can be as an npm package. PyPI's pyright holds one, and its own command would ask the network for a newer.
fn packages(snapshot: &Snapshot, Site { tool, root, environment, .. }: &Site) -> Vec<String> {
    let installed = environment.iter().flat_map(|dir| environment::site_packages(snapshot, dir));
    let bundled = installed.map(|dir| format!("{dir}/{}/dist", tool.name));
    bundled.chain(node_modules::package(snapshot, root, tool.name)).collect()
}

fn executable(snapshot: &Snapshot, Site { tool, root, environment, .. }: &Site) -> Result<(Program, String)> {
    let name = tool.name;
    let own = environment.iter().map(|dir| environment::program(dir, name));
    let mut places = own.chain(environment::programs_on_path(snapshot, name));
    let found = places.find(|file| tool.family == Family::Python && snapshot.peek(file).1 == Entry::File);
    let Some(path) = found else {
        let place = match (tool.family, environment) {
            (Family::Python, Some(dir)) => format!("in {dir} or on the PATH"),
            (Family::Python, None) => format!("on the PATH, and {root} has no .venv"),
            (Family::Svelte, _) => format!("in a node_modules of {root} or above it"),
        };
        return Err(Error::MissingChecker(format!("{name} is not installed {place}: install it there")));
    };
    let program = Program { path, node: None };
    let mut command = program.command();
    command.arg("--version").env("PYRIGHT_PYTHON_IGNORE_WARNINGS", "1");
    let output = process::run(command)?;
    match output.stdout.split_whitespace().find(|word| word.starts_with(|it: char| it.is_ascii_digit())) {
        Some(version) if output.code == Some(0) => Ok((program, version.to_owned())),
        _ => Err(Error::Checker(format!("{} --version {}", program.path, output.failure()))),
    }
}
