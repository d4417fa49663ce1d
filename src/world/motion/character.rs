//! The character controller: walking, stepping, jumping, falling and snapping to the ground, on top
//! of collide and slide.

use super::collide_and_slide::{Ending, Path, Response};
use super::footing::Purpose;
use super::mover::{CastHit, Mover};

use super::obstacles::Solids;
use super::slide::SlideConfig;
use crate::math::tolerance::{SLOPE_ROUNDING, UP_ROUNDING};
use crate::math::{Wide, clamp, max, min, sqrt};
use core::cell::OnceCell;

/// The default step height and snap distance, as a fraction of the height.
const STEP_FRACTION: f64 = 0.25;

/// Ground within this fraction of the width is underfoot, if snapping reaches as far.
const UNDERFOOT: f64 = 1.0 / 32.0;

/// The steepest limit, in radians, short of making walls walkable.
const STEEPEST: f64 = 1.56;

/// A walk is cut into strides of half the width, each of which can take a step; so many at most.
const MAX_STRIDES: f64 = 16.0;

/// A step is taken only if it gains this fraction of the stride.
const MIN_GAIN: f64 = 1e-3;

pub(super) struct SlideOutcome<W> {
    pub ground: Option<CastHit<W>>,
    /// The point under the character's middle that is level with its ground's.
    pub feet: W,
    pub slope_cos: f64,
    pub is_crushed: bool,
}

pub(super) struct Character<'m, 'a, W: Wide> {
    pub mover: &'m Mover<'a, W>,
    /// A unit vector; or zero, which makes every surface a wall.
    pub up: W,
    /// The sine and cosine of the steepest slope that can be stood on.
    pub slope_sin: f64,
    pub slope_cos: f64,
    /// How far the feet are below the middle.
    pub leg: f64,
    pub step_height: f64,
    snap_distance: f64,
    /// The part of the motion that is at right angles to `up`.
    walk: W,
}

impl<W: Wide> Character<'_, '_, W> {
    #[inline(never)]
    pub fn slide(
        mover: &mut Mover<W>,
        path: &mut Path<W>,
        motion: W,
        config: &SlideConfig<W>,
    ) -> SlideOutcome<W> {
        let (up, stray) = (config.up, motion.length() * UP_ROUNDING);
        let rise = Some(motion.dot(up)).filter(|rise| rise.abs() > stray).unwrap_or(0.0);
        let walk = motion - up * motion.dot(up);
        let walk = if walk.length() > stray { walk } else { W::ZERO };

        let is_crushed = !mover.depenetrate(path, up);
        mover.origin = path.offset;
        let leg = mover.extent(-up);
        let height = leg + mover.extent(up);
        if config.one_way_depth > 0.0 && rise <= 0.0 {
            path.offset = mover.lifted(
                Solids::None,
                path.offset,
                up,
                min(config.one_way_depth, max(height, mover.width)),
            );
        }

        let slope_cos = libm::cos(clamp(config.max_slope, 0.0, STEEPEST) + SLOPE_ROUNDING);
        let slope_sin = sqrt(1.0 - slope_cos * slope_cos);
        let step_height = config.step_height.unwrap_or(height * STEP_FRACTION);
        // By default, a run down the steepest slope keeps to it.
        let descent = min(walk.length() * slope_sin / slope_cos, height);
        let snap_distance =
            config.snap_distance.unwrap_or(max(max(step_height, height * STEP_FRACTION), descent));
        // With no gap to keep, a step of exactly the step height is as high above the feet as rounding makes it.
        let step_height = if step_height > 0.0 { step_height + 2.0 * mover.inset } else { 0.0 };
        let character =
            Character { mover, up, slope_sin, slope_cos, leg, step_height, snap_distance, walk };

        let ground = character.make_move(path, rise);
        let middle = mover.center + path.offset;
        let feet = ground.map_or(middle, |ground| middle + up * (ground.point - middle).dot(up));
        let ground = ground.map(|touched| {
            let ground = character.as_reported(touched, feet);
            path.hits.retain(|hit| !hit.is_same_surface(&touched) || hit.is_same_surface(&ground));
            path.note(&ground);
            ground
        });
        SlideOutcome { ground, feet, slope_cos, is_crushed }
    }

    /// Returns the ground that it ends on.
    fn make_move(&self, path: &mut Path<W>, rise: f64) -> Option<CastHit<W>> {
        let (start, motion) = (path.offset, self.walk + self.up * rise);
        // The whole motion is cast first, since its vertical and level parts might hit what it
        // misses.
        let first = self.mover.cast(start, motion);
        path.offset += motion * first.map_or(1.0, |hit| hit.fraction);

        let (mut ground, mut climbed) = (None, 0.0);
        if let Some(first) = first {
            // A step that it climbs is no wall, so a steep hit is left for the parts of the motion to meet again.
            if self.is_walkable(first.normal) {
                path.note(&first);
            }
            let left = 1.0 - first.fraction;
            if rise > 0.0 {
                self.mover.collide_and_slide(path, self.up * (rise * left), 0.0, &|_, _| {
                    Response::Deflect
                });
            }
            let before = path.offset;
            self.walk(path, self.walk * left, rise <= 0.0);
            climbed = max((path.offset - before).dot(self.up), 0.0);
            if rise < 0.0 {
                ground = self.fall(path, -rise * left);
            }
        }

        if rise > 0.0 {
            let stays = |ground: &CastHit<W>| {
                ground.normal.dot(motion) <= motion.length() * SLOPE_ROUNDING
                    && self.is_walkable(ground.normal)
            };
            ground = self.ground_at(path.offset).filter(stays);
        } else if ground.is_none() {
            ground = self.snap(path, start, climbed);
        }
        // A move that slips back past its start is undone, or the character would jitter in place.
        if rise < 0.0
            && ground.is_some()
            && (path.offset - start).dot(self.walk) < 0.0
            && let Some(footing) = self.ground_at(start)
        {
            (path.offset, ground) = (start, Some(footing));
        }
        ground
    }

    /// Falls by `distance`, sliding down what is steep, and returns the ground if it lands.
    #[inline(never)]
    fn fall(&self, path: &mut Path<W>, distance: f64) -> Option<CastHit<W>> {
        let first_touch = OnceCell::new();
        let respond = |hit: &CastHit<W>, offset: W| {
            first_touch.get_or_init(|| offset);
            self.footing(hit, offset, Purpose::Stay).map_or(Response::Deflect, Response::Stand)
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

    #[inline(never)]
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
        if let Some(normal) = self.footing(&hit, landing, Purpose::Stay)
            && (is_near || self.ground_at(start).is_some())
        {
            path.offset = landing;
            return Some(CastHit { normal, ..hit });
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
            // On a ramp, a step's height counts from where the ramp has led to.
            let climbed = max((path.offset - from).dot(self.up), 0.0);
            let step_by = |lift: f64| self.step(from, stride, climbed, lift).filter(is_better);
            // Under a low ceiling, only a step of no more than the height that is needed fits.
            let step = step_by(self.step_height).or_else(|| {
                let base = from + self.up * climbed;
                step_by(path.hits.iter().rev().find_map(|hit| self.top_of(hit, base))?)
            });
            if let Some(step) = step
                && self.ground_at(from).or_else(|| self.ground_at(start)).is_some()
            {
                path.offset = step.offset;
                path.hits.truncate(known);
                path.note_all(&step.hits);
            }
        }
    }

    /// Moves along the ground, and says whether nothing turned it aside.
    #[inline(never)]
    fn stride(&self, path: &mut Path<W>, stride: W) -> bool {
        let up = self.up;
        let respond = |hit: &CastHit<W>, _| {
            if self.is_walkable(hit.normal) || self.is_walkable(-hit.normal) {
                Response::Follow { up }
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
        let above = hit.point + inward * self.mover.probe + self.up * lift;
        let top = self.ray_down(above, lift + self.mover.probe)?.distance;
        Some(self.step_height - top + self.mover.skin)
    }

    /// Goes up by `climbed` and `lift`, along by `stride` and down again, unless that ends on no foothold.
    #[inline(never)]
    fn step(&self, from: W, stride: W, climbed: f64, lift: f64) -> Option<Path<W>> {
        let lift = self.up * (climbed + lift);
        let room = self.mover.cast(from, lift).map_or(1.0, |hit| hit.fraction);
        let mut path = Path::starting_at(from + lift * room);
        self.stride(&mut path, stride);
        let drop = self.up * (from - path.offset).dot(self.up);
        let Some(hit) = self.mover.cast(path.offset, drop) else {
            path.offset += drop;
            return Some(path);
        };
        path.offset += drop * hit.fraction;
        let is_low = self.above_feet(hit.point, from) <= climbed + self.step_height;
        let normal = is_low.then(|| self.footing(&hit, path.offset, Purpose::Mount))??;
        path.note(&CastHit { normal, ..hit });
        Some(path)
    }
}
