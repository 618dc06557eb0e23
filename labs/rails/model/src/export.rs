//! Exports the table as CSV, JSON or Markdown.

use std::io::{self, Write};

use csv::{QuoteStyle, Terminator, WriterBuilder};
use serde::{Serialize, Serializer};
use serde_json::ser::Formatter;

use crate::column::Column;
use crate::table::Table;

kit_model::choices! {
    /// Each value is the format's file extension.
    pub enum ExportFormat {
        Csv = "csv": "CSV",
        Json = "json": "JSON",
        Markdown = "md": "Markdown",
    }
}

/// The rows and columns of `table`, in order. Unverified values keep their suffix, and non-breaking
/// spaces become plain spaces.
pub fn export_table(table: &Table, format: ExportFormat) -> String {
    let mut rows: Vec<Vec<String>> = Vec::new();
    for rail in &table.rows {
        let cells = table.columns.iter().map(|column| {
            let text = column.create_cell(rail, table.payment).to_plain_text();
            text.replace(char::is_whitespace, " ")
        });
        rows.push(cells.collect());
    }
    let mut output = Vec::new();
    let result = match format {
        ExportFormat::Csv => write_csv(&mut output, &table.columns, &rows),
        ExportFormat::Json => write_json(&mut output, &table.columns, &rows),
        ExportFormat::Markdown => write_markdown(&mut output, &table.columns, &rows),
    };
    result.expect("writing to a Vec does not fail");
    String::from_utf8(output).expect("every format is UTF-8")
}

fn write_csv(output: impl Write, columns: &[Column], rows: &[Vec<String>]) -> io::Result<()> {
    let mut writer = WriterBuilder::new()
        .quote_style(QuoteStyle::Always)
        .terminator(Terminator::CRLF)
        .from_writer(output);
    writer.write_record(columns.iter().map(|column| column.get_label()))?;
    for row in rows {
        writer.write_record(row)?;
    }
    writer.flush()
}

fn write_json(output: impl Write, columns: &[Column], rows: &[Vec<String>]) -> io::Result<()> {
    let objects: Vec<_> = rows
        .iter()
        .map(|cells| JsonRow { columns, cells })
        .collect();
    let mut serializer = serde_json::Serializer::with_formatter(output, RowPerLineFormatter);
    objects.serialize(&mut serializer)?;
    Ok(())
}

fn write_markdown(
    mut output: impl Write,
    columns: &[Column],
    rows: &[Vec<String>],
) -> io::Result<()> {
    let labels: Vec<_> = columns.iter().map(|column| column.get_label()).collect();
    writeln!(output, "| {} |", labels.join(" | "))?;
    writeln!(output, "| {} |", vec!["---"; columns.len()].join(" | "))?;
    for row in rows {
        let cells: Vec<_> = row.iter().map(|text| escape_markdown(text)).collect();
        writeln!(output, "| {} |", cells.join(" | "))?;
    }
    Ok(())
}

fn escape_markdown(text: &str) -> String {
    text.replace('\\', "\\\\")
        .replace('|', "\\|")
        .replace('<', "\\<")
}

/// Serializes as an object whose keys are in column order.
struct JsonRow<'a> {
    columns: &'a [Column],
    cells: &'a [String],
}

impl Serialize for JsonRow<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let keys = self.columns.iter().map(|column| column.get_value());
        serializer.collect_map(keys.zip(self.cells))
    }
}

/// Lays out an array of flat objects with one object per line.
struct RowPerLineFormatter;

impl Formatter for RowPerLineFormatter {
    fn begin_array<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        writer.write_all(b"[\n")
    }

    fn end_array<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        writer.write_all(b"\n]\n")
    }

    fn begin_array_value<W: ?Sized + Write>(
        &mut self,
        writer: &mut W,
        is_first: bool,
    ) -> io::Result<()> {
        writer.write_all(if is_first { b"  " } else { b",\n  " })
    }

    fn end_object<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        writer.write_all(b" }")
    }

    fn begin_object_key<W: ?Sized + Write>(
        &mut self,
        writer: &mut W,
        is_first: bool,
    ) -> io::Result<()> {
        writer.write_all(if is_first { b" " } else { b", " })
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        writer.write_all(b": ")
    }
}
