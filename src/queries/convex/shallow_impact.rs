//! Impacts that are within rounding of being none.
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

use super::advancement::conservative_advancement;
use super::cast::{CastInput, TimeOfImpact};
use super::dispatch::signed_distance;
use super::refine::edge_direction;
use super::separation::{Separation, separation_along_axis};
use super::simplex::Simplex;
use crate::math::tolerance::{
    CLEAR_CUT, NEAR_CONTACT, SLIDING_SINE, SUPPORT_ULPS, THIN_SHAPE, TOUCHING,
};
use crate::math::{Wide, max, min};
use crate::shapes::{ConvexProxy, Core};

/// Each probe at least halves the approach of a motion that is only grazing.
const MAX_PROBES: usize = 12;
const MAX_BISECTIONS: usize = 52;

/// An impact that may turn out to be a graze, or to be on a thin shape.
pub(super) struct ShallowImpact<'a, W: Wide> {
    pub a: &'a ConvexProxy<'a, W>,
    pub b: &'a ConvexProxy<'a, W>,
    pub cast: &'a CastInput<W>,
    pub start: Separation<W>,
    pub impact: TimeOfImpact<W>,
    /// The error of a position at the impact.
    pub position_error: f64,
    /// The part of that error that is the solver's own.
    pub noise: f64,
}

impl<W: Wide> ShallowImpact<'_, W> {
    pub fn resolve(&self) -> Option<TimeOfImpact<W>> {
        let Self { a, b, cast, start, impact, position_error, noise } = *self;
        let (moved, overlap) =
            (a.core.translated(cast.direction * impact.travelled), min(start.distance, 0.0));
        let gap_along =
            |axis: W| separation_along_axis(&moved, &b.core, axis) - (a.radius + b.radius);
        let thin = THIN_SHAPE * self.likely_error();
        let is_thin = |axis: W| -gap_along(axis) - gap_along(-axis) <= thin;

        if !is_thin(impact.normal) {
            // A round shape grazes along its tangent. For any other, look a little further on.
            let tangent = impact.normal.scaled_rejection(cast.direction).normalized();
            // Coming out on the far side of a wedge is grazing only near its tip.
            let is_near_surface = |&exit: &W| {
                let (entry, way) = (impact.normal, cast.direction);
                let tip = (entry * exit.dot(way) - exit * entry.dot(way)).normalized();
                exit.dot(entry) > -0.5
                    || tip.is_none_or(|tip| gap_along(tip) >= overlap - 3.0 * self.likely_error())
            };
            let graze = (tangent.filter(|&normal| gap_along(normal) >= overlap - position_error))
                .or_else(|| self.grazing_normal_ahead(overlap).filter(is_near_surface));
            if !graze.is_some_and(is_thin) {
                return Some(TimeOfImpact { graze, ..impact });
            }
        }
        // A shape that starts exactly on a thin one is on neither side, and counts as leaving.
        let starts_on_it = start.distance <= noise
            && (!is_thin(impact.normal) || gap_along(-impact.normal) >= overlap - noise);
        if starts_on_it { None } else { self.stop_short() }
    }

    /// A user's shape is seldom as far off as it may be, and its noise does not add up as rounding does.
    fn likely_error(&self) -> f64 {
        let noise = self.a.core.noise() + self.b.core.noise();
        self.position_error - noise * (1.0 - 1.0 / SUPPORT_ULPS)
    }

    /// Follows the motion on past the impact. If the separation levels out near `overlap`, the motion
    /// grazes, and this gives the normal there.
    fn grazing_normal_ahead(&self, overlap: f64) -> Option<W> {
        let error = self.likely_error();
        let floor = overlap - error;

        let TimeOfImpact { mut travelled, mut normal, .. } = self.impact;

        // A start that counts as touching may have a gap, and a smaller one further on is no rise.
        let mut distance =
            if travelled == 0.0 { self.start.distance } else { self.impact.distance };
        for _ in 0..MAX_PROBES {
            travelled += 2.0 * error / -normal.dot(self.cast.direction);
            let there = self.separation_at(travelled)?;
            if there.distance < floor {
                return self.sliding_normal_beyond_doubt(travelled, &there, floor);
            }
            // Noise may turn a normal slightly into the motion, or make a distance seem to rise.
            let has_risen = there.distance > distance + error * 0.25
                && -there.normal.dot(self.cast.direction) <= SLIDING_SINE;
            if has_risen || self.cast.slides(there.normal, travelled, self.position_error) {
                return Some(there.normal);
            }
            (normal, distance) = (there.normal, there.distance);
        }
        None
    }

    /// Very near to touching, a solver may miss the axis of two edges that are nearly parallel, and so give too great a
    /// depth. If that axis keeps the shapes apart, it shows a little further on.
    fn sliding_normal_beyond_doubt(
        &self,
        travelled: f64,
        there: &Separation<W>,
        floor: f64,
    ) -> Option<W> {
        let magnitude = self.a.max_abs() + self.b.max_abs();
        let doubt = NEAR_CONTACT * magnitude;
        if floor <= -doubt || there.distance <= -doubt {
            return None;
        }
        let moved = self.a.core.translated(self.cast.direction * self.impact.travelled);
        let slides_along = |&normal: &W| {
            let gap = separation_along_axis(&moved, &self.b.core, normal)
                - (self.a.radius + self.b.radius);
            gap >= floor - CLEAR_CUT * magnitude && -normal.dot(self.cast.direction) <= SLIDING_SINE
        };
        let beyond =
            self.separation_at(travelled + doubt / -there.normal.dot(self.cast.direction))?;
        // If they have parted by then, the motion may still pass over one of them.
        let over_edge = |(core, outward): (&Core<W>, W)| {
            edge_direction(core, outward)?
                .cross(self.cast.direction)
                .facing(there.normal)
                .normalized()
        };
        let sides = [(&self.a.core, -there.normal), (&self.b.core, there.normal)];
        let normals = [beyond.normal].into_iter().chain(sides.into_iter().filter_map(over_edge));
        normals.filter(|_| beyond.distance >= floor).find(slides_along)
    }

    /// The impact, set back until the shapes are one error apart.
    fn stop_short(&self) -> Option<TimeOfImpact<W>> {
        let Self { a, b, cast, start, impact, position_error, .. } = *self;
        // So near, the normal is mostly rounding. Only a path that really gets there is a hit.
        let approach = -impact.normal.dot(cast.direction);
        let arrival = match impact.travelled {
            0.0 => (max(start.distance, 0.0) + position_error) / approach,
            travelled => travelled,
        };
        if start.distance <= THIN_SHAPE * position_error
            && self.separation_at(arrival).is_some_and(|there| {
                // The distance is convex in time, so once it rises it never falls.
                let has_passed = impact.travelled > 0.0 && there.normal.dot(cast.direction) > 0.0;
                there.distance > THIN_SHAPE * position_error
                    && (approach <= SLIDING_SINE || has_passed)
            })
        {
            return None;
        }
        if impact.travelled == 0.0 {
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
        // Any nearer, the next sweep's solver would take the shapes for touching.
        let position_error = position_error + 3.0 * TOUCHING * max(a.max_abs(), b.max_abs());
        let farthest = position_error / -impact.normal.dot(cast.direction);
        let mut back = farthest;
        let ((mut short, mut there), mut step) = (short_by(back)?, back);
        // Past a tip the gap opens faster than along the normal, so the place is found by bisection.
        for _ in 0..MAX_BISECTIONS {
            if there.distance <= 2.0 * position_error {
                break;
            }
            step *= 0.5;
            let nearer = short_by(back - step)?;
            if nearer.1.distance >= position_error {
                (back, (short, there)) = (back - step, nearer);
            }
        }
        // Beside a tip, only the tip's own normal has a gap to slide along.
        let normal = if back < 0.5 * farthest { there.normal } else { impact.normal };
        Some(TimeOfImpact::at(short, Separation { normal, ..there }))
    }

    fn separation_at(&self, travelled: f64) -> Option<Separation<W>> {
        signed_distance(&self.a.translated(self.cast.direction * travelled), self.b, f64::INFINITY)
    }
}
