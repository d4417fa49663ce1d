//! The library's queries behind one type, so that each test is written and compiled once.

use crate::queries::oracle::{Model, Piece};
use crate::queries::scene::{Build, Random, Recipe, Turn, narrow, widen};
use carom::glam::{DVec2, DVec3, Vec2, Vec3};
use carom::prelude::*;
use carom::{Error, Scalar, Vector};
use std::any::Any;
use std::fmt;

/// One of the four vector types.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Space {
    Vec2,
    Vec3,
    DVec2,
    DVec3,
}

impl Space {
    pub const ALL: [Self; 4] = [Self::Vec2, Self::Vec3, Self::DVec2, Self::DVec3];

    pub fn dim(self) -> usize {
        if matches!(self, Self::Vec2 | Self::DVec2) { 2 } else { 3 }
    }

    pub fn is_single(self) -> bool {
        matches!(self, Self::Vec2 | Self::Vec3)
    }

    pub fn round(self, number: f64) -> f64 {
        if self.is_single() { number as f32 as f64 } else { number }
    }

    pub fn round_vector(self, vector: DVec3) -> DVec3 {
        vector.map(|number| self.round(number))
    }

    /// The error that counts as rounding, as a share of the largest coordinate. In `f64` the oracle
    /// and the library's working have no digits to spare, so it is more units of the last place.
    pub fn rounding(self) -> f64 {
        if self.is_single() { 8.0 * f32::EPSILON as f64 } else { 1024.0 * f64::EPSILON }
    }
}

/// A shape, both as the library and as the oracle have it. It dereferences to the queries.
pub struct Subject {
    pub space: Space,
    pub recipe: Recipe,
    pub model: Model,
    shape: Box<dyn Queries>,
}

impl Subject {
    pub fn new(space: Space, recipe: &Recipe) -> Self {
        Self::try_new(space, recipe).unwrap_or_else(|error| panic!("{recipe:?}: {error}"))
    }

    pub fn try_new(space: Space, recipe: &Recipe) -> Result<Self, Error> {
        let recipe = recipe.map(space.dim(), |_, number| space.round(number));
        let shape: Box<dyn Queries> = match space {
            Space::Vec2 => Box::new(recipe.build::<Vec2>()?),
            Space::Vec3 => Box::new(recipe.build::<Vec3>()?),
            Space::DVec2 => Box::new(recipe.build::<DVec2>()?),
            Space::DVec3 => Box::new(recipe.build::<DVec3>()?),
        };
        Ok(Self { space, model: recipe.model(space.dim()), recipe, shape })
    }

    pub fn moved(&self, shift: DVec3) -> Self {
        Self::new(self.space, &self.recipe.moved(self.space.dim(), shift))
    }

    /// A point of the shape, often on its boundary.
    pub fn any_point(&self, random: &mut Random) -> DVec3 {
        match &self.model.pieces[random.below(self.model.pieces.len())] {
            Piece::Hull(hull) => {
                let ways = [(); 3].map(|()| random.direction());
                let [a, b, c] = ways.map(|way| hull.core_support(way) + way * hull.radius);
                let on_chord = a + (b - a) * random.pick(&[0.0, 0.5]);
                on_chord + (c - on_chord) * random.pick(&[0.0, 0.25, 0.5])
            }
            Piece::HalfSpace { point, .. } => *point,
        }
    }

    pub fn scaled(&self, factor: f64) -> Self {
        Self::new(self.space, &self.recipe.scaled(self.space.dim(), factor))
    }
}

impl std::ops::Deref for Subject {
    type Target = dyn Queries;

    fn deref(&self) -> &Self::Target {
        &*self.shape
    }
}

impl fmt::Debug for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.recipe.fmt(f)
    }
}

/// A contact, or one point of a manifold.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Touch {
    pub normal: DVec3,
    pub depth: f64,
    pub point_a: DVec3,
    pub point_b: DVec3,
    /// A manifold point's id.
    pub id: u64,
}

/// A ray's hit, a sweep's hit or a point on a surface.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Hit {
    /// The distance; for a sweep, the fraction.
    pub at: f64,
    pub point: DVec3,
    pub normal: DVec3,
}

#[derive(Debug, Clone, Copy)]
pub struct Beam {
    pub origin: DVec3,
    pub direction: DVec3,
    pub reach: f64,
    pub finds_exits: bool,
}

impl Beam {
    pub fn new(origin: DVec3, direction: DVec3) -> Self {
        Self { origin, direction, reach: f64::INFINITY, finds_exits: false }
    }

    fn ray<V: Build>(self) -> Ray<V> {
        let ray = Ray::<V>::new(narrow(self.origin), narrow(self.direction));
        let ray = ray.with_max_distance(V::Scalar::from_f64(self.reach));
        if self.finds_exits { ray.finding_exits() } else { ray }
    }
}

/// A `ManifoldCache` of whichever space first uses it.
#[derive(Default)]
pub struct Cache(Option<Box<dyn Any>>);

pub trait Queries: Any {
    fn validate(&self) -> Result<(), Error>;
    fn aabb(&self) -> [DVec3; 2];
    fn bounding_ball(&self) -> (DVec3, f64);
    fn intersects(&self, b: &Subject) -> bool;
    fn distance(&self, b: &Subject) -> f64;
    fn contact(&self, b: &Subject) -> Option<Touch>;
    fn contact_within(&self, b: &Subject, margin: f64) -> Option<Touch>;
    fn contacts(&self, b: &Subject, margin: f64) -> Vec<Touch>;
    fn manifold(&self, b: &Subject, margin: f64) -> Option<Vec<Touch>>;
    fn manifolds(&self, b: &Subject, margin: f64) -> Vec<Vec<Touch>>;
    fn cached_manifolds(&self, b: &Subject, margin: f64, cache: &mut Cache) -> Vec<Vec<Touch>>;
    fn contains(&self, inner: &Subject) -> bool;
    fn contains_point(&self, point: DVec3) -> bool;
    fn closest_point(&self, point: DVec3) -> DVec3;
    fn closest_surface(&self, point: DVec3) -> Hit;
    fn cast_ray(&self, beam: Beam) -> Option<Hit>;
    fn ray_intersects(&self, beam: Beam) -> bool;
    fn ray_hits(&self, beam: Beam) -> Vec<Hit>;
    fn sweep(&self, motion: DVec3, b: &Subject) -> Option<Hit>;
    /// The shape's origin goes along `path`, while it makes `turn`.
    fn sweep_posed(&self, path: [DVec3; 2], turn: Turn, b: &Subject) -> Option<Hit>;
}

fn shape_of<V: Vector>(subject: &Subject) -> &Shape<V> {
    (&*subject.shape as &dyn Any).downcast_ref().expect("both shapes are in one space")
}

fn touch<V: Vector>(normal: V, depth: V::Scalar, [a, b]: [V; 2], id: u64) -> Touch {
    Touch { normal: widen(normal), depth: depth.to_f64(), point_a: widen(a), point_b: widen(b), id }
}

fn from_contact<V: Vector>(contact: Contact<V>) -> Touch {
    touch(contact.normal, contact.depth, [contact.point_a, contact.point_b], 0)
}

fn from_manifold<V: Vector>(manifold: Manifold<V>) -> Vec<Touch> {
    let points = manifold.points().iter();
    points.map(|p| touch(manifold.normal, p.depth, [p.point_a, p.point_b], p.id.into())).collect()
}

fn hit<V: Vector>(at: V::Scalar, point: V, normal: V) -> Hit {
    Hit { at: at.to_f64(), point: widen(point), normal: widen(normal) }
}

impl<V: Build> Queries for Shape<V> {
    fn validate(&self) -> Result<(), Error> {
        Geometry::validate(self)
    }

    fn aabb(&self) -> [DVec3; 2] {
        let bounds = Geometry::aabb(self);
        [bounds.min, bounds.max].map(widen)
    }

    fn bounding_ball(&self) -> (DVec3, f64) {
        let ball = Geometry::bounding_ball(self);
        (widen(ball.center), ball.radius.to_f64())
    }

    fn intersects(&self, b: &Subject) -> bool {
        intersects(self, shape_of(b))
    }

    fn distance(&self, b: &Subject) -> f64 {
        distance(self, shape_of(b)).to_f64()
    }

    fn contact(&self, b: &Subject) -> Option<Touch> {
        contact(self, shape_of(b)).map(from_contact)
    }

    fn contact_within(&self, b: &Subject, margin: f64) -> Option<Touch> {
        contact_within(self, shape_of(b), V::Scalar::from_f64(margin)).map(from_contact)
    }

    fn contacts(&self, b: &Subject, margin: f64) -> Vec<Touch> {
        let mut all = Vec::new();
        contacts(self, shape_of(b), V::Scalar::from_f64(margin), |one| all.push(from_contact(one)));
        all
    }

    fn manifold(&self, b: &Subject, margin: f64) -> Option<Vec<Touch>> {
        manifold(self, shape_of(b), V::Scalar::from_f64(margin)).map(from_manifold)
    }

    fn manifolds(&self, b: &Subject, margin: f64) -> Vec<Vec<Touch>> {
        let mut all = Vec::new();
        manifolds(self, shape_of(b), V::Scalar::from_f64(margin), |one| {
            all.push(from_manifold(one))
        });
        all
    }

    fn cached_manifolds(&self, b: &Subject, margin: f64, cache: &mut Cache) -> Vec<Vec<Touch>> {
        let cache = cache.0.get_or_insert_with(|| Box::new(ManifoldCache::<V>::new()));
        let cache: &mut ManifoldCache<V> =
            cache.downcast_mut().expect("a cache stays in one space");
        cache
            .update(self, shape_of(b), V::Scalar::from_f64(margin))
            .iter()
            .copied()
            .map(from_manifold)
            .collect()
    }

    fn contains(&self, inner: &Subject) -> bool {
        contains(self, shape_of(inner))
    }

    fn contains_point(&self, point: DVec3) -> bool {
        contains_point(self, narrow(point))
    }

    fn closest_point(&self, point: DVec3) -> DVec3 {
        widen(closest_point(self, narrow(point)))
    }

    fn closest_surface(&self, point: DVec3) -> Hit {
        let surface = closest_surface(self, narrow(point));
        hit(surface.distance, surface.point, surface.normal)
    }

    fn cast_ray(&self, beam: Beam) -> Option<Hit> {
        cast_ray(&beam.ray(), self).map(|found| hit(found.distance, found.point, found.normal))
    }

    fn ray_intersects(&self, beam: Beam) -> bool {
        ray_intersects(&beam.ray(), self)
    }

    fn ray_hits(&self, beam: Beam) -> Vec<Hit> {
        let mut all = Vec::new();
        ray_hits(&beam.ray(), self, |found| {
            all.push(hit(found.distance, found.point, found.normal))
        });
        all
    }

    fn sweep(&self, motion: DVec3, b: &Subject) -> Option<Hit> {
        let found = sweep(self, narrow(motion), shape_of(b))?;
        Some(hit(found.fraction, found.point, found.normal))
    }

    fn sweep_posed(&self, [from, to]: [DVec3; 2], turn: Turn, b: &Subject) -> Option<Hit> {
        let (from, to) = (Pose::from_translation(narrow(from)), V::pose(narrow(to), turn));
        let found = sweep_posed(self, from, to, shape_of(b))?;
        Some(hit(found.fraction, found.point, found.normal))
    }
}
