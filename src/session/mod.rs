//! The one way from a file to a file: open, edit, finish, write, commit.

pub mod output;
mod outside;
mod pictures;
pub mod workers;

use std::rc::Rc;
use std::time::SystemTime;

use jiff::tz::TimeZone;
use serde::Deserialize;

use crate::document::Document;
use crate::document::revision::Moment;
use crate::document::view::View;
use crate::edit::{Authorship, Editor};
use crate::error::{Code, Error, Result};
use crate::layout::Layout;
use crate::limits::Limits;
use crate::warning::Warnings;
use crate::workspace::folder::Name;
use crate::workspace::{Checkout, Handle, Workspace};

pub struct Settings {
    pub author: String,
    /// Stops the clock, for reproducible output.
    pub fixed_time: Option<SystemTime>,
    pub limits: Limits,
    pub require_tracking: bool,
    pub fonts: std::rc::Rc<crate::fonts::Library>,
    /// Another place for the Drafts app's store.
    #[cfg(feature = "drafts")]
    pub drafts_database: Option<std::path::PathBuf>,
}

pub struct Session {
    pub settings: Settings,
    /// It is absent when tools are only listed, or only the Drafts tools are served.
    workspace: Option<Workspace>,
    /// The Word file that the running call has last read or written.
    pub handled_file: Option<Name>,
    latest_layout: crate::layout::Latest,
}

/// A finished transaction, which is not written yet.
pub struct Edited<T> {
    pub document: Document,
    pub warnings: Warnings,
    pub outcome: T,
}

/// The document that a call names.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Source {
    pub input_file: Option<String>,
    pub document: Option<Handle>,
}

pub fn untraceable(what: &str, hint: &str) -> Error {
    Code::TransformationFailed.error(
        format!("this server requires tracking, so it refuses {what}"),
        hint,
    )
}

impl Session {
    pub fn new(settings: Settings, workspace: Option<Workspace>) -> Self {
        // Finding the time zone reads a whole folder, which the first edit need not wait for.
        _ = std::thread::Builder::new().spawn(TimeZone::system);
        Session {
            settings,
            workspace,
            handled_file: None,
            latest_layout: Default::default(),
        }
    }

    pub fn has_folder(&self) -> bool {
        self.workspace.is_some()
    }

    pub fn workspace(&mut self) -> Result<&mut Workspace> {
        self.workspace.as_mut().ok_or_else(|| {
            Code::InvalidPath.error(
                "the server has no documents folder",
                "Start it with --documents DIR.",
            )
        })
    }

    pub fn name(&mut self, given: &str) -> Result<Name> {
        self.workspace()?.folder.name(given)
    }

    pub fn now(&self) -> SystemTime {
        self.settings.fixed_time.unwrap_or_else(SystemTime::now)
    }

    /// A stopped clock ignores the system's time zone, so that every machine writes the same bytes.
    fn moment(&self) -> Moment {
        let now = jiff::Timestamp::try_from(self.now()).unwrap_or_default();
        let is_pinned = self.settings.fixed_time.is_some() && std::env::var_os("TZ").is_none();
        let zone = if is_pinned {
            TimeZone::UTC
        } else {
            TimeZone::system()
        };
        let written = |zone: TimeZone| {
            zone.to_datetime(now)
                .strftime("%Y-%m-%dT%H:%M:%SZ")
                .to_string()
        };
        Moment {
            local: written(zone),
            utc: Some(written(TimeZone::UTC)),
        }
    }

    /// `usually_tracks` decides where neither the caller nor the host has.
    pub fn authorship(
        &self,
        author: Option<&str>,
        track: Option<bool>,
        usually_tracks: bool,
    ) -> Result<Authorship> {
        let required = self.settings.require_tracking;
        if required && track == Some(false) {
            return Err(untraceable("`track: false`", "Leave `track` out."));
        }
        let track = track.unwrap_or(usually_tracks || required);
        let own = Authorship {
            author: self.settings.author.clone(),
            moment: self.moment(),
            track,
            must_leave_trace: required,
            owns_name: true,
        };
        own.signed(author.unwrap_or(""))
    }

    /// The Word file with this name, as it is on disk now.
    pub fn open_file(&mut self, given: &str) -> Result<Checkout> {
        let name = self.name(given)?;
        let checkout = self.workspace()?.by_name(&name);
        match output::Format::of(&name) {
            Some(output::Format::Docx) => checkout,
            // What the file really is says more than its extension does.
            _ if name.extension() == "doc" && checkout.is_err() => checkout,
            _ => Err(Code::InvalidPath.error(
                format!("`{name}` does not have a Word extension"),
                "Name a .docx, .docm, .dotx or .dotm file, or a Word XML Document (.xml).",
            )),
        }
    }

    pub fn open(&mut self, source: &Source) -> Result<Checkout> {
        let checkout = match (&source.input_file, &source.document) {
            (Some(file), None) => self.open_file(file),
            (None, Some(handle)) => self.workspace()?.by_handle(handle),
            _ => Err(Code::InvalidArguments.error(
                "exactly one of `inputFile` and `document` is needed",
                "Send a file's name as `inputFile`, or the `document` handle of an earlier result.",
            )),
        }?;
        self.handled_file = Some(checkout.file.clone())
            .filter(|file| output::Format::of(file) == Some(output::Format::Docx));
        Ok(checkout)
    }

    pub fn layout(&mut self, document: &Document, view: Option<View>) -> Result<Rc<Layout>> {
        self.latest_layout
            .of(document, view.unwrap_or(View::Markup), &self.settings.fonts)
    }

    /// Runs `edit` on a clone of `document`, and finishes it.
    pub fn edit<T>(
        &mut self,
        document: &Document,
        authorship: Authorship,
        edit: impl FnOnce(&mut Editor) -> Result<T>,
    ) -> Result<Edited<T>> {
        let mut editor = self.editor(document, authorship)?;
        editor.warnings.extend(document.blind_spots().clone());
        let outcome = edit(&mut editor)?;
        crate::ops::fields::complete(&mut editor)?;
        let (document, warnings) = editor.finish()?;
        Ok(Edited {
            document,
            warnings,
            outcome,
        })
    }
}
