# A function that gives the next table of a query on Parquet files, or NULL. The
# query runs on a few row groups at a time, so nothing is read ahead.
make_parquet_reader <- function(query, fields) {
  dataset <- query$.data
  filtered <- !isTRUE(query$filtered_rows)
  computed <- filtered ||
    !identical(fields, names(query)) ||
    !all(vapply(query$selected_columns, \(x) x$is_field_ref(), NA))
  schema <- dataset$schema[fields]
  files <- dataset$files
  partitions <- file <- groups <- NULL
  reader <- leaf_fields <- NULL
  function() {
    while (length(groups) == 0L) {
      if (length(files) == 0L) {
        return(NULL)
      }
      file <<- files[1L]
      files <<- files[-1L]
      reader <<- arrow::ParquetFileReader$create(
        dataset$filesystem$OpenInputFile(file)
      )
      groups <<- split_row_groups(reader, length(fields))
      stored <- reader$GetSchema()
      leaf_fields <<- rep(names(stored), count_field_leaves(stored$fields))
      absent <- setdiff(fields, leaf_fields)
      if (!all(absent %in% names(partitions))) {
        partitions <<- read_partition_values(
          query,
          union(absent, names(partitions)[-1L])
        )
        files <<- intersect(files, partitions$.file)
      }
      if (!file %in% (partitions$.file %||% file)) groups <<- NULL
    }
    table <- read_row_groups(reader, groups[[1L]], fields, leaf_fields)
    table <- complete_table(table, schema, partitions, file)
    groups <<- groups[-1L]
    if (!computed) {
      return(table)
    }
    query$.data <- table
    arrow::as_arrow_table(query)
  }
}

# The fields that `query` reads, or NULL if Arrow cannot name them, as for a
# member of a struct.
get_query_fields <- function(query) {
  filter <- if (!isTRUE(query$filtered_rows)) list(query$filtered_rows)
  expressions <- c(query$selected_columns, filter)
  fields <- unlist(lapply(expressions, \(x) x$field_names_in_expression()))
  if (all(fields %in% names(query$.data$schema))) unique(fields)
}

# Small row groups are read together, up to some four million values.
split_row_groups <- function(reader, width) {
  groups <- seq_len(reader$num_row_groups * (reader$num_rows > 0)) - 1L
  values <- as.double(reader$num_rows) * width / length(groups)
  split(groups, groups %/% max(1, 4e6 %/% values))
}

# By `.file`, the fields that come from its path. Files that the query's filter
# leaves no row of are not listed.
read_partition_values <- function(query, fields) {
  query$selected_columns <- lapply(
    setNames(c("__filename", fields), c(".file", fields)),
    arrow::Expression$field_ref
  )
  minimums <- lapply(setNames(nm = fields), function(field) {
    call("min", as.name(field))
  })
  query <- dplyr::group_by(query, !!as.name(".file"))
  dplyr::collect(dplyr::summarise(query, !!!minimums))
}

# ReadRowGroups() indexes leaf columns, of which a nested field has several.
# `leaf_fields` has the name of each leaf column's field.
read_row_groups <- function(reader, groups, fields, leaf_fields) {
  leaf_indices <- which(leaf_fields %in% fields) - 1L
  table <- reader$ReadRowGroups(
    groups,
    if (length(leaf_indices) > 0L) leaf_indices else 0L
  )
  for (name in setdiff(intersect(fields, leaf_fields), names(table))) {
    stop(gettextf(
      "Arrow did not return the stored column %s.",
      mark_code(name)
    ))
  }
  table
}

# Casts `table` to `schema`, and adds the fields that `file` does not store.
complete_table <- function(table, schema, partitions, file) {
  columns <- lapply(schema$fields, function(field) {
    column <- table[[field$name]]
    if (is.null(column)) {
      value <- partitions[[field$name]][match(file, partitions$.file)]
      column <- arrow::Scalar$create(value)$as_array(table$num_rows)
    }
    if (column$type == field$type) column else column$cast(field$type)
  })
  result <- do.call(arrow::Table$create, setNames(columns, names(schema)))
  result$metadata <- table$metadata
  result
}

# The number of Parquet leaf columns in each of some Arrow fields.
count_field_leaves <- function(fields) {
  count_leaves <- function(type) {
    if (inherits(type, "ExtensionType")) {
      type <- type$storage_type()
    }
    if (type$num_fields == 0L) 1 else sum(count_field_leaves(type$fields()))
  }
  vapply(fields, function(field) count_leaves(field$type), 1)
}
