//! What an edit may ask of the workspace and the machine.

use std::io::Read;
use std::rc::Rc;

use super::Session;
use crate::document::Document;
use crate::edit::{Authorship, Editor, Outside};
use crate::error::{Error, Result};
use crate::fonts::Library;
use crate::limits::{Limit, Limits};
use crate::workspace::folder::Folder;

struct Surroundings {
    folder: Rc<Folder>,
    fonts: Rc<Library>,
    limits: Limits,
}

impl Outside for Surroundings {
    fn bytes(&self, file: &str) -> Result<Vec<u8>> {
        let (snapshot, mut bytes) = (self.folder.read(&self.folder.name(file)?)?, Vec::new());
        self.limits
            .check(Limit::ZipEntryBytes, snapshot.size())
            .map_err(|error| error.about(file))?;
        snapshot
            .reader()
            .read_to_end(&mut bytes)
            .map_err(|cause| Error::io(&format!("read {file}"), cause))?;
        Ok(bytes)
    }

    fn document(&self, file: &str) -> Result<Document> {
        crate::opening::open(self.folder.read(&self.folder.name(file)?)?, self.limits)
            .map_err(|error| error.about(file))
    }

    fn fonts(&self) -> &Library {
        &self.fonts
    }
}

impl Session {
    /// An editor that can read other files, and lay out pages.
    pub fn editor(&mut self, document: &Document, authorship: Authorship) -> Result<Editor> {
        let surroundings = Surroundings {
            folder: self.workspace()?.folder.clone(),
            fonts: self.settings.fonts.clone(),
            limits: self.settings.limits,
        };
        Ok(Editor::new(document, authorship).with_outside(Rc::new(surroundings)))
    }
}
