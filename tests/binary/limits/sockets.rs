//! The gateway's limits.

use futures_util::SinkExt;
use serde_json::json;
use tokio_tungstenite::{
    client_async,
    tungstenite::{Error, Message},
};

use super::SHORT_TIMEOUT;
use crate::harness::{Socket, TestApp, Wire, eventually, until};

/// Two players in one room, with nothing left to read.
async fn walker_and_watcher(app: &TestApp) -> (Socket, Socket) {
    let (mut walker, _) = app.visitor.sign_up().await.join("hall").await;
    let (watcher, _) = app.visitor.sign_up().await.join("hall").await;
    walker.expect("joined").await;
    (walker, watcher)
}

#[tokio::test]
async fn a_socket_beyond_the_limit_is_refused_until_another_closes() {
    let app = TestApp::with(&[("WARDROBE_MAX_SOCKETS", "2")]).await;
    let (first, _second) = walker_and_watcher(&app).await;
    let Err(Error::Http(refusal)) = Socket::try_open(&app.visitor).await else {
        panic!("a third socket opened")
    };
    assert_eq!((refusal.status().as_u16(), refusal.headers().contains_key("retry-after")), (503, true));

    drop(first);
    eventually("there is a place", async || Socket::try_open(&app.visitor).await.ok()).await;
}

#[tokio::test]
async fn a_full_room_takes_nobody_new_but_lets_its_players_reconnect() {
    let app = TestApp::with(&[("WARDROBE_MAX_ROOM_PLAYERS", "2")]).await;
    let (ann, bob, late) = tokio::join!(app.visitor.sign_up(), app.visitor.sign_up(), app.visitor.sign_up());
    let (first, _second) = (ann.join("hall").await, bob.join("hall").await);

    late.knock("hall", json!({})).await.expect_error("room_full", true).await;
    late.join("garden").await;
    let (mut again, _) = bob.join("hall").await;

    drop(first);
    assert_eq!(again.expect("left").await["id"], ann.id);
    late.join("hall").await;
}

#[tokio::test]
async fn a_message_may_be_as_large_as_the_limit_and_no_larger() {
    let app = TestApp::with(&[("WARDROBE_MAX_MESSAGE_BYTES", "1000")]).await;
    let (mut walker, mut watcher) = walker_and_watcher(&app).await;
    let step = json!({"type": "move", "x": 1, "y": 1, "direction": "up", "moving": true}).to_string();

    walker.stream.send(Message::text(format!("{step:1000}"))).await.unwrap();
    watcher.expect("moved").await;
    walker.stream.send(Message::text(format!("{step:1001}"))).await.unwrap();
    assert!(walker.expect_error("bad_message", false).await["detail"].to_string().contains("1000 bytes"));
    watcher.expect("left").await;
}

#[tokio::test]
async fn a_client_may_send_five_seconds_worth_of_messages_at_once_and_no_flood() {
    let app = TestApp::with(&[("WARDROBE_MESSAGES_PER_SECOND", "2")]).await;
    let (mut walker, mut watcher) = walker_and_watcher(&app).await;
    // The join was the first of ten.
    for x in 2..=10 {
        walker.move_to(x, 0).await;
    }
    while watcher.expect("moved").await["users"][0]["x"] != 10 {}

    for x in 0..100 {
        walker.move_to(x, 1).await;
    }
    walker.expect_error("rate_limited", true).await;
    watcher.skip_to("left").await;
}

#[tokio::test]
async fn a_socket_must_join_in_time() {
    let app = TestApp::with(&[("WARDROBE_JOIN_TIMEOUT", SHORT_TIMEOUT)]).await;
    let (mut walker, mut watcher) = walker_and_watcher(&app).await;
    Socket::open(&app.visitor).await.expect_error("join_timeout", true).await;
    walker.move_to(1, 1).await;
    watcher.expect("moved").await;
}

#[tokio::test]
async fn a_socket_that_answers_no_ping_is_dropped_and_a_quiet_one_that_does_stays() {
    let app = TestApp::with(&[("WARDROBE_IDLE_TIMEOUT", SHORT_TIMEOUT)]).await;
    let (quiet, dead) = (app.visitor.sign_up().await, app.visitor.sign_up().await);
    let (mut watcher, _) = quiet.join("hall").await;

    // A socket answers pings only while it is being read.
    let (left, _unread) = tokio::join!(watcher.skip_to("left"), dead.join("hall"));
    assert_eq!(left["id"], dead.id);
    let (joined, _again) = tokio::join!(watcher.expect("joined"), dead.join("hall"));
    assert_eq!(joined["user"]["id"], dead.id);
}

#[tokio::test]
async fn a_client_that_does_not_read_is_dropped_while_one_that_does_gets_everything() {
    let app =
        TestApp::with(&[("WARDROBE_MAX_BACKLOG_BYTES", "8000"), ("WARDROBE_IDLE_TIMEOUT", "3600")]).await;
    let (slow, restless) = (app.visitor.sign_up().await, app.visitor.sign_up().await);
    let (mut watcher, _) = app.visitor.sign_up().await.join("hall").await;
    let Wire(connection) = Wire::narrow(app.server.address).await;
    let (stream, _) = client_async("ws://acme.localhost/api/v1/gateway", connection).await.unwrap();
    let mut unread = Socket { stream };
    unread.send(json!({"type": "join", "token": slow.token, "room": "hall", "name": "Slow"})).await;
    assert_eq!(watcher.expect("joined").await["user"]["id"], slow.id);

    let mut connection = None;
    until("the slow client leaves", async || {
        for _ in 0..10 {
            connection.replace(restless.join_with("hall", json!({"name": "鳥".repeat(100)})).await);
            let news = watcher.receive().await.unwrap();
            if news == json!({"type": "left", "id": slow.id}) {
                return true;
            }
            assert_eq!(news["user"]["id"], restless.id);
        }
        false
    })
    .await;
    assert_eq!(watcher.expect("joined").await["user"]["id"], restless.id);
}
