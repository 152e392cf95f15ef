//! Pictures and packs of an avatar.

mod look;

use std::sync::Arc;

use axum::{
    extract::State,
    http::{HeaderMap, HeaderValue, header},
    response::Response,
};
use serde::Deserialize;
use utoipa::IntoParams;
use wardrobe_api::{
    Limits, Problem, SheetName, Site,
    extract::{Query, optional},
    shapes::Binary,
};
use wardrobe_avatar::{Digest, Direction, Layer, Origin, Recipe};
use wardrobe_sprites::{
    Scale, Sheet,
    pack::{self, Figure, FigureLayer},
};

use self::look::{Look, LookParameters};
use crate::{
    Queries,
    easel::Easel,
    file::{File, JSON, PNG, REVALIDATE, SizedCache, cache_of_megabytes},
    language::Language,
    sheets::decode,
};

pub(crate) struct Renders {
    files: SizedCache<(Kind, Vec<SheetName>), File>,
    pub easel: Easel,
}

impl Renders {
    pub(crate) fn new(limits: &Limits) -> Self {
        Self { files: cache_of_megabytes(32, 2000), easel: Easel::new(limits) }
    }
}

/// With the sheets, all that decides a render's bytes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Sheet,
    Portrait(Direction, Scale),
    Walk(Direction, Scale),
    /// By the hash of its ids, names and credits.
    Pack(Digest),
    Template(Scale),
}

impl Queries {
    async fn render(
        &self,
        look: &Look,
        key: (Kind, Vec<SheetName>),
        draw: impl FnOnce(Vec<Sheet>) -> File + Send + 'static,
    ) -> Result<Arc<File>, Problem> {
        if let Some(file) = self.renders.files.get(&key) {
            return Ok(file);
        }
        let sheets = look.fetch(self, &key.1).await?;
        let draw =
            move || Ok(draw(sheets.iter().map(|sheet| decode(sheet)).collect::<Result<_, _>>()?).into());
        self.renders.files.get_or_insert_async(&key, self.renders.easel.draw(draw)).await
    }

    /// A picture of the layers flattened into one sheet.
    async fn picture(
        &self,
        (look, headers): (Look, HeaderMap),
        (kind, content_type): (Kind, &'static str),
        encode: impl FnOnce(Sheet) -> Vec<u8> + Send + 'static,
    ) -> Result<Response, Problem> {
        let draw = move |layers: Vec<Sheet>| File::new(content_type, &encode(Sheet::flatten(&layers)));
        Ok(self.render(&look, (kind, look.layer_names()), draw).await?.respond(&headers, REVALIDATE))
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(crate) struct Framing {
    /// `down` by default.
    #[param(value_type = Option<Direction>)]
    direction: Option<String>,
    /// Enlarges without smoothing; 1 by default.
    #[param(value_type = Option<u32>, minimum = 1, maximum = 16)]
    scale: Option<String>,
}

impl Framing {
    fn parse(&self) -> Result<(Direction, Scale), Problem> {
        Ok((optional(self.direction.as_deref())?, optional(self.scale.as_deref())?))
    }
}

/// Render one sheet
///
/// The layers flattened, without the companion.
#[utoipa::path(
    get, path = "/api/v1/avatar-renders/sheet.png", tag = "Renders", params(LookParameters),
    responses((status = 200, description = "A 96 × 128 PNG.", body = Binary, content_type = "image/png"), (status = 304)),
)]
pub(crate) async fn render_sheet(
    State(queries): State<Arc<Queries>>,
    look: Look,
    headers: HeaderMap,
) -> Result<Response, Problem> {
    queries.picture((look, headers), (Kind::Sheet, PNG), |sheet| sheet.to_png()).await
}

/// Render a portrait
#[utoipa::path(
    get, path = "/api/v1/avatar-renders/portrait.png", tag = "Renders", params(LookParameters, Framing),
    responses((status = 200, description = "The standing frame.", body = Binary, content_type = "image/png"), (status = 304)),
)]
pub(crate) async fn render_portrait(
    State(queries): State<Arc<Queries>>,
    look: Look,
    Query(framing): Query<Framing>,
    headers: HeaderMap,
) -> Result<Response, Problem> {
    let (direction, scale) = framing.parse()?;
    let kind = (Kind::Portrait(direction, scale), PNG);
    queries.picture((look, headers), kind, move |sheet| sheet.portrait(direction, scale)).await
}

/// Render the walk
#[utoipa::path(
    get, path = "/api/v1/avatar-renders/walk.gif", tag = "Renders", params(LookParameters, Framing),
    responses((status = 200, description = "A looping GIF.", body = Binary, content_type = "image/gif"), (status = 304)),
)]
pub(crate) async fn render_walk(
    State(queries): State<Arc<Queries>>,
    look: Look,
    Query(framing): Query<Framing>,
    headers: HeaderMap,
) -> Result<Response, Problem> {
    let (direction, scale) = framing.parse()?;
    let kind = (Kind::Walk(direction, scale), "image/gif");
    queries.picture((look, headers), kind, move |sheet| sheet.walk_gif(direction, scale)).await
}

/// Download a pack
///
/// The sheet, each layer, the companion, the recipe, credits, and files for Phaser, PixiJS and Tiled.
#[utoipa::path(
    get, path = "/api/v1/avatar-renders/pack.zip", tag = "Renders", params(LookParameters),
    responses((status = 200, description = "A ZIP.", body = Binary, content_type = "application/zip"), (status = 304)),
)]
pub(crate) async fn render_pack(
    State(queries): State<Arc<Queries>>,
    look: Look,
    headers: HeaderMap,
) -> Result<Response, Problem> {
    let avatar = look.avatar.clone();
    let companion = avatar.companion.as_ref().map(|companion| SheetName::plain(companion.sheet));
    let key = (
        Kind::Pack(Digest::of(format!("{avatar:?}"))),
        look.layer_names().into_iter().chain(companion).collect(),
    );
    let draw = move |sheets: Vec<Sheet>| {
        let mut sheets = sheets.into_iter();
        let layer = |(Layer { texture, .. }, sheet): (&Layer, _)| {
            let credits = if let Origin::Upload(details) = &texture.origin {
                Some(details.credits.clone())
            } else {
                None
            };
            FigureLayer {
                part: texture.part,
                name: Language::default().texture_name(texture),
                sheet,
                credits,
            }
        };
        let layers = avatar.layers.iter().zip(&mut sheets).map(layer).collect();
        let companion =
            avatar.companion.as_ref().map(|companion| companion.id.to_string()).zip(sheets.next());
        File::new("application/zip", &pack::zip(&Figure { recipe: Recipe::from(&avatar), layers, companion }))
    };
    let mut response = queries.render(&look, key, draw).await?.respond(&headers, REVALIDATE);
    let download = HeaderValue::from_static("attachment; filename=\"wardrobe-pack.zip\"");
    response.headers_mut().insert(header::CONTENT_DISPOSITION, download);
    Ok(response)
}

/// Get a recipe
///
/// A file that brings the avatar to any tenant or installation with the same art.
#[utoipa::path(
    get, path = "/api/v1/avatar-renders/recipe.json", tag = "Renders", params(LookParameters),
    responses((status = 200, description = "The recipe.", body = Recipe), (status = 304)),
)]
pub(crate) async fn render_recipe(look: Look, headers: HeaderMap) -> Result<Response, Problem> {
    let json = serde_json::to_vec_pretty(&Recipe::from(&look.avatar)).map_err(Problem::internal)?;
    Ok(File::new(JSON, &json).respond(&headers, REVALIDATE))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(crate) struct Enlargement {
    /// Enlarges without smoothing; 1 by default.
    #[param(value_type = Option<u32>, minimum = 1, maximum = 16)]
    scale: Option<String>,
}

/// Get the artists' template
#[utoipa::path(
    get, path = "/api/v1/avatar-renders/template.png", tag = "Renders", params(Enlargement),
    responses((status = 200, description = "A sheet of guides to draw over.", body = Binary, content_type = "image/png"), (status = 304)),
)]
pub(crate) async fn sheet_template(
    State(queries): State<Arc<Queries>>,
    _: Site,
    Query(Enlargement { scale }): Query<Enlargement>,
    headers: HeaderMap,
) -> Result<Response, Problem> {
    let (scale, Renders { files, easel }) = (optional(scale.as_deref())?, &queries.renders);
    let draw = easel.draw(move || Ok(File::new(PNG, &Sheet::template().to_png_at(scale)).into()));
    Ok(files
        .get_or_insert_async(&(Kind::Template(scale), Vec::new()), draw)
        .await?
        .respond(&headers, REVALIDATE))
}
