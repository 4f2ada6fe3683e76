#include "core/search/stepwise.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <set>

namespace leastsq::search {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kTiny = std::numeric_limits<double>::min();
// Improvements this close differ by rounding, and the order of the formula decides between them.
constexpr double kTieTolerance = 1e-10;

// What a term adds to a model without it, and the model with it.
struct Trial {
  std::size_t term;
  double df;
  double sum_sq;
  double rss;
  double residual_df;

  double statistic() const { return sum_sq / df / (rss / residual_df); }
};

class Stepper {
 public:
  Stepper(const Candidates& candidates, const StepRule& rule)
      : margins_(candidates.margins),
        dependents_(candidates.list_dependents()),
        kept_(candidates.kept),
        rule_(rule),
        start_(candidates),
        included_(candidates.terms(), !rule.may_add) {
    for (const std::size_t term : kept_) included_[term] = true;
    if (rule.criterion == Criterion::kCp) {
      Projection full = start_;
      for (std::size_t term = 1; term < included_.size(); ++term) full.add(term);
      full_variance_ =
          full.rss() / (rule.observations - rule.absorbed_df - static_cast<double>(full.rank()));
    }
  }

  std::optional<Step> step() {
    visited_.insert(included_);
    std::optional<Trial> best;
    double best_improvement = 0;
    for (const Trial& trial : list_trials()) {
      const bool adding = !included_[trial.term];
      // By p-values, all removals precede any addition.
      if (rule_.criterion == Criterion::kPValue && adding && best && included_[best->term]) break;
      const double improvement = adding ? compute_improvement(trial, rule_.enter)
                                        : -compute_improvement(trial, rule_.remove);
      if (improvement > best_improvement * (1 + kTieTolerance)) {
        best = trial;
        best_improvement = improvement;
      }
    }
    if (!best) return std::nullopt;
    included_[best->term].flip();
    Terms model;
    for (std::size_t term = 1; term < included_.size(); ++term) {
      if (included_[term]) model.push_back(term);
    }
    return Step{best->term,        included_[best->term],        best->df,
                best->statistic(), std::exp(log_p_value(*best)), model};
  }

 private:
  // The moves that are allowed: removals from the last term down, then additions.
  std::vector<Trial> list_trials() const {
    Terms fixed, removable, addable;
    for (std::size_t term = 1; term < included_.size(); ++term) {
      if (may_move(term)) {
        (included_[term] ? removable : addable).push_back(term);
      } else if (included_[term]) {
        fixed.push_back(term);
      }
    }
    std::vector<Trial> result;
    Projection model = start_;
    for (const std::size_t term : fixed) model.add(term);
    leave_each_out(model, removable, result);
    if (addable.empty()) return result;
    for (const std::size_t term : removable) model.add(term);
    for (const std::size_t term : addable) result.push_back(try_term(model, term));
    return result;
  }

  bool may_move(std::size_t term) const {
    const auto is_included = [&](std::size_t other) { return included_[other]; };
    std::vector<bool> next = included_;
    next[term].flip();
    if (visited_.count(next) > 0) return false;
    if (next[term]) {
      return rule_.may_add &&
             std::all_of(margins_[term].begin(), margins_[term].end(), is_included);
    }
    return rule_.may_remove && std::count(kept_.begin(), kept_.end(), term) == 0 &&
           std::none_of(dependents_[term].begin(), dependents_[term].end(), is_included);
  }

  // Tries each term after all the others. Halving costs a few fits in all, not one for each term,
  // and unlike a formula in the inverse of X'X it is valid for aliased terms too.
  void leave_each_out(const Projection& model, const Terms& terms,
                      std::vector<Trial>& result) const {
    if (terms.size() == 1) result.push_back(try_term(model, terms[0]));
    if (terms.size() <= 1) return;
    const auto middle = terms.begin() + static_cast<std::ptrdiff_t>(terms.size() / 2);
    const Terms halves[] = {{terms.begin(), middle}, {middle, terms.end()}};
    for (std::size_t half = 0; half < 2; ++half) {
      Projection with_half = model.select_terms(terms);
      for (const std::size_t term : halves[half]) with_half.add(term);
      leave_each_out(with_half, halves[1 - half], result);
    }
  }

  Trial try_term(const Projection& model, std::size_t term) const {
    Projection larger = model.select_terms({term});
    const Projection::Gain gain = larger.add(term);
    return {term, static_cast<double>(gain.df), gain.sum_sq, larger.rss(),
            rule_.observations - rule_.absorbed_df - static_cast<double>(larger.rank())};
  }

  double log_p_value(const Trial& trial) const {
    return rule_.log_p_value(trial.statistic(), trial.df, trial.residual_df);
  }

  // How much better the model is with the term than without it; negative if it is worse.
  double compute_improvement(const Trial& trial, double level) const {
    if (trial.df == 0 || trial.residual_df <= 0) return -kInfinity;
    // At level 0 every term is worse, and the terms are still ordered by their p-values.
    const bool rejects_all = rule_.criterion == Criterion::kPValue && level == 0;
    if (trial.rss == 0) return trial.sum_sq == 0 ? -kInfinity : rejects_all ? -kTiny : kInfinity;
    if (rejects_all) return -1 / (1 - log_p_value(trial));
    const double log_ratio = std::log1p(trial.sum_sq / trial.rss);
    switch (rule_.criterion) {
      case Criterion::kAdjustedRSquared:
        return log_ratio - std::log1p(trial.df / trial.residual_df);
      case Criterion::kAic:
        return rule_.observations * log_ratio - 2 * trial.df;
      case Criterion::kBic:
        return rule_.observations * log_ratio - std::log(rule_.observations) * trial.df;
      case Criterion::kCp:
        return trial.sum_sq / full_variance_ - 2 * trial.df;
      default:
        // At level 1 every term is better, even one with a p-value of 1.
        return level == 1 ? std::max(-log_p_value(trial), kTiny)
                          : std::log(level) - log_p_value(trial);
    }
  }

  const std::vector<Terms>& margins_;
  const std::vector<Terms> dependents_;
  const Terms& kept_;
  const StepRule& rule_;
  const Projection start_;
  std::vector<bool> included_;
  std::set<std::vector<bool>> visited_;
  double full_variance_ = 0;
};

}  // namespace

std::vector<Step> select_stepwise(const Candidates& candidates, const StepRule& rule,
                                  const Workers& workers) {
  Stepper stepper(candidates, rule);
  std::vector<Step> steps;
  while (const std::optional<Step> step = stepper.step()) {
    steps.push_back(*step);
    const std::size_t expected = std::max(candidates.terms(), steps.size() + 1);
    workers.poll(static_cast<double>(steps.size()) / static_cast<double>(expected));
  }
  return steps;
}

}  // namespace leastsq::search
