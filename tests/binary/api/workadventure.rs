//! The lists that WorkAdventure loads.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::{each, items};
use crate::harness::{TestApp, sheets, text};

const WOKAS: &str = "/api/v1/compat/workadventure/woka.json";
const COMPANIONS: &str = "/api/v1/compat/workadventure/companions.json";
const KEYS: [&str; 7] = ["accessory", "body", "clothes", "eyes", "hair", "hat", "woka"];

fn keys(object: &Value) -> Vec<&String> {
    let mut keys: Vec<_> = object.as_object().unwrap().keys().collect();
    keys.sort();
    keys
}

#[tokio::test]
async fn the_lists_have_its_shapes_and_absolute_urls_of_sheets() {
    let app = TestApp::start().await;
    let gown = app.admin.upload("outfit", "Gown", sheets::numbered(1)).await;
    let (origin, visitor) = ("http://acme.localhost:8080", app.visitor.at_host("acme.localhost:8080"));
    let (wokas, companions) = (visitor.get(WOKAS).await.ok(), visitor.get(COMPANIONS).await.ok());

    assert_eq!(keys(&wokas), KEYS);
    assert_eq!(
        wokas["clothes"]["collections"][0],
        json!({"name": "Tests", "textures": [{"id": gown.id, "name": "Gown", "url": format!("{origin}{}", gown.url)}]})
    );
    assert_eq!(each(&companions[0]["textures"], "id").len(), 6);

    let collections = KEYS.iter().flat_map(|key| items(&wokas[key]["collections"])).chain(items(&companions));
    let mut ids = HashSet::new();
    for texture in collections.flat_map(|collection| items(&collection["textures"])) {
        assert_eq!(keys(texture), ["id", "name", "url"]);
        assert!(ids.insert(text(&texture["id"])), "{texture} repeats an id");
        let sheet = visitor.get(text(&texture["url"]).strip_prefix(origin).unwrap()).await.expect(200);
        assert_eq!(sheets::pixels(&sheet.body).dimensions(), (96, 128));
    }

    let behind_tls = app.visitor.with_header("x-forwarded-proto", "https").get(COMPANIONS).await.ok();
    assert!(text(&behind_tls[0]["textures"][0]["url"]).starts_with("https://acme.localhost/"));
}

#[tokio::test]
async fn an_empty_catalogue_still_has_all_seven_keys_and_no_null() {
    let app = TestApp::start().await;
    app.admin.set_flag("builtInAvatars", false).await;

    let wokas = app.visitor.get(WOKAS).await.expect(200);

    assert!(KEYS.iter().all(|key| wokas.json()[key]["collections"] == json!([])));
    assert!(!wokas.text().contains("null"));
}
