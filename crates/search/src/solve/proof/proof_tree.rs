//! The tree of a proof-number search (Allis, van der Meulen and van den Herik, "Proof-Number
//! Search"), for games that are won or lost and whose sides take turns.

use super::ProofGame;

/// The least of several estimates tends to be too low, so a deep tree would look cheaper than it is.
/// Each sum is raised by this factor to make up for that.
pub(super) const CAUTION: f32 = 1.5;

/// The nodes that it is likely to take to show that the mover wins, and that the mover loses.
#[derive(Clone, Copy)]
pub struct ProofNumbers {
    pub win: f32,
    pub loss: f32,
}

impl ProofNumbers {
    fn settled(wins: bool) -> Self {
        let (win, loss) = if wins { (0.0, f32::INFINITY) } else { (f32::INFINITY, 0.0) };
        Self { win, loss }
    }

    pub fn least(self) -> f32 {
        self.win.min(self.loss)
    }
}

/// A game that can estimate its proof numbers.
pub trait BestFirstGame: ProofGame {
    /// They have to be positive and finite.
    fn numbers(&self, node: &Self::Node) -> ProofNumbers;

    fn successors(&self, node: &Self::Node) -> Vec<Self::Node>;
}

pub(super) struct ProofTree<N> {
    pub(super) node: N,
    /// While a thread works on a leaf, these are as if it had gone as expected, so that the other
    /// threads go on to what will be needed next.
    pub(super) numbers: ProofNumbers,
    pub(super) wins: Option<bool>,
    /// The nodes that were searched below.
    pub(super) work: u64,
    /// A leaf has none, and a node that is solved becomes a leaf.
    pub(super) children: Box<[Self]>,
}

impl<N: Copy> ProofTree<N> {
    pub(super) fn leaf(game: &impl BestFirstGame<Node = N>, node: N) -> Self {
        Self { node, numbers: game.numbers(&node), wins: None, work: 0, children: Box::default() }
    }

    pub(super) fn leaves_below(game: &impl BestFirstGame<Node = N>, node: &N) -> Box<[Self]> {
        game.successors(node).into_iter().map(|next| Self::leaf(game, next)).collect()
    }

    /// The child that both a proof and a disproof would need, and its place.
    fn most_proving(&mut self) -> Option<(usize, &mut Self)> {
        let children = self.children.iter_mut().enumerate();
        children.min_by(|(_, one), (_, other)| one.numbers.loss.total_cmp(&other.numbers.loss))
    }

    /// Takes the most-proving leaf for a thread, and notes the way there.
    pub(super) fn claim(&mut self, path: &mut Vec<usize>) -> (N, ProofNumbers) {
        let Some((at, child)) = self.most_proving() else {
            let expected = ProofNumbers::settled(self.numbers.win <= self.numbers.loss);
            return (self.node, std::mem::replace(&mut self.numbers, expected));
        };
        path.push(at);
        let leaf = child.claim(path);
        self.back_up();
        leaf
    }

    pub(super) fn back_up(&mut self) {
        let numbers = self.children.iter().map(|child| child.numbers);
        let win = numbers.clone().map(|it| it.loss).fold(f32::INFINITY, f32::min);
        self.numbers = ProofNumbers { win, loss: CAUTION * numbers.map(|it| it.win).sum::<f32>() };
    }

    /// The result, if it follows from those of the children.
    pub(super) fn result_of_children(&self) -> Option<bool> {
        let wins = self.children.iter().any(|child| child.wins == Some(false));
        (wins || self.children.iter().all(|child| child.wins.is_some())).then_some(wins)
    }

    /// Notes the result, and returns the number of nodes that are freed.
    pub(super) fn settle(&mut self, wins: bool) -> usize {
        let freed = self.descendants();
        (self.wins, self.numbers) = (Some(wins), ProofNumbers::settled(wins));
        self.children = Box::default();
        freed
    }

    fn descendants(&self) -> usize {
        self.children.iter().map(|child| 1 + child.descendants()).sum()
    }
}
