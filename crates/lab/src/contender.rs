//! A participant in the lab's matches, and its conversion to a referee `Player`.

use std::sync::Arc;

use sowstone_engine::{Engine, Entry, EvalChoice, Options};
use sowstone_referee::process::Launcher;
use sowstone_referee::{EnginePlayer, Entrant, Plan, Player};

use super::LabError;
use super::players::{AgentPlayer, Replayer};

#[derive(Clone)]
pub struct Contender {
    pub entrant: Entrant,
    kind: PlayerKind,
}

#[derive(Clone)]
enum PlayerKind {
    /// One of our agents, in this process.
    Agent(Box<Options>),
    Program,
    /// Replays earlier games. Holds the move lists to follow, for each side.
    Replayer(Arc<[Vec<Vec<String>>; 2]>),
}

impl Contender {
    /// An entrant without a `cmd` runs in this process.
    pub fn new(game: &Entry, mut entrant: Entrant) -> Result<Self, LabError> {
        if entrant.name.is_empty() {
            entrant.name = entrant.natural_name();
        }
        if entrant.is_program() {
            return Ok(Self { entrant, kind: PlayerKind::Program });
        }
        let (spec, mut options) = (game.board().spec(), entrant.options.iter());
        let wishes = options.try_fold(Options::default(), |settings, (name, value)| {
            settings.with(name, value, Some(&spec))
        })?;
        let (settings, mut misfits) = game.fit(&wishes);
        misfits.pop().map_or(Ok(Self { entrant, kind: PlayerKind::Agent(settings.into()) }), |it| {
            Err(it.into())
        })
    }

    /// Parses a contender from `words`: the referee's `--engine` settings, separated by spaces.
    pub(super) fn named(game: &Entry, name: &str, words: &str) -> Result<Self, LabError> {
        let entrant = Entrant::parse(&Vec::from_iter(words.split_whitespace().map(String::from)))?;
        Self::new(game, Entrant { name: name.into(), ..entrant })
    }

    /// `alphabeta` with random tie-breaks, named after its evaluation.
    pub(super) fn searcher(game: &Entry, eval: EvalChoice, depth: u32) -> Result<Self, LabError> {
        let mut searcher = Self::named(
            game,
            &eval.name,
            &format!("agent=alphabeta depth={depth}"),
        )?
        .with(game, "RandomTies", "true")?;
        searcher.entrant.options.insert("Eval".into(), eval.name.clone());
        Ok(searcher.adjusted(|settings| *settings.eval_mut() = eval))
    }

    /// A player that replays one of `games` until the opponent deviates, and then moves at random.
    pub(super) fn replayer(games: [Vec<Vec<String>>; 2]) -> Self {
        Self {
            entrant: Entrant { name: "replayer".into(), ..Entrant::default() },
            kind: PlayerKind::Replayer(Arc::new(games)),
        }
    }

    pub(super) fn with(
        mut self,
        game: &Entry,
        option: &str,
        value: &str,
    ) -> Result<Self, LabError> {
        self.entrant.options.insert(option.into(), value.into());
        if let PlayerKind::Agent(settings) = self.kind {
            self.kind =
                PlayerKind::Agent(settings.with(option, value, Some(&game.board().spec()))?.into());
        }
        Ok(self)
    }

    /// The same with other options, if it is one of our agents.
    pub(super) fn adjusted(mut self, adjust: impl FnOnce(&mut Options)) -> Self {
        if let PlayerKind::Agent(settings) = &mut self.kind {
            adjust(settings);
        }
        self
    }

    /// The settings and the contents of the evaluation, by which a checkpoint identifies it.
    pub(super) fn description(&self) -> String {
        let weights = match &self.kind {
            PlayerKind::Agent(settings) => settings.clone().eval_mut().contents(),
            _ => String::new(),
        };
        serde_json::to_string(&self.entrant).unwrap_or_default() + &weights
    }

    /// Makes a player for this contender. `entrant` is its entry in `plan`.
    pub(super) fn player<'a>(
        &'a self,
        game: &Entry,
        (plan, entrant): (&'a Plan, &'a Entrant),
        launcher: Option<&'a Launcher>,
    ) -> Result<Box<dyn Player + 'a>, LabError> {
        Ok(match &self.kind {
            PlayerKind::Agent(settings) => {
                let mut engine = Engine::new(Options::clone(settings));
                if entrant.limit.is_timed() {
                    game.fill_cache(settings).iter().for_each(|warning| log::warn!("{warning}"));
                    engine.warm_up(&game.board())?;
                } else {
                    engine.set_game(&game.board())?;
                }
                Box::new(AgentPlayer(engine))
            }
            PlayerKind::Program => {
                Box::new(EnginePlayer::new(plan, entrant, launcher.ok_or("no cmd= can play here")?))
            }
            PlayerKind::Replayer(games) => Box::new(Replayer::new(games)),
        })
    }
}
