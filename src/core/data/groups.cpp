#include "core/data/groups.h"

#include <algorithm>
#include <memory>
#include <numeric>
#include <utility>

#include "core/data/pass.h"

namespace leastsq {
namespace {

// Up to this many groups, a tile of each fits in cache at once, so the data is read in its order.
constexpr std::size_t kMaxInterleavedGroups = 64;
// Sums in doubles move to double-double after this many rows, as at the end of a chunk.
constexpr std::size_t kMaxRowsInDoubles = 65'536;
constexpr std::size_t kOperationsPerGroupTask = 2'000'000;
// The limits of scatter_group_range(): augmented columns, cache lines per task, and tasks.
constexpr std::size_t kMaxScatteredColumns = 12;
constexpr std::size_t kMaxScatteredLines = 32'768;
constexpr std::size_t kMaxScatteredTasks = 32;

// The group index of a code; at least the number of groups for a code outside their range.
std::size_t to_group_index(int code) { return static_cast<std::uint32_t>(code) - 1U; }

double read_number(ColumnView view, std::size_t row) {
  return view.real != nullptr ? view.real[row] : view.integer[row];
}

// How many cases a row of the columns is, counted from 0.
double count_row_cases(const Design& design, ColumnView frequency, std::size_t row) {
  if (!design.weights.empty() && read_number(design.weights, row) == 0) return 0;
  return frequency.empty() ? 1 : read_number(frequency, row);
}

// The cache lines of four sums that one group's upper triangle takes.
std::size_t count_group_lines(std::size_t order) { return (order * (order + 1) / 2 + 3) / 4; }

Moments make_zero_moments(const std::vector<double>& scale, const std::vector<double>& shift,
                          bool precise) {
  return {DoubleDoubleMatrix(scale.size(), scale.size()), scale, shift, precise};
}

// One pass in the data's order. Each group has a queue of rows, which is summed when it is a tile.
std::vector<Moments> accumulate_interleaved(const Design& design, const int* codes,
                                            std::size_t group_count, const Moments& zero,
                                            ColumnView frequency, const Workers& workers) {
  struct Part {
    Part(const Design& design, const Moments& zero, ColumnView frequency, std::size_t group_count)
        : reader(design, zero.scale, frequency),
          accumulator(design),
          sums(group_count, accumulator.sums),
          cases(group_count),
          queues(group_count * kTileRows),
          lengths(group_count) {}
    GroupReader reader;
    Accumulator accumulator;
    std::vector<DoubleDoubleMatrix> sums;
    std::vector<double> cases;
    std::vector<int> queues;
    std::vector<std::size_t> lengths;
  };
  const std::size_t length = count_packed_sums(design);
  const std::size_t chunk =
      std::max(choose_chunk_rows(design.rows, estimate_row_cost(design, zero.precise),
                                 8 * length * group_count),
               4 * kTileRows * group_count);
  const std::size_t tasks = (design.rows + chunk - 1) / chunk;
  std::vector<std::unique_ptr<Part>> parts(workers.count(tasks));
  std::vector<DoubleDoubleMatrix> totals(group_count, DoubleDoubleMatrix(length));
  std::vector<Moments> result(group_count, zero);

  const auto work = [&](std::size_t worker, std::size_t task) {
    if (!parts[worker])
      parts[worker] = std::make_unique<Part>(design, zero, frequency, group_count);
    Part& part = *parts[worker];
    const auto flush_queue = [&](std::size_t group) {
      if (part.lengths[group] == 0) return;
      part.reader.select(&part.queues[group * kTileRows], part.lengths[group]);
      part.reader.tile.load(0);
      std::swap(part.accumulator.sums, part.sums[group]);
      part.accumulator.add(part.reader.tile, zero.precise, zero.shift);
      std::swap(part.accumulator.sums, part.sums[group]);
      part.cases[group] += part.reader.design.cases;
      part.lengths[group] = 0;
    };
    const std::size_t end = std::min(design.rows, (task + 1) * chunk);
    for (std::size_t i = task * chunk; i < end; ++i) {
      const std::size_t group = to_group_index(codes[i]);
      if (group >= group_count) continue;
      part.queues[group * kTileRows + part.lengths[group]] =
          design.selection != nullptr ? design.selection[i] : static_cast<int>(i) + 1;
      if (++part.lengths[group] == kTileRows) flush_queue(group);
    }
    for (std::size_t group = 0; group < group_count; ++group) flush_queue(group);
  };
  workers.run(tasks, work, [&](std::size_t worker, std::size_t) {
    for (std::size_t group = 0; group < group_count; ++group) {
      add_and_reset(totals[group], parts[worker]->sums[group]);
      result[group].cases += std::exchange(parts[worker]->cases[group], 0);
      if (!is_finite(totals[group])) throw NotFinite();
    }
  });
  const Indices column_indices = Tile(design, zero.scale).column_indices;
  for (std::size_t group = 0; group < group_count; ++group) {
    unpack_sums(design, column_indices, totals[group], result[group]);
  }
  return result;
}

// Visits the `count` groups from `first`, of a design without sparse columns. Each row's products
// are added to its group's sums in row order, so the result does not depend on the range.
void scatter_group_range(const Design& source, const int* codes, std::size_t first,
                         std::size_t count, const std::vector<double>& scale, ColumnView frequency,
                         const MomentsVisitor& visit) {
  struct alignas(64) Line {
    double values[8];
  };
  const std::size_t order = scale.size();
  const std::size_t lines = count_group_lines(order);
  const bool is_weighted = !source.weights.empty() || !frequency.empty();
  std::vector<Line> table(lines * count);
  std::vector<double> cases(is_weighted ? count : 0);
  std::array<int, kTileRows> queue{};
  std::array<std::uint32_t, kTileRows> cells{};
  Design design = source;
  design.selection = queue.data();
  Tile tile(design, scale);
  Buffers weighted(2 * order);
  std::vector<Span> left(4 * lines);
  std::vector<Span> right(4 * lines);
  for (std::size_t next = 0; next < source.rows;) {
    std::size_t length = 0;
    for (; next < source.rows && length < kTileRows; ++next) {
      const std::size_t cell = to_group_index(codes[next]) - first;
      queue[length] =
          source.selection != nullptr ? source.selection[next] : static_cast<int>(next) + 1;
      cells[length] = static_cast<std::uint32_t>(cell);
      length += cell < count ? 1 : 0;
    }
    design.rows = length;
    tile.load(0);
    std::size_t entry = 0;
    for (std::size_t j = 0; j < order; ++j) {
      const Span x = tile.apply_weights(tile.dense[j], weighted.get_double_double(j));
      for (std::size_t i = 0; i <= j; ++i, ++entry) {
        left[entry] = tile.dense[i];
        right[entry] = x;
      }
    }
    for (; entry < left.size(); ++entry) left[entry] = right[entry] = tile.dense[0];
    for (std::size_t line = 0; line < lines; ++line) {
      kernels().scatter_products(table[line * count].values, cells.data(), &left[4 * line],
                                 &right[4 * line], length);
    }
    for (std::size_t i = 0; i < length && is_weighted; ++i) {
      cases[cells[i]] += count_row_cases(source, frequency, queue[i] - 1);
    }
  }
  Moments moments = make_zero_moments(scale, std::vector<double>(order), true);
  for (std::size_t cell = 0; cell < count; ++cell) {
    for (std::size_t j = 0, entry = 0; j < order; ++j) {
      for (std::size_t i = 0; i <= j; ++i, ++entry) {
        const double* sum = table[entry / 4 * count + cell].values + entry % 4;
        moments.sums.set(i, j, {sum[0], sum[4]});
        moments.sums.set(j, i, {sum[0], sum[4]});
      }
    }
    moments.cases = is_weighted ? cases[cell] : moments.sums(0, 0).hi;
    visit(first + cell, moments);
  }
}

}  // namespace

RowGroups::RowGroups(const Design& design, const int* codes, std::size_t group_count)
    : starts_(group_count + 1) {
  for (std::size_t i = 0; i < design.rows; ++i) {
    if (const std::size_t group = to_group_index(codes[i]); group < group_count)
      ++starts_[group + 1];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  rows_.resize(starts_.back());
  std::vector<std::uint32_t> next(starts_.begin(), starts_.end());
  for (std::size_t i = 0; i < design.rows; ++i) {
    const std::size_t group = to_group_index(codes[i]);
    if (group < group_count) rows_[next[group]++] = static_cast<int>(i) + 1;
  }
  if (design.selection == nullptr) return;
  selection_.reserve(rows_.size());
  for (const int row : rows_) selection_.push_back(design.selection[row - 1]);
}

GroupReader::GroupReader(const Design& source, const std::vector<double>& scale,
                         ColumnView frequency)
    : design(source),
      tile(design, scale),
      frequency_(frequency),
      accumulator_(design),
      total_(accumulator_.sums),
      moments_(make_zero_moments(scale, std::vector<double>(scale.size()), true)) {}

void GroupReader::select(const int* selection, std::size_t row_count) {
  design.selection = selection;
  design.rows = row_count;
  design.cases = static_cast<double>(row_count);
  if (design.weights.empty() && frequency_.empty()) return;
  design.cases = 0;
  for (std::size_t i = 0; i < row_count; ++i) {
    design.cases += count_row_cases(design, frequency_, selection[i] - 1);
  }
}

const Moments& GroupReader::accumulate(const std::vector<double>* shift) {
  moments_.precise = shift == nullptr;
  moments_.cases = design.cases;
  if (shift != nullptr) {
    moments_.shift = *shift;
  } else {
    std::fill(moments_.shift.begin(), moments_.shift.end(), 0.0);
  }
  std::fill(total_.values.begin(), total_.values.end(), 0.0);
  for (std::size_t begin = 0; begin < design.rows; begin += kTileRows) {
    tile.load(begin);
    accumulator_.add(tile, moments_.precise, moments_.shift);
    const std::size_t end = begin + tile.rows;
    if (end == design.rows || end % kMaxRowsInDoubles == 0)
      add_and_reset(total_, accumulator_.sums);
  }
  unpack_sums(design, tile.column_indices, total_, moments_);
  return moments_;
}

void for_each_group(const Design& design, const RowGroups& groups, const std::vector<double>& scale,
                    ColumnView frequency, std::size_t group_cost, const Workers& workers,
                    const GroupVisitor& visit) {
  const std::size_t row_cost = estimate_row_cost(design, true);
  const std::size_t fixed_cost = group_cost + 64 * count_packed_sums(design);
  Indices task_starts;
  std::size_t cost = kOperationsPerGroupTask;
  for (std::size_t group = 0; group < groups.count_groups(); ++group) {
    if (cost >= kOperationsPerGroupTask) {
      task_starts.push_back(group);
      cost = 0;
    }
    cost += fixed_cost + row_cost * groups.count_rows(group);
  }
  const std::size_t tasks = task_starts.size();
  task_starts.push_back(groups.count_groups());
  std::vector<std::unique_ptr<GroupReader>> readers(workers.count(tasks));
  workers.run(tasks, [&](std::size_t worker, std::size_t task) {
    if (!readers[worker]) readers[worker] = std::make_unique<GroupReader>(design, scale, frequency);
    for (std::size_t group = task_starts[task]; group < task_starts[task + 1]; ++group) {
      readers[worker]->select(groups.get_selection(group), groups.count_rows(group));
      visit(worker, group, *readers[worker]);
    }
  });
}

void for_each_group_moments(const Design& design, const int* codes, std::size_t group_count,
                            const std::vector<double>& scale, ColumnView frequency,
                            const Workers& workers, const MomentsVisitor& visit) {
  const std::size_t lines = count_group_lines(scale.size());
  const std::size_t min_tasks = lines * group_count / kMaxScatteredLines + 1;
  if (!design.sparse.empty() || scale.size() > kMaxScatteredColumns ||
      min_tasks > kMaxScatteredTasks) {
    const auto visit_group = [&](std::size_t, std::size_t group, GroupReader& reader) {
      visit(group, reader.accumulate());
    };
    for_each_group(design, RowGroups(design, codes, group_count), scale, frequency, 0, workers,
                   visit_group);
    return;
  }
  // Each task scans all the codes, so there are no more of them than threads and cache require.
  const std::size_t threads =
      std::clamp<std::size_t>(lines * design.rows / 50'000, 1, workers.threads);
  const std::size_t tasks = std::min(group_count, (min_tasks + threads - 1) / threads * threads);
  workers.run(tasks, [&](std::size_t, std::size_t task) {
    const std::size_t first = group_count * task / tasks;
    scatter_group_range(design, codes, first, group_count * (task + 1) / tasks - first, scale,
                        frequency, visit);
  });
}

std::vector<Moments> accumulate_group_moments(const Design& design, const int* codes,
                                              std::size_t group_count,
                                              const std::vector<double>& scale, bool precise,
                                              ColumnView frequency, const Workers& workers) {
  Tile sample(design, scale);
  const std::vector<double> shift = estimate_shift(design, sample);
  if (group_count <= kMaxInterleavedGroups) {
    return accumulate_interleaved(design, codes, group_count,
                                  make_zero_moments(scale, shift, precise), frequency, workers);
  }
  std::vector<Moments> result(group_count);
  const auto store = [&](std::size_t group, const Moments& moments) {
    if (!is_finite(moments.sums)) throw NotFinite();
    result[group] = moments;
    result[group].shift = shift;
  };
  if (precise || scale.size() <= kMaxScatteredColumns) {
    for_each_group_moments(design, codes, group_count, scale, frequency, workers, store);
  } else {
    for_each_group(design, RowGroups(design, codes, group_count), scale, frequency, 0, workers,
                   [&](std::size_t, std::size_t group, GroupReader& reader) {
                     store(group, reader.accumulate(&shift));
                   });
  }
  return result;
}

}  // namespace leastsq
