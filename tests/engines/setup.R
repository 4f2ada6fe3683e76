# These tests need a running engine: tools/engines.sh starts it.
testthat::source_test_helpers("../testthat", environment())
