//! Images of other sizes that people bring: what they are, and how to get sheets out of them.

use image::RgbaImage;
use wardrobe_avatar::layout::{COLUMNS, FRAME, HEIGHT, ROWS, WIDTH};

use crate::{Sheet, SheetError, decode, sheet::without_hidden_colour};

/// The frames of RPG Maker MV and MZ.
const RPG_MAKER_FRAME: u32 = 48;
/// The widest and tallest image that is decoded to be shrunk: one character at 16×, or eight at 5×.
const LONGEST_SIDE: u32 = 2048;

/// An image that is a whole number of characters, each of three by four square frames.
#[derive(Debug, Clone, Copy)]
struct Shape {
    frame: u32,
    across: u32,
    down: u32,
}

impl Shape {
    /// One character, or RPG Maker's eight in two rows of four.
    fn of(width: u32, height: u32) -> Option<Self> {
        [(1, 1), (4, 2)].into_iter().find_map(|(across, down)| {
            let frame = width / (across * COLUMNS);
            let fits = (frame * across * COLUMNS, u64::from(frame) * u64::from(down * ROWS));
            (frame > 0 && fits == (width, height.into())).then_some(Self { frame, across, down })
        })
    }

    fn has_eight(self) -> bool {
        self.across > 1
    }

    /// How many times too large it is, if it can be brought to size without resampling.
    fn factor(self) -> Option<u32> {
        let longest = (self.across * COLUMNS).max(self.down * ROWS) * self.frame;
        (self.frame.is_multiple_of(FRAME) && longest <= LONGEST_SIDE).then_some(self.frame / FRAME)
    }
}

/// The end of the message about a wrong size.
pub(crate) fn advice(width: u32, height: u32) -> String {
    let Some(shape) = Shape::of(width, height) else {
        return format!(": {COLUMNS} columns and {ROWS} rows of {FRAME} × {FRAME} frames");
    };
    let frame = shape.frame;
    let origin = if frame == RPG_MAKER_FRAME { ", as in RPG Maker MV and MZ" } else { "" };
    match (shape.factor(), shape.has_eight()) {
        (Some(_), true) => {
            ". It looks like a sheet of eight characters: cut them apart, or let `wardrobe import --split` do it"
                .into()
        }
        (Some(factor), false) => {
            format!(". It looks like a {factor}× export: export it at 100%, or let `wardrobe import` shrink it")
        }
        (None, true) => format!(
            ". It looks like eight characters in {frame}-pixel frames{origin}: cut them apart, and redraw or \
             rescale each to {FRAME}-pixel frames"
        ),
        (None, false) => format!(
            ". It looks like {frame}-pixel frames{origin}: redraw or rescale it to {FRAME}-pixel frames"
        ),
    }
}

/// The sheets in a PNG that may be enlarged, or hold eight characters.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Adapted {
    /// One, or eight in reading order, blank ones included.
    pub sheets: Vec<Sheet>,
    /// The enlargement that was undone; 1 for none.
    pub shrunk_by: u32,
}

impl Adapted {
    /// Like [`Sheet::decode`], but undoes an exact enlargement and, if asked, splits eight characters.
    pub fn decode(file: &[u8], split: bool) -> Result<Self, SheetError> {
        let plan = |width, height| {
            let shape = Shape::of(width, height).filter(|shape| split || !shape.has_eight());
            shape
                .and_then(|shape| Some((shape, shape.factor()?)))
                .ok_or(SheetError::WrongSize { width, height })
        };
        let image = decode::png(file, |width, height| plan(width, height).map(drop))?;
        let (width, height) = image.dimensions();
        let (shape, factor) = plan(width, height)?;
        if !is_enlargement(&image, factor) {
            return Err(SheetError::InexactEnlargement { width, height, factor });
        }
        let cut = |place: u32| {
            let (left, top) = (place % shape.across * WIDTH, place / shape.across * HEIGHT);
            Sheet::from_fn(|x, y| image[((left + x) * factor, (top + y) * factor)])
        };
        Ok(Self { sheets: (0..shape.across * shape.down).map(cut).collect(), shrunk_by: factor })
    }
}

fn is_enlargement(image: &RgbaImage, factor: u32) -> bool {
    factor == 1
        || image.enumerate_pixels().all(|(x, y, &pixel)| {
            without_hidden_colour(pixel) == without_hidden_colour(image[(x - x % factor, y - y % factor)])
        })
}

#[cfg(test)]
mod tests {
    use image::imageops;

    use super::*;
    use crate::{encode, fixtures::noise};

    #[test]
    fn a_wrong_size_is_recognised() {
        for (width, height, advice) in [
            (100, 128, "3 columns and 4 rows of 32 × 32 frames"),
            (192, 256, "a 2× export"),
            (288, 384, "a 3× export"),
            (144, 192, "48-pixel frames, as in RPG Maker"),
            (48, 64, "16-pixel frames: redraw"),
            (384, 256, "eight characters: cut them apart, or let `wardrobe import --split`"),
            (576, 384, "eight characters in 48-pixel frames"),
            (u32::MAX, u32::MAX, "3 columns"),
        ] {
            let message = SheetError::WrongSize { width, height }.to_string();
            assert!(
                message.starts_with(&format!("the sheet is {width} × {height} pixels; it must be 96 × 128"))
            );
            assert!(message.contains(advice), "{message}");
        }
    }

    #[test]
    fn an_exact_enlargement_is_undone() {
        let sheet = noise(0, 20);
        for factor in [1, 2, 3] {
            let adapted = Adapted::decode(&encode::enlarged_png(sheet.image(), factor), false);
            assert_eq!(adapted, Ok(Adapted { sheets: vec![sheet.clone()], shrunk_by: factor }));
        }
    }

    #[test]
    fn one_finer_pixel_stops_the_shrinking() {
        let mut image = RgbaImage::new(192, 256);
        image[(191, 255)].0 = [0, 0, 0, 1];
        let refusal = SheetError::InexactEnlargement { width: 192, height: 256, factor: 2 };
        assert_eq!(Adapted::decode(&encode::png(&image), false), Err(refusal));
    }

    #[test]
    fn eight_characters_are_split_in_reading_order_when_asked() {
        let sheets: Vec<_> = (0..8).map(|seed| noise(seed, 4)).collect();
        let mut image = RgbaImage::new(384, 256);
        for (place, sheet) in (0..).zip(&sheets) {
            imageops::replace(&mut image, sheet.image(), place % 4 * 96, place / 4 * 128);
        }
        let file = encode::png(&image);
        assert_eq!(Adapted::decode(&file, true), Ok(Adapted { sheets, shrunk_by: 1 }));
        assert_eq!(Adapted::decode(&file, false), Err(SheetError::WrongSize { width: 384, height: 256 }));
    }
}
