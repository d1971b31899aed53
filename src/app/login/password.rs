//! Argon2 hashes of passwords, in the usual `$argon2id$…` form.

use argon2::password_hash::phc::PasswordHash;
use argon2::{Algorithm, Argon2, Block, Params, Version};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use subtle::ConstantTimeEq;

use crate::app::AppError;

/// glibc keeps freed allocations of up to 32 MiB, which would leave an idle server holding argon2's 19 MiB
/// for each thread that ever checked a password. A larger one goes back to the system, and the part of it
/// that is never touched costs nothing.
const RESERVED_BLOCKS: usize = 33 * 1024;

pub fn hash(password: &str, salt: &str) -> Result<String, AppError> {
    let params = Params::default();
    let costs = format!("m={},t={},p={}", params.m_cost(), params.t_cost(), params.p_cost());
    let argon2 = Argon2::new(Algorithm::Argon2id, Version::V0x13, params);
    let output = derive(&argon2, password, salt.as_bytes()).map_err(AppError::internal)?;
    Ok(format!("$argon2id$v=19${costs}${}${}", STANDARD_NO_PAD.encode(salt), STANDARD_NO_PAD.encode(output)))
}

pub fn verify(password: &str, hash: &str) -> bool {
    let compare = || {
        let parsed = PasswordHash::new(hash).ok()?;
        let algorithm = Algorithm::new(parsed.algorithm.as_str()).ok()?;
        let version = parsed.version.map_or(Ok(Version::default()), Version::try_from).ok()?;
        let argon2 = Argon2::new(algorithm, version, Params::try_from(&parsed).ok()?);
        let output = derive(&argon2, password, parsed.salt.as_ref()?.as_ref()).ok()?;
        Some(output.as_slice().ct_eq(parsed.hash.as_ref()?.as_bytes()).into())
    };
    compare().unwrap_or(false)
}

fn derive(argon2: &Argon2<'_>, password: &str, salt: &[u8]) -> argon2::Result<Vec<u8>> {
    let params = argon2.params();
    let mut memory = Vec::with_capacity(params.block_count().max(RESERVED_BLOCKS));
    memory.resize(params.block_count(), Block::default());
    let mut output = vec![0; params.output_len().unwrap_or(Params::DEFAULT_OUTPUT_LEN)];
    argon2.hash_password_into_with_memory(password.as_bytes(), salt, &mut output, &mut memory)?;
    Ok(output)
}

#[cfg(test)]
mod tests {
    use argon2::password_hash::{PasswordHasher, PasswordVerifier};

    use super::*;

    #[test]
    fn hashes_are_interchangeable_with_the_argon2_crates_own() {
        let ours = hash("sesame", "a salt of some length").unwrap();
        assert!(Argon2::default().verify_password(b"sesame", &PasswordHash::new(&ours).unwrap()).is_ok());

        let other_costs = Argon2::new(Algorithm::Argon2i, Version::V0x13, Params::new(64, 3, 2, Some(24)).unwrap());
        let theirs = other_costs.hash_password(b"sesame").unwrap().to_string();
        assert!(verify("sesame", &theirs));
        assert!(!verify("Sesame", &theirs));
        assert!(!verify("sesame", "not a hash"));
    }
}
