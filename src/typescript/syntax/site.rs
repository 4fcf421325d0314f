//! The syntax around one error, as far as writing an import, an `await` or an `async` needs it.

use std::ops::Range;

use oxc_ast::AstKind;
use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};

use super::lexical::has_pragma;

#[derive(Debug, Clone)]
pub struct Import {
    pub specifier: String,
    pub type_only: bool,
    /// After the last name between its braces.
    pub names_end: Option<usize>,
    pub end: usize,
    pub quote: char,
    pub semicolon: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Site {
    pub imports: Vec<Import>,
    /// Where a first import goes: below the shebang, directives and file-wide comments.
    pub top: usize,
    /// The `a` of `a.b`, where the error is at `b`.
    pub object: Option<Range<usize>>,
    /// For the function around the error, unless it is `async`: where that word goes, and its written return type.
    pub not_async: Option<(usize, Option<Range<usize>>)>,
}

fn range(span: Span) -> Range<usize> {
    span.start as usize..span.end as usize
}

struct Finder {
    byte: u32,
    site: Site,
    /// The function of the method that was entered last, and where its name starts.
    method: Option<(Span, u32)>,
}

impl Site {
    pub fn of(program: &Program, byte: u32) -> Self {
        let text = program.source_text;
        let mut finder = Finder { byte, site: Self::default(), method: None };
        finder.visit_program(program);
        for statement in &program.body {
            let Statement::ImportDeclaration(import) = statement else { continue };
            let named = import
                .specifiers
                .iter()
                .flatten()
                .rfind(|it| matches!(it, ImportDeclarationSpecifier::ImportSpecifier(_)));
            finder.site.imports.push(Import {
                specifier: import.source.value.to_string(),
                type_only: import.import_kind.is_type(),
                names_end: named.map(|name| name.span().end as usize),
                end: import.span.end as usize,
                quote: if import.source.span.source_text(text).starts_with('\'') { '\'' } else { '"' },
                semicolon: import.span.source_text(text).ends_with(';'),
            });
        }
        let first = program.body.first().map_or(u32::MAX, |statement| statement.span().start);
        let file_wide = |comment: &&Comment| {
            let said = comment.span.source_text(text);
            comment.span.end <= first
                && (said.starts_with("///") || ["@ts-check", "@jsx"].iter().any(|word| has_pragma(said, word)))
        };
        let above = program.hashbang.iter().map(|it| it.span).chain(program.directives.iter().map(|it| it.span));
        let end = above
            .chain(program.comments.iter().filter(file_wide).map(|it| it.span))
            .map(|span| span.end as usize)
            .max();
        finder.site.top = end.map_or(0, |end| text[end..].find('\n').map_or(text.len(), |at| end + at + 1));
        finder.site
    }
}

impl<'a> Visit<'a> for Finder {
    fn enter_node(&mut self, kind: AstKind<'a>) {
        let span = kind.span();
        if !(span.start..span.end).contains(&self.byte) {
            return;
        }
        let name_start = |key: &PropertyKey, computed: bool| key.span().start - u32::from(computed);
        let written = |result: Option<&TSTypeAnnotation>| result.map(|result| range(result.type_annotation.span()));
        match kind {
            AstKind::StaticMemberExpression(member) if member.property.span.start == self.byte => {
                self.site.object = Some(range(member.object.span()))
            }
            AstKind::MethodDefinition(it) => self.method = Some((it.value.span, name_start(&it.key, it.computed))),
            AstKind::ObjectProperty(it) if it.method => {
                self.method = Some((it.value.span(), name_start(&it.key, it.computed)))
            }
            AstKind::Function(it) => {
                let start = self.method.filter(|method| method.0 == span).map_or(span.start, |method| method.1);
                self.site.not_async = (!it.r#async).then(|| (start as usize, written(it.return_type.as_deref())));
            }
            AstKind::ArrowFunctionExpression(it) => {
                self.site.not_async = (!it.r#async).then(|| (span.start as usize, written(it.return_type.as_deref())))
            }
            _ => {}
        }
    }
}
