//! Where the app is: a URL as given, or a folder that is served for the run.

use std::path::{Path, PathBuf};

use statewalk_core::Budget;
use url::{Host, Position, Url};

use crate::host::{self, Job};
use crate::serve::FolderServer;
use crate::{Access, Error, Settings};

pub(crate) struct Site {
    pub start: Url,
    /// Set for a folder or file, so that a stored run finds it from anywhere.
    pub absolute_path: Option<PathBuf>,
    access: Access,
    _server: Option<FolderServer>,
    _serve_command: Option<Job>,
}

impl Site {
    /// Returns once the app is served, if serving it is up to statewalk.
    pub fn start(settings: &Settings, budget: &Budget) -> Result<Self, Error> {
        let access = settings.access.clone();
        if let Some(page) = settings.page_of_a_window() {
            return Ok(Self { access, ..Self::at(page) });
        }
        if access.serve_command.is_some() && is_served(&settings.subject) {
            return Err(Error::NothingToServe(settings.subject.clone()));
        }
        let site = Self::open(&settings.subject)?;
        Ok(Self { _serve_command: host::serve(&site.start, &access, budget)?, access, ..site })
    }

    /// Runs the reset command, if there is one.
    pub fn restore_data(&self, budget: &Budget) -> Result<(), Error> {
        host::restore_data(&self.access, budget)
    }

    fn at(start: Url) -> Self {
        let access = Access::default();
        Self { start, absolute_path: None, access, _server: None, _serve_command: None }
    }

    pub fn open(subject: &str) -> Result<Self, Error> {
        let bad = |reason: String| Error::BadUrl { text: subject.into(), reason };
        if !subject.contains("://") {
            return Self::serve(Path::new(subject));
        }
        let start = Url::parse(subject).map_err(|error| bad(error.to_string()))?;
        match start.scheme() {
            "http" | "https" => Ok(Self::at(start)),
            "file" => Self::serve(
                &start.to_file_path().map_err(|()| bad("it names no local file".into()))?,
            ),
            _ => Err(bad("it must start with http:// or https://".into())),
        }
    }

    fn serve(path: &Path) -> Result<Self, Error> {
        let absolute =
            path.canonicalize().map_err(|_| Error::NoSuchPath(path.display().to_string()))?;
        let page = match absolute.file_name() {
            Some(name) if !absolute.is_dir() => name.to_string_lossy(),
            _ if absolute.join("index.html").is_file() => "".into(),
            _ => return Err(Error::NoIndex(path.into())),
        };
        let server = FolderServer::start(&absolute).map_err(Error::Serve)?;
        let mut start = server.url().map_err(Error::Serve)?;
        if let Ok(mut segments) = start.path_segments_mut() {
            segments.pop_if_empty().push(&page);
        }
        Ok(Self { absolute_path: Some(absolute), _server: Some(server), ..Self::at(start) })
    }

    pub fn origin(&self) -> Origin {
        Origin::of(self.start.as_str())
    }

    /// Whether a browser on another machine would seek it on its own.
    pub fn is_on_loopback(&self) -> bool {
        self.start.host().is_some_and(|host| is_loopback(&host))
    }
}

pub(crate) fn is_loopback(host: &Host<&str>) -> bool {
    match host {
        Host::Domain(name) => name.rsplit('.').next() == Some("localhost"),
        Host::Ipv4(address) => address.is_loopback(),
        Host::Ipv6(address) => address.is_loopback(),
    }
}

/// Whether the subject is a folder or file.
pub(crate) fn is_served(subject: &str) -> bool {
    !Url::parse(subject).is_ok_and(|url| matches!(url.scheme(), "http" | "https"))
}

/// The URL at which the subject opens, from its path on.
pub(crate) fn start_path(subject: &str) -> String {
    let url = Url::parse(subject).ok();
    if let Some(url) = url.as_ref().filter(|_| !is_served(subject)) {
        return url[Position::BeforePath..].into();
    }
    let path = url.and_then(|url| url.to_file_path().ok()).unwrap_or(subject.into());
    let file = path.canonicalize().ok().filter(|path| path.is_file());
    let page =
        file.and_then(|file| Url::from_file_path(Path::new("/").join(file.file_name()?)).ok());
    page.map_or("/".into(), |page| page.path().into())
}

/// The scheme, host and port that an exploration stays within.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Origin(pub String);

impl Origin {
    pub fn of(url: &str) -> Self {
        Self(match Url::parse(url) {
            // Such as `file://` or `app://main`, where a desktop app has its pages.
            Ok(url) if url.has_authority() && !url.origin().is_tuple() => {
                format!("{}://{}", url.scheme(), url.host_str().unwrap_or_default())
            }
            Ok(url) => url.origin().ascii_serialization(),
            Err(_) => url.into(),
        })
    }

    pub fn is_on_the_web(&self) -> bool {
        self.0.starts_with("http://") || self.0.starts_with("https://")
    }

    pub fn holds(&self, url: &str) -> bool {
        Self::of(url) == *self
    }

    /// The text with the app's own URLs as paths, which stay the same when its port does not.
    pub fn strip_from(&self, text: &str) -> String {
        text.replace(&format!("{}/", self.0), "/")
    }

    /// A URL as people and stored runs should see it: without query or fragment, and short.
    pub fn shorten(&self, url: &str) -> String {
        let address = url.split(['?', '#']).next().unwrap_or(url);
        self.strip_from(address).chars().take(300).collect()
    }
}
