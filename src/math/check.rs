//! The checks under every `validate`.

use super::{Scalar, Vector};
use crate::Error;

#[inline]
pub(crate) fn check_finite<S: Scalar>(name: &'static str, value: S) -> Result<(), Error> {
    if value.is_finite() {
        Ok(())
    } else {
        Err(Error::NotFinite { name, value: value.to_f64(), index: None })
    }
}

#[inline]
pub(crate) fn check_size<S: Scalar>(name: &'static str, size: S) -> Result<(), Error> {
    check_finite(name, size)?;
    if size >= S::ZERO {
        Ok(())
    } else {
        Err(Error::Negative { name, value: size.to_f64(), index: None })
    }
}

#[inline]
pub(crate) fn check_point<V: Vector>(name: &'static str, point: V) -> Result<(), Error> {
    (0..V::DIM).try_for_each(|axis| check_finite(name, point[axis]))
}

/// The error gives the index of the first bad point.
pub(crate) fn check_points<V: Vector>(name: &'static str, points: &[V]) -> Result<(), Error> {
    let check = |(index, &point)| check_point(name, point).map_err(|error| error.at(index));
    points.iter().enumerate().try_for_each(check)
}

/// Refuses a kind of shape that exists only in `dim` dimensions, unless `V` has as many.
pub(crate) fn only_in<V: Vector>(dim: usize) -> Result<(), Error> {
    let reason = match dim {
        _ if dim == V::DIM => return Ok(()),
        2 => "this kind of shape exists only in 2D",
        _ => "this kind of shape exists only in 3D",
    };
    Err(Error::Malformed { reason, index: None })
}
