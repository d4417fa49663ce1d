//! The character controller: walking, stepping, jumping, falling and snapping to the ground, on top
//! of collide and slide.

use super::collide_and_slide::{Ending, Path, Response};
use super::mover::{CastHit, Mover};
use crate::math::tolerance::{MIN_FOOTHOLD_SINE, SLOPE_ROUNDING, UP_ROUNDING};
use crate::math::{Wide, clamp, max, min, sqrt};
use crate::shapes::RayInput;
use core::cell::OnceCell;

/// The default step height and snap distance, as a fraction of the height.
const STEP_FRACTION: f64 = 0.25;

/// Ground within this fraction of the width is underfoot, if snapping reaches as far.
const UNDERFOOT: f64 = 1.0 / 32.0;

/// The steepest limit, in radians, short of making walls walkable.
const STEEPEST: f64 = 1.56;

/// How far behind an edge its top is looked for, in skins. Staying on is easier than getting on, or
/// rounding could put a character on and off a bevel in turn.
const TO_MOUNT: &[f64] = &[1.0];
const TO_STAY: &[f64] = &[1.0, 2.0];

/// A walk is cut into strides of half the width, each of which can take a step; so many at most.
const MAX_STRIDES: f64 = 16.0;

/// A step is taken only if it gains this fraction of the stride.
const MIN_GAIN: f64 = 1e-3;

/// A [`Slide`](super::Slide) in `f64`.
pub(super) struct SlideConfig<W> {
    pub up: W,
    pub max_slope: f64,
    pub step_height: Option<f64>,
    pub snap_distance: Option<f64>,
}

pub(super) struct SlideOutcome<W> {
    pub path: Path<W>,
    pub ground: Option<CastHit<W>>,
    pub hit_ceiling: bool,
}

struct Character<'a, W: Wide> {
    mover: Mover<'a, W>,
    /// A unit vector; or zero, which makes every surface a wall.
    up: W,
    /// The sine and cosine of the steepest slope that can be stood on.
    slope_sin: f64,
    slope_cos: f64,
    /// How far the feet are below the middle.
    leg: f64,
    step_height: f64,
    snap_distance: f64,
    /// The part of the motion that is at right angles to `up`.
    walk: W,
}

#[inline(never)]
pub(super) fn slide<W: Wide>(
    mut mover: Mover<'_, W>,
    motion: W,
    config: &SlideConfig<W>,
) -> SlideOutcome<W> {
    let up = config.up.normalized().unwrap_or(W::ZERO);
    let start = mover.depenetrate(up);

    let stray = motion.length() * UP_ROUNDING;
    let rise = Some(motion.dot(up)).filter(|rise| rise.abs() > stray).unwrap_or(0.0);
    let walk = motion - up * motion.dot(up);
    let walk = if walk.length() > stray { walk } else { W::ZERO };

    let slope_cos = libm::cos(clamp(config.max_slope, 0.0, STEEPEST) + SLOPE_ROUNDING);
    let slope_sin = sqrt(1.0 - slope_cos * slope_cos);
    let leg = mover.extent(-up);
    let height = leg + mover.extent(up);
    let length = |given: f64| clamp(given, 0.0, f64::from(f32::MAX));
    let step_height = config.step_height.map_or(height * STEP_FRACTION, length);
    // By default, a run down the steepest slope keeps to it.
    let descent = min(walk.length() * slope_sin / slope_cos, height);
    let snap_distance =
        config.snap_distance.map_or(max(max(step_height, height * STEP_FRACTION), descent), length);
    let character =
        Character { mover, up, slope_sin, slope_cos, leg, step_height, snap_distance, walk };
    character.make_move(start, rise)
}

impl<W: Wide> Character<'_, W> {
    fn make_move(&self, start: W, rise: f64) -> SlideOutcome<W> {
        let mut path = Path::starting_at(start);
        let motion = self.walk + self.up * rise;
        // The whole motion is cast first, since its vertical and level parts might hit what it
        // misses.
        let first = self.mover.cast(start, motion);
        path.offset += motion * first.map_or(1.0, |hit| hit.fraction);

        let (mut ground, mut climbed) = (None, 0.0);
        if let Some(first) = first {
            path.note(&first);
            let left = 1.0 - first.fraction;
            if rise > 0.0 {
                self.mover.collide_and_slide(&mut path, self.up * (rise * left), 0.0, &|_, _| {
                    Response::Deflect
                });
            }
            let before = path.offset;
            self.walk(&mut path, self.walk * left, rise <= 0.0);
            climbed = max((path.offset - before).dot(self.up), 0.0);
            if rise < 0.0 {
                ground = self.fall(&mut path, -rise * left);
            }
        }

        if rise > 0.0 {
            let stays = |ground: &CastHit<W>| {
                ground.normal.dot(motion) <= motion.length() * SLOPE_ROUNDING
                    && self.is_walkable(ground.normal)
            };
            ground = self.ground_at(path.offset).filter(stays);
        } else if ground.is_none() {
            ground = self.snap(&mut path, start, climbed);
        }
        // A move that slips back past its start is undone, or the character would jitter in place.
        if rise < 0.0
            && ground.is_some()
            && (path.offset - start).dot(self.walk) < 0.0
            && let Some(footing) = self.ground_at(start)
        {
            (path.offset, ground) = (start, Some(footing));
        }
        ground.inspect(|ground| path.note(ground));
        let hit_ceiling = path.hits.iter().any(|hit| self.is_walkable(-hit.normal));
        SlideOutcome { path, ground, hit_ceiling }
    }

    fn is_walkable(&self, normal: W) -> bool {
        normal.dot(self.up) >= self.slope_cos
    }

    /// The height of `point` above the feet, when the shape is at `offset`.
    fn above_feet(&self, point: W, offset: W) -> f64 {
        (point - self.mover.center - offset).dot(self.up) + self.leg
    }

    /// How far below `from` there is walkable ground, if that is the first thing there.
    fn ray_down(&self, from: W, max_distance: f64) -> Option<f64> {
        let hit =
            self.mover.obstacles.cast_ray(&RayInput::new(from, -self.up, max_distance))?.1.value;
        (hit.distance > 0.0 && self.is_walkable(hit.normal)).then_some(hit.distance)
    }

    /// The level direction into the surface of `hit`.
    fn inward(&self, hit: &CastHit<W>) -> Option<W> {
        (self.up * hit.normal.dot(self.up) - hit.normal).normalized()
    }

    /// Whether the shape can stand at `offset` on what it has come down on.
    ///
    /// A round foot meets the edge of a step at a steep angle, and must not slip off it for that.
    /// The step's top is looked for at each of `depths`, in skins, behind the edge.
    fn supports(&self, hit: &CastHit<W>, offset: W, depths: &[f64]) -> bool {
        if self.is_walkable(hit.normal) {
            return true;
        }
        let skin = self.mover.skin;
        let is_low_edge = hit.normal.dot(self.up) > MIN_FOOTHOLD_SINE
            && self.above_feet(hit.point, offset) <= self.step_height;
        let Some(inward) = self.inward(hit).filter(|_| is_low_edge) else { return false };
        let has_top = depths.iter().map(|depth| depth * skin).any(|depth| {
            // Look over the edge, and then down at what is behind it.
            let over = hit.point + self.up * (2.0 * depth);
            let look = RayInput::new(over - inward * skin, inward, skin + depth);
            self.mover.obstacles.cast_ray(&look).is_none()
                && self.ray_down(over + inward * depth, 4.0 * depth).is_some()
        });
        // At the top of a cliff it does slip off, unless it is walking on to it.
        let floor = self.leg + self.step_height + 2.0 * skin;
        has_top
            && (self.walk.dot(inward) > 0.0
                || self.ray_down(self.mover.center + offset, floor).is_some())
    }

    /// Falls by `distance`, sliding down what is steep, and returns the ground if it lands.
    fn fall(&self, path: &mut Path<W>, distance: f64) -> Option<CastHit<W>> {
        let first_touch = OnceCell::new();
        let respond = |hit: &CastHit<W>, offset: W| {
            first_touch.get_or_init(|| offset);
            if self.supports(hit, offset, TO_STAY) { Response::Stop } else { Response::Deflect }
        };
        // The crease between two steep slopes is ground too, if it is level enough itself.
        let ending =
            self.mover.collide_and_slide(path, -self.up * distance, self.slope_sin, &respond);
        let Ending::Held(ground) = ending else { return None };
        // Where a steep face is nearly in line with the ground, a tiny gap makes a long slip, which
        // would undo each step along the crease.
        if let Some(&before) = first_touch.get()
            && self.is_walkable(ground.normal)
            && (before - path.offset).dot(ground.normal) <= self.mover.skin
        {
            path.offset = before;
        }
        Some(ground)
    }

    fn underfoot(&self) -> f64 {
        max(min(self.mover.width * UNDERFOOT, self.snap_distance), self.mover.skin)
    }

    fn ground_at(&self, offset: W) -> Option<CastHit<W>> {
        self.fall(&mut Path::starting_at(offset), self.underfoot())
    }

    /// Comes down on ground that is near, if the move began on the ground at `start`.
    fn snap(&self, path: &mut Path<W>, start: W, climbed: f64) -> Option<CastHit<W>> {
        // A ramp flings the shape past its crest, so what was climbed can be given back.
        let max_distance =
            if self.snap_distance > 0.0 { self.snap_distance + climbed } else { 0.0 };
        let max_distance = max(max_distance, self.underfoot());
        let hit = self.mover.cast(path.offset, -self.up * max_distance)?;
        let drop = max_distance * hit.fraction;
        let landing = path.offset - self.up * drop;
        let is_near = drop <= self.underfoot();
        if self.supports(&hit, landing, TO_STAY) && (is_near || self.ground_at(start).is_some()) {
            path.offset = landing;
            return Some(hit);
        }
        if is_near { self.ground_at(path.offset) } else { None }
    }

    fn walk(&self, path: &mut Path<W>, walk: W, may_step: bool) {
        if walk == W::ZERO {
            return;
        }
        let may_step = may_step && self.step_height > 0.0 && self.up != W::ZERO;
        let strides = libm::ceil(walk.length() / (self.mover.width / 2.0));
        let strides = if may_step { clamp(strides, 1.0, MAX_STRIDES) } else { 1.0 };
        let (stride, start) = (walk / strides, path.offset);
        for _ in 0..strides as u32 {
            let (from, known) = (path.offset, path.hits.len());
            if self.stride(path, stride) || !may_step {
                continue;
            }
            let to_beat = (path.offset - from).dot(stride) + stride.length_squared() * MIN_GAIN;
            let is_better = |step: &Path<W>| (step.offset - from).dot(stride) > to_beat;
            // Under a low ceiling, only a step of no more than the height that is needed fits.
            let step = self.step(from, stride, self.step_height).filter(is_better).or_else(|| {
                let mut heights = path.hits.iter().filter_map(|hit| self.top_of(hit, from));
                self.step(from, stride, heights.next_back()?).filter(is_better)
            });
            if let Some(step) = step
                && self.ground_at(from).or_else(|| self.ground_at(start)).is_some()
            {
                path.offset = step.offset;
                path.hits.truncate(known);
                step.hits.iter().for_each(|hit| path.note(hit));
            }
        }
    }

    /// Moves along the ground, and says whether nothing turned it aside.
    fn stride(&self, path: &mut Path<W>, stride: W) -> bool {
        let up = self.up;
        let respond = |hit: &CastHit<W>, _| {
            if self.is_walkable(hit.normal) {
                Response::Climb { up }
            } else {
                Response::SlideLevel { up }
            }
        };
        matches!(
            self.mover.collide_and_slide(path, stride, 0.0, &respond),
            Ending::Arrived { turned: false }
        )
    }

    /// The lift that would clear the wall of `hit` from `offset`, if it is no more than a step.
    fn top_of(&self, hit: &CastHit<W>, offset: W) -> Option<f64> {
        let inward = self.inward(hit).filter(|_| !self.is_walkable(hit.normal))?;
        let lift = self.step_height - self.above_feet(hit.point, offset);
        let above = hit.point + inward * self.mover.skin + self.up * lift;
        let top = self.ray_down(above, lift + self.mover.skin)?;
        Some(self.step_height - top + self.mover.skin)
    }

    /// Goes up by `lift`, along by `stride` and down again, unless that ends on no foothold.
    fn step(&self, from: W, stride: W, lift: f64) -> Option<Path<W>> {
        let lift = self.up * lift;
        let room = self.mover.cast(from, lift).map_or(1.0, |hit| hit.fraction);
        let mut path = Path::starting_at(from + lift * room);
        self.stride(&mut path, stride);
        let drop = self.up * (from - path.offset).dot(self.up);
        let Some(hit) = self.mover.cast(path.offset, drop) else {
            path.offset += drop;
            return Some(path);
        };
        path.offset += drop * hit.fraction;
        path.note(&hit);
        let is_low = self.above_feet(hit.point, from) <= self.step_height;
        (is_low && self.supports(&hit, path.offset, TO_MOUNT)).then_some(path)
    }
}
