"""`--fail-on-skip`, for CI: there a missing server or browser must not pass for a green run."""

import pytest

from tests.outside import ABSENT


def pytest_addoption(parser):
    parser.addoption("--fail-on-skip", action="store_true", help="count a skipped test as failed")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return _fail_if_skipped((yield), item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _fail_if_skipped((yield), collector.config)


def _fail_if_skipped(report, config):
    if report.skipped and not hasattr(report, "wasxfail") and config.getoption("--fail-on-skip"):
        *_, reason = report.longrepr
        if ABSENT not in reason:
            report.outcome = "failed"
            report.longrepr = f"No test may be skipped here. {reason}"
    return report
