// Branch and bound over free terms that are not aliased, at O(columns^2) a node.
//
// A node has two tableaus. One describes its smallest model and the other its largest. Putting a
// term in eliminates its columns from the first and merely leaves them off the second; putting it
// out does the reverse. They are in double-double until the node is well conditioned.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "core/search/branch.h"
#include "core/search/tableau.h"

namespace leastsq::search {

class SearchTree {
 public:
  // Models go to `best_models`. Once `budget` is spent, unexplored branches go to `postponed`.
  SearchTree(const Candidates& candidates, BestModels& best_models, double& budget,
             std::vector<Branch>& postponed);

  void search_branch(const Branch& branch, Tableaus tableaus);

 private:
  struct Node {
    Target smallest;
    Target largest;
    std::size_t columns;  // Free ones, which come first in the tableaus.
    std::size_t in;
    std::size_t free;
    Sizes sizes;
  };
  struct TermScore {
    double gain = 0;      // Of adding it to the smallest model, roughly.
    double loss = 0;      // Of dropping it from the largest, roughly.
    double min_loss = 0;  // Its contribution to a lower bound on the loss from any set of terms.
    std::size_t columns = 0;
  };

  void visit(Node node);
  void score_terms(const Node& node);
  Sizes bound_sizes(const Node& node);
  std::size_t choose_branching_term(const Node& node) const;
  void search_child(Node node, std::size_t term, Status side);
  void swap_columns(const Node& node, std::size_t low, std::size_t high);

  const std::vector<Terms>& margins_;
  const std::vector<Terms> dependents_;
  BestModels& best_models_;
  double& budget_;
  std::vector<Branch>& postponed_;

  std::vector<Status> status_;
  Terms term_of_;
  // Space that is used again at every node.
  std::vector<DoubleDoubleMatrix> eliminated_;  // By number of free terms.
  std::vector<std::pair<std::size_t, std::size_t>> swaps_;
  std::vector<TermScore> scores_;
  Terms free_terms_;
  std::vector<double> steps_, overlaps_, min_losses_;
};

}  // namespace leastsq::search
