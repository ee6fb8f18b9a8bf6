//! What each kind of file gives as its text.

use super::*;
use crate::model::Cleanings;

const WRAPPED: &str = "On the morning of the fair the whole village walked down to see Captain
Hollow bring his barge through the lock. It was said that the well-known
man had never touched the gates, and that the light-
house keeper had bet on it; nobody wished to miss the day, which was well-
known.

The rain kept off
until noon.
";

fn try_read(name: &str, content: &str, design: &Design) -> Result<Vec<Line>> {
    open(&Source::held(name, content.to_owned()), design, &Job::default())?.lines.collect()
}

/// Each line that is not blank, after its number.
fn read(name: &str, content: &str) -> Vec<String> {
    let lines = try_read(name, content, &Design::default()).unwrap();
    let shown = |line: &Line| format!("{} {}", line.number, String::from_utf8_lossy(line.text.trim_ascii()));
    lines.iter().filter(|line| !line.is_blank()).map(shown).collect()
}

fn is_unchanged(content: &str, design: &Design) -> bool {
    let lines = try_read("text", content, design).unwrap();
    lines.into_iter().flat_map(|line| line.text).eq(content.bytes())
}

#[test]
fn wrapped_lines_are_joined_and_a_hyphen_stays_only_in_a_compound() {
    let first = "1 On the morning of the fair the whole village walked down to see Captain Hollow bring his barge \
        through the lock. It was said that the well-known man had never touched the gates, and that the lighthouse \
        keeper had bet on it; nobody wished to miss the day, which was well-known.";
    for line_end in ["\n", "\r\n", "\r", " \n"] {
        assert_eq!(read("text", &WRAPPED.replace('\n', line_end)), [first, "7 The rain kept off until noon."]);
    }
    assert!(is_unchanged(WRAPPED, &Design { tokenised: true, ..Design::default() }));
    assert!(is_unchanged(WRAPPED, &Design { cleanings: Cleanings::NONE, ..Design::default() }));
}

#[test]
fn without_blank_lines_a_short_line_or_an_indent_ends_a_paragraph() {
    let text = "CHAPTER ONE\n  The mill stood at the bend of the river, and its\nwheel had not turned since the year of the flood.\n  \
        Nobody went there but the carter, who kept his\nhay in it.\nThat was all.\n";
    let starts: Vec<String> = read("text", text).iter().map(|line| line[..5].into()).collect();
    assert_eq!(starts, ["1 CHA", "2 The", "4 Nob", "6 Tha"]);
}

#[test]
fn wrapped_chinese_gains_no_spaces() {
    let text = "我们今天早上去了河边的老磨坊，那里的\n水车已经很多年没有转过了。大家都很喜\n欢那里。\n";
    assert_eq!(read("text", text), [format!("1 {}", text.replace('\n', ""))]);
}

#[test]
fn sentences_records_and_verse_stay_on_their_lines() {
    let texts = [
        include_str!("../../../sample_models/tiny.txt").to_owned(),
        "the miller saw the bridge near the harbour\nthe keeper left the meadow near the river\n".repeat(20),
        "the miller saw the bridge near the harbour .\nthe keeper left the meadow near the river .\n".repeat(20),
        "The wheel is still. The water runs away,\nAnd no one comes to grind the corn today\n".repeat(20),
        "Mill at Hollow Reach, Ltd. Grain and Flour\nBarge Repairs by J. Hollow and Daughters\n".repeat(20),
        "ok. see you\nthe barge is late again. somebody should tell the keeper about it\nwhy\nno idea at all\n"
            .repeat(20),
    ];
    for text in texts {
        assert!(is_unchanged(&text, &Design::default()), "{text}");
    }
}

fn gutenberg(book: &str) -> String {
    format!(
        "The Project Gutenberg eBook of Salt\n\n*** START OF THIS PROJECT GUTENBERG EBOOK THE SALT\nROAD ***\n\n\
         Produced by a volunteer\n\n[Project Gutenberg has\nanother edition]\n\n{book}\n\n\
         End of Project Gutenberg's Salt\n\n*** END OF THIS PROJECT GUTENBERG EBOOK ***\nTerms.\n"
    )
}

#[test]
fn gutenbergs_books_come_without_their_credits_and_licences() {
    assert_eq!(read("text", &(gutenberg("One.") + &gutenberg("Two."))), ["11 One.", "27 Two."]);
    assert_eq!(read("text", "Terms.\n*END*THE SMALL PRINT! FOR ETEXTS*END*\nOne.\n"), ["3 One."]);
    let page = format!("<html><body><pre>{}</pre>", gutenberg("</pre><p>One.</p><pre>"));
    assert_eq!(read("text", &page), ["11 One."]);
    let with_more = gutenberg("One.") + &"Another text altogether.\n".repeat(3000);
    assert!(try_read("text", &with_more, &Design::default()).unwrap_err().headline().contains("from line 14"));
}

#[test]
fn html_gives_its_text() {
    let page = "<!DOCTYPE html>\n<title>Mill</title><style>p > a { x: y }</style>\n\
        <script>if (a<b) { s = '<p>no</p>' }</script>\n<p\n class=x>The <i>m</i>iller&rsquo;s\n  caf&eacute;<!-- no -->\
        <p>One.<br>Two.<ul><li>salt<li>flour</ul></b>";
    assert_eq!(read("text", page), ["2 Mill", "5 The miller’s café", "6 One.", "6 Two.", "6 salt", "6 flour"]);
    assert_eq!(read("page.HTM.gz", "salt <b>and</b> flour"), ["1 salt and flour"]);
}

#[test]
fn tei_gives_its_reading_text() {
    let tei = "<?xml version='1.0'?>\n<TEI><teiHeader><title>No</title></teiHeader><text><body>\n\
        <p><persName>Tom</persName> <choice><sic>teh</sic><corr>the</corr></choice> mil-\n<lb break='no'/>ler<lb/>slept<fw>12</fw>.</p>\n\
        <s><w>It</w><w>creaked</w><pc>.</pc></s></body></text></TEI>";
    assert_eq!(read("text", tei), ["3 Tom the miller slept.", "5 It creaked."]);
}

#[test]
fn other_xml_gives_a_passage_for_each_field_or_line() {
    let feed = "<feed><entry><from>Mill</from><says>Salt <x>and</x> flour</says></entry>\
        <says><![CDATA[a & b]]></says><says><![CDATA[<p>Rain.</p>]]></says></feed>";
    assert_eq!(read("text", feed), ["1 Mill", "1 Salt and flour", "1 a & b", "1 Rain."]);
    assert_eq!(
        read("text", "<doc id=\"1\">\nQuay\n\nBoats pass.\nRain.\n</doc>"),
        ["2 Quay", "4 Boats pass.", "5 Rain."]
    );
    assert!(is_unchanged("<tom> is the barge in?\n<ann> not yet <3\n", &Design::default()));
}

#[test]
fn subtitles_give_their_cues() {
    let subrip =
        "1\n00:00:01,000 --> 00:00:02,000\n<i>The barge</i>\nis late.\n\n2\n00:00:03,000 --> 00:00:04,000\n{\\an8}12\n";
    assert_eq!(read("text", subrip), ["3 The barge is late.", "8 12"]);
    let web = "WEBVTT\n\nNOTE no\n\nfirst\n00:01.000 --> 00:02.000 line:0\n<v Tom>Salt &amp; flour\n";
    assert_eq!(read("text", web), ["7 Salt & flour"]);
    let station =
        "[Script Info]\nTitle: no\n[Events]\nDialogue: 0,0:00:01.00,0:00:02.00,Main,,0,0,0,,Rain,\\N{\\i1}rain.\n";
    assert_eq!(read("text", station), ["4 Rain, rain."]);
}

#[test]
fn other_markup_is_named() {
    let remark =
        |text: &str| open(&Source::held("text", text.to_owned()), &Design::default(), &Job::default()).unwrap().remark;
    assert_eq!(remark("\\section{Salt}\nSee \\cite{a}.\n"), Some(Remark::OtherMarkup("LaTeX")));
    assert_eq!(remark("A [[mill]].\nA [[barge|boat]].\n"), Some(Remark::OtherMarkup("wiki markup")));
    assert_eq!(remark("A [mill](a.md).\nA [barge](b.md).\n"), Some(Remark::OtherMarkup("Markdown")));
    assert_eq!(remark(WRAPPED), None);
    assert!(matches!(remark("{\\rtf1 salt}"), Some(Remark::Unreadable(error)) if error.headline().contains("RTF")));
}

#[test]
fn conllu_plus_is_put_in_the_usual_columns() {
    let plus = "# global.columns = FORM UPOS NER\nTom\tPROPN\tPER\nslept\tVERB\tO\n";
    let expected =
        "1 # global.columns = FORM UPOS NER\n1\tTom\t_\tPROPN\t_\t_\t_\t_\t_\t_\n2\tslept\t_\tVERB\t_\t_\t_\t_\t_\t_";
    assert_eq!(read("text", plus), [expected]);
    let lemmas = Design { token: TokenForm::Lemma, ..Design::default() };
    assert_eq!(try_read("text", plus, &lemmas).unwrap_err().headline(), "this CoNLL-U Plus has no LEMMA column");
}
