//! What one file's text says, read with oxc. It knows no other file and no compiler option.

mod extract;
mod facts;
mod flow;
mod hollow;
mod lexical;
mod scan;
mod site;

pub use facts::*;
pub use hollow::{Hollow, hollowed};
use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_parser::{ParseOptions, Parser};
use oxc_span::SourceType;
pub use site::{Import, Site};

use crate::base::path;
use crate::base::source::Source;
use crate::typescript::files::{is_declaration, is_json};

/// oxc recurses, and a stack overflow would end Node. Only the pages that are touched cost memory.
const STACK_BYTES: usize = 256 << 20;
const MOST_NESTING: usize = 20_000;

/// Runs `work` on a stack that is deep enough for anything that `parse` accepts, while this thread runs `meanwhile`.
pub fn on_deep_stack<T: Send, U>(work: impl FnOnce() -> T + Send, meanwhile: impl FnOnce() -> U) -> (T, U) {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        let thread = thread.expect("cannot start the parser's thread");
        let other = meanwhile();
        (thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), other)
    })
}

/// The tree, and whether it is free of errors. `None` where there is no tree.
pub fn parse<'a>(allocator: &'a Allocator, file: &str, text: &'a str) -> Option<(Program<'a>, bool)> {
    if lexical::nests_deeper_than(text, MOST_NESTING) {
        return None;
    }
    let language = match path::extension(file) {
        _ if is_declaration(file) => SourceType::d_ts(),
        "tsx" => SourceType::tsx(),
        "ts" | "mts" | "cts" => SourceType::ts(),
        _ => SourceType::jsx(),
    };
    let options = ParseOptions { allow_return_outside_function: true, ..ParseOptions::default() };
    let parsed = Parser::new(allocator, text, language.with_unambiguous(true)).with_options(options).parse();
    (!parsed.panicked).then(|| (parsed.program, parsed.diagnostics.is_empty()))
}

fn facts_here(allocator: &mut Allocator, file: &str, source: &Source) -> Facts {
    if is_json(file) {
        return extract::opaque(source, &[], false);
    }
    allocator.reset();
    match parse(allocator, file, &source.text) {
        Some((program, true)) => extract::facts(file, source, &program),
        _ => Facts { parsed: false, ..extract::opaque(source, &lexical::specifiers(&source.text), true) },
    }
}

/// The facts of each file, read on another thread while this one runs `meanwhile`.
pub fn read_facts_while<U>(files: &[(&str, &Source)], meanwhile: impl FnOnce() -> U) -> (Vec<Facts>, U) {
    if files.is_empty() {
        return (Vec::new(), meanwhile());
    }
    let work = || {
        let mut allocator = Allocator::default();
        files.iter().map(|(file, source)| facts_here(&mut allocator, file, source)).collect()
    };
    on_deep_stack(work, meanwhile)
}

pub fn read_facts(file: &str, source: &Source) -> Facts {
    read_facts_while(&[(file, source)], || ()).0.remove(0)
}

/// What surrounds `byte`, for writing a fix there.
pub fn read_site(file: &str, text: &str, byte: usize) -> Site {
    let work = || {
        parse(&Allocator::default(), file, text).map(|(program, _)| Site::of(&program, byte as u32)).unwrap_or_default()
    };
    on_deep_stack(work, || ()).0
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
