//! Triangle meshes.

use super::editable::Editable;
use super::mesh::{Mesh, check_count, geometry_by_mesh};
use crate::Error;
use crate::math::{MapInline, Scalar, Vector, Vector3, Wide, check_points, clamp};
use crate::shapes::kernels;
use crate::shapes::{Part, Triangle};

use glam::DVec3;

/// A 3D surface of triangles, with two sides until [`into_solid`](Self::into_solid). Cloning shares
/// its data.
///
/// Repeated vertices, triangles with no area and mixed winding are all fine. A [`Part`]'s index is
/// that of a triangle.
///
/// ```
/// use carom::{glam::{Vec3, vec3}, prelude::*};
///
/// let corners = [Vec3::ZERO, vec3(4.0, 0.0, 0.0), vec3(4.0, 0.0, 4.0), vec3(0.0, 0.0, 4.0)];
/// let floor = TriMesh::new(&corners, &[[0, 2, 1], [0, 3, 2]])?;
/// let hit = cast_ray(&Ray::new(vec3(1.0, 5.0, 3.0), -Vec3::Y), &floor).unwrap();
/// assert_eq!((hit.distance, hit.part.index()), (5.0, 1));
/// assert_eq!(floor.barycentric(hit.part, hit.point), Some([0.25, 0.5, 0.25]));
/// # Ok::<(), carom::Error>(())
/// ```
#[derive(Debug, Clone)]
#[doc(alias("TriangleMesh", "MeshShape"))]
pub struct TriMesh<V: Vector> {
    mesh: Editable<Mesh<V>>,
}

impl<V: Vector3> TriMesh<V> {
    /// The mesh whose triangles each name three of `vertices`.
    ///
    /// # Errors
    /// If a vertex is not finite, a triangle names one that does not exist, or there are no
    /// triangles.
    pub fn new(vertices: &[V], triangles: &[[u32; 3]]) -> Result<Self, Error> {
        Self::build(vertices, triangles)
    }
}

impl<V: Vector> TriMesh<V> {
    /// `V` must be 3D.
    pub(crate) fn build(vertices: &[V], triangles: &[[u32; 3]]) -> Result<Self, Error> {
        check_count("vertices", vertices.len(), 0)?;
        check_points("vertex", vertices)?;
        check_count("triangles", triangles.len(), 1)?;
        let (indices, count) = (triangles.as_flattened(), vertices.len());
        if let Some(at) = indices.iter().position(|&vertex| vertex as usize >= count) {
            return Err(Error::NoSuchVertex { triangle: at / 3, vertex: indices[at], count });
        }
        Ok(Self { mesh: Editable::new(kernels::new_mesh(vertices.to_vec(), indices.to_vec())) })
    }

    /// The solid that a closed mesh bounds.
    ///
    /// Winding does not matter: a point is inside if a ray from it crosses the surface an odd number
    /// of times. So a shell within a shell is a cavity, and so is the overlap of two shells.
    ///
    /// # Errors
    /// If an odd number of triangles meet at some edge, which the error names. Vertices in the same
    /// place count as one.
    pub fn into_solid(mut self) -> Result<Self, Error> {
        self.mesh.make_solid().map(|()| self)
    }

    /// Whether the mesh has an inside.
    pub fn is_solid(&self) -> bool {
        self.mesh.is_solid()
    }

    /// The vertices.
    #[doc(alias = "points")]
    pub fn vertices(&self) -> &[V] {
        self.mesh.vertices()
    }

    /// The indices of each triangle's vertices.
    pub fn triangles(&self) -> &[[u32; 3]] {
        self.mesh.indices().as_chunks().0
    }

    /// The triangle with this index, if there is one.
    pub fn triangle(&self, index: usize) -> Option<Triangle<V>> {
        let [a, b, c] =
            self.triangles().get(index)?.map_inline(|vertex| self.vertices()[vertex as usize]);
        Some(Triangle::new(a, b, c))
    }

    /// The weights of the three corners of triangle `part` that give `point`, such as a ray's hit.
    /// They add up to 1. `None` if the mesh has no such triangle.
    ///
    /// For a hit on a posed mesh, first take the point back with [`Pose::inverse`](crate::shapes::Pose::inverse).
    pub fn barycentric(&self, part: Part, point: V) -> Option<[V::Scalar; 3]> {
        let Triangle { a, b, c } = self.triangle(part.index())?;
        let corners = [a, b, c].map_inline(|corner| corner.widen().to_3d());
        Some(weights(corners, point.widen().to_3d()).map_inline(V::Scalar::from_f64))
    }

    /// Moves every vertex, in time proportional to the mesh's size. It copies the data first only
    /// if a clone shares it.
    ///
    /// Queries stay exact, but slow down if triangles that began together end up far apart; a new
    /// mesh cures that.
    ///
    /// # Errors
    /// If the number of vertices differs, one is not finite, or a solid would be torn open.
    pub fn set_vertices(&mut self, vertices: &[V]) -> Result<(), Error> {
        self.mesh.move_vertices(|mesh| mesh.set_vertices(vertices))
    }

    /// Moves one vertex. It takes as long as [`set_vertices`](Self::set_vertices), which is O(n), so use that to
    /// move several.
    ///
    /// # Errors
    /// If there is no such vertex, `position` is not finite, or a solid would be torn open.
    pub fn set_vertex(&mut self, index: usize, position: V) -> Result<(), Error> {
        self.mesh.move_vertices(|mesh| mesh.set_vertex(index, position))
    }

    /// Visits each triangle that the ray from `point` along +x passes through.
    #[cfg(feature = "cook")]
    pub(crate) fn for_each_ahead(&self, point: V::Wide, visit: impl FnMut(usize)) {
        self.mesh.for_each_ahead(point, visit);
    }

    #[cfg(feature = "cook")]
    pub(crate) fn tree(&self) -> &crate::tree::Tree<V::Wide> {
        super::FacetTree::items(&**self.mesh)
    }

    /// Starts a [loan](Editable::lend) of its data.
    #[cfg(feature = "std")]
    pub(crate) fn lend(&mut self) -> impl FnOnce() -> Option<Self> + use<V> {
        let restore = self.mesh.lend();
        || Some(Self { mesh: restore()? })
    }
}

fn weights(corners: [DVec3; 3], point: DVec3) -> [f64; 3] {
    let opposite = |corner: usize| corners[(corner + 2) % 3] - corners[(corner + 1) % 3];
    let normal = opposite(0).cross(opposite(1)).normalize_or_zero();
    let areas =
        [0, 1, 2].map_inline(|i| opposite(i).cross(point - corners[(i + 1) % 3]).dot(normal));
    let total = areas[0] + areas[1] + areas[2];
    if total > 0.0 {
        return areas.map_inline(|area| area / total);
    }
    // A triangle with no area is its longest edge.
    let length = |corner: usize| opposite(corner).length_squared();
    let unused = (1..3).fold(0, |best, i| if length(i) > length(best) { i } else { best });
    let along = (point - corners[(unused + 1) % 3]).dot(opposite(unused)) / length(unused);
    let mut weights = [0.0, 1.0 - clamp(along, 0.0, 1.0), clamp(along, 0.0, 1.0)];
    weights.rotate_right(unused);
    weights
}

geometry_by_mesh!(TriMesh);
