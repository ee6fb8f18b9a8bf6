//! A word's n-grams, beside the words that their mean is near.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::analysis::ranking::Scored;
use crate::model::Term;
use crate::query::teaching::ngrams::{NgramsAnswer, NgramsArgs};
use crate::query::{Answer, Query};
use crate::text;
use crate::tui::explanation::Explanation;
use crate::tui::keys::{Binding, Motion};
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::view::View;
use crate::tui::widgets::{self, Cursor, Field};

/// The pieces of a typed word.
pub struct NgramsView {
    field: Field,
    cursor: Cursor,
}

impl View for NgramsView {
    type Answer = NgramsAnswer;
    type Action = ();
    const KEYS: &'static [Binding<()>] = &[];

    fn open(query: &Query, _: &mut Session) -> Option<Self> {
        let field = Field::new("any word, real or not").with(&query.downcast::<NgramsArgs>()?.word.to_string());
        Some(Self { field, cursor: Cursor::default() })
    }

    fn query(&self, session: &Session) -> Option<Query> {
        let word = Some(self.field.text().trim()).filter(|word| !word.is_empty())?;
        Some(NgramsArgs { word: word.into(), k: usize::from(session.size.height).max(1) }.into())
    }

    fn invitation(&self, _: &Session) -> Vec<String> {
        vec!["Type a word".into(), "It need not be one that the model has seen.".into()]
    }

    fn field(&mut self) -> Option<&mut Field> {
        Some(&mut self.field)
    }

    fn typed(&mut self) {
        self.cursor = Cursor::default();
    }

    fn follow(&mut self, word: &Term, _: Option<&NgramsAnswer>, _: &Session) {
        self.field.set(&word.to_string());
        self.typed();
    }

    fn step(&mut self, step: Motion, composition: &NgramsAnswer) {
        self.cursor.step(step, composition.pieces.len());
    }

    fn explain(&self, composition: &NgramsAnswer, _: Option<&dyn Answer>, _: &Session) -> Option<Explanation> {
        let piece = self.cursor.of(&composition.pieces)?;
        let prose = format!(
            "Each n-gram has a vector, which it learnt in all the words that hold it; < and > mark a word's ends. The share \
            is how much of their sum this one gives. The shares add up to 100%, so an even one would be {:.0}%.",
            100.0 / composition.pieces.len() as f64
        );
        let share = text::fixed(100.0 * piece.share, 0);
        Some(Explanation::new(format!("{} gives {share}% of {}", piece.text, composition.word.shown), prose))
    }

    fn draw(&mut self, screen: &mut Screen, area: Rect, composition: &NgramsAnswer) {
        let NgramsAnswer { word, known, pieces, space, nearest } = composition;
        let theme = screen.theme;
        let (list, detail) = screen.beside(area, 66);
        let mut inner = screen.panel(list, &format!("{} of <{}>", text::plural(pieces.len(), "n-gram"), word.shown));
        screen.caption(list, if *known { "in the vocabulary" } else { "not in the vocabulary" });
        let cells = (usize::from(inner.width) / 4).max(7);
        screen.write(&mut inner, [Span::styled(format!("n-gram  share {:cells$} also in", ""), theme.faint)]);
        let largest = pieces.iter().fold(f64::MIN_POSITIVE, |most, piece| most.max(piece.share));
        widgets::list(screen, inner, &mut self.cursor, pieces.len(), |_, row, is_selected| {
            let piece = &pieces[row];
            let examples: Vec<_> = piece.examples.iter().map(|label| &*label.shown).collect();
            Line::from_iter([
                Span::styled(
                    text::pad(&text::show(&piece.text), 7),
                    if is_selected { theme.selected } else { theme.title },
                ),
                format!("{:>5}% ", text::fixed(100.0 * piece.share, 0)).into(),
                Span::styled(widgets::bar(piece.share / largest, cells), theme.accent),
                format!(" {}", examples.join(" ")).into(),
            ])
        });
        let Some(detail) = detail else { return };
        let mut inner = screen.panel(detail, "nearest to their mean");
        if nearest.is_empty() {
            screen.write_wrapped(&mut inner, "Nothing: none of these n-grams has a trained vector.", theme.faint);
        }
        let widest = nearest.iter().map(|near| text::width(&space.words().label(near.id).shown)).max().unwrap_or(0);
        let width = usize::from(inner.width).saturating_sub(7).min(widest);
        let line = |near: &Scored| {
            format!("{} {:>6}", text::pad(&space.words().label(near.id).shown, width), text::fixed(near.score, 3))
        };
        screen.write(&mut inner, nearest.iter().map(line));
    }
}

#[cfg(test)]
mod tests {
    use crate::buffer::Bytes;
    use crate::model::{Model, Ngrams, Provenance, Subwords, Vectors, Vocabulary};
    use crate::tui::testing::Explorer;
    use crate::workspace::Entry;

    #[test]
    fn an_unknown_word_is_the_mean_of_its_pieces() {
        let ngrams = Ngrams { shortest: 3, longest: 3, buckets: 1000 };
        let mut table = vec![[0f32; 2]; 1000];
        ngrams.each(b"cat", |_, bucket| table[bucket as usize] = [1.0, 0.0]);
        let table: Vec<u8> = table.as_flattened().iter().flat_map(|value| value.to_le_bytes()).collect();
        let mut model = Model::new(Vocabulary::from_iter(["dog", "cat"]), Provenance::default())
            .with_vectors(Vectors::new(vec![0.6, 0.8, 1.0, 0.0], 2));
        model.subwords = Subwords::new(ngrams, 2, Bytes::new(table)).map(Into::into);

        let mut explorer = Explorer::on(&["sample:textbook"]);
        explorer.run("ngrams cats").shows("no vectors for n-grams");
        insta::assert_snapshot!(explorer.add(Entry::unsaved("pets", model)).run("ngrams cats").screen());
        explorer.press("H").shows("<ca gives 50% of cats");
        explorer.press("/").type_in("xyz").shows("Nothing");
    }
}
