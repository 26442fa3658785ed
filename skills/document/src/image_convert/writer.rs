//! Writes a PDF of pictures one page at a time. MuPDF's writer would hold all their pixels until the end.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use mupdf::{Image, Pixmap};

use crate::pdf::objects::Transform;

/// The list of pages is written last, but the pages refer to it.
const PAGE_LIST: usize = 1;

pub enum Pixels<'a> {
    Jpeg(&'a [u8], &'a Image),
    Unpacked(&'a Pixmap),
}

pub struct Writer {
    file: BufWriter<File>,
    /// Of each object, from number 1.
    offsets: Vec<u64>,
    pages: Vec<usize>,
}

impl Writer {
    pub fn create(path: &Path) -> io::Result<Self> {
        let mut file = BufWriter::new(File::create(path)?);
        file.write_all(b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n")?;
        Ok(Self { file, offsets: vec![0], pages: Vec::new() })
    }

    fn add(&mut self, entries: &str, stream: Option<&[u8]>) -> io::Result<usize> {
        self.offsets.push(self.file.stream_position()?);
        write!(self.file, "{} 0 obj\n<<{entries}", self.offsets.len())?;
        match stream {
            Some(bytes) => {
                writeln!(self.file, "/Length {}>>\nstream", bytes.len())?;
                self.file.write_all(bytes)?;
                self.file.write_all(b"\nendstream\nendobj\n")?;
            }
            None => self.file.write_all(b">>\nendobj\n")?,
        }
        Ok(self.offsets.len())
    }

    pub fn add_page(&mut self, (width, height): (f32, f32), placing: Transform, pixels: &Pixels) -> io::Result<()> {
        let deflated;
        let (across, down, colours, filter, bytes) = match pixels {
            Pixels::Jpeg(bytes, image) => (image.width(), image.height(), image.n(), "DCT", *bytes),
            Pixels::Unpacked(pixmap) => {
                deflated = deflate(pixmap)?;
                (pixmap.width(), pixmap.height(), pixmap.n() - u8::from(pixmap.alpha()), "Flate", &deflated[..])
            }
        };
        let space = match colours {
            1 => "Gray",
            4 => "CMYK",
            _ => "RGB",
        };
        let entries = format!(
            "/Subtype/Image/Width {across}/Height {down}/BitsPerComponent 8/ColorSpace/Device{space}/Filter/{filter}Decode"
        );
        let picture = self.add(&entries, Some(bytes))?;
        let matrix = placing.0.map(|value| value.to_string()).join(" ");
        let content = self.add("", Some(format!("{matrix} cm /Picture Do").as_bytes()))?;
        let resources = format!("/Resources<</XObject<</Picture {picture} 0 R>>>>");
        let page = self.add(
            &format!(
                "/Type/Page/Parent {PAGE_LIST} 0 R/MediaBox[0 0 {width} {height}]{resources}/Contents {content} 0 R"
            ),
            None,
        )?;
        self.pages.push(page);
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        let catalog = self.add(&format!("/Type/Catalog/Pages {PAGE_LIST} 0 R"), None)?;
        self.offsets[PAGE_LIST - 1] = self.file.stream_position()?;
        let kids: String = self.pages.iter().map(|page| format!("{page} 0 R ")).collect();
        writeln!(self.file, "{PAGE_LIST} 0 obj\n<</Type/Pages/Kids[{kids}]/Count {}>>\nendobj", self.pages.len())?;
        let (index, size) = (self.file.stream_position()?, self.offsets.len() + 1);
        writeln!(self.file, "xref\n0 {size}\n0000000000 65535 f ")?;
        self.offsets.iter().try_for_each(|offset| writeln!(self.file, "{offset:010} 00000 n "))?;
        writeln!(self.file, "trailer\n<</Size {size}/Root {catalog} 0 R>>\nstartxref\n{index}\n%%EOF")?;
        self.file.flush()
    }
}

/// What is transparent comes out white, like the paper under it.
fn deflate(pixmap: &Pixmap) -> io::Result<Vec<u8>> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::new(2));
    if pixmap.alpha() {
        let channels = usize::from(pixmap.n());
        for row in pixmap.samples().chunks(channels << 14) {
            let on_white = row.chunks_exact(channels).filter_map(<[u8]>::split_last).flat_map(|(alpha, colours)| {
                colours
                    .iter()
                    .map(move |colour| if channels == 5 { *colour } else { colour.saturating_add(255 - alpha) })
            });
            encoder.write_all(&on_white.collect::<Vec<u8>>())?;
        }
    } else {
        encoder.write_all(pixmap.samples())?;
    }
    encoder.finish()
}
