//! A segment or a capsule against a box, in the box's own space.
//!
//! Their closest points have a closed form. A penetration or an impact goes by separating axes: the box's faces, and
//! the cross products of its edges with the segment.

use super::cast::{CastInput, NoHit, TimeOfImpact};
use super::sat_box;
use super::separation::{DistanceInput, Separation};
use crate::math::tolerance::{
    CLEAR_CUT_SINE_SQUARED, NOISY_NORMAL_RANGE, SLIDING_SINE, THIN_SHAPE,
};
use crate::math::{Best, Rotation, Wide, clamp, max, min, select, sqrt};
use crate::shapes::Cuboid;

/// A segment in the space of a box with these `half` extents.
#[derive(Clone, Copy)]
struct Local<W> {
    middle: W,
    /// From the middle to an end.
    spoke: W,
    half: W,
}

impl<W: Wide> Local<W> {
    /// The faces come first.
    const AXES: usize = if W::IS_2D { 3 } else { 6 };

    #[inline(always)]
    fn new([start, end]: [W; 2], half: W) -> Self {
        Self { middle: (start + end) * 0.5, spoke: (end - start) * 0.5, half }
    }

    /// An axis, of any length.
    #[inline(always)]
    fn axis(&self, index: usize) -> W {
        let edge = W::AXES[index % W::DIM];
        select(
            index < W::DIM,
            edge,
            if W::IS_2D { self.spoke.perp() } else { self.spoke.cross(edge) },
        )
    }

    /// How far from the box's centre the middle is along an axis when they touch, times the axis's length.
    #[inline(always)]
    fn extent(&self, index: usize) -> f64 {
        match index < W::DIM {
            true => self.half[index] + self.spoke[index].abs(),
            false => self.axis(index).abs().dot(self.half),
        }
    }

    /// The point of the box that the segment touches once it has moved by `offset` to meet it along an axis, if the
    /// features of that axis do meet.
    #[inline(always)]
    fn witness(&self, index: usize, normal: W, offset: W) -> Option<W> {
        let (Self { spoke, half, .. }, middle) = (*self, self.middle + offset);
        let (corner, along) =
            (W::from_fn(|i| half[i].copysign(normal[i])), W::AXES[index % W::DIM]);
        // The axes on which the point is free to slide, and where it is on the segment.
        let (free, share) = if index < W::DIM {
            (W::splat(1.0) - along, -1f64.copysign(spoke.dot(normal)))
        } else {
            let free = if W::IS_2D { W::ZERO } else { along };
            let flat = spoke - spoke.mul_elements(free);
            (free, (corner - middle).dot(flat) / flat.length_squared())
        };
        let point =
            (middle + spoke * share).mul_elements(free) + (corner - corner.mul_elements(free));
        (((point.abs() - half).max_element() <= 0.0) & (share.abs() <= 1.0)).then_some(point)
    }

    /// The penetration, if it is clearly deeper than `doubt` and the segment is parallel to no face.
    #[inline(always)]
    fn penetration(&self, doubt: f64) -> Option<Separation<W>> {
        if self.spoke.abs().min_element() <= doubt + CLEAR_CUT_SINE_SQUARED * self.spoke.max_abs() {
            return None;
        }
        // Signed squares spare the roots.
        let mut best = Best::NONE;
        for index in 0..Self::AXES {
            let gap = self.axis(index).dot(self.middle).abs() - self.extent(index);
            best.consider(gap * gap.abs() / self.axis(index).length_squared(), index);
        }
        let (distance, axis) = (-sqrt(best.0.abs()), self.axis(best.1));
        let normal = axis / axis.length().copysign(axis.dot(self.middle));
        let point = self.witness(best.1, normal, normal * -distance)?;
        (best.0 < -doubt * doubt).then_some(Separation { distance, normal, point })
    }
}

/// What [`cast`] learns about a capsule that may hit.
pub(super) enum SlabCast<W> {
    Hit(TimeOfImpact<W>),
    /// A plane that it must cross first, to advance from.
    Plane(Separation<W>),
}

/// Casts a capsule against the box's slabs on each axis, which settles all but the hits on round corners. `radii` are
/// the capsule's and the box's.
#[inline(never)]
pub(super) fn cast<W: Wide>(
    ends: &[W; 2],
    cast: &CastInput<W>,
    cuboid: &Cuboid<W>,
    radii: [f64; 2],
    start_error: f64,
) -> Result<SlabCast<W>, NoHit> {
    let local =
        Local::new([cuboid.local_point(ends[0]), cuboid.local_point(ends[1])], cuboid.half_extents);
    let (way, radius) = (cuboid.rotation.inverse_apply(cast.direction), radii[0] + radii[1]);
    let (mut enter, mut leave) = (Best(0.0, 0), cast.length);
    for index in 0..Local::<W>::AXES {
        let axis = local.axis(index);
        let (speed, length) = (axis.dot(way), if index < W::DIM { 1.0 } else { axis.length() });
        let behind = axis.dot(local.middle) * -1f64.copysign(speed);
        let (extent, per_unit) =
            (local.extent(index) + (radius + start_error) * length, 1.0 / speed.abs());
        enter.consider((behind - extent) * per_unit, index);
        leave = min((behind + extent) * per_unit, leave);
    }
    if enter.0 > leave {
        return Err(NoHit::Miss);
    }
    let axis = local.axis(enter.1);
    let normal = axis / axis.length().copysign(-axis.dot(way));
    let distance = normal.dot(local.middle)
        - normal.abs().dot(local.half)
        - normal.dot(local.spoke).abs()
        - radius;
    // The step to the plane must be long enough for an exact solve to follow.
    if !(enter.0 > 0.0 && distance > THIN_SHAPE * start_error) {
        return Err(NoHit::TooCloseToCall);
    }
    let (approach, world) = (-normal.dot(way), cuboid.rotation.apply(normal) + W::ZERO);
    let travelled = distance / approach;
    let is_clear = (travelled <= cast.length)
        & (approach > SLIDING_SINE)
        & (radius * approach * approach > THIN_SHAPE * (start_error + cast.rounding * travelled));
    Ok(
        match local.witness(enter.1, normal, way * travelled - normal * radius).filter(|_| is_clear)
        {
            Some(point) => {
                let point = cuboid.point(point) + world * radii[1];
                SlabCast::Hit(TimeOfImpact::at(
                    travelled,
                    Separation { distance: 0.0, normal: world, point },
                ))
            }
            None => SlabCast::Plane(Separation { distance, normal: world, point: cuboid.center }),
        },
    )
}

/// Zero if the segment is in the box.
#[inline(never)]
pub(super) fn distance<W: Wide>(ends: &[W; 2], cuboid: &Cuboid<W>) -> f64 {
    let (start, half) = (cuboid.local_point(ends[0]), cuboid.half_extents);
    let way = cuboid.local_point(ends[1]) - start;
    let point = start + way * nearest_fraction(start, way, half);
    (point - point.max(-half).min(half)).length()
}

#[inline(never)]
pub(super) fn signed_distance<W: Wide>(
    ends: [W; 2],
    cuboid: &Cuboid<W>,
    input: &DistanceInput,
) -> Option<Separation<W>> {
    let (start, end, half) =
        (cuboid.local_point(ends[0]), cuboid.local_point(ends[1]), cuboid.half_extents);
    let max_distance_squared = input.max_distance * input.max_distance;
    let beyond = (start.min(end).max(-start.max(end)) - half).max(W::ZERO);
    if beyond.length_squared() > max_distance_squared {
        return None;
    }
    let way = end - start;
    let fraction = nearest_fraction(start, way, half);
    let point = start + way * fraction;
    let mut offset = point - point.max(-half).min(half);
    let squared = offset.length_squared();
    let near = input.near_contact() * NOISY_NORMAL_RANGE;
    if squared <= near * near {
        if squared <= input.near_contact() * input.near_contact() {
            let Some(local) = Local::new([start, end], half).penetration(input.near_contact())
            else {
                return sat_box::signed_distance(&as_cuboid(ends), cuboid, input);
            };
            let (normal, point) =
                (cuboid.rotation.apply(local.normal) + W::ZERO, cuboid.point(local.point));
            return Some(Separation { normal, point, ..local });
        }
        // Beside an edge or vertex, rounding has turned the offset from a right angle.
        let passing = W::from_fn(|axis| if offset[axis] == 0.0 { 0.0 } else { way[axis] });
        let turned = offset.dot(passing) / passing.length_squared();
        if 0.0 < fraction && fraction < 1.0 && (passing * turned).max_abs() <= input.tolerance {
            offset -= passing * turned;
        }
    }
    if squared > max_distance_squared {
        return None;
    }
    let distance = offset.length();
    Some(Separation {
        distance,
        normal: cuboid.rotation.apply(offset / distance),
        point: cuboid.point(point - offset),
    })
}

/// The `t` in 0..=1 at which `start + t·way` is nearest to the box of these half extents.
///
/// The squared distance is convex, and its slope is straight between the places where the segment
/// crosses a face's plane. So the least lies between two neighbouring such places.
#[inline(always)]
fn nearest_fraction<W: Wide>(start: W, way: W, half: W) -> f64 {
    let slope = |t: f64| {
        let point = start + way * t;
        (point - point.max(-half).min(half)).dot(way)
    };
    let (mut low, mut high) = (0.0, 1.0);
    let (mut falling, mut rising) = (slope(0.0), slope(1.0));
    for axis in 0..W::DIM {
        let per_unit = 1.0 / way[axis];
        for face in [-half[axis], half[axis]] {
            let t = clamp((face - start[axis]) * per_unit, 0.0, 1.0);
            let slope = slope(t);
            let before = slope <= 0.0;
            low = max(if before { t } else { 0.0 }, low);
            falling = max(if before { slope } else { falling }, falling);
            high = min(if before { 1.0 } else { t }, high);
            rising = min(if before { rising } else { slope }, rising);
        }
    }
    let fraction = if rising <= 0.0 { 1.0 } else { clamp(falling / (falling - rising), 0.0, 1.0) };
    low + (high - low) * fraction
}

/// The segment as a box of no width.
pub(super) fn as_cuboid<W: Wide>([start, end]: [W; 2]) -> Cuboid<W> {
    let along = (end - start).normalized().unwrap_or(W::AXES[0]);
    let side = along.any_perpendicular().scaled_rejection(along);
    let axes = [along, side, along.cross(side)];
    let rotation = Rotation { axes: W::axes_from_fn(|axis| axes[axis]) };
    Cuboid::new((start + end) * 0.5, W::AXES[0] * (start.distance(end) * 0.5), rotation)
}
