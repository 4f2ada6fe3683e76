#include "core/numeric/workers.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <map>
#include <mutex>
#include <numeric>
#include <system_error>
#include <thread>
#include <vector>

namespace leastsq {

// A thread that finishes out of order continues on a spare worker, instead of waiting to merge.
std::size_t Workers::count(std::size_t tasks) const {
  return std::max<std::size_t>(1, std::min(threads + threads / 2, tasks));
}

void Workers::run(std::size_t tasks, const Task& work, const Task& merge) const {
  const std::size_t thread_count = std::clamp<std::size_t>(threads, 1, count(tasks));
  std::vector<std::size_t> idle_workers(count(tasks) - thread_count);
  std::iota(idle_workers.begin(), idle_workers.end(), thread_count);
  std::map<std::size_t, std::size_t> unmerged;  // The worker of each finished task.
  std::atomic<std::size_t> next{0};
  std::mutex mutex;
  std::condition_variable changed;
  std::size_t merged = 0;
  std::exception_ptr failure;

  const auto run_thread = [&](std::size_t thread) {
    try {
      std::size_t worker = thread;
      for (std::size_t task = next++; task < tasks; task = next++) {
        work(worker, task);
        if (merge) {
          std::unique_lock<std::mutex> lock(mutex);
          unmerged.emplace(task, worker);
          while (auto finished = unmerged.extract(merged)) {
            merge(finished.mapped(), merged);
            idle_workers.push_back(finished.mapped());
            ++merged;
          }
          changed.notify_all();
          changed.wait(lock, [&] { return !idle_workers.empty() || failure; });
          if (failure) return;
          worker = idle_workers.back();
          idle_workers.pop_back();
        }
        if (thread == 0) poll(static_cast<double>(task + 1) / static_cast<double>(tasks));
      }
    } catch (...) {
      next = tasks;
      const std::lock_guard<std::mutex> lock(mutex);
      // The calling thread's exception has priority, since it may be an interrupt.
      if (!failure || thread == 0) failure = std::current_exception();
      changed.notify_all();
    }
  };

  std::vector<std::thread> others;
  others.reserve(thread_count);
  for (std::size_t thread = 1; thread < thread_count; ++thread) {
    try {
      others.emplace_back(run_thread, thread);
    } catch (const std::system_error&) {
      break;  // Fewer threads give the same result.
    }
  }
  run_thread(0);
  for (std::thread& thread : others) thread.join();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace leastsq
