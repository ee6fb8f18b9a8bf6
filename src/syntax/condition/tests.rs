use super::*;
use crate::model::WordId;
use crate::model::records::films;

fn rows(condition: &str) -> Result<Vec<usize>> {
    let words = films().words;
    Ok(condition.parse::<Condition>()?.bind(&words)?.rows(&words).into_iter().map(WordId::row).collect())
}

#[test]
fn conditions_choose_the_rows_that_sql_does() {
    for (condition, expected) in [
        ("source = 'wiki' and year >= 1960", &[1][..]),
        ("\"meta.source == 'wiki' OR Year < -1\"", &[0, 1, 4]),
        ("not year > 1950", &[0, 4]),
        ("year > 1950 or seen", &[0, 1, 2]),
        ("not (year > 1950 and seen)", &[0, 1, 3, 4]),
        ("year is null", &[3]),
        ("(year > 1950) is not true", &[0, 3, 4]),
        ("year not in (1996, '1948')", &[2, 4]),
        ("rating between 7.5 and 8", &[0, 1]),
        ("title like 'Ham_e%' and title not like 'ham%'", &[0, 1, 3]),
        ("source ilike 'WIKI' and length(text) > 6", &[4]),
        ("lower(source) <> 'wiki'", &[2, 3]),
        ("id in ('h48', 12) or film_id = 7", &[0, 2, 4]),
        ("id > 8", &[4]),
        ("rank <= 2 and seen = false and word = 'Hamlet'", &[1]),
    ] {
        assert_eq!(rows(condition).unwrap(), expected, "{condition}");
    }
}

#[test]
fn a_bad_condition_is_told_with_its_place_and_the_choices() {
    for (condition, expected) in [
        ("seen and yaer > 3", "character 10: there is no column `yaer`"),
        ("source = wiki", "title, year, meta.source, rating, seen, film_id"),
        ("year >", "at the end of the condition: expected a column or a value"),
        ("year > 3 seen", "character 10: expected and"),
        ("source = 'wiki", "character 10: unterminated"),
        ("source > 3", "`source` is text, and `3` is a number"),
        ("year = null", "is null"),
        ("year", "compared with nothing"),
        ("year + 1 > 3", "cannot work out `year + 1`"),
    ] {
        let error = rows(condition).unwrap_err().to_string();
        assert!(error.contains(expected), "{condition}: {error}");
    }
}

#[test]
fn a_huge_condition_is_refused_and_a_long_list_is_not() {
    assert!(rows(&format!("{}seen{}", "(".repeat(200), ")".repeat(200))).unwrap_err().to_string().contains("nests"));
    assert!(rows(&vec!["seen"; 100_000].join(" or ")).unwrap_err().to_string().contains("at most"));
    assert_eq!(rows(&vec!["seen"; 400].join(" or ")).unwrap(), [0, 2]);
    assert!(rows(&vec!["year"; 490].join(" + ")).is_err());
    let years: Vec<String> = (1950..20_000).map(|year| year.to_string()).collect();
    assert_eq!(rows(&format!("year in ({})", years.join(", "))).unwrap(), [1, 2]);
}

#[test]
fn any_name_and_value_can_be_written_as_a_condition() {
    let written = |column, cell: Cell| Condition::equal(column, &cell).unwrap().to_string();
    assert_eq!(written("meta.source", "it's".into()), "meta.source = 'it''s'");
    assert_eq!(written("release year", Cell::Whole(-44)), "\"release year\" = -44");
    assert_eq!(written("null", Cell::Missing), "\"null\" is null");
}
