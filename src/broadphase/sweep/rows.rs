//! Boxes as rows, the minimum on each axis and then the maximum, and their turning into vectors.

use super::LANES;
use fearless_simd::{f32x4, f32x8, f32x16, prelude::*};

pub(super) const fn row_width(dimension: usize) -> usize {
    if dimension == 2 { 4 } else { 8 }
}

pub(super) const fn dimension(row_width: usize) -> usize {
    if row_width == 4 { 2 } else { 3 }
}

/// Scratch for `count` rows. It starts at a cache line, so that no row lies across two.
#[inline]
pub(super) fn scratch_rows<const W: usize>(
    buffer: &mut alloc::vec::Vec<f32>,
    count: usize,
) -> &mut [[f32; W]] {
    let spare = super::scratch(buffer, count * W + LANES);
    let skip = spare.as_ptr().addr().wrapping_neg() / size_of::<f32>() % LANES;
    spare[skip..][..count * W].as_chunks_mut().0
}

/// One vector for each place in the rows.
#[inline(always)]
pub(super) fn transpose<S: Simd, const W: usize>(
    simd: S,
    rows: &[[f32; W]; LANES],
) -> [f32x16<S>; W] {
    let mut vectors = [f32x16::splat(simd, 0.0); W];
    for (vector, values) in vectors.iter_mut().zip(rows.as_flattened().as_chunks().0) {
        *vector = f32x16::load_array_ref(simd, values);
    }
    unzip(vectors)
}

/// Like [`transpose`], for the rows that `order` names.
#[inline(always)]
pub(super) fn transpose_in_order<S: Simd, const W: usize>(
    simd: S,
    rows: &[[f32; W]],
    order: &[u32; LANES],
) -> [f32x16<S>; W] {
    let mut vectors = [f32x16::splat(simd, 0.0); W];
    for (vector, order) in vectors.iter_mut().zip(order.chunks_exact(LANES / W)) {
        let (low, high) = order.split_at(order.len() / 2);
        *vector = half_vector(simd, rows, low).combine(half_vector(simd, rows, high));
    }
    unzip(vectors)
}

#[inline(always)]
fn half_vector<S: Simd, const W: usize>(simd: S, rows: &[[f32; W]], order: &[u32]) -> f32x8<S> {
    let first = &rows[order[0] as usize];
    if W == 8 {
        f32x8::from_slice(simd, first)
    } else {
        f32x4::from_slice(simd, first).combine(f32x4::from_slice(simd, &rows[order[1] as usize]))
    }
}

#[inline(always)]
fn unzip<S: Simd, const W: usize>(vectors: [f32x16<S>; W]) -> [f32x16<S>; W] {
    let twice = unzip_once(unzip_once(vectors));
    if W == 8 { unzip_once(twice) } else { twice }
}

#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn unzip_once<S: Simd, const W: usize>(vectors: [f32x16<S>; W]) -> [f32x16<S>; W] {
    let mut parted = vectors;
    for index in 0..W / 2 {
        (parted[index], parted[W / 2 + index]) =
            vectors[2 * index].deinterleave(vectors[2 * index + 1]);
    }
    parted
}
