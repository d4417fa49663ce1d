//! Depenetration: gets a shape out of whatever it starts in or against, with the plane solver.

use super::mover::Mover;
use crate::math::tolerance::SKIN_ROUNDING;
use crate::math::{Wide, max, min};
use crate::shapes::RayInput;
use crate::world::planes::{PlaneConstraint, solve_planes};
use smallvec::SmallVec;

/// The gaps to try for in turn, in skins: a tight place gets as much as it has room for.
const GAPS: [f64; 4] = [1.0, 1.0 / 3.0, 1.0 / 16.0, 0.0];

/// A gap of this many skins is left alone. It is below what any move leaves, or rest would jitter.
const ENOUGH: f64 = 0.25;

/// The most surfaces that one push takes into account.
const MAX_PLANES: usize = 12;

/// A push may be this many times the overlap. More means that the surfaces are all but opposed.
const MAX_LEVERAGE: f64 = 16.0;

/// The search for a free place tries distances that grow by this factor, up to so many times.
const ESCAPE_GROWTH: f64 = 1.5;
const ESCAPE_STEPS: usize = 32;
const ESCAPE_HALVINGS: usize = 10;

/// A shape leaves a surface that faces up by more than this (60°) straight upward.
const LIFTABLE: f64 = 0.5;

type Planes<W> = SmallVec<[PlaneConstraint<W>; MAX_PLANES]>;

impl<W: Wide> Mover<'_, W> {
    /// The offset at which the shape is clear of everything, as far as there is room, and the
    /// padding is set to suit. `up` is a unit vector or zero.
    pub(super) fn depenetrate(&mut self, up: W) -> W {
        let (mut offset, mut clearance) = self.push_out(W::ZERO, self.clearance(W::ZERO), up);
        if clearance < -self.skin
            && let Some(escape) = self.escape(-clearance, up)
        {
            (offset, clearance) = self.push_out(escape, self.clearance(escape), up);
        }
        self.fit_padding(clearance);
        offset
    }

    /// The gap to the nearest obstacle, up to the skin; below zero in an overlap.
    fn clearance(&self, offset: W) -> f64 {
        let deepest = self.obstacles.deepest(&self.at(offset, 0.0), self.skin);
        deepest.map_or(self.skin, |gap| gap.distance)
    }

    /// The offset and the clearance after the best push that there is room for.
    fn push_out(&self, from: W, clearance: f64, up: W) -> (W, f64) {
        let gaps = GAPS.iter().map(|gap| gap * self.skin);
        gaps.take_while(|&gap| clearance < self.enough(gap))
            .find_map(|gap| self.push(from, gap, up))
            .unwrap_or((from, clearance))
    }

    fn enough(&self, gap: f64) -> f64 {
        min(gap * 0.75, self.skin * ENOUGH) - self.skin * SKIN_ROUNDING
    }

    /// The shortest push to `gap` from everything, found by adding the deepest surface each time.
    fn push(&self, from: W, gap: f64, up: W) -> Option<(W, f64)> {
        let mut planes = Planes::new();
        let (mut push, mut target, mut most) = (W::ZERO, W::ZERO, 0.0);
        for _ in 0..MAX_PLANES {
            let plane = if let Some(plane) = self.crossing(from, push, gap) {
                plane
            } else {
                let deepest = self.obstacles.deepest(&self.at(from + push, 0.0), self.skin);
                let Some(contact) = deepest.filter(|near| near.distance < self.enough(gap)) else {
                    let push = self.shortened(from, push, gap, planes);
                    return Some((from + push, self.clearance(from + push)));
                };
                most = max(most, (gap - contact.distance) * MAX_LEVERAGE);
                let offset = contact.normal.dot(push) + gap - contact.distance;
                PlaneConstraint { normal: contact.normal, offset }
            };
            // Along the normal of a slope, a character would end up a little way down it.
            if planes.is_empty() && plane.normal.dot(up) > LIFTABLE {
                target = up * (plane.offset / plane.normal.dot(up));
            }
            planes.push(plane);
            push = solve_planes(target, &planes).filter(|push| push.is_finite())?;
            if push.length() > most {
                return None;
            }
        }
        None
    }

    /// `push` without the planes that prove needless, such as the internal edge between two floor
    /// boxes.
    fn shortened(&self, from: W, mut push: W, gap: f64, mut planes: Planes<W>) -> W {
        for index in (0..planes.len().saturating_sub(1)).rev() {
            let plane = planes.remove(index);
            match solve_planes(W::ZERO, &planes) {
                Some(shorter)
                    if self.clearance(from + shorter) >= self.enough(gap)
                        && self.crossing(from, shorter, gap).is_none() =>
                {
                    push = shorter;
                }
                _ => planes.push(plane),
            }
        }
        push
    }

    /// If `push` takes the shape's middle through a surface, the plane that keeps it on this side.
    fn crossing(&self, from: W, push: W, gap: f64) -> Option<PlaneConstraint<W>> {
        let ray = RayInput::new(self.center + from, push, push.length());
        let hit = self.obstacles.entry(&ray)?;
        let to_surface = hit.distance * ray.direction.dot(hit.normal);
        Some(PlaneConstraint {
            normal: hit.normal,
            offset: to_surface + self.extent(-hit.normal) + gap,
        })
    }

    /// The nearest free place along `up` or an axis, for when each obstacle pushes into another.
    fn escape(&self, depth: f64, up: W) -> Option<W> {
        // Only a shape that is buried may pass through surfaces, or go far.
        let is_enclosed = self.is_enclosed();
        let up = up.normalized();
        let is_free = |offset: W| self.clearance(offset) >= 0.0;
        let (mut near, mut far) = (0.0, max(depth, self.width / 4.0));
        for _ in 0..ESCAPE_STEPS {
            if !far.is_finite() || (!is_enclosed && near > self.length + depth) {
                break;
            }
            let leads_out = |&way: &W| {
                (is_enclosed || self.crossing(W::ZERO, way * far, 0.0).is_none())
                    && is_free(way * far)
            };
            if let Some(way) =
                up.filter(leads_out).or_else(|| W::SIGNED_AXES.iter().copied().find(leads_out))
            {
                for _ in 0..ESCAPE_HALVINGS {
                    let middle = (near + far) / 2.0;
                    *(if is_free(way * middle) { &mut far } else { &mut near }) = middle;
                }
                return Some(way * far);
            }
            (near, far) = (far, far * ESCAPE_GROWTH);
        }
        None
    }

    /// Whether the shape's middle and the middle of each side of its bounds are all in solids.
    fn is_enclosed(&self) -> bool {
        let is_inside = |offset: W| {
            self.obstacles.cast_ray(&RayInput::new(self.center + offset, W::AXES[0], 0.0)).is_some()
        };
        W::SIGNED_AXES.iter().all(|&side| is_inside(side * self.extent(side))) && is_inside(W::ZERO)
    }
}
