use wardrobe_events::{Event, Log, Metadata, Position, Stream, event::EventSkipped};

use crate::{Failure, Refusal, decision::Contention};

/// Gives up on an unreadable event. That is an event too, so every later replay passes over the same one.
///
/// This reads no state, since the registry may be the very stream that cannot be read.
pub async fn skip_event(log: &Log, position: Position, metadata: &Metadata) -> Result<Position, Failure> {
    let reason = match log.read_page(Position(position.0.saturating_sub(1)), position).await?.unreadable {
        Some(event) => event.reason,
        None => return Err(Refusal::NotUnreadable(position).into()),
    };
    let events = [Event::EventSkipped(EventSkipped { position, reason })];
    let mut contention = Contention::default();
    loop {
        let version = log.version(Stream::Registry).await?;
        if let Some(position) = log.append(Stream::Registry, version, &events, metadata).await? {
            return Ok(position);
        }
        contention.back_off(Stream::Registry).await?;
    }
}
