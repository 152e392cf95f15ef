//! What the HTTP roles share: the tenant, the caller, problem details, and the shapes that clients see.

pub mod auth;
pub mod edge;
pub mod extract;
pub mod headers;
mod limits;
mod problem;
pub mod shapes;
mod sheet_name;
mod site;

use wardrobe_events::Log;
use wardrobe_storage::Store;
use wardrobe_views::Views;

pub use limits::Limits;
pub use problem::{Problem, ProblemDetails};
pub use sheet_name::{Recolouring, SheetName};
pub use site::{POSITION, Site};

/// What every role's routes work with.
pub struct Services {
    pub log: Log,
    pub views: Views,
    pub store: Store,
    pub tokens: auth::Tokens,
    pub issuers: auth::Issuers,
    pub limits: Limits,
    /// The slug of the tenant that unknown hosts reach.
    pub default_tenant: Option<String>,
}

/// The state of a role's router. The extractors work with any.
pub trait Role: Send + Sync {
    /// Whether its answers come from the views, and so must wait for a `Wardrobe-Position`.
    const READS_VIEWS: bool;

    fn services(&self) -> &Services;
}
