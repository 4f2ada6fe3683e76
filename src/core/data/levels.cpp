#include "core/data/levels.h"

#include <algorithm>
#include <numeric>

namespace leastsq {
namespace {

// The exclusive or of a level's rows is the row itself once only one is left.
struct LevelRows {
  int count = 0;
  int combined_rows = 0;
};

std::size_t get_selected_row(const Design& design, std::size_t index) {
  return design.selection != nullptr ? design.selection[index] - 1 : index;
}

}  // namespace

UsedLevels find_used_levels(const Design& design, const double* frequency, const Workers& workers) {
  const Effects& effects = design.effects;
  const std::size_t factor_count = effects.codes.size();
  UsedLevels result{{}, std::vector<std::vector<int>>(factor_count)};
  std::vector<std::vector<LevelRows>> levels(factor_count);
  workers.run(factor_count, [&](std::size_t, std::size_t f) {
    levels[f].resize(effects.count_levels(f));
    result.representative_rows[f].resize(effects.count_levels(f));
    LevelRows* level = levels[f].data();
    int* representative = result.representative_rows[f].data();
    const int* codes = effects.codes[f];
    for_each_selected_row(design, [=](std::size_t row) {
      const int code = codes[row] - 1;
      if (level[code].count++ == 0) representative[code] = static_cast<int>(row) + 1;
      level[code].combined_rows ^= static_cast<int>(row);
    });
  });
  std::vector<const LevelRows*> pending;
  for (const std::vector<LevelRows>& factor : levels) {
    for (const LevelRows& level : factor) {
      if (level.count == 1) pending.push_back(&level);
    }
  }
  while (!pending.empty()) {
    const auto [count, row] = *pending.back();
    pending.pop_back();
    if (count != 1 || (frequency != nullptr && frequency[row] > 1)) continue;
    result.singletons.push_back(row + 1);
    for (std::size_t f = 0; f < factor_count; ++f) {
      const int code = effects.codes[f][row] - 1;
      LevelRows& level = levels[f][code];
      level.combined_rows ^= row;
      if (--level.count == 1) pending.push_back(&level);
      if (level.count == 0) result.representative_rows[f][code] = 0;
    }
  }
  std::sort(result.singletons.begin(), result.singletons.end());
  return result;
}

// A union-find on the levels of `b`, which each level of `a` joins through its first row.
Components find_components(const Design& design, std::size_t a, std::size_t b) {
  const Effects& effects = design.effects;
  std::vector<int> parent(effects.count_levels(b));
  std::iota(parent.begin(), parent.end(), 0);
  const auto find_root = [&](int level) {
    while (parent[level] != level) level = parent[level] = parent[parent[level]];
    return level;
  };
  std::vector<int> first_codes(effects.count_levels(a));
  std::size_t set_count = parent.size();
  for (std::size_t i = 0; i < design.rows && set_count > 1; ++i) {
    const std::size_t row = get_selected_row(design, i);
    const int code = effects.codes[b][row];
    int& first_code = first_codes[effects.codes[a][row] - 1];
    if (first_code == 0) first_code = code;
    if (first_code == code) continue;
    const int left = find_root(first_code - 1);
    const int right = find_root(code - 1);
    parent[std::max(left, right)] = std::min(left, right);
    set_count -= left != right ? 1 : 0;
  }
  Components result{std::vector<int>(parent.size()), 0};
  for (std::size_t level = 0; level < parent.size(); ++level) {
    const std::size_t root = find_root(static_cast<int>(level));
    result.of_b[level] = root == level ? ++result.count : result.of_b[root];
  }
  return result;
}

bool is_nested(const Design& design, std::size_t factor, const int* groups) {
  std::vector<int> first_groups(design.effects.count_levels(factor));
  for (std::size_t i = 0; i < design.rows; ++i) {
    int& first_group = first_groups[design.effects.codes[factor][get_selected_row(design, i)] - 1];
    if (first_group != 0 && first_group != groups[i]) return false;
    first_group = groups[i];
  }
  return true;
}

}  // namespace leastsq
