//! The crate's one error type.

use core::fmt;

/// Why an input was refused. Whatever refused it is unchanged.
///
/// One that holds a NaN is not equal to itself, so test for a kind with `matches!`. The text of a `reason` is for people,
/// and may change.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// A number is NaN or infinite.
    #[non_exhaustive]
    NotFinite {
        /// What the number stands for, such as `"radius"`.
        name: &'static str,
        /// The number.
        value: f64,
        /// The item that holds it, if the input was a list.
        index: Option<usize>,
    },
    /// A size is below zero.
    #[non_exhaustive]
    Negative {
        /// What the size stands for, such as `"radius"`.
        name: &'static str,
        /// The size.
        value: f64,
        /// The item that holds it, if the input was a list.
        index: Option<usize>,
    },
    /// The numbers are fine, but they do not make the thing that was asked for.
    #[non_exhaustive]
    Malformed {
        /// What is wrong, such as `"the corners do not form a rectangle"`.
        reason: &'static str,
        /// The item at fault, if the input was a list.
        index: Option<usize>,
    },
    /// A list has too few items.
    #[non_exhaustive]
    TooFew {
        /// What is counted, such as `"points"`.
        name: &'static str,
        /// How many there are.
        count: usize,
        /// How many are needed.
        least: usize,
    },
    /// There are more of something than carom supports.
    #[non_exhaustive]
    TooMany {
        /// What is counted, such as `"boxes"`.
        name: &'static str,
        /// How many are allowed.
        limit: usize,
    },
    /// A triangle names a vertex that does not exist.
    #[non_exhaustive]
    NoSuchVertex {
        /// The triangle's index.
        triangle: usize,
        /// The vertex that it names.
        vertex: u32,
        /// How many vertices there are.
        count: usize,
    },
    /// A mesh or polyline has a gap, so it has no inside.
    #[non_exhaustive]
    Open {
        /// The indices of the two vertices of an edge at the gap.
        edge: [usize; 2],
    },
    /// Two edges of a polygon cross or overlap. They may cross at an end, where one of them goes on
    /// from an edge on the other side.
    #[non_exhaustive]
    SelfCrossing {
        /// The indices of the two edges, counted through the outline and then each hole.
        edges: [usize; 2],
    },
    /// A handle's box was removed, or was never in this broadphase.
    StaleHandle,
    /// The world has no shape under a key.
    UnknownKey,
    /// A progress callback asked to stop.
    Cancelled,
}

impl Error {
    /// The same error, blamed on item `item` of a list.
    pub(crate) fn at(mut self, item: usize) -> Self {
        if let Self::NotFinite { index, .. }
        | Self::Negative { index, .. }
        | Self::Malformed { index, .. } = &mut self
        {
            *index = Some(item);
        }
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Self::NotFinite { index, .. }
        | Self::Negative { index, .. }
        | Self::Malformed { index, .. } = self
            && let Some(index) = index
        {
            write!(f, "at index {index}: ")?;
        }
        match self {
            Self::NotFinite { name, value, .. } => {
                write!(f, "{name} is {value}, but must be finite")
            }
            Self::Negative { name, value, .. } => {
                write!(f, "{name} is {value:?}, but must not be negative")
            }
            Self::Malformed { reason, .. } => f.write_str(reason),
            Self::TooFew { name, count, least } => {
                write!(f, "too few {name}: {count} given, at least {least} needed")
            }
            Self::TooMany { name, limit } => write!(f, "too many {name}: the limit is {limit}"),
            Self::NoSuchVertex { triangle, vertex, count } => write!(
                f,
                "triangle {triangle} uses vertex {vertex}, but there are only {count} vertices"
            ),
            Self::Open { edge: [a, b] } => {
                write!(f, "the surface is open at the edge from vertex {a} to vertex {b}")
            }
            Self::SelfCrossing { edges: [a, b] } => {
                write!(
                    f,
                    "the polygon crosses itself: edges {a} and {b} cross or overlap; `cook::fill` takes such loops"
                )
            }
            Self::StaleHandle => f.write_str("stale handle: its box is not in this broadphase"),
            Self::Cancelled => f.write_str("cancelled by the progress callback"),
            Self::UnknownKey => f.write_str("unknown key: the world has no shape under it"),
        }
    }
}

impl core::error::Error for Error {}
