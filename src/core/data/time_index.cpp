#include "core/data/time_index.h"

#include <algorithm>
#include <limits>

#include "core/data/design.h"

namespace leastsq {

std::vector<int> order_rows(const TimeIndex& index) {
  const auto has_position = [&](std::size_t row) {
    return index.unit[row] != kMissingInteger && index.period[row] != kMissingInteger;
  };
  int unit_count = 0;
  int first = std::numeric_limits<int>::max();
  int last = std::numeric_limits<int>::min();
  std::size_t count = 0;
  for (std::size_t row = 0; row < index.rows; ++row) {
    if (!has_position(row)) continue;
    unit_count = std::max(unit_count, index.unit[row]);
    first = std::min(first, index.period[row]);
    last = std::max(last, index.period[row]);
    ++count;
  }
  std::vector<int> order;
  const std::int64_t span = std::int64_t{last} - first + 1;
  if (count > 0 && static_cast<std::size_t>(span * unit_count) <= 8 * count) {
    // A table with a cell per unit and period sorts in one pass, unless two rows share a cell.
    order.resize(span * unit_count);
    for (std::size_t row = 0; row < index.rows; ++row) {
      if (!has_position(row)) continue;
      order[(index.unit[row] - 1) * span + index.period[row] - first] = static_cast<int>(row + 1);
    }
    order.erase(std::remove(order.begin(), order.end(), 0), order.end());
    if (order.size() == count) return order;
  }
  std::vector<std::pair<std::int64_t, int>> keys;
  keys.reserve(count);
  for (std::size_t row = 0; row < index.rows; ++row) {
    if (has_position(row)) keys.emplace_back(index.get_key(row), static_cast<int>(row + 1));
  }
  std::sort(keys.begin(), keys.end());
  order.resize(count);
  std::transform(keys.begin(), keys.end(), order.begin(), [](auto key) { return key.second; });
  return order;
}

}  // namespace leastsq
