use super::*;

#[test]
fn every_spelling_of_one_table_reads_alike() {
    for text in [
        "2 3\ncat 1 0.5 -2\ndog 0 1e-1 3\n",
        "cat 1 0.5 -2\ndog 0 .1 +3",
        "word 0 1 2\ncat 1 0.5 -2\ndog 0 0.1 3\n",
        " 0 1 2\ncat 1 0.5 -2\ndog 0 0.1 3\n",
        "\u{feff}My vectors, 2024\r\n\r\ncat  1 0.5 -2 \r\n\r\ndog 0 0.1 3\r\n\r\n",
        "My vectors\n2 3\ncat 1 0.5 -2\ndog 0 0.1 3\n",
        "cat\t1 0.5 -2\ndog\t0 0.1 3\n",
        "2 3\ncat\t1\t0.5\t-2\ndog\t0\t0.1\t3\n",
        "cat\t1\t0.5\t-2\ndog\t0\t0.1\t3\n",
        "word,x,y,z\ncat,1,0.5,-2\ndog,0,0.1,3\nTotal,1,0.6,1\n",
        "word,x,y,z\ncat,1.00 ,0.50 ,(2.00)\ndog,0.00 ,0.10 ,3.00 \n",
        "cat;1;0,5;(2,0)\ndog;0;0,1;3\n",
        "word,vector\ncat,\"(1, 0.5, -2)\"\ndog,\"(0,0.1,3)\"\n",
        "cat, 1, 0.5, -2\ndog, 0, 0.1, 3\n",
        "cat 1 0,5 -2\ndog 0 0,1 3\n",
        "word;x;y;z\rcat;1;0,5;-2\r;;;\rdog;0;0,1;3\r",
        ",word,0,1,2\n0,cat,1,0.5,-2\n1,dog,0,0.1,3\n",
        "vector,text\n\"[1, 0.5, -2]\",cat\n\"[0, 0.1, 3]\",dog\n",
        "word,count,d1,d2,d3\ncat,70,1,0.5,-2\ndog,50,0,0.1,3\n",
        "id,text,vector\n1,cat,\"[np.float32(1.0), np.float32(0.5), np.float32(-2.0)]\"\n2,dog,\"[0.  0.1\n 3. ]\"\n",
    ] {
        let (model, _) = open(text);
        assert_eq!(words_of(&model.words), ["cat", "dog"], "{text}");
        assert_eq!(values_of(&model), [1.0, 0.5, -2.0, 0.0, 0.1, 3.0], "{text}");
    }
}

#[test]
fn a_word_may_hold_spaces_and_numbers() {
    let (model, notes) = open("a 0.1 0.2\nnew york 0.1 0.2\nroute 66 0.1 0.2\n  0.1 0.2\nb 0.1 0.2\n");
    assert_eq!(words_of(&model.words), ["a", "new york", "route 66", " ", "b"]);
    assert_eq!(notes, ["read 3 words with a space inside"]);
}

#[test]
fn a_damaged_vector_file_is_an_error_and_never_prose() {
    for (text, message) in [
        ("a 0.1 0.2 0.3\nb 0.1 0.2\nc 0.1 0.2 0.3\n", "file:2: expected 3 numbers, found 2"),
        ("a 0.1 0.2\nb 0.1 0.2 0.3\nc 0.1 0.2 0.3\n", "file:1: expected 3 numbers, found 2"),
        ("a 0.1 0.2 0.3\nb 0.1 0.2 0.3 0.44\nc 0.1 0.2 0.3\n", "file:2: expected 3 numbers, found 4"),
        ("a 0.1 0.2 0.3\n\nb 0.1 x 0.3\nc 0.1 0.2 0.3\n", "file:3: \"x\" is not a number"),
        ("2 2\na 1 2 3\nb 4 5 6\n", "correct the header"),
        ("9 2\na 0.1 0.2\nb 0.1 0.", "file:3: the file is cut short"),
        ("a 0.1 0.2 0.3\nb 0.1", "file:2: the file is cut short"),
        ("3 2\n", "no vectors"),
        ("1 99999999999\na 1 2 3\n", "dimensions"),
        ("w,v\na,\"[0.1 0.2 ... 0.3]\"\n", "are lost"),
        ("the 1061\nof 593\n", "--vocab"),
        ("x,y\n0.1,0.2\n0.3,0.4\n", "--vocab"),
        ("# rows\n{\"w\": \"a\", \"v\": [1, 2]}\n", "file:1: the line is not a JSON object"),
        (" \n", "empty"),
        ("\x7fELF\x02\x01\0\0\0\0\0", "binary file"),
    ] {
        assert!(refusal(text).contains(message), "{text}: {}", refusal(text));
    }
}

#[test]
fn prose_with_numbers_in_it_is_still_prose() {
    for text in [
        "I was born in 1984",
        "The debt has fallen, as the report of the board shows, to 4,770,558.45\n",
        "Chapter 1\nIt was dark.\nYes.\n",
        "1914 1918\nThe war went on for four years.\n",
        "In 1790, 1791 and 1792 the debt was 3,000,000 dollars.\nIt grew.\n",
        "# text = Hi\n1\tHi\thi\tINTJ\tUH\t_\t0\troot\t0:root\t_\n",
    ] {
        assert!(matches!(open_with(text, &ReadOptions::default()), Ok(Content::Corpus(_))), "{text}");
    }
}

#[test]
fn a_file_of_many_blocks_keeps_its_order_and_its_line_numbers() {
    let folder = tempfile::tempdir().unwrap();
    let model = model_of((0..30_000).map(|n| format!("w{n}")), 20);
    for name in ["a.vec", "a.bin"] {
        let path = folder.path().join(name);
        save(&model, &path).unwrap();
        let again = open_path(&path);
        assert!(words_of(&again.words) == words_of(&model.words) && values_of(&again) == values_of(&model));
        let first = ReadOptions { first: Some(7), ..ReadOptions::default() };
        assert_eq!(values_of(&loaded(read(&path, &first, &Job::default())).0), values_of(&model)[..140]);
    }
    let text = std::fs::read_to_string(folder.path().join("a.vec")).unwrap().replace("w29000 ", "w29000 1 2 ");
    assert!(refusal(text).starts_with("file:29002: expected 20 numbers, found 22"));
}

#[test]
fn a_word_that_a_format_cannot_hold_stops_the_save() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.bin");
    assert!(save(&model_of(["a", "new york"], 2), &path).unwrap_err().to_string().contains("\"new york\""));
    assert!(!path.exists());
}

#[test]
fn floats_that_hold_carriage_returns_are_still_word2vecs_binary_format() {
    let value = f32::from_le_bytes([b'\r', 0, b'\r', 0x3f]);
    let row = [value.to_le_bytes(); 3].concat();
    let file = [&b"2 3\n"[..], b"a ", &row, b"b ", &row].concat();
    let (model, _) = loaded(open_with(file, &ReadOptions::default()));
    assert_eq!(*model.vectors.unwrap().rows(0..2), [value; 6]);
}
