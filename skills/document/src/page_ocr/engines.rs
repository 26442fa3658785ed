//! The OCR engines, each loaded once and kept for the life of the process.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde::Deserialize;
use skillmesh_ocr::{Grey, ModelError, Ocrs, PpOcr, Reading};
use skillmesh_sdk::{ErrorCode, Failure};

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Engine {
    #[default]
    Ppocr,
    Ocrs,
}

pub enum Loaded {
    Ppocr(RefCell<Box<PpOcr>>),
    Ocrs(Box<Ocrs>),
}

thread_local! {
    static LATEST: RefCell<Option<(Engine, PathBuf, Rc<Loaded>)>> = const { RefCell::new(None) };
}

pub fn models_folder() -> PathBuf {
    std::env::var_os("SKILLMESH_MODELS_DIR").unwrap_or_default().into()
}

impl Engine {
    pub fn load(self, models: &Path) -> Result<Rc<Loaded>, Failure> {
        // Taken first, so that two engines are never in memory together.
        let loaded = match LATEST.take().filter(|(engine, folder, _)| *engine == self && folder == models) {
            Some((_, _, loaded)) => Ok(loaded),
            None if self == Self::Ocrs => Ocrs::load(&models.join("ocrs")).map(|ocrs| Loaded::Ocrs(ocrs.into()).into()),
            None => PpOcr::load(models).map(|ppocr| Loaded::Ppocr(RefCell::new(ppocr.into())).into()),
        };
        let loaded = loaded.map_err(|error| self.unavailable(&error))?;
        LATEST.set(Some((self, models.to_owned(), Rc::clone(&loaded))));
        Ok(loaded)
    }

    fn unavailable(self, error: &ModelError) -> Failure {
        let remedy = match self {
            Self::Ppocr => "Run `skillmesh models fetch`, with --from on a machine that has no internet",
            Self::Ocrs => "Put the ocrs project's text-detection and text-recognition models in that folder",
        };
        Failure::permanent(ErrorCode::OcrUnavailable, format!("{error}. {remedy}, then run the command again."))
    }
}

impl Loaded {
    pub fn read(&self, page: &Grey) -> Result<Reading, Failure> {
        match self {
            Self::Ppocr(engine) => engine.borrow_mut().read(page).map_err(|error| Engine::Ppocr.unavailable(&error)),
            Self::Ocrs(engine) => engine.read(page).map_err(|error| Engine::Ocrs.unavailable(&error)),
        }
    }
}
