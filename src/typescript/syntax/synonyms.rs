//! The names that can stand for the same function as another name, and so have its signatures.

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use rustc_hash::FxHashMap;

use super::facts::{Alias, Name, Root, Synonym, Target};
use super::spelling::{dotted, entity, qualified};

/// The compiler's own name for what `export = value` exports.
const WHOLE_MODULE: &str = "export=";

/// `const f = take`, `const f: Take`, `type F = typeof take & Other`, `interface F extends Take`; in namespaces too.
pub fn declared_by(statement: &Statement) -> Vec<Synonym> {
    match statement {
        Statement::ExportDefaultDeclaration(export) => pairs("default", in_default(&export.declaration)),
        Statement::TSExportAssignment(export) => {
            [WHOLE_MODULE, "default"].iter().flat_map(|name| pairs(name, in_value(&export.expression))).collect()
        }
        Statement::ExportNamedDeclaration(export) => export.declaration.iter().flat_map(of_declaration).collect(),
        other => other.as_declaration().into_iter().flat_map(of_declaration).collect(),
    }
}

/// `import { take as f }`, `export { take as f }`, `import f = require("./take")`.
pub fn made_by(alias: &Alias) -> Option<Synonym> {
    let (Target::Local(name) | Target::Export(name)) = alias.to else { return None };
    let root = if let Root::Local(root) = alias.root { root } else { Name::of(WHOLE_MODULE) };
    let original = alias.members.names().last().copied().unwrap_or(root);
    (name != original).then_some(Synonym { name, original })
}

/// The `b` of each `export { a as b } from "./a"`. No other file knows that function by this name.
pub fn renamed_on_their_way(aliases: &[Alias]) -> Vec<Name> {
    let import_of = |alias: &Alias| Some((alias.to.local()?, *alias.members.names().last()?));
    let imports: FxHashMap<Name, Name> = aliases.iter().filter_map(import_of).collect();
    let new_name = |alias: &Alias| {
        let Target::Export(name) = alias.to else { return None };
        let original = alias.members.names().last().or_else(|| imports.get(&alias.root.local()?))?;
        (*original != name).then_some(name)
    };
    aliases.iter().filter_map(new_name).collect()
}

fn pairs(name: &str, originals: Vec<Name>) -> Vec<Synonym> {
    originals.into_iter().map(|original| Synonym { name: Name::of(name), original }).collect()
}

fn of_declaration(declaration: &Declaration) -> Vec<Synonym> {
    match declaration {
        Declaration::VariableDeclaration(list) => list.declarations.iter().flat_map(of_variable).collect(),
        Declaration::TSTypeAliasDeclaration(it) => pairs(&it.id.name, in_type(&it.type_annotation)),
        Declaration::TSInterfaceDeclaration(it) => {
            pairs(&it.id.name, it.extends.iter().flat_map(|base| in_value(&base.expression)).collect())
        }
        Declaration::TSImportEqualsDeclaration(it) => {
            let original = entity(&it.module_reference).and_then(|mut names| names.pop());
            pairs(&it.id.name, vec![original.unwrap_or(Name::of(WHOLE_MODULE))])
        }
        Declaration::TSModuleDeclaration(it) => of_namespace(it),
        Declaration::TSGlobalDeclaration(it) => it.body.body.iter().flat_map(of_inner_statement).collect(),
        _ => Vec::new(),
    }
}

fn of_namespace(it: &TSModuleDeclaration) -> Vec<Synonym> {
    match &it.body {
        Some(TSModuleDeclarationBody::TSModuleDeclaration(inner)) => of_namespace(inner),
        Some(TSModuleDeclarationBody::TSModuleBlock(block)) => block.body.iter().flat_map(of_inner_statement).collect(),
        None => Vec::new(),
    }
}

/// Inside `declare module`, imports and exports are no aliases of the file.
fn of_inner_statement(statement: &Statement) -> Vec<Synonym> {
    let renaming = |name: &str, original: &str| Synonym { name: Name::of(name), original: Name::of(original) };
    let of_import = |it: &ImportDeclarationSpecifier| match it {
        ImportDeclarationSpecifier::ImportSpecifier(named) => renaming(&it.name(), &named.imported.name()),
        _ => renaming(&it.name(), "default"),
    };
    match statement {
        Statement::ImportDeclaration(import) => import.specifiers.iter().flatten().map(of_import).collect(),
        Statement::ExportNamedDeclaration(export) if export.declaration.is_none() => {
            export.specifiers.iter().map(|it| renaming(&it.exported.name(), &it.local.name())).collect()
        }
        other => declared_by(other),
    }
}

fn of_variable(it: &VariableDeclarator) -> Vec<Synonym> {
    let Some(name) = it.id.get_identifier_name() else { return Vec::new() };
    let written = it.type_annotation.as_ref().map(|written| in_type(&written.type_annotation));
    pairs(&name, written.or(it.init.as_ref().map(in_value)).unwrap_or_default())
}

fn in_default(exported: &ExportDefaultDeclarationKind) -> Vec<Name> {
    match exported {
        ExportDefaultDeclarationKind::FunctionDeclaration(it) => it.id.iter().map(|id| Name::of(&id.name)).collect(),
        other => other.as_expression().map(in_value).unwrap_or_default(),
    }
}

fn in_value(value: &Expression) -> Vec<Name> {
    match value.without_parentheses() {
        Expression::TSAsExpression(it) => in_type(&it.type_annotation),
        Expression::ConditionalExpression(it) => [in_value(&it.consequent), in_value(&it.alternate)].concat(),
        Expression::LogicalExpression(it) => [in_value(&it.left), in_value(&it.right)].concat(),
        other => dotted(other.get_inner_expression()).and_then(|mut names| names.pop()).into_iter().collect(),
    }
}

fn in_type(written: &TSType) -> Vec<Name> {
    let mut found = NamesInType(Vec::new());
    found.visit_ts_type(written);
    found.0
}

/// Any part of a type can be all of it, as in `NonNullable<Take>` or `Tools["take"]`, unless that type spells out its own
/// members or signatures.
struct NamesInType(Vec<Name>);

impl<'a> Visit<'a> for NamesInType {
    fn visit_ts_type(&mut self, it: &TSType<'a>) {
        if !matches!(it, TSType::TSFunctionType(_) | TSType::TSConstructorType(_) | TSType::TSTypeLiteral(_)) {
            walk::walk_ts_type(self, it);
        }
    }

    fn visit_ts_type_name(&mut self, it: &TSTypeName<'a>) {
        self.0.extend(qualified(it).pop());
    }

    fn visit_ts_indexed_access_type(&mut self, it: &TSIndexedAccessType<'a>) {
        if let TSType::TSLiteralType(key) = &it.index_type
            && let TSLiteral::StringLiteral(key) = &key.literal
        {
            self.0.push(Name::of(&key.value));
        }
        walk::walk_ts_indexed_access_type(self, it);
    }

    fn visit_ts_import_type(&mut self, it: &TSImportType<'a>) {
        self.0.push(Name::of(match &it.qualifier {
            Some(TSImportTypeQualifier::Identifier(only)) => &only.name,
            Some(TSImportTypeQualifier::QualifiedName(outer)) => &outer.right.name,
            None => WHOLE_MODULE,
        }));
        walk::walk_ts_import_type(self, it);
    }
}
