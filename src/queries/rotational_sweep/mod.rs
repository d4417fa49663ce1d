//! The time of impact of a shape that turns as it moves, against a still one.

mod entry;
mod pair;
mod path;
mod pieces;
mod step;

use super::convex::{CastInput, TimeOfImpact};
use super::dispatch;
use super::results::SweepHit;
use super::with_parts::WithParts;
use crate::math::{Aabb, Pose, Vector, Wide};
use crate::shapes::ShapeView;
use pair::ConvexPair;
use path::RigidMotion;

/// The first hit as `a`, given in its own space, goes from one pose to another.
pub(crate) fn sweep_posed<V: Vector>(
    a: &ShapeView<V::Wide>,
    from: &Pose<V>,
    to: &Pose<V>,
    b: &ShapeView<V::Wide>,
) -> Option<SweepHit<V>> {
    from.validate().and(to.validate()).ok()?;
    let path = RigidMotion::new(from.transform, to.transform);
    if path.angle == 0.0 && path.growth() == 0.0 {
        let cast = CastInput::new::<V::Scalar>(path.motion())?;
        let found = dispatch::sweep(&a.transformed(&path.from), &cast, b)?;
        return Some(SweepHit::new(cast.length, found));
    }
    let rounding = CastInput::new::<V::Scalar>(V::Wide::AXES[0])?.rounding;
    first_hit(a, &path, b, rounding).map(|found| SweepHit::new(1.0, found))
}

/// A box, and a steady motion of it, that hold `a` all the way from one pose to another; `None` if one is invalid.
pub(crate) fn swept_bounds<V: Vector>(
    a: &ShapeView<V::Wide>,
    from: &Pose<V>,
    to: &Pose<V>,
) -> Option<(Aabb<V::Wide>, V::Wide)> {
    let bounds =
        from.validate().and(to.validate()).ok().map(|()| a.bounds()).filter(Aabb::is_ordered)?;
    let (start, motion) =
        RigidMotion::new(from.transform, to.transform).swept_bounds(&bounds, [0.0, 1.0]);
    let rounding = CastInput::new::<V::Scalar>(V::Wide::AXES[0])?.rounding;
    Some((start.grown(2.0 * rounding * (start.max_abs() + motion.max_abs())), motion))
}

fn first_hit<W: Wide>(
    a: &ShapeView<W>,
    path: &RigidMotion<W>,
    b: &ShapeView<W>,
    rounding: f64,
) -> Option<WithParts<TimeOfImpact<W>>> {
    match (a, b) {
        (ShapeView::Empty, _) | (_, ShapeView::Empty) => None,
        (ShapeView::Composite(_), _) | (_, ShapeView::Composite(_)) => {
            pieces::first_hit(a, path, b, rounding)
        }
        _ => ConvexPair::new(*a, path, *b, rounding).first_hit(1.0).map(WithParts::single),
    }
}
