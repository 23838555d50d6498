//! Taking a leapfrog step in smaller parts where the posterior curves too sharply for it
//! (the idea of WALNUTS, arXiv 2506.18746).
//!
//! A step over which the energy varies too much is taken again in 2, 4, 8… parts, until it varies
//! little enough. That must be reversible: from the new point backwards, each smaller number of
//! parts must fail too, or the trajectory ends there. Each part is one evaluation, like a whole step
//! of the other lanes, so none of them waits.

use credible_core::{LANES, LaneMask, Lanes};
use credible_math::Vector;

use super::flight::Flight;
use super::leapfrog::{Point, copy_lanes, set_lanes};

/// How much the energy may vary over a step.
const TOLERANCE: f64 = 3.0;

/// One pass over a step, in 2^`halvings` parts.
#[derive(Clone, Copy, Debug, Default)]
struct Pass {
    halvings: usize,
    parts_left: usize,
    /// Whether this is the check from the step's far end.
    backwards: bool,
    lowest_energy: f64,
    highest_energy: f64,
}

/// What became of the lanes' steps in one evaluation. The other lanes are still under way.
#[derive(Clone, Copy, Debug)]
pub(super) struct Arrivals {
    /// The front is the trajectory's next point.
    pub(super) arrived: LaneMask,
    /// The step would not be taken in the same way backwards.
    pub(super) irreversible: LaneMask,
    /// In how many parts the steps that arrived were taken.
    pub(super) parts: Lanes,
}

/// The steps that are being taken in parts.
#[derive(Clone, Debug)]
pub(super) struct Halving {
    /// The most halvings of a step. The last is accepted however much the energy varies.
    pub(super) most: usize,
    /// The energy where each lane's pass began: at the front, unless the lane is busy.
    pub(super) energy: Lanes,
    origin: Point,
    momentum: Vec<Lanes>,
    busy: LaneMask,
    passes: [Pass; LANES],
    /// The stride of a busy lane's whole step, and the parts that it turned out to need.
    stride: Lanes,
    parts: Lanes,
}

impl Halving {
    pub(super) fn new(point: &Point) -> Self {
        Self {
            most: 0,
            energy: Lanes::ZERO,
            origin: point.clone(),
            momentum: vec![Lanes::ZERO; point.position.len()],
            busy: LaneMask::NONE,
            passes: Default::default(),
            stride: Lanes::ZERO,
            parts: Lanes::ONE,
        }
    }

    /// Call it before each leapfrog step.
    #[inline(always)]
    pub(super) fn prepare<V: Vector>(&mut self, flight: &Flight) {
        if self.most > 0 {
            self.remember::<V>(flight, !self.busy);
        }
    }

    /// Judges the leapfrog step that has ended at this `energy`. For the lanes that have arrived,
    /// [`energy`](Self::energy) is then that of the front.
    #[inline(always)]
    pub(super) fn review<V: Vector>(&mut self, flight: &mut Flight, energy: V) -> Arrivals {
        let change = (energy - V::load(&self.energy)).abs();
        // No smaller step gets past a point where the density is zero.
        let rough = change.greater_than(TOLERANCE).mask() & change.less_than(f64::INFINITY).mask();
        let rough = match self.most {
            0 => LaneMask::NONE,
            _ => flight.lanes & rough & !self.busy,
        };
        let mut arrivals = Arrivals {
            arrived: flight.lanes & !rough & !self.busy,
            irreversible: LaneMask::NONE,
            parts: Lanes::ONE,
        };
        set_lanes(&mut self.energy, energy, arrivals.arrived);
        if (rough | self.busy).any() {
            let (far_end, again) = self.plan(flight, &energy.store(), rough, &mut arrivals);
            if far_end.any() {
                self.remember::<V>(flight, far_end);
            }
            if again.any() {
                flight.front.copy_lanes::<V>(&self.origin, again);
                copy_lanes::<V>(&mut flight.momentum, &self.momentum, again);
            }
        }
        arrivals
    }

    #[inline(always)]
    fn remember<V: Vector>(&mut self, flight: &Flight, lanes: LaneMask) {
        self.origin.copy_lanes::<V>(&flight.front, lanes);
        copy_lanes::<V>(&mut self.momentum, &flight.momentum, lanes);
    }

    /// Decides how the busy and the newly `rough` lanes go on. Returns those whose front becomes
    /// the origin, and those that go back to the origin.
    fn plan(
        &mut self,
        flight: &mut Flight,
        energy: &Lanes,
        rough: LaneMask,
        arrivals: &mut Arrivals,
    ) -> (LaneMask, LaneMask) {
        let (mut far_end, mut again) = (LaneMask::NONE, rough);
        for lane in self.busy.lanes() {
            let (pass, only) = (&mut self.passes[lane], LaneMask::only(lane));
            pass.parts_left -= 1;
            pass.lowest_energy = pass.lowest_energy.min(energy[lane]);
            pass.highest_energy = pass.highest_energy.max(energy[lane]);
            let (halvings, backwards, complete) =
                (pass.halvings, pass.backwards, pass.parts_left == 0);
            let failed =
                pass.highest_energy - pass.lowest_energy > TOLERANCE && halvings < self.most;
            if !energy[lane].is_finite() && !backwards {
                self.energy[lane] = energy[lane];
                arrivals.arrived = arrivals.arrived | only;
            } else if !energy[lane].is_finite() || (backwards && complete && !failed) {
                arrivals.irreversible = arrivals.irreversible | only;
            } else if failed {
                again = again | only;
                match (backwards, halvings) {
                    (false, _) => self.begin(flight, lane, halvings + 1, false),
                    (true, 1..) => self.begin(flight, lane, halvings - 1, true),
                    (true, 0) => {
                        flight.stride[lane] = self.stride[lane];
                        arrivals.parts[lane] = self.parts[lane];
                        arrivals.arrived = arrivals.arrived | only;
                    }
                }
            } else if complete {
                far_end = far_end | only;
                (self.energy[lane], self.parts[lane]) = (energy[lane], f64::from(1 << halvings));
                self.begin(flight, lane, halvings - 1, true);
            }
        }
        for lane in rough.lanes() {
            self.stride[lane] = flight.stride[lane];
            self.begin(flight, lane, 1, false);
        }
        self.busy = (self.busy | rough) & !(arrivals.arrived | arrivals.irreversible);
        (far_end, again)
    }

    fn begin(&mut self, flight: &mut Flight, lane: usize, halvings: usize, backwards: bool) {
        let part = self.stride[lane] / f64::from(1 << halvings);
        flight.stride[lane] = if backwards { -part } else { part };
        self.passes[lane] = Pass {
            halvings,
            parts_left: 1 << halvings,
            backwards,
            lowest_energy: self.energy[lane],
            highest_energy: self.energy[lane],
        };
    }
}
