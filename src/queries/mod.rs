//! Questions about one or two shapes.
