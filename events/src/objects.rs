//! Where the sheets that events name are kept in the object store.

use wardrobe_avatar::Digest;

use crate::TenantId;

/// Holds the id of the installation that owns the store.
pub const OWNER: &str = "installation";
pub const TENANTS: &str = "tenants";

/// A tenant's directory, or with no tenant the built-ins'. The rest of a bucket is not Wardrobe's.
pub fn directory(tenant: Option<TenantId>) -> String {
    tenant.map_or("builtins".into(), |tenant| format!("{TENANTS}/{tenant}/avatars"))
}

pub fn built_in(sheet: Digest) -> String {
    format!("{}/{sheet}.png", directory(None))
}

pub fn upload(tenant: TenantId, sheet: Digest) -> String {
    format!("{}/{sheet}.png", directory(Some(tenant)))
}

/// The hash that a sheet's key ends with.
pub fn sheet_at(key: &str) -> Option<Digest> {
    key.rsplit('/').next()?.strip_suffix(".png")?.parse().ok()
}
