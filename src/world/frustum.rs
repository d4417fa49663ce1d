//! Frustum culling. The planes come from the rows of the matrix (Gribb and Hartmann, 2001).

use super::search::FilteredScene;
use crate::math::planes::{PlaneConstraint, corners, solve_planes};
use crate::math::{Aabb, Scalar, Transform, Vector, Wide};
use crate::queries::dispatch;
use crate::shapes::{Core, ShapeView, Support, farthest};
use glam::DVec4;
use smallvec::SmallVec;

/// The space that a camera sees, for [`CollisionWorld::visible`](super::CollisionWorld::visible).
///
/// A 2D world lies in the plane z = 0.
///
/// ```
/// use carom::{glam::{Mat4, Vec3}, prelude::*};
///
/// let mut world = CollisionWorld::new();
/// world.insert("ahead", Ball::new(Vec3::Z * 0.5, 0.1))?;
/// world.insert("behind", Ball::new(Vec3::NEG_Z, 0.1))?;
///
/// // Your camera's is `projection * view`.
/// let frustum = Frustum::from_view_projection(Mat4::IDENTITY);
/// assert!(world.visible(&frustum, Filter::all()).eq(["ahead"]));
/// # Ok::<(), carom::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Frustum {
    /// Within the view, each of these has a dot product with (x, y, z, 1) of at least 0.
    sides: [DVec4; 6],
}

impl Frustum {
    /// The view of `matrix`, a `Mat4` or `DMat4` that takes world space to clip space.
    ///
    /// Depth runs from 0 to 1, as in wgpu, Vulkan, Metal and Direct3D. It may be reversed, and the
    /// far plane may be at infinity. With a NaN or an infinity in the matrix, nothing is visible.
    /// For OpenGL, use [`from_opengl_view_projection`](Self::from_opengl_view_projection).
    pub fn from_view_projection<S: Scalar>(matrix: impl AsRef<[S; 16]>) -> Self {
        let [x, y, z, w] = rows(matrix.as_ref());
        Self { sides: [w + x, w - x, w + y, w - y, z, w - z] }
    }

    /// Like [`from_view_projection`](Self::from_view_projection), for a depth that runs from −1 to 1, as in OpenGL,
    /// WebGL and macroquad.
    ///
    /// ```
    /// use carom::{glam::{Mat4, Vec3}, prelude::*};
    ///
    /// let mut world = CollisionWorld::new();
    /// world.insert("near", Ball::new(Vec3::Z * -0.5, 0.1))?;
    /// let frustum = Frustum::from_opengl_view_projection(Mat4::IDENTITY);
    /// assert!(world.visible(&frustum, Filter::all()).eq(["near"]));
    /// # Ok::<(), carom::Error>(())
    /// ```
    pub fn from_opengl_view_projection<S: Scalar>(matrix: impl AsRef<[S; 16]>) -> Self {
        let [x, y, z, w] = rows(matrix.as_ref());
        Self { sides: [w + x, w - x, w + y, w - y, w + z, w - z] }
    }

    /// Visits each slot whose shape is in view.
    pub(super) fn cull<V: Vector>(&self, scene: &FilteredScene<V>, found: &mut dyn FnMut(u32)) {
        scene.matching(&|bounds| self.may_meet(bounds), &mut |slot, shape| {
            if self.meets(shape) {
                found(slot);
            }
        });
    }

    /// Whether `bounds` reach the inner side of every plane.
    fn may_meet<W: Wide>(&self, bounds: &Aabb<W>) -> bool {
        self.sides.iter().all(|side| {
            let inward = W::from_3d(side.truncate());
            inward.dot(farthest_corner(bounds, inward)) + side.w >= 0.0
        })
    }

    fn meets<W: Wide>(&self, view: &ShapeView<'_, W>) -> bool {
        let bounds = view.bounds();
        let height = |plane: &PlaneConstraint<W>, direction: W| match view {
            ShapeView::Convex(proxy) => plane.separation(proxy.support(direction)),
            _ if !bounds.size().is_finite() => plane.normal.dot(direction) * f64::INFINITY,
            _ => plane.separation(farthest_corner(&bounds, direction)),
        };
        let mut crossed = SmallVec::<[PlaneConstraint<W>; 12]>::new();
        for side in self.sides {
            let scaled = W::from_3d(side.truncate());
            match scaled.normalized() {
                _ if !side.is_finite() => return false,
                // A plane at infinity, or one that is parallel to a 2D world.
                None if side.w >= 0.0 => {}
                None => return false,
                Some(normal) => {
                    let plane = PlaneConstraint { normal, offset: -side.w / scaled.dot(normal) };
                    if height(&plane, normal) < 0.0 {
                        return false;
                    } else if height(&plane, -normal) < 0.0 {
                        crossed.push(plane);
                    }
                }
            }
        }
        match view {
            ShapeView::Empty => false,
            ShapeView::HalfSpace(plane) => {
                crossed
                    .push(PlaneConstraint { normal: -plane.normal, offset: plane.height(W::ZERO) });
                solve_planes(plane.point, &crossed).is_some()
            }
            ShapeView::Convex(_) if crossed.len() == 1 => true,
            // A compound that holds a half-space is taken to be in view.
            _ if crossed.is_empty() || !bounds.size().is_finite() => true,
            _ => meets_region(view, &bounds, crossed),
        }
    }
}

fn rows<S: Scalar>(columns: &[S; 16]) -> [DVec4; 4] {
    core::array::from_fn(|row| {
        DVec4::from_array([0, 4, 8, 12].map(|first| columns[first + row].to_f64()))
    })
}

fn farthest_corner<W: Wide>(bounds: &Aabb<W>, direction: W) -> W {
    W::from_fn(|axis| if direction[axis] > 0.0 { bounds.max[axis] } else { bounds.min[axis] })
}

/// Whether `view` meets the region within `planes`, which is cut down to around its `bounds`.
fn meets_region<W: Wide>(
    view: &ShapeView<'_, W>,
    bounds: &Aabb<W>,
    mut planes: SmallVec<[PlaneConstraint<W>; 12]>,
) -> bool {
    let bounds = bounds.grown(bounds.half_extents().max_element());
    for axis in 0..W::DIM {
        planes.push(PlaneConstraint { normal: W::AXES[axis], offset: bounds.min[axis] });
        planes.push(PlaneConstraint { normal: -W::AXES[axis], offset: -bounds.max[axis] });
    }
    let mut points = SmallVec::new();
    corners(&planes, |corner| points.push(corner));
    let region = Corners { bounds: Aabb::around(points.iter().copied()), points };
    let core = Core::Custom(&region, Transform::IDENTITY);
    dispatch::intersects(&ShapeView::convex_if(!region.points.is_empty(), core, 0.0), view)
}

/// A convex region, known by its corners.
struct Corners<W> {
    points: SmallVec<[W; 32]>,
    bounds: Aabb<W>,
}

impl<W: Wide> Support<W> for Corners<W> {
    fn support(&self, direction: W) -> W {
        self.points[farthest(&self.points, direction)]
    }

    fn bounds(&self) -> &Aabb<W> {
        &self.bounds
    }

    fn noise(&self) -> f64 {
        0.0
    }
}
