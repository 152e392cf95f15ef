//! Choices that the server makes: from a seed, or from a recipe.

use std::sync::Arc;

use axum::{extract::State, http::StatusCode};
use serde::Deserialize;
use utoipa::IntoParams;
use wardrobe_api::{
    Problem, Site,
    extract::{Json, Query},
};
use wardrobe_avatar::{Choice, Recipe, Resolution};

use crate::Queries;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(crate) struct Seed {
    /// Any text. Without one, each answer is different.
    seed: Option<String>,
}

/// Get a random avatar
///
/// The same seed gives the same choice. A new texture changes only the seeds that now pick it.
#[utoipa::path(
    get, path = "/api/v1/avatars/random", tag = "Catalogue", params(Seed),
    responses((status = 200, description = "A dressed avatar.", body = Choice), (status = 409, description = "`no_body`")),
)]
pub(crate) async fn random_avatar(
    State(queries): State<Arc<Queries>>,
    site: Site,
    Query(Seed { seed }): Query<Seed>,
) -> Result<axum::Json<Choice>, Problem> {
    let seed = seed.unwrap_or_else(|| rand::random::<u64>().to_string());
    let no_body = || Problem::new(StatusCode::CONFLICT, "no_body", "this catalogue has no body to dress");
    site.catalogue(&queries.services).await?.random(&seed).map(axum::Json).ok_or_else(no_body)
}

/// Resolve a recipe
///
/// Finds each piece in this tenant's catalogue by its id, or else by its pixels.
#[utoipa::path(
    post, path = "/api/v1/avatar-recipes/resolve", tag = "Renders", request_body = Recipe,
    responses(
        (status = 200, description = "What was found, and what was not.", body = Resolution),
        (status = 400, description = "`invalid_recipe`"),
    ),
)]
pub(crate) async fn resolve_recipe(
    State(queries): State<Arc<Queries>>,
    site: Site,
    recipe: Result<Json<Recipe>, Problem>,
) -> Result<axum::Json<Resolution>, Problem> {
    let Json(recipe) = recipe.map_err(|problem| match problem.status {
        StatusCode::BAD_REQUEST => {
            Problem::bad_request("invalid_recipe", format_args!("not a recipe: {}", problem.detail))
        }
        _ => problem,
    })?;
    Ok(axum::Json(recipe.resolve(&site.catalogue(&queries.services).await?)?))
}
