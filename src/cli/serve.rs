//! `serve`: runs the web service until it is told to stop.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use tokio::net::TcpListener;
use tracing_subscriber::EnvFilter;

use super::{Failure, password};
use crate::app::App;
use crate::config::Config;
use crate::store::FolderLock;
use crate::web;

/// How long open requests have to finish. Docker kills a container ten seconds after asking it to stop.
const GRACE: Duration = Duration::from_secs(4);
/// Bounds the threads, and the database connections, that a burst of requests can open. Fights have more.
const BLOCKING_THREADS: usize = 64;

pub fn run() -> Result<(), Failure> {
    let config = Config::load()?;
    let _lock = FolderLock::take(&config.app_dir)?;
    tracing_subscriber::fmt()
        .with_env_filter(EnvFilter::try_from_default_env().unwrap_or_else(|_| "warn,combat_analyzer=info".into()))
        .with_ansi(io::stderr().is_terminal())
        .with_writer(io::stderr)
        .init();
    let threads = BLOCKING_THREADS + crate::jobs::Pool::cores();
    let runtime = tokio::runtime::Builder::new_multi_thread().max_blocking_threads(threads).enable_all().build()?;
    let result = runtime.block_on(serve(config));
    runtime.shutdown_timeout(Duration::from_secs(1));
    result
}

async fn serve(config: Config) -> Result<(), Failure> {
    let stop_signal = stop_signal()?;
    let listener = TcpListener::bind(config.bind_addr)
        .await
        .map_err(|error| Failure::Failed(format!("The address in the setting BIND_ADDR cannot be used: {error}.")))?;
    let app = App::open(config)?;
    let router = web::router(&app);
    if let Some(first_password) = app.make_first_password()? {
        password::print_credentials(&app.config.username, &first_password)?;
    }
    writeln!(io::stdout(), "Combat Analyzer is listening on http://{}", listener.local_addr()?)?;

    let server = tokio::spawn(web::Connections::USUAL.serve(listener, router, app.shutdown.clone()));
    stop_signal.await;
    tracing::info!("stopping");
    if tokio::time::timeout(GRACE, async { tokio::join!(app.close(), server) }).await.is_err() {
        tracing::warn!("closed the connections that were still open");
    }
    Ok(())
}

/// Listens from the moment it is called, so that a signal during start-up is not missed.
#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}
