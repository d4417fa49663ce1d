//! Time of impact of a moving convex shape, by conservative advancement (Mirtich, 1996).
//!
//! Each step moves the shape up to the plane that separates it from the other. That is Newton's
//! method on a convex function, the distance, so it closes in from the near side and cannot tunnel.
//!
//! A user moves a shape to the impact and rounds its position, by up to the `position_error`. So that the
//! next sweep still does the right thing, an impact is one of four kinds:
//!
//! ```text
//!     slide            graze               hit          hit on a thin shape
//!   ●───────▶      ●───────────▶        ●────▶●█          ●───▶● │
//!   █████████          ▄▄▄▄▄                   █                 │
//!   no hit         dips in by about     stops in touch    stops one error short, or rounding
//!                  the error: no hit                      could put it on the far side
//! ```

use super::cast::{CastInput, NoHit, TimeOfImpact};
use super::dispatch::{signed_distance, warm_signed_distance};
use super::newton::{Goal, RimSolver};
use super::round_cast::round_cast;
use super::separation::{DistanceInput, Need, Separation, separation_along_axis};
use super::simplex::{Simplex, Vertex};
use super::{portal, segment};
use crate::math::tolerance::{CURVED_ERROR, NEAR_CONTACT, THIN_SHAPE, TOUCHING};
use crate::math::{MapInline, Wide, clamp, max, min};
use crate::shapes::{ConvexProxy, Core};
use core::hint::select_unpredictable;

/// A glancing touch on a curved surface gains two bits a step; all else takes a few steps.
const MAX_STEPS: usize = 64;
/// Each probe at least halves the approach of a motion that is only grazing.
const MAX_PROBES: usize = 12;

/// Moves `a` along a unit direction, from where its separation from `b` is `start`, until they
/// touch. Returns the distance travelled and the separation there. It stops early at a step below
/// `accuracy`.
pub(super) fn conservative_advancement<W: Wide>(
    a: &ConvexProxy<W>,
    direction: W,
    max_distance: f64,
    b: &ConvexProxy<W>,
    start: Separation<W>,
    accuracy: f64,
    simplex: &mut Simplex<W>,
) -> Option<(f64, Separation<W>)> {
    let magnitude = a.max_abs() + b.max_abs();
    let (tolerance, radii) = (2.0 * TOUCHING * magnitude, a.radius + b.radius);
    // Newton's method finds where a round shape meets a rim in one go.
    let rims = RimSolver::new(&a.core, &b.core, tolerance).filter(|_| {
        radii > NEAR_CONTACT * magnitude
            && !matches!((&a.core, &b.core), (Core::Point(_), _) | (_, Core::Point(_)))
    });
    let (mut travelled, mut now) = (0.0, start);
    for _ in 0..MAX_STEPS {
        if now.distance <= tolerance {
            break;
        }
        let approach = -now.normal.dot(direction);
        if approach <= 0.0 || now.distance - tolerance > approach * (max_distance - travelled) {
            return None;
        }
        if let Some(rims) = &rims
            && let Some(found) = rims.solve(
                &[],
                now.normal,
                Goal::Impact { direction, radii, max_travel: max_distance },
            )
        {
            let (found, approach) =
                (found.with_radii(a.radius, b.radius), -found.normal.dot(direction));
            let is_reached =
                approach > 0.0 && found.distance - tolerance <= approach * max_distance;
            let travelled = clamp(found.distance / approach, travelled, max_distance);
            return is_reached.then_some((travelled, Separation { distance: 0.0, ..found }));
        }
        let step = now.distance / approach;
        travelled = min(travelled + step, max_distance);
        if step <= accuracy {
            break;
        }
        let (offset, margin) = (direction * travelled, max_distance - travelled + tolerance);
        let next = if let (Core::Segment(ends), Core::Cuboid(cuboid)) = (&a.core, &b.core) {
            // A character against a box, which is most sweeps, goes straight to its closed form.
            let input = DistanceInput {
                max_distance: margin + radii,
                radii,
                need: Need::Separation,
                tolerance,
            };
            segment::to_cuboid([ends[0] + offset, ends[1] + offset], cuboid, &input)?
                .with_radii(a.radius, b.radius)
        } else {
            warm_signed_distance(&a.translated(offset), b, margin, simplex)?
        };
        // A step ends on the last separating plane, so only rounding can put the shape behind it.
        let overshot = next.normal.dot(now.normal) < -0.5;
        if overshot || next.distance <= tolerance {
            // Where sharp shapes touch, many normals fit. The last plane's is one that faces the
            // motion.
            let sharp = overshot || radii <= NEAR_CONTACT * magnitude;
            now = Separation {
                distance: 0.0,
                normal: if sharp { now.normal } else { next.normal },
                ..next
            };
            break;
        }
        now = next;
    }
    Some((travelled, now))
}

/// Casts a capsule's bounds against a box's slabs, in the box's own space, which saves a step or
/// all of them.
///
/// It may give a face that the capsule must cross, to advance from.
fn slab_lower_bound<W: Wide>(
    a: &ConvexProxy<W>,
    cast: &CastInput<W>,
    b: &ConvexProxy<W>,
    position_error: f64,
) -> Result<Separation<W>, NoHit> {
    let (&Core::Segment(ends), Core::Cuboid(cuboid)) = (&a.core, &b.core) else {
        return Err(NoHit::TooCloseToCall);
    };
    let ([from, to], way) = (
        ends.map_inline(|end| cuboid.local_point(end)),
        cuboid.rotation.inverse_apply(cast.direction),
    );
    let half = cuboid.half_extents + (to - from).abs() * 0.5 + W::splat(a.radius + b.radius);
    let (mut enter, mut leave, mut face) = (0.0, cast.length, (0.0, 0));
    for axis in 0..W::DIM {
        let (behind, per_unit) =
            ((from[axis] + to[axis]) * -0.5f64.copysign(way[axis]), 1.0 / way[axis].abs());
        let near = (behind - half[axis] - position_error) * per_unit;
        face = select_unpredictable(near > enter, (behind - half[axis], axis), face);
        enter = max(near, enter);
        leave = min((behind + half[axis] + position_error) * per_unit, leave);
    }
    let normal = cuboid.rotation.axes[face.1] * -1f64.copysign(way.dot(W::AXES[face.1])) + W::ZERO;
    match (enter <= leave, enter > 0.0) {
        (true, true) => Ok(Separation { distance: face.0, normal, point: cuboid.center }),
        (true, false) => Err(NoHit::TooCloseToCall),
        (false, _) => Err(NoHit::Miss),
    }
}

/// For cores that take long to solve, the plane at right angles to the line between their centres, if
/// it clearly separates the shapes. That is as good a start as their separation.
#[inline(always)]
fn plane_between<W: Wide>(
    a: &ConvexProxy<W>,
    b: &ConvexProxy<W>,
    position_error: f64,
) -> Option<Separation<W>> {
    let is_slow = |one: &Core<W>, other: &Core<W>| match (one, other) {
        (Core::Hull(..), _) => W::DIM == 3 || !matches!(other, Core::Point(_)),
        (Core::TruncatedCone(_), _) => !matches!(other, Core::Point(_)),
        _ => false,
    };
    if a.radius + b.radius == 0.0 || !(is_slow(&a.core, &b.core) || is_slow(&b.core, &a.core)) {
        return None;
    }
    let normal = (a.core.center() - b.core.center()).normalized()?;
    let nearest = Vertex::farthest(&a.core, &b.core, -normal);
    let plane = Separation { distance: nearest.at.dot(normal), normal, point: nearest.on_b }
        .with_radii(a.radius, b.radius);
    // A step from it is long enough for an exact solve to follow.
    (plane.distance > THIN_SHAPE * position_error).then_some(plane)
}

/// How far off a distance to this core may be, beyond rounding.
#[inline(always)]
fn solver_error<W: Wide>(core: &Core<W>) -> f64 {
    match core {
        Core::TruncatedCone(cone) => {
            (CURVED_ERROR + cone.precision) * cone.radii[0]
                + CURVED_ERROR * 0.5 * (cone.ends[1] - cone.ends[0]).max_abs()
        }
        _ if core.is_curved() => core.noise() + CURVED_ERROR * core.radius_about(core.center()),
        _ => 0.0,
    }
}

/// The first impact as `a` moves by `cast` and `b` stays still. It may be a graze.
#[inline(never)]
pub(crate) fn sweep<W: Wide>(
    a: &ConvexProxy<W>,
    cast: &CastInput<W>,
    b: &ConvexProxy<W>,
) -> Option<TimeOfImpact<W>> {
    let CastInput { direction, length, rounding } = *cast;
    let (size_a, size_b) = (a.core.max_abs() + a.radius, b.core.max_abs() + b.radius);
    let noise = solver_error(&a.core) + solver_error(&b.core) + TOUCHING * max(size_a, size_b);
    // The impact is on the shape of smaller coordinates, however large the other is.
    let start_error = rounding * min(size_a, size_b) + noise;

    let quick = match a.radius + b.radius + a.core.noise() + b.core.noise() == 0.0 {
        true => portal::cast(&a.core, cast, &b.core, start_error, TOUCHING * (size_a + size_b)),
        false => round_cast(a, cast, b),
    };
    match quick {
        Ok(impact) => return Some(impact),
        Err(NoHit::Miss) => return None,
        Err(NoHit::TooCloseToCall) => {}
    }
    let mut simplex = Simplex::EMPTY;
    let start = match slab_lower_bound(a, cast, b, start_error) {
        Ok(face) => face,
        Err(NoHit::Miss) => return None,
        Err(NoHit::TooCloseToCall) => plane_between(a, b, start_error)
            .or_else(|| warm_signed_distance(a, b, length + start_error, &mut simplex))?,
    };
    let (travelled, at) = if start.distance <= start_error {
        (0.0, start)
    } else {
        conservative_advancement(
            a,
            direction,
            length,
            b,
            start,
            start_error / THIN_SHAPE,
            &mut simplex,
        )?
    };
    let position_error = start_error + rounding * travelled;
    if cast.slides(at.normal, travelled, position_error) {
        return None;
    }
    let impact = TimeOfImpact::at(travelled, at);
    let (overlap, approach) = (min(start.distance, 0.0), -at.normal.dot(direction));
    // A path into a round shape would sink at least this deep, which settles most such hits.
    if (a.radius + b.radius + overlap) * approach * approach > THIN_SHAPE * position_error {
        return Some(impact);
    }
    ShallowImpact { a, b, cast, start, impact, position_error, noise }.resolve()
}

/// An impact that may turn out to be a graze, or to be on a thin shape.
struct ShallowImpact<'a, W: Wide> {
    a: &'a ConvexProxy<'a, W>,
    b: &'a ConvexProxy<'a, W>,
    cast: &'a CastInput<W>,
    start: Separation<W>,
    impact: TimeOfImpact<W>,
    /// The error of a position at the impact.
    position_error: f64,
    /// The part of that error that is the solver's own.
    noise: f64,
}

impl<W: Wide> ShallowImpact<'_, W> {
    fn resolve(&self) -> Option<TimeOfImpact<W>> {
        let Self { a, b, cast, start, impact, position_error, noise } = *self;
        let (moved, overlap) =
            (a.core.translated(cast.direction * impact.travelled), min(start.distance, 0.0));
        let gap_along =
            |axis: W| separation_along_axis(&moved, &b.core, axis) - (a.radius + b.radius);
        let is_thin = |axis: W| -gap_along(axis) - gap_along(-axis) <= THIN_SHAPE * position_error;

        if !is_thin(impact.normal) {
            // A round shape grazes along its tangent. For any other, look a little further on.
            let tangent = impact.normal.scaled_rejection(cast.direction).normalized();
            // Coming out on the far side of a wedge is grazing only near its tip.
            let is_near_surface = |&exit: &W| {
                let (entry, way) = (impact.normal, cast.direction);
                let tip = (entry * exit.dot(way) - exit * entry.dot(way)).normalized();
                exit.dot(entry) > -0.5
                    || tip.is_none_or(|tip| gap_along(tip) >= overlap - 3.0 * position_error)
            };
            let graze = (tangent.filter(|&normal| gap_along(normal) >= overlap - position_error))
                .or_else(|| {
                    self.grazing_normal_ahead(overlap - position_error).filter(is_near_surface)
                });
            if !graze.is_some_and(is_thin) {
                return Some(TimeOfImpact { graze, ..impact });
            }
        }
        // A shape that starts exactly on a thin one is on neither side, and counts as leaving.
        let starts_on_it = start.distance <= noise
            && (!is_thin(impact.normal) || gap_along(-impact.normal) >= overlap - noise);
        if starts_on_it { None } else { self.stop_short() }
    }

    /// Follows the motion on past the impact. If the separation levels out above `floor`, the motion
    /// grazes, and this gives the normal there.
    fn grazing_normal_ahead(&self, floor: f64) -> Option<W> {
        let TimeOfImpact { mut travelled, mut normal, .. } = self.impact;
        // A start that counts as touching may have a gap, and a smaller one further on is no rise.
        let mut distance =
            if travelled == 0.0 { self.start.distance } else { self.impact.distance };
        for _ in 0..MAX_PROBES {
            travelled += 2.0 * self.position_error / -normal.dot(self.cast.direction);
            let there = self.separation_at(travelled).filter(|there| there.distance >= floor)?;
            if there.distance > distance + self.position_error * 0.25
                || self.cast.slides(there.normal, travelled, self.position_error)
            {
                return Some(there.normal);
            }
            (normal, distance) = (there.normal, there.distance);
        }
        None
    }

    /// The impact, set back until the shapes are one error apart.
    fn stop_short(&self) -> Option<TimeOfImpact<W>> {
        let Self { a, b, cast, start, impact, position_error, .. } = *self;
        if impact.travelled == 0.0 {
            // So near, the normal is mostly rounding. Only a path that really gets there is a hit.
            return conservative_advancement(
                a,
                cast.direction,
                cast.length + position_error,
                b,
                start,
                0.0,
                &mut { Simplex::EMPTY },
            )
            .map(|_| impact);
        }
        let short_by = |back: f64| {
            let travelled = max(impact.travelled - back, 0.0);
            Some((travelled, self.separation_at(travelled)?))
        };
        let (mut short, mut there) = short_by(position_error / -impact.normal.dot(cast.direction))?;
        if there.distance > 2.0 * position_error {
            // It came in past a tip, where the gap opens faster than along the normal.
            (short, there) =
                short_by((impact.travelled - short) * position_error / there.distance)?;
        }
        Some(TimeOfImpact::at(short, Separation { normal: impact.normal, ..there }))
    }

    fn separation_at(&self, travelled: f64) -> Option<Separation<W>> {
        signed_distance(&self.a.translated(self.cast.direction * travelled), self.b, f64::INFINITY)
    }
}

/// The time of impact on a half-space, from the separation at the `start`. `magnitude` is the
/// shape's largest coordinate.
pub(crate) fn sweep_to_plane<W: Wide>(
    start: Separation<W>,
    magnitude: f64,
    cast: &CastInput<W>,
) -> Option<TimeOfImpact<W>> {
    let (approach, position_error) = (-start.normal.dot(cast.direction), cast.rounding * magnitude);
    let rounding = TOUCHING * (magnitude + cast.length);
    if approach <= 0.0 || start.distance > max(approach * cast.length + rounding, position_error) {
        return None;
    }
    let travelled = if start.distance <= position_error {
        0.0
    } else {
        min(start.distance / approach, cast.length)
    };
    let point = start.point + cast.direction.scaled_rejection(start.normal) * travelled;
    let impact = TimeOfImpact::at(
        travelled,
        Separation { point, distance: start.distance - approach * travelled, ..start },
    );
    (!cast.slides(start.normal, travelled, position_error)).then_some(impact)
}
