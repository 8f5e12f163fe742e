//! The text of an EPUB, with its chapters and its page list.

use std::collections::HashMap;
use std::io::{self, Cursor, Read};

use ottendorf_parse::{Diagnostic, Kind, Marks, PageMark};
use rbook::Epub;
use rbook::epub::toc::EpubTocEntry;

use super::html::Writer;
use super::{Text, damaged};

/// The most that an archive may unpack to, in bytes.
const LARGEST: u64 = 512 << 20;

/// Unpacks every entry to nowhere, so that a damaged or oversized one is refused before any is
/// held in memory. Returns whether the book has copy protection.
fn inspect(name: &str, bytes: &[u8]) -> Result<bool, Diagnostic> {
    let broken = |why: &dyn std::fmt::Display| {
        damaged(name, "EPUB", format!("the archive is damaged: {why}"))
    };
    let too_large =
        || Diagnostic::error(Kind::TooLarge, format!("`{name}` unpacks to more than 512 MiB"));
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|why| broken(&why))?;
    if archive.decompressed_size().is_some_and(|size| size > LARGEST.into()) {
        return Err(too_large());
    }
    let mut room = LARGEST;
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(|why| broken(&why))?;
        let size =
            io::copy(&mut entry.take(room + 1), &mut io::sink()).map_err(|why| broken(&why))?;
        room = room.checked_sub(size).ok_or_else(too_large)?;
    }
    Ok(["META-INF/rights.xml", "META-INF/license.lcpl", "META-INF/sinf.xml"]
        .iter()
        .any(|file| archive.index_for_name(file).is_some()))
}

pub(super) fn read(name: &str, bytes: &[u8]) -> Result<Text<'static>, Diagnostic> {
    if inspect(name, bytes)? {
        return Err(Diagnostic::error(Kind::NoText, format!("`{name}` is encrypted"))
            .help("use a copy without copy protection"));
    }
    let epub = Epub::read(Cursor::new(bytes.to_vec())).map_err(|why| damaged(name, "EPUB", why))?;
    let (mut writer, mut anchors, mut size) = (Writer::default(), HashMap::new(), 0);
    for page in epub.reader() {
        let page = page.map_err(|why| damaged(name, "EPUB", why))?;
        // A spine can name one entry many times over.
        size += page.content().len() as u64;
        if size > LARGEST {
            return Err(Diagnostic::error(
                Kind::TooLarge,
                format!("`{name}` has more than 512 MiB of pages"),
            ));
        }
        anchors.insert(
            page.manifest_entry().href().decode().into_owned(),
            writer.add(page.content(), true),
        );
    }
    if writer.text.is_empty() {
        return Err(Diagnostic::error(Kind::NoText, format!("`{name}` has no text"))
            .help("its pages may be pictures; run OCR on them first"));
    }
    let offset = |entry: &EpubTocEntry<'_>| {
        let href = entry.href()?;
        anchors.get(&*href.path().decode())?.get(href.fragment().unwrap_or_default()).copied()
    };
    let page = |entry: EpubTocEntry<'_>| {
        let number = entry.label().trim_matches(|c: char| !c.is_ascii_digit()).parse().ok();
        Some(PageMark { offset: offset(&entry)?, number })
    };
    let mut marks = Marks {
        pages: epub
            .toc()
            .page_list()
            .iter()
            .flat_map(|list| list.flatten())
            .filter_map(page)
            .collect(),
        chapters: epub
            .toc()
            .contents()
            .iter()
            .flat_map(|list| list.flatten())
            .filter_map(|entry| offset(&entry))
            .collect(),
    };
    marks.pages.sort_by_key(|page| page.offset);
    marks.chapters.sort_unstable();
    marks.chapters.dedup();
    Ok(Text { text: writer.text.into(), marks, remark: None })
}
