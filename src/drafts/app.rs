//! The Drafts app's own store. It is private to the app, so it is only ever read.

use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::{Duration, Instant, SystemTime};

use regex::Regex;
use rusqlite::{Connection, ErrorCode, OpenFlags};
use serde::Deserialize;

use super::reader::{Arrival, Reader, Shape};
use super::{Folder, NewDraft, Request, unix_seconds};
use crate::error::{Code, Error, Result, excerpt, nearest};
use crate::limits::Limits;

const USUAL_PLACE: &str =
    "Library/Group Containers/GTFQ98J4YG.com.agiletortoise.Drafts/DraftStore.sqlite";

/// Core Data counts seconds from 2001. A hidden row is a deleted draft that is kept for sync.
const SHAPE: Shape = Shape {
    drafts: "SELECT Z_PK AS id, ZUUID AS uuid, ZCONTENT AS content, ZTITLE AS title, ZCACHED_TAGS AS tags, \
        iif(typeof(ZCREATED_AT) = 'text', NULL, ZCREATED_AT + 978307200) AS created, \
        iif(typeof(ZMODIFIED_AT) = 'text', NULL, ZMODIFIED_AT + 978307200) AS modified, ZFLAGGED IS 1 AS flagged, ZFOLDER AS folder \
        FROM ZMANAGEDDRAFT WHERE ZHIDDEN IS NOT 1 AND ZUUID IS NOT NULL",
    tags,
};

const LONGEST_LOCK: Duration = Duration::from_secs(2);
const LONGEST_WAIT: Duration = Duration::from_secs(10);
const BETWEEN_LOOKS: Duration = Duration::from_millis(25);

/// How long a row with the right text, but other tags, another folder or an earlier date, waits for a better one.
const DOUBT: Duration = Duration::from_secs(2);

/// Each is wrapped in `ZZZ`, which neighbours can share. A tag can hold spaces, or end in Z.
fn tags(cache: &str) -> Vec<String> {
    static TAG: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"ZZZ(.+?)ZZZ(?:\s+|$)").expect("it is a valid pattern"));
    TAG.captures_iter(cache)
        .flat_map(|found| found.extract::<1>().1[0].split("ZZZ"))
        .map(str::to_owned)
        .collect()
}

pub struct App {
    path: PathBuf,
    /// With the time at which its file was made, which shows if another has taken its place.
    connection: Option<(Connection, Option<SystemTime>)>,
}

impl App {
    /// Opens nothing.
    pub fn find(named: Option<PathBuf>) -> Option<Self> {
        // Until it has Full Disk Access, macOS does not say whether the file is there.
        let usual = || {
            Some(std::env::home_dir()?.join(USUAL_PLACE))
                .filter(|path| path.try_exists().unwrap_or(cfg!(target_os = "macos")))
        };
        named.or_else(usual).map(|path| App {
            path,
            connection: None,
        })
    }

    pub fn read<T>(&mut self, read: impl FnOnce(&Reader) -> rusqlite::Result<T>) -> Result<T> {
        let made = match std::fs::metadata(&self.path) {
            Ok(file) if file.is_file() => file.created().ok(),
            Err(cause) if cause.kind() != ErrorKind::NotFound => return Err(self.unreadable(cause)),
            _ => return Err(self.error(
                Code::FileNotFound,
                "is missing",
                "Start Drafts once, or set DRAFTAGENT_DRAFTS_DATABASE to its DraftStore.sqlite.",
            )),
        };
        let connection = match self.connection.take().filter(|(_, known)| *known == made) {
            Some((connection, _)) => connection,
            None => self.connect().map_err(|cause| self.explain(cause))?,
        };
        let result = Reader::run(&connection, &SHAPE, read).map_err(|cause| self.explain(cause))?;
        self.connection = Some((connection, made));
        Ok(result)
    }

    fn connect(&self) -> rusqlite::Result<Connection> {
        let connection = Connection::open_with_flags(
            &self.path,
            OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX,
        )?;
        connection.busy_timeout(LONGEST_LOCK)?;
        Ok(connection)
    }

    fn error(&self, code: Code, problem: &str, hint: &str) -> Error {
        code.error(
            format!(
                "the Drafts app's store at {} {problem}",
                self.path.display()
            ),
            hint,
        )
    }

    fn unreadable(&self, cause: impl std::fmt::Display) -> Error {
        let hint = "On macOS, give the program that starts this server Full Disk Access (System Settings, Privacy & Security), and restart it.";
        self.error(Code::IoError, &format!("cannot be read: {cause}"), hint)
    }

    fn explain(&self, cause: rusqlite::Error) -> Error {
        match cause.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => self.error(
                Code::IoError,
                "is locked",
                "Drafts is busy with it. Try again in a moment.",
            ),
            None
            | Some(ErrorCode::Unknown | ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt) => {
                let problem = format!(
                    "does not have the expected shape: {}",
                    cause.to_string().split(" in SELECT").next().unwrap_or("")
                );
                self.error(Code::InvalidDocument, &problem, "Check that DRAFTAGENT_DRAFTS_DATABASE names DraftStore.sqlite. If Drafts has changed its store, update this server.")
            }
            Some(_) => self.unreadable(cause),
        }
    }

    /// Refuses an action that the app does not have. Returns whether its store could tell.
    pub fn check_action(&mut self, action: &str) -> Result<bool> {
        #[derive(Deserialize)]
        struct Action {
            name: Option<String>,
        }
        let groups = self.read(|reader| {
            let mut query = reader.connection.prepare("SELECT CAST(ZACTIONDATA AS TEXT) FROM ZMANAGEDACTIONGROUP WHERE ZHIDDEN IS NOT 1 AND ZACTIONDATA IS NOT NULL")?;
            query.query_map([], |row| row.get(0))?.collect::<rusqlite::Result<Vec<String>>>()
        });
        let actions: Option<Vec<Vec<Action>>> = groups.ok().and_then(|groups| {
            groups
                .iter()
                .map(|group| serde_json::from_str(group).ok())
                .collect()
        });
        let names: Vec<&str> = actions
            .iter()
            .flatten()
            .flatten()
            .filter_map(|action| action.name.as_deref())
            .collect();
        if !names.is_empty()
            && names
                .iter()
                .all(|name| name.to_lowercase() != action.to_lowercase())
        {
            return Err(Code::InvalidArguments.error(
                format!("Drafts has no action `{}`", excerpt(action, 80)),
                format!(
                    "The nearest are: {}. For a Word file or a PDF, use document_create.",
                    nearest(action, names, 5).join(", ")
                ),
            ));
        }
        Ok(!names.is_empty())
    }

    /// `None` if the request was sent, but its draft did not show in the store.
    pub fn create(&mut self, new: &NewDraft, limits: &Limits) -> Result<Option<String>> {
        let tags = new.tags.iter().map(|tag| ("tag", Some(tag.as_str())));
        let parameters = [("text", Some(new.text))].into_iter().chain(tags).chain([
            ("action", new.action),
            ("folder", new.folder.map(Folder::name)),
        ]);
        let request = Request::new("create", parameters, limits)?;
        // A store that cannot be read must not cost the user the note.
        let (last_id, sent) = (
            self.read(|reader| reader.last_id()),
            unix_seconds(SystemTime::now()).floor(),
        );
        request.send()?;
        Ok(last_id
            .inspect_err(|error| log::warn!("{error}"))
            .ok()
            .and_then(|last_id| self.await_draft(new, last_id, sent)))
    }

    /// Others can arrive by sync meanwhile, even with the same text.
    fn await_draft(&mut self, new: &NewDraft, last_id: i64, sent: f64) -> Option<String> {
        let says_it = |arrival: &Arrival| {
            arrival
                .draft
                .content
                .trim_end()
                .lines()
                .eq(new.text.trim_end().lines())
        };
        let is_certain = |arrival: &&Arrival| {
            let has = |wanted: &String| {
                arrival
                    .tags
                    .iter()
                    .any(|tag| tag.to_lowercase() == wanted.trim().to_lowercase())
            };
            // An action may file or tag it.
            let is_as_sent = arrival.folder == new.folder.unwrap_or(Folder::Inbox).number()
                && arrival.tags.len() <= new.tags.len();
            arrival.created.is_some_and(|created| created >= sent)
                && new.tags.iter().all(has)
                && (is_as_sent || new.action.is_some())
        };
        let (mut deadline, mut likely) = (Instant::now() + LONGEST_WAIT, None);
        while Instant::now() < deadline {
            let mut arrivals = self
                .read(|reader| reader.arrivals(last_id))
                .unwrap_or_default();
            arrivals.retain(|arrival| {
                says_it(arrival)
                    && (new.action.is_some() || arrival.folder != Folder::Trash.number())
            });
            if let Some(certain) = arrivals.iter().find(is_certain) {
                return Some(certain.draft.uuid.clone());
            }
            if let Some(latest) = arrivals.pop() {
                (deadline, likely) = (
                    deadline.min(Instant::now() + DOUBT),
                    Some(latest.draft.uuid),
                );
            }
            std::thread::sleep(BETWEEN_LOOKS);
        }
        likely
    }
}
