//! The node's CPU slots, and the warm child processes that its pools share.

use std::io;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::Instant;

use super::child::{Child, Program};
use crate::{disk, lock};

const IDLE_LIMIT: Duration = Duration::from_secs(300);

pub struct Children {
    program: Program,
    scratch_root: PathBuf,
    slots: Semaphore,
    /// Most recently used last.
    idle: Mutex<Vec<(Child, Instant)>>,
}

impl Children {
    pub fn new(program: Program, scratch_root: PathBuf, slots: usize) -> io::Result<Self> {
        disk::reset_dir(&scratch_root)?;
        Ok(Self { program, scratch_root, slots: Semaphore::new(slots), idle: Mutex::default() })
    }

    /// Waits for a slot. The child is the caller's own until it is given back or dropped.
    pub async fn take(&self, skill: &str, memory_mb: u64) -> io::Result<(Child, SemaphorePermit<'_>)> {
        let slot = self.slots.acquire().await.map_err(io::Error::other)?;
        while let Some((mut child, _)) = lock(&self.idle).pop() {
            // What another skill left in memory must not push this one over its limit.
            if child.is_alive() && (child.last_skill == skill || child.resident_mb() <= memory_mb / 2) {
                return Ok((child, slot));
            }
        }
        Ok((Child::spawn(&self.program, &self.scratch_root)?, slot))
    }

    pub fn give_back(&self, child: Child) {
        if child.scratch.clear().is_ok() {
            lock(&self.idle).push((child, Instant::now()));
        }
    }

    pub fn reap_idle(&self) {
        lock(&self.idle).retain_mut(|(child, since)| since.elapsed() < IDLE_LIMIT && child.is_alive());
    }

    pub async fn reap_all(&self) {
        let idle = std::mem::take(&mut *lock(&self.idle));
        futures::future::join_all(idle.into_iter().map(|(child, _)| child.end())).await;
    }
}
