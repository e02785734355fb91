"""Front matter that was written for another tool. A field that would fail the build becomes a comment."""

import re
import textwrap
from collections.abc import Mapping

import yaml

from mathnotes.publish.importing.account import Account
from mathnotes.publish.read.front_matter import COSTLY_TO_MISSPELL, FRONT_MATTER, split

START_OF_FIELD = re.compile(r"^(?=[^\s#-])", re.MULTILINE)
UNPUBLISHED = ("published", "publish")  # as Jekyll and Obsidian say it, with `false`
# Other tools use these names too, and mean something else. Ours look like this.
OUR_FORMS = {
    "icon": re.compile(r"(?:material|fontawesome|octicons|simple)/[\w/-]+"),
    "template": re.compile(r"main\.html"),
    "picture": re.compile(r"[^/]*(?<!\.png)(?<!\.jpg)"),
}


def convert(page: str, account: Account) -> str:
    """`page` is the whole text, of which only the front matter changes."""
    found = FRONT_MATTER.match(page)
    if not found:
        return page
    fields = [_converted(field, account) for field in START_OF_FIELD.split(found["yaml"])]
    converted = "".join(fields)

    own = split(page)[0].fields
    if "draft" not in own and any(own.get(name) is False for name in UNPUBLISHED):
        account.done.append("it is a draft, since it was not published")
        converted += "draft: true\n"
    return page[: found.start("yaml")] + converted + page[found.end("yaml") :]


def variables(prefix: str, text: str) -> Mapping[str, str]:
    """The plain values in some YAML, by their names in Liquid."""
    try:
        fields = yaml.safe_load(text)
    except (yaml.YAMLError, ValueError):
        return {}
    if not isinstance(fields, dict):
        return {}
    return {f"{prefix}.{name}": str(value) for name, value in fields.items() if isinstance(value, str | int)}


def _converted(field: str, account: Account) -> str:
    front, _ = split(f"---\n{field}---")
    faults = [fault.message for fault in front.wrong.values()]
    if any(name in fault for name in COSTLY_TO_MISSPELL for fault in faults):
        return field  # The build has to refuse it, or a draft would be published.

    for name, value in front.fields.items():
        if name in OUR_FORMS and not OUR_FORMS[name].fullmatch(str(value)):
            faults.append(f"{name} means something else here")
        if name == "tags" and not all(isinstance(tag, str | int) for tag in value):
            faults.append("tags must be a list of words")
    if not faults:
        return field
    account.left.append(f"the field {field.partition(':')[0].strip()} became a comment: {faults[0]}")
    return textwrap.indent(field, "# ")
