//! HTTPS with the node's own certificate.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;

use skillmesh_actors::cluster::{Gate, Tls};
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::server::TlsStream;

pub struct Listener {
    gate: Gate<TlsStream<TcpStream>>,
    tls: Arc<Tls>,
}

impl Listener {
    pub fn new(listener: TcpListener, tls: Arc<Tls>) -> Self {
        Self { gate: Gate::new(listener), tls }
    }
}

impl axum::serve::Listener for Listener {
    type Io = TlsStream<TcpStream>;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (Self::Io, SocketAddr) {
        let handshake = |socket: TcpStream| {
            let _ = socket.set_nodelay(true);
            self.tls.public_acceptor().accept(socket)
        };
        self.gate.next(handshake).await
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.gate.local_addr()
    }
}
