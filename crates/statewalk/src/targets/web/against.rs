//! The old build of `--against`: the new one's settings, with its own address, commands and session.

use statewalk_web::Settings;

use super::access::with_access;
use super::address;
use super::options::{AccessFlags, ExploreFlags, Keys};
use crate::config::or_key;
use crate::exit::Error;
use crate::targets::profile::Options;

/// Returns the build as the user has named it, and its settings.
pub fn old_build(new: &Settings, options: &Options) -> Result<Option<(String, Settings)>, Error> {
    let ExploreFlags { against: own, access, .. } = options.flags()?;
    let mut keys = Keys::of(options.config)?;
    let of_key = match &keys.against.0[..] {
        [] => None,
        [text] => Some(address::subject_in(options.config.folder(), text)),
        _ => return Err(bad("the key `against` has several values, and a web app takes one")),
    };
    let has_a_flag = own.against_serve_command.is_some()
        || own.against_reset_command.is_some()
        || own.against_storage_state.is_some()
        || !(own.against_cookie.is_empty() && own.against_header.is_empty());
    let subject = match own.against.as_deref() {
        Some("") => {
            return Err(bad("--against is empty. Give the old build's URL, folder or file"));
        }
        None if has_a_flag && of_key.is_none() => {
            return Err(bad("a flag for the old build is given, but no old build. Add --against"));
        }
        flag => flag.map(address::subject).or(of_key),
    };
    let Some(subject) = subject else { return Ok(None) };
    if matches!(new.remote, Some(statewalk_web::Remote::Running(_))) {
        return Err(bad("--against needs a browser for each build. Leave out --connect"));
    }
    let resets = own.against_reset_command.is_some() || keys.against_reset_command.is_some();
    if subject.contains("://")
        && new.subject.contains("://")
        && resets != new.access.reset_command.is_some()
    {
        return Err(bad(
            "only one build's data would be restored, and the two would differ. Give both --reset-command and --against-reset-command, or neither",
        ));
    }

    // A flag for the old build wins over its key, and either over what the new build has.
    let has_cookies = !keys.against_cookie.0.is_empty();
    let has_headers = !keys.against_header.0.is_empty();
    let has_a_state = keys.against_storage_state.is_some();
    let access = AccessFlags {
        serve_command: own.against_serve_command,
        reset_command: own.against_reset_command,
        storage_state: own.against_storage_state.or(access.storage_state.filter(|_| !has_a_state)),
        cookie: or_key(own.against_cookie, if has_cookies { Vec::new() } else { access.cookie }),
        header: or_key(own.against_header, if has_headers { Vec::new() } else { access.header }),
        ..access
    };
    keys.serve_command = keys.against_serve_command.take();
    keys.reset_command = keys.against_reset_command.take();
    keys.storage_state = keys.against_storage_state.take().or(keys.storage_state);
    keys.cookie.0 = or_key(std::mem::take(&mut keys.against_cookie.0), keys.cookie.0);
    keys.header.0 = or_key(std::mem::take(&mut keys.against_header.0), keys.header.0);
    let settings = Settings { subject, needs: Vec::new(), ..new.clone() };
    let settings = with_access(settings, access, keys, options).map_err(Error::of_the_old_build)?;
    Ok(Some((settings.subject.clone(), settings)))
}

fn bad(cause: &str) -> Error {
    Error::BadInput(cause.into())
}
