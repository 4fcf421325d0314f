//! Writes the protocol out as a JSON Schema and as TypeScript. `tests/generated.rs` keeps the committed copies current.

use std::collections::BTreeMap;

use schemars::generate::SchemaSettings;
use ts_rs::{Config, TS, TypeVisitor};

use super::{ApplyResult, Candidate, CheckRequest, CheckResponse, VerifyReport, VerifyResponse};

/// The root is a `CheckResponse`; every other message is under `definitions`.
pub fn json_schema() -> String {
    let mut requests = SchemaSettings::draft07().into_generator();
    requests.subschema_for::<CheckRequest>();
    let mut replies = SchemaSettings::draft07().for_serialize().into_generator();
    replies.subschema_for::<ApplyResult>();
    replies.subschema_for::<VerifyReport>();
    replies.subschema_for::<VerifyResponse>();
    replies.definitions_mut().extend(requests.take_definitions(true));
    let mut schema = replies.into_root_schema_for::<CheckResponse>().to_value();
    drop_rust_formats(&mut schema);
    format!("{schema:#}\n")
}

/// The schema of a `CheckRequest`'s candidates, with nothing to look up.
pub fn candidate_schema() -> String {
    let settings = SchemaSettings::draft07().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    settings.into_generator().into_root_schema_for::<Candidate>().to_value().to_string()
}

// Strict validators refuse formats such as `uint32`.
fn drop_rust_formats(value: &mut serde_json::Value) {
    match value {
        serde_json::Value::Object(fields) => {
            fields.retain(|name, field| !(name == "format" && field.is_string()));
            fields.values_mut().for_each(drop_rust_formats);
        }
        serde_json::Value::Array(items) => items.iter_mut().for_each(drop_rust_formats),
        _ => {}
    }
}

struct Declarations(Config, BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_some() && !self.1.contains_key(&T::ident(&self.0)) {
            self.1.insert(T::ident(&self.0), format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.0)));
            T::visit_dependencies(self);
        }
    }
}

pub fn typescript() -> String {
    let mut found = Declarations(Config::new(), BTreeMap::new());
    found.visit::<CheckRequest>();
    found.visit::<CheckResponse>();
    found.visit::<ApplyResult>();
    found.visit::<VerifyReport>();
    found.visit::<VerifyResponse>();
    let body = found.1.into_values().collect::<Vec<_>>().join("\n");
    format!("// Generated from src/protocol by `npm run generate`.\n\n{}", body.replace(" \n", "\n"))
}
