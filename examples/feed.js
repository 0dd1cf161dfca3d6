// SPDX-License-Identifier: MIT
// Queries a document, listens to it and edits it, from GJS. Run it with `gjs -m`.

import FirnDom from 'gi://FirnDom?version=1';
import Gio from 'gi://Gio';

const xml = "<feed xmlns='urn:feed'><entry>snow</entry><entry>ice</entry></feed>";
const document = FirnDom.parse_bytes(new TextEncoder().encode(xml), 'feed.xml');
const lifetime = new Gio.Cancellable();

document.add_event_listener('open', FirnDom.ListenFlags.DEFAULT, lifetime, (node, event) => {
    event.get_target().set_attribute('read', 'yes');
});

const entry = document.select_first("//_:entry[. = 'ice']");
entry.dispatch_event(FirnDom.Event.new('open', FirnDom.EventFlags.BUBBLES, null));
lifetime.cancel();
print(document.evaluate('//_:entry[@read]').get_string());
