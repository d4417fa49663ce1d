//! The broadphase that keeps boxes in a dynamic bounding volume hierarchy.

use super::bvh_pairs::TreePairs;
use super::interface::{Broadphase, Structure};
use super::kernels;
use super::slots::{Handle, check_count};
use super::store::Store;
use crate::Error;
use crate::math::{Aabb, Scalar, Vector, min};
use crate::shapes::Ray;
use crate::tree::{DeferredTree, DynamicTree, TreeView};
use core::ops::ControlFlow;

/// A bounding volume hierarchy: the structure to choose for queries, rays and nearest boxes.
///
/// Changes and queries take O(log n) on average, whatever the sizes of the boxes and however they
/// are spread. It needs no upkeep: a change now and then rebuilds the part of the tree that has
/// changed most, which once in many times `len` changes, or when `len` doubles, is all of it. If a
/// quarter of the boxes come, go or jump between two searches, the second builds the tree anew.
/// While few boxes change from one [`for_each_pair`](Broadphase::for_each_pair) to the next, it keeps
/// the pairs and searches around only those boxes.
///
/// ```
/// use carom::{glam::Vec3, prelude::*};
///
/// let crate_at = |x| Aabb::from_center(Vec3::new(x, 0.0, 0.0), Vec3::ONE);
/// let bvh = Bvh::from_boxes([(crate_at(3.0), "near"), (crate_at(9.0), "far")])?;
///
/// let by_distance: Vec<_> = bvh.nearest(Vec3::ZERO).collect();
/// assert_eq!(by_distance, [(&"near", 2.0), (&"far", 8.0)]);
/// # Ok::<(), carom::Error>(())
/// ```
#[doc(alias("DynamicTree", "b2DynamicTree", "btDbvt", "AabbTree", "Qbvh"))]
#[derive(Debug, Clone)]
pub struct Bvh<V: Vector, T> {
    store: Store<V, T>,
    tree: DeferredTree<V::Wide>,
    pairs: TreePairs,
}

impl<V: Vector, T> Bvh<V, T> {
    /// An empty tree.
    pub fn new() -> Self {
        Self::over(Store::new())
    }

    /// A tree of all of `boxes`: built at once.
    ///
    /// [`iter`](Broadphase::iter) gives their handles, in the same order.
    ///
    /// # Errors
    /// If a box is NaN, infinite or inside out, with its index, or there are more than
    /// [`MAX_BOXES`](crate::broadphase::MAX_BOXES).
    pub fn from_boxes(boxes: impl IntoIterator<Item = (Aabb<V>, T)>) -> Result<Self, Error> {
        let boxes = boxes.into_iter();
        check_count(boxes.size_hint().0)?;
        let mut store = Store::with_capacity(boxes.size_hint().0);
        for (index, (bounds, value)) in boxes.enumerate() {
            store.insert(bounds, value).map_err(|error| error.at(index))?;
        }
        Ok(Self::over(store))
    }

    fn over(store: Store<V, T>) -> Self {
        Self {
            tree: DeferredTree::new(DynamicTree::new(store.boxes())),
            store,
            pairs: TreePairs::default(),
        }
    }

    #[inline]
    fn view(&self) -> TreeView<'_, V> {
        let boxes = self.store.boxes();
        TreeView { tree: self.tree.get_or_build(&|| DynamicTree::new(boxes)), boxes }
    }

    /// Visits each box of this tree with each box of `other` that it overlaps or touches, once.
    ///
    /// ```
    /// use carom::{glam::Vec2, prelude::*};
    ///
    /// let at = |x| Aabb::from_center(Vec2::new(x, 0.0), Vec2::ONE);
    /// let bullets = Bvh::from_boxes([(at(0.0), 1), (at(10.0), 2)])?;
    /// let ships = Bvh::from_boxes([(at(11.0), "frigate")])?;
    ///
    /// let mut hits = Vec::new();
    /// bullets.for_each_pair_with(&ships, |bullet, ship| hits.push((*bullet, *ship)));
    /// assert_eq!(hits, [(2, "frigate")]);
    /// # Ok::<(), carom::Error>(())
    /// ```
    #[doc(alias = "leaf_pairs")]
    pub fn for_each_pair_with<'a, 'b, U>(
        &'a self,
        other: &'b Bvh<V, U>,
        mut visit: impl FnMut(&'a T, &'b U),
    ) {
        let view = self.view();
        view.tree.pairs_with(other.view().tree, &mut |a, b| {
            if view.confirms(a, &other.store.boxes()[b])
                && let (Some(a), Some(b)) =
                    (self.store.value(a as u32), other.store.value(b as u32))
            {
                visit(a, b);
            }
        });
    }

    /// The nearest value that `ray` hits, and how far along it is.
    ///
    /// The answer is a distance and not a [`RayHit`](crate::queries::RayHit), since the tree knows only boxes. For the
    /// point and normal, cast the ray at the value that it found.
    ///
    /// `hit` gives the distance at which the ray hits the thing in a box, if it does. It is asked
    /// about the boxes that the ray touches, roughly from near to far, until no other can be
    /// nearer. Distances that are NaN, negative or beyond the ray's end count as misses.
    ///
    /// ```
    /// use carom::{glam::Vec3, prelude::*};
    ///
    /// let balls = [3.0, 9.0].map(|x| Ball::new(Vec3::new(x, 0.0, 0.0), 1.0));
    /// let bvh = Bvh::from_boxes(balls.map(|ball| (ball.aabb(), ball)))?;
    ///
    /// let ray = Ray::new(Vec3::ZERO, Vec3::X);
    /// let first = bvh.cast_ray(&ray, |ball| Some(cast_ray(&ray, ball)?.distance));
    /// assert_eq!(first, Some((&balls[0], 2.0)));
    /// # Ok::<(), carom::Error>(())
    /// ```
    #[doc(alias("raycast", "rayTest"))]
    pub fn cast_ray<'a>(
        &'a self,
        ray: &Ray<V>,
        mut hit: impl FnMut(&'a T) -> Option<V::Scalar>,
    ) -> Option<(&'a T, V::Scalar)> {
        let (mut nearest, mut max_t) = (None, ray.length);
        if let Some(input) = ray.as_input() {
            let start = Aabb { min: input.origin, max: input.origin };
            self.view().tree.cast(&start, input.direction, max_t, &mut |slot| {
                let Some(value) = self.store.value(slot as u32) else { return max_t };
                let limit = nearest.map_or(ray.max_distance(), |(_, distance)| distance);
                if let Some(distance) = hit(value)
                    && distance >= V::Scalar::ZERO
                    && (distance < limit || distance == limit && nearest.is_none())
                {
                    (nearest, max_t) = (Some((value, distance)), min(distance.to_f64(), max_t));
                }
                max_t
            });
        }
        nearest
    }

    /// Every value with the distance from `point` to its box, nearest first.
    ///
    /// The search goes only as far as the iterator is taken. A point that is not finite finds
    /// nothing.
    #[doc(alias("knn", "closest"))]
    pub fn nearest(&self, point: V) -> impl Iterator<Item = (&T, V::Scalar)> {
        let found = self.view().nearest(point);
        found.filter_map(|(slot, distance)| Some((self.store.value(slot)?, distance)))
    }
}

impl<V: Vector, T> Default for Bvh<V, T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<V: Vector, T> Broadphase<V, T> for Bvh<V, T> {
    fn insert(&mut self, bounds: Aabb<V>, value: T) -> Result<Handle, Error> {
        let handle = self.store.insert(bounds, value)?;
        kernels::bvh_insert(&mut self.tree, &mut self.pairs, self.store.boxes(), handle.slot());
        Ok(handle)
    }

    fn update(&mut self, handle: Handle, bounds: Aabb<V>) -> Result<(), Error> {
        kernels::bvh_update(&mut self.tree, &mut self.pairs, &mut self.store.slots, handle, &bounds)
    }

    fn remove(&mut self, handle: Handle) -> Option<T> {
        let (_, value) = self.store.remove(handle)?;
        kernels::bvh_remove(&mut self.tree, &mut self.pairs, self.store.boxes(), handle.slot());
        Some(value)
    }

    fn for_each_pair<'a>(&'a mut self, mut visit: impl FnMut(&'a T, &'a T))
    where
        T: 'a,
    {
        let store = &self.store;
        kernels::bvh_pairs(&mut self.pairs, &self.tree, &store.slots, &mut |pairs| {
            store.visit_pairs(pairs, &mut visit)
        });
    }
}

impl<V: Vector, T> Structure<V, T> for Bvh<V, T> {
    fn store(&self) -> &Store<V, T> {
        &self.store
    }

    fn store_mut(&mut self) -> &mut Store<V, T> {
        &mut self.store
    }

    #[inline]
    fn search(
        &self,
        bounds: &Aabb<V>,
        visit: impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.view().overlapping(bounds, visit)
    }

    fn search_where(
        &self,
        bounds: &Aabb<V>,
        may_meet: impl Fn(&Aabb<V>) -> bool,
        mut visit: impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        kernels::bvh_search_where(self.view(), bounds, &may_meet, &mut visit)
    }

    fn for_each_cell(&self, mut visit: impl FnMut(Aabb<V>)) {
        self.view().tree.for_each_node(&mut |node| visit(Aabb::enclosing(&node)));
    }
}
