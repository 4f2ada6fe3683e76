// The levels of absorbed factors on a set of rows: which are used, and how they are connected.
#pragma once

#include <vector>

#include "core/data/design.h"
#include "core/numeric/workers.h"

namespace leastsq {

// The design's rows, as indices into its columns.
template <class Visit>
void for_each_selected_row(const Design& design, Visit visit) {
  if (design.selection == nullptr) {
    for (std::size_t row = 0; row < design.rows; ++row) visit(row);
  } else {
    for (std::size_t i = 0; i < design.rows; ++i) visit(design.selection[i] - std::size_t{1});
  }
}

// These functions read the rows and `effects` of a design, whose rows all have positive weight.

struct UsedLevels {
  // Rows that are the only case of some level, once earlier such rows are removed; from 1.
  std::vector<int> singletons;
  // By factor and code: a row that has it, from 1; or 0 if only singletons have it.
  std::vector<std::vector<int>> representative_rows;
};

// `frequency` is by row of the columns, or null. A row of frequency 2 or more is no singleton.
UsedLevels find_used_levels(const Design& design, const double* frequency, const Workers& workers);

// The connected components of the bipartite graph of two factors, whose edges are the rows. They
// are numbered from 1 in the order of the levels of `b`.
struct Components {
  std::vector<int> of_b;
  int count = 0;
};
Components find_components(const Design& design, std::size_t a, std::size_t b);

// Whether all the rows of each level of `factor` have the same value of `groups`, which is positive
// and by row of the design.
bool is_nested(const Design& design, std::size_t factor, const int* groups);

}  // namespace leastsq
