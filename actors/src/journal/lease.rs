//! A coordinator's right to run jobs. It is measured on the database's clock, and every round of writes
//! starts by proving it, so a coordinator that wakes from a freeze can commit nothing.

use sqlx::{Any, AnyConnection, Row, Transaction};

use super::{Journal, JournalError, Result};

const LEASE_MS: i64 = 5000;

/// One transaction of a coordinator that holds its lease.
pub struct Round<'j> {
    pub(super) journal: &'j Journal,
    pub(super) transaction: Transaction<'static, Any>,
    pub(super) epoch: i64,
}

impl Journal {
    /// Takes a new lease, and frees the jobs of this coordinator's earlier life. Returns its epoch.
    pub(crate) async fn enlist(&self, name: &str) -> Result<i64> {
        let mut transaction = self.pool.begin().await?;
        let earlier = self.query("DELETE FROM coordinators WHERE name = $1 OR $2 = 1 RETURNING epoch");
        let earlier = earlier.bind(name).bind(i64::from(!self.shared)).fetch_all(&mut *transaction).await?;
        for row in earlier {
            self.requeue(&mut transaction, row.try_get("epoch")?).await?;
        }
        let enlisted = self.query("INSERT INTO coordinators (name, expires) VALUES ($1, {now} + $2) RETURNING epoch");
        let epoch = enlisted.bind(name).bind(LEASE_MS).fetch_one(&mut *transaction).await?.try_get("epoch")?;
        transaction.commit().await?;
        Ok(epoch)
    }

    pub(crate) async fn round(&self, epoch: i64) -> Result<Round<'_>> {
        let mut transaction = self.pool.begin().await?;
        // On SQLite the folder's lock is the lease, and an idle node need not write.
        if self.shared {
            let renewal =
                self.query("UPDATE coordinators SET expires = {now} + $1 WHERE epoch = $2").bind(LEASE_MS).bind(epoch);
            if renewal.execute(&mut *transaction).await?.rows_affected() == 0 {
                return Err(JournalError::Fenced);
            }
        }
        Ok(Round { journal: self, transaction, epoch })
    }

    async fn requeue(&self, connection: &mut AnyConnection, epoch: i64) -> Result<u64> {
        let sql = "UPDATE jobs SET state = 'queued', owner = NULL WHERE state = 'running' AND owner = $1";
        Ok(self.query(sql).bind(epoch).execute(connection).await?.rows_affected())
    }
}

impl Round<'_> {
    /// Ends the leases that have run out, and queues their jobs again.
    pub async fn take_over(&mut self) -> Result<()> {
        let sql = "DELETE FROM coordinators
                   WHERE epoch IN (SELECT epoch FROM coordinators WHERE expires < {now} AND epoch <> $1 {skip_locked})
                   RETURNING epoch, name";
        for row in self.journal.query(sql).bind(self.epoch).fetch_all(&mut *self.transaction).await? {
            let jobs = self.journal.requeue(&mut self.transaction, row.try_get("epoch")?).await?;
            tracing::warn!(
                coordinator = row.try_get::<String, _>("name")?,
                jobs,
                "taking over from a lost coordinator"
            );
        }
        Ok(())
    }

    /// Gives up the lease, so that nobody has to wait for it to run out.
    pub async fn resign(&mut self) -> Result<()> {
        self.journal.requeue(&mut self.transaction, self.epoch).await?;
        let sql = "DELETE FROM coordinators WHERE epoch = $1";
        self.journal.query(sql).bind(self.epoch).execute(&mut *self.transaction).await?;
        Ok(())
    }

    pub async fn commit(self) -> Result<()> {
        Ok(self.transaction.commit().await?)
    }
}
