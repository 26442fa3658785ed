//! The journal: every accepted job and what became of it, in SQLite or PostgreSQL through the same code.

mod admission;
mod commit;
mod lease;
mod queries;
mod records;
mod retention;
mod seal;
mod workers;

use std::path::Path;
use std::time::Duration;

use skillmesh_sdk::{ErrorCode, Failure};
use sqlx::any::{AnyArguments, AnyPoolOptions};
use sqlx::migrate::{MigrateError, Migration, MigrationType, Migrator};
use sqlx::query::Query;
use sqlx::{Any, AnyConnection, AnyPool, AssertSqlSafe, Connection, SqlSafeStr};

pub(crate) use admission::Admitted;
pub(crate) use commit::{Claim, Claimed, Ending, Write};
pub(crate) use lease::Round;
pub use records::{AttemptRecord, JobFilter, JobRecord, JobState, Selection, Verdict};
pub use seal::Seal;

const MIGRATIONS: &[(&str, &str)] = &[("journal", include_str!("../migrations/0001_journal.sql"))];

const SQLITE_SETUP: &str = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON";
/// A coordinator that freezes inside a transaction must not keep its locks from the one that takes over.
const POSTGRES_SETUP: &str = "SET idle_in_transaction_session_timeout = '3s'; SET client_min_messages = warning";

#[derive(Debug, thiserror::Error)]
pub enum JournalError {
    #[error("the journal: {0}")]
    Database(#[from] sqlx::Error),
    #[error("the journal has a record that this version cannot read: {0}")]
    Record(#[from] serde_json::Error),
    #[error("the blob store: {0}")]
    Store(#[from] std::io::Error),
    #[error("the journal was written by a newer version of skillmesh; upgrade this one")]
    TooNew,
    #[error("this coordinator's lease has passed to another")]
    Fenced,
}

impl JournalError {
    /// The database is down or starting, rather than wrongly set up.
    pub fn is_unreachable(&self) -> bool {
        const STARTING_UP: &str = "57P03";
        match self {
            Self::Database(sqlx::Error::Database(error)) => error.code().is_some_and(|code| code == STARTING_UP),
            other => matches!(other, Self::Database(sqlx::Error::Io(_) | sqlx::Error::PoolTimedOut)),
        }
    }
}

impl From<JournalError> for Failure {
    fn from(error: JournalError) -> Self {
        match error {
            JournalError::TooNew => Self::permanent(ErrorCode::StorageUnavailable, error.to_string()),
            _ => Self::storage(error),
        }
    }
}

type Result<T, E = JournalError> = std::result::Result<T, E>;

#[derive(Clone)]
pub struct Journal {
    pool: AnyPool,
    /// PostgreSQL, where other coordinators may be at work too.
    shared: bool,
}

impl Journal {
    /// The caller must hold the file's folder: a SQLite journal has one coordinator.
    pub async fn sqlite(file: &Path) -> Result<Self> {
        let path = std::path::absolute(file)?;
        let encoded =
            percent_encoding::percent_encode(path.as_os_str().as_encoded_bytes(), percent_encoding::NON_ALPHANUMERIC);
        Self::open(&format!("sqlite:{encoded}?mode=rwc"), false).await
    }

    pub async fn postgres(url: &str) -> Result<Self> {
        Self::open(url, true).await
    }

    async fn open(url: &str, shared: bool) -> Result<Self> {
        sqlx::any::install_default_drivers();
        let setup = if shared { POSTGRES_SETUP } else { SQLITE_SETUP };
        // A pool would hide why it cannot connect, and try until it times out.
        let connecting = tokio::time::timeout(Duration::from_secs(10), AnyConnection::connect(url));
        let mut first = connecting.await.map_err(|_| sqlx::Error::PoolTimedOut)??;
        sqlx::raw_sql(setup).execute(&mut first).await?;
        let pool = AnyPoolOptions::new()
            // SQLite has one writer at a time, and waiting in a queue beats polling for its lock.
            .max_connections(if shared { 8 } else { 1 })
            .acquire_timeout(Duration::from_secs(if shared { 3 } else { 60 }))
            .test_before_acquire(shared)
            .after_connect(move |connection, _| {
                Box::pin(async move { sqlx::raw_sql(setup).execute(connection).await.map(drop) })
            })
            .connect(url)
            .await?;
        first.close().await?;
        let journal = Self { pool, shared };
        journal.migrate().await?;
        Ok(journal)
    }

    async fn migrate(&self) -> Result<()> {
        let migrations = MIGRATIONS.iter().zip(1..).map(|((name, sql), version)| {
            Migration::new(version, (*name).into(), MigrationType::Simple, self.in_dialect(sql).into_sql_str(), false)
        });
        Migrator::with_migrations(migrations.collect()).run(&self.pool).await.map_err(|error| match error {
            MigrateError::VersionMissing(_) => JournalError::TooNew,
            other => sqlx::Error::from(other).into(),
        })
    }

    pub async fn close(&self) {
        self.pool.close().await;
    }

    pub(crate) fn is_shared(&self) -> bool {
        self.shared
    }

    fn query<'q>(&self, sql: &'static str) -> Query<'q, Any, AnyArguments> {
        sqlx::query(self.in_dialect(sql))
    }

    /// Fills in the few words that the two databases spell differently.
    /// `{list}` is a table of one column, `value`, made from the JSON array in `$1`.
    fn in_dialect(&self, sql: &'static str) -> AssertSqlSafe<String> {
        const WORDS: [(&str, &str, &str); 4] = [
            ("{serial}", "INTEGER PRIMARY KEY AUTOINCREMENT", "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY"),
            (
                "{now}",
                "CAST(unixepoch('subsec') * 1000 AS BIGINT)",
                "(extract(epoch FROM clock_timestamp()) * 1000)::bigint",
            ),
            ("{list}", "json_each($1)", "json_array_elements_text($1::text::json)"),
            ("{skip_locked}", "", "FOR UPDATE SKIP LOCKED"),
        ];
        let fill = |sql: String, (word, sqlite, postgres): &(&str, &str, &str)| {
            sql.replace(word, if self.shared { postgres } else { sqlite })
        };
        AssertSqlSafe(WORDS.iter().fold(sql.to_owned(), fill))
    }
}

/// The parameter of `{list}`.
fn list<'a>(items: impl IntoIterator<Item = &'a str>) -> String {
    serde_json::Value::from_iter(items).to_string()
}
