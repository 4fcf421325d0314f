//! A warm session: the state of the disk, a baseline, and candidates judged from start to end.

mod affected;
mod baseline;
mod compiler;
mod fixes;
mod impact;
mod judge;
mod link;
mod project;
mod recheck;
mod slice;
mod state;
mod stored;
mod verdict;
mod widen;

use std::cell::{Cell, OnceCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use baseline::Baseline;
use compiler::Compiler;
pub use judge::{Outcome, Sharing};
use link::Step;
use project::Project;
pub use recheck::Answers;
use recheck::{Answer, Plan};
use state::State;

use crate::base::error::{Error, Result};
use crate::base::path::{self, FilePath};
use crate::patch::Roots;
use crate::protocol::{BaselineInfo, Diagnostic};
use crate::typescript::checker::Checker;
use crate::typescript::files::is_compilable;
use crate::vfs::commit;
use crate::vfs::{Changes, Entry, Overlay, Vfs};

pub struct Session {
    vfs: Rc<Vfs>,
    config: FilePath,
    /// The compiler's.
    version: String,
    /// The disk, as of the last `sync`.
    disk: State,
    disk_id: OnceCell<String>,
    /// Seen on the disk, and not yet part of `disk` because the compiler failed.
    pending: Changes,
    baseline: Baseline,
    /// The files that differ between the baseline and the disk.
    drift: BTreeSet<FilePath>,
    roots: Roots,
    shown: Cell<Option<u64>>,
}

/// The real path of the tsconfig that `project` names: a file, or a folder that has one.
pub fn find_config(vfs: &Vfs, project: &str) -> Result<FilePath> {
    let named =
        if vfs.peek(project).1 == Entry::Dir { path::join(project, "tsconfig.json") } else { project.to_owned() };
    // Paths in a tsconfig start at its name, also where that is a link.
    let config = path::join(&vfs.peek(path::dirname(&named)).0, path::basename(&named));
    if vfs.peek(&config).1 == Entry::File { Ok(config.into()) } else { Err(Error::MissingConfig(named)) }
}

impl Session {
    /// Loads the project and checks `share` of its files, if any. `finish` makes it usable.
    pub fn begin(
        vfs: Rc<Vfs>,
        checker: &dyn Checker,
        config: FilePath,
        version: String,
        share: Option<(usize, usize)>,
    ) -> Result<(Self, Answers)> {
        let home = path::dirname(&config).to_owned();
        let roots = Roots { project: home.clone(), git: None, workspace: home };
        let (disk, disk_id, pending, baseline, drift, shown) = Default::default();
        let mut session = Self { vfs, config, version, disk, disk_id, pending, baseline, drift, roots, shown };
        let compiler = session.compiler(checker);
        compiler.rebase(&Changes { reshaped: true, ..Changes::default() })?;
        let projects = Project::all(checker.projects()?);
        let check = || -> Result<Vec<Answer>> {
            let Some(share) = share else { return Ok(Vec::new()) };
            let files = |project| recheck::share_of(&compiler, project, &recheck::all_files(project), share);
            projects
                .iter()
                .map(|project| recheck::ask(&compiler, &project.listing.config, files(project), share.1 == 1))
                .collect()
        };
        let (parsed, answers) =
            link::parse_while(&compiler, projects.iter().flat_map(|project| &project.listing.files), check);
        let (answers, state) =
            (answers?, link::link(&compiler, &State::default(), projects, &parsed, &link::Stale::default())?);
        drop(compiler);
        session.disk = state;
        if !session.disk.has_inputs() {
            return Err(Error::NoInputs(session.config.to_string()));
        }
        session.roots = session.find_roots();
        let fingerprint = session.disk_id().to_owned();
        Ok((session, Answers { fingerprint, projects: answers }))
    }

    /// Checks what `answers` leaves open, and takes the result as the baseline.
    pub fn finish(&mut self, checker: &dyn Checker, answers: Vec<Answers>) -> Result<()> {
        let answers: Vec<Answer> =
            answers.into_iter().filter(|it| it.fingerprint == self.disk_id()).flat_map(|it| it.projects).collect();
        let compiler = self.compiler(checker);
        let checked =
            Plan::everything(self.disk.clone(), "").run(&compiler, &State::default(), &Overlay::new(), &answers)?;
        // An empty notice lets the adapter drop the checker that has seen everything.
        compiler.same_imports.set(true);
        compiler.rebase(&Changes::default())?;
        drop(compiler);
        self.disk = checked.state;
        self.disk.settle();
        self.refresh();
        Ok(())
    }

    /// The checker has failed, and must start again at the next `sync`.
    pub fn break_down(&self) {
        self.shown.set(None);
    }

    fn compiler<'a>(&'a self, checker: &'a dyn Checker) -> Compiler<'a> {
        Compiler::new(
            &self.vfs,
            checker,
            self.disk.programs.iter().any(|program| program.project.uses_references()),
            &self.shown,
        )
    }

    fn home(&self) -> &str {
        path::dirname(&self.config)
    }

    fn disk_id(&self) -> &str {
        self.disk_id.get_or_init(|| format!("{:016x}", self.disk.fingerprint(&self.vfs, &self.version)))
    }

    /// The git top level; else the folder that holds the package-manager workspace and all of the project's own files.
    fn find_roots(&self) -> Roots {
        let home = self.home();
        let holds = |dir: &str, name: &str| self.vfs.peek(&path::join(dir, name)).1 != Entry::Missing;
        let git = path::ancestors(home).find(|dir| holds(dir, ".git"));
        let manifest = |dir: &str| {
            self.vfs
                .peek_text(&path::join(dir, "package.json"))
                .and_then(|it| serde_json::from_str::<serde_json::Value>(&it.text).ok())
        };
        let is_workspace = |dir: &&str| {
            holds(dir, "pnpm-workspace.yaml") || manifest(dir).is_some_and(|it| it.get("workspaces").is_some())
        };
        let workspace = git.map(str::to_owned).unwrap_or_else(|| {
            let package = path::ancestors(home).find(is_workspace).unwrap_or(home);
            let texts = baseline::texts_of(&self.disk, &self.vfs, home);
            let own = texts.keys().filter(|file| path::basename(file) != "package.json");
            own.fold(package, |dir, file| path::common(dir, path::dirname(file))).to_owned()
        });
        Roots { project: home.to_owned(), git: git.map(str::to_owned), workspace }
    }

    /// Brings the session up to date with the disk, re-checking what that affects.
    pub fn sync(&mut self, checker: &dyn Checker) -> Result<()> {
        let swept = self.vfs.sweep();
        self.pending.extend(swept);
        // The checker failed, and has to start again.
        self.pending.reshaped |= self.shown.get().is_none();
        if self.pending.is_empty() {
            return Ok(());
        }
        self.mask_outputs(self.pending.deleted.keys());
        let compiler = self.compiler(checker);
        let changes = compiler.relevant(self.pending.clone());
        let earlier: Overlay = changes.edited.iter().map(|(file, text)| (file.clone(), Some(text.clone()))).collect();
        let step = Step {
            changes: &changes,
            before: (!changes.is_structural()).then_some(&earlier),
            after: &Overlay::new(),
            on_disk: true,
        };
        let checked = recheck::advance(&compiler, &self.disk, &step).inspect_err(|_| self.shown.set(None))?;
        drop(compiler);
        (self.disk, self.disk_id, self.pending) = (checked, OnceCell::new(), Changes::default());
        self.disk.settle();
        self.measure_drift();
        Ok(())
    }

    // A stale `dist/` would hide the break, so the output of a deleted source goes with it.
    fn mask_outputs<'f>(&self, deleted: impl Iterator<Item = &'f FilePath>) {
        for file in deleted.filter(|_| self.disk.programs.iter().any(|program| program.project.uses_references())) {
            let owners = self
                .disk
                .programs
                .iter()
                .filter(|it| it.project.listing.roots.contains(file) && it.project.text("outDir").is_some());
            owners.flat_map(|it| it.project.outputs_of(file)).for_each(|output| self.vfs.mask(output, file.clone()));
        }
    }

    fn measure_drift(&mut self) {
        self.drift = self.baseline.drift(&baseline::texts_of(&self.disk, &self.vfs, self.home()), &self.vfs);
    }

    /// Takes the disk, as of the last `sync`, as the baseline.
    pub fn refresh(&mut self) {
        self.baseline = Baseline::of(&self.disk, &self.vfs, self.home(), self.disk_id().to_owned());
        self.drift.clear();
    }

    /// Takes a git commit as the baseline, at the cost of re-checking what differs from the disk.
    pub fn rebase_on(&mut self, checker: &dyn Checker, reference: &str) -> Result<()> {
        let top = self
            .roots
            .git
            .as_deref()
            .ok_or_else(|| Error::Git(format!("--base needs a git repository, and {} is in none", self.home())))?;
        let overlay = commit::read_commit(top, reference, |file| is_compilable(file) || self.vfs.was_read(file))?.files;
        let compiler = self.compiler(checker);
        let (changes, disk) = (compiler.relevant(self.vfs.changes_of(&overlay)), Overlay::new());
        let step = Step { changes: &changes, before: Some(&disk), after: &overlay, on_disk: false };
        let state = recheck::advance(&compiler, &self.disk, &step).inspect_err(|_| self.shown.set(None))?;
        self.vfs.set_overlay(overlay);
        let baseline = Baseline::of(
            &state,
            &self.vfs,
            self.home(),
            format!("{:016x}", state.fingerprint(&self.vfs, &self.version)),
        );
        drop(compiler);
        self.baseline = baseline;
        self.measure_drift();
        Ok(())
    }

    /// Makes the baseline the one with this id, if the session has that one or can take it from the disk.
    pub fn select_baseline(&mut self, id: &str) -> bool {
        if self.baseline.id != id && self.disk_id() == id {
            self.refresh();
        }
        self.baseline.id == id
    }

    pub fn import_baseline(&mut self, stored: &str) -> Result<()> {
        self.baseline = stored::read(stored)?;
        self.measure_drift();
        Ok(())
    }

    pub fn export_baseline(&self) -> String {
        stored::write(&self.baseline)
    }

    /// The errors of the disk, for a session that starts on the same files.
    pub fn answers(&self) -> Answers {
        Answers { fingerprint: self.disk_id().to_owned(), projects: recheck::answers_of(&self.disk) }
    }

    pub fn baseline_info(&self) -> BaselineInfo {
        BaselineInfo {
            error_count: self.baseline.error_count(),
            id: self.baseline.id.clone(),
            changed_files: self.drift.len() as u32,
        }
    }

    pub fn baseline_diagnostics(&self) -> Vec<Diagnostic> {
        self.baseline.diagnostics()
    }

    pub fn file_count(&self) -> u32 {
        self.disk.file_count()
    }

    /// Those of `files` that are in none of its programs.
    pub fn foreign(&self, mut files: Vec<String>) -> Vec<String> {
        files.retain(|file| self.disk.module_at(&self.vfs.peek(&path::resolve("", file)).0).is_none());
        files
    }

    pub fn roots(&self) -> &Roots {
        &self.roots
    }
}
