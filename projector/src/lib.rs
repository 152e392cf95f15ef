//! Turns the log into views, and relays it to JetStream.
