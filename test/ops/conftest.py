import pytest

from ops.table import configurations


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """Drops the configurations that a device does not have."""

    def applies(item):
        parameters = getattr(getattr(item, "callspec", None), "params", {})
        chosen = parameters.get("configuration")
        return chosen is None or chosen in configurations(parameters["device"])

    items[:] = filter(applies, items)
