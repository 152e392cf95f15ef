//! Draws the built-in art at 4×, on light and on dark.
//!
//! `contact_sheet <overview.png> [folder]` writes the README's picture and, into the folder, pages for
//! checking every frame, hat, outfit and hue by eye.

use std::{env, error::Error, fs, path::PathBuf};

use image::{Rgba, RgbaImage, imageops};
use wardrobe_avatar::{
    Direction, Hue, Part, Tint,
    layout::{COLUMNS, FRAME, STAND},
};
use wardrobe_sprites::{
    Sheet,
    art::{self, Drawing},
};

const SCALE: u32 = 4;
const MARGIN: u32 = 4;
const ROW_HEIGHT: u32 = FRAME + MARGIN;
const BACKGROUNDS: [Rgba<u8>; 2] = [Rgba([244, 239, 230, 255]), Rgba([47, 51, 68, 255])];

/// Ids to draw, back to front. One that ends in `:hue` is worn in that hue.
const CAST: [&str; 12] = [
    "body-2 eyes-1 outfit-1 hair-1",
    "body-5 eyes-2 outfit-4 hair-4",
    "body-1 eyes-2 outfit-3:teal hair-3",
    "body-4 eyes-1 outfit-6 hair-6",
    "body-6 eyes-1 outfit-2:silver hair-1:black accessory-1:gold",
    "body-3 eyes-4 outfit-5 hair-2 hat-3",
    "body-4 eyes-4 outfit-4:violet hair-1:black hat-1",
    "body-1 eyes-3 outfit-2 hair-5",
    "body-6 eyes-2 outfit-3:gold hair-4:plum",
    "body-2 eyes-1 outfit-1:white hair-2:pink accessory-2:sky",
    "body-3 eyes-1 outfit-6:red hair-3:brown hat-2 accessory-3",
    "body-5 eyes-4 outfit-5:blue hair-5:silver accessory-1:red",
];

type Row = Vec<RgbaImage>;

fn main() -> Result<(), Box<dyn Error>> {
    let mut paths = env::args_os().skip(1).map(PathBuf::from);
    let overview = paths.next().ok_or("usage: contact_sheet <overview.png> [folder for proofs]")?;
    let art = Art(art::drawings());
    page(&art.overview()).save(overview)?;
    if let Some(folder) = paths.next() {
        fs::create_dir_all(&folder)?;
        for (name, rows) in art.proofs() {
            page(&rows).save(folder.join(format!("{name}.png")))?;
        }
    }
    Ok(())
}

struct Art(Vec<Drawing>);

impl Art {
    fn overview(&self) -> Vec<Row> {
        let cast = CAST.map(|look| self.dress(look));
        let standing = |sheet: &Sheet| frame(sheet, Direction::Down, STAND);
        let walking = [
            (1, Direction::Left, 0),
            (2, Direction::Left, 2),
            (0, Direction::Up, 0),
            (7, Direction::Up, 2),
            (3, Direction::Right, 0),
            (6, Direction::Right, 2),
        ];
        vec![
            cast[..6].iter().map(standing).collect(),
            cast[6..].iter().map(standing).collect(),
            walking.map(|(who, direction, column)| frame(&cast[who], direction, column)).into(),
            self.ids(None).map(|id| standing(&self.dress(id))).collect(),
        ]
    }

    fn proofs(&self) -> Vec<(String, Vec<Row>)> {
        let of = |part| self.ids(Some(part));
        let mut pages = vec![("companions".into(), self.ids(None).map(|id| self.walk(id)).collect())];
        for part in Part::ALL {
            let base = match part {
                Part::Body | Part::Eyes => "body-2",
                Part::Outfit => "body-2 eyes-1",
                _ => "body-2 eyes-1 outfit-1",
            };
            pages.push((part.to_string(), of(part).map(|id| self.walk(&format!("{base} {id}"))).collect()));
        }
        for (name, base, rows, columns) in [
            ("hats-on-hair", "body-3 eyes-1 outfit-1", Part::Hair, Part::Hat),
            ("accessories-on-hair", "body-3 eyes-1 outfit-1", Part::Hair, Part::Accessory),
            ("eyes-on-skin", "", Part::Body, Part::Eyes),
            ("outfits-on-skin", "", Part::Body, Part::Outfit),
        ] {
            let row = |under| of(columns).flat_map(|id| self.turn(&format!("{base} {under} {id}"))).collect();
            pages.push((name.into(), of(rows).map(row).collect()));
        }
        let hued = |(outfit, hair)| {
            let looks =
                Hue::ALL.map(Hue::id).map(|hue| format!("body-3 eyes-2:{hue} {outfit}:{hue} {hair}:{hue}"));
            looks.map(|look| frame(&self.dress(&look), Direction::Down, STAND)).into()
        };
        pages.push(("hues".into(), of(Part::Outfit).zip(of(Part::Hair)).map(hued).collect()));
        pages
    }

    fn ids(&self, part: Option<Part>) -> impl Iterator<Item = &'static str> {
        self.0.iter().filter(move |drawing| drawing.part == part).map(|drawing| drawing.id)
    }

    fn walk(&self, look: &str) -> Row {
        let sheet = &self.dress(look);
        let steps = |direction| (0..COLUMNS).map(move |column| frame(sheet, direction, column));
        Direction::ALL.into_iter().flat_map(steps).collect()
    }

    fn turn(&self, look: &str) -> [RgbaImage; 4] {
        let sheet = self.dress(look);
        Direction::ALL.map(|direction| frame(&sheet, direction, STAND))
    }

    fn dress(&self, look: &str) -> Sheet {
        Sheet::flatten(&look.split_whitespace().map(|layer| self.layer(layer)).collect::<Vec<_>>())
    }

    fn layer(&self, layer: &str) -> Sheet {
        let (id, hue) = layer.split_once(':').map_or((layer, None), |(id, hue)| (id, Some(hue)));
        let drawing = self.0.iter().find(|drawing| drawing.id == id).expect("a built-in id");
        match hue.map(|hue| hue.parse().expect("a hue")) {
            Some(hue) => drawing.sheet.recolour(hue, &Tint::Material(drawing.material.clone())),
            None => drawing.sheet.clone(),
        }
    }
}

fn frame(sheet: &Sheet, direction: Direction, column: u32) -> RgbaImage {
    imageops::crop_imm(sheet.image(), column * FRAME, direction.row() * FRAME, FRAME, FRAME).to_image()
}

/// The rows once on each background: side by side if they are short, otherwise one above the other.
fn page(rows: &[Row]) -> RgbaImage {
    let columns = rows.iter().map(Vec::len).max().unwrap_or_default() as u32;
    let (width, height) = (columns * FRAME + 2 * MARGIN, rows.len() as u32 * ROW_HEIGHT + MARGIN);
    let panels = BACKGROUNDS.map(|background| {
        let mut panel = RgbaImage::from_pixel(width, height, background);
        for (row, frames) in (0..).zip(rows) {
            for (column, frame) in (0..).zip(frames) {
                let (x, y) = (MARGIN + column * FRAME, MARGIN + row * ROW_HEIGHT);
                imageops::overlay(&mut panel, frame, x.into(), y.into());
            }
        }
        panel
    });
    let (across, down) = if columns <= 6 { (2, 1) } else { (1, 2) };
    RgbaImage::from_fn(across * width * SCALE, down * height * SCALE, |x, y| {
        let (x, y) = (x / SCALE, y / SCALE);
        panels[(x / width + y / height) as usize][(x % width, y % height)]
    })
}
