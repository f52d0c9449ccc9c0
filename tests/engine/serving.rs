//! `sowstone serve`, over HTTP. tests/python has the page in a browser.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use super::{Live, PATIENCE, common, sowstone};

struct Server {
    _process: Live,
    host: String,
}

impl Server {
    fn new(flags: &[&str]) -> Self {
        let process = Live::of(sowstone().args(["serve", "--port", "0"]).args(flags));
        let host = process.hear().trim_start_matches("http://").trim_end_matches('/').to_owned();
        assert!(host.starts_with("127.0.0.1:"));
        Self { _process: process, host }
    }

    /// HTTP/1.0, so that the body is all that follows the headers.
    fn send(&self, request: &str, headers: &str, body: &[u8]) -> BufReader<TcpStream> {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let head = format!("{request} HTTP/1.0\r\n{headers}Content-Length: {}\r\n\r\n", body.len());
        stream.write_all(&[head.as_bytes(), body].concat()).unwrap();
        BufReader::new(stream)
    }

    fn start(&self, route: &str, body: impl ToString) -> BufReader<TcpStream> {
        let headers = format!("Host: {0}\r\nOrigin: http://{0}\r\n", self.host);
        self.send(&format!("POST /api/{route}"), &headers, body.to_string().as_bytes())
    }

    /// The last line of a response that has to succeed.
    fn ask(&self, route: &str, body: impl ToString) -> Value {
        let (status, text) = finish(self.start(route, body));
        assert_eq!(status, 200, "{text}");
        serde_json::from_str(text.lines().last().unwrap()).unwrap()
    }
}

fn finish(mut response: BufReader<TcpStream>) -> (u16, String) {
    let mut text = String::new();
    response.read_to_string(&mut text).unwrap();
    (text[9..12].parse().unwrap(), text.split_once("\r\n\r\n").unwrap().1.to_owned())
}

#[test]
fn each_bad_request_gets_its_refusal_and_the_server_carries_on() {
    let server = Server::new(&[]);
    let (host, good) = (&server.host, json!({ "game": "oware", "line": "A" }).to_string());
    let port = host.rsplit(':').next().unwrap();
    let with = |headers: String| server.send("POST /api/position", &headers, good.as_bytes());
    let from = |origin: &str| with(format!("Host: {host}\r\nOrigin: {origin}\r\n"));
    let search = |player: &str, millis: u32| {
        server.start("play", json!({ "game": "oware", "player": player, "movetime": millis }))
    };
    let empty_board =
        json!({ "kind": "squares", "size": { "width": 0, "height": 0 }, "stones": [] });
    for (response, status, cause) in [
        (with(format!("Host: elsewhere.example:{port}\r\n")), 403, "wrong Host"),
        (with(format!("Host: localhost.example:{port}\r\n")), 403, "wrong Host"),
        (with("Host: localhost:1\r\n".into()), 403, "wrong Host"),
        (with(String::new()), 403, "wrong Host"),
        (server.send("GET /", "Host: elsewhere.example\r\n", b""), 403, "wrong Host"),
        (from("http://elsewhere.example"), 403, "wrong Origin"),
        (from("http://127.0.0.1:1"), 403, "wrong Origin"),
        (from("null"), 403, "wrong Origin"),
        (server.start("position", " ".repeat(3 << 20) + &good), 413, "64 KiB at most"),
        (server.start("open", " ".repeat(9 << 20)), 413, "8192 KiB at most"),
        (server.start("position", "{"), 400, "not the JSON"),
        (server.start("position", json!({ "game": "chess" })), 400, "the games are"),
        (
            server.start("position", json!({ "game": "oware", "line": "fen 1-2-S" })),
            400,
            "bad position",
        ),
        (
            server.start("position", json!({ "game": "oware", "line": "A A" })),
            400,
            "move 2 of the list",
        ),
        (
            server.start(
                "setup",
                json!({ "game": "konane", "scene": empty_board, "mover": "first" }),
            ),
            200,
            "illegal",
        ),
        (server.start("open", "4453"), 400, "neither a referee's record nor"),
        (server.start("record", &good), 400, "only finished games"),
        (search("level1", 30_001), 400, "movetime is from 1 to 30000"),
        (search("cmd=sh", 10), 400, "there is no player"),
        (server.send("GET /../Cargo.toml", &format!("Host: {host}\r\n"), b""), 404, "no such page"),
    ] {
        let (found, text) = finish(response);
        assert!(found == status && text.contains(cause), "{cause}: {found} {text}");
        assert_eq!(server.ask("position", &good)["mover"], "second");
    }
    assert_eq!(finish(with(format!("Host: LOCALHOST:{port}\r\n"))).0, 200);
}

#[test]
fn a_saved_game_is_a_record_that_keeps_its_history() {
    let server = Server::new(&[]);
    let game = server.ask("open", include_str!("../data/sample.ogn"))[0].clone();
    let asked = json!({ "game": game["game"], "line": game["line"], "names": ["me", "ME"] });
    let (_, record) = finish(server.start("record", asked));
    assert_eq!(server.ask("open", &record)[0]["line"], game["line"]);
    let ending = "The game is drawn, 24 to 24: the position has come up twice.";
    assert_eq!(server.ask("position", &game)["ending"], ending);
    let mut referee = common::command(env!("CARGO_BIN_EXE_sowstone-referee"));
    let report = common::run(referee.args(["report", "--json", "-"]), record.as_bytes());
    let summary: Value = serde_json::from_str(&report.stdout).expect(&report.stderr);
    assert_eq!((&summary["games"], &summary["players"][0]["draws"]), (&json!(1), &json!(1)));
    assert_eq!(report.stderr, "");
}

#[test]
fn the_page_reads_every_spelling_and_plays_a_last_number() {
    let server = Server::new(&[]);
    let position = |game, line| server.ask("position", json!({ "game": game, "line": line }));
    let scored: [(_, _, &[_]); 2] = [
        ("connect4", "44533", &["4453 3", "startpos moves 4453 3"]),
        ("connect4", "4453", &["4453 -2"]),
    ];
    for (game, clean, others) in super::notation::SPELLINGS.into_iter().chain(scored) {
        others
            .iter()
            .for_each(|line| assert_eq!(position(game, *line), position(game, clean), "{line}"));
    }
}

#[test]
fn searches_run_side_by_side_and_their_number_is_limited() {
    let server = Server::new(&[]);
    let begin = |game: &str| {
        let mut feed = server.start("analyse", json!({ "game": game, "movetime": 30_000 }));
        let mut status = String::new();
        feed.read_line(&mut status).unwrap();
        (status, feed)
    };
    let games = ["konane", "connect4:9x7"].repeat(4);
    let mut feeds = Vec::from_iter(games.iter().map(|game| begin(game).1));
    assert!(begin("konane").0.contains("503"));
    for (feed, moves) in feeds.iter_mut().zip([4, 9].repeat(4)) {
        let line = feed.lines().map(Result::unwrap).find(|line| line.starts_with('{')).unwrap();
        let analysis: Value = serde_json::from_str(&line).unwrap();
        assert_eq!(analysis["scores"].as_array().unwrap().len(), moves);
    }
}

#[cfg(unix)]
#[test]
fn a_search_is_stopped_when_its_tab_has_gone() {
    use std::time::{Duration, Instant};

    let folder = tempfile::tempdir().unwrap();
    let bot = "arg=while read -r word rest; do echo $word >>heard; case $word in \
               ugi) echo ugiok;; isready) echo readyok;; stop) echo bestmove d5;; esac; done";
    let dir = format!("dir={}", folder.path().display());
    let server = Server::new(&["--engine", "name=slow", "cmd=sh", "arg=-c", bot, &dir]);
    let wait_for = |word: &str| {
        let started = Instant::now();
        while !std::fs::read_to_string(folder.path().join("heard"))
            .unwrap()
            .lines()
            .any(|line| line == word)
        {
            assert!(started.elapsed() < PATIENCE, "the engine never heard {word}");
            std::thread::sleep(Duration::from_millis(10));
        }
    };
    let tab = server
        .start("play", json!({ "game": "konane", "player": "engine:slow", "movetime": 30_000 }));
    wait_for("go");
    drop(tab);
    wait_for("stop");
}
