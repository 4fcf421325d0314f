//! Whether `any` stands in a type, and whether a cast is unsafe, also behind aliases in this file and in others.

use std::cell::RefCell;
use std::rc::Rc;

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use rustc_hash::{FxHashMap, FxHashSet};

use super::lookup::{TypeDeclaration, TypeLookup};
use crate::base::path::{FilePath, basename};
use crate::base::text::is_word;
use crate::typescript::files::is_declaration;

/// A use of a named type, such as `ns.Box<string>`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
struct TypeName {
    path: Vec<String>,
    arguments: usize,
}

/// How many aliases are followed to find what a whole type is. They can form a circle.
const MOST_ALIASES: usize = 32;

/// What a type is as a whole.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
enum Whole {
    Never,
    /// `unknown`, `{}` or `object`: next to any value can be cast to it, and from there to anything.
    Wide,
    Named(TypeName),
    #[default]
    Other,
}

impl Whole {
    fn of(written: &TSType) -> Self {
        match written.without_parenthesized() {
            TSType::TSNeverKeyword(_) => Self::Never,
            TSType::TSUnknownKeyword(_) | TSType::TSObjectKeyword(_) => Self::Wide,
            TSType::TSTypeLiteral(it) if it.members.is_empty() => Self::Wide,
            TSType::TSTypeReference(it) => Self::named(&it.type_name.to_string()),
            _ => Self::Other,
        }
    }

    fn named(dotted: &str) -> Self {
        match dotted {
            "never" => Self::Never,
            "Object" => Self::Wide,
            _ => Self::Named(TypeName { path: dotted.split('.').map(str::to_owned).collect(), arguments: 0 }),
        }
    }
}

/// What matters here of a type as it is written.
#[derive(Debug, Default)]
pub struct WrittenType {
    has_any: bool,
    names: Vec<TypeName>,
    whole: Whole,
}

impl WrittenType {
    pub fn of(written: &TSType) -> Self {
        let mut found = Self { whole: Whole::of(written), ..Self::default() };
        found.visit_ts_type(written);
        found
    }

    /// A type in JSDoc, where `*` and `?` mean `any` too.
    pub fn of_comment(written: &str) -> Self {
        let mut found = Self { has_any: written == "?", names: Vec::new(), whole: Whole::named(written) };
        let on_one_line: String = written.lines().map(|line| line.trim_start().trim_start_matches("* ")).collect();
        found.has_any |= on_one_line.contains('*');
        for name in on_one_line.split(|letter| !is_word(letter) && letter != '.').filter(|name| !name.is_empty()) {
            found.has_any |= name == "any";
            found.names.push(TypeName { path: name.split('.').map(str::to_owned).collect(), arguments: 0 });
        }
        found
    }

    pub fn may_hold_any(&self) -> bool {
        self.has_any || !self.names.is_empty()
    }

    fn add_name(&mut self, dotted: &str, arguments: Option<&TSTypeParameterInstantiation>) {
        let path = dotted.split('.').map(str::to_owned).collect();
        self.names.push(TypeName { path, arguments: arguments.map_or(0, |list| list.params.len()) });
    }
}

/// An `any` that only tests or bounds a type is passed over: no value gets it.
impl<'a> Visit<'a> for WrittenType {
    fn visit_ts_any_keyword(&mut self, _: &TSAnyKeyword) {
        self.has_any = true;
    }

    fn visit_ts_type_reference(&mut self, it: &TSTypeReference<'a>) {
        self.add_name(&it.type_name.to_string(), it.type_arguments.as_deref());
        walk::walk_ts_type_reference(self, it);
    }

    /// `keyof any` is `string | number | symbol`.
    fn visit_ts_type_operator(&mut self, it: &TSTypeOperator<'a>) {
        if it.operator != TSTypeOperatorOperator::Keyof {
            walk::walk_ts_type_operator(self, it);
        }
    }

    /// `T extends any[] ? A : B` is `A` or `B`.
    fn visit_ts_conditional_type(&mut self, it: &TSConditionalType<'a>) {
        self.visit_ts_type(&it.true_type);
        self.visit_ts_type(&it.false_type);
    }

    /// `<T extends any[]>(list: T) => T`.
    fn visit_ts_type_parameter(&mut self, _: &TSTypeParameter<'a>) {}
}

#[derive(Debug, Default)]
struct Alias {
    body: WrittenType,
    /// One for each type parameter: `type Box<T = any>` holds `any` where it is used without an argument.
    defaults: Vec<WrittenType>,
}

/// A file's type aliases by name. Scopes are not told apart: a name holds `any` if one of its aliases does.
#[derive(Debug, Default)]
pub struct Aliases {
    by_name: FxHashMap<String, Vec<Alias>>,
    imported: FxHashSet<String>,
}

impl Aliases {
    pub fn add(&mut self, alias: &TSTypeAliasDeclaration) {
        let parameters = alias.type_parameters.iter().flat_map(|list| &list.params);
        let defaults = parameters.map(|it| it.default.as_ref().map(WrittenType::of).unwrap_or_default()).collect();
        let mut body = WrittenType::of(&alias.type_annotation);
        let own_parameters: Vec<&str> =
            alias.type_parameters.iter().flat_map(|list| &list.params).map(|it| it.name.name.as_str()).collect();
        body.names.retain(|name| !own_parameters.contains(&name.path[0].as_str()));
        self.by_name.entry(alias.id.name.to_string()).or_default().push(Alias { body, defaults });
    }

    /// `@typedef {any} Loose`.
    pub fn add_documented(&mut self, name: &str, body: WrittenType) {
        self.by_name.entry(name.to_owned()).or_default().push(Alias { body, defaults: Vec::new() });
    }

    pub fn add_import(&mut self, local_name: &str) {
        self.imported.insert(local_name.to_owned());
    }

    /// What `name` stands for when it is given this many arguments.
    fn expand(&self, name: &str, arguments: usize) -> impl Iterator<Item = &WrittenType> {
        let aliases = self.by_name.get(name).into_iter().flatten();
        aliases.flat_map(move |alias| alias.defaults.iter().skip(arguments).chain([&alias.body]))
    }
}

/// The aliases of the latest text of each file that has been read for them, with that text's hash.
#[derive(Default)]
pub struct KnownAliases(RefCell<FxHashMap<FilePath, (u64, Rc<Aliases>)>>);

pub struct AnyFinder<'l> {
    lookup: &'l dyn TypeLookup,
    read_aliases: fn(file: &str, text: &str) -> Aliases,
    other_files: RefCell<FxHashMap<FilePath, Rc<Aliases>>>,
    pub known: Rc<KnownAliases>,
}

impl<'l> AnyFinder<'l> {
    pub fn new(lookup: &'l dyn TypeLookup, read_aliases: fn(&str, &str) -> Aliases) -> Self {
        Self { lookup, read_aliases, other_files: RefCell::default(), known: Rc::default() }
    }

    fn aliases_around(&self, TypeDeclaration { file, source, .. }: &TypeDeclaration) -> Rc<Aliases> {
        let mut known = self.known.0.borrow_mut();
        if let Some((_, aliases)) = known.get(file).filter(|(hash, _)| *hash == source.hash) {
            return aliases.clone();
        }
        let aliases = Rc::new((self.read_aliases)(file, &source.text));
        known.insert(file.clone(), (source.hash, aliases.clone()));
        aliases
    }

    pub fn in_file<'s>(&'s self, file: &str, aliases: &'s Aliases) -> Search<'s> {
        Search { finder: self, file: file.into(), aliases, known: FxHashMap::default() }
    }
}

/// A type's name, with the file that writes it.
type Use = (FilePath, TypeName);

/// Answers for the types that one file writes.
pub struct Search<'s> {
    finder: &'s AnyFinder<'s>,
    file: FilePath,
    aliases: &'s Aliases,
    known: FxHashMap<Use, bool>,
}

impl Search<'_> {
    pub fn holds_any(&mut self, written: &WrittenType) -> bool {
        written.has_any || written.names.iter().any(|name| self.leads_to_any((self.file.clone(), name.clone())))
    }

    /// Whether a cast to `target` can turn any value into any other. `through` is the type of a cast directly inside it.
    pub fn is_unsafe_cast(&self, through: Option<&WrittenType>, target: &WrittenType) -> bool {
        self.whole(target) == Whole::Never || through.is_some_and(|through| self.whole(through) == Whole::Wide)
    }

    fn whole(&self, written: &WrittenType) -> Whole {
        let (mut file, mut whole) = (self.file.clone(), written.whole.clone());
        for _ in 0..MOST_ALIASES {
            let Whole::Named(name) = &whole else { break };
            let body = |home: &FilePath, aliases: &Aliases, alias: &str| {
                Some((home.clone(), aliases.by_name.get(alias)?.first()?.body.whole.clone()))
            };
            let Some(Some(next)) = self.with_alias(&file, name, body) else { break };
            (file, whole) = next;
        }
        whole
    }

    fn leads_to_any(&mut self, start: Use) -> bool {
        let mut seen = FxHashSet::default();
        let mut pending = vec![start.clone()];
        while let Some(used) = pending.pop() {
            let known = self.known.get(&used).copied();
            if known == Some(false) || !seen.insert(used.clone()) {
                continue;
            }
            if known == Some(true) || self.follow(&used, &mut pending) {
                self.known.insert(start, true);
                return true;
            }
        }
        self.known.extend(seen.into_iter().map(|used| (used, false)));
        false
    }

    /// Whether the alias that `used` names writes `any` itself. The names that it writes are added to `pending`.
    fn follow(&self, (file, name): &Use, pending: &mut Vec<Use>) -> bool {
        let expand = |file: &FilePath, aliases: &Aliases, alias: &str| {
            let mut has_any = false;
            for written in aliases.expand(alias, name.arguments) {
                has_any |= written.has_any;
                pending.extend(written.names.iter().map(|inner| (file.clone(), inner.clone())));
            }
            has_any
        };
        self.with_alias(file, name, expand).unwrap_or(false)
    }

    /// Calls `read` with the file that declares `name`, that file's aliases, and the name that it has there.
    fn with_alias<T>(
        &self,
        file: &FilePath,
        name: &TypeName,
        read: impl FnOnce(&FilePath, &Aliases, &str) -> T,
    ) -> Option<T> {
        let other = self.finder.other_files.borrow().get(file).cloned();
        let aliases = match &other {
            Some(other) if *file != self.file => other,
            _ => self.aliases,
        };
        let last = name.path.last().map_or("", String::as_str);
        if aliases.by_name.contains_key(last) && !aliases.imported.contains(&name.path[0]) {
            return Some(read(file, aliases, last));
        }

        let path: Vec<&str> = name.path.iter().map(String::as_str).collect();
        let found = self.finder.lookup.declaration_of(file, &path)?;
        // `ReturnType<F>` ends in `: any` for what is no function, which its constraint rules out.
        if is_declaration(&found.file) && basename(&found.file).starts_with("lib.") {
            return None;
        }
        let mut other_files = self.finder.other_files.borrow_mut();
        let parse = || self.finder.aliases_around(&found);
        Some(read(&found.file, other_files.entry(found.file.clone()).or_insert_with(parse), &found.name))
    }
}
