//! `skillmesh compare`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use serde_json::{Value, json};
use skillmesh_contract::playbook;
use skillmesh_sdk::{Blob, Failure};

use crate::commands::inputs::check_file;
use crate::commands::reader::{ReadArgs, Reader};
use crate::commands::review::receive_into;
use crate::local::Local;
use crate::output;
use crate::settings::Settings;

/// What tells an earlier redline page, which may be replaced, from a file of the user's own.
const MARK: &str = r#"<meta name="generator" content="skillmesh redline">"#;
/// Of the unchanged words between two changes, this many characters are printed at each end.
const CONTEXT: usize = 30;

#[derive(clap::Args)]
pub struct Args {
    old: PathBuf,
    new: PathBuf,
    /// Whose rules the changes are held to
    #[arg(long, value_name = "NAME|FILE", default_value = "commercial")]
    playbook: String,
    /// The redline page, or a folder for it
    #[arg(long, value_name = "FILE", default_value = "redline.html")]
    out: PathBuf,
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    read: ReadArgs,
}

pub async fn run(args: Args, settings: Settings) -> anyhow::Result<ExitCode> {
    let (reader, playbook) = (args.read.resolve(settings)?, playbook::load(&args.playbook)?);
    let page = if args.out.extension().is_none() { args.out.join("redline.html") } else { args.out.clone() };
    let is_ours = !page.exists() || std::fs::read_to_string(&page).is_ok_and(|text| text.contains(MARK));
    ensure!(is_ours, "{} is not an earlier redline page, and would be lost; give another --out", page.display());
    for file in [&args.old, &args.new] {
        check_file(file, &reader.settings).with_context(|| format!("cannot use {}", file.display()))?;
    }
    let local = Local::start(&reader.settings).await?;
    let compared = compare(&local, &args, &reader, &playbook, &page).await;
    local.stop().await;
    let result = match compared? {
        Ok(result) => result,
        Err(failure) => {
            output::note(output::plain(&format!(
                "Cannot compare {} with {}. {failure}",
                args.old.display(),
                args.new.display()
            )));
            return Ok(ExitCode::FAILURE);
        }
    };
    if args.json {
        output::json(&result)?
    } else {
        print(&result)?
    }
    output::note(format_args!("Redline: {}", page.display()));
    Ok(ExitCode::SUCCESS)
}

/// The inner error is the documents' own.
async fn compare(
    local: &Local,
    args: &Args,
    reader: &Reader,
    playbook: &str,
    page: &Path,
) -> anyhow::Result<Result<Value, Failure>> {
    let (old, new) = (local.add_file(&args.old).await?, local.add_file(&args.new).await?);
    let playbook = local.coordinator.receive(playbook.as_bytes()).await?;
    let mut input = reader.options.clone();
    (input["old"], input["new"], input["playbook"]) = (json!(old.blob()), json!(new.blob()), json!(playbook.blob()));
    (input["old_name"], input["new_name"]) = (json!(args.old.to_string_lossy()), json!(args.new.to_string_lossy()));
    let called = local.call("contract-redline", input, reader.context.clone()).await?;
    let mut result = match called.outcome.into_result() {
        Ok(result) => result,
        Err(failure) => return Ok(Err(failure)),
    };
    let blob: Blob = serde_json::from_value(result["redline"].take())?;
    let mut bytes = tokio::fs::File::open(local.coordinator.blobs().open(&blob).await?.path()).await?;
    let folder = page.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let write = async {
        std::fs::create_dir_all(folder)?;
        anyhow::Ok(receive_into(folder, &blob, &mut bytes).await?.persist(page)?)
    };
    write.await.with_context(|| format!("cannot write {}; give another --out", page.display()))?;
    result["redline"] = json!(page.to_string_lossy());
    Ok(Ok(result))
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Value) -> String {
    output::plain(&value.as_str().map_or_else(|| value.to_string(), str::to_owned))
}

fn joined(list: &Value) -> String {
    Some(Vec::from_iter(items(list).iter().map(text)).join(", "))
        .filter(|all| !all.is_empty())
        .unwrap_or_else(|| "none".to_owned())
}

fn print(result: &Value) -> std::io::Result<()> {
    for change in items(&result["changes"]) {
        let mut numbers = Vec::from_iter(
            [&change["old"], &change["new"]].iter().filter(|side| !side.is_null()).map(|side| text(&side["number"])),
        );
        numbers.dedup();
        let words: String = items(&change["edits"]).iter().map(edit).collect();
        output::line(format_args!("{:<10} {} {words}", text(&change["kind"]), numbers.join(" -> ")))?;
        if !items(&change["breaks"]).is_empty() {
            output::line(format_args!("{:<10} breaks: {}", "", joined(&change["breaks"])))?;
        }
    }
    for field in items(&result["fields"]) {
        output::line(format_args!(
            "{:<10} {}: {} -> {}",
            "value",
            text(&field["name"]),
            joined(&field["old"]),
            joined(&field["new"])
        ))?;
    }
    for finding in items(&result["new_findings"]) {
        output::line(format_args!("{:<10} {}", "finding", text(&finding["message"])))?;
    }
    let unread = ["old", "new"].map(|side| (side, &result[format!("{side}_unread_pages")]));
    for (side, pages) in unread.iter().filter(|(_, pages)| !items(pages).is_empty()) {
        output::line(format_args!(
            "{:<10} pages of the {side} version that were not compared: {}",
            "unread",
            joined(pages)
        ))?;
    }
    items(&result["degraded"]).iter().for_each(|step| output::note(text(&step["message"])));
    if items(&result["changes"]).is_empty() {
        output::line("No changes in the text that was read.")?;
    }
    Ok(())
}

/// In the style of `git diff --word-diff`.
fn edit(edit: &Value) -> String {
    let words = text(&edit["text"]);
    let letters = Vec::from_iter(words.chars());
    match edit["op"].as_str() {
        Some("delete") => format!("[-{words}-]"),
        Some("insert") => format!("{{+{words}+}}"),
        _ if letters.len() > 2 * CONTEXT => {
            letters[..CONTEXT].iter().chain(&['…']).chain(&letters[letters.len() - CONTEXT..]).collect()
        }
        _ => words,
    }
}
