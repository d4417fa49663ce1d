//! A shape as it was before an edit.

use super::Shape;
use crate::math::Vector;
#[cfg(feature = "std")]
use {super::Posed, alloc::boxed::Box};

pub(crate) enum Backup<V: Vector> {
    Clone(Shape<V>),
    /// The shape's data is changed in place, and this undoes that.
    #[cfg(feature = "std")]
    Loan(Box<dyn FnOnce() -> Option<Shape<V>>>),
}

impl<V: Vector> Backup<V> {
    pub fn shares_data(&self) -> bool {
        !matches!(self, Self::Clone(_))
    }

    pub fn restore(self) -> Option<Shape<V>> {
        match self {
            Self::Clone(shape) => Some(shape),
            #[cfg(feature = "std")]
            Self::Loan(restore) => restore(),
        }
    }
}

impl<V: Vector> Shape<V> {
    pub(crate) fn back_up(&mut self) -> Backup<V> {
        #[cfg(feature = "std")]
        {
            let pose = if let Self::Posed(posed) = self { Some(posed.pose) } else { None };
            if let Some(field) = self.as_height_field_mut() {
                return loan(field.lend(), pose);
            } else if let Some(mesh) = self.as_tri_mesh_mut() {
                return loan(mesh.lend(), pose);
            } else if let Some(line) = self.as_polyline_mut() {
                return loan(line.lend(), pose);
            }
        }
        Backup::Clone(self.clone())
    }
}

#[cfg(feature = "std")]
fn loan<V: Vector, G: Into<Shape<V>>>(
    restore: impl FnOnce() -> Option<G> + 'static,
    pose: Option<crate::math::Pose<V>>,
) -> Backup<V> {
    Backup::Loan(Box::new(move || match pose {
        Some(pose) => Some(Posed::new(restore()?.into(), pose).into()),
        None => Some(restore()?.into()),
    }))
}
