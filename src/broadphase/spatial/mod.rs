//! The broadphases that divide space or group boxes into a tree.
