use super::*;

/// A file's items in one line, or the error.
fn read(content: &'static str) -> String {
    describe(Benchmark::read(&Source::held("set", content), &Job::default()))
}

fn describe(outcome: Result<Benchmark>) -> String {
    let section = |section: &Section| {
        let questions: Vec<_> = section
            .questions
            .iter()
            .map(|Analogy { a, b, c, answers }| format!("{a} {b} {c} {}", answers.join("/")))
            .collect();
        format!("[{}] {}", section.name, questions.join(", "))
    };
    let items: Vec<String> = match outcome.map(|benchmark| benchmark.items) {
        Ok(Items::Pairs(pairs)) => {
            pairs.iter().map(|pair| format!("{} {}", pair.words.join("~"), pair.rating)).collect()
        }
        Ok(Items::Analogies(sections)) => sections.iter().map(section).collect(),
        Ok(Items::Synonyms(questions)) => questions
            .iter()
            .map(|item| format!("{}={} not {}", item.prompt, item.answer, item.decoys.join("/")))
            .collect(),
        Err(error) => vec![error.headline()],
    };
    items.join("; ")
}

#[test]
fn pairs_read_the_same_in_every_layout() {
    for content in [
        "cup mug 8.5\ncup ox 1\ncup mug 8.5",
        "# A set\n# Word 1\tWord 2\tHuman (mean)\ncup\tmug\t8.5\r\ncup\t\tox\t\t1\r\ncup\tmug\t8.5\r\n",
        "Word 1,Word 2,Human (mean),1,2\ncup,mug,8.5,8,9\ncup,ox,1,,2\ncup,mug,8.5,9,8",
        "word1\tword2\tPOS\tSimLex999\tSD(SimLex)\ncup\tmug\tN\t8.5\t2\ncup\tox\tN\t1\t3\ncup\tmug\tN\t8.5\t2",
        "Word 1, Word 2, Mean\ncup, mug, 8.5\ncup, ox, 1\ncup, mug, 8.5",
        "cup-n mug-n 8.5\ncup-v ox-j 1\ncup-n mug-n 8.5",
        ",word1,word2,similarity\n0,cup,mug,8.5\n1,cup,ox,1\n2,cup,mug,8.5\n3,,,",
        "\u{feff}My ratings;;\r;;\rWord;Other;Mark\r\"cup\";\"mug\";8,5\rcup; ox ;1\rcup;mug;8,50",
        "Score,POS,Word A,Word B\n\"8,5\",n,cup,mug\n1,n,cup,ox\n8.5,n,cup,mug",
        "word1,word2,rater1,rater2,mean\ncup,mug,8,9,8.5\ncup,ox,0,2,1\ncup,mug,9,8,8.5",
    ] {
        assert_eq!(read(content), "cup~mug 8.5; cup~ox 1; cup~mug 8.5", "{content:?}");
    }
}

#[test]
fn analogies_keep_their_sections() {
    for content in [
        ": kin\nboy girl son daughter\n: size\nbig bigger old older",
        "Where a is to b as c is to d\n: kin\nboy girl son daughter\n: size\nbig bigger old older",
        "A title of four\n\n: kin,,,\r\nboy,girl,son,daughter\r\n,,,\r\n: size,,,\r\nbig,bigger,old,older",
    ] {
        assert_eq!(read(content), "[kin] boy girl son daughter; [size] big bigger old older", "{content:?}");
    }
    assert_eq!(read(",word1,word2,word3,target\n0,boy,girl,son,daughter"), "[] boy girl son daughter");
    assert_eq!(
        read("Target;Type;Word 3;Note;Word 2;Word 1\ndaughter;kin;son;;girl;boy"),
        "[kin] boy girl son daughter"
    );
    let tagged = "kin,boy,girl,son,daughter\n".repeat(20);
    assert!(read(tagged.leak()).starts_with("[kin] boy girl son daughter, boy"));
}

#[test]
fn synonym_questions_come_between_bars_or_lettered_with_a_key() {
    let expected = "big=large not red/wet/far";
    assert_eq!(read("big | large | red | wet | far\n"), expected);
    assert_eq!(read("word,answer,choice 2,choice 3,choice 4\nbig,large,red,wet,far\n"), expected);
    assert_eq!(read("Answer,Question,A,B,C,D,Source\nb,big,red,large,wet,far,mine\n"), expected);

    let folder = tempfile::tempdir().unwrap();
    let questions = folder.path().join("test.qst");
    let lettered = || describe(Benchmark::read(&Source::File(questions.clone()), &Job::default()));
    std::fs::write(&questions, "1.\tbig\na.\tred\nb.\twet\nc.\tlarge\nd.\tfar\n\n").unwrap();
    assert!(lettered().ends_with("test.ans: no such file or folder"));
    std::fs::write(questions.with_extension("ans"), "1\t(c,3)\tc\n\n").unwrap();
    assert_eq!(lettered(), expected);
}

#[test]
fn passages_lose_their_tags_and_keep_the_words_place() {
    let content = "1\tbank\tn\tshore\tn\t\" the <b> Bank </b> of it\ta <b> shore </b> \" ,\t6.5\t6\t7";
    let Items::Pairs(pairs) = Benchmark::read(&Source::held("set", content), &Job::default()).unwrap().items else {
        panic!("not pairs")
    };
    let [first, _] = pairs[0].passages.clone().unwrap();
    assert_eq!((&*first.text, &first.text[first.word.clone()], pairs[0].rating), ("\" the Bank of it", "Bank", 6.5));
}

#[test]
fn what_is_not_an_item_is_refused_with_its_line() {
    assert_eq!(read("a b 1\n\nc d n/a\ne f 2"), "set:3: expected two words and a rating, found `c d n/a`");
    assert_eq!(read("x,y,mean\na,b,1\nc,d,7,5\ne,f,2"), "set:3: expected two words and a rating, found `c d 7 5`");
    assert_eq!(read("go went do did\ngo went be\ndo did go went"), "set:2: expected four words, found `go went be`");
    assert_eq!(
        read("word1,word2,sim\na,b,n/a\nc,d,1\ne,f,2"),
        "set:2: expected two words and a rating, found `a b n/a`"
    );
    for content in ["", "cat 0.1 0.2\ndog 0.3 0.4", "The dog chases cats.\nThe cat sleeps well."] {
        assert_eq!(read(content), "set: this is not a benchmark in a known layout");
    }
}

#[test]
fn every_two_lines_of_a_relation_make_an_analogy() {
    for content in [
        "goat\tkid\nswan\tcygnet/chick\n",
        "goat kid/\r\nswan cygnet/chick",
        "Young animals\nword1,word2\ngoat,kid\nswan,cygnet/chick",
        "Adult;Young\ngoat;kid\nswan;cygnet/chick",
    ] {
        assert_eq!(read(content), "[] goat kid swan cygnet/chick, swan cygnet goat kid", "{content:?}");
    }
    assert!(read("goat kid\n".repeat(301).leak()).contains("at most 300 lines"));
}
