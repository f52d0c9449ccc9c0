//! A naive, seed-by-seed implementation of the sowing games, as a check on the SWAR arithmetic and
//! on the end rules that perft never reaches.

use std::collections::HashSet;

use sowstone_core::game::Stores;
use sowstone_core::random::{Random, Seed};

use super::board;

#[derive(Clone, Copy, PartialEq)]
enum PlainRules {
    Oware,
    Awari,
    Bohnenspiel,
    McGill,
    Kalah,
}

const SKIP: usize = 12;

#[derive(Clone)]
struct Plain {
    rules: PlainRules,
    pits: [u32; 12],
    stores: [u32; 2],
    mover: usize,
    skips: [u32; 2],
    skipped: bool,
    ply: u32,
}

impl Plain {
    fn new(rules: PlainRules, pits: [u32; 12]) -> Self {
        Self { rules, pits, stores: [0; 2], mover: 0, skips: [2; 2], skipped: false, ply: 0 }
    }

    fn row(&self, side: usize) -> u32 {
        self.pits[6 * side..][..6].iter().sum()
    }

    fn bank(&mut self, pit: usize) {
        self.stores[self.mover] += std::mem::take(&mut self.pits[pit]);
    }

    fn after(&self, from: usize) -> Self {
        let mut next = Self { skipped: from == SKIP, ply: self.ply + 1, ..self.clone() };
        match self.rules {
            _ if from == SKIP => next.skips[self.mover] -= 1,
            PlainRules::Kalah if next.sow_kalah(from) => return next,
            PlainRules::Kalah => {}
            _ => next.sow(from),
        }
        Self { mover: 1 - self.mover, ..next }
    }

    fn sow(&mut self, from: usize) {
        let abapa = matches!(self.rules, PlainRules::Oware | PlainRules::Awari);
        let (mut seeds, mut at) = (std::mem::take(&mut self.pits[from]), from);
        while seeds > 0 {
            at = (at + 1) % 12;
            if !(abapa && at == from) {
                (self.pits[at], seeds) = (self.pits[at] + 1, seeds - 1);
            }
        }
        let sown = self.clone();
        while match self.pits[at] {
            count if abapa => at / 6 != self.mover && matches!(count, 2 | 3),
            count => matches!(count, 2 | 4 | 6),
        } {
            self.bank(at);
            at = (at + 11) % 12;
        }
        if self.rules == PlainRules::Oware && self.row(1 - self.mover) == 0 {
            *self = sown;
        }
    }

    /// Returns whether the mover goes again.
    fn sow_kalah(&mut self, from: usize) -> bool {
        let (seeds, mut place) = (std::mem::take(&mut self.pits[from]), from % 6);
        let pit_at = |place: usize| (6 * (from / 6) + place - usize::from(place > 6)) % 12;
        for _ in 0..seeds {
            place = (place + 1) % 13;
            *if place == 6 {
                &mut self.stores[self.mover]
            } else {
                &mut self.pits[pit_at(place)]
            } += 1;
        }
        let last = pit_at(place);
        if place < 6 && self.pits[last] == 1 && self.pits[11 - last] > 0 {
            self.bank(last);
            self.bank(11 - last);
        }
        place == 6
    }

    fn moves(&self) -> Vec<usize> {
        let mut moves: Vec<_> =
            (6 * self.mover..).take(6).filter(|&pit| self.pits[pit] > 0).collect();
        let spares = |pit: &usize| self.after(*pit).row(1 - self.mover) > 0;
        match self.rules {
            PlainRules::Oware => moves.retain(spares),
            PlainRules::Awari if moves.iter().any(spares) => moves.retain(spares),
            PlainRules::McGill if self.skips[self.mover] > 0 && !self.skipped => moves.push(SKIP),
            PlainRules::Kalah if self.row(1 - self.mover) == 0 => moves.clear(),
            _ => {}
        }
        moves
    }

    fn final_stores(&self, repeated: bool) -> Option<[u32; 2]> {
        let swept = [0, 1].map(|side| self.stores[side] + self.row(side));
        match self.rules {
            PlainRules::Oware | PlainRules::Awari
                if self.stores.iter().any(|&store| store >= 25) =>
            {
                Some(self.stores)
            }
            _ if self.moves().is_empty() => Some(swept),
            PlainRules::McGill => (self.ply == 402).then_some(self.stores),
            _ if !repeated => None,
            PlainRules::Oware => Some(swept),
            PlainRules::Awari => {
                Some(self.stores.map(|store| store + (self.row(0) + self.row(1)) / 2))
            }
            _ => Some(self.stores),
        }
    }
}

/// For each move of South's: the seeds it banks, 1 if South moves again or else -1, and the board
/// as the next mover sees it. If the game is over, the net seeds that South gets.
pub type Steps = Result<Vec<(i32, i32, [u32; 12])>, i32>;

pub fn steps(game: &str, pits: [u32; 12]) -> Steps {
    let rules = match game {
        "oware" => PlainRules::Oware,
        "awari" => PlainRules::Awari,
        "bohnenspiel" => PlainRules::Bohnenspiel,
        _ => PlainRules::Kalah,
    };
    let plain = Plain::new(rules, pits);
    if let Some([south, north]) = plain.final_stores(false) {
        return Err(south as i32 - north as i32);
    }
    let step = |from| {
        let mut next = plain.after(from);
        next.pits.rotate_left(6 * next.mover);
        (next.stores[0] as i32, 1 - 2 * next.mover as i32, next.pits)
    };
    Ok(plain.moves().into_iter().map(step).collect())
}

fn name(legal: &usize) -> String {
    ["A", "B", "C", "D", "E", "F", "a", "b", "c", "d", "e", "f", "skip"][*legal].into()
}

/// Returns how many games ended by repetition or on the last ply.
fn compare(spec: &str, rules: PlainRules, seeds: u32) -> usize {
    let mut random = Random::new(Seed(7));
    let game_is_cut_short = |_: &u32| {
        let mut game = board(spec, "startpos");
        let mut plain = Plain::new(rules, [seeds; 12]);
        let mut seen = HashSet::new();
        loop {
            let repeated = !seen.insert((plain.pits, plain.mover));
            let counts: String =
                plain.pits.iter().chain(&plain.stores).map(|count| format!("{count}-")).collect();
            assert!(
                game.fen().starts_with(&format!("{counts}{}", ["S", "N"][plain.mover])),
                "{spec} {counts}"
            );
            if let Some(stores) = plain.final_stores(repeated) {
                assert_eq!(
                    (game.stores(), game.outcome()),
                    (Some(Stores(stores)), Some(Stores(stores).outcome()))
                );
                return if rules == PlainRules::McGill { plain.ply == 402 } else { repeated };
            }
            let moves = plain.moves();
            assert_eq!(
                game.legal_moves(),
                moves.iter().map(name).collect::<Vec<_>>(),
                "{spec} {counts}"
            );
            let chosen = random.pick(&moves).unwrap();
            game.play(&name(chosen)).unwrap();
            plain = plain.after(*chosen);
        }
    };
    (0..1500).filter(game_is_cut_short).count()
}

#[test]
fn oware_and_awari_agree_with_the_plain_rules() {
    assert!(compare("oware", PlainRules::Oware, 4) > 0);
    assert!(compare("awari", PlainRules::Awari, 4) > 0);
}

#[test]
fn bohnenspiel_agrees_with_the_plain_rules() {
    compare("bohnenspiel", PlainRules::Bohnenspiel, 6);
    compare("bohnenspiel-mcgill", PlainRules::McGill, 6);
}

#[test]
fn kalah_agrees_with_the_plain_rules_and_never_repeats() {
    for seeds in 3..=6 {
        assert_eq!(compare(&format!("kalah:6x{seeds}"), PlainRules::Kalah, seeds), 0);
    }
}
