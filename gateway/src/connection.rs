//! One client, from its `join` to its close.

use std::{convert::Infallible, num::NonZeroU32, sync::LazyLock, time::Duration};

use futures_util::{
    SinkExt, StreamExt,
    stream::{SplitSink, SplitStream},
};
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use prometheus::{IntGauge, register_int_gauge};
use tokio::time::{Instant, MissedTickBehavior, interval_at, timeout};
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{
        Error, Message,
        protocol::{CloseFrame, frame::coding::CloseCode},
    },
};
use uuid::Uuid;
use wardrobe_api::{Limits, Problem, Services};
use wardrobe_avatar::Label;
use wardrobe_events::TenantId;

use crate::{
    Gateway,
    outbox::{self, Outbox, Queue, Writer},
    protocol::{ClientMessage, Closure, Join, Pose, ServerMessage},
    room::{Arrival, Client, Input},
};

/// How long a client gets to take its last message and answer the close.
const FAREWELL: Duration = Duration::from_secs(2);

static CONNECTIONS: LazyLock<IntGauge> = LazyLock::new(|| {
    register_int_gauge!("wardrobe_gateway_connections", "Open WebSockets.").expect("a new metric")
});

type Socket = WebSocketStream<TokioIo<Upgraded>>;
type SocketWriter = Writer<SplitSink<Socket, Message>>;

/// None if the client is gone and there is nobody to tell.
type Ending = Option<Closure>;

pub(crate) async fn serve(gateway: &Gateway, tenant: TenantId, socket: Socket) {
    CONNECTIONS.inc();
    let (sink, stream) = socket.split();
    let (mut writer, mut reader) = (Writer::new(sink), Reader::new(stream, &gateway.lobby.services.limits));
    let Err(ending) = visit(gateway, tenant, &mut reader, &mut writer).await;
    let _ = Box::pin(timeout(FAREWELL, part(ending, reader, writer))).await;
    CONNECTIONS.dec();
}

async fn visit(
    gateway: &Gateway,
    tenant: TenantId,
    reader: &mut Reader<'_>,
    writer: &mut SocketWriter,
) -> Result<Infallible, Ending> {
    let (services, limits) = (&gateway.lobby.services, &gateway.lobby.services.limits);
    let shutting_down = || Some(Closure::for_now("shutting_down", "this gateway is stopping; connect again"));
    let (outbox, queue, closed) = outbox::open(limits.max_backlog_bytes as usize);

    // Boxed, so that a connection does not carry the room for all this while it idles.
    let admission = Box::pin(async {
        let too_late = |_| {
            Closure::for_now("join_timeout", format_args!("no join came within {:?}", limits.join_timeout))
        };
        match timeout(limits.join_timeout, reader.next()).await.map_err(too_late)?? {
            ClientMessage::Join(join) => Ok(admit(services, tenant, join, outbox).await?),
            ClientMessage::Move(_) => Err(Some(Closure::bad_message("the first message must be a join"))),
        }
    });
    let (name, arrival) =
        gateway.closing.run_until_cancelled(admission).await.ok_or_else(shutting_down)??;
    let (account, connection) = (arrival.client.identity.account, arrival.client.connection);
    let room = gateway.lobby.room(tenant, name);
    let _ = room.send(Input::Arrived(arrival)).await;

    let listen = async {
        loop {
            match reader.next().await? {
                ClientMessage::Move(pose) => {
                    drop(room.send(Input::Moved { account, connection, pose }).await)
                }
                ClientMessage::Join(_) => {
                    return Err(Some(Closure::bad_message("a connection joins only once")));
                }
            }
        }
    };
    let ending = tokio::select! {
        biased;
        // First, so that what the room sent before it closed the connection goes out before the error.
        Err(_) = speak(writer, queue, limits.idle_timeout / 3) => Err(None),
        closure = closed => Err(closure.ok()),
        () = gateway.closing.cancelled() => Err(shutting_down()),
        ending = listen => ending,
    };
    let _ = room.send(Input::Left { account, connection }).await;
    ending
}

/// Checks a join, and reads the account's choice.
async fn admit(
    services: &Services,
    tenant: TenantId,
    join: Join,
    outbox: Outbox,
) -> Result<(Label, Box<Arrival>), Closure> {
    let identity = services.identify(tenant, &join.token).await?;
    let room = Label::parse("room", &join.room).map_err(Closure::bad_message)?;
    let name = Label::parse("name", &join.name).map_err(Closure::bad_message)?;
    services.views.as_fresh_as(join.position).await.map_err(Problem::from)?;
    let row = identity.look_up(&services.views, tenant).await?;
    // Waited for here, so that the room need not.
    let snapshot = services.views.reach(row.position).await.map_err(Problem::from)?;
    services.views.catalogue(&snapshot, tenant).await.map_err(Problem::from)?;

    let (x, y) = (join.x.unwrap_or(0.into()), join.y.unwrap_or(0.into()));
    let pose = Pose { x, y, direction: join.direction.unwrap_or_default(), moving: false };
    let client = Client { connection: Uuid::new_v4(), identity, is_live: join.live == Some(true), outbox };
    Ok((room, Box::new(Arrival { name, pose, row, client })))
}

async fn speak(
    writer: &mut SocketWriter,
    mut queue: Queue,
    between_pings: Duration,
) -> Result<Infallible, Error> {
    let mut pings = interval_at(Instant::now() + between_pings, between_pings);
    pings.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        tokio::select! {
            Some(message) = queue.next() => writer.write(message).await?,
            _ = pings.tick() => writer.sink.send(Message::Ping(Default::default())).await?,
        }
    }
}

async fn part(ending: Ending, reader: Reader<'_>, mut writer: SocketWriter) -> Result<(), Error> {
    let Some(closure) = ending else { return writer.sink.close().await };
    writer.write(ServerMessage::Error(&closure).encode()).await?;
    let code = if closure.retry { CloseCode::Again } else { CloseCode::Policy };
    writer.sink.send(Message::Close(Some(CloseFrame { code, reason: closure.code.into() }))).await?;
    // Closing with unread input would reset the connection, and the client might lose the error.
    let mut socket = reader.stream.reunite(writer.sink).expect("halves of one socket").into_inner();
    tokio::io::AsyncWriteExt::shutdown(&mut socket).await?;
    tokio::io::copy(&mut socket, &mut tokio::io::sink()).await?;
    Ok(())
}

/// A client's messages, within its limits.
struct Reader<'a> {
    stream: SplitStream<Socket>,
    limits: &'a Limits,
    allowance: DefaultDirectRateLimiter,
}

impl<'a> Reader<'a> {
    fn new(stream: SplitStream<Socket>, limits: &'a Limits) -> Self {
        // A stalled network delivers several seconds' messages at once.
        let burst = limits.messages_per_second.saturating_mul(NonZeroU32::new(5).expect("not zero"));
        Self {
            stream,
            limits,
            allowance: RateLimiter::direct(Quota::per_second(limits.messages_per_second).allow_burst(burst)),
        }
    }

    async fn next(&mut self) -> Result<ClientMessage, Ending> {
        let Limits { idle_timeout, messages_per_second, max_message_bytes, rate_limits, .. } = self.limits;
        loop {
            let silent =
                |_| Closure::for_now("idle", format_args!("no answer to pings for {idle_timeout:?}"));
            let message = timeout(*idle_timeout, self.stream.next()).await.map_err(silent)?;
            if *rate_limits && self.allowance.check().is_err() {
                let detail = format!("the limit is {messages_per_second} messages a second");
                return Err(Some(Closure::for_now("rate_limited", detail)));
            }
            let fault = match message {
                Some(Ok(Message::Text(text))) => match serde_json::from_str(&text) {
                    Ok(message) => return Ok(message),
                    Err(error) => format!("the message is not a join or a move: {error}"),
                },
                Some(Ok(Message::Ping(_) | Message::Pong(_))) => continue,
                Some(Ok(Message::Binary(_)) | Err(Error::Utf8(_))) => "messages must be JSON text".into(),
                Some(Err(Error::Capacity(_))) => {
                    format!("the message is larger than the limit of {max_message_bytes} bytes")
                }
                Some(Ok(Message::Close(_) | Message::Frame(_)) | Err(_)) | None => return Err(None),
            };
            return Err(Some(Closure::bad_message(fault)));
        }
    }
}
