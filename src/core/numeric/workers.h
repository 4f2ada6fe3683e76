// Threads that live for one call, and the caller's way to stop them.
#pragma once

#include <cstddef>
#include <functional>

namespace leastsq {

struct Workers {
  // Called with the worker's number, below count(), and the task's. A worker is a set of the
  // caller's buffers, which one thread uses at a time.
  using Task = std::function<void(std::size_t worker, std::size_t task)>;

  std::size_t threads = 1;
  // Called with the fraction done, on the calling thread only. It throws to stop the work.
  std::function<void(double)> poll = [](double) {};

  // How many workers run() uses for this many tasks.
  std::size_t count(std::size_t tasks) const;

  // Runs every task. `merge` follows each task on the same worker, one at a time and in task order,
  // so that sums do not depend on the thread count. Without it, worker 0 is the calling thread.
  // The first exception stops the rest and is rethrown once all threads have been joined.
  void run(std::size_t tasks, const Task& work, const Task& merge = nullptr) const;
};

}  // namespace leastsq
