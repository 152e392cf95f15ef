use serde_json::json;

use super::{audit, edit, revert, upload_names};
use crate::harness::{Client, Gate, Response, TestApp, eventually, sheets, text};

const CROWN: [(&str, &str); 3] = [("part", "hat"), ("collection", "Royal"), ("name", "Crown")];

fn keyed(admin: &Client, key: &str) -> Client {
    admin.with_header("idempotency-key", key)
}

fn all_of(answer: Response) -> (u16, i64, String) {
    assert!(answer.status < 300, "{answer:?}");
    (answer.status, answer.position(), answer.text())
}

/// One of each admin write, each with a key of its own.
async fn write_everything(admin: &Client) -> [(u16, i64, String); 6] {
    let added = keyed(admin, "add").try_upload(&CROWN, sheets::numbered(1)).await.expect(201);
    let (id, before) = (text(&added.json()["id"]), added.position() - 1);
    [
        added,
        keyed(admin, "edit").patch(&format!("/api/v1/admin/avatars/{id}"), json!({"name": "Tiara"})).await,
        keyed(admin, "delete").delete_texture(&id).await,
        keyed(admin, "restore").restore_texture(&id).await,
        revert(&keyed(admin, "revert"), json!({"to": before})).await,
        keyed(admin, "flags").patch("/api/v1/admin/tenant", json!({"builtInAvatars": false})).await,
    ]
    .map(all_of)
}

#[tokio::test]
async fn a_retry_gets_the_first_answer_even_after_a_restart_or_on_another_process() {
    let mut app = TestApp::start().await;
    let other = app.installation.serve().await;
    let first = write_everything(&app.admin).await;
    let head = app.installation.head().await;

    assert_eq!(write_everything(&app.admin).await, first);
    assert_eq!(write_everything(&other.admin(&app.tenant).await).await, first);
    app.server.restart().await;
    assert_eq!(write_everything(&app.server.admin(&app.tenant).await).await, first);
    assert_eq!(app.installation.head().await, head);
}

#[tokio::test]
async fn a_key_is_good_for_one_request_of_one_tenant() {
    let app = TestApp::start().await;
    let admin = keyed(&app.admin, "once");
    admin.try_upload(&CROWN, b"no sheet".into()).await.expect(400);
    let crown = admin.upload_with(&CROWN, sheets::numbered(1)).await;

    for different in [
        admin.try_upload(&CROWN, sheets::numbered(2)).await,
        admin.try_upload(&[CROWN[0], CROWN[1], ("name", "Cap")], sheets::numbered(1)).await,
        admin.delete_texture(&crown.id).await,
        admin.patch("/api/v1/admin/tenant", json!({"builtInAvatars": false})).await,
    ] {
        different.problem(422, "idempotency_key_reused").naming("once");
    }
    keyed(&app.admin, &"k".repeat(256)).delete_texture(&crown.id).await.problem(400, "invalid_parameter");
    assert_eq!(app.installation.head().await, crown.position);

    let stranger = keyed(&app.other_admin("globex").await, "once");
    assert_ne!(stranger.upload_with(&CROWN, sheets::numbered(1)).await.id, crown.id);
}

#[tokio::test]
async fn the_retry_of_a_write_that_changed_nothing_changes_nothing_either() {
    let app = TestApp::start().await;
    let crown = app.admin.upload("hat", "Crown", sheets::numbered(1)).await;
    let keep_the_name =
        async || all_of(edit(&keyed(&app.admin, "k"), &crown, json!({"name": "Crown"})).await);

    let first = keep_the_name().await;
    let renamed = edit(&app.admin, &crown, json!({"name": "Tiara"})).await.position();

    assert_eq!(keep_the_name().await, first);
    assert_eq!(app.installation.head().await, renamed);
    assert_eq!(upload_names(&app.visitor.catalogue().await), ["Tiara"]);
    let entries = audit(&app.admin, "limit=2").await;
    assert_eq!([&entries[0]["type"], &entries[1]["type"]], ["TextureEdited", "TextureAdded"]);
}

#[tokio::test]
async fn twins_that_both_decide_before_either_appends_make_one_texture() {
    let app = TestApp::start().await;
    let other = app.installation.serve().await;
    let elsewhere = other.admin(&app.tenant).await;
    // A server that is kept at the gate for long answers 503, and a client tries again.
    let upload = async |admin: &Client| {
        let attempt = async || {
            let answer = keyed(admin, "twins").try_upload(&CROWN, sheets::numbered(1)).await;
            (answer.status != 503).then(|| all_of(answer))
        };
        eventually("the upload is answered", attempt).await
    };

    let gate = Gate::before_appends(&app.installation).await;
    let (here, there, ()) = tokio::join!(upload(&app.admin), upload(&elsewhere), async {
        gate.until_stopping(2).await;
        gate.open().await;
    });

    assert_eq!(here, there);
    assert_eq!(app.installation.count_events("TextureAdded").await, 1);
}
