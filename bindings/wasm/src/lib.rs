//! The page's requests, answered in WebAssembly. `site/worker.js` calls these functions.
//!
//! A module has one family of games, since all three would double the download.

#![cfg(target_family = "wasm")]

use js_sys::Function;
use sowstone_board::api::{Answer, Api};
use sowstone_engine::{Board, Catalog, Opener, StopHandle, bench, families};
use sowstone_games::konane::solver::cost_inputs::PROOF_COST;
use sowstone_search::eval::network::Family;
use wasm_bindgen::prelude::*;

const FAMILY: Opener = match (cfg!(feature = "konane"), cfg!(feature = "connect")) {
    (true, _) => families::konane,
    (_, true) => families::connect,
    _ => families::sowing,
};

/// It names every game, for menus and errors, and opens those of this module's family.
fn catalog() -> Catalog {
    Catalog::empty().with(&families::NAMES.concat(), FAMILY)
}

#[wasm_bindgen]
pub struct Site(Api);

/// The answer to a request, which may have a search still to run.
#[wasm_bindgen]
pub struct Reply(Answer);

#[wasm_bindgen]
impl Site {
    pub fn start() -> Self {
        Self(Api::new(catalog(), catalog().default_game().into(), Vec::new()))
    }

    pub fn answer(&self, route: &str, body: &[u8]) -> Result<Reply, JsError> {
        Ok(Reply(self.0.answer(route, body)?))
    }
}

#[wasm_bindgen]
impl Reply {
    /// The name of the network that has to be supplied before this is delivered, if any.
    #[wasm_bindgen(getter)]
    pub fn missing(&self) -> Option<String> {
        let Answer::Search(search) = &self.0 else { return None };
        missing_network(search.board()).filter(|_| search.uses_network())
    }

    pub fn supply(&self, network: &[u8]) -> Result<(), JsError> {
        let Answer::Search(search) = &self.0 else { return Ok(()) };
        supply_network(search.board(), network)
    }

    /// Calls `send` with the answer's text, or with each line of its search.
    pub fn deliver(self, send: &Function) -> Result<(), JsError> {
        let send = |text: String| drop(send.call1(&JsValue::NULL, &text.into()));
        match self.0 {
            Answer::Json(value) => send(value.to_string()),
            Answer::Text(text) => send(text),
            Answer::Search(search) => search.run(&StopHandle::new(), &send)?,
            Answer::Guest(_) => return Err(JsError::new("only `sowstone serve` can run a bot")),
        }
        Ok(())
    }
}

/// What `sowstone bench --game` prints. `read` returns the bytes of a network, given its name.
#[wasm_bindgen]
pub fn bench(game: &str, read: &Function) -> Result<String, JsValue> {
    let game = catalog().open(game).map_err(JsError::from)?;
    while let Some(name) = missing_network(&game) {
        let bytes = js_sys::Uint8Array::new(&read.call1(&JsValue::NULL, &name.into())?);
        supply_network(&game, &bytes.to_vec())?;
    }
    let mut table = Vec::new();
    bench::run(&[game], &mut table).map_err(JsError::from)?;
    Ok(String::from_utf8_lossy(&table).into())
}

/// The next family whose network the game's engine needs, or its solver.
fn missing_family(board: &Board) -> Option<&'static Family> {
    let solver = cfg!(feature = "konane").then_some(&PROOF_COST);
    board.entry().family().into_iter().chain(solver).find(|family| family.network().is_none())
}

fn missing_network(board: &Board) -> Option<String> {
    missing_family(board).map(|family| family.name.into())
}

fn supply_network(board: &Board, bytes: &[u8]) -> Result<(), JsError> {
    Ok(missing_family(board).map_or(Ok(()), |family| family.supply(bytes))?)
}
