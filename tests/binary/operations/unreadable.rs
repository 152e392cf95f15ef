use serde_json::{Value, json};

use super::{assert_verified, back_up, object_key, until_all_views_have};
use crate::harness::{Installation, TestApp, sheets, text, until};

/// As a later release might write it.
fn unknown_event(app: &TestApp) -> Value {
    let metadata =
        json!({"schemaVersion": 1, "tenant": app.tenant.id, "actor": {"kind": "startup", "id": "startup"}});
    json!({"type": "TextureAnimated", "data": {}, "metadata": metadata})
}

/// Gives the position of an unreadable event in the tenant's catalogue, once the views are stopped by it.
async fn stop_the_views(app: &TestApp) -> i64 {
    let stream = format!("wardrobe-catalogue-{}", app.tenant.id);
    let position = app.installation.append(&stream, &unknown_event(app)).await;
    until_all_views_have(&app.installation, "unreadable", position).await;
    position
}

async fn skip(installation: &Installation, position: i64) {
    installation.run(&["skip-event", &position.to_string()]).await.success();
    until_all_views_have(installation, "lag", 0).await;
}

#[tokio::test]
async fn an_unreadable_event_is_named_everywhere_and_reads_go_on_even_after_a_restart() {
    let mut app = TestApp::start().await;
    let crown = app.admin.upload("hat", "Crown", sheets::numbered(1)).await;
    let player = app.visitor.sign_up().await;
    let position = stop_the_views(&app).await;
    let named = format!("position {position}");

    for is_restarted in [false, true] {
        if is_restarted {
            app.server.restart().await;
        }
        let status = until_all_views_have(&app.installation, "checkpoint", position - 1).await;
        let error = text(&status["views"][0]["error"]);
        assert!(error.contains("TextureAnimated") && error.contains(&format!("skip-event {position}")));
        let (visitor, gauge) = (&app.visitor, format!("\nwardrobe_unreadable_event_position {position}\n"));
        until("readiness names it", async || visitor.get("/readyz").await.text().contains(&named)).await;
        until("a metric names it", async || visitor.get("/metrics").await.text().contains(&gauge)).await;
        visitor.get("/readyz").await.problem(503, "not_ready");
        visitor.get("/readyz?role=query").await.expect(200);
        visitor.get("/healthz").await.expect(200);

        assert!(visitor.offered().await.contains(&crown.id));
        assert_eq!(player.me().await["id"], player.id);
        visitor.get(&crown.url).await.expect(200);
        app.admin.get("/api/v1/admin/audit").await.ok();
        app.admin.delete_texture(&crown.id).await.problem(503, "unreadable_event").naming(&named);
    }
}

#[tokio::test]
async fn no_command_passes_over_an_unreadable_event_until_an_operator_skips_it() {
    let app = TestApp::start().await;
    let crown = app.admin.upload("hat", "Crown", sheets::numbered(1)).await;
    let position = stop_the_views(&app).await;
    for command in ["rebuild", "gc", "verify"] {
        app.installation.run(&[command]).await.failure(&format!("position {position}"));
    }
    app.installation.run(&["skip-event", &crown.position.to_string()]).await.failure("no unreadable event");

    skip(&app.installation, position).await;

    app.admin.delete_texture(&crown.id).await.expect(204);
    assert!(!app.visitor.offered().await.contains(&crown.id));
    until("it is ready", async || app.visitor.get("/readyz").await.status == 200).await;
    assert!(app.visitor.get("/metrics").await.text().contains("\nwardrobe_unreadable_event_position 0\n"));
    assert_eq!(app.installation.count_events("TextureAnimated").await, 1);
    app.installation.run(&["rebuild"]).await.success();
    assert_verified(&app.installation).await;
}

#[tokio::test]
async fn an_event_of_any_stream_can_be_skipped_whatever_makes_it_unreadable() {
    let app = TestApp::start().await;
    let player = app.visitor.sign_up().await;
    let metadata = unknown_event(&app)["metadata"].clone();
    let mut later = metadata.clone();
    later["schemaVersion"] = 2.into();
    let (account, closed) = (format!("wardrobe-account-{}", player.id), json!({"id": player.id}));
    let unreadable = [
        ("wardrobe-registry", json!({"type": "TenantCreated", "data": {"id": 7}, "metadata": metadata})),
        ("wardrobe-builtins", json!({"type": "BuiltInSheetPublished", "data": [], "metadata": metadata})),
        (&format!("wardrobe-tenant-{}", app.tenant.id), unknown_event(&app)),
        (&account, json!({"type": "AccountClosed", "data": closed})),
        (&account, json!({"type": "AccountClosed", "data": closed, "metadata": later})),
    ];
    let mut positions = Vec::new();
    for (stream, event) in &unreadable {
        positions.push(app.installation.append(stream, event).await);
    }
    let started_meanwhile = app.installation.serve().await;

    let mut skips = Vec::new();
    for position in positions {
        until_all_views_have(&app.installation, "unreadable", position).await;
        skips.push(app.installation.spawn(&["skip-event", &position.to_string()]));
    }
    for mut skip in skips {
        skip.wait().await.success();
    }

    player.via(started_meanwhile.address).wear(&["body-4"]).await.ok();
    assert_eq!(player.me().await["choice"], json!({"textures": ["body-4"]}));
    app.other_admin("globex").await.upload("hat", "Fez", sheets::numbered(1)).await;
    assert_verified(&app.installation).await;
}

#[tokio::test]
async fn a_log_with_an_unreadable_event_can_be_backed_up_before_the_event_is_given_up() {
    let app = TestApp::start().await;
    let crown = app.admin.upload("hat", "Crown", sheets::numbered(1)).await;
    let position = stop_the_views(&app).await;

    let archive = back_up(&app.installation).await;

    let copy = Installation::new().await;
    copy.run(&["restore", &archive]).await.success();
    until_all_views_have(&copy, "unreadable", position).await;
    assert!(copy.objects().contains(&object_key(&app.tenant, &crown)));
}

#[tokio::test]
async fn events_in_other_programs_streams_are_ignored_but_backed_up() {
    let app = TestApp::start().await;
    let crown = app.admin.upload("hat", "Crown", sheets::numbered(1)).await;
    let mut lookalike = unknown_event(&app);
    lookalike["type"] = "TextureDeleted".into();
    lookalike["data"] = json!({"id": crown.id, "part": "hat", "collection": "Tests", "name": "Crown"});
    app.installation.append("shop-1", &lookalike).await;
    let foreign = app.installation.append("shop-1", &json!({"type": "OrderPlaced", "data": [1, 2]})).await;

    until_all_views_have(&app.installation, "checkpoint", foreign).await;
    assert_eq!(app.admin.upload("hat", "Cap", sheets::numbered(2)).await.position, foreign + 1);
    assert!(app.visitor.offered().await.contains(&crown.id));
    assert_eq!(app.admin.get("/api/v1/admin/audit?type=TextureDeleted").await.ok()["entries"], json!([]));

    let copy = Installation::new().await;
    copy.run(&["restore", &back_up(&app.installation).await]).await.success();
    assert_eq!(copy.count_events("OrderPlaced").await, 1);
    assert_verified(&copy).await;
}
