//! A loopback TCP proxy that a test puts in front of PostgreSQL, NATS or S3 in order to break it.

use std::{io, net::SocketAddr, sync::Arc};

use reqwest::Url;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{
        TcpListener, TcpStream,
        tcp::{ReadHalf, WriteHalf},
    },
    runtime::{Builder, Runtime},
    sync::watch,
};

use super::in_time;

const UNAVAILABLE: &[u8] =
    b"HTTP/1.1 503 Service Unavailable\r\nContent-Length: 0\r\nConnection: close\r\n\r\n";

pub(crate) struct Proxy {
    address: SocketAddr,
    state: Arc<watch::Sender<State>>,
    /// Its own, so that it goes on while the test blocks.
    runtime: Option<Runtime>,
}

struct State {
    upstream: String,
    mode: Mode,
    /// A connection lasts until this changes.
    cuts: u32,
    /// Requests held or answered 503 since the mode was set.
    caught: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Open,
    Cut,
    Hung,
    Unavailable,
}

impl Proxy {
    /// In front of the host and port in `url`.
    pub(crate) fn to(url: &str) -> Self {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let address = listener.local_addr().unwrap();
        let state = State { upstream: authority(url), mode: Mode::Open, cuts: 0, caught: 0 };
        let state = Arc::new(watch::Sender::new(state));
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        runtime.spawn(accept(listener, state.clone()));
        Self { address, state, runtime: Some(runtime) }
    }

    /// `url`, with the proxy in place of its host and port.
    pub(crate) fn reroute(&self, url: &str) -> String {
        let mut url = Url::parse(url).unwrap();
        url.set_host(Some("127.0.0.1")).unwrap();
        url.set_port(Some(self.address.port())).unwrap();
        url.as_str().trim_end_matches('/').into()
    }

    /// Sends new connections to the host and port in `url`.
    pub(crate) fn retarget(&self, url: &str) {
        self.state.send_modify(|state| state.upstream = authority(url));
    }

    /// Closes every connection, and each new one at once.
    pub(crate) fn cut(&self) {
        self.set(Mode::Cut);
    }

    /// Keeps connections open, but holds what is sent either way until [`Self::resume`].
    pub(crate) fn hang(&self) {
        self.set(Mode::Hung);
    }

    /// Answers whatever comes with HTTP 503.
    pub(crate) fn answer_503(&self) {
        self.set(Mode::Unavailable);
    }

    pub(crate) fn resume(&self) {
        self.set(Mode::Open);
    }

    /// How many requests were held or answered 503 since the last change of mode.
    pub(crate) fn caught(&self) -> usize {
        self.state.borrow().caught
    }

    /// Waits until a request is being held.
    pub(crate) async fn until_holding(&self) {
        let mut state = self.state.subscribe();
        in_time("a request reaches the proxy", state.wait_for(|state| state.caught > 0)).await.unwrap();
    }

    fn set(&self, mode: Mode) {
        self.state.send_modify(|state| {
            (state.mode, state.caught) = (mode, 0);
            state.cuts += u32::from(mode == Mode::Cut);
        });
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.runtime.take().into_iter().for_each(Runtime::shutdown_background);
    }
}

/// PostgreSQL's is the only URL here that may leave out its port.
fn authority(url: &str) -> String {
    let url = Url::parse(url).unwrap();
    format!("{}:{}", url.host_str().expect("a URL with a host"), url.port().unwrap_or(5432))
}

async fn accept(listener: std::net::TcpListener, state: Arc<watch::Sender<State>>) -> io::Result<()> {
    let listener = TcpListener::from_std(listener)?;
    loop {
        tokio::spawn(carry(listener.accept().await?.0, state.clone()));
    }
}

async fn carry(mut client: TcpStream, state: Arc<watch::Sender<State>>) -> io::Result<()> {
    let mut changes = state.subscribe();
    let (upstream, cuts) = match &*changes.borrow() {
        State { mode: Mode::Cut, .. } => return Ok(()),
        State { upstream, cuts, .. } => (upstream.clone(), *cuts),
    };
    let mut server = TcpStream::connect(upstream).await?;
    client.set_nodelay(true)?;
    server.set_nodelay(true)?;
    let ((from_client, to_client), (from_server, to_server)) = (client.split(), server.split());
    let is_refused = tokio::select! {
        biased;
        _ = changes.wait_for(|state| state.cuts != cuts) => false,
        is_refused = pass_requests(from_client, to_server, &state) => is_refused?,
        _ = pass_replies(from_server, to_client, &state) => false,
    };
    if is_refused {
        client.write_all(UNAVAILABLE).await?;
        // Closing with the request unread would reset the connection.
        tokio::io::copy(&mut client, &mut tokio::io::sink()).await?;
    }
    Ok(())
}

/// Gives true on meeting a request that is to be answered 503.
async fn pass_requests(
    mut from: ReadHalf<'_>,
    mut to: WriteHalf<'_>,
    state: &watch::Sender<State>,
) -> io::Result<bool> {
    let mut bytes = Vec::with_capacity(16 * 1024);
    while from.read_buf(&mut bytes).await? > 0 {
        let mode = state.borrow().mode;
        if mode != Mode::Open {
            state.send_modify(|state| state.caught += 1);
        }
        if mode == Mode::Unavailable {
            return Ok(true);
        }
        until_open(state).await;
        to.write_all(&bytes).await?;
        bytes.clear();
    }
    until_open(state).await;
    Ok(false)
}

async fn pass_replies(
    mut from: ReadHalf<'_>,
    mut to: WriteHalf<'_>,
    state: &watch::Sender<State>,
) -> io::Result<()> {
    let mut bytes = Vec::with_capacity(16 * 1024);
    loop {
        let read = from.read_buf(&mut bytes).await;
        until_open(state).await;
        if read? == 0 {
            return Ok(());
        }
        to.write_all(&bytes).await?;
        bytes.clear();
    }
}

async fn until_open(state: &watch::Sender<State>) {
    let _ = state.subscribe().wait_for(|state| state.mode == Mode::Open).await;
}
