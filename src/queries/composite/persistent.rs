//! The manifolds of a shape and a composite, kept from frame to frame.
//!
//! Their points are carried along with the shapes. The true distance has dropped by no more than the
//! shapes have moved, and exceeds a carried point's by no more than that has slid. While both bounds
//! are near the carried distance, the points stay.

use super::manifold::{Found, Grouping, manifolds};
use crate::math::tolerance::{CARRIED_ERROR, SHALLOW};
use crate::math::{Wide, max, min, sqrt};
use crate::queries::convex::ContactPoints;
use crate::queries::convex::anchors::{Anchors, Body, Layout};

use crate::queries::distance_bounds::DistanceBounds;
use crate::queries::with_parts::WithParts;
use crate::shapes::ShapeView;
use alloc::vec::Vec;

#[derive(Debug, Clone)]
pub(crate) struct PersistentPatches<W: Wide> {
    layout: Layout<W>,
    /// The distance in that layout.
    distance: DistanceBounds,
    patches: Vec<WithParts<Anchors<W>>>,
}

impl<W: Wide> Default for PersistentPatches<W> {
    fn default() -> Self {
        Self { layout: Layout::NONE, distance: DistanceBounds::UNKNOWN, patches: Vec::new() }
    }
}

impl<W: Wide> PersistentPatches<W> {
    /// Visits the carried manifolds, and returns `None` unless they still hold.
    #[inline(never)]
    pub fn carry(
        &self,
        bodies: [&Body<W>; 2],
        margin: f64,
        visit: &mut dyn FnMut(&Found<W>),
    ) -> Option<DistanceBounds> {
        let error = CARRIED_ERROR * min(bodies[0].size, bodies[1].size);
        let motion = self.layout.motion(bodies, margin);
        // A part that was left out was beyond the margin, so it does not touch yet. And only a solve can
        // tell whether shapes that are at the margin are within it.
        let bounds = self.distance.after(motion);
        // Deep in a composite, or with a thin shape in it at all, the way out may change at once.
        let shallow = |body: &Body<W>| min(SHALLOW * body.size, body.thickness);
        let is_small = bounds.least > -min(shallow(bodies[0]), shallow(bodies[1]))
            && motion <= min(2.0 * error, margin.abs())
            && self.distance.least + motion < margin;
        let (mut distance, mut slip_squared) = (f64::INFINITY, 0.0);
        // Where cores overlap at a corner, moving further in need not add depth, so that counts as slip too.
        let radii = bodies[0].radius() + bodies[1].radius();
        let holds = is_small
            && self.patches.iter().all(|WithParts { value: anchors, parts }| {
                let value = ContactPoints::new(anchors.normal(bodies, &self.layout));
                let mut found = Found { value, parts: *parts };
                let carried = anchors.carry(bodies, margin, &mut found.value);
                distance = min(carried.distance, distance);
                if !found.value.is_empty() {
                    visit(&found);
                }
                slip_squared = max(carried.slip_squared, slip_squared);
                slip_squared <= error * error
            })
            && sqrt(slip_squared) + max(min(self.distance.least, -radii) - distance, 0.0) <= error
            && distance - bounds.least <= error
            && distance <= margin;
        holds.then_some(bounds)
    }

    /// Finds and visits the manifolds, and anchors them in the shapes' `bodies`.
    #[inline(never)]
    pub fn solve(
        &mut self,
        shapes: [&ShapeView<W>; 2],
        bodies: [&Body<W>; 2],
        margin: f64,
        visit: &mut dyn FnMut(&Found<W>),
    ) -> DistanceBounds {
        self.layout = Layout::new(bodies, margin);
        self.patches.clear();
        self.distance = manifolds(shapes, margin, Grouping::ByPatch, &mut |found| {
            let mut anchors = Anchors::NONE;
            anchors.fill(&found.value, bodies, &self.layout);
            self.patches.push(WithParts { value: anchors, parts: found.parts });

            visit(found);
        });

        self.distance
    }
}
