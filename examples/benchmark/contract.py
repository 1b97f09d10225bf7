#!/usr/bin/env python3
"""Writes the contract that the benchmarks work on. The same number of pages always gives the same file.

Each page has a numbered heading and numbered clauses, and every fifth a table. Runs are cut inside words, as
editing in Word leaves them. The first page also has a content control, a link, a cross-reference, a footnote,
a comment and a pending change.
"""

import argparse
import itertools
import random
import zipfile
from collections.abc import Collection, Iterator
from pathlib import Path

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PACKAGE = "http://schemas.openxmlformats.org/package/2006"
DECLARATIONS = (
    f'xmlns:w="{WORD}" xmlns:r="{OFFICE}" xmlns:w14="http://schemas.microsoft.com/office/word/2010/wordml" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" mc:Ignorable="w14"'
)
LESSEE = {"author": "Lessee", "date": "2026-03-02T09:30:00Z"}

TOPICS = ("Delivery", "Rent", "Upkeep", "Insurance", "Inspection", "Loss and Damage", "Default", "Return")
PARTIES = ("The Lessor", "The Lessee", "The Guarantor", "A permitted assignee", "The party in possession")
DUTIES = (
    "shall keep a dated log of every repair to",
    "shall not pledge, lend or part with",
    "may at any reasonable hour inspect",
    "shall insure for its full replacement value",
    "shall report at once any loss of or harm to",
    "bears the whole cost of storing and moving",
)
THINGS = (
    "the Equipment and its spare parts",
    "each item in the “Inventory”",
    "the manuals and the service history",
    "any machine supplied as a substitute",
)
CONDITIONS = (
    "for as long as this Lease continues",
    "unless the Schedule provides otherwise",
    "as the maker recommends from time to time",
    "whether or not Rent is then overdue",
)


def rent_term(page: int, revised: bool = False) -> str:
    """The words that occur on this page alone, before or after the edit that the benchmarks make."""
    return f"{'twenty' if revised else 'ten'} days after invoice {page:04d}"


def w(tag: str, *children: str, **attributes: object) -> str:
    written = "".join(f' w:{name}="{value}"' for name, value in attributes.items())
    return f"<w:{tag}{written}>{''.join(children)}</w:{tag}>" if children else f"<w:{tag}{written}/>"


class Writer:
    """Writes the stories, with the ids that Word gives to paragraphs and to editing sessions."""

    def __init__(self, revised: Collection[int]) -> None:
        self.revised = revised
        self.chance = random.Random(0)
        self.ids = itertools.count(0x20000001)

    def run(self, text: str, *properties: str) -> str:
        look = w("rPr", *properties) if properties else ""
        session = f"{self.chance.getrandbits(24):08X}"
        return w("r", look, f'<w:t xml:space="preserve">{text}</w:t>', rsidR=session)

    def cut(self, text: str) -> str:
        thirds = (0, len(text) // 3, 2 * len(text) // 3, len(text))
        return "".join(self.run(text[start:end]) for start, end in itertools.pairwise(thirds))

    def sentence(self, end: str) -> str:
        return self.cut(" ".join(map(self.chance.choice, (PARTIES, DUTIES, THINGS, CONDITIONS))) + end)

    def paragraph(self, style: str, *content: str, starts_page: bool = False) -> str:
        properties = w("pPr", w("pStyle", val=style), w("pageBreakBefore") if starts_page else "")
        return f'<w:p w14:paraId="{next(self.ids):08X}" w14:textId="77777777">{properties}{"".join(content)}</w:p>'

    def field(self, code: str, result: str) -> str:
        begin, separate, end = (w("r", w("fldChar", fldCharType=kind)) for kind in ("begin", "separate", "end"))
        return begin + w("r", w("instrText", code)) + separate + self.run(result) + end

    def table(self, page: int) -> str:
        def cell(text: str, *look: str) -> str:
            return w("tc", w("tcPr", w("tcW", w=3120, type="dxa")), self.paragraph("Normal", self.run(text, *look)))

        sides = ("top", "left", "bottom", "right", "insideH", "insideV")
        borders = w("tblBorders", *(w(side, val="single", sz=4) for side in sides))
        rows = [w("tr", *(cell(title, w("b")) for title in ("Machine", "Units", "Monthly rent")))]
        for units in (2, 4, 6):
            rows.append(w("tr", cell(f"Model {page}/{units}"), cell(str(units)), cell(f"EUR {page * units * 15}")))
        grid = w("tblGrid", w("gridCol", w=3120) * 3)
        return w("tbl", w("tblPr", w("tblW", w=9360, type="dxa"), borders), grid, *rows)

    def opening_clauses(self) -> list[str]:
        name = w("sdtPr", w("tag", val="lessee"), w("id", val=1), w("text"))
        control = w("sdt", name, w("sdtContent", self.run("Example Works Ltd")))
        link = f'<w:hyperlink r:id="link">{self.run("price list", w("u", val="single"))}</w:hyperlink>'
        deleted = w("del", w("r", w("delText", "three")), id=100001, **LESSEE)
        inserted = w("ins", self.run("two"), id=100002, **LESSEE)
        note = w("r", w("rPr", w("vertAlign", val="superscript")), w("footnoteReference", id=1))
        commented = w("commentRangeStart", id=0) + self.run("at its own risk") + w("commentRangeEnd", id=0)
        reference = self.field(r"REF _Ref000001 \r \h", "1")
        comment = w("r", w("commentReference", id=0))
        return [
            self.run("The Lessee is ") + control + self.run(", which has seen the ") + link + self.run("."),
            self.run("The deposit is ") + deleted + inserted + self.run(" months of Rent.") + note,
            self.run("Under clause ") + reference + self.run(" it collects ") + commented + comment + self.run("."),
        ]

    def page(self, number: int) -> Iterator[str]:
        has_table = number % 5 == 0
        start = w("bookmarkStart", id=number, name=f"_Ref{number:06d}")
        title = self.run(TOPICS[number % len(TOPICS)])
        yield self.paragraph("Heading1", start, title, w("bookmarkEnd", id=number), starts_page=number > 1)
        clauses = self.opening_clauses() if number == 1 else []
        term = self.cut(f"{rent_term(number, number in self.revised)}, without set-off. ")
        clauses.append(self.run("Rent. ", w("b")) + self.run("The Lessee shall pay ") + term + self.sentence("."))
        while len(clauses) < (8 if has_table else 11):
            clauses.append(self.sentence(". ") + self.sentence("."))
        for index, clause in enumerate(clauses):
            yield self.paragraph("Clause", clause)
            if has_table and index == 4:
                yield self.table(number)

    def body(self, pages: int) -> str:
        section = w(
            "sectPr",
            *(f'<w:{story}Reference w:type="default" r:id="{story}"/>' for story in ("header", "footer")),
            w("pgSz", w=12240, h=15840),
            w("pgMar", top=1440, right=1440, bottom=1440, left=1440, header=720, footer=720, gutter=0),
        )
        blocks = (block for number in range(1, pages + 1) for block in self.page(number))
        return w("body", self.paragraph("Title", self.run("Equipment Lease")), *blocks, section)

    def footnotes(self) -> str:
        rules = enumerate(("separator", "continuationSeparator"), -1)
        mark = w("r", w("rPr", w("vertAlign", val="superscript")), w("footnoteRef"))
        note = w("footnote", self.paragraph("Normal", mark, self.run(" It earns no interest.")), id=1)
        return "".join(w("footnote", w("p", w("r", w(rule))), type=rule, id=number) for number, rule in rules) + note


def styles() -> str:
    def style(name: str, paragraph: str, half_points: int | None = None) -> str:
        look = w("rPr", w("b"), w("sz", val=half_points)) if half_points else ""
        content = (w("name", val=name), w("basedOn", val="Normal"), w("pPr", paragraph), look)
        return w("style", *content, type="paragraph", styleId=name.title().replace(" ", ""))

    def level(depth: int) -> str:
        return w("numPr", w("ilvl", val=depth), w("numId", val=1))

    font = w("rPr", w("rFonts", ascii="Times New Roman", hAnsi="Times New Roman"), w("sz", val=21))
    return (
        w("docDefaults", w("rPrDefault", font), w("pPrDefault", w("pPr", w("spacing", after=100))))
        + w("style", w("name", val="Normal"), type="paragraph", default=1, styleId="Normal")
        + style("Title", w("jc", val="center"), 34)
        + style("heading 1", w("keepNext") + level(0) + w("outlineLvl", val=0), 26)
        + style("Clause", level(1) + w("jc", val="both"))
    )


def numbering() -> str:
    def level(depth: int, style: str, label: str) -> str:
        count = w("start", val=1) + w("numFmt", val="decimal")
        indent = w("pPr", w("ind", left=850, hanging=850))
        return w("lvl", count, w("pStyle", val=style), w("lvlText", val=label), indent, ilvl=depth)

    definition = w("abstractNum", level(0, "Heading1", "%1"), level(1, "Clause", "%1.%2"), abstractNumId=0)
    return definition + w("num", w("abstractNumId", val=0), numId=1)


def settings() -> str:
    mode = w("compatSetting", name="compatibilityMode", uri="http://schemas.microsoft.com/office/word", val=15)
    return w("footnotePr", w("footnote", id=-1), w("footnote", id=0)) + w("compat", mode)


def package(parts: dict[str, tuple[str, str]]) -> dict[str, str]:
    """Takes the root's tag and the content of each Word part, by its kind. Returns every file of the package."""

    def relationships(*entries: str) -> str:
        listed = "".join(f"<Relationship {entry}/>" for entry in entries)
        return f'<Relationships xmlns="{PACKAGE}/relationships">{listed}</Relationships>'

    types = '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    files = {}
    for kind, (root, content) in parts.items():
        subtype = "document.main" if kind == "document" else kind
        media_type = f"application/vnd.openxmlformats-officedocument.wordprocessingml.{subtype}+xml"
        types += f'<Override PartName="/word/{kind}.xml" ContentType="{media_type}"/>'
        files[f"word/{kind}.xml"] = f"<w:{root} {DECLARATIONS}>{content}</w:{root}>"
    return {
        "[Content_Types].xml": f'<Types xmlns="{PACKAGE}/content-types">{types}</Types>',
        "_rels/.rels": relationships(f'Id="document" Type="{OFFICE}/officeDocument" Target="word/document.xml"'),
        "word/_rels/document.xml.rels": relationships(
            *(f'Id="{kind}" Type="{OFFICE}/{kind}" Target="{kind}.xml"' for kind in parts if kind != "document"),
            f'Id="link" Type="{OFFICE}/hyperlink" Target="https://example.com/prices" TargetMode="External"',
        ),
    } | files


def write_contract(path: Path, pages: int, revised: Collection[int] = ()) -> None:
    """On the pages in `revised`, the term for the rent has been changed without tracking."""
    writer = Writer(revised)
    remark = writer.paragraph("Normal", writer.run("We expected delivery."))
    parts = {
        "document": ("document", writer.body(pages)),
        "styles": ("styles", styles()),
        "numbering": ("numbering", numbering()),
        "settings": ("settings", settings()),
        "header": ("hdr", writer.paragraph("Normal", writer.run("Subject to contract"))),
        "footer": ("ftr", writer.paragraph("Normal", writer.field("PAGE", "1"))),
        "footnotes": ("footnotes", writer.footnotes()),
        "comments": ("comments", w("comment", remark, id=0, **LESSEE)),
    }
    with zipfile.ZipFile(path, "w") as archive:
        for name, xml in package(parts).items():
            content = f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n{xml}'
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("it must be at least 1")
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, metavar="OUT.docx")
    parser.add_argument("--pages", type=positive, default=200)
    options = parser.parse_args()
    if options.output.exists():
        parser.error(f"{options.output} exists already")
    write_contract(options.output, options.pages)


if __name__ == "__main__":
    main()
