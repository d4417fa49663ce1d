//! Composites: shapes of many parts.
//!
//! All but [`Compound`] look alike to the queries, as a *mesh*: a boundary of flat facets and, for
//! a solid, a test of what is inside. A facet is a segment in 2D, and a triangle or a tile's face
//! in 3D.

mod closure;
mod compound;
mod compound_view;
mod editable;
mod exact;
mod facet;
mod flat;
mod height_field;
mod implicit_tree;
mod mesh;
mod mesh_view;
mod piece;
mod placed;
mod placement;
mod polygon;
mod polyline;
mod ray_cast;
mod regions;
mod rings;
mod search;
mod sequence;
mod stamp;
mod stepping;
mod stretched;
mod sweep_line;
mod tiles;
mod tri_mesh;
mod view;
mod watertight;

pub use compound::Compound;
pub use height_field::HeightField;
pub use polygon::Polygon;
pub use polyline::Polyline;
pub use tiles::Tiles;
pub use tri_mesh::TriMesh;

pub(crate) use compound_view::CompoundView;
pub(crate) use exact::crosses;
pub(crate) use facet::Facet;
pub(crate) use flat::Flat;
pub(crate) use height_field::Field;
pub(crate) use mesh::Mesh;
pub(crate) use mesh_view::MeshView;
pub(crate) use piece::{Form, Piece};
pub(crate) use placed::PlacedChildren;
pub(crate) use placement::Storage;
pub(crate) use ray_cast::RayGoal;
pub(crate) use regions::any_region;
pub(crate) use search::{PartSearch, STOP};
pub(crate) use stretched::{StretchedCompound, StretchedMesh};
pub(crate) use sweep_line::SweepLine;
pub(crate) use view::Composite;
pub(crate) use watertight::{FacetHit, WatertightRay};

use super::{ConvexProxy, RayInput, ShapeView};
use crate::math::{Aabb, Stretch, Wide};
use crate::tree::Tree;

/// A shape that is known by the facets of its boundary, in its own space.
pub(crate) trait Facets<W: Wide> {
    fn bounds(&self) -> Aabb<W>;

    /// A number that changes with every edit, and that only clones share.
    fn stamp(&self) -> usize;

    fn interior(&self) -> Interior;

    /// Whether `point` is inside a solid. On the boundary it may say either.
    fn encloses(&self, point: W) -> bool;

    /// The part that a point inside a solid belongs to.
    fn part_around(&self, _point: W) -> u32 {
        0
    }

    /// The relative rounding error of a vertex: how wide a crack between facets may be.
    fn vertex_epsilon(&self) -> f64 {
        f64::EPSILON
    }

    /// Offers at least the facets that `search` asks for. `visit` returns the new maximum distance.
    fn search(
        &self,
        search: &PartSearch<'_, W>,
        max_distance: f64,
        visit: &mut dyn FnMut(&Facet<W>) -> f64,
    );

    /// The tree of its facets, if it has one, and how they are stretched from there.
    fn tree(&self) -> Option<(&dyn FacetTree<W>, Option<Stretch<W>>)> {
        None
    }

    /// Finds where `ray` meets a facet. Only a surface has back faces to ignore.
    fn cast_ray(&self, ray: &RayInput<W>, goal: RayGoal, hit: &mut Option<FacetHit<W>>);

    /// Whether `test` holds for each box of a shape that is made of boxes; `None` for any other.
    fn all_boxes(&self, _test: &mut dyn FnMut(&Aabb<W>) -> bool) -> Option<bool> {
        None
    }
}

/// Facets that are the items of a tree.
pub(crate) trait FacetTree<W: Wide> {
    fn items(&self) -> &Tree<W>;

    fn vertices(&self, item: usize) -> W::Axes;
}

/// What lies behind a shape's facets.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Interior {
    /// Nothing: the shape is a surface with two sides.
    #[default]
    Hollow,
    /// A solid, and every facet's front faces out of it.
    Behind,
    /// A solid, whose facets may be wound either way.
    EitherSide,
}

/// A shape that is made of other shapes, in its own space.
pub(crate) trait Children<W: Wide> {
    fn bounds(&self) -> Aabb<W>;

    /// A number that changes with every edit, and that only clones share.
    fn stamp(&self) -> usize;

    fn child(&self, index: usize) -> ShapeView<'_, W>;

    /// A child's proxy, if that is stored. Reading it in place is quicker than making a view.
    fn stored_proxy(&self, _index: usize) -> Option<&ConvexProxy<'_, W>> {
        None
    }

    /// Whether a solid mesh is among the children, however deeply nested.
    fn has_solid_mesh(&self) -> bool;

    fn storage(&self) -> Storage<W>;

    /// The most [noise](crate::shapes::Core::noise) of any leaf.
    fn noise(&self) -> f64 {
        0.0
    }

    /// If every child is a [facet](Facet::of_shape), so that nothing is inside: their vertices. Else none.
    fn surface(&self) -> &[W::Axes] {
        &[]
    }

    /// The same with their tree, if there are any.
    fn surface_tree(&self) -> Option<(&Tree<W>, &[W::Axes])> {
        None
    }

    /// How many children there are, if they are few, all convex, and no facets.
    fn few_leaves(&self) -> Option<usize>;

    /// The children, if they are kept as pieces in world space.
    fn placed_pieces(&self) -> Option<&[Piece<'_, W>]> {
        None
    }

    /// How many shapes that are not compounds lie within the children before `index`.
    fn leaves_before(&self, index: usize) -> u32;

    /// Offers at least the children that `search` asks for. `visit` returns the new maximum
    /// distance.
    fn search(
        &self,
        search: &PartSearch<'_, W>,
        max_distance: f64,
        visit: &mut dyn FnMut(usize) -> f64,
    );
}
