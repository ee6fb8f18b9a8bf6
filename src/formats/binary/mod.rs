//! The binary files of word2vec and fastText, which hold words and vectors together.

pub mod faiss;
pub mod fasttext;
pub mod word2vec_binary;
