//! The pieces around a contact, taken as one convex shape.
//!
//! A thin shape that cuts a corner may best leave by a face or an edge that it does not touch. No pair of
//! pieces shows that direction, but the hulls of the pieces around the corner do.

use super::midphase::any_around;
use super::pair::Pair;
use crate::math::tolerance::CORNER_RADIUS;
use crate::math::{Aabb, Transform, Wide, max, min};
use crate::queries::convex::{self, Separation};
use crate::shapes::{ConvexProxy, Core, Piece, ShapeView, Support};

/// This many pieces are no corner.
const MAX_PIECES: usize = 16;

struct Corner<'a, W: Wide> {
    pieces: [ConvexProxy<'a, W>; MAX_PIECES],
    len: usize,
    noise: f64,
    bounds: Aabb<W>,
}

/// The separation of the corners around a pair's own separation, `at`, and the pieces that it is on.
#[inline(never)]
pub(super) fn corner_separation<'a, W: Wide>(
    pair: &Pair<'_, 'a, W>,
    at: &Separation<W>,
) -> Option<([Piece<'a, W>; 2], Separation<W>)> {
    let radius = CORNER_RADIUS * min(pair.own.size(), pair.other.size());
    let of_a = Corner::new(pair.shapes[0], pair.own, (at.point_on_a(), radius))?;
    let of_b = Corner::new(pair.shapes[1], pair.other, (at.point, radius))?;
    let found = convex::signed_distance(&of_a.proxy(), &of_b.proxy(), 0.0)?;
    let piece_at = |side: usize, point: W| {
        let mut piece = *pair.pieces()[side];
        if !piece.is_near(point, pair.slack()) {
            any_around(pair.shapes[side], (point, pair.slack()), &mut |other| {
                let is_there = other.is_near(point, pair.slack());
                piece = if is_there { *other } else { piece };
                is_there
            });
        }
        piece
    };
    Some(([piece_at(0, found.point_on_a()), piece_at(1, found.point)], found))
}

impl<'a, W: Wide> Corner<'a, W> {
    fn new(
        shape: &ShapeView<'a, W>,
        piece: &Piece<'a, W>,
        around @ (point, radius): (W, f64),
    ) -> Option<Self> {
        let proxy =
            |piece: &Piece<'a, W>| piece.convex().copied().or_else(|| Some(piece.facet()?.proxy()));
        let noise = 0.25 * piece.tolerance(piece);
        let mut corner =
            Self { pieces: [proxy(piece)?; MAX_PIECES], len: 1, noise, bounds: *piece.bounds() };
        let mut overflows = |other: &Piece<'a, W>| {
            if other.key() != piece.key()
                && other.is_near(point, radius)
                && let Some(proxy) = proxy(other)
            {
                (corner.pieces[corner.len], corner.len) = (proxy, corner.len + 1);
                corner.bounds = corner.bounds.union(other.bounds());
            }
            corner.len == MAX_PIECES
        };
        (!any_around(shape, around, &mut overflows)).then_some(corner)
    }

    fn proxy(&self) -> ConvexProxy<'_, W> {
        ConvexProxy::sharp(Core::Custom(self, Transform::IDENTITY))
    }
}

impl<W: Wide> Support<W> for Corner<'_, W> {
    fn support(&self, direction: W) -> W {
        let direction = direction.normalized().unwrap_or(W::AXES[0]);
        let (mut best, mut most) = (W::ZERO, f64::NEG_INFINITY);
        for point in self.pieces[..self.len].iter().map(|piece| piece.support(direction)) {
            best = if point.dot(direction) > most { point } else { best };
            most = max(point.dot(direction), most);
        }
        best
    }

    fn bounds(&self) -> &Aabb<W> {
        &self.bounds
    }

    fn noise(&self) -> f64 {
        self.noise
    }
}
