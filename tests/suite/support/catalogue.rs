//! One of every kind of shape, from every constructor, out of a stream of numbers.
//!
//! Only arithmetic goes into them, so they are the same on every platform.

#![allow(dead_code, reason = "each test binary uses a part")]

use super::random::Random;
use carom::glam::{DQuat, DVec2, DVec3, Quat, Vec2, Vec3};
use carom::{Error, prelude::*, shapes::*};

/// Ordinary numbers, with one of `oddities` in place of one in `rarity`.
pub struct Source {
    pub random: Random,
    pub oddities: &'static [f64],
    pub rarity: usize,
    /// Whether a number that is not finite has been given out.
    pub is_tainted: bool,
}

/// What a constructor made, and whether it was given a number that is not finite.
pub struct Made<V: Vector> {
    pub name: &'static str,
    pub shape: Result<Shape<V>, Error>,
    pub is_tainted: bool,
}

impl Source {
    pub fn ordinary(seed: u64) -> Self {
        Self { random: Random(seed), oddities: &[], rarity: 1, is_tainted: false }
    }

    pub fn between<S: Scalar>(&mut self, low: f64, high: f64) -> S {
        if self.oddities.is_empty() || self.random.below(self.rarity) > 0 {
            return self.random.between(low, high);
        }
        let oddity =
            S::from_f64(self.random.pick(self.oddities) * self.random.pick(&[1.0, 1.0, -1.0]));
        self.is_tainted |= !oddity.is_finite();
        oddity
    }

    pub fn size<S: Scalar>(&mut self) -> S {
        self.between(0.25, 1.5)
    }

    pub fn sizes<V: Vector>(&mut self) -> V {
        V::from_fn(|_| self.size())
    }

    pub fn point<V: Vector>(&mut self) -> V {
        V::from_fn(|_| self.between(-2.0, 2.0))
    }

    pub fn points<V: Vector>(&mut self, count: usize) -> Vec<V> {
        (0..count).map(|_| self.point()).collect()
    }

    /// A point near `place`, whose missing coordinates are dropped.
    pub fn near<V: Vector>(&mut self, place: [f64; 3]) -> V {
        V::from_fn(|axis| self.between(place[axis] - 0.2, place[axis] + 0.2))
    }

    pub fn make<V: Vector, G: Into<Shape<V>>>(
        &mut self,
        name: &'static str,
        build: impl FnOnce(&mut Self) -> Result<G, Error>,
    ) -> Made<V> {
        self.is_tainted = false;
        Made { name, shape: build(self).map(Into::into), is_tainted: self.is_tainted }
    }
}

pub trait Space: Vector {
    fn pose(source: &mut Source) -> Pose<Self>;
    /// The kinds that exist in this dimension only.
    fn own_kinds(source: &mut Source) -> Vec<Made<Self>>;
    /// A parallelogram's own test of many points.
    fn points_within(_shape: &Shape<Self>, _points: &[Self]) -> Option<Vec<bool>> {
        None
    }
}

macro_rules! spaces {
    ($flat:ty, $deep:ty, $quat:ty) => {
        impl Space for $flat {
            fn pose(source: &mut Source) -> Pose<Self> {
                Pose::from_angle(source.point(), source.between(-3.0, 3.0))
            }

            fn own_kinds(source: &mut Source) -> Vec<Made<Self>> {
                flat_kinds(source)
            }

            fn points_within(shape: &Shape<Self>, points: &[Self]) -> Option<Vec<bool>> {
                let Shape::Parallelogram(shape) = shape else { return None };
                Some(shape.contains_points(points))
            }
        }

        impl Space for $deep {
            fn pose(source: &mut Source) -> Pose<Self> {
                let turn = <$quat>::from_array([(); 4].map(|()| source.between(-1.0, 1.0)));
                Pose::from_quat(source.point(), turn)
            }

            fn own_kinds(source: &mut Source) -> Vec<Made<Self>> {
                deep_kinds(source)
            }
        }
    };
}
spaces!(Vec2, Vec3, Quat);
spaces!(DVec2, DVec3, DQuat);

fn ring<V: Vector2>(source: &mut Source, corners: &[[f64; 2]]) -> Vec<V> {
    corners.iter().map(|&[x, y]| source.near([x, y, 0.0])).collect()
}

fn flat_kinds<V: Vector2>(source: &mut Source) -> Vec<Made<V>> {
    const DENTED: &[[f64; 2]] = &[[-2.0, -2.0], [2.0, -2.0], [2.0, 2.0], [0.0, 1.0], [-2.0, 2.0]];
    const HOLE: &[[f64; 2]] = &[[-1.0, -1.0], [1.0, -1.0], [0.0, 0.0]];
    vec![
        source.make("Obb::from_angle", |s| Ok(Obb::from_angle(s.point(), s.sizes(), s.size()))),
        source
            .make("Obb::from_top_left", |s| Ok(Obb::from_top_left(s.point(), s.sizes(), s.size()))),
        source.make("Obb::from_corners", |s| {
            let [a, b]: [V; 2] = [s.point(), s.point()];
            let mixed = |x: V, y: V| V::from_fn(|axis| [x, y][axis][axis]);
            Obb::from_corners([a, mixed(b, a), b, mixed(a, b)])
        }),
        source.make("Parallelogram::new", |s| {
            Ok(Parallelogram::new(s.point(), s.point(), s.point()))
        }),
        source.make("Parallelogram::from_corners", |s| {
            Ok(Parallelogram::from_corners(s.point(), s.point(), s.point()))
        }),
        source.make("Polyline::new", |s| Polyline::new(&s.points(5))),
        source.make("Polyline::closed", |s| Polyline::closed(&ring(s, DENTED))?.into_solid()),
        source.make("Polygon::new", |s| Polygon::new(&ring::<V>(s, DENTED))?.scaled(s.sizes())),
        source.make("Polygon::with_holes", |s| {
            Polygon::with_holes(&ring(s, DENTED), &[ring(s, HOLE)])
        }),
    ]
}

fn deep_kinds<V: Vector3 + Space>(source: &mut Source) -> Vec<Made<V>> {
    const FACES: &[[u32; 3]] = &[[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]];
    vec![
        source.make("Obb::from_quat", |s| {
            let pose = V::pose(s);
            Ok(Obb::from_quat(pose.translation(), s.sizes(), pose.quat()))
        }),
        source.make("Cylinder", |s| Ok(Cylinder::new(s.point(), s.point(), s.size()))),
        source.make("Cone", |s| Ok(Cone::new(s.point(), s.point(), s.size()))),
        source.make("TriMesh::new", |s| TriMesh::new(&s.points(4), &FACES[1..])?.scaled(s.point())),
        source.make("TriMesh::into_solid", |s| {
            let mut mesh = TriMesh::new(&s.points(4), FACES)?.into_solid()?;
            mesh.set_vertex(0, s.point()).map(|()| mesh)
        }),
        source.make("HeightField", |s| {
            let heights: Vec<_> = (0..12).map(|_| s.size()).collect();
            let mut field = HeightField::new(s.point(), [s.size(), s.size()], 4, &heights)?;
            field.set_height(1, 1, s.size()).map(|()| field)
        }),
        source.make("HeightField::set_hole", |s| {
            let heights: Vec<_> = (0..12).map(|_| s.size()).collect();
            let mut field = HeightField::new(s.point(), [s.size(), s.size()], 4, &heights)?;
            field.set_hole(1, 0, true).map(|()| field)
        }),
    ]
}

/// A user's shape: a ball, by its support function.
struct Bead<V: Vector>(V, V::Scalar);

impl<V: Vector> Convex<V> for Bead<V> {
    fn support(&self, direction: V) -> V {
        self.0 + direction * self.1
    }
}

fn tiles<V: Vector>(source: &mut Source) -> Tiles<V> {
    let mut tiles = Tiles::new(source.point(), source.sizes());
    for _ in 0..12 {
        let mut cell = V::Cell::default();
        (0..V::DIM).for_each(|axis| cell[axis] = source.random.below(4) as i32 - 2);
        tiles.set(cell, true);
    }
    tiles
}

pub fn every_constructor<V: Space>(source: &mut Source) -> Vec<Made<V>> {
    let mut made = V::own_kinds(source);
    made.extend([
        source.make("Aabb::new", |s| Ok(Aabb::new(s.point(), s.point()))),
        source.make("Aabb::from_center", |s| Ok(Aabb::from_center(s.point(), s.sizes()))),
        source.make("Aabb::from_points", |s| Aabb::from_points(&s.points(3))),
        source.make("Ball::new", |s| Ok(Ball::new(s.point(), s.size()))),
        source.make("Ball::from_points", |s| Ball::from_points(&s.points(6))),
        source.make("Obb::from_points", |s| Obb::from_points(&s.points(5))),
        source.make("Segment", |s| Ok(Segment::new(s.point(), s.point()))),
        source.make("Capsule", |s| Ok(Capsule::new(s.point(), s.point(), s.size()))),
        source.make("Triangle", |s| Ok(Triangle::new(s.point(), s.point(), s.point()))),
        source.make("HalfSpace", |s| Ok(HalfSpace::new(s.point(), s.point()))),
        source.make("ConvexHull", |s| ConvexHull::from_points(&s.points(9))?.scaled(s.sizes())),
        source.make("Rounded", |s| Ok(Rounded::new(Aabb::new(s.point(), s.point()), s.size()))),
        source.make("Tiles", |s| Ok(tiles(s))),
        source.make("Posed", |s| Ok(Posed::new(tiles(s), V::pose(s).with_scale(s.size())))),
        source.make("Scaled convex", |s| {
            Ok(Scaled::new(Capsule::new(s.point(), s.point(), s.size()), s.point()))
        }),
        source.make("Scaled compound", |s| {
            let children =
                [Ball::new(s.point(), s.size()).into(), Posed::new(tiles(s), V::pose(s)).into()];
            Ok(Scaled::new(Compound::new(children)?, s.point()))
        }),
        source.make("Compound", |s| {
            let inner = Compound::new([Ball::new(s.point(), s.size()).into(), tiles(s).into()])?;
            Compound::new([
                Posed::new(inner, V::pose(s)).into(),
                Segment::new(s.point(), s.point()).into(),
            ])
        }),
        source.make("Custom", |s| Ok(Custom::new(Bead(s.point(), s.size())))),
    ]);
    made
}

/// The shapes that could be made, valid or not.
pub fn every_kind<V: Space>(source: &mut Source) -> Vec<Shape<V>> {
    every_constructor(source).into_iter().filter_map(|made| made.shape.ok()).collect()
}
