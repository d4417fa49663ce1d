//! Composites as the queries see them: in world space, whatever their pose.

use super::{Children, Facet, FacetHit, Facets, Interior, PartSearch, Piece, RayGoal, STOP};
use crate::math::tolerance::{BOUNDS_PADDING, INSIDE_PROBE};
use crate::math::{Aabb, MapInline, Transform, Wide, max};
use crate::shapes::{Core, Cuboid, Part, RayInput, ShapeView};
use core::ops::ControlFlow;

#[derive(Clone, Copy)]
pub(crate) enum Composite<'a, W: Wide> {
    Mesh(MeshView<'a, W>),
    Compound(CompoundView<'a, W>),
}

/// A mesh, polyline, polygon, height field or tile map.
#[derive(Clone, Copy)]
pub(crate) struct MeshView<'a, W: Wide> {
    shape: &'a dyn Facets<W>,
    placement: Placement<W>,
}

/// A compound.
#[derive(Clone, Copy)]
pub(crate) struct CompoundView<'a, W: Wide> {
    shape: &'a dyn Children<W>,
    placement: Placement<W>,
}

type FacetPairVisitor<'v, W> = dyn FnMut(&Facet<W>, &Facet<W>) -> ControlFlow<()> + 'v;

/// How a composite's coordinates were rounded when they were stored.
#[derive(Clone, Copy)]
pub(crate) struct Storage<W> {
    /// Where its own origin is now.
    pub origin: W,
    /// The relative error of a coordinate about that origin.
    pub epsilon: f64,
}

impl<W: Wide> Storage<W> {
    pub const EXACT: Self = Self { origin: W::ZERO, epsilon: 0.0 };
}

/// A transform with a positive scale. `None` is the identity, which spares the work and the
/// rounding.
#[derive(Clone, Copy)]
struct Placement<W: Wide>(Option<Transform<W>>);

impl<'a, W: Wide> Composite<'a, W> {
    /// Its bounds in its own space, and the transform from there, if it has one.
    #[inline(always)]
    pub fn local(&self) -> (Aabb<W>, Option<&Transform<W>>) {
        let (bounds, placement) = self.placed();
        (bounds, placement.0.as_ref())
    }

    /// A number that changes with every edit, and that only clones share.
    #[inline(always)]
    pub fn stamp(&self) -> usize {
        match self {
            Self::Mesh(mesh) => mesh.shape.stamp(),
            Self::Compound(compound) => compound.shape.stamp(),
        }
    }

    #[inline(always)]
    fn placed(&self) -> (Aabb<W>, &Placement<W>) {
        match self {
            Self::Mesh(MeshView { shape, placement }) => (shape.bounds(), placement),
            Self::Compound(CompoundView { shape, placement }) => (shape.bounds(), placement),
        }
    }

    #[inline(always)]
    pub fn transformed(&self, transform: &Transform<W>) -> ShapeView<'a, W> {
        let (Self::Mesh(MeshView { placement, .. })
        | Self::Compound(CompoundView { placement, .. })) = self;
        let composed = placement.0.as_ref().map(|inner| transform.compose(inner));
        let transform = composed.as_ref().unwrap_or(transform);
        let placement = || Placement((*transform != Transform::IDENTITY).then_some(*transform));
        match self {
            _ if !transform.is_valid() => ShapeView::Empty,
            _ if transform.scale == 0.0 => ShapeView::point(transform.translation),
            Self::Mesh(mesh) => {
                ShapeView::Composite(Self::Mesh(MeshView { placement: placement(), ..*mesh }))
            }
            Self::Compound(compound) => ShapeView::Composite(Self::Compound(CompoundView {
                placement: placement(),
                ..*compound
            })),
        }
    }

    pub fn bounds(&self) -> Aabb<W> {
        let (local, placement) = self.placed();
        placement.bounds(&local)
    }

    /// Whether it is a solid mesh, or a compound with one in it.
    #[inline]
    pub fn has_solid_mesh(&self) -> bool {
        match self {
            Self::Mesh(mesh) => mesh.is_solid(),
            Self::Compound(compound) => compound.has_solid_mesh(),
        }
    }

    pub fn center(&self) -> W {
        let center = self.bounds().center();
        if center.is_finite() { center } else { W::ZERO }
    }

    pub fn radius_about(&self, point: W) -> f64 {
        let (local, placement) = self.placed();
        let radius =
            local.half_extents().length() * placement.scale() + point.distance(self.center());
        radius + (radius + point.max_abs()) * BOUNDS_PADDING
    }
}

impl<'a, W: Wide> MeshView<'a, W> {
    #[inline(always)]
    pub(super) fn view(shape: &'a dyn Facets<W>) -> ShapeView<'a, W> {
        ShapeView::Composite(Composite::Mesh(Self { shape, placement: Placement(None) }))
    }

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
        let (ours, theirs) = (self.shape.tree()?, other.shape.tree()?);
        let [from, to] =
            [self, other].map_inline(|mesh| mesh.placement.0.unwrap_or(Transform::IDENTITY));
        let relative = to.inverse().compose(&from);
        let magnitude = self.bounds().max_abs()
            + other.bounds().max_abs()
            + (from.translation.max_abs() + to.translation.max_abs());
        let reach = (reach + 4.0 * BOUNDS_PADDING * (magnitude + reach)) / to.scale;
        let to_other = |bounds: &Aabb<W>| padded_bounds(bounds, &relative, 0.0).grown(reach);
        Some(ours.items().items_near(theirs.items(), &to_other, &mut |item, front| {
            let (local, mut placed) = (ours.facet(item), None);
            let moved = local.mapped(|vertex| relative.point(vertex));
            front.overlapping(&moved.bounds().grown(reach), &mut |item| {
                let facet = theirs.facet(item);
                if moved.has_beyond(&facet, reach) || facet.has_beyond(&moved, reach) {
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

impl<'a, W: Wide> CompoundView<'a, W> {
    #[inline(always)]
    pub(super) fn view(shape: &'a dyn Children<W>) -> ShapeView<'a, W> {
        ShapeView::Composite(Composite::Compound(Self { shape, placement: Placement(None) }))
    }

    /// The compound in its own space, its bounds there, and the transform from there, if it has one.
    #[inline(always)]
    pub fn unposed(&self) -> Option<(Self, Aabb<W>, &Transform<W>)> {
        let transform = self.placement.0.as_ref()?;
        Some((Self { placement: Placement(None), ..*self }, self.shape.bounds(), transform))
    }

    #[inline]
    pub fn has_solid_mesh(&self) -> bool {
        self.shape.has_solid_mesh()
    }

    #[inline]
    pub fn storage(&self) -> Storage<W> {
        let own = self.shape.storage();
        if self.placement.0.is_some() { self.placement.storage(own.epsilon) } else { own }
    }

    #[inline]
    pub fn is_surface(&self) -> bool {
        self.shape.is_surface()
    }

    #[inline]
    pub fn few_leaves(&self) -> Option<usize> {
        self.shape.few_leaves()
    }

    #[inline]
    pub fn placed_pieces(&self) -> Option<&'a [Piece<'a, W>]> {
        self.shape.placed_pieces()
    }

    /// A child that is a box, with its radius, if the compound is posed. Most children are, and this spares them
    /// several copies.
    #[inline(always)]
    pub(super) fn posed_cuboid(&self, index: usize) -> Option<(Cuboid<W>, f64)> {
        let (by, proxy) = (self.placement.0.as_ref()?, self.shape.stored_proxy(index)?);
        let Core::Cuboid(cuboid) = &proxy.core else { return None };
        Some((cuboid.transformed(by), proxy.radius * by.scale))
    }

    pub fn child(&self, index: usize) -> ShapeView<'a, W> {
        match &self.placement.0 {
            Some(transform) => self.shape.child(index).transformed(transform),
            None => self.shape.child(index),
        }
    }

    /// Offers at least the children that `search` asks for, with their indices. `visit` returns the
    /// new maximum distance.
    pub fn search(
        &self,
        search: &PartSearch<'_, W>,
        max_distance: f64,
        visit: &mut dyn FnMut(usize, &ShapeView<'a, W>) -> f64,
    ) {
        let mut run = |search: &PartSearch<'_, W>, unit: f64| {
            self.shape.search(search, max_distance / unit, &mut |index| {
                visit(index, &self.child(index)) / unit
            });
        };
        match &self.placement.0 {
            Some(transform) => localise(search, transform, &self.shape.bounds(), &mut run),
            None => run(search, 1.0),
        }
    }

    /// Whether `test` holds for some child, of those that may overlap `region`.
    pub fn any_in(
        &self,
        region: &Aabb<W>,
        mut test: impl FnMut(&ShapeView<'a, W>) -> bool,
    ) -> bool {
        self.any_in_dyn(region, &mut test)
    }

    #[inline(never)]
    fn any_in_dyn(
        &self,
        region: &Aabb<W>,
        test: &mut dyn FnMut(&ShapeView<'a, W>) -> bool,
    ) -> bool {
        let mut found = false;
        self.search(&PartSearch::Overlap(*region), 0.0, &mut |_, child| {
            found = test(child);
            if found { STOP } else { 0.0 }
        });
        found
    }

    /// The compound's name for `part` of `child`, whose index is `index`.
    pub fn part(&self, index: usize, child: &ShapeView<'_, W>, part: Part) -> Part {
        let (leaf, facet) = match child {
            ShapeView::Composite(Composite::Compound(nested)) => {
                (nested.shape.leaves_before(part.index()) + part.leaf, part.facet)
            }
            _ => (0, part.index),
        };
        Part { index: index as u32, leaf, facet }
    }
}

impl<W: Wide> Placement<W> {
    #[inline]
    fn storage(&self, epsilon: f64) -> Storage<W> {
        Storage { origin: self.0.as_ref().map_or(W::ZERO, |it| it.translation), epsilon }
    }

    fn scale(&self) -> f64 {
        self.0.map_or(1.0, |transform| transform.scale)
    }

    fn local_point(&self, world: W) -> W {
        self.0.as_ref().map_or(world, |transform| transform.local_point(world))
    }

    fn facet(&self, local: Facet<W>) -> Facet<W> {
        self.0.as_ref().map_or(local, |transform| local.transformed(transform))
    }

    fn view<'a>(&self, local: ShapeView<'a, W>) -> ShapeView<'a, W> {
        self.0.as_ref().map_or(local, |transform| local.transformed(transform))
    }

    fn bounds(&self, local: &Aabb<W>) -> Aabb<W> {
        self.0.as_ref().map_or(*local, |transform| padded_bounds(local, transform, 0.0))
    }
}

/// The largest coordinate of a box, or 0 if it has no end.
fn finite_max_abs<W: Wide>(bounds: &Aabb<W>) -> f64 {
    Some(max(bounds.min.max_abs(), bounds.max.max_abs()))
        .filter(|most| most.is_finite())
        .unwrap_or(0.0)
}

/// Bounds around the transformed `bounds`, padded for their rounding and that of numbers up to
/// `also`.
fn padded_bounds<W: Wide>(bounds: &Aabb<W>, transform: &Transform<W>, also: f64) -> Aabb<W> {
    let magnitude = finite_max_abs(bounds) * transform.scale + transform.translation.max_abs();
    let placed = transform.bounds(bounds).grown((magnitude + also) * BOUNDS_PADDING);
    if placed.is_ordered() { placed } else { Aabb::everywhere() }
}

/// Calls `run` with the same search in `transform`'s local space, where the shape has `bounds`, and
/// with the factor from local ranks to world ones.
fn localise<W: Wide>(
    search: &PartSearch<'_, W>,
    transform: &Transform<W>,
    bounds: &Aabb<W>,
    run: &mut dyn FnMut(&PartSearch<'_, W>, f64),
) {
    let inverse = transform.inverse();
    let local = |world: &Aabb<W>| padded_bounds(world, &inverse, finite_max_abs(bounds));
    match search {
        PartSearch::Overlap(region) => run(&PartSearch::Overlap(local(region)), 1.0),
        PartSearch::Nearest(target) => run(&PartSearch::Nearest(local(target)), transform.scale),
        PartSearch::Cast(start, motion) => {
            run(&PartSearch::Cast(local(start), inverse.vector(*motion)), 1.0)
        }
        PartSearch::BestFirst(rank) => {
            run(
                &PartSearch::BestFirst(&|bounds, max_distance| {
                    rank(&padded_bounds(bounds, transform, 0.0), max_distance)
                }),
                1.0,
            );
        }
    }
}
