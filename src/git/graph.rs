//! Holds the recent part of history in memory, for many questions about ancestry.
//!
//! libgit2 reads the commits anew for each question. The graph reads each commit once, and only as
//! far back in time as it is asked to. A commit with a wrong date can hide its ancestors from it, so
//! what it finds is certain, and what it does not find is merely unlikely.

use std::collections::{BinaryHeap, HashMap};

use super::{CommitId, ObjectId, Repo};

#[derive(Default)]
pub struct Graph {
    /// Maps each commit to its position in `nodes`.
    positions: HashMap<CommitId, usize>,
    nodes: Vec<Node>,
    /// The commits whose parents are not linked yet, as their date, position and parents.
    frontier: BinaryHeap<(i64, usize, Vec<CommitId>)>,
}

#[derive(Default)]
struct Node {
    parents: Vec<usize>,
    children: Vec<usize>,
}

/// One commit with its ancestors and descendants, as far as the graph knows them.
pub struct Lineal<'g> {
    graph: &'g Graph,
    is_marked: Vec<bool>,
}

impl Graph {
    /// Adds these commits, and their ancestors back to the date `since`.
    pub fn load(&mut self, repo: &Repo, tips: impl IntoIterator<Item = CommitId>, since: i64) {
        for tip in tips {
            self.position(repo, tip);
        }
        while self.frontier.peek().is_some_and(|next| next.0 >= since)
            && let Some((_, child, parents)) = self.frontier.pop()
        {
            for parent in parents {
                let parent = self.position(repo, parent);
                if let Ok([above, below]) = self.nodes.get_disjoint_mut([child, parent]) {
                    above.parents.push(parent);
                    below.children.push(child);
                }
            }
        }
    }

    /// Finds the commits that this one descends from, and those that descend from it.
    pub fn lineal(&self, commit: CommitId) -> Lineal<'_> {
        let mut is_marked = vec![false; self.nodes.len()];
        for is_upward in [false, true] {
            let mut waiting = Vec::from_iter(self.positions.get(&commit).copied());
            while let Some(node) = waiting.pop().and_then(|at| self.nodes.get(at)) {
                let next = if is_upward {
                    &node.children
                } else {
                    &node.parents
                };
                for &at in next {
                    if let Some(mark) = is_marked.get_mut(at).filter(|mark| !**mark) {
                        *mark = true;
                        waiting.push(at);
                    }
                }
            }
        }
        if let Some(mark) = (self.positions.get(&commit)).and_then(|at| is_marked.get_mut(*at)) {
            *mark = true;
        }
        Lineal {
            graph: self,
            is_marked,
        }
    }

    /// Returns the commit's position, and reads it if it is new. A missing commit has no parents.
    fn position(&mut self, repo: &Repo, id: CommitId) -> usize {
        *self.positions.entry(id).or_insert_with(|| {
            let position = self.nodes.len();
            self.nodes.push(Node::default());
            if let Ok(commit) = repo.raw.find_commit(id.0) {
                let parents = commit.parent_ids().map(ObjectId).collect();
                self.frontier
                    .push((commit.time().seconds(), position, parents));
            }
            position
        })
    }
}

impl Lineal<'_> {
    pub fn contains(&self, commit: CommitId) -> bool {
        let position = self.graph.positions.get(&commit);
        position.and_then(|at| self.is_marked.get(*at)) == Some(&true)
    }
}
