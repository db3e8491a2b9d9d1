"""Stores one of each format, with the answers that it gives: `python -m tests.released.make`.

Run it for a release that changes a format, and add the archive to `RELEASES` in test_released.py.
It never replaces an earlier release's files.
"""

import contextlib
import importlib
import json
import pathlib
import shutil
import tarfile
import tempfile

import numpy as np

import tfpronoun
from tests import pretrained
from tfpronoun.artifacts import judge_files
from tfpronoun.artifacts.checkpoint_file import write_checkpoint
from tfpronoun.data.taskfile import read_task_file, with_context
from tfpronoun.pointing import runtime
from tfpronoun.workflows.demo.corpus import write_corpus

HERE = pathlib.Path(__file__).parent
FILES = {
    "task.yaml": "name: mine\nsource_language: en\ntarget_language: fr\nsource_words: [it, they]\n"
    'classes: [ce, elle, elles, il, ils, cela, on, OTHER]\nfolds: {"c\'": ce, ça: cela}\n',
    "config.yaml": "extends: tiny\ntext: {vocabulary_size: 120}\n"
    "model: {embedding: 4, encoder: 3, context_encoder: 2, decoder: 5}\n"
    "train: {max_steps: 30, warmup_steps: 0, learning_rate: 0.05, batch_size: 8}\n",
    "plan.yaml": "config: config.yaml\ntasks: [task.yaml]\nvariants: [scm, ccm]\n"
    "train: [train.tsv]\ndev: dev.tsv\ntest: dev.tsv\n",
    "text.en": "The lamps are new.\nThey are here.\nThey are old.\nIt is late.\n",
    "text.fr": "Les lampes sont neuves.\nIls sont ici.\nElles sont là.\nIl est tard.\n",
}
DATA = {"task": "task.yaml", "train": ["train.tsv"], "dev": ["dev.tsv"]}
JOBS = {
    "baseline": ["model.variant=baseline", "text.units=words", "model.tie_output=false"],
    "dgcm": ["model.context_sentences=2", "model.target_context=true", "search.aim=macro"],
}
TUNING = ["model.pretrained=pretrained", "model.tuned_layers=1", "train.max_steps=3"]
TUNING += ["train.learning_rate=0.05", "train.warmup_steps=0", "train.max_length=200"]
LOW_RANK = [*TUNING, "model.rank=2"]
SAMPLED = ["train.class_rates={OTHER: 0.5}", "train.embeddings=counts", "train.sampled_softmax=64"]
HEAD = ["model.head=3", "model.target_context=true", "train.decoder_share=0.5"]
WHOLE_TEXT = ["text.units=whole-text", "text.vocabulary_size=330", "model.target_context=true"]


def examples():
    found = [example for _, example in with_context(read_task_file("dev.tsv"))]
    raw = tfpronoun.Example("It’s odd, isn't it?", "REPLACE est drôle, n'est-REPLACE pas ?", "Ça!")
    return [*(example for example in found[:8] if example.placeholders), raw]


def answers(model):
    return [rows.astype(float).round(5).tolist() for rows in model.log_probabilities(examples())]


def scores(model):
    pair = tfpronoun.Example("It’s  Ødd!", "C’est drôle !", "The lamps are new.")
    return np.round(np.array(model.score([pair]), float), 4).tolist()


def outputs(path):
    import keras

    importlib.import_module("tfpronoun.layers")
    ids = np.array([[3, 1, 2, 0]])
    return np.array(keras.models.load_model(path)([ids] * 3), float).round(5).tolist()


def save_layers(path):
    import keras

    from tfpronoun import layers

    inputs = [keras.Input([None], dtype="int32") for _ in range(3)]
    previous, *sides = map(keras.layers.Embedding(4, 3, mask_zero=True), inputs)
    source, context = (layers.Encoder(2)(side) for side in sides)
    variants = (layers.SimpleContext, layers.DoubleGatedContext, layers.CombinedContext)
    hidden = [variant(3)(previous, source, context) for variant in variants]
    keras.Model(inputs, [*hidden, layers.Baseline(3)(previous, source)]).save(path)


def add_judge(folder):
    folder.mkdir()
    shutil.copy(pathlib.Path(judge_files.SHIPPED, judge_files.WEIGHING), folder)
    shapes = runtime.shapes(
        2, pretrained.WIDTH, runtime.count_looks(pretrained.LAYERS, pretrained.HEADS)
    )
    random = np.random.default_rng(0)
    arrays = {
        f"model/{name}": random.normal(size=shape).astype("f") for name, shape in shapes.items()
    }
    write_checkpoint(str(folder / judge_files.POINTER), arrays, {})


def confidences(job):
    """The pointer's answer, and the stored threshold. Findings themselves may improve."""
    model = tfpronoun.load(job)
    row = {"pieces": ["0 9 8 7 2"], "sentences": ["0 1 0 0 0"], "pronouns": ["2"]}
    shares = model.run("point", row)["shares"][0][0].astype(float).round(5).tolist()
    return [*shares, model.traits.weighing.languages["fr"].threshold]


def fill_translation():
    task, pairs = "translate:en-fr", ["pairs.tsv"]
    lines = [x.split("\t") for x in pathlib.Path("train.tsv").read_text("utf-8").splitlines()]
    rows = (f"\t\t{x[2]}\t{x[3]}\t\t{x[5]}\n" for x in lines)
    pathlib.Path(pairs[0]).write_text("".join(rows), encoding="utf-8")
    data = {"task": task, "train": pairs, "dev": pairs}
    settings = [*WHOLE_TEXT, "train.allow_overlap=true"]
    tfpronoun.train(config="config.yaml", settings=settings, job_dir="translation", **data)
    return scores(tfpronoun.load("translation"))


def fill():
    for name, text in FILES.items():
        pathlib.Path(name).write_text(text, encoding="utf-8")
    with tempfile.TemporaryDirectory() as folder:
        corpus = write_corpus(folder)
        for name, path in (("train.tsv", corpus.train), ("dev.tsv", corpus.dev)):
            lines = pathlib.Path(path).read_bytes().splitlines(keepends=True)
            pathlib.Path(name).write_bytes(b"".join(lines[:60]))
        pathlib.Path("pretrained").mkdir()
        pretrained.write(pathlib.Path("pretrained"), corpus)
    for name, settings in JOBS.items():
        tfpronoun.train(config="config.yaml", settings=settings, job_dir=name, **DATA)
    tfpronoun.train(config="config.yaml", settings=SAMPLED, job_dir="sampled", **DATA)
    for name, settings in {"tuned": TUNING, "low-rank": LOW_RANK}.items():
        tfpronoun.train(config="masked-lm", settings=settings, job_dir=name, **DATA)
        manifest = pathlib.Path(name, "job.json")  # It names the folder by its full path.
        manifest.write_text(manifest.read_text().replace(f"{pathlib.Path.cwd()}/", ""))
    tfpronoun.train(config="config.yaml", settings=HEAD, job_dir="head", **DATA)
    tfpronoun.load("head").model.save("head.keras")
    add_judge(pathlib.Path("low-rank", "judge"))
    tfpronoun.run_experiment(plan="plan.yaml", data=".", output="runs")
    tfpronoun.export("dgcm", "export")
    tfpronoun.calibrate(["export", "baseline"], "dev.tsv", "ensemble.yaml")
    model = tfpronoun.load("export")
    tfpronoun.teach(model, model, "train.tsv", "taught.jsonl", lines=5)
    review = tfpronoun.check(model, "text.en", "text.fr", threshold=1e-6)
    pathlib.Path("accepted.jsonl").write_text("".join(f"{f.to_json()}\n" for f in review.findings))
    models = [*JOBS, "runs/mine/scm-1", "runs/mine/ccm-1", "tuned", "export", "ensemble.yaml"]
    expected = {
        name: answers(tfpronoun.load(name)) for name in (*models, "sampled", "low-rank", "head")
    }
    expected["judge"] = confidences("low-rank")
    save_layers("layers.keras")
    expected |= {"translation": fill_translation(), "layers.keras": outputs("layers.keras")}
    pathlib.Path("answers.json").write_text(json.dumps(expected))
    for cache in [*pathlib.Path().rglob("tensorboard"), *pathlib.Path().rglob("shards")]:
        shutil.rmtree(cache)


def anonymous(member):
    return member.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        fill()
        with tarfile.open(HERE / f"{tfpronoun.__version__}.tar.xz", "x:xz") as archive:
            archive.add(".", filter=anonymous)
