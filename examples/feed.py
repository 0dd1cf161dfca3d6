# SPDX-License-Identifier: MIT

"""Queries a document, listens to it and edits it, from Python."""

import gi

gi.require_version("FirnDom", "1")
from gi.repository import FirnDom, Gio, GLib  # noqa: E402

XML = b"<feed xmlns='urn:feed'><entry>snow</entry><entry>ice</entry></feed>"


def mark_read(node: FirnDom.Node, event: FirnDom.Event) -> None:
    event.get_target().set_attribute("read", "yes")


document = FirnDom.parse_bytes(GLib.Bytes.new(XML), "feed.xml")
lifetime = Gio.Cancellable()
document.add_event_listener("open", FirnDom.ListenFlags.DEFAULT, lifetime, mark_read)

entry = document.select_first("//_:entry[. = 'ice']")
entry.dispatch_event(FirnDom.Event.new("open", FirnDom.EventFlags.BUBBLES, None))
lifetime.cancel()
print(document.evaluate("//_:entry[@read]").get_string())
