//! Fails when a committed copy of the protocol has drifted. `npm run generate` rewrites them.

use veredicto::protocol::generate;

#[test]
fn committed_copies_are_current() {
    for (file, text) in
        [("docs/veredicto.schema.json", generate::json_schema()), ("protocol.d.ts", generate::typescript())]
    {
        assert!(
            std::fs::read_to_string(file).is_ok_and(|saved| saved == text),
            "{file} is stale: run `npm run generate`"
        );
    }
}

#[test]
#[ignore = "writes the committed copies"]
fn rewrite() {
    std::fs::write("docs/veredicto.schema.json", generate::json_schema()).unwrap();
    std::fs::write("protocol.d.ts", generate::typescript()).unwrap();
}
