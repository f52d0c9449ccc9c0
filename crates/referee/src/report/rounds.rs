//! The rounds of a Swiss tournament, and the bracket of a knockout.

use std::fmt::Write;

use maud::{Markup, html};
use serde::Serialize;
use sowstone_core::text::Printable;

use crate::Tally;
use crate::rounds::{Meeting, Progress};

/// A [`Meeting`] by name. A bye has no opponent.
#[derive(Serialize)]
pub(super) struct NamedMeeting<'a> {
    player: &'a str,
    opponent: Option<&'a str>,
    points: [f64; 2],
    #[serde(skip_serializing_if = "Option::is_none")]
    winner: Option<&'a str>,
}

pub(super) type Round<'a> = Vec<NamedMeeting<'a>>;

/// The rounds, with only the meetings of `focus` if there is one.
pub(super) fn named<'a>(
    progress: &Progress,
    tally: &'a Tally,
    focus: Option<usize>,
) -> Vec<Round<'a>> {
    let name = |place: usize| tally.players[place].name.as_str();
    let is_wanted = |it: &&Meeting| focus.is_none() || [Some(it.host), it.guest].contains(&focus);
    let meeting = |it: &Meeting| NamedMeeting {
        player: name(it.host),
        opponent: it.guest.map(name),
        points: it.half_points.map(|half| half as f64 / 2.0),
        winner: it.winner.map(name),
    };
    let rounds = progress
        .rounds
        .iter()
        .map(|round| Vec::from_iter(round.iter().filter(is_wanted).map(meeting)));
    rounds.filter(|round| !round.is_empty()).collect()
}

impl NamedMeeting<'_> {
    fn is_won_by_seed(&self) -> bool {
        self.winner.is_some() && self.points[0] == self.points[1]
    }
}

pub(super) fn text(rounds: &[Round]) -> String {
    let mut text = String::new();
    for (number, round) in (1..).zip(rounds) {
        let _ = writeln!(text, "Round {number}");
        for meeting @ NamedMeeting { player, points: [own, other], .. } in round {
            let line = match meeting.opponent {
                None => format!("{player} has a bye"),
                Some(opponent) => {
                    let how = if meeting.is_won_by_seed() { " as the better seed" } else { "" };
                    let sequel = meeting.winner.map(|winner| format!("; {winner} wins{how}"));
                    format!("{player} {own} - {other} {opponent}{}", sequel.unwrap_or_default())
                }
            };
            let _ = writeln!(text, "  {}", Printable(&line));
        }
    }
    text
}

pub(super) fn html(rounds: &[Round], is_knockout: bool) -> Markup {
    html! {
        h2 { (if is_knockout { "Bracket" } else { "Rounds" }) }
        div.scroll { div.rounds.swiss[!is_knockout] { @for (number, round) in (1..).zip(rounds) { div {
            h3 { "Round " (number) }
            ol { @for meeting in round { li {
                @for (name, points) in [Some(meeting.player), meeting.opponent].into_iter().zip(meeting.points) {
                    p.won[name.is_some() && name == meeting.winner].faint[name.is_none()] {
                        span { (Printable(name.unwrap_or("bye"))) }
                        @if meeting.opponent.is_some() { span { (points.to_string()) } }
                    }
                }
                @if meeting.is_won_by_seed() { p.faint { "the better seed wins" } }
            } } }
        } } } }
    }
}
