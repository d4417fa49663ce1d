//! Shapes to test with.

use crate::support::random::Random;
use carom::glam::{DQuat, DVec2, DVec3, Quat, Vec2, Vec3};
use carom::prelude::*;
use carom::shapes::{Cone, Cylinder, Polygon};

/// What the tests need that differs between 2D and 3D.
pub trait Space: Vector {
    fn turned(random: &mut Random, translation: Self) -> Pose<Self>;

    /// A turn by up to `radians` about each axis.
    fn tilted(random: &mut Random, radians: f64) -> Pose<Self>;

    /// A cylinder in 3D and an octagon in 2D, which reaches `half` each way.
    fn upright(half: Self::Scalar) -> Shape<Self>;

    /// A convex shape of a kind that only this dimension has, about the origin.
    fn special(random: &mut Random) -> Shape<Self>;

    /// A surface of `facets`, each with `DIM` corners. In 2D they must form a chain.
    fn surface(facets: &[Vec<Self>]) -> Shape<Self>;

    /// The box from zero to `cells`, as each solid that can be it.
    fn blocks(random: &mut Random, cells: [i32; 3]) -> Vec<(&'static str, Shape<Self>)>;
}

pub fn vector<V: Vector>(mut component: impl FnMut(usize) -> f64) -> V {
    V::from_fn(|axis| V::Scalar::from_f64(component(axis)))
}

pub fn scalar<V: Vector>(value: f64) -> V::Scalar {
    V::Scalar::from_f64(value)
}

pub fn up<V: Vector>() -> V {
    vector(|axis| f64::from(axis == 1))
}

pub fn cell<V: Vector>(coordinates: [i32; 3]) -> V::Cell {
    let mut cell = V::Cell::default();
    (0..V::DIM).for_each(|axis| cell[axis] = coordinates[axis]);
    cell
}

/// Every cell from zero up to `size`.
pub fn cells<V: Vector>(size: [i32; 3]) -> impl Iterator<Item = [i32; 3]> {
    let count = size[..V::DIM].iter().product::<i32>();
    (0..count).map(move |i| [i % size[0], i / size[0] % size[1], i / (size[0] * size[1])])
}

pub fn tiles<V: Vector>(solid: impl IntoIterator<Item = [i32; 3]>) -> Tiles<V> {
    let mut tiles = Tiles::new(V::ZERO, vector(|_| 1.0));
    solid.into_iter().for_each(|at| tiles.set(cell::<V>(at), true));
    tiles
}

/// A multiple of a quarter on each axis, up to `reach`.
pub fn lattice<V: Vector>(random: &mut Random, reach: usize) -> V {
    vector(|_| random.below(8 * reach + 1) as f64 / 4.0 - reach as f64)
}

/// A convex shape within 2 of the origin. An aligned one has its sides on the lattice.
pub fn convex<V: Space>(random: &mut Random, aligned: bool) -> Shape<V> {
    let half: V = vector(|_| {
        if aligned { 0.25 * (1 + random.below(4)) as f64 } else { random.between(0.1, 1.0) }
    });
    let along: V = if aligned {
        let axis = random.below(V::DIM);
        vector(|i| f64::from(i == axis) * 0.5)
    } else {
        random.point(0.5)
    };
    let shape: Shape<V> = match random.below(if aligned { 4 } else { 7 }) {
        0 => Ball::new(V::ZERO, half[0]).into(),
        1 => Capsule::new(-along, along, half[0]).into(),
        2 | 3 => Aabb::from_center(V::ZERO, half).into(),
        4 => ConvexHull::from_points(&random.points::<V>(9, 1.0)).unwrap().into(),
        5 => Rounded::new(Aabb::from_center(V::ZERO, half), scalar::<V>(0.125)).into(),
        _ => V::special(random),
    };
    if aligned || random.below(4) == 0 {
        shape
    } else {
        Posed::new(shape, V::turned(random, V::ZERO)).into()
    }
}

pub fn moved<V: Vector>(shape: &Shape<V>, by: V) -> Shape<V> {
    posed(shape, Pose::from_translation(by))
}

pub fn posed<V: Vector>(shape: &Shape<V>, pose: Pose<V>) -> Shape<V> {
    Posed::new(shape.clone(), pose).into()
}

pub fn solid<V: Vector>(surface: Shape<V>) -> Shape<V> {
    match surface {
        Shape::TriMesh(mesh) => mesh.into_solid().unwrap().into(),
        Shape::Polyline(line) => line.into_solid().unwrap().into(),
        other => panic!("{other:?} is not a surface"),
    }
}

#[track_caller]
pub fn assert_near<S: Scalar>(found: S, expected: S, tolerance: f64, case: &dyn Fn() -> String) {
    let is_near = found == expected || (found - expected).abs().to_f64() <= tolerance;
    assert!(is_near, "{found} is not {expected}: {}", case());
}

/// The boundary of the box from zero to `cells`: unit edges in 2D, and in 3D two triangles for each
/// unit square, with either diagonal and either winding.
pub fn skin<V: Vector>(random: &mut Random, size: [i32; 3]) -> Vec<Vec<V>> {
    let at = |place: [i32; 3]| vector::<V>(|axis| f64::from(place[axis]));
    if V::DIM == 2 {
        let [w, h, _] = size;
        let sides = (0..w).map(|x| [x, 0, 0]).chain((0..h).map(|y| [w, y, 0]));
        let ring: Vec<_> = sides.clone().chain(sides.map(|[x, y, _]| [w - x, h - y, 0])).collect();
        return (0..ring.len())
            .map(|i| vec![at(ring[i]), at(ring[(i + 1) % ring.len()])])
            .collect();
    }
    let mut facets = Vec::new();
    for (axis, end) in (0..3).flat_map(|axis| [(axis, 0), (axis, size[axis])]) {
        let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
        for (i, j) in (0..size[u]).flat_map(|i| (0..size[v]).map(move |j| (i, j))) {
            let mut square = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(di, dj)| {
                let mut place = [end; 3];
                (place[u], place[v]) = (i + di, j + dj);
                at(place)
            });
            square.rotate_left(random.below(2));
            for half in [[0, 1, 2], [0, 2, 3]] {
                let mut corners = half.map(|corner| square[corner]).to_vec();
                corners.swap(0, random.below(2));
                facets.push(corners);
            }
        }
    }
    facets
}

macro_rules! spaces {
    ($flat:ty, $deep:ty, $quat:ty) => {
        impl Space for $flat {
            fn turned(random: &mut Random, translation: Self) -> Pose<Self> {
                Pose::from_angle(translation, random.between(-3.2, 3.2))
            }

            fn tilted(random: &mut Random, radians: f64) -> Pose<Self> {
                Pose::from_angle(Self::ZERO, random.between(-radians, radians))
            }

            fn upright(half: Self::Scalar) -> Shape<Self> {
                let spokes = [Self::X, Self::Y, -Self::X, -Self::Y];
                let corners =
                    spokes.map(|out| [-0.5, 0.5].map(|by| (out + out.perp() * by) * half));
                ConvexHull::from_points(corners.as_flattened()).unwrap().into()
            }

            fn special(random: &mut Random) -> Shape<Self> {
                Triangle::new(random.point(1.0), random.point(1.0), random.point(1.0)).into()
            }

            fn surface(facets: &[Vec<Self>]) -> Shape<Self> {
                let points: Vec<_> =
                    [facets[0][0]].into_iter().chain(facets.iter().map(|ends| ends[1])).collect();
                Polyline::new(&points).unwrap().into()
            }

            fn blocks(random: &mut Random, size: [i32; 3]) -> Vec<(&'static str, Shape<Self>)> {
                let skin = skin::<Self>(random, size);
                let clockwise: Vec<_> = skin.iter().rev().map(|ends| ends[0]).collect();
                vec![
                    ("tiles", tiles(cells::<Self>(size)).into()),
                    ("polyline", solid(Self::surface(&skin))),
                    ("polygon", Polygon::new(&clockwise).unwrap().into()),
                ]
            }
        }

        impl Space for $deep {
            fn turned(random: &mut Random, translation: Self) -> Pose<Self> {
                Pose::from_quat(
                    translation,
                    <$quat>::from_array([(); 4].map(|()| random.between(-1.0, 1.0))),
                )
            }

            fn tilted(random: &mut Random, radians: f64) -> Pose<Self> {
                Pose::from_quat(Self::ZERO, <$quat>::from_scaled_axis(random.point(radians)))
            }

            fn upright(half: Self::Scalar) -> Shape<Self> {
                Cylinder::new(-Self::Y * half, Self::Y * half, half).into()
            }

            fn special(random: &mut Random) -> Shape<Self> {
                let (end, radius) = (
                    Self::Y * random.between::<<Self as Vector>::Scalar>(0.2, 1.0),
                    random.between(0.2, 1.0),
                );
                if random.below(2) == 0 {
                    Cylinder::new(-end, end, radius).into()
                } else {
                    Cone::new(-end, end, radius).into()
                }
            }

            /// No triangle shares a vertex with another.
            fn surface(facets: &[Vec<Self>]) -> Shape<Self> {
                let triangles: Vec<_> =
                    (0..facets.len() as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect();
                TriMesh::new(&facets.concat(), &triangles).unwrap().into()
            }

            fn blocks(random: &mut Random, size: [i32; 3]) -> Vec<(&'static str, Shape<Self>)> {
                let (columns, rows) = (size[0] as usize + 1, size[2] as usize + 1);
                let heights = vec![scalar::<Self>(f64::from(size[1])); columns * rows];
                let field = HeightField::new(Self::ZERO, [1.0, 1.0], columns, &heights).unwrap();
                vec![
                    ("voxels", tiles(cells::<Self>(size)).into()),
                    ("mesh", solid(Self::surface(&skin(random, size)))),
                    ("height field", field.with_base(0.0).unwrap().into()),
                ]
            }
        }
    };
}
spaces!(Vec2, Vec3, Quat);
spaces!(DVec2, DVec3, DQuat);

/// Declares a test of `check::<V>()` for each vector type.
#[macro_export]
macro_rules! in_every_space {
    ($($check:ident),+ $(,)?) => {$(
        mod $check {
            use carom::glam::{DVec2, DVec3, Vec2, Vec3};

            #[test]
            fn in_2d() {
                super::$check::<Vec2>();
                super::$check::<DVec2>();
            }

            #[test]
            fn in_3d() {
                super::$check::<Vec3>();
                super::$check::<DVec3>();
            }
        }
    )+};
}

/// A model from the shared data, as one mesh.
pub fn model(name: &str) -> TriMesh<Vec3> {
    let path = format!("{}/../shared/data/{name}.obj", env!("CARGO_MANIFEST_DIR"));
    let options = tobj::LoadOptions { triangulate: true, ..Default::default() };
    let (objects, _) =
        tobj::load_obj(&path, &options).unwrap_or_else(|error| panic!("{path}: {error}"));
    let (mut vertices, mut indices) = (Vec::new(), Vec::new());
    for tobj::Model { mesh, .. } in objects {
        indices.extend(mesh.indices.iter().map(|index| index + vertices.len() as u32));
        vertices.extend(mesh.positions.chunks(3).map(Vec3::from_slice));
    }
    TriMesh::new(&vertices, indices.as_chunks().0).unwrap()
}
