//! The pie rule, for any game. As the answer to the first move, `swap` makes the players change sides.
//!
//! It wraps a board whose type is erased, so no search is compiled again for it. Outside the wrapper
//! a [`Side`] is a player, and inside it a colour. Only a scene and its effects stay by colour.

use super::{
    DynBoard, Effect, IllegalMove, Outcome, PositionError, Scene, Side, Stores, TensorLayout,
};
use crate::hash;

/// The name of the rule, and of its move.
pub const SWAP: &str = "swap";

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum SwapState {
    /// The second player has not moved yet.
    Open,
    Made,
    Passed,
}

impl SwapState {
    pub const ALL: [Self; 3] = [Self::Open, Self::Made, Self::Passed];

    pub fn word(self) -> &'static str {
        ["open", "made", "passed"][self as usize]
    }

    /// The colour that a player has, or the player who has a colour.
    pub fn map(self, side: Side) -> Side {
        if self == Self::Made { !side } else { side }
    }

    /// The base game's `fen` with this state as one more field.
    pub fn append_to(self, fen: &str) -> String {
        format!("{fen}{}{}", if fen.contains(' ') { ' ' } else { '-' }, self.word())
    }
}

/// The game of `start`, which has to be at its start, under the pie rule.
pub fn with_swap(start: Box<dyn DynBoard>) -> Box<dyn DynBoard> {
    Box::new(Swappable::new(start, SwapState::Open))
}

struct Swappable {
    base: Box<dyn DynBoard>,
    state: SwapState,
    /// The state before each move.
    earlier: Vec<SwapState>,
    /// The action of `swap`, which comes after the base game's.
    action: usize,
}

impl Swappable {
    fn new(base: Box<dyn DynBoard>, state: SwapState) -> Self {
        let action = base.tensor_layout().map_or(0, |layout| layout.actions);
        Self { base, state, earlier: Vec::new(), action }
    }

    fn may_swap(&self) -> bool {
        self.state == SwapState::Open
            && self.base.side_to_move() == Side::Second
            && self.base.outcome().is_none()
    }

    fn swap(&mut self) -> Result<(), IllegalMove> {
        if !self.may_swap() {
            return Err(self.base.outcome().map_or(IllegalMove::NoSwap, |_| IllegalMove::GameOver));
        }
        self.earlier.push(std::mem::replace(&mut self.state, SwapState::Made));
        Ok(())
    }

    /// Notes that `mover` has played a move of the base game.
    fn note_move(&mut self, mover: Side) {
        self.earlier.push(self.state);
        match (self.state, mover) {
            (SwapState::Open, Side::Second) => self.state = SwapState::Passed,
            (SwapState::Open, _) if self.base.side_to_move() == mover => {
                self.base.forgo_extra_turn()
            }
            _ => {}
        }
    }

    fn children(&self) -> impl Iterator<Item = Box<dyn DynBoard>> {
        self.legal_moves().into_iter().filter_map(|text| {
            let mut child = self.duplicate();
            child.play(&text).ok().map(|_| child)
        })
    }
}

/// Whether `board`, or the first player's moves from it, reach the base game's position `fen`.
fn opens_with(board: &dyn DynBoard, fen: &str) -> bool {
    let leads_there = |text: String| {
        let mut child = board.duplicate();
        child.play(&text).is_ok() && opens_with(&*child, fen)
    };
    board.base().fen() == fen
        || (board.side_to_move() == Side::First && board.legal_moves().into_iter().any(leads_there))
}

impl DynBoard for Swappable {
    fn spec(&self) -> String {
        format!("{}+{SWAP}", self.base.spec())
    }

    fn duplicate(&self) -> Box<dyn DynBoard> {
        Box::new(Self { base: self.base.duplicate(), earlier: self.earlier.clone(), ..*self })
    }

    fn at_start(&self) -> Box<dyn DynBoard> {
        with_swap(self.base.at_start())
    }

    fn at_fen(&self, fen: &str) -> Result<Box<dyn DynBoard>, PositionError> {
        let (rest, word) = fen.trim().rsplit_once([' ', '\t', '-']).unwrap_or_default();
        let state = SwapState::ALL.into_iter().find(|it| it.word().eq_ignore_ascii_case(word));
        let expected = "that of the game without the swap, and then open, made or passed";
        let state = state.ok_or(PositionError::Notation { expected })?;
        let base = self.base.at_fen(rest)?;
        if state == SwapState::Open && !opens_with(&*self.at_start(), &base.fen()) {
            return Err(PositionError::Impossible(
                "the swap is open only until the first move has been answered",
            ));
        }
        Ok(Box::new(Self::new(base, state)))
    }

    fn play(&mut self, text: &str) -> Result<String, IllegalMove> {
        if text.eq_ignore_ascii_case(SWAP) {
            return self.swap().map(|()| SWAP.into());
        }
        let mover = self.base.side_to_move();
        self.base.play(text).inspect(|_| self.note_move(mover))
    }

    fn take_back(&mut self) {
        let Some(before) = self.earlier.pop() else { return };
        if (before, self.state) != (SwapState::Open, SwapState::Made) {
            self.base.take_back();
        }
        self.state = before;
    }

    fn legal_moves(&self) -> Vec<String> {
        let mut moves = self.base.legal_moves();
        moves.extend(self.may_swap().then(|| SWAP.into()));
        moves
    }

    fn side_to_move(&self) -> Side {
        self.state.map(self.base.side_to_move())
    }

    fn outcome(&self) -> Option<Outcome> {
        Some(match self.base.outcome()? {
            Outcome::Win(side) => Outcome::Win(self.state.map(side)),
            Outcome::Draw => Outcome::Draw,
        })
    }

    fn stores(&self) -> Option<Stores> {
        let Stores(by_colour) = self.base.stores()?;
        Some(Stores(Side::BOTH.map(|player| by_colour[self.state.map(player)])))
    }

    fn fen(&self) -> String {
        self.state.append_to(&self.base.fen())
    }

    fn canonical_key(&self) -> u64 {
        hash::combine(self.base.canonical_key(), (self.state == SwapState::Open).into())
    }

    fn identity(&self) -> String {
        // Who may swap depends on the colours, so an open position has no mirror images.
        if self.state == SwapState::Open { self.fen() } else { self.base.identity() }
    }

    fn diagram(&self) -> String {
        let note =
            if self.state == SwapState::Made { "\nthe players have changed sides" } else { "" };
        self.base.diagram() + note
    }

    fn scene(&self) -> Option<Scene> {
        self.base.scene()
    }

    fn effects(&self, text: &str) -> Result<Vec<Effect>, IllegalMove> {
        match text.eq_ignore_ascii_case(SWAP) {
            true => self.duplicate().play(text).map(|_| Vec::new()),
            false => self.base.effects(text),
        }
    }

    fn has_repeated(&self) -> bool {
        self.base.has_repeated()
    }

    fn is_run_of_moves(&self, word: &str) -> bool {
        !word.eq_ignore_ascii_case(SWAP) && self.base.is_run_of_moves(word)
    }

    fn perft(&self, depth: u32, give_up: &dyn Fn() -> bool) -> Option<u64> {
        match self.state == SwapState::Open && depth > 0 {
            true => self.children().map(|child| child.perft(depth - 1, give_up)).sum(),
            false => self.base.perft(depth, give_up),
        }
    }

    fn is_won_within(&self, plies: u32) -> bool {
        self.base.is_won_within(plies)
    }

    fn tensor_layout(&self) -> Option<TensorLayout> {
        Some(TensorLayout { actions: self.action + 1, ..self.base.tensor_layout()? })
    }

    fn write_mask(&self, out: &mut [i8]) {
        self.base.write_mask(out);
        out[self.action] = self.may_swap().into();
    }

    fn write_observation(&self, player: Side, out: &mut [i16]) {
        self.base.write_observation(self.state.map(player), out);
    }

    fn play_action(&mut self, action: usize) -> bool {
        if action == self.action {
            return self.swap().is_ok();
        }
        let mover = self.base.side_to_move();
        self.base.play_action(action).then(|| self.note_move(mover)).is_some()
    }

    fn legal_actions(&self) -> Vec<usize> {
        let mut actions = self.base.legal_actions();
        actions.extend(self.may_swap().then_some(self.action));
        actions
    }

    fn rewind(&mut self) {
        self.base.rewind();
        self.state = self.earlier.first().copied().unwrap_or(self.state);
        self.earlier.clear();
    }

    fn forgo_extra_turn(&mut self) {
        self.base.forgo_extra_turn();
    }

    fn swap_state(&self) -> Option<SwapState> {
        Some(self.state)
    }

    fn base(&self) -> &dyn DynBoard {
        &*self.base
    }
}
