//! One task of a round: training on a piece of the corpus, in a copy of the rows that it needs.

use std::cell::Cell;
use std::ops::Range;

use fastrand::Rng;
use pulp::{Arch, Simd, WithSimd};

use super::merge::Changes;
use super::network::Network;
use super::predictor::Predictor;
use super::sampling;
use super::stretch::{Reader, Stretch};
use crate::corpus::Side;
use crate::error::Result;
use crate::job::Job;
use crate::model::Sides;
use crate::train::Objective;
use crate::train::driver::Loss;
use crate::train::rows::{Registers, Rows};

/// The loss is measured on only the first so many examples of a piece, since its logarithms cost more than the step.
const MEASURED: usize = 64;

/// So many tokens in a row take one random width of window, so that the processor can predict the loops over it.
const SAME_WIDTH: usize = 16;

/// The memory that a task works in. It is kept from round to round.
pub(super) struct Shard {
    stretch: Stretch,
    /// A row for each word of the stretch's text.
    pub inputs: Changes,
    /// A row for each of the stretch's contexts; under the softmax, for every context.
    pub outputs: Changes,
}

impl Shard {
    /// Shards with room for pieces of so many slots.
    pub fn several(count: usize, reader: &Reader, piece: usize, network: &Network) -> Result<Vec<Self>> {
        let dimensions = reader.plan.dimensions;
        let inputs = reader.most_words(piece);
        let outputs = match reader.plan.objective {
            Objective::Softmax => network.outputs.len(),
            _ => inputs * network.contexts_a_word(),
        };
        Rows::need_room(count * (inputs + outputs), dimensions, "lower --dim or --max-words")?;
        let copies = |rows| {
            Rows::zeros(rows, dimensions).map(|rows| Changes { rows, are_differences: false, moves: Vec::new() })
        };
        let shard = |_| {
            let inputs = copies(inputs)?;
            let outputs = copies(outputs)?;
            Ok(Self { stretch: Stretch::default(), inputs, outputs })
        };
        (0..count).map(shard).collect()
    }

    /// Learns from a piece, and leaves its rows in `inputs` and `outputs` to be merged.
    pub fn learn(
        &mut self,
        reader: &Reader,
        piece: Range<u64>,
        network: &Network,
        rate: f32,
        random: &mut Rng,
        job: &Job,
    ) -> Result<Loss> {
        reader.read(piece, random, &mut self.stretch)?;
        let pass = Pass { reader, network, stretch: &self.stretch, rate, job };
        let Self { inputs, outputs, .. } = self;
        Ok(Arch::new().dispatch(Task { pass, inputs, outputs, random }))
    }
}

/// A pass, and what it may change.
struct Task<'a> {
    pass: Pass<'a>,
    inputs: &'a mut Changes,
    outputs: &'a mut Changes,
    random: &'a mut Rng,
}

impl WithSimd for Task<'_> {
    type Output = Loss;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Loss {
        let Self { pass, inputs, outputs, random } = self;
        let words = &pass.stretch.words[..pass.stretch.words_in_text];
        inputs.copy_in::<S>(&pass.network.inputs, words.iter().map(|word| word.0));
        let sides = pass.network.contexts_a_word() as u32;
        if pass.reader.plan.objective == Objective::Softmax {
            outputs.copy_in::<S>(&pass.network.outputs, 0..pass.network.outputs.len() as u32);
        } else {
            let contexts = pass.stretch.words.iter().flat_map(|word| sides * word.0..sides * (word.0 + 1));
            outputs.copy_in::<S>(&pass.network.outputs, contexts);
        }
        pass.slide(simd, &inputs.rows.cells(), &outputs.rows.cells(), random)
    }
}

/// One pass of the window over a stretch.
struct Pass<'a> {
    reader: &'a Reader<'a>,
    network: &'a Network,
    stretch: &'a Stretch,
    rate: f32,
    job: &'a Job,
}

impl Pass<'_> {
    /// The output row for a word that stands on one side of whatever predicts it.
    #[inline(always)]
    fn output(&self, word: u32, side: Side) -> usize {
        if self.reader.design().sides == Sides::Apart { 2 * word as usize + side as usize } else { word as usize }
    }

    /// The places before and after a centre that its window holds.
    #[inline(always)]
    fn window(&self, centre: usize, width: usize, passage: &Range<usize>) -> (Range<usize>, Range<usize>) {
        let design = self.reader.design();
        // In skip-gram the window's words are the targets and the centre is their context, so the sides swap.
        let (before, after) = match self.reader.plan.objective {
            Objective::SkipGram { .. } => (Side::Right, Side::Left),
            Objective::Cbow { .. } | Objective::Softmax => (Side::Left, Side::Right),
        };
        let start = centre.saturating_sub(before.reach(design).min(width)).max(passage.start);
        let end = passage.end.min(centre + 1 + after.reach(design).min(width));
        (start..centre, centre + 1..end)
    }

    #[inline(always)]
    fn slide<S: Simd>(
        &self,
        simd: S,
        inputs: &Registers<Cell<S::f32s>>,
        outputs: &Registers<Cell<S::f32s>>,
        random: &mut Rng,
    ) -> Loss {
        let Stretch { words, tokens, passage_ends, centres, noise, .. } = self.stretch;
        let objective = self.reader.plan.objective;
        let apart = self.reader.design().sides == Sides::Apart;
        let mut predictor = Predictor::new(simd, inputs.width());
        let mut noise = noise.iter().cycle();
        let mut passage_ends = passage_ends.iter();
        let mut passage = 0..0;
        let mut width = 0;
        let mut input_rows = Vec::new();
        let mut output_rows = Vec::new();
        let mut observed = Vec::new();
        let mut loss = Loss::default();

        for centre in centres.clone() {
            while passage.end <= centre {
                passage = passage.end..passage_ends.next().map_or(tokens.len(), |&end| end);
            }
            if self.job.is_cancelled() {
                break;
            }
            let token = tokens[centre];
            if (centre - centres.start).is_multiple_of(SAME_WIDTH) {
                width = sampling::draw_width(self.reader.plan.reach, self.reader.design().window, random);
            }
            let (before, after) = self.window(centre, width, &passage);

            if objective == Objective::Softmax {
                observed.clear();
                observed.extend(before.map(|place| self.output(words[tokens[place] as usize].0, Side::Left)));
                observed.extend(after.map(|place| self.output(words[tokens[place] as usize].0, Side::Right)));
                let sum = predictor.softmax.step(simd, inputs.row(token as usize), outputs, &observed, self.rate);
                loss.add(sum, observed.len());
                continue;
            }

            // Sides that are not kept apart make one step together.
            let whole = [(before.start..after.end, Side::Left)];
            let halves = [(before, Side::Right), (after, Side::Left)];
            for (places, side) in if apart { &halves[..] } else { &whole[..] } {
                let count = places.len() - usize::from(!apart);
                if count == 0 {
                    continue;
                }
                input_rows.clear();
                for nth in 0..count {
                    let place = places.start + nth;
                    let input = tokens[place + usize::from(!apart && place >= centre)] as usize;
                    input_rows.push(inputs.row(input));
                }
                let examples = if let Objective::Cbow { .. } = objective { 1 } else { count };
                output_rows.clear();
                output_rows.push(outputs.row(self.output(token, *side)));
                for _ in 0..objective.negative() {
                    if let Some(&word) = noise.next().filter(|&&word| word != token) {
                        output_rows.push(outputs.row(self.output(word, *side)));
                    }
                }
                predictor.against_noise(objective, &input_rows, &output_rows, self.rate);
                if loss.examples < MEASURED {
                    loss.add(predictor.sampling.loss(), examples);
                }
            }
        }
        loss
    }
}
