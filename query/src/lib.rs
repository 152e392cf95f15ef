//! Serves the views over HTTP.
