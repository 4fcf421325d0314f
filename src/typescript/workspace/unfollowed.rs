//! Changes whose effect on other packages comes about through a step that is not run: a bundler, a generator, an install.

use serde_json::Value;

use super::areas::Kind;
use super::builds::Layout;
use super::bundlers::is_bundler_config;
use super::discovery::checks_types;
use super::package::Package;
use super::survey::{Survey, is_within};
use crate::base::path;
use crate::base::source::Source;
use crate::protocol::{Gap, GapReason};
use crate::typescript::files::is_followed;
use crate::typescript::manifest::{MANIFEST, RESOLUTION_FIELDS};
use crate::typescript::test_files::is_test;

/// One file, before and after.
pub struct Change<'a> {
    pub file: &'a str,
    pub texts: [Option<&'a Source>; 2],
}

impl Change<'_> {
    /// Both sides, where it edits the manifest of this package.
    fn manifests(&self, package: &Package) -> Option<[Value; 2]> {
        let parse = |text: Option<&Source>| serde_json::from_str(&text?.text).ok();
        let is_manifest = self.file == path::join(&package.dir, MANIFEST);
        is_manifest.then(|| Some([parse(self.texts[0])?, parse(self.texts[1])?]))?
    }
}

impl Survey {
    pub fn unfollowed_step(&self, change: &Change) -> Option<Gap> {
        let package = self.discovery.packages.get(self.package_of(change.file))?;
        let stale = |message: String| Gap::new(change.file, GapReason::StaleOutput, message);
        let renamed =
            self.renaming(package, change).map(|it| Gap::new(change.file, GapReason::DependenciesChanged, it));
        renamed
            .or_else(|| self.new_recipe(package, change).map(stale))
            .or_else(|| self.outdated_copy(package, change).map(stale))
            .or_else(|| outdated_types(package, change).map(stale))
    }

    fn renaming(&self, package: &Package, change: &Change) -> Option<String> {
        let [before, after] = change.manifests(package)?;
        let old = before["name"].as_str().filter(|_| before["name"] != after["name"])?;
        let is_imported =
            self.users().get(&*package.dir).is_some_and(|users| users.iter().any(|it| *it != package.dir));
        let is_listed = self.discovery.packages.values().any(|it| it.dependencies().any(|name| name == old));
        (is_imported || is_listed)
            .then(|| format!("it renames {old}, which was checked as it is installed: install, and check again"))
    }

    /// A bundler is taken to write what the manifest promises. Once either is changed, nothing shows that it still does.
    fn new_recipe(&self, package: &Package, change: &Change) -> Option<String> {
        let recipe = |manifest: &Value| {
            let builds = Package { dir: String::new(), manifest: manifest.clone() }.build_commands();
            let fields = RESOLUTION_FIELDS.iter().chain(&["type", "source", "tsup", "tsdown"]);
            (builds, fields.map(|field| manifest[field].to_string()).collect::<Vec<_>>())
        };
        let changes_recipe = match change.manifests(package) {
            Some([before, after]) => recipe(&before) != recipe(&after),
            None => path::below(&package.dir, change.file)
                .is_some_and(|it| is_bundler_config(it, &package.build_commands())),
        };
        let bundled = self.builds.values().filter(|it| it.package == package.dir && it.layout != Layout::Configured);
        let mut folders =
            bundled.flat_map(|build| &build.folders).chain(self.untold.get(&package.dir).into_iter().flatten());
        let is_read = |folder: &&String| {
            let areas: Vec<_> = self.areas_where(|dir, kind| kind != Kind::Tools && is_within(folder, dir)).collect();
            self.readers.values().any(|reader| areas.iter().any(|area| reader.needs.contains(area)))
        };
        let shown = path::relative(&self.choice.top, folders.find(|it| changes_recipe && is_read(it))?);
        Some(format!(
            "it changes how {shown} is bundled, and no bundler was run: build this package, and check its users"
        ))
    }

    fn outdated_copy(&self, package: &Package, change: &Change) -> Option<String> {
        let name = package.name().filter(|name| self.copied.contains(*name))?;
        (is_followed(change.file) && !is_test(&path::relative(&package.dir, change.file)))
            .then(|| format!("other packages read an installed copy of {name}: install, and check those"))
    }
}

/// Generators of routes and the like go by which files there are. An edit to one shows through the types that import it.
fn outdated_types(package: &Package, change: &Change) -> Option<String> {
    let comes_or_goes = change.texts.iter().any(Option::is_none);
    if !comes_or_goes || !is_followed(change.file) || is_test(&path::relative(&package.dir, change.file)) {
        return None;
    }
    let commands = package.commands(checks_types);
    let (command, word) = commands.iter().find_map(|command| {
        let word = command.arguments.first()?;
        matches!(&**word, "typegen" | "generate" | "sync" | "prepare").then_some((command, word))
    })?;
    Some(format!(
        "the types that `{} {word}` writes were not made again for it: run that, and check again",
        command.program
    ))
}
