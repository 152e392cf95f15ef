//! `Wardrobe-Position`: reading one's own writes.

use serde_json::json;

use super::TOKEN_SECRET;
use crate::harness::{Installation, TestApp, sheets, texture_ids, until};

#[tokio::test]
async fn a_write_answers_with_its_place_in_the_log() {
    let app = TestApp::start().await;
    let crown = app.admin.upload("hat", "Crown", sheets::numbered(1)).await;
    assert_eq!(crown.position, app.installation.head().await);

    let player = app.visitor.sign_up().await;
    assert_eq!(player.last_position(), crown.position + 1);
    assert_eq!(player.wear(&["body-2"]).await.position(), crown.position + 2);
    assert_eq!(app.admin.delete_texture(&crown.id).await.position(), crown.position + 3);
}

#[tokio::test]
async fn a_position_beyond_the_log_is_ignored_and_a_malformed_one_is_refused() {
    let app = TestApp::start().await;
    let read_at =
        async |position| app.visitor.with_header("wardrobe-position", position).get("/api/v1/avatars").await;

    for position in ["0", "1000000", "99999999999999999999999"] {
        read_at(position).await.expect(200);
    }
    for position in ["soon", "-1", "1.5"] {
        read_at(position).await.problem(400, "invalid_parameter").naming(position);
    }
}

#[tokio::test]
async fn a_read_is_as_fresh_as_the_position_it_sends_or_gets_503() {
    let installation = Installation::new().await.with_all(&[TOKEN_SECRET]);
    let (server, mut projector) = tokio::join!(
        installation.serve_roles("command,query,gateway"),
        installation.serve_roles("projector")
    );
    let player = server.visitor(&installation.create_tenant("acme").await).await.sign_up().await;
    until("the account is projected", async || player.get("/api/v1/me").await.status == 200).await;

    projector.terminate().await.success();
    player.wear(&["body-5"]).await.expect(200);
    let (read, mut socket) = tokio::join!(player.get("/api/v1/me"), player.knock("lobby", json!({})));
    assert!(read.problem(503, "views_behind").header("retry-after").parse::<u32>().is_ok());
    socket.expect_error("unavailable", true).await;
    assert_eq!(player.forgetting_writes().me().await["avatar"]["isFallback"], true);

    projector.restart().await;
    until("the views catch up", async || player.get("/api/v1/me").await.status != 503).await;
    assert_eq!(texture_ids(&player.me().await["avatar"]), ["body-5"]);
}
