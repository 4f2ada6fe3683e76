# Random samples that C++ draws.

# An integer below 2^52 from R's generator, so that set.seed() determines it.
draw_seed <- function() sum(floor(stats::runif(2L) * 2^26) * c(2^26, 1))

check_sample_count <- function(samples, max_samples) {
  if (samples > max_samples) {
    fail(
      "too_many_samples",
      gettextf(
        "`samples` is %s, and the limit for this fit is %s.",
        format_integer(samples),
        format_integer(floor(max_samples))
      ),
      gettext("Use fewer samples, or a smaller model.")
    )
  }
}
