//! Random shapes of many parts, against a loop over their convex pieces.

use crate::in_every_space;
use crate::long_runs::{rounds, seeded};
use crate::parts::scenes::*;
use crate::support::random::Random;
use carom::glam::{DVec2, DVec3};
use carom::prelude::*;
use carom::shapes::{HalfSpace, Polygon};

in_every_space!(surfaces_tiles_and_compounds_match_their_pieces);

/// A shape, and convex pieces whose union it is.
#[derive(Clone)]
struct Assembly<V: Space> {
    whole: Shape<V>,
    pieces: Vec<Shape<V>>,
    /// Whether a part's index is that of a piece.
    indexed: bool,
}

impl<V: Space> Assembly<V> {
    fn convex(shape: Shape<V>) -> Self {
        Self { whole: shape.clone(), pieces: vec![shape], indexed: true }
    }

    fn posed(&self, pose: Pose<V>) -> Self {
        let pieces = self.pieces.iter().map(|piece| posed(piece, pose)).collect();
        Self { whole: posed(&self.whole, pose), pieces, ..*self }
    }

    fn random(random: &mut Random, kind: usize) -> Self {
        match kind {
            0 => {
                let mut last: V = random.point(2.0);
                let facets: Vec<Vec<V>> = (0..1 + random.below(14))
                    .map(|_| {
                        let corners: Vec<V> = (0..V::DIM)
                            .map(|i| {
                                if i == 0 {
                                    last
                                } else {
                                    last * scalar::<V>(0.75) + lattice(random, 1)
                                }
                            })
                            .collect();
                        last = corners[1];
                        corners
                    })
                    .collect();
                let piece = |c: &Vec<V>| {
                    if V::DIM == 2 {
                        Segment::new(c[0], c[1]).into()
                    } else {
                        Triangle::new(c[0], c[1], c[2]).into()
                    }
                };
                Self {
                    whole: V::surface(&facets),
                    pieces: facets.iter().map(piece).collect(),
                    indexed: true,
                }
            }
            1 => {
                let mut tiles =
                    Tiles::new(lattice(random, 1), vector(|_| random.pick(&[0.5, 1.0, 1.5])));
                for _ in 0..1 + random.below(24) {
                    tiles.set(cell::<V>([(); 3].map(|()| random.below(4) as i32 - 2)), true);
                }
                let pieces = tiles.cells().map(|cell| tiles.cell_bounds(cell).into()).collect();
                Self { whole: tiles.into(), pieces, indexed: false }
            }
            2 => {
                let children: Vec<Self> = (0..1 + random.below(3))
                    .map(|_| {
                        let (kind, shift) =
                            (random.pick(&[0, 1, 2, 3, 3, 3, 3, 3]), lattice(random, 2));
                        Self::random(random, kind).posed(Pose::from_translation(shift))
                    })
                    .collect();
                let whole =
                    Compound::new(children.iter().map(|child| child.whole.clone())).unwrap().into();
                Self {
                    whole,
                    pieces: children.into_iter().flat_map(|child| child.pieces).collect(),
                    indexed: false,
                }
            }
            3 => {
                let aligned = random.below(2) == 0;
                Self::convex(convex(random, aligned))
            }
            _ => Self::convex(HalfSpace::new(V::ZERO, random.direction()).into()),
        }
    }

    fn somewhere(&self, random: &mut Random) -> Self {
        let (shift, scale) = (lattice(random, 2), scalar::<V>(random.pick(&[0.25, 1.0, 1.0, 3.0])));
        let pose = if random.below(2) == 0 {
            V::turned(random, shift)
        } else {
            Pose::from_translation(shift)
        };
        self.posed(pose.with_scale(scale))
    }

    fn least(&self, measure: impl Fn(&Shape<V>) -> Option<V::Scalar>) -> V::Scalar {
        self.pieces.iter().filter_map(measure).fold(V::Scalar::INFINITY, Scalar::min)
    }

    fn check_against(&self, a: &Self, motion: V) {
        let about = &|| format!("{:?} by {motion} against {:?}", a.whole, self.whole);
        let expected = self.least(|b| Some(a.least(|a| Some(distance(a, b)))));
        let touching = expected == V::Scalar::ZERO;
        assert_eq!(intersects(&a.whole, &self.whole), touching, "{}", about());
        assert_eq!(intersects(&self.whole, &a.whole), touching, "{}", about());
        assert_near(distance(&a.whole, &self.whole), expected, 1e-5, about);
        assert!(!touching || intersects(&a.whole.aabb(), &self.whole.aabb()), "{}", about());

        let found = contact(&a.whole, &self.whole);
        assert_eq!(
            found.map(|found| found.depth),
            contact(&self.whole, &a.whole).map(|found| found.depth),
            "{}",
            about()
        );
        assert_eq!(
            (found.is_some(), manifold(&a.whole, &self.whole, V::Scalar::ZERO).is_some()),
            (touching, touching)
        );
        let mut parts = Vec::new();
        contacts(&a.whole, &self.whole, V::Scalar::ZERO, |each| {
            let about = &|| format!("{each:?}: {}", about());
            assert!(
                each.depth >= V::Scalar::ZERO && each.depth <= found.unwrap().depth,
                "{}",
                about()
            );
            assert_near(each.normal.length(), V::Scalar::ONE, 1e-5, about);
            for (point, shape) in [(each.point_a, a), (each.point_b, self)] {
                assert_near(
                    distance(&Ball::new(point, V::Scalar::ZERO), &shape.whole),
                    V::Scalar::ZERO,
                    1e-3,
                    about,
                );
            }
            parts.push((each.part_a.index(), each.part_b.index()));
        });
        assert_eq!(parts.is_empty(), !touching, "{}", about());
        if a.indexed && self.indexed {
            for pair in
                (0..a.pieces.len()).flat_map(|i| (0..self.pieces.len()).map(move |j| (i, j)))
            {
                let reports = parts.iter().filter(|&&found| found == pair).count();
                assert_eq!(
                    reports,
                    usize::from(intersects(&a.pieces[pair.0], &self.pieces[pair.1])),
                    "{pair:?}: {}",
                    about()
                );
            }
        }

        if expected.to_f64() > 1e-4 {
            let apart = contact_within(&a.whole, &self.whole, V::Scalar::INFINITY).unwrap();
            assert_near(-apart.depth, expected, 1e-5, about);
            let first =
                self.least(|b| Some(a.least(|a| sweep(a, motion, b).map(|hit| hit.fraction))));
            let hit = sweep(&a.whole, motion, &self.whole)
                .map_or(V::Scalar::INFINITY, |hit| hit.fraction);
            assert_near(hit, first, 1e-4, about);
        }
    }

    fn check_ray(&self, ray: Ray<V>) {
        let about = &|| format!("{ray:?} at {:?}", self.whole);
        let (found, expected) = (
            cast_ray(&ray, &self.whole),
            self.least(|piece| cast_ray(&ray, piece).map(|hit| hit.distance)),
        );
        assert_near(found.map_or(V::Scalar::INFINITY, |hit| hit.distance), expected, 1e-5, about);
        assert_eq!(
            contains_point(&self.whole, ray.origin()),
            expected == V::Scalar::ZERO,
            "{}",
            about()
        );
        let mut hits = Vec::new();
        ray_hits(&ray, &self.whole, |hit| hits.push(hit));
        assert!(
            hits.is_sorted_by_key(|hit| hit.distance) && hits.is_empty() == found.is_none(),
            "{}",
            about()
        );
        if self.indexed {
            let each: Vec<_> = self.pieces.iter().map(|piece| cast_ray(&ray, piece)).collect();
            assert_eq!(hits.len(), each.iter().flatten().count(), "{}", about());
            for hit in hits.iter().chain(&found) {
                assert_near(hit.distance, each[hit.part.index()].unwrap().distance, 1e-5, about);
                assert!(hit.normal.dot(ray.direction()) < V::Scalar::ZERO, "{}", about());
            }
        }
    }

    fn check(&self, random: &mut Random) {
        let (shape, kind) = (
            if random.below(3) == 0 { self.clone() } else { self.somewhere(random) },
            random.pick(&[0, 1, 2, 3, 3, 3, 3, 4]),
        );
        shape.check_against(&Self::random(random, kind).somewhere(random), random.point(8.0));
        for _ in 0..3 {
            let (from, to) = (random.point(5.0), shape.whole.aabb().center() + random.point(1.0));
            shape.check_ray(if random.below(2) == 0 {
                Ray::between(from, to)
            } else {
                Ray::new(from, to - from)
            });
        }
    }
}

fn surfaces_tiles_and_compounds_match_their_pieces<V: Space>() {
    let random = &mut seeded(1);
    for round in 0..rounds(300) {
        Assembly::<V>::random(random, round % 3).check(random);
    }
}

#[test]
fn polygons_with_holes_match_their_triangles() {
    let random = &mut seeded(2);
    for _ in 0..rounds(300) {
        let mut star = |near: f64, far: f64| -> Vec<DVec2> {
            (0..12)
                .map(|i| DVec2::from_angle(f64::from(i) * 0.52) * random.between::<f64>(near, far))
                .collect()
        };
        let (hole, outline) = (star(0.3, 1.5), star(1.6, 4.0));
        let quad = |i: usize, j: usize| {
            [
                Triangle::new(hole[i], outline[i], outline[j]),
                Triangle::new(hole[i], outline[j], hole[j]),
            ]
        };
        let pieces = (0..12).flat_map(|i| quad(i, (i + 1) % 12)).map(Shape::from).collect();
        let whole = Polygon::with_holes(&outline, &[&hole]).unwrap().into();
        Assembly { whole, pieces, indexed: false }.check(random);
    }
}

#[test]
fn height_fields_match_their_prisms() {
    let random = &mut seeded(3);
    for _ in 0..rounds(150) {
        let (columns, rows) = (2 + random.below(5), 2 + random.below(3));
        let heights: Vec<f64> = (0..columns * rows).map(|_| random.between(0.0, 2.0)).collect();
        let field = HeightField::new(DVec3::splat(-2.0), [0.7, 1.1], columns, &heights).unwrap();
        let mut field = field.with_base(-1.0).unwrap();
        field.set_height(random.below(columns), random.below(rows), 4.0).unwrap();
        let prism = |Triangle { a, b, c }: Triangle<DVec3>| {
            ConvexHull::from_points(&[a, b, c, a.with_y(-3.0), b.with_y(-3.0), c.with_y(-3.0)])
                .unwrap()
                .into()
        };
        let pieces = (0..).map_while(|index| field.triangle(index)).map(prism).collect();
        Assembly { whole: field.into(), pieces, indexed: false }.check(random);
    }
}
