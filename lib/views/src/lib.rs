//! The views' rows, how to read them, and waiting for a position.
