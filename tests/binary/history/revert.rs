use serde_json::{Value, json};

use super::{edit, revert, upload_names};
use crate::harness::{TestApp, sheets, text};

/// Uploads Crown and Cap, then renames the one, deletes the other and adds Fez. Gives the position in between.
async fn make_a_mess(app: &TestApp) -> i64 {
    let crown = app.admin.upload("hat", "Crown", sheets::numbered(1)).await;
    let cap = app.admin.upload("hat", "Cap", sheets::numbered(2)).await;
    edit(&app.admin, &crown, json!({"name": "Tiara"})).await.ok();
    app.admin.delete_texture(&cap.id).await.expect(204);
    app.admin.upload("hat", "Fez", sheets::numbered(3)).await;
    cap.position
}

fn changes(answer: &Value) -> Vec<String> {
    let describe = |change: &Value| format!("{} {}", text(&change["action"]), text(&change["name"]));
    answer["changes"].as_array().unwrap().iter().map(describe).collect()
}

#[tokio::test]
async fn a_revert_appends_what_its_dry_run_showed_and_can_itself_be_reverted() {
    let app = TestApp::start().await;
    let tidy = make_a_mess(&app).await;
    let (messy, mess) = (app.installation.head().await, app.visitor.catalogue().await);

    let preview = revert(&app.admin, json!({"to": tidy, "dryRun": true})).await.ok();
    assert_eq!(changes(&preview), ["edit Tiara", "restore Cap", "delete Fez"]);
    assert_eq!(preview["head"], messy);
    assert_eq!(app.installation.head().await, messy);

    let done = revert(&app.admin, json!({"to": tidy, "expected": preview["head"]})).await.ok();
    assert_eq!(done, json!({"head": messy + 3, "changes": preview["changes"], "skipped": []}));
    assert_eq!(upload_names(&app.visitor.catalogue().await), ["Crown", "Cap"]);

    assert!(changes(&revert(&app.admin, json!({"to": tidy})).await.ok()).is_empty());
    assert_eq!(app.installation.head().await, messy + 3);

    revert(&app.admin, json!({"to": messy})).await.ok();
    assert_eq!(app.visitor.catalogue().await, mess);
}

#[tokio::test]
async fn a_revert_is_refused_if_the_catalogue_changed_after_its_dry_run() {
    let app = TestApp::start().await;
    let tidy = make_a_mess(&app).await;
    let preview = async || revert(&app.admin, json!({"to": tidy, "dryRun": true})).await.ok()["head"].clone();

    let expected = preview().await;
    let beret = app.admin.upload("hat", "Beret", sheets::numbered(4)).await;
    revert(&app.admin, json!({"to": tidy, "expected": expected})).await.problem(409, "catalogue_changed");
    revert(&app.admin, json!({"to": beret.position + 1})).await.problem(400, "invalid_position");
    assert_eq!(app.installation.head().await, beret.position);

    // Players and flags are neither in a revert's way nor undone by it.
    let expected = preview().await;
    let player = app.visitor.sign_up().await;
    app.admin.set_flag("builtInAvatars", false).await;
    revert(&app.admin, json!({"to": tidy, "expected": expected})).await.ok();
    assert_eq!(app.admin.get("/api/v1/admin/tenant").await.ok()["builtInAvatars"], false);
    assert_eq!(player.me().await["id"], player.id);
}

#[tokio::test]
async fn a_revert_that_cannot_append_all_its_events_appends_none() {
    let app = TestApp::start().await;
    let tidy = make_a_mess(&app).await;
    let head = app.installation.head().await;
    let refuse_the_last =
        "alter table eventstore.events add check (event_type <> 'TextureDeleted') not valid";
    app.installation.execute(refuse_the_last).await;

    let failed = revert(&app.admin, json!({"to": tidy})).await;

    assert!(failed.status >= 500, "{failed:?}");
    assert_eq!(app.installation.head().await, head);
    assert_eq!(upload_names(&app.visitor.catalogue().await), ["Tiara", "Fez"]);
}

#[tokio::test]
async fn a_revert_skips_purged_textures_and_says_so() {
    let app = TestApp::start().await;
    let tidy = make_a_mess(&app).await;
    app.installation.run(&["gc", "--retention", "0"]).await.success();

    let done = revert(&app.admin, json!({"to": tidy})).await.ok();

    assert_eq!(changes(&done), ["edit Tiara", "delete Fez"]);
    assert_eq!([&done["skipped"][0]["name"], &done["skipped"][0]["reason"]], ["Cap", "purged"]);
    assert_eq!(upload_names(&app.visitor.catalogue().await), ["Crown"]);
}
