//! `skillmesh playbook train` and `skillmesh playbook eval`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use skillmesh_contract::reading::Reading;
use skillmesh_contract::training::evaluate::Score;
use skillmesh_contract::training::{self, Example, Labels};

use super::loaded;
use crate::commands::exit_code;
use crate::commands::inputs::{Source, check_file};
use crate::commands::reader::ReadArgs;
use crate::commands::reading::read_all;
use crate::output;
use crate::settings::Settings;

#[derive(clap::Args)]
struct Labelled {
    #[arg(value_name = "PLAYBOOK")]
    playbook: String,
    /// One line of JSON for each contract, whose file is found from the folder of the labels
    #[arg(required = true, value_name = "LABELS")]
    labels: Vec<PathBuf>,
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    read: ReadArgs,
}

#[derive(clap::Args)]
pub struct TrainArgs {
    #[command(flatten)]
    labelled: Labelled,
    /// Where the model is written. Its name ends with .model
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

#[derive(clap::Args)]
pub struct EvalArgs {
    #[command(flatten)]
    labelled: Labelled,
}

impl Labelled {
    /// Returns whether any contract could not be read.
    async fn each_example(&self, settings: Settings, mut take: impl FnMut(Example)) -> anyhow::Result<bool> {
        let reader = self.read.resolve(settings)?;
        let mut labelled: BTreeMap<PathBuf, Vec<Labels>> = BTreeMap::new();
        for file in &self.labels {
            let text = std::fs::read_to_string(file)
                .with_context(|| format!("cannot read the labels in {} as UTF-8 text", file.display()))?;
            for labels in Labels::parse(&file.display().to_string(), &text)? {
                let path = file.parent().unwrap_or(Path::new("")).join(&labels.file);
                check_file(&path, &reader.settings)
                    .with_context(|| format!("cannot use {}, which {} names", path.display(), file.display()))?;
                labelled.entry(path.canonicalize()?).or_default().push(labels);
            }
        }
        ensure!(!labelled.is_empty(), "the labels name no contract; write one line of JSON for each");
        read_all(&Vec::from_iter(labelled.keys().cloned()), &reader, |input, reading| {
            match (reading, &input.source) {
                (Ok(reading), Ok(Source::File(path))) => {
                    if !reading.document.unread_pages().is_empty() {
                        output::note(output::plain(&format!(
                            "{}: some pages were not read, and count as empty.",
                            input.name
                        )));
                    }
                    let example = |labels| Example { reading: Reading::new(reading.document.clone()), labels };
                    labelled.remove(path).into_iter().flatten().map(example).for_each(&mut take);
                }
                (Err(error), _) => output::note(output::plain(&format!("{}: {error}", input.name))),
                _ => {}
            }
            Ok(())
        })
        .await?;
        labelled.keys().for_each(|path| {
            output::note(output::plain(&format!("Left out, as no contract was read from it: {}", path.display())))
        });
        Ok(!labelled.is_empty())
    }
}

pub async fn train(TrainArgs { labelled, out }: TrainArgs, settings: Settings) -> anyhow::Result<ExitCode> {
    ensure!(
        out.extension().is_some_and(|extension| extension == "model"),
        "--out must end with .model, so that it replaces no other file"
    );
    let (playbook, mut examples) = (loaded(&labelled.playbook)?, Vec::new());
    let any_failed = labelled.each_example(settings, |example| examples.push(example)).await?;
    // The model then does not depend on where the contracts are kept.
    examples.sort_by(|a, b| a.labels.file.cmp(&b.labels.file));
    let contracts = output::count(examples.len() as u64, "labelled contract");
    let (finished, trained) = tokio::sync::oneshot::channel();
    // On a thread of its own, so that Ctrl-C need not wait for it.
    std::thread::spawn(move || finished.send(training::train(&playbook, &examples)));
    let trained = trained.await??;
    std::fs::write(&out, &trained.model)
        .with_context(|| format!("cannot write {}; give another --out", out.display()))?;
    for name in &trained.unknown_types {
        output::note(output::plain(&format!("Left out, as the playbook has no such clause type: {name}")));
    }
    for (file, name) in &trained.lost_quotes {
        output::note(output::plain(&format!("{file}: a quote for {name} is not in the text, and was left out.")));
    }
    if labelled.json {
        output::json(&trained)?;
    } else {
        let (types, fields) = (trained.types.len() as u64, trained.calibrated_fields.len() as u64);
        output::line(format_args!(
            "Learnt {} and {} from {contracts}.",
            output::count(types, "clause type"),
            output::count(fields, "field")
        ))?;
        output::line(format_args!(
            "To use it, add to a playbook in the same folder: models: [{}]",
            out.file_name().unwrap_or_default().display()
        ))?;
    }
    Ok(exit_code(any_failed))
}

pub async fn eval(EvalArgs { labelled }: EvalArgs, settings: Settings) -> anyhow::Result<ExitCode> {
    let (playbook, mut score) = (loaded(&labelled.playbook)?, Score::default());
    let any_failed = labelled.each_example(settings, |example| score.add(&playbook, &example)).await?;
    if labelled.json {
        output::json(&score)?;
        return Ok(exit_code(any_failed));
    }
    let of = |part: usize, whole: usize| format!("{part} of {whole}");
    let clauses = score.clauses.iter().map(|(name, s)| {
        [
            name.clone(),
            of(s.found, s.labelled),
            s.invented.to_string(),
            of(s.quotes_covered, s.quotes),
            s.still_wrong.to_string(),
        ]
    });
    output::table(["CLAUSE", "FOUND", "INVENTED", "QUOTES COVERED", "STILL WRONG"], clauses)?;
    output::line("")?;
    let fields = score.fields.iter().map(|(name, s)| {
        [
            name.clone(),
            of(s.right, s.stated),
            (s.reported - s.right).to_string(),
            s.confirmed.to_string(),
            s.confirmed_wrong.to_string(),
        ]
    });
    output::table(["FIELD", "RIGHT", "WRONG", "CONFIRMED", "CONFIRMED WRONG"], fields)?;
    Ok(exit_code(any_failed))
}
