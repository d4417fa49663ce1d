//! A pair's manifolds, kept from frame to frame.

use super::composite::manifold::{Found, Grouping};
use super::composite::persistent::PersistentPatches;
use super::convex::anchors::Body;
use super::convex::{ContactPoints, PersistentManifold};
use super::distance_bounds::DistanceBounds;
use super::results::{Manifold, widen_margin};
use super::{dispatch, kernels};
use crate::math::Vector;
use crate::shapes::{Geometry, ShapeView};
use alloc::boxed::Box;
use smallvec::SmallVec;

/// Finds one pair's manifolds in each frame, and is quick about it while the shapes rest or creep.
///
/// It only saves time. Any two shapes may be passed to any cache, after any jump or edit. Every pair
/// within the margin is reported, and the deepest point's depth is that of
/// [`contact_within`](super::contact_within) to 1/256 of the longest side of the smaller shape's
/// bounds. Errors do not add up over frames.
///
/// ```
/// use carom::{glam::Vec3, prelude::*};
///
/// let floor = Aabb::new(Vec3::new(-9.0, -1.0, -9.0), Vec3::new(9.0, 0.0, 9.0));
/// let mut cache = ManifoldCache::new();
/// for frame in 0..100 {
///     let parcel = Aabb::from_center(Vec3::new(frame as f32 * 0.01, 0.5, 0.0), Vec3::splat(0.5));
///     let found = cache.update(&parcel, &floor, 0.02);
///     assert_eq!((found.len(), found[0].points().len()), (1, 4));
/// }
/// ```
#[derive(Debug, Clone, Default)]
#[doc(alias("PersistentManifold", "ContactManifoldsWorkspace"))]
pub struct ManifoldCache<V: Vector> {
    manifolds: SmallVec<[Manifold<V>; 1]>,
    convex: PersistentManifold<V::Wide>,
    composite: Option<Box<PersistentPatches<V::Wide>>>,
}

impl<V: Vector> ManifoldCache<V> {
    /// An empty cache. It allocates nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// The shapes' manifolds: none if they are more than `margin` apart, and otherwise one for each
    /// patch of contact. Parts that lie in one plane are merged, so a box on a flat mesh gets one manifold
    /// of four points. Its `part_a` and `part_b` are those of its deepest contact.
    ///
    /// `margin` means what it does for [`contact_within`](super::contact_within).
    ///
    /// ```
    /// use carom::{glam::{Vec2, vec2}, prelude::*};
    ///
    /// // The box lies across the seam between the floor's two edges.
    /// let floor = Polyline::new(&[vec2(-9.0, 0.0), vec2(0.0, 0.0), vec2(9.0, 0.0)])?;
    /// let parcel = Aabb::new(vec2(-1.0, 0.0), vec2(1.0, 1.0));
    ///
    /// let mut cache = ManifoldCache::new();
    /// let found = cache.update(&parcel, &floor, 0.01);
    /// assert_eq!((found.len(), found[0].normal, found[0].points().len()), (1, Vec2::Y, 2));
    /// # Ok::<(), carom::Error>(())
    /// ```
    #[inline]
    pub fn update(
        &mut self,
        a: &impl Geometry<V>,
        b: &impl Geometry<V>,
        margin: V::Scalar,
    ) -> &[Manifold<V>] {
        kernels::update_cache(self, &a.view(), &b.view(), margin);
        self.manifolds()
    }

    pub(crate) fn update_views(
        &mut self,
        a: &ShapeView<V::Wide>,
        b: &ShapeView<V::Wide>,
        margin: V::Scalar,
    ) -> DistanceBounds {
        let (manifolds, margin) = (&mut self.manifolds, widen_margin(margin));
        manifolds.clear();
        if let (ShapeView::Convex(a), ShapeView::Convex(b)) = (a, b) {
            let mut found = ContactPoints::new(Vector::ZERO);
            let distance = self.convex.update(a, b, margin, &mut found);
            if !found.is_empty() {
                manifolds.push(Manifold::new(&found, Default::default()));
            }
            distance
        } else {
            self.update_patches([a, b], margin)
        }
    }

    #[inline(never)]
    fn update_patches(&mut self, [a, b]: [&ShapeView<V::Wide>; 2], margin: f64) -> DistanceBounds {
        let (shapes @ [first, second], _, swap) = dispatch::in_order(a, b);
        let add_to = |manifolds: &mut SmallVec<_>, found: &Found<V::Wide>| {
            let found = found.swapped_if(swap, ContactPoints::swapped);
            manifolds.push(Manifold::new(&found.value, found.parts))
        };
        let manifolds = &mut self.manifolds;
        let bodies = if let ShapeView::Composite(it) = second {
            Body::on_composite(first, it)
        } else {
            None
        };
        let Some([body_a, body_b]) = &bodies else {
            let visit = &mut |found: &_| add_to(manifolds, found);
            return dispatch::manifolds(first, second, margin, Grouping::ByPatch, visit);
        };
        let (patches, bodies) = (self.composite.get_or_insert_default(), [body_a, body_b]);
        patches.carry(bodies, margin, &mut |found| add_to(manifolds, found)).unwrap_or_else(|| {
            manifolds.clear();
            patches.solve(shapes, bodies, margin, &mut |found| add_to(manifolds, found))
        })
    }

    /// What the last update found.
    #[inline]
    pub(crate) fn manifolds(&self) -> &[Manifold<V>] {
        &self.manifolds
    }
}
