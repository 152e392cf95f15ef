//! This gateway's copy of a room: a task that owns its members and hears from its connections and its peers.

mod members;

use std::{collections::HashMap, sync::Arc, time::Duration};

use chrono::Utc;
use tokio::{
    sync::mpsc::Receiver,
    time::{Instant, sleep_until, timeout_at},
};
use uuid::Uuid;
use wardrobe_api::{Problem, auth::Identity};
use wardrobe_avatar::{Catalogue, Label};
use wardrobe_events::{AccountId, Position, TenantId};
use wardrobe_views::{AccountRow, Edition, ViewError, Views};

use self::members::{Member, Members};
use crate::{
    lobby::Lobby,
    outbox::Outbox,
    peers::{HEARTBEAT, News, Peers, Presence, SILENCE, Session},
    protocol::{Closure, Pose},
};

const TICK: Duration = Duration::from_millis(50);
/// How long a new copy waits for the others' rosters before its first welcome. Later ones come as `joined`.
const GREETING: Duration = Duration::from_millis(150);

pub(crate) enum Input {
    Arrived(Box<Arrival>),
    Moved { account: AccountId, connection: Uuid, pose: Pose },
    Left { account: AccountId, connection: Uuid },
    AccountIs(AccountId, Box<AccountRow>),
    CatalogueChanged,
}

pub(crate) struct Arrival {
    pub name: Label,
    pub pose: Pose,
    pub row: AccountRow,
    pub client: Client,
}

pub(crate) struct Client {
    pub connection: Uuid,
    pub identity: Identity,
    pub is_live: bool,
    pub outbox: Outbox,
}

struct Room {
    lobby: Arc<Lobby>,
    tenant: TenantId,
    name: Label,
    members: Members,
    /// Of the members' catalogue.
    edition: Edition,
    /// The catalogue changed and could not be read, so each heartbeat tries again.
    is_stale: bool,
    peers: Peers,
    last_heard: HashMap<Uuid, Instant>,
}

pub(crate) async fn run(lobby: Arc<Lobby>, tenant: TenantId, name: Label, mut inbox: Receiver<Input>) {
    let peers = Peers::meet(&lobby.bus, tenant, &name);
    let empty = Catalogue { built_ins: Arc::default(), offers_built_ins: false, uploads: Arc::default() };
    let (members, edition, last_heard) = (Members::new(empty), Edition::default(), HashMap::new());
    let mut room = Room { lobby, tenant, name, members, edition, is_stale: false, peers, last_heard };

    let greeted = Instant::now() + GREETING;
    while room.peers.may_exist()
        && let Ok((peer, news)) = timeout_at(greeted, room.peers.hear()).await
    {
        room.hear(peer, news).await;
    }
    let (mut tick, mut heartbeat) = (Instant::now(), Instant::now() + HEARTBEAT);
    loop {
        tokio::select! {
            input = inbox.recv() => match input {
                Some(input) => room.take(input).await,
                None => break,
            },
            (peer, news) = room.peers.hear() => room.hear(peer, news).await,
            () = sleep_until(tick), if room.members.have_moved() => {
                let ours = room.members.tick();
                if !ours.is_empty() {
                    room.peers.tell(|| News::Moved(ours));
                }
                tick = Instant::now() + TICK;
            }
            () = sleep_until(heartbeat), if room.peers.may_exist() || room.is_stale => {
                room.beat();
                if room.is_stale {
                    room.take(Input::CatalogueChanged).await;
                }
                heartbeat = Instant::now() + HEARTBEAT;
            }
        }
    }
    room.members.iter().for_each(|member| room.lobby.unwatch(member.presence.account, &room.name));
    room.lobby.room_ended(tenant, &room.name);
}

impl Room {
    async fn take(&mut self, input: Input) {
        match input {
            Input::Arrived(arrival) => self.welcome(*arrival).await,
            Input::Moved { account, connection, pose } => {
                if self.session_of(account, connection).is_some() {
                    self.members.set_pose(account, pose);
                }
            }
            Input::Left { account, connection } => {
                if let Some(session) = self.session_of(account, connection) {
                    self.peers.tell(|| News::Left(account, session));
                    self.remove(|member| member.presence.account == account);
                }
            }
            Input::AccountIs(account, row) => {
                let _ = self.freshen(row.position).await;
                self.members.set_account(account, row);
            }
            Input::CatalogueChanged => self.is_stale = self.freshen(Position(0)).await.is_err(),
        }
    }

    async fn hear(&mut self, peer: Uuid, news: News) {
        self.last_heard.insert(peer, Instant::now());
        match news {
            News::Hello => self.tell_roster(),
            News::Joined(presence) => self.meet(presence).await,
            News::Left(account, session) => {
                self.remove(|member| {
                    (member.presence.account, member.presence.session) == (account, session)
                });
            }
            News::Moved(moves) => {
                for (account, pose) in moves {
                    if self.members.get(account).is_some_and(|member| member.presence.session.host == peer) {
                        self.members.set_pose(account, pose);
                    }
                }
            }
            News::Roster(roster) => {
                let is_listed = |account| roster.iter().any(|listed| listed.account == account);
                self.remove(|member| {
                    member.presence.session.host == peer && !is_listed(member.presence.account)
                });
                for presence in roster {
                    self.meet(presence).await;
                }
            }
        }
    }

    async fn welcome(&mut self, Arrival { name, pose, row, mut client }: Arrival) {
        let (account, limit) = (client.identity.account, self.lobby.services.limits.max_room_players);
        let earlier = self.members.get(account).map(|member| member.presence.session.since);
        if earlier.is_none() && self.members.iter().len() >= limit {
            return client.outbox.close(Closure::for_now(
                "room_full",
                format_args!("the room has its limit of {limit} players"),
            ));
        }
        if let Err(error) = self.freshen(row.position).await {
            return client.outbox.close(Problem::from(error).into());
        }
        let since = Utc::now().timestamp_micros().max(earlier.map_or(0, |since| since + 1));
        let session = Session { since, host: self.peers.id };
        let presence =
            Presence { account, session, name, pose, choice: row.account.choice, position: row.position };
        self.peers.tell(|| News::Joined(presence.clone()));
        self.enter(presence, Some(client));
    }

    /// Takes in what another copy says of one of its players.
    async fn meet(&mut self, presence: Presence) {
        match self.members.get(presence.account).map(|member| &member.presence) {
            Some(known) if known.session > presence.session => {}
            Some(known) if known.session == presence.session => {
                if known.pose != presence.pose {
                    self.members.set_pose(presence.account, presence.pose);
                }
            }
            _ => {
                // If the views fail, the next roster brings the player again.
                if self.freshen(presence.position).await.is_ok() {
                    self.enter(presence, None);
                }
            }
        }
    }

    fn enter(&mut self, presence: Presence, client: Option<Client>) {
        let account = presence.account;
        self.lobby.watch(self.tenant, account, &self.name);
        if !self.members.enter(presence, client) {
            self.lobby.unwatch(account, &self.name);
        }
    }

    fn remove(&mut self, is_gone: impl Fn(&Member) -> bool) {
        let gone = self.members.iter().filter(|member| is_gone(member)).map(|member| member.presence.account);
        for account in Vec::from_iter(gone) {
            self.members.leave(account);
            self.lobby.unwatch(account, &self.name);
        }
    }

    /// None if the connection was replaced or never got in.
    fn session_of(&self, account: AccountId, connection: Uuid) -> Option<Session> {
        let member = self.members.get(account)?;
        (member.client.as_ref()?.connection == connection).then_some(member.presence.session)
    }

    fn beat(&mut self) {
        self.tell_roster();
        let silent = Vec::from_iter(
            self.last_heard.extract_if(|_, heard| heard.elapsed() > SILENCE).map(|(peer, _)| peer),
        );
        self.remove(|member| silent.contains(&member.presence.session.host));
    }

    fn tell_roster(&self) {
        let ours = self.members.iter().filter(|member| member.client.is_some());
        self.peers.tell(|| News::Roster(ours.map(|member| member.presence.clone()).collect()));
    }

    /// Brings the members' catalogue up to today's, and at least to `position`. This rarely has to wait.
    async fn freshen(&mut self, position: Position) -> Result<(), ViewError> {
        let views: &Views = &self.lobby.services.views;
        let snapshot = Box::pin(views.reach(position)).await?;
        if snapshot.edition(self.tenant) != self.edition {
            self.members.set_catalogue(views.catalogue(&snapshot, self.tenant).await?);
            self.edition = snapshot.edition(self.tenant);
        }
        Ok(())
    }
}
