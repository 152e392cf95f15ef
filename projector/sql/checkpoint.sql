create schema if not exists views;

create table if not exists views.checkpoint (
    view       text primary key,
    version    int not null,
    position   bigint not null,
    built_at   timestamptz not null,
    error      text,
    unreadable bigint
) with (fillfactor = 10);
