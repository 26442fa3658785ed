//! Accepts connections so that strangers cannot hold up anybody else.

use std::collections::VecDeque;
use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use tokio::net::{TcpListener, TcpStream};
use tokio::task::{AbortHandle, JoinSet};

use super::handshake::HANDSHAKE_LIMIT;

/// Past this many the oldest gives way. A real peer finishes long before its turn comes.
const MAX_HANDSHAKES: usize = 256;

pub struct Gate<T> {
    listener: TcpListener,
    handshakes: JoinSet<(io::Result<T>, SocketAddr)>,
    oldest_first: VecDeque<AbortHandle>,
}

impl<T: Send + 'static> Gate<T> {
    pub fn new(listener: TcpListener) -> Self {
        Self { listener, handshakes: JoinSet::new(), oldest_first: VecDeque::new() }
    }

    pub fn local_addr(&self) -> io::Result<SocketAddr> {
        self.listener.local_addr()
    }

    /// The next connection that completes `handshake`. They run side by side, each with a time limit.
    pub async fn next<F>(&mut self, handshake: impl Fn(TcpStream) -> F) -> (T, SocketAddr)
    where
        F: Future<Output = io::Result<T>> + Send + 'static,
    {
        loop {
            tokio::select! {
                Some(joined) = self.handshakes.join_next() => match joined {
                    Ok((Ok(connection), address)) => return (connection, address),
                    Ok((Err(error), address)) if error.kind() == io::ErrorKind::PermissionDenied => {
                        tracing::warn!(%address, %error, "refused a node");
                    }
                    Ok((Err(error), address)) => tracing::debug!(%address, %error, "a handshake failed"),
                    Err(_) => {}
                },
                accepted = self.listener.accept() => match accepted {
                    Ok((socket, address)) => {
                        let limited = tokio::time::timeout(HANDSHAKE_LIMIT, handshake(socket));
                        self.begin(async move { (limited.await.unwrap_or_else(|late| Err(late.into())), address) });
                    }
                    Err(error) => {
                        tracing::warn!(%error, "cannot accept a connection");
                        tokio::time::sleep(Duration::from_millis(100)).await;
                    }
                },
            }
        }
    }

    fn begin(&mut self, handshake: impl Future<Output = (io::Result<T>, SocketAddr)> + Send + 'static) {
        self.oldest_first.retain(|task| !task.is_finished());
        if self.oldest_first.len() >= MAX_HANDSHAKES
            && let Some(oldest) = self.oldest_first.pop_front()
        {
            oldest.abort();
        }
        self.oldest_first.push_back(self.handshakes.spawn(handshake));
    }
}
