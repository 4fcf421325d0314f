//! Spots a type-check script that passes because it checks no file.

use std::path::Path;

use serde_json::Value;

use super::package::Package;
use crate::base::path;
use crate::base::source::decode;
use crate::base::text::BOM;
use crate::typescript::files::is_code;
use crate::typescript::scripts::ScriptCommand;

/// The reason, if every `tsc` of the script is pointed at a solution tsconfig without `-b`.
pub fn checks_nothing(package: &Package, name: &str) -> Option<String> {
    let commands = package.commands(name);
    if commands.iter().any(|command| command.program == "cd") {
        return None; // Which tsconfig it finds is unknown.
    }
    let mut last_config = None;
    for compiler in commands.iter().filter(|command| is_compiler(command)) {
        let config = config_of(compiler, &package.dir);
        let names_files = compiler.arguments.iter().any(|word| is_code(word));
        if names_files || compiler.has(&["-b", "--build"]) || !lists_no_files(&config) {
            return None;
        }
        last_config = Some(config);
    }
    let config = path::relative(&package.dir, &last_config?);
    Some(format!("checked nothing: {config} only lists references, which tsc follows only with -b"))
}

fn is_compiler(command: &ScriptCommand) -> bool {
    matches!(&*command.program, "tsc" | "vue-tsc" | "tsgo" | "tsc6")
}

fn config_of(compiler: &ScriptCommand, dir: &str) -> String {
    let project_flag = compiler.arguments.windows(2).find(|pair| pair[0] == "-p" || pair[0] == "--project");
    let named = path::resolve(dir, project_flag.map_or(".", |pair| &pair[1]));
    if Path::new(&named).is_dir() { path::join(&named, "tsconfig.json") } else { named }
}

/// Whether it has `files` or `include`, and both list nothing. A config that cannot be read fails the script itself.
fn lists_no_files(config: &str) -> bool {
    let Ok(bytes) = std::fs::read(config) else { return false };
    let text = decode(&bytes);
    let Ok(config) = jsonc_parser::parse_to_serde_value::<Value>(text.trim_start_matches(BOM), &Default::default())
    else {
        return false;
    };
    let lists: Vec<&Vec<Value>> = ["files", "include"].iter().filter_map(|field| config[field].as_array()).collect();
    !lists.is_empty() && lists.iter().all(|list| list.is_empty())
}
