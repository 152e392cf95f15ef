//! Everything that appends to the log. A file holds one use case: its decision, its route and its tests.

mod add_texture;
mod admin_keys;
mod admin_write;
mod change_avatar;
mod close_account;
mod configure_tenant;
mod decision;
mod delete_texture;
mod edit_texture;
#[cfg(test)]
mod given;
mod purge_textures;
mod refresh_token;
mod refusal;
mod register_tenant;
mod restore_texture;
mod revert_catalogue;
mod sign_up;
mod skip_event;
pub mod startup;
mod throttle;
mod written;

use std::sync::Arc;

use utoipa_axum::{router::OpenApiRouter, routes};
use wardrobe_api::{Role, Services};
use wardrobe_avatar::Catalogue;
use wardrobe_events::{Error, TenantId, event::Flags};

pub use admin_keys::{CreateAdminKey, RevokeAdminKey};
pub use configure_tenant::{ConfigureTenant, parse_issuer_url};
pub use decision::{Decision, Failure, Outcome, execute};
pub use purge_textures::PurgeTextures;
pub use refusal::Refusal;
pub use register_tenant::{CreateTenant, Host, SetHosts, Slug};
pub use skip_event::skip_event;

/// The command role.
pub struct Commands {
    services: Arc<Services>,
    throttle: throttle::Throttle,
}

impl Commands {
    pub fn new(services: Arc<Services>) -> Arc<Self> {
        Arc::new(Self { throttle: throttle::Throttle::new(&services.limits), services })
    }

    pub fn routes() -> OpenApiRouter<Arc<Self>> {
        OpenApiRouter::new()
            .routes(routes!(sign_up::sign_up))
            .routes(routes!(refresh_token::refresh_token))
            .routes(routes!(change_avatar::change_avatar))
            .routes(routes!(close_account::close_account))
            .routes(routes!(add_texture::add_texture))
            .routes(routes!(edit_texture::edit_texture, delete_texture::delete_texture))
            .routes(routes!(restore_texture::restore_texture))
            .routes(routes!(revert_catalogue::revert_catalogue))
            .routes(routes!(configure_tenant::configure_tenant))
    }

    /// A tenant's catalogue and flags according to the log, since commands never decide from a view.
    async fn catalogue(&self, tenant: TenantId) -> Result<(Catalogue, Flags), Error> {
        let log = &self.services.log;
        let (built_ins, settings, inventory) =
            tokio::try_join!(log.built_ins(), log.tenant(tenant), log.inventory(tenant))?;
        let (flags, uploads) = (settings.state.flags, inventory.state.listed().clone());
        Ok((
            Catalogue { built_ins: built_ins.state, offers_built_ins: flags.built_in_avatars, uploads },
            flags,
        ))
    }
}

impl Role for Commands {
    const READS_VIEWS: bool = false;

    fn services(&self) -> &Services {
        &self.services
    }
}
