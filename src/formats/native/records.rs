//! The columns of a model's rows in a native file. Each array is a section, so it is mapped and not read.

use super::container::{Container, Sections, damaged};
use crate::error::Result;
use crate::model::{Cells, Column, Naming, Records, Texts};

const NAME: &str = "records";
const WHOLE_IDS: &str = "records.whole_ids";

/// The name of the ids; whether the rows are a collection's; the place of the text; the columns' names.
type Heading = (String, bool, Option<u64>, Vec<String>);

pub(super) fn add(sections: &mut Sections, records: &Records) -> Result<()> {
    let (is_collection, text) = match records.naming() {
        Naming::Words => (false, None),
        Naming::Ids => (true, None),
        Naming::Text(place) => (true, Some(place as u64)),
    };
    let names = records.columns().iter().map(|column| column.name().into()).collect();
    let heading: Heading = (records.id_name().into(), is_collection, text, names);
    sections.record(NAME, &heading)?;
    sections.record(WHOLE_IDS, &records.has_whole_ids())?;
    for (place, column) in records.columns().iter().enumerate() {
        match column.cells() {
            Cells::Flags(values) => sections.array(section(place, "flags"), values),
            Cells::Wholes(values) => sections.array(section(place, "i64"), values),
            Cells::Numbers(values) => sections.array(section(place, "f64"), values),
            Cells::Texts(texts) => {
                let (arena, ends) = texts.parts();
                sections.array(section(place, "bytes"), arena);
                sections.array(section(place, "ends"), ends);
            }
        }
        if let Some(missing) = column.missing() {
            sections.array(section(place, "missing"), missing);
        }
    }
    Ok(())
}

pub(super) fn read(file: &Container, rows: usize) -> Result<Option<Records>> {
    if !file.has(NAME) {
        return Ok(None);
    }
    let (id_name, is_collection, text, names): Heading = file.record(NAME)?;
    let naming = match text {
        Some(place) => Naming::Text(place as usize),
        None if is_collection => Naming::Ids,
        None => Naming::Words,
    };
    let columns = names.into_iter().enumerate().map(|(place, name)| read_column(file, place, name, rows));
    let records = Records::new(id_name, naming, columns.collect::<Result<_>>()?).ok_or_else(|| damaged(NAME))?;
    Ok(Some(records.with_whole_ids(file.has(WHOLE_IDS) && file.record(WHOLE_IDS)?)))
}

fn read_column(file: &Container, place: usize, name: String, rows: usize) -> Result<Column> {
    let part = |part| section(place, part);
    let cells = if file.has(&part("flags")) {
        Cells::Flags(file.array(&part("flags"))?)
    } else if file.has(&part("i64")) {
        Cells::Wholes(file.array(&part("i64"))?)
    } else if file.has(&part("f64")) {
        Cells::Numbers(file.array(&part("f64"))?)
    } else {
        let texts = Texts::from_parts(file.array(&part("bytes"))?, file.array(&part("ends"))?);
        Cells::Texts(texts.ok_or_else(|| damaged(&part("ends")))?)
    };
    let missing = file.has(&part("missing")).then(|| file.array(&part("missing"))).transpose()?;
    Column::new(name, cells, missing).filter(|column| column.len() == rows).ok_or_else(|| damaged(NAME))
}

fn section(place: usize, part: &str) -> String {
    format!("{NAME}.{place}.{part}")
}
