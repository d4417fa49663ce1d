//! Collide and slide (Fauerby, 2003): sweep, stop at the hit, clip the rest of the motion to the
//! surface, and repeat.

use super::hit::Hits;
use super::mover::{CastHit, MIN_GAP, Mover};
use crate::math::planes::{PlaneConstraint, solve_planes};
use crate::math::tolerance::GRAZING_SINE;
use crate::math::{Wide, max};
use crate::shapes::ShapeView;
use core::f64::consts::FRAC_1_SQRT_2;
use smallvec::SmallVec;

/// The most sweeps in one move. A corner takes three or four.
const MAX_SWEEPS: usize = 16;

/// The most height that a ramp gives for each unit of the move. A steeper one slows the move.
const MAX_RISE: f64 = 2.0;

/// A hit is compared with this many before it, which keeps the work linear for a shape that starts in a crowd.
const MAX_RECALLED: usize = 256;

/// A move that a wall leaves less than this fraction of its speed has met it head on.
const HEAD_ON: f64 = 0.05;

/// A corner falls away by at least this sine to each side.
const CORNER_SINE: f64 = 0.2;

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
    #[inline(never)]
    pub fn note(&mut self, hit: &CastHit<W>) {
        if !self.hits.iter().rev().take(MAX_RECALLED).any(|old| old.is_same_surface(hit)) {
            self.hits.push(*hit);
        }
    }

    pub fn note_all(&mut self, hits: &[CastHit<W>]) {
        hits.iter().for_each(|hit| self.note(hit));
    }
}

/// What a move does about a surface that it hits.
#[derive(Clone, Copy)]
pub(super) enum Response<W> {
    /// Slides along it.
    Deflect,
    /// Slides along it without rising or sinking, other than with the ramp that it is on.
    SlideLevel { up: W },
    /// Keeps its heading, and rises with a floor or ducks under a ceiling.
    Follow { up: W },
    /// Stops on it, as on a surface with this normal.
    Stand(W),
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
    #[inline(never)]
    pub(super) fn collide_and_slide(
        &self,
        path: &mut Path<W>,
        mut desired_motion: W,
        least_speed: f64,
        respond: &dyn Fn(&CastHit<W>, W) -> Response<W>,
    ) -> Ending<W> {
        let mut walls = SmallVec::<[PlaneConstraint<W>; MAX_SWEEPS]>::new();
        let mut ramps = Ramps { up: W::ZERO, all: SmallVec::new() };
        let (mut left, mut heading, mut turned) = (1.0, desired_motion, false);
        let (mut ending, mut has_veered) = (Ending::Arrived { turned }, false);
        for _ in 0..MAX_SWEEPS {
            let gradient = ramps.gradient_along(heading);
            let rise = gradient.dot(heading);
            let slowing = max(rise.abs() / (heading.length() * MAX_RISE), 1.0);
            let motion = (heading + ramps.up * rise) * (left / slowing);
            let Some(mut hit) = self.cast(path.offset, motion) else {
                path.offset += motion;
                return Ending::Arrived { turned };
            };
            path.offset += motion * hit.fraction;
            left *= 1.0 - hit.fraction;
            let normal = hit.normal;
            if hit.fraction > 0.0 {
                walls.clear();
                ramps.all.clear();
            } else if -normal.dot(motion) < motion.length() * GRAZING_SINE {
                // Turning cannot help, as the last digits of a curved surface's normal are noise.
                path.offset += normal * (self.play() * MIN_GAP);
            }

            let (response, known) = (respond(&hit, path.offset), walls.len());
            let mut add_wall = |normal: W| {
                walls.extend(
                    normal
                        .normalized()
                        .filter(|_| walls.len() < MAX_SWEEPS)
                        .map(PlaneConstraint::through_origin),
                )
            };
            match response {
                Response::Stand(surface) => hit.normal = surface,
                Response::Deflect => add_wall(normal),
                Response::SlideLevel { up } => add_wall(normal + (gradient - up) * normal.dot(up)),
                Response::Follow { up } => ramps.add(normal, up, &mut add_wall),
            }
            path.note(&hit);
            (ending, turned) = (Ending::Held(hit), turned || walls.len() > known);
            heading = solve_planes(desired_motion, &walls).unwrap_or(W::ZERO);
            match response {
                Response::Stand(_) => break,
                Response::SlideLevel { up }
                    if walls.len() == 1
                        && !has_veered
                        && heading.length() < desired_motion.length() * HEAD_ON =>
                {
                    if let Some(way) = self.way_round(&hit, path.offset, heading, up) {
                        desired_motion = way * (desired_motion.length() * FRAC_1_SQRT_2);
                        (heading, has_veered) = (desired_motion, true);
                    }
                }
                _ => {}
            }
            if heading.length() <= desired_motion.length() * max(least_speed, GRAZING_SINE) {
                break;
            }
        }
        ending
    }

    /// The level direction in which to slide off a hit, if it is on a convex corner. `drift` is what is left of the motion.
    #[inline(never)]
    fn way_round(&self, hit: &CastHit<W>, offset: W, drift: W, up: W) -> Option<W> {
        let is_clear = |aside: W| {
            self.deepest_of(
                &ShapeView::point(hit.point + aside * self.probe),
                self.probe * CORNER_SINE,
            )
            .is_none()
        };
        let axes = if up == W::ZERO && W::IS_3D {
            &[W::AXES[1], W::AXES[0], W::AXES[W::DIM - 1]][..]
        } else {
            &[up]
        };
        let tangent = |axis: &W| match W::IS_2D {
            true => (up == W::ZERO).then(|| hit.normal.perp()),
            false => axis.cross(hit.normal).normalized(),
        };
        let way = axes.iter().filter_map(tangent).find(|&way| is_clear(way) && is_clear(-way))?;
        let lean = match drift.dot(way) {
            lean if lean.abs() > self.slop * GRAZING_SINE => lean,
            _ => (self.center + offset - hit.point).dot(way),
        };
        Some(way * 1f64.copysign(lean))
    }
}

/// The floors and ceilings that a level move keeps to.
struct Ramps<W> {
    up: W,
    /// Each one's rise for a unit of motion, as a gradient, and whether it is a floor.
    all: SmallVec<[(W, bool); MAX_SWEEPS]>,
}

impl<W: Wide> Ramps<W> {
    /// Where a floor and a ceiling close in, they make a wall.
    fn add(&mut self, normal: W, up: W, add_wall: &mut dyn FnMut(W)) {
        let (gradient, is_floor) = (up - normal / normal.dot(up), normal.dot(up) > 0.0);
        for &(other, _) in self.all.iter().filter(|other| other.1 != is_floor) {
            add_wall(if is_floor { other - gradient } else { gradient - other });
        }
        self.up = up;
        self.all.push((gradient, is_floor));
    }

    /// The gradient of the floor that rises most along `heading`, or else of the ceiling that falls most; or zero.
    fn gradient_along(&self, heading: W) -> W {
        let steepest = |floors: bool, way: W| {
            let of_kind = self.all.iter().filter(|ramp| ramp.1 == floors);
            of_kind.fold(
                W::ZERO,
                |most, ramp| if ramp.0.dot(way) > most.dot(way) { ramp.0 } else { most },
            )
        };
        Some(steepest(true, heading))
            .filter(|&floor| floor != W::ZERO)
            .unwrap_or_else(|| steepest(false, -heading))
    }
}
