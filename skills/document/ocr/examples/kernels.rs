//! Times the OCR engine on each instruction set that this processor has.
//!
//! Usage: `kernels MODELS_DIR PAGE.pgm...`, with pages as `pdftoppm -gray` writes them.

use std::error::Error;
use std::fs;
use std::time::Instant;

use skillmesh_ocr::{Cpu, Grey, PpOcr};

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let models = arguments.next().ok_or("Usage: kernels MODELS_DIR PAGE.pgm...")?;
    let pages = arguments.map(|path| read_pgm(&fs::read(path)?)).collect::<Result<Vec<_>, _>>()?;
    for (name, cpu) in Cpu::available() {
        let mut engine = PpOcr::load_for(models.as_ref(), cpu)?;
        let (start, mut characters) = (Instant::now(), 0);
        for page in &pages {
            characters += engine.read(page)?.lines.iter().map(|line| line.characters.len()).sum::<usize>();
        }
        println!("{name}: {:.3} s a page, {characters} characters", start.elapsed().as_secs_f32() / pages.len() as f32);
    }
    Ok(())
}

fn read_pgm(bytes: &[u8]) -> Result<Grey, Box<dyn Error>> {
    let parts: Vec<_> = bytes.splitn(5, u8::is_ascii_whitespace).collect();
    let [b"P5", width, _, b"255", pixels] = parts[..] else { return Err("A page is not a binary PGM file.".into()) };
    Ok(Grey::new(str::from_utf8(width)?.parse()?, pixels.to_vec()))
}
