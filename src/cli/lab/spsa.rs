//! `sowstone-lab spsa`.

use std::io::{self, Write};

use clap::{Args, value_parser};
use sowstone_core::text::quote;
use sowstone_lab::spsa::Spsa;
use sowstone_search::tuned::SearchParameters;

use super::players::SparringArgs;
use crate::Catalog;
use crate::cli::values::assignment;
use crate::cli::{Failure, progress};

/// The result is judged on so many times fewer games than it was tuned on.
const JUDGE_SHARE: u64 = 10;

/// Tune the reductions and margins of the search for one game, and print them
#[derive(Args)]
#[command(
    after_help = "Example:\n  sowstone-lab spsa --game konane --openings even.txt --nodes 20000 --games 20000"
)]
pub(super) struct SpsaArgs {
    #[command(flatten)]
    sparring: SparringArgs,
    /// The games to tune on
    #[arg(long, value_name = "N", default_value_t = 20_000, value_parser = value_parser!(u64).range(1..=100_000_000))]
    games: u64,
    /// Begin with these values in place of the game's own, as a run prints them
    #[arg(long, num_args = 1.., value_name = "NAME=VALUE", value_parser = assignment)]
    start: Vec<(String, String)>,
}

fn listed(mut parameters: SearchParameters) -> String {
    let tunables = SearchParameters::TUNABLES.iter();
    Vec::from_iter(tunables.map(|it| format!("{}={}", it.name, (it.field)(&mut parameters))))
        .join(" ")
}

pub(super) fn run(catalog: &Catalog, arguments: &SpsaArgs) -> Result<(), Failure> {
    let (sparring, player, seed) = arguments.sparring.open(catalog)?;
    let mut start = sparring.game.search_parameters();
    for (name, value) in &arguments.start {
        let tunable = SearchParameters::TUNABLES.iter().find(|it| it.name == name);
        let unknown =
            || format!("there is no parameter {}; there are {}", quote(name), listed(start));
        let tunable = tunable.ok_or_else(unknown).map_err(Failure::usage)?;
        let (least, most) = tunable.range.clone().into_inner();
        *(tunable.field)(&mut start) = (value.parse().ok().filter(|it| tunable.range.contains(it)))
            .ok_or(Failure::usage(format!("{name} is a whole number from {least} to {most}")))?;
    }
    let (spsa, games) = (Spsa { sparring, player, start }, arguments.games);
    let bar = progress::bar(Some(games), "{wide_bar} {pos}/{len} games, {elapsed}");
    let tuned = spsa.run(games, seed, &|done, parameters| {
        log::info!("{done} games: {}", listed(parameters));
        bar.set_position(done);
    });
    bar.finish_and_clear();
    let tuned = tuned.map_err(Failure::failed)?;
    writeln!(io::stdout(), "{}", listed(tuned))?;
    let games = (games / JUDGE_SHARE).max(1).next_multiple_of(2);
    let score = spsa.judge(tuned, games, seed.derive(u64::MAX)).map_err(Failure::failed)?;
    Ok(writeln!(
        io::stdout(),
        "Against the starting values they score {:.1}% ({:.1} to {:.1}) in {games} games.",
        score.value,
        score.low,
        score.high
    )?)
}
