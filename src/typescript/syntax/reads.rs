//! Where a name is certainly read, as the checker counts uses. Unlike a file's facts, this follows scopes.

use oxc_ast::AstKind;
use oxc_ast::ast::Program;
use oxc_semantic::{Reference, Semantic, SemanticBuilder, SymbolId};
use oxc_span::GetSpan;
use rustc_hash::FxHashMap;

use super::name::Name;
use super::privates::{Member, Private, privates_of};

/// One declaration of a variable, a parameter, a function, a type, an import or a private member.
pub struct Binding {
    /// Where its name starts.
    pub at: u32,
    pub name: Name,
    /// Where each of its certain uses starts. It can have others.
    pub reads: Vec<u32>,
}

/// In the order of the text.
pub fn bindings_of<'a>(program: &'a Program<'a>) -> Vec<Binding> {
    let semantic = SemanticBuilder::new().with_build_nodes(true).build(program).semantic;
    let scoping = semantic.scoping();
    let mut namesakes: FxHashMap<&str, usize> = FxHashMap::default();
    scoping.symbol_names().for_each(|name| *namesakes.entry(name).or_default() += 1);
    let mut bindings = Vec::new();
    for symbol in scoping.symbol_ids() {
        let (text, merged) = (scoping.symbol_name(symbol), scoping.symbol_redeclarations(symbol));
        let name = Name::of(text);
        if merged.is_empty() {
            let reads = certain_reads(&semantic, symbol, namesakes[text] == 1);
            bindings.push(Binding { at: scoping.symbol_span(symbol).start, name, reads });
        }
        // A type and a value of one name are each used on their own.
        bindings.extend(merged.iter().map(|it| Binding { at: it.span.start, name, reads: Vec::new() }));
    }
    let classes = semantic.nodes().iter().filter_map(|node| node.kind().as_class_body());
    for Private { member, at, reads } in classes.flat_map(privates_of) {
        if let Member::Plain(name) | Member::Hard(name) = member {
            bindings.push(Binding { at, name, reads });
        }
    }
    bindings.sort_by_key(|binding| binding.at);
    bindings
}

fn certain_reads(semantic: &Semantic, symbol: SymbolId, is_only_one_so_named: bool) -> Vec<u32> {
    let declaration = semantic.symbol_declaration(symbol).kind().span();
    // Which namesake a type means depends on what an import is, and a namespace sees all that merges into it.
    let is_in_doubt = |reference: &Reference| {
        let has_hidden_names = |around| {
            matches!(
                around,
                AstKind::TSModuleDeclaration(_) | AstKind::TSEnumDeclaration(_) | AstKind::WithStatement(_)
            )
        };
        let is_plain_value = reference.is_read() && !reference.is_type();
        !(is_plain_value || is_only_one_so_named)
            || semantic.nodes().ancestor_kinds(reference.node_id()).any(has_hidden_names)
    };
    let reads = semantic.symbol_references(symbol).filter(|it| !it.is_write() && !is_in_doubt(it));
    // A function that only calls itself is unused.
    reads
        .map(|it| semantic.reference_span(it))
        .filter(|at| !declaration.contains_inclusive(*at))
        .map(|at| at.start)
        .collect()
}
