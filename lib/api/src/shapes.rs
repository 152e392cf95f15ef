//! JSON that more than one role sends.

use std::sync::Arc;

use chrono::{DateTime, Utc};
use serde::Serialize;
use serde_json::{Value, json};
use utoipa::ToSchema;
use wardrobe_avatar::{Avatar, Details, Digest, Hue, Layer, Part, TextureId, UploadTint};
use wardrobe_events::{
    Actor, Event, Position, Recorded, TenantId,
    event::{Flags, TextureAdded},
};

use crate::SheetName;

/// The bytes of a file.
#[derive(ToSchema)]
#[schema(value_type = String, format = Binary)]
pub struct Binary(pub Vec<u8>);

/// What to draw: the textures back to front, and a companion.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ResolvedAvatar {
    textures: Vec<WornTexture>,
    #[schema(required)]
    companion: Option<WornCompanion>,
    /// Nothing was chosen, or none of it is in the catalogue today.
    is_fallback: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct WornTexture {
    id: TextureId,
    part: Part,
    /// Already in the chosen hue.
    #[schema(value_type = String)]
    url: SheetName,
    #[serde(skip_serializing_if = "Option::is_none")]
    hue: Option<&'static str>,
    /// Present on the fallback's body when it stands in for one that the catalogue lacks.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    stand_in: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct WornCompanion {
    #[schema(value_type = String)]
    id: Arc<str>,
    #[schema(value_type = String)]
    url: SheetName,
}

impl From<Avatar> for ResolvedAvatar {
    fn from(Avatar { layers, companion, is_fallback }: Avatar) -> Self {
        let texture = |Layer { texture, hue, stand_in }| WornTexture {
            id: texture.id.clone(),
            part: texture.part,
            url: SheetName::of(&texture, hue),
            hue: hue.map(Hue::id),
            stand_in,
        };
        Self {
            textures: layers.into_iter().map(texture).collect(),
            companion: companion
                .map(|found| WornCompanion { id: found.id, url: SheetName::plain(found.sheet) }),
            is_fallback,
        }
    }
}

impl ResolvedAvatar {
    pub fn into_textures(self) -> Vec<WornTexture> {
        self.textures
    }
}

/// A texture of the tenant's own.
#[derive(Debug, Serialize, ToSchema)]
pub struct UploadedTexture {
    id: TextureId,
    part: Part,
    #[serde(flatten)]
    details: Details,
    #[schema(value_type = String)]
    url: SheetName,
    tint: UploadTint,
    /// The hash of its pixels, by which recipes find it.
    pixels: Digest,
}

impl From<TextureAdded> for UploadedTexture {
    fn from(TextureAdded { id, part, details, tint, sheet, pixels, .. }: TextureAdded) -> Self {
        Self { id, part, details, url: SheetName::plain(sheet), tint, pixels }
    }
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct TenantSettings {
    id: TenantId,
    slug: String,
    built_in_avatars: bool,
    anonymous_sign_up: bool,
}

impl TenantSettings {
    pub fn new(id: TenantId, slug: &str, Flags { built_in_avatars, anonymous_sign_up }: Flags) -> Self {
        Self { id, slug: slug.into(), built_in_avatars, anonymous_sign_up }
    }
}

/// An event as the audit log and the relay show it.
#[derive(Debug, Serialize, ToSchema)]
pub struct AuditEntry {
    pub position: Position,
    pub at: DateTime<Utc>,
    pub r#type: &'static str,
    pub actor: Actor,
    /// The id of what changed.
    pub subject: String,
    /// Depends on the type. Where a value was replaced, it has `from` and `to`.
    #[schema(value_type = Object)]
    pub data: Value,
}

impl AuditEntry {
    /// None for housekeeping.
    pub fn of(Recorded { position, at, event, metadata, .. }: &Recorded) -> Option<Self> {
        let subject = event.subject()?.to_string();
        let data = match event {
            Event::AdminKeyCreated(key) => json!({"id": key.id, "name": key.name}),
            Event::TextureAdded(upload) => json!(UploadedTexture::from(upload.clone())),
            Event::BuiltInSheetPublished(art) => {
                json!({"id": art.id, "part": art.part, "revision": art.revision, "url": SheetName::plain(art.sheet)})
            }
            Event::AccountCreated(account) => json!({"id": account.id, "avatar": account.avatar}),
            Event::AvatarChanged(change) => json!({"id": change.id, "from": change.from, "to": change.to}),
            Event::TenantCreated(_)
            | Event::TenantHostsChanged(_)
            | Event::TenantFlagsChanged(_)
            | Event::SignInChanged(_)
            | Event::AdminKeyRevoked(_)
            | Event::TextureEdited(_)
            | Event::TextureDeleted(_)
            | Event::TextureRestored(_)
            | Event::TexturePurged(_)
            | Event::AccountClosed(_) => json!(event),
            Event::InstallationCreated(_)
            | Event::TokenSecretGenerated(_)
            | Event::EventSkipped(_)
            | Event::NothingChanged(_) => return None,
        };
        let actor = metadata.actor.clone();
        Some(Self { position: *position, at: *at, r#type: event.name(), actor, subject, data })
    }
}
