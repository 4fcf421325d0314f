// The build script runs on the machine that builds, and not on a snapshot.
#![allow(clippy::disallowed_methods)]

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

fn main() -> io::Result<()> {
    napi_build::setup();
    // The cache trusts only what the same code has written.
    let mut hasher = DefaultHasher::new();
    hash_file(Path::new("Cargo.lock"), &mut hasher)?;
    hash_sources(Path::new("src"), &mut hasher)?;
    println!("cargo::rustc-env=VEREDICTO_BUILD={:016x}", hasher.finish());
    Ok(())
}

fn hash_sources(dir: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    let mut children = fs::read_dir(dir)?.map(|child| Ok(child?.path())).collect::<io::Result<Vec<_>>>()?;
    children.sort();
    for child in children {
        if child.is_dir() {
            hash_sources(&child, hasher)?;
        } else if child.extension().is_some_and(|extension| extension == "rs") {
            hash_file(&child, hasher)?;
        }
    }
    Ok(())
}

fn hash_file(file: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    println!("cargo::rerun-if-changed={}", file.display());
    fs::read(file)?.hash(hasher);
    Ok(())
}
