//! Any shape against a compound: the best result among its children.
//!
//! A child may be any shape, another compound too. So each function is given the query to run on
//! one child, and [`dispatch`](crate::queries::dispatch) passes its own.

use crate::math::{Wide, max, min};
use crate::queries::with_parts::WithParts;
use crate::shapes::{CompoundView, ShapeView};

/// Turns a result about `child`, which has `index`, into one about the compound.
pub(crate) fn within<W: Wide, T>(
    compound: &CompoundView<W>,
    index: usize,
    child: &ShapeView<W>,
    found: WithParts<T>,
) -> WithParts<T> {
    WithParts { parts: [found.parts[0], compound.part(index, child, found.parts[1])], ..found }
}





