//! The pages and their modules, embedded in the binary.

use axum::{
    Router,
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
    routing::get,
};
use rust_embed::Embed;
use wardrobe_api::{Problem, extract::Segment, headers::already_has};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; \
    connect-src 'self'; font-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'self'";

const PAGES: [(&str, &str); 4] =
    [("/", "index.html"), ("/room", "room.html"), ("/admin", "admin.html"), ("/docs", "docs.html")];

#[derive(Embed)]
#[folder = "web"]
struct Web;

pub(super) fn routes() -> Router {
    let assets =
        Router::new().route("/assets/{*file}", get(async |Segment(file), headers| respond(&file, &headers)));
    PAGES.into_iter().fold(assets, |router, (path, file)| {
        router.route(path, get(async move |headers| respond(file, &headers)))
    })
}

fn respond(name: &str, request: &HeaderMap) -> Result<Response, Problem> {
    let file = Web::get(name)
        .ok_or_else(|| Problem::not_found("not_found", format_args!("there is no asset {name:?}")))?;
    let etag = format!("\"{}\"", hex::encode(&file.metadata.sha256_hash()[..16]));
    let is_known = already_has(request, etag.as_bytes());
    let headers = [
        (header::CONTENT_TYPE, &*format!("{}; charset=utf-8", file.metadata.mimetype())),
        (header::ETAG, &etag),
        (header::CACHE_CONTROL, "no-cache"),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::REFERRER_POLICY, "same-origin"),
    ];
    Ok(if is_known {
        (StatusCode::NOT_MODIFIED, headers).into_response()
    } else {
        (headers, file.data).into_response()
    })
}
