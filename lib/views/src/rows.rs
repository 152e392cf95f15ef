use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use sqlx::FromRow;
use wardrobe_events::{Position, TenantId, TextureRecord, TextureStatus, event::TextureAdded};

/// A row of `views.tenant`.
#[derive(Debug, Clone, FromRow)]
pub struct Tenant {
    pub id: TenantId,
    pub slug: String,
    pub hosts: Vec<String>,
    pub built_in_avatars: bool,
    pub anonymous_sign_up: bool,
    pub created: Position,
}

/// A row of `views.texture`. It travels as JSON whose keys are the columns.
#[derive(Debug, Serialize, Deserialize)]
pub struct TextureRow {
    tenant_id: TenantId,
    #[serde(flatten)]
    upload: TextureAdded,
    added: Position,
    added_at: DateTime<Utc>,
    deleted_at: Option<DateTime<Utc>>,
    purged: bool,
    position: Position,
}

impl TextureRow {
    pub fn new(tenant_id: TenantId, record: TextureRecord) -> Self {
        let TextureRecord { upload, status, added, added_at, changed: position } = record;
        let (deleted_at, purged) = (status.deleted_at(), status == TextureStatus::Purged);
        Self { tenant_id, upload, added, added_at, deleted_at, purged, position }
    }

    pub fn into_record(self) -> TextureRecord {
        let Self { upload, added, added_at, position: changed, .. } = self;
        let status = match self.deleted_at {
            _ if self.purged => TextureStatus::Purged,
            Some(at) => TextureStatus::Deleted { at },
            None => TextureStatus::Listed,
        };
        TextureRecord { upload, status, added, added_at, changed }
    }
}
