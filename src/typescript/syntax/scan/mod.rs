//! Walks one unit of code: which names it uses, and which of its parts can be seen from outside.
//!
//! Everything is outward unless a rule here says otherwise, so syntax without a rule can only widen a check.
//! `docs/NARROWING.md` gives the reason for each rule.

mod functions;

use std::sync::LazyLock;

use oxc_ast::AstKind;
use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};
use oxc_syntax::scope::ScopeFlags;
use rustc_hash::{FxHashMap, FxHashSet};

use super::facts::{
    Asked, Filling, Inference, Level, Meaning, Members, Name, Needs, NestedType, Region, Role, Root, Use,
};
use super::habits::{CallbackStatement, callback_statement, picks_last_overload};
use super::names::{dotted, entity, leftmost, literal_text, qualified};
use crate::base::hash::hash;

static GLOBAL_THIS: LazyLock<Name> = LazyLock::new(|| Name::of("globalThis"));

/// What is collected over a whole file.
#[derive(Default)]
pub struct FileScan {
    pub specifiers: Vec<Box<str>>,
    indexes: FxHashMap<Box<str>, u32>,
    pub javascript: bool,
    pub jsx: bool,
    pub import_meta: bool,
    pub top_level_await: bool,
    pub mixed_modes: bool,
    pub requires: bool,
    pub loads_dynamically: bool,
    /// It assigns to `module.exports` or to a member of `exports`.
    pub assigns_exports: bool,
    pub needs: Needs,
    pub private_members: Vec<Name>,
    pub quoted_keys: Vec<Name>,
    pub callback_takers: Vec<Name>,
    pub flow_changers: Vec<Name>,
}

impl FileScan {
    pub fn specifier(&mut self, text: &str) -> u32 {
        *self.indexes.entry(text.into()).or_insert_with(|| {
            self.specifiers.push(text.into());
            self.specifiers.len() as u32 - 1
        })
    }
}

/// A text whose white space matters, or a fact about sealed code that shows through.
pub struct Literal {
    pub at: u32,
    pub level: Level,
    pub hash: u64,
}

/// A piece within a statement, before the rest of its file is known.
pub struct PieceDraft {
    pub span: Span,
    pub head: u32,
    pub kind: PieceKind,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum PieceKind {
    Statement,
    Inference,
    Sealed(Filling),
    /// Sealed, in a function expression that mentions `this`. Blanking the mention would change what a call infers.
    SealedWithThis(Filling),
    Callback,
}

#[derive(Clone, Copy)]
pub struct Assignment {
    pub name: Name,
    pub at: u32,
    pub is_in_function: bool,
    /// It is no `+=` or `++`, and so can give a variable its first value.
    pub is_definite: bool,
}

/// What is collected over one unit.
#[derive(Default)]
pub struct UnitScan {
    pub uses: Vec<Use>,
    pub regions: Vec<Region>,
    pub literals: Vec<Literal>,
    pub pieces: Vec<PieceDraft>,
    /// The bytes that no blank may cover.
    pub in_sight: Vec<u32>,
    pub assignments: Vec<Assignment>,
    /// Each name that it binds in any scope, and where.
    pub bindings: Vec<(Name, u32)>,
    /// The `f` of each `f.x = ...` outside a function.
    pub extended: Vec<Name>,
    /// The `let` and `var` outside every function, whose narrowing an assignment in sealed code ends.
    pub mutables: Vec<Name>,
    pub inferences: Vec<Inference>,
    pub nested_types: Vec<NestedType>,
    /// It takes part in the control flow of the top level.
    pub flows: bool,
    pub depends_on_order: bool,
    /// One of its functions has no written return type.
    pub leaves_out_result: bool,
    pub takes_this: bool,
    pub has_private_member: bool,
}

pub struct Scan<'s> {
    file: &'s mut FileScan,
    pub unit: UnitScan,
    level: Level,
    /// Functions entered, not counting those that are called on the spot.
    depth: u32,
    /// Unlike `depth`, this leaves out the values of fields.
    in_function: bool,
    /// Inside a body that a type is inferred from. A nested body can reassign what that one narrows, so none is sealed.
    in_open_body: bool,
    in_parameters: bool,
    /// How many bodies have been entered so far.
    bodies: u32,
    /// The target of the latest `+=` or `++`.
    updated: Span,
    /// The innermost function that is no arrow has said `this`.
    mentions_this: bool,
    callee: Span,
    /// The function of the callback statement that is being walked.
    callback: Span,
    /// The name of the latest declaration or member, which a signature that follows belongs to.
    declaring: Name,
    /// The unit's own declaration, which is no nested one.
    own: Span,
    /// The class that is being walked is that declaration.
    is_in_own_class: bool,
}

impl<'s> Scan<'s> {
    pub fn new(file: &'s mut FileScan, own: Span) -> Self {
        let unit = UnitScan::default();
        Self {
            file,
            unit,
            level: Level::Outward,
            depth: 0,
            in_open_body: false,
            in_parameters: false,
            mentions_this: false,
            own,
            is_in_own_class: false,
            in_function: false,
            bodies: 0,
            updated: Span::default(),
            callee: Span::default(),
            callback: Span::default(),
            declaring: Name::default(),
        }
    }

    pub fn record(&mut self, root: Root, members: &[Name], meaning: Meaning, span: Span) {
        let (members, whole) = Members::fit(members.iter().copied());
        // In JavaScript a value can stand for a type.
        let meaning = if whole && !self.file.javascript { meaning } else { Meaning::ANY };
        let (level, role) = (self.level, if span == self.callee { Role::Callee } else { Role::Plain });
        self.unit.uses.push(Use { root, members, meaning, level, role, unit: 0, start: span.start, end: span.end });
    }

    pub fn path(&mut self, names: &[Name], meaning: Meaning, span: Span) {
        if let Some((root, members)) = names.split_first() {
            // `globalThis.Shop` is another way to write a global's name.
            if !members.is_empty() && *root == *GLOBAL_THIS {
                self.path(members, Meaning::ANY, span);
            }
            self.record(Root::Local(*root), members, meaning, span);
        }
    }

    pub fn module(&mut self, specifier: &str, members: &[Name], meaning: Meaning, span: Span) {
        let index = self.file.specifier(specifier);
        // Without `import("./a")` the program could have other files.
        self.unit.in_sight.push(span.start);
        self.record(Root::Module(index), members, meaning, span);
    }

    /// Walks code of at least this level.
    pub fn within(&mut self, level: Level, span: Span, visit: impl FnOnce(&mut Self)) {
        let outer = self.level;
        if level > outer {
            self.level = level;
            self.unit.regions.push(Region { range: span.start..span.end, level });
        }
        visit(self);
        self.level = outer;
    }

    /// Walks code that `filling` could stand in for. `head` is where its declaration starts.
    fn sealed(&mut self, span: Span, head: u32, filling: Filling, visit: impl FnOnce(&mut Self)) {
        if self.in_open_body {
            return visit(self);
        }
        self.unit.pieces.push(PieceDraft { span, head, kind: PieceKind::Sealed(filling) });
        self.within(Level::Sealed, span, visit);
    }

    /// Walks a statement of a list, and says whether it is a callback statement that leaves the flow as it is.
    ///
    /// `it("adds", () => { ... });` declares and narrows nothing, and can only never return. That changes nothing after an
    /// earlier call of the same function. `called` has those of the list so far.
    pub fn listed_statement(&mut self, statement: &Statement, called: &mut FxHashSet<Vec<Name>>) -> bool {
        let may_seal = !self.in_open_body && !self.file.javascript;
        let mut stands_apart = false;
        if may_seal && let Some(CallbackStatement { callback, callee }) = callback_statement(statement) {
            self.callback = callback;
            self.file.callback_takers.extend(callee.iter().filter_map(|names| names.last()));
            stands_apart = callee.is_none_or(|names| !called.insert(names));
        }
        if stands_apart {
            let span = statement.span();
            self.unit.pieces.push(PieceDraft { span, head: span.start, kind: PieceKind::Callback });
        }
        self.visit_statement(statement);
        stands_apart
    }

    /// Notes that the name at `name_at` takes its type from `code` alone.
    pub fn inference(&mut self, name_at: Option<u32>, asked: Asked, code: Span) {
        // In JavaScript, comments and assignments anywhere give types too.
        if self.level == Level::Outward && !self.file.javascript {
            self.unit.inferences.push(Inference { range: code.start..code.end, name_at, asked, hash: 0 });
            if self.unit.pieces.last().is_none_or(|last| last.span != code) {
                self.unit.pieces.push(PieceDraft { span: code, head: code.start, kind: PieceKind::Inference });
            }
        }
    }

    /// Walks the value of a name that has no written type. Only a function's body is then inferred code.
    pub fn untyped_value<'a>(&mut self, name_at: Option<u32>, value: &Expression<'a>) {
        let body = match value.without_parentheses() {
            Expression::ArrowFunctionExpression(arrow) => Some(arrow.body.span),
            Expression::FunctionExpression(function) => function.body.as_ref().map(|body| body.span),
            _ => None,
        };
        match body {
            Some(body) => {
                self.inference(name_at, Asked::Result, body);
                self.visit_expression(value);
            }
            None => {
                self.inference(name_at, Asked::Type, value.span());
                self.within(Level::Inferred, value.span(), |scan| scan.visit_expression(value));
            }
        }
    }

    fn nested_type(&mut self, name: &str, declaration: Span) {
        if declaration != self.own {
            let is_local = self.depth > 0 || self.level != Level::Outward;
            self.unit.nested_types.push(NestedType { name: Name::of(name), unit: 0, is_local });
        }
    }

    fn import_type<'a>(&mut self, it: &TSImportType<'a>, meaning: Meaning) {
        let (mut members, mut at) = (Vec::new(), it.qualifier.as_ref());
        while let Some(qualifier) = at {
            let (last, before) = match qualifier {
                TSImportTypeQualifier::Identifier(only) => (&only.name, None),
                TSImportTypeQualifier::QualifiedName(outer) => (&outer.right.name, Some(&outer.left)),
            };
            members.push(Name::of(last));
            at = before;
        }
        members.reverse();
        self.file.mixed_modes |= it.options.is_some();
        self.module(&it.source.value, &members, meaning, it.span);
        it.type_arguments.iter().for_each(|arguments| self.visit_ts_type_parameter_instantiation(arguments));
    }

    fn assignment(&mut self, target: &SimpleAssignmentTarget) {
        self.unit.flows |= self.depth == 0;
        let (root, member) = match (target, target.as_member_expression(), target.get_expression()) {
            (SimpleAssignmentTarget::AssignmentTargetIdentifier(root), ..) => {
                return self.assigns(&root.name, root.span);
            }
            (_, Some(member), _) => (leftmost(member.object()), true),
            (.., Some(cast)) => (leftmost(cast), false),
            _ => return,
        };
        let Expression::Identifier(root) = root else { return };
        self.file.assigns_exports |= member && matches!(root.name.as_str(), "module" | "exports");
        if !member {
            self.assigns(&root.name, root.span);
        } else if self.depth == 0 {
            self.unit.extended.push(Name::of(&root.name));
        }
    }

    fn markup(&mut self, span: Span) {
        self.file.jsx = true;
        self.path(&[Name::JSX], Meaning::ANY, span);
    }

    fn assigns(&mut self, name: &str, span: Span) {
        self.unit.assignments.push(Assignment {
            name: Name::of(name),
            at: span.start,
            is_in_function: self.in_function,
            is_definite: !self.updated.contains_inclusive(span),
        });
    }

    fn private_member(&mut self, name: Option<Name>) {
        self.unit.has_private_member = true;
        self.file.private_members.extend(name);
    }

    fn literal(&mut self, text: &str, span: Span) {
        self.unit.literals.push(Literal { at: span.start, level: self.level, hash: hash(text.as_bytes()) });
    }
}

impl<'a> Visit<'a> for Scan<'_> {
    fn enter_node(&mut self, kind: AstKind<'a>) {
        match kind {
            AstKind::StringLiteral(text) => self.literal(&text.value, text.span),
            AstKind::TemplateElement(text) => self.literal(&text.value.raw, text.span),
            AstKind::ComputedMemberExpression(member) => {
                self.file.quoted_keys.extend(literal_text(&member.expression).map(Name::of))
            }
            AstKind::FormalParameter(it) if it.accessibility == Some(TSAccessibility::Private) => {
                self.private_member(it.pattern.get_identifier_name().map(|it| Name::of(&it)));
            }
            AstKind::UpdateExpression(it) => self.updated = it.argument.span(),
            AstKind::AssignmentExpression(it) if !it.operator.is_assign() && !it.operator.is_logical() => {
                self.updated = it.left.span()
            }
            AstKind::PrivateIdentifier(_) => self.unit.has_private_member = true,
            AstKind::BindingIdentifier(it) => {
                self.declaring = Name::of(&it.name);
                self.unit.bindings.push((self.declaring, it.span.start));
            }
            AstKind::TSPropertySignature(it) => self.declares_member(&it.key),
            AstKind::TSMethodSignature(it) => {
                self.declares_member(&it.key);
                self.note_effect(&it.params, it.return_type.as_deref());
            }
            AstKind::TSFunctionType(it) => self.note_effect(&it.params, Some(&it.return_type)),
            AstKind::TSCallSignatureDeclaration(it) => self.note_effect(&it.params, it.return_type.as_deref()),
            AstKind::ThisExpression(_) | AstKind::TSThisType(_) | AstKind::Super(_) => self.mentions_this = true,
            AstKind::TSThisParameter(_) => self.unit.takes_this |= self.level < Level::Sealed && !self.in_parameters,
            AstKind::TSEnumDeclaration(it) => self.nested_type(&it.id.name, it.span),
            AstKind::TSInterfaceDeclaration(it) => self.nested_type(&it.id.name, it.span),
            AstKind::TSTypeAliasDeclaration(it) => self.nested_type(&it.id.name, it.span),
            AstKind::TSModuleDeclaration(it) => self.nested_type(&it.id.name(), it.span),
            AstKind::TSConditionalType(it) => self.unit.depends_on_order |= picks_last_overload(it),
            AstKind::SequenceExpression(_) => self.unit.flows |= self.depth == 0,
            AstKind::AwaitExpression(_) => self.file.top_level_await |= self.depth == 0,
            AstKind::MetaProperty(meta) => self.file.import_meta |= meta.meta.name == "import",
            AstKind::AssignmentTargetPropertyIdentifier(target) => self.assigns(&target.binding.name, target.span),
            AstKind::ObjectAssignmentTarget(_) => self.unit.flows |= self.depth == 0,
            AstKind::ForOfStatement(each) => {
                self.needs_of_function(each.r#await, true);
                self.file.top_level_await |= each.r#await && self.depth == 0;
            }
            AstKind::ArrayPattern(_) | AstKind::ArrayAssignmentTarget(_) | AstKind::SpreadElement(_) => {
                self.file.needs |= Needs::ES2015
            }
            AstKind::VariableDeclarator(variable) if variable.kind.is_using() => self.file.needs |= Needs::DISPOSAL,
            AstKind::VariableDeclarator(variable)
                if !variable.kind.is_const() && self.depth == 0 && !self.in_open_body =>
            {
                self.unit.mutables.extend(variable.id.get_binding_identifiers().iter().map(|id| Name::of(&id.name)));
            }
            AstKind::JSXElement(_) | AstKind::JSXFragment(_) => self.markup(kind.span()),
            AstKind::ImportExpression(import) => {
                self.file.loads_dynamically |= literal_text(&import.source).is_none();
                self.file.mixed_modes = true;
                self.file.needs |= Needs::ES2015;
                literal_text(&import.source)
                    .into_iter()
                    .for_each(|text| self.module(text, &[], Meaning::VALUE, import.span));
            }
            // These occur here only inside `declare module` and namespaces; `extract` reads those of the top level.
            AstKind::ImportDeclaration(ImportDeclaration { source, .. })
            | AstKind::ExportAllDeclaration(ExportAllDeclaration { source, .. })
            | AstKind::ExportNamedDeclaration(ExportNamedDeclaration { source: Some(source), .. })
            | AstKind::TSExternalModuleReference(TSExternalModuleReference { expression: source, .. }) => {
                self.file.mixed_modes = true;
                self.module(&source.value, &[], Meaning::ANY, source.span);
            }
            AstKind::ExportSpecifier(export) => self.path(&[Name::of(&export.local.name())], Meaning::ANY, export.span),
            AstKind::TSExportAssignment(export) => {
                self.path(&dotted(&export.expression).unwrap_or_default(), Meaning::ANY, export.span)
            }
            AstKind::ExportDefaultDeclaration(export) => {
                self.path(
                    &export.declaration.as_expression().and_then(dotted).unwrap_or_default(),
                    Meaning::ANY,
                    export.span,
                );
            }
            _ => {}
        }
    }

    fn visit_statements(&mut self, list: &oxc_allocator::Vec<'a, Statement<'a>>) {
        let mut called = FxHashSet::default();
        for statement in list {
            self.listed_statement(statement, &mut called);
        }
    }

    fn visit_identifier_reference(&mut self, it: &IdentifierReference<'a>) {
        self.path(&[Name::of(&it.name)], Meaning::VALUE, it.span);
    }

    fn visit_static_member_expression(&mut self, it: &StaticMemberExpression<'a>) {
        // A long chain of calls is walked once: the search stops at the first part that is not a name.
        match dotted(&it.object) {
            Some(mut names) => {
                names.push(Name::of(&it.property.name));
                self.path(&names, Meaning::VALUE, it.span);
            }
            None => self.visit_expression(&it.object),
        }
    }

    fn visit_call_expression(&mut self, it: &CallExpression<'a>) {
        let named = it.arguments.first().and_then(Argument::as_expression).and_then(literal_text).is_some();
        self.file.loads_dynamically |= it.callee.is_specific_id("require") && !(named && self.file.javascript);
        if self.file.javascript
            && it.callee.is_specific_id("require")
            && let [only] = &it.arguments[..]
        {
            self.file.requires = true;
            self.file.mixed_modes = true;
            only.as_expression()
                .and_then(literal_text)
                .into_iter()
                .for_each(|text| self.module(text, &[], Meaning::ANY, it.span));
        }
        if it.callee.is_specific_member_access("Object", "defineProperty")
            && let Some(Expression::Identifier(root)) =
                it.arguments.first().and_then(Argument::as_expression).map(leftmost)
            && self.file.javascript
        {
            self.file.assigns_exports |= matches!(root.name.as_str(), "module" | "exports");
            self.unit.extended.push(Name::of(&root.name));
        }
        // `all.push(1)` gives a type to `const all = []`, wherever it stands.
        let method = it
            .callee
            .get_member_expr()
            .filter(|member| member.object().get_inner_expression().is_identifier_reference());
        self.unit.flows |=
            self.depth == 0 && matches!(method.and_then(|it| it.static_property_name()), Some("push" | "unshift"));
        self.callee = it.callee.get_inner_expression().span();
        walk::walk_call_expression(self, it);
    }

    fn visit_tagged_template_expression(&mut self, it: &TaggedTemplateExpression<'a>) {
        self.callee = it.tag.get_inner_expression().span();
        walk::walk_tagged_template_expression(self, it);
    }

    fn visit_simple_assignment_target(&mut self, it: &SimpleAssignmentTarget<'a>) {
        self.assignment(it);
        walk::walk_simple_assignment_target(self, it);
    }

    fn visit_jsx_member_expression(&mut self, it: &JSXMemberExpression<'a>) {
        match &it.object {
            JSXMemberExpressionObject::IdentifierReference(root) => {
                self.path(&[Name::of(&root.name), Name::of(&it.property.name)], Meaning::VALUE, it.span);
            }
            _ => walk::walk_jsx_member_expression(self, it),
        }
    }

    fn visit_ts_type_name(&mut self, it: &TSTypeName<'a>) {
        self.path(&qualified(it), Meaning::TYPE, it.span());
    }

    fn visit_ts_type_query_expr_name(&mut self, it: &TSTypeQueryExprName<'a>) {
        match it {
            TSTypeQueryExprName::TSImportType(import) => self.import_type(import, Meaning::VALUE),
            _ => {
                let names = qualified(it.to_ts_type_name());
                self.path(&names, Meaning::VALUE, it.span());
                match self.unit.uses.last_mut() {
                    Some(used) if !names.is_empty() => used.role = Role::Queried,
                    _ => self.mentions_this = true,
                }
            }
        }
    }

    fn visit_ts_import_type(&mut self, it: &TSImportType<'a>) {
        self.import_type(it, Meaning::TYPE);
    }

    fn visit_ts_interface_heritage(&mut self, it: &TSInterfaceHeritage<'a>) {
        match dotted(&it.expression) {
            Some(names) => self.path(&names, Meaning::TYPE, it.expression.span()),
            None => self.visit_expression(&it.expression),
        }
        it.type_arguments.iter().for_each(|arguments| self.visit_ts_type_parameter_instantiation(arguments));
    }

    fn visit_ts_module_reference(&mut self, it: &TSModuleReference<'a>) {
        match entity(it) {
            Some(names) => self.path(&names, Meaning::ANY, it.span()),
            None => walk::walk_ts_module_reference(self, it),
        }
    }

    fn visit_formal_parameters(&mut self, it: &FormalParameters<'a>) {
        let outer = std::mem::replace(&mut self.in_parameters, true);
        walk::walk_formal_parameters(self, it);
        self.in_parameters = outer;
    }

    fn visit_function(&mut self, it: &Function<'a>, _: ScopeFlags) {
        if it.is_expression() {
            self.function_expression(it);
        } else {
            let outer = std::mem::take(&mut self.is_in_own_class);
            self.function_declaration(it);
            self.is_in_own_class = outer;
        }
    }

    fn visit_arrow_function_expression(&mut self, it: &ArrowFunctionExpression<'a>) {
        self.arrow(it);
    }

    fn visit_class(&mut self, it: &Class<'a>) {
        if let Some(id) = it.id.as_ref().filter(|_| it.span != self.own) {
            let is_local = self.depth > 0 || self.level != Level::Outward || it.is_expression();
            self.unit.nested_types.push(NestedType { name: Name::of(&id.name), unit: 0, is_local });
        }
        let outer = std::mem::replace(&mut self.is_in_own_class, it.span == self.own && it.is_declaration());
        walk::walk_class(self, it);
        self.is_in_own_class = outer;
    }

    fn visit_class_body(&mut self, it: &ClassBody<'a>) {
        self.class_body(it);
    }
}
