//! Area, volume, centroid and inertia.

mod convex;
mod mesh;
mod moments;
mod walker;

use crate::math::{Numbers, Scalar, Vector, Vector2, Vector3, Wide, approx_by_fields};
use crate::shapes::{Ball, Capsule, Cone, ConvexHull, Cylinder, Geometry, ShapeView};
use crate::shapes::{Composite, Compound, HeightField, Polygon, Polyline, Tiles, TriMesh};
use crate::shapes::{Obb, Parallelogram, Triangle};
use convex::convex_moments;
use glam::{DMat3, DVec3};
use mesh::mesh_moments;
use moments::Moments;

/// The mass, centroid and inertia of a uniform solid, from [`Geometry::mass_properties`].
///
/// ```
/// use carom::{glam::{Mat3, Vec3, vec3}, prelude::*};
///
/// let brick = Aabb::new(Vec3::ZERO, vec3(1.0, 2.0, 3.0)).mass_properties(2.0);
/// assert_eq!((brick.mass, brick.centroid), (12.0, vec3(0.5, 1.0, 1.5)));
/// let inertia = Mat3::from_cols_array_2d(&brick.inertia_tensor());
/// assert_eq!(inertia, Mat3::from_diagonal(vec3(13.0, 10.0, 5.0)));
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct MassProperties<V: Vector> {
    /// The density times the area or volume.
    pub mass: V::Scalar,
    /// The centre of mass. For a shape with no area or volume, a point near its middle.
    pub centroid: V,
    inertia: [[V::Scalar; 3]; 3],
}

impl<V: Vector> MassProperties<V> {
    pub(crate) fn new(view: &ShapeView<'_, V::Wide>, density: f64) -> Self {
        let (moments, origin) = (moments_about(view.center(), view), view.center());
        let offset = moments.first / moments.measure;
        let offset = if offset.is_finite() { offset } else { DVec3::ZERO };
        let spread = (moments.translated(-offset).second * density).to_cols_array_2d();
        let entry = |row: usize, column: usize| {
            let [j, k] = [(row + 1) % 3, (row + 2) % 3];
            let value =
                if row == column { spread[j][j] + spread[k][k] } else { -spread[row][column] };
            V::Scalar::from_f64(value)
        };
        Self {
            mass: V::Scalar::from_f64(moments.measure * density),
            centroid: V::narrow(origin + V::Wide::from_3d(offset)),
            inertia: [0, 1, 2].map(|row| [0, 1, 2].map(|column| entry(row, column))),
        }
    }
}

impl<V: Vector2> MassProperties<V> {
    /// The moment of inertia about the centroid.
    pub fn moment_of_inertia(&self) -> V::Scalar {
        self.inertia[2][2]
    }
}

impl<V: Vector3> MassProperties<V> {
    /// The symmetric inertia tensor about the centroid, on the world's axes.
    pub fn inertia_tensor(&self) -> [[V::Scalar; 3]; 3] {
        self.inertia
    }
}

impl<V: Vector> Numbers<V> for MassProperties<V> {
    fn agree(&self, other: &Self, close: &dyn Fn(V::Scalar, V::Scalar) -> bool) -> bool {
        let mut entries = self.inertia.as_flattened().iter().zip(other.inertia.as_flattened());
        close(self.mass, other.mass)
            && self.centroid.agree(&other.centroid, close)
            && entries.all(|(&ours, &theirs)| close(ours, theirs))
    }
}

approx_by_fields!(MassProperties by hand);

pub(crate) fn measure_of<W: Wide>(view: &ShapeView<'_, W>) -> f64 {
    moments_about(view.center(), view).measure
}

/// The nearer `origin` is to the shape, the fewer digits are lost. Compounds limit the recursion.
fn moments_about<W: Wide>(origin: W, view: &ShapeView<'_, W>) -> Moments {
    let mut sum = Moments::ZERO;
    match view {
        ShapeView::Empty => {}
        ShapeView::Convex(proxy) => sum = convex_moments(&proxy.translated(-origin)),
        ShapeView::HalfSpace(_) => {
            sum = Moments { measure: f64::INFINITY, second: DMat3::NAN, ..sum }
        }
        ShapeView::Composite(Composite::Compound(compound)) => {
            compound.any_in(&view.bounds(), |child| {
                sum =
                    sum + moments_about(child.center(), child).translated(child.center() - origin);
                false
            });
        }
        ShapeView::Composite(Composite::Mesh(shape)) if shape.is_solid() => {
            let add = |cell: &ShapeView<'_, W>| {
                sum = sum + moments_about(origin, cell);
                true
            };
            if shape.all_boxes(add).is_none() {
                sum = mesh_moments(origin, shape);
            }
        }
        ShapeView::Composite(Composite::Mesh(_)) => {}
    }
    sum
}

/// Gives each solid `measure` as its own method too, as `Aabb` has it, so that it needs no import.
macro_rules! measured {
    ($($solid:ident),+) => {$(
        impl<V: Vector> $solid<V> {
            /// The area in 2D, the volume in 3D.
            pub fn measure(&self) -> V::Scalar {
                Geometry::measure(self)
            }
        }
    )+};
}
measured!(Ball, Capsule, Cone, ConvexHull, Cylinder, Obb, Parallelogram, Triangle);
measured!(Compound, HeightField, Polygon, Polyline, Tiles, TriMesh);
