//! The manual. Read [`conventions`] first, and then the page for your job.
//!
//! | To | Read |
//! | --- | --- |
//! | Ask about two shapes | [`queries`], [`meshes`], [`measuring`] |
//! | Find which of many touch | [`broadphase`], [`worlds`] |
//! | Move a player or a ball | [`characters`], [`recipes`] |
//! | Write a physics engine | [`physics`], [`levels`] |
//! | Turn art into shapes | [`colliders`] |
//! | Fit it to your program | [`engines`], [`platforms`], [`stored_data`], [`from_parry`], [`compatibility`] |
//! | See how it measures up | [`performance`], [`scoreboard`], [`accuracy`] |
//! | Work on carom | [`architecture`], [`adding_a_shape`], [`bibliography`] |

/// `build.rs` makes the pages from those in `docs`.
macro_rules! pages {
    ($($(#[$when:meta])? $name:ident)*) => {$(
        $(#[$when])?
        #[doc = include_str!(concat!(env!("OUT_DIR"), "/", stringify!($name), ".md"))]
        pub mod $name {}
    )*};
}

pages! {
    accuracy adding_a_shape architecture bibliography broadphase characters compatibility conventions from_parry levels
    measuring meshes performance physics platforms queries recipes scoreboard worlds
    #[cfg(any(not(doctest), feature = "cook"))] colliders
    #[cfg(any(not(doctest), feature = "serde"))] stored_data
    // The package in tests/packages/engines runs this one.
    #[cfg(not(doctest))] engines
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
mod readme {}
