//! Tells rooms when the views change under them: a new avatar, a closed account, another catalogue.

use std::{sync::Arc, time::Duration};

use futures_util::{StreamExt, stream};
use tokio::{sync::mpsc::WeakSender, time::sleep};
use wardrobe_events::Position;

use crate::{lobby::Lobby, room::Input};

/// Under heavy writing, this gathers many changes into each look.
const REST: Duration = Duration::from_millis(20);
const AFTER_FAILURE: Duration = Duration::from_millis(500);
const EVENTS_AT_ONCE: i64 = 10_000;
const LOOK_UPS_AT_ONCE: usize = 256;

pub(crate) async fn run(lobby: Arc<Lobby>) {
    let mut snapshots = lobby.services.views.watch();
    let mut seen = snapshots.borrow().clone();
    let mut accounts_seen = seen.position;
    loop {
        let now = snapshots.borrow_and_update().clone();
        tell(lobby.rooms_of(|tenant| now.edition(tenant) != seen.edition(tenant)), || {
            Input::CatalogueChanged
        })
        .await;
        seen = now;

        // Before the first snapshot there were no players, and so nothing to look back on.
        if lobby.is_empty() || accounts_seen == Position(0) {
            accounts_seen = seen.position;
        }
        while accounts_seen < seen.position {
            let until = seen.position.min(Position(accounts_seen.0 + EVENTS_AT_ONCE));
            let Ok(changed) = lobby.services.log.changed_accounts(accounts_seen, until).await else { break };
            lobby.mark_stale(changed);
            accounts_seen = until;
        }

        if look_up_stale(&lobby).await && accounts_seen >= seen.position {
            sleep(REST).await;
            tokio::select! {
                _ = snapshots.changed() => {}
                () = lobby.bell.notified() => {}
            }
        } else {
            sleep(AFTER_FAILURE).await;
        }
    }
}

/// Gives whether all went well. Accounts that could not be read stay stale.
async fn look_up_stale(lobby: &Lobby) -> bool {
    let look_up = |(tenant, account, rooms)| async move {
        let row = lobby.services.views.account(tenant, account, Position(0)).await;
        match &row {
            Ok(row) => tell(rooms, || Input::AccountIs(account, row.clone().into())).await,
            Err(_) => lobby.mark_stale([account]),
        }
        row.is_ok()
    };
    let outcomes = stream::iter(lobby.take_stale()).map(look_up).buffer_unordered(LOOK_UPS_AT_ONCE);
    outcomes.fold(true, |all, one| async move { all && one }).await
}

async fn tell(rooms: Vec<WeakSender<Input>>, input: impl Fn() -> Input) {
    for room in rooms {
        if let Some(room) = room.upgrade() {
            let _ = room.send(input()).await;
        }
    }
}
