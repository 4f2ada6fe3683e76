// The model columns, defined on views of the caller's columns. It owns no rows. The augmented
// columns are indexed: 0 the constant, then the predictors, last the response.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "core/data/effects.h"

namespace leastsq {

constexpr int kMissingInteger = std::numeric_limits<int>::min();
constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();

// A column of doubles or of integers, or neither.
struct ColumnView {
  const double* real = nullptr;
  const int* integer = nullptr;
  bool empty() const { return real == nullptr && integer == nullptr; }
};

struct Power {
  ColumnView view;
  int exponent = 1;
  // If a function such as log() computed `view`: its arguments, empty where not numeric. They are
  // read only for their storage precision.
  std::vector<ColumnView> arguments{};
  bool is_smooth = false;  // Whether that function is known to have no jumps.
};

// A variable of the formula: numbers, or codes with their contrasts.
struct Variable {
  std::size_t width = 0;                    // Its number of model columns.
  std::vector<std::vector<Power>> numbers;  // Each column, as a product of powers.
  const int* codes = nullptr;
  int first_code = 1;
  // By code: the one column that is 1, counted from 1; 0 for none; or kMissingInteger.
  std::vector<int> indicator;
  // Otherwise a codes-by-width matrix.
  std::vector<double> contrasts;
};

// A factor's multiplier in a column, by code. The last entry, NaN, is for any other code.
struct Lookup {
  const int* codes;
  int first_code;
  std::vector<double> value;
  std::vector<std::uint32_t> cell;  // Empty in a dense column.
};

// A product of powers and lookups. A dense column is one augmented column. A sparse one stands for
// a set of dummies, of which each row has at most one that is not 0: its cell.
struct Column {
  std::vector<Power> powers;
  std::vector<Lookup> lookups;
  std::vector<std::size_t> column_indices;  // The augmented column of each cell.
};

struct Design {
  std::size_t rows = 0;
  const int* selection = nullptr;  // The columns' rows to read, counted from 1; null for all.
  double cases = 0;                // Rows of positive weight, counting frequencies.
  bool intercept = true;
  std::size_t width = 1;  // The constant and the predictors; also the response's index.
  std::vector<Column> dense{Column{{}, {}, {0}}};
  std::vector<Column> sparse;
  ColumnView response;  // Read as 0 when empty.
  std::vector<ColumnView> offsets;
  ColumnView weights;
  Effects effects;  // Set before add_term(): with any, all columns are dense, in order.

  // Appends the product of the variables, the first of them varying fastest, as R orders columns.
  void add_term(const std::vector<Variable>& variables);
};

}  // namespace leastsq
