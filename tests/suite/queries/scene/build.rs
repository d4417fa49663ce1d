//! From a recipe to the library's shape.

use super::{Recipe, Turn};
use carom::glam::{DQuat, DVec2, DVec3, Vec2, Vec3};
use carom::prelude::*;
use carom::shapes::{Cone, Cylinder, HalfSpace, Polygon};
use carom::{Error, Scalar, Vector, Vector2, Vector3};

/// A vector type, with the constructors that exist in its dimension only.
pub trait Build: Vector {
    fn pose(translation: Self, turn: Turn) -> Pose<Self>;
    fn build_own(recipe: &Recipe, wrap: Wrap<Self>) -> Result<Shape<Self>, Error>;
}

pub fn narrow<V: Vector>(vector: DVec3) -> V {
    V::from_fn(|axis| V::Scalar::from_f64(vector[axis]))
}

pub fn widen<V: Vector>(vector: V) -> DVec3 {
    [0, 1, 2].map(|axis| if axis < V::DIM { vector[axis].to_f64() } else { 0.0 }).into()
}

fn narrow_all<V: Vector>(vectors: &[DVec3]) -> Vec<V> {
    vectors.iter().copied().map(narrow).collect()
}

/// The rounding, if any, to put around a shape while its own type is still known.
#[derive(Clone, Copy)]
pub struct Wrap<V: Vector>(Option<V::Scalar>);

impl<V: Vector> Wrap<V> {
    fn convex(self, shape: impl Convex<V> + Geometry<V> + Into<Shape<V>>) -> Shape<V> {
        match self.0 {
            Some(radius) => Rounded::new(shape, radius).into(),
            None => shape.into(),
        }
    }
}

struct Ellipsoid<V> {
    center: V,
    axes: [V; 3],
}

impl<V: Vector> Convex<V> for Ellipsoid<V> {
    fn support(&self, direction: V) -> V {
        let local = V::from_fn(|axis| self.axes[axis].dot(direction)).normalize_or_zero();
        self.center + (0..V::DIM).fold(V::ZERO, |sum, axis| sum + self.axes[axis] * local[axis])
    }
}

struct PointCloud<V>(Vec<V>);

impl<V: Vector> Convex<V> for PointCloud<V> {
    fn support(&self, direction: V) -> V {
        let farther = |best: V, point: &V| {
            let is_farther = (*point - best).dot(direction) > V::Scalar::ZERO;
            if is_farther || !point.is_finite() { *point } else { best }
        };
        self.0.iter().fold(self.0[0], farther)
    }
}

impl Recipe {
    pub fn build<V: Build>(&self) -> Result<Shape<V>, Error> {
        self.build_within(Wrap(None))
    }

    fn build_within<V: Build>(&self, wrap: Wrap<V>) -> Result<Shape<V>, Error> {
        let (vector, scalar) = (|vector: &DVec3| narrow::<V>(*vector), V::Scalar::from_f64);
        Ok(match self {
            Self::Aabb([a, b]) => wrap.convex(Aabb::new(vector(a), vector(b))),
            Self::Ball(center, radius) => wrap.convex(Ball::new(vector(center), scalar(*radius))),
            Self::Segment([a, b]) => wrap.convex(Segment::new(vector(a), vector(b))),
            Self::Capsule([a, b], radius) => {
                wrap.convex(Capsule::new(vector(a), vector(b), scalar(*radius)))
            }
            Self::Triangle([a, b, c]) => {
                wrap.convex(Triangle::new(vector(a), vector(b), vector(c)))
            }
            Self::HalfSpace { point, normal } => {
                HalfSpace::new(vector(point), vector(normal)).into()
            }
            Self::ConvexHull(points) => wrap.convex(ConvexHull::from_points(&narrow_all(points))?),
            Self::Ellipsoid { center, axes } => wrap
                .convex(Custom::new(Ellipsoid { center: vector(center), axes: axes.map(narrow) })),
            Self::PointCloud(points) => wrap.convex(Custom::new(PointCloud(narrow_all(points)))),
            Self::Rounded(shape, radius) => shape.build_within(Wrap(Some(scalar(*radius))))?,
            Self::Posed { shape, translation, turn, scale } => {
                let pose = V::pose(vector(translation), *turn).with_scale(scalar(*scale));
                Posed::new(shape.build()?, pose).into()
            }
            Self::Scaled(shape, factors) => Scaled::new(shape.build()?, vector(factors)).into(),
            Self::Tiles { origin, cell_size, cells } => {
                let mut tiles = Tiles::new(vector(origin), vector(cell_size));
                for coordinates in cells {
                    let mut cell = V::Cell::default();
                    (0..V::DIM).for_each(|axis| cell[axis] = coordinates[axis]);
                    tiles.set(cell, true);
                }
                tiles.into()
            }
            Self::Compound(children) => {
                Compound::new(children.iter().map(Self::build).collect::<Result<Vec<_>, _>>()?)?
                    .into()
            }
            _ => V::build_own(self, wrap)?,
        })
    }
}

fn angle<S: Scalar>(turn: Turn) -> S {
    let Turn::Angle(radians) = turn else { panic!("{turn:?} is not 2D") };
    S::from_f64(radians)
}

fn quat(turn: Turn) -> DQuat {
    let Turn::Quat(xyzw) = turn else { panic!("{turn:?} is not 3D") };
    DQuat::from_array(xyzw)
}

fn build_2d<V: Vector2>(recipe: &Recipe, wrap: Wrap<V>) -> Result<Shape<V>, Error> {
    Ok(match *recipe {
        Recipe::Obb { center, half_extents, turn } => {
            wrap.convex(Obb::from_angle(narrow(center), narrow(half_extents), angle(turn)))
        }
        Recipe::Parallelogram([origin, u, v]) => {
            wrap.convex(Parallelogram::from_corners(narrow(origin), narrow(u), narrow(v)))
        }
        Recipe::Polyline { ref points, is_closed: false } => {
            Polyline::new(&narrow_all(points))?.into()
        }
        Recipe::Polyline { ref points, .. } => Polyline::closed(&narrow_all(points))?.into(),
        Recipe::SolidPolyline { ref outline, .. } => {
            Polyline::closed(&narrow_all(outline))?.into_solid()?.into()
        }
        Recipe::Polygon { ref outline, .. } => Polygon::new(&narrow_all(outline))?.into(),
        Recipe::Frame { ref outline, ref hole } => {
            Polygon::with_holes(&narrow_all(outline), &[narrow_all::<V>(hole)])?.into()
        }
        _ => panic!("{recipe:?} is not 2D"),
    })
}

fn build_3d<V: Vector3>(
    recipe: &Recipe,
    wrap: Wrap<V>,
    narrow_quat: fn(DQuat) -> V::Quat,
) -> Result<Shape<V>, Error> {
    let scalar = V::Scalar::from_f64;
    Ok(match *recipe {
        Recipe::Obb { center, half_extents, turn } => wrap.convex(Obb::from_quat(
            narrow(center),
            narrow(half_extents),
            narrow_quat(quat(turn)),
        )),
        Recipe::Cylinder([a, b], radius) => {
            wrap.convex(Cylinder::new(narrow(a), narrow(b), scalar(radius)))
        }
        Recipe::Cone([base, apex], radius) => {
            wrap.convex(Cone::new(narrow(base), narrow(apex), scalar(radius)))
        }
        Recipe::TriMesh { ref vertices, ref triangles, hub } => {
            let mesh = TriMesh::new(&narrow_all(vertices), triangles)?;
            if hub.is_some() { mesh.into_solid()? } else { mesh }.into()
        }
        Recipe::HeightField { origin, spacing, side, ref heights, base, ref holes } => {
            let heights: Vec<_> = heights.iter().copied().map(scalar).collect();
            let (columns, spacing) = (side as usize, spacing.map(scalar));
            let mut field = HeightField::new(narrow(origin), spacing, columns, &heights)?;
            for hole in holes {
                field.set_hole(hole % (columns - 1), hole / (columns - 1), true)?;
            }
            field.with_base(scalar(base))?.into()
        }
        _ => panic!("{recipe:?} is not 3D"),
    })
}

macro_rules! precision {
    ($vec2:ty, $vec3:ty, $narrow_quat:expr) => {
        impl Build for $vec2 {
            fn pose(translation: Self, turn: Turn) -> Pose<Self> {
                Pose::from_angle(translation, angle(turn))
            }

            fn build_own(recipe: &Recipe, wrap: Wrap<Self>) -> Result<Shape<Self>, Error> {
                build_2d(recipe, wrap)
            }
        }

        impl Build for $vec3 {
            fn pose(translation: Self, turn: Turn) -> Pose<Self> {
                Pose::from_quat(translation, $narrow_quat(quat(turn)))
            }

            fn build_own(recipe: &Recipe, wrap: Wrap<Self>) -> Result<Shape<Self>, Error> {
                build_3d(recipe, wrap, $narrow_quat)
            }
        }
    };
}
precision!(Vec2, Vec3, DQuat::as_quat);
precision!(DVec2, DVec3, std::convert::identity);
