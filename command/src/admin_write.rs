//! An admin's write, and its `Idempotency-Key`.
//!
//! The key, the request's hash and the answer are stored in the metadata of the event that the write
//! appends. A retry finds them by folding the stream, on any process and after any restart.

use std::{sync::Arc, time::Duration};

use axum::{
    body::Bytes,
    extract::{FromRequest, FromRequestParts, Request},
    http::{HeaderMap, StatusCode},
};
use serde::Serialize;
use serde_json::Value;
use tokio::time::sleep;
use wardrobe_api::{Problem, Site, auth::Admin, extract};
use wardrobe_avatar::Digest;
use wardrobe_events::{
    Answer, Error, Event, Hold, Idempotency, Loaded, Metadata, Position, TenantId, event::NothingChanged,
};

use crate::{
    Commands, Decision,
    decision::Contention,
    written::{RequestId, Written},
};

const LONGEST_KEY: usize = 255;
/// An append that timed out may still be running in the database, and commit this much later.
const LATE_COMMIT: Duration = Duration::from_secs(3);

pub(crate) struct AdminWrite {
    commands: Arc<Commands>,
    pub site: Site,
    pub body: Bytes,
    metadata: Metadata,
    /// The idempotency key, and the hash of the request that it came with.
    key: Option<(String, Digest)>,
    hold: Option<Hold>,
}

impl FromRequest<Arc<Commands>> for AdminWrite {
    type Rejection = Problem;

    async fn from_request(request: Request, commands: &Arc<Commands>) -> Result<Self, Problem> {
        let (mut parts, body) = request.into_parts();
        let Admin { site, actor } = Admin::from_request_parts(&mut parts, commands).await?;
        commands.throttle.admin_write(&actor)?;
        let Ok(id) = RequestId::from_request_parts(&mut parts, commands).await;
        let body = extract::body(Request::new(body)).await?;
        let hash = || Digest::of([format!("{} {}\n", parts.method, parts.uri).as_bytes(), &body].concat());
        let key = idempotency_key(&parts.headers)?.map(|key| (key, hash()));
        Ok(Self {
            commands: commands.clone(),
            metadata: id.metadata(actor, &site),
            site,
            body,
            key,
            hold: None,
        })
    }
}

fn idempotency_key(headers: &HeaderMap) -> Result<Option<String>, Problem> {
    let Some(value) = headers.get("idempotency-key") else { return Ok(None) };
    match value.to_str() {
        Ok(key) if (1..=LONGEST_KEY).contains(&key.len()) => Ok(Some(key.into())),
        _ => Err(Problem::parameter(format_args!(
            "Idempotency-Key is {value:?}; it must have 1 to {LONGEST_KEY} printable ASCII characters"
        ))),
    }
}

pub(crate) fn answer(status: StatusCode, body: Option<impl Serialize>) -> Answer {
    Answer {
        status: status.as_u16(),
        body: body.map(|body| serde_json::to_value(body).expect("answers are JSON")),
    }
}

impl AdminWrite {
    pub(crate) fn tenant(&self) -> TenantId {
        self.site.tenant.id
    }

    /// Keeps `hold` until the append is done, but not while waiting for the views.
    pub(crate) fn holding(self, hold: Hold) -> Self {
        Self { hold: Some(hold), ..self }
    }

    /// As [`crate::execute`], but at most once per key. `answer` sees the state decided on and the events.
    pub(crate) async fn execute<D: Decision, L>(
        mut self,
        load: impl Fn() -> L,
        decision: &D,
        answer: impl Fn(&D::State, &[Event]) -> Answer,
    ) -> Result<Written<Value>, Problem>
    where
        L: Future<Output = Result<Loaded<D::State>, Error>>,
    {
        let mut contention = Contention::default();
        loop {
            let loaded = load().await?;
            // Looked for after loading: a twin that commits any later makes the append below conflict.
            if let Some(first) = self.first_answer().await? {
                return Ok(first);
            }
            let mut events = decision.decide(&loaded.state)?;
            let answer = answer(&loaded.state, &events);
            let found = events.is_empty().then(|| loaded.position.max(self.site.tenant.created));
            let mut metadata = self.metadata.clone();
            match (self.key.clone(), found) {
                (None, Some(found)) => return self.acknowledge(found, answer).await,
                (None, None) => {}
                (Some((key, request)), _) => {
                    events.extend(found.map(|_| Event::NothingChanged(NothingChanged {})));
                    metadata.idempotency =
                        Some(Idempotency { key, request, answer: answer.clone(), found }.into());
                }
            }
            let (stream, version) = (loaded.stream, loaded.version);
            drop(loaded);
            let appended = self.commands.services.log.append(stream, version, &events, &metadata).await;
            if let Some(hold) = self.hold.take_if(|_| matches!(appended, Err(Error::Timeout))) {
                tokio::spawn(async { (sleep(LATE_COMMIT).await, drop(hold)) });
            }
            if let Some(position) = appended? {
                self.hold = None;
                return self.acknowledge(found.unwrap_or(position), answer).await;
            }
            contention.back_off(stream).await?;
        }
    }

    /// What this request was answered before, if it is a retry.
    pub(crate) async fn first_answer(&self) -> Result<Option<Written<Value>>, Problem> {
        let Some((key, request)) = &self.key else { return Ok(None) };
        let log = &self.commands.services.log;
        let (inventory, tenant) = tokio::try_join!(log.inventory(self.tenant()), log.tenant(self.tenant()))?;
        let Some(position) = inventory.answered(key).or(tenant.answered(key)) else { return Ok(None) };
        match log.events_at(&[position]).await?.pop().and_then(|event| event.metadata.idempotency) {
            Some(first) if first.request == *request => {
                self.acknowledge(first.found.unwrap_or(position), first.answer).await.map(Some)
            }
            _ => {
                let detail = format!("the Idempotency-Key {key:?} was used for a different request");
                Err(Problem::new(StatusCode::UNPROCESSABLE_ENTITY, "idempotency_key_reused", detail))
            }
        }
    }

    async fn acknowledge(&self, position: Position, answer: Answer) -> Result<Written<Value>, Problem> {
        let status = StatusCode::from_u16(answer.status).map_err(Problem::internal)?;
        Ok(self.commands.acknowledge(position, status, answer.body).await)
    }
}
