//! Backup, restore, garbage collection and verification.
