//! A player and an admin who keep using every view, and fail the test on any wrong or partial answer.

use std::time::Duration;

use serde_json::json;
use tokio::sync::watch;
use tokio_util::task::AbortOnDropHandle;

use crate::harness::{TestApp, in_time, sheets, texture_ids};

pub(super) struct Traffic {
    rounds: watch::Receiver<u32>,
    task: AbortOnDropHandle<()>,
}

impl Traffic {
    pub(super) async fn start(app: &TestApp) -> Self {
        let crown = app.admin.upload("hat", "Crown", sheets::numbered(0)).await;
        let (admin, visitor) = (app.admin.clone(), app.visitor.clone());
        let (finished, rounds) = watch::channel(0);
        let task = tokio::spawn(async move {
            for round in 1.. {
                let player = visitor.sign_up().await;
                player.choose(json!({"textures": ["body-2", crown.id]})).await.ok();
                let cap = admin.upload("hat", "Cap", sheets::numbered(round)).await;

                assert_eq!(texture_ids(&player.me().await["avatar"]), ["body-2", &crown.id]);
                let offered = visitor.offered().await;
                assert!([&crown.id, &cap.id, "hat-1"].iter().all(|id| offered.iter().any(|it| it == id)));
                let audit = admin.get("/api/v1/admin/audit?type=TextureAdded&limit=1000").await.ok();
                assert_eq!(audit["entries"].as_array().unwrap().len() as u32, round + 1);

                if finished.send(round).is_err() {
                    return;
                }
                // Stays within the rate limits, and leaves the processor to other tests.
                tokio::time::sleep(Duration::from_millis(50)).await;
            }
        });
        Self { rounds, task: AbortOnDropHandle::new(task) }
    }

    /// Waits for a round that starts after this call to end well.
    pub(super) async fn flows(&mut self) {
        let now = *self.rounds.borrow();
        let later = self.rounds.wait_for(|&round| round >= now + 2);
        in_time("traffic flows", later).await.expect("a request failed");
    }

    pub(super) async fn finish(mut self) {
        self.flows().await;
        drop(self.rounds);
        self.task.await.expect("a request failed");
    }
}
