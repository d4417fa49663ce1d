//! `move_and_bounce` and its result.

use super::MoveHit;
use super::collide_and_slide::{Path, Response};
use super::hit::Hits;
use super::mover::{CastHit, Mover};
use crate::math::planes::{PlaneConstraint, solve_planes};
use crate::math::tolerance::{REST_SPEED, SLIDING_SINE};
use crate::math::{Scalar, Vector, Wide, max};
use crate::queries::bounce;
use crate::shapes::Geometry;
use crate::shapes::ShapeView;
use crate::world::kernels;
use crate::world::search::FilteredScene;
use crate::world::{CollisionWorld, KeyFilter};
use core::hash::Hash;

/// The most bounces in one call. The rest of the time is then spent sliding.
const MAX_BOUNCES: usize = 4096;

/// So many bounces in a row without moving mean that the shape is pinched. Leaving a wedge takes
/// 180° divided by its angle.
const MAX_IN_PLACE: usize = 128;

/// The surfaces that pinch a shape are those of its last so many bounces,
const MAX_PINCHING: usize = 6;
/// and they may curve by up to 45°.
const SAME_WALL_COSINE: f64 = core::f64::consts::FRAC_1_SQRT_2;

/// A restitution above 1 adds no speed beyond this, which leaves `f32` room for the translation.
const MAX_SPEED: f64 = 1e30;

/// The result of [`CollisionWorld::move_and_bounce`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Bounced<V: Vector> {
    /// What to add to the shape's position.
    pub translation: V,
    /// Its velocity afterwards.
    pub velocity: V,
    /// How many times it bounced.
    pub bounces: u32,
    /// Whether it started in something, with no short way out.
    pub crushed: bool,
    hits: Hits<MoveHit<V>>,
}

impl<V: Vector> Bounced<V> {
    /// The surface of each bounce, in order.
    pub fn hits(&self) -> &[MoveHit<V>] {
        &self.hits
    }
}

impl<V: Vector, K: Copy + Eq + Hash> CollisionWorld<V, K> {
    /// Where a shape gets to in the time `dt`, bouncing off all that it meets, at any speed.
    ///
    /// `restitution` is the share of the approach speed that a bounce keeps: 1 mirrors, 0 slides.
    /// If the shape starts in something, it is pushed out first. The world does not change, and its
    /// shapes are taken to be still. If the shape is in the world too, exclude it with the filter.
    ///
    /// A shape that is pinched slides along what pinches it. After 4,096 bounces it slides for the rest of the time. A
    /// velocity that is not finite counts as zero, as does a `dt` that is that or negative.
    ///
    /// ```
    /// use carom::{glam::Vec2, prelude::*};
    ///
    /// let mut world = CollisionWorld::new();
    /// world.insert_static(0, Segment::new(Vec2::new(4.0, -9.0), Vec2::new(4.0, 9.0)))?;
    ///
    /// let ball = Ball::new(Vec2::ZERO, 1.0);
    /// let after = world.move_and_bounce(&ball, Vec2::X * 10.0, 0.5, 1.0, Filter::all());
    /// assert_eq!((after.bounces, after.velocity), (1, Vec2::X * -10.0));
    /// assert!(after.translation.abs_diff_eq(Vec2::X, 1e-4));
    /// # Ok::<(), carom::Error>(())
    /// ```
    #[must_use = "nothing moves until the translation is applied"]
    pub fn move_and_bounce(
        &self,
        shape: &impl Geometry<V>,
        velocity: V,
        dt: V::Scalar,
        restitution: V::Scalar,
        filter: impl KeyFilter<K>,
    ) -> Bounced<V> {
        let respond = Respond::Restitution(restitution);
        self.filtered(&filter, |scene| {
            kernels::move_and_bounce(scene, &shape.view(), velocity, dt, respond)
        })
    }

    /// Like [`move_and_bounce`](Self::move_and_bounce), but you decide what each hit does.
    ///
    /// `respond` gets the key, the hit and the velocity before it, and returns the velocity after. Any of that which
    /// still points into the surface is slid off. With `None`, the mover passes all of that shape for the rest of the
    /// call, and it is no bounce.
    ///
    /// It is also called first for each shape that the mover starts in, such as a paddle that has run into a ball. That
    /// is no bounce either.
    ///
    /// ```
    /// use carom::{glam::{Vec2, vec2}, prelude::*};
    ///
    /// let mut world = CollisionWorld::new();
    /// world.insert_static("glass", Aabb::new(vec2(2.0, -9.0), vec2(2.1, 9.0)))?;
    /// world.insert_static("bumper", Aabb::new(vec2(5.0, -9.0), vec2(6.0, 9.0)))?;
    ///
    /// let mut broken = Vec::new();
    /// let respond = |key, hit: &MoveHit<Vec2>, velocity| match key {
    ///     "bumper" => Some(bounce(velocity, hit.normal, 2.0)),
    ///     _ => {
    ///         broken.push(key);
    ///         None
    ///     }
    /// };
    /// let ball = Ball::new(Vec2::ZERO, 1.0);
    /// let after = world.move_and_bounce_with(&ball, Vec2::X * 4.0, 2.0, Filter::all(), respond);
    /// assert_eq!((after.velocity, after.bounces, broken), (Vec2::X * -8.0, 1, vec!["glass"]));
    /// # Ok::<(), carom::Error>(())
    /// ```
    #[must_use = "nothing moves until the translation is applied"]
    pub fn move_and_bounce_with(
        &self,
        shape: &impl Geometry<V>,
        velocity: V,
        dt: V::Scalar,
        filter: impl KeyFilter<K>,
        mut respond: impl FnMut(K, &MoveHit<V>, V) -> Option<V>,
    ) -> Bounced<V> {
        let by_key = &mut |hit: &MoveHit<V>, velocity| {
            respond(self.keys[hit.slot() as usize], hit, velocity)
        };
        self.filtered(&filter, |scene| {
            kernels::move_and_bounce(scene, &shape.view(), velocity, dt, Respond::With(by_key))
        })
    }
}

/// What a hit does to the velocity.
pub(crate) enum Respond<'a, V: Vector> {
    Restitution(V::Scalar),
    With(&'a mut dyn FnMut(&MoveHit<V>, V) -> Option<V>),
}

pub(crate) fn move_and_bounce<V: Vector>(
    scene: &FilteredScene<V>,
    shape: &ShapeView<V::Wide>,
    velocity: V,
    dt: V::Scalar,
    mut respond: Respond<V>,
) -> Bounced<V> {
    let amount = |given: V::Scalar| if given.is_finite() { max(given.to_f64(), 0.0) } else { 0.0 };
    let finite = |given: V| if given.is_finite() { given } else { V::ZERO }.widen();
    let mut flight = Flight {
        mover: Mover::new(scene, shape, V::Scalar::EPSILON.to_f64()),
        path: Path::starting_at(V::Wide::ZERO),
        velocity: finite(velocity),
        asks_at_start: matches!(respond, Respond::With(_)),
        respond: &mut |hit, velocity| match &mut respond {
            Respond::With(respond) => {
                respond(&MoveHit::new(scene.scene, hit), V::narrow(velocity)).map(finite)
            }
            &mut Respond::Restitution(given) => {
                Some(match bounce(velocity, hit.normal, amount(given)) {
                    after if amount(given) <= 1.0 || after.max_abs() < MAX_SPEED => after,
                    _ => bounce(velocity, hit.normal, 1.0),
                })
            }
        },
    };
    let crushed = flight.fly(amount(dt));
    let Flight { path, velocity, .. } = &flight;
    Bounced {
        translation: V::narrow(path.offset),
        velocity: V::narrow(*velocity),
        bounces: path.hits.len() as u32,
        crushed,
        hits: path.hits.iter().map(|hit| MoveHit::new(scene.scene, hit)).collect(),
    }
}

/// A bouncing shape. Its path has a hit for each bounce.
struct Flight<'a, W: Wide> {
    mover: Mover<'a, W>,
    path: Path<W>,
    velocity: W,
    respond: &'a mut dyn FnMut(&CastHit<W>, W) -> Option<W>,
    /// Whether to `respond` to the shapes that it starts in.
    asks_at_start: bool,
}

impl<W: Wide> Flight<'_, W> {
    /// Returns whether the shape is crushed.
    #[inline(never)]
    fn fly(&mut self, dt: f64) -> bool {
        let skin = self.mover.rounding_skin(0.0);
        self.mover.set_skin(skin, skin, skin);
        if self.asks_at_start {
            let overlaps = self.mover.overlaps(W::ZERO);
            overlaps.chunk_by(|a, b| a.slot == b.slot).for_each(|shape| _ = self.meet(&shape[0]));
        }
        let mut start = Path::starting_at(W::ZERO);
        let is_crushed = !self.mover.depenetrate(&mut start, W::ZERO);
        self.path.offset = start.offset;
        self.spend(dt);

        // A long flight ends where positions round more coarsely, and needs a thicker skin there.
        let needed = self.mover.rounding_skin(self.path.offset.max_abs());
        if needed > 2.0 * skin && needed.is_finite() && !is_crushed {
            self.mover.set_skin(needed, needed, needed);
            self.path.offset = self.mover.restore_skin(self.path.offset, W::ZERO);
        }
        is_crushed
    }

    /// Responds to a hit. Returns whether that stops the shape from passing.
    fn meet(&mut self, hit: &CastHit<W>) -> bool {
        match (self.respond)(hit, self.velocity) {
            Some(after) => self.velocity = bounce(after, hit.normal, 0.0),
            None => self.mover.pass(hit.slot),
        }
        !self.mover.passes(hit.slot)
    }

    fn spend(&mut self, mut time: f64) {
        let (launch, mut unpinched, mut in_place) = (self.velocity, self.velocity, 0);
        while self.path.hits.len() < MAX_BOUNCES && in_place < MAX_IN_PLACE + MAX_PINCHING {
            if in_place == 0 {
                unpinched = self.velocity;
            } else if in_place == MAX_IN_PLACE
                && self.velocity.length() > unpinched.length() * (1.0 + SLIDING_SINE)
            {
                // Bumpers that pinch a shape would speed it up without end.
                self.velocity = unpinched;
            }
            // A pinched shape glides between the surfaces that pinch it, until it meets another.
            let count = if in_place < MAX_IN_PLACE { 0 } else { MAX_PINCHING };
            let pinching = &self.path.hits[self.path.hits.len() - count..];
            let motion =
                if count == 0 { self.velocity } else { along(self.velocity, pinching) } * time;
            if !motion.is_finite() {
                return;
            }
            self.mover.origin = self.path.offset;
            let hit = match self.mover.cast(self.path.offset, motion) {
                Some(hit)
                    if !pinching.iter().any(|old| {
                        old.slot == hit.slot && old.normal.dot(hit.normal) > SAME_WALL_COSINE
                    }) =>
                {
                    hit
                }
                None if count == 0 => return self.path.offset += motion,
                _ => break,
            };
            self.path.offset += motion * hit.fraction;
            time *= 1.0 - hit.fraction;
            if self.meet(&hit) {
                self.path.hits.push(hit);
                in_place = if hit.fraction > 0.0 { 0 } else { in_place + 1 };
            }
            if self.velocity.max_abs() < launch.max_abs() * REST_SPEED {
                self.velocity = W::ZERO;
            }
        }

        let mut rest = Path::starting_at(self.path.offset);
        self.mover
            .collide_and_slide(&mut rest, self.velocity * time, 0.0, &|_, _| Response::Deflect);
        self.path.offset = rest.offset;
        if self.velocity.length() < launch.length() * (1.0 - SLIDING_SINE) {
            // Endless bounces that each lose speed end with none left towards any of the surfaces.
            self.velocity = along(self.velocity, &rest.hits);
        }
    }
}

/// What is left of a velocity that does not point into any of `walls`.
fn along<W: Wide>(velocity: W, walls: &[CastHit<W>]) -> W {
    let planes: Hits<_> =
        walls.iter().map(|hit| PlaneConstraint::through_origin(hit.normal)).collect();
    solve_planes(velocity, &planes).unwrap_or(W::ZERO)
}
