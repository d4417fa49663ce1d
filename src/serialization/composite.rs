//! The composites, as what they were built from. Their trees are built afresh.

use super::numbers::{Cell, Point, Points};
use super::record::{record, valid};
use crate::math::only_in;
use crate::shapes::{Polygon, Polyline, Tiles, TriMesh};
use alloc::{borrow::Cow, vec::Vec};

record!(TriMesh as "TriMesh", |mesh| {
    vertices: Points<'a, V> = Points(mesh.vertices().into()),
    triangles: Cow<'a, [[u32; 3]]> = mesh.triangles().into(),
    #[serde(default)]
    solid: bool = mesh.is_solid(),
} => {
    only_in::<V>(3)?;
    let mesh = TriMesh::build(&vertices.0, &triangles)?;
    if solid { mesh.into_solid() } else { Ok(mesh) }
});

record!(Polyline as "Polyline", |line| {
    points: Points<'a, V> = Points(line.points().into()),
    #[serde(default)]
    closed: bool = line.is_closed(),
    #[serde(default)]
    solid: bool = line.is_solid(),
} => {
    only_in::<V>(2)?;
    let edges = points.0.len().saturating_sub(usize::from(!closed));
    let line = Polyline::with_edges(&points.0, edges)?;
    if solid { line.into_solid() } else { Ok(line) }
});

record!(Polygon as "Polygon", |polygon| {
    exterior: Points<'a, V> = Points(polygon.exterior().into()),
    #[serde(default)]
    holes: Vec<Points<'a, V>> = polygon.holes().map(|hole| Points(hole.into())).collect(),
} => {
    only_in::<V>(2)?;
    Polygon::build(&exterior.0, &holes.into_iter().map(|hole| hole.0).collect::<Vec<_>>())
});

record!(Tiles as "Tiles", |tiles| {
    origin: Point<V> = Point(tiles.origin()),
    cell_size: Point<V> = Point(tiles.cell_size()),
    cells: Vec<Cell<V>> = tiles.cells().map(Cell).collect(),
} => {
    let mut tiles = Tiles::new(origin.0, cell_size.0);
    cells.into_iter().for_each(|cell| tiles.set(cell.0, true));
    valid(tiles)
});
