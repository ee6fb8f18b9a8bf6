//! Character n-grams and their vectors, as in fastText (Bojanowski et al. 2017).

use ndarray::Array1;

use crate::buffer::Bytes;

/// Which n-grams a word has, and into how many buckets they are hashed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ngrams {
    /// The fewest characters in an n-gram.
    pub shortest: u32,
    /// The most characters in an n-gram.
    pub longest: u32,
    /// The number of rows that n-grams share.
    pub buckets: u32,
}

impl Ngrams {
    /// fastText's word for the end of a line.
    pub const END_OF_LINE: &[u8] = b"</s>";

    /// Calls `visit` with each n-gram of `<word>` and its bucket, repeats included. `</s>` has none.
    pub fn each(&self, word: &[u8], visit: impl FnMut(&[u8], u32)) {
        if word != Self::END_OF_LINE {
            self.each_of_any(word, visit);
        }
    }

    /// The same with no exception for `</s>`, as gensim has it.
    pub fn each_of_any(&self, word: &[u8], mut visit: impl FnMut(&[u8], u32)) {
        if self.buckets == 0 {
            return;
        }
        let wrapped = [b"<", word, b">"].concat();
        let starts_character = |&at: &usize| wrapped.get(at).is_none_or(|byte| byte & 0xc0 != 0x80);
        let edges: Vec<usize> = (0..=wrapped.len()).filter(starts_character).collect();
        for (first, &start) in edges.iter().enumerate() {
            for (length, &end) in (1..=self.longest).zip(&edges[first + 1..]) {
                let lone_bracket = length == 1 && (start == 0 || end == wrapped.len());
                if length >= self.shortest && !lone_bracket {
                    visit(&wrapped[start..end], hash(&wrapped[start..end]) % self.buckets);
                }
            }
        }
    }
}

/// 32-bit FNV-1a with each byte sign-extended, as fastText has it.
fn hash(ngram: &[u8]) -> u32 {
    ngram.iter().fold(2_166_136_261, |hash, &byte| (hash ^ byte as i8 as u32).wrapping_mul(16_777_619))
}

/// A vector for each bucket of n-grams.
#[derive(Clone)]
pub struct Subwords {
    ngrams: Ngrams,
    dimensions: usize,
    /// Little-endian f32 rows at any alignment, so that a fastText file can be used where it lies.
    table: Bytes,
}

impl Subwords {
    /// Subword vectors from a table of one f32 row a bucket, or `None` if it has another size.
    pub fn new(ngrams: Ngrams, dimensions: usize, table: Bytes) -> Option<Self> {
        let size = dimensions.checked_mul(4)?.checked_mul(ngrams.buckets as usize)?;
        (table.len() == size).then_some(Self { ngrams, dimensions, table })
    }

    /// Which n-grams a word has.
    pub fn ngrams(&self) -> Ngrams {
        self.ngrams
    }

    /// The table as [`new`](Self::new) takes it.
    pub fn table(&self) -> &Bytes {
        &self.table
    }

    /// A bucket's vector.
    pub fn bucket(&self, bucket: u32) -> impl Iterator<Item = f32> {
        let size = 4 * self.dimensions;
        let start = bucket as usize * size;
        self.table.part(start..start + size).as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes))
    }

    /// An unknown word's vector: the mean of its n-grams' vectors, if it has any.
    pub fn compose(&self, word: &[u8]) -> Option<Array1<f64>> {
        let mut sum = Array1::<f64>::zeros(self.dimensions);
        let mut count = 0.0;
        self.ngrams.each(word, |_, bucket| {
            for (sum, value) in sum.iter_mut().zip(self.bucket(bucket)) {
                *sum += f64::from(value);
            }
            count += 1.0;
        });
        (count > 0.0).then(|| sum / count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hash_is_fasttexts() {
        let hashes = ["<gl", "<zü", "霧猫>"].map(|ngram| hash(ngram.as_bytes()));
        assert_eq!(hashes, [0x5aa2_9368, 0x24e9_8f24, 0x46a5_a70b]);
    }

    #[test]
    fn ngrams_are_runs_of_characters_without_lone_brackets() {
        let mut found = Vec::new();
        let ngrams = Ngrams { shortest: 1, longest: 3, buckets: 7 };
        ngrams.each("zü".as_bytes(), |ngram, _| found.push(String::from_utf8(ngram.into()).unwrap()));
        assert_eq!(found, ["<z", "<zü", "z", "zü", "zü>", "ü", "ü>"]);
    }
}
