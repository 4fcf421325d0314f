//! Which checkers judge a session, and how several of them appear to the engine as one.

mod choice;
mod mixed;

pub use choice::{Opening, Target};
pub use mixed::Mixed;
