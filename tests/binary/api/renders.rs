//! Pictures and packs of an avatar.

use std::{
    collections::BTreeMap,
    io::{Cursor, Read},
    time::Duration,
};

use image::{AnimationDecoder, RgbaImage, codecs::gif::GifDecoder};
use serde_json::{Value, json};
use zip::ZipArchive;

use super::each;
use crate::harness::{Client, Response, TestApp, sheets};

const FILES: [&str; 5] = ["sheet.png", "portrait.png", "walk.gif", "pack.zip", "recipe.json"];
const LOOK: &str = "textures=hair-2,body-3&hues=hair:teal&companion=fox";

async fn render(client: &Client, file: &str, query: &str) -> Response {
    client.get(&format!("/api/v1/avatar-renders/{file}?{query}")).await
}

async fn picture(client: &Client, file: &str, query: &str) -> RgbaImage {
    let answer = render(client, file, query).await.expect(200);
    assert_eq!(answer.header("content-type"), "image/png");
    sheets::pixels(&answer.body)
}

fn frame(sheet: &RgbaImage, column: u32, row: u32, scale: u32) -> RgbaImage {
    RgbaImage::from_fn(32 * scale, 32 * scale, |x, y| sheet[(column * 32 + x / scale, row * 32 + y / scale)])
}

async fn pack(client: &Client, query: &str) -> BTreeMap<String, Vec<u8>> {
    let mut archive =
        ZipArchive::new(Cursor::new(render(client, "pack.zip", query).await.expect(200).body)).unwrap();
    let indices = 0..archive.len();
    let read = |index| {
        let (mut file, mut bytes) = (archive.by_index(index).unwrap(), Vec::new());
        file.read_to_end(&mut bytes).unwrap();
        (String::from_utf8(file.name_raw().to_vec()).unwrap(), bytes)
    };
    indices.map(read).collect()
}

#[tokio::test]
async fn a_sheet_is_the_layers_blended_back_to_front() {
    let app = TestApp::start().await;
    let stripes = |colours: [[u8; 4]; 4]| sheets::painted(|x, _| colours[x as usize % 4]);
    let (red, blue, glass, clear) = ([255, 0, 0, 255], [0, 0, 255, 255], [0, 0, 255, 51], [0; 4]);
    let body = app.admin.upload("body", "Body", stripes([red, red, red, clear])).await;
    let hat = app.admin.upload("hat", "Hat", stripes([clear, blue, glass, glass])).await;

    let sheet = picture(&app.visitor, "sheet.png", &format!("textures={},{}", hat.id, body.id)).await;

    assert!(sheet == sheets::pixels(&stripes([red, blue, [204, 0, 51, 255], glass])));
}

#[tokio::test]
async fn a_portrait_stands_and_a_gif_walks_in_the_direction_and_at_the_scale_asked() {
    let app = TestApp::start().await;
    let look = format!("textures={}", app.admin.upload("body", "Body", sheets::numbered(1)).await.id);
    let sheet = sheets::pixels(&sheets::numbered(1));

    for (framing, row, scale) in [
        ("", 0, 1),
        ("direction=left&scale=2", 1, 2),
        ("direction=right", 2, 1),
        ("direction=up&scale=3", 3, 3),
    ] {
        let query = format!("{look}&{framing}");
        assert!(
            picture(&app.visitor, "portrait.png", &query).await == frame(&sheet, 1, row, scale),
            "{framing}"
        );

        let gif = render(&app.visitor, "walk.gif", &query).await.expect(200);
        assert_eq!(gif.header("content-type"), "image/gif");
        assert!(gif.text().contains("NETSCAPE2.0\x03\x01\0\0"), "the GIF does not loop for ever");
        let steps = GifDecoder::new(Cursor::new(gif.body)).unwrap().into_frames().collect_frames().unwrap();
        assert_eq!(steps.len(), 4);
        for (step, column) in steps.iter().zip([0, 1, 2, 1]) {
            assert!(*step.buffer() == frame(&sheet, column, row, scale), "{framing}, column {column}");
            assert_eq!(Duration::from(step.delay()), Duration::from_millis(100));
        }
    }
    assert_eq!(
        picture(&app.visitor, "portrait.png", &format!("{look}&scale=16")).await.dimensions(),
        (512, 512)
    );
    assert_eq!(picture(&app.visitor, "template.png", "").await.dimensions(), (96, 128));
}

#[tokio::test]
async fn a_render_keeps_its_etag_until_the_look_changes_or_leaves_the_catalogue() {
    let app = TestApp::start().await;
    let crown = app.admin.upload("hat", "Crown", sheets::numbered(1)).await;
    let look = format!("textures=body-1,{}", crown.id);

    for file in FILES {
        let first = render(&app.visitor, file, &look).await.expect(200);
        let returning = app.visitor.with_header("if-none-match", first.header("etag"));
        render(&returning, file, &look).await.expect(304);
        render(&returning, file, &format!("{look}&hues=hat:teal")).await.expect(200);
    }
    app.admin.delete_texture(&crown.id).await.expect(204);
    for file in FILES {
        render(&app.visitor, file, &look).await.problem(400, "unknown_texture");
    }
}

#[tokio::test]
async fn a_bad_look_scale_or_direction_is_a_400_that_names_it() {
    let app = TestApp::start().await;
    for file in FILES {
        for (query, code, named) in [
            ("", "invalid_parameter", "textures"),
            ("textures=body-9", "unknown_texture", "body-9"),
            ("textures=hat-1", "no_body", "body"),
            ("textures=body-1,body-2", "duplicate_part", "body-2"),
            ("textures=body-1&companion=dragon", "unknown_companion", "dragon"),
            ("textures=body-1&hues=body:plaid", "unknown_hue", "plaid"),
            ("textures=body-1&hues=tail:teal", "invalid_parameter", "tail"),
            ("textures=body-1&hues=teal", "invalid_parameter", "teal"),
        ] {
            render(&app.visitor, file, query).await.problem(400, code).naming(named);
        }
    }
    for file in ["portrait.png", "walk.gif"] {
        for (name, value) in
            [("scale", "0"), ("scale", "17"), ("scale", "1.5"), ("scale", "-2"), ("direction", "north")]
        {
            let answer = render(&app.visitor, file, &format!("textures=body-1&{name}={value}")).await;
            answer.problem(400, "invalid_parameter").naming(name).naming(value);
        }
    }
}

#[tokio::test]
async fn a_pack_holds_what_the_other_routes_serve_and_the_engine_files() {
    let app = TestApp::start().await;
    let files = pack(&app.visitor, LOOK).await;
    let json = |name: &str| serde_json::from_slice::<Value>(&files[name]).unwrap();

    assert_eq!(json("recipe.json"), render(&app.visitor, "recipe.json", LOOK).await.ok());
    assert!(sheets::pixels(&files["sheet-0.png"]) == picture(&app.visitor, "sheet.png", LOOK).await);
    let choice = json!({"textures": ["body-3", "hair-2"], "hues": {"hair": "teal"}, "companion": "fox"});
    let worn = app.visitor.sign_up().await.choose(choice).await.ok();
    let urls = each(&json!([worn["textures"][0], worn["textures"][1], worn["companion"]]), "url");
    for (name, url) in ["layers/body.png", "layers/hair.png", "companion.png"].into_iter().zip(urls) {
        assert!(sheets::pixels(&files[name]) == sheets::pixels(&app.visitor.get(&url).await.body), "{name}");
    }
    assert_eq!(json("atlas.json")["meta"]["image"], "sheet-0.png");
    assert_eq!(json("atlas.json")["frames"].as_object().unwrap().len(), 16);
    assert_eq!(json("manifest.json")["pages"][0]["image"], "sheet-0.png");
    assert_eq!(json("tileset.tsj")["tilecount"], 12);
}

#[tokio::test]
async fn the_same_recipe_gives_the_same_zip_on_any_installation() {
    let (here, there) = tokio::join!(TestApp::start(), TestApp::start());
    let ours = render(&here.visitor, "pack.zip", LOOK).await.expect(200);

    let in_german = there.visitor.with_header("accept-language", "de");
    let theirs = render(&in_german, "pack.zip", "companion=fox&textures=body-3,hair-2&hues=hair:teal").await;

    assert!(ours.body == theirs.body);
}

#[tokio::test]
async fn a_pack_gives_each_of_todays_credits_once() {
    let app = TestApp::start().await;
    let mut ids = Vec::new();
    for (number, part) in [(1, "body"), (2, "hat")] {
        let credits =
            [("author", "The art team"), ("source", "https://art.example.com"), ("license", "CC-BY-4.0")];
        let query = [[("part", part), ("collection", "Royal"), ("name", part)], credits].concat();
        ids.push(app.admin.upload_with(&query, sheets::numbered(number)).await.id);
    }
    let look = format!("textures={}", ids.join(","));
    let credits = async || String::from_utf8(pack(&app.visitor, &look).await["CREDITS.txt"].clone()).unwrap();

    for credit in ["The art team", "https://art.example.com", "CC-BY-4.0"] {
        assert_eq!(credits().await.matches(credit).count(), 1, "{credit}");
    }
    app.admin
        .patch(&format!("/api/v1/admin/avatars/{}", ids[1]), json!({"license": "OGA-BY-3.0"}))
        .await
        .ok();
    assert!(credits().await.contains("OGA-BY-3.0"));
}
