//! A file as the graph sees it: units of code, the names that each defines and uses, and the aliases between names.
//!
//! Scopes are ignored. A parameter that shadows a top-level name counts as a use of it, which can only widen a check.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use bitflags::bitflags;
use rustc_hash::FxHashSet;

pub use super::constants::Constant;
pub use super::name::{Meaning, Members, Name};
pub use super::piece::{Filling, Piece, PlainValues, piece_at, pieces_around};
use crate::base::source::Source;
use crate::typescript::component::Component;

bitflags! {
    /// Syntax for which the checker loads a global type late, and reports its absence without a file.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
    pub struct Needs: u8 {
        const ES2015 = 1;
        const ASYNC_ITERATION = 2;
        const DISPOSAL = 4;
    }
}

/// How far some code can be seen from outside its declaration.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// It spells out the declaration's type.
    Outward,
    /// The type is inferred from it.
    Inferred,
    /// It lies under a written type, and cannot matter to anything else.
    Sealed,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Root {
    Local(Name),
    /// An index into `Facts::specifiers`.
    Module(u32),
}

impl Root {
    pub fn local(self) -> Option<Name> {
        if let Self::Local(name) = self { Some(name) } else { None }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Plain,
    /// `ns.f()`, which passes all of `ns` as `this`.
    Callee,
    /// The `x` of the type `typeof x`.
    Queried,
}

#[derive(Debug, Clone, Copy)]
pub struct Use {
    pub root: Root,
    pub members: Members,
    pub meaning: Meaning,
    pub level: Level,
    pub role: Role,
    pub unit: u32,
    pub start: u32,
    pub end: u32,
}

impl Use {
    /// Whether it hands all of its root to one of `takers`, the functions that declare a `this` parameter.
    pub fn passes_this(&self, takers: &FxHashSet<Name>) -> bool {
        self.role == Role::Callee && self.members.names().last().is_some_and(|callee| takers.contains(callee))
    }
}

/// A unit's uses of a name that its file does not bind at the top level: a global, or a function's own variable.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct FreeUse {
    pub name: Name,
    pub unit: u32,
    /// That of the most outward one.
    pub level: Level,
}

/// A call as a statement, in a body that is sealed only for the form of its `return` statements.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct FlowCall {
    /// Where that body starts.
    pub body: u32,
    /// `Name::ANY` stands for other code that the checker looks into on its way to the result, such as a `switch`.
    pub callee: Name,
}

/// An arrow with no `return` and no written result, which is the value of a top-level name or of a field.
#[derive(Debug, Clone)]
pub struct ArrowWithoutReturn {
    pub name_at: u32,
    /// Where its body starts.
    pub body: u32,
}

/// A name that can have the signatures of another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Synonym {
    pub name: Name,
    pub original: Name,
}

/// A function or a call, by its last name.
#[derive(Debug, Clone, Copy)]
pub struct Mention {
    pub name: Name,
    pub at: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Def {
    Local(Name, Meaning),
    /// A declaration that merges into an export of another module.
    Augment(u32, Name),
    /// A global that code can only see by its name: a type, a class, a `let` or a `const`.
    GlobalName(Name),
    /// Anything else that a file can see without an import. A global `var` or function is also a member of `window`.
    Global,
    /// Any name of this file, exported or not.
    Whole,
}

#[derive(Debug, Clone)]
pub struct Region {
    pub range: Range<u32>,
    pub level: Level,
}

/// What the checker is asked about a name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, ts_rs::TS)]
#[serde(rename_all = "lowercase")]
pub enum Asked {
    Type,
    /// What it returns. The rest of a function's type is written out.
    Result,
}

/// Code that a variable, a function or a member of a class takes its type from, and that matters in no other way.
#[derive(Debug, Clone)]
pub struct Inference {
    pub range: Range<u32>,
    /// Where the name is whose type it gives. `None` for a computed name, which cannot be asked about.
    pub name_at: Option<u32>,
    pub asked: Asked,
    /// A hash of its code that is not sealed, and of what its names mean.
    pub hash: u64,
}

/// A class, an interface, an enum, an alias or a namespace that is not at the top level.
#[derive(Debug, Clone, Copy)]
pub struct NestedType {
    pub name: Name,
    pub unit: u32,
    /// It is in a function or an expression, and not only in namespaces.
    pub is_local: bool,
}

/// Code that can be blanked, with what must then open and close it for the file to parse.
#[derive(Debug, Clone)]
pub struct Blank {
    pub range: Range<u32>,
    pub open: Cow<'static, str>,
    pub close: &'static str,
}

/// A top-level declaration or statement, or the initializer of a variable with a written type.
#[derive(Debug, Clone, Default)]
pub struct Unit {
    /// The name that it declares, and where.
    pub label: Option<(Box<str>, Range<u32>)>,
    pub range: Range<u32>,
    pub defs: Vec<Def>,
    /// The parts that are not outward, in order of their start. A sealed one may lie in an inferred one.
    pub regions: Vec<Region>,
    /// In order. They are apart, but for the names of one pattern, which share their initializer.
    pub inferences: Vec<Inference>,
    /// Hashes that ignore comments and layout: of all that is neither sealed nor an inference, and of everything.
    pub outward: u64,
    pub full: u64,
    /// What the checker makes of it can depend on what it has checked before, in releases before 7.
    pub depends_on_order: bool,
    pub is_initializer: bool,
    /// Its text does not spell out all of its type.
    pub infers: bool,
    /// The top-level statement that holds it, with the comments above.
    pub statement: Range<u32>,
    /// All of it but its name.
    pub blank: Option<Blank>,
    /// It cannot be reduced to its name: it imports, assigns a top-level variable, or takes part in the top level's flow.
    pub pinned: bool,
    /// It has a private member that its class does not plainly read, and so may be unused.
    pub has_doubtful_member: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Target {
    Local(Name),
    Export(Name),
    /// `export *`
    Star,
}

impl Target {
    pub fn local(self) -> Option<Name> {
        if let Self::Local(name) = self { Some(name) } else { None }
    }
}

/// An import or an export: `to` is another name for `root.members`.
#[derive(Debug, Clone)]
pub struct Alias {
    pub root: Root,
    pub members: Members,
    pub to: Target,
    pub label: Box<str>,
    pub range: Range<u32>,
    /// Equal for aliases that say the same.
    pub signature: u64,
}

/// What a project makes of a result whose inference leads back to itself. Without `noImplicitAny` it is `any`, with no error.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Circles {
    #[default]
    Reported,
    Silent,
}

#[derive(Debug, Clone)]
pub struct Facts {
    pub source: Source,
    /// Set where `source` is the code that Vue generates from a component.
    pub component: OnceLock<Component>,
    /// Without a tree, the file is one unit that may define anything.
    pub parsed: bool,
    /// The only kind of project that these facts hold for, if the other would have other facts.
    pub only_for: Option<Circles>,
    /// Its top-level names are globals.
    pub script: bool,
    /// `export as namespace`: its exports are globals too.
    pub umd: bool,
    /// Its exports cannot be listed: `export =`, CommonJS, JSON, or types in JSDoc.
    pub opaque: bool,
    pub jsx: bool,
    /// A directive covers some line of an element.
    pub has_silenced_markup: bool,
    /// Names that an element sees only while some code is not blanked: the `h` of `view = <b />; constructor(h) {}`, and the
    /// locals of a body whose filling has an element.
    pub names_hidden_from_elements: Vec<Name>,
    pub mixed_modes: bool,
    /// It loads code that the compiler does not follow: by a computed name, or by `require` in TypeScript.
    pub loads_dynamically: bool,
    pub needs: Needs,
    /// It has a `/// <reference>`, which fails when what it names goes.
    pub has_references: bool,
    /// A hash of what can change the program as a whole: `/// <reference>`, pragmas, and being a module.
    pub header: u64,
    /// A hash of what decides which declarations count as exported.
    pub shape: u64,
    /// A hash of the imports. While it stays, so do the program's files and this file's resolutions.
    pub links: u64,
    pub specifiers: Vec<Box<str>>,
    pub units: Vec<Unit>,
    /// Sorted by root and members.
    pub uses: Vec<Use>,
    /// Sorted by name.
    pub free_uses: Vec<FreeUse>,
    /// In order of their start, each before its children. Only a TypeScript source has any.
    pub pieces: Vec<Piece>,
    /// The plain constants of each function body, with where that body starts, in that order.
    pub constants: Vec<(u32, Constant)>,
    /// Sorted by root and members.
    pub aliases: Vec<Alias>,
    /// Indexes into `aliases`, sorted by target.
    pub aliases_by_target: Vec<u32>,
    /// Each declared name with its unit, sorted.
    pub declarers: Vec<(Name, u32)>,
    /// The indexes of the units that depend on the order of checking.
    pub order_dependent_units: Vec<u32>,
    /// The byte of each `typeof` in the default of a type parameter.
    pub queries_in_defaults: Vec<u32>,
    /// Sorted by name.
    pub nested_types: Vec<NestedType>,
    /// The names under which it merges with other files, where the order of files can matter.
    pub merges: Vec<Name>,
    /// The names of its functions that declare a `this` parameter.
    pub takes_this: Vec<Name>,
    pub synonyms: Vec<Synonym>,
    /// The names of its private members that may be unused, and the keys of its `x["key"]`, which may read another file's.
    pub private_members: Vec<Name>,
    pub quoted_keys: Vec<Name>,
    /// A hash of the comments that can use a name, as `{@link Cart}` does.
    pub linking_comments: u64,
    /// The long comments that a part can do without, in order.
    pub prose: Vec<Range<u32>>,
    /// The functions that its callback statements call.
    pub callback_takers: Vec<Name>,
    /// Its functions that could take a callback, and whose call ends or narrows the flow: `die(cleanUp: Task): never`.
    pub flow_changers: Vec<Name>,
    /// Sorted.
    pub flow_calls: Vec<FlowCall>,
    /// In order.
    pub arrows_without_return: Vec<ArrowWithoutReturn>,
    /// Its functions whose call as a statement the checker looks into: at the arguments, or at what the function returns.
    pub looked_into: Vec<Name>,
    /// The functions outside sealed code that the checker may try as predicates, each at its body. `Name::ANY` is for one that
    /// goes by the name of its unit, as in `export default memo((node) => …)`.
    pub predicates: Vec<Mention>,
    /// The calls outside sealed code that the checker may try as conditions.
    pub unsealed_calls: Vec<Mention>,
    /// Where a directive can hide an error.
    pub silenced: Vec<Range<usize>>,
    /// Made when it is first needed.
    pub by_unit: OnceLock<UnitIndex>,
}

/// A file's facts, turned round.
#[derive(Debug, Clone, Default)]
pub struct UnitIndex {
    /// Indexes into `Facts::uses`, sorted by unit.
    uses: Vec<u32>,
    /// Each name with a unit that defines it in any meaning, sorted.
    definers: Vec<(Name, u32)>,
}

fn equal_range<T, K: Ord>(sorted: &[T], wanted: K, key: impl Fn(&T) -> K) -> &[T] {
    let from = &sorted[sorted.partition_point(|item| key(item) < wanted)..];
    &from[..from.partition_point(|item| key(item) == wanted)]
}

/// Those of `sorted` that have no members, and those that start like `members`.
fn near<T>(sorted: &[T], members: Members, of: impl Fn(&T) -> Members) -> impl Iterator<Item = &T> {
    let starting = |head| equal_range(sorted, head, |item| of(item).head());
    let (whole, part) = if members == Members::NONE {
        (sorted, &sorted[..0])
    } else {
        (starting(Name::default()), starting(members.head()))
    };
    whole.iter().chain(part)
}

impl Facts {
    pub fn hold_for(&self, circles: Circles) -> bool {
        self.only_for.is_none_or(|only| only == circles)
    }

    /// False where a component's `lang` differs, and with it what an import of the component is.
    pub fn is_in_language_of(&self, other: &Self) -> bool {
        self.component.get().map(|it| &it.extension) == other.component.get().map(|it| &it.extension)
    }

    /// The file's own text, in which its errors have their places.
    pub fn original(&self) -> &Source {
        self.component.get().map_or(&self.source, |component| &component.original)
    }

    fn by_unit(&self) -> &UnitIndex {
        self.by_unit.get_or_init(|| {
            let mut uses: Vec<u32> = (0..self.uses.len() as u32).collect();
            uses.sort_by_key(|index| self.uses[*index as usize].unit);
            let mut definers = Vec::new();
            for (index, unit) in (0..).zip(&self.units) {
                definers.extend(unit.defs.iter().filter_map(|def| Some((def.local_name()?, index))));
            }
            definers.sort_unstable();
            UnitIndex { uses, definers }
        })
    }

    pub fn uses_in(&self, unit: u32) -> impl Iterator<Item = &Use> {
        let used = |index: &u32| &self.uses[*index as usize];
        equal_range(&self.by_unit().uses, unit, |index| used(index).unit).iter().map(used)
    }

    /// The indexes of the units that declare, narrow or extend `name`.
    pub fn definers_of(&self, name: Name) -> impl Iterator<Item = u32> {
        equal_range(&self.by_unit().definers, name, |definer| definer.0).iter().map(|definer| definer.1)
    }

    /// The indexes of the units that hold this byte.
    pub fn units_at(&self, byte: u32) -> impl Iterator<Item = u32> {
        (0..).zip(&self.units).filter(move |(_, unit)| unit.range.contains(&byte)).map(|(index, _)| index)
    }

    pub fn free_uses_of(&self, name: Name) -> &[FreeUse] {
        equal_range(&self.free_uses, name, |used| used.name)
    }

    /// Those of the bodies that start within `code`.
    pub fn flow_calls_in(&self, code: &Range<u32>) -> &[FlowCall] {
        let from = &self.flow_calls[self.flow_calls.partition_point(|call| call.body < code.start)..];
        &from[..from.partition_point(|call| call.body < code.end)]
    }

    pub fn index_of_specifier(&self, text: &str) -> Option<u32> {
        self.specifiers.iter().position(|known| &**known == text).map(|index| index as u32)
    }

    pub fn uses_of(&self, root: Root) -> &[Use] {
        equal_range(&self.uses, root, |used| used.root)
    }

    /// The uses of `root` that `members` can concern: those of all of it, and those that start with the same member.
    pub fn uses_near(&self, root: Root, members: Members) -> impl Iterator<Item = &Use> {
        near(self.uses_of(root), members, |used| used.members)
    }

    pub fn aliases_of(&self, root: Root) -> &[Alias] {
        equal_range(&self.aliases, root, |alias| alias.root)
    }

    /// The aliases of `root` that `members` can concern, like `uses_near`.
    pub fn aliases_near(&self, root: Root, members: Members) -> impl Iterator<Item = &Alias> {
        near(self.aliases_of(root), members, |alias| alias.members)
    }

    pub fn aliases_to(&self, target: Target) -> impl Iterator<Item = &Alias> {
        let alias = |index: &u32| &self.aliases[*index as usize];
        equal_range(&self.aliases_by_target, target, |index| alias(index).to).iter().map(alias)
    }

    /// The indexes of the units that declare `name`.
    pub fn declarers_of(&self, name: Name) -> impl Iterator<Item = u32> {
        equal_range(&self.declarers, name, |declarer| declarer.0).iter().map(|declarer| declarer.1)
    }

    pub fn declarations_of(&self, name: Name) -> impl Iterator<Item = &Unit> {
        self.declarers_of(name).map(|index| &self.units[index as usize])
    }

    pub fn nested_types_named(&self, name: Name) -> &[NestedType] {
        equal_range(&self.nested_types, name, |nested| nested.name)
    }

    /// Sorts the lists, and builds the indexes into them.
    pub fn indexed(mut self) -> Self {
        self.uses.sort_unstable_by_key(|used| (used.root, used.members, used.start));
        self.uses.shrink_to_fit();
        self.constants.sort_by_key(|(body, _)| *body);
        self.flow_calls.sort_unstable();
        self.flow_calls.dedup();
        self.free_uses.sort_unstable();
        self.free_uses.dedup_by_key(|used| (used.name, used.unit));
        self.free_uses.shrink_to_fit();
        self.aliases.sort_by_key(|alias| (alias.root, alias.members));
        self.aliases_by_target = (0..self.aliases.len() as u32).collect();
        self.aliases_by_target.sort_by_key(|index| self.aliases[*index as usize].to);
        self.declarers =
            (0..).zip(&self.units).flat_map(|(index, unit)| unit.declared().map(move |name| (name, index))).collect();
        self.nested_types.sort_by_key(|nested| nested.name);
        self.declarers.sort_unstable();
        self.declarers.dedup();
        self.order_dependent_units =
            (0..).zip(&self.units).filter(|(_, unit)| unit.depends_on_order).map(|(index, _)| index).collect();
        self
    }

    pub fn text(&self, range: &Range<u32>) -> &str {
        &self.source.text[range.start as usize..range.end as usize]
    }
}

impl Def {
    pub fn local_name(self) -> Option<Name> {
        if let Self::Local(name, _) = self { Some(name) } else { None }
    }
}

impl Unit {
    /// The indexes of the inferences that hold this byte.
    pub fn inferences_at(&self, byte: u32) -> impl Iterator<Item = usize> {
        let from = self.inferences.partition_point(|inference| inference.range.end <= byte);
        (from..self.inferences.len()).take_while(move |index| self.inferences[*index].range.contains(&byte))
    }

    pub fn declared(&self) -> impl Iterator<Item = Name> {
        self.defs.iter().filter_map(|def| match def {
            Def::Local(name, meaning)
                if self.label.is_some() && meaning.intersects(Meaning::ANY) && *name != Name::FLOW =>
            {
                Some(*name)
            }
            _ => None,
        })
    }
}

/// A declaration as a reader wants to see it: without comments and the bodies under written types, on one line.
pub fn signature(facts: &Facts, unit: &Unit) -> String {
    let (mut text, mut at) = (String::new(), unit.range.start);
    for region in unit.regions.iter().filter(|region| region.level == Level::Sealed) {
        text.push_str(facts.text(&(at..region.range.start)));
        text.push_str(if facts.text(&region.range).starts_with('{') { ";" } else { "…" });
        at = region.range.end;
    }
    text.push_str(facts.text(&(at..unit.range.end)));
    let code = text
        .lines()
        .map(str::trim)
        .filter(|line| !["/*", "* ", "*/", "//"].iter().any(|start| line.starts_with(start)) && *line != "*");
    code.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ").replace(" ;", ";")
}
