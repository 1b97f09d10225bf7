//! A store of our own, in the workspace, for where the Drafts app is absent.
//!
//! It has a rollback journal, not a write-ahead log: at rest it is one file, which can be copied or synced, and no
//! lock is held between calls. A write is on the disk before it is acknowledged.

use std::rc::Rc;
use std::time::{Duration, SystemTime};

use rusqlite::{Connection, ErrorCode, OpenFlags, Transaction, TransactionBehavior};

use super::reader::{Reader, Shape};
use super::{End, Folder, NewDraft, unix_seconds};
use crate::error::{Code, Error, Result};
use crate::workspace::folder::Folder as Workspace;

const HOME: &str = ".draftagent";
const FILE: &str = ".draftagent/drafts.sqlite";

/// "DrAg"
const APPLICATION_ID: i32 = 0x4472_4167;

/// Step N makes format version N + 1 from version N. Stores depend on a released step, so it never changes.
const MIGRATIONS: [&str; 1] = ["CREATE TABLE draft (
    id INTEGER PRIMARY KEY,
    uuid TEXT NOT NULL UNIQUE,
    tags TEXT NOT NULL, -- a JSON array
    created REAL NOT NULL, -- Unix seconds
    modified REAL NOT NULL,
    flagged INTEGER NOT NULL DEFAULT 0,
    folder INTEGER NOT NULL, -- 0 inbox, 1 archive, 10000 trash
    content TEXT NOT NULL
) STRICT"];

const SHAPE: Shape = Shape {
    drafts: "SELECT id, uuid, content, NULL AS title, tags, created, modified, flagged, folder FROM draft",
    tags: |tags| serde_json::from_str(tags).unwrap_or_default(),
};

/// Another server may be writing.
const LONGEST_LOCK: Duration = Duration::from_secs(10);

pub struct Own {
    pub workspace: Option<Rc<Workspace>>,
}

fn explain(cause: rusqlite::Error) -> Error {
    match cause.sqlite_error_code() {
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => Code::IoError.error(
            format!("{FILE} is locked"),
            "Another program is using it. Close that, or try again in a moment.",
        ),
        None | Some(ErrorCode::Unknown | ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt) => {
            foreign(cause)
        }
        Some(_) => Error::io(&format!("use {FILE}"), cause),
    }
}

fn foreign(cause: impl std::fmt::Display) -> Error {
    Code::InvalidDocument.error(
        format!("{FILE} is damaged, or is not a store of drafts: {cause}"),
        "Restore it from a backup, or move it away to start afresh.",
    )
}

/// 0 for a store that has nothing in it yet.
fn version(connection: &Connection) -> Result<usize> {
    let query = "SELECT application_id, user_version, EXISTS (SELECT 1 FROM sqlite_schema) FROM pragma_application_id, pragma_user_version";
    match connection
        .query_row(query, [], |row| <(i32, u32, bool)>::try_from(row))
        .map_err(explain)?
    {
        (0, 0, false) => Ok(0),
        (APPLICATION_ID, version, _) if version as usize <= MIGRATIONS.len() => {
            Ok(version as usize)
        }
        (APPLICATION_ID, version, _) => Err(Code::InvalidDocument.error(
            format!(
                "{FILE} has format version {version}, and this server knows up to {}",
                MIGRATIONS.len()
            ),
            "Update the server.",
        )),
        _ => Err(foreign("another program made it")),
    }
}

fn migrate(connection: &Connection) -> Result<()> {
    for (index, step) in MIGRATIONS.iter().enumerate().skip(version(connection)?) {
        connection
            .execute_batch(&format!(
                "{step}; PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {};",
                index + 1
            ))
            .map_err(explain)?;
    }
    Ok(())
}

impl Own {
    /// `None` if there is no store, and none is to be made.
    fn connect(&self, make: bool) -> Result<Option<Connection>> {
        let workspace = self.workspace.as_ref().ok_or_else(|| {
            Code::InvalidPath.error(
                "the Drafts app is absent, and the server has no folder to keep drafts in",
                "Start it with --documents DIR.",
            )
        })?;
        let path = workspace.path.join(workspace.name(FILE)?.as_str());
        if make {
            std::fs::create_dir_all(workspace.path.join(HOME))
                .map_err(|cause| Error::io(&format!("make {HOME}"), cause))?;
        } else if !path
            .try_exists()
            .map_err(|cause| Error::io(&format!("read {FILE}"), cause))?
        {
            return Ok(None);
        }
        // Even a reader may have to roll back what a killed writer left.
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE
            | OpenFlags::SQLITE_OPEN_CREATE
            | OpenFlags::SQLITE_OPEN_NOFOLLOW
            | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(path, flags).map_err(explain)?;
        connection
            .busy_timeout(LONGEST_LOCK)
            .and_then(|()| {
                connection.execute_batch("PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON")
            })
            .map_err(explain)?;
        Ok(Some(connection))
    }

    pub fn read<T>(&self, read: impl FnOnce(&Reader) -> rusqlite::Result<T>) -> Result<T> {
        let connection = match self.connect(false)? {
            Some(connection) if version(&connection)? > 0 => connection,
            _ => {
                let empty = Connection::open_in_memory().map_err(explain)?;
                migrate(&empty).map(|()| empty)?
            }
        };
        Reader::run(&connection, &SHAPE, read).map_err(explain)
    }

    fn write<T>(&self, write: impl FnOnce(&Transaction) -> rusqlite::Result<T>) -> Result<T> {
        let mut connection = self.connect(true)?.expect("it was to be made");
        let transaction = connection
            .transaction_with_behavior(TransactionBehavior::Immediate)
            .map_err(explain)?;
        migrate(&transaction)?;
        let result = write(&transaction).map_err(explain)?;
        transaction.commit().map(|()| result).map_err(explain)
    }

    /// With `is_repeatable`, the UUID follows from the draft's position, so that the same calls give the same store.
    pub fn create(&self, new: &NewDraft, now: SystemTime, is_repeatable: bool) -> Result<String> {
        let mut tags: Vec<&str> = Vec::new();
        for tag in new.tags.iter().map(|tag| tag.trim()) {
            tags.extend((!tag.is_empty() && !tags.contains(&tag)).then_some(tag));
        }
        self.write(|store| {
            let (id, random): (i64, [u8; 16]) = store.query_row("SELECT coalesce(max(id), 0) + 1, randomblob(16) FROM draft", [], |row| row.try_into())?;
            let bytes = if is_repeatable { i128::from(id).to_be_bytes() } else { random };
            let uuid = format!("{:X}", uuid::Builder::from_random_bytes(bytes).into_uuid());
            let values = (id, &uuid, serde_json::json!(tags).to_string(), unix_seconds(now), new.folder.and_then(Folder::number).unwrap_or(0), new.text);
            store.execute("INSERT INTO draft (id, uuid, tags, created, modified, folder, content) VALUES (?1, ?2, ?3, ?4, ?4, ?5, ?6)", values)?;
            Ok(uuid)
        })
    }

    /// The text gets a line of its own.
    pub fn extend(&self, uuid: &str, end: End, text: &str, now: SystemTime) -> Result<()> {
        self.write(|store| {
            let old: String =
                store.query_row("SELECT content FROM draft WHERE uuid = ?1", [uuid], |row| {
                    row.get(0)
                })?;
            let (first, second) = match end {
                End::Start => (text, &*old),
                End::Finish => (&*old, text),
            };
            let between = if first.is_empty() || second.is_empty() {
                ""
            } else {
                "\n"
            };
            store
                .execute(
                    "UPDATE draft SET content = ?2, modified = ?3 WHERE uuid = ?1",
                    (uuid, [first, between, second].concat(), unix_seconds(now)),
                )
                .map(drop)
        })
    }
}
