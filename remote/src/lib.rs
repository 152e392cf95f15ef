//! The commands that work through a server's public API: import and pack.
