//! Where the app is: a URL as given, an app that the user's `commands` start, or a folder that the
//! built-in `server` serves for the run.

mod commands;
mod files;
mod server;

use std::path::{Path, PathBuf};

use statewalk_core::Budget;
use url::Url;

use crate::origin::is_loopback;
use crate::settings::is_served;
use crate::{Error, Settings};
use commands::Job;
pub(crate) use commands::restore_data;
pub(crate) use files::mounts_of;
pub(crate) use server::FolderServer;

pub(crate) struct Site {
    pub start: Url,
    /// Set for a folder or file, so that a stored run finds it from anywhere.
    pub absolute_path: Option<PathBuf>,
    _server: Option<FolderServer>,
    _serve_command: Option<Job>,
}

impl Site {
    /// Returns once the app is served, if serving it is up to statewalk.
    pub fn start(settings: &Settings, budget: &Budget) -> Result<Self, Error> {
        let access = &settings.access;
        if let Some(page) = settings.desktop_page() {
            return Ok(Self::at(page));
        }
        if access.serve_command.is_some() && is_served(&settings.subject) {
            return Err(Error::NothingToServe(settings.subject.clone()));
        }
        let site = Self::open(&settings.subject)?;
        Ok(Self { _serve_command: commands::serve(&site.start, access, budget)?, ..site })
    }

    fn at(start: Url) -> Self {
        Self { start, absolute_path: None, _server: None, _serve_command: None }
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

    /// Whether a browser on another machine would look for the app on its own loopback.
    pub fn is_on_loopback(&self) -> bool {
        self.start.host().is_some_and(|host| is_loopback(&host))
    }
}
