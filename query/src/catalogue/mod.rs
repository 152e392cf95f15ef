//! Each tenant's catalogue is kept per language as finished bytes, compressed once.

mod document;

use std::{io::Write, sync::Arc};

use axum::{
    extract::{Request, State},
    http::{HeaderValue, header},
    response::Response,
};
use flate2::{Compression, write::GzEncoder};
use wardrobe_api::{Problem, Site, headers::acceptable};
use wardrobe_events::TenantId;
use wardrobe_views::Edition;

use crate::{
    Queries,
    file::{File, JSON, REVALIDATE, Size, SizedCache, cache_of_megabytes},
    language::Language,
};

pub(crate) use document::Document;

pub(crate) struct Documents(SizedCache<(TenantId, Language), Finished>);

struct Finished {
    edition: Edition,
    plain: File,
    gzipped: File,
}

impl Size for Finished {
    fn size(&self) -> usize {
        self.plain.size() + self.gzipped.size()
    }
}

impl Default for Documents {
    fn default() -> Self {
        // Few expected entries make few shards, each with room for the largest catalogues.
        Self(cache_of_megabytes(128, 128))
    }
}

/// Get the catalogue
///
/// Everything that the tenant's players can wear. Built-ins are named in the `Accept-Language`.
#[utoipa::path(
    get, path = "/api/v1/avatars", tag = "Catalogue",
    params(("Accept-Language" = Option<String>, Header, description = "en, de, fr, es, pt or ja; otherwise English.")),
    responses((status = 200, description = "The catalogue.", body = Document), (status = 304)),
)]
pub(crate) async fn catalogue(
    State(queries): State<Arc<Queries>>,
    site: Site,
    request: Request,
) -> Result<Response, Problem> {
    let headers = request.headers();
    let language = Language::preferred(headers);
    let kept = queries.catalogues.0.get(&(site.tenant.id, language));
    let finished = match kept.filter(|kept| kept.edition >= site.snapshot.edition(site.tenant.id)) {
        Some(finished) => finished,
        None => Box::pin(finish(&queries, &site, language)).await?,
    };

    let takes_gzip =
        acceptable(headers, header::ACCEPT_ENCODING).any(|coding| coding.eq_ignore_ascii_case("gzip"));
    let mut response =
        if takes_gzip { &finished.gzipped } else { &finished.plain }.respond(headers, REVALIDATE);
    if takes_gzip && response.status().is_success() {
        response.headers_mut().insert(header::CONTENT_ENCODING, HeaderValue::from_static("gzip"));
    }
    response.headers_mut().insert(header::CONTENT_LANGUAGE, HeaderValue::from_static(language.code()));
    response.headers_mut().insert(header::VARY, HeaderValue::from_static("Accept-Language, Accept-Encoding"));
    Ok(response)
}

/// Builds the bytes anew, once for all who ask meanwhile.
async fn finish(queries: &Queries, site: &Site, language: Language) -> Result<Arc<Finished>, Problem> {
    let (key, edition) = ((site.tenant.id, language), site.snapshot.edition(site.tenant.id));
    let catalogue = site.catalogue(&queries.services).await?;
    loop {
        let catalogue = catalogue.clone();
        let encode = move || {
            let json = serde_json::to_vec(&Document::new(&catalogue, language))?;
            let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
            gzip.write_all(&json)?;
            let (plain, gzipped) = (File::new(JSON, &json), File::new(JSON, &gzip.finish()?));
            Ok::<_, std::io::Error>(Arc::new(Finished { edition, plain, gzipped }))
        };
        let build = async { tokio::task::spawn_blocking(encode).await? };
        queries.catalogues.0.remove_if(&key, |kept| kept.edition < edition);
        let finished =
            queries.catalogues.0.get_or_insert_async(&key, build).await.map_err(Problem::internal)?;
        // Another request may have been building an older edition.
        if finished.edition >= edition {
            return Ok(finished);
        }
    }
}
