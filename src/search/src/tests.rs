//! Holds every search to an enumeration of all paths.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::*;

/// `self.0[from][to]`, of which only the part above the diagonal is used.
#[derive(Debug)]
struct Matrix(Vec<Vec<f64>>);

impl Graph for Matrix {
    fn node_count(&self) -> usize {
        self.0.len()
    }

    fn arcs_from(&self, node: usize, mut visit: impl FnMut(usize, f64)) {
        (node + 1..self.0.len()).for_each(|to| visit(to, self.0[node][to]));
    }
}

/// Small whole scores, so that sums are exact and ties are common.
fn graphs() -> impl Strategy<Value = Matrix> {
    let score = || prop_oneof![1 => Just(f64::NEG_INFINITY), 3 => (-3..4).prop_map(f64::from)];
    (1..8_usize)
        .prop_flat_map(move |n| prop::collection::vec(prop::collection::vec(score(), n), n))
        .prop_map(Matrix)
}

fn all_paths(graph: &Matrix) -> Vec<Path> {
    let (mut partial, mut whole) = (vec![Path { nodes: vec![0], score: 0.0 }], Vec::new());
    while let Some(path) = partial.pop() {
        let last = path.nodes[path.nodes.len() - 1];
        graph.arcs_from(last, |to, score| {
            partial
                .push(Path { nodes: [&path.nodes[..], &[to]].concat(), score: path.score + score });
        });
        if last == graph.node_count() - 1 && path.score.is_finite() {
            whole.push(path);
        }
    }
    whole
}

fn completions(graph: &Matrix) -> Completions {
    let mut table = Completions::default();
    table.sweep(graph).unwrap();
    table
}

fn assert_best(graph: &Matrix, found: Option<Path>) {
    let paths = all_paths(graph);
    let best = paths.iter().map(|path| path.score).reduce(f64::max);
    assert_eq!(found.as_ref().map(|path| path.score), best);
    assert!(found.is_none_or(|path| paths.contains(&path)));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn both_sweeps_find_the_best_path(graph in graphs()) {
        let mut forward = Predecessors::default();
        forward.sweep(&graph).unwrap();
        assert_best(&graph, forward.best_path());

        let backward = completions(&graph);
        let path = Path { nodes: backward.path_from(0).collect(), score: backward.score(0) };
        assert_best(&graph, path.score.is_finite().then_some(path));
    }

    #[test]
    fn a_consistent_estimate_reopens_nothing(graph in graphs()) {
        let goal = graph.node_count() - 1;
        let search = astar(&graph, |node| 3.0 * (goal - node) as f64).unwrap();
        prop_assert_eq!(search.stats.reopened, 0);
        assert_best(&graph, search.path);
    }

    #[test]
    fn an_inconsistent_estimate_is_still_exact(graph in graphs(), slack in any::<[u8; 8]>()) {
        let (goal, exact) = (graph.node_count() - 1, completions(&graph));
        let loose = |node| exact.score(node) + f64::from(slack[node] % 9);
        let search = astar(&graph, |node| if node == goal { 0.0 } else { loose(node) }).unwrap();
        assert_best(&graph, search.path);
    }

    #[test]
    fn ranked_paths_are_all_paths_best_first(graph in graphs()) {
        let exact = completions(&graph);
        let ranked: Vec<_> =
            RankedPaths::new(&graph, |node| exact.score(node)).map(Result::unwrap).collect();
        let all = all_paths(&graph);
        prop_assert!(ranked.is_sorted_by(|a, b| a.score >= b.score));
        prop_assert_eq!(ranked.len(), all.len());
        prop_assert!(all.iter().all(|path| ranked.contains(path)));
    }
}
