//! Any bounded shape as triangles.

use super::welder::Welder;
use crate::Error;
use crate::math::{Scalar, Vector3, Wide, check_size, max, sqrt};
use crate::shapes::{
    Composite, ConvexProxy, Core, Geometry, Interior, Polytope, ShapeView, TriMesh, hull_of,
    with_faces,
};
use alloc::vec::Vec;
use glam::DVec3;

/// The most [`fineness`] of one shape. A ball then has about half a million triangles.
const MAX_FINENESS: usize = 1 << 15;
/// The same for all of a compound's children together.
const MAX_TOTAL_FINENESS: usize = 1 << 18;
/// Each round about halves the edges.
const MAX_ROUNDS: usize = 48;

/// The surface of a bounded shape, with its fronts outside, to draw. Its vertices are on the surface, and its triangles
/// are within `tolerance` of it.
///
/// A compound gives each child's surface, also where they overlap. A surface keeps its own fronts.
///
/// ```
/// use carom::{cook, glam::Vec3, prelude::*};
///
/// let mesh = cook::tessellate(&Ball::new(Vec3::ZERO, 1.0), 0.01)?.into_solid()?;
/// assert!((mesh.measure() - 4.189).abs() < 0.1);
/// # Ok::<(), carom::Error>(())
/// ```
///
/// # Errors
/// If the shape is invalid or unbounded, or has no surface, or a curved one's radius is over 32,768 tolerances,
/// or those of a compound's children add up to 262,144. A cylinder or cone counts as the square root of its number.
#[doc(alias("to_trimesh", "mesh"))]
pub fn tessellate<V: Vector3>(
    shape: &impl Geometry<V>,
    tolerance: V::Scalar,
) -> Result<TriMesh<V>, Error> {
    shape.validate()?;
    check_size("tolerance", tolerance)?;
    let mut surface = Surface {
        tolerance: tolerance.to_f64(),
        fineness: 0.0,
        welder: Welder::default(),
        triangles: Vec::new(),
    };
    // A first pass refuses what is too fine, before any time is spent.
    surface.add(&shape.view(), false)?;
    surface.add(&shape.view(), true)?;
    if surface.triangles.is_empty() {
        return Err(Error::Malformed {
            reason: "the shape is empty, a point or a segment, and so has no surface",
            index: None,
        });
    }
    TriMesh::new(
        &Vec::from_iter(surface.welder.vertices.into_iter().map(V::narrow)),
        &surface.triangles,
    )
}

struct Surface {
    tolerance: f64,
    /// Of all the shapes that the first pass has met.
    fineness: f64,
    welder: Welder,
    triangles: Vec<[u32; 3]>,
}

impl Surface {
    fn add(&mut self, shape: &ShapeView<DVec3>, is_wanted: bool) -> Result<(), Error> {
        let mut outcome = Ok(());
        match shape {
            ShapeView::Empty => {}
            _ if shape.bounds().check().is_err() => {
                return Err(Error::Malformed {
                    reason: "an unbounded shape has no mesh",
                    index: None,
                });
            }
            ShapeView::Composite(Composite::Compound(children)) => {
                children.any_in(&shape.bounds(), |child| {
                    outcome = self.add(child, is_wanted);
                    outcome.is_err()
                });
            }
            ShapeView::Convex(proxy)
                if proxy.radius > 0.0 || proxy.core.is_curved() && !is_polytope(&proxy.core) =>
            {
                if is_wanted {
                    self.add_hull(&inscribed(proxy, self.tolerance));
                } else {
                    outcome = self.count(fineness(proxy, shape, self.tolerance));
                }
            }
            _ if !is_wanted => {}
            ShapeView::Convex(ConvexProxy { core: Core::Triangle(corners), .. }) => {
                self.add_fan(corners)
            }
            ShapeView::Convex(proxy) => with_faces(&proxy.core, usize::MAX, |faces| {
                faces.faces().for_each(|(face, _)| {
                    self.add_fan(&Vec::from_iter(face.iter().map(|&vertex| faces.point(vertex))))
                });
            }),
            ShapeView::Composite(Composite::Mesh(mesh)) => {
                mesh.all(|facet| {
                    let mut corners = facet.vertices().to_vec();
                    let outward = (mesh.interior() == Interior::EitherSide)
                        .then(|| mesh.outward(facet))
                        .flatten();
                    if outward.is_some() && outward != facet.normal() {
                        corners.reverse();
                    }
                    self.add_fan(&corners);
                    true
                });
            }
            ShapeView::HalfSpace(_) => {}
        }
        outcome
    }

    fn count(&mut self, fineness: f64) -> Result<(), Error> {
        self.fineness += fineness;
        if fineness > MAX_FINENESS as f64 {
            Err(Error::TooMany {
                name: "tolerances in a curved shape's radius",
                limit: MAX_FINENESS,
            })
        } else if self.fineness > MAX_TOTAL_FINENESS as f64 {
            Err(Error::TooMany {
                name: "tolerances in all the radii together",
                limit: MAX_TOTAL_FINENESS,
            })
        } else {
            Ok(())
        }
    }

    fn add_hull(&mut self, hull: &Polytope<DVec3>) {
        for face in (0..hull.normals().len()).map(|face| hull.face_vertices(face)) {
            self.add_fan(&Vec::from_iter(
                face.iter().map(|&vertex| hull.points()[vertex as usize]),
            ));
        }
    }

    fn add_fan(&mut self, corners: &[DVec3]) {
        let numbers = self.welder.indices_of(corners);
        self.triangles.extend(numbers[1..].windows(2).map(|edge| [numbers[0], edge[0], edge[1]]));
    }
}

/// The tolerances in a curved shape's radius, which its triangles grow with.
fn fineness(proxy: &ConvexProxy<DVec3>, shape: &ShapeView<DVec3>, tolerance: f64) -> f64 {
    let in_tolerances = |radius: f64| if radius > 0.0 { radius / tolerance } else { 0.0 };
    let rounding = in_tolerances(proxy.radius);
    match &proxy.core {
        // Each side of its rim is a strip, which the rounding cuts across.
        Core::TruncatedCone(cone) => {
            sqrt((in_tolerances(max(cone.radii[0], cone.radii[1])) + rounding) * max(rounding, 1.0))
        }
        core if is_polytope(core) => rounding,
        _ => in_tolerances(shape.bounds().half_extents().max_element()),
    }
}

/// Whether a core that is known by its support function is a stretched polytope.
fn is_polytope(core: &Core<DVec3>) -> bool {
    core.as_image().map_or(!core.is_curved(), |image| {
        image.source.radius == 0.0 && is_polytope(&image.source.core)
    })
}

/// A hull of points on a shape, grown by pushing out each face and edge that the shape is too far beyond.
fn inscribed(shape: &ConvexProxy<DVec3>, tolerance: f64) -> Polytope<DVec3> {
    let first = DVec3::SIGNED_AXES
        .iter()
        .chain(&[DVec3::GENERIC_DIRECTION])
        .map(|way| shape.support(way.normalize_or_zero()));
    let mut hull = hull_of(&Vec::from_iter(first));
    for _ in 0..MAX_ROUNDS {
        let beyond = |normal: DVec3, point: DVec3| {
            Some(shape.support(normal.normalized()?))
                .filter(|top| (*top - point).dot(normal) > 0.5 * tolerance * normal.length())
        };
        let faces = hull
            .normals()
            .iter()
            .zip(hull.face_points())
            .filter_map(|(&normal, &point)| beyond(normal, point));
        let mut points = Vec::from_iter(faces);
        // Past a sharp edge, such as that of a flat shape, the shape may reach far while it is near to each face's plane.
        for (from, &point) in hull.points().iter().enumerate() {
            for edge in hull.edges_at(from).iter().filter(|edge| edge.to as usize > from) {
                let [left, right] =
                    [edge.left, edge.right].map(|face| hull.normals()[face as usize]);
                if left.dot(right) < 0.0 {
                    points.extend(beyond(
                        (hull.points()[edge.to as usize] - point).cross(left - right),
                        point,
                    ));
                }
            }
        }
        if points.is_empty() {
            break;
        }
        hull = hull_of(&[hull.points(), &points].concat());
    }
    hull
}
