//! Streams folded into state, and kept, so that a command's cost does not grow with its stream.

use std::{collections::HashMap, sync::Arc};

use chrono::{DateTime, Utc};
use parking_lot::Mutex;
use quick_cache::sync::Cache;

use super::tail::{Entry, ReadTail};
use crate::{Batcher, Error, Fold, Position, Recorded, Stream};

/// A stream's state, and how far the stream went when it was read.
#[derive(Debug, Clone)]
pub struct Loaded<S> {
    pub stream: Stream,
    pub state: Arc<S>,
    pub version: i64,
    /// Of its last event.
    pub position: Position,
    keys: Option<Arc<HashMap<String, Position>>>,
}

/// A point in the past.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    Position(Position),
    Time(DateTime<Utc>),
}

impl Moment {
    fn precedes(self, recorded: &Recorded) -> bool {
        match self {
            Self::Position(position) => position < recorded.position,
            Self::Time(time) => time < recorded.at,
        }
    }
}

impl<S: Fold> Loaded<S> {
    /// A stream that has no events yet.
    pub fn empty(stream: Stream) -> Self {
        Self { stream, state: Arc::default(), version: 0, position: Position(0), keys: None }
    }

    /// The position of the event that carries this idempotency key.
    pub fn answered(&self, key: &str) -> Option<Position> {
        self.keys.as_ref()?.get(key).copied()
    }

    /// Ignores an entry that it has already, as happens when two callers catch up at once.
    pub(super) fn take_in(&mut self, entry: &Entry) {
        if entry.version <= self.version {
            return;
        }
        (self.version, self.position) = (entry.version, entry.position);
        let Some(recorded) = &entry.recorded else { return };
        Arc::make_mut(&mut self.state).evolve(recorded);
        if let Some(idempotency) = &recorded.metadata.idempotency {
            Arc::make_mut(self.keys.get_or_insert_default()).insert(idempotency.key.clone(), entry.position);
        }
    }

    /// Folds a stream from its start up to `moment`.
    pub(super) async fn replay(
        tails: &Batcher<ReadTail>,
        stream: Stream,
        moment: Moment,
    ) -> Result<Self, Error> {
        let mut loaded = Self::empty(stream);
        loop {
            let tail = tails.ask(ReadTail { stream, after: Some(loaded.version) }).await??;
            for entry in &tail.0 {
                if entry.recorded.as_ref().is_some_and(|recorded| moment.precedes(recorded)) {
                    return Ok(loaded);
                }
                loaded.take_in(entry);
            }
            if !tail.may_go_on() {
                return Ok(loaded);
            }
        }
    }
}

pub(super) struct Folds<S>(Cache<Stream, Arc<Mutex<Loaded<S>>>>);

impl<S: Fold> Folds<S> {
    pub(super) fn keeping(streams: usize) -> Self {
        Self(Cache::new(streams))
    }

    /// The state as of now: it includes every append that finished before the call.
    pub(super) async fn load(&self, tails: &Batcher<ReadTail>, stream: Stream) -> Result<Loaded<S>, Error> {
        let kept = self
            .0
            .get_or_insert_async(&stream, async { Ok::<_, Error>(Mutex::new(Loaded::empty(stream)).into()) });
        let kept = kept.await?;
        loop {
            let after = Some(kept.lock().version);
            let tail = tails.ask(ReadTail { stream, after }).await??;
            let mut loaded = kept.lock();
            tail.0.iter().for_each(|entry| loaded.take_in(entry));
            if !tail.may_go_on() {
                return Ok(loaded.clone());
            }
        }
    }
}
