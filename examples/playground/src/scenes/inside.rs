//! Is one rotated rectangle inside another, and is a point in a parallelogram?

use super::{Outcome, Scene};
use crate::draw::{self, AMBER, FAINT, MINT, SKY};
use carom::prelude::*;
use macroquad::prelude::*;

struct Inside {
    angle: f32,
    /// The small rectangle's centre, the point, and three corners of the parallelogram.
    handles: [Vec2; 5],
    held: Option<usize>,
}

pub fn start() -> Outcome<Box<dyn Scene>> {
    let handles = [(320.0, 380.0), (960.0, 400.0), (730.0, 560.0), (1080.0, 520.0), (860.0, 250.0)]
        .map(Vec2::from);
    Ok(Box::new(Inside { angle: 0.6, handles, held: None }))
}

impl Scene for Inside {
    fn help(&self) -> &str {
        "Drag the small rectangle or a dot      Wheel, Q, E: turn the rectangle"
    }

    fn frame(&mut self) -> Outcome {
        let [center, point, origin, corner_u, corner_v] = self.handles;
        let outer = Obb::from_angle(vec2(340.0, 400.0), vec2(240.0, 150.0), -0.3);
        let inner = Obb::from_angle(center, vec2(95.0, 50.0), self.angle);
        let (answer, color) = match (contains(&outer, &inner), intersects(&outer, &inner)) {
            (true, _) => ("inside", MINT),
            (_, true) => ("across the edge", AMBER),
            _ => ("outside", FAINT),
        };
        draw::solid(&outer, SKY);
        draw::solid(&inner, color);
        draw::note(0, &format!("The rectangle is {answer}"), color);

        let slanted = Parallelogram::from_corners(origin, corner_u, corner_v);
        let (answer, color) =
            if contains_point(&slanted, point) { ("inside", MINT) } else { ("outside", FAINT) };
        draw::solid(&slanted, SKY);
        self.handles[2..].iter().for_each(|&corner| draw::handle(corner, SKY));
        draw::handle(point, color);
        draw::note(
            1,
            &format!(
                "The point is {answer}, at {:.2} along the two edges",
                slanted.coordinates(point)
            ),
            color,
        );

        let mouse = draw::mouse();
        if is_mouse_button_pressed(MouseButton::Left) {
            let handle = self.handles.iter().position(|handle| handle.distance(mouse) < 16.0);
            self.held = handle.or(contains_point(&inner, mouse).then_some(0));
        }
        if let Some(held) = self.held.filter(|_| is_mouse_button_down(MouseButton::Left)) {
            self.handles[held] = mouse;
        }
        self.angle += draw::turning();
        Ok(())
    }
}
