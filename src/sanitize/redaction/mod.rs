//! Removing terms from all of a package, and then looking for them in its saved bytes.

mod files;
mod lines;
mod roles;
mod terms;

use std::io::Cursor;

use std::sync::LazyLock;

use regex::{Captures, Regex};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::document::Document;
use crate::document::field::{code_stretches, is_field_name, rewrite_code};
use crate::document::styles::Style;
use crate::edit::{Editor, refusal};
use crate::error::{Error, Result};
use crate::package::{Package, Snapshot};
use crate::xml::NodeId;
use roles::{Roles, is_line_text, is_standard};
use terms::{Role, Terms};

/// No host's name can end in one of these.
const NOWHERE: [&str; 3] = [".invalid", ".test", ".example"];

static HOST: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)(://|[^/]@|(?-u:\b)www\.)([\w%-]+(?:\.[\w%-]+)+)")
        .expect("it is a valid pattern")
});

/// Makes an address lead nowhere if its host was rewritten, since a stranger may own the new one.
fn defused(old: &str, new: &str, ending: &str) -> String {
    let host = |found: &Captures| match old.contains(&found[2]) {
        true => found[0].to_owned(),
        false => found[0].to_owned() + ending,
    };
    HOST.replace_all(new, host).into_owned()
}

pub struct Redaction(Terms);

pub struct Redacted {
    pub count: usize,
    pub pictures: usize,
    /// The terms that were nowhere.
    pub unseen: Vec<String>,
}

/// One pass over one package.
struct Pass<'p> {
    terms: &'p Terms,
    package: &'p mut Package,
    /// How many packages this one is embedded in.
    depth: usize,
    /// Each term that was replaced, with its part.
    found: Vec<(usize, String)>,
    pictures: usize,
    /// What each name has become. Two never become one.
    names: FxHashMap<String, String>,
    taken: FxHashSet<String>,
}

fn saved(package: &Package) -> Result<Vec<u8>> {
    let mut bytes = Cursor::new(Vec::new());
    package.write(&mut bytes).map(|()| bytes.into_inner())
}

impl Redaction {
    pub fn new(terms: &[String], replacement: &str) -> Result<Self> {
        Terms::new(terms, replacement).map(Redaction)
    }

    /// Whether a term would outlast a pass behind a stand-in: in a chunk's file, or in a bound control's stored text.
    fn hides_behind_stand_in(&self, document: &Document) -> bool {
        if document.stand_ins.all.is_empty() {
            return false;
        }
        let mut trial = document.clone();
        !document.chunks().is_empty()
            || Pass::over(&self.0, &mut trial.package, 0).is_err()
            || self.confirm(&trial).is_err()
    }

    pub fn apply(&self, editor: &mut Editor) -> Result<Redacted> {
        if self.hides_behind_stand_in(&editor.document) {
            editor.keep_stand_ins();
        }
        editor.document.remove_unused()?;
        let pass = Pass::over(&self.0, &mut editor.document.package, 0)?;
        let unseen =
            (0..self.0.count()).filter(|term| pass.found.iter().all(|(own, _)| own != term));
        // A term that is part of a longer one goes with it, and is not counted apart.
        let is_covered = |term: &usize| {
            let own = self.0.quoted(*term).to_lowercase();
            pass.found
                .iter()
                .any(|(other, _)| self.0.quoted(*other).to_lowercase().contains(&own))
        };
        Ok(Redacted {
            count: pass.found.len(),
            pictures: pass.pictures,
            unseen: unseen
                .filter(|term| !is_covered(term))
                .map(|term| self.0.quoted(term))
                .collect(),
        })
    }

    /// Saves the document, reads those bytes afresh, and refuses them if a second pass finds anything.
    pub fn confirm(&self, document: &Document) -> Result<()> {
        let mut bytes = Cursor::new(Vec::new());
        document.write(&mut bytes, crate::document::Container::Zip)?;
        let mut package = Package::open(
            Snapshot::Bytes(bytes.into_inner().into()),
            document.package.limits,
        )?;
        let pass = Pass::over(&self.0, &mut package, 0)?;
        match pass.found.first() {
            Some((term, part)) => Err(pass.remains(
                *term,
                part,
                "Put redact last in its batch, so that nothing adds the term again.",
            )),
            None => Ok(()),
        }
    }
}

impl<'p> Pass<'p> {
    fn over(terms: &'p Terms, package: &'p mut Package, depth: usize) -> Result<Self> {
        package.load_all();
        let mut pass = Pass {
            terms,
            package,
            depth,
            found: Vec::new(),
            pictures: 0,
            names: FxHashMap::default(),
            taken: FxHashSet::default(),
        };
        pass.files()?;
        pass.lines();
        pass.values()?;
        pass.codes();
        Ok(pass)
    }

    fn remains(&self, term: usize, part: &str, hint: &str) -> Error {
        refusal(
            format!(
                "`{}` would remain in {part}, so nothing was written",
                self.terms.quoted(term)
            ),
            hint,
        )
        .in_part(part)
    }

    /// `None` if it has no term.
    fn rewritten(&mut self, text: &str, role: Role, part: &str) -> Option<String> {
        let hits = Some(self.terms.find(text, role)).filter(|hits| !hits.is_empty())?;
        self.found
            .extend(hits.iter().map(|(term, _)| (*term, part.to_owned())));
        let stem = self.terms.replaced(text, &hits, role);
        let is_free =
            |ending: &&str| role == Role::Address && self.terms.find(ending, role).is_empty();
        if let Some(ending) = NOWHERE.into_iter().find(is_free) {
            return Some(defused(text, &stem, ending));
        }
        if role != Role::Name {
            return Some(stem);
        }
        let name = self.names.entry(text.to_lowercase()).or_insert_with(|| {
            let mut numbered = [stem.clone()]
                .into_iter()
                .chain((2..).map(|number| format!("{stem}{number}")));
            numbered
                .find(|own| self.taken.insert(own.to_lowercase()))
                .unwrap_or_default()
        });
        Some(name.clone())
    }

    /// Every attribute, and all text that is not part of a line.
    fn values(&mut self) -> Result<()> {
        let nodes = || self.package.loaded_nodes();
        let styles = nodes()
            .filter(|node| node.is("w:style"))
            .map(Style)
            .filter(|style| style.is_custom());
        let roles = Roles {
            custom_styles: styles.map(|style| style.id().to_owned()).collect(),
        };
        let mut values: Vec<(NodeId, Option<String>, String, Role)> = Vec::new();
        for root in self.package.loaded_roots() {
            let part = self.package.name(root.id().tree);
            let is_data = part.starts_with("customXml/")
                && !part.ends_with(".rels")
                && root.local_name() != "datastoreItem";
            for node in root.descendants() {
                crate::progress::tick();
                let own = node.attributes().filter_map(|(name, value)| {
                    Some((
                        Some(name),
                        value,
                        roles.of_attribute(node, name, value, is_data)?,
                    ))
                });
                let is_loose = !(node.text().is_empty()
                    || is_line_text(node) && node.ancestors().any(roles::is_line));
                let text = is_loose
                    .then(|| Some((None, node.text(), roles.of_text(node)?)))
                    .flatten();
                for (name, value, role) in own.chain(text) {
                    let Some((term, _)) = self.terms.find(value, role).into_iter().next() else {
                        continue;
                    };
                    if name.is_none() && node.local_name() == "v" && value.parse::<f64>().is_ok() {
                        return Err(self.remains(term, part, "It is a number that a chart draws. Delete the chart, or leave that term out."));
                    }
                    values.push((node.id(), name.map(str::to_owned), value.to_owned(), role));
                }
                // Bindings find their data by these names, so they cannot change.
                let namespaces = node
                    .attributes()
                    .filter(|(name, uri)| name.starts_with("xmlns") && !is_standard(uri))
                    .map(|(_, uri)| (uri, Role::Address));
                let is_invented = is_data
                    && node
                        .name()
                        .strip_prefix('{')
                        .is_none_or(|uri| !is_standard(uri))
                    && !node.name().contains(':');
                let mut names =
                    namespaces.chain(is_invented.then(|| (node.local_name(), Role::Words)));
                if let Some((term, _)) =
                    names.find_map(|(name, role)| self.terms.find(name, role).pop())
                {
                    return Err(self.remains(term, part, "It names some of the file's custom XML. Run sanitize first, which drops what no control shows."));
                }
            }
        }
        for (node, attribute, value, role) in values {
            let part = self.package.name(node.tree).to_owned();
            // A formula holds a sheet's name, and is no name itself.
            let role = if attribute.is_none() && role == Role::Name {
                Role::Address
            } else {
                role
            };
            let text = self.rewritten(&value, role, &part).unwrap_or(value);
            match attribute {
                Some(name) => self
                    .package
                    .tree_mut(node.tree)
                    .set_attribute(node, &name, &text),
                None => self.package.tree_mut(node.tree).set_text(node, &text),
            }
        }
        Ok(())
    }

    /// A field's name and its switches are Word's. What it names follows the bookmark or the style that was renamed.
    fn codes(&mut self) {
        for stretch in code_stretches(self.package) {
            let part = self.package.name(stretch.part()).to_owned();
            let first = stretch
                .text
                .split_whitespace()
                .next()
                .filter(|word| stretch.start.is_some() && is_field_name(&word.to_uppercase()));
            let (name, rest) = stretch.text.split_at(
                first
                    .and_then(|word| Some(stretch.text.find(word)? + word.len()))
                    .unwrap_or(0),
            );
            let mut is_switch = false;
            let mut word = |(index, piece): (usize, &str)| {
                let mut one = |text: &str| {
                    let (bare, was_switch) = (
                        text.trim(),
                        std::mem::replace(&mut is_switch, text.trim() == "\\*"),
                    );
                    match self.names.get(&bare.to_lowercase()) {
                        _ if was_switch
                            || bare.len() == 2 && bare.starts_with('\\')
                            || bare.starts_with("_Toc")
                            || bare.starts_with("_Ref") =>
                        {
                            text.to_owned()
                        }
                        Some(new) => text.replace(bare, new),
                        None => self
                            .rewritten(text, Role::Address, &part)
                            .unwrap_or_else(|| text.to_owned()),
                    }
                };
                if index % 2 == 1 {
                    one(piece)
                } else {
                    piece.split_inclusive(' ').map(one).collect()
                }
            };
            let words = Vec::from_iter(rest.split('"').enumerate().map(&mut word)).join("\"");
            // A term of several words can stand in a code without quotation marks.
            let spans = self
                .terms
                .find(&words, Role::Words)
                .iter()
                .any(|(_, range)| words[range.clone()].contains(' '));
            let code = name.to_owned()
                + &spans
                    .then(|| self.rewritten(&words, Role::Words, &part))
                    .flatten()
                    .unwrap_or(words);
            if code != stretch.text {
                rewrite_code(self.package, &stretch, &code);
            }
        }
    }
}
