//! Operators' work on the log and the object store together.

mod archive;
mod backup;
mod gc;
mod restore;
mod sheets;

pub use backup::{BackedUp, backup};
pub use gc::{Collected, gc};
pub use restore::{Archive, STAND_ASIDE};
pub use sheets::{ObjectFault, check_objects};
