//! Files and the documents that are open on them.
//!
//! A file's name always means the file as it is on disk now. A handle means one revision of a
//! document, for as long as its file has not changed.

pub mod folder;
mod history;
mod routes;
mod writes;

use serde::{Deserialize, Serialize};

use folder::{Folder, Name};
use routes::Routes;
pub use writes::{Claim, Replace, Written};

use crate::document::{Container, Document};
use crate::error::{Code, Error, Result, excerpt};
use crate::limits::{Limit, Limits};
use crate::package::{Fingerprint, Snapshot};

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Handle {
    pub document_id: String,
    pub revision: u64,
}

/// A file, as it was when last read or written.
#[derive(Debug, Clone, PartialEq)]
pub struct Seen {
    name: Name,
    content: Fingerprint,
}

struct Open {
    revision: u64,
    /// The Word file that it was last read from or written to.
    file: Seen,
    /// Whether that file holds this very revision, so that it can be read again.
    is_saved: bool,
    /// Dropped when memory runs short.
    document: Option<Document>,
    last_used: u64,
    /// The memory that it took when it was last parsed.
    parsed_size: usize,
    /// The HTML and PDF files that its revisions were written to.
    shown_in: Vec<Seen>,
}

impl Open {
    fn new(file: Seen, is_saved: bool) -> Self {
        Open {
            revision: 0,
            shown_in: Vec::from_iter((!is_saved).then(|| file.clone())),
            file,
            is_saved,
            document: None,
            last_used: 0,
            parsed_size: 0,
        }
    }
}

/// An edited tree keeps the nodes that it has dropped. It is parsed afresh once it has doubled, and grown by this.
const LEAST_WASTE: usize = 1 << 18;

/// What a transform that continues an earlier one knows of that.
pub struct Continuation {
    /// The file that the caller named, as it still is.
    pub input: Document,
    pub last_call: Option<Fingerprint>,
    content: Option<Fingerprint>,
}

/// A document to read or to edit.
pub struct Checkout {
    pub document: Document,
    pub handle: Handle,
    pub file: Name,
    /// It carries on from an earlier transform, not from the file that was named.
    pub continuation: Option<Continuation>,
    open: usize,
    /// The file that the caller named, if the caller did not give a handle.
    input: Option<Seen>,
}

pub struct Workspace {
    pub folder: std::rc::Rc<Folder>,
    pub limits: Limits,
    /// A document's id is its position here.
    opens: Vec<Open>,
    routes: Routes,
    clock: u64,
    /// Tells this process's ids from those of one that ran before it.
    id_prefix: String,
}

fn stale(message: impl Into<String>) -> Error {
    Code::StaleRevision.error(message, "Call document_inspect with `inputFile` for a current handle, or send `inputFile` in place of `document`.")
}

impl Workspace {
    /// `seed` makes document ids differ from one run to the next.
    pub fn new(folder: Folder, limits: Limits, seed: u32) -> Self {
        Workspace {
            folder: folder.into(),
            limits,
            opens: Vec::new(),
            routes: Routes::default(),
            clock: 0,
            id_prefix: format!("doc-{:04x}-", seed & 0xFFFF),
        }
    }

    fn is_current(&self, seen: &Seen) -> bool {
        self.folder.fingerprint(&seen.name) == Some(seen.content)
    }

    fn parse(&self, name: &Name, snapshot: Snapshot) -> Result<Document> {
        crate::opening::open(snapshot, self.limits).map_err(|error| error.about(name.as_str()))
    }

    pub fn by_name(&mut self, name: &Name) -> Result<Checkout> {
        let snapshot = self.folder.read(name)?;
        let file = Seen {
            name: name.clone(),
            content: snapshot.fingerprint(),
        };
        let open = match self
            .opens
            .iter()
            .rposition(|open| open.is_saved && open.file == file)
        {
            Some(open) => open,
            None => {
                let document = self.parse(name, snapshot)?;
                // What was read from this file before is of no more use.
                self.opens
                    .iter_mut()
                    .filter(|open| open.is_saved && open.file.name == *name)
                    .for_each(|open| open.document = None);
                self.opens.push(Open {
                    parsed_size: document.package.footprint(),
                    document: Some(document),
                    ..Open::new(file.clone(), true)
                });
                self.opens.len() - 1
            }
        };
        self.check_out(open, Some(file))
    }

    pub fn by_handle(&mut self, handle: &Handle) -> Result<Checkout> {
        let index = handle
            .document_id
            .strip_prefix(&self.id_prefix)
            .and_then(|number| number.parse().ok());
        let Some((index, open)) =
            index.and_then(|index: usize| Some((index, self.opens.get(index)?)))
        else {
            return Err(stale(format!(
                "there is no open document `{}`",
                excerpt(&handle.document_id, 80)
            )));
        };
        if open.revision != handle.revision {
            return Err(stale(format!(
                "the handle is for revision {}, and the document is at revision {}",
                handle.revision, open.revision
            )));
        }
        if !self.is_current(&open.file) {
            return Err(stale(format!("`{}` has changed on disk", open.file.name)));
        }
        self.check_out(index, None)
    }

    /// Where the last transform from `input` to `output` left off, if neither file has changed since.
    pub fn by_route(&mut self, input: &Name, output: &Name) -> Result<Option<Checkout>> {
        let route = self.routes.get(input, output).cloned();
        let Some(route) = route.filter(|route| {
            self.is_current(&route.input) && self.folder.fingerprint(output) == route.content()
        }) else {
            return Ok(None);
        };
        let continuation = Continuation {
            input: self.by_name(input)?.document,
            last_call: route.last_call,
            content: route.content(),
        };
        let checkout = match route.open {
            Some(open) => self.check_out(open, None)?,
            None => self.by_name(output)?,
        };
        Ok(Some(Checkout {
            continuation: Some(continuation),
            input: Some(route.input),
            ..checkout
        }))
    }

    fn check_out(&mut self, index: usize, input: Option<Seen>) -> Result<Checkout> {
        let open = &self.opens[index];
        let document = match open
            .document
            .as_ref()
            .filter(|document| document.package.source().is_intact())
        {
            Some(document) => document.clone(),
            None if open.is_saved && self.is_current(&open.file) => {
                let document = self.parse(&open.file.name, self.folder.read(&open.file.name)?)?;
                self.opens[index].parsed_size = document.package.footprint();
                document
            }
            None => {
                return Err(stale(
                    "the edited document is no longer in memory, and was not written as a Word file",
                ));
            }
        };
        let file = self.opens[index].file.name.clone();
        self.folder.sources.borrow_mut().push(file.clone());
        self.keep(index, document.clone());
        Ok(Checkout {
            document,
            handle: self.handle(index),
            file,
            continuation: None,
            open: index,
            input,
        })
    }

    fn handle(&self, index: usize) -> Handle {
        Handle {
            document_id: format!("{}{index}", self.id_prefix),
            revision: self.opens[index].revision,
        }
    }

    /// Holds on to a document, and lets go of those longest unused while the rest are over the budget.
    fn keep(&mut self, index: usize, document: Document) {
        self.clock += 1;
        (self.opens[index].document, self.opens[index].last_used) = (Some(document), self.clock);
        let mut held: Vec<&mut Open> = self
            .opens
            .iter_mut()
            .filter(|open| open.document.is_some())
            .collect();
        // Those that can be read again go first.
        held.sort_by_key(|open| {
            std::cmp::Reverse((open.last_used == self.clock, !open.is_saved, open.last_used))
        });
        let mut total = 0;
        for open in held.into_iter().skip(1) {
            total += open
                .document
                .as_ref()
                .map_or(0, |document| document.package.footprint()) as u64;
            if total > self.limits.get(Limit::CacheBytes) {
                open.document = None;
            }
        }
    }

    /// Opens a new document, once `output` is written.
    pub fn adopt(
        &mut self,
        document: Document,
        output: &Name,
        written: &Written,
        is_saved: bool,
    ) -> Handle {
        let file = Seen {
            name: output.clone(),
            content: written.content,
        };
        self.routes.end(output);
        self.opens.push(Open {
            parsed_size: document.package.footprint(),
            ..Open::new(file, is_saved)
        });
        self.keep(self.opens.len() - 1, document);
        self.handle(self.opens.len() - 1)
    }

    /// Makes an edited document the next revision, once `output` is written. `is_saved` says that it was written as a Word file.
    pub fn commit(
        &mut self,
        source: Checkout,
        document: Document,
        output: &Name,
        written: &Written,
        is_saved: bool,
        call: Fingerprint,
    ) -> Handle {
        let output = Seen {
            name: output.clone(),
            content: written.content,
        };
        let before = &self.opens[source.open];
        // Writing elsewhere leaves the named file, and its handle, as they were.
        let branches_from = source
            .input
            .filter(|input| input.name != output.name && source.continuation.is_none());
        let mut next = Open {
            revision: before.revision + 1,
            parsed_size: before.parsed_size,
            ..Open::new(output.clone(), is_saved)
        };
        if !is_saved {
            next.file = before.file.clone();
        }
        let inherited = before
            .shown_in
            .iter()
            .filter(|seen| branches_from.is_none() && seen.name != output.name);
        next.shown_in.extend(inherited.cloned());
        let index = if branches_from.is_some() {
            self.opens.len()
        } else {
            source.open
        };
        match (branches_from, source.continuation) {
            (Some(input), _) => {
                self.routes
                    .begin(input, output, (!is_saved).then_some(index), call)
            }
            (_, Some(earlier)) => self.routes.advance(earlier.content, &output, Some(call)),
            _ => self
                .routes
                .advance(Some(before.file.content), &output, None),
        }
        match self.opens.get_mut(index) {
            Some(open) => *open = next,
            None => self.opens.push(next),
        }
        if document.package.footprint() <= 2 * self.opens[index].parsed_size + LEAST_WASTE {
            self.keep(index, document);
        } else if !is_saved {
            let document = self.compacted(&document).unwrap_or(document);
            self.opens[index].parsed_size = document.package.footprint();
            self.keep(index, document);
        }
        self.handle(index)
    }

    /// A document that no file holds, parsed afresh. `None` if its pictures are too large to be held in memory.
    fn compacted(&self, document: &Document) -> Option<Document> {
        let Snapshot::Bytes(_) = document.package.source() else {
            return None;
        };
        let mut bytes = std::io::Cursor::new(Vec::new());
        document.write(&mut bytes, Container::Zip).ok()?;
        crate::opening::open(Snapshot::Bytes(bytes.into_inner().into()), self.limits).ok()
    }

    /// The file that a document was read from, as it was then.
    pub fn seen(&self, source: &Checkout) -> Seen {
        self.opens[source.open].file.clone()
    }

    /// For a workspace that has given out no handle, and is done with the documents that it has read.
    pub fn forget_all(&mut self) {
        self.opens.clear();
    }
}
