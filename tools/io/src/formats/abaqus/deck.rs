//! The lines of an input deck, with its includes in their places.

use std::ops::Range;

use crate::builder::Builder;
use crate::cursor::{Cursor, Layout};
use crate::error::{Fault, Parsed, Place};
use crate::links;
use crate::scalar::Scalar::{F64, I32};
use crate::source::Source;

const MAX_INCLUDE_DEPTH: usize = 16;

/// A line that is neither empty nor a comment.
#[derive(Clone)]
pub(super) struct Line {
    /// 0 for the main file, then the includes.
    file: usize,
    range: Range<usize>,
}

/// A keyword and the lines of data under it.
pub(super) struct Block {
    pub line: Line,
    /// In upper case and without spaces, as are the names of the parameters.
    pub keyword: String,
    parameters: Vec<(String, String)>,
    pub data: Vec<Line>,
}

impl Block {
    fn new(line: Line, text: &str) -> Self {
        let name = |text: &str| text.split_whitespace().collect::<String>().to_uppercase();
        let mut is_quoted = false;
        let mut fields = text.split(|c| {
            is_quoted ^= c == '"';
            c == ',' && !is_quoted
        });
        let keyword = name(fields.next().unwrap_or_default());
        let pairs = fields.map(|field| field.split_once('=').unwrap_or((field, "")));
        let pairs =
            pairs.map(|(key, value)| (name(key), value.trim().trim_matches('"').to_owned()));
        Self { line, keyword, parameters: pairs.collect(), data: Vec::new() }
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.parameters.iter().find(|pair| pair.0 == key).map(|pair| pair.1.as_str())
    }
}

pub(super) struct Deck<'a> {
    main: &'a [u8],
    includes: Vec<Source<'static>>,
    pub blocks: Vec<Block>,
}

impl<'a> Deck<'a> {
    pub fn new(main: &'a [u8], mesh: &mut Builder) -> Parsed<Self> {
        let mut deck = Self { main, includes: Vec::new(), blocks: Vec::new() };
        deck.scan(0, 0, mesh)?;
        Ok(deck)
    }

    fn scan(&mut self, file: usize, depth: usize, mesh: &mut Builder) -> Parsed {
        let (mut lines, mut cursor) = (Vec::new(), Cursor::text(self.bytes(file)));
        while cursor.has_word() {
            let (start, text) = (cursor.offset(), cursor.line().trim_ascii_end());
            if !text.starts_with(b"**") {
                lines.push(Line { file, range: start..start + text.len() });
            }
        }
        let mut lines = lines.into_iter().peekable();
        while let Some(line) = lines.next() {
            let Some(text) = self.text(&line).strip_prefix(b"*") else {
                self.blocks.last_mut().into_iter().for_each(|block| block.data.push(line.clone()));
                continue;
            };
            let mut text = text.to_vec();
            let has_parameters = |next: &Line| self.text(next)[0].is_ascii_alphabetic();
            while let Some(next) =
                lines.next_if(|next| text.ends_with(b",") && has_parameters(next))
            {
                text.extend(self.text(&next));
            }
            let block = Block::new(line.clone(), &String::from_utf8_lossy(&text));
            let has_mesh = matches!(&*block.keyword, "INCLUDE" | "NODE" | "ELEMENT");
            let input = block.get("INPUT").filter(|_| has_mesh).map(String::from);
            if block.keyword != "INCLUDE" {
                self.blocks.push(block);
            }
            if let Some(name) = input {
                if depth == MAX_INCLUDE_DEPTH {
                    return Err(self.fault(&line, format!("includes nest more than {depth} deep")));
                }
                let opened = links::open(&name, line.place(), mesh);
                let (path, bytes) = opened.map_err(|fault| self.in_file(&line, fault))?;
                self.includes.push(Source::new(path, bytes.into())?);
                self.scan(self.includes.len(), depth + 1, mesh)?;
            }
        }
        Ok(())
    }

    fn bytes(&self, file: usize) -> &[u8] {
        file.checked_sub(1).map_or(self.main, |include| &self.includes[include].bytes)
    }

    pub fn text(&self, line: &Line) -> &[u8] {
        &self.bytes(line.file)[line.range.clone()]
    }

    /// Gives a fault on `line` its file, if that is an include.
    pub fn in_file(&self, line: &Line, fault: Fault) -> Fault {
        match line.file.checked_sub(1) {
            Some(include) => self.includes[include].error(fault).into(),
            None => fault,
        }
    }

    pub fn fault(&self, line: &Line, cause: impl Into<String>) -> Fault {
        self.in_file(line, line.place().fault(cause))
    }

    /// What lies between the commas of a line. The last comma may have nothing after it.
    fn fields<'s>(&'s self, line: &'s Line) -> impl Iterator<Item = Cursor<'s>> {
        let text = self.text(line);
        let fields = text.strip_suffix(b",").unwrap_or(text).split(|&byte| byte == b',');
        fields.map(|field| Cursor::decoded(field, Layout::Lines, line.place()))
    }

    /// The numbers of a line. An empty field is 0.
    pub fn reals(&self, line: &Line) -> Parsed<Vec<f64>> {
        let real = |mut field: Cursor| match field.has_field() {
            true => field.record(|field| field.coordinate(F64)),
            false => Ok(0.0),
        };
        self.fields(line)
            .map(real)
            .collect::<Parsed<_>>()
            .map_err(|fault| self.in_file(line, fault))
    }

    /// Appends the labels on a line to `labels`. An empty field is 0.
    pub fn labels(&self, line: &Line, labels: &mut Vec<i64>) -> Parsed {
        for mut field in self.fields(line) {
            let label = match field.has_field() {
                true => field.record(|field| field.integer(I32, "a label")),
                false => Ok(0),
            };
            labels.push(label.map_err(|fault| self.in_file(line, fault))?);
        }
        Ok(())
    }
}

impl Line {
    pub fn place(&self) -> Place {
        Place::Text(self.range.start)
    }
}
