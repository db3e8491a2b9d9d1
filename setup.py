"""The package. Vertex AI builds training jobs from this file's source distribution."""

import re
from pathlib import Path

from setuptools import find_packages, setup


def read(name: str) -> str:
    """A file beside this one."""
    return (Path(__file__).parent / name).read_text(encoding="utf-8")


# `.ci/installs` tests the lower bounds, and the newest versions that fit.
setup(
    name="tfpronoun",
    version=re.findall(r'__version__ = "(.+)"', read("tfpronoun/core/version.py"))[0],
    description="Choose the pronouns of a translation with larger-context neural models",
    long_description=read("README.md"),
    long_description_content_type="text/markdown",
    license="Apache-2.0",
    python_requires=">=3.11,<3.15",
    packages=find_packages(include=["tfpronoun*", "trainer*", "export*"]),
    package_data={
        "tfpronoun": [
            "py.typed",
            "configs/*.yaml",
            "tasks/*.yaml",
            "core/pages/*",
            "*/page/*",
            "checking/pairing/dictionaries/*",
            "languages/*/genders.*",
            "trained/*/*",
            "trained/*/*/*",
        ]
    },
    install_requires=[
        "absl-py>=2.1",
        "chardet>=7.8,<8",
        "flask>=3.1",
        "huggingface-hub>=2.8",
        "jinja2>=3.1.2",
        "keras>=3.15.1,<4",
        "lxml>=5.4",
        "matplotlib>=3.8.4",
        "numpy>=2",
        "onnx>=1.18,<2",
        "onnxruntime>=1.20",
        "prometheus-client>=0.20",
        "protobuf>=7.36.1",  # sentencepiece's generated code needs it, and does not say so.
        "py3langid>=0.4",
        "pydantic>=2.9,<3",
        "pysubs2>=1.8,<2",
        "pyyaml>=6",
        "regex>=2024.4.16",
        "sacrebleu>=2.4,<3",
        "sacremoses>=0.1.1",
        "sentencepiece>=0.2.3",
        "simplemma>=2",
        "tensorboard>=2.22,<2.23",
        "tensorflow>=2.22,<2.23",
        "tensorflow-serving-api>=2.20",
        "tensorflow-text>=2.22,<2.23",
        "tqdm>=4.66",
        "urllib3>=2.0.2",
        "waitress>=3.0.2",
    ],
    extras_require={
        # eflomal is under the GPL, so it is never installed unasked.
        "align": ["eflomal>=2"],
        "languages": ["spacy>=3.8,<4"],
        "gpu": ["tensorflow[and-cuda]"],
        "dev": [
            "build",
            "hypothesis",
            "import-linter",
            "lxml-stubs",
            "marionette_driver>=3.8",
            "mkdocs>=1.6,<2",
            "mypy",
            "playwright",
            "polib",
            "pytest",
            "pytest-xdist",
            "ruff",
            "safetensors",
            "setuptools>=70.1",
            "types-PyYAML",
        ],
    },
    entry_points={"console_scripts": ["tfpronoun = tfpronoun.cli.main:main"]},
)
