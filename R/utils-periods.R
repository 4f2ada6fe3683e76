# Times as integer periods. A time `scale` has the `unit` of its coordinates,
# and the `origin` and `step` in that unit. The units are "number", "year" (with
# fractions, as in a ts), "month", "day" and "second".

# The scale of the sorted, distinct `times`, or NULL if the step is ambiguous.
# A ts supplies its `frequency`.
find_time_scale <- function(times, frequency = NULL) {
  unit <- if (is.null(frequency)) {
    find_time_unit(times)
  } else if (frequency %in% c(4, 12)) {
    "year"
  } else {
    "number"
  }
  coordinates <- compute_time_coordinates(times, unit)
  scale <- list(unit = unit, origin = coordinates[1L], step = 1 / frequency)
  if (!is.null(frequency)) {
    return(scale)
  }
  count <- length(times)
  if (unit == "number" && coordinates[count] - scale$origin == count - 1) {
    # Consecutive whole numbers.
    return(replace(scale, "step", 1))
  }
  resolution <- switch(unit, year = 12, second = 1000, 1)
  ticks <- diff(coordinates) * resolution
  differences <- round(ticks)
  step <- Reduce(compute_gcd, unique(differences), 0)
  scale$step <- if (step > 0) step / resolution else 1
  is_regular <- all(abs(ticks - differences) < 1e-3 & differences > 0) &&
    sum(differences) <= 1e9 * step &&
    switch(
      unit,
      number = !is_calendar_code(coordinates),
      day = is_modal(step, differences) &&
        (step > 1 || !skips_weekday(coordinates)),
      second = is_modal(step, differences),
      TRUE
    )
  if (is_regular) scale
}

find_time_unit <- function(times) {
  if (!inherits(times, c("Date", "POSIXct"))) {
    is_year <- inherits(times, c("yearmon", "yearqtr")) ||
      (is.double(times) && any(unclass(times) != trunc(unclass(times))))
    return(if (is_year) "year" else "number")
  }
  parts <- as.POSIXlt(times)
  clock <- 3600 * parts$hour + 60 * parts$min + parts$sec
  if (any(clock != clock[1L])) {
    return("second")
  }
  # A short month has its last day in place of the 29th, 30th or 31st.
  is_last <- as.POSIXlt(as.Date(parts) + 1L)$mday == 1L
  if (all(is_last | parts$mday == max(parts$mday))) "month" else "day"
}

compute_time_coordinates <- function(times, unit) {
  if (!unit %in% c("month", "day")) {
    return(as.vector(unclass(times), "double"))
  }
  parts <- as.POSIXlt(times)
  if (unit == "day") as.double(as.Date(parts)) else 12 * parts$year + parts$mon
}

# The periods of `times`, the origin being 1. NA between two periods.
compute_periods <- function(times, scale) {
  steps <- (compute_time_coordinates(times, scale$unit) - scale$origin) /
    scale$step
  rounded <- floor(steps + 0.5)
  rounded[!(abs(steps - rounded) < 1e-3 & abs(steps) < 2e9)] <- NA
  as.integer(rounded) + 1L
}

compute_gcd <- function(a, b) if (b == 0) a else compute_gcd(b, a %% b)

# Whether no difference is more frequent than `step`.
is_modal <- function(step, differences) {
  sum(differences == step) >= max(0L, tabulate(match(differences, differences)))
}

# Whether a day of the week never occurs, as in trading days.
skips_weekday <- function(days) {
  span <- days[length(days)] - days[1L]
  covered <- (days[1L] + seq_len(min(span, 14))) %% 7
  sum(!covered %in% (days %% 7)) >= 2L
}

# Numbers such as 20194, 201912 and 20191231 jump at the end of a year or month.
is_calendar_code <- function(x) {
  has_form <- function(base, max_value, min_prefix, max_prefix) {
    prefix <- range(x) %/% base
    all(prefix >= min_prefix & prefix <= max_prefix) &&
      prefix[1L] != prefix[2L] &&
      all(x %% base >= 1 & x %% base <= max_value) &&
      any(diff(x) < base)
  }
  has_form(10, 4, 1600, 2200) ||
    has_form(100, 53, 1600, 2200) ||
    has_form(100, 31, 160001, 220012)
}

# "1", "5 years", "1 quarter".
format_time_step <- function(scale) {
  unit <- scale$unit
  step <- if (unit == "year") round(12 * scale$step) else scale$step
  sizes <- switch(
    unit,
    number = return(format(step)),
    day = c(week = 7, day = 1),
    second = c(day = 86400, hour = 3600, minute = 60, second = 1),
    c(year = 12, quarter = 3, month = 1)
  )
  size <- sizes[c(which(step %% sizes == 0), length(sizes))[1L]]
  n <- ceiling(step / size)
  template <- switch(
    names(size),
    year = ngettext(n, "%s year", "%s years"),
    quarter = ngettext(n, "%s quarter", "%s quarters"),
    month = ngettext(n, "%s month", "%s months"),
    week = ngettext(n, "%s week", "%s weeks"),
    day = ngettext(n, "%s day", "%s days"),
    hour = ngettext(n, "%s hour", "%s hours"),
    minute = ngettext(n, "%s minute", "%s minutes"),
    second = ngettext(n, "%s second", "%s seconds")
  )
  sprintf(template, format(unname(step / size)))
}
