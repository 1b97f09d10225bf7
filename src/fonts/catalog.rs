//! The fonts on this machine: those in the extra folder, then the system's.
//!
//! Listing them maps only their name tables. A file is read when one of its faces is first used.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use fontdb::{Database, FaceInfo, ID, Source};
use rustc_hash::{FxHashMap, FxHashSet};
use skrifa::string::StringId;
use skrifa::{FontRef, MetadataProvider};

use super::program::{Data, Program, draws};
use super::{Style, name_key};

/// A damaged header can claim billions of faces, and the database would try each.
const MOST_FACES_IN_A_FILE: u32 = 1000;

#[derive(Default)]
pub struct Catalog {
    database: Database,
    /// In order of preference.
    entries: Vec<Entry>,
    files: FxHashMap<PathBuf, Data>,
    programs: FxHashMap<ID, Option<Rc<Program>>>,
    /// File names.
    pub unreadable: Vec<String>,
}

struct Entry {
    id: ID,
    is_system: bool,
    /// The family's name in each language.
    keys: Vec<String>,
}

impl Catalog {
    pub fn scan(extra_folder: Option<&Path>, with_system: bool) -> Self {
        let mut catalog = Catalog::default();
        if let Some(folder) = extra_folder {
            catalog.add_folder(folder, &mut FxHashSet::default());
        }
        let extra = catalog.database.len();
        if with_system {
            catalog.database.load_system_fonts();
        }
        let mut faces: Vec<_> = catalog.database.faces().enumerate().collect();
        // The order of a folder's files is chance, and output must not depend on it.
        faces.sort_by_key(|(place, face)| (*place >= extra, &face.post_script_name, path(face)));
        let entries = faces.into_iter().map(|(place, face)| Entry {
            id: face.id,
            is_system: place >= extra,
            keys: face.families.iter().map(|name| name_key(&name.0)).collect(),
        });
        catalog.entries = entries.collect();
        catalog
    }

    fn add_folder(&mut self, folder: &Path, seen: &mut FxHashSet<PathBuf>) {
        if fs::canonicalize(folder).is_ok_and(|real| !seen.insert(real)) {
            return;
        }
        let Ok(children) = fs::read_dir(folder) else {
            return self.note_unreadable(folder);
        };
        for path in children.flatten().map(|child| child.path()) {
            let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
            if path.is_dir() {
                self.add_folder(&path, seen);
            } else if matches!(extension.to_str(), Some("ttf" | "ttc" | "otf" | "otc")) {
                let before = self.database.len();
                let is_read = is_plausible(&path) && self.database.load_font_file(&path).is_ok();
                if !is_read || self.database.len() == before {
                    self.note_unreadable(&path);
                }
            }
        }
    }

    fn note_unreadable(&mut self, path: &Path) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        self.unreadable.push(name.into_owned());
    }

    pub fn has_family(&self, key: &str) -> bool {
        let mut keys = self.entries.iter().flat_map(|entry| &entry.keys);
        keys.any(|known| known == key)
    }

    /// The nearest style of the family.
    pub(super) fn find(&mut self, key: &str, style: Style) -> Option<Rc<Program>> {
        let is_member = |entry: &&Entry| {
            let mut keys = entry.keys.iter();
            keys.clone().any(|known| known == key)
                || keys.any(|known| key.starts_with(known)) && self.is_subfamily(entry.id, key)
        };
        let mut members: Vec<_> = self.entries.iter().filter(is_member).collect();
        members.sort_by_key(|entry| (entry.is_system, self.distance(entry.id, style)));
        let members: Vec<_> = members.into_iter().map(|entry| entry.id).collect();
        members.into_iter().find_map(|id| self.program(id))
    }

    /// Any face that has the character, in the nearest style.
    pub(super) fn covering(&mut self, character: char, style: Style) -> Option<Rc<Program>> {
        let mut candidates: Vec<_> = self.entries.iter().collect();
        candidates.sort_by_key(|entry| (entry.is_system, self.distance(entry.id, style)));
        let candidates: Vec<_> = candidates.into_iter().map(|entry| entry.id).collect();
        candidates.into_iter().find_map(|id| {
            let check = |data: &[u8], index| draws(data, index, character);
            // A leading dot hides a font; one such draws a box for every character.
            let is_hidden = self.database.face(id)?.families.first()?.0.starts_with('.');
            let is_covered = !is_hidden && self.database.with_face_data(id, check)?;
            is_covered.then(|| self.program(id))?
        })
    }

    /// Windows lists a weight or a width, such as Calibri Light, as a family of its own.
    fn is_subfamily(&self, id: ID, key: &str) -> bool {
        let is_named = |data: &[u8], index| {
            FontRef::from_index(data, index).is_ok_and(|font| {
                let mut names = font.localized_strings(StringId::FAMILY_NAME);
                names.any(|name| name_key(&name.to_string()) == key)
            })
        };
        self.database.with_face_data(id, is_named) == Some(true)
    }

    fn distance(&self, id: ID, style: Style) -> Option<(u16, bool, u16)> {
        let face = self.database.face(id)?;
        let normal_width = fontdb::Stretch::Normal.to_number();
        Some((
            face.stretch.to_number().abs_diff(normal_width),
            style_of(face).italic != style.italic,
            face.weight.0.abs_diff(if style.bold { 700 } else { 400 }),
        ))
    }

    fn program(&mut self, id: ID) -> Option<Rc<Program>> {
        if let Some(known) = self.programs.get(&id) {
            return known.clone();
        }
        let face = self.database.face(id)?;
        let (path, index, style) = (path(face)?.to_owned(), face.index, style_of(face));
        let data = self.files.get(&path).cloned();
        let data = data.or_else(|| Some(Arc::new(fs::read(&path).ok()?)));
        let program = data.and_then(|data| Program::parse(data, index, style));
        match &program {
            Some(program) => drop(self.files.insert(path, program.data.clone())),
            None => self.note_unreadable(&path),
        }
        let program = program.map(Rc::new);
        self.programs.insert(id, program.clone());
        program
    }
}

fn path(face: &FaceInfo) -> Option<&Path> {
    match &face.source {
        Source::File(path) => Some(path),
        _ => None,
    }
}

fn style_of(face: &FaceInfo) -> Style {
    Style {
        bold: face.weight >= fontdb::Weight::SEMIBOLD,
        italic: face.style != fontdb::Style::Normal,
    }
}

fn is_plausible(path: &Path) -> bool {
    let mut header = [0; 12];
    let mut read = || File::open(path)?.read_exact(&mut header);
    let is_read = path.is_file() && read().is_ok();
    let [.., a, b, c, d] = header;
    let faces = u32::from_be_bytes([a, b, c, d]);
    is_read && (!header.starts_with(b"ttcf") || faces <= MOST_FACES_IN_A_FILE)
}
