//! The server behind the browser's board.
//!
//! It stores no game: each request carries its own, so tabs cannot disturb each other. `guard`
//! checks a request, `boards` answers it from the rules, and `searches` from the `engines`.

mod boards;
mod engines;
mod feed;
mod guard;
mod players;
mod searches;

use std::io;
use std::net::TcpListener;
use std::sync::Arc;

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::middleware::from_fn_with_state;
use axum::routing::{get, post};
use axum::serve::ListenerExt;
use sowstone_engine::Catalog;

use self::engines::Engines;
use super::EngineConfig;

macro_rules! page_files {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("page/", $name)))),*] };
}

const PAGE: &[(&str, &str)] = &page_files![
    "index.html",
    "style.css",
    "board.css",
    "icon.svg",
    "main.js",
    "analysis.js",
    "api.js",
    "board.js",
    "columns.js",
    "dialogs.js",
    "dom.js",
    "editor.js",
    "files.js",
    "game.js",
    "link.js",
    "moves.js",
    "pits.js",
    "review.js",
    "seats.js",
    "squares.js",
    "tree.js"
];

pub struct Server {
    catalog: Catalog,
    /// The full spec of the game that the page opens with, and that the guests play.
    first_game: String,
    /// The engines that were named on the command line.
    guests: Vec<EngineConfig>,
    engines: Engines,
}

impl Server {
    pub fn new(catalog: Catalog, first_game: String, guests: Vec<EngineConfig>) -> Self {
        Self { catalog, first_game, guests, engines: Engines::new() }
    }

    /// Runs until the process is ended.
    pub fn serve(self, listener: TcpListener) -> io::Result<()> {
        let mut routes = Router::new()
            .route("/api/games", get(boards::games))
            .route("/api/position", post(boards::position))
            .route("/api/move", post(boards::try_move))
            .route("/api/setup", post(boards::set_up))
            .route("/api/open", post(boards::open))
            .route("/api/record", post(boards::record))
            .route("/api/play", post(searches::play))
            .route("/api/analyse", post(searches::analyse))
            .route("/api/review", post(searches::review));
        for &(name, text) in PAGE {
            let path = format!("/{}", name.trim_start_matches("index.html"));
            routes = routes.route(&path, get(([(CONTENT_TYPE, media_type(name))], text)));
        }
        let guard = from_fn_with_state(listener.local_addr()?.port(), guard::admit);
        let routes = routes.fallback(guard::not_found).layer(guard).with_state(Arc::new(self));
        listener.set_nonblocking(true)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(async {
            let listener = tokio::net::TcpListener::from_std(listener)?;
            // TCP_NODELAY: search updates are short, and Nagle's algorithm would delay them.
            axum::serve(listener.tap_io(|stream| drop(stream.set_nodelay(true))), routes).await
        })
    }
}

fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    }
}
