//! PostgreSQL's advisory locks, by which processes take turns. A lock ends with its connection.

use sqlx::{Connection, PgConnection, Postgres, Transaction};

use crate::{Database, Error, bounded};

/// "WRDB", to keep clear of other programs' locks.
const NAMESPACE: i32 = 0x5752_4442;

/// The numbers are shared with other releases, so they never change.
#[derive(Debug, Clone, Copy)]
pub enum Lock {
    Migration = 1,
    /// Shared by whoever needs objects that the log may not name; exclusive for `gc`.
    Objects = 2,
    /// Held by the one projector that is not standing by.
    Projector = 3,
    /// Held while views are built in scratch space.
    Rebuild = 4,
    /// Shared by running servers; exclusive for `restore`.
    Serving = 5,
}

impl Lock {
    /// Waits as long as the connection's `lock_timeout` allows.
    pub async fn take(self, connection: &mut PgConnection) -> Result<(), Error> {
        self.call("select pg_advisory_lock($1, $2)", connection).await
    }

    pub async fn share(self, connection: &mut PgConnection) -> Result<(), Error> {
        self.call("select pg_advisory_lock_shared($1, $2)", connection).await
    }

    pub async fn release(self, connection: &mut PgConnection) -> Result<(), Error> {
        self.call("select pg_advisory_unlock($1, $2)", connection).await
    }

    pub async fn try_take(self, connection: &mut PgConnection) -> Result<bool, Error> {
        self.ask("select pg_try_advisory_lock($1, $2)", connection).await
    }

    pub async fn is_held(self, connection: &mut PgConnection) -> Result<bool, Error> {
        let held = "select exists (
            select from pg_locks join pg_database on pg_database.oid = database
            where locktype = 'advisory' and datname = current_database() and granted
              and classid::bigint = $1 and objid::bigint = $2)";
        self.ask(held, connection).await
    }

    async fn call(self, sql: &'static str, connection: &mut PgConnection) -> Result<(), Error> {
        sqlx::query(sql).bind(NAMESPACE).bind(self as i32).execute(connection).await?;
        Ok(())
    }

    async fn ask(self, sql: &'static str, connection: &mut PgConnection) -> Result<bool, Error> {
        bounded(sqlx::query_scalar(sql).bind(NAMESPACE).bind(self as i32).fetch_one(connection)).await
    }
}

/// Keeps `gc` out between storing an object and appending the event that names it. Ends when dropped.
pub struct Hold(Transaction<'static, Postgres>);

impl Database {
    pub async fn hold_objects(&self) -> Result<Hold, Error> {
        bounded(async {
            let mut transaction = self.holds.begin().await?;
            Lock::Objects.call("select pg_advisory_xact_lock_shared($1, $2)", &mut transaction).await?;
            Ok::<_, Error>(Hold(transaction))
        })
        .await
    }
}

impl Hold {
    /// Fails if the connection, and with it the lock, was lost meanwhile.
    pub async fn confirm(&mut self) -> Result<(), Error> {
        bounded(self.0.ping()).await
    }
}
