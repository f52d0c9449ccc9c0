//! The agents by name.

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum AgentKind {
    Best,
    AlphaBeta,
    Minimax,
    Mcts,
    Greedy,
    Random,
    Strategy,
    Rules,
    RulesFork,
}

impl AgentKind {
    pub(crate) const ALL: [Self; 9] = [
        Self::Best,
        Self::AlphaBeta,
        Self::Minimax,
        Self::Mcts,
        Self::Greedy,
        Self::Random,
        Self::Strategy,
        Self::Rules,
        Self::RulesFork,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Best => "best",
            Self::AlphaBeta => "alphabeta",
            Self::Minimax => "minimax",
            Self::Mcts => "mcts",
            Self::Greedy => "greedy",
            Self::Random => "random",
            Self::Strategy => "strategy",
            Self::Rules => "rules",
            Self::RulesFork => "rules-fork",
        }
    }

    pub(crate) fn plays_every_game(self) -> bool {
        !matches!(self, Self::Strategy | Self::Rules | Self::RulesFork)
    }

    pub(crate) fn is_textbook(self) -> bool {
        matches!(self, Self::AlphaBeta | Self::Minimax)
    }
}
