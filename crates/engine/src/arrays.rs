//! A board as arrays: its cells, and the observations and actions of reinforcement learning.

use sowstone_core::game::{PositionError, Scene, Side, TensorLayout};
use sowstone_system::capacity::NotEnoughMemory;
use thiserror::Error;

use crate::Board;

#[derive(Debug, Error)]
pub enum ArrayError {
    #[error("{0} has no arrays")]
    NoLayout(String),
    #[error("an array of {spec} has the shape {expected:?}, or is flat; this one has {found:?}")]
    Shape { spec: String, expected: Vec<usize>, found: Vec<usize> },
    #[error(
        "{0} is in no cell of this game: a square holds 0, 1 or 2, and a pit a number of seeds"
    )]
    Cell(i64),
    #[error("bad position: {0}")]
    Position(#[from] PositionError),
    #[error("either player could be to move here: give the turn, as 0 or 1")]
    UnknownTurn,
    #[error(
        "the cells do not show whether the players have changed sides: say if they have swapped"
    )]
    UnknownSwap,
    #[error("action {action} is not legal{}; the legal actions are {legal:?}", game.map(|game| format!(" in game {game}")).unwrap_or_default())]
    IllegalAction { action: i64, game: Option<usize>, legal: Vec<usize> },
    #[error("there are {found} actions for {expected} games")]
    ActionCount { found: usize, expected: usize },
    #[error("no batch of so many games: {0}")]
    TooLarge(#[from] NotEnoughMemory),
}

/// For the bindings.
#[doc(hidden)]
impl Board {
    pub fn tensor_layout(&self) -> Result<TensorLayout, ArrayError> {
        self.state().tensor_layout().ok_or_else(|| ArrayError::NoLayout(self.spec()))
    }

    pub fn observation(&self, side: Side) -> Result<Vec<i16>, ArrayError> {
        let mut out = vec![0; self.tensor_layout()?.observation_length()];
        self.state().write_observation(side, &mut out);
        Ok(out)
    }

    pub fn action_mask(&self) -> Result<Vec<i8>, ArrayError> {
        let mut out = vec![0; self.tensor_layout()?.actions];
        self.state().write_mask(&mut out);
        Ok(out)
    }

    /// The action of each legal move, in the order of the moves.
    pub fn legal_actions(&self) -> Vec<usize> {
        self.state().legal_actions()
    }

    /// The legal move that an action stands for.
    pub fn move_of(&self, action: i64) -> Result<String, ArrayError> {
        let legal = self.legal_actions();
        let place = legal.iter().position(|&it| it as i64 == action);
        let place = place.ok_or(ArrayError::IllegalAction { action, game: None, legal })?;
        Ok(self.legal_moves().swap_remove(place))
    }

    /// The position's shape and cells. A square holds 0, or 1 or 2 for a stone of the side that began
    /// the game or of the other. A sowing game has the numbers of its `fen`.
    pub fn cells(&self) -> Result<(Vec<usize>, Vec<i64>), ArrayError> {
        Ok(match self.scene().ok_or_else(|| ArrayError::NoLayout(self.spec()))? {
            Scene::Squares { size, stones } | Scene::Columns { size, stones, .. } => {
                let cells = stones.iter().map(|stone| stone.map_or(0, |side| side as i64 + 1));
                (vec![size.height as usize, size.width as usize], cells.collect())
            }
            _ => {
                let fen = self.fen();
                let numbers = Vec::from_iter(fen.split('-').filter_map(|it| it.parse().ok()));
                (vec![numbers.len()], numbers)
            }
        })
    }

    /// The same game with these [`cells`](Self::cells). The `turn`, and whether the players have
    /// `swapped`, may be left out where the rules allow only one answer, and at the start of the game.
    pub fn at_cells(
        &self,
        shape: &[usize],
        cells: &[i64],
        turn: Option<Side>,
        swapped: Option<bool>,
    ) -> Result<Self, ArrayError> {
        let start = self.at_start();
        let (expected, first_cells) = start.cells()?;
        if shape != expected && shape != [first_cells.len()] {
            return Err(ArrayError::Shape { spec: self.spec(), expected, found: shape.into() });
        }
        if cells == first_cells && turn != Some(Side::Second) && swapped != Some(true) {
            return Ok(start);
        }
        let (mut boards, mut refusal) = (Vec::<Self>::new(), None);
        let swaps = if start.is_swap_open() { &[false, true][..] } else { &[false] };
        for &has_swapped in swaps.iter().filter(|&&it| swapped.is_none_or(|swapped| swapped == it))
        {
            for player in Side::BOTH.into_iter().filter(|&it| turn.is_none_or(|turn| turn == it)) {
                let fen = start.fen_of(cells, if has_swapped { !player } else { player })?;
                match start.at_base_fen(&fen, has_swapped) {
                    Ok(board) => boards.push(board),
                    Err(cause) => refusal = refusal.or(Some(cause)),
                }
            }
        }
        let no_swap = PositionError::Impossible("the players change sides only under +swap");
        match (boards.pop(), boards.is_empty()) {
            (None, _) => Err(refusal.unwrap_or(no_swap).into()),
            (Some(board), true) => Ok(board),
            _ => {
                Err(if turn.is_none() { ArrayError::UnknownTurn } else { ArrayError::UnknownSwap })
            }
        }
    }

    /// This board's `fen` with other cells and another side to move.
    fn fen_of(&self, cells: &[i64], mover: Side) -> Result<String, ArrayError> {
        let stone = |&cell: &i64| match cell {
            0 => Ok(None),
            1 | 2 => Ok(Some(Side::BOTH[cell as usize - 1])),
            _ => Err(ArrayError::Cell(cell)),
        };
        if let Some(Scene::Squares { size, .. } | Scene::Columns { size, .. }) = self.scene() {
            let stones = cells.iter().map(stone).collect::<Result<_, _>>()?;
            return Ok(Scene::Squares { size, stones }.fen(mover));
        }
        if let Some(&negative) = cells.iter().find(|&&cell| cell < 0) {
            return Err(ArrayError::Cell(negative));
        }
        let mut fields = Vec::from_iter(cells.iter().map(i64::to_string));
        let place = self.fen().split('-').take_while(|field| field.parse::<u32>().is_ok()).count();
        fields.insert(place, ["S", "N"][mover].into());
        Ok(fields.join("-"))
    }
}
