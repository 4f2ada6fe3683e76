#include "core/search/subsets.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "core/search/branch.h"
#include "core/search/tree.h"

namespace leastsq::search {
namespace {

// Up to this inflation, the tree's double-doubles keep ten digits.
constexpr double kMaxInflation = 1e20;
// A task may do the work of this many calls of expand_branch(), so that expanding the branches that
// it postpones is a small fraction of the total. The limits keep it between milliseconds and a
// fraction of a second.
constexpr double kTaskExpansions = 40;
constexpr double kMinOperations = 3e6;
constexpr double kMaxOperations = 2e8;
constexpr std::size_t kRoundTasks = 64;

// A bounded piece of the search. It depends on nothing that another thread changes.
class Task {
 public:
  Task(Branch branch, const BestModels& best_models)
      : pending_{std::move(branch)}, best_models_(best_models.copy_thresholds()) {}

  void run(const Candidates& candidates, const Projection& start) {
    const std::vector<Terms> dependents = candidates.list_dependents();
    const auto expansion_cost =
        static_cast<double>(start.count_residual_rows() * start.columns() * start.columns());
    budget_ = std::clamp(kTaskExpansions * expansion_cost, kMinOperations, kMaxOperations);
    for (; !pending_.empty() && budget_ > 0; budget_ -= expansion_cost) {
      Branch branch = std::move(pending_.back());
      pending_.pop_back();
      if (const std::optional<std::size_t> term = expand_branch(candidates, start, branch)) {
        postpone(branch, *term, dependents[*term], Status::kOut);
        postpone(branch, *term, candidates.margins[*term], Status::kIn);
      }
    }
  }

  const BestModels& best_models() const { return best_models_; }
  const std::vector<Branch>& pending() const { return pending_; }

 private:
  // Solves a branch's smallest and largest models by Householder steps, which is slow but stable.
  // SearchTree continues if the branch is well enough conditioned; otherwise this returns the term
  // to branch on first.
  std::optional<std::size_t> expand_branch(const Candidates& candidates, const Projection& start,
                                           Branch& branch) {
    const Terms in = branch.get_terms(Status::kIn);
    const Terms free = branch.get_terms(Status::kFree);
    Projection smallest = start;
    for (const std::size_t term : in) smallest.add(term);
    smallest = smallest.select_terms(free);
    Projection largest = smallest;
    for (const std::size_t term : free) largest.add(term);

    Sizes& sizes = branch.sizes;
    sizes = best_models_.insert_extremes(branch.status, sizes, in.size(), free.size(),
                                         smallest.rss(), largest.rss());
    const auto is_below_threshold = [&](std::size_t term) {
      Projection model = smallest.select_terms({term});
      model.add(term);
      return model.rss() < best_models_.get_rss_threshold(sizes.first);
    };
    if (sizes.empty()) return std::nullopt;
    if (sizes.end == in.size() + 2) {
      const auto term = std::find_if(free.begin(), free.end(), is_below_threshold);
      return term == free.end() ? std::nullopt : std::optional(*term);
    }

    for (std::size_t j = 0; j < largest.columns(); ++j) {
      if (largest.is_aliased(j)) return largest.get_column_term(j);
    }
    Tableaus tableaus(smallest, largest.rss());
    const Inflation worst = find_max_inflation(
        tableaus.smallest.column().hi, tableaus.largest.column().hi, smallest.columns() - 1);
    if (worst.factor > kMaxInflation) return tableaus.term_of[worst.column];
    SearchTree(candidates, best_models_, budget_, pending_)
        .search_branch(branch, std::move(tableaus));
    return std::nullopt;
  }

  void postpone(Branch branch, std::size_t term, const Terms& linked_terms, Status side) {
    branch.status[term] = side;
    for (const std::size_t linked_term : linked_terms) branch.status[linked_term] = side;
    pending_.push_back(std::move(branch));
  }

  std::vector<Branch> pending_;
  BestModels best_models_;
  double budget_ = 0;
};

// For the progress bar. In trials the work grew about as the cube root of the number of models.
double estimate_cost(const Branch& branch) {
  const std::size_t in = branch.get_terms(Status::kIn).size();
  const std::size_t free = branch.get_terms(Status::kFree).size();
  double models = 0, of_size = 1;
  for (std::size_t added = 0; added <= free && in + added < branch.sizes.end; ++added) {
    models += of_size;
    of_size *= static_cast<double>(free - added) / static_cast<double>(added + 1);
  }
  return std::cbrt(models);
}

}  // namespace

// The search goes in rounds. The results of a round's tasks are merged in a fixed order, and their
// postponed branches are redistributed, so the result does not depend on timing.
std::vector<Terms> find_best_subsets(const Candidates& candidates, std::size_t model_count,
                                     std::size_t max_size, const Workers& workers) {
  const Projection start(candidates);
  BestModels best_models(max_size + 1, model_count);
  Branch all{std::vector<Status>(candidates.terms(), Status::kFree), {1, max_size + 1}};
  for (const std::size_t term : candidates.kept) all.status[term] = Status::kIn;

  // Each branch has its fraction of the progress bar.
  std::vector<std::pair<Branch, double>> pending{{all, 1.0}};
  double done = 0;
  const Workers pool{workers.threads, [&](double) { workers.poll(done); }};
  while (!pending.empty()) {
    std::vector<Task> tasks;
    std::vector<double> shares;
    for (; !pending.empty() && tasks.size() < kRoundTasks; pending.pop_back()) {
      tasks.emplace_back(std::move(pending.back().first), best_models);
      shares.push_back(pending.back().second);
    }
    pool.run(tasks.size(), [&](std::size_t, std::size_t i) { tasks[i].run(candidates, start); });
    for (std::size_t i = 0; i < tasks.size(); ++i) {
      best_models.merge(tasks[i].best_models());
      double total = 0;
      for (const Branch& branch : tasks[i].pending()) total += estimate_cost(branch);
      for (const Branch& branch : tasks[i].pending()) {
        pending.emplace_back(branch, shares[i] * estimate_cost(branch) / total);
      }
      if (tasks[i].pending().empty()) done += shares[i];
    }
  }

  std::vector<Terms> models;
  for (const std::vector<BestModels::Model>& of_size : best_models.get_models_by_size()) {
    for (const BestModels::Model& model : of_size) models.push_back(model.terms);
  }
  return models;
}

}  // namespace leastsq::search
