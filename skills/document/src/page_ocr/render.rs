//! Draws a page for OCR: a scan pixel for pixel, unless it is needlessly fine, and anything else at about 200 dpi.

use std::cell::RefCell;
use std::rc::Rc;

use mupdf::pdf::PdfDocument;
use mupdf::{ColorParams, Colorspace, Device, Image, Matrix, NativeDevice, Path, Text};
use skillmesh_ocr::Grey;
use skillmesh_sdk::{ErrorCode, Failure};

/// As many as A4 has at 300 dpi, and at 200 dpi.
const MOST_PIXELS: f32 = 8_800_000.0;
const USUAL_PIXELS: f32 = 3_900_000.0;
const LONGEST_SIDE: f32 = 12_000.0;
/// Pixels to the point. A small page of ordinary type needs no more.
const FINEST_DRAWING: f32 = 4.0;

pub struct Rendered {
    pub image: Grey,
    /// In points.
    pub size: [f32; 2],
    /// Pixels to the point, across and down.
    pub scale: [f32; 2],
    /// Whether the page's text layer is what a reader sees, and not a scanner's guess that lies hidden.
    pub shows_own_text: bool,
}

/// `number` counts from 1.
pub fn render(pdf: &PdfDocument, number: u32) -> Result<Rendered, Failure> {
    let count = pdf.page_count().map_err(|_| crate::pdf::damaged())?;
    let Some(index) = i32::try_from(number).ok().filter(|number| (1..=count).contains(number)) else {
        let message = format!("The PDF has no page {number}. Give a page from 1 to {count}.");
        return Err(Failure::permanent(ErrorCode::InvalidInput, message));
    };
    draw(pdf, index - 1).map_err(|_| crate::failures::damaged("page"))
}

fn draw(pdf: &PdfDocument, index: i32) -> Result<Rendered, mupdf::Error> {
    let page = pdf.load_page(index)?;
    let bounds = page.bounds()?;
    let size = [bounds.width().max(1.0), bounds.height().max(1.0)];
    let survey = Rc::new(RefCell::new(Survey { page_area: size[0] * size[1], ..Survey::default() }));
    page.run(&Device::from_native(Rc::clone(&survey))?, &Matrix::IDENTITY)?;
    let survey = survey.take();

    let scale = survey.scale(size);
    let is_grey = !survey.has_colour && !survey.has_drawing;
    let colours = if is_grey { Colorspace::device_gray() } else { Colorspace::device_rgb() };
    // A scan whose corner lies between two pixels would be resampled. Moving it costs under a pixel of accuracy.
    let [right, down] = [0, 1].map(|axis| (0.0005 - survey.corner[axis] * scale[axis]).rem_euclid(1.0) - 0.0005);
    let pixmap = page.to_pixmap(&Matrix::new(scale[0], 0.0, 0.0, scale[1], right, down), &colours, false, true)?;
    let (width, samples) = (pixmap.width() as usize, pixmap.samples());
    let image = if is_grey { Grey::new(width, samples.to_vec()) } else { Grey::from_rgb(width, samples) };
    Ok(Rendered { image, size, scale, shows_own_text: survey.has_visible_text && !survey.has_hidden_text })
}

/// What a page is made of. No picture is decoded to find that out.
#[derive(Default)]
struct Survey {
    page_area: f32,
    /// The area of the largest picture, and its pixels to the point across and down the page.
    largest: Option<(f32, [f32; 2])>,
    /// Where one of its corners is.
    corner: [f32; 2],
    /// The most pixels to the point of any large picture. Scanners may put fine text over a coarse background.
    finest: f32,
    has_colour: bool,
    has_drawing: bool,
    has_visible_text: bool,
    has_hidden_text: bool,
}

impl Survey {
    fn scale(&self, [width, height]: [f32; 2]) -> [f32; 2] {
        let for_pixels = |pixels: f32| (pixels / self.page_area).sqrt();
        let most = for_pixels(MOST_PIXELS).min(LONGEST_SIDE / width.max(height));
        let usual = for_pixels(USUAL_PIXELS).clamp(200.0 / 72.0, FINEST_DRAWING);
        let own = self.largest.map_or([usual; 2], |(_, own)| own);
        let wanted = own[0].max(own[1]).max(self.finest).max(if self.has_drawing { usual } else { 0.0 });
        // Pixels that are all but square are taken as they are, which spares them a resampling.
        let is_exact = own[0].min(own[1]) > 0.99 * wanted && wanted <= most;
        if is_exact { own } else { [wanted.min(most); 2] }
    }

    fn add_picture(&mut self, image: &Image, Matrix { a, b, c, d, e, f }: Matrix) {
        let area = (a * d - b * c).abs();
        let (along, down) = (image.width() as f32 / a.hypot(b), image.height() as f32 / c.hypot(d));
        self.has_colour |= image.n() > 1 || image.color_space().is_some_and(|colours| !colours.is_gray());
        if area > 0.9 * self.page_area {
            self.has_hidden_text |= self.has_visible_text;
        }
        if area > 0.01 * self.page_area && image.width().min(image.height()) > 1 {
            self.finest = self.finest.max(along.min(down));
            if self.largest.is_none_or(|(largest, _)| area > largest) {
                self.corner = [e, f];
                self.largest = Some((area, if a.abs() > b.abs() { [along, down] } else { [down, along] }));
            }
        } else {
            self.has_drawing = true;
        }
    }
}

impl NativeDevice for Survey {
    fn fill_image(&mut self, image: &Image, matrix: Matrix, _: f32, _: ColorParams) {
        self.add_picture(image, matrix);
    }

    fn fill_image_mask(&mut self, image: &Image, matrix: Matrix, _: &Colorspace, _: &[f32], _: f32, _: ColorParams) {
        self.add_picture(image, matrix);
    }

    fn clip_image_mask(&mut self, image: &Image, matrix: Matrix, _: mupdf::Rect) {
        self.add_picture(image, matrix);
    }

    fn fill_path(&mut self, _: &Path, _: bool, _: Matrix, _: &Colorspace, _: &[f32], _: f32, _: ColorParams) {
        self.has_drawing = true;
    }

    fn fill_text(&mut self, _: &Text, _: Matrix, _: &Colorspace, _: &[f32], opacity: f32, _: ColorParams) {
        self.has_drawing = true;
        self.has_visible_text |= opacity > 0.0;
        self.has_hidden_text |= opacity <= 0.0;
    }

    fn ignore_text(&mut self, _: &Text, _: Matrix) {
        self.has_hidden_text = true;
    }
}
