//! One task of a round: training on a piece of the corpus, in a copy of the rows that it needs.

use std::cell::Cell;
use std::ops::Range;

use fastrand::Rng;
use pulp::{Arch, Simd, WithSimd};

use super::merge::{Changes, Move};
use super::network::Network;
use super::predictor::Predictor;
use super::stretch::{Reader, Stretch};
use super::{kernels, sampling};
use crate::corpus::Side;
use crate::error::Result;
use crate::job::Job;
use crate::model::Sides;
use crate::train::Objective;
use crate::train::driver::Loss;
use crate::train::rows::{Registers, Rows};

/// The loss is measured on only the first so many examples of a piece, since its logarithms cost more than the step.
const MEASURED: usize = 64;

/// The memory that a task works in. It is kept from round to round.
pub(super) struct Shard {
    stretch: Stretch,
    /// A row for each word of the stretch's text. With n-grams, it is their mean.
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
        let shard = |_| {
            // A mean of n-grams is no row of the network, so the merge could not find its difference.
            let are_differences = reader.plan.ngrams.is_some();
            let inputs = Changes { rows: Rows::zeros(inputs, dimensions)?, are_differences, moves: Vec::new() };
            let outputs =
                Changes { rows: Rows::zeros(outputs, dimensions)?, are_differences: false, moves: Vec::new() };
            Ok(Self { stretch: Stretch::default(), inputs, outputs })
        };
        (0..count).map(shard).collect()
    }

    /// Learns from a piece, and leaves in `inputs` and `outputs` how the network should change.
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
        let contexts = pass.contexts();
        let network_inputs = pass.network.inputs.registers::<S::f32s>();
        let network_outputs = pass.network.outputs.registers::<S::f32s>();
        let own_inputs = inputs.rows.cells::<S::f32s>();
        let own_outputs = outputs.rows.cells::<S::f32s>();

        for (own, word) in words.iter().enumerate() {
            kernels::load(simd, &network_inputs, pass.network.parts(word), own_inputs.row(own));
        }
        for (own, &context) in contexts.iter().enumerate() {
            kernels::load(simd, &network_outputs, &[context], own_outputs.row(own));
        }

        let loss = pass.slide(simd, &own_inputs, &own_outputs, random);

        inputs.moves.clear();
        for (own, word) in (0..).zip(words) {
            let parts = pass.network.parts(word);
            if inputs.are_differences {
                kernels::subtract(simd, &network_inputs, parts, own_inputs.row(own as usize));
            }
            // As in fastText, each of a word's parts takes the whole of its step.
            inputs.moves.extend(parts.iter().map(|&row| Move { own, row }));
        }
        outputs.moves.clear();
        outputs.moves.extend((0..).zip(contexts).map(|(own, row)| Move { own, row }));
        loss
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
    /// The network's output row for each of the shard's own.
    fn contexts(&self) -> Vec<u32> {
        let sides = self.network.contexts_a_word() as u32;
        match self.reader.plan.objective {
            Objective::Softmax => (0..self.network.outputs.len() as u32).collect(),
            _ => self.stretch.words.iter().flat_map(|word| sides * word.0..sides * (word.0 + 1)).collect(),
        }
    }

    /// The output row for a word that stands on one side of whatever predicts it.
    #[inline(always)]
    fn output(&self, word: u32, side: Side) -> usize {
        if self.reader.design().sides == Sides::Apart { 2 * word as usize + side as usize } else { word as usize }
    }

    /// The places before and after a centre that its window holds.
    #[inline(always)]
    fn window(&self, centre: usize, passage: &Range<usize>, random: &mut Rng) -> (Range<usize>, Range<usize>) {
        let design = self.reader.design();
        let width = sampling::draw_width(self.reader.plan.reach, design.window, random);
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
            let (before, after) = self.window(centre, &passage, random);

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
