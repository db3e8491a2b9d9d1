"""The rule that CONTRIBUTING.md shows works as printed, and the lists that it names are whole."""

import argparse
import re
import types

import tfpronoun
from tests.checking import Sure, save
from tests.helpers import ROOT
from tests.manual import blocks
from tfpronoun.checking.rules import RULES
from tfpronoun.cli import check


def test_the_example_rule_reports_only_what_has_a_source(tmp_path, monkeypatch):
    (code,) = blocks(ROOT / "CONTRIBUTING.md", "python")
    rule = types.ModuleType("no_on")
    exec(code, vars(rule))
    monkeypatch.setitem(RULES, "no_on", rule)
    source = "They say that it is late.\n\nWe go home now.\n"
    target = "On dit qu'il est tard.\nOn verra demain.\nNous rentrons maintenant.\n"
    (finding,) = tfpronoun.check(
        Sure("il"), *save(tmp_path, source, target), rules=["no_on"]
    ).findings
    assert (finding.rule, finding.line, finding.suggested) == ("no_on", 1, "Ils")


def test_the_help_names_every_rule():
    parser = argparse.ArgumentParser()
    check.add_flags(parser)
    listed = re.search(r"to run, out of (.*?) \(", " ".join(parser.format_help().split()))[1]
    assert re.split(", | and ", listed) == list(RULES)
