//! The event vocabulary, its folds, the log and the bus.
