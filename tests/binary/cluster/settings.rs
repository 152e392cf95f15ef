//! Settings that cannot work together, and changing the token secret.

use serde_json::json;

use super::SECRET;
use crate::harness::{Installation, Nats, Output, TestApp, sheets, text};

async fn try_to_serve(installation: &Installation) -> Output {
    installation.run(&["serve", "--listen", "127.0.0.1:0"]).await
}

#[tokio::test]
async fn several_processes_without_a_shared_secret_or_store_are_refused_before_anything_is_made() {
    let (installation, nats) = tokio::join!(Installation::new(), Nats::start());
    for several in [installation.with("WARDROBE_ROLES", "query"), installation.with("NATS_URL", nats.url())] {
        try_to_serve(&several).await.failure("set WARDROBE_TOKEN_SECRET");
        let storeless = several.with("WARDROBE_TOKEN_SECRET", SECRET).with("WARDROBE_DATA_DIR", "");
        try_to_serve(&storeless).await.failure("set WARDROBE_S3_BUCKET");
    }
    assert_eq!(
        installation.number("select count(*) from pg_namespace where nspname = 'eventstore'").await,
        0
    );
}

#[tokio::test]
async fn a_setting_that_cannot_work_is_refused_with_the_reason() {
    let installation = Installation::new().await;
    let mistakes = [
        ("WARDROBE_TOKEN_SECRET", "short", "shorter than 16"),
        ("WARDROBE_TOKEN_SECRET", "long enough, but with a comma", "has a comma"),
        ("WARDROBE_PREVIOUS_TOKEN_SECRETS", "the first is long enough,short", "shorter than 16"),
        ("WARDROBE_ROLES", "query,butler", "butler"),
        ("WARDROBE_S3_BUCKET", "sheets", "AWS_ACCESS_KEY_ID"),
        ("WARDROBE_S3_ENDPOINT", "http://127.0.0.1", "name the bucket"),
        ("WARDROBE_DEFAULT_TENANT", "Not a slug", "not a slug"),
        ("WARDROBE_TRUSTED_PROXIES", "the-proxy", "give an address"),
        ("WARDROBE_JOIN_TIMEOUT", "0", "number of seconds"),
        ("DATABASE_URL", "not a URL", "DATABASE_URL"),
    ];
    for (name, value, reason) in mistakes {
        try_to_serve(&installation.with(name, value)).await.failure(reason);
    }
}

#[tokio::test]
async fn an_empty_variable_counts_as_unset() {
    let names =
        ["WARDROBE_MAX_TEXTURES", "WARDROBE_ROLES", "WARDROBE_LOG_LEVEL", "WARDROBE_JSON", "NATS_URL"];
    let app = TestApp::with(&names.map(|name| (name, ""))).await;
    let hat = app.admin.upload("hat", "Crown", sheets::numbered(1)).await;
    app.visitor.get(&hat.url).await.expect(200);
}

#[tokio::test]
async fn a_second_process_with_a_store_of_its_own_is_refused() {
    let app = TestApp::with(&[("WARDROBE_TOKEN_SECRET", SECRET)]).await;
    app.admin.upload("hat", "Crown", sheets::numbered(1)).await;
    let elsewhere = app.installation.folder().join("elsewhere");
    try_to_serve(&app.installation.with("WARDROBE_DATA_DIR", elsewhere.display())).await.failure("elsewhere");
}

#[tokio::test]
async fn a_second_process_that_generated_another_secret_is_refused() {
    let app = TestApp::start().await;
    std::fs::remove_file(app.installation.data_dir().join("token-secret")).unwrap();
    try_to_serve(&app.installation).await.failure("the same WARDROBE_TOKEN_SECRET");
}

#[tokio::test]
async fn the_token_secret_rotates_without_signing_anyone_out() {
    const NEXT: &str = "the secret that comes after it";
    let app = TestApp::with(&[("WARDROBE_TOKEN_SECRET", SECRET)]).await;
    let rotated = app.installation.with("WARDROBE_TOKEN_SECRET", NEXT);
    let rotating = rotated.with("WARDROBE_PREVIOUS_TOKEN_SECRETS", SECRET);
    let (during, after) = tokio::join!(rotating.serve(), rotated.serve());
    let player = app.visitor.sign_up().await;

    assert_eq!(player.via(during.address).me().await["id"], player.id);
    let refreshed = player.via(during.address).post("/api/v1/auth/refresh", json!({})).await.ok();

    let player = player.via(after.address);
    assert_eq!(player.bearing(&text(&refreshed["token"])).me().await["id"], player.id);
    player.get("/api/v1/me").await.problem(401, "unauthorized");
}

#[tokio::test]
async fn moving_from_the_generated_secret_to_a_configured_one_signs_nobody_out() {
    let app = TestApp::start().await;
    let player = app.visitor.sign_up().await;
    let configured = app.installation.with("WARDROBE_TOKEN_SECRET", SECRET).serve().await;
    assert_eq!(player.via(configured.address).me().await["id"], player.id);
}
