//! The kinds of move that a bot's author may have overlooked, read from what each does to the board.

use sowstone_core::game::{Effect, Place, SWAP, Scene};
use sowstone_engine::Board;

/// A noun phrase.
pub(super) type Kind = &'static str;

pub(super) const MULTIPLE_JUMP: Kind = "a multiple jump";
const LAP: Kind = "a sowing that goes all the way round";
const LONG_CAPTURE: Kind = "a capture of several pits";
const GRAND_SLAM: Kind = "a grand slam, which captures nothing";
/// The kinds after which a bot's own board is most often wrong.
pub(super) const HARD_TO_PLAY: [Kind; 4] = [MULTIPLE_JUMP, LAP, LONG_CAPTURE, GRAND_SLAM];

/// What a move does, by places.
#[derive(Default)]
struct Steps {
    lifted: Option<u32>,
    dropped: Vec<u32>,
    captured: Vec<u32>,
}

impl Steps {
    fn of(board: &Board, text: &str) -> Self {
        let mut steps = Self::default();
        for effect in board.effects(text).unwrap_or_default() {
            match effect {
                Effect::Lift { place: Place(at) } => steps.lifted = steps.lifted.or(Some(at)),
                Effect::Drop { place: Place(at) } => steps.dropped.push(at),
                Effect::Capture { place: Place(at), .. } => steps.captured.push(at),
                _ => {}
            }
        }
        steps
    }
}

/// The kinds of a legal move, the rarest first.
pub(super) fn kinds(board: &Board, text: &str) -> Vec<Kind> {
    let (mut after, steps) = (board.clone(), Steps::of(board, text));
    let _ = after.push(text);
    match after.scene() {
        _ if text == SWAP => vec!["the swap"],
        Some(Scene::Squares { size, .. }) => jump(board, &steps, size.width),
        Some(Scene::Columns { size, winners, .. }) => Vec::from_iter(line(&winners, size.width)),
        Some(_) => sowing(board, &after, &steps),
        None => Vec::new(),
    }
}

fn jump(board: &Board, steps: &Steps, width: u32) -> Vec<Kind> {
    let (Some(from), Some(&to)) = (steps.lifted, steps.dropped.last()) else {
        return vec!["a removal"];
    };
    let goes_further = |text: &String| {
        let other = Steps::of(board, text);
        other.lifted == steps.lifted
            && other.captured.len() > steps.captured.len()
            && other.captured.starts_with(&steps.captured)
    };
    let direction = match (from / width == to / width, from < to) {
        (true, true) => "a jump to the right",
        (true, false) => "a jump to the left",
        (false, true) => "a jump downward",
        (false, false) => "a jump upward",
    };
    let stops = board.legal_moves().iter().any(goes_further);
    let is_long = steps.captured.len() > 1;
    [
        is_long.then_some(MULTIPLE_JUMP),
        stops.then_some("a jump that stops though it could go on"),
        Some(direction),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn line(winners: &[Place], width: u32) -> Option<Kind> {
    let (Place(top), Place(bottom)) =
        (*winners.iter().min_by_key(|it| it.0)?, *winners.iter().max_by_key(|it| it.0)?);
    Some(match (top / width == bottom / width, (top % width).cmp(&(bottom % width))) {
        (true, _) => "a horizontal line",
        (_, std::cmp::Ordering::Equal) => "a vertical line",
        (_, std::cmp::Ordering::Greater) => "a diagonal line that rises to the right",
        (_, std::cmp::Ordering::Less) => "a diagonal line that falls to the right",
    })
}

fn sowing(board: &Board, after: &Board, steps: &Steps) -> Vec<Kind> {
    let Some(&last) = steps.dropped.last() else { return vec!["a skip"] };
    let scene = after.scene();
    let seeds = scene.as_ref().and_then(Scene::seeds).unwrap_or_default();
    let (pits, spec) = (seeds.len().saturating_sub(2), board.spec());
    // At the end of a game the rows are swept, which is no capture of the move's.
    let captures = if steps.captured.first() == Some(&last) || spec.starts_with("kalah") {
        steps.captured.len()
    } else {
        0
    };
    let is_across =
        steps.lifted.is_some_and(|from| (2 * from as usize) / pits != (2 * last as usize) / pits);
    let goes_on = after.result().is_none();
    let found = [
        (
            spec.starts_with("oware")
                && is_across
                && matches!(seeds.get(last as usize), Some(2 | 3)),
            GRAND_SLAM,
        ),
        (steps.dropped.len() >= pits, LAP),
        (
            goes_on && captures > 0,
            if captures > 1 && !spec.starts_with("kalah") { LONG_CAPTURE } else { "a capture" },
        ),
        (goes_on && after.turn() == board.turn(), "a move that earns another turn"),
    ];
    found.into_iter().filter(|&(is_so, _)| is_so).map(|(_, kind)| kind).collect()
}

/// The last move of the game that was of a kind that is hard to play, with that kind.
pub(super) fn last_hard_move(board: &Board) -> Option<(String, Kind)> {
    let mut before = board.clone();
    loop {
        let text = before.pop()?;
        if let Some(kind) =
            kinds(&before, &text).into_iter().find(|kind| HARD_TO_PLAY.contains(kind))
        {
            return Some((text, kind));
        }
    }
}
