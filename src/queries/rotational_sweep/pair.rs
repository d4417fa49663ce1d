//! The first hit between two convex pieces, by conservative advancement (Mirtich, 1996).

use super::path::RigidMotion;
use super::step::Approach;
use crate::math::tolerance::{ROTATION_GRAZE, SUPPORT_ULPS, TOUCHING};
use crate::math::{MapInline, Wide, max, min};
use crate::queries::convex::{Separation, TimeOfImpact};
use crate::queries::dispatch;
use crate::shapes::{ConvexProxy, Core, Plane, ShapeView};

/// The slowest case, rolling in touch through half a turn, takes a few thousand steps.
const MAX_STEPS: usize = 1 << 15;
/// Enough halvings to find a time to `f64`'s precision.
pub(super) const HALVINGS: usize = 52;

/// A moving piece `a`, in its own space, and a still piece `b`. Each is convex or a half-space.
pub(super) struct ConvexPair<'a, W: Wide> {
    a: ShapeView<'a, W>,
    b: ShapeView<'a, W>,
    path: &'a RigidMotion<W>,
    /// A bound on how fast the separation changes near contact.
    pub speed: f64,
    /// For each piece, a bound on the fourth derivative of its height above a plane of the other.
    derivative_bounds: [f64; 2],
    /// The error of a separation.
    pub noise: f64,
    /// How much deeper a graze may go.
    pub slack: f64,
}

#[derive(Clone, Copy)]
struct Sample<W> {
    time: f64,
    separation: Separation<W>,
}

impl<W: Wide> Sample<W> {
    fn impact(self) -> TimeOfImpact<W> {
        TimeOfImpact::at(self.time, self.separation)
    }
}

impl<'a, W: Wide> ConvexPair<'a, W> {
    /// `rounding` is the relative error of a user's position.
    pub fn new(
        a: ShapeView<'a, W>,
        path: &'a RigidMotion<W>,
        b: ShapeView<'a, W>,
        rounding: f64,
    ) -> Self {
        let (scale, growth, motion) =
            (path.largest_scale(), path.growth().abs(), path.motion().length());
        // Each piece's greatest distance from the pivot, and how fast that changes. An impact is
        // within both.
        let max_radii =
            [a.radius_about(W::ZERO) * scale, b.radius_about(path.from.translation) + motion];
        let drifts = [a.radius_about(W::ZERO) * growth, motion];
        let max_radius = min(max_radii[0], max_radii[1]);
        let errors = |view: &ShapeView<W>| match view {
            ShapeView::Convex(proxy) => proxy.core.noise() + proxy.max_abs() * TOUCHING,
            _ => view.center().max_abs() * TOUCHING,
        };
        let magnitude = path.from.translation.max_abs() + motion + max_radius;
        let noise = errors(&a) * scale + errors(&b) + magnitude * TOUCHING;
        let speed = motion + max_radius * (path.angle + growth / max(scale, f64::MIN_POSITIVE));
        let cubed = path.angle * path.angle * path.angle;
        let derivative_bounds = [0, 1]
            .map_inline(|piece| (max_radii[piece] * path.angle + 4.0 * drifts[piece]) * cubed);
        let slack = max_radius * ROTATION_GRAZE
            + magnitude * rounding
            + noise
            + 3.0 * min(noise, 4.0 * magnitude * TOUCHING);
        Self { a, b, path, speed, derivative_bounds, noise, slack }
    }

    /// The time of impact, up to `until`, in the result's `travelled`.
    pub fn first_hit(&self, until: f64) -> Option<TimeOfImpact<W>> {
        let start = self.sample(0.0)?;
        if let (ShapeView::HalfSpace(plane), ShapeView::HalfSpace(_)) = (self.a, self.b) {
            let tilts = self.path.spin(start.separation.normal).max_abs() > TOUCHING;
            let a = ShapeView::Convex(ConvexProxy::sharp(Core::Point(plane.point)));
            // The least tilt makes the overlap infinite, and an infinite one gets no deeper.
            return match start.separation.distance.is_finite() {
                false => None,
                true if tilts => Some(start.impact()),
                true => Self::new(a, self.path, self.b, 0.0).first_hit(until),
            };
        }
        let starts_clear = start.separation.distance > self.slack;
        let level = if starts_clear { 0.0 } else { start.separation.distance };
        let floor = level - self.noise * if starts_clear { 1.0 / SUPPORT_ULPS } else { 1.0 };
        let is_no_deeper = |at: Sample<W>| at.separation.distance >= floor;
        let (mut now, mut step, mut no_deeper, mut sided) = (start, until, start, start);
        for _ in 0..MAX_STEPS {
            let room = now.separation.distance - (level - 2.0 * self.slack);
            step = self.safe_step(now, min(step * 4.0, until - now.time), room);
            let may_arrive = until == 1.0 && now.separation.distance > level + self.slack;
            now = self.sample(if step >= until - now.time { until } else { now.time + step })?;

            if self.has_crossed(sided, now) {
                // Stop short, so that the next sweep knows which side it is on.
                let short =
                    |at: Sample<W>| self.separation_on_side_of(sided, at.time) > self.slack / 2.0;
                let stop = self.last_where(sided, now, short);
                if stop.separation.distance <= self.slack || stop.time == sided.time {
                    return Some(stop.impact());
                }
                // It has crossed the plane well to the side of the other piece.
                (now, no_deeper, sided) = (stop, stop, stop);
                step *= 0.125;
                continue;
            }
            let has_arrived = now.time == until && may_arrive;
            if now.separation.distance < level - self.slack || has_arrived && !is_no_deeper(now) {
                let touch = self.last_where(no_deeper, now, is_no_deeper);
                let at_once = !starts_clear && touch.time * self.speed <= 4.0 * self.slack;
                return Some(facing_like(now, if at_once { start } else { touch }));
            }
            if now.time == until {
                return (has_arrived && now.separation.distance <= level + self.noise)
                    .then(|| now.impact());
            }
            if step == 0.0 {
                break;
            }
            no_deeper = if is_no_deeper(now) { now } else { no_deeper };
            sided = if self.has_a_side(now) { now } else { sided };
        }
        // Stopping early is safe, and going on unchecked is not.
        Some(now.impact())
    }

    /// The first time, up to `until`, at which the pieces touch.
    pub fn first_touch(&self, until: f64) -> Option<TimeOfImpact<W>> {
        let start = self.sample(0.0).filter(|start| start.separation.distance <= self.slack);
        start.map(Sample::impact).or_else(|| self.first_hit(until))
    }

    fn sample(&self, time: f64) -> Option<Sample<W>> {
        let found = dispatch::signed_distance(
            &self.a.transformed(&self.path.at(time)),
            &self.b,
            f64::INFINITY,
        )?;
        Some(Sample { time, separation: found.value })
    }

    fn safe_step(&self, from: Sample<W>, trial: f64, room: f64) -> f64 {
        let (Sample { time, separation }, [ours, theirs]) = (from, self.derivative_bounds);
        let step = match &self.a {
            ShapeView::Convex(a) => {
                Approach::Shape(a, separation.normal).safe_step(self.path, time, trial, room, ours)
            }
            _ => 0.0,
        };
        let (ShapeView::Convex(b), true) = (&self.b, step < trial) else { return step };
        // A long piece soon sweeps through a still plane, but never through one that moves with it.
        let normal = self.path.at(time).rotation.inverse_apply(-separation.normal);
        let plane = match self.a {
            ShapeView::Convex(a) => Plane { point: a.support(normal), normal },
            ShapeView::HalfSpace(plane) => plane,
            _ => return step,
        };
        max(step, Approach::Plane(&plane, b).safe_step(self.path, time, trial, room, theirs))
    }

    /// How far `a` is beyond `b` along `normal`.
    fn separation_along_axis(&self, time: f64, normal: W) -> f64 {
        match (self.a.transformed(&self.path.at(time)), self.b) {
            (ShapeView::Convex(a), ShapeView::Convex(b)) => {
                (a.support(-normal) - b.support(normal)).dot(normal)
            }
            _ => f64::NEG_INFINITY,
        }
    }

    /// A sample's normal at a later time, if it turns with `a`.
    fn turned_normal(&self, sample: Sample<W>, time: f64) -> W {
        let own = self.path.at(sample.time).rotation.inverse_apply(sample.separation.normal);
        self.path.at(time).rotation.apply(own)
    }

    /// How far `a` is on the side of `b` that it was on in `sample`. The plane between them may be either's.
    fn separation_on_side_of(&self, sample: Sample<W>, time: f64) -> f64 {
        max(
            self.separation_along_axis(time, sample.separation.normal),
            self.separation_along_axis(time, self.turned_normal(sample, time)),
        )
    }

    /// Whether the normal's sign means anything: it does not for a point on a segment.
    fn has_a_side(&self, at: Sample<W>) -> bool {
        at.separation.distance > self.noise
            || self.separation_along_axis(at.time, -at.separation.normal)
                < at.separation.distance - self.noise
    }

    /// Whether pieces that are too thin to overlap deeply have changed sides.
    fn has_crossed(&self, before: Sample<W>, after: Sample<W>) -> bool {
        let normals = [before.separation.normal, self.turned_normal(before, after.time)];
        let has_flipped = |&normal: &W| {
            normal.dot(after.separation.normal) < -0.5
                && self.separation_along_axis(after.time, normal) >= -4.0 * self.slack
        };
        normals.iter().any(has_flipped) && self.has_a_side(before) && self.has_a_side(after)
    }

    /// By bisection, the last sample from `early` to `late` that `holds`; else `early`.
    fn last_where(
        &self,
        mut early: Sample<W>,
        late: Sample<W>,
        holds: impl Fn(Sample<W>) -> bool,
    ) -> Sample<W> {
        let mut late = late.time;
        for _ in 0..HALVINGS {
            let middle = (early.time + late) / 2.0;
            match self.sample(middle) {
                _ if (late - early.time) * self.speed <= self.noise => break,
                Some(sample) if holds(sample) => early = sample,
                _ => late = middle,
            }
        }
        early
    }
}

/// Where sharp shapes just touch, many normals fit. This takes one that faces the motion, from the
/// `deeper` sample if it must.
fn facing_like<W: Wide>(deeper: Sample<W>, touch: Sample<W>) -> TimeOfImpact<W> {
    let agrees = touch.separation.normal.dot(deeper.separation.normal) > 0.9;
    TimeOfImpact {
        normal: if agrees { touch.separation.normal } else { deeper.separation.normal },
        ..touch.impact()
    }
}
