//! What the form of a function's `return` statements tells of its result.

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_syntax::scope::ScopeFlags;

use super::facts::{Filling, PlainValues};

/// What the `return` statements of a function have in common.
pub enum Returns {
    /// It has none.
    Never,
    NoValue,
    /// They show the result's type by their form alone.
    Plain(Filling),
    Other,
}

#[derive(Default)]
struct Returned {
    plain: PlainValues,
    has_other: bool,
    statements: usize,
}

impl Returned {
    /// A `true` in a choice is not plain: it widens even for a `const` type parameter, and a returned `true` does not.
    fn add(&mut self, value: &Expression) {
        match value.without_parentheses() {
            Expression::JSXElement(_) | Expression::JSXFragment(_) => self.plain |= PlainValues::MARKUP,
            Expression::NullLiteral(_) => self.plain |= PlainValues::NULL,
            Expression::ConditionalExpression(choice) => {
                self.add(&choice.consequent);
                self.add(&choice.alternate);
            }
            _ => self.has_other = true,
        }
    }
}

impl<'a> Visit<'a> for Returned {
    fn visit_expression(&mut self, _: &Expression<'a>) {}
    fn visit_function(&mut self, _: &Function<'a>, _: ScopeFlags) {}
    fn visit_return_statement(&mut self, it: &ReturnStatement<'a>) {
        self.statements += 1;
        match &it.argument {
            None => self.plain |= PlainValues::NOTHING,
            Some(Expression::BooleanLiteral(literal)) if literal.value => self.plain |= PlainValues::TRUE,
            Some(Expression::BooleanLiteral(_)) => self.plain |= PlainValues::FALSE,
            Some(value) => self.add(value),
        }
    }
}

pub fn returns(body: &FunctionBody) -> Returns {
    let mut returned = Returned::default();
    returned.visit_function_body(body);
    let Returned { plain, has_other, statements } = returned;
    let is_return = |statement: &&Statement| matches!(statement, Statement::ReturnStatement(_));
    // Whether any other end can be reached, and adds `undefined`, depends on types.
    let shows_undefined = plain.contains(PlainValues::NOTHING) || body.statements.last().filter(is_return).is_some();
    // A declaration file takes the type of `{ return true; }` from its syntax, and not from the checker.
    let needs_checker =
        plain.contains(PlainValues::MARKUP) || body.statements.iter().filter(is_return).count() < statements;
    match plain {
        _ if has_other => Returns::Other,
        _ if statements == 0 => Returns::Never,
        PlainValues::NOTHING => Returns::NoValue,
        _ if shows_undefined && needs_checker => Returns::Plain(Filling::Returning(plain)),
        _ => Returns::Other,
    }
}

/// For `() => value`.
pub fn returns_of_value(value: &Expression) -> Returns {
    let mut returned = Returned::default();
    returned.add(value);
    if returned.plain.contains(PlainValues::MARKUP) && !returned.has_other {
        return Returns::Plain(Filling::Markup { has_null: returned.plain.contains(PlainValues::NULL) });
    }
    Returns::Other
}

/// Whether the checker works out other types on its way to a plain result, and so can come back to this function: those
/// of a `switch` that may be exhaustive, of a returned choice's condition, and of a returned fragment's children.
pub fn consults_types(body: &FunctionBody, filling: Filling) -> bool {
    struct Finder(bool);
    impl<'a> Visit<'a> for Finder {
        fn visit_expression(&mut self, _: &Expression<'a>) {}
        fn visit_function(&mut self, _: &Function<'a>, _: ScopeFlags) {}
        fn visit_return_statement(&mut self, it: &ReturnStatement<'a>) {
            self.0 |= it.argument.as_ref().is_some_and(has_typed_parts);
        }
        fn visit_switch_statement(&mut self, it: &SwitchStatement<'a>) {
            self.0 |= !it.cases.iter().any(SwitchCase::is_default_case);
            walk::walk_switch_statement(self, it);
        }
    }
    if let (Filling::Markup { .. }, [Statement::ExpressionStatement(value)]) = (filling, &body.statements[..]) {
        return has_typed_parts(&value.expression);
    }
    let mut finder = Finder(false);
    finder.visit_function_body(body);
    finder.0
}

/// The inside of an element is checked later.
fn has_typed_parts(value: &Expression) -> bool {
    fn holds_code(fragment: &JSXFragment) -> bool {
        fragment.children.iter().any(|child| match child {
            JSXChild::Text(_) | JSXChild::Element(_) => false,
            JSXChild::Fragment(inner) => holds_code(inner),
            JSXChild::ExpressionContainer(_) | JSXChild::Spread(_) => true,
        })
    }
    match value.without_parentheses() {
        Expression::JSXFragment(fragment) => holds_code(fragment),
        other => matches!(other, Expression::ConditionalExpression(_)),
    }
}
