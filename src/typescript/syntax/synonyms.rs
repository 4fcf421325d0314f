//! The top-level names that can stand for the same function as another name, and so have its signatures.

use oxc_ast::ast::*;

use super::facts::{Alias, Name, Synonym, Target};
use super::spelling::{dotted, qualified};

/// `const f = take`, `const f: Take`, `type F = typeof take & Other`, `interface F extends Take`.
pub fn declared_by(statement: &Statement) -> Vec<Synonym> {
    let declaration = match statement {
        Statement::ExportDefaultDeclaration(export) => {
            return pairs("default", export.declaration.as_expression().map(in_value).unwrap_or_default());
        }
        Statement::ExportNamedDeclaration(export) => export.declaration.as_ref(),
        other => other.as_declaration(),
    };
    match declaration {
        Some(Declaration::VariableDeclaration(list)) => list.declarations.iter().flat_map(of_variable).collect(),
        Some(Declaration::TSTypeAliasDeclaration(it)) => pairs(&it.id.name, in_type(&it.type_annotation)),
        Some(Declaration::TSInterfaceDeclaration(it)) => {
            pairs(&it.id.name, it.extends.iter().flat_map(|base| in_value(&base.expression)).collect())
        }
        _ => Vec::new(),
    }
}

/// `import { take as f }`, `export { take as f }`.
pub fn made_by(alias: &Alias) -> Option<Synonym> {
    let (Target::Local(name) | Target::Export(name)) = alias.to else { return None };
    let original = alias.members.names().last().copied().or(alias.root.local())?;
    (name != original).then_some(Synonym { name, original })
}

fn pairs(name: &str, originals: Vec<Name>) -> Vec<Synonym> {
    originals.into_iter().map(|original| Synonym { name: Name::of(name), original }).collect()
}

fn of_variable(it: &VariableDeclarator) -> Vec<Synonym> {
    let Some(name) = it.id.get_identifier_name() else { return Vec::new() };
    let written = it.type_annotation.as_ref().map(|written| in_type(&written.type_annotation));
    pairs(&name, written.or(it.init.as_ref().map(in_value)).unwrap_or_default())
}

fn in_value(value: &Expression) -> Vec<Name> {
    match value.without_parentheses() {
        Expression::TSAsExpression(it) => in_type(&it.type_annotation),
        other => dotted(other.get_inner_expression()).and_then(|mut names| names.pop()).into_iter().collect(),
    }
}

fn in_type(written: &TSType) -> Vec<Name> {
    let last_of = |name| qualified(name).pop().into_iter().collect();
    match written.without_parenthesized() {
        TSType::TSTypeReference(it) => last_of(&it.type_name),
        TSType::TSTypeQuery(it) => it.expr_name.as_ts_type_name().map(last_of).unwrap_or_default(),
        TSType::TSUnionType(it) => it.types.iter().flat_map(in_type).collect(),
        TSType::TSIntersectionType(it) => it.types.iter().flat_map(in_type).collect(),
        _ => Vec::new(),
    }
}
