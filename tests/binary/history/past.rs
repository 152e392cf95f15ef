use std::fmt::Display;

use chrono::{DateTime, SecondsFormat, TimeDelta};
use serde_json::{Value, json};

use super::{audit, edit, upload_names};
use crate::harness::{Client, TestApp, sheets, text};

async fn catalogue_at(admin: &Client, moment: impl Display) -> Value {
    admin.get(&format!("/api/v1/admin/history/catalogue?at={moment}")).await.ok()
}

#[tokio::test]
async fn the_catalogue_can_be_seen_as_it_was_at_any_position_or_time() {
    let app = TestApp::start().await;
    let crown = app.admin.upload("hat", "Crown", sheets::numbered(1)).await;
    let cap = app.admin.upload("hat", "Cap", sheets::numbered(2)).await;
    let renamed = edit(&app.admin, &crown, json!({"name": "Tiara"})).await.position();
    let deleted = app.admin.delete_texture(&cap.id).await.position();
    let names_at = async |moment: String| upload_names(&catalogue_at(&app.admin, moment).await);

    for (position, names) in [
        (0, &[][..]),
        (crown.position - 1, &[]),
        (crown.position, &["Crown"]),
        (cap.position, &["Crown", "Cap"]),
        (renamed, &["Tiara", "Cap"]),
        (deleted, &["Tiara"]),
        (deleted + 1000, &["Tiara"]),
    ] {
        assert_eq!(names_at(position.to_string()).await, names, "at {position}");
    }

    let at = text(&audit(&app.admin, "type=TextureEdited").await[0]["at"]);
    let just_before = DateTime::parse_from_rfc3339(&at).unwrap() - TimeDelta::microseconds(1);
    assert_eq!(names_at(at.clone()).await, ["Tiara", "Cap"]);
    assert_eq!(names_at(just_before.to_rfc3339_opts(SecondsFormat::Micros, false)).await, ["Crown", "Cap"]);
    assert_eq!(catalogue_at(&app.admin, at).await["position"], renamed);

    let refused = app.admin.get("/api/v1/admin/history/catalogue?at=yesterday").await;
    refused.problem(400, "invalid_parameter").naming("yesterday");
}

#[tokio::test]
async fn a_past_catalogue_has_the_flags_of_its_time_and_sheets_that_only_its_admin_still_sees() {
    let app = TestApp::start().await;
    let crown = app.admin.upload("hat", "Crown", sheets::numbered(1)).await;
    let sheet = app.visitor.get(&crown.url).await.expect(200).body;
    let built_in_bodies = app.visitor.catalogue().await["parts"][0].clone();
    app.admin.delete_texture(&crown.id).await.expect(204);
    app.admin.set_flag("builtInAvatars", false).await;

    let then = catalogue_at(&app.admin, crown.position).await;
    let now = catalogue_at(&app.admin, app.admin.last_position()).await;
    assert_eq!(then["parts"][0], built_in_bodies);
    assert_eq!(now["parts"][0]["collections"], json!([]));

    let url = text(&then["parts"][4]["collections"][0]["textures"][0]["url"]);
    assert_eq!(app.admin.get(&url).await.expect(200).body, sheet);
    app.visitor.get(&url).await.expect(401);
    let stranger = app.other_admin("globex").await;
    stranger.get(&url).await.problem(404, "unknown_texture");
    assert!(upload_names(&catalogue_at(&stranger, crown.position).await).is_empty());
}
