//! Overlap and time of impact of sharp cores, by Minkowski portal refinement (Snethen, 2008).
//!
//! A line through the origin passes through a *portal*: a triangle, or in 2D an edge, of support
//! points of `a − b`. Each step pushes the portal out along the line, until it is on the surface. A
//! step needs no closest point, square root or division, so it is quicker than one of GJK.
//!
//! Both queries answer only what they can prove, and leave close calls to the general solvers.

use super::cast::{CastInput, NoHit, TimeOfImpact};
use super::newton::{Goal, RimSolver};
use super::separation::Separation;
use super::simplex::Vertex;
use crate::math::tolerance::{
    CLEAR_CUT, CLEAR_CUT_SINE_SQUARED, NEAR_CONTACT, NEWTON_RETRY, NEWTON_START, SLIDING_SINE,
    THIN_SHAPE, TOUCHING,
};
use crate::math::{MapInline, Wide, max, min};
use crate::shapes::Core;
use core::hint::select_unpredictable;

const MAX_SEARCH_STEPS: usize = 8;
/// Polytopes take a few steps, and a rim some ten before Newton's method takes over.
const MAX_STEPS: usize = 48;

/// A stretch of the line: from the origin, back along `way` by `length` times that vector.
struct Path<'a, W: Wide> {
    a: &'a Core<'a, W>,
    b: &'a Core<'a, W>,
    way: W,
    length: f64,
    /// A plane must clear the path by this much to prove a miss.
    slack: f64,
}

/// The vertices run anticlockwise around the line. 2D has only two.
#[derive(Clone, Copy)]
struct Portal<W>([Vertex<W>; 3]);

impl<W: Wide> Path<'_, W> {
    /// The support vertex, unless its plane shows a miss.
    #[inline(always)]
    fn probe(&self, direction: W) -> Result<Vertex<W>, NoHit> {
        let vertex = Vertex::farthest(self.a, self.b, direction);
        let nearest = -max(self.length * self.way.dot(direction), 0.0);
        let is_clear = nearest - vertex.at.dot(direction) > self.slack * direction.abs().sum();
        if is_clear { Err(NoHit::Miss) } else { Ok(vertex) }
    }

    /// Finds a portal, starting along `towards`. The search fans out from the point `−way / spread`,
    /// which must be inside `a − b` unless it is endlessly far.
    #[inline(always)]
    fn find_portal(&self, towards: W, spread: f64) -> Result<Portal<W>, NoHit> {
        let way = self.way;
        let mut first = self.probe(towards)?;
        let spoke = way + first.at * spread;
        if W::IS_2D {
            let is_left = way.perp().dot(first.at) > 0.0;
            let second = self.probe(spoke.perp() * select_unpredictable(is_left, -1.0, 1.0))?;
            let mut portal = Portal([first; 3]);
            portal.0[usize::from(!is_left)] = second;
            return Ok(portal);
        }
        let mut portal = Portal([first; 3]);
        let mut second = self.probe(first.at.cross(way).cross(spoke))?;
        for _ in 0..MAX_SEARCH_STEPS {
            let area = first.at.cross(second.at);
            let sign = 1f64.copysign(area.dot(way));
            let third = self.probe((way.cross(second.at - first.at) + area * spread) * sign)?;
            let sideways = third.at.cross(way) * sign;
            if sideways.dot(second.at) < 0.0 {
                first = third;
            } else if sideways.dot(first.at) > 0.0 {
                second = third;
            } else {
                let place = usize::from(sign < 0.0);
                (portal.0[place], portal.0[1 - place], portal.0[2]) = (first, second, third);
                return Ok(portal);
            }
        }
        Err(NoHit::TooCloseToCall)
    }
}

impl<W: Wide> Portal<W> {
    /// It points along the line, and is as long as the portal's edge, or twice its area.
    #[inline(always)]
    fn normal(&self) -> W {
        let [a, b, c] = &self.0;
        if W::IS_2D { (a.at - b.at).perp() } else { (b.at - a.at).cross(c.at - a.at) }
    }

    /// The product of two edges' squared lengths, which the normal's is the squared sine times.
    #[inline(always)]
    fn spread_squared(&self) -> f64 {
        let [a, b, c] = &self.0;
        if W::IS_2D { 0.0 } else { (b.at - a.at).length_squared() * (c.at - a.at).length_squared() }
    }

    /// The barycentric weights of the line's crossing, times `normal · way`, and the least of them.
    #[inline(always)]
    fn weights(&self, way: W) -> ([f64; 3], f64) {
        let [a, b, c] = self.0.map_inline(|vertex| vertex.at);
        if W::IS_2D {
            let weights = [way.perp().dot(b), -way.perp().dot(a), 0.0];
            return (weights, min(weights[0], weights[1]));
        }
        let weights =
            [(b, c), (c, a), (a, b)].map_inline(|(from, to)| from.cross(to - from).dot(way));
        (weights, min(min(weights[0], weights[1]), weights[2]))
    }

    /// Puts `new` in the place of the vertex that leaves the line within the portal.
    #[inline(always)]
    fn replace(&mut self, new: Vertex<W>, way: W) {
        let place = if W::IS_2D {
            usize::from(way.perp().dot(new.at) > 0.0)
        } else {
            let sideways = way.cross(new.at);
            let side = |i: usize| sideways.dot(self.0[i].at);
            select_unpredictable(
                side(0) >= 0.0,
                2 * usize::from(side(1) < 0.0),
                usize::from(side(2) > 0.0),
            )
        };
        self.0[place] = new;
    }

    /// A bound on the size of a face between the portal and `apex`: an area in 3D, a length in 2D.
    #[inline(always)]
    fn face_size(&self, apex: W) -> f64 {
        let [a, b, c] = self.0.map_inline(|vertex| (vertex.at - apex).abs());
        let size = a.max(b).max(if W::IS_2D { b } else { c }).max_element();
        if W::IS_2D { size } else { size * size }
    }
}

/// Whether two sharp cores overlap; `None` if that is not clear. `tolerance` is the rounding error of
/// a length.
#[inline(never)]
pub(super) fn overlap<W: Wide>(a: &Core<W>, b: &Core<W>, tolerance: f64) -> Option<bool> {
    let inside = a.center() - b.center();
    // GJK may take a narrower gap than this for touching, and the two must agree.
    let path =
        Path { a, b, way: -inside, length: 0.0, slack: tolerance * (NEAR_CONTACT / TOUCHING) };
    let search = || {
        let mut portal = path.find_portal(path.way, 1.0)?;
        for _ in 0..MAX_STEPS / 2 {
            let normal = portal.normal();
            let ahead = normal.dot(portal.0[0].at);
            if ahead >= 0.0 {
                // The origin must be well within every face between the portal and the inner point.
                let doubt = tolerance * (CLEAR_CUT / TOUCHING) * portal.face_size(inside);
                return Ok(min(ahead, portal.weights(path.way).1) > doubt);
            }
            portal.replace(path.probe(normal)?, path.way);
        }
        Ok(false)
    };
    match search() {
        Ok(is_proven) => is_proven.then_some(true),
        Err(NoHit::Miss) => Some(false),
        Err(NoHit::TooCloseToCall) => None,
    }
}

/// The impact of a sharp core that starts clear of another, and goes well into it. `start_error` is
/// the error of a position before the move.
#[inline(never)]
pub(super) fn cast<W: Wide>(
    a: &Core<W>,
    cast: &CastInput<W>,
    b: &Core<W>,
    start_error: f64,
    tolerance: f64,
) -> Result<TimeOfImpact<W>, NoHit> {
    let (way, inside) = (cast.direction, a.center() - b.center());
    let path = Path { a, b, way, length: cast.length, slack: 2.0 * start_error };
    let first = path.find_portal(-inside, 0.0)?;
    let found = refine(&path, first, tolerance)?;

    let approach = -found.normal.dot(way);
    let travelled = found.distance / approach;
    let error = start_error + cast.rounding * travelled;
    // The path crosses a simplex of the first portal and an apex, which bounds how deep it sinks.
    let (normal, margin) = (first.normal(), first.weights(way).1);
    let sinks = |apex: W, share: f64| {
        let size = first.face_size(apex);
        let volume = normal.dot(apex - first.0[0].at).abs();
        // The weights add up to the portal's width, but rounding may leave none of that in a portal seen edge on.
        let width = max(normal.dot(way), margin);
        margin * volume > 4.0 * THIN_SHAPE * error * size * max(width, size * share)
    };
    let is_clear = (found.distance > max(path.slack, tolerance * (NEAR_CONTACT / TOUCHING)))
        & (approach > SLIDING_SINE)
        & (travelled <= cast.length)
        & (sinks(way * -travelled, 0.0) || sinks(inside, 1.0));
    let impact = TimeOfImpact::at(travelled, Separation { distance: 0.0, ..found });
    if is_clear { Ok(impact) } else { Err(NoHit::TooCloseToCall) }
}

/// Pushes a portal out to the surface. The result is as for [`Goal::Impact`].
#[inline(always)]
fn refine<W: Wide>(
    path: &Path<W>,
    mut portal: Portal<W>,
    tolerance: f64,
) -> Result<Separation<W>, NoHit> {
    let rims = RimSolver::new(path.a, path.b, tolerance);
    let mut newton_start = rims.map_or(0.0, |rims| NEWTON_START * rims.size);
    for _ in 0..MAX_STEPS {
        let normal = portal.normal();
        let height = normal.dot(portal.0[0].at);
        if height >= 0.0 {
            // The shapes touch at the start, or are moving apart.
            break;
        }
        let next = path.probe(normal)?;
        let (rest, squared) = (normal.dot(next.at - portal.0[0].at), normal.length_squared());
        if rest * rest > max(tolerance, newton_start) * max(tolerance, newton_start) * squared {
            portal.replace(next, path.way);
            continue;
        }
        let unit = W::ZERO - normal.normalized().ok_or(NoHit::TooCloseToCall)?;
        if rest * rest <= tolerance * tolerance * squared {
            // A portal that has shrunk this far on a rim has no trustworthy normal, and nor has a sliver.
            let is_flat = rims.is_none_or(|rims| {
                newton_start > rims.size * NEWTON_START * NEWTON_RETRY * NEWTON_RETRY
            });
            let is_sliver = squared < CLEAR_CUT_SINE_SQUARED * portal.spread_squared();
            let point =
                witness_point(&portal, path.way, tolerance).filter(|_| is_flat && !is_sliver);
            let point = point.ok_or(NoHit::TooCloseToCall)?;
            return Ok(Separation { distance: next.at.dot(unit), normal: unit, point });
        }
        if let Some(found) = rims.and_then(|rims| {
            rims.solve(
                &portal.0,
                unit,
                Goal::Impact { direction: path.way, radii: 0.0, max_travel: path.length },
            )
        }) {
            let is_beyond = found.distance + path.length * found.normal.dot(path.way) > path.slack;
            return if is_beyond { Err(NoHit::Miss) } else { Ok(found) };
        }
        newton_start *= NEWTON_RETRY;
        portal.replace(next, path.way);
    }
    Err(NoHit::TooCloseToCall)
}

/// The point of `b` where the line crosses the portal, unless rounding has lost the line.
#[inline(always)]
fn witness_point<W: Wide>(portal: &Portal<W>, way: W, tolerance: f64) -> Option<W> {
    let weights = portal.weights(way).0.map_inline(|weight| max(weight, 0.0));
    let total = weights[0] + weights[1] + weights[2];
    let [a, b, c] = &portal.0;
    let blend =
        |a: W, b: W, c: W| a + (b - a) * (weights[1] / total) + (c - a) * (weights[2] / total);
    let aside = blend(a.at, b.at, c.at).scaled_rejection(way).max_abs();
    (aside <= 4.0 * tolerance).then(|| blend(a.on_b, b.on_b, c.on_b))
}
