//! `GREETINGLINE` and `ADDRESSBLOCK`, which put several of a record's values together ([MS-OI29500] 2.1.476).

use std::sync::LazyLock;

use regex::Regex;

use super::values::{Scope, text};
use crate::document::field::Code;

/// The columns that each part may be in.
const PARTS: [(&str, &[&str]); 14] = [
    ("TITLE0", &["CourtesyTitle", "Title", "Salutation"]),
    ("FIRST0", &["FirstName", "GivenName", "Forename", "First"]),
    (
        "NICK0",
        &["Nickname", "FirstName", "GivenName", "Forename", "First"],
    ),
    ("MIDDLE0", &["MiddleName"]),
    ("LAST0", &["LastName", "Surname", "FamilyName", "Last"]),
    ("SUFFIX0", &["Suffix"]),
    (
        "COMPANY",
        &["Company", "CompanyName", "Organisation", "Organization"],
    ),
    (
        "STREET1",
        &["Address1", "AddressLine1", "Address", "Street1", "Street"],
    ),
    ("STREET2", &["Address2", "AddressLine2", "Street2"]),
    ("CITY", &["City", "Town"]),
    ("STATE", &["State", "County", "Province"]),
    ("POSTAL", &["PostalCode", "Postcode", "ZipCode", "Zip"]),
    ("COUNTRY", &["CountryOrRegion", "Country"]),
    ("FIRST1", &["SpouseFirstName"]),
];

const GREETING: &str = "<<_BEFORE_ Dear >><<_TITLE0_ >><<_LAST0_>><<_AFTER_ ,>>";
const ADDRESS: &str = "<<_TITLE0_ >><<_FIRST0_>><< _LAST0_>>\n<<_COMPANY_\n>><<_STREET1_\n>><<_STREET2_\n>><<_CITY_>><<, _STATE_>><< _POSTAL_>><<\n_COUNTRY_>>";

static PLACE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"<<([^<>]*?)_([A-Z]+\d?)_([^<>]*)>>").expect("it is a valid pattern")
});

fn format(code: &Code) -> Option<&str> {
    let usual = match &*code.name {
        "GREETINGLINE" => GREETING,
        "ADDRESSBLOCK" => ADDRESS,
        _ => return None,
    };
    Some(code.switch('f').unwrap_or(usual))
}

/// With the names of the values that it read. It is `None` if the record has no column for any part.
pub fn composed(code: &Code, scope: &Scope) -> Option<(String, Vec<String>)> {
    let (mut read, mut has_name, is_greeting) = (Vec::new(), false, code.name == "GREETINGLINE");
    let is_wanted = |country: &str| {
        code.switch('c') != Some("0")
            && !code
                .switches('e')
                .any(|home| home.eq_ignore_ascii_case(country))
    };
    // A part that is empty takes its punctuation with it.
    let filled = PLACE.replace_all(format(code)?, |found: &regex::Captures| {
        if matches!(&found[2], "BEFORE" | "AFTER") {
            return found[3].strip_prefix(' ').unwrap_or(&found[3]).to_owned();
        }
        let mut columns = PARTS
            .iter()
            .filter(|(part, _)| *part == &found[2])
            .flat_map(|(_, columns)| *columns);
        let words = columns
            .find_map(|name| scope.get(name))
            .and_then(|(value, origin)| {
                read.push(origin);
                text(&value)
                    .filter(|own| !own.is_empty() && (&found[2] != "COUNTRY" || is_wanted(own)))
            });
        has_name |= words.is_some() && matches!(&found[2], "FIRST0" | "NICK0" | "LAST0");
        words.map_or(String::new(), |own| [&found[1], &own, &found[3]].concat())
    });
    let lines = filled.split(['\r', '\n']).map(|line| {
        line.trim_matches([' ', ','])
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    });
    let whole = match (is_greeting, has_name) {
        (true, true) => filled
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
            .replace(" ,", ",")
            .replace(" :", ":"),
        (true, false) => code.switch('e').unwrap_or("").to_owned(),
        (false, _) => Vec::from_iter(lines.filter(|own| !own.is_empty())).join("\n"),
    };
    (!read.is_empty()).then_some((whole, read))
}
