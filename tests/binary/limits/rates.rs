//! Writes per minute, and whose address a request comes from.

use super::{try_sign_up, try_upload};
use crate::harness::{Client, Response, TestApp};

/// The allowance then grows by one only every 30 seconds.
const TWO_A_MINUTE: [(&str, &str); 3] = [
    ("WARDROBE_SIGN_UPS_PER_MINUTE", "2"),
    ("WARDROBE_WRITES_PER_MINUTE", "2"),
    ("WARDROBE_ADMIN_WRITES_PER_MINUTE", "2"),
];

#[track_caller]
fn assert_throttled(answer: Response) {
    let answer = answer.problem(429, "rate_limited").naming("2 a minute");
    assert!((1..=31).contains(&answer.header("retry-after").parse::<u32>().unwrap()));
}

async fn sign_up_for(visitor: &Client, forwarded: &str) -> Response {
    try_sign_up(&visitor.with_header("x-forwarded-for", forwarded)).await
}

#[tokio::test]
async fn sign_ups_are_limited_per_address_whatever_an_untrusted_peer_says_it_forwards() {
    let app = TestApp::with(&TWO_A_MINUTE).await;
    sign_up_for(&app.visitor, "192.0.2.1").await.expect(201);
    sign_up_for(&app.visitor, "192.0.2.2").await.expect(201);
    assert_throttled(sign_up_for(&app.visitor, "192.0.2.3").await);
    assert_eq!(app.installation.count_events("AccountCreated").await, 2);
}

#[tokio::test]
async fn behind_trusted_proxies_the_nearest_other_address_counts() {
    let app =
        TestApp::with(&[TWO_A_MINUTE[0], ("WARDROBE_TRUSTED_PROXIES", "127.0.0.1, 198.51.100.0/24")]).await;
    let one_client_each = [
        ["192.0.2.1", "192.0.2.1, 198.51.100.7", "203.0.113.9, 192.0.2.1"],
        ["192.0.2.2", "::ffff:192.0.2.2", "made up, 192.0.2.2"],
        ["2001:db8:0:1::1", "2001:db8:0:1::2", "2001:db8:0:1:ffff::3"],
        ["2001:db8:0:2::1"; 3],
    ];
    for [first, second, third] in one_client_each {
        sign_up_for(&app.visitor, first).await.expect(201);
        sign_up_for(&app.visitor, second).await.expect(201);
        assert_throttled(sign_up_for(&app.visitor, third).await);
    }
}

#[tokio::test]
async fn writes_are_limited_per_account_and_per_admin_key_and_reads_are_not() {
    let app = TestApp::with(&TWO_A_MINUTE).await;
    let (player, neighbour) = (app.visitor.sign_up().await, app.visitor.sign_up().await);
    let colleague = app.visitor.bearing(&app.installation.create_admin_key("acme", "Colleague").await);
    for number in 1..=2 {
        player.wear(&[&format!("body-{number}")]).await.ok();
        try_upload(&app.admin, number).await.expect(201);
    }
    assert_throttled(player.wear(&["body-3"]).await);
    assert_throttled(try_upload(&app.admin, 3).await);

    player.me().await;
    app.admin.get("/api/v1/admin/avatars").await.ok();
    neighbour.wear(&["body-3"]).await.ok();
    try_upload(&colleague, 3).await.expect(201);
}

#[tokio::test]
async fn with_rate_limits_off_nothing_is_throttled() {
    let off = [("WARDROBE_RATE_LIMITS", "off"), ("WARDROBE_MESSAGES_PER_SECOND", "1")];
    let app = TestApp::with(&[&TWO_A_MINUTE[..], &off].concat()).await;
    let player = app.visitor.sign_up().await;
    for number in 1..=4 {
        try_sign_up(&app.visitor).await.expect(201);
        player.wear(&[&format!("body-{number}")]).await.ok();
        try_upload(&app.admin, number).await.expect(201);
    }
    let (mut watcher, _) = app.visitor.sign_up().await.join("hall").await;
    let (mut walker, _) = player.join("hall").await;
    for x in 1..=100 {
        walker.move_to(x, 0).await;
    }
    while watcher.skip_to("moved").await["users"][0]["x"] != 100 {}
}
