//! Keys as EPUB and PDF files, which these tests build, and files that cannot be used.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use crate::shell::Shell;

fn zipped(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in entries {
        archive.start_file(*name, SimpleFileOptions::default()).expect("a new entry");
        archive.write_all(text.as_bytes()).expect("room in memory");
    }
    archive.finish().expect("an archive").into_inner()
}

fn epub(extra: &[(&str, &str)]) -> Vec<u8> {
    let container = r#"<container><rootfiles><rootfile full-path="book.opf" media-type="application/oebps-package+xml"/></rootfiles></container>"#;
    let package = r#"<package xmlns="http://www.idpf.org/2007/opf" version="3.0" unique-identifier="id"><metadata><dc:title>Tides</dc:title></metadata><manifest>
        <item id="nav" href="nav.xhtml" media-type="application/xhtml+xml" properties="nav"/>
        <item id="a" href="a.xhtml" media-type="application/xhtml+xml"/><item id="b" href="b.xhtml" media-type="application/xhtml+xml"/>
        </manifest><spine><itemref idref="a"/><itemref idref="b"/></spine></package>"#;
    let nav = r#"<html><body><nav epub:type="toc"><ol><li><a href="a.xhtml">Ebb</a></li><li><a href="b.xhtml">Flood</a></li></ol></nav>
        <nav epub:type="page-list"><ol><li><a href="a.xhtml">7</a></li><li><a href="a.xhtml#p8">8</a></li></ol></nav></body></html>"#;
    let first = r#"<html><head><title/></head><body><h1>Ebb</h1><p>Boats lie <span epub:type="pagebreak" id="p8">8</span>on mud.</p></body></html>"#;
    let second = "<html><body><h1>Flood</h1><p>They float again.</p></body></html>";
    zipped(
        &[
            &[
                ("META-INF/container.xml", container),
                ("book.opf", package),
                ("nav.xhtml", nav),
                ("a.xhtml", first),
                ("b.xhtml", second),
            ],
            extra,
        ]
        .concat(),
    )
}

/// A PDF with these lines on its pages, and more entries in its trailer.
fn pdf(pages: &[&[&str]], trailer: &str) -> Vec<u8> {
    let kids: String = (0..pages.len()).map(|page| format!("{} 0 R ", 5 + 2 * page)).collect();
    let mut objects = vec![
        "<< /Type /Catalog /Pages 2 0 R >>".to_owned(),
        format!("<< /Type /Pages /Kids [{kids}] /Count {} /MediaBox [0 0 300 300] >>", pages.len()),
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>".to_owned(),
        format!("<< /Filter /Standard /V 1 /R 2 /P -4 /O <{0}> /U <{0}> >>", "ab".repeat(32)),
    ];
    for lines in pages {
        let text: String = lines
            .iter()
            .zip(0..)
            .map(|(line, row)| format!("BT /F 12 Tf 20 {} Td ({line}) Tj ET\n", 280 - 14 * row))
            .collect();
        objects.push(format!("<< /Type /Page /Parent 2 0 R /Resources << /Font << /F 3 0 R >> >> /Contents {} 0 R >>", objects.len() + 2));
        objects.push(format!("<< /Length {} >>\nstream\n{text}\nendstream", text.len()));
    }
    let (mut file, mut table) =
        ("%PDF-1.4\n".to_owned(), format!("xref\n0 {}\n0000000000 65535 f \n", objects.len() + 1));
    for (object, number) in objects.iter().zip(1..) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    format!(
        "{file}{table}trailer\n<< /Size {} /Root 1 0 R {trailer} >>\nstartxref\n{}\n%%EOF\n",
        objects.len() + 1,
        file.len()
    )
    .into_bytes()
}

fn decode(book: Vec<u8>, format: &str, codes: &str) -> (i32, String) {
    let shell = Shell::new();
    shell.write("book", book);
    let ran = shell.run(&format!("ottendorf decode -k book -f {format} --text '{codes}'"));
    (ran.status, ran.err + &ran.out)
}

fn assert_refused(book: Vec<u8>, words: &str) {
    let (status, report) = decode(book, "word", "1");
    assert!(status == 2 && report.contains(words), "{status}: {report}");
}

#[test]
fn an_epub_gives_its_chapters_and_its_page_list() {
    assert_eq!(decode(epub(&[]), "chapter.word", "2.2 1.1"), (0, "float Boats\n".to_owned()));
    assert_eq!(decode(epub(&[]), "page.word", "8.1 7.-1"), (0, "on lie\n".to_owned()));
}

#[test]
fn a_pdf_gives_its_pages_and_lines() {
    let book = pdf(&[&["gulls over", "the harbour"], &[], &["boats at rest"]], "");
    assert_eq!(decode(book, "arnold", "3.1.1 1.1.2 1.2.2"), (0, "boats over harbour\n".to_owned()));
}

#[test]
fn unusable_books_are_refused_with_their_cause() {
    assert_refused(pdf(&[&[], &[]], ""), "probably a scan");
    assert_refused(pdf(&[&["secret"]], "/Encrypt 4 0 R /ID [<00> <00>]"), "is encrypted");
    assert_refused(pdf(&[&["cut"]], "")[..120].to_vec(), "not a readable PDF");
    assert_refused(epub(&[("META-INF/rights.xml", "")]), "is encrypted");
    assert_refused(epub(&[])[..400].to_vec(), "archive is damaged");
    assert_refused(zipped(&[("notes.txt", "no book")]), "not a readable EPUB");
    assert_refused(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR".to_vec(), "binary file");
}

#[test]
fn an_archive_past_the_limit_is_refused_before_it_is_unpacked() {
    let mut book = zipped(&[("big.xhtml", "small, but it claims otherwise")]);
    let entry =
        book.windows(4).position(|bytes| bytes == b"PK\x01\x02").expect("a central directory");
    book[entry + 24..entry + 28].copy_from_slice(&(600u32 << 20).to_le_bytes());
    assert_refused(book, "more than 512 MiB");
}
