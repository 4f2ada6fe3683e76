#include "core/penalty/path.h"

#include "core/data/groups.h"
#include "core/data/model_matrix.h"
#include "core/penalty/active_set.h"

namespace leastsq::penalty {
namespace {

// The reciprocal of the response's standard deviation in the data's units; 0 if it is constant.
double get_response_factor(const Correlations& correlations, const Settings& settings) {
  return correlations.inverse_scales.back() * settings.scale.back();
}

// With G = FF' and c = Fz from a pivoted Cholesky factorization, b = F (F'F + lambda I)^-1 z. One
// eigendecomposition, of the order of the rank, serves every lambda.
void solve_ridge(Correlations& correlations, const Settings& settings, Path& path,
                 const std::function<void(double)>& poll) {
  const std::size_t count = correlations.count_predictors();
  const std::size_t first = correlations.pivots.size();
  const std::vector<double>& variances = correlations.variances;
  for (std::size_t step = 0; step < count; ++step) {
    poll(static_cast<double>(step) / static_cast<double>(count));
    correlations.eliminate(std::max_element(variances.begin(), variances.end() - 1) -
                           variances.begin());
  }
  const std::size_t rank = correlations.pivots.size() - first;
  if (rank == 0) return;
  arma::mat factor(count + 1, rank);
  for (std::size_t k = 0; k < rank; ++k) factor.col(k) = arma::vec(correlations.factors[first + k]);
  const arma::vec effects = factor.row(count).t();
  factor.shed_row(count);
  for (const std::size_t j : settings.unpenalized) factor.row(j).zeros();
  const Workers serial;
  arma::vec values;
  arma::mat vectors;
  if (!arma::eig_sym(values, vectors, crossprod(factor, factor, serial))) throw NotConverged();
  arma::mat rotated = arma::repmat(crossprod(vectors, effects, serial), 1, path.df.size());
  for (std::size_t l = 0; l < path.df.size(); ++l) {
    rotated.col(l) /= values + settings.lambdas[l];
    path.df[l] += arma::accu(values / (values + settings.lambdas[l]));
  }
  path.standardized = crossprod(factor.t(), crossprod(vectors.t(), rotated, serial), serial);
}

// Each fold's training sums. They are added, since a subtraction would lose digits to an outlier.
std::vector<DoubleDoubleMatrix> sum_training_folds(const std::vector<Moments>& moments,
                                                   bool is_ordered) {
  const std::size_t size = moments[0].sums.rows;
  const auto add_sums = [](DoubleDoubleMatrix& total, const DoubleDoubleMatrix& sums) {
    for (std::size_t j = 0; j < sums.rows; ++j) {
      for (std::size_t i = 0; i <= j; ++i) total.set(i, j, total(i, j) + sums(i, j));
    }
  };
  std::vector<DoubleDoubleMatrix> training(moments.size(), DoubleDoubleMatrix(size, size));
  for (std::size_t k = 1; k < moments.size(); ++k) {
    training[k] = training[k - 1];
    add_sums(training[k], moments[k - 1].sums);
  }
  DoubleDoubleMatrix later(size, size);
  for (std::size_t k = moments.size() - 1; !is_ordered && k > 0; --k) {
    add_sums(later, moments[k].sums);
    add_sums(training[k - 1], later);
  }
  return training;
}

// Whether centering sums that were taken in doubles about `shift` loses more than four digits.
bool has_cancellation(const DoubleDoubleMatrix& sums, const std::vector<double>& shift) {
  for (std::size_t j = 1; sums(0, 0).hi > 0 && j < sums.rows; ++j) {
    const DoubleDouble mean = sums(0, j) / sums(0, 0);
    const DoubleDouble origin{shift[j], 0};
    if (center_product(sums, j, j, mean, mean) <
        1e-4 * center_product(sums, j, j, origin, origin)) {
      return true;
    }
  }
  return false;
}

// As compute_mean_squares(), from the rows of positive weight.
arma::vec compute_row_mean_squares(const arma::mat& rows, const arma::vec& weights,
                                   const Correlations& correlations, const Path& path,
                                   const Settings& settings) {
  const arma::uvec used = arma::find(weights > 0);
  const std::size_t count = correlations.count_predictors();
  arma::mat test = rows.submat(used, arma::regspace<arma::uvec>(1, count + 1));
  for (std::size_t j = 0; j <= count; ++j) {
    test.col(j) = (test.col(j) - correlations.centers[j]) / settings.scale[j + 1];
  }
  arma::vec result(settings.lambdas.size());
  for (std::size_t l = 0; l < result.n_elem; ++l) {
    arma::vec residuals = test.col(count);
    for (std::size_t j = 0; j < count; ++j) {
      const double value = path.coefficients(j + 1, l);
      if (value != 0) add_multiple(residuals.memptr(), -value, test.colptr(j), used.n_elem);
    }
    result[l] = arma::accu(arma::square(residuals) % weights(used)) / arma::accu(weights);
  }
  return result;
}

}  // namespace

double compute_max_lambda(Correlations correlations, const Settings& settings) {
  for (const std::size_t j : settings.unpenalized) correlations.eliminate(j);
  const std::size_t count = correlations.count_predictors();
  double result = 0;
  for (std::size_t j = 0; j < count; ++j) {
    if (correlations.variances[j] <= kMinPivot) continue;
    result = std::max(result, std::abs(correlations.get_column(count)[j]));
  }
  return result > kMinPivot ? result / get_response_factor(correlations, settings) : 0;
}

Path solve_path(Correlations& correlations, const Settings& settings,
                const std::function<void(double)>& poll) {
  for (const std::size_t j : settings.unpenalized) correlations.eliminate(j);
  const std::size_t kept_count = correlations.pivots.size();
  const std::size_t count = correlations.count_predictors();
  const std::size_t length = settings.lambdas.size();
  Path path{arma::zeros(count, length), arma::zeros(count + 1, length),
            std::vector<double>(length, static_cast<double>(kept_count + settings.intercept))};
  if (settings.alpha == 0) solve_ridge(correlations, settings, path, poll);
  ActiveSet active_set(correlations);
  const double factor = get_response_factor(correlations, settings);
  for (std::size_t l = 0; l < length; ++l) {
    poll(static_cast<double>(l) / static_cast<double>(length));
    double* values = path.standardized.colptr(l);
    if (settings.alpha > 0) {
      const double lambda = settings.lambdas[l];
      active_set.solve(lambda * settings.alpha * factor, lambda * (1 - settings.alpha), values);
      if (settings.needs_df) path.df[l] += active_set.compute_df();
    }
    for (std::size_t k = kept_count; k-- > 0;) {
      const std::vector<double>& column = correlations.factors[k];
      const std::size_t j = correlations.pivots[k];
      values[j] = (column[count] - sum_products(column.data(), values, count)) / column[j];
    }
    double intercept = correlations.centers[count] / settings.scale.back();
    for (std::size_t j = 0; factor > 0 && j < count; ++j) {
      const double slope = values[j] * correlations.inverse_scales[j] / factor;
      path.coefficients(j + 1, l) = slope * settings.scale[j + 1];
      intercept -= slope * correlations.centers[j];
    }
    path.coefficients(0, l) = intercept;
  }
  return path;
}

arma::vec compute_mean_squares(const DoubleDoubleMatrix& sums, const Correlations& correlations,
                               const Path& path, const Settings& settings) {
  const std::size_t count = correlations.count_predictors();
  const std::vector<double>& centers = correlations.centers;
  arma::mat products(count + 1, count + 1);  // Only the upper triangle is set.
  for (std::size_t j = 0; j <= count; ++j) {
    for (std::size_t i = 0; i <= j; ++i) {
      products(i, j) = center_product(sums, i + 1, j + 1, {centers[i], 0}, {centers[j], 0});
    }
  }
  arma::vec result(settings.lambdas.size());
  std::vector<double> factors(count + 1, -1 / settings.scale.back());
  for (std::size_t l = 0; l < result.n_elem; ++l) {
    double total = 0;
    for (std::size_t j = 0; j <= count; ++j) {
      if (j < count) factors[j] = path.coefficients(j + 1, l) / settings.scale[j + 1];
      if (factors[j] == 0) continue;
      total += factors[j] * (2 * sum_products(products.colptr(j), factors.data(), j) +
                             factors[j] * products(j, j));
    }
    result[l] = std::max(total, 0.0) / sums(0, 0).hi;
  }
  return result;
}

arma::mat cross_validate_path(const Design& design, const Moments& moments,
                              const arma::vec& weights, const Folds& folds,
                              const Settings& settings, const Workers& workers) {
  // With more columns than rows, the rows are smaller than one fold's moments.
  const bool is_wide = design.width > design.rows;
  arma::mat rows;
  std::vector<Moments> tests;
  std::vector<DoubleDoubleMatrix> training;
  if (is_wide) {
    rows.set_size(design.rows, design.width + 1);
    fill_model_matrix(design, 0, rows.n_cols, rows.memptr(), workers);
    rows.each_row() %= arma::rowvec(moments.scale);
  } else {
    for (const bool precise : {moments.precise, true}) {
      tests = accumulate_group_moments(design, folds.codes, folds.count, moments.scale, precise, {},
                                       workers);
      training = sum_training_folds(tests, folds.is_ordered);
      const auto is_inaccurate = [&](const DoubleDoubleMatrix& sums) {
        return has_cancellation(sums, tests[0].shift);
      };
      if (precise || std::none_of(training.begin(), training.end(), is_inaccurate)) break;
    }
  }
  const std::size_t first = folds.is_ordered ? 1 : 0;
  arma::mat errors(settings.lambdas.size(), folds.count - first);
  Workers pool = workers;
  if (settings.alpha == 0) pool.threads = 1;
  pool.run(errors.n_cols, [&](std::size_t worker, std::size_t task) {
    const auto poll = [&](double done) {
      if (worker > 0) return;
      workers.poll((static_cast<double>(task) + done) / static_cast<double>(errors.n_cols));
    };
    const std::size_t fold = task + first;
    if (!is_wide) {
      Correlations correlations(training[fold], settings.intercept);
      const Path path = solve_path(correlations, settings, poll);
      errors.col(task) = compute_mean_squares(tests[fold].sums, correlations, path, settings);
      return;
    }
    arma::vec training_weights = weights;
    arma::vec test_weights = weights;
    for (std::size_t i = 0; i < design.rows; ++i) {
      const auto own = static_cast<std::size_t>(folds.codes[i] - 1);
      if (own != fold) test_weights[i] = 0;
      if (own == fold || (folds.is_ordered && own > fold)) training_weights[i] = 0;
    }
    Correlations correlations(rows, training_weights, settings.intercept);
    const Path path = solve_path(correlations, settings, poll);
    errors.col(task) = compute_row_mean_squares(rows, test_weights, correlations, path, settings);
  });
  return errors;
}

}  // namespace leastsq::penalty
