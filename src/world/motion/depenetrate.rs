//! Depenetration: gets a shape out of whatever it starts in or against, with the plane solver.

use super::collide_and_slide::Path;
use super::mover::Mover;
use super::way_out::WayOut;
use crate::math::planes::{PlaneConstraint, solve_planes};
use crate::math::tolerance::SKIN_ROUNDING;
use crate::math::{Wide, max, min};
use crate::shapes::RayInput;
use smallvec::SmallVec;

/// The gaps to try for in turn, in skins: a tight place gets as much as it has room for.
const GAPS: [f64; 4] = [1.0, 1.0 / 3.0, 1.0 / 16.0, 0.0];

/// A gap with this much of the play is left alone. It is below what any move leaves, or rest would jitter.
const ENOUGH: f64 = 0.25;

/// The most surfaces that one push takes into account.
const MAX_PLANES: usize = 12;

/// A push may be this many times the overlap. More means that the surfaces are all but opposed.
const MAX_LEVERAGE: f64 = 16.0;

/// A push of up to this many times the depth is about the shortest, and spares a search.
const SHORT_PUSH: f64 = 1.5;

/// A shape leaves a surface that faces up by more than this (about 45°) straight upward.
const LIFTABLE: f64 = 0.7;

type Planes<W> = SmallVec<[PlaneConstraint<W>; MAX_PLANES]>;

impl<W: Wide> Mover<'_, W> {
    /// Gets the shape out of what it is in, and gives it as much of its skin as there is room for. `up` is a unit
    /// vector or zero. Returns whether there was a way out.
    #[inline(never)]
    pub(super) fn depenetrate(&mut self, path: &mut Path<W>, up: W) -> bool {
        let from = path.offset;
        self.origin = from;
        let nearest = self.deepest(from);
        let Some(deepest) = nearest.filter(|at| at.distance < -self.slop) else {
            let clearance;
            (path.offset, clearance) =
                self.push_out(from, nearest.map_or(self.skin, |at| at.distance), up);
            self.fit_padding(clearance);
            return true;
        };
        let (overlaps, depth) = (self.overlaps(from), -deepest.distance);
        path.note_all(&overlaps);
        let search = WayOut::new(self, from, depth, &overlaps);
        let (pushed, clearance) = self.push_out(from, -depth, up);
        let push =
            Some(pushed - from).filter(|&push| clearance >= -self.slop && search.allows(push));
        let way = match push.map_or(f64::INFINITY, W::length) {
            _ if depth.is_infinite() => None,
            length if length <= SHORT_PUSH * depth + 2.0 * self.skin => push,
            length => search.shortest(deepest.normal, up, length - 2.0 * self.skin).or(push),
        };
        if let Some(way) = way {
            path.offset = self.restore_skin(from + way, up);
        } else {
            // It gives way as far as that takes it no deeper in anything else, unless that would be a jump.
            self.fit_padding_to_pinch();
            let push = if depth.is_finite() { deepest.normal * depth } else { W::ZERO };
            let push = push * self.cast(from, push).map_or(0.0, |hit| hit.fraction);
            if push.length() <= self.least_width() / 2.0 {
                path.offset += push;
            }
        }
        way.is_some()
    }

    /// The offset at which a shape that is free has as much of its skin as there is room for. The padding is set to suit.
    pub(super) fn restore_skin(&mut self, from: W, up: W) -> W {
        let (offset, clearance) = self.push_out(from, self.clearance(from), up);
        self.fit_padding(clearance);
        offset
    }

    /// The offset and the clearance after the best push that there is room for.
    #[inline(never)]
    fn push_out(&self, from: W, clearance: f64, up: W) -> (W, f64) {
        let gaps = GAPS.iter().map(|gap| gap * self.skin);
        gaps.take_while(|&gap| clearance < self.enough(gap))
            .find_map(|gap| self.push(from, gap, up))
            .unwrap_or((from, clearance))
    }

    fn enough(&self, gap: f64) -> f64 {
        let play = self.play();
        min(gap - 0.25 * min(gap, play), self.skin - play * (1.0 - ENOUGH)) - play * SKIN_ROUNDING
    }

    /// The shortest push to `gap` from everything, found by adding the deepest surface each time.
    fn push(&self, from: W, gap: f64, up: W) -> Option<(W, f64)> {
        let mut planes = Planes::new();
        let (mut push, mut target, mut most) = (W::ZERO, W::ZERO, 0.0);
        for _ in 0..MAX_PLANES {
            let plane = if let Some(plane) = self.crossing(from, push, gap) {
                plane
            } else {
                let deepest = self.deepest(from + push);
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
        let hit = self.cast_ray(&ray, f64::MIN_POSITIVE)?.1;
        let to_surface = hit.distance * ray.direction.dot(hit.normal);
        Some(PlaneConstraint {
            normal: hit.normal,
            offset: to_surface + self.extent(-hit.normal) + gap,
        })
    }
}
