"""Schemathesis against a live table: each request gets an answer or a refusal that the document describes."""

from collections import Counter

import pytest
import schemathesis
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from scarbook.campaign import GM
from scarbook.web.api.openapi import document
from scarbook.web.demo import stage

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
PEOPLE = ["Maren", "Tobin", "Ysolde", "Bandit 2", "Wyvern"]
REAL = {
    **dict.fromkeys(["name", "target", "by", "to"], PEOPLE),
    "type": ["slashing", "poison", "psychic", "control"],
    "at": ["head", "left arm", "random", "tail"],
    "attack": ["sword", "sting"],
    "piece": ["helm", "hauberk", "1"],
    "condition": ["bleeding", "poisoned", "death risk"],
    "injury": ["Tremoring Hands", "Rage Flash"],
    "need": ["2C", "1I, 3 total"],
    "natural_20": ["severity", "neck"],
    "bag": ["3x1C, 2I, blank"],
    "path": ["bands.light.vigor", "bodies.serpent.table.1", "rhuna.impact_bag", "types.fire"],
    "purpose": ["blow"],
}
"""Random text names no one, so most requests are given real names, to reach the rules behind the parsing."""


def fuzz(server, campaign, examples, *, share=(0, 1)):
    stage(campaign)
    keys = {"gm": campaign.keys.key_for(GM), "player": campaign.keys.key_for(campaign.character("Ysolde").id)}
    schema = schemathesis.openapi.from_dict(document())
    statuses = Counter()

    def attempt(operation, mode, key):
        @settings(max_examples=examples, phases=[Phase.generate])
        @given(operation.as_strategy(generation_mode=mode), st.randoms(use_true_random=False))
        def run(case, random):
            for part in (case.body, case.query):
                for name in sorted(REAL.keys() & part.keys()) if isinstance(part, dict) else ():
                    if isinstance(part[name], str) and random.random() < 0.9:
                        part[name] = "Ysolde" if name == "name" and key == "player" else random.choice(REAL[name])
            if operation.path.startswith("/api/odds/") and "wait" in str(operation.definition.raw["parameters"]):
                case.query = {**(case.query or {}), "wait": 1}
            case.headers = {"Authorization": f"Bearer {keys[key]}"}
            response = case.call(base_url=server.url, timeout=60, proxies={"http": None, "all": None})
            case.validate_response(response, checks=CHECKS)
            statuses[response.status_code] += 1
            if operation.path.startswith("/api/odds/") and response.status_code == 200:
                server.table.backroom.answers[response.json()["job"]].cancel()

        run()

    for found in list(schema.get_all_operations())[share[0] :: share[1]]:
        operation = found.ok()
        who = operation.definition.raw["x-key"]
        for key in keys if who == "both" else [who]:
            attempt(operation, GenerationMode.POSITIVE, key)
        if "requestBody" in operation.definition.raw:
            attempt(operation, GenerationMode.NEGATIVE, "gm")
    assert statuses[200] >= 10 and statuses[400] >= 10 and not statuses[401], statuses
    assert campaign.check() == campaign.state().revision
    print(dict(statuses))


def test_a_few_requests_to_each_route(server, campaign):
    fuzz(server, campaign, 4)


@pytest.mark.long
@pytest.mark.parametrize("part", range(4))
def test_many_requests_to_each_route(server, campaign, part):
    fuzz(server, campaign, 150, share=(part, 4))
