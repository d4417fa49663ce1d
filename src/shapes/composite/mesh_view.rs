//! A mesh's facets in world space, whatever its pose.

use super::placement::{Placement, Storage, localise, padded_bounds};
use super::{Facet, FacetHit, FacetTree, Facets, Interior, PartSearch, RayGoal, STOP};
use crate::math::tolerance::{BOUNDS_PADDING, INSIDE_PROBE};
use crate::math::{Aabb, MapInline, Stretch, Transform, Wide, max};
use crate::shapes::{Core, Cuboid, RayInput, ShapeView};
use core::ops::ControlFlow;

/// A mesh, polyline, polygon, height field or tile map.
#[derive(Clone, Copy)]
pub(crate) struct MeshView<'a, W: Wide> {
    pub(super) shape: &'a dyn Facets<W>,
    pub(super) placement: Placement<W>,
}

type FacetPairVisitor<'v, W> = dyn FnMut(&Facet<W>, &Facet<W>) -> ControlFlow<()> + 'v;

impl<W: Wide> MeshView<'_, W> {
    pub fn bounds(&self) -> Aabb<W> {
        self.placement.bounds(&self.shape.bounds())
    }

    #[inline]
    pub fn interior(&self) -> Interior {
        self.shape.interior()
    }

    #[inline]
    pub fn storage(&self) -> Storage<W> {
        self.placement.storage(self.shape.vertex_epsilon())
    }

    #[inline]
    pub fn is_solid(&self) -> bool {
        self.shape.interior() != Interior::Hollow
    }

    /// Whether this is a solid that is behind every facet, and in front of none.
    pub fn faces_outward(&self) -> bool {
        self.shape.interior() == Interior::Behind
    }

    /// Whether `point` is inside a solid. On the boundary it may say either.
    pub fn encloses(&self, point: W) -> bool {
        self.shape.encloses(self.placement.local_point(point))
    }

    /// The part that a point inside a solid belongs to.
    pub fn part_around(&self, point: W) -> u32 {
        self.shape.part_around(self.placement.local_point(point))
    }

    /// The largest number that goes into `facet`'s vertices. Their rounding errors scale with it.
    pub fn max_abs_of(&self, facet: &Facet<W>) -> f64 {
        let moved =
            self.placement.0.as_ref().map_or(0.0, |transform| transform.translation.max_abs());
        facet.vertices().iter().map(|vertex| vertex.max_abs()).fold(0.0, max) + moved
    }

    /// A distance from `facet` that is well clear of rounding in `f64`.
    pub fn rounding_of(&self, facet: &Facet<W>) -> f64 {
        self.max_abs_of(facet) * INSIDE_PROBE
    }

    /// The unit normal that points out of the solid. `None` on a surface, and for a facet that is
    /// collapsed or has the solid on both sides or on neither.
    pub fn outward(&self, facet: &Facet<W>) -> Option<W> {
        match self.shape.interior() {
            Interior::Hollow => None,
            Interior::Behind => facet.normal(),
            Interior::EitherSide => {
                let (front, center) = (facet.normal()?, facet.center());
                let step = front * self.rounding_of(facet);
                let behind = self.encloses(center - step);
                (behind != self.encloses(center + step)).then_some(if behind {
                    front
                } else {
                    -front
                })
            }
        }
    }

    /// Offers at least the facets that `search` asks for. `visit` returns the new maximum distance.
    pub fn search(
        &self,
        search: &PartSearch<'_, W>,
        max_distance: f64,
        visit: &mut dyn FnMut(&Facet<W>) -> f64,
    ) {
        let Some(transform) = &self.placement.0 else {
            return self.shape.search(search, max_distance, visit);
        };
        localise(search, transform, &self.shape.bounds(), &mut |search, unit| {
            self.shape.search(search, max_distance / unit, &mut |facet| {
                visit(&facet.transformed(transform)) / unit
            });
        });
    }

    /// Offers each facet with those of `other` that may be within `reach` of it. `None` unless both have trees.
    #[inline(never)]
    pub fn for_each_near_pair(
        &self,
        other: &Self,
        reach: f64,
        visit: &mut FacetPairVisitor<W>,
    ) -> Option<ControlFlow<()>> {
        let ((ours, our_stretch), (theirs, their_stretch)) =
            (self.shape.tree()?, other.shape.tree()?);
        let [from, to] =
            [self, other].map_inline(|mesh| mesh.placement.0.unwrap_or(Transform::IDENTITY));
        let relative = to.inverse().compose(&from);
        let magnitude = self.bounds().max_abs()
            + other.bounds().max_abs()
            + (from.translation.max_abs() + to.translation.max_abs());
        let reach = (reach + 4.0 * BOUNDS_PADDING * (magnitude + reach)) / to.scale;
        let facet_of = |tree: &dyn FacetTree<W>, item: usize, by: &Option<Stretch<W>>| {
            let facet = Facet::simplex(tree.vertices(item), item as u32, 0);
            by.as_ref().map_or(facet, |by| facet.stretched(by))
        };
        let in_their_tree =
            |bounds: Aabb<W>| their_stretch.map_or(bounds, |by| by.local_bounds(&bounds));
        let to_other = |bounds: &Aabb<W>| {
            let bounds = our_stretch.map_or(*bounds, |by| by.bounds(bounds));
            in_their_tree(padded_bounds(&bounds, &relative, 0.0).grown(reach))
        };
        Some(ours.items().items_near(theirs.items(), &to_other, &mut |item, front| {
            let (local, mut placed) = (facet_of(ours, item, &our_stretch), None);
            let moved = local.mapped(|vertex| relative.point(vertex));
            front.overlapping(&in_their_tree(moved.bounds().grown(reach)), &mut |item| {
                let facet = facet_of(theirs, item, &their_stretch);
                if moved.has_beyond(&facet, reach)
                    || facet.has_beyond(&moved, reach)
                    || W::IS_3D && moved.is_apart_from(&facet, reach)
                {
                    return ControlFlow::Continue(());
                }
                visit(
                    placed.get_or_insert_with(|| self.placement.facet(local)),
                    &other.placement.facet(facet),
                )
            })
        }))
    }

    /// Whether `test` holds for some facet, of those that may overlap `region`.
    pub fn any_in(&self, region: &Aabb<W>, mut test: impl FnMut(&Facet<W>) -> bool) -> bool {
        self.any_in_dyn(region, &mut test)
    }

    #[inline(never)]
    fn any_in_dyn(&self, region: &Aabb<W>, test: &mut dyn FnMut(&Facet<W>) -> bool) -> bool {
        let mut found = false;
        self.search(&PartSearch::Overlap(*region), 0.0, &mut |facet| {
            found = test(facet);
            if found { STOP } else { 0.0 }
        });
        found
    }

    /// Whether `test` holds for every facet.
    pub fn all(&self, mut test: impl FnMut(&Facet<W>) -> bool) -> bool {
        !self.any_in(&self.bounds(), |facet| !test(facet))
    }

    /// Finds where `ray` meets a facet.
    #[inline]
    pub fn cast_ray(&self, ray: &RayInput<W>, mut goal: RayGoal, hit: &mut Option<FacetHit<W>>) {
        let Some(transform) = &self.placement.0 else {
            return self.shape.cast_ray(ray, goal, hit);
        };
        if let RayGoal::Certainty { magnitude } = &mut goal {
            *magnitude = (*magnitude + transform.translation.max_abs()) / transform.scale;
        }
        self.shape.cast_ray(&ray.within(transform), goal, hit);
        if let Some(FacetHit { distance, normal, .. }) = hit {
            (*distance, *normal) = (*distance * transform.scale, transform.rotation.apply(*normal));
        }
    }

    /// Whether `test` holds for each box of a shape that is made of boxes; `None` for any other.
    pub fn all_boxes(&self, mut test: impl FnMut(&ShapeView<'_, W>) -> bool) -> Option<bool> {
        self.shape.all_boxes(&mut |cell| {
            test(&self.placement.view(ShapeView::convex_if(
                true,
                Core::Cuboid(Cuboid::aligned(cell)),
                0.0,
            )))
        })
    }
}
