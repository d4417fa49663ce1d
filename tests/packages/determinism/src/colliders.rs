//! Every function of `cook`.

use crate::catalogue::{Source, Space, every_kind};
use crate::tour::Note;
use carom::cook::*;
use carom::glam::{DVec3, Vec2, Vec3};
use carom::prelude::*;
use carom::shapes::HalfSpace;

pub fn make<V: Space>(source: &mut Source, note: Note) {
    for shape in every_kind::<V>(source) {
        note(&voxelize(&shape, source.point(), source.sizes()));
    }
    let hull = ConvexHull::<V>::from_points(&source.points(200)).unwrap();
    note(&(
        simplify_hull(&hull, 8),
        split_hull(&hull, &HalfSpace::new(source.point(), source.point())),
    ));
    if V::DIM == 3 {
        let sticks =
            (0..3).map(|_| Capsule::<Vec3>::new(source.point(), source.point(), 0.2).into());
        let mesh = tessellate(&Compound::new(sticks).unwrap(), 0.05).unwrap();
        let open = TriMesh::new(mesh.vertices(), &mesh.triangles()[1..]).unwrap();
        note(&[mesh, open].map(|mesh| decompose(&mesh, &Decomposition::new().with_concavity(0.1))));
        return every_kind::<DVec3>(source).iter().for_each(|shape| note(&tessellate(shape, 0.05)));
    }
    let [a, b] = [(); 2].map(|()| fill(&[source.points::<Vec2>(20), source.points(9)]).unwrap());
    note(&[union(&a, &b), difference(&a, &b), intersection(&a, &b)]);
    note(&[offset(&a, 0.1, 0.001), offset(&a, -0.1, 0.001)]);
    for polygon in union(&a, &b) {
        let mask = voxelize(&polygon, Vec2::ZERO, Vec2::splat(0.05)).unwrap();
        note(&(triangulate(&polygon), convex_pieces(&polygon), trace(&mask, 0.06)));
    }
}
