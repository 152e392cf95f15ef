-- The streams appended to at positions after $1, up to and including $2.
select distinct (select stream_uuid from eventstore.streams where stream_id = link.original_stream_id)
from eventstore.stream_events as link
where stream_id = 0 and stream_version > $1 and stream_version <= $2
