"""Steers most generated requests to things that exist, so that they get past validation and reach the work."""

import functools
import itertools
import json
import os
import urllib.request

import schemathesis

SIDE = {"fighters": [{"base": "kaveh"}]}
DUEL = {"sides": [SIDE, {"fighters": [{"base": "roshan"}]}], "trials": 4, "seed": 1}
TARGET = {"scenario": {**DUEL, "trials": 100}, "win_rate": {"value": 0.5, "tolerance": 0.5}}
numbers = itertools.count()
turns = {}


def call(method, path, body=None):
    headers = {"Authorization": "Bearer token", "Content-Type": "application/json"}
    request = urllib.request.Request(f"{os.environ['API_URL']}{path}", json.dumps(body).encode(), headers, method=method)
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
        return json.load(response)


def named(**fields):
    return {"name": f"Made {next(numbers)}", **fields}


def new_run():
    return call("POST", "/simulate", DUEL)["id"]


def new_fighter():
    return call("POST", "/library/3d6/fighters", {"values": named()})["key"]


# By the first segment of a route's path: makes the thing that the route is about, and gives its path parameters.
MAKERS = {
    "jobs": lambda: {"id": call("POST", "/jobs", {"kind": "simulate", "request": DUEL})["id"]},
    "library": lambda: {"system": "3d6", "kind": "fighters", "key": new_fighter()},
    "parties": lambda: {"key": call("POST", "/parties", named(side=SIDE))["key"]},
    "rules": lambda: {"system": "3d6"},
    "runs": lambda: {"id": new_run(), "trial": 0},
    "scenarios": lambda: {"key": call("POST", "/scenarios", named(scenario=DUEL))["key"]},
    "shared": lambda: {"token": call("PUT", f"/runs/{new_run()}/share")["path"].split("/")[-1]},
    "snapshots": lambda: {"id": call("POST", "/snapshots", named())["id"]},
    "systems": lambda: {"system": "3d6"},
    "targets": lambda: {"key": call("POST", "/targets", named(**TARGET))["key"]},
}


@functools.cache
def existing(feature):
    return MAKERS[feature]()


@schemathesis.hook
def before_call(context, case, kwargs):
    feature = case.path.split("/")[3]
    # With no targets named, a debug build would play every built-in target at full length.
    if feature == "check" and not (isinstance(case.body, dict) and case.body.get("targets")):
        case.body = {"targets": [existing("targets")["key"]]}
    # Every third request to a route goes as it was generated.
    if next(turns.setdefault(case.operation.label, itertools.count(1))) % 3 == 0:
        return
    # A chain of requests follows the ids that it was answered with.
    is_chained = case.meta is not None and case.meta.phase.name == "stateful"
    if case.path_parameters and feature in MAKERS and not is_chained:
        real = MAKERS[feature]() if case.method.upper() == "DELETE" else existing(feature)
        case.path_parameters.update({name: real[name] for name in case.path_parameters if name in real})
    if isinstance(case.body, dict):
        for field, value in {"scenario": DUEL, "side": SIDE, "system": "3d6"}.items():
            if field in case.body:
                case.body[field] = value
        if feature in ("simulate", "simulator", "stat-blocks"):
            case.body.update(DUEL)
