//! The names in small pieces of syntax.

use oxc_ast::ast::*;

use super::facts::Name;

/// `a.b.c` as its names, if it is nothing but names.
pub fn dotted<'a>(mut expression: &Expression<'a>) -> Option<Vec<Name>> {
    let mut names = Vec::new();
    while let Expression::StaticMemberExpression(member) = expression {
        names.push(Name::of(&member.property.name));
        expression = &member.object;
    }
    let Expression::Identifier(root) = expression else { return None };
    names.push(Name::of(&root.name));
    names.reverse();
    Some(names)
}

pub fn qualified(mut at: &TSTypeName) -> Vec<Name> {
    let mut names = Vec::new();
    loop {
        match at {
            TSTypeName::QualifiedName(outer) => {
                names.push(Name::of(&outer.right.name));
                at = &outer.left;
            }
            TSTypeName::IdentifierReference(root) => break names.push(Name::of(&root.name)),
            TSTypeName::ThisExpression(_) => return Vec::new(),
        }
    }
    names.reverse();
    names
}

pub fn leftmost<'e, 'a>(mut expression: &'e Expression<'a>) -> &'e Expression<'a> {
    while let Some(member) = expression.get_inner_expression().as_member_expression() {
        expression = member.object();
    }
    expression.get_inner_expression()
}

pub fn literal_text<'a>(expression: &Expression<'a>) -> Option<&'a str> {
    match expression {
        Expression::StringLiteral(text) => Some(text.value.as_str()),
        Expression::TemplateLiteral(text) => text.single_quasi().map(|text| text.as_str()),
        _ => None,
    }
}

/// The `a.b` of `import x = a.b`.
pub fn entity(reference: &TSModuleReference) -> Option<Vec<Name>> {
    match reference {
        TSModuleReference::ExternalModuleReference(_) => None,
        TSModuleReference::IdentifierReference(root) => Some(vec![Name::of(&root.name)]),
        TSModuleReference::QualifiedName(outer) => {
            Some([qualified(&outer.left), vec![Name::of(&outer.right.name)]].concat())
        }
    }
}
