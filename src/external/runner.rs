//! One checker on one mirror: it is shown a tree, and says what it finds there.

use std::process::Command;
use std::rc::Rc;

use super::mirror::Mirror;
use super::program::Program;
use super::python::{environment, files};
use super::scan::Site;
use super::server::Server;
use super::tool::{Call, Report, ServerSetup};
use super::tree::Tree;
use super::{process, settings};
use crate::base::error::{Error, Result};
use crate::base::path;

/// Lists of folders, some of which may be the project's.
const SEARCH_PATHS: [&str; 2] = ["PYTHONPATH", "MYPYPATH"];

/// A checker as it is installed for one folder.
pub struct Installed {
    pub site: Site,
    pub program: Program,
    pub version: String,
    /// The tool's `prepare`, where the project has that package.
    pub prepare: Option<(Program, &'static [&'static str])>,
}

pub struct Runner {
    installed: Rc<Installed>,
    /// With the `Tree::setup` that it was started for. It ends before its mirror goes.
    server: Option<(Server, u64)>,
    mirror: Mirror,
}

impl Runner {
    pub fn new(installed: &Rc<Installed>) -> Result<Self> {
        Ok(Self { installed: installed.clone(), server: None, mirror: Mirror::new(&installed.site.top)? })
    }

    /// By the tool's server where it has one. All paths in the answer are the project's. After an error, it is of no use.
    pub fn check(&mut self, tree: &Rc<Tree>) -> Result<Vec<Report>> {
        let Some(setup) = &self.installed.site.tool.server else { return self.check_by_command(tree) };
        let reports = self.ask_server(setup, tree).and_then(|mut reports| {
            let root = &self.installed.site.root;
            let notebooks = tree.sources().filter(|file| files::is_notebook(file));
            let notebooks: Vec<String> =
                notebooks.filter_map(|file| Some(path::below(root, file)?.to_owned())).collect();
            if !notebooks.is_empty() {
                reports.extend(self.run_command(tree, &notebooks)?);
            }
            Ok(reports)
        });
        self.restored(reports)
    }

    pub fn check_by_command(&mut self, tree: &Rc<Tree>) -> Result<Vec<Report>> {
        self.server = None;
        self.mirror.show(tree)?;
        self.restored(self.run_command(tree, &[]))
    }

    fn ask_server(&mut self, setup: &ServerSetup, tree: &Rc<Tree>) -> Result<Vec<Report>> {
        // A server that died while idle is started again, so that no candidate is blamed.
        let mut running = self.server.take().filter(|(_, started_for)| *started_for == tree.setup());
        running.take_if(|(server, _)| !server.is_alive());
        let changes = self.mirror.show(tree)?;
        let (server, _) = match running {
            Some(mut running) => {
                running.0.announce(&changes)?;
                self.server.insert(running)
            }
            None => {
                let Installed { site, program, .. } = &*self.installed;
                let (root, log) = (self.mirror.place_of(&site.root), self.mirror.own_file("server.log"));
                let server = Server::start(site.tool.name, self.command(program), setup, &root, &log)?;
                self.server.insert((server, tree.setup()))
            }
        };
        server.check()
    }

    #[tracing::instrument(name = "command", skip_all)]
    fn run_command(&self, tree: &Tree, only: &[String]) -> Result<Vec<Report>> {
        let Installed { site, program, prepare, .. } = &*self.installed;
        if let Some((program, arguments)) = prepare {
            let mut command = self.command(program);
            command.args(*arguments);
            let output = process::run(command)?;
            if output.code != Some(0) {
                return Err(Error::Checker(format!("{} {}", path::basename(&program.path), output.failure())));
            }
        }
        let python = site.environment.as_ref().map(|dir| self.mirror.place_of(&environment::program(dir, "python")));
        let (settings, cache) = (settings::read(site.tool, &site.root, tree), self.mirror.own_file("cache"));
        let mut command = self.command(program);
        command.args((site.tool.arguments)(&Call {
            settings: &settings,
            python: python.as_deref(),
            cache: &cache,
            only,
        }));
        let output = process::run(command)?;
        (site.tool.parse)(&output).ok_or_else(|| Error::Checker(format!("{} {}", site.tool.name, output.failure())))
    }

    /// `program` in the mirror, with an environment that leads there.
    fn command(&self, program: &Program) -> Command {
        let site = &self.installed.site;
        let root = self.mirror.place_of(&site.root);
        let mut command = program.command();
        // Python would write bytecode beside a plugin, and so through a link into the project's environment.
        command.current_dir(&root).env("PWD", &root).env("PYTHONDONTWRITEBYTECODE", "1").env("NO_COLOR", "1");
        command.env("PYRIGHT_PYTHON_IGNORE_WARNINGS", "1").env_remove("CI_PROJECT_DIR");
        if let Some(environment) = &site.environment {
            command.env("VIRTUAL_ENV", self.mirror.place_of(environment));
        }
        for (name, folders) in SEARCH_PATHS.iter().filter_map(|name| Some((name, std::env::var(name).ok()?))) {
            command.env(name, self.mirror.relocated(&folders));
        }
        command
    }

    fn restored(&self, answer: Result<Vec<Report>>) -> Result<Vec<Report>> {
        let root = self.mirror.place_of(&self.installed.site.root);
        let restore = |report: Report| Report {
            file: report.file.map(|file| self.mirror.restored(&path::resolve(&root, &file))),
            message: self.mirror.restored(&report.message),
            ..report
        };
        match answer {
            Ok(reports) => Ok(reports.into_iter().map(restore).collect()),
            Err(Error::Checker(cause)) => Err(Error::Checker(self.mirror.restored(&cause))),
            Err(other) => Err(other),
        }
    }
}
