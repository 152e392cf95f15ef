//! Tests of the real `wardrobe` binary. They share one test binary, since each one more is another link.
//!
//! `WARDROBE_TEST_DATABASE_URL` names a PostgreSQL superuser; `scripts/test` provides it.

mod deploy;
mod harness;
mod history;
mod import;
mod operations;
mod pack;
mod quick_start;
