//! Choices that the server makes: from a seed, or from a recipe.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::{each, items};
use crate::harness::{Client, Response, TestApp, sheets};

async fn random_choices(client: &Client) -> Vec<Value> {
    let mut choices = Vec::new();
    for seed in 0..100 {
        choices.push(client.get(&format!("/api/v1/avatars/random?seed={seed}")).await.ok());
    }
    choices
}

async fn recipe(client: &Client, look: &str) -> Value {
    client.get(&format!("/api/v1/avatar-renders/recipe.json?{look}")).await.ok()
}

async fn resolve(client: &Client, recipe: &Value) -> Response {
    client.post("/api/v1/avatar-recipes/resolve", recipe.clone()).await
}

#[tokio::test]
async fn a_seed_always_gives_the_same_dressed_avatar() {
    let mut app = TestApp::start().await;
    let choices = random_choices(&app.visitor).await;
    assert!(choices.iter().map(Value::to_string).collect::<HashSet<_>>().len() > 90);

    let player = app.visitor.sign_up().await;
    for choice in &choices[..20] {
        assert_eq!(
            each(&player.choose(choice.clone()).await.ok()["textures"], "part")[..3],
            ["body", "eyes", "outfit"]
        );
    }
    app.server.restart().await;
    assert_eq!(random_choices(&app.server.visitor(&app.tenant).await).await, choices);
}

#[tokio::test]
async fn a_new_texture_changes_only_the_seeds_that_now_pick_it() {
    let app = TestApp::start().await;
    let before = random_choices(&app.visitor).await;
    let gown = app.admin.upload("outfit", "Gown", sheets::numbered(1)).await;
    let after = random_choices(&app.visitor).await;

    assert_ne!(before, after);
    for (before, after) in before.iter().zip(&after) {
        assert_eq!(
            before != after,
            items(&after["textures"]).contains(&json!(gown.id)),
            "{before} became {after}"
        );
    }

    app.admin.set_flag("builtInAvatars", false).await;
    app.visitor.get("/api/v1/avatars/random?seed=1").await.problem(409, "no_body");
}

#[tokio::test]
async fn a_recipe_moves_to_a_tenant_with_the_same_pixels_and_lists_what_is_missing() {
    let app = TestApp::start().await;
    let rival = app.other_admin("rival").await;
    let robot = app.admin.upload("body", "Robot", sheets::numbered(1)).await;
    let crown = app.admin.upload("hat", "Crown", sheets::numbered(2)).await;
    let android = rival.upload("body", "Android", sheets::numbered(1)).await;
    let look = format!("textures={},hair-2,{}&hues=body:teal&companion=owl", robot.id, crown.id);
    let recipe = recipe(&app.visitor, &look).await;
    assert_eq!(recipe["schema"], "wardrobe-recipe");
    assert_eq!(recipe["textures"][0]["pixels"], sheets::sha256(&sheets::pixels(&sheets::numbered(1))));

    let choice = |textures| json!({"textures": textures, "hues": {"body": "teal"}, "companion": "owl"});
    let at_home = resolve(&app.visitor, &recipe).await.ok();
    assert_eq!(at_home, json!({"choice": choice(json!([robot.id, "hair-2", crown.id])), "missing": []}));

    let abroad = resolve(&rival, &recipe).await.ok();
    assert_eq!(abroad["choice"], choice(json!([android.id, "hair-2"])));
    assert_eq!(each(&abroad["missing"], "id"), [crown.id]);
    rival.sign_up().await.choose(abroad["choice"].clone()).await.expect(200);
}

#[tokio::test]
async fn a_recipe_resolves_by_id_before_pixels() {
    let app = TestApp::start().await;
    let mut redrawn = recipe(&app.visitor, "textures=body-2").await;
    redrawn["textures"][0]["pixels"] =
        recipe(&app.visitor, "textures=body-5").await["textures"][0]["pixels"].take();

    assert_eq!(resolve(&app.visitor, &redrawn).await.ok()["choice"]["textures"], json!(["body-2"]));
}

#[tokio::test]
async fn a_bad_recipe_is_a_400_that_names_the_fault() {
    let app = TestApp::start().await;
    let good = recipe(&app.visitor, "textures=body-2,hat-1&hues=hat:teal").await;

    for (pointer, value, named) in [
        ("/schema", json!("cake-recipe"), "cake-recipe"),
        ("/version", json!(99), "99"),
        ("/textures/1/hue", json!("plaid"), "plaid"),
        ("/textures/1/part", json!("tail"), "tail"),
        ("/textures/1/part", json!("body"), "two textures"),
        ("/textures/1/pixels", json!("abc"), "pixels"),
        ("/textures", json!([]), "body"),
        ("", json!({}), "schema"),
    ] {
        let mut recipe = good.clone();
        *recipe.pointer_mut(pointer).unwrap() = value;
        resolve(&app.visitor, &recipe).await.problem(400, "invalid_recipe").naming(named);
    }
}
