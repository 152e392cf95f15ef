//! Twenty writers on one stream, through two processes. Conflicts are settled inside.

use std::collections::BTreeSet;

use futures_util::future::join_all;

use super::TOKEN_SECRET;
use crate::harness::{Client, Response, Server, TestApp, sheets, texture_ids};

const WRITERS: usize = 20;

struct Racetrack {
    app: TestApp,
    second: Server,
}

impl Racetrack {
    async fn new() -> Self {
        let app = TestApp::with(&[TOKEN_SECRET]).await;
        let second = app.installation.serve_roles("command").await;
        second.visitor(&app.tenant).await;
        Self { app, second }
    }

    async fn race(&self, client: &Client, write: impl AsyncFn(Client, usize) -> Response) -> Vec<Response> {
        let addresses = [self.app.server.address, self.second.address];
        join_all((0..WRITERS).map(|writer| write(client.via(addresses[writer % 2]), writer))).await
    }
}

#[tokio::test]
async fn racing_uploads_all_succeed_at_consecutive_positions() {
    let track = Racetrack::new().await;
    let TestApp { installation, admin, .. } = &track.app;
    let head = installation.head().await;

    let query = [("part", "hat"), ("collection", "Race"), ("name", "Hat")];
    let answers =
        track.race(admin, async |admin, n| admin.try_upload(&query, sheets::numbered(n as u32)).await).await;

    let positions: BTreeSet<_> = answers.into_iter().map(|answer| answer.expect(201).position()).collect();
    assert_eq!(positions, (head + 1..=head + WRITERS as i64).collect());
    assert_eq!(installation.count_events("TextureAdded").await, WRITERS as i64);
    assert_eq!(admin.offered().await.len(), 28 + WRITERS);
}

#[tokio::test]
async fn racing_changes_of_one_avatar_are_all_stored_and_the_last_is_worn() {
    let track = Racetrack::new().await;
    let player = track.app.visitor.sign_up().await;

    let outfit = |n: usize| [format!("body-{}", n % 5 + 1), format!("hair-{}", n / 5 + 1)];
    let answers =
        track.race(&player, async |player, n| player.wear(&[&outfit(n)[0], &outfit(n)[1]]).await).await;

    let last = answers.into_iter().map(|answer| answer.expect(200)).max_by_key(Response::position).unwrap();
    assert_eq!(track.app.installation.count_events("AvatarChanged").await, WRITERS as i64);
    assert_eq!(texture_ids(&player.me().await["avatar"]), texture_ids(&last.json()));
}

#[tokio::test]
async fn of_racing_deletions_exactly_one_succeeds() {
    let track = Racetrack::new().await;
    let crown = track.app.admin.upload("hat", "Crown", sheets::numbered(1)).await;

    let answers = track.race(&track.app.admin, async |admin, _| admin.delete_texture(&crown.id).await).await;

    let with_status = |status| answers.iter().filter(|answer| answer.status == status).count();
    assert_eq!((with_status(204), with_status(404)), (1, WRITERS - 1));
    assert_eq!(track.app.installation.count_events("TextureDeleted").await, 1);
}
