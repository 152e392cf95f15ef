//! Waiting for conditions. The deadline only turns a hang into a failure.

use std::time::Duration;

use tokio::time::{sleep, timeout};

pub(crate) const DEADLINE: Duration = Duration::from_secs(60);

pub(crate) async fn in_time<T>(what: &str, work: impl Future<Output = T>) -> T {
    timeout(DEADLINE, work).await.unwrap_or_else(|_| panic!("gave up waiting: {what}"))
}

/// Asks again and again until there is a value.
pub(crate) async fn eventually<T>(what: &str, mut attempt: impl AsyncFnMut() -> Option<T>) -> T {
    in_time(what, async {
        loop {
            match attempt().await {
                Some(value) => return value,
                None => sleep(Duration::from_millis(15)).await,
            }
        }
    })
    .await
}

pub(crate) async fn until(what: &str, mut condition: impl AsyncFnMut() -> bool) {
    eventually(what, async || condition().await.then_some(())).await;
}
