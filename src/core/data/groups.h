// Moments and other passes by group of rows: folds, clusters, or the groups of separate fits.
// `codes` has each design row's group, counted from 1; a row with any other code, such as NA, is in
// no group. Group indices count from 0. Results are the same for any thread count.
#pragma once

#include <functional>
#include <vector>

#include "core/data/accumulator.h"

namespace leastsq {

// A design's rows, sorted by group and otherwise in their order.
class RowGroups {
 public:
  RowGroups(const Design& design, const int* codes, std::size_t group_count);

  std::size_t count_groups() const { return starts_.size() - 1; }
  std::size_t count_rows(std::size_t group) const { return starts_[group + 1] - starts_[group]; }
  // The group's rows of the design, counted from 1: for residuals, and other values by design row.
  const int* get_design_rows(std::size_t group) const { return rows_.data() + starts_[group]; }
  // The group's rows of the columns, as for Design::selection.
  const int* get_selection(std::size_t group) const {
    return (selection_.empty() ? rows_ : selection_).data() + starts_[group];
  }

 private:
  std::vector<std::size_t> starts_;
  std::vector<int> rows_;
  std::vector<int> selection_;  // Empty if the design has no selection.
};

// One worker's view of one group at a time. It allocates nothing after its construction.
class GroupReader {
 public:
  // `scale` is as for Tile. `frequency` is by row of the columns, and counts only in `cases`.
  GroupReader(const Design& source, const std::vector<double>& scale, ColumnView frequency = {});
  GroupReader(const GroupReader&) = delete;
  GroupReader& operator=(const GroupReader&) = delete;

  // Restricts `design` to `row_count` rows of the columns, and sets its `cases`.
  void select(const int* selection, std::size_t row_count);
  // The moments of the selected rows, valid until the next call: in double-double, with the shift
  // 0; or, given `shift`, in doubles about it. A missing or infinite value fails is_finite().
  const Moments& accumulate(const std::vector<double>* shift = nullptr);

  Design design;  // Any pass over a design accepts it.
  Tile tile;      // tile.load(first) reads the selected rows from `first`.

 private:
  ColumnView frequency_;
  Accumulator accumulator_;
  DoubleDoubleMatrix total_;
  Moments moments_;
};

// Calls visit(worker, group, reader) once per group, empty ones too, with the group selected.
// Threads take whole groups, and `worker` is below `workers.threads`. `group_cost` is the
// approximate number of operations of a visit, other than those of accumulate().
using GroupVisitor =
    std::function<void(std::size_t worker, std::size_t group, GroupReader& reader)>;
void for_each_group(const Design& design, const RowGroups& groups, const std::vector<double>& scale,
                    ColumnView frequency, std::size_t group_cost, const Workers& workers,
                    const GroupVisitor& visit);

// Calls visit(group, moments) once per group, on threads, with moments in double-double and the
// shift 0. A missing or infinite value fails is_finite(). For many groups of few columns this is
// several times faster than for_each_group(), since it reads the data in its order.
using MomentsVisitor = std::function<void(std::size_t group, const Moments& moments)>;
void for_each_group_moments(const Design& design, const int* codes, std::size_t group_count,
                            const std::vector<double>& scale, ColumnView frequency,
                            const Workers& workers, const MomentsVisitor& visit);

// Every group's moments, as accumulate_moments() gives them, and like it throws NotFinite. They
// have one scale and one shift, so their `sums` and `cases` add up, even if not `precise`.
std::vector<Moments> accumulate_group_moments(const Design& design, const int* codes,
                                              std::size_t group_count,
                                              const std::vector<double>& scale, bool precise,
                                              ColumnView frequency, const Workers& workers);

}  // namespace leastsq
