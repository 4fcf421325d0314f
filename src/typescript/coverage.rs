//! What a change to a file means for a verdict, by the file's name and by who reads it.

use super::files::{in_node_modules, is_code, is_component, is_declaration, is_javascript, is_typescript};
use super::manifest::{LOCK_FILES, MANIFEST, PNPM_WORKSPACE};
use super::packages;
use super::solution::Solution;
use crate::base::path;
use crate::base::source::Source;
use crate::language::Coverage;
use crate::protocol::GapReason;

pub fn reads(solution: &Solution, file: &str) -> bool {
    solution.module_at(file).is_some() || (!is_code(file) && !is_component(file) && solution.snapshot.was_read(file))
}

pub fn takes_component(solution: &Solution, file: &str) -> bool {
    solution.programs.iter().any(|program| program.project.takes_component(file))
}

/// Why vue-tsc would check this file otherwise than we do.
fn left_out_of_vue(solution: &Solution, file: &str) -> Option<&'static str> {
    solution.programs.iter().find_map(|program| {
        let others = program.project.vue_option("otherExtensions")?.as_array()?;
        if others.iter().filter_map(|it| it.as_str()).any(|extension| file.ends_with(extension)) {
            return Some("vue-tsc takes such a file for a component, and only .vue files are checked here: run vue-tsc");
        }
        let lacks_plugins = *program.project.vue_option("withholdsPlugins")? == true;
        (lacks_plugins && (program.module_at(file).is_some() || file == &**program.config())).then_some(
            "it was checked without some of `vueCompilerOptions.plugins`, which are code: pass --checker vue-tsc to load \
             those that the project had at the start",
        )
    })
}

pub fn coverage(solution: &Solution, file: &str) -> Coverage {
    let name = path::basename(file);
    if (name == MANIFEST || name == PNPM_WORKSPACE || LOCK_FILES.contains(&name)) && !in_node_modules(file) {
        let message =
            "it changes the dependencies, and was checked against the installed ones: install them, and check again";
        Coverage::Gap(GapReason::DependenciesChanged, message)
    } else if let Some(message) = left_out_of_vue(solution, file) {
        Coverage::Gap(GapReason::UnsupportedLanguage, message)
    } else if reads(solution, file) {
        Coverage::Checked
    } else if solution.survey().is_some_and(|survey| survey.ignores(file) || survey.is_output(file)) {
        Coverage::Irrelevant
    } else if is_typescript(file) || takes_component(solution, file) {
        Coverage::Gap(GapReason::NoProject, "no project reads this file: check its path, or include it in a tsconfig")
    } else if matches!(path::extension(file), "vue" | "svelte" | "astro") {
        Coverage::Gap(
            GapReason::UnsupportedLanguage,
            "no checker of this session reads such a component: run its own checker",
        )
    } else {
        Coverage::Irrelevant
    }
}

/// The files that say what is to be installed.
pub fn manifest_names() -> impl Iterator<Item = &'static str> {
    LOCK_FILES.iter().copied().chain([MANIFEST, PNPM_WORKSPACE])
}

pub fn digest(file: &str, text: &Source) -> Option<u64> {
    match path::basename(file) {
        MANIFEST => packages::dependencies_digest(text),
        PNPM_WORKSPACE => packages::catalogs_digest(text),
        _ => Some(text.hash),
    }
}

pub fn is_own_folder(solution: &Solution, dir: &str) -> bool {
    if let Some(survey) = solution.survey() {
        return path::basename(dir) != "node_modules" && !survey.is_output(dir);
    }
    let outputs = |option| solution.programs.iter().filter_map(move |program| program.project.folder(option));
    path::basename(dir) != "node_modules"
        && !outputs("outDir").chain(outputs("declarationDir")).any(|output| output == dir)
}

pub fn checks_less(solution: &Solution, was: &str, now: &str) -> bool {
    let Some((program, _)) = solution.module_at(now) else {
        return (is_code(was) || takes_component(solution, was)) && !in_node_modules(now);
    };
    let loses_types = is_typescript(was) && is_javascript(now) && !program.project.flag("checkJs");
    let loses_code = !is_declaration(was) && is_declaration(now);
    loses_types || loses_code
}
