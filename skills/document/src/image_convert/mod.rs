mod writer;

use std::cell::RefCell;
use std::rc::Rc;

use mupdf::{ColorParams, Device, Document, Image, Matrix, NativeDevice};
use skillmesh_sdk::{Call, ErrorCode, Failure, Skill};

use crate::pdf::objects::Transform;
use crate::reading::OneFile;
use writer::{Pixels, Writer};

/// A JPEG is copied as it is, where other pictures are unpacked in memory.
const MOST_JPEG_MEGAPIXELS: u64 = 120;
const MOST_MEGAPIXELS: u64 = 50;
/// In points. A picture that would be larger than A3 has no true resolution, and is made as long as A4.
const LONGEST_PAGE: f32 = 1200.0;
const A4_LENGTH: f32 = 842.0;

pub struct ImageConvert;

/// Catches the picture that a page draws, and the placing that turns it upright.
#[derive(Default)]
struct Catcher(Option<(Image, Transform)>);

impl NativeDevice for Catcher {
    fn fill_image(&mut self, image: &Image, placing: Matrix, _: f32, _: ColorParams) {
        self.0 = Some((image.clone(), placing.into()));
    }
}

fn damaged(_: mupdf::Error) -> Failure {
    crate::failures::damaged("picture")
}

impl Skill for ImageConvert {
    const MANIFEST: &'static str = include_str!("skill.yaml");
    type Input = OneFile;
    type Output = OneFile;

    fn run(input: OneFile, call: &mut Call) -> Result<OneFile, Failure> {
        let bytes = call.read(&input.file)?;
        let header = Image::from_bytes(&bytes).map_err(damaged)?;
        let jpeg = (bytes.starts_with(&[0xff, 0xd8]) && header.n() != 4).then_some(bytes);
        check_size(&header, if jpeg.is_some() { MOST_JPEG_MEGAPIXELS } else { MOST_MEGAPIXELS })?;
        drop(header);
        if jpeg.as_deref().is_some_and(is_cut_short) {
            return Err(crate::failures::damaged("picture"));
        }
        let pictures = Document::open(&*call.path(&input.file)?.to_string_lossy()).map_err(damaged)?;
        let (file, path) = call.create();
        let mut writer = Writer::create(&path).map_err(Failure::storage)?;
        for index in 0..pictures.page_count().map_err(damaged)? {
            let (image, placing, size) = load_page(&pictures, index).map_err(damaged)?;
            let written = match &jpeg {
                Some(bytes) => writer.add_page(size, placing, &Pixels::Jpeg(bytes, &image)),
                None => writer.add_page(size, placing, &Pixels::Unpacked(&image.to_pixmap().map_err(damaged)?)),
            };
            written.map_err(Failure::storage)?;
            drop(image);
            crate::pdf::empty_store();
        }
        writer.finish().map_err(Failure::storage)?;
        Ok(OneFile { file })
    }
}

fn check_size(image: &Image, most_megapixels: u64) -> Result<(), Failure> {
    let pixels = u64::from(image.width()) * u64::from(image.height());
    if pixels <= most_megapixels * 1_000_000 {
        return Ok(());
    }
    let message =
        format!("The picture has over {most_megapixels} million pixels. Scan it again at 300 dpi, or make it smaller.");
    Err(Failure::permanent(ErrorCode::ResourceLimit, message))
}

/// Decoders paint the missing part of a JPEG grey, and its text would be lost without a word.
/// Picture data never holds a marker, so a whole file has an end marker after its first true scan.
fn is_cut_short(jpeg: &[u8]) -> bool {
    let mut rest = jpeg.get(2..).unwrap_or_default();
    while let [0xff, marker, high, low, ..] = *rest
        && marker != 0xda
    {
        let length = if marker == 0xff { 1 } else { 2 + usize::from(u16::from_be_bytes([high, low])) };
        rest = rest.get(length..).unwrap_or_default();
    }
    !rest.windows(2).any(|pair| pair == [0xff, 0xd9])
}

/// The picture, its placing on a PDF page, and that page's width and height.
fn load_page(pictures: &Document, index: i32) -> Result<(Image, Transform, (f32, f32)), mupdf::Error> {
    let (page, catcher) = (pictures.load_page(index)?, Rc::new(RefCell::new(Catcher::default())));
    page.run(&Device::from_native(Rc::clone(&catcher))?, &Matrix::IDENTITY)?;
    let (image, placing) = catcher.take().0.ok_or(mupdf::Error::UnexpectedNullPtr)?;
    let [_, _, width, height] = placing.bbox([0.0, 0.0, 1.0, 1.0]);
    let scale = if width.max(height) > LONGEST_PAGE { A4_LENGTH / width.max(height) } else { 1.0 };
    // PDF counts upwards, both in a picture and on a page.
    let flip = |scale: f32, height: f32| Transform([scale, 0.0, 0.0, -scale, 0.0, scale * height]);
    Ok((image, flip(1.0, 1.0).then(placing).then(flip(scale, height)), (scale * width, scale * height)))
}

#[cfg(test)]
mod tests;
