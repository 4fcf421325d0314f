//! Bounds the work for one candidate, so that no patch can take more than a few seconds.

use std::cell::Cell;

use crate::base::error::{Error, Result};

/// A step is about one comparison of two lines.
const MOST_STEPS: usize = 200_000_000;

#[derive(Default)]
pub struct Budget {
    spent: Cell<usize>,
}

impl Budget {
    pub fn spend(&self, steps: usize) -> Result<()> {
        self.spent.set(self.spent.get() + steps);
        if self.spent.get() > MOST_STEPS {
            return Err(Error::TooLarge(
                "the patch has too many parts for files of this size: send whole `files` instead".into(),
            ));
        }
        Ok(())
    }
}
