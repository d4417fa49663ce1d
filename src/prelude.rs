//! Everything that most programs need.
