//! Tournament statistics: Bradley-Terry ratings, and the intransitive cycles that ratings miss.

use std::collections::BTreeMap;
use std::f64::consts::LN_10;

use super::pentanomial::Z_95;
use super::{Pentanomial, Rating};

const ELO_PER_LOGIT: f64 = 400.0 / LN_10;

/// The pentanomial of each pairing. The lower player index is first, and the counts are its own.
pub type Duels = BTreeMap<[usize; 2], Pentanomial>;

type Matrix = Vec<Vec<f64>>;

/// Each player's rating, and the index of the anchor, which is at 0.
///
/// A rating difference is finite only between players who have taken points from each other,
/// directly or through others. The largest such group is rated, anchored at its last-listed player.
pub(crate) fn ratings(players: usize, duels: &Duels) -> (Vec<Rating>, usize) {
    let group = largest_group(players, duels);
    let (mut ratings, anchor) =
        (vec![Rating::default(); players], group.last().copied().unwrap_or(0));
    let member = |player| group.iter().position(|&listed| listed == player);
    let inside = duels.iter().filter(|(_, pairs)| pairs.pairs() > 0);
    let inside: Vec<_> = inside
        .filter_map(|(&[one, other], &pairs)| Some(([member(one)?, member(other)?], pairs)))
        .collect();
    let fitted = match inside[..] {
        [(_, pairs)] => vec![pairs.rating()],
        _ => fit(group.len().saturating_sub(1), &inside),
    };
    for (&player, rating) in group.iter().zip(fitted.into_iter().chain([Rating::ANCHOR])) {
        ratings[player] = rating;
    }
    (ratings, anchor)
}

/// Calls `show` for each cycle of three players who each outscored the next, lowest index first.
pub fn each_circle(players: usize, duels: &Duels, mut show: impl FnMut([usize; 3])) {
    let beats = relation(players, duels, |score| score > 0.5);
    for first in 0..players {
        for second in (first + 1..players).filter(|&second| beats[first][second]) {
            let thirds =
                (first + 1..players).filter(|&third| beats[second][third] && beats[third][first]);
            thirds.for_each(|third| show([first, second, third]));
        }
    }
}

/// A matrix of whether the row player's mean score against the column player satisfies `counts`.
fn relation(players: usize, duels: &Duels, counts: impl Fn(f64) -> bool) -> Vec<Vec<bool>> {
    let mut related = vec![vec![false; players]; players];
    for (&[one, other], pairs) in duels {
        if let Some((mean, _)) = pairs.moments() {
            (related[one][other], related[other][one]) = (counts(mean), counts(1.0 - mean));
        }
    }
    related
}

/// The largest strongly connected component of "took points from", in index order. Ties go to the
/// component with the last-listed player.
fn largest_group(players: usize, duels: &Duels) -> Vec<usize> {
    let mut reaches = relation(players, duels, |score| score > 0.0);
    for via in 0..players {
        let onward = reaches[via].clone();
        for row in reaches.iter_mut().filter(|row| row[via]) {
            row.iter_mut().zip(&onward).for_each(|(reached, also)| *reached |= also);
        }
    }
    let group_of = |one: usize| {
        (0..players)
            .filter(|&other| other == one || (reaches[one][other] && reaches[other][one]))
            .collect()
    };
    let has_played = |player: &usize| duels.keys().any(|pairing| pairing.contains(player));
    let groups = (0..players).filter(has_played).map(group_of);
    groups.max_by_key(Vec::len).unwrap_or_else(|| Vec::from_iter(players.checked_sub(1)))
}

/// Fits the Bradley-Terry model by Newton's method, with player `free` held at 0. The errors come
/// from the observed spread of the pairs (the sandwich estimator), so draws and openings count.
fn fit(free: usize, duels: &[([usize; 2], Pentanomial)]) -> Vec<Rating> {
    let mut strength = vec![0.0_f64; free + 1];
    let (mut inverse, mut spread) = (Matrix::new(), Matrix::new());
    for _ in 0..200 {
        let (mut slope, mut curvature) = (vec![0.0; free + 1], vec![vec![0.0; free + 1]; free + 1]);
        spread.clone_from(&curvature);
        for &([one, other], pairs) in duels {
            let ((mean, variance), count) =
                (pairs.moments().unwrap_or_default(), pairs.pairs() as f64);
            let expected = 1.0 / (1.0 + (strength[other] - strength[one]).exp());
            slope[one] += count * (mean - expected);
            slope[other] -= count * (mean - expected);
            link(&mut curvature, one, other, count * expected * (1.0 - expected));
            link(&mut spread, one, other, count * (variance + (mean - expected).powi(2)));
        }
        inverse = invert(&curvature, free);
        let step: Vec<f64> = inverse.iter().map(|row| dot(row, &slope)).collect();
        let longest = step.iter().fold(0.0, |longest: f64, step| longest.max(step.abs()));
        // The Newton step is capped, since a full one overshoots when results are lopsided.
        strength
            .iter_mut()
            .zip(step)
            .for_each(|(strength, step)| *strength += step / longest.max(1.0));
        if longest < 1e-10 {
            break;
        }
    }
    // Degrees-of-freedom correction: the residuals of a fit understate the variance.
    let pairs: f64 = duels.iter().map(|(_, pairs)| pairs.pairs() as f64).sum();
    let correction = pairs / (pairs - free as f64);
    let rating = |(row, strength): (&Vec<f64>, f64)| {
        let spread_of_row: Vec<f64> = spread.iter().map(|column| dot(row, column)).collect();
        let error = Z_95 * ELO_PER_LOGIT * (correction * dot(row, &spread_of_row)).sqrt();
        Rating {
            elo: Some(ELO_PER_LOGIT * strength).filter(|elo| elo.is_finite()),
            elo_error: Some(error).filter(|&error| error.is_finite() && error > 1e-3),
        }
    };
    inverse.iter().zip(strength).map(rating).collect()
}

fn link(matrix: &mut Matrix, one: usize, other: usize, weight: f64) {
    matrix[one][one] += weight;
    matrix[other][other] += weight;
    matrix[one][other] -= weight;
    matrix[other][one] -= weight;
}

fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

/// The inverse of the first `size` rows and columns. They are positive definite, so Gauss-Jordan
/// elimination needs no pivoting.
fn invert(matrix: &Matrix, size: usize) -> Matrix {
    let mut rows: Matrix = matrix[..size].iter().map(|row| row[..size].to_vec()).collect();
    for at in 0..size {
        let mut pivot = std::mem::take(&mut rows[at]);
        let scale = std::mem::replace(&mut pivot[at], 1.0);
        pivot.iter_mut().for_each(|value| *value /= scale);
        for row in rows.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[at]);
            row.iter_mut().zip(&pivot).for_each(|(value, above)| *value -= factor * above);
        }
        rows[at] = pivot;
    }
    rows
}
