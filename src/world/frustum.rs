//! What a camera can see.

use super::limits::{Limit, corners};
use crate::math::{Aabb, Frame, Scalar, Wide};
use crate::queries::forms;
use crate::shapes::{Core, Form, Support, farthest};
use glam::{DVec3, DVec4};
use smallvec::SmallVec;

/// Where an endless view is cut off, to test it against an endless shape.
const HORIZON: f64 = 1e30;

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
    pub fn from_view_projection<S: Scalar>(matrix: impl AsRef<[S; 16]>) -> Self {
        let columns = matrix.as_ref().map(S::to_f64);
        let [x, y, z, w] = core::array::from_fn(|row| {
            DVec4::new(columns[row], columns[4 + row], columns[8 + row], columns[12 + row])
        });
        Self { sides: [w + x, w - x, w + y, w - y, z, w - z] }
    }

    /// Whether `bounds` reach the inner side of every plane.
    pub(super) fn may_meet<W: Wide>(&self, bounds: &Aabb<W>) -> bool {
        self.sides.iter().all(|side| {
            let corner =
                W::from_fn(|i| if side[i] > 0.0 { bounds.max[i] } else { bounds.min[i] }).to_3d();
            side.truncate().dot(corner) + side.w >= 0.0
        })
    }

    pub(super) fn meets<W: Wide>(&self, form: &Form<'_, W>) -> bool {
        let horizon = W::splat(HORIZON);
        let bounds = match form.bounds() {
            bounds if bounds.size().is_finite() => bounds,
            _ => Aabb { min: -horizon, max: horizon },
        };
        let around = match form {
            Form::Empty => return false,
            Form::Convex(body) => Some(body),
            _ => None,
        };
        let span = |normal: W| match around {
            Some(body) => (body.support(-normal), body.support(normal)),
            None => {
                let reach = W::from_fn(|i| bounds.half_extents()[i].copysign(normal[i]));
                (bounds.center() - reach, bounds.center() + reach)
            }
        };

        let mut crossed = SmallVec::<[Limit<W>; 12]>::new();
        for side in self.sides {
            let scaled = W::from_3d(DVec3::new(side.x, side.y, side.z));
            match scaled.direction() {
                _ if !side.is_finite() => return false,
                // A plane at infinity, or one that is parallel to a 2D world.
                None if side.w >= 0.0 => {}
                None => return false,
                Some(normal) => {
                    let limit = Limit { normal, least: -side.w / scaled.dot(normal) };
                    let (lowest, highest) = span(normal);
                    if limit.room(highest) < 0.0 {
                        return false;
                    } else if limit.room(lowest) < 0.0 {
                        crossed.push(limit);
                    }
                }
            }
        }
        crossed.len() <= usize::from(around.is_some()) || meets_region(form, &bounds, crossed)
    }
}

/// Whether `form` meets the region within `limits`, which is cut down to around its `bounds`.
fn meets_region<W: Wide>(
    form: &Form<'_, W>,
    bounds: &Aabb<W>,
    mut limits: SmallVec<[Limit<W>; 12]>,
) -> bool {
    let bounds = bounds.grown(bounds.half_extents().max_element());
    for axis in 0..W::DIM {
        limits.push(Limit { normal: W::AXES[axis], least: bounds.min[axis] });
        limits.push(Limit { normal: -W::AXES[axis], least: -bounds.max[axis] });
    }
    let mut points = SmallVec::new();
    corners(&limits, |corner| points.push(corner));
    let region = Corners { bounds: Aabb::around(points.iter().copied()), points };
    let core = Core::Custom(&region, Frame::IDENTITY);
    forms::intersects(&Form::convex_if(!region.points.is_empty(), core, 0.0), form)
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
