//! Small measurements of a convex shape against one facet.

use crate::math::Wide;
use crate::queries::convex::separation_along_axis;
use crate::shapes::ConvexProxy;

/// How thick `proxy` is along a unit direction.
pub(super) fn width<W: Wide>(proxy: &ConvexProxy<W>, direction: W) -> f64 {
    2.0 * proxy.radius - separation_along_axis(&proxy.core, &proxy.core, direction)
}
