//! Searches over a scene's slots. Of equal hits the lowest slot wins, whatever the trees look like.

use super::scene::Scene;
use crate::math::tolerance::TIE_MARGIN;
use crate::math::{Aabb, Vector, Wide, min};
use crate::queries::convex::{CastInput, RayOutput};
use crate::queries::dispatch;
use crate::queries::with_parts::WithParts;
use crate::shapes::{RayInput, STOP, ShapeView};
use core::ops::ControlFlow;

pub(crate) type Relation<W> = fn(&ShapeView<'_, W>, &ShapeView<'_, W>) -> bool;
pub(super) type VisitShape<'a, W, R> = dyn FnMut(u32, &ShapeView<'_, W>) -> R + 'a;

/// A world's shapes, whatever its precision and keys are.
pub(super) trait Shapes<W: Wide> {
    /// Visits each shape whose bounds meet `bounds`.
    fn near(&self, bounds: &Aabb<W>, visit: &mut VisitShape<W, ()>);
    /// Visits each shape whose bounds `course` meets. `visit` returns the distance that is still of interest.
    fn along(&self, course: &Course<W>, visit: &mut VisitShape<W, f64>);
    /// The unit direction that a one-way shape faces in now.
    fn one_way(&self, slot: u32) -> Option<W>;
    fn is_static(&self, slot: u32) -> bool;
}

/// A box that moves in a straight line.
pub(super) struct Course<W> {
    pub start: Aabb<W>,
    /// Of any length, which is then the unit of distance.
    pub direction: W,
    pub length: f64,
}

impl<W: Wide> Course<W> {
    #[inline]
    pub fn of_ray(ray: &RayInput<W>) -> Self {
        let start = Aabb { min: ray.origin, max: ray.origin };
        Self { start, direction: ray.direction, length: ray.max_distance }
    }

    /// A sweep counts as touching what is within the rounding of its start.
    #[inline(never)]
    pub fn of_sweep(shape: &ShapeView<W>, cast: &CastInput<W>) -> Self {
        let bounds = shape.bounds();
        let start = bounds.grown(cast.rounding * (bounds.min.max_abs() + bounds.max.max_abs()));
        Self { start, direction: cast.direction, length: cast.length }
    }

    /// The earliest hit. `hit` is told how far is still of interest, and says how far along its hit is.
    #[inline(always)]
    pub fn first<H>(
        &self,
        shapes: &(impl Shapes<W> + ?Sized),
        hit: impl Fn(u32, &ShapeView<W>, f64) -> Option<(f64, H)>,
    ) -> Option<(u32, H)> {
        let (mut best, mut limit) = (None::<(f64, u32, H)>, self.length);
        shapes.along(self, &mut |slot, shape| {
            if let Some((along, hit)) = hit(slot, shape, limit)
                && best.as_ref().is_none_or(|best| (along, slot) < (best.0, best.1))
            {
                (best, limit) = (Some((along, slot, hit)), min(along * TIE_MARGIN, self.length));
            }
            limit
        });
        best.map(|(_, slot, hit)| (slot, hit))
    }
}

/// The part of a scene that a filter lets through.
#[derive(Clone, Copy)]
pub(crate) struct FilteredScene<'a, V: Vector> {
    pub scene: &'a Scene<V>,
    pub sees: &'a dyn Fn(u32) -> bool,
}

impl<V: Vector> FilteredScene<'_, V> {
    /// Visits each slot whose shape has `relation` to `region`, given that their bounds must meet.
    pub fn related(
        &self,
        region: &ShapeView<'_, V::Wide>,
        relation: Relation<V::Wide>,
        found: &mut dyn FnMut(u32),
    ) {
        self.near(&region.bounds(), &mut |slot, shape| {
            if relation(region, shape) {
                found(slot);
            }
        });
    }

    /// Visits each shape whose bounds pass `test`, which every box around them must pass too.
    pub fn matching(
        &self,
        test: &dyn Fn(&Aabb<V::Wide>) -> bool,
        visit: &mut VisitShape<V::Wide, ()>,
    ) {
        let mut offer = |slot| self.offer(slot, visit);
        for tree in self.scene.trees() {
            let _ = tree.tree.matching(test, |slot| offer(slot as u32));
        }
        let _ = self.scene.unbounded().try_for_each(offer);
    }

    #[inline(never)]
    fn offer(&self, slot: u32, visit: &mut VisitShape<V::Wide, ()>) -> ControlFlow<()> {
        if (self.sees)(slot) {
            visit(slot, &self.scene.entries[slot as usize].view());
        }
        ControlFlow::Continue(())
    }

    pub fn cast_ray(
        &self,
        ray: &RayInput<V::Wide>,
    ) -> Option<(u32, WithParts<RayOutput<V::Wide>>)> {
        Course::of_ray(ray).first(self, |_, shape, max_distance| {
            let hit = dispatch::cast_ray(&RayInput { max_distance, ..*ray }, shape)?;
            Some((hit.value.distance, hit))
        })
    }

    pub fn ray_intersects(&self, ray: &RayInput<V::Wide>) -> bool {
        let mut hits = false;
        self.along(&Course::of_ray(ray), &mut |_, shape| {
            hits = dispatch::ray_intersects(ray, shape);
            if hits { STOP } else { ray.max_distance }
        });
        hits
    }
}

impl<V: Vector> Shapes<V::Wide> for FilteredScene<'_, V> {
    #[inline(never)]
    fn near(&self, bounds: &Aabb<V::Wide>, visit: &mut VisitShape<V::Wide, ()>) {
        if !bounds.is_ordered() {
            return;
        }
        let mut offer = |slot| self.offer(slot, visit);
        for tree in self.scene.trees() {
            let _ = tree.overlapping(&Aabb::enclosing(bounds), &mut offer);
        }
        let _ = self.scene.unbounded().try_for_each(offer);
    }

    #[inline(never)]
    fn along(&self, course: &Course<V::Wide>, visit: &mut VisitShape<V::Wide, f64>) {
        let (Course { start, direction, .. }, mut limit) = (course, course.length);
        let mut offer = |slot: u32| {
            if limit > STOP && (self.sees)(slot) {
                limit = visit(slot, &self.scene.entries[slot as usize].view());
            }
            limit
        };
        if !(start.min.is_finite() && start.max.is_finite()) {
            return self.near(start, &mut |slot, _| _ = offer(slot));
        }
        let mut reach = self.scene.unbounded().fold(course.length, |_, slot| offer(slot));
        for tree in self.scene.trees() {
            tree.tree.cast(start, *direction, reach, &mut |slot| {
                reach = offer(slot as u32);
                reach
            });
        }
    }

    fn one_way(&self, slot: u32) -> Option<V::Wide> {
        let direction = self.scene.notes[slot as usize].one_way?.widen().normalized()?;
        Some(self.scene.entries[slot as usize].pose.transform.rotation.apply(direction))
    }

    fn is_static(&self, slot: u32) -> bool {
        self.scene.tags[slot as usize].is_static
    }
}
