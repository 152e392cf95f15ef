-- A restored installation has the same log, and so the same id, as its original. This row tells the two
-- apart, so that neither can pass for the owner of the other's object store. It is not backed up.
create table wardrobe.restoration (
    id  uuid not null,
    one boolean primary key default true check (one)
);
