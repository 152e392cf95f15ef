-- The installation's id, from the first event in the registry $1 that gives it. The limits keep each join an
-- index look-up.
select (event.data ->> 'id')::uuid
from eventstore.stream_events as link,
lateral (select event_type, data from eventstore.events where event_id = link.event_id limit 1) as event
where link.stream_id = (select stream_id from eventstore.streams where stream_uuid = $1)
  and event.event_type = 'InstallationCreated'
order by link.stream_version limit 1
