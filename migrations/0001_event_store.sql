-- The log. Tables, keys and notifications follow schema 1.3.2 of the Commanded project's EventStore with
-- jsonb payloads, so its clients can read and subscribe. They match errors by the index names.

create schema if not exists eventstore;

create table eventstore.streams (
    stream_id      bigserial primary key,
    stream_uuid    text not null,
    stream_version bigint not null default 0,
    created_at     timestamptz not null default now(),
    deleted_at     timestamptz
);
create unique index ix_streams_stream_uuid on eventstore.streams (stream_uuid);
insert into eventstore.streams (stream_id, stream_uuid, stream_version) values (0, '$all', 0);

create table eventstore.events (
    event_id       uuid primary key,
    event_type     text not null,
    causation_id   uuid,
    correlation_id uuid,
    data           jsonb not null,
    metadata       jsonb,
    created_at     timestamptz not null default now()
);

-- Each event is linked twice: to its own stream, and to $all, where its version is its position.
create table eventstore.stream_events (
    event_id                uuid not null references eventstore.events,
    stream_id               bigint not null references eventstore.streams,
    stream_version          bigint not null,
    original_stream_id      bigint references eventstore.streams,
    original_stream_version bigint,
    primary key (event_id, stream_id)
);
create unique index ix_stream_events on eventstore.stream_events (stream_id, stream_version);

create table eventstore.subscriptions (
    subscription_id   bigserial primary key,
    stream_uuid       text not null,
    subscription_name text not null,
    last_seen         bigint,
    created_at        timestamptz not null default now()
);
create unique index ix_subscriptions_stream_uuid_subscription_name
    on eventstore.subscriptions (stream_uuid, subscription_name);

create table eventstore.snapshots (
    source_uuid    text primary key,
    source_version bigint not null,
    source_type    text not null,
    data           jsonb not null,
    metadata       jsonb,
    created_at     timestamptz not null default now()
);

create table eventstore.schema_migrations (
    major_version int not null,
    minor_version int not null,
    patch_version int not null,
    migrated_at   timestamptz not null default now(),
    primary key (major_version, minor_version, patch_version)
);
insert into eventstore.schema_migrations (major_version, minor_version, patch_version) values (1, 3, 2);

create function eventstore.announce_events() returns trigger language plpgsql as $$
begin
    perform pg_notify('eventstore.events', concat_ws(',',
        new.stream_uuid, new.stream_id, coalesce(old.stream_version, 0) + 1, new.stream_version));
    return null;
end $$;

create trigger event_notification after insert or update on eventstore.streams
    for each row execute function eventstore.announce_events();

create function eventstore.refuse_rewriting() returns trigger language plpgsql as $$
begin
    raise feature_not_supported
        using message = format('EventStore: %s of %s is refused; the log only grows', tg_op, tg_table_name);
end $$;

create trigger append_only before update or delete or truncate on eventstore.events
    for each statement execute function eventstore.refuse_rewriting();
create trigger append_only before update or delete or truncate on eventstore.stream_events
    for each statement execute function eventstore.refuse_rewriting();
create trigger append_only before delete or truncate on eventstore.streams
    for each statement execute function eventstore.refuse_rewriting();
