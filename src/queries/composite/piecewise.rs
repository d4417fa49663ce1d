//! Queries on each piece of a shape by itself, for callers to whom only some pieces count.

use super::internal_edges::{is_active, outward};
use super::midphase::{ahead, for_each_piece, near};
use crate::math::{Wide, min};
use crate::queries::convex::{CastInput, Separation, TimeOfImpact};
use crate::queries::dispatch;
use crate::queries::with_parts::WithParts;
use crate::shapes::{Piece, ShapeView};

/// Where something meets one piece of a shape.
pub(crate) struct PieceContact<'p, 'a, W: Wide> {
    shape: &'p ShapeView<'a, W>,
    pub piece: &'p Piece<'a, W>,
    pub point: W,
    pub normal: W,
}

impl<W: Wide> PieceContact<'_, '_, W> {
    /// Whether the whole shape has this normal here, and not just the piece.
    pub fn is_active(&self) -> bool {
        is_active(self.shape, self.piece, (self.point, self.normal), self.piece)
    }

    /// Whether the piece is a face of a solid, and `direction` leads out through it.
    pub fn leads_out(&self, direction: W) -> bool {
        outward(self.shape, self.piece, self.point).is_some_and(|out| out.dot(direction) > 0.0)
    }
}

pub(crate) type Counts<'c, W> = dyn Fn(&PieceContact<W>) -> bool + 'c;

/// The first hit of `a` on a piece of `b` that `counts`, of those that it does not `skip`.
#[inline(never)]
pub(crate) fn sweep<W: Wide>(
    a: &ShapeView<W>,
    cast: &CastInput<W>,
    b: &ShapeView<W>,
    skip: &dyn Fn(&Piece<W>) -> bool,
    counts: &Counts<W>,
) -> Option<WithParts<TimeOfImpact<W>>> {
    let mut first = None::<WithParts<TimeOfImpact<W>>>;
    for_each_piece(b, &ahead(&a.bounds(), cast), cast.length, &mut |piece| {
        if !skip(piece)
            && let Some(WithParts { value, parts: [own, _] }) =
                dispatch::sweep(a, cast, &piece.view())
            && first
                .is_none_or(|it| (value.travelled, piece.part) < (it.value.travelled, it.parts[1]))
            && counts(&PieceContact { shape: b, piece, point: value.point, normal: value.normal })
        {
            first = Some(WithParts { value, parts: [own, piece.part] });
        }
        first.map_or(cast.length, |it| min(it.value.travelled, cast.length))
    });
    first
}

/// The deepest contact of `a` with a piece of `b` that `counts`, if it is within `margin`.
#[inline(never)]
pub(crate) fn deepest<W: Wide>(
    a: &ShapeView<W>,
    b: &ShapeView<W>,
    margin: f64,
    counts: &Counts<W>,
) -> Option<Separation<W>> {
    let mut deepest = None::<Separation<W>>;
    for_each_piece(b, &near(&a.bounds(), margin), margin, &mut |piece| {
        if let Some(WithParts { value, .. }) = dispatch::signed_distance(a, &piece.view(), margin)
            && deepest.is_none_or(|it| value.distance < it.distance)
            && counts(&PieceContact { shape: b, piece, point: value.point, normal: value.normal })
        {
            deepest = Some(value);
        }
        margin
    });
    deepest
}
