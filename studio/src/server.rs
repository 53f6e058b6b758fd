//! Serves the page, and passes its requests on. Only a page from this server, with its token, gets through.

use crate::protocol::Refused;
use crate::runner::ToRunner;
use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::{Request, State};
use axum::http::{HeaderMap, Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::serve::ListenerExt;
use ease_core::reason;
use ease_run::Error;
use serde_json::json;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Weak};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};
use tokio::sync::Notify;

/// A save carries a file twice, and JSON may take six bytes for one.
const LONGEST_REQUEST: usize = 13 * ease_syntax::MAX_FILE_SIZE;

const FILES: [(&str, &str, &str); 4] = [
    ("", "text/html; charset=utf-8", include_str!("../page/dist/index.html")),
    ("studio.js", "text/javascript; charset=utf-8", include_str!("../page/dist/studio.js")),
    ("studio.css", "text/css; charset=utf-8", include_str!("../page/dist/studio.css")),
    ("LICENSES.txt", TEXT, include_str!("../page/dist/LICENSES.txt")),
];
const TEXT: &str = "text/plain; charset=utf-8";
const JSON: &str = "application/json";

/// The editor writes its own style sheets.
const POLICY: &str = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; \
                      base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

struct Server {
    port: u16,
    token: String,
    runner: Sender<ToRunner>,
    pages: Pages,
}

/// Each open page holds a copy, through a request that is never answered.
type Pages = Arc<()>;

/// A page that is reloaded is back within this time.
const RELOAD_TIME: Duration = Duration::from_secs(3);

/// A server at work. It runs until the process ends, unless it is stopped.
pub struct Serving {
    /// The page's address.
    pub address: String,
    pages: Weak<()>,
    stop: Arc<Notify>,
    thread: JoinHandle<()>,
}

impl Serving {
    pub fn has_pages(&self) -> bool {
        self.pages.strong_count() > 1
    }

    /// Returns once no page is open.
    pub fn wait_for_pages(&self) {
        let mut seen = self.has_pages().then(Instant::now);
        while seen.is_some_and(|it| it.elapsed() < RELOAD_TIME) {
            std::thread::sleep(RELOAD_TIME / 30);
            seen = self.has_pages().then(Instant::now).or(seen);
        }
    }

    /// Returns once the port and every connection are closed.
    pub fn stop(self) {
        self.stop.notify_one();
        _ = self.thread.join();
    }
}

pub fn start(port: u16, runner: Sender<ToRunner>) -> Result<Serving, Error> {
    listen(port, runner).map_err(|error| {
        Error::refused(format!(
            "cannot listen on port {port}: {}; `--port 0` picks a free one",
            reason(&error)
        ))
    })
}

fn listen(port: u16, runner: Sender<ToRunner>) -> io::Result<Serving> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
    listener.set_nonblocking(true)?;
    let mut secret = [0; 16];
    getrandom::fill(&mut secret).map_err(io::Error::other)?;
    let (port, token) =
        (listener.local_addr()?.port(), format!("{:032x}", u128::from_le_bytes(secret)));
    let address = format!("http://127.0.0.1:{port}/{token}/");
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
    let listener = listener.tap_io(|stream| _ = stream.set_nodelay(true));
    let server = Server { port, token, runner, pages: Pages::default() };
    let pages = Arc::downgrade(&server.pages);
    let router = Router::new().fallback(answer).with_state(Arc::new(server));
    runtime.spawn(async { axum::serve(listener, router).await });
    let stop = Arc::new(Notify::new());
    let stopping = Arc::clone(&stop);
    let thread =
        std::thread::Builder::new().spawn(move || runtime.block_on(stopping.notified()))?;
    Ok(Serving { address, pages, stop, thread })
}

async fn answer(State(server): State<Arc<Server>>, request: Request) -> Response {
    let (head, body) = request.into_parts();
    let path = head.uri.path().trim_start_matches('/');
    let (token, file) =
        path.split_once('/').map_or((path, None), |(token, file)| (token, Some(file)));
    if !server.is_addressed(&head.headers) || !server.is_token(token) {
        return respond(
            StatusCode::FORBIDDEN,
            TEXT,
            "Open the address that ease printed, all of it.\n",
        );
    }
    let known = FILES.iter().find(|it| Some(it.0) == file);
    match (head.method, file, known) {
        (Method::POST, Some("api"), _) => match server.pass_on(body).await {
            Ok(json) => respond(StatusCode::OK, JSON, json),
            Err(error) => {
                respond(StatusCode::BAD_REQUEST, JSON, json!(Refused { error }).to_string())
            }
        },
        (Method::GET, Some("presence"), _) => {
            let _page = Arc::clone(&server.pages);
            std::future::pending().await
        }
        (Method::GET | Method::HEAD, None, _) => {
            axum::response::Redirect::to(&format!("/{token}/")).into_response()
        }
        (Method::GET | Method::HEAD, _, Some(&(_, kind, text))) => {
            respond(StatusCode::OK, kind, text)
        }
        _ => respond(StatusCode::NOT_FOUND, TEXT, "The studio has no such page.\n"),
    }
}

fn respond(status: StatusCode, kind: &'static str, body: impl Into<Body>) -> Response {
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    (status, headers, body.into()).into_response()
}

impl Server {
    /// Another site can point its own name at this machine, or post to it from its own page.
    fn is_addressed(&self, headers: &HeaderMap) -> bool {
        let host = headers.get(header::HOST).and_then(|it| it.to_str().ok()).unwrap_or_default();
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        matches!(name, "127.0.0.1" | "localhost")
            && port == self.port.to_string()
            && headers
                .get_all(header::ORIGIN)
                .iter()
                .all(|origin| *origin == format!("http://{host}"))
    }

    /// The comparison takes as long wherever the tokens differ.
    fn is_token(&self, given: &str) -> bool {
        let differences = given.bytes().zip(self.token.bytes()).fold(0, |all, (a, b)| all | a ^ b);
        given.len() == self.token.len() && differences == 0
    }

    async fn pass_on(&self, body: Body) -> Result<Vec<u8>, String> {
        let body = to_bytes(body, LONGEST_REQUEST)
            .await
            .or(Err("the request is too long, or was cut short"))?;
        let request = serde_json::from_slice(&body).map_err(|error| error.to_string())?;
        let (reply, answer) = tokio::sync::oneshot::channel();
        _ = self.runner.send(ToRunner::Page(request, reply));
        let answer =
            answer.await.or(Err("the run has ended"))?.map_err(|error| error.to_string())?;
        answer.into_json().map_err(|error| error.to_string())
    }
}
