//! What one file's text says, read with oxc. It knows no other file and no compiler option.

mod assignments;
mod blank;
mod circles;
mod constants;
mod cut;
mod draft;
mod extract;
mod facts;
mod finish;
mod flow;
mod habits;
mod hashes;
mod lexical;
mod line_breaks;
mod name;
mod opaque;
mod own_names;
mod piece;
mod privates;
mod reads;
mod returns;
mod scan;
mod site;
mod spelling;
mod synonyms;

pub use blank::blanked;
pub use facts::*;
pub use lexical::{after_pragma, directive_spans, has_pragma, may_have_escaped_name, overlaps_any};
use std::sync::atomic::{AtomicUsize, Ordering};

use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_parser::{ParseOptions, Parser};
use oxc_span::SourceType;
pub use reads::{Binding, Read};
pub use site::{Import, Site};

use crate::base::machine::CORES;
use crate::base::path;
use crate::base::source::Source;
use crate::typescript::files::{is_declaration, is_json};

/// oxc recurses, and a stack overflow would end Node. Only the pages that are touched cost memory.
const STACK_BYTES: usize = 256 << 20;
const MOST_NESTING: usize = 20_000;

/// Runs `work` on a stack that is deep enough for anything that `parse` accepts. It stays on this thread: a new one can
/// wait for a core for longer than a parse takes.
pub fn on_deep_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::grow(STACK_BYTES, work)
}

/// The tree, and whether it is free of errors. `None` where there is no tree.
pub fn parse<'a>(allocator: &'a Allocator, file: &str, text: &'a str) -> Option<(Program<'a>, bool)> {
    if lexical::nests_deeper_than(text, MOST_NESTING) {
        return None;
    }
    let language = match path::extension(file) {
        _ if is_declaration(file) => SourceType::d_ts(),
        "tsx" => SourceType::tsx(),
        "ts" | "mts" | "cts" | "vue" => SourceType::ts(),
        _ => SourceType::jsx(),
    };
    let options = ParseOptions { allow_return_outside_function: true, ..ParseOptions::default() };
    let parsed = Parser::new(allocator, text, language.with_unambiguous(true)).with_options(options).parse();
    (!parsed.panicked).then(|| (parsed.program, parsed.diagnostics.is_empty()))
}

fn facts_here(allocator: &mut Allocator, file: &str, source: &Source, circles: Circles) -> Facts {
    if is_json(file) {
        return opaque::of_json(source);
    }
    allocator.reset();
    match parse(allocator, file, &source.text) {
        Some((program, true)) => extract::facts(file, source, &program, circles),
        _ => opaque::of_unparsed(source),
    }
}

/// The facts of each file. Many files are spread over the cores.
pub fn read_all_facts(files: &[(&str, &Source)], circles: Circles) -> Vec<Facts> {
    const FILES_FOR_A_THREAD: usize = 32;
    let threads = files.len().div_ceil(FILES_FOR_A_THREAD).min(*CORES);
    let next = AtomicUsize::new(0);
    let work = || {
        let mut allocator = Allocator::default();
        let mut read = Vec::new();
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some((file, source)) = files.get(index) else { return read };
            read.push((index, facts_here(&mut allocator, file, source, circles)));
        }
    };
    let mut all: Vec<(usize, Facts)> = std::thread::scope(|scope| {
        let others: Vec<_> = (1..threads).map(|_| scope.spawn(|| on_deep_stack(work))).collect();
        let mut all = if files.is_empty() { Vec::new() } else { on_deep_stack(work) };
        all.extend(
            others.into_iter().flat_map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))),
        );
        all
    });
    all.sort_unstable_by_key(|(index, _)| *index);
    all.into_iter().map(|(_, facts)| facts).collect()
}

pub fn read_facts(file: &str, source: &Source) -> Facts {
    read_all_facts(&[(file, source)], Circles::Reported).remove(0)
}

/// The bytes before which a line end changes no meaning, in the lines that are longer than `longest`.
pub fn places_to_break_lines(file: &str, text: &str, longest: usize) -> Vec<usize> {
    let work = || match parse(&Allocator::default(), file, text) {
        Some((program, true)) => line_breaks::places(&program, longest),
        _ => Vec::new(),
    };
    on_deep_stack(work)
}

/// None where the text does not parse.
pub fn read_bindings(file: &str, text: &str) -> Vec<Binding> {
    on_deep_stack(|| {
        let allocator = Allocator::default();
        match &parse(&allocator, file, text) {
            Some((program, true)) => reads::bindings_of(program),
            _ => Vec::new(),
        }
    })
}

/// What surrounds `byte`, for writing a fix there.
pub fn read_site(file: &str, text: &str, byte: usize) -> Site {
    let work = || {
        parse(&Allocator::default(), file, text).map(|(program, _)| Site::of(&program, byte as u32)).unwrap_or_default()
    };
    on_deep_stack(work)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nesting_of_any_depth_is_survived() {
        for (open, close) in
            [("(", ")"), ("[", "]"), ("!", ""), ("a=>", ""), ("1+", ""), ("f(", ")"), ("new ", ""), ("{a:", "}")]
        {
            for depth in [MOST_NESTING / 4, MOST_NESTING / 2 - 10, MOST_NESTING - 10, 1_000_000] {
                let text = format!("export const x = {}1{};", open.repeat(depth), close.repeat(depth));
                let facts = read_facts("/a.ts", &Source::new(&text));
                assert!(
                    if depth > MOST_NESTING { !facts.parsed } else { facts.parsed || depth > MOST_NESTING / 4 },
                    "{open} {depth}"
                );
            }
        }
    }
}
