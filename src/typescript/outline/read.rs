//! A file's named declarations, and the places where it silences the checker.

use std::ops::Range;

use oxc_ast::AstKind;
use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};

use crate::language::{Marker, Outline};
use crate::protocol::SuppressionKind;
use crate::typescript::files::is_javascript;

fn range(span: Span) -> Range<usize> {
    span.start as usize..span.end as usize
}

pub fn read_parsed(file: &str, program: &Program) -> Outline {
    let mut walker =
        Walker { outline: Outline { parsed: true, ..Outline::default() }, open: Vec::new(), statements: Vec::new() };
    walker.visit_program(program);
    let mut outline = walker.outline;
    let starts = program.directives.iter().map(|it| it.span.start).chain(program.body.iter().map(|it| it.span().start));
    let first_token = starts.min().unwrap_or(u32::MAX);
    for comment in &program.comments {
        let text = comment.span.source_text(program.source_text);
        read_comment(&mut outline, text, range(comment.span), comment.span.end <= first_token);
        let squeezed = || text.split_whitespace().collect::<String>();
        if is_javascript(file)
            && matches!(&*squeezed(), "/**@type{any}*/" | "/**@type{*}*/" | "/**@type{any[]}*/")
            && program.source_text[comment.span.end as usize..].trim_start().starts_with('(')
        {
            outline.markers.push(Marker {
                kind: SuppressionKind::AnyCast,
                range: range(comment.span),
                statement: range(comment.span),
            });
        }
    }
    outline.markers.sort_by_key(|marker| marker.range.start);
    outline
}

/// Takes the comments that stand alone on a line.
pub fn read_unparsed(text: &str) -> Outline {
    let (mut outline, mut at, mut leading) = (Outline::default(), 0, true);
    for line in text.split_inclusive('\n') {
        let (comment, start) = (line.trim(), at + line.len() - line.trim_start().len());
        leading &= comment.is_empty() || comment.starts_with(['/', '*', '#']);
        if comment.starts_with("//") || comment.starts_with("/*") {
            read_comment(&mut outline, comment, start..start + comment.len(), leading);
        }
        at += line.len();
    }
    outline
}

/// Follows the compiler: a directive opens the comment's last line, and `@ts-nocheck` counts only above all code.
fn read_comment(outline: &mut Outline, text: &str, range: Range<usize>, leading: bool) {
    let last_line = text.lines().next_back().unwrap_or_default().trim_start();
    let said = last_line.trim_start_matches(['/', '*']).trim_start();
    let pragma = |word: &str| {
        let first = said.split(|letter: char| letter.is_whitespace() || letter == ':').next();
        leading && text.starts_with("//") && first.is_some_and(|first| first.eq_ignore_ascii_case(word))
    };
    outline.opts_in |= pragma("@ts-check");
    let kind = if said.starts_with("@ts-ignore") {
        SuppressionKind::TsIgnore
    } else if said.starts_with("@ts-expect-error") {
        SuppressionKind::TsExpectError
    } else if pragma("@ts-nocheck") {
        SuppressionKind::TsNocheck
    } else {
        return;
    };
    outline.markers.push(Marker { kind, statement: range.clone(), range });
}

struct Walker {
    outline: Outline,
    /// The declarations that are being walked.
    open: Vec<(Span, String)>,
    statements: Vec<Span>,
}

fn is_any(written: &TSType) -> bool {
    match written {
        TSType::TSArrayType(array) => is_any(&array.element_type),
        TSType::TSParenthesizedType(inner) => is_any(&inner.type_annotation),
        TSType::TSUnionType(union) => union.types.iter().any(is_any),
        _ => matches!(written, TSType::TSAnyKeyword(_)),
    }
}

impl Walker {
    fn name_of(&self, kind: AstKind) -> Option<String> {
        let key = |key: &PropertyKey| key.name().map(|name| name.into_owned());
        match kind {
            AstKind::Function(function) if function.is_declaration() => {
                Some(function.name().map_or("default".into(), |it| it.to_string()))
            }
            AstKind::Class(class) => class.name().map(|name| name.to_string()),
            AstKind::TSInterfaceDeclaration(it) => Some(it.id.name.to_string()),
            AstKind::TSTypeAliasDeclaration(it) => Some(it.id.name.to_string()),
            AstKind::TSEnumDeclaration(it) => Some(it.id.name.to_string()),
            AstKind::TSModuleDeclaration(it) => Some(it.id.name().to_string()),
            AstKind::MethodDefinition(it) => key(&it.key),
            AstKind::PropertyDefinition(it) => key(&it.key),
            AstKind::ObjectProperty(it) if it.value.is_function() => key(&it.key),
            AstKind::VariableDeclarator(it)
                if self.open.is_empty() || it.init.as_ref().is_some_and(Expression::is_function) =>
            {
                it.id.get_identifier_name().map(|name| name.to_string())
            }
            // `test("adds", () => ...)` and `app.get("/", handler)` declare in all but syntax.
            AstKind::CallExpression(call) => match &call.arguments[..] {
                [Argument::StringLiteral(title), .., last]
                    if last.as_expression().is_some_and(Expression::is_function) =>
                {
                    Some(format!("{:?}", title.value.as_str()))
                }
                _ => None,
            },
            _ => None,
        }
    }
}

impl<'a> Visit<'a> for Walker {
    fn visit_statement(&mut self, it: &Statement<'a>) {
        self.statements.push(it.span());
        oxc_ast_visit::walk::walk_statement(self, it);
        self.statements.pop();
    }

    fn enter_node(&mut self, kind: AstKind<'a>) {
        if let AstKind::TSAsExpression(TSAsExpression { type_annotation, span, .. })
        | AstKind::TSTypeAssertion(TSTypeAssertion { type_annotation, span, .. }) = kind
            && is_any(type_annotation)
        {
            let statement = range(*self.statements.last().unwrap_or(span));
            self.outline.markers.push(Marker { kind: SuppressionKind::AnyCast, range: range(*span), statement });
        }
        if let Some(name) = self.name_of(kind) {
            let span = kind.span();
            self.open.retain(|(outer, _)| outer.contains_inclusive(span));
            let path = self.open.last().map_or_else(|| name.clone(), |(_, outer)| format!("{outer}/{name}"));
            self.outline.declarations.push((range(span), path.clone()));
            self.open.push((span, path));
        }
    }

    fn leave_node(&mut self, kind: AstKind<'a>) {
        if self.open.last().is_some_and(|(span, _)| *span == kind.span()) {
            self.open.pop();
        }
    }
}
