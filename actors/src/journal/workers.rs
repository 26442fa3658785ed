//! What each worker last offered.

use std::time::Duration;

use sqlx::Row;

use super::{Journal, Result};
use crate::attempt::Offer;

impl Journal {
    pub(crate) async fn remember_worker(&self, name: &str, offer: &Offer) -> Result<()> {
        let sql = "INSERT INTO workers (name, offer, seen) VALUES ($1, $2, {now})
                   ON CONFLICT (name) DO UPDATE SET offer = excluded.offer, seen = excluded.seen";
        self.query(sql).bind(name).bind(serde_json::to_string(offer)?).execute(&self.pool).await?;
        Ok(())
    }

    pub(crate) async fn forget_worker(&self, name: &str) -> Result<()> {
        self.query("DELETE FROM workers WHERE name = $1").bind(name).execute(&self.pool).await?;
        Ok(())
    }

    /// Those that were seen within `span`. The others are forgotten.
    pub(crate) async fn workers(&self, span: Duration) -> Result<Vec<(String, Offer)>> {
        self.query("DELETE FROM workers WHERE seen < {now} - $1")
            .bind(span.as_millis() as i64)
            .execute(&self.pool)
            .await?;
        let rows = self.query("SELECT name, offer FROM workers").fetch_all(&self.pool).await?;
        rows.iter()
            .map(|row| Ok((row.try_get("name")?, serde_json::from_str(&row.try_get::<String, _>("offer")?)?)))
            .collect()
    }
}
