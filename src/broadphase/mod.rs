//! Which of many boxes overlap.
