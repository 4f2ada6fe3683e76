#include "core/data/design.h"

#include <utility>

namespace leastsq {
namespace {

// Fewer dummies than this are faster as dense columns.
constexpr std::size_t kMinSparseDummies = 7;

// The variable's column j.
Lookup make_dense_lookup(const Variable& variable, std::size_t j) {
  Lookup lookup{variable.codes, variable.first_code, {}, {}};
  for (const int column : variable.indicator) {
    const bool set = column == static_cast<int>(j) + 1;
    lookup.value.push_back(column == kMissingInteger ? kMissing : static_cast<double>(set));
  }
  const std::size_t codes = variable.contrasts.size() / variable.width;
  for (std::size_t code = 0; code < codes; ++code) {
    lookup.value.push_back(variable.contrasts[code + j * codes]);
  }
  lookup.value.push_back(kMissing);
  return lookup;
}

// Multiplies the column's cells by all of the variable's dummies.
void add_cells(Column& column, const Variable& variable, std::size_t stride) {
  const std::size_t cells = column.column_indices.size();
  Lookup lookup{variable.codes, variable.first_code, {}, {}};
  for (const int dummy : variable.indicator) {
    lookup.value.push_back(dummy == kMissingInteger ? kMissing : static_cast<double>(dummy > 0));
    lookup.cell.push_back(dummy > 0 ? static_cast<std::uint32_t>((dummy - 1) * cells) : 0);
  }
  lookup.value.push_back(kMissing);
  lookup.cell.push_back(0);
  column.lookups.push_back(std::move(lookup));
  for (std::size_t cell = cells; cell < cells * variable.width; ++cell) {
    column.column_indices.push_back(column.column_indices[cell % cells] + cell / cells * stride);
  }
}

// Each of the columns times each column of the variable.
std::vector<Column> cross_columns(const std::vector<Column>& columns, const Variable& variable,
                                  std::size_t stride) {
  std::vector<Column> result;
  for (std::size_t j = 0; j < variable.width; ++j) {
    for (Column column : columns) {
      if (variable.numbers.empty()) {
        column.lookups.push_back(make_dense_lookup(variable, j));
      } else {
        for (const Power& power : variable.numbers[j]) column.powers.push_back(power);
      }
      for (std::size_t& index : column.column_indices) index += j * stride;
      result.push_back(std::move(column));
    }
  }
  return result;
}

}  // namespace

void Design::add_term(const std::vector<Variable>& variables) {
  std::size_t dummies = 1;
  for (const Variable& variable : variables) {
    if (variable.width == 0) return;
    if (!variable.indicator.empty()) dummies *= variable.width;
  }
  const bool is_sparse = dummies >= kMinSparseDummies && effects.empty();
  std::vector<Column> columns{Column{{}, {}, {width}}};
  std::size_t stride = 1;
  for (const Variable& variable : variables) {
    if (is_sparse && !variable.indicator.empty()) {
      for (Column& column : columns) add_cells(column, variable, stride);
    } else {
      columns = cross_columns(columns, variable, stride);
    }
    stride *= variable.width;
  }
  for (Column& column : columns) (is_sparse ? sparse : dense).push_back(std::move(column));
  width += stride;
}

}  // namespace leastsq
