//! Signing in with the tokens of a tenant's OpenID Connect issuer.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use jsonwebtoken::{Algorithm, EncodingKey, get_current_timestamp};
use serde_json::{Value, json};

use super::assert_retryable;
use crate::harness::{
    Client, Installation, Issuer, Player, Proxy, TestApp, issuer::AUDIENCE, sheets, text, texture_ids, until,
};

const ANN: &str = "ann@platform.example";

async fn trust(installation: &Installation, slug: &str, issuer: &Issuer, more: &[&str]) {
    installation.run(&[&["tenant", "set", slug], &issuer.arguments()[..], more].concat()).await.success();
}

async fn platform() -> (TestApp, Issuer) {
    let (app, issuer) = tokio::join!(TestApp::start(), Issuer::start());
    trust(&app.installation, "acme", &issuer, &[]).await;
    (app, issuer)
}

async fn sign_in(visitor: &Client, token: String) -> Player {
    let client = visitor.bearing(&token);
    Player { id: text(&client.me().await["id"]), token, client }
}

async fn assert_refused(app: &TestApp, token: &str, why: &str) {
    let answer = app.visitor.bearing(token).get("/api/v1/me").await;
    assert_eq!(answer.status, 401, "{why}: {answer:?}");
}

#[tokio::test]
async fn an_account_appears_on_first_use_and_is_one_per_tenant_and_subject() {
    let (app, issuer) = platform().await;
    let ann = sign_in(&app.visitor, issuer.token(ANN)).await;
    assert_eq!(ann.me().await["choice"], Value::Null);
    ann.wear(&["body-2"]).await.ok();

    let again = sign_in(&app.visitor, issuer.token_with(ANN, json!({"aud": ["another", AUDIENCE]}))).await;
    let (_socket, welcome) = again.join("hall").await;
    assert_eq!(welcome["self"]["id"], ann.id);
    assert_eq!(texture_ids(&welcome["self"]["avatar"]), ["body-2"]);
    assert_ne!(sign_in(&app.visitor, issuer.token("bob")).await.id, ann.id);

    let other = app.other_admin("other").await;
    other.bearing(&ann.token).get("/api/v1/me").await.problem(401, "unauthorized");
    trust(&app.installation, "other", &issuer, &[]).await;
    assert_ne!(sign_in(&other, ann.token.clone()).await.id, ann.id);
}

#[tokio::test]
async fn issuer_audience_subject_and_time_are_checked() {
    let (app, issuer) = platform().await;
    let now = get_current_timestamp();
    let flaws = [
        json!({"iss": format!("{}/other", issuer.url)}),
        json!({"iss": null}),
        json!({"aud": "another"}),
        json!({"aud": null}),
        json!({"sub": ""}),
        json!({"sub": null}),
        json!({"exp": now - 600}),
        json!({"exp": null}),
        json!({"nbf": now + 600}),
    ];
    for flaw in flaws {
        assert_refused(&app, &issuer.token_with(ANN, flaw.clone()), &flaw.to_string()).await;
    }
    sign_in(&app.visitor, issuer.token(ANN)).await;
}

#[tokio::test]
async fn only_a_signature_by_the_issuers_key_with_that_keys_algorithm_counts() {
    let (app, issuer) = platform().await;
    let (token, admin_token) = (issuer.token(ANN), issuer.token_with(ANN, json!({"roles": ["admin"]})));
    let [head, claims, signature] = token.split('.').collect::<Vec<_>>()[..] else { panic!("{token}") };
    let mut header = jsonwebtoken::decode_header(&token).unwrap();
    let headed = |alg| BASE64_URL_SAFE_NO_PAD.encode(json!({"alg": alg, "kid": header.kid}).to_string());

    let admin_claims = admin_token.split('.').nth(1).unwrap();
    assert_refused(&app, &format!("{head}.{admin_claims}.{signature}"), "other claims").await;
    assert_refused(&app, &format!("{}.{claims}.", headed("none")), "unsigned").await;
    assert_refused(&app, &format!("{}.{claims}.{signature}", headed("RS256")), "another algorithm").await;
    let stranger = Issuer::start().await.token_with(ANN, json!({"iss": issuer.url}));
    assert_refused(&app, &stranger, "another issuer's key").await;

    header.alg = Algorithm::HS256;
    let claims: Value = serde_json::from_slice(&BASE64_URL_SAFE_NO_PAD.decode(claims).unwrap()).unwrap();
    let shared =
        jsonwebtoken::encode(&header, &claims, &EncodingKey::from_secret(b"a secret").unwrap()).unwrap();
    app.visitor.bearing(&shared).get("/api/v1/me").await.problem(401, "unauthorized").naming("HS256");
}

#[tokio::test]
async fn keys_are_cached_and_fetched_again_when_the_issuer_rotates() {
    let (app, issuer) = platform().await;
    let old = sign_in(&app.visitor, issuer.token(ANN)).await;
    sign_in(&app.visitor, issuer.token("bob")).await;
    assert_eq!(issuer.fetches(), 1);

    issuer.rotate(Algorithm::RS256);
    assert_eq!(sign_in(&app.visitor, issuer.token(ANN)).await.id, old.id);
    old.me().await;
    assert_eq!(issuer.fetches(), 2);

    issuer.withdraw_oldest_key();
    issuer.rotate(Algorithm::ES256);
    sign_in(&app.visitor, issuer.token(ANN)).await;
    assert_refused(&app, &old.token, "a withdrawn key").await;
}

#[tokio::test]
async fn an_issuers_outage_signs_nobody_out_and_makes_new_keys_retryable() {
    let (app, issuer) = tokio::join!(TestApp::start(), Issuer::start());
    let proxy = Proxy::to(&issuer.url);
    let keys = proxy.reroute(&format!("{}/keys", issuer.url));
    trust(&app.installation, "acme", &issuer, &["--oidc-jwks-url", &keys]).await;
    let ann = sign_in(&app.visitor, issuer.token(ANN)).await;

    proxy.answer_503();
    issuer.rotate(Algorithm::ES256);
    let bob = app.visitor.bearing(&issuer.token("bob"));
    assert_retryable(bob.get("/api/v1/me").await, "unavailable").naming("issuer");
    ann.me().await;

    proxy.resume();
    bob.me().await;
}

#[tokio::test]
async fn a_claim_grants_admin_and_no_outside_identity_is_kept() {
    let (app, issuer) = platform().await;
    let with_roles = |roles: Value| issuer.token_with(ANN, json!({"roles": roles, "name": "Ann Example"}));
    for roles in [Value::Null, json!(["administrator"])] {
        app.visitor.bearing(&with_roles(roles)).get("/api/v1/admin/tenant").await.problem(403, "forbidden");
    }
    let ann = sign_in(&app.visitor, with_roles(json!(["staff", "admin"]))).await;
    ann.upload("hat", "Crown", sheets::numbered(1)).await;
    ann.wear(&["body-2"]).await.ok();
    assert_eq!(
        ann.get("/api/v1/admin/audit?type=TextureAdded").await.ok()["entries"][0]["actor"]["id"],
        ann.id
    );

    let rows =
        "select events::text from eventstore.events union all select streams::text from eventstore.streams";
    let kept = app.installation.column::<String>(rows).await.concat() + &app.server.log();
    assert!(kept.contains(&ann.id) && !kept.contains(ANN) && !kept.contains("Ann Example"));
}

#[tokio::test]
async fn a_closed_account_starts_empty_with_a_newer_token_and_older_ones_stay_dead() {
    let (app, issuer) = platform().await;
    let before = sign_in(&app.visitor, issuer.token(ANN)).await;
    before.wear(&["body-2"]).await.ok();
    let (mut socket, _) = before.join("hall").await;

    before.delete("/api/v1/me").await.expect(204);
    socket.expect_error("account_closed", false).await;
    let closed_at = get_current_timestamp();
    until("tokens are dated after the closing", async || get_current_timestamp() > closed_at).await;

    let after = sign_in(&app.visitor, issuer.token(ANN)).await;
    assert_eq!(after.me().await["choice"], Value::Null);
    after.wear(&["body-3"]).await.ok();
    assert_eq!(texture_ids(&after.me().await["avatar"]), ["body-3"]);
    assert_refused(&app, &before.token, "issued before the closing").await;
    before.wear(&["body-4"]).await.problem(401, "unauthorized");
}

#[tokio::test]
async fn with_anonymous_sign_up_off_the_issuer_is_the_only_way_in() {
    let (app, issuer) = platform().await;
    app.admin.set_flag("anonymousSignUp", false).await;
    app.visitor.post("/api/v1/auth/anonymous", json!({})).await.problem(403, "sign_up_disabled");
    let ann = sign_in(&app.visitor, issuer.token(ANN)).await;
    ann.wear(&["body-2"]).await.ok();

    app.installation.run(&["tenant", "set", "acme", "--no-oidc"]).await.success();
    assert_refused(&app, &ann.token, "the issuer is no longer trusted").await;
}
