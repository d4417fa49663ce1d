//! The ways into a solid that no pair of pieces shows, found by trying out the whole shapes.

use super::pair::{ConvexPair, HALVINGS};
use super::path::RigidMotion;
use crate::math::tolerance::{GRAZE_ERRORS, ROTATION_GRAZE, SLIDING_SINE, THIN_SHAPE};
use crate::math::{Wide, max, min};
use crate::queries::composite::manifold::Grouping;
use crate::queries::composite::solid::{buried_piece, holds_deeply};
use crate::queries::convex::{Separation, TimeOfImpact};
use crate::queries::dispatch;
use crate::queries::with_parts::WithParts;
use crate::shapes::ShapeView;
use core::iter::{once, successors};

/// The fraction of an overlap by which a shape moves to find out whether it is going deeper.
const TRIAL_MOVE: f64 = 1.0 / 256.0;

/// A moving shape `a`, in its own space, and a still shape `b`.
pub(super) struct WholeShapes<'a, W: Wide> {
    pub a: &'a ShapeView<'a, W>,
    pub path: &'a RigidMotion<W>,
    pub b: &'a ShapeView<'a, W>,
    /// The relative error of a user's position.
    pub rounding: f64,
}

impl<W: Wide> WholeShapes<'_, W> {
    pub fn separation(&self, time: f64, max_distance: f64) -> Option<WithParts<Separation<W>>> {
        dispatch::signed_distance(&self.a.transformed(&self.path.at(time)), self.b, max_distance)
    }

    /// About the least move that takes the moving shape out of all its contacts at the start.
    pub fn lift(&self) -> W {
        let (start, mut lift) = (self.a.transformed(&self.path.from), W::ZERO);
        dispatch::manifolds(&start, self.b, 0.0, Grouping::ByPatch, &mut |found| {
            let missing = -found.value.deepest().distance - lift.dot(found.value.normal);
            if missing > 0.0 && missing.is_finite() {
                lift += found.value.normal * missing;
            }
        });
        lift
    }

    /// Whether shapes that overlap by `depth` go deeper at once. Deep inside a solid, no facet would be hit.
    pub fn sinks(&self, depth: f64) -> bool {
        let (path, max_radius, trial) =
            (self.path, self.a.radius_about(W::ZERO), depth * TRIAL_MOVE);
        let scaled_radius = max_radius * path.largest_scale();
        let speed =
            path.motion().length() + scaled_radius * path.angle + max_radius * path.growth().abs();
        let least = max(
            trial * SLIDING_SINE,
            (path.from.translation.max_abs() + scaled_radius) * self.rounding,
        );
        trial > least && self.is_below(-depth - least, min(trial / speed, 1.0))
    }

    /// A thin shape that enters a solid right at a vertex only grazes each facet there. It is then inside at the
    /// `end`, or hits the far side from within.
    pub fn entry_at_vertex(&self, end: f64) -> Option<WithParts<TimeOfImpact<W>>> {
        let is_buried = |time: f64, errors: f64| {
            let moved = self.a.transformed(&self.path.at(time));
            let depth = errors * self.rounding * moved.bounds().max_abs();
            is_inside(&moved, self.b, depth) || is_inside(self.b, &moved, depth)
        };
        let earlier = times_before(end).take_while(|&time| is_buried(time, 0.0));
        let late = once(end).chain(earlier).find(|&time| is_buried(time, THIN_SHAPE))?;
        let [time, _] = entry_between(late, &|time| {
            dispatch::intersects(&self.a.transformed(&self.path.at(time)), self.b)
        });
        // Right at a vertex, any normal fits.
        self.impact(time, max(time - ROTATION_GRAZE, 0.0))
    }

    /// A piece that starts on a facet, with no thickness or flush with it, counts as leaving it even for the inside of
    /// a solid. This looks for a time up to the `end` at which the distance is less than the `start`'s.
    pub fn entry_from_contact(&self, start: f64, end: f64) -> Option<WithParts<TimeOfImpact<W>>> {
        let ConvexPair { speed, slack, noise, .. } =
            ConvexPair::new(*self.a, self.path, *self.b, self.rounding);
        let graze = GRAZE_ERRORS * slack;
        let halves = successors(Some(0.25 * end), |time| Some(0.5 * time)).take(HALVINGS);
        let times = once(end)
            .chain(times_before(end))
            .chain(halves)
            .take_while(|time| time * speed > graze);
        let late = times.filter(|&time| self.is_below(start - graze, time)).last()?;
        let [time, _] = entry_between(late, &|time| self.is_below(start - noise, time));
        // By the `late` time, the nearest face may be the one that it would leave by.
        let [_, just_inside] = entry_between(late, &|time| self.is_below(start - graze, time));
        self.impact(if time * speed <= graze { 0.0 } else { time }, just_inside)
    }

    fn is_below(&self, distance: f64, time: f64) -> bool {
        self.separation(time, 0.0).is_some_and(|at| at.value.distance < distance)
    }

    /// The impact at `time`, with the normal that the shapes have at `normal_time`.
    fn impact(&self, time: f64, normal_time: f64) -> Option<WithParts<TimeOfImpact<W>>> {
        let WithParts { value, parts } = self.separation(time, f64::INFINITY)?;
        let normal = self.separation(normal_time, f64::INFINITY)?.value.normal;
        Some(WithParts { value: TimeOfImpact { normal, ..TimeOfImpact::at(time, value) }, parts })
    }
}

/// Times from just before `end` back to half of it. A hit from within may stop so near to the far side that only an
/// earlier place is clearly inside.
fn times_before(end: f64) -> impl Iterator<Item = f64> {
    let shares = successors(Some(SLIDING_SINE), |share| Some(8.0 * share));
    shares.take_while(|&share| share < 1.0).map(move |share| end * (1.0 - share))
}

/// By bisection, the times just before and just after the shape enters, which it has by the `late` one.
fn entry_between(mut late: f64, has_entered: &dyn Fn(f64) -> bool) -> [f64; 2] {
    let mut early = 0.0;
    for _ in 0..HALVINGS {
        let middle = f64::midpoint(early, late);
        *(if has_entered(middle) { &mut late } else { &mut early }) = middle;
    }
    [early, late]
}

/// Whether a point of a piece of `shape` is `depth` inside a solid.
fn is_inside<W: Wide>(shape: &ShapeView<W>, solid: &ShapeView<W>, depth: f64) -> bool {
    buried_piece(shape, solid, &|point| holds_deeply(solid, point, depth)).is_some()
}
