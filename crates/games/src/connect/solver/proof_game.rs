//! Connect N for the prover. It prunes moves that lose at once, plays through forced moves, and
//! orders moves by the threats that they make.

use sowstone_core::bits::Bits;
use sowstone_core::cpu::Tier;
use sowstone_core::game::{Game, Side};
use sowstone_core::sort::sort_by_key;
use sowstone_search::solve::proof::{ChildList, ProofGame};
use sowstone_search::solve::{Bounds, Resources};

use super::follow_up::FollowUp;
use crate::connect::rules::{Connect, ConnectMove, ConnectPosition};

/// A subtree of fewer plies than this is small: it uses the per-thread transposition table.
const SMALL_PLIES: i32 = 23;
/// The same limit with several threads. It is lower because a small subtree is not split among
/// them.
const SHARED_SMALL_PLIES: i32 = 20;

/// A position in which the mover cannot win at once.
#[derive(Clone, Copy)]
pub(super) struct ConnectNode<B> {
    position: ConnectPosition<B>,
    safe_drops: B,
    /// The lines that hold a stone of the mover, and of the other side, as one bit for each line.
    own_lines: B,
    other_lines: B,
    empty: i32,
}

impl<B: Bits> ConnectNode<B> {
    /// The score bounds that follow from the number of empty cells, as in mate distance pruning. A
    /// win that leaves n cells empty scores 1 + n / 2.
    #[inline(always)]
    pub(super) fn bounds(&self) -> Bounds {
        match self.empty {
            empty if self.safe_drops.is_empty() => Bounds::exactly(-(empty / 2)),
            empty => Bounds { lower: -((empty - 2) / 2), upper: (empty - 1) / 2 },
        }
    }
}

pub(super) struct ConnectProofGame<B> {
    pub(super) game: Connect<B>,
    follow_up: FollowUp<B>,
    cells: Vec<CellLines<B>>,
    /// Threat parity: the rows on which each side's threats win by zugzwang as the board fills up.
    good_rows: [B; 2],
    /// The lines that lie along those rows.
    good_lines: [B; 2],
    /// Whether the search can meet both a position and its mirror image, so that a shared key pays.
    folds_mirrors: bool,
    small_plies: i32,
    pairs_cells: bool,
}

#[derive(Clone, Copy)]
struct CellLines<B> {
    lines: B,
    off_centre: i32,
}

impl<B: Bits> ConnectProofGame<B> {
    pub(super) fn new(game: Connect<B>, resources: &Resources) -> Self {
        let follow_up = FollowUp::new(&game);
        let size = game.size();
        let mut good_rows = [!follow_up.upper_rows, follow_up.upper_rows];
        good_rows.rotate_left((size.width * size.height % 2) as usize);
        // A set of lines has only `B::CAPACITY` bits. Lines serve only for move ordering, so
        // dropping the excess costs little.
        let mut lines = game.lines();
        sort_by_key(&mut lines, |&line| {
            (!(line & line >> 1).is_empty(), line.lowest() % (size.height + 1))
        });
        lines.truncate(B::CAPACITY as usize);
        let lines_where = |wanted: &dyn Fn(B) -> bool| {
            B::from_indices((0..).zip(&lines).filter(|&(_, &line)| wanted(line)).map(|(at, _)| at))
        };
        let cell = |cell| CellLines {
            lines: lines_where(&|line| line.has(cell)),
            off_centre: (2 * (cell / (size.height + 1))).abs_diff(size.width - 1) as i32,
        };
        Self {
            cells: (0..B::CAPACITY).map(cell).collect(),
            good_lines: good_rows.map(|rows| lines_where(&|line| (line & !rows).is_empty())),
            folds_mirrors: false,
            pairs_cells: !resources.plain,
            small_plies: if resources.threads > 1 { SHARED_SMALL_PLIES } else { SMALL_PLIES },
            game,
            follow_up,
            good_rows,
        }
    }

    /// Makes the root node for a position in which the mover cannot win at once.
    pub(super) fn root(&mut self, position: ConnectPosition<B>) -> ConnectNode<B> {
        self.folds_mirrors = (self.game.mirrored(position.own) & position.other).is_empty();
        let lines = |stones: B| {
            stones.indices().fold(B::EMPTY, |lines, cell| lines | self.cells[cell as usize].lines)
        };
        ConnectNode {
            position,
            safe_drops: self.game.safe_drops(&position),
            own_lines: lines(position.own),
            other_lines: lines(position.other),
            empty: self.game.empty(&position).count() as i32,
        }
    }

    #[inline(always)]
    fn after(&self, node: &ConnectNode<B>, cell: u32) -> ConnectNode<B> {
        let position = self.game.play(&node.position, ConnectMove(cell as u8));
        ConnectNode {
            position,
            safe_drops: self.game.safe_drops(&position),
            own_lines: node.other_lines,
            other_lines: node.own_lines | self.cells[cell as usize].lines,
            empty: node.empty - 1,
        }
    }

    /// Plays through forced moves, and returns the first node with a choice. Returns `None` if
    /// `list` accepts a static bound on the way, so that the move needs no search.
    #[inline(always)]
    fn next_choice(
        &self,
        mut node: ConnectNode<B>,
        list: &mut ChildList<Self>,
    ) -> Option<ConnectNode<B>> {
        let mut same_mover = false;
        loop {
            if list.accepts(node.bounds().negated_unless(same_mover)) {
                return None;
            }
            if self.pairs_cells
                && let Some(score) = self.follow_up.secures(&self.game, &node.position, node.empty)
                && list.accepts(Bounds { upper: -score, ..Bounds::ANY }.negated_unless(same_mover))
            {
                return None;
            }
            if !node.safe_drops.without_lowest().is_empty() {
                return Some(node);
            }
            node = self.after(&node, node.safe_drops.lowest());
            same_mover = !same_mover;
        }
    }

    /// The move-order score of the drop on `cell`, which leads to `next` and then by forced moves
    /// to `choice`. The weights were fitted to the node counts of random Connect Four positions.
    #[inline(always)]
    pub(super) fn rank(
        &self,
        node: &ConnectNode<B>,
        cell: u32,
        next: &ConnectNode<B>,
        choice: &ConnectNode<B>,
    ) -> i32 {
        let ConnectPosition { own_threats, other_threats, mover, .. } = node.position;
        let (stone, playable) = (B::cell(cell), self.game.playable(&next.position));
        let (threats, good_rows) = (next.position.other_threats, self.good_rows[mover]);
        let lasting = threats & !playable & !(other_threats << 1);
        let useful = lasting & !self.game.above(other_threats & !good_rows);
        let open_lines = self.cells[cell as usize].lines & !node.other_lines;
        let opened_above = self.cells[cell as usize + 1].lines & !next.other_lines;
        let replies = if choice.position.mover == mover { B::EMPTY } else { choice.safe_drops };
        let count = |set: B| set.count() as i32;
        585 * count(useful & good_rows)
            + 335 * count(useful)
            + 325 * count(threats & playable & !own_threats)
            - 955 * count(own_threats & stone << 1)
            + 760 * count(lasting & lasting << 1)
            + 90 * count(open_lines & node.own_lines)
            + 60 * count(open_lines & self.good_lines[mover])
            + 25 * count(stone & good_rows)
            + 35 * count(opened_above)
            - 95 * self.cells[cell as usize].off_centre
            - 175 * count(replies)
    }
}

impl<B: Bits> ProofGame for ConnectProofGame<B> {
    type Node = ConnectNode<B>;
    type Key = B;

    const HISTORY_WEIGHT: i32 = 415;

    #[inline(always)]
    fn key(&self, node: &ConnectNode<B>) -> (B, Side) {
        let key = self.game.identity(&node.position);
        let folds = self.folds_mirrors && node.empty > SMALL_PLIES + 3;
        (if folds { key.min(self.game.mirrored(key)) } else { key }, Side::First)
    }

    #[inline(always)]
    fn mover(&self, node: &ConnectNode<B>) -> Side {
        node.position.mover
    }

    /// Each point of `goal` away from a draw needs a win two plies sooner, so the subtree is
    /// shallower.
    #[inline(always)]
    fn is_small(&self, node: &ConnectNode<B>, goal: i32) -> bool {
        node.empty - (2 * goal - 1).abs() < self.small_plies
    }

    #[inline(always)]
    fn expand(&self, _: impl Tier, node: &ConnectNode<B>, list: &mut ChildList<Self>) {
        for cell in node.safe_drops.indices() {
            let next = self.after(node, cell);
            match self.next_choice(next, list) {
                Some(choice) => list.add(choice, cell, self.rank(node, cell, &next, &choice)),
                None if list.is_settled() => return,
                None => {}
            }
        }
    }
}
