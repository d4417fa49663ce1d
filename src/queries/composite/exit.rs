//! The way out for pieces whose own contacts are all ghosts.
//!
//! A shape that is sunk in a floor of small facets could leave each one sideways, so none shows its depth.
//! Each face that is touched then gives a direction to try. Along it, a *climb* goes from pair to pair of
//! pieces through their last point of contact, for as long as they hold on for longer, until it ends at a
//! point that is exposed on both shapes. The climbs take turns, least deep first, so a bad direction costs
//! only a step or two.

use super::internal_edges::{front_of, inside_face, outward};
use super::leaf;
use super::midphase::{any_around, for_each_piece, near};
use super::pair::Pair;
use super::solid::holds;
use crate::math::tolerance::{
    ACTIVE_EDGE_SINE, FACING_COSINE, PROBE_WELDS, SAME_NORMAL_COSINE, SAME_SURFACE, SLIDING_SINE,
    THIN_SHAPE, WITNESS_ERROR,
};
use crate::math::{Wide, max, min};
use crate::queries::convex::{self, CastInput, Separation};
use crate::shapes::{
    Composite, ConvexProxy, Core, Form, Interior, PartSearch, Piece, RayInput, ShapeView,
    WatertightRay,
};
use core::cell::Cell;
use smallvec::SmallVec;

/// How many directions are tried at once.
const MAX_CLIMBS: usize = 32;
const MAX_FACES: usize = 6;
const MAX_TURNS: u8 = 3;
/// The steps of all climbs together. After that the least deep one is taken as it stands.
const MAX_STEPS: usize = 4096;

/// An attempt to move the first shape out of the second along one direction.
#[derive(Clone, Copy)]
pub(super) struct Climb<'a, W: Wide> {
    /// The caller's number for the contact that it started from, if any.
    pub origin: Option<usize>,
    /// The pieces that part last so far, and where.
    pub pieces: [Piece<'a, W>; 2],
    pub exit: Separation<W>,
    /// The side whose face gave the direction, while the climb keeps to that face's plane.
    face: Option<usize>,
    /// Whether no face gave the direction, so that it counts only if both shapes have it at the end.
    is_guess: bool,
    /// How often it has taken a new direction.
    turns: u8,
}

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
    }

    /// Adds the direction of `at`, unless it is being tried already.
    pub fn add_guess(&mut self, origin: usize, pair: &Pair<'_, 'a, W>, at: &Separation<W>) {
        if self.climbs.iter().all(|old| old.exit.normal.dot(at.normal) < SAME_NORMAL_COSINE) {
            let pieces = [*pair.own, *pair.other];
            self.add(Climb { is_guess: true, ..Climb::new(Some(origin), pieces, *at) });
        }
    }

    /// Adds the directions from `point`, on a piece of one side, to the nearest facets of the solid
    /// that it is buried in.
    #[inline(never)]
    pub fn add_buried(&mut self, side: usize, piece: &Piece<'a, W>, point: W) {
        let (from, solid) = (Piece::whole(&ShapeView::point(point)), self.shapes[1 - side]);
        // A farther face is the shorter way out if the piece is thinner in that direction.
        let is_ball = piece.convex().is_some_and(|it| matches!(it.core, Core::Point(_)));
        let spare = if is_ball { 0.0 } else { piece.size() };
        let (search, mut least) = (near(from.bounds(), f64::INFINITY), f64::INFINITY);
        for_each_piece(solid, &search, least, &mut |facet| {
            let Some(at) = facet.facet().and(from.separation(facet, least + spare)) else {
                return least + spare;
            };
            let normal = match at.distance > PROBE_WELDS * facet.weld_tolerance() {
                true => Some(-at.normal),
                false => outward(solid, facet, at.point),
            };
            let is_face_on =
                front_of(facet).is_some_and(|it| it.dot(at.normal).abs() >= SAME_NORMAL_COSINE);
            if let Some(normal) = normal.filter(|_| at.distance < least || is_face_on) {
                let exit = Separation {
                    distance: -at.distance,
                    normal: normal + W::ZERO,
                    point: at.point,
                };

                let (pieces, exit) = if side == 0 {
                    ([*piece, *facet], exit)
                } else {
                    ([*facet, *piece], exit.swapped())
                };
                self.add(Climb::new(None, pieces, exit));
                least = min(at.distance, least);
            }
            least + spare
        });
    }

    /// Starts a climb. One stands for all on its plane, and the least deep are kept.
    #[inline(never)]
    fn add(&mut self, mut new: Climb<'a, W>) {
        let is_twin = |old: &Climb<W>| {
            old.face == new.face
                && old.origin.is_some() == new.origin.is_some()
                && old.exit.normal.dot(new.exit.normal) >= SAME_NORMAL_COSINE
                && (old.level() - new.level()).abs() <= old.pair(self.shapes).slack()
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

enum Step {
    Deeper,
    Out,
    Lost,
}

impl<'a, W: Wide> Climb<'a, W> {
    fn new(origin: Option<usize>, pieces: [Piece<'a, W>; 2], exit: Separation<W>) -> Self {
        Self { origin, pieces, exit, face: None, is_guess: false, turns: 0 }
    }

    pub fn pair<'p>(&'p self, shapes: [&'p ShapeView<'a, W>; 2]) -> Pair<'p, 'a, W> {
        Pair { shapes, own: &self.pieces[0], other: &self.pieces[1] }
    }

    /// The direction out of a side's shape, and the point of contact on it.
    fn on(&self, side: usize) -> (W, W) {
        let at = if side == 0 { self.exit.swapped() } else { self.exit };
        (at.normal, at.point)
    }

    /// Where the face's plane is along the direction.
    fn level(&self) -> f64 {
        let side = self.face.unwrap_or(1);
        self.pieces[side].rise(W::ZERO, self.on(side).0)
    }

    #[inline(never)]
    fn step(&mut self, shapes: [&ShapeView<'a, W>; 2]) -> Step {
        if self.hold_on(shapes) || self.origin.is_none() && self.catch_on(shapes) {
            return Step::Deeper;
        }
        if self.is_guess {
            let pair = self.pair(shapes);
            let is_contact = pair.is_behind(&self.exit, pair.slack()) && pair.is_active(&self.exit);
            return if is_contact { Step::Out } else { self.turn(shapes) };
        }
        // The edge of a convex piece's face does not have that face's normal alone, so there it is no contact.
        let is_off_face = |face: usize| {
            self.pieces[face].facet().is_none()
                && !self.pair(shapes).is_behind(&self.exit, self.pair(shapes).slack())
        };
        // But where that edge is in a crease, the face's normal is the only one that the compound has.
        let is_in_crease = |face: usize| {
            matches!(shapes[face], ShapeView::Composite(_))
                && self.parting(shapes).is_some_and(|at| {
                    !self.pair(shapes).is_active(&Separation { normal: at.normal, ..self.exit })
                })
        };
        if self.face.is_some_and(|face| is_off_face(face) && !is_in_crease(face)) {
            return self.turn(shapes);
        }
        let Some(covered) = (0..2).find(|&side| !self.is_exposed(shapes, side)) else {
            return Step::Out;
        };
        let has_left_face = self.face.take().is_some();
        if has_left_face || self.pass_through(shapes, covered) { Step::Deeper } else { Step::Lost }
    }

    /// The pieces' separation just after they have parted.
    fn parting(&self, shapes: [&ShapeView<'a, W>; 2]) -> Option<Separation<W>> {
        let Pair { own, other, .. } = self.pair(shapes);
        own.translated(self.exit.normal * (-self.exit.distance * (1.0 + SLIDING_SINE)))
            .separation(other, f64::INFINITY)
    }

    /// Starts again along the normal with which the pieces really part, which is the shorter way out of them.
    fn turn(&mut self, shapes: [&ShapeView<'a, W>; 2]) -> Step {
        if self.turns == MAX_TURNS {
            return Step::Lost;
        }
        let exit = self
            .parting(shapes)
            .filter(|at| at.normal != self.exit.normal)
            .and_then(|at| exit_along(&self.pair(shapes), at.normal, at.point));
        let Some(exit) = exit else { return Step::Lost };
        *self = Self { exit, face: None, is_guess: true, turns: self.turns + 1, ..*self };
        Step::Deeper
    }

    /// Moves to the pair of pieces through the point of contact that parts last, if that is later.
    fn hold_on(&mut self, shapes: [&ShapeView<'a, W>; 2]) -> bool {
        let best = Cell::new(*self);
        let is_later =
            |next: &Self| !next.pair(shapes).is_behind(&best.get().exit, next.pair(shapes).slack());
        let try_pair = |next: &Self| {
            let pair = next.pair(shapes);
            if let Some(exit) = exit_along(&pair, self.exit.normal, self.exit.point)
                && exit.distance < best.get().exit.distance - pair.own.tolerance(pair.other)
            {
                best.set(Self { exit, ..*next });
            }
        };
        (0..2).for_each(|side| self.for_each_neighbour(shapes, side, &is_later, &try_pair));
        if best.get().exit.distance == self.exit.distance {
            // Where a vertex meets a vertex, the way on may be between two new pieces.
            let try_each = |next: &Self| next.for_each_neighbour(shapes, 1, &is_later, &try_pair);
            self.for_each_neighbour(shapes, 0, &is_later, &try_each);
        }
        let has_moved = best.get().exit.distance < self.exit.distance;
        *self = best.get();
        has_moved
    }

    /// Visits the climb with each other piece of one side that is at the point of contact, if that `is_wanted`.
    #[inline(never)]
    fn for_each_neighbour(
        &self,
        shapes: [&ShapeView<'a, W>; 2],
        side: usize,
        is_wanted: &dyn Fn(&Self) -> bool,
        visit: &dyn Fn(&Self),
    ) {
        let (slack, (way, point)) = (self.pair(shapes).slack(), self.on(side));
        let radius = slack + WITNESS_ERROR * min(self.pieces[0].size(), self.pieces[1].size());
        any_around(shapes[side], (point, radius), &mut |piece| {
            let mut next = *self;
            next.pieces[side] = *piece;
            if piece.key() == self.pieces[side].key()
                || !is_wanted(&next)
                || !piece.is_near(point, radius)
            {
                return false;
            }
            let leaves_face = || {
                piece.rise(point, way) > 2.0 * slack + SAME_SURFACE * piece.size()
                    || outward(shapes[side], piece, point)
                        .is_some_and(|out| out.dot(way) < -FACING_COSINE)
            };
            if self.face != Some(side) || !leaves_face() {
                visit(&next);
            } else if !next.pieces[0].touches(&next.pieces[1]) {
                // A piece off the face is followed only if it has no contact of its own.
                visit(&Self { face: None, ..next });
            }
            false
        });
    }

    /// Moves to a facet that a buried piece runs into on its way out, if that holds on for longer.
    fn catch_on(&mut self, shapes: [&ShapeView<'a, W>; 2]) -> bool {
        let Some(side) = (0..2).find(|&side| self.pieces[side].solid_facet().is_none()) else {
            return false;
        };
        let (piece, slack, mut best) = (&self.pieces[side], self.pair(shapes).slack(), *self);
        let moved = piece.translated(self.on(1 - side).0 * (4.0 * slack - self.exit.distance));
        for_each_piece(shapes[1 - side], &near(moved.bounds(), 0.0), 0.0, &mut |facet| {
            let mut next = *self;
            next.pieces[1 - side] = *facet;
            if facet.solid_facet().is_some()
                && moved.touches(facet)
                && !piece.touches(facet)
                && let Some(exit) =
                    exit_along(&next.pair(shapes), self.exit.normal, self.exit.point)
                && exit.distance < best.exit.distance - slack
            {
                best = Self { exit, ..next };
            }
            0.0
        });
        let has_moved = best.exit.distance < self.exit.distance;
        *self = best;
        has_moved
    }

    /// Whether there is open space next to one side's piece, somewhere on the contact.
    fn is_exposed(&self, shapes: [&ShapeView<'a, W>; 2], side: usize) -> bool {
        let (shape, pair, (way, _)) = (shapes[side], self.pair(shapes), self.on(side));
        let ShapeView::Composite(composite) = shape else { return true };
        if let (Composite::Mesh(_), Form::Facet(_, Interior::Hollow)) =
            (composite, self.pieces[side].form)
        {
            return true;
        }
        if self.origin.is_none() && pair.pieces()[1 - side].size() == 0.0 {
            // A point is out at the nearest surface, even at the bottom of a groove.
            return outward(shape, &self.pieces[side], self.on(side).1).is_some();
        }
        // Probes are moved in from the edges of the face, and of the contact.
        let face = self.face.filter(|&face| self.pieces[face].facet().is_some()).unwrap_or(side);
        let inward = inside_face(&self.pieces[face], self.on(face).1) - self.on(face).1;
        let inward = inward - way * inward.dot(way);
        let is_open = |at: Separation<W>| {
            let probe = if side == 0 { at.point_on_a() } else { at.point }
                + way * (PROBE_WELDS * pair.slack());
            !holds(shape, probe + inward) || self.origin.is_none() && !holds(shape, probe)
        };
        is_open(self.exit) || {
            let moved = pair.own.translated(self.exit.normal * -self.exit.distance);
            let touching = Separation { distance: 0.0, ..self.exit };
            let patch = leaf::manifold(&moved.view(), &pair.other.view(), &touching, pair.slack());
            let middle = patch.iter().fold(W::ZERO, |sum, at| sum + at.point) / patch.len() as f64;
            let is_open_near = |corner: W| {
                is_open(Separation {
                    point: corner + (middle - corner) * SAME_SURFACE,
                    ..self.exit
                })
            };
            patch.len() >= W::DIM && patch.iter().any(|corner| is_open_near(corner.point))
        }
    }

    /// Follows the point of contact through one side's solid, to the next facet.
    fn pass_through(&mut self, shapes: [&ShapeView<'a, W>; 2], side: usize) -> bool {
        let ((way, point), start) = (self.on(side), PROBE_WELDS * self.pair(shapes).slack());
        let ray = RayInput::new(point + way * start, way, f64::INFINITY);
        let (watertight, mut least) = (WatertightRay::new(&ray), f64::INFINITY);
        for_each_piece(shapes[side], &PartSearch::along(&ray), least, &mut |piece| {
            let hit = piece.solid_facet().and_then(|it| watertight.hit(it.vertices(), 0, least));
            if let Some(hit) = hit.filter(|hit| hit.distance < least && hit.approach != 0.0) {
                (self.pieces[side], least) = (*piece, hit.distance);
            }
            least
        });
        if least.is_finite() {
            self.exit.distance -= start + least;
            self.exit.point += way * if side == 1 { start + least } else { 0.0 };
            let whole = exit_along(&self.pair(shapes), self.exit.normal, self.exit.point);
            self.exit =
                whole.filter(|it| it.distance < self.exit.distance + start).unwrap_or(self.exit);
        }
        least.is_finite()
    }
}

/// Whether a pair, or those that it leads on to, hold on after the shapes have moved out of a `contact`.
#[inline(never)]
pub(super) fn outlasts<W: Wide>(pair: &Pair<W>, contact: &Separation<W>) -> bool {
    let Some(exit) = exit_along(pair, contact.normal, contact.point) else { return false };
    let mut climb = Climb::new(None, [*pair.own, *pair.other], exit);
    let is_within = |climb: &Climb<W>| climb.exit.distance >= contact.distance - pair.slack();
    while is_within(&climb) && climb.hold_on(pair.shapes) {}
    !is_within(&climb)
}

/// The outward normals of the faces of one side's piece that the other piece could leave by.
fn face_normals<W: Wide>(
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
        Form::Facet(..) => match outward(pair.shapes[side], piece, point) {
            Some(normal) => visit(normal),
            None => front_of(piece).into_iter().for_each(both_ways),
        },
        Form::Leaf(ShapeView::Convex(ConvexProxy { core, .. })) => {
            if matches!(pair.shapes[side], ShapeView::Composite(_)) {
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
    for (from, to) in facet.edges() {
        let Some(way) = (to - from).normalized() else { continue };
        let line =
            ConvexProxy::sharp(Core::Segment([from - way * (2.0 * size), to + way * (2.0 * size)]));
        if let Some(at) = convex::signed_distance(own, &line, 0.0)
            && (at.point - from).dot(at.point - to) <= 0.0
            && pair.is_behind(&at, pair.slack())
            && pair.is_active(&at)
        {
            visit(at.normal);
        }
    }
}

/// Where the pieces part if the first moves only along `normal`: its distance is minus that move. `None` if
/// they do not meet on that line, or only graze.
#[inline(never)]
pub(super) fn exit_along<W: Wide>(pair: &Pair<W>, normal: W, near: W) -> Option<Separation<W>> {
    let Pair { own, other, .. } = *pair;
    let (level, tolerance) = (own.gap_along(other, normal, near), own.tolerance(other));
    // Lift the piece clear of the other, and cast it back.
    let span = own.width(normal) + other.width(normal);
    let spare = 256.0 * tolerance + 2.0 * PROBE_WELDS * pair.slack();
    let height = min(max(span, level.abs()), max(own.size(), other.size())) + spare;
    let cast = CastInput::new::<f64>(normal * -(2.0 * height + span))?;
    let fall = |own: &Piece<W>, other: &Piece<W>| {
        leaf::sweep(&own.translated(normal * (height - level)).view(), &cast, &other.view())
    };
    let impact = fall(own, other)?;
    let is_graze = if own.solid_facet().and(other.solid_facet()).is_some() {
        let inset = |side: usize| pair.inset(side, PROBE_WELDS * pair.slack(), near);
        inset(0).and_then(|own| fall(&own, other)).or_else(|| fall(own, &inset(1)?)).is_none()
    } else {
        // A thick piece goes past what it grazes, and a thin one past a facet that it runs along.
        let is_thick = |way: W| own.width(way) > THIN_SHAPE * tolerance;
        let runs_along = |front: W| front.dot(normal).abs() <= ACTIVE_EDGE_SINE && !is_thick(front);
        impact.graze.is_some_and(is_thick) || front_of(other).is_some_and(runs_along)
    };
    let beyond = impact.travelled - height;
    let distance = if beyond.abs() <= 4.0 * tolerance { level } else { level + beyond };
    (!is_graze).then_some(Separation { distance, normal, point: impact.point })
}
