//! What a walk collects, and the steps by which it does.

use std::ops::Range;
use std::sync::LazyLock;

use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::hash::hash;
use crate::typescript::syntax::circles::{Signatures, WayToResult};
use crate::typescript::syntax::facts::{
    ArrowWithoutReturn, Asked, Circles, Constant, Filling, FlowCall, Inference, Level, Meaning, Members, Mention, Name,
    Needs, NestedType, Region, Role, Root, Use,
};
use crate::typescript::syntax::habits::{CallbackStatement, callback_statement};
use crate::typescript::syntax::lexical::overlaps_any;
use crate::typescript::syntax::privates::Member;
use crate::typescript::syntax::spelling::leftmost;

static GLOBAL_THIS: LazyLock<Name> = LazyLock::new(|| Name::of("globalThis"));

/// What is collected over a whole file.
#[derive(Default)]
pub struct FileScan {
    pub specifiers: Vec<Box<str>>,
    indexes: FxHashMap<Box<str>, u32>,
    pub javascript: bool,
    pub circles: Circles,
    /// Where a directive hides errors.
    pub silenced: Vec<Range<usize>>,
    /// It has a function whose body is sealed, or would be, only for the form of its `return` statements.
    pub has_evident_result: bool,
    pub jsx: bool,
    pub has_silenced_markup: bool,
    pub names_hidden_from_elements: Vec<Name>,
    pub import_meta: bool,
    pub top_level_await: bool,
    pub mixed_modes: bool,
    /// Where its code names a module outside the top level's imports, with all that decides how that resolves.
    pub loads: Vec<Span>,
    pub requires: bool,
    pub loads_dynamically: bool,
    /// It assigns to `module.exports` or to a member of `exports`.
    pub assigns_exports: bool,
    pub needs: Needs,
    pub private_members: Vec<Name>,
    pub quoted_keys: Vec<Name>,
    pub queries_in_defaults: Vec<u32>,
    pub constants: Vec<(u32, Constant)>,
    /// The functions that declare a `this` parameter inside a namespace or a `declare module`.
    pub nested_takers_of_this: Vec<Name>,
    pub callback_takers: FxHashSet<Name>,
    pub flow_changers: Vec<Name>,
    pub flow_calls: Vec<FlowCall>,
    pub arrows_without_return: Vec<ArrowWithoutReturn>,
    pub looked_into: Vec<Name>,
    pub predicates: Vec<Mention>,
    pub unsealed_calls: Vec<Mention>,
    pub signatures: Signatures,
}

impl FileScan {
    /// Whether a directive covers any of this code.
    pub fn is_silenced(&self, code: Span) -> bool {
        overlaps_any(&self.silenced, code.start..code.end)
    }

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
    /// Sealed, but not to be blanked: it can be on a circle, or its `this` decides what a call infers.
    SealedInSight(Filling),
    Callback,
}

#[derive(Clone, Copy)]
pub struct Assignment {
    pub name: Name,
    pub target: Span,
    pub is_in_function: bool,
    /// The compiler surely finds it when it looks for assignments. It does not find `(text as unknown) = null`.
    pub is_counted: bool,
    /// It is no `+=` or `++`, and so can give a variable its first value.
    pub is_definite: bool,
    /// The outermost sealed code around it, with its parameters.
    pub sealed: Option<Span>,
}

/// The declaration of a name, in any scope.
#[derive(Clone, Copy)]
pub struct Binder {
    pub name: Name,
    pub at: u32,
    /// The function or the signature around it, outside which nothing can mean it. Blocks are not told apart.
    pub reach: Span,
}

impl Binder {
    pub fn may_be_target_of(&self, assignment: &Assignment) -> bool {
        self.name == assignment.name && (self.reach.start..self.reach.end).contains(&assignment.target.start)
    }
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
    pub binders: Vec<Binder>,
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
    pub has_member_that_takes_this: bool,
    pub has_this_anywhere: bool,
    pub has_doubtful_member: bool,
}

pub struct Scan<'s> {
    pub(super) file: &'s mut FileScan,
    pub unit: UnitScan,
    pub(super) level: Level,
    /// Functions entered, not counting those that are called on the spot.
    pub(super) depth: u32,
    /// Unlike `depth`, this leaves out the values of fields.
    pub(super) in_function: bool,
    /// The sealed code around this, with its parameters.
    pub(super) outermost_sealed: Option<Span>,
    pub(super) in_parameters: bool,
    /// The innermost function or signature, or else all of the file.
    pub(super) reach: Span,
    /// The default of the latest type parameter that has one.
    pub(super) default: Span,
    /// Code in which some release looks for no assignments: an enum, what a class extends, and the `f` of `f<T>`.
    pub(super) skipped: Vec<Span>,
    /// The target of the latest `+=` or `++`.
    pub(super) updated: Span,
    /// The innermost function that is no arrow has said `this`.
    pub(super) mentions_this: bool,
    pub(super) way_to_result: WayToResult,
    pub(super) callee: Span,
    /// The latest class, object or member signature that lies in no other.
    pub(super) outermost_holder_of_members: Span,
    /// The function of the callback statement that is being walked.
    pub(super) callback: Span,
    /// The value of the latest local variable or member.
    pub(super) named_value: Span,
    /// The latest expression that cannot be a condition.
    pub(super) plain_value: Span,
    /// The function of the latest `{ name() {} }`.
    pub(super) object_method: Span,
    /// The name of the latest declaration or member, which a signature that follows belongs to.
    pub(super) declaring: Name,
    /// Where the latest name of a variable or of a member starts.
    pub(super) declared_at: u32,
    /// The unit's own declaration, which is no nested one.
    pub(super) own: Span,
    /// The class that is being walked is that declaration.
    pub(super) is_in_own_class: bool,
}

impl<'s> Scan<'s> {
    pub fn new(file: &'s mut FileScan, own: Span) -> Self {
        let unit = UnitScan::default();
        Self {
            file,
            unit,
            level: Level::Outward,
            depth: 0,
            outermost_sealed: None,
            in_parameters: false,
            reach: Span::new(0, u32::MAX),
            mentions_this: false,
            way_to_result: WayToResult::default(),
            own,
            is_in_own_class: false,
            in_function: false,
            default: Span::default(),
            skipped: Vec::new(),
            updated: Span::default(),
            callee: Span::default(),
            outermost_holder_of_members: Span::default(),
            callback: Span::default(),
            named_value: Span::default(),
            plain_value: Span::default(),
            object_method: Span::default(),
            declaring: Name::default(),
            declared_at: own.start,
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
    pub(super) fn sealed(&mut self, span: Span, head: u32, filling: Filling, visit: impl FnOnce(&mut Self)) {
        let outer = self.outermost_sealed;
        self.outermost_sealed.get_or_insert(Span::new(head, span.end));
        self.unit.pieces.push(PieceDraft { span, head, kind: PieceKind::Sealed(filling) });
        self.within(Level::Sealed, span, visit);
        self.outermost_sealed = outer;
    }

    /// Walks a statement of a list, and says whether it is a callback statement that leaves the flow as it is.
    ///
    /// `it("adds", () => { ... });` declares and narrows nothing, and can only never return. That changes nothing after an
    /// earlier call of the same function. `called` has those of the list so far.
    pub fn listed_statement(&mut self, statement: &Statement, called: &mut FxHashSet<Vec<Name>>) -> bool {
        let mut stands_apart = false;
        if !self.file.javascript
            && let Some(CallbackStatement { callback, callee }) = callback_statement(statement)
        {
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
        self.inference_with_head(name_at, asked, code, code.start);
    }

    /// For a body, `head` is where its function's parameters start.
    pub(super) fn inference_with_head(&mut self, name_at: Option<u32>, asked: Asked, code: Span, head: u32) {
        // In JavaScript, assignments anywhere give a variable its type too.
        if self.level == Level::Outward && (!self.file.javascript || asked == Asked::Result) {
            self.unit.inferences.push(Inference { range: code.start..code.end, name_at, asked, hash: 0 });
            if self.unit.pieces.last().is_none_or(|last| last.span != code) {
                self.unit.pieces.push(PieceDraft { span: code, head, kind: PieceKind::Inference });
            }
        }
    }

    /// Walks the value of a name that has no written type. Only a function's body is then inferred code.
    pub fn untyped_value<'a>(&mut self, name_at: Option<u32>, value: &Expression<'a>) {
        let body = match value.without_parentheses() {
            Expression::ArrowFunctionExpression(arrow) => Some((arrow.body.span, arrow.params.span)),
            Expression::FunctionExpression(it) => it.body.as_ref().map(|body| (body.span, it.params.span)),
            _ => None,
        };
        match body {
            Some((body, parameters)) => {
                self.inference_with_head(name_at, Asked::Result, body, parameters.start);
                self.visit_expression(value);
            }
            None => {
                self.inference(name_at, Asked::Type, value.span());
                self.within(Level::Inferred, value.span(), |scan| scan.visit_expression(value));
            }
        }
    }

    pub(super) fn nested_type(&mut self, name: &str, declaration: Span) {
        if declaration != self.own {
            let is_local = self.depth > 0 || self.level != Level::Outward;
            self.unit.nested_types.push(NestedType { name: Name::of(name), unit: 0, is_local });
        }
    }

    pub(super) fn import_type<'a>(&mut self, it: &TSImportType<'a>, meaning: Meaning) {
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
        self.file
            .loads
            .push(Span::new(it.source.span.start, it.options.as_ref().map_or(it.source.span, |it| it.span).end));
        self.module(&it.source.value, &members, meaning, it.span);
        it.type_arguments.iter().for_each(|arguments| self.visit_ts_type_parameter_instantiation(arguments));
    }

    pub(super) fn assignment(&mut self, target: &SimpleAssignmentTarget) {
        self.unit.flows |= self.depth == 0;
        let (root, member) = match (target, target.as_member_expression(), target.get_expression()) {
            (SimpleAssignmentTarget::AssignmentTargetIdentifier(root), ..) => return self.assigns(root, false),
            (_, Some(member), _) => (leftmost(member.object()), true),
            (.., Some(cast)) => (leftmost(cast), false),
            _ => return,
        };
        let Expression::Identifier(root) = root else { return };
        self.file.assigns_exports |= member && matches!(root.name.as_str(), "module" | "exports");
        if !member {
            let is_bare =
                matches!(target, SimpleAssignmentTarget::TSNonNullExpression(it) if it.expression.span() == root.span);
            self.assigns(root, !is_bare);
        } else {
            self.extends(root);
        }
    }

    /// Code that can give `root` a member. In a function, the compiler takes it so only for that function's own names.
    pub(super) fn extends(&mut self, root: &IdentifierReference) {
        if !self.in_function {
            self.unit.extended.push(Name::of(&root.name));
        }
    }

    pub(super) fn markup(&mut self, span: Span) {
        self.file.jsx = true;
        self.file.has_silenced_markup |= self.file.is_silenced(span);
        self.path(&[Name::JSX], Meaning::ANY, span);
    }

    pub(super) fn assigns(&mut self, variable: &IdentifierReference, is_cast: bool) {
        self.unit.assignments.push(Assignment {
            name: Name::of(&variable.name),
            target: variable.span,
            is_in_function: self.in_function,
            is_counted: !is_cast && !self.skipped.iter().any(|code| code.contains_inclusive(variable.span)),
            is_definite: !self.updated.contains_inclusive(variable.span),
            sealed: self.outermost_sealed,
        });
    }

    pub(super) fn doubtful_member(&mut self, member: Member) {
        self.unit.has_doubtful_member = true;
        if let Member::Plain(name) = member {
            self.file.private_members.push(name);
        }
    }

    pub(super) fn literal(&mut self, text: &str, span: Span) {
        self.unit.literals.push(Literal { at: span.start, level: self.level, hash: hash(text.as_bytes()) });
    }
}
