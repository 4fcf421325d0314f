//! Where a name is certainly read, as the checker counts uses. Unlike a file's facts, this follows scopes.

use oxc_ast::AstKind;
use oxc_ast::ast::Program;
use oxc_semantic::{Reference, Semantic, SemanticBuilder, SymbolFlags, SymbolId};
use oxc_span::GetSpan;
use rustc_hash::FxHashMap;

use super::name::Name;
use super::privates::{Member, Private, privates_of};

/// One declaration of a variable, a parameter, a function, a type, an import or a private member.
pub struct Binding {
    /// Where its name starts.
    pub at: u32,
    pub name: Name,
    /// It can have other uses too.
    pub reads: Vec<Read>,
}

pub struct Read {
    pub at: u32,
    /// The checker passes over a name that lacks the wanted meaning, and an import does not show which it has.
    pub may_mean_a_global: bool,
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
            let reads = reads.into_iter().map(|at| Read { at, may_mean_a_global: false }).collect();
            bindings.push(Binding { at, name, reads });
        }
    }
    bindings.sort_by_key(|binding| binding.at);
    bindings
}

fn certain_reads(semantic: &Semantic, symbol: SymbolId, is_only_one_so_named: bool) -> Vec<Read> {
    let declaration = semantic.symbol_declaration(symbol).kind().span();
    let is_always_a_value =
        semantic.scoping().symbol_flags(symbol).intersects(SymbolFlags::Variable | SymbolFlags::Function);
    let read = |reference: &Reference| {
        let (span, is_of_value) = (semantic.reference_span(reference), reference.is_read() && !reference.is_type());
        // A function that only calls itself is unused.
        let counts = !reference.is_write()
            && !declaration.contains_inclusive(span)
            && (is_of_value || is_only_one_so_named)
            && !semantic.nodes().ancestor_kinds(reference.node_id()).any(has_names_without_symbols);
        counts.then_some(Read { at: span.start, may_mean_a_global: !(is_of_value && is_always_a_value) })
    };
    semantic.symbol_references(symbol).filter_map(read).collect()
}

/// A namespace and an enum see all that merges into them, and `{ [key: string]: typeof key }` declares `key`.
fn has_names_without_symbols(node: AstKind) -> bool {
    use AstKind::*;
    matches!(node, TSModuleDeclaration(_) | TSEnumDeclaration(_) | TSIndexSignature(_) | WithStatement(_))
}
