use mupdf::pdf::PdfDocument;
use mupdf::{Colorspace, ImageFormat, Matrix, Pixmap};
use skillmesh_sdk::ErrorCode;

use super::ImageConvert;
use crate::testing::Bench;

/// An uncompressed grey TIFF. Each page is its width, height and dpi, and is black in its top left quarter.
fn tiff(pages: &[[u32; 3]]) -> Vec<u8> {
    let mut file = b"II*\0".to_vec();
    for &[width, height, dpi] in pages {
        let start = file.len() as u32 + 4;
        let (resolution, directory) = (start + width * height, start + width * height + 8);
        file.extend(directory.to_le_bytes());
        file.extend(
            (0..width * height).map(|at| if at % width < width / 2 && at / width < height / 2 { 0 } else { 255 }),
        );
        file.extend([dpi, 1].into_iter().flat_map(u32::to_le_bytes));
        let tags = [
            (256, width),
            (257, height),
            (258, 8),
            (262, 1),
            (273, start),
            (279, width * height),
            (282, resolution),
            (283, resolution),
        ];
        file.extend([tags.len() as u8, 0]);
        for (tag, value) in tags {
            let kind = if tag >= 282 { 5 } else { 4 };
            file.extend([tag | kind << 16, 1, value].into_iter().flat_map(u32::to_le_bytes));
        }
    }
    [file, vec![0; 4]].concat()
}

/// A grey JPEG of 16 by 16 pixels that is dark in its top left quarter, with an EXIF orientation.
fn jpeg(orientation: u8) -> Vec<u8> {
    let segment = |marker: u8, data: &[u8]| [&[0xff, marker, 0, data.len() as u8 + 2], data].concat();
    let exif =
        [b"Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0", &[orientation, 0, 0, 0, 0, 0, 0][..]].concat();
    let table =
        |class: u8, counts: [u8; 2], values: &[u8]| segment(0xc4, &[&[class][..], &counts, &[0; 14], values].concat());
    [
        vec![0xff, 0xd8],
        segment(0xe1, &exif),
        segment(0xdb, &[&[0][..], &[255; 64]].concat()),
        segment(0xc0, &[8, 0, 16, 0, 16, 1, 1, 0x11, 0]),
        table(0, [1, 1], &[0, 3]),
        table(0x10, [1, 0], &[0]),
        segment(0xda, &[1, 1, 0, 0, 63, 0]),
        // The four blocks' brightness changes by -4, +7, 0 and 0.
        vec![0b1001_1010, 0b1110_0000, 0xff, 0xd9],
    ]
    .concat()
}

/// Each page's size in points, and which of its quarters are dark.
fn convert(file: &[u8]) -> Vec<([f32; 2], [bool; 4])> {
    let bench = Bench::new();
    let pdf = PdfDocument::from_bytes(&bench.get(&bench.run_on::<ImageConvert>(file).unwrap()["file"])).unwrap();
    assert!(pdf.can_be_saved_incrementally(), "the PDF needed repair");
    let describe = |page: mupdf::Page| {
        let (bounds, picture) = (
            page.bounds().unwrap(),
            page.to_pixmap(&Matrix::IDENTITY, &Colorspace::device_gray(), false, false).unwrap(),
        );
        let (width, height) = (picture.width(), picture.height());
        let is_dark = |(x, y): (u32, u32)| picture.samples()[(y * height / 4 * width + x * width / 4) as usize] < 128;
        ([bounds.x1.round(), bounds.y1.round()], [(1, 1), (3, 1), (1, 3), (3, 3)].map(is_dark))
    };
    pdf.pages().unwrap().map(|page| describe(page.unwrap())).collect()
}

const TOP_LEFT: [bool; 4] = [true, false, false, false];

#[test]
fn every_page_of_a_tiff_gets_a_sensible_size() {
    assert_eq!(
        convert(&tiff(&[[400, 200, 200], [1000, 2000, 72]])),
        [([144.0, 72.0], TOP_LEFT), ([421.0, 842.0], TOP_LEFT)]
    );
}

#[test]
fn a_photo_is_turned_as_its_exif_data_says() {
    let dark_quarter = |orientation| convert(&jpeg(orientation))[0].1.iter().position(|is_dark| *is_dark);
    assert_eq!([1, 6, 3, 8].map(dark_quarter), [0, 1, 3, 2].map(Some));
}

fn transparent_png() -> Vec<u8> {
    let (mut picture, mut file) = (Pixmap::new_with_w_h(&Colorspace::device_rgb(), 40, 40, true).unwrap(), Vec::new());
    picture.clear().unwrap();
    picture.samples_mut()[..40 * 20 * 4].chunks_mut(4).for_each(|pixel| pixel[3] = 255);
    picture.write_to(&mut file, ImageFormat::PNG).unwrap();
    file
}

#[test]
fn what_is_transparent_is_white() {
    assert_eq!(convert(&transparent_png())[0].1, [true, true, false, false]);
}

#[test]
fn damaged_and_enormous_pictures_are_refused() {
    let (photo, png, mut enormous) = (jpeg(1), transparent_png(), transparent_png());
    enormous[16..24].copy_from_slice(&[0, 0, 0x27, 0x10, 0, 0, 0x27, 0x10]);
    let codes = [&photo[..photo.len() - 3], &png[..png.len() - 30], &enormous]
        .map(|file| Bench::new().run_on::<ImageConvert>(file).unwrap_err().code);
    assert_eq!(codes, [ErrorCode::DocumentCorrupt, ErrorCode::DocumentCorrupt, ErrorCode::ResourceLimit]);
}
