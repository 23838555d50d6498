//! The U-turn checks of NUTS, without recursion and for eight trees at once.
//!
//! A trajectory grows like a binary counter. Level k holds at most one finished stretch of 2ᵏ
//! points. A new point is a stretch of one; while its level is taken, it is joined to the stretch
//! there, the join is checked, and the result is carried up. The checks are Betancourt's (2017,
//! "A conceptual introduction to Hamiltonian Monte Carlo"), on the joined stretch and on each half
//! with the nearest point of the other.

use credible_core::{LaneMask, Lanes};
use credible_math::Vector;

use super::leapfrog::{copy_lanes, set_lanes};

/// One coordinate of the momenta of a stretch, in the order of integration.
#[derive(Clone, Copy, Debug, Default)]
struct Stretch {
    first: Lanes,
    last: Lanes,
    sum: Lanes,
}

/// One coordinate of the stretch that is being carried up. Its last momentum is the current one.
#[derive(Clone, Copy, Debug, Default)]
struct Carried {
    first: Lanes,
    sum: Lanes,
}

#[derive(Clone, Debug, Default)]
struct Level {
    /// Empty at level 0, and until the level is first reached.
    stretch: Vec<Stretch>,
    taken: LaneMask,
    /// The lanes whose stretch here is the whole trajectory before the current doubling.
    trunk: LaneMask,
}

/// What a new point did to each lane's tree.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Growth {
    /// A doubling is complete, with no U-turn inside its new half.
    pub(super) doubled: LaneMask,
    /// Some stretch makes a U-turn.
    pub(super) turned: LaneMask,
}

/// The finished stretches of a trajectory in each lane.
#[derive(Clone, Debug)]
pub(super) struct Tree {
    /// The stretch of level 0, which is one momentum.
    single: Vec<Lanes>,
    carried: Vec<Carried>,
    levels: Vec<Level>,
}

impl Tree {
    pub(super) fn new(dimension: usize) -> Self {
        Self {
            single: vec![Lanes::ZERO; dimension],
            carried: vec![Carried::default(); dimension],
            levels: vec![Level::default()],
        }
    }

    /// Makes the tree of each of `lanes` one point with this momentum.
    #[inline(always)]
    pub(super) fn plant<V: Vector>(&mut self, momentum: &[Lanes], lanes: LaneMask) {
        for level in &mut self.levels {
            level.taken = level.taken & !lanes;
            level.trunk = level.trunk & !lanes;
        }
        let ground = &mut self.levels[0];
        ground.taken = ground.taken | lanes;
        ground.trunk = ground.trunk | lanes;
        copy_lanes::<V>(&mut self.single, momentum, lanes);
    }

    /// Adds a point with this `momentum` in each of `lanes`. A lane of `reversing` that completes
    /// a doubling will go on from the trajectory's other end, and gets that end's momentum.
    #[inline(always)]
    pub(super) fn grow<V: Vector>(
        &mut self,
        momentum: &mut [Lanes],
        lanes: LaneMask,
        reversing: LaneMask,
    ) -> Growth {
        let mut growth = Growth::default();
        let mut arriving = lanes;
        let mut height = 0;
        while arriving.any() {
            if height == self.levels.len() {
                self.add_level();
            }
            let level = &mut self.levels[height];
            let (joining, staying) = (arriving & level.taken, arriving & !level.taken);
            let mut turned = LaneMask::NONE;
            if height == 0 {
                if joining.any() {
                    turned = join_points::<V>(&self.single, momentum, &mut self.carried);
                }
                if staying.any() {
                    copy_lanes::<V>(&mut self.single, momentum, staying);
                }
            } else {
                if staying.any() {
                    let reversed = staying & growth.doubled & reversing;
                    let stretch = &mut level.stretch;
                    keep::<V>(stretch, &self.carried, momentum, staying, reversed);
                }
                if joining.any() {
                    turned = join::<V>(&level.stretch, momentum, &mut self.carried);
                }
            }
            let completed = joining & level.trunk;
            level.taken = (level.taken | staying) & !joining;
            level.trunk = (level.trunk & !completed) | (staying & growth.doubled);
            growth.doubled = growth.doubled | completed;
            growth.turned = growth.turned | (joining & turned);
            arriving = joining & !turned;
            height += 1;
        }
        growth
    }

    #[cold]
    fn add_level(&mut self) {
        self.levels.push(Level {
            stretch: vec![Stretch::default(); self.single.len()],
            ..Level::default()
        });
    }
}

/// Stores the carried stretch in `lanes`, back to front in those that are `reversed`.
#[inline(always)]
fn keep<V: Vector>(
    stretch: &mut [Stretch],
    carried: &[Carried],
    momentum: &mut [Lanes],
    lanes: LaneMask,
    reversed: LaneMask,
) {
    for ((slot, carried), momentum) in stretch.iter_mut().zip(carried).zip(momentum) {
        let (first, last) = (V::load(&carried.first), V::load(momentum));
        let leading = V::blend(reversed, first, last);
        set_lanes(&mut slot.first, V::blend(reversed, last, first), lanes);
        set_lanes(&mut slot.last, leading, lanes);
        set_lanes(&mut slot.sum, V::load(&carried.sum), lanes);
        *momentum = leading.store();
    }
}

/// Joins two points into the carried stretch, and returns the lanes where it turns.
#[inline(always)]
fn join_points<V: Vector>(earlier: &[Lanes], later: &[Lanes], carried: &mut [Carried]) -> LaneMask {
    let mut ends = Ends::<V>::new();
    for ((first, last), carried) in earlier.iter().zip(later).zip(carried) {
        let (first, last) = (V::load(first), V::load(last));
        let sum = first + last;
        ends.add(first, last, sum);
        (carried.first, carried.sum) = (first.store(), sum.store());
    }
    ends.turned()
}

/// Joins `earlier` to the front of the carried stretch, and returns the lanes where it turns.
#[inline(always)]
fn join<V: Vector>(earlier: &[Stretch], momentum: &[Lanes], carried: &mut [Carried]) -> LaneMask {
    let [mut whole, mut front, mut back] = [Ends::<V>::new(); 3];
    for ((earlier, last), later) in earlier.iter().zip(momentum).zip(carried) {
        let (first, last) = (V::load(&earlier.first), V::load(last));
        let (before_seam, after_seam) = (V::load(&earlier.last), V::load(&later.first));
        let (earlier_sum, later_sum) = (V::load(&earlier.sum), V::load(&later.sum));
        let sum = earlier_sum + later_sum;
        whole.add(first, last, sum);
        front.add(first, after_seam, earlier_sum + after_seam);
        back.add(before_seam, last, before_seam + later_sum);
        (later.first, later.sum) = (first.store(), sum.store());
    }
    whole.turned() | front.turned() | back.turned()
}

/// The inner products of a stretch's summed momentum with the momenta at its ends.
#[derive(Clone, Copy)]
struct Ends<V>(V, V);

impl<V: Vector> Ends<V> {
    #[inline(always)]
    fn new() -> Self {
        Self(V::from(0.0), V::from(0.0))
    }

    #[inline(always)]
    fn add(&mut self, first: V, last: V, sum: V) {
        *self = Self(first.mul_add(sum, self.0), last.mul_add(sum, self.1));
    }

    #[inline(always)]
    fn turned(self) -> LaneMask {
        !(self.0.greater_than(0.0).mask() & self.1.greater_than(0.0).mask())
    }
}
