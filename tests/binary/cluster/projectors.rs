//! Projectors that pause, die or compete, and reads that must be fresh meanwhile.

use futures_util::future::join_all;
use serde_json::json;

use super::{Cluster, assert_converges, assert_retryable, relay, retrying};
use crate::harness::{Installation, Player, Server, sheets, texture_ids};

const LEADING: &str = r#""message":"projecting""#;
/// 28 textures and 6 companions.
const BUILT_IN_SHEETS: i64 = 34;

async fn assert_comes_to_wear(player: &Player, body: &str) {
    let me = retrying(async || player.get("/api/v1/me").await).await.ok();
    assert_eq!(texture_ids(&me["avatar"]), [body]);
}

#[tokio::test]
async fn a_read_that_sends_a_position_to_another_process_is_at_least_that_fresh() {
    let cluster = Cluster::start().await;
    let ((_command, visitor), (query, _)) = tokio::join!(cluster.serve("command"), cluster.serve("query"));
    let (admin, player) = (visitor.bearing(&cluster.tenant.key), visitor.sign_up().await);
    let reader = player.via(query.address);

    for number in 0..10 {
        let hat = admin.upload("hat", "Hat", sheets::numbered(number)).await;
        retrying(async || reader.get(&hat.url).await).await.expect(200);
        assert!(reader.offered().await.contains(&hat.id));
        player.wear(&["body-1", &hat.id]).await.ok();
        let me = retrying(async || reader.get("/api/v1/me").await).await.ok();
        assert_eq!(texture_ids(&me["avatar"]), ["body-1", &hat.id]);
    }
    reader.with_header("wardrobe-position", player.last_position() + 1000).me().await;
}

#[tokio::test]
async fn with_the_projector_paused_writes_are_acknowledged_and_reads_are_retryable_but_never_wrong() {
    let mut cluster = Cluster::start().await;
    let (server, visitor) = cluster.serve("command,query,gateway").await;
    let (admin, regular) = (visitor.bearing(&cluster.tenant.key), visitor.sign_up().await);

    cluster.projector.freeze();
    let revoke = cluster.installation.run(&["admin-key", "revoke", "--tenant", "acme", "Tests"]);
    let (newcomer, change, revoked) = tokio::join!(visitor.sign_up(), regular.wear(&["body-2"]), revoke);
    change.ok();
    revoked.success();

    // Its token alone says how fresh the views must be.
    let unaware = Player { client: newcomer.forgetting_writes(), ..newcomer.clone() };
    let (new_account, changed_account, first_change, _) = tokio::join!(
        unaware.get("/api/v1/me"),
        regular.get("/api/v1/me"),
        newcomer.wear(&["body-3"]),
        async { unaware.knock("hall", json!({})).await.expect_error("unavailable", true).await },
    );
    assert_retryable(new_account, "views_behind");
    assert_retryable(changed_account, "views_behind");
    first_change.ok();
    let admin = admin.forgetting_writes();
    admin.get("/api/v1/admin/tenant").await.problem(401, "unauthorized").naming("revoked");
    admin.patch("/api/v1/admin/tenant", json!({"builtInAvatars": false})).await.problem(401, "unauthorized");
    server.until_metric_is(r#"wardrobe_view_lag{view="app_user"}"#, 4.0).await;

    cluster.projector.thaw();
    assert_comes_to_wear(&regular, "body-2").await;
    assert_comes_to_wear(&newcomer, "body-3").await;
    assert_converges(&cluster.installation).await;
}

/// Gives the standby, which now leads, and a player of it.
async fn take_over(cluster: &mut Cluster, stop_leader: fn(&mut Server)) -> (Server, Player) {
    cluster.projector.process.until_it_says(LEADING).await;
    let (mut standby, visitor) = cluster.serve("command,query,projector").await;
    let player = visitor.sign_up().await;
    assert!(!standby.log().contains(LEADING));

    stop_leader(&mut cluster.projector);
    player.wear(&["body-2"]).await.ok();
    standby.process.until_it_says(LEADING).await;
    assert_comes_to_wear(&player, "body-2").await;
    (standby, player)
}

#[tokio::test]
async fn a_standby_takes_over_from_a_killed_leader() {
    let mut cluster = Cluster::start().await;
    let _standby = take_over(&mut cluster, Server::kill).await;
    assert_converges(&cluster.installation).await;
    relay::until_complete(&cluster).await;
}

#[tokio::test]
async fn a_standby_takes_over_from_a_frozen_leader_which_applies_nothing_twice_on_waking() {
    let mut cluster = Cluster::start().await;
    let (_standby, player) = take_over(&mut cluster, Server::freeze).await;

    cluster.projector.thaw();
    for body in ["body-3", "body-4", "body-5"] {
        player.wear(&[body]).await.ok();
        assert_comes_to_wear(&player, body).await;
    }
    cluster.projector.process.until_it_says("not projecting").await;
    assert_converges(&cluster.installation).await;
    relay::until_complete(&cluster).await;
}

#[tokio::test]
async fn ten_startup_jobs_at_once_emit_each_event_once() {
    let installation = Installation::new().await;
    let job = async || {
        installation.run(&["migrate"]).await.success();
        installation.run(&["seed"]).await.success();
    };
    join_all((0..10).map(|_| job())).await;

    assert_eq!(installation.count_events("InstallationCreated").await, 1);
    assert_eq!(installation.count_events("BuiltInSheetPublished").await, BUILT_IN_SHEETS);
    assert_eq!(installation.head().await, BUILT_IN_SHEETS + 1);
}

#[tokio::test]
async fn servers_that_start_together_on_an_empty_database_agree_on_everything() {
    let installation = Installation::new().await;
    let servers = join_all((0..3).map(|_| installation.serve())).await;
    let tenant = installation.create_tenant("acme").await;
    let player = servers[0].visitor(&tenant).await.sign_up().await;

    for (server, body) in servers.iter().zip(["body-2", "body-3", "body-4"]) {
        server.visitor(&tenant).await;
        player.via(server.address).wear(&[body]).await.ok();
        assert_comes_to_wear(&player, body).await;
    }
    assert_eq!(installation.count_events("BuiltInSheetPublished").await, BUILT_IN_SHEETS);
    assert_converges(&installation).await;
}
