//! Fails when a committed copy of the protocol has drifted. `npm run generate` rewrites them.

use veredicto::protocol::generate;

/// Each generated file, with the text that it should have.
fn copies() -> Vec<(&'static str, String)> {
    vec![
        ("docs/veredicto.schema.json", generate::json_schema()),
        ("protocol.d.ts", generate::typescript()),
        ("src/host/generated/stateless.ts", veredicto::stateless::typescript()),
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
