# Each takes a cause, which becomes a class, and the lines of the message:
# what is wrong, then what to do.
fail <- function(cause, ...) signal_condition("error", cause, ...)
warn <- function(cause, ...) signal_condition("warning", cause, ...)
inform <- function(cause, ...) signal_condition("message", cause, ...)

signal_condition <- function(kind, ...) {
  signal <- switch(kind, error = stop, warning = warning, message = message)
  signal(new_condition(kind, ...))
}

new_condition <- function(kind, cause, ...) {
  text <- remove_cjk_spaces(paste(c(...), collapse = "\n"))
  family <- paste0("leastsq_", kind)
  structure(
    list(
      message = if (kind == "message") paste0(text, "\n") else text,
      call = find_user_call()
    ),
    class = c(paste0(family, "_", cause), family, kind, "condition")
  )
}

# The outermost call into this package on the chain of callers.
find_user_call <- function() {
  parents <- sys.parents()
  frame <- sys.nframe()
  entry <- frame
  while (frame > 0L) {
    if (identical(environment(sys.function(frame)), topenv())) {
      entry <- frame
    }
    frame <- if (parents[frame] < frame) parents[frame] else 0L
  }
  call <- sys.call(entry)
  generic <- get0(".Generic", sys.frame(entry), inherits = FALSE)
  if (is.character(generic)) {
    call[[1L]] <- as.name(generic)
  }
  strip_call(call)
}

# A call without the values, functions and environments that do.call() or
# bquote() puts in. A function becomes `name`, and an unnamed value `label`.
strip_call <- function(call, name = "regress", label = "value") {
  call <- remove_srcref(`attributes<-`(call, NULL))
  if (is.function(call[[1L]])) {
    call[[1L]] <- as.name(name)
  }
  if (any(get_call_name(call) == c("~", "function"))) {
    return(call)
  }
  for (i in seq_along(call)[-1L]) {
    if (is.call(call[[i]])) {
      call[[i]] <- strip_call(call[[i]], "<function>", "<value>")
    } else if (!is.symbol(call[[i]]) && !is_literal(call[[i]])) {
      is_named <- label == "value" && nzchar(c(names(call)[i], "")[1L])
      call[[i]] <- as.name(if (is_named) names(call)[i] else label)
    }
  }
  call
}

is_literal <- function(x) is.null(x) || (is.atomic(x) && length(x) == 1L)
