use rails_model::{
    Column, ExportFormat, RAILS, SortOrder, SortValue, Table, export_table, toggle_compared_rail,
};

use crate::{find_rail, parse_query};

fn list_row_ids(query: &str) -> String {
    Table::new(&parse_query(query))
        .rows
        .iter()
        .map(|rail| rail.id)
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn table_sorts_by_value_with_ties_in_file_order_and_unknowns_last() {
    assert_eq!(
        list_row_ids(""),
        "ovo gopay dana bi-fast online rtgs skn gpn va qris cards shopeepay linkaja"
    );
    assert_eq!(
        list_row_ids("sort=-credit"),
        "cards qris va gpn skn rtgs online bi-fast ovo gopay dana shopeepay linkaja"
    );
    assert_eq!(
        list_row_ids("sort=credit,-fee&family=wallet"),
        "gopay ovo dana shopeepay linkaja"
    );
    assert_eq!(
        list_row_ids("sort=-max&family=clearing,card,instant"),
        "rtgs skn bi-fast online gpn cards"
    );
    assert_eq!(
        list_row_ids("sort=name&family=wallet"),
        "dana gopay linkaja ovo shopeepay"
    );
    assert_eq!(
        list_row_ids("sort=family&family=qr,account,card"),
        "va gpn cards qris"
    );
}

#[test]
fn table_sorts_fees_by_their_value_at_the_amount() {
    assert_eq!(
        list_row_ids("sort=fee&family=qr,account&amount=571428"),
        "qris va"
    );
    assert_eq!(
        list_row_ids("sort=fee&family=qr,account&amount=571429"),
        "va qris"
    );
}

#[test]
fn table_order_for_any_two_keys_matches_two_stable_sorts() {
    let keys: Vec<_> = Column::ALL
        .iter()
        .flat_map(|column| [(*column, ""), (*column, "-")])
        .collect();
    for pair in keys.iter().flat_map(|first| {
        keys.iter()
            .filter(|key| key.0 != first.0)
            .map(move |key| [first, key])
    }) {
        let sort = pair
            .map(|(column, sign)| format!("{sign}{}", column.get_value()))
            .join(",");
        let table = Table::new(&parse_query(&format!("sort={sort}")));
        let mut expected: Vec<_> = RAILS.iter().collect();
        for (column, sign) in pair.into_iter().rev() {
            expected.sort_by_key(
                |rail| match column.create_cell(rail, table.payment).sort_value {
                    Some(SortValue { high, low }) if sign.is_empty() => (false, high, low),
                    Some(SortValue { high, low }) => (false, !high, !low),
                    None => (true, 0, 0),
                },
            );
        }
        assert!(
            table
                .rows
                .iter()
                .map(|rail| rail.id)
                .eq(expected.iter().map(|rail| rail.id)),
            "{sort}"
        );
    }
}

#[test]
fn sort_order_replaces_reverses_or_adds_a_key() {
    for (before, is_additive, after) in [
        ("credit", false, "fee"),
        ("fee,max", false, "-fee"),
        ("max,-fee", false, "fee"),
        ("credit", true, "credit,fee"),
        ("credit,fee", true, "credit,-fee"),
        ("credit,max,min", true, "credit,max,fee"),
    ] {
        let order = SortOrder::parse(before).unwrap();
        let order = if is_additive {
            order.with_added_key(Column::Fee)
        } else {
            order.with_only_key(Column::Fee)
        };
        assert_eq!(order.to_param_value(), after);
    }
    assert!(
        ["", "fee,-fee", "cost", "fee,max,min,ack"]
            .iter()
            .all(|text| SortOrder::parse(text).is_none())
    );
}

#[test]
fn table_applies_all_filters() {
    assert_eq!(list_row_ids("find=BIFAST"), "bi-fast");
    assert_eq!(list_row_ids("find=kliring"), "skn");
    assert_eq!(list_row_ids("find=wallet 45 days"), "dana");
    assert_eq!(list_row_ids("find=日本"), "");
    assert_eq!(
        list_row_ids("needs=always&family=clearing,instant"),
        "bi-fast online"
    );
    assert_eq!(
        list_row_ids("needs=refundable"),
        "ovo gopay dana gpn qris cards shopeepay"
    );
}

#[test]
fn toggle_compared_rail_evicts_first_of_four() {
    let table = Table::new(&parse_query("compare=skn,rtgs,va&columns=max"));
    assert_eq!(
        [find_rail("ovo"), find_rail("rtgs")]
            .map(|rail| toggle_compared_rail(&table.compared_rails, rail)),
        ["rtgs,va,ovo", "skn,va"]
    );
    assert_eq!(
        table.create_comparison_rows()[1][2],
        "No limit (unverified)"
    );
}

#[test]
fn export_table_round_trips_displayed_cells() {
    let filtered_table = Table::new(&parse_query("family=clearing&columns=max&sort=max"));
    assert_eq!(
        export_table(&filtered_table, ExportFormat::Markdown),
        "| Rail | Maximum |\n| --- | --- |\n| SKNBI | Rp 1,000,000,000 |\n| BI-RTGS | No limit (unverified) |\n"
    );
    assert_eq!(
        export_table(&filtered_table, ExportFormat::Csv),
        "\"Rail\",\"Maximum\"\r\n\"SKNBI\",\"Rp 1,000,000,000\"\r\n\"BI-RTGS\",\"No limit (unverified)\"\r\n"
    );
    assert_eq!(
        export_table(&filtered_table, ExportFormat::Json),
        r#"[
  { "name": "SKNBI", "max": "Rp 1,000,000,000" },
  { "name": "BI-RTGS", "max": "No limit (unverified)" }
]
"#
    );
    for table in [
        filtered_table,
        Table::new(&parse_query("")),
        Table::new(&parse_query("family=none")),
    ] {
        let json: Vec<serde_json::Value> =
            serde_json::from_str(&export_table(&table, ExportFormat::Json)).unwrap();
        let csv = export_table(&table, ExportFormat::Csv);
        let records: Vec<_> = csv::Reader::from_reader(csv.as_bytes())
            .into_records()
            .map(Result::unwrap)
            .collect();
        assert_eq!([json.len(), records.len()], [table.rows.len(); 2]);
        for ((object, record), rail) in json.iter().zip(&records).zip(&table.rows) {
            for (column, text) in table.columns.iter().zip(record) {
                assert_eq!(
                    text,
                    column
                        .create_cell(rail, table.payment)
                        .to_plain_text()
                        .replace('\u{a0}', " ")
                );
                assert_eq!(object[column.get_value()], text);
                assert!(
                    !text.starts_with(['=', '+', '-', '@']),
                    "a spreadsheet would run {text}"
                );
            }
        }
    }
}

#[test]
fn search_matches_complete_numbers_in_either_notation() {
    for query in ["1.5%", "1,5%", "1.50 %"] {
        assert_eq!(
            list_row_ids(&format!("find={query}&sort=name")),
            "dana linkaja ovo shopeepay",
            "{query}"
        );
    }
    for query in ["Rp 2,500", "rp2.500", "2500"] {
        assert_eq!(list_row_ids(&format!("find={query}")), "bi-fast", "{query}");
    }
    assert_eq!(
        [list_row_ids("find=0.15%"), list_row_ids("find=Rp 35,000")],
        ["gpn", "rtgs"]
    );
}

#[test]
fn fee_cell_names_the_conditions_of_its_tier() {
    let get_fee = |query| {
        Column::Fee
            .create_cell(find_rail("qris"), Table::new(&parse_query(query)).payment)
            .text
    };
    assert_eq!(
        get_fee("merchant=micro&amount=500000"),
        "0% (Micro, up to Rp\u{a0}500,000)"
    );
    assert_eq!(get_fee("merchant=government"), "0% (Tax, aid, donation)");
    assert_eq!(get_fee(""), "0.7%");
}
