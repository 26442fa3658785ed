//! Writes small PDFs for tests.

/// `/R` is Helvetica, `/B` its bold, `/C` a Chinese font that is not embedded, and `/Scan` a picture.
const RESOURCES: &str = "/Font<</R<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>\
    /B<</Type/Font/Subtype/Type1/BaseFont/Helvetica-Bold/Encoding/WinAnsiEncoding>>\
    /C<</Type/Font/Subtype/Type0/BaseFont/SimSun/Encoding/GBK-EUC-H/DescendantFonts[<</Type/Font\
    /Subtype/CIDFontType2/BaseFont/SimSun/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>\
    /FontDescriptor<</FontName/SimSun/Flags 4>>/W[814 939 500]>>]>>/X 4 0 R>>\
    /XObject<</Scan 3 0 R/Form 4 0 R>>/Properties<</Layer 4 0 R>>";

/// An A4 file. Its own objects are numbered from 4, and the first is also the resource `/X`, `/Form` and `/Layer`.
#[derive(Default)]
pub struct Sample {
    pub pages: Vec<String>,
    pub page_entries: &'static str,
    pub catalog_entries: &'static str,
    pub objects: Vec<String>,
}

pub fn stream(entries: &str, content: &str) -> String {
    format!("<<{entries}/Length {}>>\nstream\n{content}\nendstream", content.len())
}

/// Sets a line in 10-point type with its baseline `down` points from the top.
pub fn line(font: &str, x: u32, down: u32, text: &str) -> String {
    let encoding = if font == "C" { encoding_rs::GBK } else { encoding_rs::WINDOWS_1252 };
    format!("BT /{font} 10 Tf {x} {} Td <{}> Tj ET\n", 842 - down, hex::encode(encoding.encode(text).0))
}

pub fn lines(font: &str, x: u32, down: u32, texts: &[&str]) -> String {
    texts.iter().zip(0..).map(|(text, index)| line(font, x, down + 13 * index, text)).collect()
}

impl Sample {
    pub fn of(page: impl Into<String>) -> Self {
        Self { pages: vec![page.into()], ..Self::default() }
    }

    pub fn bytes(&self) -> Vec<u8> {
        let first_page = 4 + self.objects.len().max(1);
        let kids: String = (0..self.pages.len()).map(|index| format!("{} 0 R ", first_page + 2 * index)).collect();
        let picture = "/Subtype/Image/Width 32/Height 32/BitsPerComponent 8/ColorSpace/DeviceGray";
        let mut objects = vec![
            format!("<</Type/Catalog/Pages 2 0 R{}>>", self.catalog_entries),
            format!(
                "<</Type/Pages/Kids[{kids}]/Count {}/MediaBox[0 0 595 842]/Resources<<{RESOURCES}>>>>",
                self.pages.len()
            ),
            stream(picture, &"~".repeat(1024)),
        ];
        objects.extend(self.objects.iter().cloned());
        objects.resize(first_page - 1, "null".to_owned());
        for content in &self.pages {
            objects.push(format!(
                "<</Type/Page/Parent 2 0 R/Contents {} 0 R{}>>",
                objects.len() + 2,
                self.page_entries
            ));
            objects.push(stream("", content));
        }
        let (mut file, mut index, size) = ("%PDF-1.7\n".to_owned(), String::new(), objects.len() + 1);
        for (object, number) in objects.iter().zip(1..) {
            index += &format!("{:010} 00000 n \n", file.len());
            file += &format!("{number} 0 obj\n{object}\nendobj\n");
        }
        let trailer = format!("trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{}\n%%EOF\n", file.len());
        format!("{file}xref\n0 {size}\n0000000000 65535 f \n{index}{trailer}").into_bytes()
    }

    pub fn encrypted(&self, password: &str) -> Vec<u8> {
        let mut options = mupdf::pdf::PdfWriteOptions::default();
        options.set_encryption(mupdf::pdf::Encryption::Aes128).set_owner_password("owner").set_user_password(password);
        self.rewritten(options)
    }

    pub fn rewritten(&self, options: mupdf::pdf::PdfWriteOptions) -> Vec<u8> {
        let mut bytes = Vec::new();
        mupdf::pdf::PdfDocument::from_bytes(&self.bytes()).unwrap().write_to_with_options(&mut bytes, options).unwrap();
        bytes
    }
}
