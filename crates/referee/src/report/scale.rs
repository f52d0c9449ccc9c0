//! Axis scales: from values to coordinates, and ticks.

use sowstone_core::text::decimals;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Spacing {
    /// A linear axis that includes 0.
    Linear,
    /// A score in percent, on an axis that includes 50.
    Percent,
    Log,
}

pub(super) struct Scale {
    spacing: Spacing,
    /// The axis range; `step` is the tick spacing. On a log scale both are in powers of ten.
    ends: [f64; 2],
    step: f64,
    places: [f64; 2],
}

impl Scale {
    /// A scale that covers `values`, extended to a tick at each end. `places` has its coordinates.
    pub(super) fn new(
        values: impl Iterator<Item = f64>,
        spacing: Spacing,
        places: [f64; 2],
    ) -> Self {
        let [low, high] = match spacing {
            Spacing::Linear => extremes(values.chain([0.0])),
            Spacing::Percent => extremes(values.chain([45.0, 55.0])),
            Spacing::Log => extremes(values.filter(|&value| value > 0.0).map(libm::log10)),
        };
        let step = if spacing == Spacing::Log { 1.0 } else { tick_step(high - low) };
        // A step of 20 would have no tick at 50.
        let step = if spacing == Spacing::Percent { step.min(10.0) } else { step };
        Self {
            spacing,
            ends: [(low / step).floor() * step, (high / step).ceil() * step],
            step,
            places,
        }
    }

    /// A linear scale that spans just `numbers`, with ticks at integers.
    pub(super) fn over(numbers: &[f64], places: [f64; 2]) -> Self {
        let [low, high] = extremes(numbers.iter().copied());
        Self {
            spacing: Spacing::Linear,
            ends: [low, high],
            step: tick_step(high - low).max(1.0),
            places,
        }
    }

    /// The coordinate of `value`, clamped to the axis.
    pub(super) fn at(&self, value: f64) -> f64 {
        let value = if self.spacing == Spacing::Log {
            libm::log10(value.max(f64::MIN_POSITIVE))
        } else {
            value
        };
        let ([low, high], [from, to]) = (self.ends, self.places);
        from + (to - from) * ((value - low) / (high - low)).clamp(0.0, 1.0)
    }

    pub(super) fn ticks(&self) -> Vec<f64> {
        let [first, last] = self.ends.map(|end| decimals(end / self.step, 6));
        let ticks = (first.ceil() as i64..=last.floor() as i64).map(|tick| tick as f64 * self.step);
        if self.spacing != Spacing::Log {
            return ticks.collect();
        }
        let factors: &[f64] = if last - first <= 2.0 { &[1.0, 2.0, 5.0] } else { &[1.0] };
        let ticks =
            ticks.flat_map(|power| factors.iter().map(move |factor| factor * libm::exp10(power)));
        ticks.filter(|&tick| tick < 1.5 * libm::exp10(last)).collect()
    }

    /// Whether the tick marks an even result.
    pub(super) fn is_par(&self, tick: f64) -> bool {
        tick == if self.spacing == Spacing::Percent { 50.0 } else { 0.0 }
    }
}

/// The minimum and the maximum, moved apart if they are equal.
fn extremes(values: impl Iterator<Item = f64>) -> [f64; 2] {
    let span = values.fold(None, |span, value| {
        let [low, high]: [f64; 2] = span.unwrap_or([value; 2]);
        Some([low.min(value), high.max(value)])
    });
    let [low, high] = span.unwrap_or_default();
    [low, if high > low { high } else { low + 1.0 }]
}

/// The least of 1, 2 or 5 times a power of ten that divides `span` into eight parts or fewer.
pub(super) fn tick_step(span: f64) -> f64 {
    let power = libm::exp10(libm::log10(span / 8.0).floor());
    power
        * [1.0, 2.0, 5.0].into_iter().find(|factor| span / (factor * power) <= 8.0).unwrap_or(10.0)
}

/// A tick's label.
pub(super) fn short(number: f64) -> String {
    let units = [(1e9, "G"), (1e6, "M"), (1e3, "k")];
    let (size, unit) =
        units.into_iter().find(|&(size, _)| number.abs() >= 0.9999 * size).unwrap_or((1.0, ""));
    format!("{}{unit}", decimals(number / size, 6))
}
