//! A half-space against a composite. The normal is always the plane's, so only the lowest piece
//! matters.

use super::leaf;
use super::midphase::{for_each_piece, height_above};
use crate::math::{Aabb, Wide};
use crate::queries::convex::{CastInput, Separation, TimeOfImpact};
use crate::queries::with_parts::WithParts;
use crate::shapes::{Part, PartSearch, Piece, Plane, ShapeView};

/// The lowest piece that is at most `margin` above the plane, and the plane's separation from it.
fn lowest<'a, W: Wide>(
    plane: &Plane<W>,
    shape: &ShapeView<'a, W>,
    mut margin: f64,
) -> Option<(Piece<'a, W>, Separation<W>)> {
    let rank = |bounds: &Aabb<W>, _| height_above(plane, bounds);
    let mut lowest: Option<(Piece<W>, Separation<W>)> = None;
    for_each_piece(shape, &PartSearch::BestFirst(&rank), margin, &mut |piece| {
        if let Some(found) =
            leaf::signed_distance(&ShapeView::HalfSpace(*plane), &piece.view(), margin)
            && lowest
                .is_none_or(|(other, at)| (found.distance, piece.part) < (at.distance, other.part))
        {
            (lowest, margin) = (Some((*piece, found)), found.distance);
        }
        margin
    });
    lowest
}

pub(crate) fn signed_distance<W: Wide>(
    plane: &Plane<W>,
    shape: &ShapeView<W>,
    margin: f64,
) -> Option<WithParts<Separation<W>>> {
    let (piece, value) = lowest(plane, shape, margin)?;
    Some(WithParts { value, parts: [Part::default(), piece.part] })
}

pub(crate) fn sweep<W: Wide>(
    plane: &Plane<W>,
    cast: &CastInput<W>,
    shape: &ShapeView<W>,
) -> Option<WithParts<TimeOfImpact<W>>> {
    let (piece, _) = lowest(plane, shape, f64::INFINITY)?;
    let value = leaf::sweep(&ShapeView::HalfSpace(*plane), cast, &piece.view())?;
    Some(WithParts { value, parts: [Part::default(), piece.part] })
}
