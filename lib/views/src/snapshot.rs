use std::{collections::HashMap, sync::Arc};

use wardrobe_avatar::BuiltIns;
use wardrobe_events::{Position, TenantId};

use crate::Tenant;

/// Grows whenever a tenant's catalogue may have changed. It has meaning within one process only.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edition(pub(crate) u64);

/// The small views, whole and in memory, and what tells a cache of the others that it is stale.
#[derive(Debug, Clone, Default)]
pub struct Snapshot {
    /// Everything here, and every view, is at least this fresh.
    pub position: Position,
    pub built_ins: Arc<BuiltIns>,
    pub(crate) directory: Arc<Directory>,
    /// The latest edition of anyone.
    pub(crate) latest: Edition,
    /// When all was last read from scratch: at start, and after a rebuild.
    pub(crate) loaded: Edition,
    /// When something that all tenants share last changed.
    pub(crate) shared: Edition,
    pub(crate) editions: Arc<HashMap<TenantId, Edition>>,
}

impl Snapshot {
    pub(crate) fn is_loaded(&self) -> bool {
        self.loaded > Edition(0)
    }

    /// `host` is in lower case, without a port.
    pub fn tenant_at(&self, host: &str) -> Option<&Arc<Tenant>> {
        self.directory.by_host.get(host).or_else(|| self.tenant_called(host.strip_suffix(".localhost")?))
    }

    pub fn tenant_called(&self, slug: &str) -> Option<&Arc<Tenant>> {
        self.directory.by_slug.get(slug)
    }

    pub fn edition(&self, tenant: TenantId) -> Edition {
        self.editions.get(&tenant).map_or(self.shared, |&own| own.max(self.shared))
    }

    pub(crate) fn offers_built_ins(&self, tenant: TenantId) -> bool {
        self.directory.by_id.get(&tenant).is_none_or(|tenant| tenant.built_in_avatars)
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Directory {
    by_id: HashMap<TenantId, Arc<Tenant>>,
    by_slug: HashMap<String, Arc<Tenant>>,
    by_host: HashMap<String, Arc<Tenant>>,
}

impl Directory {
    pub(crate) fn update(&mut self, tenant: Tenant) {
        let tenant = Arc::new(tenant);
        if self.by_id.insert(tenant.id, tenant.clone()).is_some() {
            self.by_host.retain(|_, owner| owner.id != tenant.id);
        }
        self.by_host.extend(tenant.hosts.iter().map(|host| (host.clone(), tenant.clone())));
        self.by_slug.insert(tenant.slug.clone(), tenant);
    }
}
