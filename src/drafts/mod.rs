//! Notes, in the Drafts app's store or in one of our own. Both are SQLite files, and are read in one way.

pub mod app;
pub mod own;
mod phrase;
mod reader;
mod url;

use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use crate::error::{Code, Error, Result, excerpt};
pub use phrase::Phrase;
pub use reader::Reader;
pub use url::Request;

/// In characters. A draft of one long line would otherwise be listed whole.
const LONGEST_TITLE: usize = 200;

pub enum Store {
    App(app::App),
    Own(own::Own),
}

impl Store {
    /// `read` sees the store at one moment.
    pub fn read<T>(&mut self, read: impl FnOnce(&Reader) -> rusqlite::Result<T>) -> Result<T> {
        match self {
            Store::App(app) => app.read(read),
            Store::Own(own) => own.read(read),
        }
    }

    pub fn draft(&mut self, uuid: &str) -> Result<Draft> {
        self.read(|reader| reader.draft(uuid))?
            .ok_or_else(|| not_found(uuid))
    }
}

pub fn not_found(name: &str) -> Error {
    Code::DraftNotFound.error(
        format!("Draft not found: {}", excerpt(name, 80)),
        "get_all_drafts and search_drafts_db give each draft's uuid.",
    )
}

pub struct Draft {
    /// As the store spells it.
    pub uuid: String,
    pub content: String,
}

pub struct NewDraft<'a> {
    pub text: &'a str,
    pub tags: &'a [String],
    pub action: Option<&'a str>,
    pub folder: Option<Folder>,
}

#[derive(Clone, Copy)]
pub enum End {
    Start,
    Finish,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Folder {
    Inbox,
    Archive,
    Trash,
    Flagged,
    All,
}

impl Folder {
    pub fn name(self) -> &'static str {
        ["inbox", "archive", "trash", "flagged", "all"][self as usize]
    }

    /// What both stores call it, if a draft can be in it.
    fn number(self) -> Option<i64> {
        match self {
            Folder::Inbox => Some(0),
            Folder::Archive => Some(1),
            Folder::Trash => Some(10_000),
            Folder::Flagged | Folder::All => None,
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub uuid: String,
    pub title: String,
    tags: Vec<String>,
    created_at: Option<String>,
    modified_at: Option<String>,
    is_flagged: bool,
    is_archived: bool,
    is_trashed: bool,
}

#[derive(Default)]
pub struct Filter {
    pub folder: Option<Folder>,
    pub flagged: Option<bool>,
    pub tag: Option<Phrase>,
    /// Each must be in the body or the title.
    pub phrases: Vec<Phrase>,
}

/// `None` for a time that has no such form.
fn timestamp(unix_seconds: f64) -> Option<String> {
    const YEAR_10000: f64 = 253_402_300_800_000.0;
    let milliseconds =
        Some((unix_seconds * 1000.0).round()).filter(|time| (0.0..YEAR_10000).contains(time))?;
    Some(
        humantime::format_rfc3339_millis(
            SystemTime::UNIX_EPOCH + Duration::from_millis(milliseconds as u64),
        )
        .to_string(),
    )
}

fn unix_seconds(time: SystemTime) -> f64 {
    time.duration_since(SystemTime::UNIX_EPOCH)
        .unwrap_or_default()
        .as_secs_f64()
}
