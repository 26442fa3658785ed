//! Downloads a model.

use std::time::Duration;

use anyhow::{Context, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use reqwest::Url;
use skillmesh_document::page_ocr::ModelFile;

pub const MAKERS: &str = "https://www.modelscope.cn/models/RapidAI/RapidOCR/resolve/v3.10.0/onnx/PP-OCRv6";
/// How long the hub may stay silent.
const PATIENCE: Duration = Duration::from_secs(20);

pub async fn download(hub: &Url, file: &ModelFile) -> anyhow::Result<Vec<u8>> {
    let url = format!("{}/{}/{}", hub.as_str().trim_end_matches('/'), file.hub_folder, file.name);
    get(&url, file).await.map_err(|error| {
        anyhow::anyhow!(
            "cannot download {} ({error:#}). Try again, or run `pip download --no-deps rapidocr==3.10.0` on any \
             machine and give the wheel to `skillmesh models fetch --from`.",
            file.name
        )
    })
}

async fn get(url: &str, file: &ModelFile) -> anyhow::Result<Vec<u8>> {
    let client = reqwest::Client::builder()
        .user_agent(concat!("skillmesh/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(PATIENCE)
        .read_timeout(PATIENCE)
        .build()?;
    let mut response = client.get(url).send().await?.error_for_status()?;
    let style = ProgressStyle::with_template("{msg} {wide_bar} {bytes}/{total_bytes} {bytes_per_sec} {eta}")?;
    let progress =
        ProgressBar::new(file.bytes).with_style(style).with_message(file.name).with_finish(ProgressFinish::AndClear);
    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await.context("the download broke off")? {
        bytes.extend_from_slice(&chunk);
        ensure!(bytes.len() as u64 <= file.bytes, "the answer is larger than the model");
        progress.set_position(bytes.len() as u64);
    }
    Ok(bytes)
}
