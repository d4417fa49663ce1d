//! One shape, made ready to test many boxes against.

use super::forms;
use crate::math::Vector;
use crate::shapes::{Aabb, Form, Formed, Geometry, Plain};

pub(crate) struct Region<'a, V: Vector> {
    bounds: Aabb<V>,
    /// `None` if the bounds are the whole story.
    form: Option<Form<'a, V::Wide>>,
}

impl<'a, V: Vector> Region<'a, V> {
    #[inline(always)]
    pub fn new(shape: &'a impl Geometry<V>) -> Self {
        match shape.plain() {
            Plain::Aabb(aabb) if aabb.is_ordered() => Self { bounds: *aabb, form: None },
            _ => {
                let form = shape.form();
                Self { bounds: Aabb::enclosing(&form.bounds()), form: Some(form) }
            }
        }
    }

    /// They may be infinite, and are NaN for a shape that touches nothing.
    #[inline(always)]
    pub fn bounds(&self) -> Aabb<V> {
        self.bounds
    }

    #[inline(always)]
    pub fn is_box(&self) -> bool {
        self.form.is_none()
    }

    /// Whether the shape [intersects](super::intersects) a valid box.
    #[inline(always)]
    pub fn meets(&self, aabb: &Aabb<V>) -> bool {
        self.bounds.overlaps(aabb)
            && self.form.as_ref().is_none_or(|form| forms::intersects(form, &aabb.form()))
    }
}
