//! `summary.xlsx`. Rows go straight to temporary files, so its size does not decide the memory.

use std::io::{Seek, Write};
use std::path::Path;

use rust_xlsxwriter::{Color, Format, Workbook, XlsxError};

use super::Spool;
use super::tables::{self, Cell, Table};

/// Excel's own limits.
const MAX_ROWS: u32 = 1_048_576;
const MAX_CELL_UTF16: usize = 32_767;
const CUT_MARK: &str = " […the rest is in reviews.jsonl]";

/// A table, and the sheet that it is filling. It goes on in a further sheet when that is full.
struct Filling<'t> {
    table: Table<'t>,
    sheet: usize,
    sheets: u32,
    rows: u32,
}

pub fn write_xlsx(spool: &Spool, temporary_dir: &Path, to: &mut (impl Write + Seek + Send)) -> anyhow::Result<()> {
    let mut workbook = Workbook::new();
    workbook.set_tempdir(temporary_dir)?;
    let unconfirmed = Format::new().set_background_color(Color::RGB(0xFFF0C2));
    workbook.register_format(&unconfirmed);
    let tables = [tables::contracts(spool.totals())].into_iter().chain(tables::details());
    let mut fillings = Vec::from_iter(tables.map(|table| Filling { table, sheet: 0, sheets: 0, rows: 0 }));
    fillings.iter_mut().try_for_each(|filling| filling.open_sheet(&mut workbook))?;
    for record in spool.records() {
        let record = record?;
        for filling in &mut fillings {
            (filling.table.rows)(&record)
                .into_iter()
                .try_for_each(|row| filling.append(&mut workbook, row, &unconfirmed))?;
        }
    }
    fillings.iter().try_for_each(|filling| filling.close_sheet(&mut workbook))?;
    Ok(workbook.save_to_writer(to)?)
}

impl Filling<'_> {
    fn open_sheet(&mut self, workbook: &mut Workbook) -> Result<(), XlsxError> {
        (self.sheet, self.sheets, self.rows) = (workbook.worksheets().len(), self.sheets + 1, 1);
        let heading = Format::new().set_bold().set_background_color(Color::RGB(0xE6EAF0));
        let sheet = workbook.add_worksheet_with_constant_memory()?;
        sheet.set_name(if self.sheets == 1 {
            self.table.name.to_owned()
        } else {
            format!("{} {}", self.table.name, self.sheets)
        })?;
        sheet.set_freeze_panes(1, 1)?;
        for (column, (name, width)) in (0..).zip(&self.table.columns) {
            sheet.set_column_width(column, *width)?.write_string_with_format(0, column, name, &heading)?;
        }
        Ok(())
    }

    fn close_sheet(&self, workbook: &mut Workbook) -> Result<(), XlsxError> {
        workbook
            .worksheet_from_index(self.sheet)?
            .autofilter(0, 0, self.rows - 1, self.table.columns.len() as u16 - 1)
            .map(drop)
    }

    fn append(&mut self, workbook: &mut Workbook, row: Vec<Cell>, unconfirmed: &Format) -> Result<(), XlsxError> {
        if self.rows == MAX_ROWS {
            self.close_sheet(workbook)?;
            self.open_sheet(workbook)?;
        }
        let sheet = workbook.worksheet_from_index(self.sheet)?;
        for (column, cell) in (0..).zip(row) {
            // Written as strings, so nothing in a contract can become a formula.
            match cell {
                Cell::Text(text) => sheet.write_string(self.rows, column, fitted(text))?,
                Cell::Unconfirmed(text) => {
                    sheet.write_string_with_format(self.rows, column, fitted(text), unconfirmed)?
                }
                Cell::Number(number) => sheet.write_number(self.rows, column, number)?,
            };
        }
        self.rows += 1;
        Ok(())
    }
}

fn fitted(mut text: String) -> String {
    if text.len() > MAX_CELL_UTF16 && text.encode_utf16().count() > MAX_CELL_UTF16 {
        let mut units = CUT_MARK.len();
        text.truncate(
            text.find(|letter: char| {
                units += letter.len_utf16();
                units > MAX_CELL_UTF16
            })
            .unwrap_or_default(),
        );
        text.push_str(CUT_MARK);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_overlong_text_is_cut_and_says_so() {
        let fits = "款".repeat(MAX_CELL_UTF16);
        assert_eq!(fitted(fits.clone()), fits);
        let cut = fitted("𠀀".repeat(MAX_CELL_UTF16));
        assert!(cut.ends_with(CUT_MARK) && (32_700..=MAX_CELL_UTF16).contains(&cut.encode_utf16().count()));
    }
}
