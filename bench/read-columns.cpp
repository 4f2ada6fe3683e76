// The least that a fit must do: read every column once.
#include <Rcpp.h>

#include <array>
#include <numeric>
#include <thread>
#include <vector>

namespace {

// Many running sums keep the loop waiting on memory, not on the additions.
double sum(const double* values, std::size_t size) {
  std::array<double, 16> lanes{};
  std::size_t i = 0;
  for (; i + lanes.size() <= size; i += lanes.size()) {
#pragma GCC unroll 16
    for (std::size_t lane = 0; lane < 16; ++lane) lanes[lane] += values[i + lane];
  }
  return std::accumulate(values + i, values + size,
                         std::accumulate(lanes.begin(), lanes.end(), 0.));
}

}  // namespace

// [[Rcpp::export]]
double read_columns(const Rcpp::DataFrame& data, std::size_t threads) {
  std::vector<const double*> columns;
  for (SEXP column : data) columns.push_back(REAL(column));
  const std::size_t rows = data.nrow();
  std::vector<double> totals(threads);
  std::vector<std::thread> workers;
  for (std::size_t worker = 0; worker < threads; ++worker) {
    workers.emplace_back([&, worker] {
      const std::size_t first = rows * worker / threads;
      const std::size_t last = rows * (worker + 1) / threads;
      for (const double* column : columns) totals[worker] += sum(column + first, last - first);
    });
  }
  for (std::thread& worker : workers) worker.join();
  return std::accumulate(totals.begin(), totals.end(), 0.);
}
