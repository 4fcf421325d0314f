//! Turns a choice of files into a job.

use super::marks::Marks;
use super::slice;
use super::transition::Transition;
use crate::base::error::Result;
use crate::base::path::FilePath;
use crate::language::{Check, GlobalPass, Job, Reasons, Scope, Stage};
use crate::typescript::program::Program;
use crate::typescript::syntax::Needs;

fn check_of(program: &Program, file: &FilePath) -> Check {
    let module = program.graph.get(file);
    Check {
        file: file.clone(),
        own: module.filter(|module| program.owns(module)).map(|module| module.real.clone()),
        cost: if program.skips(file) { 0 } else { module.map_or(0, |module| module.facts.source.text.len()) },
        reason: None,
        part: None,
    }
}

fn job(program: &Program, scope: Scope, checks: Vec<Check>, global_pass: GlobalPass) -> Job {
    Job {
        project: program.config().clone(),
        scope,
        checks,
        global_pass,
        skips_declarations: false,
        shares_cores: false,
        generated: program.snapshot.generated().to_vec(),
    }
}

pub fn whole_job(program: &Program, why: String) -> Job {
    // A global error is that of a missing global type: `using x = open();` with no `Disposable` in the `lib`.
    let lacks = program.lacks();
    let may_have_globals =
        lacks.contains(Needs::ES2015) || program.graph.modules().any(|module| module.facts.needs.intersects(lacks));
    let checks = program.checked_files().map(|file| check_of(program, file)).collect();
    let global_pass = if may_have_globals { GlobalPass::Required } else { GlobalPass::UnlessShared };
    job(program, Scope::Everything { why }, checks, global_pass)
}

pub fn in_program_order(program: &Program, marks: &Marks) -> Vec<FilePath> {
    let marked = &marks.files;
    let is_checked_here = |file: &&FilePath| !program.stand_ins.contains(*file);
    if marked.len() < 2 {
        return marked.keys().filter(is_checked_here).cloned().collect();
    }
    program.graph.order.iter().filter(|file| marked.contains_key(*file)).filter(is_checked_here).cloned().collect()
}

pub fn narrow_job(transition: &Transition, marks: &Marks, reasons: Reasons) -> Result<Job> {
    let program = transition.new;
    let files = in_program_order(program, marks);
    let mut parts = slice::parts(transition, marks, &files)?;
    let check = |file: &FilePath| Check {
        reason: (reasons == Reasons::Wanted).then(|| marks.files[file].cause.describe(&program.graph)),
        part: parts.remove(file),
        ..check_of(program, file)
    };
    let job = job(program, Scope::Files, files.iter().map(check).collect(), GlobalPass::Skip);
    Ok(Job { skips_declarations: has_same_declarations(transition, marks), ..job })
}

/// Whether only sealed code was edited, which no declaration file shows, and no marked file has an error about its own.
fn has_same_declarations(transition: &Transition, marks: &Marks) -> bool {
    let Transition { new, errors, .. } = transition;
    // With `stripInternal`, a comment decides whether a declaration is printed. With `isolatedDeclarations`, 5.5 wants
    // a written type for `{ if (a) return true; return; }`, and none for `{ if (a) return; return true; }`.
    !new.project.flag("stripInternal")
        && !new.project.flag("isolatedDeclarations")
        && transition.stays_in_sealed_code(marks)
        && marks.files.keys().flat_map(|file| errors.of_file(file)).all(|error| error.stage != Stage::Declaration)
}
