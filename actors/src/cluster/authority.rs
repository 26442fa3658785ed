//! The cluster's own certificate authority.

use rcgen::{
    BasicConstraints, CertificateParams, DistinguishedName, DnType, ExtendedKeyUsagePurpose, IsCa, Issuer, KeyPair,
    KeyUsagePurpose, SerialNumber,
};
use time::{Duration, OffsetDateTime};

use super::tls::{COORDINATOR_UNIT, PEER_NAME};
use crate::random_id;

const AUTHORITY_DAYS: u16 = 20 * 365;

/// Both in PEM.
pub struct Authority {
    pub certificate: String,
    pub key: String,
}

pub struct Issued {
    pub certificate: String,
    pub key: String,
    pub serial: String,
}

impl Authority {
    pub fn generate() -> Result<Self, rcgen::Error> {
        let mut params = params(&format!("skillmesh authority {}", &random_id()[..8]), Vec::new(), AUTHORITY_DAYS)?;
        params.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
        params.key_usages = vec![KeyUsagePurpose::KeyCertSign];
        let key = KeyPair::generate()?;
        Ok(Self { certificate: params.self_signed(&key)?.pem(), key: key.serialize_pem() })
    }

    /// `hosts` are the names by which HTTPS clients reach the node. Only a coordinator's certificate lets
    /// a node hand out work.
    pub fn issue(&self, name: &str, coordinator: bool, hosts: &[String], days: u16) -> Result<Issued, rcgen::Error> {
        let mut params = params(name, [&[PEER_NAME.to_owned()], hosts].concat(), days)?;
        params
            .distinguished_name
            .push(DnType::OrganizationalUnitName, if coordinator { COORDINATOR_UNIT } else { "worker" });
        params.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth, ExtendedKeyUsagePurpose::ClientAuth];
        params.use_authority_key_identifier_extension = true;
        // A first byte from 1 to 127 keeps the bytes the same when they are encoded as an integer.
        let mut serial: [u8; 16] = rand::random();
        serial[0] = serial[0] % 127 + 1;
        params.serial_number = Some(SerialNumber::from_slice(&serial));
        let issuer = Issuer::from_ca_cert_pem(&self.certificate, KeyPair::from_pem(&self.key)?)?;
        let key = KeyPair::generate()?;
        Ok(Issued {
            certificate: params.signed_by(&key, &issuer)?.pem(),
            key: key.serialize_pem(),
            serial: hex::encode(serial),
        })
    }
}

fn params(name: &str, hosts: Vec<String>, days: u16) -> Result<CertificateParams, rcgen::Error> {
    let mut params = CertificateParams::new(hosts)?;
    params.distinguished_name = DistinguishedName::new();
    params.distinguished_name.push(DnType::CommonName, name);
    // A day early, for machines whose clocks are behind.
    params.not_before = OffsetDateTime::now_utc() - Duration::DAY;
    params.not_after = OffsetDateTime::now_utc() + Duration::days(days.into());
    Ok(params)
}
