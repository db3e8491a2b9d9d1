"""This process's place in the cluster that `TF_CONFIG` describes."""

import json
import os

from tfpronoun.core.errors import InputError


def read_cluster() -> tuple[dict[str, list[str]], str, int] | None:
    """The addresses by role, and this task's role and index; None for a single machine."""
    text = os.getenv("TF_CONFIG", "").strip()
    if text in ("", "{}"):
        return None
    try:
        config = json.loads(text.replace('"master"', '"chief"'))  # The older service's name.
        cluster = {role: list(addresses) for role, addresses in config["cluster"].items()}
        role, index = config["task"]["type"], int(config["task"]["index"])
        cluster[role][index]
    except (ValueError, TypeError, LookupError, AttributeError) as error:
        cause = f"expected JSON with a cluster and one of its tasks ({error!r}); fix or unset it"
        raise InputError(cause, "TF_CONFIG") from None
    if unknown := {r for r, addresses in cluster.items() if addresses} - {"chief", "worker"}:
        cause = f"the role {min(unknown)!r} is not used; give only a chief and workers"
        raise InputError(cause, "TF_CONFIG")
    cluster = {role: addresses for role, addresses in cluster.items() if addresses}
    return (cluster, role, index) if sum(map(len, cluster.values())) > 1 else None


def is_chief() -> bool:
    """Only the chief writes. Without a task of that name it is the first worker."""
    if (found := read_cluster()) is None:
        return True
    cluster, role, index = found
    return index == 0 and (role == "chief" or "chief" not in cluster)
