//! Bytes to a tree, through roxmltree.

use std::borrow::Cow;
use std::rc::Rc;

use super::fragment::Fragment;
use super::joiner::Joiner;
use super::{NONE, Tree, TreeId, names, pieces};
use crate::error::{Code, Error, Result};
use crate::limits::{Limit, Limits};

pub const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\r\n";

impl Tree {
    pub fn parse<'b>(id: TreeId, bytes: impl Into<Cow<'b, [u8]>>, limits: &Limits) -> Result<Tree> {
        let text =
            decoded(bytes.into()).ok_or_else(|| malformed("it is neither UTF-8 nor UTF-16"))?;
        // roxmltree reserves memory for each of these signs.
        let signs =
            [b'<', b'='].map(|sign| memchr::memchr_iter(sign, text.as_bytes()).count() as u64);
        limits.check(Limit::XmlNodes, signs.iter().sum())?;
        if text.len() >= NONE as usize {
            return Err(malformed("it is over 4 GiB"));
        }
        let source = Rc::new(text);
        // Only a reading of the whole can say what is wrong, and where.
        match pieces::parse(id, &source, limits) {
            Some(tree) => Ok(tree),
            None => Ok(Joiner::new(id, source.clone(), Fragment::read(&source, limits)?).tree),
        }
    }

    /// A new part that holds just the element `root`, a canonical name.
    pub fn empty(id: TreeId, root: &str, strict: bool) -> Result<Tree> {
        let (prefix, local) = root.split_once(':').unwrap_or(("", root));
        let mut writer = super::write::writer();
        // The packaging parts are read by programs that expect no prefix.
        let unprefixed = matches!(prefix, "rel" | "ct");
        writer.start_element(if unprefixed { local } else { root });
        writer.write_attribute(
            &if unprefixed {
                "xmlns".into()
            } else {
                format!("xmlns:{prefix}")
            },
            names::namespace(prefix, strict),
        );
        let mut tree = Tree::parse(
            id,
            (DECLARATION.to_owned() + &writer.end_document()).as_bytes(),
            &Limits::default(),
        )?;
        tree.touch(0);
        Ok(tree)
    }
}

/// Bytes that are the text already are not copied.
fn decoded(bytes: Cow<[u8]>) -> Option<String> {
    match encoding_rs::UTF_8.decode(&bytes) {
        (_, _, true) => None,
        (Cow::Borrowed(text), ..) if text.len() == bytes.len() => {
            String::from_utf8(bytes.into_owned()).ok()
        }
        (text, ..) => Some(text.into_owned()),
    }
}

pub(super) fn malformed(cause: impl std::fmt::Display) -> Error {
    Code::InvalidDocument.error(
        format!("malformed XML: {cause}"),
        "The file is damaged. Open and save it in Word, or use another copy.",
    )
}

/// roxmltree takes quadratic time in one element's attributes, so they are counted before it runs.
pub fn check_attribute_counts(text: &str, limits: &Limits) -> Result<()> {
    // The shortest attribute, with its space, is five bytes.
    let shortest_offender = limits.get(Limit::XmlAttributes).saturating_mul(5);
    let mut windows = text
        .as_bytes()
        .chunks((shortest_offender / 2).clamp(1, 1 << 20) as usize);
    if windows.all(|window| memchr::memchr(b'<', window).is_some()) {
        return Ok(());
    }
    let mut start = 0;
    for end in memchr::memchr_iter(b'<', text.as_bytes()).chain([text.len()]) {
        let stretch = &text[start..end];
        if stretch.len() as u64 > shortest_offender && !stretch.starts_with("<!") {
            let equals_signs = unquoted(stretch)
                .take_while(|&(_, byte)| byte != b'>')
                .filter(|&(_, byte)| byte == b'=');
            limits.check(Limit::XmlAttributes, equals_signs.count() as u64)?;
        }
        start = end;
    }
    Ok(())
}

/// The bytes of a tag that are outside its attribute values, with their offsets.
pub fn unquoted(tag: &str) -> impl Iterator<Item = (usize, u8)> {
    let mut quote = None;
    tag.bytes().enumerate().filter(move |&(_, byte)| {
        match quote {
            Some(open) if open == byte => quote = None,
            None if matches!(byte, b'"' | b'\'') => quote = Some(byte),
            _ => return quote.is_none(),
        }
        false
    })
}
