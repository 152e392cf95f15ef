-- The events at positions after $1, up to and including $2. Those of other programs' streams come as a
-- position and nulls. The limits keep each join an index look-up.
select link.stream_version, link.original_stream_version, event.*
from eventstore.stream_events as link
left join lateral (
    select event_id, created_at, event_type, data::text, metadata::text from eventstore.events
    where event_id = link.event_id and (
        select starts_with(stream_uuid, 'wardrobe-') from eventstore.streams where stream_id = link.original_stream_id
    ) limit 1
) as event on true
where link.stream_id = 0 and link.stream_version > $1 and link.stream_version <= $2
order by link.stream_version
