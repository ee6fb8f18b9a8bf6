use super::*;

#[test]
fn every_spelling_of_one_table_of_counts_reads_alike() {
    for text in [
        ",pie,data\ncherry,442,0\ndigital,5,1683\n",
        "word\tpie\tdata\ncherry\t442\t\ndigital\t5\t1683",
        "\u{feff}Figure 6.10;;\r\n;;\r\n;pie;data\r\ncherry;442;0\r\n;;\r\ndigital;5;1 683\r\n",
        "sep=,\n\"\",\"pie\",\"data\"\n\"cherry\",\"442\",\"0\"\n\"digital\",\"5\",\"1,683\"\n",
        "Counts, by hand\n, pie, data\ncherry, 442.0, 0.0\ndigital, 5.0, 1683.0\n",
        "        pie data\ncherry  442    0\ndigital   5 1683\n",
        "pie,data,\n442,0,cherry\n5,1683,digital\n",
        ",pie,data,Remarks\ncherry,442,0,checked\ndigital,5,1683,\n",
        ",pie,data,Total\ncherry,442,0,442\ndigital,5,1683,1688\nTotal,447,1683,2130\n",
    ] {
        let (model, _) = open(text);
        let counts = model.counts.expect(text);
        assert_eq!(
            [words_of(&model.words), words_of(counts.contexts())],
            [["cherry", "digital"], ["pie", "data"]],
            "{text}"
        );
        assert_eq!([&**counts.row_totals(), &**counts.column_totals()], [[442.0, 1688.0], [447.0, 1683.0]], "{text}");
    }
}

#[test]
fn a_column_that_is_mostly_dashes_keeps_its_counts() {
    for dash in ["-", "–"] {
        let (model, _) = open(",pie,data,sugar\ncherry,442,_,25\nlemon,60,_,19\ndigital,5,1683,4\n".replace('_', dash));
        assert_eq!(**model.counts.unwrap().column_totals(), [507.0, 1683.0, 48.0]);
    }
}

#[test]
fn a_doubtful_number_is_refused_however_late_it_comes() {
    let rows: String = (0..300).map(|row| format!("w{row};4;2\n")).collect();
    let message = refusal(format!(";pie;data\n{rows}last;5;1.683\n"));
    assert!(message.starts_with("file:302: \"1.683\" could be a decimal"), "{message}");
}

#[test]
fn contexts_may_be_years() {
    let (model, _) = open(",1990,2000\ncherry,4,1\ndigital,5,16\n");
    assert_eq!(words_of(model.counts.unwrap().contexts()), ["1990", "2000"]);
}

#[test]
fn a_doubtful_table_of_counts_is_refused_with_the_cause() {
    for (text, message) in [
        (";pie;data\ncherry;442;0\ndigital;5;1.683\n", "\"1.683\" on line 3"),
        (",pie,data\r\n\r\ncherry,442,0\r\ndigital,5,-1\r\n", "file:4: \"-1\" cannot be a count"),
        (",pie,data\ncherry,442,0\ndigital,5,l6\nx,1,1\n", "file:3: \"l6\" is not a number"),
        (",pie,data\ncherry,442,0\ndigital,5\nx,1,1\n", "file:3: expected 2 numbers, found 1"),
        (",pie,data\ncherry,442,0\ncherry,5,1\n", "more than one row"),
    ] {
        assert!(refusal(text).contains(message), "{text}: {}", refusal(text));
    }
}
