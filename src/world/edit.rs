//! Changing a shape in place, with a way back.

use super::{CollisionWorld, kernels};
use crate::Error;
use crate::math::Vector;
use crate::shapes::{Backup, Geometry, Shape};
use core::hash::Hash;

impl<V: Vector, K: Copy + Eq + Hash> CollisionWorld<V, K> {
    /// Changes a shape, keeping all else about it, and returns what `change` does.
    ///
    /// A height field or tile map is changed in place, and of a mesh only the vertices are copied. But the data is
    /// copied if you hold a clone of the shape. Without the `std` feature, meshes and height fields are always copied.
    ///
    /// ```
    /// use carom::{glam::Vec2, prelude::*};
    ///
    /// let mut world = CollisionWorld::new();
    /// world.insert(1, Ball::new(Vec2::ZERO, 1.0))?;
    /// world.edit(1, |shape| {
    ///     if let Shape::Ball(ball) = shape {
    ///         ball.radius = 2.0;
    ///     }
    /// })?;
    /// assert_eq!(world.nearest(Vec2::X * 5.0, Filter::all()).next(), Some((1, 3.0)));
    /// # Ok::<(), carom::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the key is unknown, or the shape is left invalid. The world then keeps the old one, as it does if `change`
    /// panics.
    pub fn edit<R>(&mut self, key: K, change: impl FnOnce(&mut Shape<V>) -> R) -> Result<R, Error> {
        let slot = self.slot(key).ok_or(Error::UnknownKey)?;
        let stored = &mut self.scene.entries[slot as usize].shape;
        let backup = stored.as_mut().ok_or(Error::UnknownKey)?.back_up();
        if backup.shares_data() {
            self.pairing.release_shape(&mut self.scene, slot);
        }
        let stored = &mut self.scene.entries[slot as usize].shape;
        let mut shape = stored.take().ok_or(Error::UnknownKey)?;
        let mut guard = Restore { stored, backup: Some(backup) };
        let result = change(&mut shape);
        shape.validate()?;
        guard.backup = None;
        drop(guard);
        kernels::set_shape(&mut self.scene, slot, shape);
        Ok(result)
    }
}

/// Puts the old shape back, unless its backup is dropped first.
struct Restore<'a, V: Vector> {
    stored: &'a mut Option<Shape<V>>,
    backup: Option<Backup<V>>,
}

impl<V: Vector> Drop for Restore<'_, V> {
    fn drop(&mut self) {
        *self.stored = self.backup.take().and_then(Backup::restore);
    }
}
