from tests.features.rating.test_results_that_stand import root  # noqa: F401
