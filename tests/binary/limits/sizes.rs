//! Bodies, heads and catalogues.

use super::{HAT, try_upload};
use crate::harness::{TestApp, Wire, sheets, text};

#[tokio::test]
async fn a_sheet_may_be_as_large_as_the_limit_and_no_larger() {
    let png = sheets::numbered(1);
    let limit = png.len().to_string();
    let app = TestApp::with(&[("WARDROBE_MAX_UPLOAD_BYTES", &limit)]).await;
    app.admin.try_upload(&HAT, [&png[..], &[0]].concat()).await.problem(413, "too_large").naming(&limit);
    app.admin.try_upload(&HAT, png).await.expect(201);
}

#[tokio::test]
async fn a_json_body_may_be_as_large_as_the_limit_and_no_larger_however_it_is_sent() {
    let app = TestApp::with(&[("WARDROBE_MAX_JSON_BYTES", "100")]).await;
    let padded = |size: usize| format!("{{}}{}", " ".repeat(size - 2));
    let sign_up = async |size| {
        app.visitor.send(app.visitor.request("POST", "/api/v1/auth/anonymous").body(padded(size))).await
    };
    sign_up(100).await.expect(201);
    sign_up(101).await.problem(413, "too_large").naming("100");
    sign_up(300_000).await.problem(413, "too_large");

    for (size, status) in [(100, 201), (101, 413), (300_000, 413)] {
        let mut wire = Wire::open(app.server.address).await;
        wire.send("POST /api/v1/auth/anonymous HTTP/1.1\r\nHost: acme.localhost\r\n").await;
        wire.send(&format!("Transfer-Encoding: chunked\r\n\r\n{size:x}\r\n{}\r\n0\r\n\r\n", padded(size)))
            .await;
        assert_eq!(wire.status().await, Some(status));
    }
}

#[tokio::test]
async fn a_head_may_have_64_kib() {
    let app = TestApp::start().await;
    for (size, status) in [(64 * 1024 - 4, 200), (64 * 1024, 431)] {
        let start = "GET /healthz HTTP/1.1\r\nHost: acme.localhost\r\nCookie: ";
        let mut wire = Wire::open(app.server.address).await;
        // The longer head is left unfinished, since input that the server never reads resets the connection.
        let end = if status == 200 { "\r\n\r\n" } else { "" };
        wire.send(&format!("{start}{}{end}", "x".repeat(size - start.len()))).await;
        assert_eq!(wire.status().await, Some(status));
    }
}

#[tokio::test]
async fn each_tenant_may_have_as_many_textures_as_the_limit_even_when_uploads_race() {
    let app = TestApp::with(&[("WARDROBE_MAX_TEXTURES", "3")]).await;
    let first = text(&try_upload(&app.admin, 0).await.expect(201).json()["id"]);
    let racing = futures_util::future::join_all((1..7).map(|number| try_upload(&app.admin, number))).await;
    let (accepted, refused): (Vec<_>, Vec<_>) = racing.into_iter().partition(|answer| answer.status == 201);
    assert_eq!(accepted.len(), 2);
    for answer in refused {
        answer.problem(400, "catalogue_full").naming("3");
    }
    try_upload(&app.other_admin("other").await, 0).await.expect(201);

    app.admin.delete_texture(&first).await.expect(204);
    try_upload(&app.admin, 7).await.expect(201);
    app.admin.restore_texture(&first).await.problem(400, "catalogue_full");
}
