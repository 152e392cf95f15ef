//! Everything that can happen. A released shape never changes: `events/fixtures` holds one of each.
//!
//! An event that replaces a value also holds the value it replaced, so each audit entry stands alone.

use std::fmt;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use uuid::Uuid;
use wardrobe_avatar::{BuiltInSheet, Choice, Details, Digest, Label, Part, TextureId, UploadTint};

use crate::{AccountId, KeyId, Position, TenantId};

macro_rules! vocabulary {
    ($($(#[$doc:meta])* $name:ident($data:ty),)*) => {
        /// Serialises as its data alone; the log keeps the name in a column.
        #[derive(Debug, Clone, PartialEq, Serialize)]
        #[serde(untagged)]
        pub enum Event {
            $($(#[$doc])* $name($data),)*
        }

        impl Event {
            pub const NAMES: &[&str] = &[$(stringify!($name),)*];

            pub fn name(&self) -> &'static str {
                match self {
                    $(Self::$name(_) => stringify!($name),)*
                }
            }

            pub(crate) fn decode(name: &str, data: &str) -> Result<Self, String> {
                match name {
                    $(stringify!($name) => serde_json::from_str(data).map(Self::$name),)*
                    _ => return Err(format!("its type {name:?} is unknown")),
                }
                .map_err(|error| format!("its data is not a {name}: {error}"))
            }
        }
    };
}

vocabulary! {
    InstallationCreated(InstallationCreated),
    /// Lets a process notice that it lacks the secret which the others sign tokens with.
    TokenSecretGenerated(TokenSecretGenerated),
    /// An operator gave up on an unreadable event.
    EventSkipped(EventSkipped),
    TenantCreated(TenantCreated),
    TenantHostsChanged(Change<TenantId, Vec<String>>),

    BuiltInSheetPublished(BuiltInSheet),

    TenantFlagsChanged(Change<TenantId, Flags>),
    SignInChanged(Change<TenantId, Option<SignIn>>),
    AdminKeyCreated(AdminKeyCreated),
    AdminKeyRevoked(AdminKeyRevoked),

    TextureAdded(TextureAdded),
    TextureEdited(TextureEdited),
    TextureDeleted(NamedTexture),
    TextureRestored(NamedTexture),
    /// A deleted texture's sheet is given up for good.
    TexturePurged(NamedTexture),

    AccountCreated(AccountCreated),
    AvatarChanged(AvatarChanged),
    AccountClosed(AccountClosed),

    /// Carries the idempotency key of a write that had nothing to do, so that its retry does nothing either.
    NothingChanged(NothingChanged),
}

/// What an event changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Subject<'a> {
    Id(Uuid),
    Name(&'a str),
}

impl fmt::Display for Subject<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Id(id) => id.fmt(f),
            Self::Name(name) => name.fmt(f),
        }
    }
}

impl Event {
    /// None for housekeeping, which the audit log and the relay leave out.
    pub fn subject(&self) -> Option<Subject<'_>> {
        use Event::*;
        Some(match self {
            InstallationCreated(_) | TokenSecretGenerated(_) | EventSkipped(_) | NothingChanged(_) => {
                return None;
            }
            TenantCreated(event) => Subject::Id(event.id.0),
            TenantHostsChanged(Change { id, .. })
            | TenantFlagsChanged(Change { id, .. })
            | SignInChanged(Change { id, .. }) => Subject::Id(id.0),
            BuiltInSheetPublished(event) => Subject::Name(&event.id),
            AdminKeyCreated(event) => Subject::Id(event.id.0),
            AdminKeyRevoked(event) => Subject::Id(event.id.0),
            AccountCreated(event) => Subject::Id(event.id.0),
            AvatarChanged(event) => Subject::Id(event.id.0),
            AccountClosed(event) => Subject::Id(event.id.0),
            TextureAdded(_) | TextureEdited(_) | TextureDeleted(_) | TextureRestored(_)
            | TexturePurged(_) => Subject::Name(self.texture()?.as_str()),
        })
    }

    /// The uploaded texture that this event is about.
    pub fn texture(&self) -> Option<&TextureId> {
        match self {
            Self::TextureAdded(event) => Some(&event.id),
            Self::TextureEdited(event) => Some(&event.id),
            Self::TextureDeleted(event) | Self::TextureRestored(event) | Self::TexturePurged(event) => {
                Some(&event.id)
            }
            _ => None,
        }
    }

    pub fn is_about_an_account(&self) -> bool {
        matches!(self, Self::AccountCreated(_) | Self::AvatarChanged(_) | Self::AccountClosed(_))
    }

    pub(crate) fn needs_a_tenant(&self) -> bool {
        self.subject().is_some() && !matches!(self, Self::BuiltInSheetPublished(_))
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Change<Id, Value> {
    pub id: Id,
    pub from: Value,
    pub to: Value,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct InstallationCreated {
    pub id: Uuid,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TokenSecretGenerated {
    pub fingerprint: Digest,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct EventSkipped {
    pub position: Position,
    pub reason: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TenantCreated {
    pub id: TenantId,
    pub slug: String,
    pub hosts: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Flags {
    pub built_in_avatars: bool,
    pub anonymous_sign_up: bool,
}

impl Default for Flags {
    fn default() -> Self {
        Self { built_in_avatars: true, anonymous_sign_up: true }
    }
}

/// The OpenID Connect issuer whose tokens a tenant accepts.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SignIn {
    pub issuer: String,
    pub audience: String,
    /// None to find it by discovery.
    pub jwks_url: Option<String>,
    pub admin_claim: Option<AdminClaim>,
}

/// A token is an admin's if this claim is, or lists, this value.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct AdminClaim {
    pub name: String,
    pub value: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AdminKeyCreated {
    pub id: KeyId,
    pub name: Label,
    pub hash: Digest,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AdminKeyRevoked {
    pub id: KeyId,
    pub name: Label,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TextureAdded {
    pub id: TextureId,
    pub part: Part,
    #[serde(flatten)]
    pub details: Details,
    pub tint: UploadTint,
    pub sheet: Digest,
    pub pixels: Digest,
    /// Of the stored PNG, in bytes.
    pub size: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TextureEdited {
    pub id: TextureId,
    pub part: Part,
    pub from: Details,
    pub to: Details,
}

/// A texture, with what it was called at the time.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct NamedTexture {
    pub id: TextureId,
    pub part: Part,
    pub collection: Label,
    pub name: Label,
}

// An account's latest event is its whole state, so no command reads further back. That is why a reopened
// account's events repeat when it was last closed.

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AccountCreated {
    pub id: AccountId,
    pub avatar: Option<Choice>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_closed_at: Option<DateTime<Utc>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AvatarChanged {
    pub id: AccountId,
    pub from: Option<Choice>,
    pub to: Choice,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_closed_at: Option<DateTime<Utc>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AccountClosed {
    pub id: AccountId,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct NothingChanged {}
