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
