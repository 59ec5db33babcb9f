//! The search page and its data. `assets/search.js` does the searching.
//!
//! A page that is opened from the disk may not fetch JSON, so the data is a script that sets one
//! variable. It is written as it comes, and only the search page loads it.

use std::fs::File;
use std::io::{BufWriter, Write};

use maud::html;
use serde_json::json;

use super::destination::Destination;
use super::layout::{self, Section, clip, visible};
use super::site::Site;
use crate::error::Result;

const DATA: &str = "assets/search-data.js";
/// The browser loads all of the data, so only the start of a very long text is searched.
const MAX_TEXT_CHARS: usize = 4000;

pub struct SearchData<'d> {
    destination: &'d Destination,
    file: BufWriter<File>,
}

impl<'d> SearchData<'d> {
    pub fn create(destination: &'d Destination) -> Result<Self> {
        let file = BufWriter::new(destination.create(DATA)?);
        let mut data = Self { destination, file };
        data.write("window.ultragitSearch = [\n")?;
        Ok(data)
    }

    pub fn add(&mut self, address: &str, title: &str, about: &str, text: &str) -> Result<()> {
        let fields = [address, title, about, text].map(|it| visible(&clip(it, MAX_TEXT_CHARS)));
        // With no `<` in it, the file is no markup even to a host that serves it as a page.
        let row = json!(fields).to_string().replace('<', "\\u003c");
        self.write(&(row + ",\n"))
    }

    pub fn finish(mut self) -> Result<()> {
        self.write("];\n")?;
        let flushed = self.file.flush();
        flushed.map_err(|cause| self.destination.failure(DATA, &cause))
    }

    fn write(&mut self, text: &str) -> Result<()> {
        let written = self.file.write_all(text.as_bytes());
        written.map_err(|cause| self.destination.failure(DATA, &cause))
    }
}

pub fn render(site: &Site) -> String {
    let body = html! {
        div class="commit" {
            h1 { "Search" }
            p id="status" class="lead" aria-live="polite" {}
            noscript { p class="empty" { "Search needs JavaScript. The other pages do not." } }
            div id="results" {}
        }
        script defer src=(DATA) {}
        script defer src="assets/search.js" {}
    };
    layout::page(site, Section::Search, "Search", body)
}
