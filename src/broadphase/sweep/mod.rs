//! Sort and sweep, in columns.
//!
//! A sweep along one axis tests each box against those that begin before it ends. That is fast only
//! while few do, so space is first cut into cells that are narrow on the other axes. A box is
//! entered in each cell that it reaches, and each cell is sorted and swept as a column. A cell that
//! turns out to be crowded is cut again.
//!
//! Two boxes may share several cells. Their pair counts only in the one where, on every axis, at
//! least one of them begins.
//!
//! The work is done on rows of `W` `f32`s, 4 in 2D and 8 in 3D, and always [`LANES`] boxes at a
//! time, so that the order of the pairs does not depend on the processor.

mod cells;
mod column;
mod finder;
mod index;
mod lists;
mod plan;
mod records;
mod rows;
mod ruler;
mod scan;
mod source;
#[cfg(feature = "parallel")]
mod threads;
mod walk;

pub(crate) use finder::PairFinder;
pub(super) use index::Columns;

const LANES: usize = 16;

/// A box in a cell: its id, under a bit for each axis on which it began in an earlier cell.
type Entry = u32;

/// Wide enough for the two lists of [`MAX_BOXES`](super::MAX_BOXES) of a search between them.
const ID_BITS: u32 = 29;
const ID_MASK: u32 = (1 << ID_BITS) - 1;

const fn continues_on(axis: usize) -> Entry {
    1 << (ID_BITS + axis as u32)
}

/// Which pairs are wanted.
#[derive(Debug, Clone, Copy)]
enum Pairing {
    All,
    /// Those of one id below this and one that is not.
    Across(u32),
}

impl Pairing {
    /// How many pairs of `entries` would be wanted if they all overlapped.
    fn possible(self, entries: &[Entry]) -> f64 {
        let count = entries.len() as f64;
        match self {
            Self::All => count * (count - 1.0) / 2.0,
            Self::Across(split) => {
                let left: u32 =
                    entries.iter().map(|entry| u32::from(entry & ID_MASK < split)).sum();
                f64::from(left) * (count - f64::from(left))
            }
        }
    }
}

/// The first `len` items of a scratch buffer, which grows if it must. They hold anything.
#[inline]
fn scratch<T: Copy + Default>(buffer: &mut alloc::vec::Vec<T>, len: usize) -> &mut [T] {
    if buffer.len() < len {
        // With some to spare, so that the small changes of a steady frame allocate nothing.
        *buffer = alloc::vec![T::default(); len + len / 4];
    }
    &mut buffer[..len]
}

/// Where the `index`th of `count` samples of `len` items is: one in each stretch, but at an
/// irregular place, so that input with a period is not misjudged.
#[inline]
fn sample_position(index: usize, count: usize, len: usize) -> usize {
    const GOLDEN_RATIO: u32 = 0x9e37_79b9;
    let stretch = len / count;
    let within = (u64::from((index as u32).wrapping_mul(GOLDEN_RATIO)) * stretch as u64) >> 32;
    index * stretch + within as usize
}
