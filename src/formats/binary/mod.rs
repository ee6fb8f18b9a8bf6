//! The binary files of word2vec, fastText and spaCy, which hold words and vectors together.

pub mod faiss;
pub mod fasttext;
pub mod spacy;
pub mod word2vec_binary;
