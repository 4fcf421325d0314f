//! Walks oxc's tree once, for the nodes of an outline and for the casts, annotations and assertions among them.

use std::ops::Range;

use oxc_ast::ast::*;
use oxc_ast::{AstKind, AstType};
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};

use super::any::{Aliases, WrittenType};
use super::comments::{documented_types, read_directives};
use super::roles::{self, Place};
use crate::base::hash::{hash, mix};
use crate::base::text::words;
use crate::language::{Covers, Marker, Node, Outline, Role};
use crate::protocol::SuppressionKind;
use crate::typescript::files::is_javascript;

/// An outline that still lacks the markers which depend on what a type's name stands for.
pub struct Draft {
    pub outline: Outline,
    pub typed: Vec<TypedPlace>,
    pub aliases: Aliases,
}

/// A cast or an annotation. It is `marker` if its type holds `any`.
pub struct TypedPlace {
    pub marker: Marker,
    pub written: WrittenType,
    /// For a cast of a cast, the inner one's type.
    pub through: Option<WrittenType>,
}

pub fn read(file: &str, program: &Program) -> Draft {
    let comments: Vec<Range<usize>> = program.comments.iter().map(|comment| range(comment.span)).collect();
    let outline = Outline { parsed: true, nodes: Vec::new(), markers: Vec::new(), opts_in: false };
    let mut walker = Walker {
        text: program.source_text,
        reads_jsdoc: is_javascript(file),
        comments: &comments,
        read_up_to: 0,
        ancestors: Vec::new(),
        open: Vec::new(),
        open_statements: 0,
        jsdoc: None,
        draft: Draft { outline, typed: Vec::new(), aliases: Aliases::default() },
    };
    walker.visit_program(program);
    let mut draft = walker.draft;
    draft.outline.nodes[0].range = 0..program.source_text.len();

    let starts = program.directives.iter().map(|it| it.span).chain(program.body.iter().map(GetSpan::span));
    let first_token = starts.map(|span| span.start as usize).min().unwrap_or(usize::MAX);
    read_directives(&mut draft.outline, file, program.source_text, &comments, first_token);
    draft
}

fn range(span: Span) -> Range<usize> {
    span.start as usize..span.end as usize
}

/// A node of oxc's that is being walked.
struct Open {
    /// Its index, unless the outline leaves it out.
    node: Option<usize>,
    /// A hash of its text so far, outside its children.
    text: u64,
}

struct Walker<'w, 'a> {
    text: &'a str,
    reads_jsdoc: bool,
    /// Those that are still ahead.
    comments: &'w [Range<usize>],
    read_up_to: usize,
    ancestors: Vec<AstKind<'a>>,
    /// One for each of `ancestors`.
    open: Vec<Open>,
    /// The file is one of them.
    open_statements: usize,
    /// A hash of the types in the JSDoc comments that wait for their node.
    jsdoc: Option<u64>,
    draft: Draft,
}

impl<'a> Visit<'a> for Walker<'_, 'a> {
    /// A template's texts are visited before all its expressions, out of order. They count as the template's own.
    fn visit_template_element(&mut self, _: &TemplateElement<'a>) {}

    fn enter_node(&mut self, kind: AstKind<'a>) {
        if !self.open.is_empty() {
            self.read_text(kind.span().start as usize);
        }
        self.add_markers(kind);
        let node = if roles::is_left_out(kind) { None } else { Some(self.add_node(kind)) };
        self.open.push(Open { node, text: 0 });
        self.ancestors.push(kind);
    }

    fn leave_node(&mut self, kind: AstKind<'a>) {
        self.read_text(kind.span().end as usize);
        self.ancestors.pop();
        let Some(Open { node: Some(index), text }) = self.open.pop() else { return };
        let end = self.next_index();
        let node = &mut self.draft.outline.nodes[index];
        node.end = end;
        node.label ^= roles::label(kind, node.role).unwrap_or(text);
        self.open_statements -= usize::from(node.role.is_statement());
    }
}

impl<'a> Walker<'_, 'a> {
    fn next_index(&self) -> usize {
        self.draft.outline.nodes.len()
    }

    fn add_node(&mut self, kind: AstKind<'a>) -> usize {
        let role = roles::role(kind, &Place { ancestors: &self.ancestors, is_top_level: self.open_statements == 1 });
        self.open_statements += usize::from(role.is_statement());
        // An error on `(a + b)` is on the sum.
        let is_parenthesis = |it: &&AstKind| matches!(it, AstKind::ParenthesizedExpression(_));
        let outermost = self.ancestors.iter().rev().take_while(is_parenthesis).last().unwrap_or(&kind);
        let node = Node {
            kind: if role == Role::Return { AstType::ReturnStatement } else { kind.ty() } as u16,
            role,
            label: if role.is_name() { 0 } else { self.jsdoc.take().unwrap_or(0) },
            name: roles::name(kind),
            range: range(outermost.span()),
            end: 0,
        };
        self.draft.outline.nodes.push(node);
        self.next_index() - 1
    }

    /// Counts the text up to the byte `end` as the innermost open node's own.
    fn read_text(&mut self, end: usize) {
        while let Some((comment, later)) = self.comments.split_first()
            && comment.start < end
        {
            self.read_code(comment.start);
            self.read_up_to = self.read_up_to.max(comment.end);
            self.comments = later;
            if self.reads_jsdoc {
                self.read_jsdoc(comment.clone());
            }
        }
        self.read_code(end);
    }

    fn read_code(&mut self, end: usize) {
        let (Some(code), Some(open)) = (self.text.as_bytes().get(self.read_up_to..end), self.open.last_mut()) else {
            return;
        };
        let is_layout = |byte: u8| byte.is_ascii_whitespace() || b";,(){}".contains(&byte);
        for &byte in code.iter().filter(|byte| !is_layout(**byte)) {
            open.text = (open.text ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
        self.read_up_to = end;
    }

    /// In JavaScript, `/** @type {any} */ (value)` is a cast, and the same before a declaration is an annotation.
    fn read_jsdoc(&mut self, range: Range<usize>) {
        let comment = &self.text[range.clone()];
        let types = documented_types(comment);
        if comment.contains("@typedef")
            && let Some(written) = types.first()
            && let Some(name) = comment.split_once(written).and_then(|(_, rest)| words(rest).next())
        {
            self.draft.aliases.add_documented(name, WrittenType::of_comment(written));
            return;
        }
        let is_cast = comment.contains("@type") && self.text[range.end..].trim_start().starts_with('(');
        for written in types {
            self.jsdoc = Some(mix((self.jsdoc, written)));
            let kind = if is_cast { SuppressionKind::AnyCast } else { SuppressionKind::AnyAnnotation };
            let covers = Covers::Value(self.next_index());
            self.draft.typed.push(TypedPlace {
                marker: Marker { kind, range: range.clone(), covers, form: form(written) },
                written: WrittenType::of_comment(written),
                through: None,
            });
        }
    }

    /// Called before the node of `kind` is added, so that node will have the next index and its first child the one after.
    fn add_markers(&mut self, kind: AstKind<'a>) {
        let (own, first_child) = (self.next_index(), self.next_index() + 1);
        let parent = self.ancestors.last().copied();
        match parent {
            Some(AstKind::TSAsExpression(cast)) if cast.expression.span() == kind.span() => {
                self.add_cast(cast.span, &cast.expression, &cast.type_annotation);
            }
            Some(AstKind::TSTypeAssertion(cast)) if cast.expression.span() == kind.span() => {
                self.add_cast(cast.span, &cast.expression, &cast.type_annotation);
            }
            Some(AstKind::TSTypeAliasDeclaration(alias)) if alias.type_annotation.span() == kind.span() => {
                self.add_annotation(&alias.type_annotation, own);
            }
            _ => {}
        }
        match kind {
            // An annotation inside a type is part of that type.
            AstKind::TSTypeAnnotation(it) if !self.is_in_type_literal() => {
                self.add_annotation(&it.type_annotation, own)
            }
            // `useState<any>()`, `extends Base<any>`.
            AstKind::TSTypeParameterInstantiation(it) if !matches!(parent, Some(AstKind::TSTypeReference(_))) => {
                for argument in &it.params {
                    self.add_annotation(argument, first_child);
                }
            }
            AstKind::TSNonNullExpression(it) => self.add(SuppressionKind::NonNull, it.span, Covers::Value(first_child)),
            // `let size!: number`.
            AstKind::VariableDeclarator(VariableDeclarator { definite: true, span, .. })
            | AstKind::PropertyDefinition(PropertyDefinition { definite: true, span, .. }) => {
                self.add(SuppressionKind::NonNull, *span, Covers::Value(first_child));
            }
            AstKind::TSModuleDeclaration(it) if it.body.is_none() => {
                let covers = Covers::Modules { pattern: it.id.name().to_string(), declaration: own };
                self.add(SuppressionKind::ModuleShim, it.span, covers);
            }
            AstKind::TSTypeAliasDeclaration(it) => self.draft.aliases.add(it),
            AstKind::ImportSpecifier(ImportSpecifier { local, .. })
            | AstKind::ImportDefaultSpecifier(ImportDefaultSpecifier { local, .. })
            | AstKind::ImportNamespaceSpecifier(ImportNamespaceSpecifier { local, .. }) => {
                self.draft.aliases.add_import(&local.name);
            }
            _ => {}
        }
    }

    fn is_in_type_literal(&self) -> bool {
        let is_type = |it: &AstKind| matches!(it, AstKind::TSTypeLiteral(_) | AstKind::TSFunctionType(_));
        self.ancestors.iter().rev().take(4).any(is_type)
    }

    fn add(&mut self, kind: SuppressionKind, span: Span, covers: Covers) {
        self.draft.outline.markers.push(Marker { kind, range: range(span), covers, form: 0 });
    }

    /// Called when the operand is next.
    fn add_cast(&mut self, span: Span, operand: &Expression, target: &TSType) {
        let marker = Marker {
            kind: SuppressionKind::AnyCast,
            range: range(span),
            covers: Covers::Value(self.next_index()),
            form: form(target.span().source_text(self.text)),
        };
        let through = type_cast_to(operand);
        self.draft.typed.push(TypedPlace { marker, written: WrittenType::of(target), through });
    }

    fn add_annotation(&mut self, annotation: &TSType, node: usize) {
        let written = WrittenType::of(annotation);
        if written.may_hold_any() {
            let marker = Marker {
                kind: SuppressionKind::AnyAnnotation,
                range: range(annotation.span()),
                covers: Covers::Type(node),
                form: form(annotation.span().source_text(self.text)),
            };
            self.draft.typed.push(TypedPlace { marker, written, through: None });
        }
    }
}

fn type_cast_to(value: &Expression) -> Option<WrittenType> {
    match value.without_parentheses() {
        Expression::TSAsExpression(cast) => Some(WrittenType::of(&cast.type_annotation)),
        Expression::TSTypeAssertion(cast) => Some(WrittenType::of(&cast.type_annotation)),
        Expression::TSNonNullExpression(inner) => type_cast_to(&inner.expression),
        Expression::TSSatisfiesExpression(inner) => type_cast_to(&inner.expression),
        _ => None,
    }
}

/// How often a type writes `any`, and its brackets. So `any[]` differs from `any`, while a renaming changes nothing.
fn form(written: &str) -> u64 {
    let brackets: Vec<u8> = written.bytes().filter(|byte| b"[<{".contains(byte)).collect();
    let count = words(written).filter(|word| *word == "any").count();
    hash(&brackets).wrapping_add(count as u64)
}
