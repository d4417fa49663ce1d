//! Queries on pairs and meshes, through `Shape`.

use super::NAME;
use super::convert::{Space, placed, ray, shape};
use carom::glam::{Vec2, Vec3};
use carom::prelude::*;
use harness::{Contestant, keep, tally};
use scenes::MARGIN;
use scenes::pairs::{POOL, Pair, Pairs, Query};
use scenes::staging::Referee;

/// A scene's pools, as carom's shapes.
struct Pools<V: Space> {
    scene: Pairs,
    local: [Vec<Shape<V>>; 2],
}

impl<V: Space> Pools<V> {
    fn new(scene: &Pairs) -> Self {
        Self { scene: scene.clone(), local: scene.convert_pools(shape) }
    }

    fn shape(&self, pair: &Pair, side: usize) -> Shape<V> {
        let index = pair.index[side];
        placed(&self.scene.pools[side][index], &self.local[side][index], pair.place[side])
    }

    /// What `first` makes of each pair, and its second shape.
    fn cases<T>(&self, first: impl Fn(&Pair) -> T) -> Vec<(T, Shape<V>)> {
        self.scene.pairs.iter().map(|pair| (first(pair), self.shape(pair, 1))).collect()
    }

    fn contestant(&self, name: &str, query: Query) -> Contestant<'static> {
        let pairs = || self.cases(|pair| self.shape(pair, 0));
        match query {
            Query::Intersects => {
                Contestant::each(name, pairs(), |(a, b)| intersects(a, b).then_some(0.0))
            }
            Query::Contact => {
                Contestant::each(name, pairs(), |(a, b)| Some(keep(contact(a, b))?.depth))
            }
            Query::Manifold => {
                Contestant::each(name, pairs(), |(a, b)| depth(manifold(a, b, MARGIN).as_slice()))
            }
            Query::Manifolds => Contestant::each(name, pairs(), |(a, b)| {
                let mut deepest = f32::MIN;
                manifolds(a, b, MARGIN, |found| deepest = deepest.max(manifold_depth(&found)));
                (deepest > f32::MIN).then_some(deepest)
            }),
            Query::CachedManifolds => {
                let (pairs, mut caches) = (pairs(), vec![ManifoldCache::default(); POOL]);
                Contestant::new(name, move || {
                    tally(pairs.iter().enumerate(), |(index, (a, b))| {
                        depth(caches[index % POOL].update(a, b, MARGIN))
                    })
                })
            }
            Query::Distance => Contestant::each(name, pairs(), |(a, b)| Some(distance(a, b))),
            Query::Sweep => {
                let cases = self.cases(|pair| (self.shape(pair, 0), V::from_scene(pair.motion)));
                Contestant::each(name, cases, |((a, motion), b)| {
                    Some(keep(sweep(a, *motion, b))?.fraction)
                })
            }
            Query::CastRay => {
                Contestant::each(name, self.cases(|pair| ray(&pair.ray())), |(ray, shape)| {
                    first_hit(ray, shape)
                })
            }
            Query::ClosestPoint => {
                let cases = self.cases(|pair| V::from_scene(pair.place[0].at));
                Contestant::each(name, cases, |(point, shape)| {
                    Some(closest_point(shape, *point).distance(*point))
                })
            }
        }
    }
}

impl<V: Space> Referee for Pools<V> {
    fn overlaps(&self, pair: &Pair) -> bool {
        intersects(&self.shape(pair, 0), &self.shape(pair, 1))
    }

    fn sweep(&self, pair: &Pair) -> Option<(f32, Vec3)> {
        let hit = sweep(&self.shape(pair, 0), V::from_scene(pair.motion), &self.shape(pair, 1))?;
        Some((hit.fraction, hit.normal.to_scene()))
    }
}

pub fn referee(scene: &Pairs) -> Box<dyn Referee> {
    if scene.dim == 2 {
        Box::new(Pools::<Vec2>::new(scene))
    } else {
        Box::new(Pools::<Vec3>::new(scene))
    }
}

pub fn pair_query(query: Query, scene: &Pairs) -> Contestant<'static> {
    match scene.dim {
        2 => Pools::<Vec2>::new(scene).contestant(NAME, query),
        _ => Pools::<Vec3>::new(scene).contestant(NAME, query),
    }
}

/// A query on meshes that are `Scaled` to their size, and the same on plain ones.
pub fn scaled_query(query: Query, scene: &Pairs) -> [Contestant<'static>; 2] {
    let (factors, mut pools) = (Vec3::new(1.7, -0.6, 2.5), Pools::<Vec3>::new(scene));
    let copy = pools.contestant("carom's copy", query);
    let mesh = pools.local[1][0]
        .as_tri_mesh_mut()
        .expect("a mesh")
        .scaled(factors.recip())
        .expect("valid factors");
    pools.local[1].fill(Scaled::new(mesh, factors).into());
    [pools.contestant(NAME, query), copy]
}

/// The depth of the deepest point of any manifold.
pub fn depth<V: Space>(found: &[Manifold<V>]) -> Option<f32> {
    found.iter().map(manifold_depth).reduce(f32::max)
}

fn manifold_depth<V: Space>(manifold: &Manifold<V>) -> f32 {
    keep(manifold).points().iter().fold(f32::MIN, |deepest, point| deepest.max(point.depth))
}

fn first_hit<V: Space>(ray: &Ray<V>, shape: &Shape<V>) -> Option<f32> {
    Some(keep(cast_ray(ray, shape))?.distance)
}

/// The ways to ask about a ray and a mesh.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum RayQuery {
    FirstHit,
    #[cfg_attr(not(feature = "embree"), expect(dead_code, reason = "only Embree is raced on it"))]
    AnyHit,
    /// `intersects`, with the ray as a `Segment`.
    Segment,
}

pub fn ray_query<'a>(
    query: RayQuery,
    mesh: &'a Shape<Vec3>,
    input: &[scenes::rays::Ray],
) -> Contestant<'a> {
    let rays = || input.iter().map(ray).collect();
    match query {
        RayQuery::FirstHit => Contestant::each(NAME, rays(), |ray| first_hit(ray, mesh)),
        RayQuery::AnyHit => {
            Contestant::each(NAME, rays(), |ray| ray_intersects(ray, mesh).then_some(0.0))
        }
        RayQuery::Segment => {
            let segments =
                input.iter().map(|ray| Shape::from(Segment::new(ray.origin, ray.end()))).collect();
            Contestant::each(NAME, segments, |segment| intersects(segment, mesh).then_some(0.0))
        }
    }
}

pub fn build_hulls(clouds: &[Vec<Vec3>]) -> Contestant<'static> {
    Contestant::each(NAME, clouds.to_vec(), |points| {
        Some(ConvexHull::from_points(points).ok()?.points().len() as f32)
    })
}
