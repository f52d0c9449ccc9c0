//! The optimiser of the layered networks (Kingma and Ba, "Adam: A Method for Stochastic
//! Optimization").

/// β1 and β2, the decay rates of the moving averages of the gradient and of its square.
const BETAS: [f32; 2] = [0.9, 0.999];
/// ε is large, so that a weight with rare gradients does not take huge steps.
const EPSILON: f32 = 1e-3;
/// Decoupled weight decay (as in AdamW), relative to the learning rate.
const DECAY: f32 = 0.01;
/// Keeps the moments from decaying into subnormal floats, which are slow.
const FLOOR: f32 = 1e-15;

pub(super) const LANES: usize = 32;

/// The unit in which weights are stored and stepped.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct Lanes(pub(super) [f32; LANES]);

impl Lanes {
    #[inline(always)]
    pub(super) fn add(&mut self, terms: &Self, factor: f32) {
        let terms = terms.0;
        for (sum, term) in self.0.iter_mut().zip(&terms) {
            *sum += factor * term;
        }
        end_of_lanes();
    }
}

/// Keeps the compiler from vectorising the loop around a step on [`Lanes`]. It would gather one lane of
/// each, which is several times as slow as taking the lanes side by side.
#[inline(always)]
pub(super) fn end_of_lanes() {
    std::hint::black_box(());
}

/// What the optimiser knows of some weights.
#[derive(Clone, Copy)]
pub(super) struct Moments {
    /// The gradient since the last step.
    pub(super) slopes: Lanes,
    means: Lanes,
    squares: Lanes,
}

impl Moments {
    pub(super) const FRESH: Self =
        Self { slopes: Lanes([0.0; _]), means: Lanes([0.0; _]), squares: Lanes([1.0; _]) };

    /// The numbers that last from one step to the next.
    pub(super) fn numbers(&mut self) -> impl Iterator<Item = &mut f32> {
        self.means.0.iter_mut().chain(&mut self.squares.0)
    }

    /// Takes one step, which leaves no weight larger than `largest`, and zeroes the gradient.
    #[inline(always)]
    pub(super) fn step(&mut self, weights: &mut Lanes, rate: f32, largest: f32) {
        let (slopes, mut stepped) = (std::mem::take(&mut self.slopes).0, weights.0);
        for lane in 0..LANES {
            let (slope, weight) = (slopes[lane], stepped[lane]);
            let mean = BETAS[0] * self.means.0[lane] + (1.0 - BETAS[0]) * slope + FLOOR;
            let square = BETAS[1] * self.squares.0[lane] + (1.0 - BETAS[1]) * slope * slope + FLOOR;
            let step = mean / (square.sqrt() + EPSILON) + DECAY * weight;
            (self.means.0[lane], self.squares.0[lane]) = (mean, square);
            stepped[lane] = clip(weight - rate * step, -largest, largest);
        }
        weights.0 = stepped;
    }
}

/// `f32::clamp`, in a form that takes two vector instructions.
#[inline(always)]
pub(super) fn clip(number: f32, least: f32, most: f32) -> f32 {
    let number = if number > least { number } else { least };
    if number < most { number } else { most }
}
