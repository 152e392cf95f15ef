//! Connections to PostgreSQL, and the bound on how long anyone waits for it.

use std::time::Duration;

use sqlx::{
    AssertSqlSafe, ConnectOptions, Connection, Executor, PgConnection, PgPool,
    postgres::{PgConnectOptions, PgListener, PgPoolOptions},
};
use tokio::time::timeout;

use crate::{Error, Lock};

pub(crate) const PATIENCE: Duration = Duration::from_secs(3);

/// Gives up on a database that hangs, so that the caller can answer promptly.
pub async fn bounded<T>(work: impl Future<Output = Result<T, impl Into<Error>>>) -> Result<T, Error> {
    timeout(PATIENCE, work).await.map_err(|_| Error::Timeout)?.map_err(Into::into)
}

/// Cheap to clone. Nothing connects until it is needed.
#[derive(Clone)]
pub struct Database {
    pool: PgPool,
    /// Uploads keep a connection while they wait for the object store. They must not use up the readers'.
    pub(crate) holds: PgPool,
}

impl Database {
    pub fn new(options: PgConnectOptions) -> Self {
        let options = options.application_name("wardrobe").disable_statement_logging().options([
            ("lock_timeout", "2s"),
            ("idle_in_transaction_session_timeout", "30s"),
            ("client_min_messages", "warning"),
            // Past a million events, the planner would compile code and fork workers to read a handful.
            ("jit", "off"),
            ("max_parallel_workers_per_gather", "0"),
        ]);
        Self { pool: pool(options.clone(), 6), holds: pool(options, 10) }
    }

    /// For short statements, each wrapped in [`bounded`].
    pub fn pool(&self) -> &PgPool {
        &self.pool
    }

    /// A connection of one's own, after running `settings` on it.
    pub async fn connect(&self, settings: &str) -> Result<PgConnection, Error> {
        bounded(async {
            let mut connection = self.pool.connect_options().connect().await?;
            connection.execute(AssertSqlSafe(settings)).await?;
            Ok::<_, Error>(connection)
        })
        .await
    }

    /// A connection for work that may rightly take long.
    pub async fn connect_patiently(&self) -> Result<PgConnection, Error> {
        self.connect("set lock_timeout = 0; set idle_in_transaction_session_timeout = 0").await
    }

    /// A connection that hears `channel`. It misses whatever is sent while it reconnects.
    pub async fn listen(&self, channel: &str) -> Result<PgListener, Error> {
        bounded(async {
            let own = PgPoolOptions::new().max_connections(1).acquire_timeout(PATIENCE);
            let own = own.connect_lazy_with((*self.pool.connect_options()).clone());
            let mut listener = PgListener::connect_with(&own).await?;
            listener.listen(channel).await?;
            Ok::<_, Error>(listener)
        })
        .await
    }

    pub async fn is_installed(&self) -> Result<bool, Error> {
        let query = sqlx::query_scalar("select to_regclass('wardrobe._sqlx_migrations') is not null");
        bounded(query.fetch_one(&mut self.connect("").await?)).await
    }

    pub async fn migrate(&self) -> Result<(), Error> {
        let mut connection = self.connect_patiently().await?;
        Lock::Migration.take(&mut connection).await?;
        connection.execute("create schema if not exists wardrobe; set search_path = wardrobe").await?;
        let mut migrations = sqlx::migrate!("../migrations");
        // An older release must still start during a rollout.
        migrations.set_ignore_missing(true);
        migrations.run_direct(None, &mut connection, false).await.map_err(sqlx::Error::from)?;
        Ok(connection.close().await?)
    }
}

fn pool(options: PgConnectOptions, size: u32) -> PgPool {
    PgPoolOptions::new()
        .max_connections(size)
        .acquire_timeout(PATIENCE)
        .idle_timeout(Duration::from_secs(60))
        // Left to itself, the pool waits for ever on a connection whose server has gone silent.
        .after_release(|connection, _| {
            Box::pin(async {
                timeout(PATIENCE, connection.ping()).await.map_err(|_| sqlx::Error::PoolTimedOut)??;
                Ok(true)
            })
        })
        .connect_lazy_with(options)
}
