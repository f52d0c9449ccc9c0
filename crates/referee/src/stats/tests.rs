//! The statistics against published figures, and against simulated matches of known strength.

use sowstone_core::random::{Random, Seed};

use super::pentanomial::{NELO_PER_DEVIATION, moments};
use super::{Duels, Hypothesis, Pentanomial, Rating, Sprt, each_circle, ratings};

fn sprt(elo0: f64, elo1: f64) -> Sprt {
    Sprt { elo0, elo1, alpha: 0.05, beta: 0.05 }
}

/// The chances of each pair score for a player that is `elo` ahead on average. A fifth of the games
/// are drawn, and openings favour one side, so that the two games of a pair are not independent.
fn pair_chances(elo: f64) -> [f64; 5] {
    let score = 1.0 / (1.0 + 10f64.powf(-elo / 400.0));
    let game = |score: f64| [0.9 - score, 0.2, score - 0.1];
    let mut chances = [0.0; 5];
    for (points, chance) in game(score + 0.15).into_iter().enumerate() {
        for (more, also) in game(score - 0.15).into_iter().enumerate() {
            chances[points + more] += chance * also;
        }
    }
    chances
}

fn play_pair(pairs: &mut Pentanomial, chances: &[f64; 5], random: &mut Random) {
    let mut left = random.below(1 << 30) as f64 / f64::from(1 << 30);
    let score = chances.iter().position(|chance| {
        left -= chance;
        left < 0.0
    });
    pairs.0[score.unwrap_or(4)] += 1;
}

fn play_pairs(count: u32, elo: f64, random: &mut Random) -> Pentanomial {
    let (mut pairs, chances) = (Pentanomial::default(), pair_chances(elo));
    (0..count).for_each(|_| play_pair(&mut pairs, &chances, random));
    pairs
}

fn covers(rating: Rating, truth: f64) -> bool {
    (rating.elo.unwrap() - truth).abs() <= rating.elo_error.unwrap()
}

#[test]
fn the_figures_equal_those_of_fastchess() {
    for (counts, row) in [
        ([34, 54, 63, 64, 75], "55.580 27.653 57.936 100.00 1.301"),
        ([332, 433, 498, 333, 334], "-8.643 10.334 -9.173 5.05 -1.864"),
        ([365, 16618, 36229, 16974, 390], "0.999 0.923 1.962 98.31 -3.143"),
        ([10, 0, 55, 0, 35], "88.740 45.523 98.665 100.00 0.739"),
        ([1, 0, 2, 0, 17], "381.697 null 385.445 100.00 0.339"),
    ] {
        let pairs = Pentanomial(counts);
        let (Rating { elo, elo_error }, llr) = (pairs.rating(), sprt(0.0, 5.0).judge(&pairs).llr);
        let found = [elo, elo_error, pairs.nelo(), pairs.los().map(|los| 100.0 * los), Some(llr)];
        for (found, published) in found.into_iter().zip(row.split(' ')) {
            // Half a unit of the last digit, plus a little for 88.7394999, published as 88.740.
            let slack = published
                .split_once('.')
                .map_or(0.0, |(_, digits)| 0.501 / 10f64.powi(digits.len() as i32));
            match (found, published.parse::<f64>()) {
                (Some(found), Ok(published)) => {
                    assert!((found - published).abs() < slack, "{found} in {row}")
                }
                (found, _) => assert_eq!((found, published), (None, "null")),
            }
        }
    }
}

#[test]
fn no_sample_gives_nan_or_infinity() {
    for code in 0..4_u32.pow(5) {
        let pairs = Pentanomial(std::array::from_fn(|at| {
            [0, 1, 7, 100_000][(code >> (2 * at)) as usize % 4]
        }));
        let duels = Duels::from([
            ([0, 1], pairs),
            ([0, 2], pairs.reversed()),
            ([1, 2], Pentanomial([0, 0, 0, 1, 50])),
        ]);
        let joint = ratings(3, &duels)
            .0
            .into_iter()
            .chain([pairs.rating()])
            .flat_map(|rating| [rating.elo, rating.elo_error]);
        assert!(
            joint.chain([pairs.los(), pairs.nelo()]).flatten().all(f64::is_finite),
            "{pairs:?}"
        );
    }
}

#[test]
fn a_one_sided_sample_decides_any_sprt_the_right_way() {
    for test in [sprt(0.0, 5.0), sprt(-200.0, -100.0), sprt(100.0, 200.0), sprt(-200.0, 200.0)] {
        assert_eq!(
            test.judge(&Pentanomial([0, 0, 0, 0, 1000])).verdict,
            Some(Hypothesis::H1),
            "{test:?}"
        );
        assert_eq!(
            test.judge(&Pentanomial([1000, 0, 0, 0, 0])).verdict,
            Some(Hypothesis::H0),
            "{test:?}"
        );
    }
    assert_eq!(
        sprt(0.0, 5.0).judge(&Pentanomial([0, 0, 20_000, 0, 0])).verdict,
        Some(Hypothesis::H0)
    );
}

#[test]
fn intervals_of_a_match_cover_the_truth_95_times_in_100() {
    let mut random = Random::new(Seed(1));
    for (elo, pairs) in [(0.0, 50), (40.0, 200), (150.0, 100)] {
        let covered =
            (0..4000).filter(|_| covers(play_pairs(pairs, elo, &mut random).rating(), elo)).count();
        println!("Elo {elo}, {pairs} pairs: {covered} of 4000 covered");
        assert!((3720..=3860).contains(&covered));
    }
}

#[test]
fn intervals_of_a_tournament_cover_the_truth_95_times_in_100() {
    let mut random = Random::new(Seed(2));
    for (players, pairs, tournaments) in [(5, 30, 1000), (21, 1, 200)] {
        let truth = |player: usize| 160.0 * (players - 1 - player) as f64 / (players - 1) as f64;
        let mut covered = 0;
        for _ in 0..tournaments {
            let pairings =
                (0..players).flat_map(|one| (one + 1..players).map(move |other| [one, other]));
            let duels = pairings
                .map(|[one, other]| {
                    ([one, other], play_pairs(pairs, truth(one) - truth(other), &mut random))
                })
                .collect();
            let (found, _) = ratings(players, &duels);
            covered +=
                (0..players - 1).filter(|&player| covers(found[player], truth(player))).count();
        }
        println!("{players} players, {pairs} pairs each: {covered} of 4000 covered");
        assert!((3680..=3880).contains(&covered));
    }
}

#[test]
fn sprt_errs_at_about_alpha_and_beta() {
    let nelo = |elo| {
        let (mean, variance) = moments(&pair_chances(elo));
        (mean - 0.5) / variance.sqrt() * NELO_PER_DEVIATION
    };
    let (test, mut random) = (sprt(nelo(0.0), nelo(30.0)), Random::new(Seed(3)));
    for (elo, wrong) in [(0.0, Hypothesis::H1), (30.0, Hypothesis::H0)] {
        let errs = |_: &u32| {
            let (mut pairs, chances) = (Pentanomial::default(), pair_chances(elo));
            loop {
                play_pair(&mut pairs, &chances, &mut random);
                if let Some(verdict) = test.judge(&pairs).verdict {
                    return verdict == wrong;
                }
            }
        };
        let errors = (0..1000).filter(errs).count();
        println!("true Elo {elo}: {errors} of 1000 tests accepted {wrong:?}");
        assert!((28..=70).contains(&errors));
    }
}

#[test]
fn a_player_who_lost_everything_does_not_spoil_the_ratings() {
    let (even, rout) = (Pentanomial([1, 2, 3, 4, 1]), Pentanomial([0, 0, 0, 0, 9]));
    let (found, anchor) =
        ratings(3, &Duels::from([([0, 1], even), ([0, 2], rout), ([1, 2], rout)]));
    assert_eq!((found, anchor), (vec![even.rating(), Rating::ANCHOR, Rating::default()], 1));
    assert_eq!(ratings(3, &Duels::from([([0, 1], rout)])).1, 1, "the last one has not played");
    assert_eq!(
        ratings(2, &Duels::from([([0, 1], rout)])),
        (vec![Rating::default(), Rating::ANCHOR], 1)
    );
}

#[test]
fn a_circle_is_found_once_and_a_ladder_has_none() {
    let win = Pentanomial([0, 0, 1, 3, 0]);
    let duels = |last| Duels::from([([0, 1], win), ([1, 2], win), ([0, 2], last), ([0, 3], win)]);
    let circles = |players, duels: &Duels| {
        let mut found = Vec::new();
        each_circle(players, duels, |circle| found.push(circle));
        found
    };
    assert_eq!(circles(4, &duels(win.reversed())), [[0, 1, 2]]);
    assert!(circles(4, &duels(win)).is_empty());
}
