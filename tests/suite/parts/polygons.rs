//! Which outlines and holes make a polygon, against a test of every pair of edges, in integers.

use crate::long_runs::{rounds, seeded};
use crate::support::random::Random;
use carom::Error;
use carom::glam::{IVec2, Vec2};
use carom::shapes::Polygon;

/// An edge that has a length, with the start of the one before it.
#[derive(Clone, Copy)]
struct Edge {
    before: IVec2,
    from: IVec2,
    to: IVec2,
    index: usize,
    ring: usize,
    /// Whether its ring is only this edge, there and back.
    is_slit: bool,
}

fn edges_of(rings: &[Vec<IVec2>]) -> Vec<Edge> {
    let (mut edges, mut start) = (Vec::new(), 0);
    for (ring, points) in rings.iter().enumerate() {
        let after = |i: usize| points[(i + 1) % points.len()];
        let long: Vec<_> = (0..points.len()).filter(|&i| points[i] != after(i)).collect();
        for (place, &i) in long.iter().enumerate() {
            let before = points[long[(place + long.len() - 1) % long.len()]];
            let (index, is_slit) = (start + i, long.len() == 2);
            edges.push(Edge { before, from: points[i], to: after(i), index, ring, is_slit });
        }
        start += points.len();
    }
    edges
}

impl Edge {
    fn side(&self, point: IVec2) -> i32 {
        (self.to - self.from).perp_dot(point - self.from).signum()
    }

    fn holds(&self, point: IVec2) -> bool {
        self.side(point) == 0 && (self.from - point).dot(self.to - point) <= 0
    }

    fn overlaps(&self, other: &Self) -> bool {
        let along = |point: IVec2| (point - self.from).dot(self.to - self.from);
        let (p, q) = (along(other.from), along(other.to));
        let is_in_line = self.side(other.from) == 0 && self.side(other.to) == 0;
        let is_own_slit = self.is_slit && self.ring == other.ring;
        is_in_line && !is_own_slit && p.max(q) > 0 && p.min(q) < along(self.to)
    }

    /// Whether they cross within both, or `other`'s ring crosses this one's where `other` starts.
    fn crosses(&self, other: &Self) -> bool {
        let at = other.from;
        if !self.holds(at) || at == self.to {
            let splits = |a: &Self, b: &Self| a.side(b.from) * a.side(b.to) < 0;
            return splits(self, other) && splits(other, self);
        }
        let angle = |point: IVec2| (point - at).as_dvec2().to_angle();
        let [p, q] = [if at == self.from { self.before } else { self.from }, self.to].map(angle);
        let is_between = |point| p.min(q) < angle(point) && angle(point) < p.max(q);
        is_between(other.before) != is_between(other.to)
    }
}

/// The first hole that is misplaced, and whether it is within the outline.
fn misplaced(rings: &[Vec<IVec2>], edges: &[Edge]) -> Option<(usize, bool)> {
    (1..rings.len()).find_map(|hole| {
        let others = || edges.iter().filter(|edge| edge.ring != hole);
        let own = edges.iter().filter(|edge| edge.ring == hole);
        let along = own.map(|edge| edge.from + (edge.to - edge.from) / FINE);
        let is_clear = |&point: &IVec2| !others().any(|edge| edge.holds(point));
        let point = along.chain([rings[hole][0]]).find(is_clear)?;
        let is_ahead = |edge: &&Edge| {
            let rises = edge.to.y > point.y;
            rises != (edge.from.y > point.y) && rises == (edge.side(point) > 0)
        };
        let is_in = |ring| others().filter(is_ahead).filter(|e| e.ring == ring).count() % 2 == 1;
        (!is_in(0) || (1..rings.len()).any(is_in)).then(|| (hole - 1, is_in(0)))
    })
}

/// The lattice's step. So small a part of an edge holds no other point of it.
const FINE: i32 = 64;

fn random_rings(random: &mut Random) -> Vec<Vec<IVec2>> {
    let size = random.pick(&[3, 4, 7]);
    let point =
        |random: &mut Random, size| IVec2::from([(); 2].map(|()| random.below(size) as i32));
    let mut rings = Vec::new();
    if random.below(2) == 0 {
        let square = [[0, 0], [1, 0], [1, 1], [0, 1]];
        rings.push(square.map(|corner| IVec2::from(corner) * size as i32).to_vec());
    } else {
        rings.push((0..3 + random.below(6)).map(|_| point(random, size)).collect());
    }
    for _ in 0..random.below(4) {
        let (low, size) = (point(random, size), random.pick(&[1, 2, 2, 3, 5]));
        rings.push((0..3 + random.below(2)).map(|_| low + point(random, size)).collect());
    }
    if random.below(8) == 0 {
        let end = size as i32 - 1;
        rings.push([[1, 1], [1, end], [end, end], [end, 1]].map(IVec2::from).to_vec());
    }
    rings.iter_mut().flatten().for_each(|point| *point *= FINE);
    rings
}

#[test]
fn a_polygon_is_refused_exactly_when_edges_cross_or_a_hole_is_misplaced() {
    let (random, mut seen) = (&mut seeded(1), [0; 4]);
    for _ in 0..rounds(30_000) {
        let rings = random_rings(random);
        let edges = edges_of(&rings);
        let clash = |a: &Edge, b: &Edge| a.index != b.index && (a.overlaps(b) || a.crosses(b));
        let is_line = rings.len() == 1 && edges.iter().all(|edge| edge.side(edge.before) == 0);
        let is_crossed = !is_line && edges.iter().any(|a| edges.iter().any(|b| clash(a, b)));
        let points = |ring: &Vec<IVec2>| ring.iter().map(|point| point.as_vec2()).collect();
        let given: Vec<Vec<Vec2>> = rings.iter().map(points).collect();
        let found = Polygon::with_holes(&given[0], &given[1..]).err();
        let (kind, is_right) = match found {
            None => (0, !is_crossed && misplaced(&rings, &edges).is_none()),
            Some(Error::SelfCrossing { edges: named, .. }) => {
                let [a, b] = named.map(|index| edges.iter().find(|edge| edge.index == index));
                (1, is_crossed && a.zip(b).is_some_and(|(a, b)| clash(a, b) || clash(b, a)))
            }
            Some(Error::Malformed { reason, index, .. }) => {
                let fault = index.map(|hole| (hole, reason.ends_with("another hole")));
                let kind = 2 + usize::from(reason.ends_with("another hole"));
                (kind, !is_crossed && fault == misplaced(&rings, &edges))
            }
            Some(_) => (0, false),
        };
        assert!(is_right, "{found:?} for {given:?}");
        seen[kind] += 1;
    }
    assert!(seen.iter().all(|&count| count > 20), "{seen:?}");
}
