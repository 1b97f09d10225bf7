//! The order that the schema gives children, as data for the one routine that places them.

use super::Document;
use crate::xml::{Element, NodeId};

/// Local names. `*` stands for every child that is not named.
fn sequence(parent: &str) -> &'static str {
    match parent {
        "w:p" => "pPr *",
        "w:r" => "rPr *",
        "w:tbl" => "tblPr tblGrid *",
        "w:tr" => "tblPrEx trPr *",
        "w:tc" => "tcPr *",
        "w:body" => "* sectPr",
        "w16cex:commentsExtensible" => "* extLst",
        "w:tblGrid" => "gridCol * tblGridChange",
        "w:numPr" => "ilvl numId * numberingChange ins",
        "w:num" => "abstractNumId *",
        "w:numbering" => "numPicBullet abstractNum num * numIdMacAtCleanup",
        "w:pPr" => {
            "pStyle keepNext keepLines pageBreakBefore framePr widowControl numPr suppressLineNumbers pBdr shd tabs suppressAutoHyphens \
             kinsoku wordWrap overflowPunct topLinePunct autoSpaceDE autoSpaceDN bidi adjustRightInd snapToGrid spacing ind \
             contextualSpacing mirrorIndents suppressOverlap jc textDirection textAlignment textboxTightWrap outlineLvl divId cnfStyle \
             * rPr sectPr pPrChange"
        }
        "w:rPr" => {
            "ins del moveFrom moveTo rStyle rFonts b bCs i iCs caps smallCaps strike dstrike outline shadow emboss imprint noProof \
             snapToGrid vanish webHidden color spacing w kern position sz szCs highlight u effect bdr shd fitText vertAlign rtl cs em \
             lang eastAsianLayout specVanish oMath * rPrChange"
        }
        "w:tblPr" | "w:tblPrEx" => {
            "tblStyle tblpPr tblOverlap bidiVisual tblStyleRowBandSize tblStyleColBandSize tblW jc tblCellSpacing tblInd tblBorders shd \
             tblLayout tblCellMar tblLook tblCaption tblDescription * tblPrChange tblPrExChange"
        }
        "w:trPr" => {
            "cnfStyle divId gridBefore gridAfter wBefore wAfter cantSplit trHeight tblHeader tblCellSpacing jc hidden * ins del trPrChange"
        }
        "w:tcPr" => {
            "cnfStyle tcW gridSpan hMerge vMerge tcBorders shd noWrap tcMar textDirection tcFitText vAlign hideMark headers * cellIns \
             cellDel cellMerge tcPrChange"
        }
        "w:sectPr" => {
            "headerReference footerReference footnotePr endnotePr type pgSz pgMar paperSrc pgBorders lnNumType pgNumType cols formProt \
             vAlign noEndnote titlePg textDirection bidi rtlGutter docGrid printerSettings * sectPrChange"
        }
        _ => "*",
    }
}

fn rank(parent: &str, child: &str) -> usize {
    let position = |wanted: &str| sequence(parent).split(' ').position(|name| name == wanted);
    child
        .strip_prefix("w:")
        .or(child.strip_prefix("w16cex:"))
        .and_then(position)
        .or_else(|| position("*"))
        .unwrap_or(0)
}

impl Element {
    /// Adds a child in its place, instead of any that has its name.
    pub fn put(&mut self, child: Element) {
        self.remove(&[&child.name]);
        let own = rank(&self.name, &child.name);
        let index = self
            .children
            .iter()
            .position(|other| rank(&self.name, &other.name) > own);
        self.children
            .insert(index.unwrap_or(self.children.len()), child);
    }
}

impl Document {
    /// Moves `child` into `parent`, where the schema wants it.
    pub fn place(&mut self, child: NodeId, parent: NodeId) {
        let outer = self.node(parent);
        let own = rank(outer.name(), self.node(child).name());
        let next = outer
            .children()
            .find(|other| rank(outer.name(), other.name()) > own)
            .map(|other| other.id());
        self.tree_of(parent).insert(child, parent, next);
    }

    /// Builds `element` in `parent`, where the schema wants it.
    pub fn add(&mut self, parent: NodeId, element: &Element) -> NodeId {
        let child = self.build(parent, element);
        self.place(child, parent);
        child
    }

    /// The child of this name, which is added if there is none.
    pub fn ensure(&mut self, parent: NodeId, name: &'static str) -> NodeId {
        match self.node(parent).child(name) {
            Some(child) => child.id(),
            None => self.add(parent, &Element::new(name)),
        }
    }
}
