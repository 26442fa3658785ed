//! Decodes content streams.

use mupdf::pdf::PdfObject;

/// None if the stream is missing or damaged.
pub fn read(stream: &PdfObject) -> Option<Vec<u8>> {
    stream.read_stream().ok()
}
