-- Whether an operator has given up on the event at position $1. This does not fold the registry, which may
-- be where the unreadable event is.
select exists (
    select from eventstore.streams
    join eventstore.stream_events using (stream_id)
    join eventstore.events using (event_id)
    where stream_uuid = 'wardrobe-registry' and event_type = 'EventSkipped' and data -> 'position' = to_jsonb($1::bigint)
)
