//! The way out of a composite along one direction.
//!
//! A *climb* goes from pair to pair of pieces through their last point of contact, for as long as they hold on
//! for longer, until it ends at a point that is exposed on both shapes.

use super::exit::{exit_along, exit_below};
use super::internal_edges::{front_of, inside_face, is_parallel, outward};
use super::leaf;
use super::midphase::{any_around, for_each_piece, near};
use super::pair::Pair;
use super::solid::holds;
use crate::math::tolerance::{
    FACING_COSINE, PROBE_WELDS, SAME_SURFACE, SLIDING_SINE, TURNED_COSINE, WITNESS_ERROR,
};
use crate::math::{MapInline, Wide, min};
use crate::queries::convex::Separation;
use crate::shapes::{
    Composite, Form, Interior, PartSearch, Piece, RayInput, STOP, ShapeView, WatertightRay,
};
use core::cell::Cell;

const MAX_TURNS: u8 = 3;

/// An attempt to move the first shape out of the second along one direction.
#[derive(Clone, Copy)]
pub(super) struct Climb<'a, W: Wide> {
    /// The caller's number for the contact that it started from, if any.
    pub origin: Option<usize>,
    /// The pieces that part last so far, and where.
    pub pieces: [Piece<'a, W>; 2],
    pub exit: Separation<W>,
    /// The side whose face gave the direction, while the climb keeps to that face's plane.
    pub face: Option<usize>,
    /// Whether no face gave the direction, so that it counts only if both shapes have it at the end.
    pub is_guess: bool,
    /// How often it has taken a new direction.
    pub turns: u8,
    /// The side that is still buried after an earlier way out, which may have ended in a hole of its own.
    pub still_buried: Option<usize>,
}

pub(super) enum Step {
    Deeper,
    Out,
    Lost,
}

impl<'a, W: Wide> Climb<'a, W> {
    pub fn new(origin: Option<usize>, pieces: [Piece<'a, W>; 2], exit: Separation<W>) -> Self {
        Self { origin, pieces, exit, face: None, is_guess: false, turns: 0, still_buried: None }
    }

    /// The end of a climb that keeps to the plane of the second piece's face, unless it must leave that.
    pub fn over_face(origin: usize, pair: &Pair<'_, 'a, W>, exit: Separation<W>) -> Option<Self> {
        let mut climb =
            Self { face: Some(1), ..Self::new(Some(origin), [*pair.own, *pair.other], exit) };
        // All of a convex shape is in each pair already.
        let has_pieces = matches!(pair.shapes[0], ShapeView::Composite(_));
        while has_pieces && climb.face.is_some() && climb.hold_on(pair.shapes) {}
        climb.face.map(|_| climb)
    }

    pub fn pair<'p>(&'p self, shapes: [&'p ShapeView<'a, W>; 2]) -> Pair<'p, 'a, W> {
        Pair { shapes, own: &self.pieces[0], other: &self.pieces[1] }
    }

    /// How far off the point of contact may be.
    #[inline(never)]
    pub fn radius(&self, shapes: [&ShapeView<'a, W>; 2]) -> f64 {
        self.pair(shapes).slack()
            + WITNESS_ERROR * min(self.pieces[0].size(), self.pieces[1].size())
    }

    /// The direction out of a side's shape, and the point of contact on it.
    fn on(&self, side: usize) -> (W, W) {
        let at = if side == 0 { self.exit.swapped() } else { self.exit };
        (at.normal, at.point)
    }

    /// How far its face's plane is beyond that of another climb in the same direction.
    pub fn height_above(&self, other: &Self) -> f64 {
        let side = self.face.unwrap_or(1);
        let (way, point) = other.on(side);
        self.pieces[side].rise(point, way) - other.pieces[side].rise(point, way)
    }

    #[inline(never)]
    pub fn step(&mut self, shapes: [&ShapeView<'a, W>; 2]) -> Step {
        if self.hold_on(shapes) || self.origin.is_none() && self.catch_on(shapes) {
            return Step::Deeper;
        }
        if self.is_guess {
            let pair = self.pair(shapes);
            let is_contact = pair.is_behind(&self.exit, pair.slack()) && pair.is_active(&self.exit);
            return if is_contact { Step::Out } else { self.turn(shapes) };
        }
        // A shape that only touches leaves along any normal of its own, though the other may not have that.
        if self.face == Some(0) && matches!(shapes[0], ShapeView::Convex(_)) {
            let pair = self.pair(shapes);
            if self.exit.distance >= -pair.slack() && !pair.is_active(&self.exit) {
                return Step::Lost;
            }
        }
        if self.face == Some(0) && self.level_with_floor(shapes) {
            return Step::Deeper;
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

    /// A face that is all but level with a floor may part from it at a seam, which does not have the face's normal.
    /// This then starts again along the floor's.
    fn level_with_floor(&mut self, shapes: [&ShapeView<'a, W>; 2]) -> bool {
        let (pair, normal) = (self.pair(shapes), self.exit.normal);
        let exit = front_of(pair.other)
            .filter(|&front| {
                front.dot(normal).abs() >= TURNED_COSINE && !is_parallel(normal, front)
            })
            .filter(|_| !pair.is_active(&self.exit))
            .and_then(|front| exit_along(&pair, front.facing(normal), self.exit.point));
        exit.map(|exit| (self.exit, self.face) = (exit, Some(1))).is_some()
    }

    /// The pieces' separation just after they have parted.
    #[inline(never)]
    fn parting(&self, shapes: [&ShapeView<'a, W>; 2]) -> Option<Separation<W>> {
        let Pair { own, other, .. } = self.pair(shapes);
        own.translated(self.exit.normal * (-self.exit.distance * (1.0 + SLIDING_SINE)))
            .separation(other, f64::INFINITY)
    }

    /// Starts again along the normal with which the pieces really part, which is the shorter way out of them.
    #[inline(never)]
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
    #[inline(never)]
    fn hold_on(&mut self, shapes: [&ShapeView<'a, W>; 2]) -> bool {
        let (best, exit) = (Cell::new(None), Cell::new(self.exit));
        // The slightest gain may lead on to a composite's next piece, and down a long slope from there.
        let are_composites = shapes.iter().all(|shape| matches!(shape, ShapeView::Composite(_)));
        let is_later = |pair: &Pair<W>| {
            let gain = if are_composites { pair.own.tolerance(pair.other) } else { pair.slack() };
            !pair.is_behind(&exit.get(), gain)
        };
        let try_pair = |next: &Self| {
            let pair = next.pair(shapes);
            let ceiling = exit.get().distance - pair.own.tolerance(pair.other);
            if let Some(later) = exit_below(&pair, self.exit.normal, self.exit.point, ceiling) {
                best.set(Some(Self { exit: later, ..*next }));
                exit.set(later);
            }
        };
        let have_others =
            [0, 1].map_inline(|side| self.for_each_neighbour(shapes, side, &is_later, &try_pair));
        // Where a vertex meets a vertex, the way on may be between two new pieces.
        for side in (0..2).filter(|&side| are_composites && have_others[side]) {
            if exit.get().distance == self.exit.distance {
                let try_each = |next: &Self| {
                    _ = next.for_each_neighbour(shapes, 1 - side, &is_later, &try_pair)
                };
                self.for_each_neighbour(shapes, side, &is_later, &try_each);
            }
        }
        let later = best.into_inner().filter(|best| best.exit.distance < self.exit.distance);
        later.map(|later| *self = later).is_some()
    }

    /// Visits the climb with each other piece of one side that is at the point of contact, if that `is_wanted`. Returns
    /// whether there is one.
    #[inline(never)]
    fn for_each_neighbour(
        &self,
        shapes: [&ShapeView<'a, W>; 2],
        side: usize,
        is_wanted: &dyn Fn(&Pair<W>) -> bool,
        visit: &dyn Fn(&Self),
    ) -> bool {
        let mut is_any = false;
        let (slack, (way, point)) = (self.pair(shapes).slack(), self.on(side));
        let radius = self.radius(shapes);
        any_around(shapes[side], (point, radius), &mut |piece| {
            let [own, other] =
                if side == 0 { [piece, &self.pieces[1]] } else { [&self.pieces[0], piece] };
            if piece.key() == self.pieces[side].key()
                || !is_wanted(&Pair { shapes, own, other })
                || !piece.is_near(point, radius)
            {
                return false;
            }
            is_any = true;
            let mut next = *self;
            next.pieces[side] = *piece;
            let leaves_face = || {
                piece.rise(point, way) > 2.0 * slack + SAME_SURFACE * piece.size()
                    || outward(shapes[side], piece, point)
                        .is_some_and(|out| out.dot(way) < -FACING_COSINE)
            };
            if self.face != Some(side) || !leaves_face() {
                visit(&next);
            } else if !next.pieces[0].touches(&next.pieces[1])
                && !touches_any(piece, shapes[1 - side])
            {
                // A piece off the face is followed only if it has no contact of its own.
                visit(&Self { face: None, ..next });
            }
            false
        });
        is_any
    }

    /// Moves to a facet that a buried piece runs into on its way out, if that holds on for longer.
    fn catch_on(&mut self, shapes: [&ShapeView<'a, W>; 2]) -> bool {
        let thin = (0..2).find(|&side| self.pieces[side].solid_facet().is_none());
        let Some(side) = thin.or(self.still_buried.map(|buried| 1 - buried)) else { return false };
        let (piece, slack, mut best) = (&self.pieces[side], self.pair(shapes).slack(), *self);
        let moved = piece.translated(self.on(1 - side).0 * (4.0 * slack - self.exit.distance));
        for_each_piece(shapes[1 - side], &near(moved.bounds(), 0.0), 0.0, &mut |facet| {
            let mut next = *self;
            next.pieces[1 - side] = *facet;
            if facet.solid_facet().is_some()
                && moved.touches(facet)
                && !piece.touches(facet)
                && let Some(exit) = exit_below(
                    &next.pair(shapes),
                    self.exit.normal,
                    self.exit.point,
                    best.exit.distance - slack,
                )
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
        // A slanting facet is followed along its slope, or the probe would go under it.
        let inward = if self.face.is_some() { inward - way * inward.dot(way) } else { inward };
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

fn touches_any<W: Wide>(piece: &Piece<W>, shape: &ShapeView<W>) -> bool {
    let search = near(piece.bounds(), 0.0);
    for_each_piece(shape, &search, 0.0, &mut |other| if piece.touches(other) { STOP } else { 0.0 })
        == STOP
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
