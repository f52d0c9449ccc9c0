//! A match that another program runs in its own process, with the flags of `sowstone-referee match`.

use std::ffi::OsString;

use sowstone_referee::report::Summary;
use sowstone_referee::{Entrant, Host, MatchListener};

use super::flags::MatchArgs;
use super::{config, engines, run_match};
use crate::Catalog;
use crate::cli::Failure;

/// The message that the command would end with.
pub struct HostedError(pub String);

/// Plays the match that `flags` describe, and passes its summary to `conclude`. The `host`'s own
/// players are on a clock only if the flags give one.
pub fn play<R>(
    flags: &[OsString],
    host: &dyn Host,
    listener: &mut dyn MatchListener,
    conclude: impl FnOnce(&Summary) -> R,
) -> Result<R, HostedError> {
    let run = || {
        let (typed, matches) = config::parse::<MatchArgs>(flags).map_err(Failure::Usage)?;
        let (arguments, matches) = config::apply(typed, &matches, flags)?;
        let mark = |entrant: Entrant| Entrant { hosted: host.has(&entrant.name), ..entrant };
        let entrants = Vec::from_iter(engines::entrants(&matches)?.into_iter().map(mark));
        let (plan, result) =
            run_match::play(&Catalog::default(), &arguments, &entrants, Some(host), listener)?;
        Ok(conclude(&Summary::new(&plan.game, &result.tally, &result.absent, plan.sprt, None)))
    };
    run().map_err(|failure| match failure {
        Failure::Usage(message) | Failure::Failed(message) => HostedError(message),
        Failure::Reported | Failure::PipeClosed => {
            HostedError("the record's reader has gone".into())
        }
    })
}
