//! The search for a way out, for a shape that the plane solver cannot free by a short move.
//!
//! A *way out* is a straight move that frees the shape, enters no part that it did not overlap, and never takes its
//! middle from open space into anything. Directions are tried all round. Each is turned along what blocks it or
//! out of what it ends in, and then towards the normal of the last surface that it leaves, which makes it shorter.

use super::mover::{CastHit, Mover};
use super::obstacles::Solids;
use crate::math::planes::{PlaneConstraint, solve_planes};
use crate::math::tolerance::{COPLANAR_COSINE, FACING_COSINE, LEVEL_SINE};
use crate::math::{Wide, max, min};
use crate::queries::composite::piecewise::PieceContact;
use crate::queries::convex::{CastInput, Separation};
use crate::queries::dispatch;
use crate::shapes::{RayInput, ShapeView};
use core::iter::successors;
use smallvec::SmallVec;

/// A way out may be this many times the depth,
const DEPTH_ALLOWANCE: f64 = 1.25;
/// or this many, if that is no more than the shape's own extent along it.
const MAX_LEVERAGE: f64 = 8.0;
/// A first direction is up to 23° off the best one, and so this much longer.
const COARSENESS: f64 = 1.1;
/// A direction is turned towards an exit that is within this fraction of its length, as far as the next direction.
const NEAR_EXIT: f64 = 0.75;
/// How often a direction is turned.
const MAX_TURNS: usize = 6;
/// How many directions, in all, others are turned to.
const MAX_TURNED: usize = 36;
/// How many pairs of directions are bisected.
const MAX_BRACKETS: usize = 16;
/// This many bring a right angle down to under a degree.
const BISECTIONS: usize = 7;
/// How many surfaces give a direction of their own, or let the shape into the parts that carry on from them.
const MAX_SURFACES: usize = 8;
/// A buried shape looks for a way out at distances that grow by this factor, up to so many times.
const GROWTH: f64 = 1.5;
const MAX_GROWTHS: usize = 32;
/// It goes up to about this many times as far, rather than pass through other parts.
const MAX_DETOUR: f64 = 256.0;
/// How many solids, at most, the middle is followed through.
const MAX_LAYERS: usize = 8;

pub(super) struct WayOut<'m, 'a, W: Wide> {
    mover: &'m Mover<'a, W>,
    from: W,
    depth: f64,
    overlaps: &'m [CastHit<W>],
    /// For a buried shape, how far to look.
    reach: Option<f64>,
    passes_parts: bool,
}

/// The shortest way out so far.
struct Best<W> {
    way: Option<W>,
    length: f64,
    is_any_open: bool,
    /// The directions that others were turned to.
    tried: SmallVec<[W; MAX_TURNED]>,
    brackets: SmallVec<[Bracket<W>; MAX_BRACKETS]>,
}

impl<W: Wide> Best<W> {
    /// Keeps a bracket to bisect, if it is new and there is time for it.
    fn note(&mut self, new: Bracket<W>) {
        let is_same = |old: &Bracket<W>| is_close(old.from, new.from) && is_close(old.to, new.to);
        if self.brackets.len() < MAX_BRACKETS && !self.brackets.iter().any(is_same) {
            self.brackets.push(new);
        }
    }

    /// Whether a turned direction is new, and there is time for it.
    fn is_worth_trying(&mut self, direction: W) -> bool {
        let is_worth = self.tried.len() < MAX_TURNED
            && !self.tried.iter().any(|&old| is_close(old, direction));
        self.tried.extend(is_worth.then_some(direction));
        is_worth
    }
}

fn is_close<W: Wide>(a: W, b: W) -> bool {
    a.dot(b) >= COPLANAR_COSINE
}

/// Two directions that a shorter way may lie between.
#[derive(Clone, Copy)]
struct Bracket<W> {
    from: W,
    to: W,
    /// Whether the first is blocked and the second is not.
    rounds_corner: bool,
}

/// What lies along one direction.
#[derive(Clone, Copy)]
enum Outcome<W> {
    /// The shortest move that frees the shape, and the plane that it leaves there.
    Out(W, PlaneConstraint<W>),
    Blocked(PlaneConstraint<W>),
    /// The shape is still in something after this move.
    TooFar(W),
}

impl<'m, 'a, W: Wide> WayOut<'m, 'a, W> {
    /// For the shape at the offset `from`, where it is `depth` deep in the deepest of its `overlaps`.
    pub fn new(mover: &'m Mover<'a, W>, from: W, depth: f64, overlaps: &'m [CastHit<W>]) -> Self {
        let overlaps = &overlaps[..overlaps.len().min(MAX_SURFACES)];
        Self { mover, from, depth, overlaps, reach: None, passes_parts: false }
    }

    /// Whether a move that frees the shape and gives it its skin is a way out, and short enough.
    pub fn allows(&self, way: W) -> bool {
        let Some(direction) = way.normalized() else { return false };
        way.length() <= self.limit(direction) + 2.0 * self.mover.skin
            && self.first_block(direction, way.length()).is_none()
    }

    /// About the shortest way out, if it is shorter than `longest`. The first directions are set about `normal`.
    #[inline(never)]
    pub fn shortest(mut self, normal: W, up: W, longest: f64) -> Option<W> {
        let directions = self.directions(normal, up);
        if !self.is_buried(&directions) {
            return self.best_of(&directions, longest).0;
        }
        let first_reach = max(self.depth, self.mover.width / 4.0) + self.mover.skin;
        let reaches = |growth: f64| {
            successors(Some(first_reach), move |reach| Some(reach * growth))
                .take_while(|reach| reach.is_finite())
        };
        self.passes_parts = true;
        let any = self.best_within(&directions, &mut reaches(GROWTH).take(MAX_GROWTHS), longest)?;
        self.passes_parts = false;
        let mut detours = reaches(2.0).take_while(|&reach| reach < MAX_DETOUR * any.length());
        // A caller that gives a `longest` has a way out that passes no part.
        self.best_within(&directions, &mut detours, longest)
            .or(Some(any).filter(|_| longest.is_infinite()))
    }

    /// The shortest way out within the first of `reaches` that has one.
    fn best_within(
        &mut self,
        directions: &[W],
        reaches: &mut dyn Iterator<Item = f64>,
        longest: f64,
    ) -> Option<W> {
        for reach in reaches {
            self.reach = Some(reach);
            match self.best_of(directions, longest) {
                (None, true) if reach < longest => {}
                (found, _) => return found,
            }
        }
        None
    }

    /// Up, the overlaps' normals, and the ways to the faces, edges and corners of a cube that has `normal` as an axis.
    fn directions(&self, normal: W, up: W) -> SmallVec<[W; 36]> {
        let side =
            up.scaled_rejection(normal).normalized().unwrap_or_else(|| normal.any_perpendicular());
        let axes = [normal, side, normal.cross(side)];
        let mut all: SmallVec<_> =
            up.normalized().into_iter().chain(self.overlaps.iter().map(|hit| hit.normal)).collect();
        for code in 1..3usize.pow(W::DIM as u32) {
            let term =
                |axis: usize| axes[axis] * [0.0, 1.0, -1.0][code / 3usize.pow(axis as u32) % 3];
            all.extend((term(0) + term(1) + term(2)).normalized());
        }
        // A square has so few that there is time for those between them.
        for (along, across) in [(1.0, 2.0), (2.0, 1.0)].into_iter().filter(|_| W::IS_2D) {
            let way = (normal * along + side * across).normalize_or_zero();
            all.extend([way, way.perp(), -way, -way.perp()]);
        }
        all
    }

    /// Whether static solids hold the shape's middle, its tips all round, and all of it that is just outside a surface.
    fn is_buried(&self, directions: &[W]) -> bool {
        let Self { mover, from, .. } = *self;
        let is_in = |tip: W| {
            mover.is_solid_at(mover.center + from + tip, &|slot| mover.shapes.is_static(slot))
        };
        let is_covered = |surface: &CastHit<W>| {
            let outside = surface.point + surface.normal * mover.probe;
            is_in(outside - mover.center - from)
                || !dispatch::intersects(&ShapeView::point(outside), &mover.at(from, mover.slop))
        };
        is_in(W::ZERO)
            && self.overlaps.iter().all(is_covered)
            && directions.iter().all(|&way| {
                is_in(mover.tip(way) * (1.0 - LEVEL_SINE)) && is_in(mover.tip(way) * 0.5)
            })
    }

    /// The longest way out along a unit direction.
    fn limit(&self, direction: W) -> f64 {
        let extent = self.mover.extent(direction) + self.mover.extent(-direction);
        let by_depth = max(DEPTH_ALLOWANCE * self.depth, min(MAX_LEVERAGE * self.depth, extent));
        self.reach.unwrap_or(max(self.mover.least_width() / 2.0, by_depth))
    }

    /// The shortest way out that `directions` lead to, and whether any was still open as far as it looked.
    fn best_of(&self, directions: &[W], longest: f64) -> (Option<W>, bool) {
        let mut best = Best {
            way: None,
            length: longest,
            is_any_open: false,
            tried: SmallVec::new(),
            brackets: SmallVec::new(),
        };
        let mut firsts = SmallVec::<[_; 36]>::new();
        for &first in directions {
            let outcome = self.try_along(first, &mut best);
            self.turn_from(first, outcome, &mut best);
            firsts.push((first, outcome));
        }
        // A way that is just too long may have a shorter one beside it, short of a direction that is blocked.
        let is_wanted = best.way.is_none();
        for &(to, _) in firsts.iter().filter(|it| is_wanted && matches!(it.1, Outcome::Out(..))) {
            for &(from, _) in firsts.iter().filter(|it| matches!(it.1, Outcome::Blocked(_))) {
                if from.dot(to) >= FACING_COSINE {
                    best.note(Bracket { from, to, rounds_corner: true });
                }
            }
        }
        for bracket in core::mem::take(&mut best.brackets) {
            self.bisect(bracket, &mut best);
        }
        (best.way, best.is_any_open)
    }

    fn turn_from(&self, mut direction: W, first: Outcome<W>, best: &mut Best<W>) {
        let mut planes = SmallVec::<[_; 2 * MAX_TURNS]>::new();
        let (mut target, mut previous) = (direction * self.limit(direction), direction);
        let mut was_blocked = false;
        for turn in 0..MAX_TURNS {
            let outcome = if turn == 0 { first } else { self.try_along(direction, best) };
            let Some(plane) = self.plane_of(&outcome) else { break };
            let is_blocked = matches!(outcome, Outcome::Blocked(_));
            let rounds_corner = core::mem::replace(&mut was_blocked, is_blocked) && !is_blocked;
            if rounds_corner || plane.normal.dot(previous - direction) > LEVEL_SINE * LEVEL_SINE {
                best.note(Bracket { from: previous, to: direction, rounds_corner });
            }
            planes.push(plane);
            if let Outcome::Out(way, _) | Outcome::TooFar(way) = outcome {
                let left = plane.offset - plane.normal.dot(way);
                if target != W::ZERO && left > NEAR_EXIT * way.length() {
                    break;
                }
                target = W::ZERO;
                planes.extend(self.next_plane(way + plane.normal * left, &plane, &planes));
            }
            let aim = |target: W| solve_planes(target, &planes).and_then(W::normalized);
            let mut next = aim(target);
            // A turned direction is followed past the point that it was aimed at, so it may meet the same plane again.
            if target != W::ZERO && next.is_some_and(|next| is_close(next, direction)) {
                target = direction * (self.limit(direction) * COARSENESS);
                next = aim(target);
            }
            // Planes may shut off a shorter way that clears their corners.
            if next.is_none() && matches!(outcome, Outcome::Out(..)) {
                best.note(Bracket { from: direction, to: plane.normal, rounds_corner: false });
            }
            match next.filter(|&next| !is_close(next, direction) && best.is_worth_trying(next)) {
                Some(next) => (previous, direction) = (direction, next),
                None => break,
            }
        }
    }

    /// What stops a shape that is out by `way` as it slides along `plane`, towards the shortest way that `planes` allow.
    fn next_plane(
        &self,
        way: W,
        plane: &PlaneConstraint<W>,
        planes: &[PlaneConstraint<W>],
    ) -> Option<PlaneConstraint<W>> {
        let cast = CastInput::new::<f64>(solve_planes(W::ZERO, planes)? - way)?;
        let start = self.from + way + plane.normal * self.mover.slop;
        let hit =
            self.mover.sweep(Solids::All, &self.mover.shrunk_at(start), start, &cast)?.1.value;
        let offset = hit.normal.dot(way + cast.direction * hit.travelled);
        Some(PlaneConstraint { normal: hit.normal, offset })
    }

    /// Closes in on the way that just clears a corner, which no plane describes.
    fn bisect(&self, bracket: Bracket<W>, best: &mut Best<W>) -> Option<()> {
        let Bracket { mut from, mut to, rounds_corner } = bracket;
        for _ in 0..BISECTIONS {
            let between = (from + to).normalized()?;
            let outcome = self.try_along(between, best);
            let is_open = !matches!(outcome, Outcome::Blocked(_));
            // Until there is a way out, an open direction is not enough: the reach may be greater nearer the corner.
            let is_past = (rounds_corner && is_open && best.way.is_none())
                || self.plane_of(&outcome)?.normal.dot(to - from) <= 0.0;
            if is_past { to = between } else { from = between }
        }
        Some(())
    }

    fn try_along(&self, direction: W, best: &mut Best<W>) -> Outcome<W> {
        let limit = min(self.limit(direction), best.length);
        let outcome = self.look_along(direction, limit * COARSENESS);
        best.is_any_open |= !matches!(outcome, Outcome::Blocked(_));
        if let Outcome::Out(way, _) = outcome
            && way.length() < limit - self.mover.slop * LEVEL_SINE
        {
            (best.way, best.length) = (Some(way), way.length());
        }
        outcome
    }

    /// The plane that the next try must keep to. For a shape that is still in something, it leads out of the deepest.
    fn plane_of(&self, outcome: &Outcome<W>) -> Option<PlaneConstraint<W>> {
        let end = match *outcome {
            Outcome::Out(_, plane) | Outcome::Blocked(plane) => return Some(plane),
            Outcome::TooFar(end) => end,
        };
        // A buried shape looks farther instead.
        let body = (self.reach.is_none() && end.is_finite())
            .then(|| self.mover.at(self.from + end, 0.0))?;
        let Separation { distance, normal, .. } = self.mover.deepest_of(&body, 0.0)?;
        let offset = normal.dot(end) - distance + self.mover.slop;
        offset.is_finite().then_some(PlaneConstraint { normal, offset })
    }

    #[inline(never)]
    fn look_along(&self, direction: W, length: f64) -> Outcome<W> {
        let Self { mover, from, .. } = *self;
        let block = if self.passes_parts { None } else { self.first_block(direction, length) };
        // It stops short of a block by enough for the whole shape to be clear of it.
        let stop = |(distance, normal): (f64, W)| {
            max(distance + 1.5 * mover.slop / min(normal.dot(direction), -LEVEL_SINE), 0.0)
        };
        let end = direction * block.map_or(length, stop);
        if end.is_finite() && end != W::ZERO && mover.is_free(from + end) {
            let back = CastInput::new::<f64>(-end).and_then(|cast| {
                mover.sweep(Solids::All, &mover.shrunk_at(from + end), from + end, &cast)
            });
            let (way, normal) = back.map_or((end, direction), |(_, hit)| {
                (end - direction * hit.value.travelled, hit.value.normal)
            });
            return Outcome::Out(way, PlaneConstraint { normal, offset: normal.dot(way) });
        }
        block.map_or(Outcome::TooFar(end), |(_, normal)| {
            Outcome::Blocked(PlaneConstraint { normal, offset: min(normal.dot(end), 0.0) })
        })
    }

    /// How far along a unit direction the shape enters a new part or its middle enters anything, and the normal there.
    #[inline(never)]
    fn first_block(&self, direction: W, length: f64) -> Option<(f64, W)> {
        let Self { mover, from, .. } = *self;
        let (body, cast) = (mover.shrunk_at(from), CastInput::new::<f64>(direction * length)?);
        // A floor of many parts is one surface to a shape that is sunk in it, and comes up through it at a slant.
        let carries_on = |at: &PieceContact<W>, surface: &CastHit<W>| {
            direction.dot(surface.normal) > -LEVEL_SINE
                && at.normal.dot(surface.normal) > -LEVEL_SINE
                && at.piece.rise(surface.point, surface.normal).abs() <= mover.slop
        };
        let is_new = |at: &PieceContact<W>| {
            !self.overlaps.iter().any(|surface| carries_on(at, surface)) && !at.leads_out(direction)
        };
        let part = mover
            .sweep(Solids::New(&is_new), &body, from, &cast)
            .map(|(_, hit)| (hit.value.travelled, hit.value.normal));
        self.entry_of_middle(direction, part.map_or(length, |(distance, _)| distance)).or(part)
    }

    /// A middle that only slides along a face, and so misses it from a hair to one side, enters nothing.
    fn entry_of_middle(&self, direction: W, length: f64) -> Option<(f64, W)> {
        let (middle, slop) = (self.mover.center + self.from, self.mover.slop);
        let entry = self.entry_from(middle, direction, length)?;
        let is_blocked = |side: W| {
            self.mover.cast_ray(&RayInput::new(middle, side, slop), f64::MIN_POSITIVE).is_some()
                || self.entry_from(middle + side, direction, length).is_some()
        };
        direction.sides(slop).all(is_blocked).then_some(entry)
    }

    fn entry_from(&self, start: W, direction: W, length: f64) -> Option<(f64, W)> {
        let (mover, mut gone) = (self.mover, 0.0);
        for _ in 0..MAX_LAYERS {
            let ray = RayInput::new(start + direction * gone, direction, length - gone);
            let (slot, hit) = mover.cast_ray(&ray, f64::MIN_POSITIVE)?;
            // A piston that reaches through a wall does not take the middle through it.
            let covers =
                |other: u32| mover.shapes.is_static(other) || !mover.shapes.is_static(slot);
            let is_overlapped = self.overlaps.iter().any(|surface| surface.slot == slot);
            if !(is_overlapped && mover.is_solid_at(ray.at(hit.distance - mover.slop), &covers)) {
                return Some((gone + hit.distance, hit.normal));
            }
            gone += hit.distance + mover.slop;
        }
        Some((gone, -direction))
    }
}
