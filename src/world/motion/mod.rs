//! Moving a shape through a world, sliding or bouncing.

mod bounce;
mod character;
mod collide_and_slide;
mod depenetrate;
mod footing;
mod hit;
mod moved;
mod mover;
mod obstacles;
mod platforms;
mod settings;
mod slide;
mod way_out;

pub use bounce::Bounced;
pub use hit::MoveHit;
pub use moved::Moved;
pub use settings::Slide;

pub(super) use bounce::{Respond, move_and_bounce};
pub(super) use slide::move_and_slide;
