//! Collide and slide (Fauerby, 2003): sweep, stop at the hit, clip the rest of the motion to the
//! surface, and repeat.

use super::hit::Hits;
use super::mover::{CastHit, MIN_GAP, Mover};
use crate::math::tolerance::{GRAZING_SINE, SAME_HIT_COSINE};
use crate::math::{Wide, max};
use crate::world::planes::{PlaneConstraint, solve_planes};
use smallvec::SmallVec;

/// The most sweeps in one move. A corner takes three or four.
const MAX_SWEEPS: usize = 16;

/// The most height that a ramp gives for each unit of the move. A steeper one slows the move.
const MAX_RISE: f64 = 2.0;

/// Where a move has got to, and what it has met.
#[derive(Clone)]
pub(super) struct Path<W> {
    pub offset: W,
    pub hits: Hits<CastHit<W>>,
}

impl<W: Wide> Path<W> {
    pub fn starting_at(offset: W) -> Self {
        Self { offset, hits: Hits::new() }
    }

    /// Records a hit, unless its surface is recorded already.
    pub fn note(&mut self, hit: &CastHit<W>) {
        let same =
            |old: &CastHit<W>| old.slot == hit.slot && old.normal.dot(hit.normal) > SAME_HIT_COSINE;
        if !self.hits.iter().any(same) {
            self.hits.push(*hit);
        }
    }
}

/// What a move does about a surface that it hits.
pub(super) enum Response<W> {
    /// Slides along it.
    Deflect,
    /// Slides along it without rising or sinking, other than with the ramp that it is on.
    SlideLevel {
        up: W,
    },
    /// Keeps its heading and rises with it.
    Climb {
        up: W,
    },
    Stop,
}

/// Why a move ended.
#[derive(Clone, Copy)]
pub(super) enum Ending<W> {
    /// All of the motion was spent, perhaps after turning aside.
    Arrived { turned: bool },
    /// The surfaces, of which this was the last, let it go no farther.
    Held(CastHit<W>),
}

impl<W: Wide> Mover<'_, W> {
    /// Moves by as much of `desired_motion` as the surfaces on the way allow.
    ///
    /// It is held once they leave it no more than the fraction `least_speed` of its speed. Each
    /// turn clips the original motion again, so the shape never goes backward and cannot jitter in
    /// a corner.
    pub(super) fn collide_and_slide(
        &self,
        path: &mut Path<W>,
        desired_motion: W,
        least_speed: f64,
        respond: &dyn Fn(&CastHit<W>, W) -> Response<W>,
    ) -> Ending<W> {
        let mut walls = SmallVec::<[PlaneConstraint<W>; MAX_SWEEPS]>::new();
        // Each is the rise for a unit of motion, as a gradient, and the way up.
        let mut ramps = SmallVec::<[(W, W); MAX_SWEEPS]>::new();
        let (mut left, mut heading, mut turned) = (1.0, desired_motion, false);
        let mut ending = Ending::Arrived { turned };
        for _ in 0..MAX_SWEEPS {
            let (gradient, up) = ramps.iter().fold((W::ZERO, W::ZERO), |steepest, &ramp| {
                if ramp.0.dot(heading) > steepest.0.dot(heading) { ramp } else { steepest }
            });
            let rise = gradient.dot(heading);
            let slowing = max(rise / (heading.length() * MAX_RISE), 1.0);
            let motion = (heading + up * rise) * (left / slowing);
            let Some(hit) = self.cast(path.offset, motion) else {
                path.offset += motion;
                return Ending::Arrived { turned };
            };
            path.offset += motion * hit.fraction;
            path.note(&hit);
            left *= 1.0 - hit.fraction;
            ending = Ending::Held(hit);
            if hit.fraction > 0.0 {
                walls.clear();
                ramps.clear();
            } else if -hit.normal.dot(motion) < motion.length() * GRAZING_SINE {
                // Turning cannot help, as the last digits of a curved surface's normal are noise.
                path.offset += hit.normal * (self.skin * MIN_GAP);
            }

            let normal = hit.normal;
            let wall = match respond(&hit, path.offset) {
                Response::Stop => break,
                Response::Deflect => Some(normal),
                Response::SlideLevel { up } => {
                    (normal + (gradient - up) * normal.dot(up)).normalized()
                }
                Response::Climb { up } => {
                    ramps.push((up - normal / normal.dot(up), up));
                    None
                }
            };
            turned |= wall.is_some();
            if let Some(normal) = wall {
                walls.push(PlaneConstraint { normal, offset: 0.0 });
            }
            heading = solve_planes(desired_motion, &walls).unwrap_or(W::ZERO);
            if heading.length() <= desired_motion.length() * max(least_speed, GRAZING_SINE) {
                break;
            }
        }
        ending
    }
}
