use std::io::Write;

use flate2::{Compression, Crc, write::ZlibEncoder};
use rand::{Rng, SeedableRng, rngs::StdRng};

use super::SIGNATURE;
use crate::{
    Sheet, SheetError,
    fixtures::{noise, painted},
};

const GREY: u8 = 0;
const RGB: u8 = 2;
const PALETTE: u8 = 3;
const GREY_ALPHA: u8 = 4;
const RGBA: u8 = 6;
/// The left, top and steps of each interlacing pass.
const ADAM7: [[usize; 4]; 7] =
    [[0, 0, 8, 8], [4, 0, 8, 8], [0, 4, 4, 8], [2, 0, 4, 4], [0, 2, 2, 4], [1, 0, 2, 2], [0, 1, 1, 2]];

fn chunk(kind: &[u8; 4], data: &[u8]) -> Vec<u8> {
    let body = [kind, data].concat();
    let mut crc = Crc::new();
    crc.update(&body);
    [&(data.len() as u32).to_be_bytes(), &body[..], &crc.sum().to_be_bytes()].concat()
}

fn header(width: u32, height: u32, colour: u8, depth: u8, interlaced: bool) -> Vec<u8> {
    let fields = [&width.to_be_bytes()[..], &height.to_be_bytes(), &[depth, colour, 0, 0, interlaced.into()]];
    [SIGNATURE, &chunk(b"IHDR", &fields.concat())].concat()
}

/// A sheet's PNG put together by hand, since the `png` crate does not write interlaced ones.
fn file(colour: u8, depth: u8, interlaced: bool, chunks: &[u8], samples: [&[u16]; 2]) -> Vec<u8> {
    let mut data = ZlibEncoder::new(Vec::new(), Compression::fast());
    for &[left, top, across, down] in if interlaced { &ADAM7[..] } else { &[[0, 0, 1, 1]] } {
        for y in (top..128).step_by(down) {
            let row = (left..96).step_by(across).flat_map(|x| samples[which(x as u32, y as u32)]);
            let bits: Vec<u16> =
                row.flat_map(|sample| (0..depth).rev().map(move |bit| sample >> bit & 1)).collect();
            let byte =
                |bits: &[u16]| bits.iter().zip((0..8).rev()).map(|(bit, at)| (bit << at) as u8).sum::<u8>();
            data.write_all(&[0].into_iter().chain(bits.chunks(8).map(byte)).collect::<Vec<_>>()).unwrap();
        }
    }
    let pixels = chunk(b"IDAT", &data.finish().unwrap());
    [&header(96, 128, colour, depth, interlaced), chunks, &pixels, &chunk(b"IEND", &[])].concat()
}

/// Which of a file's two colours a pixel has.
fn which(x: u32, y: u32) -> usize {
    usize::from((x + 2 * y).is_multiple_of(5))
}

fn with_chunk(png: &[u8], extra: &[u8]) -> Vec<u8> {
    let (head, rest) = png.split_at(header(0, 0, 0, 0, false).len());
    [head, extra, rest].concat()
}

#[test]
fn every_colour_type_depth_and_interlacing_is_read() {
    let depths = [(GREY, 1), (GREY, 2), (GREY, 4), (PALETTE, 1), (PALETTE, 2), (PALETTE, 4), (PALETTE, 8)];
    let wide = [GREY, RGB, GREY_ALPHA, RGBA].into_iter().flat_map(|colour| [(colour, 8), (colour, 16)]);
    for (colour, depth) in depths.into_iter().chain(wide) {
        let full = u16::MAX >> (16 - depth);
        let palette = [chunk(b"PLTE", &[255, 255, 0, 9, 9, 9]), chunk(b"tRNS", &[255, 0])].concat();
        // One opaque colour, and one that is clear in whichever way the type allows.
        let (chunks, samples, shown): (_, [&[u16]; 2], _) = match colour {
            GREY => (chunk(b"tRNS", &[0; 2]), [&[full], &[0]], [255; 4]),
            GREY_ALPHA => (vec![], [&[full, full], &[full, 0]], [255; 4]),
            PALETTE => (palette, [&[0], &[1]], [255, 255, 0, 255]),
            RGB => (chunk(b"tRNS", &[0; 6]), [&[full, full, 0], &[0, 0, 0]], [255, 255, 0, 255]),
            _ => (vec![], [&[full, full, 0, full], &[full, 0, 0, 0]], [255, 255, 0, 255]),
        };
        for interlaced in [false, true] {
            let sheet = Sheet::decode(&file(colour, depth, interlaced, &chunks, samples));
            let expected = painted(|x, y| [shown, [0; 4]][which(x, y)]);
            assert_eq!(sheet, Ok(expected), "type {colour}, depth {depth}, interlaced: {interlaced}");
        }
    }
}

#[test]
fn without_transparency_a_sheet_is_opaque() {
    let sheet = Sheet::decode(&file(GREY, 2, false, &[], [&[1], &[2]]));
    assert_eq!(sheet, Ok(painted(|x, y| [[85, 85, 85, 255], [170, 170, 170, 255]][which(x, y)])));
}

#[test]
fn metadata_and_bytes_after_the_end_are_dropped() {
    let clean = noise(0, 9).to_png();
    let metadata =
        [chunk(b"tEXt", b"Author\0Ada"), chunk(b"iCCP", b"broken"), chunk(b"mkBF", &[7; 99])].concat();
    let messy = [with_chunk(&clean, &metadata), b"left by an editor".to_vec()].concat();
    assert_eq!(Sheet::decode(&messy).unwrap().to_png(), clean);
}

#[test]
fn the_size_is_refused_before_any_pixel_is_read() {
    let (width, height) = (2_000_000_000, 2_000_000_000);
    let start = [header(width, height, RGBA, 16, false), chunk(b"IDAT", b"no pixels")].concat();
    assert_eq!(Sheet::decode(&start), Err(SheetError::WrongSize { width, height }));
}

#[test]
fn an_animated_png_says_so() {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 96, 128);
    encoder.set_animated(2, 0).unwrap();
    let mut writer = encoder.write_header().unwrap();
    (0..2).for_each(|tone| writer.write_image_data(&[tone; 96 * 128]).unwrap());
    writer.finish().unwrap();
    assert_eq!(Sheet::decode(&file), Err(SheetError::Animated { frames: 2 }));
}

#[test]
fn a_png_cut_anywhere_is_truncated() {
    let whole = painted(|x, y| [(x / 8) as u8, (y / 64) as u8, 0, 200]).to_png();
    for length in 1..whole.len() {
        assert_eq!(Sheet::decode(&whole[..length]), Err(SheetError::Truncated { length }));
    }
}

#[test]
fn a_changed_byte_never_passes_for_other_pixels() {
    let sheet = noise(0, 9);
    let whole = sheet.to_png();
    let mut rng = StdRng::seed_from_u64(0);
    // Every byte of the chunks before the pixels, and a sample of the rest.
    for at in (0..120).chain((120..whole.len()).step_by(97)) {
        let mut damaged = whole.clone();
        damaged[at] ^= rng.random_range(1..=255);
        assert!(Sheet::decode(&damaged).ok().is_none_or(|read| read == sheet), "byte {at}");
    }
}

#[test]
fn other_files_are_called_what_they_are() {
    for (file, message) in [
        (&b""[..], "the file is empty"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF", "the file is a JPEG, not a PNG"),
        (b"GIF89a", "the file is a GIF, not a PNG"),
        (b"RIFF\0\0\0\0WEBPVP8L", "the file is a WebP, not a PNG"),
        (b"<!DOCTYPE html>\n<html>", r#"the file is not a PNG: it starts with "<!DOCTYPE html>\n""#),
    ] {
        let error = Sheet::decode(file).unwrap_err();
        assert!(error.to_string().starts_with(message), "{error}");
        assert_eq!(error.code(), "not_png");
    }
}
