//! Stretched composites. Searches and rays go to the source's own space, and only the parts that they find are
//! stretched.

use super::placement::finite_max_abs;
use super::stamp::new_stamp;
use super::{Children, Composite, CompoundView, Facet, FacetHit, FacetTree, Facets, Interior};
use super::{MeshView, PartSearch, RayGoal, STOP, Storage};
use crate::math::tolerance::{BOUNDS_PADDING, SUPPORT_ULPS};
use crate::math::{Aabb, Stretch, Vector, Wide};
use crate::shapes::scaled::{Stretched, stretch};
use crate::shapes::{AsShapeView, Posed, RayInput, Scaled, Shape, ShapeView, ToShape};
use alloc::{boxed::Box, sync::Arc};
use once_cell::race::OnceBox;

struct Source<V: Vector> {
    shape: Shape<V>,
    by: Stretch<V::Wide>,
    /// Those of the stretched shape.
    bounds: Aabb<V::Wide>,
    storage: Storage<V::Wide>,
    stamp: usize,
}

impl<V: Vector> Source<V> {
    fn new(shape: Shape<V>, by: Stretch<V::Wide>) -> Self {
        let view = shape.view();
        let own = if let ShapeView::Composite(it) = view { it.storage() } else { Storage::EXACT };
        let (bounds, storage) =
            (by.bounds(&view.bounds()), Storage { origin: by.point(own.origin), ..own });
        Self { shape, by, bounds, storage, stamp: new_stamp() }
    }

    #[inline(always)]
    fn mesh<R: Default>(&self, work: impl FnOnce(&MeshView<V::Wide>) -> R) -> R {
        match &self.shape.view() {
            ShapeView::Composite(Composite::Mesh(mesh)) => work(mesh),
            _ => R::default(),
        }
    }

    #[inline(always)]
    fn compound<R: Default>(&self, work: impl FnOnce(&CompoundView<V::Wide>) -> R) -> R {
        match &self.shape.view() {
            ShapeView::Composite(Composite::Compound(compound)) => work(compound),
            _ => R::default(),
        }
    }

    /// Calls `run` with the same search in the source's space, and the factor from its ranks to those asked for.
    /// Parts may reach `noise` beyond their bounds.
    #[inline(always)]
    fn localise(
        &self,
        search: &PartSearch<'_, V::Wide>,
        noise: f64,
        run: &mut dyn FnMut(&PartSearch<'_, V::Wide>, f64),
    ) {
        let by = self.by;
        let local = |world: &Aabb<V::Wide>| {
            let rounding = (finite_max_abs(world) + finite_max_abs(&self.bounds)) * BOUNDS_PADDING;
            by.local_bounds(&world.grown(rounding + noise))
        };
        let mut weighted = |target, weights: V::Wide| {
            let most = weights.max_element();
            run(&PartSearch::NearestWeighted(local(target), weights / most), most);
        };
        match search {
            PartSearch::Nearest(target) => weighted(target, by.0.abs()),
            PartSearch::NearestWeighted(target, weights) => {
                weighted(target, by.point(*weights).abs())
            }
            PartSearch::Overlap(region) => run(&PartSearch::Overlap(local(region)), 1.0),
            PartSearch::Cast(start, motion) => {
                run(&PartSearch::Cast(local(start), by.local_point(*motion)), 1.0)
            }
            PartSearch::BestFirst(rank) => run(
                &PartSearch::BestFirst(&|bounds, most| rank(&by.bounds(bounds).grown(noise), most)),
                1.0,
            ),
        }
    }
}

pub(crate) struct StretchedMesh<V: Vector> {
    source: Source<V>,
    interior: Interior,
}

impl<V: Vector> StretchedMesh<V> {
    pub fn new(mesh: Shape<V>, by: Stretch<V::Wide>) -> Self {
        let source = Source::new(mesh, by);
        Self { interior: source.mesh(|mesh| mesh.interior()), source }
    }

    /// The source's facets, unless it has a pose.
    #[inline(always)]
    fn unposed(&self) -> Option<&dyn Facets<V::Wide>> {
        match self.source.shape.view() {
            ShapeView::Composite(Composite::Mesh(mesh)) if mesh.placement.0.is_none() => {
                Some(mesh.shape)
            }
            _ => None,
        }
    }
}

impl<V: Vector> Stretched<V::Wide> for StretchedMesh<V> {
    fn view(&self) -> ShapeView<'_, V::Wide> {
        MeshView::view(self)
    }
}

impl<V: Vector> Facets<V::Wide> for StretchedMesh<V> {
    fn bounds(&self) -> Aabb<V::Wide> {
        self.source.bounds
    }

    fn stamp(&self) -> usize {
        self.source.stamp
    }

    fn interior(&self) -> Interior {
        self.interior
    }

    fn encloses(&self, point: V::Wide) -> bool {
        self.source.mesh(|mesh| mesh.encloses(self.source.by.local_point(point)))
    }

    fn part_around(&self, point: V::Wide) -> u32 {
        self.source.mesh(|mesh| mesh.part_around(self.source.by.local_point(point)))
    }

    fn vertex_epsilon(&self) -> f64 {
        self.source.storage.epsilon
    }

    fn search(
        &self,
        search: &PartSearch<'_, V::Wide>,
        max_distance: f64,
        visit: &mut dyn FnMut(&Facet<V::Wide>) -> f64,
    ) {
        let by = &self.source.by;
        self.source.localise(search, 0.0, &mut |search, unit| {
            let per_unit = 1.0 / unit;
            let visit = &mut |facet: &Facet<V::Wide>| {
                per_unit
                    * match facet.halves_if_turned() {
                        None => visit(&facet.stretched(by)),
                        // Stretching would shear the rectangle.
                        Some([first, second]) => match visit(&first.stretched(by)) {
                            STOP => STOP,
                            _ => visit(&second.stretched(by)),
                        },
                    }
            };
            self.source.mesh(|mesh| mesh.search(search, max_distance * per_unit, visit));
        });
    }

    fn tree(&self) -> Option<(&dyn FacetTree<V::Wide>, Option<Stretch<V::Wide>>)> {
        let (tree, None) = self.unposed()?.tree()? else { return None };
        Some((tree, Some(self.source.by)))
    }

    fn cast_ray(
        &self,
        ray: &RayInput<V::Wide>,
        mut goal: RayGoal,
        hit: &mut Option<FacetHit<V::Wide>>,
    ) {
        let by = &self.source.by;
        let (local, unit) = ray.unstretched(by);
        if let RayGoal::Certainty { magnitude } = &mut goal {
            // A facet is as uncertain along its least stretched axis as along its most.
            *magnitude = (*magnitude + self.source.bounds.max_abs()) / by.0.abs().min_element();
        }
        self.source.mesh(|mesh| mesh.cast_ray(&local, goal, hit));
        if let Some(FacetHit { distance, normal, .. }) = hit {
            (*distance, *normal) = (*distance * unit, by.normal(*normal));
        }
    }

    fn all_boxes(&self, test: &mut dyn FnMut(&Aabb<V::Wide>) -> bool) -> Option<bool> {
        self.unposed()?.all_boxes(&mut |cell| test(&self.source.by.bounds(cell)))
    }
}

type Child<W> = OnceBox<Arc<dyn Stretched<W>>>;

pub(crate) struct StretchedCompound<V: Vector> {
    source: Source<V>,
    /// Each is stretched when a query first reaches it.
    children: Box<[Child<V::Wide>]>,
    noise: f64,
}

impl<V: Vector> StretchedCompound<V> {
    pub fn new(compound: Shape<V>, by: Stretch<V::Wide>) -> Self {
        let count = compound.as_compound().map_or(0, |it| it.children().len());
        let source = Source::new(compound, by);
        let noise = source.compound(|compound| compound.noise()) * by.0.max_abs()
            + finite_max_abs(&source.bounds) * f64::EPSILON * SUPPORT_ULPS;
        Self { children: (0..count).map(|_| OnceBox::new()).collect(), source, noise }
    }
}

/// A child of a compound, under the poses and scalings that the compound is under.
fn child_of<V: Vector>(shape: &Shape<V>, index: usize) -> Shape<V> {
    match shape {
        Shape::Posed(posed) => Posed::new(child_of(posed.shape(), index), posed.pose()).into(),
        Shape::Scaled(scaled) => {
            Scaled::new(child_of(scaled.shape(), index), scaled.factors()).to_shape()
        }
        Shape::Compound(compound) => compound.children()[index].clone(),
        _ => shape.clone(),
    }
}

impl<V: Vector> Stretched<V::Wide> for StretchedCompound<V> {
    fn view(&self) -> ShapeView<'_, V::Wide> {
        CompoundView::view(self)
    }
}

impl<V: Vector> Children<V::Wide> for StretchedCompound<V> {
    fn bounds(&self) -> Aabb<V::Wide> {
        self.source.bounds
    }

    fn stamp(&self) -> usize {
        self.source.stamp
    }

    fn child(&self, index: usize) -> ShapeView<'_, V::Wide> {
        let Source { shape, by, .. } = &self.source;
        self.children[index].get_or_init(|| Box::new(stretch(child_of(shape, index), *by))).view()
    }

    fn has_solid_mesh(&self) -> bool {
        self.source.compound(|compound| compound.has_solid_mesh())
    }

    fn storage(&self) -> Storage<V::Wide> {
        self.source.storage
    }

    fn noise(&self) -> f64 {
        self.noise
    }

    fn few_leaves(&self) -> Option<usize> {
        self.source.compound(|compound| compound.few_leaves())
    }

    fn leaves_before(&self, index: usize) -> u32 {
        self.source.compound(|compound| compound.shape.leaves_before(index))
    }

    fn search(
        &self,
        search: &PartSearch<'_, V::Wide>,
        max_distance: f64,
        visit: &mut dyn FnMut(usize) -> f64,
    ) {
        self.source.localise(search, 2.0 * self.noise, &mut |search, unit| {
            let visit = &mut |index| visit(index) / unit;
            self.source
                .compound(|compound| compound.search_indices(search, max_distance / unit, visit));
        });
    }
}
