//! Questions about one piece of syntax whose answers follow from the checker's habits.

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};

use super::facts::Name;
use super::spelling::dotted;

/// Each name in the target of an assignment, at any depth.
pub fn assigned_in(body: &FunctionBody) -> Vec<Name> {
    struct Finder(Vec<Name>);
    impl<'a> Visit<'a> for Finder {
        fn visit_simple_assignment_target(&mut self, it: &SimpleAssignmentTarget<'a>) {
            match (it, it.get_expression().map(Expression::get_inner_expression)) {
                (SimpleAssignmentTarget::AssignmentTargetIdentifier(id), _) | (_, Some(Expression::Identifier(id))) => {
                    self.0.push(Name::of(&id.name));
                }
                _ => walk::walk_simple_assignment_target(self, it),
            }
        }
        fn visit_assignment_target_property_identifier(&mut self, it: &AssignmentTargetPropertyIdentifier<'a>) {
            self.0.push(Name::of(&it.binding.name));
            walk::walk_assignment_target_property_identifier(self, it);
        }
    }
    let mut finder = Finder(Vec::new());
    finder.visit_function_body(body);
    finder.0
}

/// The values that a body's own statements declare.
pub fn declared_directly_in(body: &FunctionBody) -> Vec<Name> {
    let mut names = Vec::new();
    for declaration in body.statements.iter().filter_map(Statement::as_declaration) {
        if let Declaration::VariableDeclaration(list) = declaration {
            names.extend(
                list.declarations.iter().flat_map(|it| it.id.get_binding_identifiers()).map(|id| Name::of(&id.name)),
            );
        }
        names.extend(declaration.id().map(|id| Name::of(&id.name)));
    }
    names
}

pub struct CallbackStatement {
    pub callback: Span,
    /// `None` for `it.each(rows)(...)` and after `await`, where a call cannot end or narrow the flow.
    pub callee: Option<Vec<Name>>,
}

/// `it("adds", () => { ... })`: a call with one function, and otherwise only with what an assertion could not narrow.
pub fn callback_statement(statement: &Statement) -> Option<CallbackStatement> {
    use Expression::*;
    let Statement::ExpressionStatement(statement) = statement else { return None };
    let value =
        if let AwaitExpression(awaited) = &statement.expression { &awaited.argument } else { &statement.expression };
    let CallExpression(call) = value else { return None };
    let mut callback = None;
    for argument in &call.arguments {
        let argument = argument.as_expression()?;
        match argument {
            ArrowFunctionExpression(_) | FunctionExpression(_) if callback.is_none() => {
                callback = Some(argument.span())
            }
            StringLiteral(_) | NumericLiteral(_) | TemplateLiteral(_) | ObjectExpression(_) | ArrayExpression(_)
                if is_data(argument) => {}
            _ => return None,
        }
    }
    let callback = callback?;
    if let CallExpression(inner) = &call.callee {
        let is_plain = inner.arguments.iter().all(|it| it.as_expression().is_some_and(is_data));
        return (is_plain && plain_callee(inner).is_some()).then_some(CallbackStatement { callback, callee: None });
    }
    let is_awaited = matches!(statement.expression, AwaitExpression(_));
    let callee = plain_callee(call)?;
    Some(CallbackStatement { callback, callee: (!is_awaited).then_some(callee) })
}

/// A callee that is nothing but names. `tasks.push(() => {})` can give `tasks` its type, and is left out.
fn plain_callee(call: &CallExpression) -> Option<Vec<Name>> {
    dotted(&call.callee).filter(|names| !["push", "unshift"].iter().any(|name| names.last() == Some(&Name::of(name))))
}

/// Literals and names, which assign nothing.
fn is_data(value: &Expression) -> bool {
    match value.get_inner_expression() {
        Expression::ArrayExpression(list) => list.elements.iter().all(|it| it.as_expression().is_some_and(is_data)),
        Expression::ObjectExpression(object) => object.properties.iter().all(|it| match it {
            ObjectPropertyKind::ObjectProperty(property) => !property.computed && is_data(&property.value),
            ObjectPropertyKind::SpreadProperty(spread) => is_data(&spread.argument),
        }),
        Expression::TemplateLiteral(template) => template.expressions.iter().all(is_data),
        Expression::UnaryExpression(unary) => !unary.operator.is_delete() && is_data(&unary.argument),
        other => other.is_literal() || dotted(other).is_some(),
    }
}

/// Whether a callback statement could call this signature, and the code after it be read otherwise for that:
/// `die(cleanUp: Task): never`, or `open(then: Task): asserts this is Open`.
pub fn changes_flow_after_callback(parameters: &FormalParameters, result: &TSType) -> bool {
    use TSType::*;
    let has_effect = match result {
        TSNeverKeyword(_) => true,
        TSTypePredicate(it) => it.asserts && matches!(it.parameter_name, TSTypePredicateName::This(_)),
        _ => false,
    };
    let is_primitive = |parameter: &FormalParameter| {
        let written = parameter.type_annotation.as_ref().map(|it| &it.type_annotation);
        matches!(written, Some(TSStringKeyword(_) | TSNumberKeyword(_) | TSBooleanKeyword(_)))
    };
    has_effect && (parameters.rest.is_some() || !parameters.items.iter().all(is_primitive))
}

/// `Meet<U> extends () => infer R ? R : never` infers from the last of several signatures. Where those were made from a
/// union, which is last depends on the order in which the checker met the union's members.
pub fn picks_last_overload(conditional: &TSConditionalType) -> bool {
    struct Finder(bool);
    impl<'a> Visit<'a> for Finder {
        fn visit_ts_infer_type(&mut self, _: &TSInferType<'a>) {
            self.0 = true;
        }
    }
    let is_computed = match conditional.check_type.without_parenthesized() {
        TSType::TSTypeReference(reference) => reference.type_arguments.is_some(),
        // Only the second step of the idiom: the first, `(U extends U ? (k: U) => 0 : 0) extends (k: infer I) => 0`, keeps all.
        TSType::TSConditionalType(inner) => {
            matches!(inner.true_type.without_parenthesized(), TSType::TSTypeReference(_))
        }
        _ => false,
    };
    let TSType::TSFunctionType(signature) = conditional.extends_type.without_parenthesized() else { return false };
    let mut found_infer = Finder(false);
    found_infer.visit_ts_function_type(signature);
    is_computed && found_infer.0
}

/// Whether an initializer can leave a variable of this type narrower than it is written: `const x: 1 | 2 = 1`.
pub fn may_narrow(written: &TSType) -> bool {
    use TSType::*;
    !matches!(
        written,
        TSFunctionType(_)
            | TSConstructorType(_)
            | TSTypeLiteral(_)
            | TSArrayType(_)
            | TSStringKeyword(_)
            | TSNumberKeyword(_)
            | TSAnyKeyword(_)
    )
}

/// Whether only the type of this initializer can be seen from another file. Enums and templates also evaluate constants,
/// as in `const SIZE = BASE + 1`, and no type shows that value.
pub fn shows_only_its_type(value: &Expression) -> bool {
    use Expression::*;
    matches!(
        value.without_parentheses(),
        ObjectExpression(_)
            | ArrayExpression(_)
            | CallExpression(_)
            | NewExpression(_)
            | AwaitExpression(_)
            | JSXElement(_)
            | JSXFragment(_)
            | ConditionalExpression(_)
            | TaggedTemplateExpression(_)
            | TSSatisfiesExpression(_)
            | TSAsExpression(_)
            | ArrowFunctionExpression(_)
            | FunctionExpression(_)
    )
}
