//! A polygon as triangles, and as few convex pieces.

use super::lattice::{reach_of, rings_of};
use crate::Error;
use crate::math::{Vector2, sort_by};
use crate::shapes::{Compound, ConvexHull, Polygon, Shape, Triangle, orient2d};
use alloc::{vec, vec::Vec};
use spade::handles::FixedDirectedEdgeHandle;
use spade::{ConstrainedDelaunayTriangulation, HasPosition, Point2, Triangulation};

/// Coordinates are scaled to about two to this power, which is well within what the triangulation takes.
const SCALED_EXPONENT: i32 = 128;

#[derive(Clone, Copy)]
struct Corner<V> {
    point: V,
    scaled: Point2<f64>,
}

impl<V> HasPosition for Corner<V> {
    type Scalar = f64;

    fn position(&self) -> Point2<f64> {
        self.scaled
    }
}

/// The constrained Delaunay triangulation of a polygon's corners.
struct Triangles<V> {
    all: ConstrainedDelaunayTriangulation<Corner<V>>,
    /// For each face.
    is_inside: Vec<bool>,
}

impl<V: Vector2> Triangles<V> {
    fn new(polygon: &Polygon<V>) -> Self {
        let shift = SCALED_EXPONENT - libm::frexp(reach_of(rings_of(polygon))).1;
        let corner = |&point: &V| {
            let [x, y] = point.widen().to_array().map(|number| libm::scalbn(number, shift));
            Corner { point, scaled: spade::mitigate_underflow(Point2::new(x, y)) }
        };
        let (mut corners, mut edges) = (Vec::new(), Vec::new());
        for ring in rings_of(polygon) {
            let ends = (0..ring.len()).map(|from| [from, (from + 1) % ring.len()]);
            edges.extend(
                ends.filter(|&[from, to]| ring[from] != ring[to])
                    .map(|ends| ends.map(|end| corners.len() + end)),
            );
            corners.extend(ring.iter().map(corner));
        }
        let all = ConstrainedDelaunayTriangulation::try_bulk_load_cdt(corners, edges, drop)
            .unwrap_or_default();

        // Each of the polygon's edges leads in or out.
        let mut sides = vec![None; all.num_all_faces()];
        let mut waiting = Vec::from_iter(all.convex_hull().map(|edge| (edge, false)));
        while let Some((edge, was_inside)) = waiting.pop() {
            if let Some(face) = edge.rev().face().as_inner()
                && sides[face.index()].is_none()
            {
                let is_inside = was_inside != edge.is_constraint_edge();
                sides[face.index()] = Some(is_inside);
                waiting.extend(face.adjacent_edges().map(|edge| (edge, is_inside)));
            }
        }
        Self { is_inside: sides.iter().map(|&side| side == Some(true)).collect(), all }
    }
}

/// Anticlockwise triangles that fill a polygon exactly, with no new corners. They are as far from slivers as its edges
/// allow. A polygon with no area has none.
///
/// ```
/// use carom::{cook, glam::vec2, shapes::Polygon};
///
/// let arrow = Polygon::new(&[vec2(0.0, 1.0), vec2(2.0, 0.0), vec2(0.0, 4.0), vec2(-2.0, 0.0)])?;
/// assert_eq!(cook::triangulate(&arrow).len(), 2);
/// # Ok::<(), carom::Error>(())
/// ```
pub fn triangulate<V: Vector2>(polygon: &Polygon<V>) -> Vec<Triangle<V>> {
    let Triangles { all, is_inside } = Triangles::new(polygon);
    let faces = all.inner_faces().filter(|face| is_inside[face.index()]);
    faces
        .map(|face| face.vertices().map(|corner| corner.data().point))
        .map(|[a, b, c]| Triangle::new(a, b, c))
        .collect()
}

/// A polygon as a compound of [`ConvexHull`]s that fill it exactly, and do not overlap.
///
/// Triangles are joined for as long as they stay convex (Hertel and Mehlhorn, 1983), so there are at most two more
/// pieces for each concave corner.
///
/// ```
/// use carom::{cook, glam::vec2, shapes::Polygon};
///
/// let corners = [(0, 0), (2, 0), (2, 1), (1, 1), (1, 2), (0, 2)].map(|(x, y)| vec2(x as f32, y as f32));
/// let pieces = cook::convex_pieces(&Polygon::new(&corners)?)?;
/// assert_eq!((pieces.children().len(), pieces.measure()), (2, 3.0));
/// # Ok::<(), carom::Error>(())
/// ```
///
/// # Errors
/// If there would be more than [`Compound::MAX_SHAPES`].
pub fn convex_pieces<V: Vector2>(polygon: &Polygon<V>) -> Result<Compound<V>, Error> {
    let Triangles { all, is_inside } = Triangles::new(polygon);
    let start = |edge: FixedDirectedEdgeHandle| *all.directed_edge(edge).from().data();
    let is_convex = |edges: [FixedDirectedEdgeHandle; 3]| {
        orient2d(edges.map(|edge| start(edge).scaled).map(|it| glam::dvec3(it.x, it.y, 0.0)), 2)
            >= 0.0
    };
    // For each edge of a piece, the one before it and the one after.
    let mut links = vec![None; all.num_directed_edges()];
    for edge in all.directed_edges().filter(|edge| is_inside[edge.face().index()]) {
        links[edge.index()] = Some([edge.prev().fix(), edge.next().fix()]);
    }
    let mut diagonals =
        Vec::from_iter(all.undirected_edges().filter(|edge| !edge.is_constraint_edge()));
    sort_by(&mut diagonals, |a, b| {
        b.length_2().total_cmp(&a.length_2()).then(a.index().cmp(&b.index()))
    });
    for there in diagonals.iter().map(|edge| edge.as_directed().fix()) {
        let back = there.rev();
        if let (Some([before_there, after_there]), Some([before_back, after_back])) =
            (links[there.index()], links[back.index()])
            && is_convex([before_there, there, after_back.rev()])
            && is_convex([before_back, back, after_there.rev()])
        {
            for (first, second) in [(before_there, after_back), (before_back, after_there)] {
                links[first.index()].iter_mut().for_each(|link| link[1] = second);
                links[second.index()].iter_mut().for_each(|link| link[0] = first);
            }
            (links[there.index()], links[back.index()]) = (None, None);
        }
    }
    let mut pieces = Vec::new();
    for mut edge in all.fixed_directed_edges() {
        let mut corners = Vec::new();
        while let Some([_, after]) = links[edge.index()].take() {
            corners.push(start(edge).point);
            edge = after;
        }
        if !corners.is_empty() {
            pieces.push(Shape::from(ConvexHull::from_points(&corners)?));
        }
    }
    if pieces.is_empty() {
        pieces.push(ConvexHull::from_points(polygon.exterior())?.into());
    }
    Compound::new(pieces)
}
