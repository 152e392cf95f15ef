//! The event vocabulary, the states that fold from it, the log that holds it, and the bus.

mod batch;
mod bus;
mod database;
mod error;
pub mod event;
mod ids;
mod lock;
mod log;
mod metadata;
pub mod objects;
mod recorded;
mod state;

pub use batch::{Batch, Batcher};
pub use bus::Bus;
pub use database::{Database, bounded};
pub use error::{Error, Unreadable};
pub use event::Event;
pub use ids::{AccountId, KeyId, Position, Stream, TenantId};
pub use lock::{Hold, Lock};
pub use log::{Loaded, Log, Moment, Page, read_page};
pub use metadata::{Actor, ActorKind, Answer, Idempotency, Metadata};
pub use recorded::Recorded;
pub use state::{
    Account, AdminKey, Fold, Inventory, Registration, Registry, TenantState, TextureRecord, TextureStatus,
};
