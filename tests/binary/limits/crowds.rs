//! What the default limits let through, and what a crowd of odd requests cannot grow.

use std::process::Command;

use futures_util::{StreamExt, stream};

use super::try_upload;
use crate::harness::{Server, TestApp};

#[tokio::test]
async fn an_office_of_500_behind_one_address_gets_in() {
    let app = TestApp::start().await;
    let arrive = async |number: usize| {
        let player = app.visitor.forgetting_writes().sign_up().await;
        player.wear(&["body-2"]).await.ok();
        player.join(&format!("desk {}", number / 5)).await;
    };
    stream::iter(0..500).for_each_concurrent(50, arrive).await;
    assert_eq!(app.installation.count_events("AvatarChanged").await, 500);
}

#[tokio::test]
async fn an_admin_uploads_1000_sheets_without_being_throttled() {
    let app = TestApp::start().await;
    let upload = async |number| drop(try_upload(&app.admin, number).await.expect(201));
    stream::iter(0..1000).for_each_concurrent(8, upload).await;
    assert_eq!(app.installation.count_events("TextureAdded").await, 1000);
}

fn resident_kib(server: &Server) -> i64 {
    let ps =
        Command::new("ps").args(["-o", "rss=", "-p", &server.process.id().to_string()]).output().unwrap();
    String::from_utf8(ps.stdout).unwrap().trim().parse().unwrap()
}

#[tokio::test]
async fn memory_and_metrics_do_not_grow_with_hosts_languages_queries_or_paths() {
    let app = TestApp::with(&[("WARDROBE_DEFAULT_TENANT", "acme")]).await;
    let ask = async |number: usize| {
        let odd = format!("{number}{}", "x".repeat(16_000));
        let visitor = app.visitor.at_host(&odd).with_header("accept-language", format!("de-{odd}"));
        visitor.get(&format!("/api/v1/avatars?odd={odd}")).await.expect(200);
        visitor
            .get(&format!("/api/v1/avatar-renders/portrait.png?textures=body-1&odd={number}"))
            .await
            .expect(200);
        visitor.get(&format!("/nowhere/{number}")).await.expect(404);
    };
    let measure = async |numbers| {
        stream::iter(numbers).for_each_concurrent(4, ask).await;
        app.server.metrics().await;
        (resident_kib(&app.server), app.server.metrics().await.lines().count())
    };
    let (memory_before, series_before) = measure(0..50).await;
    let (memory_after, series_after) = measure(50..550).await;

    assert_eq!(series_after, series_before);
    // Keeping any one of the long values would take 7,800 KiB.
    assert!(memory_after - memory_before < 5000, "from {memory_before} KiB to {memory_after} KiB");
}
