//! The HTTP server of `fieldlab serve`.

use std::convert::Infallible;
use std::hash::{BuildHasher, RandomState};
use std::net::TcpListener;
use std::sync::Arc;

use anyhow::Result;
use axum::Router;
use axum::extract::State;
use axum::http::{HeaderValue, StatusCode, Uri, header};
use axum::response::sse::{Event, Sse};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use percent_encoding::percent_decode_str;
use tokio::sync::watch;
use tokio_stream::StreamExt;
use tokio_stream::wrappers::WatchStream;

use super::preview::Preview;

/// The server-sent event stream of build ids. A page reloads on an id other than its own.
const BUILD_EVENTS_PATH: &str = "/.fieldlab-builds";
/// Served, with the error banner, until a build succeeds.
const EMPTY_PAGE: &str =
    "<!doctype html><html lang=en><meta charset=utf-8><title>The build failed</title><body>";

/// The result of the latest build.
#[derive(Clone)]
pub struct BuildState {
    /// The last successful build. It is empty if there has been none.
    pub preview: Arc<Preview>,
    /// The error message, if the latest build failed.
    pub error: Option<String>,
    /// Random, so that it also differs after a restart of the server.
    build_id: u64,
}

impl BuildState {
    pub fn new(preview: Arc<Preview>, error: Option<String>) -> Self {
        Self {
            preview,
            error,
            build_id: RandomState::new().hash_one(()),
        }
    }
}

/// Serves `initial_state` on a new thread. The returned sender replaces the state.
pub fn spawn_server(
    listener: TcpListener,
    initial_state: BuildState,
) -> Result<watch::Sender<BuildState>> {
    let (sender, receiver) = watch::channel(initial_state);
    let router = Router::new()
        .route(BUILD_EVENTS_PATH, get(stream_build_ids))
        .fallback(serve_file)
        .with_state(receiver);
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    std::thread::spawn(move || {
        let result = runtime.block_on(async {
            axum::serve(tokio::net::TcpListener::from_std(listener)?, router).await
        });
        if let Err(error) = result {
            eprintln!("error: the server stopped: {error}");
        }
    });
    Ok(sender)
}

/// Sends the current build id, then each new one.
async fn stream_build_ids(
    State(receiver): State<watch::Receiver<BuildState>>,
) -> impl IntoResponse {
    Sse::new(
        WatchStream::new(receiver)
            .map(|state| Ok::<_, Infallible>(Event::default().data(state.build_id.to_string()))),
    )
}

async fn serve_file(State(receiver): State<watch::Receiver<BuildState>>, uri: Uri) -> Response {
    let state = receiver.borrow().clone();
    tokio::task::spawn_blocking(move || create_response(&state, &uri))
        .await
        .unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response())
}

fn create_response(state: &BuildState, uri: &Uri) -> Response {
    let preview = &state.preview;
    if preview.base_path.is_empty() {
        return create_file_response(
            state,
            StatusCode::INTERNAL_SERVER_ERROR,
            "index.html",
            EMPTY_PAGE.into(),
        );
    }
    let path = uri.path();
    if let Some(route) = path.strip_prefix(&preview.base_path) {
        let route = percent_decode_str(route).decode_utf8_lossy();
        let is_directory = route.is_empty() || route.ends_with('/');
        let file = if is_directory {
            format!("{route}index.html")
        } else {
            route.to_string()
        };
        if let Some(body) = preview.read_file(&file) {
            return create_file_response(state, StatusCode::OK, &file, body);
        }
        if preview.has_file(&format!("{route}/index.html")) {
            let query = uri
                .query()
                .map(|query| format!("?{query}"))
                .unwrap_or_default();
            return create_redirect(&format!("{path}/{query}"));
        }
    }
    if path == "/" || preview.base_path.strip_suffix('/') == Some(path) {
        return create_redirect(&preview.base_path);
    }
    create_file_response(
        state,
        StatusCode::NOT_FOUND,
        "404.html",
        preview.read_file("404.html").unwrap_or_default(),
    )
}

fn create_redirect(location: &str) -> Response {
    (StatusCode::FOUND, [(header::LOCATION, location)]).into_response()
}

/// Appends the error banner and the reload script to every page except the embed frames.
fn create_file_response(
    state: &BuildState,
    status: StatusCode,
    file: &str,
    mut body: Vec<u8>,
) -> Response {
    if file.ends_with(".html") && !file.starts_with("embed/") {
        if let Some(error) = &state.error {
            body.extend(render_error_banner(error).bytes());
        }
        body.extend(render_reload_script(state.build_id).bytes());
    }
    let mime_type = mime_guess::from_path(file).first_or_octet_stream();
    let headers = [
        (header::CONTENT_TYPE, mime_type.as_ref()),
        (header::CACHE_CONTROL, "no-store"),
    ];
    let mut response = (status, headers, body).into_response();
    // Other origins may load the labs, but must not read drafts.
    if file == "embed.js" || file.starts_with("assets/") || file.ends_with("/oembed.json") {
        response.headers_mut().insert(
            header::ACCESS_CONTROL_ALLOW_ORIGIN,
            HeaderValue::from_static("*"),
        );
    }
    response
}

fn render_error_banner(error: &str) -> String {
    const STYLE: &str = "position:fixed;inset:0 0 auto;z-index:9;max-height:60vh;overflow:auto;margin:0;padding:16px;\
                         background:#b34700;color:#fff;font:14px/1.5 ui-monospace,monospace;white-space:pre-wrap;overflow-wrap:anywhere";
    let error = html_escape::encode_text(error);
    format!(
        "<pre role=\"alert\" tabindex=\"0\" style=\"{STYLE}\"><b>The build failed.</b> Save a fix to rebuild.\n{error}</pre>"
    )
}

/// A hidden tab closes its connection, since a browser allows only six per host.
fn render_reload_script(build_id: u64) -> String {
    format!(
        "<script>{{let builds;const listen=()=>{{builds?.close();if(document.hidden)return;builds=new EventSource('{BUILD_EVENTS_PATH}');\
         builds.onmessage=({{data}})=>data==='{build_id}'||location.reload()}};listen();addEventListener('visibilitychange',listen)}}</script>"
    )
}
