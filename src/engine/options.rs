//! The engine's options: how each is listed, checked and stored.

use std::path::Path;
use std::time::Duration;

use crate::agent::{AgentKind, Settings};
use crate::base::random::Seed;
use crate::base::text::quote;
use crate::protocol::{OptionKind, OptionSpec};

const GAME: &str = "Game";
const VARIANTS: [&str; 2] = ["UCI_Variant", "UGI_Variant"];
const BUILTIN_EVAL: &str = "builtin";

/// All options but the game.
#[derive(Clone, Default)]
pub(super) struct Options {
    pub(super) settings: Settings,
    /// Tells a GUI that `go ponder` works. The search has no use for it.
    ponder: bool,
}

struct Spin {
    name: &'static str,
    min: u64,
    max: u64,
    get: fn(&Settings) -> u64,
    set: fn(&mut Settings, u64),
}

const SPINS: [Spin; 4] = [
    Spin {
        name: "Hash",
        min: 1,
        max: 1 << 20,
        get: |settings| settings.hash_megabytes as u64,
        set: |settings, megabytes| settings.hash_megabytes = megabytes as usize,
    },
    Spin {
        name: "Threads",
        min: 1,
        max: 256,
        get: |settings| settings.threads as u64,
        set: |settings, threads| settings.threads = threads as usize,
    },
    Spin {
        name: "MultiPV",
        min: 1,
        max: 500,
        get: |settings| settings.lines as u64,
        set: |settings, lines| settings.lines = lines as usize,
    },
    Spin {
        name: "Move Overhead",
        min: 0,
        max: 5000,
        get: |settings| settings.overhead.as_millis() as u64,
        set: |settings, millis| settings.overhead = Duration::from_millis(millis),
    },
];

pub(super) fn sets_game(name: &str) -> bool {
    VARIANTS.iter().chain([&GAME]).any(|known| known.eq_ignore_ascii_case(name))
}

impl Options {
    /// Every option, with its present value as the default.
    pub(super) fn list(&self, game: &str, games: &[&str]) -> Vec<OptionSpec> {
        let spec = |name: &str, default: &dyn ToString, kind| OptionSpec {
            name: name.into(),
            default: default.to_string(),
            kind,
        };
        let combo = |choices: &[&str]| {
            OptionKind::Combo(choices.iter().map(|&choice| choice.into()).collect())
        };
        // A combo has to list its own default.
        let mut variants = games.to_vec();
        variants.extend((!games.contains(&game)).then_some(game));
        let settings = &self.settings;
        let mut list = vec![spec(GAME, &game, OptionKind::Text)];
        list.extend(VARIANTS.map(|name| spec(name, &game, combo(&variants))));
        list.push(spec(
            "Agent",
            &settings.agent.name(),
            combo(&AgentKind::ALL.map(AgentKind::name)),
        ));
        list.push(spec("Eval", &BUILTIN_EVAL, OptionKind::Text));
        list.extend(SPINS.iter().map(|spin| {
            let kind = OptionKind::Spin { min: spin.min as i64, max: spin.max as i64 };
            spec(spin.name, &(spin.get)(settings), kind)
        }));
        list.push(spec("Ponder", &self.ponder, OptionKind::Check));
        let tables = settings.tables.as_deref().map(Path::to_string_lossy).unwrap_or_default();
        list.push(spec("TablePath", &tables, OptionKind::Text));
        let seed = settings.seed.map(|seed| seed.to_string()).unwrap_or_default();
        list.push(spec("Seed", &seed, OptionKind::Text));
        list
    }

    /// These options with one changed, or the reason why not.
    pub(super) fn with(mut self, name: &str, value: &str) -> Result<Self, String> {
        let refuse =
            |allowed: &str| format!("bad value {} for {name}: it takes {allowed}", quote(value));
        let choice = value.to_ascii_lowercase();
        if let Some(spin) = SPINS.iter().find(|spin| spin.name.eq_ignore_ascii_case(name)) {
            let number = value.parse().ok().filter(|number| (spin.min..=spin.max).contains(number));
            let range = || refuse(&format!("a whole number from {} to {}", spin.min, spin.max));
            (spin.set)(&mut self.settings, number.ok_or_else(range)?);
            return Ok(self);
        }
        let is_empty = value.is_empty() || value == OptionSpec::EMPTY;
        match name.to_ascii_lowercase().as_str() {
            "agent" => {
                let agent = AgentKind::ALL.into_iter().find(|agent| agent.name() == choice);
                let agents = || refuse(&AgentKind::ALL.map(AgentKind::name).join(", "));
                self.settings.agent = agent.ok_or_else(agents)?;
            }
            "eval" if choice == BUILTIN_EVAL => {}
            "eval" => return Err(refuse(BUILTIN_EVAL)),
            "ponder" => self.ponder = choice.parse().map_err(|_| refuse("true or false"))?,
            "tablepath" if is_empty => self.settings.tables = None,
            "tablepath" if Path::new(value).is_dir() => self.settings.tables = Some(value.into()),
            "tablepath" => return Err(refuse("a folder that exists, or nothing for the cache")),
            "seed" if is_empty => self.settings.seed = None,
            "seed" => self.settings.seed = Some(Seed::from_text(value)),
            _ => {
                let names: Vec<_> =
                    self.list("", &[]).into_iter().map(|option| option.name).collect();
                return Err(format!(
                    "unknown option {}: the options are {}",
                    quote(name),
                    names.join(", ")
                ));
            }
        }
        Ok(self)
    }
}
