//! Signing up, tokens, and closing an account.

use jsonwebtoken::{DecodingKey, EncodingKey, Header, Validation, get_current_timestamp};
use serde_json::{Value, json};

use super::{FALLBACK, TOKEN_SECRET};
use crate::harness::{TestApp, text, texture_ids};

const DAY: u64 = 24 * 60 * 60;

fn claims(token: &str) -> Value {
    let validation = Validation { validate_aud: false, ..Validation::default() };
    let key = DecodingKey::from_secret(TOKEN_SECRET.1.as_bytes()).unwrap();
    jsonwebtoken::decode(token, &key, &validation).unwrap().claims
}

/// The token as it would be, had it been issued so many days ago.
fn aged(token: &str, days: u64) -> String {
    let mut claims = claims(token);
    for time in ["iat", "exp"] {
        claims[time] = json!(claims[time].as_u64().unwrap() - days * DAY);
    }
    let key = EncodingKey::from_secret(TOKEN_SECRET.1.as_bytes()).unwrap();
    jsonwebtoken::encode(&Header::default(), &claims, &key).unwrap()
}

#[tokio::test]
async fn signing_up_takes_an_avatar_or_gives_the_fallback() {
    let app = TestApp::start().await;
    let avatar = json!({"textures": ["hair-2", "body-3"]});
    let dressed =
        app.visitor.post("/api/v1/auth/anonymous", json!({"avatar": avatar})).await.expect(201).json();
    let me = app.visitor.bearing(&text(&dressed["token"])).me().await;
    assert_eq!(texture_ids(&me["avatar"]), ["body-3", "hair-2"]);
    assert_eq!(dressed["user"], json!({"id": me["id"], "avatar": me["avatar"]}));

    let without_a_body = app.visitor.request("POST", "/api/v1/auth/anonymous");
    let plain = app.visitor.send(without_a_body).await.expect(201).json();
    let me = app.visitor.bearing(&text(&plain["token"])).me().await;
    assert_eq!(texture_ids(&me["avatar"]), FALLBACK);
    assert_eq!(me["avatar"]["isFallback"], true);
    assert_eq!([me.get("choice"), me["avatar"].get("companion")], [Some(&Value::Null); 2]);
}

#[tokio::test]
async fn turning_sign_up_off_stops_newcomers_only() {
    let app = TestApp::start().await;
    let player = app.visitor.sign_up().await;
    app.admin.set_flag("anonymousSignUp", false).await;

    app.visitor.post("/api/v1/auth/anonymous", json!({})).await.problem(403, "sign_up_disabled");
    player.wear(&["body-2"]).await.ok();
}

#[tokio::test]
async fn a_token_lasts_a_year_and_refreshing_renews_it() {
    let app = TestApp::with(&[TOKEN_SECRET]).await;
    let player = app.visitor.sign_up().await;

    let old = app.visitor.bearing(&aged(&player.token, 364));
    let renewed = text(&old.post("/api/v1/auth/refresh", json!({})).await.ok()["token"]);
    assert!(claims(&renewed)["exp"].as_u64().unwrap() > get_current_timestamp() + 364 * DAY);
    assert_eq!(app.visitor.bearing(&renewed).me().await["id"], player.id);

    let expired = app.visitor.bearing(&aged(&player.token, 366));
    expired.get("/api/v1/me").await.problem(401, "unauthorized").naming("expired");
    expired.post("/api/v1/auth/refresh", json!({})).await.problem(401, "unauthorized");
}

#[tokio::test]
async fn closing_an_account_ends_all_its_tokens() {
    let app = TestApp::start().await;
    let (player, bystander) = (app.visitor.sign_up().await, app.visitor.sign_up().await);
    let renewed = text(&player.post("/api/v1/auth/refresh", json!({})).await.ok()["token"]);

    player.delete("/api/v1/me").await.expect(204);

    for closed in [player.client.clone(), player.bearing(&renewed)] {
        closed.get("/api/v1/me").await.problem(401, "unauthorized").naming("closed");
        closed.wear(&["body-1"]).await.problem(401, "unauthorized");
        closed.post("/api/v1/auth/refresh", json!({})).await.problem(401, "unauthorized");
        closed.delete("/api/v1/me").await.problem(401, "unauthorized");
    }
    assert_eq!(bystander.me().await["id"], bystander.id);
}
