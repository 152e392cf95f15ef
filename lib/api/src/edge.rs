//! What happens around every route: request ids, CORS, body limits, load shedding, logs and metrics.

use std::{
    net::IpAddr,
    sync::{Arc, LazyLock},
    time::{Duration, Instant},
};

use axum::{
    body::Body,
    extract::{MatchedPath, Request, State},
    http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Response},
};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use ipnet::IpNet;
use prometheus::{HistogramVec, register_histogram_vec};
use tokio::{sync::Semaphore, time::timeout};
use uuid::Uuid;

use crate::{Limits, Problem};

pub const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");

/// A client that is still sending does not read the refusal, so it is heard out for this long.
const HEARING_OUT: Duration = Duration::from_secs(1);

static REQUESTS: LazyLock<HistogramVec> = LazyLock::new(|| {
    let buckets = vec![0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10.0];
    let (name, help) = ("wardrobe_http_request_duration_seconds", "Requests, and the time to answer them.");
    register_histogram_vec!(name, help, &["method", "route", "status"], buckets).expect("a new metric")
});

/// The address at the other end of the connection. The server puts it in each request.
#[derive(Debug, Clone, Copy)]
pub struct Peer(pub IpAddr);

impl Peer {
    /// The nearest address that is not a trusted proxy's. Those further away could be made up.
    pub fn client(self, headers: &HeaderMap, trusted: &[IpNet]) -> IpAddr {
        let forwarded = headers.get_all("x-forwarded-for").into_iter().rev();
        let mut hops = forwarded.flat_map(|value| value.to_str().unwrap_or_default().rsplit(','));
        let mut client = self.0.to_canonical();
        while trusted.iter().any(|network| network.contains(&client))
            && let Some(Ok(hop)) = hops.next().map(|hop| hop.trim().parse::<IpAddr>())
        {
            client = hop.to_canonical();
        }
        client
    }
}

pub struct Edge {
    limits: Limits,
    writes: Semaphore,
}

impl Edge {
    pub fn new(limits: &Limits) -> Arc<Self> {
        Arc::new(Self {
            limits: limits.clone(),
            writes: Semaphore::new(limits.max_writes_in_flight as usize),
        })
    }

    /// The middleware.
    pub async fn handle(State(edge): State<Arc<Self>>, mut request: Request, next: Next) -> Response {
        let started = Instant::now();
        let method = request.method().clone();
        let route = request.extensions().get::<MatchedPath>().cloned();
        let id = request_id(request.headers());

        let mut response = match method {
            Method::GET | Method::HEAD => next.run(request).await,
            Method::OPTIONS if request.headers().contains_key(header::ACCESS_CONTROL_REQUEST_METHOD) => {
                preflight()
            }
            _ => {
                request.headers_mut().insert(REQUEST_ID, id.clone());
                Box::pin(edge.write(request, next)).await.into_response()
            }
        };

        let route = route.as_ref().map_or("other", MatchedPath::as_str);
        record(&id, &method, route, &response, started.elapsed());
        let headers = response.headers_mut();
        headers.insert(REQUEST_ID, id);
        // Credentials are bearer tokens, never cookies, so any origin may call.
        headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, HeaderValue::from_static("*"));
        let exposed = HeaderValue::from_static("Wardrobe-Position, Retry-After, ETag, X-Request-Id");
        headers.insert(header::ACCESS_CONTROL_EXPOSE_HEADERS, exposed);
        headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
        headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
        response
    }

    /// Receives the whole body first, so that no refusal cuts off a client that is still sending.
    async fn write(&self, request: Request, next: Next) -> Result<Response, Problem> {
        let (parts, mut body) = request.into_parts();
        let limit = self.limits.max_upload_bytes.max(self.limits.max_json_bytes);
        let refusal = match self.writes.try_acquire() {
            Err(_) => Problem::overloaded("too many writes are in progress"),
            Ok(_turn) => {
                match timeout(self.limits.idle_timeout, Limited::new(&mut body, limit).collect()).await {
                    Ok(Ok(bytes)) => {
                        return Ok(next.run(Request::from_parts(parts, Body::from(bytes.to_bytes()))).await);
                    }
                    Ok(Err(error)) if error.is::<LengthLimitError>() => Problem::too_large("body", limit),
                    Ok(Err(error)) => {
                        Problem::bad_request("broken_body", format_args!("the body broke off: {error}"))
                    }
                    Err(_) => {
                        let detail = format!("the body did not arrive within {:?}", self.limits.idle_timeout);
                        return Err(Problem::new(StatusCode::REQUEST_TIMEOUT, "timeout", detail));
                    }
                }
            }
        };
        tokio::spawn(timeout(HEARING_OUT, async move { while let Some(Ok(_)) = body.frame().await {} }));
        Err(refusal)
    }
}

/// A proxy's id is kept, so that its log and ours can be matched.
fn request_id(headers: &HeaderMap) -> HeaderValue {
    let is_plain = |id: &&HeaderValue| {
        (8..=64).contains(&id.len())
            && id.as_bytes().iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'-')
    };
    headers.get(REQUEST_ID).filter(is_plain).cloned().unwrap_or_else(|| {
        HeaderValue::from_str(Uuid::new_v4().simple().encode_lower(&mut [0; 32])).expect("hexadecimal digits")
    })
}

fn preflight() -> Response {
    let allowed =
        "Authorization, Content-Type, Idempotency-Key, If-None-Match, Wardrobe-Position, X-Request-Id";
    let headers = [
        (header::ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, PUT, PATCH, DELETE"),
        (header::ACCESS_CONTROL_ALLOW_HEADERS, allowed),
        (header::ACCESS_CONTROL_MAX_AGE, "86400"),
    ];
    (StatusCode::NO_CONTENT, headers).into_response()
}

/// Logs the route, not the URL, and no header: neither secrets nor what people typed reach the log.
fn record(id: &HeaderValue, method: &Method, route: &str, response: &Response, elapsed: Duration) {
    let status = response.status();
    let known = [Method::GET, Method::HEAD, Method::POST, Method::PUT, Method::PATCH, Method::DELETE];
    let is_write = !method.is_safe();
    let method = if known.contains(method) { method.as_str() } else { "other" };
    REQUESTS.with_label_values(&[method, route, status.as_str()]).observe(elapsed.as_secs_f64());

    macro_rules! log {
        ($level:ident) => {{
            let problem = response.extensions().get::<Problem>();
            tracing::$level!(
                request_id = id.to_str().unwrap_or_default(),
                method,
                route,
                status = status.as_u16(),
                micros = elapsed.as_micros() as u64,
                code = problem.map(|problem| problem.code),
                cause = problem.and_then(|problem| problem.cause.as_deref()),
                "answered"
            )
        }};
    }
    if status.is_server_error() {
        log!(warn);
    } else if is_write || status.is_client_error() {
        log!(info);
    } else {
        log!(debug);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn forwarded_addresses_are_believed_only_from_trusted_proxies() {
        let headers = HeaderMap::from_iter([(
            HeaderName::from_static("x-forwarded-for"),
            HeaderValue::from_static("192.0.2.1, 192.0.2.2, 10.0.0.2"),
        )]);
        let client =
            |peer: &str| Peer(peer.parse().unwrap()).client(&headers, &["10.0.0.0/8".parse().unwrap()]);
        assert_eq!(client("10.0.0.1").to_string(), "192.0.2.2");
        assert_eq!(client("::ffff:10.0.0.1").to_string(), "192.0.2.2");
        assert_eq!(client("192.0.2.9").to_string(), "192.0.2.9");
    }
}
