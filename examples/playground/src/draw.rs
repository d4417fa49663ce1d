//! Drawing carom's shapes on a canvas of a fixed size, in pixels, with y down.

use carom::prelude::*;
use macroquad::prelude::*;

pub const WIDTH: f32 = 1280.0;
pub const HEIGHT: f32 = 720.0;
pub const MARGIN: f32 = 20.0;
/// What the bars leave for a scene.
pub const STAGE: Aabb<Vec2> = Aabb { min: vec2(0.0, 46.0), max: vec2(WIDTH, HEIGHT - 40.0) };

pub const BACKGROUND: Color = Color::from_hex(0x161a23);
pub const BAR: Color = Color::from_hex(0x222836);
pub const FAINT: Color = Color::from_hex(0x8f9bb3);
pub const BRIGHT: Color = Color::from_hex(0xf2f5fa);
pub const SKY: Color = Color::from_hex(0x58a6ff);
pub const AMBER: Color = Color::from_hex(0xffb347);
pub const MINT: Color = Color::from_hex(0x5fdba7);
pub const CORAL: Color = Color::from_hex(0xff6b7a);
pub const LILAC: Color = Color::from_hex(0xc49bff);

/// Fits the canvas to the window.
pub fn canvas() -> Camera2D {
    let window = vec2(screen_width(), screen_height());
    let zoom = 2.0 * (window / vec2(WIDTH, HEIGHT)).min_element() / window;
    Camera2D { target: vec2(WIDTH, HEIGHT) / 2.0, zoom, ..Default::default() }
}

pub fn mouse() -> Vec2 {
    canvas().screen_to_world(mouse_position().into())
}

/// The frame's time, but never so long that a stall throws things about.
pub fn seconds() -> f32 {
    get_frame_time().min(1.0 / 20.0)
}

/// How far the wheel, Q and E turn something in this frame.
pub fn turning() -> f32 {
    let keys = f32::from(is_key_down(KeyCode::E)) - f32::from(is_key_down(KeyCode::Q));
    2.0 * keys * seconds() - 0.1 * mouse_wheel().1.clamp(-1.0, 1.0)
}

pub fn text(text: &str, at: Vec2, color: Color) {
    draw_text_ex(
        text,
        at.x,
        at.y,
        TextParams { font_size: 36, font_scale: 0.5, color, ..Default::default() },
    );
}

/// A line of the readout at the top left.
pub fn note(row: usize, note: &str, color: Color) {
    text(note, vec2(MARGIN, STAGE.min.y + 34.0 + 27.0 * row as f32), color);
}

pub fn line(from: Vec2, to: Vec2, color: Color) {
    draw_line(from.x, from.y, to.x, to.y, 2.0, color);
}

pub fn dot(at: Vec2, color: Color) {
    draw_circle(at.x, at.y, 5.0, color);
}

/// A point that can be dragged.
pub fn handle(at: Vec2, color: Color) {
    draw_circle(at.x, at.y, 11.0, color.with_alpha(0.3));
    dot(at, color);
}

pub fn arrow(from: Vec2, to: Vec2, color: Color) {
    let back = (from - to).clamp_length_max(13.0);
    line(from, to + back, color);
    draw_triangle(to, to + back + back.perp() * 0.45, to + back - back.perp() * 0.45, color);
}

pub fn outline(shape: &impl Geometry<Vec2>, color: Color) {
    shape.outline(|from, to| line(from, to, color));
}

/// Any shape, tinted inside if it has an inside.
pub fn solid(shape: &impl Geometry<Vec2>, color: Color) {
    let mut edges = Vec::new();
    if shape.measure() > 0.0 {
        shape.outline(|from, to| edges.push([from, to]));
    }
    // Between the heights of two corners, the inside is a row of trapezoids.
    let mut heights = Vec::from_iter(edges.as_flattened().iter().map(|corner| corner.y));
    heights.sort_by(f32::total_cmp);
    heights.dedup();
    for band in heights.windows(2) {
        let spans = |[a, b]: &&[Vec2; 2]| a.y.min(b.y) <= band[0] && band[1] <= a.y.max(b.y);
        let within =
            |[a, b]: &[Vec2; 2]| [band[0], band[1]].map(|y| a.lerp(*b, (y - a.y) / (b.y - a.y)));
        let mut sides = Vec::from_iter(edges.iter().filter(spans).map(within));
        sides.sort_by(|a, b| (a[0].x + a[1].x).total_cmp(&(b[0].x + b[1].x)));
        for &[[a, b], [d, c]] in sides.as_chunks().0 {
            draw_triangle(a, b, c, color.with_alpha(0.22));
            draw_triangle(a, c, d, color.with_alpha(0.22));
        }
    }
    outline(shape, color);
}
