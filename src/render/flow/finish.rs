//! What genpdf cannot be told: a Unicode title, the date, thin rules, and objects in a fixed order.
//!
//! genpdf numbers fonts in the order of a hash table, and stamps the time and a random id. This
//! copies its objects in the order in which they are reached. It reads only genpdf's own output,
//! where a document's text is inside streams, which are copied unread.

use std::time::SystemTime;

use memchr::memmem;
use regex::{Captures, Regex};
use rustc_hash::FxHashMap;

/// The objects that come before the copied ones.
const INFO: usize = 1;
const THIN_RULES: usize = 2;
const ROOT: usize = 3;

/// An object's dictionary or other value, and its stream, if any, with the keywords around it.
type Object<'a> = (&'a str, &'a [u8]);

/// The objects by number, and the number of the root.
fn objects(pdf: &[u8]) -> Option<(FxHashMap<&str, Object<'_>>, &str)> {
    let table = memmem::rfind(pdf, b"\nxref\n")?;
    let tail = str::from_utf8(&pdf[table..]).ok()?;
    let in_use = tail.lines().filter(|line| line.trim_end().ends_with(" n"));
    let mut offsets: Vec<usize> = in_use
        .map(|line| line.get(..10)?.parse().ok())
        .collect::<Option<_>>()?;
    offsets.push(table);
    offsets.sort_unstable();
    let mut objects = FxHashMap::default();
    for bounds in offsets.windows(2) {
        let object = pdf
            .get(bounds[0]..bounds[1])?
            .trim_ascii_end()
            .strip_suffix(b"endobj")?;
        let stream = memmem::find(object, b">>stream").map_or(object.len(), |end| end + 2);
        let (number, value) = str::from_utf8(&object[..stream])
            .ok()?
            .split_once(" 0 obj")?;
        objects.insert(number, (value.trim(), &object[stream..]));
    }
    Some((objects, tail.split_once("/Root ")?.1.split(' ').next()?))
}

pub fn finish(pdf: &[u8], title: &str, now: SystemTime) -> Option<Vec<u8>> {
    let (objects, root) = objects(pdf)?;
    let reference = Regex::new("(/Contents )?([0-9]+) 0 R").ok()?;
    let embedded_font = Regex::new("/F[0-9] [0-9]+ 0 R").ok()?;
    let mut file = File {
        bytes: b"%PDF-1.5\n%\xE2\xE3\xCF\xD3\n".to_vec(),
        offsets: Vec::new(),
    };
    file.add(&info(title, now), b"");
    file.add("<</Length 6>>", b"stream\n0.5 w\n\nendstream");
    let (mut order, mut numbers) = (vec![root.to_owned()], FxHashMap::default());
    numbers.insert(root.to_owned(), ROOT);
    while let Some(next) = order.get(file.offsets.len() + 1 - ROOT) {
        let (value, stream) = objects.get(next.as_str()).copied().unwrap_or(("null", b""));
        // The table of fonts is sorted, and loses the stand-ins for faces that no text uses.
        let mut fonts: Vec<&str> = embedded_font
            .find_iter(value)
            .map(|entry| entry.as_str())
            .collect();
        fonts.sort_unstable();
        let value = if fonts.is_empty() {
            value.to_owned()
        } else {
            format!("<<{}>>", fonts.concat())
        };
        let renumbered = reference.replace_all(&value, |found: &Captures| {
            let number = *numbers
                .entry(found[2].to_owned())
                .or_insert_with_key(|old| {
                    order.push(old.clone());
                    ROOT + order.len() - 1
                });
            match found.get(1) {
                Some(_) => format!("/Contents[{THIN_RULES} 0 R {number} 0 R]"),
                None => format!("{number} 0 R"),
            }
        });
        file.add(&renumbered, stream);
    }
    Some(file.close())
}

fn info(title: &str, now: SystemTime) -> String {
    let title: String = title
        .encode_utf16()
        .map(|unit| format!("{unit:04X}"))
        .collect();
    let date = humantime::format_rfc3339_seconds(now)
        .to_string()
        .replace(['-', 'T', ':'], "");
    format!("<</Title<FEFF{title}>/Producer(DraftAgent)/CreationDate(D:{date})>>")
}

struct File {
    bytes: Vec<u8>,
    offsets: Vec<usize>,
}

impl File {
    fn add(&mut self, value: &str, stream: &[u8]) {
        self.offsets.push(self.bytes.len());
        let head = format!("{} 0 obj\n{value}", self.offsets.len());
        for piece in [head.as_bytes(), stream, b"\nendobj\n"] {
            self.bytes.extend_from_slice(piece);
        }
    }

    fn close(mut self) -> Vec<u8> {
        let (start, size) = (self.bytes.len(), self.offsets.len() + 1);
        let entries: String = self
            .offsets
            .iter()
            .map(|offset| format!("{offset:010} 00000 n \n"))
            .collect();
        let trailer = format!(
            "trailer\n<</Size {size}/Root {ROOT} 0 R/Info {INFO} 0 R>>\nstartxref\n{start}\n%%EOF\n"
        );
        self.bytes
            .extend(format!("xref\n0 {size}\n0000000000 65535 f \n{entries}{trailer}").bytes());
        self.bytes
    }
}
