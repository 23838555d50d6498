use credible_table::{Csv, Header, Note, Table};

use crate::{assert_says, numbers, only_numbers};

#[test]
fn variants_of_a_table_read_alike_with_and_without_names() {
    let variants = [
        "arm,dose\na,1.5\nb,2\na,1250.25\n",
        "arm;dose\r\na;1,5\r\nb;2\r\na;1.250,25",
        "arm\tdose\ra\t1,5\rb\t2\ra\t1\u{a0}250,25\r",
        "\u{feff}sep=;\nARM;Dose \na;1.5\nb;2\na;1250.25\n;\n;\n",
        "\"arm\",\"dose\"\n\"a\",\"1.5\"\n\"b\",\"2\"\n\"a\",\"1,250.25\"\n",
        "arm, dose\n a , 1.5\n  \nb, \"2\"\n\na, 1.25025e3\n\n",
        "Trial,\n,\narm,dose\na,1.5\nb,2\na,1250.25\n",
        "Doses, by arm, in mg\narm,dose\na,1.5\nb,2\na,1250.25\n",
        "Report, 2024\narm;dose\na;1,5\nb;2,0\na;1250,25\n",
        "# Exported: 2024, by us\n# Source: lab\narm,dose\na,1.5\nb,2\na,1250.25\n",
        "Year,2024\n\narm,dose\na,1.5\nb,2\na,1250.25\n",
        "```csv\narm,dose,\na,1.5,\nb,２,\na,1250.25,\n```\n",
        ",arm,dose\n0,a,1.5\n1,b,2\n2,a,1250.25\n",
        "arm,dose,remark\na,1.5\nb,2,\"two\nlines\"\na,\"$1,250.25\"\n",
        "arm,dose,tags\na,1.5,x;y\nb,2,x;z\na,1250.25,y;z\n",
        "arm,dose\na,1.5\nb,2\na,1250.25\nTotal,1253.75\n",
    ];
    for file in variants {
        for csv in [Csv::default(), Csv::default().columns(["dose", "arm"])] {
            let table = csv
                .parse(file)
                .unwrap_or_else(|error| panic!("{file:?}: {error}"));
            let dose = table.only_numeric_column().and_then(|dose| dose.numbers());
            assert_eq!(dose.ok(), Some(&[1.5, 2.0, 1250.25][..]), "{file:?}");
            assert_eq!(
                table.column("arm").unwrap().factor().unwrap().codes(),
                [0, 1, 0]
            );
        }
    }
}

#[test]
fn a_single_column_keeps_every_row() {
    let variants = [
        "count\n3\n0\n12\n",
        "3\n0\n12",
        "3,\n0,\n12,\n",
        "count;\n3;\n0;\n12;\n",
        "count\n3,\n0,\n12,\n",
        "Deaths a day\ncount\n3\n0\n12\n",
        "Report\n\"\"\ncount\n3\n\n0\n12\n\"\"\n",
        "# Source: The Times\n# count\n3.0\n0.0\n1.2e1\n",
        "count\n3,0\n0,0\n12,0\n",
        "3,0\n0\n12,0\n",
        "Deaths in 1910\n3\n0\n12\n",
        "=1+1\n3\n0\n12\n",
    ];
    for file in variants {
        assert_eq!(
            only_numbers(file).ok(),
            Some(vec![3.0, 0.0, 12.0]),
            "{file:?}"
        );
    }
}

#[test]
fn what_is_ambiguous_or_spoilt_is_named() {
    let cases = [
        ("", "empty"),
        ("count\n", "no rows"),
        ("1,5\n2,25\n", "row 1, \"1,5\", could be one number"),
        ("a,1\nb,2\n", "row 1 could be the header or data"),
        (
            "daily count\nabout 3\n1\n2\n",
            "row 2, column \"daily count\": \"about 3\"",
        ),
        ("about 3\n1\n2\n", "row 1 could be the header or data"),
        ("count\n(n)\n1\n2\n", "row 2, column \"count\""),
        (
            "NA\n1\n2\n",
            "row 1, column \"column 1\": the value is missing",
        ),
        ("1\n2\nthree\n4\n5\n6\n", "row 3"),
        (
            "count\r\n1\r\n\r\n\"\"\r\n2\r\n",
            "row 4, column \"count\": the value is missing",
        ),
        ("g,y\na,1\nb,1,234\nc,2\n", "row 3 has 3 cell(s)"),
        ("g,y\na,1\nb\nc,2\nd,3\n", "row 3 has 1 cell(s)"),
        (
            "y,g\n1,a\n2,\"b\n3,c\n4,\"d\n5,e\n",
            "row 3 has a quotation mark",
        ),
        ("\"x\"\n\"1\",3\n\"2\",5\n", "row 2"),
        ("g,y\na,1\nb,2\nMean,1.5\n", "row 4 looks like a total"),
        (
            "y\n1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n55\n",
            "row 12 looks like a total",
        ),
        ("x,y\n1,2\n3,4\n", "name the one to use: \"x\", \"y\""),
        ("g,h\na,b\n", "no column holds numbers"),
        ("PK\u{3}\u{4}\u{14}\0\0\0\u{8}\0", "not a text file"),
    ];
    for (file, expected) in cases {
        assert_says(only_numbers(file), expected);
    }
}

#[test]
fn names_and_settings_settle_the_header() {
    let years = "country,2023,2024\nPeru,1,2\nChad,3,4\n";
    assert_eq!(
        numbers(Csv::default().columns(["2024"]), years, "2024").unwrap(),
        [2.0, 4.0]
    );
    assert_eq!(
        numbers(Csv::default().header(Header::Row(1)), years, "2023").unwrap(),
        [1.0, 3.0]
    );
    let bare = Csv::default().header(Header::Absent).separator(',');
    assert_eq!(
        numbers(bare, "1,5\n2,25\n", "column 2").unwrap(),
        [5.0, 25.0]
    );
    assert_eq!(
        numbers(Csv::default().columns(["n"]), "Deaths\nn\n1\n", "n").unwrap(),
        [1.0]
    );

    let table = "arm,dose\nplacebo,1\nother,2\nother,3\n";
    assert_says(
        Csv::default().columns(["placebo"]).parse(table),
        "no column \"placebo\"",
    );
    assert_says(
        Csv::default().columns(["dosse"]).parse(table),
        "did you mean \"dose\"?",
    );
    assert_says(
        numbers(Csv::default(), "x,x\n1,2\n", "x"),
        "more than one column",
    );
    assert_eq!(numbers(Csv::default(), "x,X\n1,2\n", "X").unwrap(), [2.0]);
}

#[test]
fn rows_left_out_are_noted() {
    let file = "Title,\ng,y\na,1\n\nb,?\nc\nd,2\ne,4\nTotal,7\n";
    let table = Csv::default()
        .drop_incomplete_rows(true)
        .parse(file)
        .unwrap();
    assert_eq!(table.row_numbers(), [3, 7, 8]);
    let expected = [
        Note::Titles(vec![1]),
        Note::EmptyRows(vec![4]),
        Note::Total(9),
        Note::Incomplete(vec![5, 6]),
    ];
    assert_eq!(table.notes(), expected);
}

#[test]
fn encodings_are_recognised() {
    let japanese = "都道府県,死亡者の数\n東京都,1\n大阪府,2\n";
    let french = "région,décès\nÎle-de-France,1\nRhône,2\n";
    let marked = || "\u{feff}".encode_utf16().chain(japanese.encode_utf16());
    let files: [(Vec<u8>, &str); 5] = [
        (
            encoding_rs::SHIFT_JIS.encode(japanese).0.into(),
            "死亡者の数",
        ),
        (encoding_rs::EUC_JP.encode(japanese).0.into(), "死亡者の数"),
        (marked().flat_map(u16::to_le_bytes).collect(), "死亡者の数"),
        (marked().flat_map(u16::to_be_bytes).collect(), "死亡者の数"),
        (encoding_rs::WINDOWS_1252.encode(french).0.into(), "Décès"),
    ];
    for (file, name) in files {
        assert_eq!(numbers(Csv::default(), file, name).unwrap(), [1.0, 2.0]);
    }
    assert_says(
        Csv::default().encoding("utf-8").parse(b"x\n1\n\xff\n"),
        "line 3",
    );
    assert_says(Table::read("no/such.csv"), "cannot read no/such.csv");
}

#[test]
fn padding_cannot_outgrow_the_file() {
    let header: Vec<String> = (0..5000).map(|place| format!("c{place}")).collect();
    let file = header.join(",") + &"\n1,2".repeat(5000);
    assert_says(Csv::default().parse(file), "too large");
}

#[test]
fn a_file_of_many_pieces_keeps_its_rows_and_their_numbers() {
    let long_remark = format!("\"{}\"", "1,2\r\n".repeat(100_000));
    for remark in ["short", &long_remark] {
        let row = |index: u32| match index {
            50_000 => format!("{index},{index}.5,{remark}\r\n"),
            90_000 => format!("{index},?,\r\n"),
            _ => format!("{index},{index}.5,\r\n"),
        };
        // An empty row follows each, so row `index` of the data is row 2 × index + 2 of the file.
        let rows: Vec<String> = (0..100_000).map(row).collect();
        let file = format!("id,x,remark\r\n{}", rows.join("\r\n"));
        let table = Csv::default().parse(&file).unwrap();
        assert!(
            table
                .column("id")
                .unwrap()
                .counts()
                .unwrap()
                .into_iter()
                .eq(0..100_000)
        );
        assert!(
            table
                .row_numbers()
                .iter()
                .copied()
                .eq((1..=100_000).map(|row| 2 * row))
        );
        assert_says(
            table.column("x").unwrap().numbers(),
            "row 180002, column \"x\": \"?\"",
        );
        assert_says(
            Csv::default().parse(file + "1,2,3,4"),
            "row 200001 has 4 cell(s)",
        );
    }
}
