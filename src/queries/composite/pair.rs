//! A piece of each of two shapes, and how they lie.

use super::internal_edges::{front_of, is_active, is_out_of_face, is_parallel, outward};
use super::midphase::any_around;
use super::solid::{holds, holds_deeply};
use crate::math::tolerance::{
    FACING_COSINE, LEVEL_SINE, NEAR_CONTACT, PROBE_INSET, PROBE_REACH, PROBE_WELDS, SHALLOW,
    SHOWN_DEPTH, WITNESS_ERROR,
};
use crate::math::{Wide, max, min};
use crate::queries::convex::{self, Separation};
use crate::queries::with_parts::WithParts;
use crate::shapes::{Composite, ConvexProxy, Core, Form, Interior, Piece, ShapeView};

/// `own` is a piece of the first shape, and `other` of the second.
#[derive(Clone, Copy)]
pub(super) struct Pair<'p, 'a, W: Wide> {
    pub shapes: [&'p ShapeView<'a, W>; 2],
    pub own: &'p Piece<'a, W>,
    pub other: &'p Piece<'a, W>,
}

impl<'p, 'a, W: Wide> Pair<'p, 'a, W> {
    #[inline(always)]
    pub fn pieces(&self) -> [&'p Piece<'a, W>; 2] {
        [self.own, self.other]
    }

    pub fn found<T>(&self, value: T) -> WithParts<T> {
        WithParts { value, parts: [self.own.part, self.other.part] }
    }

    #[inline(always)]
    pub fn are_solid_facets(&self) -> bool {
        self.own.solid_facet().and(self.other.solid_facet()).is_some()
    }

    /// The normal [out of the solid](outward) at a point of one side's piece.
    #[inline(always)]
    pub fn outward(&self, side: usize, near: W) -> Option<W> {
        outward(self.shapes[side], self.pieces()[side], near)
    }

    /// Whether one side's piece is a facet of a solid that is nowhere exposed, as between two shells.
    pub fn is_seam(&self, side: usize, near: W) -> bool {
        self.pieces()[side].solid_facet().is_some() && self.outward(side, near).is_none()
    }

    /// How far the pieces may be from where they were meant to be.
    #[inline]
    pub fn slack(&self) -> f64 {
        self.own.tolerance(self.other) + self.own.weld_tolerance() + self.other.weld_tolerance()
    }

    /// How far inside a solid a point of these pieces is clearly so.
    pub fn probe_depth(&self) -> f64 {
        self.own.tolerance(self.other)
            + PROBE_WELDS * (self.own.weld_tolerance() + self.other.weld_tolerance())
    }

    /// Whether both shapes have the normal of a separation of these pieces, at its points.
    #[inline(always)]
    pub fn is_active(&self, at: &Separation<W>) -> bool {
        self.is_active_after(at, W::ZERO)
    }

    /// The same, once the first shape has moved by `offset`.
    #[inline(never)]
    pub fn is_active_after(&self, at: &Separation<W>, offset: W) -> bool {
        let Self { shapes: [a, b], own, other } = *self;
        matches!(a, ShapeView::HalfSpace(_))
            || is_active(b, other, (at.point, at.normal), own)
                && is_active(a, own, (at.point_on_a() - offset, -at.normal), other)
    }

    /// Whether a separation of a convex shape is at this point, with this normal.
    #[inline(always)]
    pub fn is_same_contact(&self, at: &Separation<W>, (point, normal): (W, W)) -> bool {
        matches!(self.shapes[0], ShapeView::Convex(_))
            && (at.point - point).max_abs() <= self.own.tolerance(self.other)
            && (at.normal - normal).max_abs() <= NEAR_CONTACT
    }

    /// Whether the second piece lies in the plane of a contact: all of a facet, or the top of a leaf.
    #[inline(never)]
    pub fn is_in_plane_of(&self, contact: &Separation<W>) -> bool {
        let (Separation { point, normal, .. }, weld) =
            (*contact, 2.0 * self.other.weld_tolerance());
        let Some(facet) = self.other.facet() else {
            return self.other.rise(point, normal).abs() <= weld;
        };
        facet.vertices().iter().all(|&vertex| (vertex - point).dot(normal).abs() <= weld)
            && !is_out_of_face(self.other, -normal)
    }

    /// Whether a contact is in the plane of a face of the second piece, nearly has that face's normal, and parts the pieces.
    #[inline(never)]
    pub fn has_face_level_with(&self, contact: &Separation<W>) -> bool {
        let doubt = self.slack() + WITNESS_ERROR * min(self.own.size(), self.other.size());
        if self.other.rise(contact.point, contact.normal) > doubt {
            return false;
        }
        let mut is_level = false;
        let mut try_face = |normal: W| {
            is_level |= (normal - contact.normal).max_abs() <= LEVEL_SINE
                && self.other.rise(contact.point, normal).abs() <= doubt;
        };
        match (self.other.convex(), front_of(self.other)) {
            (Some(leaf), _) => leaf.core.for_each_face_normal(&mut try_face),
            (_, Some(front)) => try_face(front.facing(contact.normal)),
            _ => {}
        }
        is_level && self.is_behind(contact, doubt)
    }

    /// Whether the second piece is a facet, and a point in its plane is on it and clear of its edges.
    #[inline(always)]
    pub fn is_well_over(&self, point: W) -> bool {
        let inset = 4.0 * self.other.weld_tolerance();
        self.other.facet().is_some_and(|facet| facet.is_inset(point, inset * inset))
    }

    /// The normal of the second piece, if it is a facet: out of a solid, or on the side where most of the first
    /// shape is.
    #[inline(never)]
    pub fn face_normal(&self, near: W) -> Option<W> {
        self.face_normal_towards(near, || self.shapes[0].center())
    }

    /// The same, for a caller that knows the first shape's `middle`.
    #[inline(always)]
    pub fn face_normal_towards(&self, near: W, middle: impl FnOnce() -> W) -> Option<W> {
        let Self { shapes: [a, b], own, other } = *self;
        outward(b, other, near).or_else(|| {
            let front = front_of(other)?;
            let beyond = match a {
                ShapeView::Convex(_) => own.rise(near, front) - own.rise(near, -front),
                _ => (middle() - near).dot(front),
            };
            Some(front * 1f64.copysign(beyond) + W::ZERO)
        })
    }

    /// Facets that coincide are parted by a move either way. This gives their separation the way out of the solid.
    #[inline(always)]
    pub fn facing_out(&self, at: Separation<W>) -> Separation<W> {
        if !self.are_solid_facets() {
            return at;
        }
        let flipped = Separation { normal: W::ZERO - at.normal, ..at };
        let tolerance = self.own.tolerance(self.other);
        let is_inward = at.distance.abs() <= tolerance
            && self.is_behind(&flipped, tolerance)
            && self.faces_away(at.normal, at.point)
            && !self.faces_away(flipped.normal, at.point);
        if is_inward { flipped } else { at }
    }

    /// The pieces' own separation `at`, with no depth and with the [`face_normal`](Self::face_normal).
    #[inline(never)]
    pub fn touch_on_face(&self, at: &Separation<W>) -> Separation<W> {
        let point = match (&*self.own.view(), &*self.other.view()) {
            _ if at.distance >= -self.own.tolerance(self.other) => at.point,
            (ShapeView::Convex(own), ShapeView::Convex(other)) => convex::shared_point(own, other),
            (ShapeView::Convex(_), _) => at.point_on_a(),
            _ => at.point,
        };
        let normal = self.face_normal(at.point).unwrap_or(at.normal);
        Separation { distance: max(at.distance, 0.0), normal, point }
    }

    /// Whether the pieces are on their own sides of a contact's plane, to within `slack`, once the shapes
    /// have moved out of it.
    #[inline(never)]
    pub fn is_behind(&self, contact: &Separation<W>, slack: f64) -> bool {
        self.own.gap_along(self.other, contact.normal, contact.point) >= contact.distance - slack
    }

    /// Whether the pieces are behind a deeper contact that faces another way than `normal`, as the side of a
    /// block is for a shape that is sunk in its top.
    #[inline(never)]
    pub fn is_hidden_by(&self, deeper: &Separation<W>, normal: W) -> bool {
        deeper.normal.dot(normal) < FACING_COSINE
            && deeper.distance < 0.0
            && self.is_behind(deeper, self.slack())
            // A solid's facet may be clear of a piece that the rest of the solid is not.
            && (self.own.solid_facet().is_none()
                || self.other.rise(deeper.point, deeper.normal) <= self.slack() - deeper.distance)
    }

    /// Whether a piece that bounds no solid is sunk in one by much of its own thickness. Moving out of the
    /// contact may then only take it from one facet to the next.
    #[inline(never)]
    pub fn is_submerged(&self, contact: &Separation<W>) -> bool {
        let piece = match (self.own.solid_facet(), self.other.solid_facet()) {
            (None, Some(_)) => self.own,
            (Some(_), None) => self.other,
            _ => return false,
        };
        // Where it enters by a corner, each facet there shows only a share of its thickness.
        let through = -contact.distance / SHOWN_DEPTH;
        piece.convex().is_none_or(|it| 2.0 * it.radius <= through)
            && piece.width(contact.normal) < self.slack() + through
    }

    /// Whether moving out of a contact parts the pieces, and the solids behind them.
    #[inline(never)]
    pub fn is_cleared_by(&self, contact: &Separation<W>, near: W) -> bool {
        let Separation { distance, normal, .. } = *contact;
        let is_apart_afterwards = || {
            let offset = normal * (4.0 * self.slack() - distance);
            let moved = self.own.translated(offset);
            // A seam between shells may carry on as a face, which the other shape is then flush with.
            let is_flush = || {
                let (slack, is_shell) = (4.0 * self.slack(), |it: &Piece<W>| {
                    matches!(it.form, Form::Facet(_, Interior::EitherSide))
                });
                self.pieces().into_iter().any(is_shell)
                    && self.are_solid_facets()
                    && moved.separation(self.other, 0.0).is_some_and(|at| {
                        at.distance >= -slack
                            && !self.overlaps([at.point - offset, at.point], offset, slack)
                    })
            };
            // A solid's facet may be apart from the other by being inside its solid.
            let is_buried = |side: usize, point: W| {
                self.are_solid_facets() && holds_deeply(self.shapes[side], point, self.slack())
            };
            // A move of only a rounding parts the facets of solids that coincide, and leaves the solids as they were.
            let least = if self.are_solid_facets() { self.slack() } else { 0.0 };
            distance < -least
                && (!moved.touches(self.other) || is_flush())
                && !is_buried(1, moved.center())
                && !is_buried(0, self.other.center() + self.own.center() - moved.center())
        };
        (self.is_behind(contact, self.slack()) || is_apart_afterwards())
            && !(self.own.solid_facet().is_some() && self.faces_away(normal, near))
    }

    /// Whether a solid's facet has the other piece behind it, if that is beyond it along `normal`.
    pub fn faces_away(&self, normal: W, near: W) -> bool {
        let faces = |side: usize, way: W| {
            let piece = self.pieces()[side];
            piece.solid_facet().and(front_of(piece)).is_some_and(|front| is_parallel(way, front))
                && self.outward(side, near).is_none_or(|out| out.dot(way) > 0.0)
        };
        faces(0, normal) || faces(1, -normal)
    }

    /// The facet of a solid, shrunk and moved `depth` into it. If that still touches something, they overlap
    /// and do not just touch.
    #[inline(never)]
    pub fn inset(&self, side: usize, depth: f64, near: W) -> Option<Piece<'a, W>> {
        inset(self.pieces()[side], self.outward(side, near), depth)
    }

    /// Whether a point of their contact is well inside another child of its own compound.
    #[inline(never)]
    pub fn is_within_sibling(&self, at: &Separation<W>, slack: f64) -> bool {
        [(0, at.point_on_a()), (1, at.point)].into_iter().any(|(side, point)| {
            let (piece, probe) = (self.pieces()[side], ConvexProxy::sharp(Core::Point(point)));
            let mut holds = |other: &Piece<W>| {
                let depth = |it| convex::signed_distance(&probe, it, -PROBE_WELDS * slack);
                other.key() != piece.key() && other.convex().and_then(depth).is_some()
            };
            matches!(self.shapes[side], ShapeView::Composite(Composite::Compound(_)))
                && any_around(self.shapes[side], (point, 0.0), &mut holds)
        })
    }

    /// Whether the first shape may pass through a surface at an edge or a vertex, with no depth in any facet.
    pub fn may_cross(&self) -> bool {
        matches!(self.other.form, Form::Facet(_, Interior::Hollow))
            && self.own.solid_facet().is_none()
    }

    /// Whether the shapes overlap at these pieces once the first has moved by `offset`. It looks around a point of each,
    /// from before the move. Pieces that only touch may still lead into a solid, at a seam, a corner or a flush face.
    #[inline(never)]
    pub fn overlaps(&self, points: [W; 2], offset: W, slack: f64) -> bool {
        let (depth, inside) = (PROBE_WELDS * slack, self.probe_depth() + (slack - self.slack()));
        [(0, offset), (1, -offset)].into_iter().any(|(side, offset)| {
            let point = points[side];
            let (piece, against, solid) =
                (self.pieces()[side], self.pieces()[1 - side], self.shapes[1 - side]);
            let out = self.outward(side, point);
            if let Some(inset) = inset(piece, out, depth) {
                let inset = inset.translated(offset);
                let (touches, center) = (inset.touches(against), inset.center());
                return match out {
                    Some(_) => touches || holds(solid, center),
                    // A seam between shells stays in its plane, and may be exposed just where it is touched.
                    None => {
                        let along = against.center() - offset - point;
                        let beside =
                            point + along * min(PROBE_INSET * inside / along.max_abs(), 1.0);
                        touches && holds_deeply(self.shapes[side], beside, inside)
                            || holds_deeply(solid, center, inside)
                    }
                };
            }
            let leads_in = |towards: W, share: f64| {
                holds_deeply(solid, point + (towards - point) * share + offset, inside)
            };
            let (view, inner) = (&*piece.view(), piece.inner_point());
            // A piece with no inside may lead in along any of its edges, and rounding may hide the first stretch.
            let leads_in_far = |&way: &W| {
                piece.support(way).is_some_and(|tip| {
                    [PROBE_REACH, 0.25, 0.5, 1.0].iter().any(|&share| leads_in(tip, share))
                })
            };
            let vertices =
                if let ShapeView::Convex(it) = view { it.core.listed_vertices() } else { &[] };
            // A long piece may go right through a small solid.
            let ratio = against.size() / piece.size();
            vertices.iter().chain([&inner]).any(|&towards| {
                leads_in(towards, PROBE_REACH)
                    || ratio < SHALLOW
                        && [PROBE_REACH, 0.25].iter().any(|share| leads_in(towards, share * ratio))
            }) || !holds_deeply(view, inner, depth) && W::SIGNED_AXES.iter().any(leads_in_far)
        })
    }
}

/// [`Pair::inset`], given the facet's normal `out` of the solid, if it has one.
fn inset<'a, W: Wide>(piece: &Piece<'a, W>, out: Option<W>, depth: f64) -> Option<Piece<'a, W>> {
    let (facet, Form::Facet(_, interior)) = (piece.solid_facet()?, piece.form) else {
        return None;
    };
    let inward = out.map_or(W::ZERO, |out| out * -depth);
    // Rectangles meet their neighbours at right angles, and other facets at any angle.
    let border = depth * if facet.vertices().len() == 4 { 2.0 } else { PROBE_INSET };
    let moved = facet.shrunk(border).mapped(|vertex| vertex + inward);
    Some(piece.reshaped(&Form::Facet(moved, interior)))
}
