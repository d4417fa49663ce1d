//! The shapes' [kernels](crate::math::kernels): building and viewing them.
//!
//! Editing, the checks of solids and polygons, mass, outlines and fitting are not here. Few programs use them, so they are compiled in those that do.

use super::composite::{Field, Mesh};
use super::convex_hull::{hull_of, widen_points};
use super::{Aabb, Ball, Composite, Compound, ConvexHull, Core, HeightField};
use super::{Shape, ShapeView, Tiles, geometry};
use crate::Error;
use crate::math::{ScalarOf, Transform, Vector, WideOf, kernels};
use alloc::{sync::Arc, vec::Vec};

type View<'a, V> = ShapeView<'a, WideOf<V>>;

kernels! {
    trait ShapeKernels for V: Vector;

    // Making the view of a composite compiles its searches, so that is a kernel too.
    fn shape_view(shape: &Shape<V>) -> View<'_, V> = Shape::view_of_kind;
    fn mesh_view(mesh: &Mesh<V>) -> View<'_, V> = Mesh::view;
    fn field_view(field: &Field<V>) -> View<'_, V> {
        // There is no 2D height field, so its searches need not be compiled.
        if const { <V as Vector>::DIM == 3 } { field.view() } else { ShapeView::Empty }
    }
    fn tiles_view(tiles: &Tiles<V>) -> View<'_, V> = Tiles::grid_view;
    fn compound_view(compound: &Compound<V>) -> View<'_, V> = Compound::children_view;

    fn validate(shape: &Shape<V>) -> Result<(), Error> = Shape::validate_kind;
    fn aabb(shape: &Shape<V>) -> Aabb<V> = Shape::aabb_of_kind;
    fn bounding_ball(shape: &View<V>) -> Ball<V> = geometry::bounding_ball_of;
    fn support(shape: &View<V>, direction: V) -> V = geometry::support_of;


    fn new_hull(points: &[V]) -> Result<ConvexHull<V>, Error> {
        Ok(ConvexHull { polytope: Arc::new(hull_of(&widen_points(points)?)) })
    }

    fn new_compound(children: Vec<Shape<V>>) -> Result<Compound<V>, Error> = Compound::build;

    fn new_mesh(vertices: Vec<V>, indices: Vec<u32>) -> Arc<Mesh<V>> {
        Arc::new(Mesh::new(vertices, indices))
    }


    fn new_height_field(
        origin: V, spacing: [ScalarOf<V>; 2], columns: usize, heights: &[ScalarOf<V>],
    ) -> Result<HeightField<V>, Error> = HeightField::build;

}

kernels! {
    trait WideShapeKernels for W: Wide;

    fn transformed<'a>(shape: &ShapeView<'a, W>, transform: &Transform<W>) -> ShapeView<'a, W>
        = ShapeView::transformed;
    fn bounds(shape: &ShapeView<W>) -> Aabb<W> = ShapeView::bounds;
    fn searched_bounds(core: &Core<W>) -> Aabb<W> = Core::searched_bounds;
    fn composite_bounds(composite: &Composite<W>) -> Aabb<W> = Composite::bounds;

}
