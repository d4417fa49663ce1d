//! The least value of a function over all unit directions, by branch and bound.
//!
//! The function is `support(n)·n − offset(n)`, where `support` gives the farthest point of a convex
//! set and `offset` is the extent of another. Any blend of support points lies in the set, so it
//! bounds the function from below over a whole patch of directions. The bounds hold whichever blend
//! is picked, so no degenerate input can make them wrong: it can only make the search longer.

use super::array::MapInline;
use carom::glam::{DMat3, DVec3};
use std::cmp::Ordering;
use std::collections::BinaryHeap;

/// The true value is from `low` to `high`, and `high` is the value in `direction`.
#[derive(Debug, Clone, Copy)]
pub struct Bracket {
    pub low: f64,
    pub high: f64,
    pub direction: DVec3,
}

/// When a search may stop.
#[derive(Debug, Clone, Copy)]
pub struct Goal {
    /// Once the bracket is this narrow,
    pub width: f64,
    /// or at or below this,
    pub floor: f64,
    /// or above this.
    pub ceiling: f64,
    /// Whether a rough answer will do. If not, a search that does not end panics.
    pub rough: bool,
}

const ROUGH_SPLITS: usize = 200;
/// Where a whole ring of directions ties, a search is slow. After this many splits it settles for a
/// bracket that is a few times wider than was asked.
const PATIENT_SPLITS: usize = 200_000;
const SETTLED_WIDTHS: f64 = 4.0;
const MAX_SPLITS: usize = 4_000_000;

impl Goal {
    pub fn within(width: f64) -> Self {
        Self { width, floor: f64::NEG_INFINITY, ceiling: f64::INFINITY, rough: false }
    }

    /// Only to learn which side of `value` the answer is on.
    pub fn side_of(value: f64, width: f64) -> Self {
        Self { width, floor: value, ceiling: value, rough: false }
    }

    fn is_met(&self, Bracket { low, high, .. }: Bracket) -> bool {
        high - low <= self.width || high <= self.floor || low > self.ceiling
    }
}

impl Bracket {
    pub fn exactly(value: f64, direction: DVec3) -> Self {
        Self { low: value, high: value, direction }
    }

    /// How far `value` is outside the bracket.
    pub fn miss(&self, value: f64) -> f64 {
        if value.is_nan() {
            f64::INFINITY
        } else {
            (self.low - value).max(value - self.high).max(0.0)
        }
    }
}

#[derive(Clone, Copy)]
struct Corner {
    direction: DVec3,
    support: DVec3,
    offset: f64,
}

/// A spherical triangle of directions. In 2D it is an arc, whose last corner is repeated.
struct Patch {
    corners: [u32; 3],
    low: f64,
}

/// The least of `constant + support·n − offset`, where `probe(n)` is `(support, offset)`.
pub fn least(
    dim: usize,
    constant: f64,
    goal: Goal,
    probe: &dyn Fn(DVec3) -> (DVec3, f64),
) -> Bracket {
    let mut best = Bracket { low: f64::NEG_INFINITY, high: f64::INFINITY, direction: DVec3::X };
    let visit = |direction: DVec3, best: &mut Bracket| {
        let (support, offset) = probe(direction);
        let value = constant + support.dot(direction) - offset;
        if value < best.high {
            (best.high, best.direction) = (value, direction);
        }
        Corner { direction, support, offset }
    };
    let axes = DVec3::AXES[..dim].iter().flat_map(|&axis| [axis, -axis]);
    let mut corners: Vec<Corner> = axes.map(|axis| visit(axis, &mut best)).collect();
    if goal.is_met(best) {
        return best;
    }

    let patch = |indices: [u32; 3], corners: &[Corner]| {
        let low = constant + lower_bound(indices.map_inline(|index| &corners[index as usize]));
        Patch { corners: indices, low }
    };
    let orthant =
        |signs: u32| [0, 1, dim as u32 - 1].map_inline(|axis| 2 * axis + (signs >> axis & 1));
    let mut patches: BinaryHeap<_> = (0..1 << dim).map(|i| patch(orthant(i), &corners)).collect();

    let mut everywhere = f64::NEG_INFINITY;
    for splits in 0..MAX_SPLITS {
        // Where a point is on a rim, a whole arc of directions ties. One point of the set bounds them all.
        if splits == PATIENT_SPLITS && corners.iter().all(|corner| corner.offset == 0.0) {
            everywhere = constant - nearest_on_chords(best.direction, &|way| probe(way).0).length();
        }
        let lowest = patches.pop().expect("a split adds two patches");
        best.low = lowest.low.max(everywhere).min(best.high);
        let settles =
            splits > PATIENT_SPLITS && best.high - best.low <= SETTLED_WIDTHS * goal.width;
        if goal.is_met(best) || settles || (goal.rough && splits == ROUGH_SPLITS) {
            return best;
        }
        let [i, j, k] = lowest.corners;
        let [a, b, c] = lowest.corners.map_inline(|index| corners[index as usize]);

        // Halving alone would only creep up on the normal of a flat face.
        let other_edge = if dim == 2 { DVec3::Z } else { c.support - a.support };
        if let Some(normal) = (b.support - a.support).cross(other_edge).try_normalize() {
            visit(normal * normal.dot(a.direction + b.direction).signum(), &mut best);
        }

        // Halving would also be slow to find a narrow face between the ends of a long edge. So in a long search,
        // every other cut is where the support point changes most.
        let seeks_kink = splits > 2 * PATIENT_SPLITS && splits % 2 == 1;
        let sides = [(a, b), (b, c), (c, a)].map_inline(|(p, q)| {
            let turn = q.direction - p.direction;
            turn.dot(if seeks_kink { q.support - p.support } else { turn })
        });
        let [i, j, k] = match sides {
            [ab, bc, ca] if ab >= bc && ab >= ca => [i, j, k],
            [_, bc, ca] if bc >= ca => [j, k, i],
            _ => [k, i, j],
        };
        let (p, q) = (corners[i as usize], corners[j as usize]);
        let edge = q.support - p.support;
        let kink = edge.dot(p.direction) / edge.dot(p.direction - q.direction);
        let share = if seeks_kink && kink > 0.0 && kink < 1.0 { kink } else { 0.5 };
        let cut = p.direction.lerp(q.direction, share).normalize();
        let middle = corners.len() as u32;
        corners.push(visit(cut, &mut best));
        for end in [i, j] {
            patches.push(patch([end, middle, if dim == 2 { middle } else { k }], &corners));
        }
    }
    panic!("the oracle got no further than {best:?} towards {goal:?}");
}

/// A point of the set that is near the origin, from ever shorter chords around its support point along `start`.
fn nearest_on_chords(start: DVec3, support: &dyn Fn(DVec3) -> DVec3) -> DVec3 {
    let nearest = |[p, q]: [DVec3; 2]| {
        p.lerp(q, (p.dot(p - q) / p.distance_squared(q).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0))
    };
    let (mut ends, mut best) = ([support(start); 2], support(start));
    for _ in 0..64 {
        let next = support(-nearest(ends).normalize_or(start));
        let [one, other] = ends.map(|end| [end, next]);
        ends = if nearest(one).length() < nearest(other).length() { one } else { other };
        best = if nearest(ends).length() < best.length() { nearest(ends) } else { best };
    }
    best
}

fn lower_bound(corners: [&Corner; 3]) -> f64 {
    // What each corner's support point proves about the three corners' directions.
    let rows = corners.map_inline(|of| {
        DVec3::from(corners.map_inline(|at| of.support.dot(at.direction) - at.offset))
    });
    let mut bound = f64::NEG_INFINITY;
    for i in 0..3 {
        let (row, step) = (rows[i], rows[(i + 1) % 3] - rows[i]);
        bound = bound.max(row.min_element());
        // The best blend of two rows makes two of the three values equal.
        for share in
            (turned(row) - row).to_array().into_iter().zip((step - turned(step)).to_array())
        {
            let share = share.0 / share.1;
            if share > 0.0 && share < 1.0 {
                bound = bound.max((row + step * share).min_element());
            }
        }
    }
    let columns = DMat3::from_cols(rows[0], rows[1], rows[2]).transpose();
    let shares = (columns.x_axis - columns.y_axis).cross(columns.x_axis - columns.z_axis);
    let shares = shares / shares.element_sum();
    if shares.is_finite() && shares.min_element() >= 0.0 {
        bound =
            bound.max((rows[0] * shares.x + rows[1] * shares.y + rows[2] * shares.z).min_element());
    }
    if bound >= 0.0 {
        return bound;
    }
    // Blends of the directions are shorter than 1, so at unit length a negative bound grows.
    let [a, b, c] = corners.map_inline(|corner| corner.direction);
    bound / ((1.0 + 2.0 * a.dot(b).min(b.dot(c)).min(c.dot(a))) / 3.0).sqrt()
}

fn turned(values: DVec3) -> DVec3 {
    DVec3::new(values.y, values.z, values.x)
}

impl Ord for Patch {
    fn cmp(&self, other: &Self) -> Ordering {
        other.low.total_cmp(&self.low)
    }
}

impl PartialOrd for Patch {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Patch {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Patch {}
