//! What the checker looks into on its way to a function's plain result, and so can lead it back to that function.
//!
//! To infer even `void` it has to know whether the end of the body is reached, and follows the flow for that.

use oxc_ast::AstKind;
use oxc_ast::ast::*;
use rustc_hash::FxHashMap;

use super::facts::Name;
use super::returns::returns_once_with_value;
use super::spelling::literal_text;

/// Of one function, with those that it calls on the spot.
#[derive(Default)]
pub struct WayToResult {
    /// It has a `switch` that may be exhaustive or a call beside a comma, or returns a choice or a fragment with code in it.
    pub consults_types: bool,
    /// What it calls as a statement, which could end the flow. The checker looks into only some such calls.
    pub callees: Vec<Name>,
}

impl WayToResult {
    pub fn note(&mut self, node: AstKind) {
        match node {
            AstKind::SwitchStatement(it) => self.consults_types |= !it.cases.iter().any(SwitchCase::is_default_case),
            AstKind::ReturnStatement(it) => it.argument.iter().for_each(|value| self.note_returned(value)),
            AstKind::ExpressionStatement(it) => self.callees.extend(callee_of(&it.expression)),
            // Here the checker works out the type of any callee, and not only of one whose type is written.
            AstKind::SequenceExpression(it) => {
                self.consults_types |= it.expressions.iter().any(|value| callee_of(value).is_some())
            }
            _ => {}
        }
    }

    pub fn note_returned(&mut self, value: &Expression) {
        self.consults_types |= match value.without_parentheses() {
            Expression::JSXFragment(fragment) => holds_code(fragment),
            other => matches!(other, Expression::ConditionalExpression(_)),
        };
    }
}

/// The inside of an element is checked later.
fn holds_code(fragment: &JSXFragment) -> bool {
    fragment.children.iter().any(|child| match child {
        JSXChild::Text(_) | JSXChild::Element(_) => false,
        JSXChild::Fragment(inner) => holds_code(inner),
        JSXChild::ExpressionContainer(_) | JSXChild::Spread(_) => true,
    })
}

fn callee_of(value: &Expression) -> Option<Name> {
    let call = match value {
        Expression::CallExpression(call) => call,
        Expression::ChainExpression(chain) => match &chain.expression {
            ChainElement::CallExpression(call) => call,
            _ => return None,
        },
        _ => return None,
    };
    last_name_of(call)
}

/// The part of this node that narrows nothing, so that the checker takes its value and does not try it as a predicate. Any
/// other call can be a condition, if only through `const ok = isTree(node)` or `assert(isTree(node))`.
pub fn taken_for_its_value<'a>(node: AstKind<'a>) -> Option<&'a Expression<'a>> {
    match node {
        AstKind::ExpressionStatement(ExpressionStatement {
            expression: Expression::AssignmentExpression(it), ..
        }) => it.operator.is_assign().then_some(&it.right),
        AstKind::ObjectProperty(it) => Some(&it.value),
        AstKind::SpreadElement(it) => Some(&it.argument),
        AstKind::AwaitExpression(it) => Some(&it.argument),
        AstKind::JSXExpressionContainer(it) => it.expression.as_expression(),
        _ => None,
    }
}

pub fn last_name_of(call: &CallExpression) -> Option<Name> {
    match call.callee.get_inner_expression() {
        Expression::Identifier(it) => Some(Name::of(&it.name)),
        Expression::StaticMemberExpression(it) => Some(Name::of(&it.property.name)),
        Expression::PrivateFieldExpression(it) => Some(Name::of(&it.field.name)),
        Expression::ComputedMemberExpression(it) => literal_text(&it.expression).map(Name::of),
        _ => None,
    }
}

/// To see whether `function isText(x) { return … }` is a predicate, the checker works out what it returns.
pub fn may_be_inferred_as_predicate(it: &Function) -> bool {
    let is_plain = !it.r#async && !it.generator && it.return_type.is_none() && it.params.has_parameter();
    is_plain && it.body.as_deref().is_some_and(returns_once_with_value)
}

pub fn arrow_may_be_inferred_as_predicate(it: &ArrowFunctionExpression) -> bool {
    let is_plain = !it.r#async && it.return_type.is_none() && it.params.has_parameter();
    is_plain && (it.expression || returns_once_with_value(&it.body))
}

/// Whether a call of a signature with this result can end or narrow the flow.
pub fn has_effect(result: Option<&TSTypeAnnotation>) -> bool {
    let result = result.map(|it| it.type_annotation.without_parenthesized());
    matches!(result, Some(TSType::TSNeverKeyword(_) | TSType::TSTypePredicate(_)))
}

/// The signatures of one file, by their names.
#[derive(Default)]
pub struct Signatures {
    names: Vec<Name>,
    /// Those that end in `never` or in a predicate, each with whether it is generic.
    with_effect: Vec<(Name, bool)>,
}

impl Signatures {
    pub fn note(
        &mut self,
        name: Name,
        generics: Option<&TSTypeParameterDeclaration>,
        result: Option<&TSTypeAnnotation>,
    ) {
        self.names.push(name);
        if has_effect(result) {
            self.with_effect.push((name, generics.is_some()));
        }
    }

    /// Those whose effect on the flow depends on the types of the arguments, since they are generic or may be overloaded.
    pub fn picked_by_arguments(&self) -> Vec<Name> {
        let mut counts: FxHashMap<Name, u32> = self.with_effect.iter().map(|(name, _)| (*name, 0)).collect();
        for name in &self.names {
            counts.entry(*name).and_modify(|count| *count += 1);
        }
        let picked = self.with_effect.iter().filter(|(name, is_generic)| *is_generic || counts[name] > 1);
        picked.map(|(name, _)| *name).collect()
    }
}

/// `type Check = <T>(value: T) => asserts value is NonNullable<T>` is how an arrow becomes an assertion, under any name.
pub fn is_generic_assertion(generics: Option<&TSTypeParameterDeclaration>, result: Option<&TSTypeAnnotation>) -> bool {
    generics.is_some()
        && matches!(result.map(|it| &it.type_annotation), Some(TSType::TSTypePredicate(predicate)) if predicate.asserts)
}
