//! The HTTP carrier of the page and its requests. `guard` checks a request, the `Api` answers it,
//! and `searchers` runs what has to be searched.

mod feed;
mod guard;
mod searchers;

use std::io;
use std::net::TcpListener;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::middleware::from_fn_with_state;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::serve::ListenerExt;
use axum::{Json, Router};
use sowstone_engine::Catalog;

use self::guard::HttpError;
use self::searchers::Searchers;
use crate::EngineConfig;
use crate::api::{Answer, Api, ROUTES};

macro_rules! page_files {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../page/", $name)))),*] };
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
    "carrier.js",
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
    api: Api,
    searchers: Searchers,
}

impl Server {
    /// The page opens with `first_game`, a full spec, and the `guests` play that game.
    pub fn new(catalog: Catalog, first_game: String, guests: Vec<EngineConfig>) -> Self {
        let names = guests.iter().map(|guest| guest.entrant().name.clone()).collect();
        Self { api: Api::new(catalog, first_game, names), searchers: Searchers::new(guests) }
    }

    async fn respond(self: Arc<Self>, route: &str, body: Body) -> Result<Response, HttpError> {
        let body = guard::read(body, Api::body_limit(route)).await?;
        match self.api.answer(route, &body)? {
            Answer::Json(value) => Ok(Json(value).into_response()),
            Answer::Text(text) => Ok(text.into_response()),
            Answer::Search(search) => self.searchers.run(*search),
            Answer::Guest(turn) => self.searchers.ask_guest(turn),
        }
    }

    /// Runs until the process is ended.
    pub fn serve(self, listener: TcpListener) -> io::Result<()> {
        let games = |State(server)| Self::respond(server, "games", Body::empty());
        let mut routes = Router::new().route("/api/games", get(games));
        for route in ROUTES {
            let respond = move |State(server), body| Self::respond(server, route, body);
            routes = routes.route(&format!("/api/{route}"), post(respond));
        }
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
