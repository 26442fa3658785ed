//! What the user sees while a review runs, and when it has ended.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressState, ProgressStyle};

use crate::output::{self, count};
use crate::report::Spool;

const BAR: &str = "{bar:30} {pos}/{len} files, {rate} a second, {eta} left";
/// A log file gets a line now and then instead of a bar.
const LOG_EVERY: Duration = Duration::from_secs(10);
const FAILURES_SHOWN: usize = 10;

pub struct Progress {
    bar: ProgressBar,
    logged: Instant,
    obstacle: Option<String>,
}

impl Progress {
    pub fn new(files: usize) -> Self {
        let rate = |state: &ProgressState, to: &mut dyn std::fmt::Write| {
            write!(to, "{:.1}", state.per_sec()).unwrap_or_default()
        };
        let style =
            ProgressStyle::with_template(BAR).unwrap_or_else(|_| ProgressStyle::default_bar()).with_key("rate", rate);
        let bar = ProgressBar::new(files as u64).with_style(style).with_finish(ProgressFinish::AndClear);
        bar.tick();
        Self { bar, logged: Instant::now(), obstacle: None }
    }

    /// More files have turned up, inside an archive.
    pub fn add(&self, files: usize) {
        self.bar.inc_length(files as u64);
    }

    pub fn advance(&mut self) {
        self.bar.inc(1);
        if self.logged.elapsed() >= LOG_EVERY && !std::io::stderr().is_terminal() {
            self.logged = Instant::now();
            let (bar, files) = (&self.bar, self.bar.length().unwrap_or_default());
            output::note(format_args!(
                "{}/{files} files, {:.1} a second, {} left",
                bar.position(),
                bar.per_sec(),
                HumanDuration(bar.eta())
            ));
        }
    }

    /// Nothing has ended for a while. Each obstacle is said once.
    pub fn report(&mut self, obstacle: Option<String>) {
        self.bar.tick();
        if let Some(text) = obstacle.as_ref().filter(|_| obstacle != self.obstacle) {
            self.bar.suspend(|| output::note(output::plain(text)));
        }
        self.obstacle = obstacle;
    }
}

pub fn print_summary(spool: &Spool, reused: u64, elapsed: Duration) {
    let totals = spool.totals();
    let earlier = if reused > 0 { format!(" ({reused} from an earlier run)") } else { String::new() };
    output::note(format_args!(
        "{}{earlier}, {}, in {:.1} s: {} ok, {} to review, {} failed, {} skipped",
        count(totals.files, "file"),
        count(totals.pages, "page"),
        elapsed.as_secs_f64(),
        totals.ok,
        totals.review_required,
        totals.failed,
        totals.skipped
    ));
    for (file, error) in totals.failures.iter().take(FAILURES_SHOWN) {
        output::note(output::plain(&format!("  {file}: {error}")));
    }
    if totals.failures.len() > FAILURES_SHOWN {
        output::note(format_args!("  and {} more, which the report lists", totals.failures.len() - FAILURES_SHOWN));
    }
    for (code, (files, message)) in &totals.degradations {
        output::note(output::plain(&format!("{} reviewed only in part. {code}: {message}", count(*files, "file"))));
    }
}
