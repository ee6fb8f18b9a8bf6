//! Communities in a weighted network, by the Louvain method (Blondel et al. 2008).
//!
//! Nodes wait in a queue, as in Traag et al. 2019, so that only those whose surroundings have changed are looked at
//! again. Each coarser network's communities are refined on the finer one. The time is about linear in the links.

use std::collections::VecDeque;

/// Nodes joined by weighted links. Each link is listed at both its ends, and two nodes may have several.
#[derive(Clone, Debug)]
pub struct Network {
    starts: Vec<usize>,
    links: Vec<(u32, f32)>,
}

impl Network {
    /// A network of `len` nodes, each joined to the nodes that `links_of` gives it, with their weights.
    pub fn new<L: Iterator<Item = (u32, f32)>>(len: usize, links_of: impl Fn(usize) -> L) -> Self {
        let mut starts = vec![0; len + 1];
        for node in 0..len {
            for (other, _) in links_of(node) {
                starts[node] += 1;
                starts[other as usize] += 1;
            }
        }
        for node in 0..len {
            starts[node + 1] += starts[node];
        }
        // Each node's list is filled from its end, which leaves `starts` at the beginnings.
        let mut links = vec![(0, 0.0); starts[len]];
        for node in 0..len {
            for (other, weight) in links_of(node) {
                for (from, to) in [(node, other), (other as usize, node as u32)] {
                    starts[from] -= 1;
                    links[starts[from]] = (to, weight);
                }
            }
        }
        Self { starts, links }
    }

    fn len(&self) -> usize {
        self.starts.len() - 1
    }

    fn links_of(&self, node: usize) -> &[(u32, f32)] {
        &self.links[self.starts[node]..self.starts[node + 1]]
    }

    /// Each community's own network, in which its nodes are numbered in their order here.
    pub fn split(&self, communities: &Communities) -> Vec<Self> {
        let mut sizes = vec![0; communities.count];
        let number = |&community: &u32| {
            sizes[community as usize] += 1;
            sizes[community as usize] - 1
        };
        let numbers: Vec<u32> = communities.of.iter().map(number).collect();
        let mut parts = vec![Self { starts: vec![0], links: Vec::new() }; communities.count];
        for (node, &community) in communities.of.iter().enumerate() {
            let part = &mut parts[community as usize];
            let inside = self.links_of(node).iter().filter(|link| communities.of[link.0 as usize] == community);
            part.links.extend(inside.map(|&(other, weight)| (numbers[other as usize], weight)));
            part.starts.push(part.links.len());
        }
        parts
    }

    /// Communities of high modularity. A `resolution` above 1 gives smaller ones.
    pub fn communities(&self, resolution: f64, random: &mut fastrand::Rng) -> Communities {
        let first = self.move_nodes((0..self.len() as u32).collect(), resolution, random);
        if first.count == self.len() {
            return first;
        }
        let coarse = self.contract(&first).communities(resolution, random);
        self.move_nodes(first.of.iter().map(|&community| coarse.of[community as usize]).collect(), resolution, random)
    }

    /// The share of the weight that lies within communities, less the share that chance would put there.
    pub fn modularity(&self, communities: &Communities) -> f64 {
        let mut totals = vec![0.0; communities.count];
        let mut inside = 0.0;
        for (node, &community) in communities.of.iter().enumerate() {
            for &(other, weight) in self.links_of(node) {
                totals[community as usize] += f64::from(weight);
                inside += if communities.of[other as usize] == community { f64::from(weight) } else { 0.0 };
            }
        }
        let all = totals.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        inside / all - totals.iter().map(|total| (total / all).powi(2)).sum::<f64>()
    }

    /// Moves each node to the neighbouring community that gains the most modularity, until none gains.
    fn move_nodes(&self, mut of: Vec<u32>, resolution: f64, random: &mut fastrand::Rng) -> Communities {
        let degree = |node| self.links_of(node).iter().map(|link| f64::from(link.1)).sum();
        let degrees: Vec<f64> = (0..self.len()).map(degree).collect();
        let chance = resolution / degrees.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        let mut totals = vec![0.0; self.len()];
        for (&community, degree) in of.iter().zip(&degrees) {
            totals[community as usize] += degree;
        }
        let mut order: Vec<usize> = (0..self.len()).collect();
        random.shuffle(&mut order);
        let mut queue = VecDeque::from(order);
        let mut is_queued = vec![true; self.len()];
        let mut pulls = Tally::new(self.len());
        while let Some(node) = queue.pop_front() {
            is_queued[node] = false;
            let home = of[node];
            totals[home as usize] -= degrees[node];
            for &(other, weight) in self.links_of(node).iter().filter(|link| link.0 as usize != node) {
                pulls.add(of[other as usize], weight);
            }
            let gain = |to: u32, pull: f32| f64::from(pull) - chance * degrees[node] * totals[to as usize];
            // The margin keeps rounding from moving a node back and forth for ever.
            let mut best = (home, gain(home, pulls.sums[home as usize]) + 1e-5 * degrees[node]);
            for (community, pull) in pulls.drain() {
                if gain(community, pull) > best.1 {
                    best = (community, gain(community, pull));
                }
            }
            of[node] = best.0;
            totals[best.0 as usize] += degrees[node];
            if best.0 != home {
                for other in self.links_of(node).iter().map(|link| link.0 as usize) {
                    if of[other] != best.0 && !std::mem::replace(&mut is_queued[other], true) {
                        queue.push_back(other);
                    }
                }
            }
        }
        Communities::numbered(of)
    }

    /// The network with a node for each community, whose inner links become a loop.
    fn contract(&self, communities: &Communities) -> Self {
        let mut coarse = Self { starts: vec![0], links: Vec::new() };
        let mut weights = Tally::new(communities.count);
        for members in communities.members() {
            for &(other, weight) in members.iter().flat_map(|&node| self.links_of(node as usize)) {
                weights.add(communities.of[other as usize], weight);
            }
            coarse.links.extend(weights.drain());
            coarse.starts.push(coarse.links.len());
        }
        coarse
    }
}

/// A division of some nodes, with the communities numbered from the largest down.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Communities {
    /// Each node's community.
    pub of: Vec<u32>,
    /// How many there are.
    pub count: usize,
}

impl Communities {
    /// Renumbers communities that are numbered in any way below the number of nodes.
    pub fn numbered(mut of: Vec<u32>) -> Self {
        let mut sizes = vec![0usize; of.len()];
        for &community in &of {
            sizes[community as usize] += 1;
        }
        let mut order: Vec<usize> = (0..of.len()).filter(|&community| sizes[community] > 0).collect();
        order.sort_by_key(|&community| std::cmp::Reverse(sizes[community]));
        let mut numbers = vec![0; of.len()];
        for (number, &community) in (0..).zip(&order) {
            numbers[community] = number;
        }
        for community in &mut of {
            *community = numbers[*community as usize];
        }
        Self { of, count: order.len() }
    }

    /// Each community's nodes, in order.
    pub fn members(&self) -> Vec<Vec<u32>> {
        let mut members = vec![Vec::new(); self.count];
        for (node, &community) in (0..).zip(&self.of) {
            members[community as usize].push(node);
        }
        members
    }
}

/// Sums of positive weights by key, which take no longer to empty than they took to fill.
struct Tally {
    sums: Vec<f32>,
    keys: Vec<u32>,
}

impl Tally {
    fn new(keys: usize) -> Self {
        Self { sums: vec![0.0; keys], keys: Vec::new() }
    }

    fn add(&mut self, key: u32, weight: f32) {
        if self.sums[key as usize] == 0.0 {
            self.keys.push(key);
        }
        self.sums[key as usize] += weight;
    }

    fn drain(&mut self) -> impl Iterator<Item = (u32, f32)> {
        self.keys.drain(..).map(|key| (key, std::mem::take(&mut self.sums[key as usize])))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A ring of cliques of five, each joined to the next by one link.
    fn ring(cliques: u32) -> Network {
        Network::new(5 * cliques as usize, |node| {
            let node = node as u32;
            let next = (node % 5 == 4).then_some((node + 1) % (5 * cliques));
            (node - node % 5..node).chain(next).map(|other| (other, 1.0))
        })
    }

    #[test]
    fn a_ring_of_cliques_has_its_cliques_and_their_known_modularity() {
        let network = ring(10);
        let found = network.communities(1.0, &mut fastrand::Rng::with_seed(1));
        assert!(found.count == 10 && found.of.chunks(5).all(|clique| clique.iter().all(|&of| of == clique[0])));
        // Fortunato and Barthélemy 2007: 1 - 2 / (m(m - 1) + 2) - 1 / n, for n cliques of m.
        assert!((network.modularity(&found) - (1.0 - 2.0 / 22.0 - 0.1)).abs() < 1e-9);
        assert!(network.split(&found).iter().all(|part| (part.len(), part.links.len()) == (5, 20)));
    }

    #[test]
    fn a_higher_resolution_parts_the_cliques_that_modularity_alone_would_pair() {
        let count = |resolution| ring(40).communities(resolution, &mut fastrand::Rng::with_seed(1)).count;
        assert!(count(1.0) < 30);
        assert_eq!(count(2.0), 40);
    }

    #[test]
    fn nodes_with_no_links_stay_apart() {
        for len in [0, 1, 3] {
            let network = Network::new(len, |_| std::iter::empty());
            assert_eq!(network.communities(1.0, &mut fastrand::Rng::with_seed(1)).count, len);
        }
    }
}
