import pytest
from langsmith import testing


# The last sum is wrong on purpose.
@pytest.mark.langsmith(test_suite_name="pytest", output_keys=["expected"])
@pytest.mark.parametrize("a, expected", [(1, 2), (2, 4), (3, 7)])
def test_doubles(a, expected):
    testing.log_outputs({"sum": 2 * a})
    testing.log_feedback(key="even", score=expected % 2 == 0)
    assert 2 * a == expected
