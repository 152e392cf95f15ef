//! What the routes that write share: who wrote, and an answer that waits for the views.

use std::convert::Infallible;

use axum::{
    Json,
    extract::FromRequestParts,
    http::{StatusCode, request::Parts},
    response::{IntoResponse, Response},
};
use serde::Serialize;
use wardrobe_api::{POSITION, Site, edge::REQUEST_ID};
use wardrobe_events::{Actor, Metadata, Position};

use crate::Commands;

pub(crate) struct RequestId(Option<String>);

impl<S: Sync> FromRequestParts<S> for RequestId {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        Ok(Self(parts.headers.get(REQUEST_ID).and_then(|id| id.to_str().ok()).map(Into::into)))
    }
}

impl RequestId {
    pub(crate) fn metadata(self, actor: Actor, site: &Site) -> Metadata {
        let mut metadata = Metadata::new(actor, Some(site.tenant.id));
        metadata.request_id = self.0;
        metadata
    }
}

pub(crate) struct Written<T> {
    pub position: Position,
    pub status: StatusCode,
    pub body: Option<T>,
}

impl<T: Serialize> IntoResponse for Written<T> {
    fn into_response(self) -> Response {
        let mut response = self.body.map_or_else(Response::default, |body| Json(body).into_response());
        *response.status_mut() = self.status;
        response.headers_mut().insert(POSITION, self.position.0.into());
        response
    }
}

impl Commands {
    /// Waits for the views, so that the caller's next read shows the write. It stands even if they are late.
    pub(crate) async fn acknowledge<T>(
        &self,
        position: Position,
        status: StatusCode,
        body: Option<T>,
    ) -> Written<T> {
        let _ = self.services.views.reach(position).await;
        Written { position, status, body }
    }
}
