use std::io::{IsTerminal, stderr};

use tracing::level_filters::LevelFilter;
use tracing_subscriber::{filter::Targets, fmt, prelude::*};

use crate::settings::{LogFormat, Settings};

/// Libraries are held to warnings whatever the level: rusoto's debug log prints credentials.
pub(crate) fn start(settings: &Settings, is_server: bool) {
    let level = settings.log_level.unwrap_or(if is_server { LevelFilter::INFO } else { LevelFilter::WARN });
    let filter = Targets::new().with_default(level.min(LevelFilter::WARN)).with_target("wardrobe", level);
    // The pool warns of each connection that it finds closed; what that does to a request, we log ourselves.
    let filter = filter.with_target("sqlx_core::pool", level.min(LevelFilter::ERROR));
    let is_terminal = stderr().is_terminal();
    let lines = fmt::layer().with_writer(stderr).with_ansi(is_terminal).log_internal_errors(false);
    let lines = match settings.log_format.unwrap_or(if is_terminal || !is_server {
        LogFormat::Text
    } else {
        LogFormat::Json
    }) {
        LogFormat::Text => lines.with_target(false).boxed(),
        LogFormat::Json => lines.json().flatten_event(true).boxed(),
    };
    tracing_subscriber::registry().with(lines).with(filter).init();
}
