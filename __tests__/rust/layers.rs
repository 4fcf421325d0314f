//! Holds the code to the layers that `docs/ARCHITECTURE.md` lists, and keeps circles out of it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use veredicto::base::text::words;

fn is_test(file: &Path) -> bool {
    file.with_extension("").iter().any(|name| name == "tests")
}

/// Each source file with this extension below `dir`, with its text up to its own tests.
fn sources(dir: &str, extension: &str) -> BTreeMap<PathBuf, String> {
    let files = ignore::Walk::new(dir).map(|entry| entry.unwrap().into_path());
    let wanted = files.filter(|file| file.extension().is_some_and(|it| it == extension) && !is_test(file));
    let code =
        |file: &Path| fs::read_to_string(file).unwrap().split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned();
    wanted.map(|file| (file.clone(), code(&file))).collect()
}

fn top_module(file: &Path) -> String {
    file.with_extension("").iter().nth(1).unwrap().to_string_lossy().into_owned()
}

/// The row of each module in the table under "Layers".
fn documented_rows() -> BTreeMap<String, usize> {
    let page = fs::read_to_string("docs/ARCHITECTURE.md").unwrap();
    let section = page.split("## Layers").nth(1).unwrap().split("\n## ").next().unwrap();
    let rows = section.lines().filter(|line| line.starts_with("| `")).map(|line| line.split('|').nth(1).unwrap());
    rows.enumerate().flat_map(|(row, names)| words(names).map(move |name| (name.to_owned(), row))).collect()
}

/// What follows each `prefix` in `code`, as the names of a path.
fn paths_after<'c>(code: &'c str, prefix: &'c str) -> impl Iterator<Item = Vec<&'c str>> {
    let lines = code.lines().filter(|line| !line.trim_start().starts_with("//"));
    let rests = lines.flat_map(move |line| line.split(prefix).skip(1));
    rests
        .map(|rest| words(rest.split(|it: char| !it.is_alphanumeric() && !"_:".contains(it)).next().unwrap()).collect())
}

#[test]
fn a_module_imports_only_from_the_rows_above_it() {
    let rows = documented_rows();
    for (file, code) in sources("src", "rs").into_iter().filter(|(file, _)| !file.ends_with("lib.rs")) {
        let own = top_module(&file);
        let own_row = rows.get(&own).unwrap_or_else(|| panic!("ARCHITECTURE.md does not list {own}"));
        for used in paths_after(&code, "crate::").filter_map(|path| path.first().copied()) {
            let is_allowed = used == own || rows.get(used).is_none_or(|row| row < own_row);
            assert!(is_allowed, "{} imports {used}", file.display());
        }
    }
}

#[test]
fn only_the_typescript_module_knows_typescript() {
    let rows = documented_rows();
    for (file, code) in sources("src", "rs") {
        let own = top_module(&file);
        if own != "engine" && rows.get(&own).is_none_or(|row| *row >= rows["typescript"]) {
            continue;
        }
        let code: String = code.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        for sign in ["oxc_", "crate::typescript", ".ts\"", "\"ts\"", "\"js\"", "package.json"] {
            let is_generated_text = own == "protocol";
            assert!(is_generated_text || !code.contains(sign), "{} mentions {sign}", file.display());
        }
    }
}

fn assert_no_circle(imports: BTreeMap<PathBuf, BTreeSet<PathBuf>>) {
    let mut left = imports;
    loop {
        let is_imported = |file: &PathBuf| left.iter().any(|(other, used)| other != file && used.contains(file));
        let imports_any = |file: &PathBuf| left[file].iter().any(|used| used != file && left.contains_key(used));
        let free: Vec<PathBuf> = left.keys().filter(|file| !is_imported(file) || !imports_any(file)).cloned().collect();
        if free.is_empty() {
            break;
        }
        left.retain(|file, _| !free.contains(file));
    }
    assert_eq!(left.into_keys().collect::<Vec<_>>(), Vec::<PathBuf>::new(), "these files import each other");
}

/// The file of the deepest module that `path` names, starting in the module whose folder is `dir`.
fn module_file(dir: &Path, path: &[&str]) -> PathBuf {
    let folder = match path.first() {
        Some(&"super") => dir.parent().unwrap().to_owned(),
        Some(name) if dir.join(name).is_dir() => dir.join(name),
        Some(name) if dir.join(name).with_extension("rs").exists() => return dir.join(name).with_extension("rs"),
        _ => return dir.join("mod.rs"),
    };
    module_file(&folder, &path[1..])
}

#[test]
fn no_rust_files_import_each_other() {
    let mut imports = BTreeMap::new();
    for (file, code) in sources("src", "rs") {
        let folder = file.parent().unwrap();
        let is_folder_module = file.ends_with("mod.rs");
        let parent = if is_folder_module { folder.parent().unwrap() } else { folder };
        let mut used: BTreeSet<PathBuf> =
            paths_after(&code, "crate::").map(|it| module_file(Path::new("src"), &it)).collect();
        used.extend(
            paths_after(&code, " super::").filter(|path| !path.is_empty()).map(|path| module_file(parent, &path)),
        );
        if is_folder_module {
            used.extend(paths_after(&code, "mod ").map(|path| module_file(folder, &path)));
        }
        imports.insert(file, used);
    }
    assert_no_circle(imports);
}

#[test]
fn no_host_files_import_each_other() {
    let mut imports = BTreeMap::new();
    for (file, code) in sources("src/host", "ts") {
        let folder = format!("/{}", file.parent().unwrap().display());
        let specifiers = code.split("from \"").skip(1).map(|rest| rest.split('"').next().unwrap());
        let resolve =
            |specifier| PathBuf::from(&veredicto::base::path::resolve(&folder, specifier)[1..]).with_extension("ts");
        imports.insert(file.clone(), specifiers.filter(|it| it.starts_with('.')).map(resolve).collect());
    }
    assert_no_circle(imports);
}
