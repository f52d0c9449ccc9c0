//! Second implementations of the variants, written from the rules and for clarity alone.

use std::rc::Rc;

pub trait Plain: Clone {
    /// The colour to move.
    fn mover(&self) -> usize;
    /// Each legal move with the position after it.
    fn moves(&self) -> Vec<(String, Self)>;
    /// Once there is no move: the first colour's lead, whose sign says who has won.
    fn margin(&self) -> i32;
    fn fen(&self) -> String;
    fn hand_turn_to_second(&mut self) {}
}

#[derive(Clone)]
pub struct Kalah {
    /// South's pits and store, then North's.
    places: Vec<i32>,
    mover: usize,
    captures_empty: bool,
}

impl Kalah {
    pub fn new(pits: usize, seeds: i32, captures_empty: bool) -> Self {
        Self { places: [vec![seeds; pits], vec![0]].concat().repeat(2), mover: 0, captures_empty }
    }

    fn pits(&self) -> usize {
        self.places.len() / 2 - 1
    }

    /// A side's pits and then its store.
    fn side(&self, side: usize) -> &[i32] {
        self.places.chunks(self.pits() + 1).nth(side).unwrap()
    }

    fn after(&self, pit: usize) -> Self {
        let (mut next, pits) = (self.clone(), self.pits());
        let (first, count) = (self.mover * (pits + 1), self.places.len());
        let (store, mut at) = (first + pits, first + pit);
        for _ in 0..std::mem::take(&mut next.places[at]) {
            at = (at + 1) % count;
            if at == (store + pits + 1) % count {
                at = (at + 1) % count;
            }
            next.places[at] += 1;
        }
        if (first..store).contains(&at) && next.places[at] == 1 {
            let opposite = 2 * pits - at;
            if self.captures_empty || next.places[opposite] > 0 {
                next.places[store] += 1 + next.places[opposite];
                (next.places[at], next.places[opposite]) = (0, 0);
            }
        }
        next.mover ^= usize::from(at != store);
        next
    }
}

impl Plain for Kalah {
    fn mover(&self) -> usize {
        self.mover
    }

    fn moves(&self) -> Vec<(String, Self)> {
        let has_seeds = |side| self.side(side)[..self.pits()].iter().any(|&seeds| seeds > 0);
        let pits = (0..self.pits())
            .filter(|&pit| self.side(self.mover)[pit] > 0 && has_seeds(1 - self.mover));
        pits.map(|pit| (["ABCDEFGH", "abcdefgh"][self.mover][pit..=pit].into(), self.after(pit)))
            .collect()
    }

    fn margin(&self) -> i32 {
        self.side(0).iter().sum::<i32>() - self.side(1).iter().sum::<i32>()
    }

    fn fen(&self) -> String {
        let [(south, first), (north, second)] =
            [0, 1].map(|side| self.side(side).split_at(self.pits()));
        let counts: String =
            [south, north, first, second].concat().iter().map(|it| format!("{it}-")).collect();
        counts + ["S", "N"][self.mover]
    }

    fn hand_turn_to_second(&mut self) {
        self.mover = 1;
    }
}

/// Rows from the top, of `x`, `o` and `.`.
#[derive(Clone)]
struct Cells {
    /// Shared between positions, since copying every row for each move takes most of a test's time.
    rows: Vec<Rc<[u8]>>,
    mover: usize,
}

const WAYS: [(i32, i32); 4] = [(-1, 0), (0, 1), (1, 0), (0, -1)];

impl Cells {
    fn at(&self, (row, column): (i32, i32)) -> Option<u8> {
        self.rows.get(usize::try_from(row).ok()?)?.get(usize::try_from(column).ok()?).copied()
    }

    fn with(mut self, (row, column): (i32, i32), cell: u8) -> Self {
        Rc::make_mut(&mut self.rows[row as usize])[column as usize] = cell;
        self
    }

    fn passed(self) -> Self {
        Self { mover: 1 - self.mover, ..self }
    }

    fn holding(&self, cell: u8) -> Vec<(i32, i32)> {
        let (height, width) = (self.rows.len() as i32, self.rows[0].len() as i32);
        let all = (0..height).flat_map(|row| (0..width).map(move |column| (row, column)));
        all.filter(|&place| self.at(place) == Some(cell)).collect()
    }

    fn fen(&self) -> String {
        let run = |run: &[u8]| {
            if run[0] == b'.' { run.len().to_string() } else { char::from(run[0]).into() }
        };
        let row = |row: &Rc<[u8]>| {
            row.chunk_by(|a, b| (*a, *b) == (b'.', b'.')).map(run).collect::<String>()
        };
        format!(
            "{} {}",
            Vec::from_iter(self.rows.iter().map(row)).join("/"),
            ["x", "o"][self.mover]
        )
    }
}

#[derive(Clone)]
pub struct Konane {
    cells: Cells,
    opens_anywhere: bool,
}

impl Konane {
    pub fn new(width: usize, height: usize, opens_anywhere: bool) -> Self {
        let rows =
            (0..height).map(|row| (0..width).map(|column| b"xo"[(row + column) % 2]).collect());
        Self { cells: Cells { rows: rows.collect(), mover: 0 }, opens_anywhere }
    }
}

impl Plain for Konane {
    fn mover(&self) -> usize {
        self.cells.mover
    }

    fn moves(&self) -> Vec<(String, Self)> {
        let (cells, holes) = (&self.cells, self.cells.holding(b'.'));
        let (height, width) = (cells.rows.len() as i32, cells.rows[0].len() as i32);
        let name = |(row, column): (i32, i32)| {
            format!("{}{}", char::from(b'a' + column as u8), height - row)
        };
        let (own, enemy, mut moves) = (b"xo"[cells.mover], b"ox"[cells.mover], Vec::new());
        for from @ (row, column) in cells.holding(own) {
            let is_corner = [0, height - 1].contains(&row) && [0, width - 1].contains(&column);
            let is_middle =
                (2 * row + 1 - height).abs() <= 1 && (2 * column + 1 - width).abs() <= 1;
            let lifted = || cells.clone().with(from, b'.');
            match holes[..] {
                [] if self.opens_anywhere || is_corner || is_middle => {
                    moves.push((name(from), lifted()))
                }
                [hole] if (hole.0 - row).abs() + (hole.1 - column).abs() == 1 => {
                    moves.push((name(from), lifted()))
                }
                [] | [_] => {}
                _ => {
                    for (down, right) in WAYS {
                        let along = |steps| (row + steps * down, column + steps * right);
                        let can_hop = |&hop: &i32| {
                            cells.at(along(2 * hop - 1)) == Some(enemy)
                                && cells.at(along(2 * hop)) == Some(b'.')
                        };
                        for hops in (1..).take_while(can_hop) {
                            let taken = (1..=hops)
                                .fold(lifted(), |it, hop| it.with(along(2 * hop - 1), b'.'));
                            moves.push((
                                name(from) + &name(along(2 * hops)),
                                taken.with(along(2 * hops), own),
                            ));
                        }
                    }
                }
            }
        }
        moves
            .into_iter()
            .map(|(name, cells)| (name, Self { cells: cells.passed(), ..*self }))
            .collect()
    }

    fn margin(&self) -> i32 {
        [-1, 1][self.cells.mover]
    }

    fn fen(&self) -> String {
        self.cells.fen()
    }
}

#[derive(Clone)]
pub struct Connect {
    cells: Cells,
    goal: i32,
}

impl Connect {
    pub fn new(goal: i32, width: usize, height: usize) -> Self {
        Self { cells: Cells { rows: vec![vec![b'.'; width].into(); height], mover: 0 }, goal }
    }

    fn has_line(&self, stone: u8) -> bool {
        self.cells.holding(stone).into_iter().any(|(row, column)| {
            [(0, 1), (1, 0), (1, 1), (1, -1)].into_iter().any(|(down, right)| {
                (0..self.goal)
                    .all(|it| self.cells.at((row + it * down, column + it * right)) == Some(stone))
            })
        })
    }
}

impl Plain for Connect {
    fn mover(&self) -> usize {
        self.cells.mover
    }

    fn moves(&self) -> Vec<(String, Self)> {
        let holes = if self.margin() == 0 { self.cells.holding(b'.') } else { Vec::new() };
        let drop = |column: i32| {
            let lowest = *holes.iter().rfind(|hole| hole.1 == column)?;
            let cells = self.cells.clone().with(lowest, b"xo"[self.cells.mover]).passed();
            Some(((column + 1).to_string(), Self { cells, ..*self }))
        };
        (0..self.cells.rows[0].len() as i32).filter_map(drop).collect()
    }

    fn margin(&self) -> i32 {
        i32::from(self.has_line(b'x')) - i32::from(self.has_line(b'o'))
    }

    fn fen(&self) -> String {
        self.cells.fen()
    }
}

/// The pie rule. Its colours are the players.
#[derive(Clone)]
pub struct Pie<P> {
    base: P,
    plies: u32,
    has_swapped: bool,
}

impl<P> Pie<P> {
    pub fn new(base: P) -> Self {
        Self { base, plies: 0, has_swapped: false }
    }
}

impl<P: Plain> Plain for Pie<P> {
    fn mover(&self) -> usize {
        self.base.mover() ^ usize::from(self.has_swapped)
    }

    fn moves(&self) -> Vec<(String, Self)> {
        let next = |(name, mut base): (String, P)| {
            if self.plies == 0 {
                base.hand_turn_to_second();
            }
            (name, Self { base, plies: self.plies + 1, ..*self })
        };
        let mut moves = Vec::from_iter(self.base.moves().into_iter().map(next));
        if self.plies == 1 && !moves.is_empty() {
            moves.push(("swap".into(), Self { plies: 2, has_swapped: true, ..self.clone() }));
        }
        moves
    }

    fn margin(&self) -> i32 {
        if self.has_swapped { -self.base.margin() } else { self.base.margin() }
    }

    fn fen(&self) -> String {
        let (fen, word) = (self.base.fen(), if self.has_swapped { "made" } else { "passed" });
        format!(
            "{fen}{}{}",
            if fen.contains(' ') { ' ' } else { '-' },
            if self.plies < 2 { "open" } else { word }
        )
    }
}

/// The final lead of the side to move, under perfect play.
pub fn value(position: &impl Plain) -> i32 {
    let after = |(_, next): (String, _)| {
        if Plain::mover(&next) == position.mover() { value(&next) } else { -value(&next) }
    };
    position
        .moves()
        .into_iter()
        .map(after)
        .max()
        .unwrap_or(position.margin() * [1, -1][position.mover()])
}
