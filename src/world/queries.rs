//! Questions about all of a world's shapes.

use super::search::FilteredScene;
use super::{CollisionWorld, Frustum, KeyFilter, kernels};
use crate::math::Vector;
use crate::queries::kernels::intersects;
use crate::queries::{RayHit, SweepHit, dispatch};
use crate::shapes::{Geometry, Ray};
use core::hash::Hash;
use core::iter::FusedIterator;
use smallvec::SmallVec;

/// How many keys a query can find without allocating.
const INLINE_KEYS: usize = 32;

/// The keys that a query found. It borrows nothing, and holds up to 32 without allocating.
#[derive(Debug, Clone)]
pub struct FoundKeys<K>(smallvec::IntoIter<[(u32, K); INLINE_KEYS]>);

impl<K> Iterator for FoundKeys<K> {
    type Item = K;

    #[inline]
    fn next(&mut self) -> Option<K> {
        self.0.next().map(|(_, key)| key)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl<K> ExactSizeIterator for FoundKeys<K> {}
impl<K> FusedIterator for FoundKeys<K> {}

impl<V: Vector, K: Copy + Eq + Hash> CollisionWorld<V, K> {
    /// The first shape along a ray.
    #[doc(alias = "raycast")]
    pub fn cast_ray(&self, ray: &Ray<V>, filter: impl KeyFilter<K>) -> Option<(K, RayHit<V>)> {
        let (slot, hit) = self.filtered(&filter, |scene| kernels::cast_ray(scene, ray))?;
        Some((self.keys[slot as usize], hit))
    }

    /// The first shape that `shape` hits as it moves by `motion`.
    ///
    /// As in [`sweep`](crate::queries::sweep), sliding along a surface or leaving it is no hit.
    #[doc(alias("shape_cast", "cast_shape"))]
    pub fn sweep(
        &self,
        shape: &impl Geometry<V>,
        motion: V,
        filter: impl KeyFilter<K>,
    ) -> Option<(K, SweepHit<V>)> {
        let (slot, hit) =
            self.filtered(&filter, |scene| kernels::sweep(scene, &shape.view(), motion))?;
        Some((self.keys[slot as usize], hit))
    }

    /// The shapes that overlap or touch `shape`.
    pub fn overlapping(&self, shape: &impl Geometry<V>, filter: impl KeyFilter<K>) -> FoundKeys<K> {
        self.collect(&filter, |scene, found| {
            kernels::related(scene, &shape.view(), intersects, found)
        })
    }

    /// The shapes that are wholly inside `shape`.
    pub fn inside(&self, shape: &impl Geometry<V>, filter: impl KeyFilter<K>) -> FoundKeys<K> {
        self.collect(&filter, |scene, found| {
            kernels::related(scene, &shape.view(), dispatch::contains, found)
        })
    }

    /// The shapes by rising distance from `point`, which is 0 for those that hold it.
    ///
    /// The search goes only as far as the iterator is read. Empty shapes are left out.
    pub fn nearest(
        &self,
        point: V,
        filter: impl KeyFilter<K>,
    ) -> impl Iterator<Item = (K, V::Scalar)> {
        let found = self.scene.nearest(point, move |slot| self.passes(&filter, slot));
        found.map(|(slot, distance)| (self.keys[slot as usize], distance))
    }

    /// The shapes that are at least partly within a camera's view, hidden by others or not.
    #[doc(alias = "frustum_cull")]
    pub fn visible(&self, frustum: &Frustum, filter: impl KeyFilter<K>) -> FoundKeys<K> {
        self.collect(&filter, |scene, found| frustum.cull(scene, found))
    }

    /// The keys of the slots that `search` finds, in an order that no tree has a say in.
    fn collect(
        &self,
        filter: &impl KeyFilter<K>,
        search: impl FnOnce(&FilteredScene<'_, V>, &mut dyn FnMut(u32)),
    ) -> FoundKeys<K> {
        let mut found = SmallVec::new();
        self.filtered(filter, |scene| {
            search(scene, &mut |slot| found.push((slot, self.keys[slot as usize])));
        });
        found.sort_unstable_by_key(|&(slot, _)| slot);
        FoundKeys(found.into_iter())
    }

    pub(super) fn filtered<R>(
        &self,
        filter: &impl KeyFilter<K>,
        work: impl FnOnce(&FilteredScene<'_, V>) -> R,
    ) -> R {
        work(&FilteredScene { scene: &self.scene, sees: &|slot| self.passes(filter, slot) })
    }

    fn passes(&self, filter: &impl KeyFilter<K>, slot: u32) -> bool {
        filter.sees(self.keys[slot as usize], self.scene.tags[slot as usize].layers)
    }
}
