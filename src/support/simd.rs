//! Which vector instructions to use. The choice is made at run time, and changes no result.

use std::sync::LazyLock;

use fearless_simd::{Level, prelude::*};

use super::names;

/// Runs `$work` with the instructions of a level. Unlike the macro of `fearless_simd`, it compiles the work only
/// for the paths that [`level`] can choose.
#[cfg(target_arch = "x86_64")]
macro_rules! dispatch {
    ($level:expr, $simd:ident => $work:expr) => {{
        use fearless_simd::{Level, Simd};
        match $level {
            Level::Avx512($simd) => Simd::vectorize(
                $simd,
                #[inline(always)]
                || $work,
            ),
            Level::Avx2($simd) => Simd::vectorize(
                $simd,
                #[inline(always)]
                || $work,
            ),
            other => {
                let $simd = other.as_sse2().expect("every x86-64 processor has SSE2");
                Simd::vectorize(
                    $simd,
                    #[inline(always)]
                    || $work,
                )
            }
        }
    }};
}
#[cfg(target_arch = "x86_64")]
pub(crate) use dispatch;
#[cfg(not(target_arch = "x86_64"))]
pub(crate) use fearless_simd::dispatch;

const VARIABLE: &str = "NQBENCH_SIMD";

static CHOICE: LazyLock<Result<(&str, Level), String>> = LazyLock::new(|| {
    let available = available();
    let Some(wanted) = std::env::var_os(VARIABLE).filter(|wanted| !wanted.is_empty()) else {
        return Ok(available[0]);
    };
    let wanted = wanted.to_string_lossy();
    available.iter().copied().find(|(name, _)| names::same(name, &wanted)).ok_or_else(|| {
        let names = names::listed(available.iter().map(|(name, _)| name));
        format!("{VARIABLE} is `{wanted}`, which this processor does not have; it has {names}")
    })
});

/// The paths that this processor can take, the fastest first.
fn available() -> Vec<(&'static str, Level)> {
    let mut paths = Vec::with_capacity(3);
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        paths.extend(Level::new().as_avx512().map(|token| ("avx512", Level::Avx512(token))));
        paths.extend(Level::new().as_avx2().map(|token| ("avx2", Level::Avx2(token))));
    }
    paths.push(("baseline", Level::baseline()));
    paths
}

/// The chosen path's name, or what is wrong with the variable that forces one.
pub fn name() -> Result<&'static str, String> {
    CHOICE.clone().map(|(name, _)| name)
}

pub fn level() -> Level {
    CHOICE.as_ref().map_or(Level::baseline(), |(_, level)| *level)
}

/// Whether a vector holds at least eight 32-bit lanes.
pub fn has_wide_vectors(level: Level) -> bool {
    fn lanes<S: Simd>(_: S) -> usize {
        S::u32s::LEN
    }
    dispatch!(level, simd => lanes(simd)) >= 8
}
