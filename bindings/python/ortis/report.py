"""The analyses of a solver, for people and for programs."""

import html
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from .features import Section


def engineering(value: float, unit: str) -> str:
    """Such as "47.3 ns"."""
    for prefix, scale in zip(("T", "G", "M", "k", "", "m", "u", "n", "p"), range(12, -13, -3), strict=True):
        if abs(value) >= 0.9995 * 10.0**scale:
            return f"{value / 10.0**scale:.4g} {prefix}{unit}"
    return f"{value:.4g} {unit}"


class Report(Mapping[str, Mapping[str, Any]]):
    """Prints as text, and maps each section's name to its figures: `report["circuit"]["states"]`."""

    def __init__(self, sections: Sequence[Section]) -> None:
        self.sections = {section.name: section for section in sections}
        self.sound = all(section.sound for section in sections)

    def __getitem__(self, name: str) -> Mapping[str, Any]:
        return self.sections[name].data

    def __iter__(self) -> Iterator[str]:
        return iter(self.sections)

    def __len__(self) -> int:
        return len(self.sections)

    def to_json(self) -> str:
        """A number that is not finite becomes null."""
        import orjson

        whole = {"sound": self.sound} | {name: dict(data) for name, data in self.items()}
        return orjson.dumps(whole, option=orjson.OPT_INDENT_2 | orjson.OPT_SERIALIZE_NUMPY).decode()

    def __repr__(self) -> str:
        width = max(map(len, self), default=0) + 2
        return "\n".join(
            ("" if k else name).ljust(width) + line
            for name, section in self.sections.items()
            for k, line in enumerate(section.lines)
        )

    def _repr_html_(self) -> str:
        cell = '<td style="text-align:left; white-space:pre-wrap">'
        rows = (
            f"<tr><th>{html.escape(name)}</th>{cell}{html.escape(chr(10).join(section.lines))}</td></tr>"
            for name, section in self.sections.items()
        )
        return f"<table>{''.join(rows)}</table>"
