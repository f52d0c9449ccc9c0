//! Uses every public item of release 0.1.0 (commit 2af18bb) under the name that it had there, and
//! overrides every trait method. A later version has to pass this file unchanged.

use std::collections::HashSet;
use std::error::Error;
use std::fmt::Debug;
use std::hash::Hash;
use std::io::Write;
use std::process::{Command, ExitCode, Stdio};

use sowstone::game::{
    BrokenPromise, Effect, Game, Grid, IllegalMove, Outcome, Place, PositionError, Scene, Side,
    Size, Spec, SpecError, Stores, check_rules, key_of,
};
use sowstone::{
    Catalog, Entry, Evaluation, Foresight, Knowledge, Opener, Tactics, Term, engine_main, lab_main,
    referee_main,
};

/// The players take one to three matches from a heap, and whoever takes the last one wins.
#[derive(Clone)]
struct Matches {
    heap: u8,
    /// Whether `likeness` is wrong on purpose, which shows that it is called.
    is_faulty: bool,
}

/// The heap, the side to move, and whether it was read from a `fen`.
type Position = (u8, Side, bool);

impl Game for Matches {
    type Position = Position;
    type Move = u8;

    const ENDS_ON_REPETITION: bool = true;
    const SHORTEST_CYCLE: u32 = 2;

    fn spec(&self) -> String {
        "matches".into()
    }
    fn start(&self) -> Position {
        (self.heap, Side::First, false)
    }
    fn side_to_move(&self, position: &Position) -> Side {
        position.1
    }
    fn outcome(&self, &(heap, mover, _): &Position) -> Option<Outcome> {
        (heap == 0).then_some(Outcome::Win(!mover))
    }
    fn moves(&self, position: &Position) -> impl Iterator<Item = u8> {
        1..=position.0.min(3)
    }
    fn move_count(&self, position: &Position) -> usize {
        position.0.min(3).into()
    }
    fn play(&self, &(heap, mover, _): &Position, taken: u8) -> Position {
        (heap - taken, !mover, false)
    }
    fn key(&self, &(heap, mover, _): &Position) -> u64 {
        key_of(&(heap, mover))
    }
    fn likeness(&self, position: &Position) -> u64 {
        self.key(position) ^ u64::from(self.is_faulty && position.2)
    }
    fn repetition_outcome(&self, _: &Position) -> Outcome {
        Outcome::Draw
    }
    fn is_reversible(&self, before: &Position, after: &Position) -> bool {
        before.0 == after.0
    }
    fn stores(&self, &(heap, mover, _): &Position, _repeated: bool) -> Option<Stores> {
        Some(Stores(Side::BOTH.map(|side| u32::from(heap == 0 && side != mover))))
    }
    fn parse_position(&self, fen: &str) -> Result<Position, PositionError> {
        let of_side = |side| (0..=self.heap).map(move |heap| (heap, side, true));
        let mut all = Side::BOTH.into_iter().flat_map(of_side);
        all.find(|it| self.format_position(it) == fen)
            .ok_or(PositionError::Notation { expected: "a heap, then x or o" })
    }
    fn format_position(&self, &(heap, mover, _): &Position) -> String {
        format!("{heap} {}", ["x", "o"][mover])
    }
    fn parse_move(&self, position: &Position, text: &str) -> Result<u8, IllegalMove> {
        let found = self.moves(position).find(|taken| taken.to_string() == text);
        found.ok_or(IllegalMove::Other("take 1 to 3"))
    }
    fn format_move(&self, _: &Position, taken: u8) -> String {
        taken.to_string()
    }
    fn is_run_of_moves(&self, word: &str) -> bool {
        word.bytes().all(|byte| byte.is_ascii_digit())
    }
    fn diagram(&self, position: &Position) -> String {
        "|".repeat(position.0.into())
    }
    fn scene(&self, &(heap, mover, _): &Position) -> Option<Scene> {
        let size = Size { width: self.heap.into(), height: 1 };
        Some(Grid::new(size, mover, |Place(at)| (at < heap.into()).then_some(Side::First)).scene())
    }
    fn effects(&self, &(heap, by, _): &Position, taken: u8) -> Vec<Effect> {
        (heap - taken..heap).map(|at| Effect::Capture { place: Place(at.into()), by }).collect()
    }
}

impl Tactics for Matches {
    const MOVE_CODES: usize = 4;
    const TABLE_DEPTH: u32 = 2;

    fn move_code(&self, _: &Position, taken: u8) -> u16 {
        taken.into()
    }
    fn decode(&self, position: &Position, code: u16) -> Option<u8> {
        self.candidates(position).find(|&taken| u16::from(taken) == code)
    }
    fn candidates(&self, position: &Position) -> impl Iterator<Item = u8> {
        self.moves(position)
    }
    fn promise(&self, _: &Position, taken: u8) -> i32 {
        100 * i32::from(taken)
    }
    fn foresee(&self, &(heap, mover, _): &Position) -> Foresight {
        match heap {
            ..=3 => Foresight::WinIn(1),
            4 => Foresight::LossIn(2),
            _ if heap == 8 && self.is_faulty => Foresight::Winner(!mover),
            _ => Foresight::Open,
        }
    }
    fn pieces(&self, position: &Position) -> u32 {
        position.0.into()
    }
    fn moves_left(&self, position: &Position) -> u32 {
        u32::from(position.0) / 4 + 1
    }
}

impl Knowledge for Matches {
    fn evaluation(&self) -> impl Evaluation<Self> {
        Tempo
    }
}

#[derive(Clone)]
struct Tempo;

impl Evaluation<Matches> for Tempo {
    fn terms(&self, _: &Matches, _: &Position) -> impl IntoIterator<Item = Term> {
        [Term { name: "tempo", amount: 1, weight: 7 }]
    }
    fn estimate(&self, _: &Matches, _: &Position) -> i32 {
        7
    }
    fn meaning(&self, _term: &str) -> &'static str {
        "having the move"
    }
    fn progress(&self, game: &Matches, position: &Position) -> f64 {
        1.0 - f64::from(position.0) / f64::from(game.heap)
    }
}

const MATCHES: Matches = Matches { heap: 21, is_faulty: false };
const OPEN: Opener = |spec| (spec.name == "matches").then(|| Ok(Entry::new(MATCHES)));
/// Tells a copy of this executable which of the three programs to be.
const ROLE: &str = "SOWSTONE_TEST_ROLE";

fn main() -> ExitCode {
    let catalog = Catalog::empty().with(&["matches"], OPEN);
    match std::env::var(ROLE).as_deref() {
        Ok("engine") => return engine_main(catalog),
        Ok("referee") => return referee_main(catalog),
        Ok("lab") => return lab_main(Catalog::default()),
        _ => {}
    }
    let tests: [fn(); 6] = [
        the_types_keep_their_traits,
        the_values_keep_their_methods,
        the_errors_keep_their_variants,
        the_old_methods_can_be_called,
        the_old_methods_are_called,
        the_three_programs_run,
    ];
    tests.iter().for_each(|test| test());
    println!("{} passed, 0 failed", tests.len());
    ExitCode::SUCCESS
}

fn run(role: &str, arguments: &str, input: &str) -> String {
    let mut child = Command::new(std::env::current_exe().unwrap())
        .env(ROLE, role)
        .args(arguments.split_whitespace())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{role} {arguments}");
    String::from_utf8(output.stdout).unwrap()
}

/// The compiler checks the bounds.
fn the_types_keep_their_traits() {
    fn shared<T: Clone + Debug + Send + Sync + Unpin + 'static>() {}
    fn value<T: Copy + Eq + Debug + Send + Sync>() {}
    fn key<T: Copy + Eq + Hash>() {}
    fn error<T: Error + Clone + Eq + Send + Sync>() {}
    fn stored<T: serde::Serialize + serde::de::DeserializeOwned>() {}
    fn comparable<T: Clone + Eq + Debug + Send + Sync>() {}

    let _ = [shared::<Catalog>, shared::<Entry>, shared::<Opener>];
    let _ = [value::<Term>, value::<Foresight>, value::<Stores>, value::<Effect>];
    let _ = [value::<IllegalMove>, key::<Side>, key::<Outcome>, key::<Size>, key::<Place>];
    let _ = [error::<BrokenPromise>, error::<IllegalMove>, error::<PositionError>];
    let _ = [error::<SpecError>, stored::<Side>, stored::<Size>, stored::<Place>, stored::<Scene>];
    let _ = [comparable::<Grid>, comparable::<Scene>, comparable::<Spec>];
    let lift = serde_json::to_string(&Effect::Lift { place: Place(3) }).unwrap();
    assert_eq!(lift, r#"{"kind":"lift","place":3}"#);
    assert_eq!(format!("{:?}", Entry::new(MATCHES)), r#"Entry("matches")"#);
}

fn the_values_keep_their_methods() {
    let Spec { name, size, .. } = "Konane:3x2".parse().unwrap();
    let size @ Size { width, height } = size.unwrap();
    assert_eq!((&*name, width, height, &*size.to_string()), ("konane", 3, 2, "3x2"));
    assert_eq!(size.square_name(Place(1)), "b2");
    assert_eq!(size.read_squares("b2a1", "two squares"), Ok([Place(1), Place(3)]));

    let grid = Grid::parse("x2/1oo o", size).unwrap();
    assert_eq!(Grid::new(size, grid.mover(), |place| grid.stone(place)).fen(), "x2/1oo o");
    assert_eq!(Vec::from_iter(grid.stones(Side::Second)), [Place(4), Place(5)]);
    assert!(grid.diagram().starts_with(" 2  x  .  ."));
    let stones = vec![Some(Side::First), None, None, None, Some(Side::Second), Some(Side::Second)];
    assert_eq!(grid.scene(), Scene::Squares { size, stones: stones.clone() });
    let pits = Scene::Pits { seeds: [4; 14], skips: Some([2, 2]) };
    assert_ne!(pits, Scene::Columns { size, stones, winners: vec![Place(0)] });
    assert_ne!(Effect::Drop { place: Place(0) }, Effect::Lift { place: Place(0) });

    let mut points = [0, 0];
    points[!Side::First] = 2;
    assert_eq!((Stores(points).0, Stores(points).outcome()), ([0, 2], Outcome::Win(Side::Second)));
    assert_eq!(key_of(&7u64), 0x089f_be0e_52da_8e8f);
}

fn the_errors_keep_their_variants() {
    use IllegalMove::*;

    let moves = [
        GameOver,
        Notation { expected: "a word" },
        OffBoard,
        ColumnFull,
        NotOwnStone,
        NotCornerOrMiddle,
        NotNextToHole,
        NotStraight,
        NothingToJump,
        LandingTaken,
        OpponentsPit,
        EmptyPit,
        Starves,
        NoSkipLeft,
        SkipAfterSkip,
        Other("no"),
    ];
    let size = Size { width: 1, height: 1 };
    let positions = [
        PositionError::Notation { expected: "a word" },
        PositionError::RowCount { found: 2usize, size },
        PositionError::RowLength { row: 1usize, found: 2usize, size },
        PositionError::SeedCount { found: 1u64, expected: 48u32 },
        PositionError::Impossible("never"),
    ];
    let messages = moves.map(|it| it.to_string()).into_iter();
    let messages = HashSet::<_>::from_iter(messages.chain(positions.map(|it| it.to_string())));
    assert_eq!(messages.len(), 21);
    assert_eq!(SpecError::new("advice").to_string(), "advice");
}

fn the_old_methods_can_be_called() {
    use sowstone::Foresight::WinIn;

    fn hints<G: Knowledge>(game: &G, position: &G::Position) -> (u64, Foresight, Vec<i32>) {
        let promises = game.candidates(position).map(|legal| game.promise(position, legal));
        (Game::likeness(game, position), Tactics::foresee(game, position), promises.collect())
    }

    let position = (2, Side::First, false);
    assert_eq!(hints(&MATCHES, &position), (MATCHES.key(&position), WinIn(1), vec![100, 200]));
    assert_eq!(MATCHES.evaluation().estimate(&MATCHES, &position), 7);
}

fn the_old_methods_are_called() {
    assert_eq!(check_rules(&MATCHES, 20), Ok(()));
    let broken: BrokenPromise =
        check_rules(&Matches { is_faulty: true, ..MATCHES }, 1).unwrap_err();
    assert!(broken.to_string().starts_with("a fen has to give back its position and its key"));
    // All moves look the same, so `promise` picks one.
    assert!(run("engine", "", "go depth 1\n").contains("bestmove 3"));
    // One ply shows a win in three only through `foresee`.
    let foreseen = run("engine", "", "position fen 6 x\ngo depth 1\n");
    assert!(foreseen.contains("score mate 2") && foreseen.contains("bestmove 2"), "{foreseen}");
}

fn the_three_programs_run() {
    assert_eq!(run("engine", "solve", "startpos\n1\n"), "startpos win\n1 loss\n");
    assert!(run("engine", "weights", "").contains("# having the move\ntempo = 7"));
    let flags = "match --games 2 --depth 3 --openings none --out - --engine --engine agent=random";
    assert_eq!(run("referee", flags, "").matches(r#""reason":"rules""#).count(), 2);
    assert!(run("lab", "--help", "").contains("study"));
}
