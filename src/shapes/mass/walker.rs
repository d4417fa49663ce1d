//! Whether each of many points is inside a solid mesh.
//!
//! A ray from each would cross much of the mesh. This counts only the facets between one point and
//! the next, which are few if the points come in the order of the mesh's tree.

use crate::math::tolerance::BOUNDS_PADDING;
use crate::math::{Aabb, Wide};
use crate::shapes::composite::crosses;
use crate::shapes::{MeshView, PartSearch};

pub(super) struct Walker<'a, W: Wide> {
    mesh: &'a MeshView<'a, W>,
    at: Option<W>,
    is_inside: bool,
}

impl<'a, W: Wide> Walker<'a, W> {
    pub fn new(mesh: &'a MeshView<'a, W>) -> Self {
        Self { mesh, at: None, is_inside: false }
    }

    pub fn is_inside(&self) -> bool {
        self.is_inside
    }

    /// Returns the number of facets passed through. If that is in doubt, as where the way meets an
    /// edge, it is the least that the two ends allow.
    pub fn walk_to(&mut self, to: W) -> usize {
        let from = self.at.replace(to);
        let counted =
            from.and_then(|from| self.count_between(from, to).or_else(|| self.by_detour(from, to)));
        let count =
            counted.unwrap_or_else(|| usize::from(self.mesh.encloses(to) != self.is_inside));
        self.is_inside ^= count % 2 == 1;
        count
    }

    /// 1 if the ends are on different sides, and else 0, by a way that is in line with nothing.
    fn by_detour(&self, from: W, to: W) -> Option<usize> {
        let aside = from + W::GENERIC_DIRECTION * (to - from).max_abs();
        Some((self.count_between(from, aside)? + self.count_between(aside, to)?) % 2)
    }

    fn count_between(&self, from: W, to: W) -> Option<usize> {
        let start = Aabb::new(from, from).grown((from.max_abs() + to.max_abs()) * BOUNDS_PADDING);
        let mut count = Some(0);
        self.mesh.search(&PartSearch::Cast(start, to - from), 1.0, &mut |facet| {
            let is_crossed = crosses(facet.vertices(), from, to);
            count = count.zip(is_crossed).map(|(count, more)| count + usize::from(more));
            1.0
        });
        count
    }
}
