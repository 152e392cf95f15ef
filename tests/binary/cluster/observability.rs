//! Metrics, logs and readiness.

use reqwest::Url;
use serde_json::{Value, json};

use super::{Cluster, SECRET, assert_retryable, retrying};
use crate::harness::{Installation, Nats, Proxy, S3, TestApp, s3, sheets};

#[tokio::test]
async fn metrics_show_requests_batches_lag_and_connections() {
    let app = TestApp::start().await;
    let player = app.visitor.sign_up().await;
    let _socket = player.join("hall").await;
    for id in ["one", "two"] {
        app.admin.delete_texture(id).await.expect(404);
    }

    let deletions = r#"{method="DELETE",route="/api/v1/admin/avatars/{texture}",status="404"}"#;
    let exact = [
        (&*format!("wardrobe_http_request_duration_seconds_count{deletions}"), 2.0),
        ("wardrobe_log_head", player.last_position() as f64),
        (r#"wardrobe_view_lag{view="app_user"}"#, 0.0),
        ("wardrobe_gateway_connections", 1.0),
        ("wardrobe_http_connections", 1.0),
    ];
    for (series, value) in exact {
        app.server.until_metric_is(series, value).await;
    }
    let latency = format!("wardrobe_http_request_duration_seconds_sum{deletions}");
    for series in [&latency, "wardrobe_append_batch_size_sum", "wardrobe_projection_batch_size_sum"] {
        assert!(app.server.metric(series).await > Some(0.0), "{series}");
    }
}

#[tokio::test]
async fn a_request_id_links_the_answer_the_log_line_and_the_event() {
    let app = TestApp::start().await;
    let sign_up = async |id: &str| {
        let answer =
            app.visitor.with_header("x-request-id", id).post("/api/v1/auth/anonymous", json!({})).await;
        answer.expect(201).header("x-request-id").to_owned()
    };
    let (kept, made) = (sign_up("from-the-proxy-1").await, sign_up("not \"plain\" enough").await);
    assert_eq!(kept, "from-the-proxy-1");
    assert_eq!(made.len(), 32);

    let lines =
        Vec::from_iter(app.server.log().lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    for id in [kept, made] {
        let line = lines.iter().find(|line| line["request_id"] == id).expect("a line for the request");
        assert_eq!(json!([line["route"], line["status"]]), json!(["/api/v1/auth/anonymous", 201]));
        let events = format!("select count(*) from eventstore.events where metadata::text like '%{id}%'");
        assert_eq!(app.installation.number(&events).await, 1);
    }
}

/// The URL with a password, which a server that asks for none ignores, and that password.
fn with_password(url: &str, password: &str) -> (String, String) {
    let mut url = Url::parse(url).unwrap();
    if url.username().is_empty() {
        url.set_username("wardrobe").unwrap();
    }
    let password = url.password().unwrap_or(password).to_owned();
    url.set_password(Some(&password)).unwrap();
    (url.into(), password)
}

#[tokio::test]
async fn no_secret_and_nothing_about_a_player_is_logged_at_any_level_even_when_things_fail() {
    let (s3, mut nats, installation) = tokio::join!(S3::start(), Nats::start(), Installation::new());
    let store = Proxy::to(&s3.endpoint);
    let (database_url, database_password) = with_password(&installation.database().url, "database-password");
    let (nats_url, nats_password) = with_password(&nats.url(), "nats-password");
    let mut app = TestApp::on(installation.with_all(&S3::env_at(&store.reroute(&s3.endpoint))).with_all(&[
        ("DATABASE_URL", &database_url),
        ("NATS_URL", &nats_url),
        ("WARDROBE_TOKEN_SECRET", SECRET),
        ("WARDROBE_TRUSTED_PROXIES", "127.0.0.1"),
        ("WARDROBE_LOG_LEVEL", "trace"),
    ]))
    .await;

    let player = app.visitor.with_header("x-forwarded-for", "192.0.2.77").sign_up().await;
    let _socket = player.join_with("hall", json!({"name": "Ann Example"})).await;
    player.get(&format!("/api/v1/me?token={}", player.token)).await;
    player.bearing(&format!("{}x", player.token)).get("/api/v1/me").await.expect(401);
    app.admin.upload("hat", "Crown", sheets::numbered(1)).await;
    nats.stop();
    store.answer_503();
    let query = [("part", "hat"), ("collection", "Tests"), ("name", "Cap")];
    app.admin.try_upload(&query, sheets::numbered(2)).await.expect(503);

    let metrics = app.server.metrics().await;
    let output = app.server.terminate().await.success();
    assert!(output.stderr.contains("DEBUG") && output.stderr.contains("it answered 503"));
    let written = [metrics, output.stdout, output.stderr].concat();
    let settings =
        [SECRET, s3::ACCESS_KEY, s3::SECRET_KEY, &format!(":{database_password}@"), &nats_password];
    let callers = [&app.tenant.key, &player.token, "database-password", "Ann Example", "192.0.2.77"];
    for secret in settings.into_iter().chain(callers) {
        assert!(!written.contains(secret), "{secret} is in:\n{written}");
    }
}

#[tokio::test]
async fn a_process_answers_only_for_its_own_roles() {
    let cluster = Cluster::start().await;
    let ((_command, writer), (_query, reader)) =
        tokio::join!(cluster.serve("command"), cluster.serve("query"));
    for (client, role) in
        [(&writer, "command"), (&reader, "query"), (&cluster.projector.client(), "projector")]
    {
        assert_eq!(
            retrying(async || client.get("/readyz").await).await.ok()["roles"],
            json!({role: "ready"})
        );
        client.get("/readyz?role=gateway").await.problem(400, "invalid_parameter");
        client.get("/api/v1/gateway").await.problem(404, "not_found");
    }
    writer.get("/api/v1/avatars").await.problem(404, "not_found");
    reader.post("/api/v1/auth/anonymous", json!({})).await.problem(404, "not_found");
}

#[tokio::test]
async fn a_query_process_is_not_ready_until_a_projector_has_built_the_views() {
    let installation = Installation::new().await.with("WARDROBE_TOKEN_SECRET", SECRET);
    let query = installation.serve_roles("query").await;
    query.client().get("/healthz").await.expect(200);
    assert_retryable(query.client().get("/readyz").await, "not_ready").naming("views");

    let _projector = installation.serve_roles("projector").await;
    retrying(async || query.client().get("/readyz").await).await.expect(200);
}
