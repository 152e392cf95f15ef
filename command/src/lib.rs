//! Decisions, their HTTP routes, and the startup job.
