//! The log's copy in JetStream, and life without NATS.

use async_nats::jetstream::{self, message::StreamMessage};
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};

use super::{Cluster, assert_converges, retrying};
use crate::harness::{eventually, sheets, text, texture_ids, until};

/// Waits for the stream to hold every event but housekeeping, checks that each is there once and in the log's
/// order, and gives the messages.
pub(super) async fn until_complete(cluster: &Cluster) -> Vec<StreamMessage> {
    let events = "select event_id::text from eventstore.events join eventstore.stream_events using (event_id)
        where stream_id = 0 and event_type <> 'InstallationCreated' order by stream_version";
    let ids: Vec<String> = cluster.installation.column(events).await;
    let jetstream = jetstream::new(cluster.nats.client().await);
    let relayed = eventually("the relay catches up", async || {
        let relayed = jetstream.get_stream("WARDROBE").await.ok()?;
        (relayed.cached_info().state.messages >= ids.len() as u64).then_some(relayed)
    })
    .await;
    let sequences = stream::iter(1..=relayed.cached_info().state.last_sequence);
    let messages = sequences.map(|sequence| relayed.get_raw_message(sequence)).buffered(16);
    let messages: Vec<_> = messages.map(Result::unwrap).collect().await;
    let message_ids = messages.iter().map(|message| message.headers.get("Nats-Msg-Id").unwrap().as_str());
    assert_eq!(Vec::from_iter(message_ids), ids);
    messages
}

fn payload(message: &StreamMessage) -> Value {
    serde_json::from_slice(&message.payload).unwrap()
}

#[tokio::test]
async fn events_are_relayed_in_order_by_tenant_and_type_without_key_hashes() {
    let cluster = Cluster::start().await;
    let (_server, visitor) = cluster.serve("command").await;
    let crown = visitor.bearing(&cluster.tenant.key).upload("hat", "Crown", sheets::numbered(1)).await;
    let player = visitor.sign_up().await;
    player.wear(&["body-1", &crown.id]).await.ok();

    let messages = until_complete(&cluster).await;
    assert_eq!(messages[0].subject.as_str(), "wardrobe.events.all.BuiltInSheetPublished");
    let last = &messages[messages.len() - 4..];
    assert_eq!(
        Vec::from_iter(last.iter().map(|message| message.subject.to_string())),
        ["AdminKeyCreated", "TextureAdded", "AccountCreated", "AvatarChanged"]
            .map(|name| format!("wardrobe.events.{}.{name}", cluster.tenant.id)),
    );
    let change = payload(&last[3]);
    assert_eq!(text(&change["id"]), last[3].headers.get("Nats-Msg-Id").unwrap().as_str());
    assert_eq!((&change["tenant"], &change["subject"]), (&json!(cluster.tenant.id), &json!(player.id)));
    assert_eq!(change["position"], player.last_position());
    assert_eq!(change["data"]["to"]["textures"], json!(["body-1", crown.id]));

    let hash = sheets::sha256(cluster.tenant.key.as_bytes());
    let stored = format!("select count(*) from eventstore.events where data::text like '%{hash}%'");
    assert_eq!(cluster.installation.number(&stored).await, 1);
    assert!(!messages.iter().any(|message| payload(message).to_string().contains(&hash)));
}

#[tokio::test]
async fn writes_and_reads_go_on_while_nats_is_down_or_wiped_and_the_relay_catches_up() {
    let mut cluster = Cluster::start().await;
    let ((_command, visitor), (query, _)) = tokio::join!(cluster.serve("command"), cluster.serve("query"));
    let admin = visitor.bearing(&cluster.tenant.key);
    until_complete(&cluster).await;

    for (number, is_wiped) in [(1, false), (2, true)] {
        if is_wiped {
            cluster.nats.wipe();
        } else {
            cluster.nats.stop();
        }
        let (hat, player) =
            (admin.upload("hat", "Hat", sheets::numbered(number)).await, visitor.sign_up().await);
        player.wear(&["body-1", &hat.id]).await.ok();

        let unaware = visitor.via(query.address).forgetting_writes();
        until("the catalogue shows the hat", async || unaware.offered().await.contains(&hat.id)).await;
        let me = retrying(async || player.via(query.address).get("/api/v1/me").await).await.ok();
        assert_eq!(texture_ids(&me["avatar"]), ["body-1", &hat.id]);
        until("readiness warns of it", async || {
            unaware.get("/readyz").await.ok()["warnings"] == json!(["NATS is not connected"])
        })
        .await;

        cluster.nats.restart().await;
        until_complete(&cluster).await;
    }
    assert_converges(&cluster.installation).await;
}

#[tokio::test]
async fn a_process_starts_while_nats_is_down_and_relays_once_it_is_up() {
    let mut cluster = Cluster::start().await;
    cluster.projector.kill();
    cluster.nats.wipe();
    let (_server, visitor) = cluster.serve("command,projector").await;
    let player = visitor.sign_up().await;

    cluster.nats.restart().await;
    assert_eq!(payload(until_complete(&cluster).await.last().unwrap())["subject"], player.id);
}

#[tokio::test]
async fn a_deleted_stream_is_filled_again_without_waiting_for_a_write() {
    let cluster = Cluster::start().await;
    let before = until_complete(&cluster).await.len();
    jetstream::new(cluster.nats.client().await).delete_stream("WARDROBE").await.unwrap();
    assert_eq!(until_complete(&cluster).await.len(), before);
}
