//! The catalogue and its sheets.

use std::{collections::HashSet, io::Read};

use flate2::read::GzDecoder;
use serde_json::{Value, json};

use super::{FALLBACK, PARTS, built_in_ids, catalogue_texture, catalogue_textures, each, items};
use crate::harness::{TestApp, sheets, text, texture_ids};

const COMPANIONS: [&str; 6] = ["cat", "dog", "fox", "rabbit", "owl", "turtle"];

#[tokio::test]
async fn a_new_tenant_offers_the_built_ins_in_drawing_order() {
    let app = TestApp::start().await;
    let catalogue = app.visitor.catalogue().await;

    assert_eq!(each(&catalogue["parts"], "part"), PARTS);
    for part in items(&catalogue["parts"]) {
        assert_eq!(part["required"], part["part"] == "body");
        assert_eq!(each(&part["collections"], "name"), ["Basics"]);
        assert_eq!(part["collections"][0]["builtIn"], true);
    }
    assert_eq!(app.visitor.offered().await, built_in_ids());
    assert_eq!(texture_ids(&catalogue["fallback"]), FALLBACK);
    assert_eq!(each(&catalogue["fallback"]["textures"], "part"), PARTS[..3]);
    assert_eq!(each(&catalogue["companions"], "id"), COMPANIONS);
    assert!(items(&catalogue["hues"]).contains(&json!({"id": "teal", "name": "Teal", "color": "#2a9d8f"})));
    assert_eq!(
        catalogue["layout"],
        json!({"frameSize": 32, "directions": ["down", "left", "right", "up"], "walk": [0, 1, 2, 1], "stand": 1, "framesPerSecond": 10})
    );
}

#[tokio::test]
async fn every_sheet_is_named_by_its_hash_and_can_be_cached_for_good() {
    let app = TestApp::start().await;
    app.admin.upload("hat", "Crown", sheets::numbered(1)).await;
    let catalogue = app.visitor.catalogue().await;
    let all = catalogue_textures(&catalogue).chain(items(&catalogue["companions"]));
    let urls: HashSet<_> = all.map(|texture| text(&texture["url"])).collect();
    assert_eq!(urls.len(), 28 + 1 + 6);

    for url in urls {
        let sheet = app.visitor.get(&url).await.expect(200);
        assert_eq!(url, format!("/api/v1/avatar-textures/{}.png", sheets::sha256(&sheet.body)));
        assert_eq!(sheets::pixels(&sheet.body).dimensions(), (96, 128));
        assert_eq!(sheet.header("content-type"), "image/png");
        assert_eq!(sheet.header("cache-control"), "public, max-age=31536000, immutable");
        assert_eq!(sheet.header("access-control-allow-origin"), "*");
        assert_eq!(sheet.header("x-content-type-options"), "nosniff");
    }
}

#[tokio::test]
async fn an_unknown_sheet_is_a_404_that_nobody_caches() {
    let app = TestApp::start().await;
    for file in [format!("{}.png", "0".repeat(64)), "body-1.png".into(), "..%2Finstallation".into()] {
        let answer = app.visitor.get(&format!("/api/v1/avatar-textures/{file}")).await;
        assert_eq!(answer.problem(404, "unknown_sheet").header("cache-control"), "no-store");
    }
}

#[tokio::test]
async fn built_ins_are_published_once_and_keep_their_urls_across_restarts() {
    let mut app = TestApp::start().await;
    let before = app.visitor.catalogue().await;
    app.server.restart().await;
    app.installation.run(&["seed"]).await.success();

    assert_eq!(app.server.visitor(&app.tenant).await.catalogue().await, before);
    assert_eq!(app.installation.count_events("BuiltInSheetPublished").await, 28 + 6);
}

#[tokio::test]
async fn a_tenants_collections_precede_basics_and_one_called_basics_stays_separate() {
    let app = TestApp::start().await;
    for (number, collection, name) in [(1, "Royal", "Crown"), (2, "Basics", "Cap"), (3, "Royal", "Tiara")] {
        let query = [("part", "hat"), ("collection", collection), ("name", name)];
        app.admin.upload_with(&query, sheets::numbered(number)).await;
    }
    let catalogue = app.visitor.catalogue().await;
    let hats = &catalogue["parts"][4]["collections"];

    assert_eq!(each(hats, "name"), ["Royal", "Basics", "Basics"]);
    assert_eq!([0, 1, 2].map(|at| hats[at]["builtIn"].clone()), [false, false, true]);
    assert_eq!(each(&hats[0]["textures"], "name"), ["Crown", "Tiara"]);
    assert_eq!(each(hats, "id").into_iter().collect::<HashSet<_>>().len(), 3);
}

#[tokio::test]
async fn without_built_ins_the_fallback_and_companions_remain_with_their_sheets() {
    let app = TestApp::start().await;
    let crown = app.admin.upload("hat", "Crown", sheets::numbered(1)).await;
    app.admin.set_flag("builtInAvatars", false).await;
    let catalogue = app.visitor.catalogue().await;

    assert_eq!(app.visitor.offered().await, [crown.id]);
    assert_eq!(each(&catalogue["parts"], "part"), PARTS);
    assert_eq!(texture_ids(&catalogue["fallback"]), FALLBACK);
    assert_eq!(each(&catalogue["companions"], "id"), COMPANIONS);
    for url in
        [each(&catalogue["fallback"]["textures"], "url"), each(&catalogue["companions"], "url")].concat()
    {
        app.visitor.get(&url).await.expect(200);
    }
}

#[tokio::test]
async fn the_etag_holds_until_the_catalogue_or_the_language_changes() {
    let app = TestApp::start().await;
    let first = app.visitor.get("/api/v1/avatars").await;
    let returning = app.visitor.with_header("if-none-match", first.header("etag"));

    app.visitor.sign_up().await;
    let unchanged = returning.get("/api/v1/avatars").await.expect(304);
    assert!(unchanged.body.is_empty());
    assert_eq!(unchanged.header("etag"), first.header("etag"));
    for answer in [&first, &unchanged] {
        assert_eq!(answer.header("vary"), "Accept-Language, Accept-Encoding");
    }
    let through_a_proxy = format!("\"other\", W/{}", first.header("etag"));
    app.visitor.with_header("if-none-match", through_a_proxy).get("/api/v1/avatars").await.expect(304);

    returning.with_header("accept-language", "de").get("/api/v1/avatars").await.expect(200);
    app.admin.upload("hat", "Crown", sheets::numbered(1)).await;
    returning.get("/api/v1/avatars").await.expect(200);
}

#[tokio::test]
async fn the_catalogue_is_compressed_for_those_who_ask() {
    let app = TestApp::start().await;
    let plain = app.visitor.with_header("accept-encoding", "gzip;q=0").get("/api/v1/avatars").await;
    let packed = app.visitor.with_header("accept-encoding", "br, gzip").get("/api/v1/avatars").await;

    let mut unpacked = Vec::new();
    GzDecoder::new(&*packed.body).read_to_end(&mut unpacked).unwrap();
    assert_eq!(packed.header("content-encoding"), "gzip");
    assert_eq!(unpacked, plain.body);
    assert_ne!(packed.header("etag"), plain.header("etag"));
}

#[tokio::test]
async fn built_in_names_follow_accept_language_and_typed_names_never_do() {
    let app = TestApp::start().await;
    let query = [("part", "hat"), ("collection", "Basics"), ("name", "Cat")];
    let typed = app.admin.upload_with(&query, sheets::numbered(1)).await;
    let catalogue_in =
        async |accepted| app.visitor.with_header("accept-language", accepted).catalogue().await;

    for (accepted, cat) in [
        ("en", "Cat"),
        ("de", "Katze"),
        ("fr", "Chat"),
        ("es", "Gato"),
        ("pt-BR", "Gato"),
        ("de-CH", "Katze"),
        ("FR", "Chat"),
        ("de;q=0.3, fr;q=0.8", "Chat"),
        ("sv, de;q=0.1", "Katze"),
        ("de;q=0", "Cat"),
        ("sv", "Cat"),
        ("*", "Cat"),
        (";;q=,", "Cat"),
    ] {
        assert_eq!(catalogue_in(accepted).await["companions"][0]["name"], cat, "for {accepted}");
    }

    let japanese = catalogue_in("ja").await;
    let is_translated = |named: &Value| !text(&named["name"]).is_ascii();
    assert!(built_in_ids().iter().all(|id| is_translated(catalogue_texture(&japanese, id))));
    assert!(items(&japanese["companions"]).iter().all(is_translated));
    assert_eq!(each(&japanese["parts"][4]["collections"], "name"), ["Basics", "ベーシック"]);
    assert_eq!(catalogue_texture(&japanese, &typed.id)["name"], "Cat");
}
