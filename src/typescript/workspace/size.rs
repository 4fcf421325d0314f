//! How much code some tsconfigs list, by the sizes of their files.

use super::tsconfig::Tsconfig;
use crate::base::path::{self, FilePath};
use crate::vfs::{Met, Snapshot, Visitor, walk};

/// It looks no further than `most_bytes`, so a large project costs no more than a small one.
pub fn lists_at_most<'c>(disk: &Snapshot, configs: impl Iterator<Item = &'c FilePath>, most_bytes: usize) -> bool {
    let mut bytes_left = Some(most_bytes as u64);
    for config in configs {
        let config = Tsconfig::read(disk, config);
        let mut scale = Scale { disk, config: &config, bytes_left: &mut bytes_left };
        config.paths("files").iter().for_each(|file| scale.weigh(file));
        for dir in config.included_folders() {
            walk(disk, dir, dir, &mut scale);
        }
    }
    bytes_left.is_some()
}

struct Scale<'a> {
    disk: &'a Snapshot,
    config: &'a Tsconfig,
    bytes_left: &'a mut Option<u64>,
}

impl Scale<'_> {
    fn weigh(&mut self, file: &str) {
        let size = || self.disk.peek_stamp(file).map_or(0, |stamp| stamp.size);
        *self.bytes_left = self.bytes_left.and_then(|left| left.checked_sub(size()));
    }
}

impl Visitor for Scale<'_> {
    fn file(&mut self, file: Met) {
        if self.config.includes(file.path) {
            self.weigh(file.path);
        }
    }

    fn folder(&mut self, Met { path, .. }: Met) -> bool {
        let is_link = || self.disk.peek(path).0 != path;
        self.bytes_left.is_some()
            && path::basename(path) != "node_modules"
            && self.config.could_list_in(path)
            && !is_link()
    }
}
