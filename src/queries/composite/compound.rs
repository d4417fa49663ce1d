//! Any shape against a compound: the best result among its children.
//!
//! A child may be any shape, another compound too. So each function is given the query to run on
//! one child, and [`dispatch`](crate::queries::dispatch) passes its own.

use super::search::{ahead, near};
use crate::math::{Wide, max, min};
use crate::queries::convex::{CastInput, Separation, TimeOfImpact};
use crate::queries::with_parts::WithParts;
use crate::shapes::{CompoundView, PartSearch, STOP, ShapeView};

/// Turns a result about `child`, which has `index`, into one about the compound.
pub(crate) fn within<W: Wide, T>(
    compound: &CompoundView<W>,
    index: usize,
    child: &ShapeView<W>,
    found: WithParts<T>,
) -> WithParts<T> {
    WithParts { parts: [found.parts[0], compound.part(index, child, found.parts[1])], ..found }
}

/// A query on one child, within a maximum distance.
type Ask<'a, W, T> = dyn Fn(&ShapeView<W>, f64) -> Option<WithParts<T>> + 'a;

/// The result of least `rank` among the children; the earliest child's on a tie.
fn best<W: Wide, T>(
    compound: &CompoundView<W>,
    search: &PartSearch<W>,
    mut max_distance: f64,
    rank: fn(&T) -> f64,
    ask: &Ask<W, T>,
) -> Option<WithParts<T>> {
    let mut best: Option<WithParts<T>> = None;
    compound.search(search, max_distance, &mut |index, child| {
        if let Some(found) = ask(child, max_distance)
            && best.as_ref().is_none_or(|best| {
                (rank(&found.value), index) < (rank(&best.value), best.parts[1].index())
            })
        {
            max_distance = min(max(rank(&found.value), 0.0), max_distance);
            best = Some(within(compound, index, child, found));
        }
        max_distance
    });
    best
}

pub(crate) fn distance<W: Wide>(
    a: &ShapeView<W>,
    compound: &CompoundView<W>,
    distance: fn(&ShapeView<W>, &ShapeView<W>) -> f64,
) -> f64 {
    let mut least = f64::INFINITY;
    compound.search(&near(&a.bounds(), least), least, &mut |_, child| {
        least = min(distance(a, child), least);
        if least > 0.0 { least } else { STOP }
    });
    least
}

pub(crate) fn signed_distance<W: Wide>(
    a: &ShapeView<W>,
    compound: &CompoundView<W>,
    margin: f64,
    signed_distance: Query<W, Separation<W>>,
) -> Option<WithParts<Separation<W>>> {
    let ask =
        |child: &ShapeView<W>, max_distance| signed_distance(a, child, min(max_distance, margin));
    best(compound, &near(&a.bounds(), margin), max(margin, 0.0), |found| found.distance, &ask)
}

/// A query that gives one result for two shapes within a margin.
type Query<W, T> = fn(&ShapeView<W>, &ShapeView<W>, f64) -> Option<WithParts<T>>;

/// A query that visits a result for each pair of parts within a margin.
type Visiting<W, T> = fn(&ShapeView<W>, &ShapeView<W>, f64, &mut dyn FnMut(WithParts<T>));

pub(crate) fn each<W: Wide, T>(
    a: &ShapeView<W>,
    compound: &CompoundView<W>,
    margin: f64,
    query: Visiting<W, T>,
    visit: &mut dyn FnMut(WithParts<T>),
) {
    let max_distance = max(margin, 0.0);
    compound.search(&near(&a.bounds(), max_distance), max_distance, &mut |index, child| {
        query(a, child, margin, &mut |found| visit(within(compound, index, child, found)));
        max_distance
    });
}

pub(crate) fn sweep<W: Wide>(
    a: &ShapeView<W>,
    cast: &CastInput<W>,
    compound: &CompoundView<W>,
    sweep: &Ask<W, TimeOfImpact<W>>,
) -> Option<WithParts<TimeOfImpact<W>>> {
    best(compound, &ahead(&a.bounds(), cast), cast.length, |impact| impact.travelled, sweep)
}
