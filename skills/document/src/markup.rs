//! What goes into a highlighted copy, whatever its format.

use serde::Deserialize;
use skillmesh_sdk::Blob;

use crate::model::Region;

/// The types of the default playbook have colours that are easy to tell apart.
const COLOURS: [(&str, Colour); 6] = [
    ("payment", Colour { rgb: [255, 238, 120], word_name: "yellow" }),
    ("breach_liability", Colour { rgb: [255, 184, 184], word_name: "magenta" }),
    ("dispute_resolution", Colour { rgb: [170, 214, 255], word_name: "cyan" }),
    ("termination", Colour { rgb: [255, 206, 148], word_name: "red" }),
    ("confidentiality", Colour { rgb: [184, 238, 176], word_name: "green" }),
    ("governing_law", Colour { rgb: [218, 196, 255], word_name: "lightGray" }),
];

#[derive(Clone, Copy)]
pub struct Colour {
    pub rgb: [u8; 3],
    /// Word has only a few highlighter colours that black text can be read on.
    pub word_name: &'static str,
}

pub const AUTHOR: &str = "skillmesh";

#[derive(Deserialize)]
pub struct Request {
    pub file: Blob,
    clauses: Vec<Clause>,
    #[serde(default)]
    findings: Vec<Finding>,
    notes: Option<bool>,
}

#[derive(Deserialize)]
struct Clause {
    #[serde(rename = "type")]
    kind: String,
    regions: Vec<Region>,
}

#[derive(Deserialize)]
struct Finding {
    message: String,
    severity: Option<String>,
    clause_type: Option<String>,
    regions: Option<Vec<Region>>,
}

pub struct Highlight<'a> {
    pub regions: &'a [Region],
    pub colour: Colour,
    /// The clause's type, and the findings about that type which have no place of their own.
    pub note: Option<String>,
}

pub struct Note<'a> {
    /// None for the start of the document.
    pub region: Option<&'a Region>,
    pub text: String,
}

impl Request {
    pub fn plan(&self) -> (Vec<Highlight<'_>>, Vec<Note<'_>>) {
        let with_notes = self.notes.unwrap_or(true);
        let clauses: Vec<&Clause> = self.clauses.iter().filter(|clause| !clause.regions.is_empty()).collect();
        let mut highlights: Vec<Highlight> = clauses
            .iter()
            .map(|clause| Highlight {
                regions: &clause.regions,
                colour: colour(&clause.kind),
                note: with_notes.then(|| clause.kind.replace('_', " ")),
            })
            .collect();
        let (mut notes, mut unplaced) = (Vec::<Note>::new(), Vec::new());
        for finding in self.findings.iter().filter(|_| with_notes) {
            let label = finding.severity.as_ref().map(|severity| format!("[{severity}] ")).unwrap_or_default();
            let text = label + &finding.message;
            let region = finding.regions.iter().flatten().next();
            let clause = clauses.iter().position(|clause| Some(&clause.kind) == finding.clause_type.as_ref());
            let host = match region {
                Some(_) => notes.iter_mut().find(|note| note.region == region).map(|note| &mut note.text),
                None => clause.and_then(|index| highlights[index].note.as_mut()),
            };
            match host {
                Some(host) => host.extend(["\n", &text]),
                None if region.is_some() => notes.push(Note { region, text }),
                None => unplaced.push(text),
            }
        }
        if !unplaced.is_empty() {
            notes.insert(0, Note { region: None, text: unplaced.join("\n") });
        }
        (highlights, notes)
    }
}

/// A pale colour that depends on the type's name alone, so it is the same in every file.
fn colour(kind: &str) -> Colour {
    if let Some((_, colour)) = COLOURS.iter().find(|(name, _)| *name == kind) {
        return *colour;
    }
    let hash = kind.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    let (hue, depth) = ((hash >> 8) as f32 % 360.0, 60.0 + (hash % 40) as f32);
    let rgb =
        [0.0, 120.0, 240.0].map(|offset: f32| (255.0 - depth * (1.0 - (hue - offset).to_radians().cos()) / 2.0) as u8);
    Colour { rgb, ..COLOURS[hash as usize % COLOURS.len()].1 }
}
