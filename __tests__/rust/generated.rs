//! Fails when a committed copy of the protocol has drifted. `npm run generate` rewrites them.

use veredicto::protocol::generate;

fn engine_bridge() -> String {
    let mut table = veredicto::protocol::calls::Table::default();
    veredicto::engine::EngineCall::declare(&mut table);
    veredicto::typescript::checker::CheckerCall::declare(&mut table);
    veredicto::typescript::checker::ToolboxCall::declare(&mut table);
    table.typescript(&generate::typescript(), "../../../protocol.js")
}

/// Each generated file, with the text that it should have.
fn copies() -> Vec<(&'static str, String)> {
    vec![
        ("docs/veredicto.schema.json", generate::json_schema()),
        ("protocol.d.ts", generate::typescript()),
        ("src/host/generated/stateless.ts", veredicto::stateless::typescript()),
        ("src/host/generated/engine.ts", engine_bridge()),
    ]
}

#[test]
fn committed_copies_are_current() {
    for (file, text) in copies() {
        assert!(
            std::fs::read_to_string(file).is_ok_and(|saved| saved == text),
            "{file} is stale: run `npm run generate`"
        );
    }
}

#[test]
#[ignore = "writes the committed copies"]
fn rewrite() {
    for (file, text) in copies() {
        std::fs::write(file, text).unwrap();
    }
}
