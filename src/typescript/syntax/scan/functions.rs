//! The rules for functions and for the members of classes: which of their code is sealed, and which is an inference.

use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};

use super::{Literal, PieceKind, Scan};
use crate::base::hash::{hash, mix};
use crate::typescript::syntax::facts::{Asked, Filling, Level, Name, Needs};
use crate::typescript::syntax::habits::{Returns, changes_flow_after_callback, returns, returns_of_value};

/// What decides whether a function's body is sealed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ResultType {
    /// Written, or fixed by the kind of function.
    Given(Filling),
    /// Plain from the form of its `return` statements.
    Evident(Filling),
    Inferred,
}

impl Scan<'_> {
    fn body(&mut self, body: &FunctionBody, result: ResultType, function: Span) {
        // The checker threads control flow through a function that is called on the spot: `(() => { x = 1; })();`
        let is_called_here = function == self.callee;
        self.unit.flows |= is_called_here && self.depth == 0;
        let outer = (self.depth, self.in_open_body, self.in_function);
        self.depth += u32::from(!is_called_here);
        self.in_function = true;
        match if is_called_here { ResultType::Inferred } else { result } {
            ResultType::Given(filling) => {
                self.sealed(body.span, function.start, filling, |it| it.visit_function_body(body))
            }
            ResultType::Evident(filling) => {
                self.unit.literals.push(Literal { at: body.span.start, level: self.level, hash: mix(filling) });
                if let Filling::Markup { .. } = filling {
                    self.markup(body.span);
                }
                self.sealed(body.span, function.start, filling, |it| it.visit_function_body(body));
            }
            ResultType::Inferred => {
                self.in_open_body = true;
                self.within(Level::Inferred, body.span, |it| it.visit_function_body(body));
            }
        }
        (self.depth, self.in_open_body, self.in_function) = outer;
    }

    /// `nothing` is the result of a function that has no `return` at all.
    fn evident(&self, returned: impl FnOnce() -> Returns, nothing: ResultType) -> ResultType {
        if self.file.javascript || self.in_open_body {
            return ResultType::Inferred;
        }
        match (returned(), nothing) {
            (Returns::Never, _) | (Returns::NoValue, ResultType::Evident(_)) => nothing,
            (Returns::NoValue, _) => ResultType::Evident(Filling::Return),
            (Returns::Markup(filling), _) => ResultType::Evident(filling),
            (Returns::Other, _) => ResultType::Inferred,
        }
    }

    fn result_of(&self, it: &Function, nothing: ResultType) -> ResultType {
        match &it.body {
            _ if it.return_type.is_some() => ResultType::Given(Filling::Throw),
            Some(body) if !it.generator => self.evident(|| returns(body), nothing),
            _ => ResultType::Inferred,
        }
    }

    /// `() => { stop(); }` returns `void` or `never`, as `stop` does. A callback statement does not care which.
    fn result_without_return(&self, function: Span) -> ResultType {
        if function == self.callback { ResultType::Evident(Filling::Return) } else { ResultType::Inferred }
    }

    /// Walks a function that has a `this` of its own, and says whether it mentions that. `whole` includes a method's name.
    fn function(&mut self, it: &Function, whole: Span, result: ResultType) -> bool {
        let outer = std::mem::take(&mut self.mentions_this);
        self.needs_of_function(it.r#async, it.generator);
        self.note_effect(&it.params, it.return_type.as_deref());
        if let Some(this) = &it.this_param {
            self.visit_ts_this_parameter(this);
        }
        self.signature(it.type_parameters.as_deref(), &it.params, it.return_type.as_deref());
        if let Some(body) = &it.body {
            self.body(body, result, whole);
        }
        std::mem::replace(&mut self.mentions_this, outer)
    }

    pub(super) fn function_declaration(&mut self, it: &Function) {
        if let Some(id) = &it.id {
            self.declaring = Name::of(&id.name);
        }
        self.declared_function(it, it.span, it.id.as_ref().map(|id| id.span.start), Asked::Result);
    }

    /// A function declaration or a method. With no `return value`, it returns `void` even if it always throws.
    fn declared_function(&mut self, it: &Function, whole: Span, name_at: Option<u32>, asked: Asked) {
        if let (Some(body), None) = (&it.body, &it.return_type) {
            self.unit.leaves_out_result |= self.level == Level::Outward;
            if self.own == it.span || self.is_in_own_class {
                self.inference(name_at, asked, body.span);
            }
        }
        self.function(it, whole, self.result_of(it, ResultType::Evident(Filling::Throw)));
    }

    /// In `define({ use(t) { return t; }, data(): number { return this ? 1 : 2; } })`, saying `this` defers `data`.
    pub(super) fn function_expression(&mut self, it: &Function) {
        let pieces_before = self.unit.pieces.len();
        if self.function(it, it.span, self.result_of(it, self.result_without_return(it.span))) {
            self.unit.literals.push(Literal { at: it.span.start, level: self.level, hash: hash(b"this") });
            for piece in &mut self.unit.pieces[pieces_before..] {
                if let PieceKind::Sealed(filling) = piece.kind {
                    piece.kind = PieceKind::SealedWithThis(filling);
                }
            }
        }
    }

    pub(super) fn arrow(&mut self, it: &ArrowFunctionExpression) {
        let result = match (&it.return_type, it.get_expression()) {
            (Some(_), None) => ResultType::Given(Filling::Throw),
            (Some(_), Some(_)) => ResultType::Given(Filling::Never),
            (None, None) => self.evident(|| returns(&it.body), self.result_without_return(it.span)),
            (None, Some(value)) => self.evident(|| returns_of_value(value), ResultType::Inferred),
        };
        self.needs_of_function(it.r#async, false);
        self.signature(it.type_parameters.as_deref(), &it.params, it.return_type.as_deref());
        self.body(&it.body, result, it.span);
    }

    fn signature(
        &mut self,
        generics: Option<&TSTypeParameterDeclaration>,
        parameters: &FormalParameters,
        result: Option<&TSTypeAnnotation>,
    ) {
        if let Some(generics) = generics {
            self.visit_ts_type_parameter_declaration(generics);
        }
        self.visit_formal_parameters(parameters);
        if let Some(result) = result {
            self.visit_ts_type_annotation(result);
        }
    }

    pub(super) fn declares_member(&mut self, key: &PropertyKey) {
        if let Some(name) = key.static_name() {
            self.declaring = Name::of(&name);
        }
    }

    pub(super) fn note_effect(&mut self, parameters: &FormalParameters, result: Option<&TSTypeAnnotation>) {
        if result.is_some_and(|result| changes_flow_after_callback(parameters, &result.type_annotation)) {
            self.file.flow_changers.push(self.declaring);
        }
    }

    pub(super) fn needs_of_function(&mut self, is_async: bool, is_generator: bool) {
        if is_async || is_generator {
            self.file.needs |= Needs::ES2015;
        }
        if is_async && is_generator {
            self.file.needs |= Needs::ASYNC_ITERATION;
        }
    }

    pub(super) fn class_body(&mut self, it: &ClassBody) {
        // A field with neither a type nor a value takes its type from the constructor: `class A { x; constructor() { this.x = 1; } }`
        let is_bare = |element: &ClassElement| match element {
            ClassElement::PropertyDefinition(field) => field.type_annotation.is_none() && field.value.is_none(),
            ClassElement::AccessorProperty(field) => field.type_annotation.is_none() && field.value.is_none(),
            _ => false,
        };
        let gives_types = self.file.javascript || it.body.iter().any(is_bare);
        let constructor = if gives_types { ResultType::Inferred } else { ResultType::Given(Filling::Throw) };
        for element in &it.body {
            if element.accessibility() == Some(TSAccessibility::Private) {
                self.private_member(element.static_name().map(|name| Name::of(&name)));
            }
            match element {
                ClassElement::MethodDefinition(method) => self.method(method, constructor),
                ClassElement::PropertyDefinition(field) => self.field(field),
                ClassElement::StaticBlock(block) => {
                    self.unit.flows |= self.depth == 0;
                    self.within(Level::Inferred, block.span, |scan| scan.visit_static_block(block));
                }
                _ => self.visit_class_element(element),
            }
        }
    }

    fn method(&mut self, it: &MethodDefinition, constructor: ResultType) {
        self.visit_decorators(&it.decorators);
        self.visit_property_key(&it.key);
        self.declares_member(&it.key);
        let name_at = (!it.computed).then(|| it.key.span().start);
        let setter = if self.file.javascript { ResultType::Inferred } else { ResultType::Given(Filling::Throw) };
        match it.kind {
            MethodDefinitionKind::Method => self.declared_function(&it.value, it.span, name_at, Asked::Result),
            MethodDefinitionKind::Get => self.declared_function(&it.value, it.span, name_at, Asked::Type),
            MethodDefinitionKind::Constructor => drop(self.function(&it.value, it.span, constructor)),
            MethodDefinitionKind::Set => drop(self.function(&it.value, it.span, setter)),
        }
    }

    fn field(&mut self, it: &PropertyDefinition) {
        self.visit_decorators(&it.decorators);
        self.visit_property_key(&it.key);
        self.declares_member(&it.key);
        if let Some(written) = &it.type_annotation {
            self.visit_ts_type_annotation(written);
        }
        let Some(value) = &it.value else { return };
        let outer_mentions_this = self.mentions_this;
        self.depth += 1;
        match &it.type_annotation {
            Some(_) => {
                self.sealed(value.span(), value.span().start, Filling::Never, |scan| scan.visit_expression(value))
            }
            None if self.is_in_own_class => self.untyped_value((!it.computed).then(|| it.key.span().start), value),
            None => self.visit_expression(value),
        }
        self.depth -= 1;
        self.mentions_this = outer_mentions_this;
    }
}
