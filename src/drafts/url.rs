//! Asking the Drafts app to do something: one `drafts://` URL, handed to `open`.
//!
//! There is no callback, since an `http://` one would open the user's browser. So what the app makes of a request
//! shows only in its store.

use std::io::Read;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::error::{Code, Error, Result};
use crate::limits::{Limit, Limits};

/// The app keeps `+` as a plus sign, so a space is `%20`.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'~');

/// The app puts the clipboard in its place, and has no way to escape it.
const CLIPBOARD: &str = "||clipboard||";

const RETRIES: usize = 3;
const BETWEEN_TRIES: Duration = Duration::from_secs(1);
const LONGEST_LAUNCH: Duration = Duration::from_secs(20);

pub struct Request(String);

fn unsent(cause: impl std::fmt::Display) -> Error {
    Code::IoError.error(format!("cannot reach the Drafts app: {cause}"), "Check that Drafts is installed on this Mac, and that macOS's `open` is on the server's PATH.")
}

impl Request {
    /// Absent values are left out.
    pub fn new<'a>(
        action: &str,
        parameters: impl IntoIterator<Item = (&'a str, Option<&'a str>)>,
        limits: &Limits,
    ) -> Result<Self> {
        let mut query = Vec::new();
        for (name, value) in parameters
            .into_iter()
            .filter_map(|(name, value)| Some((name, value?)))
        {
            if value.to_ascii_lowercase().contains(CLIPBOARD) {
                return Err(Code::InvalidArguments.error(
                    format!(
                        "`{name}` has {CLIPBOARD}, in whose place Drafts would paste the clipboard"
                    ),
                    "Leave it out, or break it up with a space.",
                ));
            }
            query.push(format!("{name}={}", utf8_percent_encode(value, RESERVED)));
        }
        let url = format!("drafts://x-callback-url/{action}?{}", query.join("&"));
        let hint = format!(
            "Encoded, it takes {} bytes, and nothing was sent. Send the text in parts, the later ones with append_to_draft.",
            url.len()
        );
        limits
            .check(Limit::DraftUrlBytes, url.len() as u64)
            .map_err(|error| Error { hint, ..error })?;
        Ok(Request(url))
    }

    pub fn send(&self) -> Result<()> {
        for _ in 0..RETRIES {
            if self.launch()?.is_none() {
                return Ok(());
            }
            sleep(BETWEEN_TRIES);
        }
        self.launch()?.map_or(Ok(()), |complaint| {
            Err(unsent(format!(
                "`open` failed {} times: {complaint}",
                RETRIES + 1
            )))
        })
    }

    /// What `open` said, if it failed. One that hangs may have delivered the request, so that is not tried again.
    fn launch(&self) -> Result<Option<String>> {
        let mut open = Command::new("open")
            .arg(&self.0)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .map_err(unsent)?;
        let deadline = Instant::now() + LONGEST_LAUNCH;
        while Instant::now() < deadline {
            match open.try_wait().map_err(unsent)? {
                Some(status) if status.success() => return Ok(None),
                Some(status) => {
                    let said = open
                        .stderr
                        .take()
                        .and_then(|said| std::io::read_to_string(said.take(300)).ok());
                    return Ok(Some(format!(
                        "{} ({status})",
                        said.unwrap_or_default().trim()
                    )));
                }
                None => sleep(Duration::from_millis(2)),
            }
        }
        open.kill().and_then(|()| open.wait()).map_err(unsent)?;
        Err(Code::IoError.error(
            "`open` did not return, so the request may or may not have reached Drafts",
            "Look in the drafts before you send it again.",
        ))
    }
}
