//! Request checks: `Host` and `Origin`, limits on body size, and error responses.

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::header::{self, HeaderName, HeaderValue};
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use futures_util::StreamExt;
use sowstone_core::text::quote;

use crate::api::Refusal;

/// How much of an oversized body is read and discarded. A client that is still sending might
/// otherwise miss the error response.
const DRAINED_BYTES: usize = 64 << 20;

/// Security headers. The page may load nothing from elsewhere, and no other page may frame it.
const SAFEGUARDS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; frame-ancestors 'none'; base-uri 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
];

/// An error response: a status, and one line of plain text.
pub(super) struct HttpError(pub(super) StatusCode, pub(super) String);

impl From<Refusal> for HttpError {
    fn from(refusal: Refusal) -> Self {
        let status = match refusal {
            Refusal::Bad(_) => StatusCode::BAD_REQUEST,
            Refusal::TooLarge(_) => StatusCode::PAYLOAD_TOO_LARGE,
        };
        Self(status, refusal.to_string())
    }
}

impl IntoResponse for HttpError {
    fn into_response(self) -> Response {
        (self.0, self.1 + "\n").into_response()
    }
}

pub(super) async fn admit(State(port): State<u16>, request: Request, next: Next) -> Response {
    let mut response = match stranger(request.headers(), port) {
        Some(cause) => HttpError(StatusCode::FORBIDDEN, cause).into_response(),
        None => next.run(request).await,
    };
    let safeguards = SAFEGUARDS.map(|(name, value)| (name, HeaderValue::from_static(value)));
    response.headers_mut().extend(safeguards);
    response
}

/// Why the request is refused, if it is. `Host` is checked against DNS rebinding, and `Origin`
/// against cross-site requests.
fn stranger(headers: &HeaderMap, port: u16) -> Option<String> {
    let values = |name| {
        let text = |value: &HeaderValue| String::from_utf8_lossy(value.as_bytes()).to_lowercase();
        Vec::from_iter(headers.get_all(name).iter().map(text))
    };
    let host = values(header::HOST).join(", ");
    let name = host.strip_suffix(&format!(":{port}")).or((port == 80).then_some(&host));
    if !matches!(name, Some("127.0.0.1" | "localhost")) {
        let advice = format!("this server is 127.0.0.1:{port} or localhost:{port}");
        return Some(format!("wrong Host {}: {advice}", quote(&host)));
    }
    let origin = values(header::ORIGIN).into_iter().find(|it| *it != format!("http://{host}"))?;
    Some(format!("wrong Origin {}: only this server's own page may ask", quote(&origin)))
}

pub(super) async fn not_found() -> HttpError {
    HttpError(StatusCode::NOT_FOUND, "there is no such page; the board is at /".into())
}

/// The whole body, if it has at most `limit` bytes.
pub(super) async fn read(body: Body, limit: usize) -> Result<Vec<u8>, Refusal> {
    let (mut chunks, mut bytes, mut length) = (body.into_data_stream(), Vec::new(), 0);
    while let Some(chunk) = chunks.next().await.filter(|_| length <= limit + DRAINED_BYTES) {
        let chunk = chunk.map_err(Refusal::bad)?;
        length += chunk.len();
        if length <= limit {
            bytes.extend_from_slice(&chunk);
        }
    }
    if length > limit { Err(Refusal::TooLarge(limit)) } else { Ok(bytes) }
}
