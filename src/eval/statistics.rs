//! Two systems' paired results go in, and the two-tailed significance tests of Gritta et al., section 5.4, come out.

use serde::Serialize;
use statrs::function::beta::beta_reg;
use statrs::function::erf::erfc;

/// That a standard normal variable is further from zero than `z`.
fn normal_tails(z: f64) -> f64 {
    erfc(z.abs() / std::f64::consts::SQRT_2)
}

/// The items that each system got right, and whether the two differ.
#[derive(Debug, Serialize)]
pub struct McNemar {
    pub both: usize,
    pub only_a: usize,
    pub only_b: usize,
    pub neither: usize,
    /// With Edwards's continuity correction.
    pub chi2: f64,
    pub p: f64,
    /// By the binomial distribution, which holds for small counts too.
    pub p_exact: f64,
}

impl McNemar {
    /// Under this many, the paper warns, chi-squared is a poor approximation.
    pub const LEAST_COUNT: usize = 25;

    pub fn test(is_right: impl IntoIterator<Item = (bool, bool)>) -> McNemar {
        let mut counts = [[0_usize; 2]; 2];
        is_right.into_iter().for_each(|(a, b)| counts[usize::from(a)][usize::from(b)] += 1);
        let [[neither, only_b], [only_a, both]] = counts;
        let chi2 = (only_a.abs_diff(only_b).saturating_sub(1) as f64).powi(2) / (only_a + only_b).max(1) as f64;
        let (fewer, more) = (only_a.min(only_b) as f64, only_a.max(only_b) as f64);
        let p_exact = if only_a == only_b { 1.0 } else { (2.0 * beta_reg(more, fewer + 1.0, 0.5)).min(1.0) };
        McNemar { both, only_a, only_b, neither, chi2, p: normal_tails(chi2.sqrt()), p_exact }
    }

    pub fn has_small_counts(&self) -> bool {
        self.only_a.min(self.only_b) < McNemar::LEAST_COUNT
    }
}

/// The signed-rank test by the normal approximation. Equal pairs are left out, and tied differences share a rank.
#[derive(Debug, Serialize)]
pub struct Wilcoxon {
    pub pairs: usize,
    pub a_smaller: usize,
    pub b_smaller: usize,
    /// The lesser sum of ranks.
    pub w: f64,
    /// Negative where A's are the smaller. Absent, like `p`, if no pair differs.
    pub z: Option<f64>,
    pub p: Option<f64>,
}

impl Wilcoxon {
    pub fn test(pairs: &[(f64, f64)]) -> Wilcoxon {
        let mut differences: Vec<f64> = pairs.iter().map(|(a, b)| a - b).filter(|&each| each != 0.0).collect();
        differences.sort_by(|x, y| x.abs().total_cmp(&y.abs()));
        let (mut n, mut positive_ranks, mut ties) = (0.0, 0.0, 0.0);
        for tied in differences.chunk_by(|x, y| x.abs() == y.abs()) {
            let count = tied.len() as f64;
            positive_ranks += (n + (count + 1.0) / 2.0) * tied.iter().filter(|&&each| each > 0.0).count() as f64;
            ties += count.powi(3) - count;
            n += count;
        }
        let all_ranks = n * (n + 1.0) / 2.0;
        let variance = all_ranks * (2.0 * n + 1.0) / 12.0 - ties / 48.0;
        let z = (n > 0.0).then(|| (positive_ranks - all_ranks / 2.0) / variance.sqrt());
        let a_smaller = differences.iter().filter(|&&each| each < 0.0).count();
        let (b_smaller, w) = (differences.len() - a_smaller, positive_ranks.min(all_ranks - positive_ranks));
        Wilcoxon { pairs: pairs.len(), a_smaller, b_smaller, w, z, p: z.map(normal_tails) }
    }
}

#[derive(Debug, Serialize)]
pub struct PairedT {
    pub a: Vec<f64>,
    pub b: Vec<f64>,
    /// Positive where A's are the greater. Absent, like `p`, unless the differences vary.
    pub t: Option<f64>,
    pub p: Option<f64>,
}

impl PairedT {
    pub fn test(pairs: &[(f64, f64)]) -> PairedT {
        let (n, freedom) = (pairs.len() as f64, pairs.len() as f64 - 1.0);
        let mean = pairs.iter().map(|(a, b)| a - b).sum::<f64>() / n;
        let deviation = (pairs.iter().map(|(a, b)| (a - b - mean).powi(2)).sum::<f64>() / freedom).sqrt();
        // Equal differences can vary by rounding alone.
        let t = (pairs.len() > 1 && deviation > 1e-12 * mean.abs()).then(|| mean / deviation * n.sqrt());
        let (a, b) = pairs.iter().copied().unzip();
        PairedT { a, b, t, p: t.map(|t| beta_reg(freedom / 2.0, 0.5, freedom / (freedom + t * t))) }
    }
}

/// The expected values are SciPy 1.17's.
#[cfg(test)]
mod tests {
    use std::iter::{repeat_n, zip};

    use super::*;

    #[track_caller]
    fn assert_close(found: f64, expected: f64) {
        assert!((found - expected).abs() <= 1e-7 * expected.abs(), "{found} is not {expected}");
    }

    fn pairs(a: &[f64], b: &[f64]) -> Vec<(f64, f64)> {
        zip(a.iter().copied(), b.iter().copied()).collect()
    }

    /// `chi2.sf(statistic, 1)` and `binomtest(only_a, only_a + only_b)`
    #[test]
    fn mcnemar_agrees_with_scipy() {
        for (only_a, only_b, chi2, p, p_exact) in [
            (59, 121, 20.67222222222222, 5.450094825427117e-06, 4.4344492637551645e-06),
            (3, 12, 4.266666666666667, 0.03886710381241731, 0.03515625),
            (700, 520, 26.26311475409836, 2.979247432132384e-07, 2.8414915020603113e-07),
            (30, 30, 0.0, 1.0, 1.0),
            (0, 1, 0.0, 1.0, 1.0),
            (0, 0, 0.0, 1.0, 1.0),
        ] {
            let disagreements = repeat_n((true, false), only_a).chain(repeat_n((false, true), only_b));
            let test = McNemar::test(disagreements.chain([(true, true), (true, true), (false, false)]));
            assert_eq!([test.both, test.only_a, test.only_b, test.neither], [2, only_a, only_b, 1]);
            zip([test.chi2, test.p, test.p_exact], [chi2, p, p_exact]).for_each(|(x, y)| assert_close(x, y));
        }
    }

    /// `wilcoxon(a, b, zero_method="wilcox", correction=False, method="approx")`, whose z is never positive.
    #[test]
    fn wilcoxon_agrees_with_scipy_on_ties_and_zeros() {
        let a = [0., 0., 12.5, 300., 4000., 7., 7., 161., 2., 0., 950., 33., 8., 8., 15000., 1., 0., 64.];
        let b = [0., 5., 2.5, 100., 4000., 12., 2., 20., 12., 0., 20., 3., 9., 7., 300., 0., 250., 4.];
        for (pairs, w, z, p) in [
            (pairs(&a, &b), 32.5, 1.5647368650671076, 0.11764462072994818),
            (pairs(&b, &a), 32.5, -1.5647368650671076, 0.11764462072994818),
            (pairs(&[1., 2., 3., 4., 5., 6.], &[0.; 6]), 0.0, 2.2013981571160284, 0.027707849358079864),
            (pairs(&[5.; 9], &[3., 3., 3., 3., 3., 3., 7., 7., 7.]), 15.0, 1.0, 0.31731050786291415),
        ] {
            let test = Wilcoxon::test(&pairs);
            zip([test.w, test.z.unwrap(), test.p.unwrap()], [w, z, p]).for_each(|(x, y)| assert_close(x, y));
        }
        assert_eq!(Wilcoxon::test(&pairs(&a, &a)).p, None);
    }

    /// `ttest_rel(a, b)`
    #[test]
    fn paired_t_agrees_with_scipy() {
        let (f1_a, f1_b) = ([88.1, 90.2, 85.5, 87., 91.3], [86., 90.2, 84.1, 88., 87.7]);
        let (pi, e) = ([3., 1., 4., 1., 5., 9., 2., 6., 5., 3.], [2., 7., 1., 8., 2., 8., 1., 8., 2., 8.]);
        for (pairs, t, p) in [
            (pairs(&f1_a, &f1_b), 1.5197846885956035, 0.20319504900623572),
            (pairs(&[1., 2.], &[3., 7.]), -2.3333333333333335, 0.2577621168183132),
            (pairs(&pi, &e), -0.6469966392206306, 0.5337858366853893),
            (pairs(&[10., 11., 12.5], &[1., 2.1, 3.4]), 155.8845726811995, 4.1149723285530795e-05),
        ] {
            let test = PairedT::test(&pairs);
            zip([test.t.unwrap(), test.p.unwrap()], [t, p]).for_each(|(x, y)| assert_close(x, y));
        }
        for undefined in [pairs(&pi, &pi), pairs(&[0.3, 0.4], &[0.2, 0.3]), pairs(&[1.], &[2.]), Vec::new()] {
            assert_eq!(PairedT::test(&undefined).p, None);
        }
    }
}
