#include "core/search/tree.h"

#include <algorithm>
#include <cmath>

namespace leastsq::search {
namespace {

// Up to this inflation, doubles keep nine digits.
constexpr double kMaxDoubleInflation = 1e7;

}  // namespace

SearchTree::SearchTree(const Candidates& candidates, BestModels& best_models, double& budget,
                       std::vector<Branch>& postponed)
    : margins_(candidates.margins),
      dependents_(candidates.list_dependents()),
      best_models_(best_models),
      budget_(budget),
      postponed_(postponed),
      eliminated_(candidates.terms()),
      scores_(candidates.terms()),
      steps_(candidates.term_of.size() + 1),
      overlaps_(steps_.size()) {}

void SearchTree::search_branch(const Branch& branch, Tableaus tableaus) {
  status_ = branch.status;
  term_of_ = std::move(tableaus.term_of);
  visit({tableaus.smallest.column(), tableaus.largest.column(), term_of_.size() - 1,
         branch.get_terms(Status::kIn).size(), branch.get_terms(Status::kFree).size(),
         branch.sizes});
}

void SearchTree::visit(Node node) {
  Sizes& sizes = node.sizes;
  sizes = best_models_.insert_extremes(status_, sizes, node.in, node.free, *node.smallest.hi,
                                       -*node.largest.hi);
  if (sizes.empty()) return;
  // can_reach_threshold() reads only the high parts, so in double-double it needs a margin.
  double margin = 1;
  if (node.smallest.lo != nullptr) {
    const double factor =
        find_max_inflation(node.smallest.hi, node.largest.hi, node.columns).factor;
    margin += 1e-14 * factor;
    if (factor <= kMaxDoubleInflation) node.smallest.lo = node.largest.lo = nullptr;
  }
  // At most nodes only one or two terms can be added, and enumeration is then faster than a bound.
  while (node.columns == node.free && !sizes.empty() && sizes.first <= node.in + 2 &&
         !can_reach_threshold(node.smallest.hi, node.columns, sizes.first == node.in + 2,
                              margin * best_models_.get_rss_threshold(sizes.first))) {
    ++sizes.first;
  }
  if (sizes.empty()) return;
  score_terms(node);
  sizes = bound_sizes(node);
  if (sizes.empty()) return;
  if (budget_ <= 0) {
    postponed_.push_back({status_, sizes});
    return;
  }
  const std::size_t term = choose_branching_term(node);
  search_child(node, term, Status::kIn);
  search_child(node, term, Status::kOut);
}

// Dropping the columns D raises the RSS by b'C^-1 b, with coefficients b and inverse C taken on D.
// That is at least 2 v'b - v'Cv for any v. Let u_j = b_j / C_jj, t_j = u_j b_j, and r_j be the sum
// over all free k of max(0, u_j C_jk u_k). Then v_j = u_j t_j / r_j shows that the rise is at
// least the sum of t_j^2 / r_j over D, a contribution per column that does not depend on D.
void SearchTree::score_terms(const Node& node) {
  for (std::size_t i = 1; i <= node.columns; ++i) {
    const double* row = node.largest.hi + get_row_start(i);
    const double step = steps_[i] = row[0] / row[i];
    double overlap = 0;
    for (std::size_t j = 1; j < i; ++j) {
      const double product = step * steps_[j] * row[j];
      const double twice_positive = product + std::abs(product);  // std::max() would branch.
      overlap += twice_positive;
      overlaps_[j] += twice_positive;
    }
    overlaps_[i] = overlap;
    scores_[term_of_[i]] = {};
  }
  free_terms_.clear();
  for (std::size_t i = 1; i <= node.columns; ++i) {
    const double* products = node.smallest.hi + get_row_start(i);
    const double loss = steps_[i] * node.largest.hi[get_row_start(i)];
    TermScore& score = scores_[term_of_[i]];
    if (score.columns++ == 0) free_terms_.push_back(term_of_[i]);
    score.gain += products[0] * products[0] / products[i];
    score.loss += loss;
    if (loss > 0) score.min_loss += loss * loss / (loss + overlaps_[i] / 2);
  }
}

// At best a model drops the terms with the smallest `min_loss`.
Sizes SearchTree::bound_sizes(const Node& node) {
  min_losses_.clear();
  for (const std::size_t term : free_terms_) min_losses_.push_back(scores_[term].min_loss);
  std::sort(min_losses_.begin(), min_losses_.end());
  Sizes remaining{0, 0};
  double min_rss = -*node.largest.hi;
  for (std::size_t size = node.in + node.free - 1, k = 0; size >= node.sizes.first; --size, ++k) {
    min_rss += min_losses_[k];
    if (size < node.sizes.end && min_rss < best_models_.get_rss_threshold(size)) {
      remaining = {size, std::max(remaining.end, size + 1)};
    }
  }
  return remaining;
}

// A term with both a large gain and a large loss tightens the bounds on both sides of the split.
// With few terms left to add, those of several columns go first, since can_reach_threshold()
// requires one column per free term.
std::size_t SearchTree::choose_branching_term(const Node& node) const {
  const bool nearly_full = node.sizes.end <= node.in + 4;
  const auto priority = [&](std::size_t term) {
    const TermScore& score = scores_[term];
    return std::make_pair(nearly_full && score.columns > 1, score.loss * score.loss * score.gain);
  };
  return *std::max_element(
      free_terms_.begin(), free_terms_.end(),
      [&](std::size_t left, std::size_t right) { return priority(left) < priority(right); });
}

// Including a term includes its margins, and excluding it excludes its dependents, so every node
// satisfies the hierarchy principle.
void SearchTree::search_child(Node node, std::size_t term, Status side) {
  const Node parent = node;
  const std::size_t first_swap = swaps_.size();
  const auto fix_term = [&](std::size_t fixed_term) {
    if (status_[fixed_term] != Status::kFree) return;
    status_[fixed_term] = side;
    --node.free;
    if (side == Status::kIn) ++node.in;
    for (std::size_t j = node.columns; j > 0; --j) {
      if (term_of_[j] != fixed_term) continue;
      swap_columns(parent, j, node.columns);
      swaps_.emplace_back(j, node.columns--);
    }
  };
  fix_term(term);
  for (const std::size_t other : (side == Status::kIn ? margins_ : dependents_)[term]) {
    fix_term(other);
  }

  DoubleDoubleMatrix& space = eliminated_[node.free];
  if (space.rows < get_row_start(parent.columns))
    space = DoubleDoubleMatrix(get_row_start(parent.columns));
  Target& changed = side == Status::kIn ? node.smallest : node.largest;
  const bool has_low_parts = changed.lo != nullptr;
  for (std::size_t last = parent.columns; last > node.columns; --last) {
    eliminate(changed, last, space.column());
    changed = {space.column().hi, has_low_parts ? space.column().lo : nullptr};
    budget_ -= static_cast<double>(last * last * (has_low_parts ? 3 : 1));
  }
  visit(node);

  for (; swaps_.size() > first_swap; swaps_.pop_back()) {
    const auto [low, high] = swaps_.back();
    status_[term_of_[high]] = Status::kFree;
    swap_columns(parent, low, high);
  }
}

void SearchTree::swap_columns(const Node& node, std::size_t low, std::size_t high) {
  if (low == high) return;
  std::swap(term_of_[low], term_of_[high]);
  swap_symmetric(node.smallest, node.columns, low, high);
  swap_symmetric(node.largest, node.columns, low, high);
}

}  // namespace leastsq::search
