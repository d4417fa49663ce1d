//! Small compounds, with their children moved into world space once for a whole query.

use crate::math::{Wide, max};
use crate::shapes::{Composite, PlacedChildren, ShapeView};

/// Runs a `query` on two shapes that may be at most `margin` apart. Between two compounds it would
/// otherwise place each child many times.
#[inline(always)]
pub(super) fn with_placed<W: Wide, T: Default>(
    shapes: [&ShapeView<W>; 2],
    margin: f64,
    query: impl FnOnce([&ShapeView<W>; 2]) -> T,
) -> T {
    match shapes {
        [ShapeView::Composite(Composite::Compound(_)), _] => place_both(shapes, margin, query),
        _ => query(shapes),
    }
}

/// A function of its own, so that other shapes do not pay for its stack frame.
#[inline(never)]
fn place_both<W: Wide, T: Default>(
    [a, b]: [&ShapeView<W>; 2],
    margin: f64,
    query: impl FnOnce([&ShapeView<W>; 2]) -> T,
) -> T {
    if !a.bounds().grown(max(margin, 0.0)).overlaps(&b.bounds()) {
        return T::default();
    }
    let mut placed = [PlacedChildren::new(), PlacedChildren::new()];
    let [of_a, of_b] = &mut placed;
    query([&of_a.place(a), &of_b.place(b)])
}
