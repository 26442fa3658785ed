use rust_xlsxwriter::{Format, FormatAlign, Workbook, Worksheet, XlsxError};
use serde::{Deserialize, Serialize};
use skillmesh_sdk::{Blob, Call, ErrorCode, Failure, Skill};

use crate::model::{Block, BlockKind, Document};

/// In pixels. Longer text wraps.
const WIDEST_COLUMN: u32 = 400;

pub struct TableExport;

#[derive(Deserialize)]
pub struct Input {
    document: Blob,
}

#[derive(Serialize)]
pub struct Output {
    file: Option<Blob>,
    tables: usize,
    unread_pages: Vec<u32>,
}

struct Table<'a> {
    page: u32,
    rows: Vec<&'a Block>,
}

impl Skill for TableExport {
    const MANIFEST: &'static str = include_str!("skill.yaml");
    type Input = Input;
    type Output = Output;

    fn run(input: Input, call: &mut Call) -> Result<Output, Failure> {
        let document = Document::decode(&call.read(&input.document)?)?;
        let (tables, mut file) = (tables(&document), None);
        if !tables.is_empty() {
            let bytes = workbook(&tables, document.paged).map_err(|_| {
                let message =
                    "A table has more columns, or a cell more text, than Excel allows. Use `skillmesh parse`.";
                Failure::permanent(ErrorCode::ResourceLimit, message)
            })?;
            file = Some(call.write(&bytes)?);
        }
        Ok(Output { file, tables: tables.len(), unread_pages: document.unread_pages() })
    }
}

/// Rows that follow one another, even across pages. One row alone is only a line with a gap in it, unless it is ruled.
fn tables(document: &Document) -> Vec<Table<'_>> {
    let on_pages = document.pages.iter().flat_map(|page| page.blocks.iter().map(|block| (page.number, block)));
    let blocks: Vec<(u32, &Block)> = on_pages.filter(|(_, block)| !block.is_margin()).collect();
    let stretches = blocks.split(|(_, block)| block.kind != BlockKind::TableRow);
    let tables = stretches.filter(|rows| rows.len() > 1 || rows.iter().any(|(_, row)| !row.spans.is_empty()));
    tables.map(|rows| Table { page: rows[0].0, rows: rows.iter().map(|(_, row)| *row).collect() }).collect()
}

fn workbook(tables: &[Table], is_paged: bool) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    for (table, number) in tables.iter().zip(1..) {
        let place = if is_paged { format!(" (page {})", table.page) } else { String::new() };
        fill(workbook.add_worksheet().set_name(format!("Table {number}{place}"))?, table)?;
    }
    workbook.save_to_buffer()
}

/// Every cell is written as text: a formula must not run, nor an account number be rounded.
fn fill(sheet: &mut Worksheet, table: &Table) -> Result<(), XlsxError> {
    let format = Format::new().set_num_format("@").set_text_wrap().set_align(FormatAlign::Top);
    for (block, row) in table.rows.iter().zip(0..) {
        let mut column = 0_u16;
        for (index, cell) in block.text.split('\t').enumerate() {
            let last =
                column.saturating_add(block.spans.get(index).map_or(0, |span| u16::from(span.saturating_sub(1))));
            if last > column {
                sheet.merge_range(row, column, row, last, cell, &format)?;
            } else {
                sheet.write_string_with_format(row, column, cell, &format)?;
            }
            column = last.saturating_add(1);
        }
    }
    sheet.set_autofit_max_width(WIDEST_COLUMN).autofit();
    Ok(())
}

#[cfg(test)]
mod tests;
