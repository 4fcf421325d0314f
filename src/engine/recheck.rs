//! Decides, for each project of a new state, which files to check again, and checks them.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::compiler::Compiler;
use super::link::{self, Step};
use super::project::Project;
use super::slice::ask_sliced;
use super::state::{Program, State, tidy};
use super::widen;
use crate::base::error::Result;
use crate::base::lines::LineIndex;
use crate::base::path::FilePath;
use crate::delta::TextMap;
use crate::language::Finding;
use crate::language::Stage;
use crate::protocol::{Explanation, Reason};
use crate::typescript::files::is_declaration;
use crate::typescript::graph::{Cause, Marked, Module, Planner, Scope};
use crate::typescript::syntax::Needs;
use crate::vfs::Overlay;

/// Diagnostics, each with the compiler's name for its file.
pub type Found = Vec<(Option<FilePath>, Finding)>;

/// What one process has checked of one state, for another to take over.
#[derive(Default, Serialize, Deserialize)]
pub struct Answers {
    /// Of the state. Answers about any other are ignored.
    pub fingerprint: String,
    pub projects: Vec<Answer>,
}

#[derive(Serialize, Deserialize)]
pub struct Answer {
    pub config: FilePath,
    pub files: Vec<FilePath>,
    pub globals: bool,
    pub found: Found,
}

struct Job {
    program: usize,
    scope: Scope,
    /// In program order.
    files: Vec<FilePath>,
    /// Showing the compiler more edited files only patches its program.
    patchable: bool,
}

impl Job {
    fn ask(
        &self,
        compiler: &Compiler,
        overlay: &Overlay,
        program: &Program,
        files: Vec<FilePath>,
        globals: bool,
    ) -> Result<Answer> {
        match &self.scope {
            Scope::Files(marked) if self.patchable => ask_sliced(compiler, overlay, program, marked, files),
            _ => compiler.show(overlay).and_then(|()| ask(compiler, program.config(), files, globals)),
        }
    }
}

/// A new state, and the checks that it still needs.
pub struct Plan {
    pub state: State,
    relisted: bool,
    jobs: Vec<Job>,
}

pub struct Checked {
    pub state: State,
    pub file_count: u32,
    jobs: Vec<Job>,
}

pub fn all_files(project: &Project) -> Vec<FilePath> {
    project
        .listing
        .libs
        .iter()
        .chain(project.listing.files.iter().filter(|file| !project.borrowed.contains(*file)))
        .cloned()
        .collect()
}

/// Part `index` of `count` runs of neighbouring files, of about equal cost.
pub fn share_of(
    compiler: &Compiler,
    project: &Project,
    files: &[FilePath],
    (index, count): (usize, usize),
) -> Vec<FilePath> {
    if count == 1 {
        return files.to_vec();
    }
    let skipped = |file: &str| project.flag("skipLibCheck") && is_declaration(file);
    let costs: Vec<usize> = files
        .iter()
        .map(|file| if skipped(file) { 0 } else { compiler.vfs.peek_text(file).map_or(0, |it| it.text.len()) })
        .collect();
    let (total, mut before) = (costs.iter().sum::<usize>() + 1, 0);
    let mine = |(_, cost): &(&FilePath, usize)| {
        before += cost;
        (before - cost / 2) * count / total == index
    };
    files.iter().zip(costs).filter(mine).map(|(file, _)| file.clone()).collect()
}

pub fn ask(compiler: &Compiler, config: &FilePath, files: Vec<FilePath>, globals: bool) -> Result<Answer> {
    let found = compiler.place(compiler.checker.check(config, &files, globals)?);
    Ok(Answer { config: config.clone(), files, globals, found })
}

/// The state after `step`, checked.
pub fn advance(compiler: &Compiler, old: &State, step: &Step) -> Result<State> {
    Ok(Plan::new(compiler, old, step, false)?.run(compiler, old, step.after, &[])?.state)
}

impl Plan {
    pub fn everything(state: State, why: &str) -> Self {
        let job = |(program, it): (usize, &Program)| Job {
            program,
            scope: Scope::Everything(why.to_owned()),
            files: all_files(&it.project),
            patchable: false,
        };
        Self { jobs: state.programs.iter().enumerate().map(job).collect(), state, relisted: true }
    }

    pub fn new(compiler: &Compiler, old: &State, step: &Step, full: bool) -> Result<Self> {
        if full {
            // As an oracle it must not lean on what was resolved or checked before.
            compiler.restart(step.after)?;
            let changes = crate::vfs::Changes { sought: true, reshaped: true, ..step.changes.clone() };
            return Ok(Self::everything(
                link::derive(compiler, old, &Step { changes: &changes, ..*step })?.state,
                "--full was given",
            ));
        }
        let link::Linked { mut state, relisted } = link::derive(compiler, old, step)?;
        let (mut jobs, mut printer) = (Vec::new(), Printer { compiler, old, step, printed: FxHashMap::default() });
        for index in 0..state.programs.len() {
            let program = &state.programs[index];
            if !relisted && program.graph.patched().is_empty() {
                continue;
            }
            let widened = relisted.then(|| widen::by_configuration(compiler, old, &state, program, step)).flatten();
            let mut scope = match (widened, old.program(program.config())) {
                (None, Some(before)) => {
                    narrow(compiler, before, program, step, relisted, &mut |file| printer.print(&state, program, file))?
                }
                (why, _) => Scope::Everything(why.unwrap_or_default()),
            };
            if let (Scope::Files(marked), Some(before)) = (&mut scope, old.program(program.config())) {
                follow_related(before, &mut state.programs[index], marked);
            }
            let program = &state.programs[index];
            let files = match &scope {
                Scope::Everything(_) => all_files(&program.project),
                Scope::Files(marked) => in_order(program, marked),
            };
            if relisted || !files.is_empty() {
                jobs.push(Job {
                    program: index,
                    scope,
                    files,
                    patchable: !relisted && program.project.listing.resolves_all,
                });
            }
        }
        Ok(Self { state, relisted, jobs })
    }

    /// The bytes of source that it checks.
    pub fn weight(&self) -> usize {
        let modules = self
            .jobs
            .iter()
            .flat_map(|job| job.files.iter().filter_map(|file| self.state.programs[job.program].graph.get(file)));
        modules.filter(|module| !is_declaration(&module.path)).map(|module| module.facts.source.text.len()).sum()
    }

    pub fn run_share(&self, compiler: &Compiler, overlay: &Overlay, share: (usize, usize)) -> Result<Vec<Answer>> {
        let run = |job: &Job| {
            let program = &self.state.programs[job.program];
            job.ask(compiler, overlay, program, share_of(compiler, &program.project, &job.files, share), false)
        };
        self.jobs.iter().map(run).collect()
    }

    /// Checks what `answers` leaves open.
    pub fn run(mut self, compiler: &Compiler, old: &State, overlay: &Overlay, answers: &[Answer]) -> Result<Checked> {
        let mut checked = FxHashSet::default();
        for job in &mut self.jobs {
            let program = &mut self.state.programs[job.program];
            let mut found = gather(compiler, overlay, program, job, answers)?;
            if let (Scope::Files(_), Some(before)) = (&job.scope, old.program(program.config())) {
                let findings = || found.iter().map(|(_, finding)| finding);
                let inclusion = || self.relisted.then(|| widen::by_inclusion_errors(findings())).flatten();
                if let Some(why) = widen::by_order(before, &job.files, findings()).or_else(inclusion) {
                    (job.scope, job.files) = (Scope::Everything(why), all_files(&program.project));
                    // The checker that has just run has taken another order than `tsc` would.
                    compiler.restart(overlay)?;
                    found = gather(compiler, overlay, program, job, &[])?;
                }
            }
            record(program, job, found);
            let own = job.files.iter().filter_map(|file| program.graph.get(file)).filter(|module| program.owns(module));
            checked.extend(own.map(|module| module.real.clone()));
        }
        Ok(Checked { state: self.state, file_count: checked.len() as u32, jobs: self.jobs })
    }
}

/// Asks the compiler for a file's declarations before and after a step, once for all projects.
struct Printer<'a> {
    compiler: &'a Compiler<'a>,
    old: &'a State,
    step: &'a Step<'a>,
    printed: FxHashMap<(FilePath, FilePath), Option<[String; 2]>>,
}

impl Printer<'_> {
    fn print(&mut self, state: &State, program: &Program, file: &FilePath) -> Result<Option<[String; 2]>> {
        // A build shows a borrowed file to its dependents as its own project prints it.
        let owner = if program.project.borrowed.contains(file) {
            state.module_at(file).map_or(program, |found| found.0)
        } else {
            program
        };
        // Read without its own project's globals, its types are not the printed ones.
        let is_unseen = |module: &Module| !module.facts.merges.is_empty() && program.graph.get(&module.path).is_none();
        let owners = [self.old.program(owner.config()), Some(owner)].into_iter().flatten();
        if owner.config() != program.config() && owners.flat_map(|it| it.graph.modules()).any(is_unseen) {
            return Ok(None);
        }
        // `stripInternal` leaves declarations out.
        let Some(before) = self.step.before.filter(|_| !owner.project.flag("stripInternal")) else { return Ok(None) };
        let key = (owner.config().clone(), file.clone());
        if !self.printed.contains_key(&key) {
            let print = |overlay| {
                self.compiler.show(overlay).and_then(|()| self.compiler.checker.declarations(owner.config(), file))
            };
            let both = match print(before)? {
                Some(old) => print(self.step.after)?.map(|new| [old, new]),
                None => None,
            };
            self.printed.insert(key.clone(), both);
        }
        Ok(self.printed[&key].clone())
    }
}

fn in_order(program: &Program, marked: &FxHashMap<FilePath, Marked>) -> Vec<FilePath> {
    let own = |file: &&FilePath| !program.project.borrowed.contains(*file);
    if marked.len() < 2 {
        return marked.keys().filter(own).cloned().collect();
    }
    program.graph.order.iter().filter(|file| marked.contains_key(*file)).filter(own).cloned().collect()
}

fn narrow(
    compiler: &Compiler,
    before: &Program,
    program: &Program,
    step: &Step,
    relisted: bool,
    print: &mut crate::typescript::graph::Printer,
) -> Result<Scope> {
    let has_errors = |module: &Module| before.by_file.contains_key(&module.path);
    let mut scope = Planner::new(&before.graph, &program.graph, &has_errors).plan(print)?;
    let Scope::Files(marked) = &mut scope else { return Ok(scope) };
    let surface = |module: &Module| {
        module.facts.aliases.iter().map(|alias| (alias.to, alias.signature)).collect::<FxHashSet<_>>()
    };
    let reshaped = relisted
        || program
            .graph
            .patched()
            .into_iter()
            .any(|file| before.graph.get(file).map(surface) != program.graph.get(file).map(surface));
    for (file, findings) in before.by_file.iter().filter(|_| reshaped) {
        let Some(module) = program.graph.get(file) else { continue };
        // The checker looks at the disk to word a failed import, and at every export to name a type.
        let dangling =
            || module.targets.iter().any(|targets| targets.iter().all(|target| program.graph.get(target).is_none()));
        let structural = step.changes.is_structural() || compiler.reloads(step.changes);
        if findings.iter().any(|finding| finding.stage == Stage::Declaration) || (structural && dangling()) {
            marked.entry(file.clone()).or_insert(Marked { cause: Cause::HasErrors, units: None }).units = None;
        }
    }
    let old_errors = before.by_file.values().flat_map(|list| list.iter()).chain(&before.overall);
    let files = in_order(program, marked);
    Ok(widen::by_missing_library(before, program, &files)
        .or_else(|| widen::by_private_reads(before, program, &files))
        .or_else(|| widen::by_file_order(before, program))
        .or_else(|| relisted.then(|| widen::by_inclusion_errors(old_errors)).flatten())
        .map_or(scope, Scope::Everything))
}

/// Moves the notes of kept errors that point into an edited file. An error whose note has lost its place is checked again.
fn follow_related(before: &Program, program: &mut Program, marked: &mut FxHashMap<FilePath, Marked>) {
    let versions =
        program.graph.patched().into_iter().filter_map(|file| Some((before.graph.get(file)?, program.graph.get(file))));
    let versions: FxHashMap<&FilePath, _> =
        versions.map(|(old, new)| (&old.real, (old, new, std::cell::OnceCell::new()))).collect();
    for (file, findings) in &mut program.by_file {
        let points_there = |note: &Finding| note.file.as_ref().is_some_and(|file| versions.contains_key(file));
        if !findings.iter().flat_map(|finding| &finding.related).any(points_there) || program.graph.get(file).is_none()
        {
            continue;
        }
        let moved = |note: &mut Finding| {
            let (old, new, map) = versions.get(note.file.as_ref()?)?;
            let [old, new] = [old, new.as_ref()?].map(|module| &module.facts.source.text);
            let map: &TextMap =
                map.get_or_init(|| TextMap::new(Rc::new(LineIndex::new(old)), Rc::new(LineIndex::new(new))));
            let was = note.bytes(&map.old);
            let now = map.span(&was).filter(|now| new.get(now.clone()) == old.get(was.clone()))?;
            note.start = map.new.utf16(now.start);
            note.position = Some(map.new.position(note.start));
            Some(())
        };
        let mut notes = Arc::make_mut(findings)
            .iter_mut()
            .flat_map(|finding| &mut finding.related)
            .filter(|note| points_there(note));
        if notes.try_for_each(moved).is_none() {
            marked.entry(file.clone()).or_insert(Marked { cause: Cause::HasErrors, units: None }).units = None;
        }
    }
}

fn gather(compiler: &Compiler, overlay: &Overlay, program: &Program, job: &Job, answers: &[Answer]) -> Result<Found> {
    let answers: Vec<&Answer> = answers.iter().filter(|answer| answer.config == *program.config()).collect();
    let answered: FxHashSet<&FilePath> = answers.iter().flat_map(|answer| &answer.files).collect();
    let open: Vec<FilePath> = job.files.iter().filter(|file| !answered.contains(file)).cloned().collect();
    // Asking for global errors checks the whole program, which would undo the sharing. It is skipped where there can be none.
    let lacks = program.project.lacks();
    let possible =
        || lacks.contains(Needs::ES2015) || program.graph.modules().any(|module| module.facts.needs.intersects(lacks));
    let globals = matches!(job.scope, Scope::Everything(_))
        && !answers.iter().any(|answer| answer.globals)
        && (answers.is_empty() || possible());
    let mut found = job.ask(compiler, overlay, program, open, globals)?.found;
    found.extend(
        answers.iter().flat_map(|answer| &answer.found).filter(|(_, finding)| finding.stage != Stage::Project).cloned(),
    );
    Ok(found)
}

fn record(program: &mut Program, job: &Job, found: Found) {
    let everything = matches!(job.scope, Scope::Everything(_));
    program.overall.retain(|finding| !everything && finding.stage == Stage::Global);
    if everything {
        program.by_file.clear();
    }
    let left = program.graph.patched().into_iter().filter(|file| program.graph.get(file).is_none());
    job.files.iter().chain(left).for_each(|file| drop(program.by_file.remove(file)));
    let mut lists: BTreeMap<FilePath, Vec<Finding>> = BTreeMap::new();
    let asked: FxHashSet<&FilePath> = job.files.iter().collect();
    for (file, finding) in found {
        match file {
            _ if matches!(finding.stage, Stage::Project | Stage::Global) => program.overall.push(finding),
            Some(file) if asked.contains(&file) => lists.entry(file).or_default().push(finding),
            Some(_) => {}
            None => program.overall.push(Finding { stage: Stage::Global, ..finding }),
        }
    }
    tidy(&mut program.overall);
    for (file, mut list) in lists {
        tidy(&mut list);
        program.by_file.insert(file, Arc::new(list));
    }
}

impl Checked {
    pub fn explain(&self) -> Explanation {
        let (mut explanation, mut seen) = (Explanation::default(), BTreeSet::new());
        for job in &self.jobs {
            let program = &self.state.programs[job.program];
            match &job.scope {
                Scope::Everything(why) => {
                    explanation.widened.push(Reason { file: program.config().to_string(), reason: why.clone() })
                }
                Scope::Files(marked) => {
                    let modules = job
                        .files
                        .iter()
                        .filter_map(|file| program.graph.get(file))
                        .filter(|module| seen.insert(&module.real));
                    let reason = |module: &Module| Reason {
                        file: module.real.to_string(),
                        reason: marked[&module.path].cause.describe(&program.graph),
                    };
                    explanation.files.extend(modules.map(reason));
                }
            }
        }
        explanation
    }
}

/// All that is known of `state`, for a process that has not checked it.
pub fn answers_of(state: &State) -> Vec<Answer> {
    let answer = |program: &Program| {
        let placed = program
            .by_file
            .iter()
            .flat_map(|(file, list)| list.iter().map(|finding| (Some(file.clone()), finding.clone())));
        let found = placed.chain(program.overall.iter().map(|finding| (None, finding.clone()))).collect();
        Answer { config: program.config().clone(), files: all_files(&program.project), globals: true, found }
    };
    state.programs.iter().map(answer).collect()
}
