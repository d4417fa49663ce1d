//! Balls and boxes, solved straight from the user's structs.
//!
//! Their queries take so few instructions that writing views to memory and reading them back would
//! double the time. They inline the closed forms of [`convex`], and must give the same bits as the kernels, which
//! a debug build takes instead.

use super::convex::{self, CastInput, NoHit, RayOutput, Separation};
use super::kernels;
use super::results::{Contact, SweepHit, widen_margin};
use super::with_parts::WithParts;
use crate::math::{INLINE_SMALLEST, Scalar, Vector};
use crate::shapes::{
    Aabb, AsShapeView, Ball, ConvexProxy, Core, Cuboid, Obb, Primitive, RayInput, ShapeView,
};

/// A ball or a box.
#[derive(Clone, Copy)]
pub(crate) enum Small<'a, V: Vector> {
    Ball(&'a Ball<V>),
    Aabb(&'a Aabb<V>),
    Obb(&'a Obb<V>),
}

impl<'a, V: Vector> Small<'a, V> {
    /// `None` for any other shape, and in a debug build, which takes the kernels for all shapes.
    #[inline(always)]
    pub fn new(shape: &'a (impl AsShapeView<V> + ?Sized)) -> Option<Self> {
        match shape.primitive() {
            _ if !INLINE_SMALLEST => None,
            Primitive::Ball(ball) => Some(Self::Ball(ball)),
            Primitive::Aabb(aabb) => Some(Self::Aabb(aabb)),
            Primitive::Obb(obb) => Some(Self::Obb(obb)),
            _ => None,
        }
    }

    /// The proxy of a valid box.
    #[inline(always)]
    fn cuboid(self) -> Option<ConvexProxy<'a, V::Wide>> {
        let view = match self {
            Self::Ball(_) => return None,
            Self::Aabb(aabb) => aabb.view(),
            Self::Obb(obb) => obb.view(),
        };
        let ShapeView::Convex(ConvexProxy { core: Core::Cuboid(cuboid), .. }) = view else {
            return None;
        };
        Some(ConvexProxy::sharp(Core::Cuboid(cuboid)))
    }
}

#[inline(always)]
pub(super) fn proxy<V: Vector>(shape: &impl AsShapeView<V>) -> Option<ConvexProxy<'_, V::Wide>> {
    if let ShapeView::Convex(proxy) = shape.view() { Some(proxy) } else { None }
}

/// Whether no half extent is negative.
#[inline(always)]
fn has_sizes<V: Vector>(obb: &Obb<V>) -> bool {
    (0..V::DIM).all(|axis| obb.half_extents()[axis].to_f64().is_sign_positive())
}

/// `None` if a shape is invalid.
#[inline(always)]
pub(super) fn touches<V: Vector>(a: Small<V>, b: Small<V>) -> Option<bool> {
    Some(match (a, b) {
        (Small::Ball(a), Small::Ball(b)) => convex::touches_inline(&proxy(a)?, &proxy(b)?),
        (Small::Ball(ball), other) | (other, Small::Ball(ball)) => {
            convex::touches_inline(&proxy(ball)?, &other.cuboid()?)
        }

        (Small::Obb(a), Small::Obb(b)) => boxes_touch(a, b),
        _ => any_boxes_touch(a, b),
    })
}

/// A function of its own, so that it does not pay for the stack frame of the other pairs.
#[inline(never)]
fn boxes_touch<V: Vector>(a: &Obb<V>, b: &Obb<V>) -> bool {
    // The closed form finds no overlap with numbers that are not finite, so only the sizes need a check.
    match convex::clearly_overlap(&a.cuboid(), &b.cuboid()) {
        Some(overlap) if has_sizes(a) & has_sizes(b) => overlap,
        _ => any_boxes_touch(Small::Obb(a), Small::Obb(b)),
    }
}

#[inline(never)]
fn any_boxes_touch<V: Vector>(a: Small<V>, b: Small<V>) -> bool {
    a.cuboid()
        .zip(b.cuboid())
        .is_some_and(|(a, b)| kernels::intersects(&ShapeView::Convex(a), &ShapeView::Convex(b)))
}

/// The contact of a ball with `other`, or the reverse if `swap` is set.
#[inline(always)]
pub(super) fn contact<V: Vector>(
    ball: &Ball<V>,
    other: Small<V>,
    swap: bool,
    margin: V::Scalar,
) -> Option<Contact<V>> {
    match other {
        Small::Ball(other) => ball_on_ball(ball, other, margin),
        Small::Aabb(aabb) => ball_on_aabb(ball, aabb, swap, margin),
        Small::Obb(obb) => ball_on_box(ball, (obb, &obb.cuboid(), has_sizes(obb)), swap, margin),
    }
}

#[inline(never)]
fn ball_on_ball<V: Vector>(a: &Ball<V>, b: &Ball<V>, margin: V::Scalar) -> Option<Contact<V>> {
    let found = convex::ball_signed_distance(&proxy(a)?, &proxy(b)?, widen_margin(margin))?;
    Some(Contact::new(WithParts::single(found)))
}

#[inline(never)]
fn ball_on_aabb<V: Vector>(
    ball: &Ball<V>,
    aabb: &Aabb<V>,
    swap: bool,
    margin: V::Scalar,
) -> Option<Contact<V>> {
    let Core::Cuboid(cuboid) = &proxy(aabb)?.core else { return None };
    ball_on_box(ball, (aabb, cuboid, true), swap, margin)
}

/// Invalid shapes touch nothing, so a miss needs no checks.
#[inline(always)]
fn ball_on_box<V: Vector>(
    ball: &Ball<V>,
    (shape, cuboid, has_sizes): (&dyn AsShapeView<V>, &Cuboid<V::Wide>, bool),
    swap: bool,
    margin: V::Scalar,
) -> Option<Contact<V>> {
    let radius = ball.radius.to_f64();
    match convex::ball_to_cuboid((ball.center.widen(), radius), cuboid, widen_margin(margin)) {
        Ok(found) if has_sizes & (radius >= 0.0) => {
            Some(Contact::new(WithParts::single(found).swapped_if(swap, Separation::swapped)))
        }
        Err(NoHit::Miss) => None,
        _ => any_contact(if swap { [shape, ball] } else { [ball, shape] }, margin),
    }
}

#[cold]
fn any_contact<V: Vector>(
    [a, b]: [&dyn AsShapeView<V>; 2],
    margin: V::Scalar,
) -> Option<Contact<V>> {
    kernels::contact(&a.view(), &b.view(), margin)
}

/// `None` if a shape is invalid.
#[inline(always)]
pub(super) fn distance<V: Vector>(ball: &Ball<V>, other: Small<V>) -> Option<f64> {
    Some(match other {
        Small::Ball(other) => convex::distance_inline(&proxy(ball)?, &proxy(other)?),
        _ => convex::distance_inline(&proxy(ball)?, &other.cuboid()?),
    })
}

#[inline(always)]
pub(super) fn cast_ray<V: Vector>(
    ray: &RayInput<V::Wide>,
    shape: Small<V>,
) -> Option<RayOutput<V::Wide>> {
    match shape {
        Small::Ball(ball) => convex::cast_ray_inline(ray, &proxy(ball)?),
        _ => convex::cast_ray_inline(ray, &shape.cuboid()?),
    }
}

/// `None` if the shape is invalid, or the point is too near its surface to call.
#[inline(always)]
pub(super) fn closest_point<V: Vector>(shape: Small<V>, point: V::Wide) -> Option<V::Wide> {
    match shape {
        // The closed form declines numbers that are not finite, so only the sizes need a check.
        Small::Ball(&Ball { center, radius }) if radius > V::Scalar::ZERO => convex::closest_point(
            &ConvexProxy { core: Core::Point(center.widen()), radius: radius.to_f64() },
            point,
        ),
        Small::Obb(obb) if has_sizes(obb) => {
            convex::closest_point(&ConvexProxy::sharp(Core::Cuboid(obb.cuboid())), point)
        }
        _ => None,
    }
}

#[inline(always)]
pub(super) fn sweep<V: Vector>(a: &Ball<V>, motion: V, b: &Ball<V>) -> Result<SweepHit<V>, NoHit> {
    let (Some(a), Some(cast), Some(b)) =
        (proxy(a), CastInput::new::<V::Scalar>(motion.widen()), proxy(b))
    else {
        return Err(NoHit::Miss);
    };
    Ok(SweepHit::new(cast.length, WithParts::single(convex::round_cast(&a, &cast, &b)?)))
}
