-- The events at the positions in $1, in that order.
select link.stream_version, link.original_stream_version,
    event_id, created_at, event_type, data::text, metadata::text
from unnest($1::bigint[]) with ordinality as request (position, ordinal),
lateral (
    select * from eventstore.stream_events where stream_id = 0 and stream_version = request.position limit 1
) as link,
lateral (
    select created_at, event_type, data, metadata from eventstore.events where event_id = link.event_id limit 1
) as event
order by request.ordinal
