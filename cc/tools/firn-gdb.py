# SPDX-License-Identifier: MIT

"""gdb printers for Firn's object headers and DOM nodes."""

from typing import Optional, Union

import gdb

# As in firn-object-private.h.
COUNT_SHIFT = 20
FLAGS = {0: "purple", 3: "old", 4: "snow white", 5: "condemned", 6: "finalized"}
FREE_TAG = 1

ELEMENT = 1
KINDS = {
    2: "attribute",
    3: "text",
    4: "CDATA section",
    5: "entity reference",
    7: "processing instruction",
    8: "comment",
    9: "document",
    10: "doctype",
    11: "fragment",
    13: "namespace",
}
WITH_DATA = (3, 4, 7, 8)
MAX_CHARACTERS = 40


def cast(value: gdb.Value, type_name: str) -> gdb.Value:
    return value.cast(gdb.lookup_type(type_name).pointer())


def is_free(header: gdb.Value) -> bool:
    return int(header["klass"]) & FREE_TAG != 0


def describe_state(header: gdb.Value) -> str:
    state = int(header["state"])
    flags = [name for bit, name in FLAGS.items() if state >> bit & 1]
    return ", ".join([f"count {state >> COUNT_SHIFT}", *flags])


def read_data(node: gdb.Value) -> str:
    data = cast(cast(node.address, "FirnDomLeaf")["data"].address, "char")
    if node["has_outgrown"]:
        data = data.cast(gdb.lookup_type("char").pointer().pointer().pointer())
        data = data.dereference().dereference()
    length = min(int(node["length"]), 4 * MAX_CHARACTERS)
    return str(data.string("utf-8", "replace", length))[:MAX_CHARACTERS]


def describe_node(node: gdb.Value) -> str:
    kind = int(node["type"])
    if kind == ELEMENT:
        name = cast(node.address, "FirnDomElement")["name"]["qualified"]
        return f"<{name.string('utf-8')}>"
    data = f" {read_data(node)!r}" if kind in WITH_DATA else ""
    return KINDS.get(kind, "node") + data


class HeaderPrinter:
    def __init__(self, header: gdb.Value) -> None:
        self.header = header

    def to_string(self) -> str:
        if is_free(self.header):
            return "freed"
        name = cast(self.header["klass"], "struct _FirnClass")["name"].string()
        return f"{name}, {describe_state(self.header)}"


class NodePrinter:
    def __init__(self, node: gdb.Value) -> None:
        self.node = node

    def to_string(self) -> str:
        if is_free(self.node["base"]):
            return "freed"
        line = f" of line {self.node['line']}" if self.node["line"] else ""
        return f"{describe_node(self.node)}{line}, {describe_state(self.node['base'])}"


def find_printer(value: gdb.Value) -> Optional[Union[HeaderPrinter, NodePrinter]]:
    tag = value.type.strip_typedefs().unqualified().tag
    if tag == "_FirnObject":
        return HeaderPrinter(value)
    if tag == "_FirnDomNode" and value.address is not None:
        return NodePrinter(value)
    return None


gdb.pretty_printers.append(find_printer)
