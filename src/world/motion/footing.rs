//! What a character can stand on.
//!
//! That is any surface within the slope limit. It is also a steep part of a step: the edge, which a round foot meets
//! at a steep angle, a face that leans back, or the side of a log or a ridge. Rays look for the top of the step and for its
//! base. Those do not depend on how far the character has moved in one frame, so neither does what it can climb.

use super::character::Character;
use super::mover::CastHit;
use crate::math::tolerance::{MIN_FOOTHOLD_SINE, SAME_HIT_COSINE};
use crate::math::{Wide, max, min};
use crate::queries::convex::RayOutput;
use crate::shapes::RayInput;

/// A face that leans is followed to its top and to its base in so many samples.
const SAMPLES: u32 = 4;

/// A crest is looked for up to this many times as far ahead as it may be high.
const MAX_RUN: f64 = 64.0;

/// Staying on is easier than getting on, or rounding could put a character on and off a bevel in turn. The number is
/// how far behind an edge its top is looked for, in probes, and how much too high a step may be.
#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Mount = 1,
    Stay = 2,
}

/// Walkable ground near a hit.
struct Level<W> {
    /// Above the hit.
    height: f64,
    normal: W,
}

impl<W: Wide> Character<'_, '_, W> {
    pub fn is_walkable(&self, normal: W) -> bool {
        normal.dot(self.up) >= self.slope_cos
    }

    /// The height of `point` above the feet, when the shape is at `offset`.
    pub fn above_feet(&self, point: W, offset: W) -> f64 {
        (point - self.mover.center - offset).dot(self.up) + self.leg
    }

    /// The level direction into the surface of `hit`.
    pub fn inward(&self, hit: &CastHit<W>) -> Option<W> {
        (self.up * hit.normal.dot(self.up) - hit.normal).normalized()
    }

    /// The walkable ground below `from`, if that is the first thing there.
    #[inline(never)]
    pub fn ray_down(&self, from: W, max_distance: f64) -> Option<RayOutput<W>> {
        let (_, hit) = self.mover.cast_ray(&RayInput::new(from, -self.up, max_distance), 0.0)?;
        (hit.distance > 0.0 && self.is_walkable(hit.normal)).then_some(hit)
    }

    /// The normal of the surface that the shape stands on at `offset`, if it can stand on what it has come down on.
    #[inline(never)]
    pub fn footing(&self, hit: &CastHit<W>, offset: W, purpose: Purpose) -> Option<W> {
        if self.is_walkable(hit.normal) {
            return Some(hit.normal);
        }
        let is_low = hit.normal.dot(self.up) > MIN_FOOTHOLD_SINE
            && self.above_feet(hit.point, offset) <= self.step_height;
        let inward = self.inward(hit).filter(|_| is_low)?;
        let highest =
            self.step_height + max(self.mover.probe, self.mover.skin) * f64::from(purpose as u8);
        let mut bases = self.depths_of_base(hit, -inward, highest);
        match self.top_of_edge(hit, inward, purpose).or_else(|| self.top_of_face(hit, inward)) {
            Some(top) => {
                bases.any(|base| base + max(top.height, 0.0) <= highest).then_some(top.normal)
            }
            None => self.has_crest(hit, inward, highest - bases.reduce(min)?).then_some(self.up),
        }
    }

    /// Whether the face of a hit ends or flattens within `rise`, and so is not the foot of a steep slope.
    fn has_crest(&self, hit: &CastHit<W>, inward: W, rise: f64) -> bool {
        let spare = 2.0 * self.mover.probe;
        let run = min(rise * self.slope_cos / self.slope_sin, MAX_RUN * rise) + 2.0 * spare;
        let over = RayInput::new(hit.point + self.up * rise - inward * spare, inward, run);
        self.mover.cast_ray(&over, 0.0).is_none_or(|(_, top)| self.is_walkable(top.normal))
    }

    /// The ground just behind a hit.
    fn top_of_edge(&self, hit: &CastHit<W>, inward: W, purpose: Purpose) -> Option<Level<W>> {
        let probe = self.mover.probe;
        (1..=purpose as u8).map(|count| f64::from(count) * probe).find_map(|depth| {
            // Look over the edge, and then down at what is behind it.
            let over = hit.point + self.up * (2.0 * depth);
            let top = self.ray_down(over + inward * depth, 4.0 * depth)?;
            let look = RayInput::new(over - inward * probe, inward, probe + depth);
            self.mover
                .cast_ray(&look, 0.0)
                .is_none()
                .then_some(Level { height: 0.0, normal: top.normal })
        })
    }

    /// The first ground up the face of a hit, if that is within a step.
    fn top_of_face(&self, hit: &CastHit<W>, inward: W) -> Option<Level<W>> {
        let (run, spare) =
            (hit.normal.dot(self.up) / -hit.normal.dot(inward), 2.0 * self.mover.probe);
        (1..=SAMPLES)
            .map(|sample| self.step_height * f64::from(sample) / f64::from(SAMPLES))
            .find_map(|rise| {
                let ahead = rise * run;
                let above = hit.point + inward * ahead + self.up * (rise + spare);
                // On tilted ground, the top may fall away.
                let top = self.ray_down(above, rise + 2.0 * spare + ahead)?;
                Some(Level { height: rise + spare - top.distance, normal: top.normal })
            })
    }

    /// How far below a hit the ground is at some places in front of it, where that is no more than `most`. There may be
    /// a narrow gap between.
    fn depths_of_base(&self, hit: &CastHit<W>, outward: W, most: f64) -> impl Iterator<Item = f64> {
        let (spare, reach) =
            (2.0 * self.mover.probe, self.mover.extent(outward) + self.mover.extent(-outward));
        let reach = max(self.step_height, reach * 0.75);
        (0..=SAMPLES).filter_map(move |sample| {
            let aside = spare + reach * f64::from(sample) / f64::from(SAMPLES);
            Some(
                self.ray_down(hit.point + outward * aside + self.up * spare, most + spare)?
                    .distance
                    - spare,
            )
        })
    }

    /// The ground as the user sees it: with the normal of a step's top and not of its edge, and with its point under
    /// the middle of a flat foot.
    #[inline(never)]
    pub fn as_reported(&self, ground: CastHit<W>, feet: W) -> CastHit<W> {
        let spare = 2.0 * self.mover.probe;
        if ground.normal.dot(self.up) < SAME_HIT_COSINE {
            let behind = |inward: W| {
                self.ray_down(
                    ground.point + inward * self.mover.probe + self.up * spare,
                    2.0 * spare,
                )
            };
            let top = self.inward(&ground).and_then(behind).map(|top| top.normal);
            CastHit {
                normal: top
                    .filter(|top| top.dot(ground.normal) < SAME_HIT_COSINE)
                    .unwrap_or(ground.normal),
                ..ground
            }
        } else if (feet - ground.point).max_abs() > spare {
            let under = self
                .mover
                .cast_ray(&RayInput::new(feet + self.up * spare, -self.up, 2.0 * spare), 0.0);
            let is_on = |(slot, hit): &(u32, RayOutput<W>)| {
                *slot == ground.slot && (hit.distance - spare).abs() <= self.mover.slop
            };
            CastHit {
                point: if under.as_ref().is_some_and(is_on) { feet } else { ground.point },
                ..ground
            }
        } else {
            ground
        }
    }
}
