//! The sheet that artists draw over.

use image::Rgba;
use wardrobe_avatar::{
    Direction,
    layout::{FRAME, STAND},
};

use crate::Sheet;

/// The arrow in each frame's corner, pointing down.
const ARROW: [&str; 5] = ["..#..", "..#..", "#.#.#", ".###.", "..#.."];

const WALKING: [Rgba<u8>; 2] = [Rgba([236, 240, 246, 255]), Rgba([222, 228, 238, 255])];
const STANDING: [Rgba<u8>; 2] = [Rgba([252, 244, 220, 255]), Rgba([244, 232, 198, 255])];
const INK: Rgba<u8> = Rgba([96, 108, 136, 255]);
const ANCHOR: Rgba<u8> = Rgba([220, 60, 90, 255]);

impl Sheet {
    /// Guides to draw over: the frames as a chequer with the standing column in yellow, an arrow for each
    /// direction, the anchor in red, and a faint built-in body, which clothes and hair must follow.
    pub fn template() -> Self {
        Self::flatten([&Self::from_fn(chequer), &Self::from_fn(marks)])
    }
}

fn chequer(x: u32, y: u32) -> Rgba<u8> {
    let (column, row) = (x / FRAME, y / FRAME);
    let tones = if column == STAND { STANDING } else { WALKING };
    tones[row as usize % 2]
}

fn marks(x: u32, y: u32) -> Rgba<u8> {
    let direction = Direction::ALL[(y / FRAME) as usize];
    match (x % FRAME, y % FRAME) {
        (x, y) if y == FRAME - 1 && (FRAME / 2 - 1..=FRAME / 2).contains(&x) => ANCHOR,
        (x @ 1..=5, y @ 1..=5) if is_on_arrow(direction, x as usize - 1, y as usize - 1) => INK,
        _ => Rgba([0; 4]),
    }
}

fn is_on_arrow(direction: Direction, x: usize, y: usize) -> bool {
    let last = ARROW.len() - 1;
    let (across, along) = match direction {
        Direction::Down => (x, y),
        Direction::Up => (x, last - y),
        Direction::Right => (y, x),
        Direction::Left => (y, last - x),
    };
    ARROW[along].as_bytes()[across] == b'#'
}
