//! A still picture.

use super::{Outcome, font, picture_path};
use carom::Vector;
use carom::glam::{Vec2, Vec3};
use carom::shapes::{Aabb2, Geometry};
use tiny_skia::{FillRule, LineCap, Paint, PathBuilder, Pixmap, Rect, Stroke, Transform};

/// Red, green and blue.
pub type Color = [u8; 3];

pub const PAPER: Color = [250, 249, 245];
pub const INK: Color = [40, 44, 52];
pub const GREY: Color = [150, 155, 165];
pub const BLUE: Color = [36, 110, 200];
pub const GREEN: Color = [30, 150, 90];
pub const ORANGE: Color = [235, 140, 20];
pub const RED: Color = [215, 45, 55];
pub const PURPLE: Color = [135, 75, 190];

/// The directions in a 3D scene that point right and up in the picture.
const VIEW_3D: [Vec3; 2] = [Vec3::new(0.866, 0.0, -0.5), Vec3::new(-0.171, 0.94, -0.296)];
/// In pixels, as are the next two.
const LINE_WIDTH: f32 = 1.5;
const DOT_RADIUS: f32 = 3.0;
const ARROW_HEAD: f32 = 7.0;
const FILL_OPACITY: u8 = 64;

/// A picture of a scene, with y up. A 3D scene is seen from the front, right and above.
#[derive(Clone)]
pub struct Picture {
    pub(super) pixmap: Pixmap,
    /// The pixel that the scene's origin is drawn at.
    origin: Vec2,
    pixels_per_unit: f32,
}

impl Picture {
    /// A blank picture of `view`, `width` pixels wide.
    pub fn new(view: Aabb2, width: u32) -> Self {
        let pixels_per_unit = width as f32 / view.size().x;
        let height = (view.size().y * pixels_per_unit).round() as u32;
        let mut pixmap = Pixmap::new(width, height).expect("the view has an area");
        pixmap.fill(tiny_skia::Color::from_rgba8(PAPER[0], PAPER[1], PAPER[2], 255));
        let origin = Vec2::new(-view.min.x, view.max.y) * pixels_per_unit;
        Self { pixmap, origin, pixels_per_unit }
    }

    /// A picture whose pixel in each column and row, from the top left, is `shade(column, row)`.
    pub fn from_pixels(width: u32, height: u32, mut shade: impl FnMut(u32, u32) -> Color) -> Self {
        let size = Vec2::new(width as f32, height as f32);
        let mut picture = Self::new(Aabb2::new(Vec2::ZERO, size), width);
        for (index, pixel) in (0..).zip(picture.pixmap.data_mut().chunks_exact_mut(4)) {
            pixel[..3].copy_from_slice(&shade(index % width, index / width));
        }
        picture
    }

    /// Copies `panel` in, with its top left corner at a pixel.
    pub fn paste(&mut self, panel: &Self, column: u32, row: u32) {
        let (x, y, paint) = (column as i32, row as i32, Default::default());
        self.pixmap.draw_pixmap(x, y, panel.pixmap.as_ref(), &paint, Transform::identity(), None);
    }

    /// Draws the outline of any shape.
    pub fn outline<V: Vector<Scalar = f32>>(&mut self, shape: &impl Geometry<V>, color: Color) {
        let mut path = PathBuilder::new();
        shape.outline(|a, b| add_lines(&mut path, &[self.pixel(a), self.pixel(b)]));
        self.stroke(path, color);
    }

    /// Draws a 2D solid: its outline, with a tint inside.
    pub fn solid(&mut self, shape: &impl Geometry<Vec2>, color: Color) {
        // The triangles from one point to every edge cover the inside an odd number of times.
        let (mut path, mut hub) = (PathBuilder::new(), None);
        shape.outline(|a, b| {
            add_lines(&mut path, &[*hub.get_or_insert(a), a, b].map(|point| self.pixel(point)));
            path.close();
        });
        self.fill(path, color, FILL_OPACITY);
        self.outline(shape, color);
    }

    /// Draws a filled circle: quicker than an outline, where there are thousands.
    pub fn disc<V: Vector<Scalar = f32>>(&mut self, center: V, radius: f32, color: Color) {
        // On whole pixels, discs all look alike, which keeps a GIF small.
        self.circle(self.pixel(center).round(), radius * self.pixels_per_unit, color);
    }

    /// Marks a point.
    pub fn dot<V: Vector<Scalar = f32>>(&mut self, point: V, color: Color) {
        self.circle(self.pixel(point), DOT_RADIUS, color);
    }

    /// Draws a straight line.
    pub fn line<V: Vector<Scalar = f32>>(&mut self, from: V, to: V, color: Color) {
        let mut path = PathBuilder::new();
        add_lines(&mut path, &[self.pixel(from), self.pixel(to)]);
        self.stroke(path, color);
    }

    /// Draws `vector`, starting at `from`.
    pub fn arrow<V: Vector<Scalar = f32>>(&mut self, from: V, vector: V, color: Color) {
        let (tail, tip) = (self.pixel(from), self.pixel(from + vector));
        let back = (tail - tip).clamp_length_max(ARROW_HEAD);
        let mut path = PathBuilder::new();
        add_lines(&mut path, &[tail, tip]);
        add_lines(
            &mut path,
            &[tip + back + back.perp() * 0.4, tip, tip + back - back.perp() * 0.4],
        );
        self.stroke(path, color);
    }

    /// Writes a line of capitals, 10 pixels high and 8 apart, with its top left corner at `at`.
    pub fn text(&mut self, at: Vec2, text: &str, color: Color) {
        let (mut path, corner) = (PathBuilder::new(), self.pixel(at).round());
        for (place, letter) in text.chars().enumerate() {
            for (column, row) in font::dots(letter) {
                let dot = corner + 2.0 * Vec2::new((4 * place) as f32 + column as f32, row as f32);
                path.push_rect(Rect::from_xywh(dot.x, dot.y, 2.0, 2.0).expect("a finite place"));
            }
        }
        self.fill(path, color, u8::MAX);
    }

    /// Writes the picture as a PNG called `name`, and says where.
    pub fn save(&self, name: &str) -> Outcome {
        let path = picture_path(name)?;
        self.pixmap.save_png(&path)?;
        println!("wrote {}", path.display());
        Ok(())
    }

    fn pixel<V: Vector<Scalar = f32>>(&self, point: V) -> Vec2 {
        let [x, y] = match V::DIM {
            2 => [point[0], point[1]],
            _ => VIEW_3D.map(|axis| axis.dot(Vec3::new(point[0], point[1], point[2]))),
        };
        self.origin + Vec2::new(x, -y) * self.pixels_per_unit
    }

    fn circle(&mut self, center: Vec2, radius: f32, color: Color) {
        let mut path = PathBuilder::new();
        path.push_circle(center.x, center.y, radius);
        self.fill(path, color, u8::MAX);
    }

    fn stroke(&mut self, path: PathBuilder, color: Color) {
        let Some(path) = path.finish() else { return };
        let stroke = Stroke { width: LINE_WIDTH, line_cap: LineCap::Round, ..Stroke::default() };
        self.pixmap.stroke_path(
            &path,
            &paint(color, u8::MAX),
            &stroke,
            Transform::identity(),
            None,
        );
    }

    fn fill(&mut self, path: PathBuilder, color: Color, opacity: u8) {
        let Some(path) = path.finish() else { return };
        let paint = paint(color, opacity);
        self.pixmap.fill_path(&path, &paint, FillRule::EvenOdd, Transform::identity(), None);
    }
}

fn add_lines(path: &mut PathBuilder, points: &[Vec2]) {
    path.move_to(points[0].x, points[0].y);
    points[1..].iter().for_each(|point| path.line_to(point.x, point.y));
}

fn paint([red, green, blue]: Color, opacity: u8) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, opacity);
    paint
}
