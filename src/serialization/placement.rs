//! Rotations, poses and rays. They are stored in `f64`, as they are held, so that nothing is lost.

use super::numbers::{Point, read_axes, write_axes};
use super::record::record;
use crate::Error;
use crate::math::tolerance::{STORED_AXES_ERROR, STORED_UNIT_ERROR};
use crate::math::{Pose, Rotation, Transform, Wide, check_point};
use crate::shapes::{Ray, RayInput};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A rotation, as the directions that it turns the axes to.
pub(super) struct Axes<W: Wide>(pub Rotation<W>);

impl<W: Wide> Default for Axes<W> {
    fn default() -> Self {
        Self(Rotation::IDENTITY)
    }
}

impl<W: Wide> Serialize for Axes<W> {
    fn serialize<S: Serializer>(&self, writer: S) -> Result<S::Ok, S::Error> {
        write_axes(W::DIM, |axis| Point(self.0.axes[axis]), writer)
    }
}

impl<'de, W: Wide> Deserialize<'de> for Axes<W> {
    fn deserialize<R: Deserializer<'de>>(reader: R) -> Result<Self, R::Error> {
        let axes: [Point<W>; 3] = read_axes(W::DIM, reader)?;
        let rotation = Rotation { axes: W::axes_from_fn(|axis| axes[axis].0) };
        check_rotation(&rotation).map(|()| Self(rotation)).map_err(de::Error::custom)
    }
}

fn check_rotation<W: Wide>(rotation: &Rotation<W>) -> Result<(), Error> {
    let axes = rotation.axes.as_ref();
    axes.iter().try_for_each(|&axis| check_point("rotation", axis))?;
    let is_square =
        |i: usize| (rotation.inverse_apply(axes[i]) - W::AXES[i]).length() <= STORED_AXES_ERROR;
    let last = if W::IS_2D { axes[0].perp() } else { axes[0].cross(axes[1]) };
    if (0..W::DIM).all(is_square) && last.dot(axes[W::DIM - 1]) > 0.0 {
        return Ok(());
    }
    let reason = "a rotation's axes must be of length 1, at right angles and not mirrored";
    Err(Error::Malformed { reason, index: None })
}

/// Normalises as the constructors do, except that doing so twice must not change the last bit.
pub(super) fn unit<W: Wide>(direction: W) -> W {
    let is_unit = (direction.length_squared() - 1.0).abs() <= STORED_UNIT_ERROR;
    direction.normalized().filter(|_| !is_unit).unwrap_or(direction)
}

fn one() -> f64 {
    1.0
}

record!(Pose as "Pose", |pose| {
    translation: Point<V::Wide> = Point(pose.transform.translation),
    #[serde(default)]
    axes: Axes<V::Wide> = Axes(pose.transform.rotation),
    #[serde(default = "one")]
    scale: f64 = pose.transform.scale,
} => {
    let pose = Pose { transform: Transform { rotation: axes.0, translation: translation.0, scale } };
    crate::math::check_size("scale", scale).and(pose.validate()).map(|()| pose)
});

record!(Ray as "Ray", |ray| {
    origin: Point<V> = Point(ray.origin()),
    direction: Point<V::Wide> = Point(ray.input.direction),
    // JSON has no infinity.
    max_distance: Option<f64> = Some(ray.length).filter(|&max_distance| max_distance != f64::INFINITY),
    #[serde(default)]
    ignores_back_faces: bool = ray.input.ignores_back_faces,
    #[serde(default)]
    finds_exits: bool = ray.input.finds_exits,
} => {
    let (origin, direction) = (origin.0.widen(), unit(direction.0));
    let max_distance = max_distance.unwrap_or(f64::INFINITY);
    let ray = Ray::from_input(RayInput { origin, direction, max_distance, ignores_back_faces, finds_exits });
    ray.validate().map(|()| ray)
});
