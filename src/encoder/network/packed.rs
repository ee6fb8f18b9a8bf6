//! A matrix of weights laid out for multiplying, after Goto and van de Geijn (2008).
//!
//! A general matrix product rearranges both its operands at every call. Weights do not change, so here they are
//! rearranged once, and the other operand is read where it lies.

use bytemuck::{Pod, Zeroable};
use pulp::{Arch, Simd, WithSimd};

/// How many rows are multiplied at once. Their sums, with one step of a panel, fill the processor's registers.
const ROWS: usize = 6;

/// The bytes of weights that every row meets before any more are read. They stay in the second-level cache.
const BLOCK: usize = 192 << 10;

/// The numbers in one line of the cache, and aligned as one.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Line([f32; 16]);

/// The weights W and the bias b of x W + b.
///
/// The outputs are cut into panels as wide as a few SIMD vectors. A panel holds their biases, then their weights
/// for the first input, and so on, so that a product reads it straight through.
pub struct Packed {
    lines: Vec<Line>,
    inputs: usize,
    outputs: usize,
    /// How many outputs a panel has.
    panel: usize,
    arch: Arch,
}

impl Packed {
    /// A matrix of zeros, with at least one input and one output.
    pub fn zeros(inputs: usize, outputs: usize) -> Self {
        Self::for_processor(Arch::new(), inputs, outputs)
    }

    fn for_processor(arch: Arch, inputs: usize, outputs: usize) -> Self {
        let panel = arch.dispatch(PanelWidth);
        let numbers = (inputs + 1) * outputs.next_multiple_of(panel);
        Self { lines: vec![Line::zeroed(); numbers.div_ceil(16)], inputs, outputs, panel, arch }
    }

    pub fn outputs(&self) -> usize {
        self.outputs
    }

    /// Sets the bias of every output.
    pub fn set_bias(&mut self, bias: &[f32]) {
        self.set_step(0, bias);
    }

    /// Sets the weights from one input to every output.
    pub fn set_input(&mut self, input: usize, weights: &[f32]) {
        self.set_step(input + 1, weights);
    }

    /// Sets the weights from every input to one output.
    pub fn set_output(&mut self, output: usize, weights: &[f32]) {
        let width = self.panel;
        let start = (output / width * (self.inputs + 1) + 1) * width + output % width;
        let numbers: &mut [f32] = bytemuck::cast_slice_mut(&mut self.lines);
        for (input, &weight) in weights.iter().enumerate() {
            numbers[start + input * width] = weight;
        }
    }

    fn set_step(&mut self, step: usize, values: &[f32]) {
        let width = self.panel;
        let panels = bytemuck::cast_slice_mut::<_, f32>(&mut self.lines).chunks_mut((self.inputs + 1) * width);
        for (panel, values) in panels.zip(values.chunks(width)) {
            panel[step * width..][..values.len()].copy_from_slice(values);
        }
    }

    /// Sets each row of `output` to x W + b, for that row x of `input`.
    pub fn apply(&self, input: &[f32], output: &mut [f32]) {
        self.apply_strided(input.len() / self.inputs, input, self.inputs, output, self.outputs);
    }

    /// The same for some `rows` of wider matrices, in which a row starts every `stride` numbers.
    pub fn apply_strided(
        &self,
        rows: usize,
        input: &[f32],
        input_stride: usize,
        output: &mut [f32],
        output_stride: usize,
    ) {
        self.arch.dispatch(Product { weights: self, rows, input, input_stride, output, output_stride });
    }
}

/// How many vectors wide a panel is.
const fn vectors<S: Simd>() -> usize {
    if S::REGISTER_COUNT >= 32 { 4 } else { 2 }
}

struct PanelWidth;

impl WithSimd for PanelWidth {
    type Output = usize;

    fn with_simd<S: Simd>(self, _: S) -> usize {
        vectors::<S>() * S::F32_LANES
    }
}

struct Product<'a> {
    weights: &'a Packed,
    rows: usize,
    input: &'a [f32],
    input_stride: usize,
    output: &'a mut [f32],
    output_stride: usize,
}

impl WithSimd for Product<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        if const { vectors::<S>() == 4 } { self.run::<S, 4>(simd) } else { self.run::<S, 2>(simd) }
    }
}

impl Product<'_> {
    #[inline(always)]
    fn run<S: Simd, const VECTORS: usize>(self, simd: S) {
        let &Packed { inputs, outputs, .. } = self.weights;
        let width = VECTORS * S::F32_LANES;
        let (steps, _) = S::as_simd_f32s(bytemuck::cast_slice(&self.weights.lines)).0.as_chunks::<VECTORS>();
        let block = (BLOCK / (inputs * width * size_of::<f32>())).max(1) * width;
        for first_output in (0..outputs).step_by(block) {
            for first_row in (0..self.rows).step_by(ROWS) {
                let count = ROWS.min(self.rows - first_row);
                // Past the last row it is repeated, and those sums are thrown away.
                let mut rows = [&self.input[..0]; ROWS];
                for (place, row) in rows.iter_mut().enumerate() {
                    *row = &self.input[(first_row + place.min(count - 1)) * self.input_stride..][..inputs];
                }
                for panel in first_output / width..outputs.min(first_output + block).div_ceil(width) {
                    let column = panel * width;
                    let sums = tile(simd, rows, &steps[panel * (inputs + 1)..][..inputs + 1]);
                    for (place, &sums) in sums[..count].iter().enumerate() {
                        let output = &mut self.output[(first_row + place) * self.output_stride..][column..outputs];
                        store(simd, sums, output);
                    }
                }
            }
        }
    }
}

/// Writes some vectors at the start of `output`, as far as it reaches.
#[inline(always)]
fn store<S: Simd, const VECTORS: usize>(simd: S, vectors: [S::f32s; VECTORS], output: &mut [f32]) {
    let (whole, tail) = S::as_mut_simd_f32s(output);
    for (place, &vector) in vectors.iter().enumerate() {
        match whole.get_mut(place) {
            Some(output) => *output = vector,
            None => return simd.partial_store_f32s(tail, vector),
        }
    }
}

/// The product of some rows with one panel. Nearly all of an encoder's time is spent in this loop.
#[inline(always)]
fn tile<S: Simd, const VECTORS: usize>(
    simd: S,
    mut rows: [&[f32]; ROWS],
    panel: &[[S::f32s; VECTORS]],
) -> [[S::f32s; VECTORS]; ROWS] {
    let mut sums = [panel[0]; ROWS];
    let steps = &panel[1..];
    // Equal lengths let the loop go without checks of bounds.
    for row in &mut rows {
        *row = &row[..steps.len()];
    }
    // No `zip` here: across units of code generation its constructor stays a call, which is ten times as slow.
    for (input, &weights) in steps.iter().enumerate() {
        for row in 0..ROWS {
            let value = simd.splat_f32s(rows[row][input]);
            for vector in 0..VECTORS {
                sums[row][vector] = simd.mul_add_e_f32s(value, weights[vector], sums[row][vector]);
            }
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_a_plain_product_at_sizes_around_a_tile_and_a_block() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut numbers = |count: usize| -> Vec<f32> { (0..count).map(|_| random.f32() - 0.5).collect() };
        for (rows, inputs, outputs) in [(1, 1, 1), (6, 8, 16), (7, 5, 17), (13, 33, 130), (2, 2000, 70)] {
            let [input, weights, bias] = [rows * inputs, outputs * inputs, outputs].map(&mut numbers);
            let check = |output: &[f32]| {
                for (place, found) in output.iter().enumerate() {
                    let pairs =
                        input[place / outputs * inputs..][..inputs].iter().zip(&weights[place % outputs * inputs..]);
                    let plain = pairs.map(|(x, weight)| x * weight).sum::<f32>() + bias[place % outputs];
                    assert!((found - plain).abs() < 1e-4, "{rows} × {inputs} × {outputs}");
                }
            };
            let filled = |mut packed: Packed| {
                weights.chunks(inputs).enumerate().for_each(|(output, weights)| packed.set_output(output, weights));
                packed.set_bias(&bias);
                packed
            };
            for arch in [Arch::new(), Arch::Scalar] {
                let mut output = vec![f32::NAN; rows * outputs];
                filled(Packed::for_processor(arch, inputs, outputs)).apply(&input, &mut output);
                check(&output);
            }

            // The wider tile of processors with 32 registers, whichever this one is.
            let weights = &filled(Packed { panel: 4, ..Packed::zeros(inputs, outputs + 3) });
            let weights = &Packed { outputs, lines: weights.lines.clone(), ..*weights };
            let output = &mut vec![f32::NAN; rows * outputs];
            Product { weights, rows, input: &input, input_stride: inputs, output, output_stride: outputs }
                .run::<_, 4>(pulp::Scalar);
            check(output);
        }
    }
}
