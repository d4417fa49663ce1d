//! A triangle against a box by the separating axis test, SAT (Akenine-Möller, 2001).
//!
//! The axes are the box's faces, the triangle's own normal, and the cross products of their edges: 5
//! in 2D, and 13 in 3D.

use super::sat::{SeparatingAxis, Witness};
use super::separation::{DistanceInput, Need, Separation};
use super::simplex::triangle_normal;
use crate::math::tolerance::NEAR_CONTACT;
use crate::math::{Best, MapInline, Vector, Wide, clamp, max, min, sqrt};
use crate::shapes::{Core, Cuboid, farthest};
use glam::{DVec3, Vec3Swizzles};

/// A triangle in the local space of a box.
struct Relative<W> {
    points: [W; 3],
    half: W,
}

impl<W: Wide> Relative<W> {
    #[inline(always)]
    fn new(triangle: &[W; 3], cuboid: &Cuboid<W>) -> Self {
        Self {
            points: triangle.map_inline(|point| cuboid.local_point(point)),
            half: cuboid.half_extents,
        }
    }

    #[inline(always)]
    fn edge(&self, index: usize) -> W {
        self.points[[1, 2, 0][index]] - self.points[index]
    }

    /// The separation along each of the box's axes.
    #[inline(always)]
    fn face_separations(&self) -> W {
        let [a, b, c] = self.points;
        a.min(b).min(c).max(-a.max(b).max(c)) - self.half
    }

    /// The separation along the cross product of an edge with each of the box's axes, times that
    /// product's length. 2D has only the one with z, and only on the edge's outer side.
    #[inline(always)]
    fn edge_separations(&self, index: usize) -> DVec3 {
        let (edge, half) = (self.edge(index).to_3d(), self.half.to_3d());
        let near = edge.cross(self.points[index].to_3d());
        let far = edge.cross(self.points[[2, 0, 1][index]].to_3d());
        let reach = half.yzx() * edge.abs().zxy() + half.zxy() * edge.abs().yzx();
        let height = if W::IS_2D {
            near * self.winding()
        } else {
            Vector::max(Vector::min(near, far), -Vector::max(near, far))
        };
        height - reach
    }

    /// In 2D, 1 if the points run anticlockwise, and else −1.
    #[inline(always)]
    fn winding(&self) -> f64 {
        1f64.copysign(self.edge(0).perp().dot(self.edge(1)))
    }

    /// The triangle's normal in 3D, of any length, and the separation along it times that length.
    #[inline(always)]
    fn plane_separation(&self) -> (W, f64) {
        let area = triangle_normal(self.points[0], self.points[1], self.points[2]);
        (area, area.dot(self.points[0]).abs() - self.half.dot(area.abs()))
    }

    /// The unit normal towards the triangle along `axis`, and the separation.
    #[inline(always)]
    fn along(&self, axis: W) -> (W, f64) {
        let [a, b, c] = self.points.map_inline(|point| point.dot(axis));
        let (low, high) = (min(min(a, b), c), max(max(a, b), c));
        let length = axis.length();
        (axis / length.copysign(low + high), (max(low, -high) - self.half.dot(axis.abs())) / length)
    }

    #[inline(always)]
    fn corner(&self, normal: W) -> W {
        W::from_fn(|axis| self.half[axis].copysign(normal[axis]))
    }

    /// Whether a point is over the triangle, whose normal this is.
    #[inline(always)]
    fn is_over(&self, point: W, normal: W) -> bool {
        let side = |index: usize| self.edge(index).cross(point - self.points[index]).dot(normal);
        min(min(side(0), side(1)), side(2)) >= 0.0
    }

    /// The point of an edge that is over the box's edge along `axis`, or its vertex in 2D.
    #[inline(always)]
    fn crossing(&self, index: usize, axis: W, normal: W) -> W {
        let sideways = if W::IS_2D { normal.perp() } else { axis.cross(normal) };
        let (start, edge) = (self.points[index], self.edge(index));
        let share = (self.corner(normal) - start).dot(sideways) / edge.dot(sideways);
        start + edge * clamp(share, 0.0, 1.0)
    }
}

/// In 2D the triangle must not be a sliver.
pub(super) fn signed_distance<W: Wide>(
    triangle: &[W; 3],
    cuboid: &Cuboid<W>,
    input: &DistanceInput,
) -> Option<Separation<W>> {
    let DistanceInput { max_distance, tolerance, need, .. } = *input;
    let local = Relative::new(triangle, cuboid);
    let mut face = Best::NONE;
    face.consider_each(local.face_separations(), 0);
    if W::IS_3D && face.0 > max_distance {
        return None;
    }
    let mut edge = Best::NONE;
    // The other axes are compared as signed squares, which saves their square roots.
    for index in 0..3 {
        let (scaled, squares) = (
            local.edge_separations(index),
            local.edge(index).mul_elements(local.edge(index)).to_3d(),
        );
        let separations = scaled * scaled.abs() / (squares.yzx() + squares.zxy());
        if W::IS_2D {
            edge.consider(separations.z, 3 * index + 2);
        } else {
            edge.consider_each(separations, 3 * index);
        }
    }
    let (mut area, mut plane) = (W::ZERO, f64::NEG_INFINITY);
    if W::IS_3D {
        let scaled;
        (area, scaled) = local.plane_separation();
        plane = max(scaled * scaled.abs() / area.length_squared(), plane);
    }
    let most = max(max(edge.0, plane), face.0 * face.0.abs());
    if most > max_distance * max_distance {
        return None;
    }
    let most = sqrt(most.abs()).copysign(most);
    if need < Need::Separation && most <= tolerance {
        return Some(Separation { distance: most, normal: W::ZERO, point: W::ZERO });
    }

    // Of axes that tie, a face's has the surer normal and witness point.
    let good_enough = (most - tolerance) * (most - tolerance).abs();
    let is_in_box = |point: W| (point.abs() - local.half).max_element() <= tolerance;
    let on_b = |point: W| Witness::OnB(cuboid.point(point));
    let (normal, distance, witness) = if W::IS_3D && plane >= good_enough {
        let (normal, distance) = local.along(area);
        let corner = local.corner(normal);
        (
            normal,
            distance,
            if local.is_over(corner, area) {
                on_b(corner)
            } else {
                Witness::Beside(1, cuboid.center)
            },
        )
    } else if face.0 >= most - tolerance {
        let (normal, distance) = local.along(W::AXES[face.1]);
        let under = local.points[farthest(&local.points, -normal)] - normal * distance;
        let beside = || Witness::Beside(1, cuboid.point(under.max(-local.half).min(local.half)));
        (normal, distance, if is_in_box(under) { on_b(under) } else { beside() })
    } else {
        let (index, axis) = (edge.1 / 3, W::from_3d(DVec3::AXES[edge.1 % 3]));
        let way = local.edge(index);
        let (normal, distance) = if W::IS_2D {
            (way.perp() / way.length().copysign(local.winding()), most)
        } else {
            local.along(way.cross(axis))
        };
        let on_edge = local.crossing(index, axis, normal);
        let under = on_edge - normal * distance;
        (
            normal,
            distance,
            if is_in_box(under) { on_b(under) } else { Witness::Beside(0, cuboid.point(on_edge)) },
        )
    };
    // The sign must be the one that a test for overlap finds.
    let distance = if most <= tolerance { min(distance, most) } else { most };
    let normal = cuboid.rotation.apply(normal) + W::ZERO;
    SeparatingAxis { distance, normal, witness }
        .into_separation(|| (Core::Triangle(*triangle), Core::Cuboid(*cuboid)), input)
}

/// Whether a triangle and a sharp box overlap; `None` if they nearly touch. It needs no division.
#[inline(never)]
pub(super) fn clearly_overlap<W: Wide>(triangle: &[W; 3], cuboid: &Cuboid<W>) -> Option<bool> {
    let local = Relative::new(triangle, cuboid);
    let faces = local.face_separations().max_element();
    let [a, b, c] = local.points.map_inline(W::abs);
    let size = a.max(b).max(c).max_element();
    let doubt = NEAR_CONTACT * (size + 2.0 * cuboid.max_abs());
    if W::IS_3D && faces > doubt {
        return Some(false);
    }
    let [ab, bc, ca] = [0, 1, 2].map_inline(
        #[inline(always)]
        |index| local.edge_separations(index),
    );
    let edges = Vector::max(Vector::max(ab, bc), ca);
    let (edges, plane) = if W::IS_2D {
        (edges.z, f64::NEG_INFINITY)
    } else {
        (Vector::max_element(edges), local.plane_separation().1)
    };
    // An edge is at most four times `size` long.
    let most = max(max(faces * size, edges * 0.25) * size, plane * (1.0 / 16.0));
    (most.abs() > doubt * size * size).then_some(most < 0.0)
}
