use crate::compile::compile_data_file;

pub const DATA_FILE_TEXT: &str = include_str!("../../../../../content/rails.toml");

#[test]
fn compile_data_file_names_the_rail_and_key_of_an_invalid_value() {
    assert!(compile_data_file(DATA_FILE_TEXT).is_ok());
    for (original, replacement, expected_prefix) in [
        (
            "value = 250_000_000",
            "value = \"250M\"",
            "rail bi-fast: max: expected whole rupiah",
        ),
        (
            "value = 10_000,",
            "value = 90_000_000,",
            "rail online: max: it is below min",
        ),
        (
            ", from = [\"skn-cap\"]",
            "",
            "rail skn: max: from: a value needs a source",
        ),
        (
            "[\"skn-cap\"]",
            "[\"skn\"]",
            "rail skn: max: from: \"skn\" is not among the sources",
        ),
        (
            "\"15:00\", \"16:45\"",
            "\"15:00\"",
            "rail skn: hours: windows must",
        ),
        (
            "\"5 s to 25 s\"",
            "\"25 s to 5 s\"",
            "rail bi-fast: ack: expected a time",
        ),
        ("\"0.7%\"", "\"0,7%\"", "rail qris: fee: expected a price"),
        (
            "{ value = \"0.7%\"",
            "{ up_to = 5, value = \"0.7%\"",
            "rail qris: fee: only the last tier",
        ),
        (
            "family = \"qr\"",
            "family = \"QR\"",
            "rail qris: family: expected one of",
        ),
        (
            "disputes = {}\n",
            "",
            "rail bi-fast: missing field `disputes`",
        ),
        (
            "id = \"dana\"",
            "id = \"ovo\"",
            "rail ovo: id: another rail has it",
        ),
        ("2027-01-05 =", "2027-02-30 =", "holidays: expected a date"),
        (
            "\"2024-10\"",
            "\"October\"",
            "source antara: date: expected a date",
        ),
    ] {
        let error = compile_data_file(&DATA_FILE_TEXT.replacen(original, replacement, 1))
            .expect_err(replacement)
            .to_string();
        assert!(error.starts_with(expected_prefix), "{error}");
    }
}

#[test]
fn compile_data_file_names_the_rail_and_table_of_an_unknown_key() {
    let text = DATA_FILE_TEXT.replacen("value = 250_000_000", "valeu = 250_000_000", 1);
    let error = compile_data_file(&text).unwrap_err().to_string();
    assert!(
        error.starts_with("rail bi-fast: unknown field `valeu`"),
        "{error}"
    );
    assert!(error.contains("in `max`"), "{error}");
}
