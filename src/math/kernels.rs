//! Entry points that are compiled in carom, and not in each user's crate.
//!
//! Rust compiles a generic function in the crate that calls it, at that crate's optimisation level
//! and again after every edit. A *kernel* is a function that is not generic: it calls a generic
//! routine with one vector type, so carom holds the machine code of that routine and of all below
//! it. The calls are static, so the linker drops the kernels that a program does not use.
//!
//! Few programs use `f64` vectors, so without the feature `precompile-f64` their thin kernels are left
//! to the user's crate. The routines in `f64` that those call are `#[inline(never)]`, which makes Rust
//! share carom's copy.

use super::{Vector, Widen};

/// Whether the few routines that cost little more than a call are inlined in the user's crate. That
/// is not done in a debug build, where the user's crate is seldom optimised.
pub(crate) const INLINE_SMALLEST: bool = !cfg!(debug_assertions);

/// `V::Scalar`, for a table of kernels, where that short form is ambiguous.
pub(crate) type ScalarOf<V> = <V as Vector>::Scalar;

/// `V::Wide`, likewise.
pub(crate) type WideOf<V> = <V as Widen>::Wide;

/// Declares a trait of kernels, implements it, and gives each kernel a free function of its name.
///
/// ```text
/// kernels! {
///     trait TreeKernels for W: Wide;
///     fn refit(tree: &mut Tree<W>, boxes: &[Aabb<W>]) = Tree::refit;
///     fn is_empty(tree: &Tree<W>) -> bool { tree.len() == 0 }
/// }
/// ```
///
/// `W: Wide` compiles each for `DVec2` and `DVec3`, and `V: Vector` for every vector type, which
/// is for thin routines only. The trait must be made a supertrait of that bound.
macro_rules! kernels {
    (trait $trait:ident for W: Wide; $($table:tt)*) => {
        $crate::math::kernels!(@declare $trait W Wide; $($table)*);
        $crate::math::kernels!(@implement $trait W glam::DVec2, all(); $($table)*);
        $crate::math::kernels!(@implement $trait W glam::DVec3, all(); $($table)*);
    };
    (trait $trait:ident for V: Vector; $($table:tt)*) => {
        $crate::math::kernels!(@declare $trait V Vector; $($table)*);
        $crate::math::kernels!(@version $trait glam; $($table)*);
        #[cfg(feature = "glam-033")]
        $crate::math::kernels!(@version $trait glam_033; $($table)*);
        #[cfg(feature = "glam-032")]
        $crate::math::kernels!(@version $trait glam_032; $($table)*);
        #[cfg(feature = "glam-027")]
        $crate::math::kernels!(@version $trait glam_027; $($table)*);
    };
    (@version $trait:ident $glam:ident; $($table:tt)*) => {
        $crate::math::kernels!(@implement $trait V $glam::Vec2, all(); $($table)*);
        $crate::math::kernels!(@implement $trait V $glam::Vec3, all(); $($table)*);
        $crate::math::kernels!(@implement $trait V $glam::DVec2, feature = "precompile-f64"; $($table)*);
        $crate::math::kernels!(@implement $trait V $glam::DVec3, feature = "precompile-f64"; $($table)*);
    };
    (@body $args:tt = $routine:path) => { $routine $args };
    (@body $args:tt $body:block) => { $body };
    (@declare $trait:ident $v:ident $bound:ident; $(
        fn $name:ident $(<$life:lifetime>)? ($($arg:ident: $type:ty),* $(,)?) $(-> $out:ty)?
            $(= $routine:path;)? $($body:block)?
    )*) => {
        pub(crate) trait $trait<$v = Self>: Sized {$(
            fn $name $(<$life>)? ($($arg: $type),*) $(-> $out)? where $v: $crate::math::$bound;
        )*}
        $(
            #[inline(always)]
            pub(crate) fn $name<$($life,)? $v: $crate::math::$bound>($($arg: $type),*) $(-> $out)? {
                <$v as $trait>::$name($($arg),*)
            }
        )*
    };
    (@implement $trait:ident $v:ident $vector:ty, $is_compiled_here:meta; $(
        fn $name:ident $(<$life:lifetime>)? ($($arg:ident: $type:ty),* $(,)?) $(-> $out:ty)?
            $(= $routine:path;)? $($body:block)?
    )*) => {
        const _: () = {
            type $v = $vector;
            impl $trait for $v {$(
                #[cfg_attr($is_compiled_here, inline(never))]
                #[cfg_attr(not($is_compiled_here), inline)]
                fn $name $(<$life>)? ($($arg: $type),*) $(-> $out)? {
                    $crate::math::kernels!(@body ($($arg),*) $(= $routine)? $($body)?)
                }
            )*}
        };
    };
}
pub(crate) use kernels;
