//! Questions that both stores answer. A caller's text reaches SQL only as a parameter.

use rusqlite::types::ValueRef;
use rusqlite::{Connection, OptionalExtension, Result, Row};

use super::{Draft, Filter, Folder, LONGEST_TITLE, Phrase, Summary, timestamp};
use crate::error::excerpt;

/// How a store keeps its drafts.
pub struct Shape {
    /// A query for the live ones, with the columns id, uuid, content, title, tags, created, modified, flagged
    /// and folder. Times are Unix seconds.
    pub drafts: &'static str,
    pub tags: fn(&str) -> Vec<String>,
}

pub struct Reader<'c> {
    pub(super) connection: &'c Connection,
    shape: &'static Shape,
}

/// A row that is newer than a known one.
pub(super) struct Arrival {
    pub draft: Draft,
    pub tags: Vec<String>,
    pub created: Option<f64>,
    pub folder: Option<i64>,
}

/// NULL is empty.
fn bytes<'r>(row: &'r Row, column: usize) -> Result<&'r [u8]> {
    Ok(match row.get_ref(column)? {
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => bytes,
        _ => &[],
    })
}

fn text(row: &Row, column: usize) -> Result<String> {
    Ok(String::from_utf8_lossy(bytes(row, column)?).into_owned())
}

fn draft(row: &Row) -> Result<Draft> {
    Ok(Draft {
        uuid: text(row, 0)?,
        content: text(row, 1)?,
    })
}

impl<'c> Reader<'c> {
    pub(super) fn run<T>(
        connection: &Connection,
        shape: &'static Shape,
        read: impl FnOnce(&Reader) -> Result<T>,
    ) -> Result<T> {
        let transaction = connection.unchecked_transaction()?;
        read(&Reader {
            connection: &transaction,
            shape,
        })
    }

    fn select(&self, columns: &str, rest: &str) -> Result<rusqlite::Statement<'c>> {
        self.connection.prepare(&format!(
            "SELECT {columns} FROM ({}) {rest}",
            self.shape.drafts
        ))
    }

    pub fn draft(&self, uuid: &str) -> Result<Option<Draft>> {
        let mut query = self.select(
            "uuid, content",
            "WHERE uuid IN (?1, upper(?1)) ORDER BY uuid = ?1 DESC, modified DESC",
        )?;
        query.query_row([uuid.trim()], draft).optional()
    }

    /// The ids of the drafts that pass, the latest first. Bodies are looked at where they lie, and not kept.
    pub fn find(&self, filter: &Filter) -> Result<Vec<i64>> {
        let texts = if filter.phrases.is_empty() {
            "NULL, NULL"
        } else {
            "content, title"
        };
        let tags = if filter.tag.is_some() { "tags" } else { "NULL" };
        let mut query = self.select(
            &format!("{texts}, {tags}, id, modified"),
            "WHERE (?1 IS NULL OR folder = ?1) AND (?2 IS NULL OR flagged = ?2)",
        )?;
        let flagged = filter
            .flagged
            .or((filter.folder == Some(Folder::Flagged)).then_some(true));
        let (mut rows, mut found) = (
            query.query((filter.folder.and_then(Folder::number), flagged))?,
            Vec::new(),
        );
        while let Some(row) = rows.next()? {
            let texts = [bytes(row, 0)?, bytes(row, 1)?];
            let has_tag = |wanted: &Phrase| {
                text(row, 2).is_ok_and(|tags| {
                    (self.shape.tags)(&tags)
                        .iter()
                        .any(|tag| wanted.is_in(tag.as_bytes()))
                })
            };
            if filter
                .phrases
                .iter()
                .all(|phrase| texts.iter().any(|text| phrase.is_in(text)))
                && filter.tag.as_ref().is_none_or(has_tag)
            {
                found.push((
                    row.get::<_, Option<f64>>(4)?.unwrap_or(f64::MIN),
                    row.get::<_, i64>(3)?,
                ));
            }
        }
        found.sort_unstable_by(|one, other| other.0.total_cmp(&one.0).then(other.1.cmp(&one.1)));
        Ok(found.into_iter().map(|(_, id)| id).collect())
    }

    /// Each is read when it is asked for.
    pub fn summaries(
        &self,
        ids: impl Iterator<Item = i64>,
    ) -> Result<impl Iterator<Item = Result<Summary>>> {
        let mut query = self.select(
            "uuid, coalesce(nullif(title, ''), content), tags, created, modified, flagged, folder",
            "WHERE id = ?1",
        )?;
        let summary = |row: &Row| {
            let (time, folder) = (
                |column| {
                    row.get::<_, Option<f64>>(column)
                        .map(|time| time.and_then(timestamp))
                },
                row.get::<_, Option<i64>>(6)?,
            );
            Ok(Summary {
                uuid: text(row, 0)?,
                title: excerpt(text(row, 1)?.lines().next().unwrap_or(""), LONGEST_TITLE),
                tags: (self.shape.tags)(&text(row, 2)?),
                created_at: time(3)?,
                modified_at: time(4)?,
                is_flagged: row.get(5)?,
                is_archived: folder == Folder::Archive.number(),
                is_trashed: folder == Folder::Trash.number(),
            })
        };
        Ok(ids.map(move |id| query.query_row([id], summary)))
    }

    pub(super) fn last_id(&self) -> Result<i64> {
        Ok(self
            .select("id", "ORDER BY id DESC LIMIT 1")?
            .query_row([], |row| row.get(0))
            .optional()?
            .unwrap_or(0))
    }

    pub(super) fn arrivals(&self, after: i64) -> Result<Vec<Arrival>> {
        let arrival = |row: &Row| {
            Ok(Arrival {
                draft: draft(row)?,
                tags: (self.shape.tags)(&text(row, 2)?),
                created: row.get(3)?,
                folder: row.get(4)?,
            })
        };
        self.select(
            "uuid, content, tags, created, folder",
            "WHERE id > ?1 ORDER BY id",
        )?
        .query_map([after], arrival)?
        .collect()
    }
}
