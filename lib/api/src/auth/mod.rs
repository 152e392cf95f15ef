//! Who is calling. A bearer credential is an admin key, one of our tokens, or a token of the tenant's issuer.

mod admin_key;
mod issuers;
mod member;
mod tokens;

use std::sync::Arc;

use axum::{
    extract::FromRequestParts,
    http::{StatusCode, header, request::Parts},
};
use wardrobe_events::{Actor, TenantId};

use crate::{Problem, Role, Services, Site};

pub use admin_key::AdminKeySecret;
pub use issuers::Issuers;
pub use member::{Identity, Proof};
pub use tokens::Tokens;

impl Services {
    /// Checks a player's token. Whether the account is still open is for [`Identity::admit`].
    pub async fn identify(&self, tenant: TenantId, token: &str) -> Result<Identity, Problem> {
        if AdminKeySecret::recognise(token).is_some() {
            return Err(Problem::unauthorized("this needs a player's token, not an admin key"));
        }
        if Tokens::might_be_ours(token) {
            return self.tokens.verify(tenant, token);
        }
        match &self.log.tenant(tenant).await?.state.sign_in {
            Some(sign_in) => Box::pin(self.issuers.verify(tenant, sign_in, token)).await,
            None => Err(Problem::unauthorized("the token was not issued by this service")),
        }
    }
}

/// A player with a valid token.
pub struct Member {
    pub site: Site,
    pub identity: Identity,
}

impl<R: Role> FromRequestParts<Arc<R>> for Member {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, role: &Arc<R>) -> Result<Self, Problem> {
        let site = Site::from_request_parts(parts, role).await?;
        let identity = role.services().identify(site.tenant.id, bearer(parts)?).await?;
        Ok(Self { site, identity })
    }
}

/// An admin, checked against the log, so that revoking works even with the projector down.
pub struct Admin {
    pub site: Site,
    pub actor: Actor,
}

impl<R: Role> FromRequestParts<Arc<R>> for Admin {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, role: &Arc<R>) -> Result<Self, Problem> {
        let (site, services) = (Site::from_request_parts(parts, role).await?, role.services());
        let credential = bearer(parts)?;
        let actor = if let Some(secret) = AdminKeySecret::recognise(credential) {
            secret.authenticate(&services.log.tenant(site.tenant.id).await?.state)?
        } else {
            let identity = services.identify(site.tenant.id, credential).await?;
            identity.admit(&services.log.account(identity.account).await?.state)?;
            if !matches!(identity.proof, Proof::Issuer { is_admin: true, .. }) {
                let detail = "this route is for admins, and the token is a player's";
                return Err(Problem::new(StatusCode::FORBIDDEN, "forbidden", detail));
            }
            Actor::account(identity.account)
        };
        Ok(Self { site, actor })
    }
}

fn bearer(parts: &Parts) -> Result<&str, Problem> {
    let value = parts.headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
    match value.and_then(|value| value.split_once(' ')) {
        Some((scheme, credential)) if scheme.eq_ignore_ascii_case("bearer") => Ok(credential.trim()),
        _ => Err(Problem::unauthorized("send a credential as `Authorization: Bearer <token or admin key>`")),
    }
}
