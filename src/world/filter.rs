//! Which shapes a query sees.

use super::Layers;

/// Enough for a shooter, its weapon, its vehicle and its shield.
const MAX_EXCLUDED: usize = 4;

/// Picks the shapes that a world query sees, by layer and by key.
///
/// ```
/// use carom::{glam::Vec2, prelude::*};
///
/// let mut world = CollisionWorld::new();
/// world.insert("player", Ball::new(Vec2::ZERO, 1.0))?;
/// world.insert("wall", Ball::new(Vec2::X * 5.0, 1.0))?;
///
/// let ray = Ray::new(Vec2::ZERO, Vec2::X);
/// assert_eq!(world.cast_ray(&ray, Filter::all().excluding("player")).unwrap().0, "wall");
/// assert_eq!(world.cast_ray(&ray, |key| key != "player").unwrap().0, "wall");
/// # Ok::<(), carom::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[doc(alias = "QueryFilter")]
pub struct Filter<K> {
    /// `None` also sees the shapes that are on no layer.
    mask: Option<u32>,
    excluded: [Option<K>; MAX_EXCLUDED],
}

impl<K> Filter<K> {
    /// Sees every shape, even one that is on no layer.
    pub const fn all() -> Self {
        Self { mask: None, excluded: [const { None }; MAX_EXCLUDED] }
    }

    /// Sees the shapes that are a member of any layer in `mask`. A shape whose [`Layers`] were never set is on them all.
    pub const fn layers(mask: u32) -> Self {
        Self { mask: Some(mask), excluded: [const { None }; MAX_EXCLUDED] }
    }

    /// The same filter, blind to `key`.
    ///
    /// A filter remembers only the last four keys that it was given: a fifth makes it see the first again.
    /// To exclude more, use [`and`](Self::and).
    #[must_use]
    pub fn excluding(mut self, key: K) -> Self {
        self.excluded.rotate_right(1);
        self.excluded[0] = Some(key);
        self
    }

    /// Sees what this filter does, if `test` is true for its key too.
    ///
    /// ```
    /// use carom::{glam::Vec2, prelude::*};
    ///
    /// const ENEMY: u32 = 2;
    /// let mut world = CollisionWorld::new();
    /// for key in 0..9 {
    ///     world.insert(key, Ball::new(Vec2::X * key as f32, 0.4))?;
    /// }
    /// let struck = [0, 1, 2, 3, 4, 5];
    /// let fresh_enemies = Filter::layers(ENEMY).and(|key| !struck.contains(&key));
    /// assert_eq!(world.nearest(Vec2::ZERO, fresh_enemies).next().unwrap().0, 6);
    /// # Ok::<(), carom::Error>(())
    /// ```
    #[must_use]
    pub fn and<F: Fn(K) -> bool>(self, test: F) -> impl KeyFilter<K> + use<K, F>
    where
        K: Copy + Eq,
    {
        And { filter: self, test }
    }
}

struct And<K, F> {
    filter: Filter<K>,
    test: F,
}

impl<K> Default for Filter<K> {
    fn default() -> Self {
        Self::all()
    }
}

/// A [`Filter`] or a reference to one, or any `Fn(K) -> bool` that is true for the keys to see. Sealed.
///
/// A closure that calls a method on its key must name the type: `|key: u32| key.is_power_of_two()`.
#[expect(private_bounds, reason = "seals the trait")]
pub trait KeyFilter<K>: Sees<K> {}

/// The working method of [`KeyFilter`].
pub(crate) trait Sees<K> {
    fn sees(&self, key: K, layers: Layers) -> bool;
}

impl<K: Eq> KeyFilter<K> for Filter<K> {}

impl<K: Eq> Sees<K> for Filter<K> {
    #[inline]
    fn sees(&self, key: K, layers: Layers) -> bool {
        self.mask.is_none_or(|mask| layers.member_of & mask != 0)
            && !self.excluded.contains(&Some(key))
    }
}

impl<K, F: Fn(K) -> bool> KeyFilter<K> for F {}

impl<K, F: Fn(K) -> bool> Sees<K> for F {
    #[inline]
    fn sees(&self, key: K, _: Layers) -> bool {
        self(key)
    }
}

impl<K: Eq> KeyFilter<K> for &Filter<K> {}

impl<K: Eq> Sees<K> for &Filter<K> {
    #[inline]
    fn sees(&self, key: K, layers: Layers) -> bool {
        Filter::sees(self, key, layers)
    }
}

impl<K: Copy + Eq, F: Fn(K) -> bool> KeyFilter<K> for And<K, F> {}

impl<K: Copy + Eq, F: Fn(K) -> bool> Sees<K> for And<K, F> {
    #[inline]
    fn sees(&self, key: K, layers: Layers) -> bool {
        self.filter.sees(key, layers) && (self.test)(key)
    }
}
