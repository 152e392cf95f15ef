//! S3 is down, slow, or answers 503.

use serde_json::json;

use super::{assert_converges, assert_retryable};
use crate::harness::{Installation, Proxy, Response, S3, TestApp, sheets};

const ATTEMPTS: usize = 3;

async fn behind_a_proxy() -> (S3, Proxy, TestApp) {
    let (s3, installation) = tokio::join!(S3::start(), Installation::new());
    let proxy = Proxy::to(&s3.endpoint);
    let app = TestApp::on(installation.with_all(&S3::env_at(&proxy.reroute(&s3.endpoint)))).await;
    (s3, proxy, app)
}

async fn upload(app: &TestApp) -> Response {
    app.admin
        .try_upload(&[("part", "hat"), ("collection", "Tests"), ("name", "Cap")], sheets::numbered(9))
        .await
}

#[tokio::test]
async fn a_failing_store_costs_only_uploads_and_unread_sheets_and_leaves_no_event_without_its_object() {
    let (_s3, proxy, app) = behind_a_proxy().await;
    let cached = app.admin.upload("hat", "Cached", sheets::numbered(1)).await;
    let unread = app.admin.upload("hat", "Unread", sheets::numbered(2)).await;
    app.visitor.get(&cached.url).await.expect(200);

    for fail in [Proxy::cut, Proxy::answer_503, Proxy::hang] {
        fail(&proxy);
        let (uploaded, read) = tokio::join!(upload(&app), app.visitor.get(&unread.url));
        assert_retryable(uploaded, "unavailable").naming("object store");
        assert_eq!(assert_retryable(read, "unavailable").header("cache-control"), "no-store");

        app.visitor.get(&cached.url).await.expect(200);
        app.visitor.sign_up().await.wear(&["body-1", &unread.id]).await.ok();
        assert_eq!(app.installation.count_events("TextureAdded").await, 2);
    }

    proxy.resume();
    upload(&app).await.expect(201);
    app.visitor.get(&unread.url).await.expect(200);
    assert_converges(&app.installation).await;
}

#[tokio::test]
async fn a_call_to_the_store_is_tried_three_times_and_survives_one_broken_connection() {
    let (_s3, proxy, app) = behind_a_proxy().await;
    proxy.answer_503();
    assert_retryable(upload(&app).await, "unavailable");
    assert_eq!(proxy.caught(), ATTEMPTS);

    proxy.hang();
    let break_once = async {
        proxy.until_holding().await;
        proxy.cut();
        proxy.resume();
    };
    tokio::join!(upload(&app), break_once).0.expect(201);
}

#[tokio::test]
async fn a_crash_while_storing_leaves_no_event() {
    let (_s3, proxy, mut app) = behind_a_proxy().await;
    proxy.hang();
    let query = [("part", "hat"), ("collection", "Tests"), ("name", "Cap")];
    let crash = async {
        proxy.until_holding().await;
        app.server.kill();
    };
    let (answer, ()) =
        tokio::join!(app.admin.try_send(app.admin.upload_request(&query, sheets::numbered(1))), crash);
    assert!(answer.is_err());

    proxy.resume();
    assert_eq!(app.installation.count_events("TextureAdded").await, 0);
    assert_eq!(app.installation.run(&["verify", "--json"]).await.success().json()["objects"], json!([]));
}
