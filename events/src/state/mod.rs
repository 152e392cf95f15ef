//! What each kind of stream amounts to.

mod account;
mod inventory;
mod registry;
mod tenant;

use wardrobe_avatar::BuiltIns;

use crate::{Event, Recorded};

pub use account::Account;
pub use inventory::{Inventory, TextureRecord, TextureStatus};
pub use registry::{Registration, Registry};
pub use tenant::{AdminKey, TenantState};

/// A state that starts as its default and takes in its stream's events in order.
pub trait Fold: Default + Clone + Send + Sync + 'static {
    fn evolve(&mut self, recorded: &Recorded);
}

impl Fold for BuiltIns {
    fn evolve(&mut self, recorded: &Recorded) {
        if let Event::BuiltInSheetPublished(sheet) = &recorded.event {
            self.publish(sheet);
        }
    }
}
