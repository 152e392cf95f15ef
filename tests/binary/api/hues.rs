//! Hued sheets.

use std::collections::HashSet;

use image::RgbaImage;
use serde_json::json;

use super::{catalogue_texture, each};
use crate::harness::{Client, TestApp, sheets, text};

const TEAL: [u8; 4] = [0x2a, 0x9d, 0x8f, 255];

async fn hue_url(client: &Client, id: &str, hue: &str) -> String {
    text(&catalogue_texture(&client.catalogue().await, id)["hueUrl"]).replace("{hue}", hue)
}

async fn fetch(client: &Client, url: &str) -> RgbaImage {
    sheets::pixels(&client.get(url).await.expect(200).body)
}

#[tokio::test]
async fn a_hued_texture_is_worn_as_an_immutable_sheet_of_its_own() {
    let app = TestApp::start().await;
    let player = app.visitor.sign_up().await;
    let choice = json!({"textures": ["body-3", "hair-2"], "hues": {"hair": "teal"}});

    let avatar = player.choose(choice.clone()).await.ok();

    let url = hue_url(&app.visitor, "hair-2", "teal").await;
    assert_eq!(avatar["textures"][1], json!({"id": "hair-2", "part": "hair", "url": url, "hue": "teal"}));
    assert_eq!(avatar["textures"][0].get("hue"), None);
    assert_eq!(player.me().await["choice"], choice);

    let catalogue = app.visitor.catalogue().await;
    let original = text(&catalogue_texture(&catalogue, "hair-2")["url"]);
    let mut different = HashSet::new();
    for hue in each(&catalogue["hues"], "id") {
        let url = hue_url(&app.visitor, "hair-2", &hue).await;
        assert!(url.starts_with(original.trim_end_matches(".png")));
        let sheet = app.visitor.get(&url).await.expect(200);
        assert_eq!(sheet.header("cache-control"), "public, max-age=31536000, immutable");
        different.insert(sheet.body);
    }
    assert_eq!(different.len(), 16);
    app.visitor.get(&url.replace("teal", "plaid")).await.problem(404, "unknown_sheet").naming("plaid");
}

#[tokio::test]
async fn a_built_in_takes_a_hue_in_its_main_material_only() {
    let app = TestApp::start().await;
    let original = text(&catalogue_texture(&app.visitor.catalogue().await, "eyes-1")["url"]);
    let plain = fetch(&app.visitor, &original).await;
    let hued = fetch(&app.visitor, &hue_url(&app.visitor, "eyes-1", "teal").await).await;

    let pairs = || plain.pixels().zip(hued.pixels());
    assert!(pairs().all(|(before, after)| before[3] == after[3]));
    assert!(pairs().any(|(before, after)| before != after));
    assert!(pairs().any(|(before, after)| before[3] > 0 && before == after));
}

#[tokio::test]
async fn an_upload_takes_a_hue_everywhere_or_in_its_greys_and_keeps_shading_and_alpha() {
    let app = TestApp::start().await;
    let (shadow, gold, glass) = ([70, 70, 70, 255], [200, 150, 20, 255], [150, 150, 150, 100]);
    let sheet =
        sheets::painted(|x, _| *[shadow, gold, glass].get(x as usize).unwrap_or(&[150, 150, 150, 255]));
    let query = [("part", "hat"), ("collection", "Royal"), ("name", "Crown"), ("tint", "grey")];
    let greys = app.admin.upload_with(&query, sheet.clone()).await;
    let all = app.admin.upload("hat", "Crown", sheet).await;

    for (texture, keeps_gold) in [(&greys, true), (&all, false)] {
        let hued = fetch(&app.visitor, &hue_url(&app.visitor, &texture.id, "teal").await).await;
        let [shadow_now, gold_now, glass_now, fill_now] = [0, 1, 2, 3].map(|x| hued[(x, 0)].0);
        assert_eq!(fill_now, TEAL);
        assert_eq!(glass_now, [TEAL[0], TEAL[1], TEAL[2], 100]);
        assert!(shadow_now[1] < TEAL[1] && shadow_now[1] > shadow_now[0], "{shadow_now:?} is no dark teal");
        assert_eq!(gold_now == gold, keeps_gold);
    }
}

#[tokio::test]
async fn a_hued_sheet_is_served_only_where_and_while_its_original_is() {
    let app = TestApp::start().await;
    let rival = app.other_admin("rival").await;
    let crown = app.admin.upload("hat", "Crown", sheets::numbered(1)).await;
    let url = hue_url(&app.visitor, &crown.id, "teal").await;
    app.visitor.get(&url).await.expect(200);

    rival.get(&url).await.problem(404, "unknown_sheet");
    app.admin.delete_texture(&crown.id).await.expect(204);
    app.visitor.get(&url).await.problem(404, "unknown_sheet");
}
