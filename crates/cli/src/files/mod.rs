//! Files: their bytes, and those bytes as text.

mod epub;
mod html;
mod pdf;

use std::borrow::Cow;
use std::io::{self, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use memmap2::Mmap;
use ottendorf_parse::{Diagnostic, Key, Kind, Marks};

/// The largest file, in bytes.
const LARGEST: u64 = 2 << 30;
/// Smaller files are quicker to read than to map.
const MAPPED: u64 = 256 << 10;

enum Bytes {
    Mapped(Mmap),
    Read(Vec<u8>),
}

/// A file's bytes, and the name that reports give it.
pub(crate) struct File {
    pub name: String,
    bytes: Bytes,
    /// Whether it came from the command line, and so is text already.
    inline: bool,
}

/// A file's text.
pub(crate) struct Text<'a> {
    pub text: Cow<'a, str>,
    pub marks: Marks,
    /// What the user should know about how it was read.
    pub remark: Option<Diagnostic>,
}

impl Text<'_> {
    pub fn key(&self) -> Key<'_> {
        Key::new(&self.text).with_marks(&self.marks)
    }
}

/// An I/O error without its number.
pub(crate) fn cause(error: &io::Error) -> String {
    error.to_string().split(" (os error").next().unwrap_or_default().to_lowercase()
}

fn read_all(source: impl Read, size: u64) -> io::Result<Bytes> {
    let mut bytes = Vec::with_capacity(size as usize + 1);
    source.take(LARGEST + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > LARGEST {
        Err(io::ErrorKind::FileTooLarge.into())
    } else {
        Ok(Bytes::Read(bytes))
    }
}

fn load(mut file: std::fs::File) -> io::Result<Bytes> {
    let about = file.metadata()?;
    if about.len() > LARGEST {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    if !about.is_file() || about.len() < MAPPED || io::Seek::stream_position(&mut file)? > 0 {
        return read_all(file, about.len().min(MAPPED));
    }
    // SAFETY: mapping is unsafe in every crate, because another program could change the file
    // while it is mapped. Like other tools that search large files, this one assumes none does.
    #[allow(unsafe_code)]
    unsafe { Mmap::map(&file) }.map(Bytes::Mapped)
}

#[cfg(unix)]
fn load_stdin() -> io::Result<Bytes> {
    // As a file, redirected input can be mapped.
    load(std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned()?.into())
}

#[cfg(not(unix))]
fn load_stdin() -> io::Result<Bytes> {
    read_all(io::stdin(), 0)
}

impl File {
    fn new(name: String, bytes: io::Result<Bytes>) -> Result<Self, Diagnostic> {
        match bytes {
            Ok(bytes) => Ok(Self { name, bytes, inline: false }),
            Err(error) if error.kind() == io::ErrorKind::FileTooLarge => {
                Err(Diagnostic::error(Kind::TooLarge, format!("`{name}` is larger than 2 GiB")))
            }
            Err(error) => Err(Diagnostic::error(
                Kind::UnreadableFile,
                format!("cannot read `{name}`: {}", cause(&error)),
            )),
        }
    }

    pub fn open(path: &Path) -> Result<Self, Diagnostic> {
        Self::new(path.display().to_string(), std::fs::File::open(path).and_then(load))
    }

    pub fn stdin() -> Result<Self, Diagnostic> {
        Self::new("<stdin>".to_owned(), load_stdin())
    }

    pub fn inline(name: &str, text: &str) -> Self {
        Self { name: name.to_owned(), bytes: Bytes::Read(text.into()), inline: true }
    }

    fn bytes(&self) -> &[u8] {
        match &self.bytes {
            Bytes::Mapped(map) => map,
            Bytes::Read(bytes) => bytes,
        }
    }

    /// The file as plain text, in the `named` encoding or a guessed one.
    pub fn text(&self, named: Option<&'static Encoding>) -> Result<Text<'_>, Diagnostic> {
        let (name, named) = (&self.name, if self.inline { Some(UTF_8) } else { named });
        let (text, encoding, malformed) =
            named.unwrap_or_else(|| guess(self.bytes())).decode(self.bytes());
        let not_text =
            |message: String, help| Err(Diagnostic::error(Kind::NotText, message).help(help));
        if text.as_bytes()[..text.len().min(8192)].contains(&0) {
            return not_text(
                format!("`{name}` is a binary file, not text"),
                "if it is UTF-16 with no byte order mark, add `--encoding utf-16le`",
            );
        }
        if malformed {
            return not_text(
                format!("`{name}` is not valid {}", encoding.name()),
                "name its encoding with `--encoding`",
            );
        }
        let remark = (named.is_none() && encoding != UTF_8).then(|| {
            Diagnostic::note(Kind::GuessedEncoding, format!("read `{name}` as {}", encoding.name()))
                .help("if that is wrong, name the encoding with `--encoding`")
        });
        Ok(Text { text, marks: Marks::default(), remark })
    }

    /// The file as a book: plain text, HTML, EPUB or PDF.
    pub fn book(&self, named: Option<&'static Encoding>) -> Result<Text<'_>, Diagnostic> {
        let extension = Path::new(&self.name).extension().unwrap_or_default().to_ascii_lowercase();
        if self.inline {
            self.text(named)
        } else if self.bytes().starts_with(b"%PDF-") || extension == "pdf" {
            pdf::read(&self.name, self.bytes())
        } else if self.bytes().starts_with(b"PK\x03\x04") || extension == "epub" {
            epub::read(&self.name, self.bytes())
        } else {
            let text = self.text(named)?;
            let is_html = ["html", "htm", "xhtml"].iter().any(|known| extension == *known)
                || html::opens_page(&text.text);
            Ok(if is_html {
                Text { text: html::page_text(&text.text).into(), ..text }
            } else {
                text
            })
        }
    }
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // The detector passes over leading ASCII itself, but at a third of this speed.
    bytes
        .chunks(16 << 10)
        .skip_while(|piece| piece.is_ascii())
        .for_each(|piece| _ = detector.feed(piece, false));
    detector.feed(&[], true);
    detector.guess(None, Utf8Detection::Allow)
}

fn damaged(name: &str, kind: &str, why: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(Kind::DamagedFile, format!("`{name}` is not a readable {kind}"))
        .help(why.to_string())
}
