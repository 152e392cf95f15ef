//! `kill -9` of every role, again and again, under writes.

use std::{cell::Cell, collections::HashSet, net::SocketAddr};

use futures_util::future::join_all;
use reqwest::RequestBuilder;
use serde_json::json;

use super::{Cluster, assert_converges, relay, retrying};
use crate::harness::{Client, Response, eventually, sheets, text, texture_ids, until};

const ROLES: [&str; 4] = ["projector", "command", "query", "gateway"];
const ROUNDS: usize = 3;

/// What the writers and the killer share.
#[derive(Default)]
struct Traffic {
    /// None while it is dead.
    command: Cell<Option<SocketAddr>>,
    acknowledged: Cell<usize>,
    is_over: Cell<bool>,
}

impl Traffic {
    /// Sends a write until it is acknowledged.
    async fn write(&self, client: &Client, request: impl Fn(&Client) -> RequestBuilder) -> Response {
        let answer = eventually("a write is acknowledged", async || {
            let client = client.via(self.command.get()?);
            client.try_send(request(&client)).await.ok().filter(|answer| answer.status != 503)
        })
        .await;
        assert!(answer.status < 300, "{answer:?}");
        self.acknowledged.update(|count| count + 1);
        answer
    }

    /// Gives the new accounts' ids.
    async fn sign_ups(&self, visitor: &Client) -> Vec<String> {
        let mut ids = Vec::new();
        while !self.is_over.get() {
            let created =
                self.write(visitor, |client| client.request("POST", "/api/v1/auth/anonymous")).await;
            ids.push(text(&created.json()["user"]["id"]));
        }
        ids
    }

    /// Gives the bodies worn, in turn.
    async fn changes(&self, player: &Client) -> Vec<String> {
        let mut worn = Vec::new();
        while !self.is_over.get() {
            let body = format!("body-{}", worn.len() % 6 + 1);
            let choice = json!({"textures": [body]});
            self.write(player, |client| client.request("PUT", "/api/v1/me/avatar").json(&choice)).await;
            worn.push(body);
        }
        worn
    }

    /// Gives the new textures' ids.
    async fn uploads(&self, admin: &Client) -> Vec<String> {
        let mut ids = Vec::new();
        while !self.is_over.get() {
            let (admin, png) =
                (admin.with_header("idempotency-key", ids.len()), sheets::numbered(ids.len() as u32));
            let query = [("part", "hat"), ("collection", "Tests"), ("name", "Hat")];
            let created = self.write(&admin, |client| client.upload_request(&query, png.clone())).await;
            ids.push(text(&created.json()["id"]));
        }
        ids
    }
}

#[tokio::test]
async fn every_acknowledged_write_is_there_once_however_often_any_role_is_killed() {
    let mut cluster = Cluster::start().await;
    cluster.projector.kill();
    let installation = cluster.installation.with("WARDROBE_RATE_LIMITS", "off");
    let mut servers = join_all(ROLES.map(|role| installation.serve_roles(role))).await;
    let visitor = servers[1].visitor(&cluster.tenant).await;
    let (admin, player) = (visitor.bearing(&cluster.tenant.key), visitor.sign_up().await);

    let traffic = Traffic::default();
    traffic.command.set(Some(servers[1].address));
    let kill = async {
        for (index, role) in ROLES.into_iter().enumerate().cycle().take(ROLES.len() * ROUNDS) {
            let before = traffic.acknowledged.get();
            until("writes flow", async || traffic.acknowledged.get() >= before + 10).await;
            servers[index].kill();
            traffic.command.update(|address| address.filter(|_| role != "command"));
            servers[index] = installation.serve_roles(role).await;
            traffic.command.set(Some(servers[1].address));
        }
        traffic.is_over.set(true);
    };
    let ((), accounts, worn, textures) =
        tokio::join!(kill, traffic.sign_ups(&visitor), traffic.changes(&player), traffic.uploads(&admin));

    assert_converges(&installation).await;
    let logged = async |field: &str, event_type: &str| {
        let events = "eventstore.events join eventstore.stream_events using (event_id) where stream_id = 0";
        let query = format!("select data #>> '{{{field}}}' from {events} and event_type = '{event_type}'");
        installation.column::<String>(&format!("{query} order by stream_version")).await
    };
    assert_eq!(logged("id", "TextureAdded").await, textures);
    assert_eq!(logged("to,textures,0", "AvatarChanged").await, worn);
    // A sign-up whose answer was lost is in the log too, and nobody holds its token.
    let acknowledged: HashSet<_> = accounts.iter().collect();
    let mut created = logged("id", "AccountCreated").await;
    created.retain(|id| acknowledged.contains(id));
    assert_eq!(created, accounts);

    let reader = player.via(servers[2].address);
    let me = retrying(async || reader.get("/api/v1/me").await).await.ok();
    assert_eq!(texture_ids(&me["avatar"]), worn[worn.len() - 1..]);
    relay::until_complete(&cluster).await;
}
