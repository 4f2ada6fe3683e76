// The parts of a best-subsets search: a set of unexplored models, and the best so far.
#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <vector>

#include "core/search/projection.h"

namespace leastsq::search {

enum class Status : unsigned char { kOut, kFree, kIn };

// Model sizes, in terms, from `first` up to but not including `end`.
struct Sizes {
  std::size_t first;
  std::size_t end;

  bool empty() const { return first >= end; }
};

// The models of these sizes that contain all the terms that are in, and any that are free.
struct Branch {
  std::vector<Status> status;
  Sizes sizes;

  Terms get_terms(Status requested) const {
    Terms terms;
    for (std::size_t term = 1; term < status.size(); ++term) {
      if (status[term] == requested) terms.push_back(term);
    }
    return terms;
  }
};

// The best few models of each size. Ties are ordered by insertion.
class BestModels {
 public:
  struct Model {
    double rss;
    Terms terms;
  };

  BestModels(std::size_t sizes, std::size_t model_count)
      : model_count_(model_count),
        models_(sizes),
        rss_thresholds_(sizes, std::numeric_limits<double>::infinity()) {}

  // The RSS that a model must be below to be among the best.
  double get_rss_threshold(std::size_t size) const { return rss_thresholds_[size]; }
  const std::vector<std::vector<Model>>& get_models_by_size() const { return models_; }

  // Calls insert_if_better() on a branch's smallest model, of `in` terms, and on its largest, with
  // `free` more. Returns the sizes at which the models between them may still be among the best.
  Sizes insert_extremes(const std::vector<Status>& status, Sizes sizes, std::size_t in,
                        std::size_t free, double smallest_rss, double largest_rss) {
    if (sizes.first <= in && in < sizes.end)
      insert_if_better(status, Status::kIn, in, smallest_rss);
    sizes.first = std::max(sizes.first, in + 1);
    if (sizes.first <= in + free && in + free < sizes.end) {
      insert_if_better(status, Status::kFree, in + free, largest_rss);
    }
    sizes.end = std::min(sizes.end, in + free);
    while (!sizes.empty() && largest_rss >= get_rss_threshold(sizes.end - 1)) --sizes.end;
    return sizes;
  }

  // A copy with the same thresholds and no models.
  BestModels copy_thresholds() const {
    BestModels result(rss_thresholds_.size(), model_count_);
    result.rss_thresholds_ = rss_thresholds_;
    return result;
  }

  void merge(const BestModels& other) {
    for (std::size_t size = 0; size < models_.size(); ++size) {
      for (const Model& model : other.models_[size]) insert(size, model);
    }
  }

 private:
  void insert_if_better(const std::vector<Status>& status, Status min_status, std::size_t size,
                        double rss) {
    if (rss >= get_rss_threshold(size)) return;
    Model model{rss, {}};
    for (std::size_t term = 1; term < status.size(); ++term) {
      if (status[term] >= min_status) model.terms.push_back(term);
    }
    insert(size, model);
  }

  void insert(std::size_t size, const Model& model) {
    std::vector<Model>& models = models_[size];
    const auto better = [](const Model& left, const Model& right) { return left.rss < right.rss; };
    models.insert(std::upper_bound(models.begin(), models.end(), model, better), model);
    if (models.size() > model_count_) models.pop_back();
    if (models.size() == model_count_) rss_thresholds_[size] = models.back().rss;
  }

  std::size_t model_count_;
  std::vector<std::vector<Model>> models_;
  std::vector<double> rss_thresholds_;
};

}  // namespace leastsq::search
