//! A TCP connection, with or without TLS, that one thread reads while another writes.

use std::io;
use std::io::{ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

use crate::lock;

use rustls::crypto::CryptoProvider;
use rustls::pki_types::{CertificateDer, ServerName};
use rustls::{ClientConfig, ClientConnection, RootCertStore};
use url::Url;

#[expect(deprecated, reason = "ring has no post-quantum key exchange, but needs no long C build")]
fn default_provider() -> CryptoProvider {
    rustls::crypto::ring::default_provider()
}

/// The system's authorities, or those that `SSL_CERT_FILE` names. The first call also installs
/// rustls's provider for `ureq`.
pub fn trusted_roots() -> &'static [CertificateDer<'static>] {
    static ROOTS: LazyLock<Vec<CertificateDer>> = LazyLock::new(|| {
        _ = default_provider().install_default();
        rustls_native_certs::load_native_certs().certs
    });
    &ROOTS
}

/// The reading thread writes too, when it answers a ping.
#[derive(Clone)]
pub struct Socket {
    stream: Arc<TcpStream>,
    turn_to_write: Arc<Mutex<()>>,
    /// Never held while waiting, so that neither thread holds up the other.
    tls: Option<Arc<Mutex<ClientConnection>>>,
}

impl Socket {
    /// `timeout` holds for reading too, until [`Self::wait_for_ever`].
    pub fn connect(url: &Url, timeout: Duration) -> io::Result<Self> {
        // `localhost` has two addresses, and a browser listens on one.
        let mut stream = Err(ErrorKind::NotFound.into());
        for address in url.socket_addrs(|| None)? {
            stream = stream.or_else(|_| TcpStream::connect_timeout(&address, timeout));
        }
        let mut stream = stream?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(timeout))?;
        let tls = (url.scheme() == "wss").then(|| tls_handshake(url, &mut stream)).transpose()?;
        let tls = tls.map(|tls| Arc::new(Mutex::new(tls)));
        Ok(Self { stream: Arc::new(stream), turn_to_write: Arc::default(), tls })
    }

    pub fn wait_for_ever(&self) -> io::Result<()> {
        self.stream.set_read_timeout(None)
    }

    /// Ends the waits of both threads.
    pub fn close(&self) {
        _ = self.stream.shutdown(Shutdown::Both);
    }

    fn decrypt(&self, tls: &Mutex<ClientConnection>, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match lock(tls).reader().read(buffer) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                result => return result,
            }
            self.stream.peek(&mut [0])?;
            let mut tls = lock(tls);
            tls.read_tls(&mut &*self.stream)?;
            tls.process_new_packets().map_err(io::Error::other)?;
        }
    }
}

impl Read for Socket {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = match &self.tls {
            Some(tls) => self.decrypt(tls, buffer)?,
            None => (&*self.stream).read(buffer)?,
        };
        // Firefox holds each message back until the last is acknowledged, which would take 40 ms.
        #[cfg(target_os = "linux")]
        std::os::linux::net::TcpStreamExt::set_quickack(&*self.stream, true)?;
        Ok(length)
    }
}

impl Write for Socket {
    fn write(&mut self, frames: &[u8]) -> io::Result<usize> {
        let _turn = lock(&self.turn_to_write);
        let records = self.tls.as_ref().map(|tls| encrypt(&mut lock(tls), frames)).transpose()?;
        (&*self.stream).write_all(records.as_deref().unwrap_or(frames)).map(|()| frames.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn tls_handshake(url: &Url, stream: &mut TcpStream) -> io::Result<ClientConnection> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(trusted_roots().iter().cloned());
    let config = ClientConfig::builder_with_provider(default_provider().into())
        .with_safe_default_protocol_versions()
        .map_err(io::Error::other)?
        .with_root_certificates(roots)
        .with_no_client_auth();
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']).to_owned();
    let name = ServerName::try_from(host).map_err(io::Error::other)?;
    let mut tls = ClientConnection::new(Arc::new(config), name).map_err(io::Error::other)?;
    tls.set_buffer_limit(None);
    tls.complete_io(stream)?;
    Ok(tls)
}

fn encrypt(tls: &mut ClientConnection, plain: &[u8]) -> io::Result<Vec<u8>> {
    tls.writer().write_all(plain)?;
    let mut records = Vec::new();
    while tls.wants_write() {
        tls.write_tls(&mut records)?;
    }
    Ok(records)
}
