//! Calls between Rust and the host, declared once for both sides.

/// Declares an enum of calls, each with its argument and its reply. `declare` writes the same table in TypeScript.
#[macro_export]
macro_rules! calls {
    ($(#[$about:meta])* pub enum $name:ident { $($(#[doc = $doc:literal])* $call:ident($argument:ty) -> $reply:ty,)* }) => {
        $(#[$about])*
        #[serde(rename_all = "camelCase")]
        pub enum $name { $($(#[doc = $doc])* $call($argument),)* }

        impl $name {
            pub fn declare(out: &mut $crate::protocol::calls::Table) {
                $(out.add::<$argument, $reply>(stringify!($name), stringify!($call), &[$($doc),*]);)*
            }
        }
    };
}

use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};

/// The TypeScript for some enums of calls, and for all the types that they name.
#[derive(Default)]
pub struct Table {
    types: BTreeMap<String, String>,
    /// The members of each enum's interface.
    calls: BTreeMap<String, String>,
}

impl TypeVisitor for Table {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        let config = Config::new();
        let is_built_in = T::output_path().is_none();
        if is_built_in {
            return T::visit_generics(self);
        }
        let declaration = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&config));
        if self.types.insert(T::ident(&config), declaration).is_none() {
            T::visit_dependencies(self);
        }
    }
}

impl Table {
    pub fn add<Argument: TS + 'static, Reply: TS + 'static>(&mut self, interface: &str, call: &str, doc: &[&str]) {
        self.visit::<Argument>();
        self.visit::<Reply>();
        let config = Config::new();
        let members = self.calls.entry(interface.to_owned()).or_default();
        if !doc.is_empty() {
            members.push_str(&format!("  /**{} */\n", doc.concat()));
        }
        let name = call[..1].to_lowercase() + &call[1..];
        members.push_str(&format!("  {name}(argument: {}): {};\n", Argument::name(&config), Reply::name(&config)));
    }

    /// The types that `published` declares are imported from there, and not declared again.
    pub fn typescript(self, published: &str, import_path: &str) -> String {
        let (imported, own): (Vec<_>, Vec<_>) =
            self.types.into_iter().partition(|(name, _)| published.contains(&format!("export type {name} =")));
        let interfaces =
            self.calls.into_iter().map(|(name, members)| format!("export interface {name} {{\n{members}}}\n"));
        let body = own.into_iter().map(|(_, text)| text).chain(interfaces).collect::<Vec<_>>().join("\n");
        let is_named = |name: &String| crate::base::text::words(&body).any(|word| word == name);
        let imported: Vec<String> = imported.into_iter().map(|(name, _)| name).filter(is_named).collect();
        format!(
            "// Generated from the Rust types by `npm run generate`.\n\nimport type {{ {} }} from \"{import_path}\";\n\n{}",
            imported.join(", "),
            body.replace(" \n", "\n")
        )
    }
}
