//! Load, decide, append; and again if someone else appended first.

use std::{
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    sync::Arc,
    time::{Duration, Instant},
};

use tokio::sync::{Mutex, MutexGuard};
use wardrobe_api::Problem;
use wardrobe_events::{Error, Event, Fold, Loaded, Log, Metadata, Position, Stream};

use crate::Refusal;

/// How long a command keeps trying against other writers of its stream.
const PERSISTENCE: Duration = Duration::from_secs(10);

/// A pure function from a stream's state to new events. No events means that all is as asked already.
pub trait Decision: Sync {
    type State: Fold;

    fn decide(&self, state: &Self::State) -> Result<Vec<Event>, Refusal>;
}

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("too many writes to the same thing are in progress")]
    Contended,
    #[error(transparent)]
    Log(#[from] Error),
}

impl From<Failure> for Problem {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Refused(refusal) => refusal.into(),
            Failure::Contended => Self::overloaded(failure),
            Failure::Log(error) => error.into(),
        }
    }
}

pub struct Outcome<S> {
    /// The state that was decided on.
    pub before: Arc<S>,
    pub events: Vec<Event>,
    /// Of the last event, or of the state found if there are none.
    pub position: Position,
}

pub async fn execute<D: Decision, L>(
    log: &Log,
    mut load: impl FnMut() -> L,
    decision: &D,
    metadata: &Metadata,
) -> Result<Outcome<D::State>, Failure>
where
    L: Future<Output = Result<Loaded<D::State>, Error>>,
{
    let mut contention = Contention::default();
    loop {
        let Loaded { stream, state: before, version, position, .. } = load().await?;
        let events = decision.decide(&before)?;
        if events.is_empty() {
            return Ok(Outcome { before, events, position });
        }
        if let Some(position) = log.append(stream, version, &events, metadata).await? {
            return Ok(Outcome { before, events, position });
        }
        drop(before);
        contention.back_off(stream).await?;
    }
}

/// After a first conflict, a process's writers to one stream take turns, so that a crowd of them needs a
/// try each and not one per winner. Those who meet no conflict never wait.
#[derive(Default)]
pub(crate) struct Contention {
    turn: Option<(Instant, MutexGuard<'static, ()>)>,
}

impl Contention {
    pub(crate) async fn back_off(&mut self, stream: Stream) -> Result<(), Failure> {
        static TURNS: [Mutex<()>; 64] = [const { Mutex::const_new(()) }; 64];

        match &self.turn {
            Some((since, _)) if since.elapsed() > PERSISTENCE => return Err(Failure::Contended),
            // The rival is a newcomer or in another process; a random pause breaks the tie.
            Some(_) => tokio::time::sleep(Duration::from_micros(rand::random_range(0..4000))).await,
            None => {
                let since = Instant::now();
                let turn = &TURNS
                    [BuildHasherDefault::<DefaultHasher>::new().hash_one(stream) as usize % TURNS.len()];
                let turn =
                    tokio::time::timeout(PERSISTENCE, turn.lock()).await.map_err(|_| Failure::Contended)?;
                self.turn = Some((since, turn));
            }
        }
        Ok(())
    }
}
