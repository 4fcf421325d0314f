//! `VEREDICTO_LOG=info` or `debug` shows on stderr where each request's time went.

use tracing::level_filters::LevelFilter;
use tracing_subscriber::fmt::format::FmtSpan;

pub fn start() {
    let Some(level) = std::env::var("VEREDICTO_LOG").ok().and_then(|name| name.parse::<LevelFilter>().ok()) else {
        return;
    };
    let log = tracing_subscriber::fmt().with_max_level(level).with_span_events(FmtSpan::CLOSE).with_target(false);
    // It fails only where an earlier session of this process has started the log.
    let _ = log.with_writer(std::io::stderr).try_init();
}
