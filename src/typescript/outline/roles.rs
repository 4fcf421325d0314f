//! What each of oxc's nodes is in an outline.

use oxc_ast::AstKind;
use oxc_ast::ast::*;
use oxc_span::GetSpan;

use crate::base::hash::hash;
use crate::language::Role;

/// Where a node stands.
pub struct Place<'p, 'a> {
    /// The nodes around it, from the file inwards, with those that the outline leaves out.
    pub ancestors: &'p [AstKind<'a>],
    pub is_top_level: bool,
}

impl<'a> Place<'_, 'a> {
    fn ancestor(&self, levels: usize) -> Option<AstKind<'a>> {
        self.ancestors.iter().rev().nth(levels - 1).copied()
    }
}

/// Nodes that only group others. Leaving them out makes braces, parentheses and `export` a matter of layout.
pub fn is_left_out(kind: AstKind) -> bool {
    match kind {
        AstKind::BlockStatement(_)
        | AstKind::FunctionBody(_)
        | AstKind::ClassBody(_)
        | AstKind::TSInterfaceBody(_)
        | AstKind::TSModuleBlock(_)
        | AstKind::EmptyStatement(_)
        | AstKind::VariableDeclaration(_)
        | AstKind::ChainExpression(_)
        | AstKind::ParenthesizedExpression(_)
        | AstKind::TSParenthesizedType(_)
        | AstKind::TSTypeAnnotation(_) => true,
        AstKind::ExportNamedDeclaration(it) => it.declaration.is_some(),
        AstKind::JSXText(it) => it.value.trim().is_empty(),
        _ => false,
    }
}

pub fn role(kind: AstKind, place: &Place) -> Role {
    let is_function = |value: Option<&Expression>| value.is_some_and(Expression::is_function);
    match kind {
        AstKind::Function(it) if it.is_declaration() => Role::Declaration,
        AstKind::Class(it) if it.is_declaration() => Role::Declaration,
        AstKind::VariableDeclarator(it)
            if it.id.is_binding_identifier() && (place.is_top_level || is_function(it.init.as_ref())) =>
        {
            Role::Declaration
        }
        AstKind::ObjectProperty(it) if it.value.is_function() => Role::Declaration,
        AstKind::CallExpression(it) if title(it).is_some() => Role::Declaration,
        AstKind::TSPropertySignature(_) | AstKind::TSMethodSignature(_)
            if matches!(place.ancestor(1), Some(AstKind::TSInterfaceBody(_))) =>
        {
            Role::Declaration
        }
        AstKind::Program(_)
        | AstKind::TSInterfaceDeclaration(_)
        | AstKind::TSTypeAliasDeclaration(_)
        | AstKind::TSEnumDeclaration(_)
        | AstKind::TSModuleDeclaration(_)
        | AstKind::MethodDefinition(_)
        | AstKind::PropertyDefinition(_)
        | AstKind::AccessorProperty(_) => Role::Declaration,

        AstKind::ReturnStatement(_) => Role::Return,
        // The `n + 1` of `(n) => n + 1`.
        AstKind::ExpressionStatement(_) if matches!(place.ancestor(2), Some(AstKind::ArrowFunctionExpression(arrow)) if arrow.expression) => {
            Role::Return
        }
        AstKind::VariableDeclarator(_)
        | AstKind::SwitchCase(_)
        | AstKind::CatchClause(_)
        | AstKind::StaticBlock(_)
        | AstKind::Directive(_)
        | AstKind::TSGlobalDeclaration(_)
        | AstKind::TSImportEqualsDeclaration(_) => Role::Statement,
        _ if kind.is_statement() || kind.is_module_declaration() => Role::Statement,

        AstKind::BindingIdentifier(_) => binding_role(place),
        AstKind::IdentifierName(_) | AstKind::PrivateIdentifier(_) if is_declared_key(kind, place) => Role::Definition,
        AstKind::StringLiteral(_) if is_specifier(place) => Role::Module,
        _ if identifier(kind).is_some() => Role::Reference,
        _ => Role::Other,
    }
}

/// In `const { size } = box` and `import { size }`, another name would ask for something else.
fn binding_role(place: &Place) -> Role {
    match (place.ancestor(1), place.ancestor(2)) {
        (Some(AstKind::BindingProperty(it)), _) if it.shorthand => Role::Binding,
        (Some(AstKind::AssignmentPattern(_)), Some(AstKind::BindingProperty(it))) if it.shorthand => Role::Binding,
        (Some(AstKind::ImportSpecifier(it)), _) if it.imported.span() == it.local.span => Role::Binding,
        _ => Role::Definition,
    }
}

fn is_declared_key(kind: AstKind, place: &Place) -> bool {
    match place.ancestor(1) {
        Some(AstKind::MethodDefinition(_) | AstKind::PropertyDefinition(_) | AstKind::AccessorProperty(_)) => true,
        Some(AstKind::TSPropertySignature(_) | AstKind::TSMethodSignature(_) | AstKind::TSEnumMember(_)) => true,
        // `const theme = { dark: true }` chooses its keys. With a declared type, or as an argument, it is told them.
        Some(AstKind::ObjectProperty(it)) if it.key.span() == kind.span() => {
            let is_literal = |it: &&AstKind| matches!(it, AstKind::ObjectExpression(_) | AstKind::ObjectProperty(_));
            let holder = place.ancestors.iter().rev().take(16).find(|it| !is_literal(it));
            matches!(holder, Some(AstKind::VariableDeclarator(it)) if it.type_annotation.is_none())
        }
        _ => false,
    }
}

fn is_specifier(place: &Place) -> bool {
    match place.ancestor(1) {
        Some(AstKind::ImportDeclaration(_) | AstKind::ExportNamedDeclaration(_)) => true,
        Some(AstKind::ExportAllDeclaration(_) | AstKind::ImportExpression(_)) => true,
        Some(AstKind::TSImportType(_) | AstKind::TSExternalModuleReference(_)) => true,
        Some(AstKind::CallExpression(call)) => call.is_require_call(),
        _ => false,
    }
}

/// `test("adds", () => {})` and `app.get("/", () => {})` declare in all but syntax.
fn title<'a>(call: &CallExpression<'a>) -> Option<&'a str> {
    match &call.arguments[..] {
        [Argument::StringLiteral(title), .., last] if last.as_expression().is_some_and(Expression::is_function) => {
            Some(title.value.as_str())
        }
        _ => None,
    }
}

fn identifier<'a>(kind: AstKind<'a>) -> Option<&'a str> {
    match kind {
        AstKind::IdentifierName(it) => Some(it.name.as_str()),
        AstKind::IdentifierReference(it) => Some(it.name.as_str()),
        AstKind::BindingIdentifier(it) => Some(it.name.as_str()),
        AstKind::PrivateIdentifier(it) => Some(it.name.as_str()),
        AstKind::JSXIdentifier(it) => Some(it.name.as_str()),
        _ => None,
    }
}

/// The label of a node that can be spelt in several ways. Any other is known by its text outside its children.
pub fn label(kind: AstKind, role: Role) -> Option<u64> {
    match kind {
        AstKind::StringLiteral(it) => Some(hash(it.value.as_bytes())),
        AstKind::NumericLiteral(it) => Some(it.value.to_bits()),
        AstKind::RegExpLiteral(it) => it.raw.map(|raw| hash(raw.as_bytes())),
        // A formatter may put a `|` before the first member.
        AstKind::TSUnionType(_) | AstKind::TSIntersectionType(_) => Some(0),
        _ if role == Role::Return => Some(0),
        _ => identifier(kind).map(|name| hash(name.as_bytes())),
    }
}

/// The name that a node declares, assigns or calls.
pub fn name(kind: AstKind) -> Option<u64> {
    let of = |name: &str| Some(hash(name.as_bytes()));
    let of_key = |key: &PropertyKey| of(&key.name()?);
    let of_callee = |callee: &Expression| match callee.get_inner_expression() {
        Expression::Identifier(it) => of(&it.name),
        other => of(other.get_member_expr()?.static_property_name()?),
    };
    match kind {
        AstKind::Function(it) => of(it.id.as_ref().map_or("default", |id| id.name.as_str())),
        AstKind::Class(it) => of(it.id.as_ref().map_or("default", |id| id.name.as_str())),
        AstKind::ArrowFunctionExpression(_) => of("default"),
        AstKind::TSInterfaceDeclaration(it) => of(&it.id.name),
        AstKind::TSTypeAliasDeclaration(it) => of(&it.id.name),
        AstKind::TSEnumDeclaration(it) => of(&it.id.name),
        AstKind::TSModuleDeclaration(it) => of(&it.id.name()),
        AstKind::MethodDefinition(it) => of_key(&it.key),
        AstKind::PropertyDefinition(it) => of_key(&it.key),
        AstKind::AccessorProperty(it) => of_key(&it.key),
        AstKind::ObjectProperty(it) => of_key(&it.key),
        AstKind::BindingProperty(it) => of_key(&it.key),
        AstKind::TSPropertySignature(it) => of_key(&it.key),
        AstKind::TSMethodSignature(it) => of_key(&it.key),
        AstKind::VariableDeclarator(it) => of(&it.id.get_binding_identifier()?.name),
        AstKind::FormalParameter(it) => of(&it.pattern.get_binding_identifier()?.name),
        AstKind::ImportSpecifier(it) => of(&it.imported.name()),
        AstKind::JSXAttribute(it) => of(&it.name.get_identifier().name),
        AstKind::AssignmentExpression(it) => of(it.left.get_identifier_name()?),
        AstKind::CallExpression(it) => title(it).map_or_else(|| of_callee(&it.callee), of),
        AstKind::NewExpression(it) => of_callee(&it.callee),
        _ => None,
    }
}
