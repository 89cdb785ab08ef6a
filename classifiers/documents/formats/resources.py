"""FHIR resources as plain dictionaries, and the references between those of one file."""

import json
from typing import Any

from lxml import etree

from classifiers.documents.formats.markup import Element, parse_xml, tag_of
from classifiers.errors import InputError

Resource = dict[str, Any]
COMPANIONS = ("subject", "encounter", "context.encounter", "section.entry", "section.section.entry")


def load(source: str, name: str) -> Resource:
    if source.lstrip().startswith("<"):
        return _from_xml(parse_xml(source, name))
    try:
        loaded = json.loads(source)
    except json.JSONDecodeError as error:
        raise InputError(f"{name} is not valid JSON (line {error.lineno}).") from None
    return _bundle([{"resource": resource} for resource in loaded]) if isinstance(loaded, list) else loaded


def _bundle(entries: list[Resource]) -> Resource:
    return {"resourceType": "Bundle", "type": "collection", "entry": entries}


def _from_xml(element: Element) -> Any:
    tag, children = tag_of(element), list(element.iterchildren(etree.Element))
    if tag == "div":
        return etree.tostring(element, encoding="unicode", with_tail=False)
    if element.get("value") is not None:
        return element.get("value")
    if children and tag_of(children[0])[0].isupper():
        return _from_xml(children[0])
    fields: Resource = {"resourceType": tag} if tag[0].isupper() else {}
    for child in children:
        fields.setdefault(tag_of(child), []).append(_from_xml(child))
    return {key: values[0] if len(values) == 1 else values for key, values in fields.items()}


def every(start: Any, path: str) -> list[Any]:
    """The values at a dotted path, whether or not each step is a list."""
    found = start if isinstance(start, list) else [start]
    for key in path.split("."):
        values = [holder[key] for holder in found if isinstance(holder, dict) and holder.get(key) is not None]
        found = [one for value in values for one in (value if isinstance(value, list) else [value]) if one]
    return found


def first(start: Any, *paths: str) -> str:
    return next((str(value) for path in paths for value in every(start, path)), "")


def kind_of(resource: Resource) -> str:
    return first(resource, "resourceType")


class Resources:
    def __init__(self, root: Resource) -> None:
        self.root = root
        entries = every(root, "entry") if kind_of(root) == "Bundle" else [{"resource": root}]
        self.resources = every(entries, "resource")
        self.index = {first(entry, "fullUrl"): entry.get("resource") or {} for entry in entries}
        self.index |= {f"{kind_of(resource)}/{first(resource, 'id')}": resource for resource in self.resources}
        self.index |= {f"#{first(resource, 'id')}": resource for resource in every(self.resources, "contained")}
        self.index.pop("", None)

    def at(self, reference: Resource) -> Resource:
        """What a reference names, if it is in the file. Nothing is fetched."""
        address = first(reference, "reference").partition("/_history/")[0]
        return self.index.get(address) or self.index.get("/".join(address.split("/")[-2:]), {})

    def documents(self) -> list[Resource]:
        found = [resource for resource in self.resources if kind_of(resource) in ("Composition", "DocumentReference")]
        return found[:1] if self.root.get("type") == "document" else found

    def alone(self, document: Resource) -> Resource:
        """A Bundle of one document and what it refers to."""
        references = [reference for path in COMPANIONS for reference in every(document, path)]
        references += [{"reference": url} for url in every(document, "content.attachment.url")]
        outside = {first(r, "reference"): self.at(r) for r in references if not first(r, "reference").startswith("#")}
        entries = [{"fullUrl": address, "resource": resource} for address, resource in outside.items() if resource]
        return _bundle([{"resource": document}, *entries])


def split(source: str, name: str) -> list[str]:
    """Each document of a Bundle as a file of its own; nothing if there is only one."""
    resources = Resources(load(source, name))
    documents = resources.documents() + [inner for inner in resources.resources if kind_of(inner) == "Bundle"]
    if resources.documents() and len(documents) == 1:
        return []
    return [json.dumps(one if kind_of(one) == "Bundle" else resources.alone(one)) for one in documents]
