"""Records what a release's server answers, and its findings: `python -m tests.released.answers`.

It uses the public interface alone, so it runs against any release. It never replaces a record.
"""

import contextlib
import json
import pathlib
import re
import subprocess
import sys
import tarfile
import tempfile

import numpy as np
import urllib3

import tfpronoun

HERE = pathlib.Path(__file__).parent
MODEL = "/v1/models/tfpronoun"
CONTEXTS = ("context", "target_context", "earlier_context", "earlier_target_context")
ROW = {"source": "It is late.", "target": "REPLACE est tard.", **dict.fromkeys(CONTEXTS, "")}
REQUESTS = [
    ("GET", "/", None),
    ("POST", "/check", {"source": "It is late.", "target": "Il est tard.", "threshold": 0.5}),
    *(
        request
        for model in (MODEL, f"{MODEL}/versions/1")
        for request in [
            ("GET", model, None),
            ("GET", f"{model}/metadata", None),
            ("POST", f"{model}:predict", {"instances": [ROW]}),
        ]
    ),
    ("POST", f"{MODEL}:predict", {"inputs": {key: [text] for key, text in ROW.items()}}),
    ("POST", f"{MODEL}:predict", {"instances": [ROW | {"source": {"b64": "SXQ="}}]}),
    ("POST", f"{MODEL}:predict", {"signature_name": "explain", "instances": [ROW]}),
    ("POST", f"{MODEL}:predict", {"signature_name": "metadata", "instances": [""]}),
    ("POST", f"{MODEL}:predict", {"instances": []}),
    ("GET", "/v1/models/another", None),
    ("GET", f"{MODEL}/versions/2", None),
]

PAIRS = [
    ("The lamps are new.", "Les lampes sont neuves."),
    ("They shine, and they’re  cheap.", "Ils brillent, et ils coûtent peu."),
    (
        "Mr. Roy has the boxes. They arrive today.",
        "M. Roy a les boîtes. Ils arrivent aujourd'hui.",
    ),
    (
        "Really? I think they leak... They smell!",
        "Vraiment ? Je crois qu'ils fuient... Ils puent !",
    ),
    ("They wait.", "Ils attendent."),
    ("They wait.", "Ils attendent."),
    ("They wait.", "Ils attendent."),
    ("When the rain stops,", "Quand la pluie cesse,"),
    ("they fly away.", "ils s'envolent."),
]


@contextlib.contextmanager
def serving(model):
    """The address of `tfpronoun serve` on a free port."""
    command = [sys.executable, "-P", "-m", "tfpronoun", "serve", "--model", model, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            said = ""
            while not (ready := re.search(r"ready at (http://[^/]+)/", said)):
                line = process.stderr.readline()
                assert line, said
                said += line
            yield ready[1]
        finally:
            process.terminate()


def _leaves(value, path=""):
    """The path and type of each value in a JSON document, and the text of a signature's dtype."""
    if isinstance(value, dict):
        return {leaf for key, inner in value.items() for leaf in _leaves(inner, f"{path}.{key}")}
    if isinstance(value, list):
        return {leaf for inner in value for leaf in _leaves(inner, f"{path}[]")}
    if "signature_def" in path:
        return {f"{path} {value}"} if path.endswith(".dtype") else set()
    return {f"{path} {type(value).__name__}"}


def answer(server, method, path, body):
    """The status and the content's type, and under /v1/ the answer's form.

    What `/check` answers is for the page alone, and may change.
    """
    response = urllib3.request(method, server + path, json=body, retries=False, timeout=120)
    facts = [f"status {response.status}", response.headers["Content-Type"].partition(";")[0]]
    return facts + sorted(_leaves(response.json()) if path.startswith("/v1/") else ())


def routes():
    """The job is served and not its export, so that the signatures are today's exporter's."""
    with serving("dgcm") as server:
        return [
            {
                "method": method,
                "path": path,
                "body": body,
                "answer": answer(server, method, path, body),
            }
            for method, path, body in REQUESTS
        ]


class AlwaysElles(tfpronoun.Predictor):
    task = tfpronoun.load_task("en-fr")

    def log_probabilities(self, examples):
        row = np.log([1.0 if name == "elles" else 1e-6 for name in self.task.classes])
        return [np.tile(row, (example.placeholders, 1)) for example in examples]


def _cues(texts, mark):
    return "".join(
        f"{n}\n00:00:{2 * n:02}{mark}000 --> 00:00:{2 * n + 1:02}{mark}900\n<i>{text}</i>\n\n"
        for n, text in enumerate(texts, 1)
    )


def documents():
    """For each kind of document, the files that `check` is given."""
    sides = dict(zip(("en", "fr"), zip(*PAIRS, strict=True), strict=True))
    units = "".join(
        f'<trans-unit id="{n}"><source>{source}</source><target>{target}</target></trans-unit>\n'
        for n, (source, target) in enumerate(PAIRS)
    )
    segments = "".join(
        f'<unit id="{n}"><segment><source>{source}</source><target>{target}</target></segment>'
        "</unit>\n"
        for n, (source, target) in enumerate(PAIRS)
    )
    return [
        {f"{side}.txt": "\n".join(texts) + "\n" for side, texts in sides.items()},
        {f"{side}.srt": _cues(texts, ",") for side, texts in sides.items()},
        {f"{side}.vtt": "WEBVTT\n\n" + _cues(texts, ".") for side, texts in sides.items()},
        {
            "1.2.xlf": '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">'
            '<file original="a" datatype="plaintext" source-language="en" target-language="fr">'
            f"<body>\n{units}</body></file></xliff>\n"
        },
        {
            "2.0.xlf": '<xliff version="2.0" xmlns="urn:oasis:names:tc:xliff:document:2.0" '
            f'srcLang="en" trgLang="fr"><file id="a">\n{segments}</file></xliff>\n'
        },
    ]


def reported(files, **options):
    """Writes the files into the current folder. Gives each finding by its place."""
    for name, text in files.items():
        pathlib.Path(name).write_text(text, encoding="utf-8")
    review = tfpronoun.check(AlwaysElles(), *files, **options)
    return {f"{found.file}:{found.line}:{found.column}": found for found in review.findings}


def left_after_accepting(files, ids):
    """The places that are still reported when a release's ids alone are given as accepted."""
    pathlib.Path("accepted").write_text("".join(f'{{"id": "{one}"}}\n' for one in ids.values()))
    return set(reported(files, accepted="accepted"))


def record_accepted():
    """Keeps a file of accepted findings, if there is none of this version yet."""
    lines = [found.to_json() for files in documents() for found in reported(files).values()]
    path = HERE / f"accepted-{json.loads(lines[0])['format_version']}.jsonl"
    if not path.exists():
        path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


if __name__ == "__main__":
    version = tfpronoun.__version__
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        with tarfile.open(HERE / f"{version}.tar.xz") as archive:
            archive.extractall(filter="data")
        record_accepted()
        findings = [
            {"files": files, "ids": {place: found.id for place, found in reported(files).items()}}
            for files in documents()
        ]
        for name, record in {"findings": findings, "routes": routes()}.items():
            with open(HERE / f"{version}.{name}.json", "x", encoding="utf-8") as file:
                print(json.dumps(record, indent=1, ensure_ascii=False), file=file)
