use std::{future::ready, sync::Arc};

use axum::{extract::State, http::StatusCode};
use futures_util::future::Either::{Left, Right};
use wardrobe_api::{
    Problem,
    auth::{Identity, Member},
    extract::Json,
    shapes::ResolvedAvatar,
};
use wardrobe_avatar::{Catalogue, Choice};
use wardrobe_events::{
    Account, Actor, Event,
    event::{AccountCreated, AvatarChanged},
};

use crate::{
    Commands, Decision, Refusal, execute,
    written::{RequestId, Written},
};

struct ChangeAvatar<'a> {
    player: Identity,
    choice: &'a Choice,
    catalogue: &'a Catalogue,
}

impl Decision for ChangeAvatar<'_> {
    type State = Account;

    fn decide(&self, account: &Account) -> Result<Vec<Event>, Refusal> {
        if !self.player.is_admitted(account) {
            return Err(Refusal::AccountClosed);
        }
        let to = self.catalogue.check(self.choice)?;
        let (id, from, last_closed_at) =
            (self.player.account, account.choice.clone(), account.last_closed_at);
        let mut events = Vec::new();
        // An account from the tenant's issuer enters the log with its first change.
        if !account.is_open {
            events.push(Event::AccountCreated(AccountCreated { id, avatar: None, last_closed_at }));
        }
        if from.as_ref() != Some(&to) {
            events.push(Event::AvatarChanged(AvatarChanged { id, from, to, last_closed_at }));
        }
        Ok(events)
    }
}

/// Wear a choice
///
/// The same choice again changes nothing.
#[utoipa::path(
    put, path = "/api/v1/me/avatar", tag = "Players", security(("player" = [])), request_body = Choice,
    responses(
        (status = 200, description = "What the player now looks like.", body = ResolvedAvatar),
        (status = 400, description = "`unknown_texture`, `unknown_companion`, `unknown_hue`, `duplicate_part`, `no_body`"),
    ),
)]
pub(crate) async fn change_avatar(
    State(commands): State<Arc<Commands>>,
    Member { site, identity }: Member,
    request: RequestId,
    Json(choice): Json<Choice>,
) -> Result<Written<ResolvedAvatar>, Problem> {
    commands.throttle.write(identity.account)?;
    let log = &commands.services.log;
    // Asked for together, these share one statement. Only a retry reads the account again.
    let ((catalogue, _), account) =
        tokio::try_join!(commands.catalogue(site.tenant.id), log.account(identity.account))?;
    let mut account = Some(account);
    let load = || {
        account.take().map_or_else(|| Right(log.account(identity.account)), |first| Left(ready(Ok(first))))
    };
    let decision = ChangeAvatar { player: identity, choice: &choice, catalogue: &catalogue };
    let metadata = request.metadata(Actor::account(identity.account), &site);
    let position = execute(log, load, &decision, &metadata).await?.position;

    let avatar = catalogue.resolve(Some(&catalogue.check(&choice)?)).into();
    Ok(commands.acknowledge(position, StatusCode::OK, Some(avatar)).await)
}

#[cfg(test)]
mod tests {
    use chrono::DateTime;
    use wardrobe_api::auth::Proof;
    use wardrobe_avatar::{BuiltInSheet, Digest, Part};

    use super::*;
    use crate::given::*;

    fn catalogue() -> Catalogue {
        let (sheet, part) = (Digest::of(""), Some(Part::Body));
        let body =
            BuiltInSheet { id: "body-1".into(), part, revision: 1, sheet, pixels: sheet, material: vec![] };
        let built_ins = Arc::new(given([Event::BuiltInSheetPublished(body)]).state());
        Catalogue { built_ins, offers_built_ins: true, uploads: Arc::default() }
    }

    fn body() -> Choice {
        Choice { textures: vec!["body-1".into()], ..Choice::default() }
    }

    #[test]
    fn the_same_choice_again_changes_nothing() {
        let (choice, catalogue) = (&body(), &catalogue());
        let change = || ChangeAvatar { player: ANONYMOUS, choice, catalogue };
        let changed =
            Event::AvatarChanged(AvatarChanged { id: PLAYER, from: None, to: body(), last_closed_at: None });
        given([signed_up()]).when(change()).then([changed.clone()]);
        given([signed_up(), changed]).when(change()).then_nothing_happened();
        given([signed_up(), closed()]).when(change()).then_refused(Refusal::AccountClosed);
    }

    #[test]
    fn only_a_token_issued_after_closing_opens_an_account_again() {
        let (choice, catalogue) = (&body(), &catalogue());
        let issued_at = |second| {
            let proof = Proof::Issuer { issued_at: Some(second), is_admin: false };
            ChangeAvatar { player: Identity { account: PLAYER, proof }, choice, catalogue }
        };
        let last_closed_at = DateTime::from_timestamp(2, 0);
        given([signed_up(), closed()]).when(issued_at(2)).then_refused(Refusal::AccountClosed);
        given([signed_up(), closed()]).when(issued_at(3)).then([
            Event::AccountCreated(AccountCreated { id: PLAYER, avatar: None, last_closed_at }),
            Event::AvatarChanged(AvatarChanged { id: PLAYER, from: None, to: body(), last_closed_at }),
        ]);
    }
}
