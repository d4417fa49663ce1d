//! A half-space against a mesh. The normal is always the plane's, so internal edges do not matter.

use super::manifold::{ManifoldReducer, labelled};
use crate::math::tolerance::TOUCHING;
use crate::math::{Aabb, Wide, sort_by};
use crate::queries::convex::{self, CastInput, ContactPoints, Separation, TimeOfImpact};
use crate::queries::with_parts::WithParts;
use crate::shapes::{Cuboid, Facet, MeshView, Part, PartSearch, Plane};
use alloc::vec::Vec;

type Visit<'a, W, R> = dyn FnMut(&Facet<W>, WithParts<Separation<W>>) -> R + 'a;

/// Offers each facet that is at most `max_distance` above the plane. `visit` returns the new
/// maximum distance.
fn lowest_first<W: Wide>(
    plane: &Plane<W>,
    shape: &MeshView<W>,
    mut max_distance: f64,
    visit: &mut Visit<W, f64>,
) {
    let rank = |bounds: &Aabb<W>, _| {
        let lowest = Cuboid::aligned(bounds).support(-plane.normal);
        plane.height(lowest) - 4.0 * TOUCHING * (bounds.max_abs() + plane.point.max_abs())
    };
    shape.search(&PartSearch::BestFirst(&rank), max_distance, &mut |facet| {
        let value = convex::plane_separation(&facet.proxy(), plane).swapped();
        if value.distance <= max_distance {
            max_distance = visit(facet, WithParts { value, parts: [0, facet.part].map(Part::new) });
        }
        max_distance
    });
}

fn lowest<W: Wide>(
    plane: &Plane<W>,
    shape: &MeshView<W>,
    margin: f64,
) -> Option<(Facet<W>, WithParts<Separation<W>>)> {
    let mut lowest: Option<(Facet<W>, WithParts<Separation<W>>)> = None;
    lowest_first(plane, shape, margin, &mut |facet, found| {
        let key = |(facet, found): &(Facet<W>, WithParts<Separation<W>>)| {
            (found.value.distance, facet.part)
        };
        if lowest.as_ref().is_none_or(|lowest| key(&(*facet, found)) < key(lowest)) {
            lowest = Some((*facet, found));
        }
        found.value.distance
    });
    lowest
}

pub(crate) fn signed_distance<W: Wide>(
    plane: &Plane<W>,
    shape: &MeshView<W>,
    margin: f64,
) -> Option<WithParts<Separation<W>>> {
    lowest(plane, shape, margin).map(|(_, found)| found)
}

/// Visits the lowest facet of each part that is at most `margin` above the plane.
pub(crate) fn each<W: Wide>(
    plane: &Plane<W>,
    shape: &MeshView<W>,
    margin: f64,
    visit: &mut Visit<W, ()>,
) {
    let mut all = Vec::new();
    lowest_first(plane, shape, margin, &mut |facet, found| {
        all.push((*facet, found));
        margin
    });
    // Of a tile's equally low faces, the one that lies flattest has the widest manifold.
    let key = |(facet, found): &(Facet<W>, WithParts<Separation<W>>)| {
        (facet.part, found.value.distance, plane.height(facet.center()))
    };
    sort_by(&mut all, |a, b| {
        let (a, b) = (key(a), key(b));
        a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2.total_cmp(&b.2))
    });
    all.dedup_by_key(|(facet, _)| facet.part);
    all.iter().for_each(|(facet, found)| visit(facet, *found));
}

pub(crate) fn manifold_on<W: Wide>(
    plane: &Plane<W>,
    facet: &Facet<W>,
    separation: Separation<W>,
    margin: f64,
) -> ContactPoints<W> {
    let manifold = convex::plane_manifold(&facet.proxy(), plane, &separation.swapped(), margin);
    labelled(&manifold, [Some(facet), None]).swapped()
}

pub(crate) fn manifold<W: Wide>(
    plane: &Plane<W>,
    shape: &MeshView<W>,
    margin: f64,
) -> Option<WithParts<ContactPoints<W>>> {
    let (facet, WithParts { value: deepest, parts }) = lowest(plane, shape, margin)?;
    let tolerance = TOUCHING * (shape.max_abs_of(&facet) + plane.point.max_abs());
    let first = manifold_on(plane, &facet, deepest, margin);
    let mut reducer =
        ManifoldReducer::new(deepest, &first, facet.bounds().size().max_element(), tolerance);
    lowest_first(plane, shape, margin, &mut |facet, found| {
        reducer.add(&manifold_on(plane, facet, found.value, margin));
        margin
    });
    Some(WithParts { value: reducer.finish(), parts })
}

pub(crate) fn sweep<W: Wide>(
    plane: &Plane<W>,
    cast: &CastInput<W>,
    shape: &MeshView<W>,
) -> Option<WithParts<TimeOfImpact<W>>> {
    let (facet, WithParts { value, parts }) = lowest(plane, shape, f64::INFINITY)?;
    let impact =
        convex::sweep_to_plane(value.swapped(), shape.max_abs_of(&facet), &cast.reversed())?;
    Some(WithParts { value: impact.swapped(cast), parts })
}
