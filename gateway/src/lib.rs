//! Rooms over WebSocket. Each connection is a task, and so is each room that has one.

mod connection;
mod lobby;
mod outbox;
mod peers;
mod protocol;
mod room;
mod upgrade;
mod watcher;

use std::sync::Arc;

use tokio::sync::Semaphore;
use tokio_util::{
    sync::CancellationToken,
    task::{AbortOnDropHandle, TaskTracker},
};
use utoipa_axum::{router::OpenApiRouter, routes};
use wardrobe_api::{Role, Services};
use wardrobe_events::Bus;

use crate::lobby::Lobby;

/// The gateway role.
pub struct Gateway {
    lobby: Arc<Lobby>,
    sockets: Arc<Semaphore>,
    closing: CancellationToken,
    _watcher: AbortOnDropHandle<()>,
}

impl Gateway {
    pub fn new(services: Arc<Services>, bus: Bus) -> Arc<Self> {
        let sockets = Semaphore::new(services.limits.max_sockets as usize).into();
        let lobby = Arc::new(Lobby::new(services, bus, TaskTracker::new()));
        let watcher = AbortOnDropHandle::new(tokio::spawn(watcher::run(lobby.clone())));
        Arc::new(Self { lobby, sockets, closing: CancellationToken::new(), _watcher: watcher })
    }

    pub fn routes() -> OpenApiRouter<Arc<Self>> {
        OpenApiRouter::new().routes(routes!(upgrade::gateway))
    }

    /// Tells every client to come back, and waits until they and their rooms are gone.
    pub async fn drain(&self) {
        self.closing.cancel();
        self.lobby.tasks.close();
        self.lobby.tasks.wait().await;
    }
}

impl Role for Gateway {
    const READS_VIEWS: bool = true;

    fn services(&self) -> &Services {
        &self.lobby.services
    }
}
