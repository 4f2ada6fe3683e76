// One threaded pass over a design's rows. Rows go to the workers in chunks whose size depends on
// the problem alone, and chunks merge in order, so results are the same for any thread count.
#pragma once

#include <algorithm>
#include <optional>
#include <type_traits>
#include <vector>

#include "core/data/tile.h"
#include "core/numeric/workers.h"

namespace leastsq {

// Rows in a chunk, from the rough number of operations per row and per merge: enough to amortize a
// thread and a merge, few enough for load balancing, prompt interrupts and small rounding errors.
inline std::size_t choose_chunk_rows(std::size_t rows, std::size_t row_cost,
                                     std::size_t merge_cost = 0) {
  const std::size_t preferred_rows = std::max(4'000'000 / row_cost, rows / 64);
  const std::size_t max_rows = std::min<std::size_t>(1'000'000'000 / row_cost, 65'536);
  const std::size_t min_rows = 32 * merge_cost / row_cost;
  return (std::max(std::min(preferred_rows, max_rows), min_rows) / kTileRows + 1) * kTileRows;
}

// Each worker gets its own state from make(). visit(state, tile) sees every tile of a chunk, then
// merge(state), unless it is nullptr, must take the chunk's result and leave the state empty.
// Consecutive tiles have `overlap` rows in common.
template <class Make, class Visit, class Merge = std::nullptr_t>
void for_each_tile(const Design& design, const std::vector<double>& scale, const Workers& workers,
                   std::size_t chunk, Make make, Visit visit, Merge merge = nullptr,
                   std::size_t overlap = 0) {
  struct Slot {
    Slot(const Design& design, const std::vector<double>& scale, Make& make)
        : tile(design, scale), state(make()) {}
    Tile tile;
    std::invoke_result_t<Make> state;
  };
  const std::size_t step = kTileRows - overlap;
  chunk = chunk / kTileRows * step;
  const std::size_t tasks = (design.rows + chunk - 1) / chunk;
  std::vector<std::optional<Slot>> slots(workers.count(tasks));
  Workers::Task merge_task;
  if constexpr (!std::is_null_pointer_v<Merge>) {
    merge_task = [&](std::size_t worker, std::size_t) { merge(slots[worker]->state); };
  }
  const auto work = [&](std::size_t worker, std::size_t task) {
    Slot& slot = slots[worker] ? *slots[worker] : slots[worker].emplace(design, scale, make);
    const std::size_t end = std::min(design.rows, (task + 1) * chunk);
    for (std::size_t begin = task * chunk; begin < end; begin += step) {
      slot.tile.load(begin);
      visit(slot.state, slot.tile);
    }
  };
  workers.run(tasks, work, merge_task);
}

}  // namespace leastsq
