//! A snapshot is a value: it keeps its answers, and knows how it differs from another.

use veredicto::base::source::Source;
use veredicto::vfs::{Disk, Entry, Overlay, Snapshot};

use crate::memory::{FORBIDDEN, Memory};

fn workspace() -> (Memory, Snapshot) {
    let disk = Memory::default();
    disk.put("/w/core/a", "one");
    disk.put("/w/modules/core", "->../core");
    disk.put("/w/loop", "->loop");
    (disk.clone(), Snapshot::of(disk))
}

fn overlay(file: &str, text: Option<&str>) -> Overlay {
    [(file.into(), text.map(Source::new))].into()
}

fn text(snapshot: &Snapshot, file: &str) -> Option<String> {
    snapshot.read(file).map(|source| source.text.to_string())
}

#[test]
fn an_overlay_shows_through_links_and_leaves_its_parent_alone() {
    let (_, disk) = workspace();
    let changed = disk.with_overlay(overlay("/w/core/a", None)).with_overlay(overlay("/w/core/new/b", Some("two")));
    assert_eq!(text(&changed, "/w/modules/core/new/b").unwrap(), "two");
    let children = changed.children("/w/modules/core");
    assert_eq!((children.files, children.folders), (vec![], vec!["new".to_owned()]));
    assert_eq!(changed.locate("/w/loop/x").1, Entry::Missing);
    assert_eq!(disk.children("/w/core").files, ["a"]);
}

#[test]
fn an_old_snapshot_keeps_its_answers_after_the_disk_has_moved_on() {
    let (files, old) = workspace();
    text(&old, "/w/modules/core/a");
    old.children("/w/core");
    assert_eq!(old.aliases("/w/core/a"), ["/w/core/a", "/w/modules/core/a"]);
    files.put("/w/core/a", "two");
    files.put("/w/core/b", "new");
    let new = old.newer_disk().expect("the stamps are equal, and too recent to trust");
    assert_eq!([text(&old, "/w/core/a"), text(&old, "/w/core/b")], [Some("one".into()), None]);
    assert_eq!([text(&new, "/w/core/a"), text(&new, "/w/core/b")], [Some("two".into()), Some("new".into())]);
    let changes = new.changes_since(&old);
    assert_eq!((changes.edited, changes.created), (["/w/core/a".into()].into(), ["/w/core/b".into()].into()));
    assert!(new.newer_disk().is_none());
}

#[test]
fn a_failed_look_up_is_swept_too() {
    let (files, disk) = workspace();
    disk.locate("/w/core/b");
    files.put("/w/core/c", "");
    assert!(disk.newer_disk().is_none());
    files.put("/w/core/b", "");
    assert!(disk.newer_disk().is_some() && disk.was_looked_up("/w/core/b"));
}

#[test]
fn what_only_an_overlay_reads_is_in_its_own_read_set() {
    let (files, disk) = workspace();
    let candidate = disk.with_overlay(overlay("/w/b", Some("")));
    text(&candidate, "/w/core/a");
    assert!(candidate.overlay_reads_hold() && !disk.was_read("/w/core/a"));
    files.put("/w/core/a", "two");
    assert!(!candidate.overlay_reads_hold() && disk.newer_disk().is_none());
    assert_eq!(text(&disk.with_overlay(overlay("/w/b", Some(""))), "/w/core/a").unwrap(), "two");
}

#[test]
fn a_folder_that_takes_the_name_of_a_file_changes_the_layout() {
    let (files, old) = workspace();
    old.children("/w/core");
    files.remove("/w/core/a");
    files.put("/w/core/a/inner", "");
    assert!(old.newer_disk().unwrap().changes_since(&old).layout_changed);
}

#[test]
fn a_file_that_cannot_be_read_is_not_missing() {
    let (files, disk) = workspace();
    files.put("/w/core/a", FORBIDDEN);
    assert_eq!((text(&disk, "/w/core/a"), disk.locate("/w/core/a").1), (None, Entry::File));
    assert_eq!(disk.unreadable().into_keys().collect::<Vec<_>>(), ["/w/core/a".into()]);
    files.put("/w/core/a", "one");
    assert!(disk.newer_disk().unwrap().unreadable().is_empty());
}

#[test]
#[allow(clippy::disallowed_methods)]
fn a_text_is_known_to_be_on_the_disk_only_while_its_old_stamp_holds() {
    let folder = tempfile::tempdir().unwrap();
    let file = veredicto::base::path::from_native(&folder.path().canonicalize().unwrap().join("a"));
    std::fs::write(&file, "one").unwrap();
    std::thread::sleep(std::time::Duration::from_millis(150));
    let disk = Snapshot::of(Disk);
    text(&disk, &file);
    assert!(disk.is_unwritten_since_read(&file));
    assert!(!disk.with_overlay(overlay(&file, Some("two"))).is_unwritten_since_read(&file));
    std::fs::write(&file, "one").unwrap();
    assert!(!disk.is_unwritten_since_read(&file));

    let (_, just_written) = workspace();
    text(&just_written, "/w/core/a");
    assert!(!just_written.is_unwritten_since_read("/w/core/a"));
}
