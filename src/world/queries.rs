//! Questions about all of a world's shapes.

use super::search::{Course, FilteredScene, Shapes};
use super::{CollisionWorld, FoundHits, FoundKeys, Frustum, KeyFilter, kernels};
use crate::math::tolerance::BOUNDS_PADDING;
use crate::math::{Pose, Scalar, Vector, max};
use crate::queries::convex::CastInput;
use crate::queries::kernels::{self as pairwise, intersects};
use crate::queries::{Contact, RayHit, SweepHit, dispatch, rotational_sweep};
use crate::shapes::{Geometry, Ray, ShapeView};
use core::hash::Hash;
use smallvec::SmallVec;

impl<V: Vector, K: Copy + Eq + Hash> CollisionWorld<V, K> {
    /// The first shape along a ray.
    ///
    /// ```
    /// # use carom::{glam::{Vec2, vec2}, prelude::*};
    /// let mut world = CollisionWorld::new();
    /// world.insert("near", Ball::new(vec2(3.0, 0.0), 1.0))?;
    /// world.insert("far", Ball::new(vec2(7.0, 0.0), 1.0))?;
    ///
    /// let (key, hit) = world.cast_ray(&Ray::new(Vec2::ZERO, Vec2::X), Filter::all()).unwrap();
    /// assert_eq!((key, hit.distance), ("near", 2.0));
    /// # Ok::<(), carom::Error>(())
    /// ```
    #[doc(alias = "raycast")]
    pub fn cast_ray(&self, ray: &Ray<V>, filter: impl KeyFilter<K>) -> Option<(K, RayHit<V>)> {
        let (slot, hit) = self.filtered(&filter, |scene| kernels::cast_ray(scene, ray))?;
        Some((self.keys[slot as usize], hit))
    }

    /// Whether a ray hits anything. It stops at the first hit that it finds, so it is quicker than
    /// [`cast_ray`](Self::cast_ray).
    ///
    /// ```
    /// # use carom::{glam::{Vec2, vec2}, prelude::*};
    /// let mut world = CollisionWorld::new();
    /// world.insert_static("pillar", Ball::new(vec2(3.0, 0.0), 1.0))?;
    ///
    /// let is_hidden = |target| world.ray_intersects(&Ray::between(Vec2::ZERO, target), Filter::all());
    /// assert!(is_hidden(vec2(9.0, 0.0)) && !is_hidden(vec2(9.0, 9.0)));
    /// # Ok::<(), carom::Error>(())
    /// ```
    #[doc(alias("occluded", "line_of_sight"))]
    pub fn ray_intersects(&self, ray: &Ray<V>, filter: impl KeyFilter<K>) -> bool {
        ray.as_input().is_some_and(|ray| self.filtered(&filter, |scene| scene.ray_intersects(ray)))
    }

    /// Each shape's first hit along a ray, nearest first.
    ///
    /// ```
    /// # use carom::{glam::{Vec2, vec2}, prelude::*};
    /// let mut world = CollisionWorld::new();
    /// world.insert("near", Ball::new(vec2(3.0, 0.0), 1.0))?;
    /// world.insert("far", Ball::new(vec2(7.0, 0.0), 1.0))?;
    ///
    /// let pierced = world.ray_hits(&Ray::new(Vec2::ZERO, Vec2::X), Filter::all());
    /// assert!(pierced.map(|(key, hit)| (key, hit.distance)).eq([("near", 2.0), ("far", 6.0)]));
    /// # Ok::<(), carom::Error>(())
    /// ```
    #[doc(alias("raycast_all", "intersect_ray"))]
    pub fn ray_hits(&self, ray: &Ray<V>, filter: impl KeyFilter<K>) -> FoundHits<K, RayHit<V>> {
        let course = ray.as_input().map(Course::of_ray);
        self.hits_along(course, &filter, |hit| hit.distance, &|other| {
            pairwise::cast_ray(ray, other)
        })
    }

    /// The first shape that `shape` hits as it moves by `motion`.
    ///
    /// As in [`sweep`](crate::queries::sweep), sliding along a surface or leaving it is no hit.
    ///
    /// ```
    /// # use carom::{glam::{Vec2, vec2}, prelude::*};
    /// let mut world = CollisionWorld::new();
    /// world.insert("near", Ball::new(vec2(3.0, 0.0), 1.0))?;
    /// world.insert("far", Ball::new(vec2(7.0, 0.0), 1.0))?;
    ///
    /// let (key, hit) = world.sweep(&Ball::new(Vec2::ZERO, 1.0), Vec2::X * 4.0, Filter::all()).unwrap();
    /// assert_eq!((key, hit.fraction), ("near", 0.25));
    /// # Ok::<(), carom::Error>(())
    /// ```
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

    /// Each shape's first hit as `shape` moves by `motion`, earliest first.
    ///
    /// ```
    /// # use carom::{glam::{Vec2, vec2}, prelude::*};
    /// let mut world = CollisionWorld::new();
    /// world.insert("near", Ball::new(vec2(3.0, 0.0), 1.0))?;
    /// world.insert("far", Ball::new(vec2(7.0, 0.0), 1.0))?;
    ///
    /// let struck = world.sweep_hits(&Ball::new(Vec2::ZERO, 1.0), Vec2::X * 10.0, Filter::all());
    /// assert!(struck.map(|(key, _)| key).eq(["near", "far"]));
    /// # Ok::<(), carom::Error>(())
    /// ```
    pub fn sweep_hits(
        &self,
        shape: &impl Geometry<V>,
        motion: V,
        filter: impl KeyFilter<K>,
    ) -> FoundHits<K, SweepHit<V>> {
        let shape = &shape.view();
        let course =
            CastInput::new::<V::Scalar>(motion.widen()).map(|cast| Course::of_sweep(shape, &cast));
        self.hits_along(course, &filter, |hit| hit.fraction, &|other| {
            pairwise::sweep(shape, motion, other)
        })
    }

    /// The first shape that `shape` hits as it goes from one pose to another, turning on the way.
    ///
    /// It moves as in [`sweep_posed`](crate::queries::sweep_posed).
    ///
    /// ```
    /// # use carom::{glam::{Vec2, vec2}, prelude::*};
    /// let mut world = CollisionWorld::new();
    /// world.insert("orc", Ball::new(vec2(2.0, 0.0), 0.5))?;
    ///
    /// let sword = Capsule::new(Vec2::ZERO, vec2(3.0, 0.0), 0.1);
    /// let (from, to) = (Pose::from_angle(Vec2::ZERO, -1.0), Pose::from_angle(Vec2::ZERO, 1.0));
    /// assert_eq!(world.sweep_posed(&sword, from, to, Filter::all()).unwrap().0, "orc");
    /// # Ok::<(), carom::Error>(())
    /// ```
    pub fn sweep_posed(
        &self,
        shape: &impl Geometry<V>,
        from: Pose<V>,
        to: Pose<V>,
        filter: impl KeyFilter<K>,
    ) -> Option<(K, SweepHit<V>)> {
        let shape = &shape.view();
        let (start, direction) = rotational_sweep::swept_bounds(shape, &from, &to)?;
        let (slot, hit) = self.filtered(&filter, |scene| {
            Course { start, direction, length: 1.0 }.first(scene, |_, other, _| {
                let hit = rotational_sweep::sweep_posed(shape, &from, &to, other)?;
                // A fraction is rounded down, and the search must go on to all that may round to the same.
                Some((hit.fraction.to_f64() * (1.0 + V::Scalar::EPSILON.to_f64()), hit))
            })
        })?;
        Some((self.keys[slot as usize], hit))
    }

    /// The [`contact_within`](crate::queries::contact_within) of `shape` and each shape that is at most `margin` from it.
    ///
    /// ```
    /// # use carom::{glam::{Vec2, vec2}, prelude::*};
    /// let mut world = CollisionWorld::new();
    /// world.insert("near", Ball::new(vec2(3.0, 0.0), 1.0))?;
    /// world.insert("far", Ball::new(vec2(7.0, 0.0), 1.0))?;
    ///
    /// let blast = Ball::new(Vec2::ZERO, 2.5);
    /// let pushes = world.contacts_with(&blast, 0.0, Filter::all());
    /// assert!(pushes.map(|(key, contact)| (key, contact.depth)).eq([("near", 0.5)]));
    /// # Ok::<(), carom::Error>(())
    /// ```
    pub fn contacts_with(
        &self,
        shape: &impl Geometry<V>,
        margin: V::Scalar,
        filter: impl KeyFilter<K>,
    ) -> FoundHits<K, Contact<V>> {
        let (shape, reach) = (&shape.view(), max(margin.to_f64(), 0.0));
        // A gap that only rounds to the margin is within it.
        let (bounds, reach) = (shape.bounds(), reach * (1.0 + V::Scalar::EPSILON.to_f64()));
        let padding = if reach > 0.0 && bounds.is_ordered() {
            reach + BOUNDS_PADDING * bounds.max_abs()
        } else {
            0.0
        };
        FoundHits::collect(
            &self.keys,
            |_| 0.0,
            |found| {
                self.filtered(&filter, |scene| {
                    scene.near(&bounds.grown(padding), &mut |slot, other| {
                        pairwise::contact(shape, other, margin)
                            .into_iter()
                            .for_each(|contact| found(slot, contact));
                    });
                });
            },
        )
    }

    /// The shapes that overlap or touch `shape`.
    ///
    /// ```
    /// # use carom::{glam::{Vec2, vec2}, prelude::*};
    /// let mut world = CollisionWorld::new();
    /// world.insert("near", Ball::new(vec2(3.0, 0.0), 1.0))?;
    /// world.insert("far", Ball::new(vec2(7.0, 0.0), 1.0))?;
    ///
    /// assert!(world.overlapping(&Ball::new(Vec2::ZERO, 2.5), Filter::all()).eq(["near"]));
    /// # Ok::<(), carom::Error>(())
    /// ```
    pub fn overlapping(&self, shape: &impl Geometry<V>, filter: impl KeyFilter<K>) -> FoundKeys<K> {
        self.collect(&filter, |scene, found| {
            kernels::related(scene, &shape.view(), intersects, found)
        })
    }

    /// The shapes that are wholly inside `shape`.
    ///
    /// ```
    /// # use carom::{glam::{Vec2, vec2}, prelude::*};
    /// let mut world = CollisionWorld::new();
    /// world.insert("near", Ball::new(vec2(3.0, 0.0), 1.0))?;
    /// world.insert("far", Ball::new(vec2(7.0, 0.0), 1.0))?;
    ///
    /// let selection = Aabb::new(vec2(0.0, -2.0), vec2(7.0, 2.0));
    /// assert!(world.inside(&selection, Filter::all()).eq(["near"]));
    /// # Ok::<(), carom::Error>(())
    /// ```
    pub fn inside(&self, shape: &impl Geometry<V>, filter: impl KeyFilter<K>) -> FoundKeys<K> {
        self.collect(&filter, |scene, found| {
            kernels::related(scene, &shape.view(), dispatch::contains, found)
        })
    }

    /// The shapes by rising distance from `point`, which is 0 for those that hold it.
    ///
    /// The search goes only as far as the iterator is read. Empty shapes are left out.
    ///
    /// ```
    /// # use carom::{glam::{Vec2, vec2}, prelude::*};
    /// let mut world = CollisionWorld::new();
    /// world.insert("near", Ball::new(vec2(3.0, 0.0), 1.0))?;
    /// world.insert("far", Ball::new(vec2(7.0, 0.0), 1.0))?;
    ///
    /// assert_eq!(world.nearest(vec2(9.0, 0.0), Filter::all()).next(), Some(("far", 1.0)));
    /// # Ok::<(), carom::Error>(())
    /// ```
    pub fn nearest(
        &self,
        point: V,
        filter: impl KeyFilter<K>,
    ) -> impl Iterator<Item = (K, V::Scalar)> {
        let found = self.scene.nearest(point, move |slot| self.passes(&filter, slot));
        found.map(|(slot, distance)| (self.keys[slot as usize], distance))
    }

    /// The shapes that are at least partly within a camera's view, hidden by others or not.
    ///
    /// ```
    /// # use carom::{glam::{Mat4, Vec2, Vec3}, prelude::*};
    /// let mut world = CollisionWorld::new();
    /// world.insert("on screen", Ball::new(Vec2::X * 9.0, 2.0))?;
    /// world.insert("off screen", Ball::new(Vec2::X * 15.0, 2.0))?;
    ///
    /// // This camera shows x and y from -10 to 10.
    /// let camera = Frustum::from_view_projection(Mat4::from_scale(Vec3::splat(0.1)));
    /// assert!(world.visible(&camera, Filter::all()).eq(["on screen"]));
    /// # Ok::<(), carom::Error>(())
    /// ```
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

    fn hits_along<T>(
        &self,
        course: Option<Course<V::Wide>>,
        filter: &impl KeyFilter<K>,
        rank: impl Fn(&T) -> V::Scalar,
        hit: &dyn Fn(&ShapeView<V::Wide>) -> Option<T>,
    ) -> FoundHits<K, T> {
        FoundHits::collect(
            &self.keys,
            |hit| rank(hit).to_f64(),
            |found| {
                let Some(course) = course else { return };
                self.filtered(filter, |scene| {
                    scene.along(&course, &mut |slot, other| {
                        hit(other).into_iter().for_each(|hit| found(slot, hit));
                        course.length
                    });
                });
            },
        )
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
