//! Which shapes may pair.

/// The layers that a shape is on, and those that it collides with. A shape starts on **every** layer.
///
/// So `Filter::layers(TRIGGER)` sees the floor too, until you give the floor layers of its own with
/// [`set_layers`](super::CollisionWorld::set_layers).
///
/// There are 32 layers, one for each bit of a `u32`. Two shapes pair only if each collides with a layer that the
/// other is on.
///
/// ```
/// use carom::prelude::*;
///
/// const PLAYER: u32 = 1;
/// const COIN: u32 = 2;
/// let coin = Layers::new(COIN, PLAYER);
/// assert!(coin.pairs_with(Layers::new(PLAYER, u32::MAX)));
/// assert!(!coin.pairs_with(coin));
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[doc(alias("CollisionGroups", "InteractionGroups"))]
pub struct Layers {
    /// The layers that the shape is on. [`Filter::layers`](super::Filter::layers) tests these.
    pub member_of: u32,
    /// The layers whose shapes it pairs with.
    pub collides_with: u32,
}

impl Layers {
    /// On every layer and colliding with every layer: the default.
    pub const ALL: Self = Self::new(u32::MAX, u32::MAX);

    /// On the layers `member_of`, and colliding with the layers `collides_with`.
    pub const fn new(member_of: u32, collides_with: u32) -> Self {
        Self { member_of, collides_with }
    }

    /// Whether each side accepts the other.
    #[inline]
    pub const fn pairs_with(self, other: Self) -> bool {
        (self.member_of & other.collides_with != 0) & (other.member_of & self.collides_with != 0)
    }
}

impl Default for Layers {
    fn default() -> Self {
        Self::ALL
    }
}
