//! The .firth file, with its checksums made right so that damage reaches what lies behind them.
#![no_main]

use firth::formats::Format;

fn seal(file: &mut [u8]) -> Option<()> {
    let sections = u32::from_le_bytes(*file.get(12..)?.first_chunk()?) as usize;
    for entry in (1..=sections).map(|number| 64 * number) {
        let field = |at: usize| Some(u64::from_le_bytes(*file.get(entry + at..)?.first_chunk()?) as usize);
        let checksum = crc32fast::hash(file.get(field(32)?..)?.get(..field(40)?)?);
        file.get_mut(entry + 48..entry + 52)?.copy_from_slice(&checksum.to_le_bytes());
    }
    let checksum = crc32fast::hash(file.get(64..64 + 64 * sections)?);
    file[16..20].copy_from_slice(&checksum.to_le_bytes());
    Some(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut file = bytes.to_vec();
    seal(&mut file);
    firth_fuzz::read(&file, Some(Format::Native));
});
