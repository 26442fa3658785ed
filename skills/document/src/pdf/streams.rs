//! Decodes content streams, and notices damage that MuPDF would pass over.

use flate2::{Decompress, FlushDecompress, Status};
use mupdf::pdf::PdfObject;

use super::objects::Lenient;

/// No page is drawn with more, and a worker has no memory for it.
const LONGEST: usize = 128 << 20;

pub struct Streams {
    inflater: Decompress,
}

impl Default for Streams {
    fn default() -> Self {
        Self { inflater: Decompress::new(false) }
    }
}

impl Streams {
    /// Adds what can be read of the stream to `content`. False if that is not all of it.
    pub fn read(&mut self, stream: &PdfObject, content: &mut Vec<u8>) -> bool {
        let is_deflated = stream.get("Filter").is_some_and(|filter| match &filter.items()[..] {
            [only] => only.name() == "FlateDecode",
            _ => filter.name() == "FlateDecode",
        });
        if is_deflated && stream.get("DecodeParms").is_none() {
            stream.read_raw_stream().is_ok_and(|raw| raw.is_empty() || self.inflate(&raw, content))
        } else {
            stream.read_stream().map(|bytes| content.extend(bytes)).is_ok()
        }
    }

    /// The zlib header and checksum are left aside, as some writers get them wrong.
    fn inflate(&mut self, raw: &[u8], content: &mut Vec<u8>) -> bool {
        self.inflater.reset(false);
        while content.len() < LONGEST {
            content.reserve((6 * raw.len()).clamp(4096, 4 << 20));
            let rest = raw.get(2 + self.inflater.total_in() as usize..).unwrap_or_default();
            match self.inflater.decompress_vec(rest, content, FlushDecompress::None) {
                Ok(Status::StreamEnd) => return true,
                Ok(_) if content.len() == content.capacity() => {}
                // Some writers flush their last block and never close the stream.
                Ok(_) => return raw.ends_with(&[0, 0, 0xff, 0xff]),
                Err(_) => break,
            }
        }
        false
    }
}
