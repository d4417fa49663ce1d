//! The directions to [climb](super::climb) in, for pieces whose own contacts are all ghosts.
//!
//! A shape that is sunk in a floor of small facets could leave each one sideways, so none shows its depth.
//! Each face that is touched then gives a direction to try. The climbs take turns, least deep first, so a bad
//! direction costs only a step or two.

use super::climb::{Climb, Step};
use super::exit::exit_along;
use super::internal_edges::{front_of, outward};
use super::midphase::{for_each_piece, near};
use super::pair::Pair;
use crate::math::tolerance::{ACTIVE_EDGE_SINE, PROBE_WELDS, SAME_NORMAL_COSINE};
use crate::math::{Wide, min};
use crate::queries::convex::{self, Separation};
use crate::shapes::{ConvexProxy, Core, Form, Interior, Piece, ShapeView};
use smallvec::SmallVec;

/// How many directions are tried at once.
const MAX_CLIMBS: usize = 32;
const MAX_FACES: usize = 6;
/// The steps of all climbs together. After that the least deep one is taken as it stands.
const MAX_STEPS: usize = 4096;

pub(super) struct Climbs<'s, 'a, W: Wide> {
    shapes: [&'s ShapeView<'a, W>; 2],
    climbs: SmallVec<[Climb<'a, W>; 8]>,
    steps: usize,
}

impl<'s, 'a, W: Wide> Climbs<'s, 'a, W> {
    pub fn new(shapes: [&'s ShapeView<'a, W>; 2]) -> Self {
        Self { shapes, climbs: SmallVec::new(), steps: 0 }
    }

    pub fn count(&self) -> usize {
        self.climbs.len()
    }

    /// Adds the directions that may part a pair, whose own separation is `at`.
    #[inline(never)]
    pub fn add_pair(&mut self, origin: usize, pair: &Pair<'_, 'a, W>, at: &Separation<W>) {
        let mut add = |normal: W, face: usize| {
            let (exit, pieces) =
                (Separation { normal: normal + W::ZERO, ..*at }, [*pair.own, *pair.other]);
            self.add(Climb { face: Some(face), ..Climb::new(Some(origin), pieces, exit) });
        };
        for (side, sign) in [(1, 1.0), (0, -1.0)] {
            // Of a piece's many faces, only those that overlap least are worth a try.
            let mut best = [(f64::INFINITY, W::ZERO); MAX_FACES];
            face_normals(pair, side, at, &mut |normal| {
                let mut next =
                    (-pair.own.gap_along(pair.other, normal * sign, at.point), normal * sign);
                for kept in &mut best {
                    if next.0 < kept.0 {
                        core::mem::swap(kept, &mut next);
                    }
                }
            });
            best.iter().filter(|face| face.0.is_finite()).for_each(|face| add(face.1, side));
        }
        edge_normals(pair, &mut |normal| add(normal, 1));
        if pair.other.facet().is_none()
            || pair.own.facet().is_none() && matches!(pair.shapes[0], ShapeView::Composite(_))
        {
            self.add_guess(origin, pair, at);
        }
    }

    /// Adds the direction of `at`, unless it is being tried already.
    pub fn add_guess(&mut self, origin: usize, pair: &Pair<'_, 'a, W>, at: &Separation<W>) {
        if self.climbs.iter().all(|old| old.exit.normal.dot(at.normal) < SAME_NORMAL_COSINE) {
            let pieces = [*pair.own, *pair.other];
            self.add(Climb { is_guess: true, ..Climb::new(Some(origin), pieces, *at) });
        }
    }

    /// Adds the way out of a [corner](super::corner). If that has a depth and its points are on the pieces, it holds even
    /// though they only graze along it, as where a flat shape cuts into a mesh along the mesh's edges.
    pub fn add_corner(&mut self, origin: usize, pair: &Pair<'_, 'a, W>, at: &Separation<W>) {
        // The corner's hull also spans its hollows.
        let is_on_pieces = || {
            pair.own.is_near(at.point_on_a(), pair.slack())
                && pair.other.is_near(at.point, pair.slack())
        };
        if exit_along(pair, at.normal, at.point).is_some() {
            self.add_guess(origin, pair, at);
        } else if at.distance < -PROBE_WELDS * pair.slack() && is_on_pieces() {
            let pieces = [*pair.own, *pair.other];
            self.climbs.push(Climb { is_guess: true, ..Climb::new(Some(origin), pieces, *at) });
        }
    }

    /// Adds the directions from `point`, on a piece of one side, to the nearest facets of the solid
    /// that it is buried in. It `is_retry` if the last climb from that point left it buried.
    #[inline(never)]
    pub fn add_buried(&mut self, side: usize, piece: &Piece<'a, W>, point: W, is_retry: bool) {
        let (from, solid) = (Piece::whole(&ShapeView::point(point)), self.shapes[1 - side]);
        // A farther face is the shorter way out if the piece is thinner in that direction.
        let is_ball = piece.convex().is_some_and(|it| matches!(it.core, Core::Point(_)));
        let spare = if is_ball { 0.0 } else { piece.size() };
        let start = |facet: &Piece<'a, W>, at: &Separation<W>| {
            let normal = match at.distance > PROBE_WELDS * facet.weld_tolerance() {
                true => -at.normal,
                false => outward(solid, facet, at.point)?,
            };
            let exit =
                Separation { distance: -at.distance, normal: normal + W::ZERO, point: at.point };
            let (pieces, exit) = if side == 0 {
                ([*piece, *facet], exit)
            } else {
                ([*facet, *piece], exit.swapped())
            };
            Some(Climb { still_buried: is_retry.then_some(side), ..Climb::new(None, pieces, exit) })
        };
        // The way to a facet's edge is a normal only if no facet is nearer.
        let (search, mut least, mut to_edge) =
            (near(from.bounds(), f64::INFINITY), f64::INFINITY, None);
        for_each_piece(solid, &search, least, &mut |facet| {
            let Some(at) = facet.facet().and(from.separation(facet, least + spare)) else {
                return least + spare;
            };
            let is_face_on =
                front_of(facet).is_some_and(|it| it.dot(at.normal).abs() >= SAME_NORMAL_COSINE);
            if (at.distance < least || is_face_on)
                && let Some(climb) = start(facet, &at)
            {
                if at.distance < least {
                    (least, to_edge) = (at.distance, (!is_face_on).then_some(climb));
                }
                if is_face_on {
                    self.add(climb);
                }
            }
            least + spare
        });
        to_edge.into_iter().for_each(|climb| self.add(climb));
    }

    /// Starts a climb. One stands for all on its plane, and the least deep are kept.
    #[inline(never)]
    fn add(&mut self, mut new: Climb<'a, W>) {
        let is_twin = |old: &Climb<W>| {
            old.face == new.face
                && old.origin.is_some() == new.origin.is_some()
                && old.exit.normal.dot(new.exit.normal) >= SAME_NORMAL_COSINE
                && new.height_above(old).abs() <= old.pair(self.shapes).slack()
        };
        if self.climbs.iter().any(is_twin) {
            return;
        }
        match exit_along(&new.pair(self.shapes), new.exit.normal, new.exit.point) {
            Some(exit) if new.origin.is_some() || exit.distance < new.exit.distance => {
                new.exit = exit
            }
            None if new.origin.is_some() => return,
            _ => {}
        }
        self.climbs.push(new);
        if self.climbs.len() > MAX_CLIMBS {
            // The few that start from a buried point are deep, but sure to find a way out.
            let is_buried = |climb: &Climb<W>| climb.origin.is_none();
            let are_many = 2 * self.climbs.iter().filter(|it| is_buried(it)).count() > MAX_CLIMBS;
            let key = |climb: &Climb<W>| {
                if is_buried(climb) && !are_many { 0.0 } else { climb.exit.distance }
            };
            self.climbs.swap_remove(self.first_by(key));
        }
    }

    fn first_by(&self, key: impl Fn(&Climb<W>) -> f64) -> usize {
        let lesser = |best: usize, next: usize| {
            if key(&self.climbs[next]) < key(&self.climbs[best]) { next } else { best }
        };
        (1..self.climbs.len()).fold(0, lesser)
    }

    /// The next climb to reach a way out.
    #[inline(never)]
    pub fn next(&mut self) -> Option<Climb<'a, W>> {
        while !self.climbs.is_empty() {
            let index = self.first_by(|climb| -climb.exit.distance);
            self.steps += 1;
            match self.climbs[index].step(self.shapes) {
                Step::Deeper if self.steps < MAX_STEPS => {}
                Step::Deeper | Step::Out => return Some(self.climbs.remove(index)),
                // What is buried must be given some way out.
                Step::Lost if self.climbs[index].origin.is_none() => {
                    return Some(self.climbs.remove(index));
                }
                Step::Lost => drop(self.climbs.remove(index)),
            }
        }
        None
    }
}

/// The outward normals of the faces of one side's piece that the other piece could leave by.
pub(super) fn face_normals<W: Wide>(
    pair: &Pair<W>,
    side: usize,
    at: &Separation<W>,
    visit: &mut dyn FnMut(W),
) {
    let (piece, point) = (pair.pieces()[side], if side == 0 { at.point_on_a() } else { at.point });
    let mut both_ways = |normal: W| [normal, -normal].into_iter().for_each(&mut *visit);
    match &piece.form {
        // The larger shape's surface decides. Only a convex shape shows at once which side it is nearer to.
        Form::Facet(_, Interior::Hollow) if side == 0 => {}
        Form::Facet(_, Interior::Hollow) if matches!(pair.shapes[0], ShapeView::Convex(_)) => {
            pair.face_normal(point).into_iter().for_each(visit)
        }
        Form::Facet(..) => match pair.outward(side, point) {
            Some(normal) => visit(normal),
            None => front_of(piece).into_iter().for_each(both_ways),
        },
        Form::Leaf(ShapeView::Convex(ConvexProxy { core, radius })) => {
            // The faces of a round or thin child do not stand for all of it.
            let is_block = *radius == 0.0 && !core.is_curved() && core.is_plainly_thick();
            if !is_block && matches!(pair.shapes[side], ShapeView::Composite(_)) {
                both_ways(at.normal);
            }
            core.for_each_face_normal(visit);
        }
        Form::Leaf(ShapeView::HalfSpace(plane)) => visit(plane.normal),
        Form::Leaf(_) => {}
    }
}

/// The normals across a facet's active edges. The facet alone misses one if going round the end of the edge
/// is shorter, but the edge may carry on in the next facet.
fn edge_normals<W: Wide>(pair: &Pair<W>, visit: &mut dyn FnMut(W)) {
    let (Some(facet), 3) = (pair.other.facet(), W::DIM) else { return };
    let (ShapeView::Convex(own), size) = (&*pair.own.view(), pair.own.size()) else { return };
    let reach = if own.may_be_thin() { size } else { 0.0 };
    for (from, to) in facet.edges() {
        let Some(way) = (to - from).normalized() else { continue };
        let line =
            ConvexProxy::sharp(Core::Segment([from - way * (2.0 * size), to + way * (2.0 * size)]));
        // At a concave corner the next edge rises, so the normal is tested just short of it.
        let inset = min(
            4.0 * (ACTIVE_EDGE_SINE * pair.other.size() + pair.slack()),
            0.5 * from.distance(to),
        );
        let clear_of_ends = |at: W| at + way.facing((from + to) * 0.5 - at) * inset;
        // A thin shape passes under the edge, and leaves the other way.
        let under = |at: Separation<W>| match at.distance > 0.0 {
            true => Separation { distance: -at.distance, normal: -at.normal, ..at },
            false => at,
        };
        if let Some(at) = convex::signed_distance(own, &line, reach).map(under)
            && (at.point - from).dot(at.point - to) <= pair.slack() * from.distance(to)
            && pair.is_behind(&at, pair.slack())
            && pair.is_active(&Separation { point: clear_of_ends(at.point), ..at })
        {
            visit(at.normal);
        }
    }
}
