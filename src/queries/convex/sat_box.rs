//! Box against box by the separating axis test, SAT (Gottschalk, Lin and Manocha, 1996).
//!
//! Only the face normals and the cross products of edges can separate two boxes: 4 axes in 2D, and
//! 15 in 3D.

use super::sat::{SeparatingAxis, Witness};
use super::separation::{DistanceInput, Separation};
use crate::math::tolerance::TOUCHING;
use crate::math::{Best, Rotation, Wide, clamp, max, min, sqrt};
use crate::shapes::{Core, Cuboid};

/// One box in the local space of another, `fixed`, which is then centred and axis-aligned.
struct Relative<W: Wide> {
    other: Cuboid<W>,
    fixed: W,
}

impl<W: Wide> Relative<W> {
    #[inline(always)]
    fn new(other: &Cuboid<W>, fixed: &Cuboid<W>) -> Self {
        let axes = W::axes_from_fn(|i| fixed.rotation.inverse_apply(other.rotation.axes[i]));
        let other =
            Cuboid::new(fixed.local_point(other.center), other.half_extents, Rotation { axes });
        Self { other, fixed: fixed.half_extents }
    }

    /// The same two boxes with their roles exchanged.
    #[inline(always)]
    fn reversed(&self) -> Self {
        let Cuboid { center, half_extents, rotation, .. } = &self.other;
        let other = Cuboid::new(-rotation.inverse_apply(*center), self.fixed, rotation.inverse());
        Self { other, fixed: *half_extents }
    }

    /// The separation along each axis of the fixed box.
    #[inline(always)]
    fn face_separations(&self) -> W {
        self.other.center.abs() - self.fixed - self.other.rotation.extents(self.other.half_extents)
    }

    /// Whether the point of the fixed box that is nearest to the other's centre is at least `depth` inside the other.
    /// Most boxes that overlap show it so.
    #[inline(always)]
    fn holds_nearest(&self, depth: f64) -> bool {
        let nearest = self.other.center.max(-self.fixed).min(self.fixed);
        (self.other.local_point(nearest).abs() - self.other.half_extents).max_element() < -depth
    }

    /// The squared distance from the fixed box to the other's nearest vertex. 2D only.
    #[inline(always)]
    fn nearest_vertex_squared(&self) -> f64 {
        let Cuboid { center, half_extents, rotation: Rotation { axes }, .. } = &self.other;
        let (u, v) = (axes[0] * half_extents[0], axes[1] * half_extents[1]);
        let squared = |to: W| ((*center + to).abs() - self.fixed).max(W::ZERO).length_squared();
        min(min(squared(u + v), squared(u - v)), min(squared(v - u), squared(-u - v)))
    }

    /// The separation along the cross product of the other box's axis `i` with each fixed axis,
    /// times that product's length. 3D only.
    #[inline(always)]
    fn edge_separations(&self, i: usize) -> W {
        let Cuboid { center, half_extents, rotation: Rotation { axes }, .. } = &self.other;
        let (next, last) = ((i + 1) % 3, (i + 2) % 3);
        let own = axes[last].abs() * half_extents[next] + axes[next].abs() * half_extents[last];
        let edge = axes[i].abs();
        let fixed = W::from_fn(|j| {
            self.fixed[(j + 1) % 3] * edge[(j + 2) % 3]
                + self.fixed[(j + 2) % 3] * edge[(j + 1) % 3]
        });
        axes[i].cross(*center).abs() - own - fixed
    }

    /// The normal of the fixed box's face on `axis`, and the point of its plane that is
    /// under the other box's closest feature.
    #[inline(always)]
    fn face_contact(&self, axis: usize) -> (W, W) {
        let Cuboid { center, half_extents, rotation, .. } = &self.other;
        let normal = W::AXES[axis] * 1f64.copysign(center.dot(W::AXES[axis]));
        let tilts = rotation.inverse_apply(-normal);
        let mut local = self.other.local_support(tilts);
        if tilts.abs().min_element() <= TOUCHING {
            // A whole edge or face is nearest: take the middle of what the boxes share.
            let fixed = self.reversed().other.bounds();
            let middle = (fixed.min.max(-*half_extents) + fixed.max.min(*half_extents)) * 0.5;
            let middle = middle.max(-*half_extents).min(*half_extents);
            local = W::from_fn(|i| if tilts[i].abs() <= TOUCHING { middle[i] } else { local[i] });
        }
        let vertex = self.other.point(local);
        let point = vertex + normal * (self.fixed.dot(W::AXES[axis]) - vertex.dot(normal));
        (normal, point)
    }

    /// The same for the other box's edge along `i` and the fixed box's along `j`.
    #[inline(always)]
    fn edge_contact(&self, i: usize, j: usize, tolerance: f64) -> (W, Option<W>) {
        let (edge, fixed_edge) = (self.other.rotation.axes[i], W::AXES[j]);
        let cross = edge.cross(fixed_edge);
        let length = cross.length();
        let normal = cross / length.copysign(cross.dot(self.other.center));
        let flatten = |point: W, axis: W| point - point.mul_elements(axis);
        let middle = self.other.point(flatten(
            self.other.local_support(self.other.rotation.inverse_apply(-normal)),
            W::AXES[i],
        ));
        let fixed_middle = flatten(W::from_fn(|k| self.fixed[k].copysign(normal[k])), fixed_edge);
        let sideways = flatten(edge, fixed_edge);
        let along = (fixed_middle - middle).dot(sideways) / (length * length);
        let max_distance = self.other.half_extents.dot(W::AXES[i]);
        let point = fixed_middle
            + (middle + edge * clamp(along, -max_distance, max_distance)).mul_elements(fixed_edge);
        (normal, self.holding(point, tolerance).filter(|_| along.abs() <= max_distance + tolerance))
    }

    #[inline(always)]
    fn holding(&self, point: W, tolerance: f64) -> Option<W> {
        ((point.abs() - self.fixed).max_element() <= tolerance).then_some(point)
    }
}

pub(super) fn signed_distance<W: Wide>(
    a: &Cuboid<W>,
    b: &Cuboid<W>,
    input: &DistanceInput,
) -> Option<Separation<W>> {
    let DistanceInput { max_distance, tolerance, .. } = *input;
    let in_b = Relative::new(a, b);
    let in_a = in_b.reversed();
    let mut face = Best::NONE;
    face.consider_each(in_b.face_separations(), 0);
    face.consider_each(in_a.face_separations(), W::DIM);
    if face.0 > max_distance {
        return None;
    }
    // Edge axes are compared as signed squares, which saves nine square roots. Taking off the
    // tolerance keeps the noisy cross product of nearly parallel edges from winning.
    let mut edge = Best(face.0 * face.0.abs(), usize::MAX);
    if W::IS_3D {
        for i in 0..3 {
            let scaled = in_b.edge_separations(i);
            // An overlap loses only its rounding, or edges at a small angle would seem deeper than they are.
            let scaled = (scaled - W::splat(tolerance))
                .max(scaled.min(W::ZERO) - W::splat(0.125 * tolerance));
            let squares = in_b.other.rotation.axes[i].mul_elements(in_b.other.rotation.axes[i]);
            let signed = |j: usize| {
                scaled[j] * scaled[j].abs() / (squares[(j + 1) % 3] + squares[(j + 2) % 3])
            };
            edge.consider_each(W::from_fn(signed), 3 * i);
        }
        if edge.0 > max_distance * max_distance {
            return None;
        }
    }

    let (distance, normal, witness) = if edge.1 != usize::MAX {
        let (normal, point) = in_b.edge_contact(edge.1 / 3, edge.1 % 3, tolerance);
        let Cuboid { center, half_extents, rotation, .. } = &in_b.other;
        let clearance = center.dot(normal)
            - in_b.fixed.dot(normal.abs())
            - half_extents.dot(rotation.inverse_apply(normal).abs());
        let distance =
            if edge.0 > 0.0 { max(clearance, sqrt(edge.0)) } else { min(clearance, 0.0) };
        let witness =
            point.map_or(Witness::Beside(1, b.center), |point| Witness::OnB(b.point(point)));
        (distance, b.rotation.apply(normal), witness)
    } else {
        let side = usize::from(face.1 < W::DIM);
        let (pair, fixed) = ([&in_a, &in_b][side], [a, b][side]);
        let (normal, point) = pair.face_contact(face.1 % W::DIM);
        let normal = fixed.rotation.apply(normal);
        let witness = match pair.holding(point, tolerance) {
            Some(point) => Witness::OnB(fixed.point(point) + normal * (face.0 * (1 - side) as f64)),
            None => Witness::Beside(side, fixed.point(point.max(-pair.fixed).min(pair.fixed))),
        };
        (face.0, normal * [-1.0, 1.0][side] + W::ZERO, witness)
    };
    SeparatingAxis { distance, normal, witness }
        .into_separation(|| (Core::Cuboid(*a), Core::Cuboid(*b)), input)
}

/// Whether two sharp boxes overlap; `None` if they touch to within rounding. It is never true if one is not finite.
#[inline(always)]
pub(crate) fn clearly_overlap<W: Wide>(a: &Cuboid<W>, b: &Cuboid<W>) -> Option<bool> {
    // Twice the usual tolerance, since `signed_distance` may take the boxes in the other order and
    // round differently. As a sum, it is spoilt by any number that is not finite.
    let magnitude = |it: &Cuboid<W>| it.center.abs() + it.half_extents;
    let tolerance = 2.0 * TOUCHING * (magnitude(a) + magnitude(b)).sum();
    let in_b = Relative::new(a, b);
    let faces = in_b.face_separations().max(in_b.reversed().face_separations()).max_element();
    let spoilt = tolerance + (a.rotation.nan_probe() + b.rotation.nan_probe()).sum();
    if W::IS_2D {
        return (faces.abs() > tolerance + 0.0 * spoilt).then_some(faces < 0.0);
    } else if faces > tolerance {
        return Some(false);
    } else if in_b.holds_nearest(tolerance + 0.0 * spoilt) {
        return Some(true);
    }
    let edges = in_b
        .edge_separations(0)
        .max(in_b.edge_separations(1))
        .max(in_b.edge_separations(2))
        .max_element();
    // Parallel edges give a separation of zero, which must not count as touching.
    let (gap, depth) = (max(faces, edges), min(-edges, -faces - tolerance));
    // One comparison, so that the branch is nearly always taken.
    (max(gap - tolerance, depth) >= 0.0 * spoilt).then_some(gap <= 0.0)
}

/// The distance between two sharp 2D boxes; `None` if they touch to within rounding.
#[inline(always)]
pub(super) fn rectangle_distance<W: Wide>(a: &Cuboid<W>, b: &Cuboid<W>) -> Option<f64> {
    let tolerance = 2.0 * TOUCHING * (a.max_abs() + b.max_abs());
    let in_b = Relative::new(a, b);
    let in_a = in_b.reversed();
    let faces = in_b.face_separations().max(in_a.face_separations()).max_element();
    // If they are apart, one of the closest points is a vertex.
    let distance = sqrt(min(in_b.nearest_vertex_squared(), in_a.nearest_vertex_squared()));
    (faces.abs() > tolerance).then_some(distance * f64::from(u8::from(faces > 0.0)))
}
