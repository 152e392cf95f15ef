-- For each stream in $1, up to $3 events after its version in $2; a null version asks for the last event.
-- The limits keep each join an index look-up, whatever the statistics said when this was planned.
select everything.stream_version, link.stream_version, event.*, request.ordinal
from unnest($1::text[], $2::bigint[]) with ordinality as request (name, after, ordinal),
lateral (
    select stream_id, coalesce(after, stream_version - 1) as after from eventstore.streams
    where stream_uuid = name and stream_version > coalesce(after, 0) limit 1
) as stream,
lateral (
    select event_id, stream_version from eventstore.stream_events
    where stream_id = stream.stream_id and stream_version > stream.after
    order by stream_version limit $3
) as link,
lateral (
    select stream_version from eventstore.stream_events where event_id = link.event_id and stream_id = 0 limit 1
) as everything,
lateral (
    select event_id, created_at, event_type, data::text, metadata::text from eventstore.events
    where event_id = link.event_id limit 1
) as event
order by request.ordinal, link.stream_version
