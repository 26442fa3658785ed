//! Mutual TLS from a node's certificate files. New files take effect at the next connection.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use jiff::Timestamp;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName};
use rustls::server::WebPkiClientVerifier;
use rustls::version::TLS13;
use rustls::{ClientConfig, RootCertStore, ServerConfig};
use tokio::net::TcpStream;
use tokio_rustls::{TlsAcceptor, TlsConnector, TlsStream};
use x509_parser::prelude::{FromDer, X509Certificate};

use crate::lock;

/// Every node's certificate has this name. Membership comes from the authority, not from an address.
pub(super) const PEER_NAME: &str = "node.skillmesh.invalid";
pub(super) const COORDINATOR_UNIT: &str = "coordinator";

pub(super) type Stream = TlsStream<TcpStream>;

#[derive(Clone, Debug)]
pub struct Credentials {
    pub authority: PathBuf,
    pub certificate: PathBuf,
    pub key: PathBuf,
}

#[derive(Clone, Debug)]
pub struct Identity {
    pub name: String,
    pub serial: String,
    pub coordinator: bool,
    pub expires: Timestamp,
}

pub struct Tls {
    credentials: Credentials,
    loaded: Mutex<Arc<Loaded>>,
}

struct Loaded {
    modified: Option<SystemTime>,
    identity: Identity,
    acceptor: TlsAcceptor,
    connector: TlsConnector,
    public_acceptor: TlsAcceptor,
}

impl Tls {
    pub fn load(credentials: Credentials) -> io::Result<Self> {
        Ok(Self { loaded: Mutex::new(Arc::new(Loaded::from(&credentials)?)), credentials })
    }

    pub fn identity(&self) -> Identity {
        self.current().identity.clone()
    }

    /// For clients that have no certificate of their own.
    pub fn public_acceptor(&self) -> TlsAcceptor {
        self.current().public_acceptor.clone()
    }

    pub(super) async fn accept(&self, socket: TcpStream) -> io::Result<(Stream, Identity)> {
        socket.set_nodelay(true)?;
        identified(self.current().acceptor.accept(socket).await?.into())
    }

    pub(super) async fn connect(&self, socket: TcpStream) -> io::Result<(Stream, Identity)> {
        socket.set_nodelay(true)?;
        let name = ServerName::try_from(PEER_NAME).map_err(io::Error::other)?;
        identified(self.current().connector.connect(name, socket).await?.into())
    }

    fn current(&self) -> Arc<Loaded> {
        let mut loaded = lock(&self.loaded);
        if modified(&self.credentials.certificate) != loaded.modified {
            match Loaded::from(&self.credentials) {
                Ok(renewed) => *loaded = Arc::new(renewed),
                Err(error) => tracing::warn!(%error, "keeping the old certificate"),
            }
        }
        loaded.clone()
    }
}

impl Loaded {
    fn from(files: &Credentials) -> io::Result<Self> {
        let modified = modified(&files.certificate);
        let (certificate, key): (CertificateDer, PrivateKeyDer) =
            (read_pem(&files.certificate)?, read_pem(&files.key)?);
        let identity = Identity::of(&certificate)?;
        let build = || -> Result<Self, Box<dyn std::error::Error + Send + Sync>> {
            let mut roots = RootCertStore::empty();
            roots.add(read_pem(&files.authority)?)?;
            let (roots, chain) = (Arc::new(roots), vec![certificate]);
            let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
            let verifier = WebPkiClientVerifier::builder_with_provider(roots.clone(), provider.clone()).build()?;
            let server = || ServerConfig::builder_with_provider(provider.clone()).with_protocol_versions(&[&TLS13]);
            let mut mutual =
                server()?.with_client_cert_verifier(verifier).with_single_cert(chain.clone(), key.clone_key())?;
            // A resumed session would skip the check of the peer's certificate.
            mutual.send_tls13_tickets = 0;
            let public = server()?.with_no_client_auth().with_single_cert(chain.clone(), key.clone_key())?;
            let client = ClientConfig::builder_with_provider(provider).with_protocol_versions(&[&TLS13])?;
            let client = client.with_root_certificates(roots).with_client_auth_cert(chain, key)?;
            let (acceptor, public_acceptor) = (Arc::new(mutual).into(), Arc::new(public).into());
            Ok(Self { modified, identity, acceptor, public_acceptor, connector: Arc::new(client).into() })
        };
        build().map_err(|error| {
            io::Error::other(format!("the certificate {} is not usable: {error}", files.certificate.display()))
        })
    }
}

impl Identity {
    fn of(certificate: &CertificateDer) -> io::Result<Self> {
        let (_, certificate) = X509Certificate::from_der(certificate).map_err(io::Error::other)?;
        let subject = certificate.subject();
        Ok(Self {
            name: subject.iter_common_name().find_map(|name| name.as_str().ok()).unwrap_or_default().to_owned(),
            serial: hex::encode(certificate.raw_serial()),
            coordinator: subject.iter_organizational_unit().any(|unit| unit.as_str() == Ok(COORDINATOR_UNIT)),
            expires: Timestamp::from_second(certificate.validity().not_after.timestamp()).unwrap_or(Timestamp::MAX),
        })
    }
}

fn identified(stream: Stream) -> io::Result<(Stream, Identity)> {
    let certificate = stream.get_ref().1.peer_certificates().and_then(<[_]>::first);
    let identity = Identity::of(certificate.ok_or_else(|| io::Error::other("the peer has no certificate"))?)?;
    Ok((stream, identity))
}

fn read_pem<T: PemObject>(file: &Path) -> io::Result<T> {
    T::from_pem_file(file).map_err(|error| io::Error::other(format!("cannot read {}: {error}", file.display())))
}

fn modified(file: &Path) -> Option<SystemTime> {
    file.metadata().and_then(|metadata| metadata.modified()).ok()
}
