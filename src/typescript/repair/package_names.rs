//! Guesses whether a package has a name, so that the checker's slow search for imports does not run for every function
//! that is yet to be written. A wrong guess costs time or a suggestion, and never a verdict.

use crate::base::text::is_word;
use crate::typescript::files::in_node_modules;
use crate::typescript::graph::Graph;
use crate::typescript::syntax::Name;

const DECLARING: &[&str] = &["function", "const", "let", "var", "class", "interface", "type", "enum", "namespace"];

pub fn may_be_in_a_package(graph: &Graph, name: &str) -> bool {
    let mut modules = graph.modules().filter(|module| in_node_modules(&module.real));
    // The text also shows what `export =` and `declare module` make importable.
    modules.any(|module| module.exports(Name::of(name)) || declares(&module.facts.source.text, name))
}

fn declares(text: &str, name: &str) -> bool {
    text.match_indices(name).any(|(at, _)| {
        let line = text[..at].rsplit('\n').next().unwrap_or_default();
        let keyword = line.strip_suffix(' ').and_then(|before| before.rsplit(|letter| !is_word(letter)).next());
        // Examples in comments declare every common name.
        keyword.is_some_and(|word| DECLARING.contains(&word))
            && !line.trim_start().starts_with(['*', '/'])
            && !text[at + name.len()..].starts_with(is_word)
    })
}

#[cfg(test)]
mod tests {
    use super::declares;

    #[test]
    fn only_a_declaration_of_the_whole_name_counts() {
        assert!(declares("declare namespace React {\n    function useState<S>(): S;\n}", "useState"));
        for text in ["function useStateful(): void;", " * const useState = 1;", "subtype useState", "f(useState);"] {
            assert!(!declares(text, "useState"), "{text}");
        }
    }
}
