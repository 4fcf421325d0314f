//! The rules for functions and for the members of classes: which of their code is sealed, and which is an inference.

use std::cell::LazyCell;
use std::ops::Range;

use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};
use rustc_hash::FxHashMap;

use super::state::{Binder, Literal, PieceKind, Scan};
use crate::base::hash::{hash, mix};
use crate::typescript::syntax::circles::{
    arrow_may_be_inferred_as_predicate, has_effect, is_generic_assertion, may_be_inferred_as_predicate,
};
use crate::typescript::syntax::facts::{
    ArrowWithoutReturn, Asked, Circles, Filling, FlowCall, Level, Meaning, Mention, Name, Needs,
};
use crate::typescript::syntax::habits::{assigned_in, changes_flow_after_callback, declared_directly_in};
use crate::typescript::syntax::own_names::OwnNames;
use crate::typescript::syntax::privates::privates_of;
use crate::typescript::syntax::returns::{Returns, returns, returns_of_value};

/// What decides whether a function's body is sealed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ResultType {
    /// Written, or fixed by the kind of function.
    Given(Filling),
    /// Plain from the form of its `return` statements.
    Evident(Filling),
    /// Inferred, as one of these two. The checker can be asked which, at the name that the function is the value of.
    VoidOrNever {
        name_at: u32,
    },
    Inferred,
}

/// What arrows and other functions have in common.
struct Parts<'p, 'a> {
    span: Span,
    generics: Option<&'p TSTypeParameterDeclaration<'a>>,
    parameters: &'p FormalParameters<'a>,
    result: Option<&'p TSTypeAnnotation<'a>>,
    body: Option<&'p FunctionBody<'a>>,
}

impl Scan<'_> {
    fn signature_and_body(&mut self, parts: &Parts, result: ResultType) {
        // The checker threads control flow through a function that is called on the spot: `(() => { x = 1; })();`
        let is_called_here = parts.span == self.callee;
        self.unit.flows |= is_called_here && self.depth == 0;
        let outer = (self.depth, self.in_function, self.reach);
        self.reach = parts.span;
        let result = if self.may_hide_a_circle(parts, result) { ResultType::Inferred } else { result };
        let sees_body = self.signature(parts);
        if let Some(body) = parts.body {
            if sees_body {
                // Then it gives more than the result, which is all that would be asked for.
                self.unit.inferences.pop_if(|inference| inference.range == (body.span.start..body.span.end));
            }
            self.depth += u32::from(!is_called_here);
            self.in_function = true;
            let outer_way = (!is_called_here).then(|| std::mem::take(&mut self.way_to_result));
            self.body(parts, body, if is_called_here || sees_body { ResultType::Inferred } else { result });
            if let Some(way) = outer_way {
                self.way_to_result = way;
            }
        }
        (self.depth, self.in_function, self.reach) = outer;
    }

    /// To infer even `void`, the checker follows the body's flow, and `switch (order.kind)` can lead it back to this
    /// function. The result is then `any`. An error at the function's name tells of that, unless nothing reports it.
    fn may_hide_a_circle(&mut self, parts: &Parts, result: ResultType) -> bool {
        if !matches!(result, ResultType::Evident(_) | ResultType::VoidOrNever { .. }) || parts.span == self.callback {
            return false;
        }
        self.file.has_evident_result = true;
        let head = Span::new(self.declared_at.min(parts.span.start), parts.parameters.span.end);
        self.file.is_silenced(head) || self.file.circles == Circles::Silent
    }

    /// Walks it, and says whether it can depend on the body.
    fn signature(&mut self, parts: &Parts) -> bool {
        let (uses_before, binders_before) = (self.unit.uses.len(), self.unit.binders.len());
        if let Some(generics) = parts.generics {
            self.visit_ts_type_parameter_declaration(generics);
        }
        self.visit_formal_parameters(parts.parameters);
        if let Some(result) = parts.result {
            self.visit_ts_type_annotation(result);
        }
        let values = self.unit.uses[uses_before..].iter().filter(|used| used.meaning.contains(Meaning::VALUE));
        let values: Vec<Name> = values.filter_map(|used| used.root.local()).collect();
        let (Some(body), false) = (parts.body, values.is_empty()) else { return false };
        // In `function f(a: A | null, get = a && (() => a)): void { a = null; }` the body ends a narrowing.
        let parameters: Vec<Name> = self.unit.binders[binders_before..].iter().map(|it| it.name).collect();
        if parameters.iter().any(|name| values.contains(name)) {
            let mut assigned = assigned_in(body);
            assigned.retain(|name| parameters.contains(name));
            if !assigned.is_empty() {
                self.unit.literals.push(Literal {
                    at: parts.parameters.span.start,
                    level: self.level,
                    hash: mix(assigned),
                });
                return true;
            }
        }
        // `function f(): typeof made { const made = 1; return made; }`
        declared_directly_in(body).iter().any(|name| values.contains(name))
    }

    fn body(&mut self, parts: &Parts, body: &FunctionBody, result: ResultType) {
        let head = parts.generics.map_or(parts.parameters.span, |generics| generics.span).start;
        match result {
            ResultType::Given(filling) => self.sealed(body.span, head, filling, |it| it.visit_function_body(body)),
            ResultType::Evident(filling) => self.evident_body(parts, body, head, filling),
            ResultType::VoidOrNever { name_at } => {
                self.file.arrows_without_return.push(ArrowWithoutReturn { name_at, body: body.span.start });
                self.body(parts, body, ResultType::Inferred);
            }
            ResultType::Inferred => self.within(Level::Inferred, body.span, |it| it.visit_function_body(body)),
        }
    }

    fn evident_body(&mut self, parts: &Parts, body: &FunctionBody, head: u32, filling: Filling) {
        let is_result_taken = parts.span != self.callback;
        if filling.has_markup() {
            self.markup(parts.parameters.span);
        }
        let (piece, binders, types) = (self.unit.pieces.len(), self.unit.binders.len(), self.unit.nested_types.len());
        self.sealed(body.span, head, filling, |it| it.visit_function_body(body));
        if is_result_taken {
            self.keep_circles_in_sight(body, piece, filling);
        }
        // A local can hide the factory, and a local enum also the factory's `JSX.Element`.
        let mut own_types = Vec::new();
        if filling.has_markup() {
            self.file.names_hidden_from_elements.extend(self.unit.binders[binders..].iter().map(|it| it.name));
            own_types.extend(self.unit.nested_types[types..].iter().map(|it| it.name));
        }
        self.unit.literals.push(Literal { at: body.span.start, level: self.level, hash: mix((filling, own_types)) });
    }

    /// A filling would cut a circle that runs through the body, and with it the errors of all functions on that circle.
    fn keep_circles_in_sight(&mut self, body: &FunctionBody, piece: usize, filling: Filling) {
        let mut way = std::mem::take(&mut self.way_to_result);
        if let (Filling::Markup { .. }, [Statement::ExpressionStatement(value)]) = (filling, &body.statements[..]) {
            way.note_returned(&value.expression);
        }
        if way.consults_types {
            self.unit.pieces[piece].kind = PieceKind::SealedInSight(filling);
            way.callees = vec![Name::ANY];
        }
        // Whether the checker looks into a call depends on other files.
        self.file.flow_calls.extend(way.callees.into_iter().map(|callee| FlowCall { body: body.span.start, callee }));
    }

    /// `nothing` is the result of a function that has no `return` at all.
    fn evident(&self, returned: impl FnOnce() -> Returns, nothing: ResultType) -> ResultType {
        if self.file.javascript {
            return ResultType::Inferred;
        }
        match (returned(), nothing) {
            (Returns::Never, _) | (Returns::NoValue, ResultType::Evident(_)) => nothing,
            (Returns::NoValue, _) => ResultType::Evident(Filling::Return),
            (Returns::Plain(filling), _) => ResultType::Evident(filling),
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

    fn result_of_arrow_without_return(&self, it: &ArrowFunctionExpression) -> ResultType {
        let own_inference = self.unit.inferences.last().filter(|last| last.range.start == it.body.span.start);
        match own_inference.and_then(|inference| inference.name_at) {
            Some(name_at) => ResultType::VoidOrNever { name_at },
            None => self.result_without_return(it.span),
        }
    }

    /// Walks a function that has a `this` of its own, and says whether it mentions that.
    fn function(&mut self, it: &Function, result: ResultType) -> bool {
        let outer = std::mem::take(&mut self.mentions_this);
        // No walk passes a function's name, and a nested one is a variable of the code around it.
        if let Some(id) = it.id.as_ref().filter(|_| it.span != self.own) {
            self.unit.binders.push(Binder { name: Name::of(&id.name), at: id.span.start, reach: self.reach });
        }
        self.needs_of_function(it.r#async, it.generator);
        self.note_effect(it.type_parameters.as_deref(), &it.params, it.return_type.as_deref());
        if let Some(this) = &it.this_param {
            self.visit_ts_this_parameter(this);
        }
        let parts = Parts {
            span: it.span,
            generics: it.type_parameters.as_deref(),
            parameters: &it.params,
            result: it.return_type.as_deref(),
            body: it.body.as_deref(),
        };
        self.signature_and_body(&parts, result);
        std::mem::replace(&mut self.mentions_this, outer)
    }

    pub(super) fn function_declaration(&mut self, it: &Function) {
        self.declaring = Name::of(it.id.as_ref().map_or("default", |id| &id.name));
        if it.this_param.is_some() && it.span != self.own && !self.in_function {
            self.file.nested_takers_of_this.push(self.declaring);
        }
        self.declared_function(it, it.id.as_ref().map(|id| id.span.start), Asked::Result);
    }

    /// A function declaration or a method. With no `return value`, it returns `void` even if it always throws.
    fn declared_function(&mut self, it: &Function, name_at: Option<u32>, asked: Asked) {
        if let (Some(body), None) = (&it.body, &it.return_type) {
            self.unit.leaves_out_result |= self.level == Level::Outward;
            if self.own == it.span || self.is_in_own_class {
                self.inference_with_head(name_at, asked, body.span, it.params.span.start);
            }
        }
        self.note_if_predicate(it, true);
        self.function(it, self.result_of(it, ResultType::Evident(Filling::Throw)));
    }

    /// A call as a statement is looked into only if the callee's type is written, or it is a declaration or a method.
    fn note_if_predicate(&mut self, it: &Function, is_declared: bool) {
        if let Some(body) = it.body.as_ref().filter(|_| may_be_inferred_as_predicate(it)) {
            self.file.looked_into.extend(is_declared.then_some(self.declaring));
            self.note_predicate(body, is_declared || it.span == self.named_value);
        }
    }

    fn note_predicate(&mut self, body: &FunctionBody, is_named: bool) {
        if self.level < Level::Sealed && (is_named || !self.in_function) {
            let name = if is_named { self.declaring } else { Name::ANY };
            self.file.predicates.push(Mention { name, at: body.span.start });
        }
    }

    /// In `define({ use(t) { return t; }, data(): number { return this ? 1 : 2; } })`, saying `this` defers `data`.
    pub(super) fn function_expression(&mut self, it: &Function) {
        let pieces_before = self.unit.pieces.len();
        self.note_if_predicate(it, it.span == self.object_method);
        // So does `yield (t) => t`, whatever the generator's written type.
        let result =
            if it.generator { ResultType::Inferred } else { self.result_of(it, self.result_without_return(it.span)) };
        if self.function(it, result) {
            self.unit.literals.push(Literal { at: it.span.start, level: self.level, hash: hash(b"this") });
            for piece in &mut self.unit.pieces[pieces_before..] {
                if let PieceKind::Sealed(filling) = piece.kind {
                    piece.kind = PieceKind::SealedInSight(filling);
                }
            }
        }
    }

    pub(super) fn arrow(&mut self, it: &ArrowFunctionExpression) {
        let result = match (&it.return_type, it.get_expression()) {
            (Some(_), None) => ResultType::Given(Filling::Throw),
            (Some(_), Some(_)) => ResultType::Given(Filling::Never),
            (None, None) => self.evident(|| returns(&it.body), self.result_of_arrow_without_return(it)),
            (None, Some(value)) => self.evident(|| returns_of_value(value), ResultType::Inferred),
        };
        self.needs_of_function(it.r#async, false);
        if arrow_may_be_inferred_as_predicate(it) {
            self.note_predicate(&it.body, it.span == self.named_value);
        }
        let parts = Parts {
            span: it.span,
            generics: it.type_parameters.as_deref(),
            parameters: &it.params,
            result: it.return_type.as_deref(),
            body: Some(&it.body),
        };
        self.signature_and_body(&parts, result);
    }

    pub(super) fn declares_member(&mut self, key: &PropertyKey) {
        self.declared_at = key.span().start;
        if let Some(name) = key.name() {
            self.declaring = Name::of(&name);
        }
    }

    pub(super) fn note_effect(
        &mut self,
        generics: Option<&TSTypeParameterDeclaration>,
        parameters: &FormalParameters,
        result: Option<&TSTypeAnnotation>,
    ) {
        self.file.signatures.note(self.declaring, generics, result);
        if result.is_some_and(|result| changes_flow_after_callback(parameters, &result.type_annotation)) {
            let mut written =
                parameters.items.iter().filter_map(|it| Some(&it.type_annotation.as_ref()?.type_annotation));
            let asks_for_callback = written.any(|it| matches!(it.without_parenthesized(), TSType::TSFunctionType(_)));
            // Such a signature is rare, and a type can carry it to a function of any name.
            self.file.flow_changers.push(if asks_for_callback { Name::ANY } else { self.declaring });
        }
    }

    /// They go by the name of what has that type, and not by that of a member before them.
    pub(super) fn note_call_signatures(&mut self, members: &[TSSignature]) {
        for member in members {
            if let TSSignature::TSCallSignatureDeclaration(it) = member {
                self.note_nameless_effect(it.type_parameters.as_deref(), &it.params, it.return_type.as_deref());
            }
        }
    }

    /// For a function type or a call signature.
    pub(super) fn note_nameless_effect(
        &mut self,
        generics: Option<&TSTypeParameterDeclaration>,
        parameters: &FormalParameters,
        result: Option<&TSTypeAnnotation>,
    ) {
        self.file.looked_into.extend(is_generic_assertion(generics, result).then_some(Name::ANY));
        // `Stop & Log`, or an interface that extends it, makes it one of several overloads.
        self.file.looked_into.extend(has_effect(result).then_some(self.declaring));
        self.note_effect(generics, parameters, result);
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
        for unread in privates_of(it).into_iter().filter(|private| private.reads.is_empty()) {
            self.doubtful_member(unread.member);
        }
        // A field with neither a type nor a value takes its type from the constructor: `class A { x; constructor() { this.x = 1; } }`
        let is_bare = |element: &ClassElement| match element {
            ClassElement::PropertyDefinition(field) => field.type_annotation.is_none() && field.value.is_none(),
            ClassElement::AccessorProperty(field) => field.type_annotation.is_none() && field.value.is_none(),
            _ => false,
        };
        let gives_types = self.file.javascript || it.body.iter().any(is_bare);
        let constructor = if gives_types { ResultType::Inferred } else { ResultType::Given(Filling::Super) };
        let (mut constructors_names, mut fields) = (FxHashMap::<Name, Vec<u32>>::default(), Vec::new());
        for element in &it.body {
            let (uses_before, binders_before) = (self.unit.uses.len(), self.unit.binders.len());
            match element {
                ClassElement::MethodDefinition(method) => self.method(method, constructor),
                ClassElement::PropertyDefinition(field) => self.field(field),
                ClassElement::StaticBlock(block) => {
                    self.unit.flows |= self.depth == 0;
                    self.within(Level::Inferred, block.span, |scan| scan.visit_static_block(block));
                }
                _ => self.visit_class_element(element),
            }
            if element.method_definition_kind() == Some(MethodDefinitionKind::Constructor) {
                for Binder { name, at, .. } in &self.unit.binders[binders_before..] {
                    constructors_names.entry(*name).or_default().push(*at);
                }
            } else if element.is_property() {
                fields.push((element, uses_before..self.unit.uses.len()));
            }
        }
        for (field, uses) in fields {
            self.keep_clashes_in_sight(field, uses, &constructors_names);
        }
    }

    /// Where fields are assigned in the constructor, `size = limit; constructor() { const limit = 1; }` is an error.
    /// `size = (limit) => limit` is none.
    fn keep_clashes_in_sight(&mut self, field: &ClassElement, uses: Range<usize>, bound: &FxHashMap<Name, Vec<u32>>) {
        // Which name an element uses depends on the options, so that clash is looked for when a part is planned.
        if self.unit.uses[uses.clone()].iter().any(|used| used.root.local() == Some(Name::JSX)) {
            self.file.names_hidden_from_elements.extend(bound.keys());
        }
        let own_names = LazyCell::new(|| OwnNames::of(field));
        for used in &self.unit.uses[uses] {
            let Some((name, bound_at)) = used.root.local().and_then(|name| bound.get_key_value(&name)) else {
                continue;
            };
            if used.meaning != Meaning::VALUE || !own_names.has(*name, used.start) {
                self.unit.in_sight.extend(bound_at);
                self.unit.in_sight.push(used.start);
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
            MethodDefinitionKind::Method => self.declared_function(&it.value, name_at, Asked::Result),
            MethodDefinitionKind::Get => self.declared_function(&it.value, name_at, Asked::Type),
            MethodDefinitionKind::Constructor => drop(self.function(&it.value, constructor)),
            MethodDefinitionKind::Set => drop(self.function(&it.value, setter)),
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
        self.named_value = value.get_inner_expression().span();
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
