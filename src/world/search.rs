//! Searches over a scene's slots. Of equal hits the lowest slot wins, whatever the trees look like.

use super::scene::Scene;
use crate::math::tolerance::TIE_MARGIN;
use crate::math::{Aabb, Vector, Wide, min};
use crate::queries::convex::{CastInput, RayOutput, Separation, TimeOfImpact};
use crate::queries::dispatch;
use crate::queries::with_parts::WithParts;
use crate::shapes::{RayInput, ShapeView};
use core::ops::ControlFlow;

pub(crate) type Relation<W> = fn(&ShapeView<'_, W>, &ShapeView<'_, W>) -> bool;

/// What sliding and bouncing ask of a world, whatever its precision and keys are.
pub(super) trait Obstacles<W: Wide> {
    fn cast_ray(&self, ray: &RayInput<W>) -> Option<(u32, WithParts<RayOutput<W>>)>;
    fn sweep(
        &self,
        view: &ShapeView<'_, W>,
        cast: &CastInput<W>,
    ) -> Option<(u32, WithParts<TimeOfImpact<W>>)>;
    /// The deepest contact with a shape that is within `margin`.
    fn deepest(&self, view: &ShapeView<'_, W>, margin: f64) -> Option<Separation<W>>;
    /// Like `cast_ray`, but passing through each shape that the ray starts in.
    fn entry(&self, ray: &RayInput<W>) -> Option<RayOutput<W>>;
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

    /// Visits each shape whose bounds meet `bounds`.
    pub fn near(
        &self,
        bounds: &Aabb<V::Wide>,
        visit: &mut dyn FnMut(u32, &ShapeView<'_, V::Wide>),
    ) {
        if !bounds.is_ordered() {
            return;
        }
        let mut offer = |slot| self.offer(slot, visit);
        for tree in self.scene.trees() {
            let _ = tree.overlapping(&Aabb::enclosing(bounds), &mut offer);
        }
        let _ = self.scene.unbounded.iter().copied().try_for_each(offer);
    }

    /// Visits each shape whose bounds pass `test`, which every box around them must pass too.
    pub fn matching(
        &self,
        test: &dyn Fn(&Aabb<V::Wide>) -> bool,
        visit: &mut dyn FnMut(u32, &ShapeView<'_, V::Wide>),
    ) {
        let mut offer = |slot| self.offer(slot, visit);
        for tree in self.scene.trees() {
            let _ = tree.tree.matching(test, |slot| offer(slot as u32));
        }
        let _ = self.scene.unbounded.iter().copied().try_for_each(offer);
    }

    #[inline(never)]
    fn offer(
        &self,
        slot: u32,
        visit: &mut dyn FnMut(u32, &ShapeView<'_, V::Wide>),
    ) -> ControlFlow<()> {
        if (self.sees)(slot) {
            visit(slot, &self.scene.entries[slot as usize].view());
        }
        ControlFlow::Continue(())
    }

    /// The earliest hit among the shapes that `start` meets as it moves by up to `motion * max_distance`.
    ///
    /// `hit` is told how far is still of interest, and says how far along its hit is.
    fn first<H>(
        &self,
        start: &Aabb<V::Wide>,
        motion: V::Wide,
        max_distance: f64,
        hit: impl Fn(&ShapeView<'_, V::Wide>, f64) -> Option<(f64, H)>,
    ) -> Option<(u32, H)> {
        let mut best: Option<(f64, u32, H)> = None;
        let limit = |best: &Option<(f64, u32, H)>| {
            best.as_ref().map_or(max_distance, |best| min(best.0 * TIE_MARGIN, max_distance))
        };
        let consider =
            |best: &mut Option<(f64, u32, H)>, slot: u32, view: &ShapeView<'_, V::Wide>| {
                if let Some((along, hit)) = hit(view, limit(best))
                    && best.as_ref().is_none_or(|best| (along, slot) < (best.0, best.1))
                {
                    *best = Some((along, slot, hit));
                }
            };
        if start.min.is_finite() && start.max.is_finite() {
            for &slot in &self.scene.unbounded {
                let _ = self.offer(slot, &mut |slot, view| consider(&mut best, slot, view));
            }
            for tree in self.scene.trees() {
                tree.tree.cast(start, motion, limit(&best), &mut |slot| {
                    let _ =
                        self.offer(slot as u32, &mut |slot, view| consider(&mut best, slot, view));
                    limit(&best)
                });
            }
        } else {
            self.near(start, &mut |slot, view| consider(&mut best, slot, view));
        }
        best.map(|(_, slot, hit)| (slot, hit))
    }

    fn ray_from(
        &self,
        ray: &RayInput<V::Wide>,
        least: f64,
    ) -> Option<(u32, WithParts<RayOutput<V::Wide>>)> {
        if !ray.can_hit() {
            return None;
        }
        let origin = Aabb { min: ray.origin, max: ray.origin };
        self.first(&origin, ray.direction, ray.max_distance, |view, max_distance| {
            let hit = dispatch::cast_ray(&RayInput { max_distance, ..*ray }, view)?;
            (hit.value.distance >= least).then_some((hit.value.distance, hit))
        })
    }
}

impl<V: Vector> Obstacles<V::Wide> for FilteredScene<'_, V> {
    fn cast_ray(&self, ray: &RayInput<V::Wide>) -> Option<(u32, WithParts<RayOutput<V::Wide>>)> {
        self.ray_from(ray, 0.0)
    }

    fn entry(&self, ray: &RayInput<V::Wide>) -> Option<RayOutput<V::Wide>> {
        self.ray_from(ray, f64::MIN_POSITIVE).map(|(_, hit)| hit.value)
    }

    fn sweep(
        &self,
        view: &ShapeView<'_, V::Wide>,
        cast: &CastInput<V::Wide>,
    ) -> Option<(u32, WithParts<TimeOfImpact<V::Wide>>)> {
        // A sweep counts as touching what is within the rounding of its start.
        let bounds = view.bounds();
        let bounds = bounds.grown(cast.rounding * (bounds.min.max_abs() + bounds.max.max_abs()));
        self.first(&bounds, cast.direction, cast.length, |other, _| {
            dispatch::sweep(view, cast, other).map(|hit| (hit.value.travelled, hit))
        })
    }

    fn deepest(&self, view: &ShapeView<'_, V::Wide>, margin: f64) -> Option<Separation<V::Wide>> {
        let mut best: Option<(u32, Separation<V::Wide>)> = None;
        self.near(&view.bounds().grown(margin), &mut |slot, other| {
            if let Some(WithParts { value: gap, .. }) =
                dispatch::signed_distance(view, other, margin)
                && best.is_none_or(|(first, best)| (gap.distance, slot) < (best.distance, first))
            {
                best = Some((slot, gap));
            }
        });
        best.map(|(_, gap)| gap)
    }
}
