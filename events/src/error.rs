use std::sync::Arc;

use crate::Position;

/// Why the database could not do what was asked. Cloneable, since a whole batch shares one failure.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Database(Arc<sqlx::Error>),
    #[error("the database did not answer in time")]
    Timeout,
    #[error("too many requests are waiting for the database")]
    Overloaded,
    #[error(transparent)]
    Unreadable(#[from] Unreadable),
}

/// An event in one of our streams that this release does not understand.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error(
    "the event at position {position} cannot be read ({reason}); \
     upgrade Wardrobe, or give the event up with `wardrobe skip-event {position}`"
)]
pub struct Unreadable {
    pub position: Position,
    pub reason: String,
}

impl Error {
    /// Whether PostgreSQL answered with a SQLSTATE that starts with `prefix`.
    pub fn has_code(&self, prefix: &str) -> bool {
        let Self::Database(error) = self else { return false };
        error.as_database_error().and_then(|error| error.code()).is_some_and(|code| code.starts_with(prefix))
    }

    /// The data was at fault, so trying again cannot help.
    pub fn is_bad_data(&self) -> bool {
        self.has_code("22")
    }

    pub fn is_lock_timeout(&self) -> bool {
        self.has_code("55P03")
    }

    pub fn is_missing_table(&self) -> bool {
        self.has_code("42P01")
    }
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        Self::Database(error.into())
    }
}
