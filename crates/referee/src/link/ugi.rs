//! The handshake, the options and the questions of UGI and UCI.

use std::time::Instant;

use sowstone_core::game::Start;
use sowstone_core::random::Seed;
use sowstone_core::text::{Printable, quote};
use sowstone_engine::{Board, OptionKind, OptionSpec};
use sowstone_protocol::{Command, Dialect, Flavor, Go, Query, Reply};

use super::{Link, with_last_words};
use crate::player::Fault;
use crate::process::Heard;
use crate::record::Reason;

const MOST_OPTIONS: usize = 1000;
/// An engine that lists this option is sent each position as a `fen`, with its legal moves.
const OFFER_MOVES: &str = "OfferMoves";

impl Link<'_> {
    pub(super) fn set_up_engine(&mut self, flavor: Flavor, game: &str) -> Result<(), Fault> {
        self.shake_hands(flavor)?;
        let commands = self.settings(game).map_err(|deed| Fault::new(Reason::Crash, deed))?;
        self.synchronise(commands)?.map_or(Ok(()), |error| {
            Err(Fault::new(Reason::Crash, format!("refused its set-up: {}", Printable(&error))))
        })
    }

    /// The user's options in the user's order, and then the variant, since an option such as
    /// `VariantPath` may define it.
    fn settings(&self, game: &str) -> Result<Vec<Command>, String> {
        let names_variant = |name: &str| {
            ["Game", "UCI_Variant", "UGI_Variant"].iter().any(|it| it.eq_ignore_ascii_case(name))
        };
        let mut options = Vec::from_iter(&self.entrant.options);
        options.sort_by_key(|(name, _)| names_variant(name));
        let checked = options.into_iter().map(|(name, value)| self.checked_option(name, value));
        let mut commands = checked.collect::<Result<Vec<_>, _>>()?;
        commands.extend(self.unless_overridden("Game").map(|option| set(option, game)));
        if self.entrant.dialect() == Dialect::Cfour {
            let variant = self.unless_overridden("UCI_Variant");
            commands.extend(variant.map(|option| set(option, Dialect::CFOUR_VARIANT)));
        }
        Ok(commands)
    }

    fn shake_hands(&mut self, flavor: Flavor) -> Result<(), Fault> {
        let (mut options, mut is_sowstone) = (Vec::new(), false);
        self.send(&[Command::Handshake(flavor)]);
        self.expect(&Reply::HandshakeOk(flavor), |reply| match reply {
            Reply::Option(option) if options.len() < MOST_OPTIONS && option.name.len() < 100 => {
                // Only spin ranges are checked later. The rest could be long, so it is dropped.
                let kind = if let OptionKind::Spin { .. } = option.kind {
                    option.kind
                } else {
                    OptionKind::Text
                };
                options.push(OptionSpec { default: String::new(), kind, ..option });
            }
            Reply::Id { field, text } if field == "name" => {
                is_sowstone = text.starts_with("Sowstone ")
            }
            _ => {}
        })?;
        (self.options, self.is_sowstone) = (options, is_sowstone);
        Ok(())
    }

    pub(super) fn begin_engine_game(&mut self, seed: Seed) -> Result<(), Fault> {
        let seed = self.unless_overridden("Seed").map(|option| match option.kind {
            OptionKind::Spin { min, max } if min <= max => set(
                option,
                &(i128::from(min) + i128::from(seed.0) % (i128::from(max) - i128::from(min) + 1))
                    .to_string(),
            ),
            _ => set(option, &seed.to_string()),
        });
        self.synchronise(seed.into_iter().chain([Command::NewGame]).collect()).map(drop)
    }

    /// Whether the engine has asked to be told the legal moves.
    pub(crate) fn wants_moves(&self) -> bool {
        let is_declined =
            self.entrant.option(OFFER_MOVES).is_some_and(|it| it.eq_ignore_ascii_case("false"));
        self.listed(OFFER_MOVES).is_some() && !is_declined
    }

    pub(crate) fn send_search(&mut self, board: &Board, go: Go) {
        let dialect = self.entrant.dialect();
        let (line, search_moves) = match self.wants_moves() {
            true => (Start::Fen(board.fen()).into(), dialect.legal_moves(board).join(" ")),
            false => (board.line(), String::new()),
        };
        self.send(&[
            Command::Position(dialect.write_line(&line)),
            Command::Go(Go { search_moves, ..go }),
        ]);
    }

    /// The responses to queries about `board` that the engine gives before `readyok`.
    pub(crate) fn query(&mut self, board: &Board, queries: &[Query]) -> Result<Vec<String>, Fault> {
        let mut commands =
            vec![Command::Position(self.entrant.dialect().write_line(&board.line()))];
        commands.extend(queries.iter().copied().map(Command::Query).chain([Command::IsReady]));
        self.send(&commands);
        let mut responses = Vec::new();
        self.expect(&Reply::ReadyOk, |reply| match reply {
            Reply::Response(text) if responses.len() < queries.len() => responses.push(text),
            _ => {}
        })?;
        self.process.write_log();
        Ok(responses)
    }

    /// Sends `commands` and `isready`, and waits for `readyok`. Returns the first error that the
    /// engine reported meanwhile.
    fn synchronise(&mut self, mut commands: Vec<Command>) -> Result<Option<String>, Fault> {
        commands.push(Command::IsReady);
        self.send(&commands);
        let mut error = None;
        self.expect(&Reply::ReadyOk, |reply| {
            if let (Reply::Note(note), None) = (reply, &error) {
                error = note.strip_prefix("error: ").map(|error| error.chars().take(500).collect());
            }
        })?;
        self.process.write_log();
        Ok(error)
    }

    /// Reads up to the `wanted` reply, and passes the others to `meanwhile`.
    pub(crate) fn expect(
        &mut self,
        wanted: &Reply,
        mut meanwhile: impl FnMut(Reply),
    ) -> Result<(), Fault> {
        let (until, flavor) = (Instant::now() + self.timeout, self.flavor().unwrap_or(Flavor::Ugi));
        let mut last_words = None;
        loop {
            let line = match self.process.listen(until) {
                Heard::Line(line) => line,
                Heard::Gone => {
                    return Err(self.crash(&format!("before it had said {}", wanted.line(flavor))));
                }
                Heard::Silence => {
                    return Err(with_last_words(
                        self.stall(&format!("did not say {}", wanted.line(flavor))),
                        last_words,
                    ));
                }
            };
            match Reply::parse(line.text.trim_start_matches('\u{feff}'), flavor) {
                Some(reply) if reply == *wanted => return Ok(()),
                reply => reply.into_iter().for_each(&mut meanwhile),
            }
            last_words = Some(line.text);
        }
    }

    fn listed(&self, name: &str) -> Option<&OptionSpec> {
        self.options.iter().find(|option| option.name.eq_ignore_ascii_case(name))
    }

    /// An option that the referee sets itself if the engine lists it and the user did not set it.
    fn unless_overridden(&self, name: &str) -> Option<&OptionSpec> {
        self.listed(name).filter(|_| self.entrant.option(name).is_none())
    }

    fn checked_option(&self, name: &str, value: &str) -> Result<Command, String> {
        let option = self.listed(name).ok_or_else(|| {
            let names: Vec<_> = self.options.iter().map(|option| option.name.as_str()).collect();
            let listed = if names.is_empty() { "none".into() } else { names.join(", ") };
            format!("has no option {}; it lists {}", quote(name), Printable(&listed))
        })?;
        match option.kind {
            OptionKind::Spin { min, max }
                if !value.parse::<i64>().is_ok_and(|number| (min..=max).contains(&number)) =>
            {
                Err(format!("takes {min} to {max} for {name}, not {}", quote(value)))
            }
            _ => Ok(set(option, value)),
        }
    }
}

fn set(option: &OptionSpec, value: &str) -> Command {
    Command::SetOption { name: option.name.clone(), value: value.into() }
}
