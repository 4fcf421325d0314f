//! A Python environment in a mirror. It is a virtual environment of links to the installed packages, with its own copy
//! of each `.pth` file: an editable install then leads to the mirror, and not back to the project.

use crate::base::path;
use crate::base::source::Source;
use crate::external::tree::{Item, Kind, Tree};
use crate::vfs::{Entry, Snapshot};

const MARKER: &str = "pyvenv.cfg";
pub const PROGRAMS: &str = if cfg!(windows) { "Scripts" } else { "bin" };

pub fn is_environment(snapshot: &Snapshot, dir: &str) -> bool {
    [MARKER, "conda-meta"].iter().any(|name| snapshot.peek(&path::join(dir, name)).1 != Entry::Missing)
}

pub fn program(environment: &str, name: &str) -> String {
    format!("{environment}/{PROGRAMS}/{name}{}", std::env::consts::EXE_SUFFIX)
}

/// The environment that is active, or else the project's own. `None` leaves the tool to find the system's Python.
pub fn find(snapshot: &Snapshot, root: &str, top: &str) -> Option<String> {
    let named_by = |variable| std::env::var_os(variable).map(|dir| path::from_native(dir.as_ref()));
    let folders = path::ancestors(root).take_while(|dir| dir.len() >= top.len());
    let own = folders.flat_map(|dir| [".venv", "venv"].map(|name| path::join(dir, name)));
    let on_path = programs_on_path(snapshot, "python3").take(1).map(|it| path::dirname(path::dirname(&it)).to_owned());
    let mut all = named_by("VIRTUAL_ENV").into_iter().chain(own).chain(named_by("CONDA_PREFIX")).chain(on_path);
    all.find(|dir| path::root_len(dir) > 0 && is_environment(snapshot, dir))
}

pub fn programs_on_path(snapshot: &Snapshot, name: &str) -> impl Iterator<Item = String> {
    let folders: Vec<_> = std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect();
    let file = format!("{name}{}", std::env::consts::EXE_SUFFIX);
    let places =
        folders.into_iter().filter(|dir| dir.is_absolute()).map(move |dir| path::from_native(&dir.join(&file)));
    places.filter(|program| snapshot.peek(program).1 == Entry::File)
}

/// The folders of installed packages: `lib/python3.12/site-packages`, and the same in `lib64` where that is no link.
pub fn site_packages(snapshot: &Snapshot, environment: &str) -> Vec<String> {
    let mut found = vec![format!("{environment}/Lib/site-packages")];
    for lib in ["lib", "lib64"].map(|name| path::join(environment, name)) {
        found.extend(snapshot.peek_children(&lib).folders.iter().map(|it| format!("{lib}/{it}/site-packages")));
    }
    let real = snapshot.peek(environment).0;
    found.retain(|dir| snapshot.peek(dir) == (dir.replacen(environment, &real, 1), Entry::Dir));
    found
}

pub fn add(tree: &mut Tree, snapshot: &Snapshot, environment: &str) {
    let inside = |name: &str| path::join(environment, name);
    // A conda environment has no such file. A virtual one that is made from it serves as well.
    let marker = snapshot.read(&inside(MARKER));
    let marker = marker.unwrap_or_else(|| Source::new(&format!("home = {}\n", inside(PROGRAMS))));
    tree.put(&inside(MARKER), Item::File(Kind::Installed, marker));
    for name in snapshot.children(&inside(PROGRAMS)).files.iter().filter(|name| name.starts_with("python")) {
        let interpreter = path::join(&inside(PROGRAMS), name);
        tree.put(&interpreter, Item::Outside(interpreter.clone()));
    }
    for dir in site_packages(snapshot, environment) {
        tree.put(&dir, Item::Folder);
        let children = snapshot.children(&dir);
        for name in children.files.iter().chain(&children.folders).filter(|name| *name != "__pycache__") {
            let entry = path::join(&dir, name);
            let paths = if path::extension(name) == "pth" { snapshot.read(&entry) } else { None };
            tree.put(&entry, paths.map_or_else(|| Item::Outside(entry.clone()), |it| Item::File(Kind::Installed, it)));
        }
    }
    if snapshot.peek(&inside("lib64")) == snapshot.peek(&inside("lib")) {
        tree.put(&inside("lib64"), Item::Alias(inside("lib")));
    }
}
