//! A server's sign to `wardrobe restore` that it is running, and its ear for being asked to stand aside.

use std::time::Duration;

use sqlx::{Acquire, postgres::PgListener};
use wardrobe_command::startup::Owner;
use wardrobe_events::{Error, Lock, Log};
use wardrobe_ops::STAND_ASIDE;

pub(super) struct Presence {
    log: Log,
    listener: PgListener,
}

impl Presence {
    /// Waits for a restore in progress.
    pub(super) async fn take(log: &Log) -> Result<Self, Error> {
        let mut listener = log.database().listen(STAND_ASIDE).await?;
        loop {
            match Lock::Serving.share(listener.acquire().await?).await {
                Err(error) if error.is_lock_timeout() => tracing::info!("waiting for a restore to finish"),
                outcome => return outcome.map(|()| Self { log: log.clone(), listener }),
            }
        }
    }

    /// Also returns if a restore happened while the connection, and with it the lock, was lost.
    pub(super) async fn until_asked_aside(&mut self) {
        let mut owner = Owner::of(&self.log).await.ok();
        while !matches!(self.listener.try_recv().await, Ok(Some(_))) {
            let now = loop {
                tokio::time::sleep(Duration::from_millis(500)).await;
                if let Ok(presence) = Self::take(&self.log).await
                    && let Ok(now) = Owner::of(&self.log).await
                {
                    *self = presence;
                    break now;
                }
            };
            if owner.replace(now).is_some_and(|before| before != now) {
                return;
            }
        }
    }
}
