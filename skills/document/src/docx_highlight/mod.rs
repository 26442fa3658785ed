mod comments;
mod runs;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use skillmesh_sdk::{Call, ErrorCode, Failure, Skill};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::docx::package::{Package, damaged};
use crate::docx::{Origin, WordFile};
use crate::draft::Traced;
use crate::markup::Request;
use crate::model::Region;
use crate::reading::OneFile;
use comments::Comments;
use runs::Edits;

pub struct DocxHighlight;

/// A stretch of one run, with the index of its part.
type Place = (usize, Origin);

impl Skill for DocxHighlight {
    const MANIFEST: &'static str = include_str!("skill.yaml");
    type Input = Request;
    type Output = OneFile;

    fn run(request: Request, call: &mut Call) -> Result<OneFile, Failure> {
        let mut word = WordFile::open(&call.path(&request.file)?)?;
        let mut comments = Comments::open(&mut word)?;
        let mut changed = BTreeMap::new();
        for (index, edits) in plan(&request, &word, &mut comments)? {
            let part = &word.parts[index];
            changed.insert(part.name.clone(), edits.apply(&part.xml));
        }
        changed.extend(comments.into_parts(&mut word)?);
        let (file, path) = call.create();
        save(&mut word.package, &changed, &path)?;
        Ok(OneFile { file })
    }
}

/// The edits to each part.
fn plan(request: &Request, word: &WordFile, comments: &mut Comments) -> Result<BTreeMap<usize, Edits>, Failure> {
    let blocks = word.blocks().0;
    let (highlights, notes) = request.plan();
    let (mut edits, mut commented) = (BTreeMap::<usize, Edits>::new(), Vec::new());
    for highlight in highlights {
        let places = places(highlight.regions, &blocks)?;
        for (part, stretch) in &places {
            edits.entry(*part).or_default().highlight(*stretch, highlight.colour.word_name);
        }
        commented.extend(highlight.note.map(|note| (places, note)));
    }
    for note in notes {
        commented.push((places(note.region.map(std::slice::from_ref).unwrap_or_default(), &blocks)?, note.text));
    }
    let in_body = blocks.iter().filter(|(part, _)| *part == word.main);
    let opening = in_body.flat_map(|(_, traced)| traced.origins.iter().flatten()).next();
    for (places, text) in commented {
        let stretches = || places.iter().filter(|(part, _)| *part == word.main).map(|(_, stretch)| stretch);
        let first = stretches().min_by_key(|stretch| stretch.start).or(opening);
        let last = stretches().max_by_key(|stretch| stretch.end).or(opening);
        if let (Some(first), Some(last)) = (first, last) {
            edits.entry(word.main).or_default().comment(*first, *last, comments.add(&text));
        }
    }
    Ok(edits)
}

fn places(regions: &[Region], blocks: &[(usize, Traced<Origin>)]) -> Result<Vec<Place>, Failure> {
    let mut places = Vec::<Place>::new();
    for region in regions {
        let found = match *region {
            Region::InBlock { block, start, end } => {
                let block = blocks.get(block as usize);
                block.and_then(|(part, traced)| Some((*part, traced.origins.get(start as usize..end as usize)?)))
            }
            Region::OnPage { .. } => None,
        };
        let (part, origins) = found.ok_or_else(|| {
            Failure::permanent(
                ErrorCode::InvalidInput,
                "A region is not in this Word file. Pass the file that was reviewed.",
            )
        })?;
        let first = places.len();
        for origin in origins.iter().flatten() {
            match places[first..].last_mut() {
                Some((_, stretch)) if stretch.run == origin.run => stretch.end = origin.end,
                _ => places.push((part, *origin)),
            }
        }
    }
    Ok(places)
}

/// Copies the parts that are unchanged without unpacking them.
fn save(package: &mut Package, changed: &BTreeMap<String, String>, path: &Path) -> Result<(), Failure> {
    let mut copy = ZipWriter::new(BufWriter::new(File::create(path).map_err(Failure::storage)?));
    let options = SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Deflated).compression_level(Some(1));
    for (name, text) in changed {
        copy.start_file(name, options).map_err(Failure::storage)?;
        copy.write_all(text.as_bytes()).map_err(Failure::storage)?;
    }
    for index in 0..package.archive.len() {
        let part = package.archive.by_index_raw(index).map_err(|_| damaged())?;
        if !changed.contains_key(&*String::from_utf8_lossy(part.name_raw())) {
            copy.raw_copy_file(part).map_err(Failure::storage)?;
        }
    }
    copy.finish().map_err(Failure::storage)?.flush().map_err(Failure::storage)
}

#[cfg(test)]
mod tests;
