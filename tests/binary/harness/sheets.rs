//! Made-up sheets.

use std::io::Cursor;

use image::{ImageFormat, Rgba, RgbaImage};
use sha2::{Digest, Sha256};

/// A PNG whose pixels differ for each number, and in each frame.
pub(crate) fn numbered(number: u32) -> Vec<u8> {
    let [red, green, blue, _] = number.to_le_bytes();
    painted(|x, y| match (x % 32, y % 32) {
        (8..24, 8..16) => [red, green, blue, 255],
        (8..24, 16..32) => [(x / 32 * 100) as u8, (y / 32 * 60) as u8, 200, 255],
        _ => [0; 4],
    })
}

pub(crate) fn painted(colour_at: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    png(&RgbaImage::from_fn(96, 128, |x, y| Rgba(colour_at(x, y))))
}

pub(crate) fn png(image: &RgbaImage) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image.write_to(&mut file, ImageFormat::Png).unwrap();
    file.into_inner()
}

pub(crate) fn pixels(png: &[u8]) -> RgbaImage {
    image::load_from_memory_with_format(png, ImageFormat::Png).unwrap().into()
}

pub(crate) fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}
