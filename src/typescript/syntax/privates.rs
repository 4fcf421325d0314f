//! The private members of a class that could be unused. One that the class reads as `this.name` never is.

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_syntax::scope::ScopeFlags;
use rustc_hash::FxHashSet;

use super::name::Name;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Member {
    /// Code elsewhere can read it as `box["name"]`.
    Plain(Name),
    /// `#name`
    Hard(Name),
    Computed,
}

impl Member {
    fn of(key: &PropertyKey) -> Self {
        match key.private_name() {
            Some(name) => Self::Hard(Name::of(&name)),
            None => key.static_name().map_or(Self::Computed, |name| Self::Plain(Name::of(&name))),
        }
    }
}

/// Those that no other member reads through `this`. A static one always counts.
pub fn not_plainly_read(class: &ClassBody) -> Vec<Member> {
    let private: Vec<(Member, bool)> = class.body.iter().flat_map(declared_by).collect();
    if private.is_empty() {
        return Vec::new();
    }
    let read: FxHashSet<Member> = class.body.iter().flat_map(read_by).collect();
    private.into_iter().filter(|(member, is_static)| *is_static || !read.contains(member)).map(|it| it.0).collect()
}

/// Its private members, each with whether it is static.
fn declared_by(element: &ClassElement) -> Vec<(Member, bool)> {
    if let ClassElement::MethodDefinition(method) = element
        && method.kind.is_constructor()
    {
        let private = method.value.params.items.iter().filter(|it| it.accessibility == Some(TSAccessibility::Private));
        let name = |it: &FormalParameter| it.pattern.get_identifier_name().map(|name| Member::Plain(Name::of(&name)));
        return private.map(|it| (name(it).unwrap_or(Member::Computed), false)).collect();
    }
    let is_private =
        |key: &&PropertyKey| key.is_private_identifier() || element.accessibility() == Some(TSAccessibility::Private);
    element.property_key().filter(is_private).map(|key| (Member::of(key), element.r#static())).into_iter().collect()
}

fn read_by(element: &ClassElement) -> Vec<Member> {
    let mut reads = ReadsOfThis(Vec::new());
    match element {
        _ if element.r#static() => {}
        ClassElement::MethodDefinition(it) if it.value.this_param.is_none() => {
            it.value.body.iter().for_each(|body| reads.visit_function_body(body));
        }
        ClassElement::PropertyDefinition(it) => it.value.iter().for_each(|value| reads.visit_expression(value)),
        _ => {}
    }
    let own = element.property_key().map(Member::of);
    reads.0.retain(|member| Some(*member) != own);
    reads.0
}

struct ReadsOfThis(Vec<Member>);

impl<'a> Visit<'a> for ReadsOfThis {
    // Each has a `this` of its own.
    fn visit_function(&mut self, _: &Function<'a>, _: ScopeFlags) {}
    fn visit_class(&mut self, _: &Class<'a>) {}

    /// `this.list.length = 0` reads `list`, and `this.list = []` does not.
    fn visit_simple_assignment_target(&mut self, it: &SimpleAssignmentTarget<'a>) {
        it.as_member_expression().iter().for_each(|member| self.visit_expression(member.object()));
    }

    fn visit_static_member_expression(&mut self, it: &StaticMemberExpression<'a>) {
        if matches!(it.object, Expression::ThisExpression(_)) {
            self.0.push(Member::Plain(Name::of(&it.property.name)));
        }
        walk::walk_static_member_expression(self, it);
    }

    fn visit_private_field_expression(&mut self, it: &PrivateFieldExpression<'a>) {
        if matches!(it.object, Expression::ThisExpression(_)) {
            self.0.push(Member::Hard(Name::of(&it.field.name)));
        }
        walk::walk_private_field_expression(self, it);
    }
}
