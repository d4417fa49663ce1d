//! An animated picture.

use super::picture_path;
use super::{BLUE, Color, GREEN, GREY, INK, ORANGE, Outcome, PAPER, PURPLE, Picture, RED};
use std::collections::HashMap;

/// How many tints of each colour there are. More would look smoother and make a larger file.
const TINTS: u16 = 4;

/// A looping GIF, in the named colours and their tints.
pub struct Animation {
    palette: Vec<Color>,
    nearest: HashMap<Color, u8>,
    frames: Vec<gif::Frame<'static>>,
    hundredths_per_frame: u16,
}

impl Animation {
    /// An animation with no frames yet. Viewers show up to 50 frames a second.
    pub fn new(frames_per_second: u16) -> Self {
        let mut palette = vec![PAPER];
        for color in [INK, GREY, BLUE, GREEN, ORANGE, RED, PURPLE] {
            palette.extend((1..=TINTS).map(|tint| {
                let mix = |i: usize| color[i] as u16 * tint + PAPER[i] as u16 * (TINTS - tint);
                [0, 1, 2].map(|i| (mix(i) / TINTS) as u8)
            }));
        }
        let hundredths_per_frame = 100 / frames_per_second;
        Self { palette, nearest: HashMap::new(), frames: Vec::new(), hundredths_per_frame }
    }

    /// Adds a frame. All must be of one size.
    pub fn push(&mut self, picture: &Picture) {
        let (width, height) = (picture.pixmap.width() as u16, picture.pixmap.height() as u16);
        let pixels = picture.pixmap.data().chunks_exact(4);
        let indices: Vec<u8> = pixels.map(|rgba| self.index([rgba[0], rgba[1], rgba[2]])).collect();
        let mut frame = gif::Frame::from_indexed_pixels(width, height, indices, None);
        frame.delay = self.hundredths_per_frame;
        self.frames.push(frame);
    }

    /// Writes the frames as a GIF called `name`, and says where.
    pub fn save(&self, name: &str) -> Outcome {
        let first = self.frames.first().ok_or("the animation has no frames")?;
        let palette = self.palette.as_flattened();
        let mut encoder = gif::Encoder::new(Vec::new(), first.width, first.height, palette)?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        self.frames.iter().try_for_each(|frame| encoder.write_frame(frame))?;
        let path = picture_path(name)?;
        std::fs::write(&path, encoder.into_inner()?)?;
        println!("wrote {}", path.display());
        Ok(())
    }

    fn index(&mut self, color: Color) -> u8 {
        if color == PAPER {
            return 0;
        }
        let miss =
            |entry: &Color| (0..3).map(|i| (entry[i].abs_diff(color[i]) as u32).pow(2)).sum();
        *self.nearest.entry(color).or_insert_with(|| {
            let misses = self.palette.iter().map::<u32, _>(miss);
            misses.zip(0..).min().map_or(0, |(_, index)| index)
        })
    }
}
